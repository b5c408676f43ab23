"""Ability scores that are drained until a rest, or lost for good.

A lowered score weakens the rolls that depend on it. Strength drained from 13 to 12 is
-1 to melee attacks and damage.
"""

from tracker.core.amounts import read_amount, roll_amount
from tracker.core.commands import LIVING, Args, CommandSpec, word
from tracker.core.errors import Refusal
from tracker.core.events import Changed
from tracker.core.modifiers import Term
from tracker.core.scene import Rule, Scene
from tracker.core.text import Span, say
from tracker.rules.umerica.sheet import ABILITIES, UmericaSheet

_AT_ZERO = {
    "strength": ", and cannot attack",
    "agility": ", and cannot attack",
    "stamina": ", and faints",
}


def short_ability(ability: str) -> str:
    """An ability as a sheet prints it, such as "Str"."""
    return ability[:3].title()


def drain_terms(sheet: UmericaSheet, ability: str) -> tuple[Term, ...]:
    """The penalty from a lowered ability, such as `-1 Str`, or () if there is none."""
    change = sheet.drain_modifier(ability)
    return (Term(change, short_ability(ability)),) if change else ()


def save_bonuses(sheet: UmericaSheet, kind: str) -> tuple[int | Term, ...]:
    """A saving throw's bonus, and any penalty from the ability behind it."""
    if kind == "fortitude":
        return sheet.fort, *drain_terms(sheet, "stamina")
    if kind == "reflex":
        return sheet.ref, *drain_terms(sheet, "agility")
    return sheet.will, *drain_terms(sheet, "personality")


def lowered_abilities(sheet: UmericaSheet) -> list[str]:
    """The abilities that are below their full score."""
    return [name for name in ABILITIES if sheet.score(name) < sheet.full_score(name)]


def drain_words(sheet: UmericaSheet, ability: str) -> str:
    """A lowered ability beside its full score, such as `Str 9/12`."""
    return (
        f"{short_ability(ability)} {sheet.score(ability)}/{sheet.full_score(ability)}"
    )


def score_fields(ability: str, score: int, full: int) -> dict[str, int]:
    """The fields that store a score, with the full score only if that is higher."""
    return {ability: score, f"max_{ability}": full if score < full else 0}


def permanent_loss(sheet: UmericaSheet, ability: str) -> dict[str, int]:
    """The fields that take one point off an ability for good, but never its last."""
    score = sheet.score(ability)
    full = sheet.full_score(ability)
    if full <= 1:
        return {}
    fields = score_fields(ability, score - 1 if score > 1 else score, full - 1)
    return fields | {f"lost_{ability}": sheet.lost(ability) + 1}


def must_be_conscious(scene: Scene[UmericaSheet], who: str) -> None:
    scene.must_stand(who)
    if scene.sheet(who).inability:
        raise Refusal(f"{scene[who].short_name} has fainted and cannot act")


def must_have_score(scene: Scene[UmericaSheet], who: str, ability: str) -> None:
    if not scene.sheet(who).full_score(ability):
        name = scene[who].short_name
        raise Refusal(
            f"{name} has no {ability.title()} score: set {who} {ability}=10 gives one"
        )


def lower_ability(
    scene: Scene[UmericaSheet], who: str, ability: str, points: int, verb: str
) -> Rule[None]:
    """Takes points off a score, down to 0. `verb` is for the log: "loses", "burns"."""
    sheet = scene.sheet(who)
    before = sheet.score(ability)
    after = max(0, before - points)
    fields = score_fields(ability, after, sheet.full_score(ability))
    yield Changed(who=who, fields=fields)
    change = scene.secret(f": {before}→{after}", who)
    yield say(scene.name(who), f" {verb} {ability.title()}", change, ".", joins=True)
    if not after:
        alarm = Span(
            f" has NO {ability.upper()} LEFT{_AT_ZERO.get(ability, '')}.", "alarm"
        )
        yield say(scene.name(who), alarm, gm=scene.is_secret(who), joins=True)


def _drain(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    ability = args["ability"]
    points = yield from roll_amount(args["points"], "roll")
    for who in args["targets"]:
        scene.must_reach(who)
    # In a crowd, those without the score have nothing to lose.
    victims = [who for who in args["targets"] if scene.sheet(who).full_score(ability)]
    for who in victims or args["targets"]:
        must_have_score(scene, who, ability)
        yield from lower_ability(scene, who, ability, points, "loses")
    if spared := [who for who in args["targets"] if who not in victims]:
        lacks = f"No {ability.title()} score to drain: "
        yield say(lacks, *scene.names(spared), ".", gm=True, joins=True)


DRAIN = CommandSpec(
    "drain",
    "Lower an ability score until rest",
    params=(
        LIVING,
        word("ability", "such as strength", choices=ABILITIES),
        word("points", "a number or dice", read_amount),
    ),
    rule=_drain,
    answers={"roll": "the dice, when the points are dice"},
    example="drain Meg strength 2",
    key="V",
    see_also={"save": "to save", "damage": "for hit points"},
)
