"""Readers that turn typed text into values, and field types for sheets.

A reader, such as `read_number`, is the `read` of a `Param`, and raises a `Refusal` for
bad text. The types at the end, such as `Count`, put the same limits on a model's
fields.
"""

import re
from collections.abc import Callable, Iterable
from typing import Annotated, Any, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from tracker.core.dice import parse_dice
from tracker.core.errors import Ambiguous, Refusal, Unknown, quoted
from tracker.core.limits import MAX_COMMAND, MAX_NAME, MAX_NUMBER
from tracker.core.matching import best_fits
from tracker.core.text import clean

T = TypeVar("T")


class Frozen(BaseModel):
    """An immutable model that refuses unknown fields."""

    # Building a validator only when it is first needed keeps start-up short.
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    def but(self, **changes: Any) -> Self:
        """A copy with some fields replaced. The new values are not validated."""
        return self.model_copy(update=changes)


def read_number(text: str, least: int = -MAX_NUMBER, most: int = MAX_NUMBER) -> int:
    digits = text.strip().replace("−", "-").replace("–", "-")
    if not re.fullmatch(r"[+-]?[0-9]+", digits):
        raise Refusal(f"{quoted(text)} is not a whole number")
    if len(digits) > 20 or not least <= int(digits) <= most:
        raise Refusal(f"{quoted(text)} is past the limit: give {least:,} to {most:,}")
    return int(digits)


def between(least: int, most: int = MAX_NUMBER) -> Callable[[str], int]:
    """A reader of whole numbers from `least` to `most`."""
    return lambda text: read_number(text, least, most)


def read_name(text: str) -> str:
    name = clean(text).strip()
    if not name:
        raise Refusal("a name cannot be empty")
    if len(name) > MAX_NAME:
        raise Refusal(f"a name is limited to {MAX_NAME} characters")
    return name


def read_dice(text: str) -> str:
    """Checks dice, and returns their standard spelling: `D6 + 1` is `1d6+1`."""
    return str(parse_dice(text))


def read_flag(text: str) -> bool:
    word = text.casefold()
    if word in ("yes", "true", "on", "1"):
        return True
    if word in ("no", "false", "off", "0"):
        return False
    raise Refusal(f"{quoted(text)} is neither yes nor no")


def spelled(value: object) -> str:
    """A value as the command language spells it."""
    if value is None:
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value)


def or_none(read: Callable[[str], T]) -> Callable[[str], T | None]:
    """A reader like `read` that also takes `none`, and returns None for it."""
    return lambda text: None if text.casefold() in ("", "none") else read(text)


def pick(what: str, word: str, names: Iterable[str]) -> str:
    """The one of `names` that `word` spells or begins, in any letter case.

    Refuses a word that fits none or several. `what` is the refusal's noun, such as
    "weapon".
    """
    names = list(names)
    found = best_fits(word, names, lambda name: [name])
    if not found:
        raise Unknown(what, word, names)
    if len(found) > 1 and found[0].casefold() != word.casefold():
        raise Ambiguous(word, found)
    return found[0]


def checked(read: Callable[[str], Any]) -> BeforeValidator:
    """A pydantic validator that reads a field with `read`, as a command would."""

    def validate(value: Any) -> Any:
        try:
            return read(str(value)) if type(value) in (str, int) else value
        except Refusal as refusal:
            raise ValueError(str(refusal)) from None

    return BeforeValidator(validate)


Number = Annotated[int, Field(ge=-MAX_NUMBER, le=MAX_NUMBER)]
Count = Annotated[int, Field(ge=0, le=MAX_NUMBER)]
Name = Annotated[str, Field(min_length=1, max_length=MAX_NAME)]
Prose = Annotated[str, Field(max_length=MAX_COMMAND)]
DiceText = Annotated[str, checked(read_dice)]
