"""Refusals. Code that must know why something was refused reads their fields."""

from collections.abc import Iterable
from pathlib import PurePath
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from tracker.core.matching import nearest

_LONGEST_QUOTE = 40


class Refusal(Exception):
    """Something was not done and nothing changed. The message is one line."""

    @property
    def cause(self) -> str:
        """The message without the file or line that it is about."""
        return str(self)

    def __reduce__(self) -> tuple[Any, ...]:
        # The simulator's workers send refusals back, whatever `__init__` takes.
        return _unpickled, (type(self), self.args), self.__dict__


def _unpickled(kind: type[Refusal], args: tuple[object, ...]) -> Refusal:
    return kind.__new__(kind, *args)


class BadAnswer(Refusal):
    """A typed roll or choice does not fit what was asked."""


class Damaged(Refusal):
    """Part of a save fails its checks. What comes before it can be recovered."""


class Unknown(Refusal):
    """A word names nothing. `closest` is what was likely meant, if anything is."""

    def __init__(self, what: str, word: str, known: Iterable[str]) -> None:
        self.what = what
        self.word = word
        self.known = list(known)
        self.closest = nearest(word, self.known)
        self.problem = f"no {what} {quoted(word)}"
        super().__init__(f"{self.problem}: {self._fix()}")

    def _fix(self) -> str:
        if self.closest:
            return f"did you mean {self.closest}?"
        return f"try {listing(self.known)}" if self.known else "there is none"


class Ambiguous(Refusal):
    """A word could mean any of `candidates`."""

    def __init__(
        self, word: str, candidates: Iterable[str], fix: str = "type more of it"
    ) -> None:
        self.word = word
        self.candidates = list(candidates)
        super().__init__(f"{quoted(word)} could be {listing(self.candidates)}: {fix}")


class Absent(Refusal):
    """Nobody in the fight has this label."""

    def __init__(self, label: str) -> None:
        self.label = label
        super().__init__(f"{label} is not in the fight")


class BadField(Refusal):
    """One field or argument is wrong, so that a form or a file can point at it."""

    def __init__(self, field: str, message: str) -> None:
        self.field = field
        super().__init__(message)


class NeedsFirst(Refusal):
    """The command `verb` must come first, so that a screen can name its key."""

    def __init__(self, reason: str, verb: str, typed_fix: str) -> None:
        self.reason = reason
        self.verb = verb
        super().__init__(f"{reason}: {typed_fix}")


class BadLine(Refusal):
    """Something is wrong at a line of a file or a paste."""

    def __init__(self, line: int, cause: object) -> None:
        self.line = line
        self._cause = str(cause)
        super().__init__(f"line {line}: {cause}")

    @property
    def cause(self) -> str:
        return self._cause


class BadFile(Refusal):
    """Something is wrong with a file. The message names it, unless one is given."""

    def __init__(self, path: PurePath | str, cause: object, message: str = "") -> None:
        self.path = path
        self._cause = str(cause)
        super().__init__(message or f"{path} {cause}")

    @property
    def cause(self) -> str:
        return self._cause


class Inaccessible(BadFile):
    """The system would not let a file be opened, written or the like."""

    def __init__(self, verb: str, path: PurePath | str, reason: object) -> None:
        message = f"cannot {verb} {path}: {reason}"
        super().__init__(path, f"cannot {verb} it: {reason}", message)


def listing(names: Iterable[str], most: int = 8) -> str:
    names = list(names)
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def quoted(word: object) -> str:
    text = str(word)
    if len(text) > _LONGEST_QUOTE:
        text = text[:_LONGEST_QUOTE] + "…"
    return f'"{text}"'


def unknown(what: str, word: str, known: Iterable[str]) -> Refusal:
    """The refusal for a word that names nothing, with the likely fix."""
    return Unknown(what, word, known)


def cause_of(fault: ErrorDetails) -> str:
    """A validator's own words if it gave any, and otherwise pydantic's."""
    if fault["type"] == "value_error":
        return str(fault["ctx"]["error"])
    return fault["msg"]


def explain(error: ValidationError) -> str:
    """The first fault that pydantic found, as one line."""
    fault = error.errors(include_url=False)[0]
    where = ".".join(str(part) for part in fault["loc"])
    cause = cause_of(fault)
    return f"{where}: {cause}" if where else cause
