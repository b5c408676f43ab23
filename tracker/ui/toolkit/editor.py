"""The one text field: a line with a caret, a selection and a shell's editing keys.

The caret moves by letters as they are drawn, so it never parts an accent from its
letter or splits a flag.
"""

import re
import unicodedata
from collections.abc import Callable

from rich.cells import cell_len

from tracker.core.limits import MAX_COMMAND
from tracker.core.text import Line, Span, clean, line

Move = Callable[[str, int], int]  # from a text and a caret to the new caret

_JOINER = "\u200d"
_FLAG_HALVES = re.compile("[\U0001f1e6-\U0001f1ff]*$")


def cells(text: str) -> int:
    return len(text) if text.isascii() else cell_len(text)


def _continues(text: str, at: int) -> bool:
    """Whether a character, such as an accent, is drawn as part of the one before."""
    character = text[at]
    if character.isascii():
        return False
    if _FLAG_HALVES.fullmatch(character):
        halves = _FLAG_HALVES.search(text[max(0, at - 64) : at])
        return bool(halves and len(halves[0]) % 2)
    is_skin_tone = "\U0001f3fb" <= character <= "\U0001f3ff"
    return is_skin_tone or text[at - 1] == _JOINER or not cell_len(character)


def _in_word(character: str) -> bool:
    return character.isalnum() or unicodedata.category(character).startswith("M")


def _letter_back(text: str, at: int) -> int:
    at = max(0, at - 1)
    while at and _continues(text, at):
        at -= 1
    return at


def letter_on(text: str, at: int) -> int:
    at = min(len(text), at + 1)
    while at < len(text) and _continues(text, at):
        at += 1
    return at


def _word_back(text: str, at: int) -> int:
    while at and not _in_word(text[_letter_back(text, at)]):
        at = _letter_back(text, at)
    while at and _in_word(text[_letter_back(text, at)]):
        at = _letter_back(text, at)
    return at


def _word_on(text: str, at: int) -> int:
    while at < len(text) and not _in_word(text[at]):
        at = letter_on(text, at)
    while at < len(text) and _in_word(text[at]):
        at = letter_on(text, at)
    return at


def _argument_back(text: str, at: int) -> int:
    """Moves back to a space, so over all of `hp=7`, which is two words."""
    return text[:at].rstrip().rfind(" ") + 1


def _line_start(text: str, at: int) -> int:
    return 0


def _line_end(text: str, at: int) -> int:
    return len(text)


CARET = "caret"  # the style by which a frame shows where the terminal's cursor goes

_MOVES: dict[str, Move] = {
    "left": _letter_back,
    "ctrl+b": _letter_back,
    "right": letter_on,
    "ctrl+f": letter_on,
    "alt+b": _word_back,
    "alt+left": _word_back,
    "ctrl+left": _word_back,
    "alt+f": _word_on,
    "alt+right": _word_on,
    "ctrl+right": _word_on,
    "home": _line_start,
    "ctrl+a": _line_start,
    "end": _line_end,
    "ctrl+e": _line_end,
}
_DELETES: dict[str, Move] = {
    "backspace": _letter_back,
    "delete": letter_on,
    "ctrl+d": letter_on,
}
# Keys that keep what they erase, for Ctrl+Y to put back.
_KILLS: dict[str, Move] = {
    "ctrl+u": _line_start,
    "ctrl+k": _line_end,
    "ctrl+w": _argument_back,
    "alt+backspace": _word_back,
    "ctrl+backspace": _word_back,
    "alt+d": _word_on,
    "alt+delete": _word_on,
    "ctrl+delete": _word_on,
}
_CASES: dict[str, Callable[[str], str]] = {
    "alt+u": str.upper,
    "alt+l": str.lower,
    "alt+c": str.title,
}
_UNDO_KEYS = ("ctrl+underscore", "ctrl+shift+minus", "ctrl+slash", "ctrl+z")
_UNDO_DEPTH = 100


