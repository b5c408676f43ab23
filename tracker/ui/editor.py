"""One line of typed text."""

import re

from tracker.core.errors import MAX_COMMAND
from tracker.core.text import Line, Span, clean, line
from tracker.ui.layout import width_of


class Editor:
    def __init__(self, text: str = "") -> None:
        self.text, self.caret = "", 0
        self.set(text)

    def set(self, text: str) -> None:
        self.text, self.caret = text, len(text)

    def insert(self, text: str) -> None:
        # One past the limit, so that the command is refused and not quietly cut.
        text = clean(text)[: max(0, MAX_COMMAND + 1 - len(self.text))]
        self.text = self.text[: self.caret] + text + self.text[self.caret :]
        self.caret += len(text)

    def _erase(self, start: int, end: int) -> None:
        self.text, self.caret = self.text[:start] + self.text[end:], start

    def key(self, key: str) -> bool:
        """Whether the key was one for editing."""
        caret, last = self.caret, len(self.text)
        moves = {
            "left": caret - 1,
            "right": caret + 1,
            "home": 0,
            "ctrl+a": 0,
            "end": last,
            "ctrl+e": last,
        }
        if len(key) == 1:
            self.insert(key)
        elif key in moves:
            self.caret = min(max(moves[key], 0), last)
        elif key == "backspace":
            self._erase(max(0, caret - 1), caret)
        elif key == "delete":
            self._erase(caret, caret + 1)
        elif key == "ctrl+u":
            self._erase(0, caret)
        elif key == "ctrl+w":
            self._erase(len(re.sub(r"\S+$", "", self.text[:caret].rstrip())), caret)
        else:
            return False
        return True

    def shown(self, width: int) -> Line:
        """The text with its caret, scrolled to keep the caret within `width`."""
        before = self.text[max(0, self.caret - width) : self.caret]
        while before and width_of((Span(before),)) > width - 2:
            before = before[1:]
        return line(
            before,
            Span(self.text[self.caret : self.caret + 1] or " ", "caret"),
            self.text[self.caret + 1 :],
        )
