"""A player's place at the table: a fight's screen, or a wait for the first fight."""

from contextlib import suppress

from tracker.core.errors import Refusal
from tracker.core.text import Line, Span, line
from tracker.fight.saves import Saves
from tracker.fight.seats.refusals import for_a_player
from tracker.files.settings import default_settings, load_settings
from tracker.table.seating import Seating
from tracker.ui import actions
from tracker.ui.layout import box, padded, title, wrap
from tracker.ui.screens.looks import PlayersScreen
from tracker.ui.screens.seat import SeatScreen
from tracker.ui.stack import QUICK_TICK, LayerStack
from tracker.ui.stray_keys import is_text
from tracker.ui.widgets.arrangement import header


def seat_stack(
    saves: Saves, theme: str | None = None, ascii_only: bool | None = None
) -> LayerStack:
    """The account's settings are the GM's. Only who rolls concerns a player."""
    settings = default_settings()
    with suppress(Refusal):
        settings = settings.but(rolls=load_settings().rolls)
    return LayerStack(saves, theme, ascii_only, settings)


class Lobby(PlayersScreen):
    """It stays at the bottom of the stack, and puts each fight's screen above it."""

    table = actions.LOBBY
    footer_rows = 0

    def __init__(self, stack: LayerStack, seating: Seating) -> None:
        super().__init__(stack)
        stack.tick_seconds = QUICK_TICK
        stack.explain = for_a_player
        self.seating = seating
        self.seat: SeatScreen | None = None

    def tick(self) -> bool:
        changed = self.seating.refresh()
        session = self.seating.session
        if session and not (self.seat and self.seat.session is session):
            if self.stack.top.field:
                self.stack.stray_keys.expect_late(is_text, begun=True)
            self.stack.close_above(self)
            self.seat = self.stack.push(SeatScreen(self.stack, session))
            changed = True
        if self.seat:
            self.seat.gm_away = self.seating.gm_away
        return changed

    def header(self, width: int) -> Line:
        name = line(Span(self.seating.player, "party"))
        return header("tracker", "", (), name, width)

    def body(self, width: int, height: int) -> list[Line]:
        words = line("You are seated. The fight appears here when the GM shows one.")
        return box(padded(wrap(words, width - 4)), width, height, title("No fight yet"))