class Editor:
    def __init__(self, text: str = "", *, selected: bool = False) -> None:
        self.text = ""
        self.caret = 0
        self._anchor = 0  # the other end of the selection
        self._first_shown = 0
        self._killed = ""
        self._last_key = ""
        self._earlier: list[tuple[str, int]] = []  # texts and carets, to undo to
        self.set(text, selected=selected)

    def set(self, text: str, *, selected: bool = False) -> None:
        self.text = text
        self.caret = len(text)
        self._anchor = 0 if selected else self.caret

    def select_all(self) -> None:
        """Selects the whole text, so that the next key replaces it."""
        self.set(self.text, selected=True)

    def deselect(self) -> None:
        self._anchor = self.caret

    @property
    def selected(self) -> str:
        start, end = self._selection()
        return self.text[start:end]

    @property
    def is_untouched(self) -> bool:
        """Whether the field is empty or all selected, so typing starts afresh."""
        return self.selected == self.text

    @property
    def before_caret(self) -> str:
        return self.text[: self.caret]

    def complete(self, start: int, word: str) -> None:
        """Puts `word` in place of the text from `start` to the caret."""
        self._replace(start, self.caret, word)

    def insert(self, text: str) -> None:
        start, end = self._selection()
        # One past the limit, so that the command is refused and not quietly cut.
        room = MAX_COMMAND + 1 - len(self.text) + (end - start)
        self._replace(start, end, clean(text)[: max(0, room)])

    def paste(self, text: str) -> None:
        """Inserts pasted text as one line. It is trimmed if it replaces everything."""
        text = re.sub(r"\s*[\r\n]\s*", " ", text[: 2 * MAX_COMMAND].strip("\r\n"))
        self._last_key = ""
        self._keep_for_undo((self.text, self.caret))
        self.insert(text.strip() if self.is_untouched else text)

    def key(self, key: str) -> bool:
        """Applies an editing key. Returns False for any other key."""
        if key in _UNDO_KEYS:
            self._undo()
        elif not self._move(key) and not self._change(key):
            return False
        self._last_key = key
        return True

    def point(self, offset: int) -> bool:
        """Moves the caret by cells, as a click does. False if no text is there."""
        wanted = cells(self.text[self._first_shown : self.caret]) + offset
        if not 0 <= wanted <= cells(self.text[self._first_shown :]):
            return False
        at = self._first_shown
        while at < len(self.text):
            following = letter_on(self.text, at)
            wanted -= cells(self.text[at:following])
            if wanted < 0:
                break
            at = following
        self.caret = self._anchor = at
        return True

    def shown(self, width: int) -> Line:
        """The text with its caret, scrolled to keep the caret within `width`."""
        text = self.text
        first = self._scroll(width)
        after_caret = letter_on(text, self.caret)
        start, end = self._selection()
        start = max(start, first)
        end = max(end, after_caret)
        return line(
            text[first:start],
            *_marked(text[start : self.caret]),
            Span(text[self.caret : after_caret] or " ", CARET),
            *_marked(text[after_caret:end]),
            text[end:],
        )

    def _scroll(self, width: int) -> int:
        """The first letter in view, which changes only to keep the caret in view."""
        text = self.text
        room = max(0, width - 2)
        first = min(self._first_shown, self.caret, _start_of_last(text, room))
        first = max(first, _start_of_last(text[: self.caret], room))
        self._first_shown = first
        return first

    def _selection(self) -> tuple[int, int]:
        return min(self._anchor, self.caret), max(self._anchor, self.caret)

    def _replace(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]
        self.caret = self._anchor = start + len(text)

    def _move(self, key: str) -> bool:
        unshifted = key.replace("shift+", "")
        if unshifted not in _MOVES:
            return False
        self.caret = _MOVES[unshifted](self.text, self.caret)
        if key == unshifted:
            self.deselect()
        return True

    def _change(self, key: str) -> bool:
        before = (self.text, self.caret)
        if len(key) == 1:
            self.insert(key)
        elif key in _DELETES:
            self._erase(_DELETES[key])
        elif key in _KILLS:
            self._kill(_KILLS[key])
        elif key in _CASES:
            end = _word_on(self.text, self.caret)
            self._replace(self.caret, end, _CASES[key](self.text[self.caret : end]))
        elif key == "ctrl+y":
            self.insert(self._killed)
        elif key == "ctrl+t":
            self._transpose()
        else:
            return False
        goes_on_typing = len(key) == len(self._last_key) == 1
        if self.text != before[0] and not goes_on_typing:
            self._keep_for_undo(before)
        return True

    def _erase(self, move: Move) -> str:
        """Removes and returns the selection, or else the text that `move` passes."""
        if not self.selected:
            self._anchor = move(self.text, self.caret)
        erased = self.selected
        self.insert("")
        return erased

    def _kill(self, move: Move) -> None:
        caret = self.caret
        erased = self._erase(move)
        if self._last_key not in _KILLS:
            self._killed = erased or self._killed
        elif self.caret < caret:
            self._killed = erased + self._killed
        else:
            self._killed += erased

    def _transpose(self) -> None:
        text = self.text
        end = letter_on(text, self.caret)
        middle = _letter_back(text, end)
        start = _letter_back(text, middle)
        if start < middle:
            self._replace(start, end, text[middle:end] + text[start:middle])

    def _keep_for_undo(self, before: tuple[str, int]) -> None:
        self._earlier = [*self._earlier[-_UNDO_DEPTH:], before]

    def _undo(self) -> None:
        if self._earlier:
            self.text, self.caret = self._earlier.pop()
            self.deselect()


def _marked(text: str) -> Line:
    return (Span(text, "marked"),) if text else ()


def _start_of_last(text: str, room: int) -> int:
    """The index from which the rest of `text` just fits in `room` cells."""
    start = len(text)
    while start:
        earlier = _letter_back(text, start)
        room -= cells(text[earlier:start])
        if room < 0:
            break
        start = earlier
    return start
