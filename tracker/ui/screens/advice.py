"""The row of the fight screen that says what to press now."""

from tracker.core.errors import listing
from tracker.core.sides import winner
from tracker.core.text import Line, Span, line
from tracker.fight.log import usual_offer
from tracker.ui.bindings import key_name
from tracker.ui.screens.fight_view import FightView
from tracker.ui.screens.offers import offer_words
from tracker.ui.screens.reminders import hidden_attackers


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
