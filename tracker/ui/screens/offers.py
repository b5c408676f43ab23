"""An offer to spend points on a roll: its words, and the command that takes it."""

from functools import lru_cache

from tracker.core.asks import ACCEPT, Answer
from tracker.core.errors import Refusal
from tracker.fight import Fight
from tracker.fight.log import Entry, borrowing, is_loan, is_on_request
from tracker.ui.screens.play import PlayScreen


def _name(screen: PlayScreen, label: str) -> str:
    who = screen.state.combatants.get(label)
    return who.short_name if who else label


def _roll(screen: PlayScreen, entry: Entry, offer: Answer) -> str:
    who = offer.who
    if is_on_request(offer):
        return "damage"
    if any(fact.kind == "attack" and fact.by == who for fact in entry.facts):
        return "miss"
    for fact in entry.facts:
        if fact.kind in screen.system.feats and fact.who == who:
            return fact.what
    rolls = (each for each in entry.answers if each.who == who and each.die)
    return "save" if any(roll.key == "save" for roll in rolls) else "roll"


def burn_command(
    screen: PlayScreen, entry: Entry, offer: Answer, points: str = ""
) -> str:
    """`burn` reaches only an entry's last roll, so an earlier one is amended."""
    number = entry.number
    if is_on_request(offer):
        answers = [offer._replace(value=points or offer.value)]
        if is_loan(offer):
            answers = borrowing(offer, points or ACCEPT)
        spending = " ".join(f"{each.address}={each.value}" for each in answers)
        return f"burn entry={number} {spending}"
    usual = [each for each in entry.offers if not is_on_request(each)]
    alike = [each for each in usual if is_loan(each) == is_loan(offer)]
    if (offer.who, offer.nth) == (alike[-1].who, alike[-1].nth):
        lender = f"{offer.key}={offer.value}" if is_loan(offer) else ""
        return f"burn {points} entry={number} {lender}"
    if is_loan(offer):
        _, spent = borrowing(offer, points or ACCEPT)
        lender = f"{offer.address}={offer.value}"
        return f"amend {number} {lender} {spent.address}={spent.value}"
    return f"amend {number} {offer.address}={points or offer.value}"


@lru_cache(maxsize=1)
def _points_lent(fight: Fight, head: int, command: str, loan: Answer) -> str:
    """Only the rules know, so the loan is previewed: once for each `head`."""
    try:
        reply = fight.do(command, preview=True)
    except Refusal:
        return ""
    _, spent = borrowing(loan, "")
    answers = reply.revisions[0].new.answers
    return next((each.value for each in answers if each.address == spent.address), "")


def offer_words(
    screen: PlayScreen, entry: Entry, offer: Answer, points: str = ""
) -> str:
    """With `points`, that many in place of what is offered."""
    unit = screen.system.burnable
    roll = f"{_name(screen, offer.who)}'s {_roll(screen, entry, offer)}"
    if is_loan(offer):
        fight = screen.session.fight
        command = burn_command(screen, entry, offer)
        points = points or _points_lent(fight, fight.head, command, offer)
        some = f"{points} of " if points else ""
        return f"lends {some}{_name(screen, offer.value)}'s {unit} to {roll}"
    return f"spends {points or offer.value} {unit} on {roll}"
