"""Finds rule systems through their entry points."""

from collections.abc import Mapping
from functools import cache
from importlib.metadata import EntryPoint, EntryPoints, distribution, entry_points
from typing import Any

from tracker.core.errors import Refusal, Unknown, quoted
from tracker.core.house_rules import Start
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


def is_installed(name: str) -> bool:
    """Checks the built-in games first, since finding add-ons reads every package."""
    return name in _built_in() or name in _installed()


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


def starts_of(name: str) -> Mapping[str, Start]:
    """The published games that a rule system can play. Empty if it does not load."""
    try:
        return _load(name).starts
    except Refusal:
        return {}


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def find_start(name: str) -> tuple[RuleSystem[Any], Mapping[str, str]]:
    """The rule system that a name or the start of one means, and its house rules.

    `plain` has none, and `dnd` is the same system with those that suit that game.
    """
    if name in _built_in():
        return _load(name), {}
    hyphenated = "-".join(name.replace("_", " ").split())
    try:
        return _load(pick("rule system", hyphenated, system_names())), {}
    except Unknown:
        for system in system_names():
            for key, start in starts_of(system).items():
                if name.casefold() == key:
                    return _load(system), start.rules
                spellings = map(_letters, (start.title, *start.spellings))
                if _letters(name).startswith(tuple(spellings)):
                    raise Refusal(
                        f"no rule system {quoted(name)}: "
                        f"for {start.title}, choose {key}"
                    ) from None
        raise


def load_system(name: str) -> RuleSystem[Any]:
    return find_start(name)[0]


def start_names() -> list[str]:
    """All that a new fight can be: each rule system, then the games that it plays."""
    names = []
    for system in system_names():
        # A featured game is not loaded, which keeps the start screen quick.
        names += [system, *(() if is_featured(system) else starts_of(system))]
    return list(dict.fromkeys(names))
