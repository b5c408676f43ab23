"""Damage against armor, and the log's sentences for an attack.

An attack fills in an `Attempt`, then a `Swing`, then a `Blow`. The `strike` command and
a failed save start at the `Blow`. In the log, players see the party's own dice and
sums, but never a foe's AC or soak.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tracker.core.amounts import AMOUNT, ROLLED_AMOUNT, roll_amount
from tracker.core.asks import Merge, Roll
from tracker.core.commands import LIVING, Args, CommandSpec, flag
from tracker.core.dice import die
from tracker.core.events import Fact
from tracker.core.modifiers import Term, spelled_out, terms, total, worked
from tracker.core.resistance import SCALING, scaled, scaled_in_secret
from tracker.core.scene import Rule, Scene
from tracker.core.text import OWN_TERM, Line, Sentence, Span, line, plain, say
from tracker.rules.umerica.armor import (
    CRIT_LOSE_ANSWER,
    LOSE_ANSWER,
    armor_die,
    damage_armor,
    feeble_pieces,
    flat_soak,
)
from tracker.rules.umerica.health import lose_hit_points
from tracker.rules.umerica.items import Weapon
from tracker.rules.umerica.luck import Burn, Need, burn_phrase
from tracker.rules.umerica.sheet import UmericaSheet

DEED_SUCCEEDS = 3
# When a hand crits. "usual": in the threat range. "top if it hits": on the top face of
# a die of any size, if the total also hits. "top": on that face, which always hits.
Criticals = Literal["usual", "none", "top if it hits", "top"]


class Hand(NamedTuple):
    """How well one hand wields its weapon. Only fighting with two makes it worse."""

    steps: int = 0
    criticals: Criticals = "usual"
    fumbles: bool = True


_ONE_WEAPON = Hand()


@dataclass(slots=True)
class Attempt:
    """One weapon aimed at one target, before any die is rolled."""

    attacker: str
    target: str
    weapon: Weapon
    args: Args
    hand: Hand = _ONE_WEAPON
    # With two weapons: which blow this is and what the first did, for `Merge` tokens.
    stage: Hashable = None


@dataclass(slots=True)
class Swing:
    """The result of an attack roll."""

    attempt: Attempt
    sides: int
    face: int
    bonuses: tuple[int | Term, ...]
    ac: int
    hit: bool
    critical: bool
    deed: int = 0
    need: Need | None = None  # if the roll fell short
    burn: Burn | None = None

    @property
    def fumbled(self) -> bool:
        return self.face == 1 and self.attempt.hand.fumbles


@dataclass(slots=True)
class Blow:
    """Damage that has been rolled, and has yet to meet the armor."""

    amount: int
    how: Args  # the damage's `type`, and the flags `half` and `double`
    terms: tuple[int | Term, ...] = ()  # the parts of `amount`, except `extra`
    extra: int = 0  # from the crit table
    by: str = ""
    swing: Swing | None = None  # the attack roll, if it is not yet in the log
    dealt: int | None = None  # the GM overrules the result
    stage: Hashable = None

    def taken(self, through: int) -> int:
        """The damage that counts: what got through, unless the GM overruled it."""
        return through if self.dealt is None else self.dealt


SOAK_ANSWERS = {"soak": "the Armor Die", **LOSE_ANSWER}


def land_blow(scene: Scene[UmericaSheet], target: str, blow: Blow) -> Rule[int]:
    """Soaks a blow and takes the rest off hit points. Returns what got through.

    The defender rolls the Armor Die: 7 damage against a roll of 3 leaves 4. A roll of 1
    also damages a piece, as does a 2 while feeble armor is worn.
    """
    sheet = scene.sheet(target)
    worn = tuple([(piece.rating, piece.destroyed) for piece in sheet.pieces])
    yield Merge(("land", blow.stage, blow.amount, worn))

    face = 0
    if sides := armor_die(scene.state, sheet):
        goal = f"{blow.amount} damage"
        face = yield Roll("soak", target, die(sides), "the Armor Die", goal=goal)
    flat = flat_soak(scene.state, sheet)
    through = max(0, blow.amount - face - flat)
    if soaked := blow.amount - through:
        yield Fact(kind="soak", who=target, by=blow.by, amount=soaked)
    yield lambda: _damage_sentence(scene, target, blow, (face, flat), through)

    breaks = face == 1 or (face == 2 and bool(feeble_pieces(sheet)))
    yield Merge(("soaked", blow.stage, through, breaks, worn))
    if breaks:
        yield from damage_armor(scene, target, "lose", blow.by)
    taken = blow.taken(through)
    if blow.dealt is None and (blow.how or scene[target].conditions):
        taken = yield from scaled(scene, target, through, blow.how)
    yield from lose_hit_points(scene, target, taken, blow.by)
    return blow.taken(through)


def _strike(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    amount = yield from roll_amount(args["amount"], "roll")
    for target in args["targets"]:
        scene.must_reach(target)
        if args.get("crit"):
            yield Fact(kind="critical", who=target)
            critical = Span("critical", "critical")
            yield say("A ", critical, " strikes ", scene.name(target), ".")
            yield from damage_armor(scene, target, "crit_lose")
        yield from land_blow(scene, target, Blow(amount, how=args))


STRIKE = CommandSpec(
    "strike",
    "Deal damage that armor reduces",
    params=(
        LIVING,
        AMOUNT,
        flag("crit", "a critical: a piece of armor is damaged first"),
        *SCALING,
    ),
    rule=_strike,
    answers={**ROLLED_AMOUNT, **CRIT_LOSE_ANSWER, **SOAK_ANSWERS},
    example="strike Meg 7",
    key="s",
    see_also={"damage": "to ignore armor", "attack": "to attack"},
    key_help="strike",
)


def _verb(swing: Swing) -> Span:
    if swing.critical:
        return Span(" crits ", "critical")
    return Span(" hits " if swing.hit else " misses ")


def _versus(scene: Scene[UmericaSheet], swing: Swing) -> Line:
    """The target's AC with its effects, as the end of an attack roll's arithmetic."""
    attempt = swing.attempt
    secret = scene.is_secret(attempt.attacker) or scene.is_secret(attempt.target)
    effects = terms(scene[attempt.target], "ac")
    own_ac = swing.ac - total(*effects)
    return line(Span(" vs AC ", gm=secret), *worked(own_ac, *effects, gm=secret))


def _adjustments(swing: Swing) -> str:
    """Names a die that the GM changed, as in ` on a d16 (shift -1)`."""
    args = swing.attempt.args
    if args.get("shift"):
        return f" on a d{swing.sides} (shift {args['shift']:+})"
    return f" on a d{swing.sides}" if args.get("die") else ""


def _opening(scene: Scene[UmericaSheet], swing: Swing) -> Line:
    attacker = swing.attempt.attacker
    secret = scene.is_secret(attacker)
    parts = [scene.name(attacker), _verb(swing), scene.name(swing.attempt.target)]
    if len(scene.sheet(attacker).weapons) > 1:
        parts.append(Span(f" with {swing.attempt.weapon.name}"))
    if swing.burn:
        parts += burn_phrase(scene, attacker, swing.burn)
    parts.append(Span(f"{_adjustments(swing)}: ", gm=secret))
    return line(
        *parts, *worked(swing.face, *swing.bonuses, gm=secret), *_versus(scene, swing)
    )


def swing_sentence(scene: Scene[UmericaSheet], swing: Swing) -> Sentence:
    """An attack roll without its damage, as in `Meg misses Rat: 4+1 = 5 vs AC 11.`"""
    return say(*_opening(scene, swing), ".")


def _rolled(blow: Blow, *, gm: bool) -> Line:
    """The damage before armor, as in `5+1 + crit 2`."""
    parts = blow.terms or (blow.amount - blow.extra,)
    first, *hidden = spelled_out(*parts, gm=gm)
    spans = [first._replace(text=first.text.removeprefix("+") or "0"), *hidden]
    if total(*parts) + blow.extra != blow.amount:
        gm = gm or bool(hidden)
        spans = [Span("(", gm=gm), *spans, Span(", at least 1)", gm=gm)]
    if blow.extra:
        spans.append(Span(f" + crit {blow.extra}", gm=first.gm))
    return tuple(spans)


def _soaked(soaks: tuple[int, ...]) -> str:
    soaked = [str(soak) for soak in soaks if soak]
    if len(soaked) > 1:
        return f" - soak ({'+'.join(soaked)})"
    return f" - soak {soaked[0]}" if soaked else ""


def _really_lost(rolled: str, soaked: str, through: int, lost: int | None) -> Line:
    """The arithmetic when a hidden `takes=` changes the damage.

    The GM reads `5 - soak 2 = 3→6`, and the players read only the soak and the 6.
    """
    return line(
        Span(f"{rolled} - " if soaked else rolled, gm=True),
        *[Span(soaked.removeprefix(" - "), OWN_TERM, gm=True)] * bool(soaked),
        Span("→" if rolled == str(through) else f" = {through}→", gm=True),
        Span(str(lost), "strong"),
    )


def _damage_arithmetic(
    scene: Scene[UmericaSheet],
    target: str,
    blow: Blow,
    soaks: tuple[int, ...],
    through: int,
) -> Line:
    """The arithmetic from the dice to the damage taken, as in `5+1 - soak 2 = 4`."""
    soak_is_secret = scene.is_secret(target)
    has_hidden = any(isinstance(term, Term) and term.hidden for term in blow.terms)
    dice_are_secret = scene.is_secret(blow.by or target)
    if has_hidden and not soak_is_secret:
        dice_are_secret = True  # or the sum would not add up for the players
    rolled = _rolled(blow, gm=dice_are_secret)
    result = Span(str(blow.taken(through)), "strong", gm=soak_is_secret)
    working = _soaked(soaks)
    if not soak_is_secret and blow.dealt is None:
        lost = scaled_in_secret(scene, target, through, blow.how)
        if lost not in (None, through):
            return _really_lost(plain(rolled), working, through, lost)
    if working and dice_are_secret and not soak_is_secret and blow.dealt is None:
        return (
            Span(f"{plain(rolled)} - ", gm=True),
            Span(working.removeprefix(" - "), OWN_TERM, gm=True),
            Span(" = ", gm=True),
            result,
        )
    if not working and plain(rolled) == str(through) and blow.dealt is None:
        return (result._replace(gm=soak_is_secret and dice_are_secret),)
    if working or plain(rolled) != str(through):
        working += f" = {through}"
    if blow.dealt is None:
        working = working.removesuffix(str(through))
    else:
        working += ", ruled "
    return (*rolled, Span(working, gm=soak_is_secret or dice_are_secret), result)


def _damage_sentence(
    scene: Scene[UmericaSheet],
    target: str,
    blow: Blow,
    soaks: tuple[int, ...],
    through: int,
) -> Sentence:
    """The sentence for a blow's damage, with its attack roll if not yet told."""
    numbers = _damage_arithmetic(scene, target, blow, soaks, through)
    secret = all(span.gm for span in numbers)
    kind = f"{blow.how['type']} " if blow.how.get("type") else ""
    if blow.swing:
        opening = _opening(scene, blow.swing)
        unit = Span(f" {kind}damage", "strong", gm=secret)
        return say(*opening, Span(", ", gm=secret), *numbers, unit, ".")
    victim = scene.name(target)
    rest = (Span(" ", gm=secret), f"{kind}damage.")
    # Players see their dice but not a foe's soak, so "takes" would mislead them.
    verb = " is hit for " if scene.is_secret(target) and not secret else " takes "
    return say(victim, verb, *numbers, *rest, joins=bool(blow.by))
