"""The rule by which a party walks into a fight that may hold combatants already.

The arrival is an `import` whose argument `follows` is a `Link` to the earlier fight.
"""

from pathlib import PurePosixPath
from typing import Annotated, Any

from pydantic import Field

from tracker.core.arrivals import (
    LABELS,
    copy_labels,
    copy_number,
    copy_prefix,
    enter,
    single_label,
)
from tracker.core.asks import Recall, Remember
from tracker.core.commands import Args
from tracker.core.concentration import with_holder_relabelled
from tracker.core.errors import Refusal
from tracker.core.events import Added, Edited, Freed, Removed
from tracker.core.order import place
from tracker.core.scene import Rule, Scene
from tracker.core.sides import names_several
from tracker.core.state import PARTY, State
from tracker.core.text import say
from tracker.core.values import Count, Frozen

FOLLOWS = "follows"
_MOVED = "moved"


class Link(Frozen):
    """Which fight a party came from, and what that fight handed over."""

    identity: str = ""  # of the earlier fight; it stays the same through renaming
    # Where its save was, from this one's folder: `ambush.msgpack`.
    path: Annotated[str, Field(max_length=4096, pattern=r"^[^\x00]*$")] = ""
    depth: Count = 0  # how many fights led to this one
    fingerprint: str = ""  # of the party that was handed over
    size: Count = 0  # the party is the import's first `size` combatants
    dead: tuple[str, ...] = ()  # the names of those who were left behind
    replaces: tuple[str, ...] = ()  # the labels of an earlier arrival from that fight

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).stem


def _dismiss(scene: Scene[Any], party: list[Args], link: Link) -> Rule[None]:
    """Removes the allies whom the party replaces, and those who have died since."""
    living = {fields["name"].casefold() for fields in party}
    dead = {name.casefold() for name in link.dead}
    for who in scene.state.with_reinforcements().fighters():
        name = who.name.casefold()
        if who.side == PARTY and (name in living | dead or who.label in link.replaces):
            yield Removed(who=who.label)
            if name not in living:
                why = "is dead" if name in dead else "is no longer of the party"
                yield say(scene.name(who.label), f" {why}.", gm=True, joins=True)


def _other_labels(state: State, wanted: list[str]) -> dict[str, str]:
    """A new label for each combatant who has one of the `wanted`."""
    taken = {*state.order, *state.reserved, *wanted, *names_several(state)}
    moved = {}
    for who in filter(None, map(state.combatants.get, wanted)):
        if who.copy_of:
            (label,) = copy_labels(who.kind, 1, copy_prefix(who.label), taken)
        else:
            label = single_label(who.name, taken)
        moved[who.label] = label
        taken.add(label)
    return moved


def _relabel(scene: Scene[Any], old: str, new: str) -> Rule[None]:
    who = scene.state.anyone(old)
    name = f"{who.kind} {copy_number(new)}" if who.copy_of else who.name
    yield Removed(who=old)
    yield Added(combatant=who.but(label=new, name=name))
    for bearer in scene.state.with_reinforcements().in_order():
        conditions = tuple(
            held.but(anchor=new) if held.anchor == old else held
            for held in (with_holder_relabelled(x, old, new) for x in bearer.conditions)
        )
        if conditions != bearer.conditions:
            yield Edited(who=bearer.label, fields={"conditions": conditions})
    if not who.arrives:
        yield from place(scene, [new])
    news = f"{who.name} is now labelled {new}, since the party has {old}."
    yield say(news, gm=True, joins=True)


def walk_in(scene: Scene[Any], combatants: list[Args], link: Link) -> Rule[None]:
    """Adds the party under its own labels, and then the rest of `combatants`.

    A correction moves no more labels, because later entries use them. Someone whom it
    brings back to life gets another label if their own is in use.
    """
    if scene.state.round:
        raise Refusal("the fight has started, so no party can walk in")
    party = combatants[: link.size]
    wanted = [fields["label"] for fields in party]
    yield say(f"The party arrives from {link.name}.", gm=True, joins=True)
    yield from _dismiss(scene, party, link)
    moved = yield Recall(_MOVED, dict[str, str])
    if moved is None:
        moved = _other_labels(scene.state.with_reinforcements(), wanted)
    yield Remember(_MOVED, moved)
    for old, new in moved.items():
        if old in scene.state.combatants | scene.state.coming:
            yield from _relabel(scene, old, new)
    state = scene.state
    in_use = {*state.combatants, *state.coming, *scene.taken}.difference(state.removed)
    if vacant := tuple(label for label in wanted if label in scene.state.removed):
        yield Freed(labels=vacant)
    # The party's keys are labels, since a correction may change who comes.
    arrivals = {f"{LABELS} {fields['label']}": fields for fields in party}
    for index, fields in enumerate(combatants[link.size :]):
        arrivals[f"{LABELS}{index}"] = fields
    yield from enter(scene, arrivals, kept=set(wanted) - in_use)
