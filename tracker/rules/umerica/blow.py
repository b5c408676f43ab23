"""Damage against armor, and the log's sentences for an attack.

An attack fills in a `Swing`, and then a `Blow`. The `strike` command and a failed save
start at the `Blow`. In the log, players see the party's own dice and sums, but never a
foe's AC or soak.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tracker.core.asks import Merge, Roll
from tracker.core.blows import blow_words, strike_command, versus_ac
from tracker.core.commands import Args, flag
from tracker.core.dice import die
from tracker.core.events import Fact
from tracker.core.modifiers import Term, spelled_out, total, worked
from tracker.core.resistance import SCALING, scaled, scaled_in_secret
from tracker.core.scene import Rule, Scene
from tracker.core.text import OWN_TERM, Line, Sentence, Span, plain, say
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
from tracker.rules.umerica.luck import Burn, burn_phrase
from tracker.rules.umerica.options import shift_words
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
class Swing:
    """One weapon aimed at one target. The attack roll fills in the rest."""

    attacker: str
    target: str
    weapon: Weapon
    args: Args
    hand: Hand = _ONE_WEAPON
    # With two weapons: which blow this is and what the first did, for `Merge` tokens.
    stage: Hashable = None
    sides: int = 0
    face: int = 0
    bonuses: tuple[int | Term, ...] = ()
    ac: int = 0
    hit: bool = False
    critical: bool = False
    deed: int = 0
    burn: Burn | None = None  # if the roll fell short


@dataclass(slots=True)
class Blow:
    """Damage that has been rolled. `land_blow` fills in how it meets the armor."""

    target: str
    amount: int
    how: Args  # the damage's `type`, and the flags `half` and `double`
    by: str = ""
    terms: tuple[int | Term, ...] = ()  # the parts of `amount`, except `extra`
    extra: int = 0  # from the crit table
    swing: Swing | None = None  # the attack roll, if it is not yet in the log
    dealt: int | None = None  # the GM overrules the result
    stage: Hashable = None
    soaks: tuple[int, ...] = ()  # the Armor Die's face, and any flat soak
    through: int = 0  # what is left after those


SOAK_ANSWERS = {"soak": "the Armor Die", **LOSE_ANSWER}


def land_blow(scene: Scene[UmericaSheet], blow: Blow) -> Rule[int]:
    """Soaks a blow and takes the rest off hit points. Returns what got through.

    The defender rolls the Armor Die: 7 damage against a roll of 3 leaves 4. A roll of 1
    also damages a piece, as does a 2 while feeble armor is worn.
    """
    target = blow.target
    sheet = scene.sheet(target)
    worn = tuple([(piece.rating, piece.destroyed) for piece in sheet.pieces])
    yield Merge(("land", blow.stage, blow.amount, worn))

    face = 0
    if sides := armor_die(scene.state, sheet):
        goal = f"{blow.amount} damage"
        face = yield Roll("soak", target, die(sides), "the Armor Die", goal=goal)
    blow.soaks = (face, flat_soak(scene.state, sheet))
    blow.through = through = max(0, blow.amount - sum(blow.soaks))
    if soaked := blow.amount - through:
        yield Fact(kind="soak", who=target, by=blow.by, amount=soaked)
    yield lambda: _damage_sentence(scene, blow)

    breaks = face == 1 or (face == 2 and bool(feeble_pieces(sheet)))
    yield Merge(("soaked", blow.stage, through, breaks, worn))
    if breaks:
        yield from damage_armor(scene, target, "lose", blow.by)
    taken = through
    if blow.dealt is not None:
        taken = through = blow.dealt
    elif blow.how or scene[target].conditions:
        taken = yield from scaled(scene, target, through, blow.how)
    yield from lose_hit_points(scene, target, taken, blow.by)
    return through


def strike(scene: Scene[UmericaSheet], who: str, amount: int, how: Args) -> Rule[int]:
    """Lands damage that needed no attack roll. With `crit`, armor is damaged first."""
    if how.get("crit"):
        yield Fact(kind="critical", who=who)
        yield say("A ", Span("critical", "critical"), " strikes ", scene.name(who), ".")
        yield from damage_armor(scene, who, "crit_lose")
    return (yield from land_blow(scene, Blow(who, amount, how)))


_CRIT = flag("crit", "a critical: a piece of armor is damaged first")
STRIKE = strike_command(strike, (_CRIT, *SCALING), CRIT_LOSE_ANSWER | SOAK_ANSWERS)


def swing_words(scene: Scene[UmericaSheet], swing: Swing) -> Line:
    """An attack roll without its damage, as in `Meg misses Rat: 4+1 = 5 vs AC 11`."""
    who, target = swing.attacker, swing.target
    secret = scene.is_secret(who)
    own_die = f" on a d{swing.sides}" if swing.args.get("die") else ""
    return (
        *blow_words(scene, who, target, swing.weapon.name, swing.hit, swing.critical),
        *(burn_phrase(scene, swing.burn) if swing.burn else ()),
        Span(f"{shift_words(swing.sides, swing.args) or own_die}: ", gm=secret),
        *worked(swing.face, *swing.bonuses, gm=secret),
        *versus_ac(scene, who, target, swing.ac),
    )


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


def _damage_arithmetic(scene: Scene[UmericaSheet], blow: Blow) -> Line:
    """The arithmetic from the dice to the damage taken, as in `5+1 - soak 2 = 4`."""
    through = blow.through
    soak_is_secret = scene.is_secret(blow.target)
    has_hidden = any(isinstance(term, Term) and term.hidden for term in blow.terms)
    dice_are_secret = scene.is_secret(blow.by or blow.target)
    if has_hidden and not soak_is_secret:
        dice_are_secret = True  # or the sum would not add up for the players
    is_secret = soak_is_secret or dice_are_secret
    rolled = _rolled(blow, gm=dice_are_secret)
    soaks = "+".join(str(soak) for soak in blow.soaks if soak)
    soak = f"soak ({soaks})" if all(blow.soaks) else f"soak {soaks}"
    equals = f" - {soak} = " if soaks else " = "
    is_bare = not soaks and plain(rolled) == str(through)

    if blow.dealt is not None:
        working = "" if is_bare else f"{equals}{through}"
        ruled = Span(str(blow.dealt), "strong", gm=soak_is_secret)
        return (*rolled, Span(f"{working}, ruled ", gm=is_secret), ruled)
    lost = scaled_in_secret(scene, blow.target, through, blow.how)
    is_rescaled = lost not in (None, through)
    if not soak_is_secret and (is_rescaled or (soaks and dice_are_secret)):
        # Players read only their own soak, and what they lost. If a hidden `takes=`
        # doubles the damage, the GM reads `5 - soak 2 = 3→6`.
        spans = [Span(plain(rolled), gm=True)]
        if soaks:
            spans += [Span(" - ", gm=True), Span(soak, OWN_TERM, gm=True)]
        if not is_rescaled:
            return (*spans, Span(" = ", gm=True), Span(str(through), "strong"))
        arrow = Span("→" if is_bare else f" = {through}→", gm=True)
        return (*spans, arrow, Span(str(lost), "strong"))
    if is_bare:
        return (Span(str(through), "strong", gm=soak_is_secret and dice_are_secret),)
    result = Span(str(through), "strong", gm=soak_is_secret)
    return (*rolled, Span(equals, gm=is_secret), result)


def _damage_sentence(scene: Scene[UmericaSheet], blow: Blow) -> Sentence:
    """The sentence for a blow's damage, with its attack roll if not yet told."""
    numbers = _damage_arithmetic(scene, blow)
    secret = all(span.gm for span in numbers)
    kind = f"{blow.how['type']} " if blow.how.get("type") else ""
    if blow.swing:
        opening = swing_words(scene, blow.swing)
        unit = Span(f" {kind}damage", "strong", gm=secret)
        return say(*opening, Span(", ", gm=secret), *numbers, unit, ".")
    rest = (Span(" ", gm=secret), f"{kind}damage.")
    # Players see their dice but not a foe's soak, so "takes" would mislead them.
    verb = " is hit for " if scene.is_secret(blow.target) and not secret else " takes "
    return say(scene.name(blow.target), verb, *numbers, *rest, joins=bool(blow.by))
