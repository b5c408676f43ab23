"""Burning Luck after seeing a roll.

Each point adds 1 to the roll, and is gone from the score. A thief rolls a Luck die for
each point instead. A halfling's points add 2, and can be spent on someone else's roll.

Luck never interrupts play. A failure that Luck could turn says so in the log, and
`burn` then corrects that entry.
"""

from math import ceil
from typing import NamedTuple

from tracker.core.asks import Amount, Choose, Roll
from tracker.core.dice import Dice
from tracker.core.events import Changed, Fact
from tracker.core.limits import MAX_DICE
from tracker.core.modifiers import Term
from tracker.core.scene import Rule, Scene
from tracker.core.state import PARTY
from tracker.core.text import Line, Sentence, Span, line, say
from tracker.rules.umerica.dice_chain import sides_of
from tracker.rules.umerica.sheet import UmericaSheet

_HALFLING_LIFT = 2
LUCK_ANSWERS = {
    "luck": "Luck burned after seeing the roll",
    "luck_from": "the halfling whose Luck it is",
    "luck_roll": "a thief's Luck dice",
}
_ON_DAMAGE = "dmg_luck"
DAMAGE_LUCK_ANSWERS = {
    "dmg_luck": "Luck burned on the damage",
    "dmg_luck_from": "the halfling whose Luck adds to the damage",
    "dmg_luck_roll": "a thief's Luck dice for the damage",
}


class Need(NamedTuple):
    """A roll that Luck might help, and how far it falls short."""

    who: str
    short_by: int  # 0 if the roll has no number to reach, or has reached it
    goal: str  # a verb for the offer, such as "hit" or "save"
    barred: str = ""  # why no Luck can help
    by_name: bool = False  # a bare `luck=` is meant for someone else's roll
    key: str = "luck"  # the answer that gives the points


class Burn(NamedTuple):
    """The Luck that was spent on a roll. `Burn(need)` is none."""

    need: Need
    payer: str = ""  # who spent the points, or else whose Luck could turn the roll
    points: int = 0
    lift: int = 0  # what the points add to the roll

    @property
    def term(self) -> Term:
        return Term(self.lift, "Luck")


def _lift_per_point(sheet: UmericaSheet) -> tuple[float, int]:
    """What one point of someone's Luck adds to a roll: on average, and at most."""
    if sheet.halfling:
        return _HALFLING_LIFT, _HALFLING_LIFT
    if sheet.luck_die:
        sides = sides_of(sheet.luck_die)
        return (sides + 1) / 2, sides
    return 1, 1


def _rolls_luck_dice(sheet: UmericaSheet) -> bool:
    return bool(sheet.luck_die) and not sheet.halfling


def _ask_how_much(need: Need, payer: UmericaSheet) -> Amount:
    """The ask for points of Luck, with the fewest that can help and a likely offer."""
    ask = Amount(need.key, need.who, "Luck", most=0, offer=0, by_name=need.by_name)
    ask.on_request = need.key == _ON_DAMAGE
    ask.what_in_secret = ask.what
    if need.barred or not payer.luck:
        ask.why_not = need.barred or "there is no Luck to burn"
        return ask
    usual_lift, best_lift = _lift_per_point(payer)
    ask.least = max(1, ceil(need.short_by / best_lift))
    ask.most = min(payer.luck, MAX_DICE) if _rolls_luck_dice(payer) else payer.luck
    ask.why_not = f"there is only {payer.luck} Luck"
    if need.short_by:
        takes = f"it takes {ask.least} Luck to {need.goal}"
        ask.why_not = f"{takes}, and there is {payer.luck}"
    if ask.least <= ask.most:
        ask.offer = min(ask.most, max(1, ceil(need.short_by / usual_lift)))
    return ask


