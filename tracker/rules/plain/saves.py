"""Saving throws in three styles, and morale.

A save is a d20 plus the bonus for its kind, against a DC. An old-school kind, such as
`breath`, has a target number on the sheet in place of the DC. With no DC, a kind that
names a counter, such as Cairn's `str`, is a d20 at or under that score.
"""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from tracker.core.amounts import read_amount
from tracker.core.asks import Roll
from tracker.core.blows import Landing
from tracker.core.commands import LIVING, Args, CommandSpec, flag, number, word
from tracker.core.dice import Dice
from tracker.core.effect_keys import SAVE_BONUS, all_terms
from tracker.core.effects import give_effect
from tracker.core.errors import Refusal, Unknown
from tracker.core.items import find
from tracker.core.modifiers import Term, known
from tracker.core.resistance import DAMAGE_TYPE
from tracker.core.saving_throws import (
    ARMORED,
    D20,
    DC,
    HALF,
    SAVE_ANSWERS,
    SAVE_DAMAGE,
    Save,
    save_each,
    tell_save,
)
from tracker.core.scene import Rule, Scene
from tracker.core.state import Combatant, Condition, State
from tracker.core.text import Span, say
from tracker.rules.plain.advantage import (
    ADV,
    D20_PARAMS,
    DIS,
    SECRET_DIE,
    edge_of,
    roll_d20,
    sum_words,
)
from tracker.rules.plain.save_kinds import OLD_SCHOOL, SCORES, USUAL_KINDS, read_kind
from tracker.rules.plain.sheet import MAGIC, PlainSheet

SAVE_ROLLS = {"save": "the d20", **SAVE_BONUS, **SECRET_DIE}

_NO_ARGS: Args = {}


class _Goal(NamedTuple):
    number: int
    words: str  # such as "DC 13"
    bonus: int = 0
    is_ceiling: bool = False  # the d20 must be at or under `number`


def _goal(scene: Scene[PlainSheet], who: str, kind: str, dc: int | None) -> _Goal:
    own = scene.sheet(who).saves.get(kind)
    if kind in OLD_SCHOOL and own is not None:
        return _Goal(own, str(own))
    if dc is not None:
        return _Goal(dc, f"DC {dc}", bonus=own or 0)
    if score := find(scene[who].counters, kind):
        return _Goal(score.value, f"{score.value} or under", is_ceiling=True)
    if not kind:
        raise Refusal("a save needs a DC or a kind, as in: save Meg dex 13")
    fix = f"count {who} {kind.upper()} 10 for a score to roll under"
    if kind in OLD_SCHOOL:
        fix = f"set {who} saves={kind}15"
    if scene.player:
        raise Refusal(f"a {kind} save needs a DC here, which the GM gives")
    raise Refusal(
        f"{scene[who].short_name} has no number to roll a {kind} save against: "
        f"give dc=13, or {fix}"
    )


def _effects_on(who: Combatant, key: str, kind: str) -> list[Condition]:
    """The effects that list `kind` under `key`, as `fails=str,dex` does."""
    listing = (held for held in who.conditions if held.get(key))
    return [held for held in listing if kind in str(held.get(key)).split(",")]


def _described(kind: str) -> str:
    name = kind.upper() if kind in SCORES else kind
    return f"{'an' if kind == 'int' else 'a'} {name} save" if kind else "a save"


def make_save(
    scene: Scene[PlainSheet],
    who: str,
    kind: str,
    dc: int | None,
    forced_by: str = "",
    args: Args = _NO_ARGS,
    *,
    joins: bool = False,
) -> Rule[Save]:
    """Rolls and logs one save. `args` may hold `adv`, `dis` and `mod`."""
    saver = scene[who]
    goal = _goal(scene, who, kind, dc)
    save = Save(who, _described(kind), goal.number, 0, (), forced_by, verdict=False)
    dooms = _effects_on(saver, "fails", kind)
    if seen := [held.name for held in dooms if not held.hidden]:
        fails = Span(" fails", "bad")
        yield say(scene.name(who), fails, f" {save.what}, being {seen[0]}.")
        return save

    mod = Term(args.get("mod") or 0, "mod")
    named = (mod, *(yield from all_terms(saver, "saves")))
    added: tuple[int | Term, ...] = (goal.bonus, *named)
    if goal.is_ceiling:
        added = tuple(term._replace(amount=-term.amount) for term in named)
    edges = [
        (edge, held)
        for edge in (ADV, DIS)
        for held in _effects_on(saver, f"save_{edge}", kind)
    ]
    roll = Roll("save", who, D20, save.what, known(*added), goal.words, terms=added)
    thrown = yield from roll_d20(
        scene, roll, edge_of(args, edges), low_is_good=goal.is_ceiling
    )
    save = save._replace(face=thrown.face, bonuses=added, verdict=None)
    if goal.is_ceiling:
        save = save._replace(verdict=save.total <= goal.number)
    if dooms:
        save = save._replace(verdict=False)
    working = sum_words(thrown, added, secret=scene.is_secret(who))
    yield tell_save(scene, save, working, goal.words)._replace(joins=joins)
    return save


