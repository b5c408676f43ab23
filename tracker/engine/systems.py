"""Finds rule systems through their entry points."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, EntryPoints, distribution, entry_points
from typing import Any

from tracker.core.errors import Refusal, Unknown, quoted
from tracker.core.system import RuleSystem
from tracker.core.values import pick

_GROUP = "tracker.systems"


def _by_name(points: EntryPoints) -> dict[str, EntryPoint]:
    return {point.name: point for point in points}


@cache
def _built_in() -> dict[str, EntryPoint]:
    """The games of this package. An add-on with the same name cannot replace one."""
    return _by_name(distribution("tracker").entry_points.select(group=_GROUP))


@cache
def _installed() -> dict[str, EntryPoint]:
    return _by_name(entry_points(group=_GROUP)) | _built_in()


@cache
def _featured() -> list[str]:
    """The classes of the games that are offered first, in their entry points' order."""
    points = sorted(entry_points(group="tracker.featured"), key=lambda each: each.name)
    return [point.value for point in points]


def is_featured(name: str) -> bool:
    return _installed()[name].value in _featured()


def system_names() -> list[str]:
    """Every game: featured, then built in, then add-ons. The first is the default."""
    return sorted(_installed(), key=_rank)


def _rank(name: str) -> tuple[int, bool, str]:
    point = _installed()[name]
    place = [*_featured(), point.value].index(point.value)
    is_add_on = not point.module.startswith("tracker.")
    return place, is_add_on, name


@cache
def _load(name: str) -> RuleSystem[Any]:
    point = _built_in().get(name) or _installed()[name]
    try:
        system: RuleSystem[Any] = point.load()()
    except Exception as error:
        raise Refusal(f"the rule system {name} does not load: {error}") from error
    return system


def games_served(name: str) -> Mapping[str, tuple[str, ...]]:
    """The published games that a rule system can play. Empty if it does not load."""
    try:
        return _load(name).serves
    except Refusal:
        return {}


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _point_to_a_stand_in(wanted: str) -> None:
    """Refuses with advice, if an installed rule system serves the wanted game."""
    for name in system_names():
        for title, spellings in games_served(name).items():
            if _letters(wanted).startswith(tuple(map(_letters, (title, *spellings)))):
                raise Refusal(
                    f"no rule system {quoted(wanted)}: for {title}, choose {name}"
                )


def load_system(name: str) -> RuleSystem[Any]:
    """The game with this name or the start of it, in any letter case."""
    if name in _built_in():
        return _load(name)
    hyphenated = "-".join(name.replace("_", " ").split())
    try:
        return _load(pick("rule system", hyphenated, system_names()))
    except Unknown:
        _point_to_a_stand_in(name)
        raise
