"""Finds rule systems through their entry points."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from tracker.core.errors import Refusal
from tracker.core.system import RuleSystem
from tracker.core.values import pick


@cache
def _installed() -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group="tracker.systems")}


def system_names() -> list[str]:
    """The built-in ones lead, and the first is the default."""
    return sorted(_installed(), key=_rank)


def _rank(name: str) -> tuple[bool, int, str]:
    is_add_on = not _installed()[name].module.startswith("tracker.")
    return is_add_on, len(name), name


@cache
def _load(name: str) -> RuleSystem[Any]:
    try:
        system: RuleSystem[Any] = _installed()[name].load()()
    except Exception as error:
        raise Refusal(f"the rule system {name} does not load: {error}") from error
    return system


def load_system(name: str) -> RuleSystem[Any]:
    hyphenated = "-".join(name.replace("_", " ").split())
    return _load(pick("rule system", hyphenated, system_names()))
