"""The specs of the commands that every game gets, such as `add`, `next` and `attack`.

Each makes an entry in the log. Commands that make none, such as `undo` and `show`, are
declared in `tracker.fight`.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tracker.core import arrivals, combat, conditions, counters, effects, roster, turns
from tracker.core.amounts import AMOUNT, ROLLED_AMOUNT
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
from tracker.core.effects import AT, HIDDEN, ROUNDS
from tracker.core.limits import MAX_COMBATANTS
from tracker.core.pack import pack_commands
from tracker.core.powers import restore_powers
from tracker.core.recruits import read_arrival, recruit_keys
from tracker.core.resistance import SCALING
from tracker.core.scene import Game, Rule, Scene
from tracker.core.sides import read_side, sides_of
from tracker.core.state import Combatant, State
from tracker.core.text import say
from tracker.core.upkeep import upkeep_answers
from tracker.core.values import between, or_none, read_dice, read_name


def _groups(state: State, args: Args) -> list[str]:
    return list(dict.fromkeys(who.group for who in state.in_order() if who.group))


_ANY_TARGETS = replace(TARGETS, markers=True)
_TEXT = Param("text", "any text", str, "rest", required=True)
_SIDE = Param("side", "party, foes, or any other word", read_side, hints=sides_of)
_INIT = number(
    "init",
    "the initiative total, so that none is rolled",
    label="Initiative",
    changed_by="move",
)
_GROUP = Param(
    "group",
    "a group's name; its members share one initiative",
    or_none(read_name),
    hints=_groups,
)
_PLAYER = Param("player", "the player who plays them from a seat", or_none(read_name))
_ARRIVES = Param("arrives", "the round in which they join, or now", read_arrival)
_ON = Param(
    "on",
    "the combatant on whose turns the rounds count down",
    names="one",
    markers=True,
)


def _turn_answers(system: Game[Any]) -> dict[str, str]:
    """The rolls that any command that passes the turn on may ask for."""
    return {
        **system.damage_answers,
        **system.turn_answers,
        **system.initiative_answers,
        **upkeep_answers(system),
    }


def _roster_commands(system: Game[Any]) -> Iterator[CommandSpec]:
    name = word("name", "the name to show")
    count = Param(
        "count", "how many numbered copies to add", between(1, MAX_COMBATANTS)
    )
    placing = [_GROUP, _INIT, HIDDEN]
    yielding = [key for key in (_PLAYER, _ARRIVES) if key.name in recruit_keys(system)]
    arrival_answers = {**system.initiative_answers, **system.field_answers}
    yield CommandSpec(
        "add",
        "Add a combatant, or several copies",
        params=(name, count, _SIDE, *system.fields, *placing, *yielding),
        rule=arrivals.add,
        answers=arrival_answers,
    )
    yield CommandSpec(
        "import",
        "Add combatants from a file or the library",
        rule=roster.add_many,
        answers=arrival_answers,
    )
    yield CommandSpec(
        "marker",
        "Add a row that only takes a turn: a lair, a hazard or a countdown",
        params=(name, replace(_INIT, required=True), HIDDEN),
        rule=arrivals.add_marker,
        example="marker Flood init=15",
    )
    new_name = Param("name", "a new name; the label stays")
    fields = [replace(param, required=False) for param in system.fields]
    yield CommandSpec(
        "set",
        "Change any number on a sheet",
        params=(_ANY_TARGETS, new_name, _SIDE, *placing, *fields, *yielding),
        rule=roster.edit,
        edits=True,
        answers=arrival_answers,
        example="set Meg init=14",
    )
    yield CommandSpec(
        "remove",
        "Take combatants out of the fight",
        params=(_ANY_TARGETS,),
        rule=roster.remove,
        edits=True,
        answers=_turn_answers(system),
        example="remove m3",
    )
    yield CommandSpec(
        "hide",
        "Hide from the players",
        params=(_ANY_TARGETS,),
        rule=roster.hide,
        edits=True,
        example="hide m1",
    )
    yield CommandSpec(
        "reveal",
        "Show to the players",
        params=(_ANY_TARGETS,),
        rule=roster.reveal,
        edits=True,
        example="reveal m1",
    )
    yield CommandSpec(
        "note",
        "Write a note on a combatant, or - to erase their notes",
        params=(replace(WHO, markers=True), _TEXT),
        rule=roster.note,
        edits=True,
        example="note m1 carries the key",
    )
    yield CommandSpec(
        "rolls",
        "Choose whose dice you type",
        params=(
            word("targets", "a side, labels or a group", names="sides"),
            word(
                "mode",
                "ask: you type the dice; auto: the program rolls them",
                choices=("ask", "auto"),
            ),
        ),
        rule=roster.set_rolling,
        edits=True,
        example="rolls party auto",
    )


def _turn_commands(system: Game[Any]) -> Iterator[CommandSpec]:
    answers = _turn_answers(system)
    yield CommandSpec(
        "start", "Roll initiative and begin round 1", rule=turns.start, answers=answers
    )
    yield CommandSpec(
        "next",
        "Pass the turn on",
        params=(flag("group", "skip the rest of this group"),),
        rule=turns.next_turn,
        answers=answers,
        example="next",
        needs_head=True,
        seat="turn",
        seat_help="End your turn",
    )
    after = word("after", "who to wait for; the next up if left out", required=False)
    yield CommandSpec(
        "delay",
        "The active combatant acts later this round",
        params=(replace(after, names="one", markers=True, seat="any"),),
        rule=turns.delay,
        answers=answers,
        example="delay m2",
        needs_head=True,
        seat="turn",
        seat_help="Act later this round",
    )
    yield CommandSpec(
        "move",
        "Move combatants in the order",
        params=(
            _ANY_TARGETS,
            word("where", "before or after", choices=("before", "after")),
            word(
                "other", "the combatant to put them next to", names="one", markers=True
            ),
        ),
        rule=turns.move,
        example="move Meg after m2",
    )


def _combat_commands(system: Game[Any]) -> Iterator[CommandSpec]:
    attackers = word("attackers", "who attacks: one, a list or a group")
    weapon = Param("with", "the weapon; the first if left out", noun="weapon")
    yield CommandSpec(
        "attack",
        "Attack, alone or as a group",
        params=(
            replace(attackers, names="standing", seat="own"),
            replace(LIVING, seat="any"),
            replace(weapon, options=weapons_of, seat="any"),
            *system.attack_params,
        ),
        rule=combat.attack,
        answers=system.attack_answers,
        example="attack m1 Meg",
        seat="turn",
        spends_action=True,
    )
    yield CommandSpec(
        "damage",
        "Deal damage that ignores armor",
        params=(LIVING, AMOUNT, *SCALING, *system.damage_params),
        rule=combat.damage,
        answers={**ROLLED_AMOUNT, **system.damage_answers},
        example="damage Meg 2",
        key="d",
        see_also={"strike": "if armor counts", "save": "to save first"},
        key_help="damage",
    )
    yield CommandSpec(
        "heal",
        "Heal, up to the maximum",
        params=(replace(LIVING, names="curable"), AMOUNT),
        rule=combat.heal,
        answers=ROLLED_AMOUNT,
        example="heal Meg 1d4",
        key="h",
        key_help="heal",
    )


def _effect_commands(system: Game[Any]) -> Iterator[CommandSpec]:
    lasting = (ROUNDS, _ON, AT, HIDDEN)
    label = word("name", "any text", hints=lambda *_: system.usual_conditions)
    yield CommandSpec(
        "condition",
        "Apply a condition: a label that changes no number",
        params=(_ANY_TARGETS, label, *lasting),
        rule=conditions.apply_condition,
        edits=True,
        example="condition Meg prone rounds=2",
    )
    preset = word("name", "a preset, or any text", hints=lambda *_: [*system.presets])
    yield CommandSpec(
        "effect",
        "Apply an effect: a condition that carries numbers",
        params=(
            replace(TARGETS, seat="own"),
            replace(preset, seat="any"),
            *lasting,
            *effects.effect_params(system),
        ),
        rule=effects.apply_effect,
        edits=True,
        example="effect Meg acid hurt=1d4 rounds=2",
        seat="turn",
        seat_check=effects.check_seat,
        seat_help="Take on a preset effect",
    )
    held = word("name", "a condition they have", options=conditions.conditions_of)
    yield CommandSpec(
        "clear",
        "End a condition or an effect",
        params=(_ANY_TARGETS, replace(held, noun="condition")),
        rule=conditions.clear_condition,
        edits=True,
        example="clear Meg prone",
    )
    yield CommandSpec(
        "count",
        "Set or change a counter",
        params=(
            replace(_ANY_TARGETS, seat="own"),
            word(
                "name",
                "the counter's name, such as fuel",
                hints=counters.counters_of,
                seat="any",
            ),
            word(
                "change",
                "3 sets it, +1 or -1 changes it, and none removes it",
                counters.read_change,
                seat="any",
            ),
            Param("max", "the most that it can hold", or_none(between(0))),
            Param(
                "refill",
                "when it goes back up to its max",
                choices=("turn", "rest", "none"),
            ),
        ),
        rule=counters.count,
        edits=True,
        example="count Meg fuel 3 max=4",
        seat="always",
        seat_check=counters.check_seat,
        seat_help="Lower a counter",
    )


def _talk_commands(system: Game[Any]) -> Iterator[CommandSpec]:
    yield CommandSpec(
        "roll",
        "Roll any dice",
        params=(
            word("dice", "such as 3d6+1", read_dice, seat="any"),
            flag("open", "the players see it", seat="any"),
        ),
        rule=combat.free_roll,
        answers={"roll": "the dice"},
        example="roll 3d6+1",
        key="r",
        talk=True,
        seat="always",
    )
    yield CommandSpec(
        "log",
        "Write a note in the log",
        params=(_TEXT,),
        rule=combat.log_note,
        example="log the bridge is on fire",
    )
    yield CommandSpec(
        "say",
        "Write a line in the log that everyone sees",
        params=(replace(_TEXT, seat="any"),),
        rule=combat.speak,
        example="say the bridge gives way",
        talk=True,
        seat="always",
    )
    yield CommandSpec(
        "rule",
        "Set a house rule, from this entry on",
        params=tuple(
            Param(key, rule.help, choices=rule.values)
            for key, rule in system.all_house_rules.items()
        ),
        rule=roster.set_rules,
    )


def _can_rest(who: Combatant) -> bool:
    return who.status not in ("dying", "dead")


def _rest(scene: Scene[Any], args: Args) -> Rule[None]:
    for label in args["targets"]:
        who = scene[label]
        if _can_rest(who):
            yield say(scene.name(label), " rests.")
            yield from scene.system.recover_on_rest(scene, label)
        else:
            yield say(scene.name(label), f" is {who.status}, and gets nothing.")


_REST = CommandSpec(
    "rest",
    "Rest: powers, and counters that refill on a rest, come back",
    params=(TARGETS,),
    rule=_rest,
    example="rest party",
)


def restoring(rest: CommandSpec) -> CommandSpec:
    """Extends any game's `rest` to refill the counters and powers of those who rest."""
    own_rule = rest.rule
    if own_rule is None:
        return rest

    def rule(scene: Scene[Any], args: Args) -> Rule[None]:
        yield from own_rule(scene, args)
        for label in next(iter(rest.named(args).values()), ()):
            who = scene.state.combatants.get(label)
            if who and _can_rest(who):
                yield from counters.refill(scene, label, "rest")
                yield from restore_powers(scene, label)

    return replace(rest, rule=rule)


def common_commands(system: Game[Any]) -> list[CommandSpec]:
    return [
        *_roster_commands(system),
        *_turn_commands(system),
        *_combat_commands(system),
        *_effect_commands(system),
        _REST,
        *pack_commands(system),
        *_talk_commands(system),
    ]
