"""A line about a save, for a list of hundreds: no sheet or sentence is checked."""

import time
from pathlib import Path
from typing import NamedTuple

from tracker.core.errors import Refusal, listing
from tracker.store.bodies import UNREADABLE
from tracker.store.codec import Fields
from tracker.store.header import moment
from tracker.store.save import Save


class Summary(NamedTuple):
    """A fight in a list. One that does not open has a `problem`."""

    path: Path
    changed: float
    system: str = ""
    round: int = 0
    party: tuple[str, ...] = ()
    problem: str = ""

    @property
    def when(self) -> str:
        return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment(self.changed)))

    @property
    def progress(self) -> str:
        return f"round {self.round}" if self.round else "not started"

    @property
    def cast(self) -> str:
        return listing(self.party, 4) or "no party"


class _Roll:
    """Who is present, in order, and the round, folded from unchecked events."""

    def __init__(self, state: Fields) -> None:
        self.combatants: dict[str, Fields] = state.get("combatants", {})
        self.order: list[str] = state.get("order", [])
        self.round = int(state.get("round", 0))

    def apply(self, event: Fields) -> None:
        match event["tag"]:
            case "added":
                label = event["combatant"]["label"]
                self.combatants[label] = event["combatant"]
                self.order.append(label)
            case "removed":
                del self.combatants[event["who"]]
            case "edited":
                self.combatants[event["who"]].update(event["fields"])
            case "ordered":
                self.order = event["order"]
            case "round":
                self.round = int(event["round"])

    def party(self) -> tuple[str, ...]:
        everyone = (self.combatants.get(label, {}) for label in self.order)
        return tuple(str(who["name"]) for who in everyone if who.get("side") == "party")


def _roll_at_head(save: Save) -> _Roll:
    since_snapshot = []
    node = save.head
    while not save.has_snapshot(node):
        since_snapshot.append(node)
        node = save.parent(node)
    snapshot = save.tree.snapshot_address(node)
    roll = _Roll(save.read(snapshot, save.codec.fields)["state"] if snapshot else {})
    for node in reversed(since_snapshot):
        for event in save.read(save.tree.address(node), save.codec.fields)["events"]:
            roll.apply(event)
    return roll


def last_changed(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0


def summarize(path: Path) -> Summary:
    summary = Summary(path, changed=last_changed(path))
    try:
        with Save(path, writable=False) as save:
            roll = _roll_at_head(save)
            party = roll.party()
    except Refusal as refusal:
        return summary._replace(problem=refusal.cause)
    except UNREADABLE:
        return summary._replace(problem="is damaged: tracker verify says where")
    return summary._replace(system=save.system.name, round=roll.round, party=party)
