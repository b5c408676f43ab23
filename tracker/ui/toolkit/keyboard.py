"""Turns what a terminal sends into keys, pastes and mouse events.

Textual's parser names the keys, but it is given one whole sequence at a time. Left to
split the input itself, it ends a paste at a colour code, types out any sequence that
it does not know, and loses the Escape before a quick key.

This is the only module that uses private parts of Textual, which offers no public way
to choose a parser or a decoder. tests/ui/test_textual_use.py keeps it so.
"""

import codecs
import re
import sys
import time
from collections.abc import Iterator
from functools import partial

from textual import constants, events
from textual._xterm_parser import FOCUSIN, XTermParser
from textual.message import Message

from tracker.ui.toolkit.stack import AFTER_ESCAPE

_ESCAPE = "\x1b"
_INTERRUPT = "\x03"
_PASTE_START = re.compile(r"\x1b?\[200~")  # a slow link may deliver the Escape apart
_PASTE_END = "\x1b[201~"
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]+m")
_SEQUENCE = re.compile(
    r"""\x1b(?:
        \[M[\s\S]{3}                # a mouse report in the oldest form
      | \[\[[A-E]                   # a function key of the Linux console
      | \[[0-9]+\$                  # a shifted key of rxvt
      | \[(?![M\[])[0-?]*[ -/]*[@-~]
      | O[0-9;]*[A-Za-z]
    )""",
    re.VERBOSE,
)
_UNFINISHED = re.compile(r"\x1b{1,2}(?:\[M[\s\S]{0,2}|\[\[|\[[0-?]*[ -/]*|O[0-9;]*)?")
_PATIENCE_SECONDS = 2.0  # how long to wait for the rest of a sequence
_LONGEST_SEQUENCE = 32  # Textual's parser reads no more

_KITTY_TEXT = re.compile(r"\x1b\[(\d*)[\d:]*;(\d*)[\d:]*;(\d[\d:]*)u")
_SHIFT_AND_LOCKS = 0b11000001
_NOT_A_KEY = re.compile(
    r"(.*\+)?((left|right|iso_level\d)_\w+|(caps|num|scroll)_lock|<ignore>)"
)
_ALIASES = {
    "ctrl+j": "enter",
    "ctrl+m": "enter",
    "newline": "enter",
    "shift+enter": "enter",
    "ctrl+h": "backspace",
    "shift+backspace": "backspace",
    "ctrl+i": "tab",
    "shift+escape": "escape",
    "ctrl+left_square_bracket": "escape",
    "space": " ",
    "shift+space": " ",
}


def key_of(event: events.Key) -> str:
    """The character typed, or a name such as "ctrl+a". Shift alone gives ""."""
    if event.key.startswith(AFTER_ESCAPE):
        return event.key
    character = event.character or ""
    if character == "\ufffd":  # bytes that were not text
        return ""
    if len(character) == 1 and character >= " " and not "\x7f" <= character <= "\x9f":
        return character
    if _NOT_A_KEY.fullmatch(event.key):
        return ""
    if re.fullmatch(r"shift\+\w", event.key):
        return event.key[-1].upper()
    return _ALIASES.get(event.key, event.key)


def _after_escape(event: events.Key) -> events.Key:
    return events.Key(AFTER_ESCAPE + key_of(event), None)


def _kitty_text(sequence: str) -> str:
    """The text that a kitty key sequence types. An input method may send a phrase."""
    match = _KITTY_TEXT.fullmatch(sequence)
    if not match:
        return ""
    code, modifiers, listed = match.groups()
    points = [int(point[:8]) for point in listed.split(":") if point]
    text = "".join(chr(point) for point in points if point <= sys.maxunicode)
    is_chord = (int(modifiers[:3] or 1) - 1) & ~_SHIFT_AND_LOCKS
    if is_chord and [str(ord(letter)) for letter in text.lower()] == [code]:
        return ""
    return text