def _halflings(scene: Scene[UmericaSheet], who: str) -> list[str]:
    """The halflings who may lend Luck to `who`."""
    return [
        label
        for label, other in scene.state.combatants.items()
        if other.sheet.__dict__.get("halfling")  # a marker has no such field
        and other.side in (PARTY, scene[who].side)
        and other.status == "ok"
        and label != who
        and not other.hidden
    ]


def _ask_whose_luck(scene: Scene[UmericaSheet], need: Need) -> Choose:
    who = need.who
    what = "lent Luck, which only a halfling on their feet can give"
    key = f"{need.key}_from"
    ask = Choose(key, who, what, {}, who, quiet=True, by_name=need.by_name)
    ask.on_request = need.key == _ON_DAMAGE
    halflings = _halflings(scene, who)
    if halflings or scene.sheet(who).halfling:
        ask.options = {label: scene[label].name for label in (who, *halflings)}
        ask.offers = tuple(
            label
            for label in halflings
            if scene[label].side == scene[who].side
            and _ask_how_much(need, scene.sheet(label)).offer
        )
    return ask


def burn_luck(scene: Scene[UmericaSheet], need: Need) -> Rule[Burn]:
    """Asks whose Luck is burned and how much, and takes it off the score."""
    whose = _ask_whose_luck(scene, need)
    payer = yield whose
    sheet = scene.sheet(payer)
    how_much = _ask_how_much(need, sheet)
    points = yield how_much
    if not points:
        able = (payer,) if how_much.offer else whose.offers
        return Burn(need, able[0] if able and need.short_by else "")

    if _rolls_luck_dice(sheet):
        dice = Dice((_lift_per_point(sheet)[1],) * points)
        lift = yield Roll(f"{need.key}_roll", payer, dice, "the Luck dice")
    else:
        lift = points * _lift_per_point(sheet)[1]
    yield Changed(who=payer, fields={"luck": sheet.luck - points})
    yield Fact(kind="spent", who=payer, what="Luck", amount=points)
    return Burn(need, payer, points, lift)


def burn_on_damage(scene: Scene[UmericaSheet], who: str) -> Rule[Term]:
    """Burns Luck on a damage roll, as `dmg_luck=2` asks, and returns the bonus."""
    burn = yield from burn_luck(scene, Need(who, 0, "hurt", key=_ON_DAMAGE))
    if burn.payer != who and burn.points:
        lent = scene.secret(f" {burn.points}", who, burn.payer)
        yield say(scene.name(burn.payer), " lends", lent, " Luck to the damage.")
    elif burn.points:
        spent = f" burns {burn.points} Luck on the damage."
        yield say(scene.name(who), spent, gm=scene.is_secret(who))
    return burn.term


def burn_phrase(scene: Scene[UmericaSheet], burn: Burn) -> Line:
    """The words that a burn adds to its roll's sentence, such as `, burning 2 Luck`."""
    who = burn.need.who
    if not burn.points:
        return ()
    if burn.payer != who and not scene.is_secret(who, burn.payer):
        name = scene.name(burn.payer)._replace(style="")  # players may have their own
        return line(f", burning {burn.points} of ", name, "'s Luck")
    lender = "" if burn.payer == who else f" of {scene[burn.payer].short_name}'s"
    return line(scene.secret(f", burning {burn.points}{lender} Luck", who, burn.payer))


def _offer_sentence(scene: Scene[UmericaSheet], need: Need, payer: str) -> Sentence:
    sheet = scene.sheet(payer)
    lender = "" if payer == need.who else f" of {scene[payer].short_name}'s"
    would = "could" if _rolls_luck_dice(sheet) else "would"
    offer = f"{_ask_how_much(need, sheet).offer}{lender} Luck {would} {need.goal}."
    return say(Span(offer, "offer"), gm=True, joins=True)


def tell_offer(scene: Scene[UmericaSheet], burn: Burn) -> Rule[None]:
    """Tells the GM if Luck could have turned a failure, as in `2 Luck would hit.`"""
    if burn.payer and not burn.points:
        yield lambda: _offer_sentence(scene, burn.need, burn.payer)
