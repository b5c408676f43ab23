"""What the players' filter hands to a screen, or writes in a feed."""

from typing import Annotated, Literal

from pydantic import Field

from tracker.core.limits import MAX_COMBATANTS
from tracker.core.text import Line
from tracker.core.values import Frozen
from tracker.core.views import Column
from tracker.fight.rows import Row

LOG_ROWS = 200


class PlayerView(Frozen):
    """All that the players' screen shows, and all that a feed file holds."""

    tracker: Literal["feed"] = "feed"
    format: Literal[1] = 1
    title: str
    system: str
    round: int
    active: str | None
    up_next: str | None
    columns: Annotated[tuple[Column, ...], Field(min_length=1, max_length=16)]
    rows: Annotated[tuple[Row, ...], Field(max_length=MAX_COMBATANTS)]
    # Of each open sheet, by label: its headline and its rows.
    panels: dict[str, tuple[str, tuple[Line, ...]]]
    log: Annotated[tuple[Line, ...], Field(max_length=LOG_ROWS)]
    waiting_for: str = ""  # who must answer an open question: players, or "the GM"
    gm_away: bool = False
