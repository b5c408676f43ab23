"""Where combatants sit in the order."""

from collections.abc import Iterable
from typing import Any

from tracker.core.events import Edited, Ordered
from tracker.core.scene import Rule, Scene
from tracker.core.state import State


def blocks(state: State, labels: Iterable[str]) -> list[list[str]]:
    """`labels`, gathered into those who sit together."""
    gathered: dict[object, list[str]] = {}
    for label in labels:
        gathered.setdefault(state.anyone(label).block, []).append(label)
    return list(gathered.values())


def seat(scene: Scene[Any], labels: list[str]) -> Rule[None]:
    """Moves `labels` to where their initiative puts them. Everyone else stays, so moves by hand last."""
    state = scene.state
    block_of = {label: state.anyone(label).block for label in state.order}
    rank: dict[str, tuple[Any, ...]] = {}
    for block in blocks(state, state.order):
        members = [state.anyone(label) for label in block]
        initiative = members[0].initiative
        tie_break = (
            max(member.sheet.tie_break for member in members)
            if initiative is not None
            else ()
        )
        first = min(member.arrival for member in members)
        rank |= dict.fromkeys(
            block, (initiative is not None, initiative or 0, tie_break, -first)
        )
    moving = set(labels)
    order = [label for label in state.order if label not in moving]
    for block in blocks(
        state, sorted(labels, key=lambda label: state.combatants[label].arrival)
    ):
        mine, my_rank = block_of[block[0]], rank[block[0]]
        mates = [index for index, label in enumerate(order) if block_of[label] == mine]
        below = (index for index, label in enumerate(order) if rank[label] < my_rank)
        place = mates[-1] + 1 if mates else next(below, len(order))
        order[place:place] = block
    if tuple(order) != state.order:
        yield Ordered(order=tuple(order))


def seat_beside(
    scene: Scene[Any], labels: list[str], neighbour: str, *, after: bool
) -> Rule[None]:
    """Moves `labels` next to `neighbour`, whose initiative they take."""
    initiative = scene[neighbour].initiative
    for label in labels:
        if scene[label].initiative != initiative:
            yield Edited(who=label, fields={"initiative": initiative})
    order = [label for label in scene.state.order if label not in labels]
    place = order.index(neighbour) + after
    yield Ordered(order=(*order[:place], *labels, *order[place:]))


def roll_initiative(scene: Scene[Any], labels: list[str], *, join: bool) -> Rule[None]:
    """Gives an initiative to each of `labels`, one roll for each group. With `join`, a group that has one shares it."""
    for block in blocks(scene.state, labels):
        first = scene[block[0]]
        mates = (
            other.initiative
            for other in scene.state.in_order()
            if other.initiative is not None and other.block[:2] == first.block[:2]
        )
        initiative = next(mates, None) if join and first.group else None
        if initiative is None:
            initiative = yield from scene.system.initiative(scene, block)
        for label in block:
            yield Edited(who=label, fields={"initiative": initiative})
