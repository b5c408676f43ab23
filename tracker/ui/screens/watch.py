"""The players' screen. It has a view and nothing else, so it cannot write, run or open anything."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tracker.core.text import Line, Span, line
from tracker.table.feed import ViewSource
from tracker.ui import actions
from tracker.ui.layer import Cursor
from tracker.ui.screens.base import Screen
from tracker.ui.widgets.arrangement import header
from tracker.ui.widgets.player_view import player_board, player_turn_words

if TYPE_CHECKING:
    from tracker.ui.stack import LayerStack


class WatchScreen(Cursor, Screen):
    table = actions.WATCH
    footer_rows = 0

    def __init__(self, stack: LayerStack, source: ViewSource) -> None:
        super().__init__(stack)
        view = source()
        assert view is not None
        self.source, self.view = source, view
        self.chosen, self.follows_turn = view.active or "", True

    def tick(self) -> bool:
        if view := self.source():
            self.view, self.error = view, ""
            if self.follows_turn and view.active in view.panels:
                self.chosen = view.active
        return view is not None

    def move(self, rows: int) -> None:
        """A player who picks a sheet keeps it."""
        if party := list(self.view.panels):
            at = party.index(self.chosen) if self.chosen in party else 0
            self.chosen, self.follows_turn = party[(at + rows) % len(party)], False

    def header(self, width: int) -> Line:
        return header(
            self.view.title,
            self.view.system,
            player_turn_words(self.view),
            line(Span("watching", "dim")),
            width,
        )

    def body(self, width: int, height: int) -> list[Line]:
        return player_board(self.view, self.chosen, width, height)
