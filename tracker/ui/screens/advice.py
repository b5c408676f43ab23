"""JOINED: say what this module is."""

from functools import lru_cache

from tracker.core.asks import ACCEPT, Answer
from tracker.core.errors import Refusal, listing
from tracker.core.sides import winner
from tracker.core.text import Line, Span, line
from tracker.engine.entry import Entry
from tracker.engine.offers import borrowing, is_loan, is_on_request, usual_offer
from tracker.fight import Fight
from tracker.ui.screens.fight_view import FightView
from tracker.ui.screens.play import PlayScreen
from tracker.ui.toolkit.bindings import key_name

# JOINED ui.screens.offers: An offer to spend points on a roll: its words, and the
# command that takes it.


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


# JOINED ui.screens.reminders: What the latest entries call for, which the next key then
# offers.


_MOST_ENTRIES_BACK = 20


def hidden_attackers(screen: FightView) -> list[str]:
    """Those who have just attacked from hiding, until the GM points at someone else."""
    state = screen.state
    attacks = [fact for fact in screen.last_facts() if fact.kind == "attack"]
    attackers = {fact.by for fact in attacks}
    involved = {*attackers, *(fact.who for fact in attacks)}
    if screen.roster.marks or screen.roster.cursor not in involved:
        return []
    hidden = (who.label for who in state.in_order() if who.hidden)
    return [label for label in hidden if label in attackers]


def due_for(screen: FightView, verb: str) -> list[str]:
    """Those whom a reminder named, unless the GM has picked others of their side."""
    state = screen.state
    named = _reminded(screen, verb)
    due = [who for who in state.in_order() if who.label in named and who.status == "ok"]
    if not due or screen.roster.marks:
        return []
    pointed = state.combatants[screen.roster.cursor]
    picked = pointed.label not in (*named, state.active) and pointed.status == "ok"
    if picked and pointed.side == due[0].side:
        return []
    return [who.label for who in due]


def _reminded(screen: FightView, verb: str) -> set[str]:
    """The labels in the latest reminder of this command, if it has not been given."""
    timeline = screen.fight.timeline
    oldest = max(0, len(timeline) - _MOST_ENTRIES_BACK)
    for position in range(len(timeline), oldest, -1):
        entry = timeline.entry(position)
        if entry.command.verb == verb:
            break
        reminders = (fact for fact in entry.facts if fact.kind == "due")
        if named := {fact.who for fact in reminders if fact.what == verb}:
            return named
    return set()


# JOINED ui.screens.advice: The row of the fight screen that says what to press now.


def _key(key: str, effect: str) -> Line:
    return (Span(key_name(key), "key"), Span(f" {effect}  ", "dim"))


def _press(screen: FightView, **effects: str) -> Line:
    """Each keyword is the name of an action."""
    keys = (_key(screen.key_of(name), effect) for name, effect in effects.items())
    return sum(keys, ())


def paused_words(screen: FightView) -> Line:
    if not screen.session.paused:
        return ()
    keys = _press(screen, sheet="resumes") + _key("x", "discards")
    return line(Span("Paused  ", "warn"), *keys, screen.session.paused[-1])


def simulation_words(screen: FightView) -> Line:
    simulation = screen.simulation
    if not simulation:
        return ()
    if simulation.running:
        return (*_press(screen, simulate="simulating"), *simulation.progress())
    return _press(screen, simulate="shows the finished simulation")


def advice(screen: FightView) -> Line:
    return (
        _offer_to_copy(screen)
        or (_offer_to_burn(screen) + _offer_to_reveal(screen))
        or _marks(screen)
        or simulation_words(screen)
        or _next_step(screen)
    )


def _offer_to_copy(screen: FightView) -> Line:
    if not screen.trouble:
        return ()
    copies = _press(screen, copy="copies what is on the screen, and goes on there")
    return line(Span("Not being saved  ", "bad strong"), *copies)


def _offer_to_reveal(screen: FightView) -> Line:
    combatants = screen.state.combatants
    names = [combatants[label].short_name for label in hidden_attackers(screen)]
    if not names:
        return ()
    return _press(screen, hide=f"reveals {listing(names, 3)} to the players")


def _offer_to_burn(screen: FightView) -> Line:
    timeline = screen.fight.timeline
    if not len(timeline):
        return ()
    entry = timeline.entry(len(timeline))
    offer = usual_offer(entry)
    if not offer or offer.who not in screen.state.combatants:
        return ()
    words = offer_words(screen, entry, offer)
    if screen.state.round and winner(screen.state):
        return _press(screen, next_fight="next fight", summary="summary", burn=words)
    other = "other choices" if len(entry.offers) > 1 else "another amount"
    return _press(screen, burn=words, burn_some=other)


def _marks(screen: FightView) -> Line:
    if not screen.roster.marks:
        return ()
    count = Span(f"{len(screen.roster.marks)} marked  ", "accent")
    return line(count, *_key("escape", "clears"))


def _next_step(screen: FightView) -> Line:
    state = screen.state
    if not state.combatants:
        return ()
    if not state.round:
        return _press(
            screen,
            next="rolls initiative and starts",
            add="adds",
            gear="armor and weapons",
            edit="edits",
        )
    if winner(state):
        return _press(
            screen, summary="summary", next_fight="next fight", replay="replay"
        )
    ready = screen.ready()
    if ready and ready[0] != state.active:
        attacks = f"{state.combatants[ready[0]].short_name} attacks"
        return _press(screen, attack=attacks, attack_group="the rest attack")
    if len(ready) > 1:
        return _press(
            screen, attack_group="the whole group attacks", next_group="passes it by"
        )
    left = state.actions_left(ready[0]) if ready else 0
    if left > 1 and screen.system.picks_targets:
        return _press(screen, attack="one attack", attack_group=f"all {left}")
    if ready or screen.message:
        return ()
    return _press(screen, next="passes the turn")