class InputParser:
    """Stands in for Textual's parser in its drivers, which call `feed` and `tick`."""

    def __init__(self, debug: bool = False) -> None:
        self._textual = XTermParser(debug)
        self._unread = ""
        self._last_fed = 0.0
        self._pasted: list[str] | None = None  # None outside a paste

    def feed(self, data: str) -> Iterator[Message]:
        self._last_fed = time.monotonic()
        if self._pasted is not None and data == _INTERRUPT:
            # Ctrl+C ends a paste whose closing mark was lost.
            self._pasted = None
            self._unread = ""
        text = self._unread + data
        self._unread = ""
        if self._is_unmarked_paste(text):
            yield events.Paste(text)
            return
        while text:
            if self._pasted is None:
                messages, text = self._read_keys(text)
            else:
                messages, text = self._read_paste(self._pasted, text)
            yield from messages

    def tick(self) -> Iterator[Message]:
        """Gives up waiting for the rest of a sequence."""
        if self._pasted is not None or not self._unread:
            return
        waited = time.monotonic() - self._last_fed
        rest = self._unread.lstrip(_ESCAPE)
        could_be_keys = len(rest) < 2
        if could_be_keys and waited >= constants.ESCAPE_DELAY:
            escapes = self._unread.count(_ESCAPE)
            self._unread = ""
            yield from (events.Key("escape", None) for _ in range(escapes - 1))
            yield events.Key(AFTER_ESCAPE + rest if rest else "escape", None)
        elif waited >= _PATIENCE_SECONDS:
            self._unread = ""

    def _is_unmarked_paste(self, text: str) -> bool:
        """Whether text is a paste without brackets. No keyboard sends a colour code."""
        if self._pasted is not None or _PASTE_START.search(text):
            return False
        return bool(_COLOUR_CODE.search(text))

    def _read_paste(self, pasted: list[str], text: str) -> tuple[list[Message], str]:
        # Pasted text may itself hold the mark that ends a paste, so the last counts.
        next_paste = text.find("\x1b[200~", max(0, text.find(_PASTE_END)))
        end = text.rfind(_PASTE_END, 0, len(text) if next_paste < 0 else next_paste)
        if end < 0:
            pasted.append(text[: -len(_PASTE_END)])
            self._unread = text[-len(_PASTE_END) :]
            return [], ""
        self._pasted = None
        whole = "".join(pasted) + text[:end]
        return [events.Paste(whole.replace("\0", ""))], text[end + len(_PASTE_END) :]

    def _read_keys(self, text: str) -> tuple[list[Message], str]:
        """The events for the first key or sequence in `text`, and the unread rest."""
        if start := _PASTE_START.match(text):
            self._pasted = []
            return [], text[start.end() :]
        if text[0] != _ESCAPE:
            return self._parse(text[0]), text[1:]
        if sequence := _SEQUENCE.match(text):
            return self._parse(sequence[0]), text[sequence.end() :]
        if _UNFINISHED.fullmatch(text):
            self._unread = text
            return [], ""
        return self._read_after_escape(text[1:])

    def _read_after_escape(self, text: str) -> tuple[list[Message], str]:
        sequence = _SEQUENCE.match(text)
        following = sequence[0] if sequence else text[0]
        if following != _ESCAPE and not _PASTE_START.match(text):
            messages = self._parse(following)
            if len(messages) == 1 and isinstance(messages[0], events.Key):
                return [_after_escape(messages[0])], text[len(following) :]
        return [events.Key("escape", None)], text

    def _parse(self, sequence: str) -> list[Message]:
        if text := _kitty_text(sequence):
            return [events.Key(character, character) for character in text]
        if _KITTY_TEXT.fullmatch(sequence):
            sequence = sequence.rpartition(";")[0] + "u"
        if len(sequence) > _LONGEST_SEQUENCE or sequence == _PASTE_END:
            return []
        try:
            messages = list(self._textual.feed(sequence))
        except (ValueError, OverflowError):  # a number that is no character
            self._textual = XTermParser()
            return []
        if not messages:
            # The parser is waiting for more. Feeding it a known sequence resets it.
            list(self._textual.feed(FOCUSIN))
        return messages


def install() -> None:
    """Gives Textual's driver our parser, and a decoder that survives a stray byte.

    Call it once an `App` exists, since that loads the driver for this system.
    """
    lenient = partial(codecs.getincrementaldecoder("utf-8"), errors="replace")
    if unix := sys.modules.get("textual.drivers.linux_driver"):
        vars(unix)["XTermParser"] = InputParser
        vars(unix)["getincrementaldecoder"] = lambda encoding: lenient
    if windows := sys.modules.get("textual.drivers.win32"):  # which sends characters
        vars(windows)["XTermParser"] = InputParser