# The `save` command


def check_kind(scene: Scene[PlainSheet], kind: str, targets: list[str]) -> None:
    """Refuses a kind that is neither usual nor any target's, which must be a slip."""
    kinds = [*USUAL_KINDS]
    for who in targets:
        kinds += scene.sheet(who).saves
        kinds += [counter.name.casefold() for counter in scene[who].counters]
    if kind and kind not in kinds:
        raise Unknown("kind of save", kind, dict.fromkeys(kinds))


def _is_a_kind(text: str, typed: Mapping[str, str], state: State) -> bool:
    """Whether a bare word is the kind. After the damage, `poison` is its type."""
    return text.isalpha() and ("damage" not in typed or read_kind(text) in SCORES)


def _is_a_dc(text: str, typed: Mapping[str, str], state: State) -> bool:
    """Whether a bare word is the DC. After a kind that needs none, it is damage."""
    if kind := typed.get("kind"):
        by_sheet = state.rules.get("saves") == "sheet"
        if by_sheet or read_kind(kind) in OLD_SCHOOL:
            return False
    return not any(map(str.isalpha, text))


def _read_damage(text: str) -> str:
    """Reads a save's damage. Refuses `+2`, which was surely meant as a bonus."""
    if text.startswith(("+", "-")):
        raise Refusal(f"for a bonus to the save, type mod={text[:9]}")
    return read_amount(text)


KIND = word(
    "kind",
    "its kind, such as dex",
    read_kind,
    required=False,
    hints=lambda *_: USUAL_KINDS,
    seat="any",
    fits=_is_a_kind,
)


def save_command(land_blow: Landing) -> CommandSpec:
    def rule(scene: Scene[PlainSheet], args: Args) -> Rule[None]:
        kind = args.get("kind", "")
        check_kind(scene, kind, args["targets"])
        for who in args["targets"]:
            _goal(scene, who, kind, args.get("dc"))  # refuses before any die is rolled
        saving = partial(make_save, scene, kind=kind, dc=args.get("dc"), args=args)
        return save_each(scene, args, saving, land_blow)

    return CommandSpec(
        "save",
        "Roll saves, with any damage",
        params=(
            replace(LIVING, seat="own"),
            KIND,
            replace(DC, required=False, fits=_is_a_dc),
            replace(SAVE_DAMAGE, read=_read_damage),
            HALF,
            *D20_PARAMS,
            DAMAGE_TYPE,
            MAGIC,
            ARMORED,
        ),
        rule=rule,
        answers=SAVE_ANSWERS | SAVE_ROLLS,
        example="save Meg dex 13 4d6 half",
        key="v",
        see_also={"damage": "for damage with no save"},
        key_help="save",
        seat="always",
        seat_help="A saving throw",
    )


# Morale


def _morale(scene: Scene[PlainSheet], args: Args) -> Rule[None]:
    """Targets with the same morale share one roll, as a band of monsters does."""
    bands: dict[int, list[str]] = {}
    for who in args["targets"]:
        scene.must_stand(who)
        morale = scene.sheet(who).morale
        if morale is None:
            name = scene[who].short_name
            raise Refusal(f"{name} has no morale: give it, as in set {who} morale=8")
        bands.setdefault(morale + (args.get("mod") or 0), []).append(who)
    for morale, band in bands.items():
        goal = f"{morale} or under"
        shown = yield Roll(
            "morale", band[0], Dice((6, 6)), "morale", goal=goal, shared_with=(*band,)
        )
        holds = shown <= morale
        outcome = Span("holds", "good") if holds else Span("breaks", "bad")
        rolled = f": {shown} vs {goal}."
        yield say("The morale of ", *scene.names(band), " ", outcome, rolled, gm=True)
        for who in band if args.get("flee") and not holds else ():
            yield from give_effect(scene, who, "fleeing")


MORALE = CommandSpec(
    "morale",
    "Check morale: 2d6 at or under the score holds",
    params=(
        replace(LIVING, names="standing"),
        number("mod", "added to their morale", label="Modifier"),
        flag("flee", "those who fail take no more actions"),
    ),
    rule=_morale,
    answers={"morale": "the 2d6"},
    key="m",
    key_flags=("flee",),
)
