"""Going into the log to pick an entry."""

from tracker.core.errors import Refusal
from tracker.core.text import Line, Span, line
from tracker.engine.entry import Entry
from tracker.ui import actions
from tracker.ui.dialogs.correction import amend_form
from tracker.ui.dialogs.help import help_for
from tracker.ui.dialogs.palette import Palette
from tracker.ui.layer import Cursor
from tracker.ui.layout import box, title
from tracker.ui.screens.fight_view import FightLayer, FightView
from tracker.ui.widgets.log import ENTRY_TOKEN


class LogBrowser(Cursor, FightLayer):
    table = actions.LOG
    help_title = "The log"

    def __init__(self, screen: FightView) -> None:
        if not len(screen.fight.timeline):
            raise Refusal("the log is empty")
        super().__init__(screen)
        self._position, self._skip, self._size = len(screen.fight.timeline), 0, (78, 10)

    @property
    def position(self) -> int:
        return min(self._position, len(self.fight.timeline))

    @property
    def entry(self) -> Entry:
        if not self.position:
            raise Refusal("the log is empty")
        return self.fight.timeline.entry(self.position)

    def move(self, rows: int) -> None:
        """An entry taller than the pane scrolls before the cursor leaves it."""
        timeline, (width, height) = self.fight.timeline, self._size
        hidden = (
            self.screen.log.height_of(timeline, self.position, width) - height
            if self.position
            else 0
        )
        if abs(rows) == 1 and 0 <= self._skip + rows <= hidden:
            self._skip += rows
        else:
            self._position, self._skip = (
                max(1, min(self.position + rows, len(timeline))),
                0,
            )

    def click(self, token: str) -> None:
        if token.startswith(ENTRY_TOKEN):
            self._position, self._skip = int(token.removeprefix(ENTRY_TOKEN)), 0

    def do_amend(self) -> None:
        self.stack.push(amend_form(self.screen, self.entry))

    def do_void(self) -> None:
        self.screen.run(f"void {self.entry.number}")

    def do_burn(self) -> None:
        self.screen.run(f"burn entry={self.entry.number}")

    def do_insert(self) -> None:
        self.stack.push(Palette(self.screen, self.entry.number))

    def do_replay(self) -> None:
        self.screen.do_replay(self.position)

    def do_undo(self) -> None:
        self.screen.run("undo")

    def do_redo(self) -> None:
        self.screen.run("redo")

    def do_help(self) -> None:
        self.stack.push(help_for(self))

    def do_back(self) -> None:
        self.close()

    def body(self, width: int, height: int) -> list[Line]:
        top = height * 2 // 5
        self._size = (width - 2, height - top - 2)
        rows = (
            self.screen.log.around(
                self.fight.timeline, self.position, self._size, self._skip
            )
            if self.position
            else []
        )
        return [
            *self.screen.draw_top(width, height, top),
            *box(rows, width, height - top, title("Log"), focus=True),
        ]

    def footer(self, width: int) -> list[Line]:
        if not self.position:
            return []
        entry = self.entry
        by = "  " if entry.by in ("", self.fight.author) else f" by {entry.by}  "
        answers = " ".join(
            f"{a.key}={a.value}" for a in entry.answers if a.source != "recalled"
        )
        return [
            self.screen.message,
            line(Span(f"Entry {entry.number}", "strong"), by, Span(answers, "dim")),
        ]
