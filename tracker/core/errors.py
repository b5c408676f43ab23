"""`Refusal`, the one exception that users see, and its kinds.

Code that must know why something was refused checks the class and reads its fields, and
never parses the message.
"""

from collections.abc import Iterable
from pathlib import PurePath
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from tracker.core.matching import nearest

_LONGEST_QUOTE = 40


class Refusal(Exception):
    """Something was not done, and nothing changed. The message is one line."""

    is_secret = False  # the message may tell a secret, so a seat must not be given it
    _cause = ""

    @property
    def cause(self) -> str:
        """The message without the file or line that it is about."""
        return self._cause or str(self)

    def __reduce__(self) -> tuple[Any, ...]:
        # The simulator's workers pickle refusals. By default, unpickling would call
        # `__init__` with the message, which is not what most subclasses take.
        return _unpickled, (type(self), self.args), self.__dict__


def _unpickled(kind: type[Refusal], args: tuple[object, ...]) -> Refusal:
    return kind.__new__(kind, *args)


class BadAnswer(Refusal):
    """A typed roll or choice does not fit what was asked."""


class Damaged(Refusal):
    """Part of a save fails its checks. What comes before it can be recovered."""


class Unknown(Refusal):
    """A word names nothing. `closest` is the likely meaning, or None.

    `Unknown("weapon", "swrod", ["sword"])` reads `no weapon "swrod": did you mean
    sword?`
    """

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
    """One field or argument is wrong. A form or a file reader points at `field`."""

    def __init__(self, field: str, message: str) -> None:
        self.field = field
        super().__init__(message)


class NeedsFirst(Refusal):
    """The command `verb` must come first. A screen names its key, not `typed_fix`."""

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


class BadFile(Refusal):
    """Something is wrong with a file. The default message is the path and the cause."""

    def __init__(self, path: PurePath | str, cause: object, message: str = "") -> None:
        self.path = path
        self._cause = str(cause)
        super().__init__(message or f"{path} {cause}")


class Inaccessible(BadFile):
    """The operating system would not let a file be opened, written or moved."""

    def __init__(self, verb: str, path: PurePath | str, reason: object) -> None:
        message = f"cannot {verb} {path}: {reason}"
        super().__init__(path, f"cannot {verb} it: {reason}", message)


def listing(names: Iterable[str], most: int = 8) -> str:
    """Names between commas. A long list ends like `g, h and 3 more`."""
    names = list(names)
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def quoted(word: object) -> str:
    """A user's word in double quotes, cut short if it is long."""
    text = str(word)
    if len(text) > _LONGEST_QUOTE:
        text = text[:_LONGEST_QUOTE] + "…"
    return f'"{text}"'


def cause_of(fault: ErrorDetails) -> str:
    """The message of our own validator if one failed, and otherwise pydantic's."""
    if fault["type"] == "value_error":
        return str(fault["ctx"]["error"])
    return fault["msg"]


def explain(error: ValidationError) -> str:
    """The first fault that pydantic found, as one line."""
    fault = error.errors(include_url=False)[0]
    where = ".".join(str(part) for part in fault["loc"])
    cause = cause_of(fault)
    return f"{where}: {cause}" if where else cause
