"""The commands that give a weapon, armor or a trait, and that roll a trait."""

from dataclasses import replace
from typing import Any

from tracker.core.commands import LIVING, TARGETS, Args, CommandSpec, Param, word
from tracker.core.errors import Refusal, quoted
from tracker.core.events import Changed
from tracker.core.items import equip, put, sheet_news
from tracker.core.matching import nearest
from tracker.core.modifiers import terms
from tracker.core.resistance import DAMAGE_TYPE
from tracker.core.scene import Rule, Scene
from tracker.core.state import State
from tracker.core.text import Span, say
from tracker.core.values import pick
from tracker.rules.five_by_five.ranks import (
    index_of,
    rank_with_number,
    read_sure_rank,
    split_notation,
)
from tracker.rules.five_by_five.roll import Trial, answer_keys, must_roll
from tracker.rules.five_by_five.sheet import (
    BASIC_TRAITS,
    RANK,
    SHIFT,
    FiveSheet,
    Ranked,
    Weapon,
    rank_param,
)


def _with_rank_read(fields: Any) -> Any:
    """Moves a rank out of a name: `billy club (ApW)` is `billy club` at rank Ap.

    A weapon or trait that already has a `rank` field is left as it is.
    """
    if isinstance(fields, str):
        fields = {"name": fields}
    if not isinstance(fields, dict) or "rank" in fields:
        return fields
    name, rank = split_notation(str(fields.get("name")))
    return fields | {"name": name, "rank": rank} if name and rank else fields


def new_sheet(label: str, fields: Args) -> Rule[FiveSheet]:
    yield from ()
    values = dict(fields)
    for kind in ("weapons", "traits"):
        if isinstance(values.get(kind), list | tuple):
            values[kind] = [_with_rank_read(each) for each in values[kind]]
    return FiveSheet.model_validate(values)


def _arm(scene: Scene[FiveSheet], args: Args) -> Rule[None]:
    given = dict(args)
    if "ranked" in given:
        if "rank" in given:
            raise Refusal("rank is given twice")
        given["rank"] = given.pop("ranked")
    return equip("weapons", Weapon, scene, _with_rank_read(given))


WEAPON = CommandSpec(
    "weapon",
    "Give or change a weapon",
    params=(
        TARGETS,
        word("name", "such as club, or club (ApW); a known name is changed"),
        rank_param("rank", "Un to Le", first=True),
        DAMAGE_TYPE,
        word(
            "ranked",
            "the rank as a sheet writes it, such as ApW",
            read_sure_rank,
            required=False,
            label="Rank as written",
        ),
    ),
    rule=_arm,
    edits=True,
    example='weapon Meg "billy club (ApW)"',
)


def _set_armor(scene: Scene[FiveSheet], args: Args) -> Rule[None]:
    for who in args["targets"]:
        scene.must_fight(who)
        yield Changed(who=who, fields={"armor": args["rank"]})
        wears = f" wears {args.get('name', 'armor')} ({args['rank']}A)."
        yield sheet_news(scene, who, wears)


ARMOR = CommandSpec(
    "armor",
    "Change the armor's rank",
    params=(TARGETS, RANK, Param("name", "the armor's name")),
    rule=_set_armor,
    edits=True,
    example="armor Meg Jo",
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
        yield sheet_news(scene, who, has)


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
    trial = Trial("roll", who, name + untrained, rank, terms(scene[who], "shift"))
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
