"""Lists of named things on a sheet, such as weapons."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, Protocol, TypeVar

from tracker.core.commands import OWN_WHO, WHO, Args, CommandSpec, weapons_of, word
from tracker.core.errors import MAX_ITEMS, MAX_NAME, Refusal
from tracker.core.events import Changed
from tracker.core.scene import Rule, Scene
from tracker.core.text import say
from tracker.core.views import GearAction


class Named(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=Named)


def find(items: Sequence[N], name: str) -> N | None:
    return next(
        (item for item in items if item.name.casefold() == name.casefold()), None
    )


def need(items: Sequence[N], name: str, owner: str) -> N:
    if (item := find(items, name)) is None:
        raise Refusal(f"{owner} has no {name}")
    return item


def put(items: Sequence[N], new: N) -> tuple[N, ...]:
    """`items` with `new` in the place of its namesake, or at the end."""
    if old := find(items, new.name):
        return tuple(new if item is old else item for item in items)
    if len(items) >= MAX_ITEMS:
        raise Refusal(f"a combatant is limited to {MAX_ITEMS} things of one kind")
    return (*items, new)


def unused_name(items: Sequence[Named], name: str) -> str:
    numbered = (
        f"{name[: MAX_NAME - 4]} {number}" for number in range(2, len(items) + 3)
    )
    taken = {item.name.casefold() for item in items}
    return next(
        candidate
        for candidate in chain([name], numbered)
        if candidate.casefold() not in taken
    )


def _wield(scene: Scene[Any], args: Args) -> Rule[None]:
    who = args["who"]
    weapons = scene.sheet(who).weapons
    chosen = need(weapons, args["weapon"], scene[who].short_name)
    yield Changed(
        who=who,
        fields={
            "weapons": (chosen, *(weapon for weapon in weapons if weapon is not chosen))
        },
    )
    yield say(scene.name(who), f" wields {chosen.name}.")


def _drop(scene: Scene[Any], args: Args) -> Rule[None]:
    who = args["who"]
    weapons = scene.sheet(who).weapons
    chosen = need(weapons, args["weapon"], scene[who].short_name)
    yield Changed(
        who=who,
        fields={"weapons": tuple(weapon for weapon in weapons if weapon is not chosen)},
    )
    yield say(scene.name(who), f" drops {chosen.name}.")


_WEAPON = word("weapon", "one of their weapons", options=weapons_of, seat="any")

# For any sheet that has a `weapons` tuple.
WEAPON_COMMANDS = (
    CommandSpec(
        "wield",
        "Make a weapon the default",
        (OWN_WHO, _WEAPON),
        _wield,
        example="wield Meg knife",
        seat="always",
    ),
    CommandSpec(
        "drop",
        "Take a weapon off the sheet",
        (WHO, _WEAPON),
        _drop,
        example="drop Meg knife",
    ),
)


def weapon_actions(who: str, fields: dict[str, Any]) -> tuple[GearAction, ...]:
    named = {"who": who, "weapon": fields["name"]}
    return (
        GearAction("e", "edit", "weapon", {"targets": who, **fields}),
        GearAction("f", "first", "wield", named),
        GearAction("x", "drop", "drop", named),
    )
