"""Tuples of named things on a sheet, such as weapons, and `wield` and `drop`."""

from collections.abc import Sequence
from functools import partial
from itertools import chain, count
from typing import Annotated, Any, NamedTuple, Protocol, Self, TypeVar

from pydantic import Field

from tracker.core.commands import (
    OWN_WHO,
    TARGETS,
    WHO,
    Args,
    CommandSpec,
    Param,
    weapons_of,
    word,
)
from tracker.core.errors import Refusal
from tracker.core.events import Changed
from tracker.core.limits import MAX_COMBATANTS, MAX_ITEMS, MAX_NAME
from tracker.core.scene import Rule, Scene
from tracker.core.state import PARTY, Combatant, State
from tracker.core.text import Line, Sentence, Span, say
from tracker.core.values import Frozen, between, checked, read_name
from tracker.core.views import Gear, GearAction


class Named(Protocol):
    @property
    def name(self) -> str: ...


N = TypeVar("N", bound=Named)
T = TypeVar("T")


class Item(Frozen):
    """A named thing on a sheet, which a command such as `weapon` gives or changes."""

    name: Annotated[str, checked(read_name)]

    def revised(self, given: Args) -> Self:
        """A validated copy with the fields that a command has `given`."""
        return self.model_validate({**dict(self), **given})

    def restored(self) -> Self:
        """A copy that is as good as new: mended, loaded, or ready for use."""
        return self

    @property
    def announcement(self) -> str:
        """What the log says of its new owner, such as `has club (+1 1d6)`."""
        return f"has {self.name}"


Items = Annotated[tuple[T, ...], Field(max_length=MAX_ITEMS)]  # `Items[Weapon]`
ITEM_NAME = word("name", "a new name, or one of theirs to change")
# `targets` names the combatants in `args`, so `targets=3` is kept under another name.
CATCHES = Param(
    "catches",
    "how many targets it hits in a simulation; 1 if left out",
    between(1, MAX_COMBATANTS),
    typed_as="targets",
)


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


def fields_given(args: Args) -> dict[str, Any]:
    """An item's fields, from the arguments of the command that gives it."""
    fields = {key: value for key, value in args.items() if key != "targets"}
    if CATCHES.name in fields:
        fields["targets"] = fields.pop(CATCHES.name)
    return fields


def args_for(item: Item) -> dict[str, Any]:
    """The arguments that give an item again."""
    args = item.model_dump(exclude_defaults=True)
    if "targets" in args:
        args[CATCHES.name] = args.pop("targets")
    return args


def sheet_news(
    scene: Scene[Any], who: str, *news: str | Span, joins: bool = True
) -> Sentence:
    """A sentence about the sheet of `who`. Players read it only of the party."""
    return say(scene.name(who), *news, gm=scene[who].side != PARTY, joins=joins)


def equip(place: str, model: type[Item], scene: Scene[Any], args: Args) -> Rule[None]:
    """The rule of a command that gives or changes an item in the sheet's `place`."""
    given = fields_given(args)
    for who in args["targets"]:
        items: tuple[Item, ...] = getattr(scene.sheet(who), place)
        old = find(items, given["name"])
        item = old.revised(given) if old else model.model_validate(given)
        yield Changed(who=who, fields={place: put(items, item)})
        yield sheet_news(scene, who, f" {item.announcement}.")


def weapon_command(model: type[Item], *params: Param, example: str) -> CommandSpec:
    """`weapon`, for a game whose weapons are of the class `model`."""
    return CommandSpec(
        "weapon",
        "Give or change a weapon",
        params=(TARGETS, *params),
        rule=partial(equip, "weapons", model),
        edits=True,
        example=example,
    )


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


def weapon_gear(who: Combatant, row: Line, fields: dict[str, Any]) -> Gear:
    """The gear editor's row for the weapon that `weapon` gives with `fields`."""
    named = {"who": who.label, "weapon": fields["name"]}
    actions = (
        GearAction("e", "edit", "weapon", {"targets": who.label, **fields}),
        GearAction("f", "first", "wield", named),
        GearAction("x", "drop", "drop", named),
    )
    return Gear(fields["name"], row, actions, kind="weapon", args=fields)


def new_item(key: str, verb: str, who: Combatant, noun: str = "") -> GearAction:
    """The gear editor's key that opens the form of `verb`, such as "weapon"."""
    return GearAction(key, f"new {noun or verb}", verb, {"targets": who.label})
