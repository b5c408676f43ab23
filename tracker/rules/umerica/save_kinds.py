"""The three saving throws, by name."""

from typing import Annotated, Literal

from tracker.core.values import checked, pick

SAVE_KINDS = ("fortitude", "reflex", "will")


def short_save(kind: str | None) -> str:
    """As a sheet prints it."""
    return {"fortitude": "Fort", "reflex": "Ref"}.get(kind or "", "Will")


def read_save_kind(text: str) -> str:
    return pick("save", text, SAVE_KINDS)


SaveKind = Annotated[Literal["fortitude", "reflex", "will"], checked(read_save_kind)]
