"""Arguments that several of Umerica's commands take."""

from dataclasses import replace
from typing import Any

from tracker.core.commands import LIVING, TARGETS, Param, number
from tracker.core.values import between, or_none
from tracker.rules.umerica.weapon import SAVE_KINDS, read_save_kind

STANDING = replace(LIVING, names="standing")
SEVERAL = replace(TARGETS, name="who", lone=True)
MOD = replace(number("mod", "added to the roll", seat="any"), label="Modifier")
SHIFT = replace(
    number("shift", "steps along the dice chain", seat="any"), label="Die steps"
)
SAVE_KIND = Param(
    "save",
    "fortitude, reflex or will",
    or_none(read_save_kind),
    hints=lambda *_: SAVE_KINDS,
)


def count(name: str, help: str, **more: Any) -> Param:
    return Param(name, help, between(0), **more)


def labels_in(who: str | list[str]) -> list[str]:
    """`SEVERAL` holds a list, or one label."""
    return [who] if isinstance(who, str) else who
