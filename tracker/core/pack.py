"""Pack and purse: `stow`, `don` and `give`, and what a change of gear would do.

Every game has `give`, for counters such as coins. A game whose sheet has things that
can change hands, such as `weapons`, also has a pack: see `Sheet.portable`.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tracker.core.commands import OWN_WHO, Args, CommandSpec, flag, word
from tracker.core.errors import Refusal
from tracker.core.events import Changed, Edited
from tracker.core.items import (
    COUNTERS,
    PACK,
    WEAPONS,
    Belonging,
    belongings,
    find,
    need,
    need_belonging,
    put,
    with_another,
    without,
)
from tracker.core.limits import MAX_NUMBER
from tracker.core.matching import best_fits
from tracker.core.scene import Game, Rule, Scene
from tracker.core.state import PARTY, Counter, Sheet, State
from tracker.core.text import Span, say
from tracker.core.values import between

# What a change of gear does


def what_changes(system: Game[Any], state: State, before: Sheet, after: Sheet) -> str:
    """The numbers that differ between two sheets: `Armor d5→d4, Fumble d6→d5`.

    The log, the choice of armor to lose, the gear editor and the loot pile all use it.
    """
    old = system.gear_numbers(state, before)
    new = system.gear_numbers(state, after)
    moved = (name for name in old if old[name] != new[name])
    return ", ".join(f"{name} {old[name]}→{new[name]}" for name in moved)


def change_gear(
    scene: Scene[Any], who: str, fields: Args, *deed: str | Span
) -> Rule[None]:
    """Changes a sheet, and logs the `deed` with the numbers that it moves."""
    before = scene.sheet(who)
    yield Changed(who=who, fields=dict(fields))
    moved = what_changes(scene.system, scene.state, before, scene.sheet(who))
    numbers = scene.secret(f": {moved}" if moved else "", who)
    yield say(scene.name(who), *deed, numbers, ".", gm=scene[who].side != PARTY)
    yield from scene.system.gear_changed(scene, who)


# The commands


def _must_come_off(sheet: Sheet, thing: Any) -> None:
    if why := sheet.why_fixed(thing):
        raise Refusal(why)


def _holding(sheet: Sheet, things: Sequence[Any], *, packed: bool) -> dict[str, Any]:
    """The fields of a sheet that has `things` too, in use or in the pack."""
    fields: dict[str, Any] = {}
    for thing in things:
        place = PACK if packed else sheet.place_for(thing)
        fields[place] = with_another(fields.get(place, getattr(sheet, place)), thing)
    return fields


def _stow(scene: Scene[Any], args: Args) -> Rule[None]:
    who = args["who"]
    sheet = scene.sheet(who)
    held = need_belonging(scene[who], args["thing"], *sheet.portable_types())
    _must_come_off(sheet, held.thing)
    fields = without(sheet, [held]) | _holding(sheet, [held.thing], packed=True)
    yield from change_gear(scene, who, fields, f" stows {fields[PACK][-1].name}")


def _don(scene: Scene[Any], args: Args) -> Rule[None]:
    who = args["who"]
    sheet = scene.sheet(who)
    thing = need(sheet.pack, args["thing"], f"{scene[who].short_name}'s pack")
    fields = without(sheet, [Belonging(PACK, thing)])
    fields |= _holding(sheet, [thing], packed=False)
    name = fields[sheet.place_for(thing)][-1].name
    yield from change_gear(scene, who, fields, f" dons {name}")


def hand_over(
    scene: Scene[Any],
    who: str,
    taken: Sequence[Belonging],
    to: str,
    *,
    packed: bool,
    name: str = "",
) -> Rule[None]:
    """Moves things to another sheet. `name` replaces one that `name_apart` makes."""
    giver = scene[who]
    things = []
    for _, thing in taken:
        _must_come_off(giver.sheet, thing)
        if apart := giver.sheet.name_apart(thing, "" if giver.hidden else giver.kind):
            thing = thing.model_copy(update={"name": name or apart})
        things.append(thing)
    names = ", ".join(thing.name for thing in things)

    left = without(giver.sheet, taken)
    if giver.beyond_reach or all(place in (WEAPONS, PACK) for place, _ in taken):
        yield Changed(who=who, fields=left)
    else:
        yield from change_gear(scene, who, left, f" takes off {names}")
    fields = _holding(scene.sheet(to), things, packed=packed)
    verb = "packs" if packed else "takes"
    yield from change_gear(scene, to, fields, f" {verb} {names} from ", scene.name(who))


def _pay(
    scene: Scene[Any], who: str, purse: Counter, to: str, count: int
) -> Rule[None]:
    giver, taker = scene[who], scene[to]
    if count > purse.value:
        raise Refusal(f"{giver.short_name} has only {purse.value} {purse.name}")
    theirs = find(taker.counters, purse.name) or Counter(name=purse.name)
    room = (MAX_NUMBER if theirs.max is None else theirs.max) - theirs.value
    if count > room:
        raise Refusal(f"{taker.short_name} has room for {max(0, room)} {purse.name}")
    is_secret = PARTY not in (giver.side, taker.side)
    gift = f" {count} {purse.name}."
    yield say(scene.name(who), " gives ", scene.name(to), gift, gm=is_secret)
    for owner, old, change in ((giver, purse, -count), (taker, theirs, count)):
        new = old.but(value=old.value + change)
        yield Edited(who=owner.label, fields={COUNTERS: put(owner.counters, new)})
        has = f" has {new.value}."
        yield say(scene.name(owner.label), has, gm=owner.side != PARTY, joins=True)


def _give(scene: Scene[Any], args: Args) -> Rule[None]:
    who, to = args["who"], args["to"]
    if who == to:
        raise Refusal("name someone else to take it")
    scene.must_fight(to)
    held = need_belonging(scene[who], args["piece"])
    count = args.get("count", 1)
    if "count" in args and (purse := find(scene[who].counters, held.thing.name)):
        held = Belonging(COUNTERS, purse)
    if held.place == COUNTERS:
        yield from _pay(scene, who, held.thing, to, count)
    elif count > 1:
        raise Refusal(f"{scene[who].short_name} has only one {held.thing.name}")
    else:
        packed = args.get("pack", held.place == PACK)
        name = args.get("name", "")
        yield from hand_over(scene, who, [held], to, packed=packed, name=name)


def _only_to_friends(scene: Scene[Any], args: Args) -> None:
    """A foe's sheet could refuse a gift, and so would tell the player a secret."""
    taker = scene[args["to"]]
    if taker.side != PARTY:
        raise Refusal(f"{taker.short_name} is not of the party: ask the GM")


