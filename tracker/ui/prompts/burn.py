"""Spending points such as Luck on a roll: the words for an offer, and its prompt."""

from functools import lru_cache

from tracker.core.asks import ACCEPT, Answer
from tracker.core.errors import Refusal
from tracker.core.text import Line, Span, line
from tracker.core.values import read_number
from tracker.engine.entry import Entry
from tracker.engine.offers import (
    borrowing,
    is_loan,
    is_on_request,
    latest_to_choose_from,
)
from tracker.fight import Fight
from tracker.ui.prompts.base import Prompt
from tracker.ui.screens.play import PlayScreen
from tracker.ui.toolkit.dialog import ARROWS, TABS, Keys, On, following, steps


def _name(screen: PlayScreen, label: str) -> str:
    who = screen.state.combatants.get(label)
    return who.short_name if who else label


def _roll(screen: PlayScreen, entry: Entry, offer: Answer) -> str:
    """What the offer would change, such as "miss", "save" or "damage"."""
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


def _burn_command(entry: Entry, offer: Answer, points: str = "") -> str:
    """The command that takes an offer.

    `burn` reaches only an entry's last roll, so an earlier roll needs `amend`.
    """
    answers = [offer._replace(value=points or offer.value)]
    if is_loan(offer):
        answers = borrowing(offer, points or ACCEPT)
    spending = " ".join(f"{each.address}={each.value}" for each in answers)
    if is_on_request(offer):
        return f"burn entry={entry.number} {spending}"
    usual = [each for each in entry.offers if not is_on_request(each)]
    last = [each for each in usual if is_loan(each) == is_loan(offer)][-1]
    if (offer.who, offer.nth) != (last.who, last.nth):
        return f"amend {entry.number} {spending}"
    lender = f"{offer.key}={offer.value}" if is_loan(offer) else ""
    return f"burn {points} entry={entry.number} {lender}"


@lru_cache(maxsize=1)
def _points_lent(fight: Fight, head: int, command: str, loan: Answer) -> str:
    """How many points a loan would cost, found by previewing the command.

    The footer asks at every frame, so the result is kept until `head` changes.
    """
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
    """Describes an offer: "spends 2 Luck on Meg's miss". `points` sets the 2."""
    unit = screen.system.burnable
    roll = f"{_name(screen, offer.who)}'s {_roll(screen, entry, offer)}"
    if is_loan(offer):
        fight = screen.session.fight
        command = _burn_command(entry, offer)
        points = points or _points_lent(fight, fight.head, command, offer)
        some = f"{points} of " if points else ""
        return f"lends {some}{_name(screen, offer.value)}'s {unit} to {roll}"
    return f"spends {points or offer.value} {unit} on {roll}"


class BurnPrompt(Prompt):
    """Lets the GM choose the amount. Tab steps through the rolls and who pays."""

    def __init__(self, screen: PlayScreen) -> None:
        super().__init__(screen)
        self.entry, self.offer = latest_to_choose_from(screen.session.fight.timeline)

    def fight_changed(self) -> None:
        self.close()
        self.screen.tell("Another terminal changed the fight: nothing was spent.")

    def keys(self) -> Keys:
        yield On("enter", self.closing(self._spend), "spends it")
        hint = "another roll, or payer" if self.entry.offers[1:] else ""
        yield from steps(TABS | ARROWS, self._next_offer, hint)

    def _next_offer(self, step: int) -> None:
        self.offer = following(self.entry.offers, self.offer, step)

    def _spend(self) -> None:
        points = self.editor.text.strip()
        if points and read_number(points) < 1:
            raise Refusal("type 1 or more, or nothing for as many as it takes")
        self.screen.run(_burn_command(self.entry, self.offer, points))

    def footer(self, width: int) -> list[Line]:
        words = offer_words(
            self.screen, self.entry, self.offer, self.editor.text.strip()
        )
        context = line(Span(f"Entry {self.entry.number} · ", "warn"), f"Enter {words}")
        label = line(Span(self.screen.system.burnable, "key"), ": ")
        return [context, self.field_row(label, width, "or type another amount")]
