"""`recruit`, `equip` and `keep`: between a fight and the library.

An entry holds what the library held, so the fight never depends on the library again.
"""

from typing import Any

from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.core.state import Combatant
from tracker.core.system import RuleSystem
from tracker.core.text import line
from tracker.core.values import pick
from tracker.fight.open_save import OpenSave
from tracker.fight.order import Order
from tracker.fight.reply import Reply


def _besides_name(command: Command) -> dict[str, Any]:
    return {key: value for key, value in command.args.items() if key != "name"}


def recruit(fight: OpenSave, command: Command) -> Command:
    creature = fight.library.find(command.args["name"], creatures=True)
    return Command("import", {"combatants": [creature.fields | _besides_name(command)]})


def equip(fight: OpenSave, command: Command) -> Command:
    item = fight.library.find(command.args["name"], creatures=False)
    if item.kind not in fight.system.commands:
        raise Refusal(f"{item.name} is not gear of {fight.system.title}")
    return Command(item.kind, item.fields | _besides_name(command))


def _creature(system: RuleSystem[Any], who: Combatant) -> dict[str, Any]:
    fields: dict[str, Any] = {"name": who.kind}
    if who.side == "party":
        fields["side"] = who.side
    fields |= system.fresh(who.sheet)
    if who.notes:
        fields["notes"] = list(who.notes)
    return fields


def keep(fight: OpenSave, order: Order) -> Reply:
    args = order.parse(order.request, fight.state).command.args
    who = fight.state.combatants[args["who"]]
    fight.scene().must_fight(who.label)
    if "item" in args:
        things = {thing.name: thing for thing in fight.system.gear(who) if thing.kind}
        thing = things[pick("item", args["item"], things)]
        kind = thing.kind
        fields = {"name": thing.name, **(thing.args or {})}
    else:
        kind = "creature"
        fields = _creature(fight.system, who)
    if order.preview:
        return Reply([line(f"{fields['name']} would be kept in your library.")])
    fight.library.keep(fields["name"], kind, fields, replace=bool(args.get("replace")))
    return Reply([line(f"{fields['name']} is in your library.")])
