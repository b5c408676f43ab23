"""Every verb that can be typed: the game's, and those that the fight carries out.

A command with a rule belongs in `core` or in a game. One that reads the fight or
changes its log is a `FightCommand`: declare it here, and write its `carry_out`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from tracker.core.commands import (
    TARGETS,
    WHO,
    Command,
    CommandSpec,
    Param,
    flag,
    weapons_of,
    word,
)
from tracker.core.concentration import without_holder
from tracker.core.conditions import rounds_left
from tracker.core.effects import describe
from tracker.core.errors import Refusal, listing
from tracker.core.gear_lists import whole_gear
from tracker.core.state import Combatant, Condition, State
from tracker.core.system import RuleSystem
from tracker.core.text import line
from tracker.core.values import between, pick
from tracker.fight import correcting, queries
from tracker.fight.drafts import Draft
from tracker.fight.reply import Reply
from tracker.files.library import Keepsake
from tracker.files.sheet_writing import fresh_creature, is_passing
from tracker.files.sheets import CREATURE, EFFECT

if TYPE_CHECKING:
    from tracker.fight.fight import Fight

_ENTRY = word("entry", "its number in the log", between(1, 2**32))
_CHANGES = Param("changes", "KEY=VALUE, ENTRY.KEY=VALUE or reroll", str, "rest")
_LIBRARY_NAME = word("name", "any part of its name")
_PLACING = ("count", "side", "group", "init", "hidden", "player", "arrives")


@dataclass(frozen=True)
class FightCommand(CommandSpec):
    """A command that has no rule, such as `undo`. Give `carry_out` or `stands_for`."""

    # Does the work. The last argument is True for a preview, which may write nothing.
    carry_out: Callable[[Fight, Draft, bool], Reply] | None = None
    # Gives the game's command that is logged in its place: `recruit` becomes `import`.
    stands_for: Callable[[Fight, Command], Command] | None = None
    confirmed: bool = False  # a screen shows what it would change before it is written


def makes_entry(spec: CommandSpec) -> bool:
    return not isinstance(spec, FightCommand) or spec.carry_out is None


def needs_confirming(spec: CommandSpec) -> bool:
    return isinstance(spec, FightCommand) and spec.confirmed


def _library_commands(system: RuleSystem[Any]) -> list[FightCommand]:
    add = system.commands["add"]
    placing = [param for param in add.params if param.name in _PLACING]
    item = word(
        "item", "gear or an effect; the whole combatant if left out", required=False
    )
    return [
        FightCommand(
            "recruit",
            "Add a creature from the library",
            (_LIBRARY_NAME, *placing),
            answers=add.answers,
            stands_for=_recruit,
        ),
        FightCommand(
            "equip",
            "Give gear from the library",
            (TARGETS, _LIBRARY_NAME),
            stands_for=_equip,
            edits=True,
        ),
        FightCommand(
            "keep",
            "Save a combatant, or one of their things, in your library",
            (WHO, item, flag("replace", "over one of the same name")),
            example="keep Meg",
            reads=True,
            carry_out=_keep,
            edits=True,
        ),
    ]


def _correction(verb: str, help: str, rest: Param) -> FightCommand:
    return FightCommand(
        verb,
        help,
        (_ENTRY, rest),
        needs_head=True,
        carry_out=correcting.correct,
        confirmed=True,
    )


def _answers_after_a_burn(system: RuleSystem[Any]) -> dict[str, str]:
    """The answers of an attack, and of other rolls that the same points can turn."""
    answers = dict(system.attack_answers)
    points = system.burnable.casefold()
    for spec in system.own_commands:
        if points in spec.answers:
            answers = dict(spec.answers) | answers
    return answers


def _history_commands(system: RuleSystem[Any]) -> list[FightCommand]:
    points = word(
        "points",
        "as many as it takes if left out",
        between(1),
        required=False,
        seat="any",
    )
    inserted = Param(
        "command", "any command that makes an entry", str, "rest", required=True
    )
    return [
        FightCommand(
            "burn",
            f"Spend the {system.burnable} that would turn the last miss",
            (
                points,
                Param("entry", "an earlier miss", _ENTRY.read),
                flag(
                    "latest",
                    "spend on the latest roll, even if an earlier miss could be turned",
                    seat="any",
                ),
            ),
            answers=_answers_after_a_burn(system),
            needs_head=True,
            seat="always",
            seat_help=f"Spend {system.burnable} on your latest roll",
            carry_out=correcting.correct,
        ),
        FightCommand(
            "undo",
            "Take back the last entry or correction",
            example="undo",
            needs_head=True,
            carry_out=correcting.move_head,
        ),
        FightCommand(
            "redo",
            "Bring back what was undone, with the same dice",
            needs_head=True,
            carry_out=correcting.move_head,
        ),
        _correction("amend", "Change an entry's answers or arguments", _CHANGES),
        _correction("void", "Strike an entry out of the log", _CHANGES),
        _correction("insert", "Put a forgotten command before an entry", inserted),
        FightCommand(
            correcting.CATCH_UP,
            "Bring in the party again, after a change to the fight before",
            (replace(_CHANGES, help="ENTRY.KEY=VALUE or reroll"),),
            carry_out=correcting.catch_up,
            confirmed=True,
        ),
    ]


def _queries(system: RuleSystem[Any]) -> list[FightCommand]:
    attack = (
        WHO,
        replace(WHO, name="target"),
        Param("with", "the weapon", options=weapons_of, noun="weapon"),
        *(
            param
            for param in system.attack_params
            if param.name in ("mod", "shift") or param.place == "flag"
        ),
    )
    count = word(
        "count",
        f"{queries.HISTORY_LENGTH} if left out",
        between(1, 1_000),
        required=False,
        seat="any",
    )
    return [
        FightCommand(
            "show",
            "The fight as it stands, or one sheet",
            (replace(WHO, required=False, markers=True, seat="any"),),
            example="show",
            reads=True,
            seat="always",
            carry_out=queries.show,
            edits=True,
        ),
        FightCommand(
            "history",
            "The last entries, with their numbers",
            (count,),
            example="history 5",
            reads=True,
            seat="always",
            seat_help="The last entries of the log",
            carry_out=queries.history,
        ),
        FightCommand(
            "odds",
            "The exact odds of an attack",
            attack,
            example="odds m1 Meg",
            reads=True,
            carry_out=queries.odds,
        ),
        FightCommand(
            "help",
            "List the commands, or explain one",
            (word("verb", "a command", required=False, seat="any"),),
            example="help attack",
            reads=True,
            seat="always",
            carry_out=queries.explain,
        ),
    ]


def all_commands(system: RuleSystem[Any]) -> dict[str, CommandSpec]:
    """Every verb that can be typed in a fight of this game."""
    specs = [
        *(spec for spec in system.commands.values() if spec.verb != "import"),
        *_library_commands(system),
        *_history_commands(system),
        *_queries(system),
    ]
    return {spec.verb: spec for spec in specs if system.burnable or spec.verb != "burn"}


# `recruit`, `equip` and `keep`. An entry holds a copy of what it took from the library,
# so a save never depends on the library.


def _besides_name(command: Command) -> dict[str, Any]:
    return {key: value for key, value in command.args.items() if key != "name"}


def _recruit(fight: Fight, command: Command) -> Command:
    creature = fight.library.find(command.args["name"], creatures=True)
    return Command("import", {"combatants": [creature.fields | _besides_name(command)]})


def _equip(fight: Fight, command: Command) -> Command:
    item = fight.library.find(command.args["name"], creatures=False)
    if item.kind not in fight.system.commands:
        raise Refusal(f"{item.name} is not gear of {fight.system.title}")
    return Command(item.kind, item.fields | _besides_name(command))


def _as_preset(state: State, effect: Condition) -> dict[str, Any]:
    """The arguments of `effect` that give it again, for the rounds that it has left."""
    preset: dict[str, Any] = dict(without_holder(effect).numbers)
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
    for gear in whole_gear(fight.system, who):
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


def _keep(fight: Fight, draft: Draft, preview: bool) -> Reply:
    args = fight.args_of(draft)
    who = fight.state.anyone(args["who"])
    fight.scene().with_reinforcements().must_fight(who.label)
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
