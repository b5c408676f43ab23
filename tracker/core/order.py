"""The turn order: rolling initiative, and placing combatants by it.

A block is a group whose members share an initiative, or else one combatant. Its members
stay next to each other in the order.
"""

from collections import deque
from collections.abc import Iterable
from typing import Any, NamedTuple

from tracker.core.events import Edited, Ordered
from tracker.core.scene import Rule, Scene
from tracker.core.state import Combatant, State


class _Rank(NamedTuple):
    """A block's sort key. The greatest acts first."""

    has_initiative: bool
    initiative: int
    tie_break: tuple[int, ...]
    earliness: int


def _rank(members: list[Combatant]) -> _Rank:
    initiative = members[0].initiative
    earliness = -min(member.arrival for member in members)
    if initiative is None:
        return _Rank(False, 0, (), earliness)
    tie_break = max(member.sheet.tie_break for member in members)
    return _Rank(True, initiative, tie_break, earliness)


def blocks(
    state: State, labels: Iterable[str], *, by_side: bool = False
) -> list[list[str]]:
    """`labels`, gathered into their blocks. With `by_side`, a side is one."""
    gathered: dict[object, list[str]] = {}
    for label in labels:
        who = state.anyone(label)
        block = (who.side, who.initiative) if by_side and not who.marker else who.block
        gathered.setdefault(block, []).append(label)
    return list(gathered.values())


def _placed(state: State, labels: list[str], *, by_side: bool) -> tuple[str, ...]:
    """The order after moving `labels`.

    Each goes after the last member of their block, or else before the first who ranks
    lower.
    """
    rank: dict[str, _Rank] = {}
    deciding: set[str] = set()
    for block in blocks(state, state.order, by_side=by_side):
        members = [state.anyone(label) for label in block]
        # The order that players see must not depend on a block's hidden members.
        members = [who for who in members if not who.hidden] or members
        rank |= dict.fromkeys(block, _rank(members))
        deciding.update(who.label for who in members)
    moving = set(labels)
    staying = [label for label in state.order if label not in moving]
    last_of = {rank[label]: label for label in staying if label in deciding}
    followers: dict[str, list[str]] = {}
    loose = []
    by_arrival = sorted(labels, key=lambda label: state.combatants[label].arrival)
    for block in blocks(state, by_arrival, by_side=by_side):
        if mate := last_of.get(rank[block[0]]):
            followers[mate] = block
        else:
            loose += block
    waiting = deque(sorted(loose, key=rank.__getitem__, reverse=True))
    order = []
    for label in staying:
        while waiting and rank[label] < rank[waiting[0]]:
            order.append(waiting.popleft())
        order += [label, *followers.get(label, ())]
    return (*order, *waiting)


def place(scene: Scene[Any], labels: list[str]) -> Rule[None]:
    """Moves `labels` to where their initiative puts them.

    Everyone else stays in place, so that the GM's own moves last.
    """
    by_side = scene.system.initiative_by_side(scene.state)
    order = _placed(scene.state, labels, by_side=by_side)
    if order != scene.state.order:
        yield Ordered(order=order)


def _set_initiative(
    labels: list[str], initiative: int | None, *, borrowed: bool = False
) -> Rule[None]:
    fields = {"initiative": initiative, "initiative_borrowed": borrowed}
    for label in labels:
        yield Edited(who=label, fields=fields)


def place_beside(
    scene: Scene[Any], labels: list[str], neighbour: str, *, after: bool
) -> Rule[None]:
    """Moves `labels` next to `neighbour`, whose initiative they take."""
    yield from _set_initiative(labels, scene[neighbour].initiative, borrowed=True)
    moving = set(labels)
    order = [label for label in scene.state.order if label not in moving]
    at = order.index(neighbour) + after
    yield Ordered(order=(*order[:at], *labels, *order[at:]))


def _band(scene: Scene[Any], who: Combatant) -> tuple[str, str]:
    """A key that is equal for combatants who share an initiative roll."""
    if scene.system.initiative_by_side(scene.state) and not who.marker:
        return "", who.side
    return (who.group.casefold(), who.side) if who.group else (who.label, "")


def _initiative_of_group(scene: Scene[Any], member: Combatant) -> int | None:
    band = _band(scene, member)
    mates = (who for who in scene.state.in_order() if _band(scene, who) == band)
    return next((who.initiative for who in mates if who.initiative is not None), None)


def roll_initiative(scene: Scene[Any], labels: list[str], *, join: bool) -> Rule[None]:
    """Rolls once for each block. With `join`, newcomers take their group's number."""
    by_side = scene.system.initiative_by_side(scene.state)
    for block in blocks(scene.state, labels, by_side=by_side):
        first = scene[block[0]]
        initiative = None
        if by_side or (join and first.group):
            initiative = _initiative_of_group(scene, first)
        borrowed = initiative is not None
        if initiative is None:
            initiative = yield from scene.system.initiative(scene, block)
        yield from _set_initiative(block, initiative, borrowed=borrowed)


def roll_initiative_again(scene: Scene[Any]) -> Rule[None]:
    """Rolls for everyone who stands. A group's fallen members stay with the group."""
    bands: dict[tuple[str, str], list[str]] = {}
    for who in scene.state.fighters():
        bands.setdefault(_band(scene, who), []).append(who.label)
    for members in bands.values():
        if standing := [label for label in members if scene[label].status == "ok"]:
            initiative = yield from scene.system.initiative(scene, standing)
            yield from _set_initiative(members, initiative)
    yield from place(scene, list(scene.state.combatants))