def _owned(state: State, args: Args) -> list[str]:
    """What can be given. Part of a name means armor first: `s` is shield, not sword."""
    held = belongings(state.combatants[args["who"]])
    typed = args.get("piece", "")
    worn = [name for name in _in_use(state, args) if held[name].place != WEAPONS]
    is_whole = typed.casefold() in map(str.casefold, held)
    if not is_whole and best_fits(typed, worn, lambda name: [name]):
        return worn
    return list(held)


def _in_use(state: State, args: Args) -> list[str]:
    who = state.combatants[args["who"]]
    return list(belongings(who, *who.sheet.portable_types()))


def _packed(state: State, args: Args) -> list[str]:
    return [thing.name for thing in state.combatants[args["who"]].sheet.packed]


_THING = word("thing", "armor or a weapon in use", options=_in_use, seat="any")
TAKER = word("to", "who takes it", names="one", seat="any")
INTO_PACK = flag("pack", "it goes into their pack", label="Into the pack")
_STOW = CommandSpec(
    "stow",
    "Put armor or a weapon away in the pack",
    params=(OWN_WHO, _THING),
    rule=_stow,
    example="stow Meg knife",
    edits=True,
    seat="lull",
)
_DON = CommandSpec(
    "don",
    "Take armor or a weapon out of the pack, and use it",
    params=(OWN_WHO, replace(_THING, help="something in the pack", options=_packed)),
    rule=_don,
    example="don Meg knife",
    edits=True,
    seat="lull",
)
GIVE = CommandSpec(
    "give",
    "Hand over armor, a weapon, or some of a counter such as coins",
    params=(
        OWN_WHO,
        word(
            "piece",
            "a piece of armor, a weapon or a counter",
            options=_owned,
            noun="belonging",
            label="What",
            seat="any",
        ),
        TAKER,
        word(
            "count",
            "how many, for a counter; 1 if left out",
            between(1),
            required=False,
            seat="any",
        ),
        INTO_PACK,
    ),
    rule=_give,
    example="give Meg silver Bo 15",
    seat="lull",
    seat_check=_only_to_friends,
)


def pack_commands(system: Game[Any]) -> tuple[CommandSpec, ...]:
    if system.sheet_type.portable_types():
        return _STOW, _DON, GIVE
    return (replace(GIVE, params=GIVE.params[:-1]),)
