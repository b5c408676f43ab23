"""Tuples of named things on a sheet, such as weapons, and `wield` and `drop`."""

from collections.abc import Sequence
from itertools import chain, count
from typing import Any, NamedTuple, Protocol, TypeVar

from tracker.core.commands import OWN_WHO, WHO, Args, CommandSpec, weapons_of, word
from tracker.core.errors import Refusal
from tracker.core.events import Changed
from tracker.core.limits import MAX_ITEMS, MAX_NAME
from tracker.core.scene import Rule, Scene
from tracker.core.state import PARTY, Combatant, State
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


def with_another(items: Sequence[Any], new: Any) -> tuple[Any, ...]:
    """`items` with the model `new` at the end, numbered if its name is taken."""
    return put(items, new.model_copy(update={"name": unused_name(items, new.name)}))


WEAPONS = "weapons"
PACK = "pack"
COUNTERS = "counters"


class Belonging(NamedTuple):
    place: str  # a `portable` field of the sheet, `PACK` or `COUNTERS`
    thing: Any


def belongings(who: Combatant, *places: str) -> dict[str, Belonging]:
    """What someone has in `places`, or anywhere, by the names that commands take.

    Of two things with one name, the second also names its place: `axe (pack)`.
    """
    sheet = who.sheet
    held = {place: getattr(sheet, place) for place in sheet.portable_types()}
    held.setdefault(WEAPONS, getattr(sheet, WEAPONS, ()) if WEAPONS in places else ())
    named: dict[str, Belonging] = {}
    taken = set()
    for place, things in (held | {PACK: sheet.packed, COUNTERS: who.counters}).items():
        for thing in things if place in places or not places else ():
            name = thing.name
            if name.casefold() in taken:
                name = f"{name} ({place})"
            taken.add(name.casefold())
            named[name] = Belonging(place, thing)
    return named


def need_belonging(who: Combatant, name: str, *places: str) -> Belonging:
    for known, held in belongings(who, *places).items():
        if known.casefold() == name.casefold():
            return held
    raise Refusal(f"{who.short_name} has no {name}")


def without(sheet: Any, gone: Sequence[Belonging]) -> dict[str, Any]:
    """The fields of a sheet that has lost some things."""
    fields = {
        place: tuple(x for x in getattr(sheet, place) if (place, x) not in gone)
        for place, _ in gone
    }
    return fields | armed_with(sheet, fields[WEAPONS]) if WEAPONS in fields else fields


def _wield(scene: Scene[Any], args: Args) -> Rule[None]:
    weapons = scene.sheet(args["who"]).weapons
    chosen = need(weapons, args["weapon"], scene[args["who"]].short_name)
    others = (weapon for weapon in weapons if weapon is not chosen)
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
    who = args["who"]
    held = need_belonging(scene[who], args["weapon"], WEAPONS, PACK)
    yield Changed(who=who, fields=without(scene.sheet(who), [held]))
    is_unseen = held.place == PACK and scene[who].side != PARTY
    yield say(scene.name(who), f" drops {held.thing.name}.", gm=is_unseen)


def _droppable(state: State, args: Args) -> list[str]:
    return list(belongings(state.combatants[args["who"]], WEAPONS, PACK))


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
        "Take a weapon, or something in the pack, off the sheet",
        params=(
            WHO,
            word("weapon", "a weapon, or something packed", options=_droppable),
        ),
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
