"""`recruit`, `equip` and `keep`: between a fight and the library.

An entry holds what the library held, so the fight never depends on the library again.
"""

from typing import Any, NamedTuple

from tracker.core.commands import Args, Command
from tracker.core.errors import Refusal
from tracker.core.state import Combatant
from tracker.core.text import line
from tracker.core.values import pick
from tracker.fight.invocation import Invocation
from tracker.fight.open_save import OpenSave
from tracker.fight.reply import Reply


class _Keepsake(NamedTuple):
    kind: str  # creature, effect, or the verb that gives the gear
    fields: dict[str, Any]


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


def _things_of(fight: OpenSave, who: Combatant) -> dict[str, _Keepsake]:
    """Their effects and their gear, by name."""
    things = {}
    for effect in who.conditions:
        if effect.numbers:
            fields = {"name": effect.name, **dict(effect.numbers)}
            things[effect.name] = _Keepsake("effect", fields)
    for gear in fight.system.gear(who):
        if gear.kind:
            fields = {"name": gear.name, **(gear.args or {})}
            things[gear.name] = _Keepsake(gear.kind, fields)
    return things


def _keepsake(fight: OpenSave, args: Args) -> _Keepsake:
    from tracker.files.sheet_writing import fresh_creature

    who = fight.state.combatants[args["who"]]
    fight.scene().must_fight(who.label)
    if "item" not in args:
        return _Keepsake("creature", fresh_creature(fight.system, fight.state, who))
    things = _things_of(fight, who)
    return things[pick("item", args["item"], things)]


def keep(fight: OpenSave, invocation: Invocation) -> Reply:
    args = invocation.parse(invocation.request, fight.state).command.args
    kind, fields = _keepsake(fight, args)
    name = fields["name"]
    if invocation.preview:
        return Reply([line(f"{name} would be kept in your library.")])
    fight.library.keep(name, kind, fields, replace=bool(args.get("replace")))
    fight.presets.forget()
    return Reply([line(f"{name} is in your library.")])
