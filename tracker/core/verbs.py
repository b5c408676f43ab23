"""The commands that make an entry in every game."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from tracker.core import combat, conditions, roster, turns
from tracker.core.commands import (
    LIVING,
    TARGETS,
    WHO,
    Args,
    CommandSpec,
    Param,
    flag,
    number,
    weapons_of,
    word,
)
from tracker.core.dice import parse_dice
from tracker.core.errors import MAX_COMBATANTS, Refusal
from tracker.core.scene import Rule, Scene
from tracker.core.state import SIDES, State
from tracker.core.values import between, or_none, read_dice, read_name

if TYPE_CHECKING:
    from tracker.core.system import RuleSystem


def read_amount(text: str) -> str:
    dice = parse_dice(text)
    if not dice.sides and dice.modifier < 0:
        raise Refusal(f"the amount cannot be negative: give {-dice.modifier}")
    return str(dice)


def _groups(state: State, args: Args) -> list[str]:
    return list(
        dict.fromkeys(
            combatant.group for combatant in state.in_order() if combatant.group
        )
    )


def _house_rules(scene: Scene[Any], args: Args) -> Rule[None]:
    if not args:
        known = [
            f"{key}={'|'.join(rule.values)}"
            for key, rule in scene.system.house_rules.items()
        ]
        raise Refusal(f"name a house rule: {', '.join(known) or 'this game has none'}")
    yield from roster.set_rules(scene, args)


AMOUNT = word("amount", "a number or dice", read_amount)
ROLLED_AMOUNT = {"roll": "the dice, when the amount is dice"}
_TEXT = Param("text", "any text", str, "rest", required=True)
_SIDE = Param("side", "party or foes", choices=SIDES)
_PLACING = (
    Param(
        "group",
        "shares one initiative with its group",
        or_none(read_name),
        hints=_groups,
    ),
    number("init", "a final initiative"),
    flag("hidden", "unseen by the players"),
)


def _roster_commands(system: RuleSystem[Any]) -> list[CommandSpec]:
    count = Param("count", "how many numbered copies", between(1, MAX_COMBATANTS))
    optional = [replace(param, required=False) for param in system.fields]
    whose = word("targets", "party, foes, labels or a group", names="sides")
    mode = word("mode", "ask, or auto to roll at once", choices=("ask", "auto"))
    return [
        CommandSpec(
            "add",
            "Add a combatant, or several copies",
            (
                word("name", "as it should be shown"),
                count,
                _SIDE,
                *system.fields,
                *_PLACING,
            ),
            roster.add,
            {**system.initiative_answers, **system.field_answers},
        ),
        CommandSpec(
            "import",
            "Add combatants from a file or the library",
            rule=roster.add_many,
            answers={**system.initiative_answers, **system.field_answers},
        ),
        CommandSpec(
            "set",
            "Change any number on a sheet",
            (
                TARGETS,
                Param("name", "a new name; the label stays"),
                _SIDE,
                *_PLACING,
                *optional,
            ),
            roster.edit,
            system.field_answers,
            "set Meg init=14",
        ),
        CommandSpec(
            "remove",
            "Take combatants out of the fight",
            (TARGETS,),
            roster.remove,
            example="remove m3",
        ),
        CommandSpec(
            "hide", "Hide from the players", (TARGETS,), roster.hide, example="hide m1"
        ),
        CommandSpec(
            "reveal",
            "Show to the players",
            (TARGETS,),
            roster.reveal,
            example="reveal m1",
        ),
        CommandSpec(
            "note",
            "Note something on a combatant; - erases their notes",
            (WHO, _TEXT),
            roster.note,
            example="note m1 carries the key",
        ),
        CommandSpec(
            "rolls",
            "Say who rolls",
            (whose, mode),
            roster.set_rolling,
            example="rolls party auto",
        ),
    ]


def _turn_commands(system: RuleSystem[Any]) -> list[CommandSpec]:
    where = word("where", "before or after", choices=("before", "after"))
    after = word(
        "after",
        "who to wait for; the next up if left out",
        required=False,
        names="one",
        seat="any",
    )
    return [
        CommandSpec(
            "start",
            "Roll initiative and begin round 1",
            rule=turns.start,
            answers=system.initiative_answers,
        ),
        CommandSpec(
            "next",
            "Pass the turn on",
            (flag("group", "past the rest of this group"),),
            turns.next_turn,
            example="next",
            needs_head=True,
            seat="turn",
        ),
        CommandSpec(
            "delay",
            "The active combatant acts later this round",
            (after,),
            turns.delay,
            example="delay m2",
            needs_head=True,
            seat="turn",
        ),
        CommandSpec(
            "move",
            "Move combatants in the order",
            (TARGETS, where, word("other", "whose initiative they take", names="one")),
            turns.move,
            example="move Meg after m2",
        ),
    ]


def _combat_commands(system: RuleSystem[Any]) -> list[CommandSpec]:
    attack = (
        word(
            "attackers",
            "who attacks: one, a list or a group",
            names="standing",
            seat="own",
        ),
        replace(LIVING, seat="any"),
        Param(
            "with",
            "the weapon; the first if left out",
            options=weapons_of,
            noun="weapon",
            seat="any",
        ),
        *system.attack_params,
    )
    condition = (
        TARGETS,
        word("name", "any text", hints=lambda state, args: system.usual_conditions),
        Param("rounds", "how long; until cleared if left out", between(1)),
        Param("on", "whose turns count the rounds", names="one"),
        Param(
            "at", "ends at the start or the end of that turn", choices=("start", "end")
        ),
    )
    held = word(
        "name",
        "a condition they have",
        options=conditions.conditions_of,
        noun="condition",
    )
    roll = (
        word("dice", "such as 3d6+1", read_dice, seat="any"),
        flag("open", "the players see it", seat="any"),
    )
    return [
        CommandSpec(
            "attack",
            "Attack, alone or as a group",
            attack,
            combat.attack,
            system.attack_answers,
            "attack m1 Meg",
            seat="turn",
        ),
        CommandSpec(
            "damage",
            "Hurt, past any armor",
            (LIVING, AMOUNT),
            combat.damage,
            ROLLED_AMOUNT,
            "damage Meg 2",
            "d",
            "damage",
        ),
        CommandSpec(
            "heal",
            "Heal, up to the maximum",
            (replace(LIVING, names="curable"), AMOUNT),
            combat.heal,
            ROLLED_AMOUNT,
            "heal Meg 1d4",
            "h",
            "heal",
        ),
        CommandSpec(
            "condition",
            "Apply a condition",
            condition,
            conditions.apply_condition,
            example="condition Meg prone rounds=2",
        ),
        CommandSpec(
            "clear",
            "End a condition",
            (TARGETS, held),
            conditions.clear_condition,
            example="clear Meg prone",
        ),
        CommandSpec(
            "roll",
            "Roll any dice",
            roll,
            combat.free_roll,
            {"roll": "the dice"},
            "roll 3d6+1",
            "r",
            talk=True,
            seat="always",
        ),
        CommandSpec(
            "log",
            "Write a note in the log",
            (_TEXT,),
            combat.log_note,
            example="log the bridge is on fire",
        ),
    ]


def common_commands(system: RuleSystem[Any]) -> list[CommandSpec]:
    rules = tuple(
        Param(key, rule.help, choices=rule.values)
        for key, rule in system.house_rules.items()
    )
    house = CommandSpec(
        "rule", "Set a house rule, from this entry on", rules, _house_rules
    )
    return [
        *_roster_commands(system),
        *_turn_commands(system),
        *_combat_commands(system),
        house,
    ]
