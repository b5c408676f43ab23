"""The screen of `tracker watch`. It gets only the players' view, and cannot write."""

from tracker.core.text import Line, Span, line
from tracker.fight.players.filter import PlayerView
from tracker.hosting.feed import ViewSource
from tracker.ui import actions
from tracker.ui.screens.base import PlayersScreen
from tracker.ui.toolkit.layout import box, padded, title, wrap
from tracker.ui.toolkit.stack import QUICK_TICK, Handlers, LayerStack, cursor_handlers
from tracker.ui.widgets.arrangement import header
from tracker.ui.widgets.player_view import player_board, player_header


class WatchScreen(PlayersScreen):
    table = actions.WATCH
    help_title = "Watching"
    footer_rows = 0

    def __init__(self, stack: LayerStack, source: ViewSource) -> None:
        super().__init__(stack)
        stack.tick_seconds = QUICK_TICK
        self.source = source
        self.view: PlayerView | None = None  # none until a feed is there
        self.chosen = ""  # whose sheet comes first
        self.follows_turn = True
        self.tick()

    def tick(self) -> bool:
        view = self.source()
        if view is None:
            return False
        self.view = view
        self.error = ""
        if self.follows_turn and view.active in view.panels:
            self.chosen = view.active
        return True

    def handlers(self) -> Handlers:
        return {**super().handlers(), **cursor_handlers(self.move)}

    def wheel(self, rows: int, y: int) -> None:
        self.move(rows)

    def move(self, rows: int) -> None:
        """Shows another sheet. From then on the sheet no longer follows the turn."""
        party = list(self.view.panels) if self.view else []
        if party:
            at = party.index(self.chosen) if self.chosen in party else 0
            self.chosen = party[(at + rows) % len(party)]
            self.follows_turn = False

    def header(self, width: int) -> Line:
        mode = Span("watching", "dim")
        if self.view is None:
            return header("tracker", "", (), (mode,), width)
        return player_header(self.view, mode, width)

    def body(self, width: int, height: int) -> list[Line]:
        if self.view is None:
            waiting = wrap(line("Waiting for the GM to share a feed."), width - 4)
            return box(padded(waiting), width, height, title("No fight yet"))
        return player_board(self.view, self.chosen, width, height)
