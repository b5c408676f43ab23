"""Tuples of named things on a sheet, such as weapons, and `wield` and `drop`."""

from collections.abc import Sequence
from itertools import chain, count
from typing import Any, Protocol, TypeVar

from tracker.core.commands import OWN_WHO, WHO, Args, CommandSpec, weapons_of, word
from tracker.core.errors import Refusal
from tracker.core.events import Changed
from tracker.core.limits import MAX_ITEMS, MAX_NAME
from tracker.core.scene import Rule, Scene
from tracker.core.text import say
from tracker.core.views import GearAction


class Named(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=Named)


def find(items: Sequence[N], name: str) -> N | None:
    """The item called `name`, in any letter case, or None."""
    wanted = name.casefold()
    return next((item for item in items if item.name.casefold() == wanted), None)


def need(items: Sequence[N], name: str, owner: str) -> N:
    """The item called `name`. Refuses with "Meg has no axe" if there is none."""
    if (item := find(items, name)) is None:
        raise Refusal(f"{owner} has no {name}")
    return item


def put(items: Sequence[N], new: N) -> tuple[N, ...]:
    """`items` with `new` replacing the item of the same name, or added at the end."""
    if old := find(items, new.name):
        return tuple(new if item is old else item for item in items)
    if len(items) >= MAX_ITEMS:
        raise Refusal(f"a combatant is limited to {MAX_ITEMS} things of one kind")
    return (*items, new)


def unused_name(items: Sequence[Named], name: str) -> str:
    """The first of `name`, `name 2`, `name 3` and so on that no item has."""
    taken = {item.name.casefold() for item in items}
    numbered = (f"{name[: MAX_NAME - 4]} {number}" for number in count(2))
    candidates = chain([name], numbered)
    return next(free for free in candidates if free.casefold() not in taken)


def _single_out(scene: Scene[Any], args: Args) -> tuple[Named, tuple[Named, ...]]:
    """The weapon that the command names, and the owner's other weapons."""
    weapons = scene.sheet(args["who"]).weapons
    chosen = need(weapons, args["weapon"], scene[args["who"]].short_name)
    return chosen, tuple(weapon for weapon in weapons if weapon is not chosen)


def _wield(scene: Scene[Any], args: Args) -> Rule[None]:
    chosen, others = _single_out(scene, args)
    yield Changed(who=args["who"], fields={"weapons": (chosen, *others)})
    yield say(scene.name(args["who"]), f" wields {chosen.name}.")


def armed_with(sheet: Any, weapons: Sequence[Named]) -> dict[str, Any]:
    """The fields that leave just `weapons` on a sheet and in its routine."""
    fields: dict[str, Any] = {"weapons": tuple(weapons)}
    if routine := getattr(sheet, "routine", ()):
        steps = (find(weapons, name) for name in routine)
        fields["routine"] = tuple(weapon.name for weapon in steps if weapon)
    return fields


def _drop(scene: Scene[Any], args: Args) -> Rule[None]:
    chosen, others = _single_out(scene, args)
    yield Changed(who=args["who"], fields=armed_with(scene.sheet(args["who"]), others))
    yield say(scene.name(args["who"]), f" drops {chosen.name}.")


_WEAPON = word("weapon", "one of their weapons", options=weapons_of, seat="any")

# For the `own_commands` of any game whose sheet has a `weapons` tuple.
WEAPON_COMMANDS = (
    CommandSpec(
        "wield",
        "Make a weapon the default",
        params=(OWN_WHO, _WEAPON),
        rule=_wield,
        edits=True,
        example="wield Meg knife",
        seat="always",
    ),
    CommandSpec(
        "drop",
        "Take a weapon off the sheet",
        params=(WHO, _WEAPON),
        rule=_drop,
        edits=True,
        example="drop Meg knife",
    ),
)


def weapon_actions(who: str, fields: dict[str, Any]) -> tuple[GearAction, ...]:
    """The gear editor's keys for one weapon. The game must have a `weapon` command."""
    named = {"who": who, "weapon": fields["name"]}
    return (
        GearAction("e", "edit", "weapon", {"targets": who, **fields}),
        GearAction("f", "first", "wield", named),
        GearAction("x", "drop", "drop", named),
    )
