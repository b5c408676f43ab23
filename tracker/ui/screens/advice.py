"""The row of the fight screen that says what to press now."""

from tracker.core.text import Line, Span, line
from tracker.fight.rows import winner
from tracker.ui.actions import key_name
from tracker.ui.screens.fight_view import FightView


def _press(screen: FightView, **effects: str) -> Line:
    """Each keyword is the name of an action."""
    pairs = (
        (Span(key_name(screen.key_of(name)), "key"), Span(f" {what}  ", "dim"))
        for name, what in effects.items()
    )
    return tuple(span for pair in pairs for span in pair)


def paused_words(screen: FightView) -> Line:
    if not screen.session.paused:
        return ()
    keys = (
        *_press(screen, sheet="resumes"),
        Span("x", "key"),
        Span(" discards  ", "dim"),
    )
    return line(
        Span("Paused  ", "warn"),
        *keys,
        screen.session.paused[-1],
    )


def simulation_words(screen: FightView) -> Line:
    if not screen.simulation:
        return ()
    if screen.simulation.running:
        return (*_press(screen, simulate="simulating"), *screen.simulation.progress())
    return _press(screen, simulate="shows the finished simulation")


def advice(screen: FightView) -> Line:
    state, timeline = screen.state, screen.fight.timeline
    offers = timeline.entry(len(timeline)).offers if len(timeline) else ()
    if offers and (who := state.combatants.get(offers[-1].who)):
        spends = f"spends {offers[-1].value} {screen.system.burnable} on {who.short_name}'s miss"
        return _press(screen, burn=spends, burn_some="another amount")
    if screen.roster.marks:
        return line(
            Span(f"{len(screen.roster.marks)} marked  ", "accent"),
            Span("Esc", "key"),
            Span(" clears", "dim"),
        )
    if screen.simulation:
        return simulation_words(screen)
    if not state.round:
        setting_up = {
            "next": "rolls initiative and starts",
            "add": "adds",
            "gear": "armor and weapons",
            "edit": "edits",
        }
        return _press(screen, **setting_up) if state.combatants else ()
    if winner(state):
        return _press(
            screen, summary="summary", next_fight="next fight", replay="replay"
        )
    ready = screen.ready()
    if ready and ready[0] != state.active:
        return _press(
            screen,
            attack=f"{state.combatants[ready[0]].short_name} attacks",
            attack_group="the rest attack",
        )
    if len(ready) > 1:
        return _press(
            screen, attack_group="the whole group attacks", next_group="passes it by"
        )
    return () if ready or screen.message else _press(screen, next="passes the turn")
