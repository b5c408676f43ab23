"""Arguments that several of Umerica's commands take."""

from dataclasses import replace

from tracker.core.commands import LIVING, Param, number
from tracker.core.values import between

STANDING = replace(LIVING, names="standing")
MOD = number("mod", "added to the roll", seat="any")
SHIFT = number("shift", "steps along the dice chain", seat="any")


def count(name: str, help: str) -> Param:
    return Param(name, help, between(0))
