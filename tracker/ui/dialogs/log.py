"""Browsing and searching the log, to pick an entry to correct."""

from collections.abc import Callable
from functools import partial

from tracker.core.errors import Refusal
from tracker.core.text import Line, Span, line, plain
from tracker.engine.entry import Entry
from tracker.ui import actions
from tracker.ui.dialogs.correction import amend_form, answers_of
from tracker.ui.dialogs.help import Help
from tracker.ui.dialogs.palette import Palette
from tracker.ui.screens.fight_view import FightLayer, FightView
from tracker.ui.toolkit.dialog import Dialog, Keys, On, dim, warning
from tracker.ui.toolkit.layout import box, clamp, title, unfocused
from tracker.ui.toolkit.picker import has_every_word
from tracker.ui.toolkit.stack import Handlers, cursor_handlers
from tracker.ui.widgets.log import ENTRY_TOKEN

# A long log is read a part at a time, so that no key waits for it.
_ENTRIES_FOR_A_KEY = 40
_ENTRIES_FOR_A_TICK = 400


class _LogSearch(Dialog):
    """The `/` key: finds the nearest earlier entry that has the typed words.

    The search starts at the position `origin`, and calls `show` with each position that
    it finds.
    """

    def __init__(
        self, screen: FightView, origin: int, show: Callable[[int], None]
    ) -> None:
        super().__init__(screen.stack)
        self.fight = screen.fight
        self.origin = origin
        self.show = show
        self.found = 0
        self._unread = range(0)  # the positions still to look at, in order
        self._texts: dict[int, str] = {}  # by node
        self._failure = ""

    def _fits(self, position: int) -> bool:
        timeline = self.fight.timeline
        if position > len(timeline):  # another terminal has undone it
            return False
        node = timeline.node(position)
        if node not in self._texts:
            self._texts[node] = " ".join(map(plain, timeline.entry(position).rows))
        return has_every_word(self._texts[node], self.editor.text)

    def _search(self, most: int) -> None:
        batch, self._unread = self._unread[:most], self._unread[most:]
        if position := next(filter(self._fits, batch), 0):
            self.found = position
            self._unread = range(0)
            self._failure = ""
            self.show(position)

    def _begin(self, positions: range, failure: str) -> None:
        self._unread = positions
        self._failure = failure
        self._search(_ENTRIES_FOR_A_KEY)

    def edited(self) -> None:
        self.found = 0
        self._begin(range(self.origin, 0, -1), "Nothing up to here has that.")

    def tick(self) -> bool:
        if not self._unread:
            return False
        self._search(_ENTRIES_FOR_A_TICK)
        return not self._unread

    def keys(self) -> Keys:
        at = self.found or self.origin
        earlier = range(at - 1, 0, -1)
        later = range(at + 1, len(self.fight.timeline) + 1)
        yield On("enter", self._stay, "stays there")
        yield On(
            "up", partial(self._begin, earlier, "Nothing earlier has that."), "earlier"
        )
        yield On(
            "down", partial(self._begin, later, "Nothing later has that."), "later"
        )

    def _stay(self) -> None:
        self._search(len(self._unread))
        if self.found or not self.editor.text:
            self.close()

    def cancel(self) -> None:
        self.show(self.origin)
        self.close()

    def footer(self, width: int) -> list[Line]:
        status = dim("Searching…") if self._unread else warning(self._failure)
        return [status, self.field_row(line(Span("/", "key")), width)]


class LogBrowser(FightLayer):
    """The log with a cursor, and keys that amend, void or insert at that entry."""

    table = actions.LOG
    help_title = "The log"

    def __init__(self, screen: FightView) -> None:
        if not len(screen.fight.timeline):
            raise Refusal("the log is empty")
        super().__init__(screen)
        if "burn" not in screen.commands:
            self.actions = tuple(each for each in self.actions if each.name != "burn")
        self._position = len(screen.fight.timeline)
        self._skip = 0  # rows of the chosen entry that have scrolled out of view
        self._size = (78, 10)  # of the pane, as last drawn

    @property
    def position(self) -> int:
        """The position under the cursor, or 0 once every entry has been undone."""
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
        """Moves the cursor. An entry taller than the pane scrolls first."""
        if abs(rows) == 1 and 0 <= self._skip + rows <= self._overflow():
            self._skip += rows
        else:
            self.go(self.position + rows)

    def click(self, token: str) -> None:
        if token.startswith(ENTRY_TOKEN):
            self.go(int(token.removeprefix(ENTRY_TOKEN)))

    def wheel(self, rows: int, y: int) -> None:
        self.move(rows)

    def handlers(self) -> Handlers:
        run = self.screen.run
        return {
            **cursor_handlers(self.move),
            "amend": lambda: self.stack.push(amend_form(self.screen, self.entry)),
            "void": lambda: run(f"void {self.entry.number}"),
            "insert": lambda: self.stack.push(Palette(self.screen, self.entry.number)),
            "burn": lambda: run(f"burn latest entry={self.entry.number}"),
            "replay": lambda: self.screen.open_replay(self.position),
            "find": self._find,
            "undo": partial(run, "undo"),
            "redo": partial(run, "redo"),
            "back": self.close,
            "help": lambda: self.stack.push(Help(self)),
        }

    def _find(self) -> None:
        self.stack.push(_LogSearch(self.screen, self.position, self.go))

    def body(self, width: int, height: int) -> list[Line]:
        top = height * 2 // 5
        self._size = (width - 2, height - top - 2)
        rows: list[Line] = []
        if self.position:
            timeline = self.fight.timeline
            log = self.screen.log
            rows = log.around(timeline, self.position, self._size, self._skip)
        return [
            *unfocused(self.screen.draw_top(width, height, top)),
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
