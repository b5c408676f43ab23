"""The rows below the GM's initiative list that show who is yet to arrive."""

from itertools import groupby

from tracker.core.state import Combatant, State
from tracker.core.text import Line, Span, line
from tracker.fight.rows import titled
from tracker.ui.toolkit.layout import clip, fit, restyled


def waves(state: State) -> list[list[Combatant]]:
    """The reinforcements, soonest first. Copies who come together share a list."""
    runs = groupby(
        state.reinforcements(),
        lambda who: (who.arrives, who.copy_of or who.label, who.side, who.hidden),
    )
    return [list(run) for _, run in runs]


def wave_labels(state: State) -> list[tuple[str, ...]]:
    return [tuple(who.label for who in wave) for wave in waves(state)]


def wave_title(wave: list[Combatant]) -> str:
    """A wave's name: "Ogre", or "2 × Hulk (h1, h2)"."""
    if len(wave) == 1:
        return titled(wave[0])
    return f"{len(wave)} × {wave[0].kind} ({', '.join(who.label for who in wave)})"


def row_count(state: State) -> int:
    """The number of rows that the GM's list has with nothing folded."""
    return len(state.combatants) + (len(waves(state)) + 1 if state.coming else 0)


def _wave_row(wave: list[Combatant]) -> Line:
    first = wave[0]
    return line(
        Span(f" round {first.arrives:<2} ", "hidden"),
        Span(wave_title(wave), first.ink),
        Span(" hidden" if first.hidden else "", "hidden"),
    )


def reinforcement_rows(
    state: State, width: int, most: int, pointed: tuple[str, ...]
) -> list[Line]:
    """A heading and a row for each wave, in at most `most` rows around `pointed`."""
    if not state.coming or most < 2:
        return []
    rows = [fit(_wave_row(wave), width) for wave in waves(state)]
    labels = wave_labels(state)
    top = 0
    if pointed in labels:
        at = labels.index(pointed)
        rows[at] = restyled(rows[at], "cursor")
        top = max(0, at - most + 2)
    unshown = len(rows) - (most - 1)
    heading = f" Yet to arrive ({unshown} more)" if unshown > 0 else " Yet to arrive"
    return [clip(line(Span(heading, "dim")), width), *rows[top:][: most - 1]]
