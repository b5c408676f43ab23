"""`recruit`, `equip` and `keep`: the commands between a fight and the library.

An entry holds a copy of what it took, so a save never depends on the library.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from tracker.core.commands import Command
from tracker.core.conditions import rounds_left
from tracker.core.effects import describe
from tracker.core.errors import Refusal, listing
from tracker.core.state import Combatant, Condition, State
from tracker.core.text import line
from tracker.core.values import pick
from tracker.fight.drafts import Draft
from tracker.fight.reply import Reply
from tracker.files.library_items import Keepsake
from tracker.files.sheet_writing import fresh_creature, is_passing
from tracker.files.sheets import CREATURE, EFFECT

if TYPE_CHECKING:
    from tracker.fight.fight import Fight


def _besides_name(command: Command) -> dict[str, Any]:
    return {key: value for key, value in command.args.items() if key != "name"}


def recruit(fight: Fight, command: Command) -> Command:
    creature = fight.library.find(command.args["name"], creatures=True)
    return Command("import", {"combatants": [creature.fields | _besides_name(command)]})


def equip(fight: Fight, command: Command) -> Command:
    item = fight.library.find(command.args["name"], creatures=False)
    if item.kind not in fight.system.commands:
        raise Refusal(f"{item.name} is not gear of {fight.system.title}")
    return Command(item.kind, item.fields | _besides_name(command))


def _as_preset(state: State, effect: Condition) -> dict[str, Any]:
    """The arguments of `effect` that give it again, for the rounds that it has left."""
    preset: dict[str, Any] = dict(effect.numbers)
    if effect.anchor:
        preset["rounds"] = rounds_left(state, effect) or 1
    if effect.at_end:
        preset["at"] = "end"
    if effect.hidden:
        preset["hidden"] = True
    return preset


def _things_of(fight: Fight, who: Combatant) -> dict[str, Keepsake]:
    """A combatant's effects and gear, by name."""
    things = {}
    for effect in who.conditions:
        if preset := _as_preset(fight.state, effect):
            things[effect.name] = Keepsake(effect.name, EFFECT, preset)
    for gear in fight.system.gear(who):
        if gear.kind:
            things[gear.name] = Keepsake(gear.name, gear.kind, dict(gear.args or {}))
    return things


def _remark(fight: Fight, who: Combatant, keepsake: Keepsake) -> str:
    """A sentence about the kept copy, where it differs from what the GM may expect."""
    if keepsake.kind == EFFECT:
        return f" As a preset: {describe(keepsake.fields, fight.system)}."
    passing = [held.name for held in who.conditions if is_passing(fight.system, held)]
    if keepsake.kind == CREATURE and passing:
        return f" Passing conditions are left out: {listing(passing)}."
    return ""


def keep(fight: Fight, draft: Draft, preview: bool) -> Reply:
    args = fight.args_of(draft)
    who = fight.state.combatants[args["who"]]
    fight.scene().must_fight(who.label)
    if "item" in args:
        things = _things_of(fight, who)
        keepsake = things[pick("item", args["item"], things)]
    else:
        fields = fresh_creature(fight.system, fight.state, who)
        keepsake = Keepsake(who.kind, CREATURE, fields)
    remark = _remark(fight, who, keepsake)
    if preview:
        return Reply([line(f"{keepsake.name} would be kept in your library.{remark}")])
    fight.library.keep(*keepsake, replace=bool(args.get("replace")))
    fight.presets.forget()
    return Reply([line(f"{keepsake.name} is in your library.{remark}")])
