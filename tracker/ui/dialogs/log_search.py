"""`/` in the log: back to the nearest entry that has the words typed."""

from collections.abc import Callable

from tracker.core.text import Line, Span, line, plain
from tracker.ui.dialogs.picker import has_every_word
from tracker.ui.editor import Editor
from tracker.ui.layer import Hints
from tracker.ui.screens.fight_view import FightLayer, FightView

# A long log is read a part at a time, so that no key waits for it.
_ENTRIES_FOR_A_KEY = 40
_ENTRIES_FOR_A_TICK = 400
_STEPS = {"up": -1, "down": 1}


class LogSearch(FightLayer):
    """`show` moves the log's cursor, which starts at `origin`."""

    def __init__(
        self, screen: FightView, origin: int, show: Callable[[int], None]
    ) -> None:
        super().__init__(screen)
        self.origin = origin
        self.show = show
        self.editor = Editor()
        self.found = 0
        self._unread = range(0)  # the positions still to look at, in order
        self._texts: dict[int, str] = {}  # by node
        self._failure = ""

    @property
    def field(self) -> Editor:
        return self.editor

    def _text(self, position: int) -> str:
        timeline = self.fight.timeline
        node = timeline.node(position)
        if node not in self._texts:
            entry = timeline.entry(position)
            self._texts[node] = " ".join(map(plain, entry.rows))
        return self._texts[node]

    def _search(self, most: int) -> None:
        batch = self._unread[:most]
        self._unread = self._unread[most:]
        length = len(self.fight.timeline)  # another terminal may have undone some
        for position in batch:
            if position <= length and has_every_word(
                self._text(position), self.editor.text
            ):
                self.found = position
                self._unread = range(0)
                self._failure = ""
                self.show(position)
                return

    def _begin(self, positions: range, failure: str) -> None:
        self._unread = positions
        self._failure = failure
        self._search(_ENTRIES_FOR_A_KEY)

    def edited(self) -> None:
        self.found = 0
        self._begin(range(self.origin, 0, -1), "Nothing up to here has that.")

    def _step(self, step: int) -> None:
        start = (self.found or self.origin) + step
        if step < 0:
            self._begin(range(start, 0, -1), "Nothing earlier has that.")
        else:
            end = len(self.fight.timeline) + 1
            self._begin(range(start, end), "Nothing later has that.")

    def tick(self) -> bool:
        if not self._unread:
            return False
        self._search(_ENTRIES_FOR_A_TICK)
        return not self._unread

    def key(self, key: str) -> None:
        if key == "enter":
            self._search(len(self._unread))
            if self.found or not self.editor.text:
                self.close()
        elif key == "escape":
            self.show(self.origin)
            self.close()
        elif key in _STEPS:
            self._step(_STEPS[key])
        else:
            self.edit(key)

    def footer(self, width: int) -> list[Line]:
        if self._unread:
            status = Span("Searching…", "dim")
        else:
            status = Span(self._failure, "warn")
        typed = line(Span("/", "key"), *self.editor.shown(width - 2))
        return [line(status), typed]

    def hints(self) -> Hints:
        return [
            ("enter", "stays there"),
            ("up", "earlier"),
            ("down", "later"),
            ("escape", "cancel"),
        ]
