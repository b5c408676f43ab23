"""Going into the log to pick an entry."""

from tracker.core.errors import Refusal
from tracker.core.text import Line, Span, line
from tracker.fight.log import Entry
from tracker.ui import actions
from tracker.ui.dialogs.amending import amend_form, answers_of
from tracker.ui.dialogs.help import help_for
from tracker.ui.dialogs.log_search import LogSearch
from tracker.ui.dialogs.palette import Palette
from tracker.ui.layer import Cursor
from tracker.ui.layout import box, clamp, title
from tracker.ui.screens.fight_view import FightLayer, FightView
from tracker.ui.widgets.log import ENTRY_TOKEN


class LogBrowser(Cursor, FightLayer):
    table = actions.LOG
    help_title = "The log"

    def __init__(self, screen: FightView) -> None:
        if not len(screen.fight.timeline):
            raise Refusal("the log is empty")
        super().__init__(screen)
        self._position = len(screen.fight.timeline)
        self._skip = 0  # rows of the chosen entry that have scrolled out of view
        self._size = (78, 10)  # of the pane, as last drawn

    @property
    def position(self) -> int:
        """0 once every entry has been undone."""
        return min(self._position, len(self.fight.timeline))

    @property
    def entry(self) -> Entry:
        if not self.position:
            raise Refusal("the log is empty")
        return self.fight.timeline.entry(self.position)

    def go(self, position: int) -> None:
        self._position = clamp(position, 1, len(self.fight.timeline))
        self._skip = 0

    def _overflow(self) -> int:
        """How much taller the chosen entry is than the pane."""
        if not self.position:
            return 0
        width, height = self._size
        timeline = self.fight.timeline
        return self.screen.log.height_of(timeline, self.position, width) - height

    def move(self, rows: int) -> None:
        """An entry taller than the pane scrolls before the cursor leaves it."""
        if abs(rows) == 1 and 0 <= self._skip + rows <= self._overflow():
            self._skip += rows
        else:
            self.go(self.position + rows)

    def click(self, token: str) -> None:
        if token.startswith(ENTRY_TOKEN):
            self.go(int(token.removeprefix(ENTRY_TOKEN)))

    def do_find(self) -> None:
        self.stack.push(LogSearch(self.screen, self.position, self.go))

    def do_amend(self) -> None:
        self.stack.push(amend_form(self.screen, self.entry))

    def do_void(self) -> None:
        self.screen.run(f"void {self.entry.number}")

    def do_burn(self) -> None:
        self.screen.run(f"burn latest entry={self.entry.number}")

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
        rows: list[Line] = []
        if self.position:
            timeline = self.fight.timeline
            log = self.screen.log
            rows = log.around(timeline, self.position, self._size, self._skip)
        return [
            *self.screen.draw_top(width, height, top),
            *box(rows, width, height - top, title("Log"), focus=True),
        ]

    def footer(self, width: int) -> list[Line]:
        if not self.position:
            return []
        entry = self.entry
        about = line(Span(f"Entry {entry.number}", "strong"))
        if entry.by not in ("", self.fight.author):
            about += line(f" by {entry.by}")
        answers = ", ".join(
            f"{given.what} {given.answer.value}"
            for given in answers_of(self.screen, entry)
        )
        return [self.screen.message, (*about, Span(f"  {answers}", "dim"))]
