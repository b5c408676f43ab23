"""Says which roll the points would be spent on, and whose they are."""

from tracker.core.asks import Answer
from tracker.fight.log import Entry, is_loan
from tracker.ui.screens.play import PlayScreen


def _name(screen: PlayScreen, label: str) -> str:
    who = screen.state.combatants.get(label)
    return who.short_name if who else label


def _roll(entry: Entry, who: str) -> str:
    if any(fact.kind == "attack" and fact.by == who for fact in entry.facts):
        return "miss"
    for fact in entry.facts:
        if fact.kind == "cast" and fact.who == who:
            return fact.what
    rolls = (each for each in entry.answers if each.who == who and each.die)
    return "save" if any(roll.key == "save" for roll in rolls) else "roll"


def offer_words(
    screen: PlayScreen, entry: Entry, offer: Answer, points: str = ""
) -> str:
    """With `points`, that many in place of what is offered."""
    unit = screen.system.burnable
    roll = f"{_name(screen, offer.who)}'s {_roll(entry, offer.who)}"
    if is_loan(offer):
        some = f"{points} of " if points else ""
        return f"lends {some}{_name(screen, offer.value)}'s {unit} to {roll}"
    return f"spends {points or offer.value} {unit} on {roll}"
