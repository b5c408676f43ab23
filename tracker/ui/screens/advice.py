"""The row of the fight screen that says what to press now."""

from tracker.core.text import Line, Span, line
from tracker.engine.board import winner
from tracker.ui.actions import key_name
from tracker.ui.screens.table import Table


def _press(table: Table, **effects: str) -> Line:
    """Each keyword is the name of an action."""
    pairs = ((Span(key_name(table.key_of(name)), "key"), Span(f" {what}  ", "dim")) for name, what in effects.items())
    return tuple(span for pair in pairs for span in pair)


def paused_words(table: Table) -> Line:
    if not table.paused:
        return ()
    request = table.paused[-1].request
    keys = (*_press(table, sheet="resumes"), Span("x", "key"), Span(" discards  ", "dim"))
    return line(Span("Paused  ", "warn"), *keys, request if isinstance(request, str) else request.verb)


def simulation_words(table: Table) -> Line:
    if not table.simulation:
        return ()
    if table.simulation.running:
        return (*_press(table, simulate="simulating"), *table.simulation.progress())
    return _press(table, simulate="shows the finished simulation")


def advice(table: Table) -> Line:
    state, timeline = table.state, table.fight.timeline
    offers = timeline.entry(len(timeline)).offers if len(timeline) else ()
    if offers and (who := state.combatants.get(offers[-1].who)):
        spends = f"spends {offers[-1].value} {table.system.burnable} on {who.short_name}'s miss"
        return _press(table, burn=spends, burn_some="another amount")
    if table.roster.marks:
        return line(Span(f"{len(table.roster.marks)} marked  ", "accent"), Span("Esc", "key"), Span(" clears", "dim"))
    if table.simulation:
        return simulation_words(table)
    if not state.round:
        setting_up = {
            "next": "rolls initiative and starts",
            "add": "adds",
            "gear": "armor and weapons",
            "edit": "edits",
        }
        return _press(table, **setting_up) if state.combatants else ()
    if winner(state):
        return _press(table, summary="summary", next_fight="next fight", replay="replay")
    ready = table.ready()
    if ready and ready[0] != state.active:
        return _press(table, attack=f"{state.combatants[ready[0]].short_name} attacks", attack_group="the rest attack")
    if len(ready) > 1:
        return _press(table, attack_group="the whole group attacks", next_group="passes it by")
    return () if ready or table.message else _press(table, next="passes the turn")
