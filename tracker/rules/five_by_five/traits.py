"""The commands that give a trait, and that roll one."""

from dataclasses import replace

from tracker.core.commands import LIVING, TARGETS, Args, CommandSpec, word
from tracker.core.errors import Refusal, quoted
from tracker.core.events import Changed
from tracker.core.items import put
from tracker.core.matching import nearest
from tracker.core.modifiers import terms
from tracker.core.scene import Rule, Scene
from tracker.core.state import State
from tracker.core.text import Span, say
from tracker.core.values import pick
from tracker.rules.five_by_five.ranks import index_of, rank_with_number
from tracker.rules.five_by_five.roll import Trial, answer_keys, must_roll
from tracker.rules.five_by_five.sheet import (
    BASIC_TRAITS,
    RANK,
    SHIFT,
    FiveSheet,
    Ranked,
)


def _set_trait(scene: Scene[FiveSheet], args: Args) -> Rule[None]:
    trait = Ranked(name=args["name"], rank=args["rank"])
    for who in args["targets"]:
        sheet = scene.sheet(who)
        if trait.name.casefold() in BASIC_TRAITS:
            yield Changed(who=who, fields={trait.name.casefold(): trait.rank})
        else:
            yield Changed(who=who, fields={"traits": put(sheet.traits, trait)})
        has = f" has {trait.name} at {rank_with_number(index_of(trait.rank))}."
        yield say(scene.name(who), has, gm=scene[who].side != "party", joins=True)


TRAIT = CommandSpec(
    "trait",
    "Give or change a trait",
    params=(TARGETS, word("name", "any trait"), RANK),
    rule=_set_trait,
    edits=True,
    example="trait Meg climb Ad",
)


def _traits_of(state: State, args: Args) -> list[str]:
    names: dict[str, str] = {}
    for label in args.get("targets", ()):
        sheet = state.combatants[label].sheet
        if isinstance(sheet, FiveSheet):
            names |= sheet.ranks
    return list(names)


def _trait_meant(typed: str, known: list[str]) -> str:
    """The trait that was meant. Refuses a likely typo, which would roll untrained."""
    if any(name.casefold().startswith(typed.casefold()) for name in known):
        return pick("trait", typed, known)
    if close := nearest(typed, known, cutoff=0.8):
        raise Refusal(f"no trait {quoted(typed)}: did you mean {close}?")
    return typed


def _check_one(scene: Scene[FiveSheet], who: str, args: Args) -> Rule[None]:
    ranks = scene.sheet(who).ranks
    name = _trait_meant(args["trait"], list(ranks))
    untrained = "" if name in ranks else " (untrained)"
    rank = index_of(ranks.get(name, "Un"), args.get("shift", 0))
    trial = Trial(
        key="roll",
        who=who,
        what=name + untrained,
        base=rank,
        effects=terms(scene[who], "shift"),
    )
    result = yield from must_roll(scene, trial)

    verdict = Span(" succeeds", "good") if result.success else Span(" fails", "bad")
    critically = Span(" critically" if result.critical else "", "critical")
    arithmetic = result.told(gm=scene.is_secret(who), before=f"{untrained}: ")
    yield say(scene.name(who), verdict, critically, f" at {name}", *arithmetic, ".")
    yield from result.remarks


def _check(scene: Scene[FiveSheet], args: Args) -> Rule[None]:
    for who in args["targets"]:
        scene.must_stand(who)
        yield from _check_one(scene, who, args)


CHECK = CommandSpec(
    "check",
    "Roll Resist or any other trait",
    params=(
        replace(LIVING, names="standing", seat="own"),
        word("trait", "any trait; Un if missing", hints=_traits_of, seat="any"),
        SHIFT,
    ),
    rule=_check,
    answers=answer_keys("roll", "the roll"),
    example="check Meg resist",
    key="t",
    see_also={"roll": "to roll any dice"},
    key_help="check",
    seat="always",
)
