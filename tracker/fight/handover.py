"""What one fight hands to the next, and the entry with which the party arrives there.

Nothing here opens or writes a save. `carrying.py` does that.
"""

import json
from bisect import bisect_right
from hashlib import sha256
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from pydantic import ValidationError

from tracker.core.carrying import FOLLOWS, Link
from tracker.core.commands import Command
from tracker.core.concentration import apart_from_the_rest
from tracker.core.scene import Scene
from tracker.core.state import PARTY, Combatant, State
from tracker.core.system import RuleSystem
from tracker.engine.answer_book import Sources
from tracker.engine.answers import resolve
from tracker.engine.entry import Entry
from tracker.engine.timeline import Timeline
from tracker.files.sheet_writing import written_sections
from tracker.store.tree import Tree, record_of


def _between_fights(system: RuleSystem[Any], who: Combatant) -> Combatant:
    lasting = (condition for condition in who.conditions if not condition.anchor)
    return who.but(
        sheet=system.rested(who.sheet),
        initiative=None,
        arrives=None,
        initiative_borrowed=False,
        conditions=tuple(lasting),
    )


def survivors(system: RuleSystem[Any], state: State) -> list[Combatant]:
    """The party as it enters the next fight, in the order of adding.

    Everyone who is not dead comes along under the same label, still hurt. Only
    initiative, conditions that are counted in rounds, and effects whose holder does not
    come stay behind.
    """
    everyone = sorted(
        (state.combatants | state.coming).values(), key=lambda who: who.arrival
    )
    party = [
        _between_fights(system, who)
        for who in everyone
        if who.side == PARTY and who.status != "dead"
    ]
    return list(apart_from_the_rest(state, party))


def _as_json(value: object) -> object:
    return sorted(map(str, value)) if isinstance(value, set | frozenset) else str(value)


def fingerprint(system: RuleSystem[Any], state: State) -> str:
    """A short text that differs whenever the `survivors` do."""
    party = [
        who.model_dump(exclude_defaults=True, exclude={"arrival"})
        for who in survivors(system, state)
    ]
    text = json.dumps(party, sort_keys=True, default=_as_json)
    return sha256(text.encode()).hexdigest()[:16]


class Arrival(NamedTuple):
    """The entry with which a party came from an earlier fight."""

    entry: Entry
    link: Link

    @property
    def labels(self) -> tuple[str, ...]:
        party = self.entry.command.args["combatants"][: self.link.size]
        return tuple(fields["label"] for fields in party)


def preparations(timeline: Timeline) -> range:
    """The positions of the entries that come before the fight starts."""
    positions = range(1, len(timeline) + 1)
    return positions[
        : bisect_right(positions, 0, key=lambda at: timeline.outline(at).round)
    ]


def is_arrival(command: Command) -> bool:
    return command.verb == "import" and FOLLOWS in command.args


def _arrival_at(tree: Tree, node: int) -> Arrival | None:
    if FOLLOWS.encode() not in tree.read(tree.address(node), bytes):
        return None  # most entries, which then need no decoding
    entry = tree.entry(node)
    if not (entry.counts and is_arrival(entry.command)):
        return None
    try:
        return Arrival(entry, Link.model_validate(entry.command.args[FOLLOWS]))
    except ValidationError:
        raise tree.damage(record_of(node)) from None


# The result of `arrival_in`, by the last node of the preparations that it searched.
_FOUND: WeakKeyDictionary[Tree, dict[int, Arrival | None]] = WeakKeyDictionary()


def arrival_in(timeline: Timeline) -> Arrival | None:
    """The latest arrival that stands. Undoing or voiding one ends its link."""
    tree = timeline.history
    assert isinstance(tree, Tree)
    known = _FOUND.setdefault(tree, {})
    last = len(preparations(timeline))
    found = None
    for node in reversed(timeline.nodes[:last]):
        found = known[node] if node in known else _arrival_at(tree, node)
        if found or node in known:
            break
    known[timeline.node(last)] = found
    return found


def arrival(system: RuleSystem[Any], earlier: State, link: Link, own: State) -> Command:
    """The command that brings the party of `earlier` into another fight.

    That fight keeps the house rules and rolling habits that are in `own`.
    """
    party = written_sections(system, earlier, survivors(system, earlier))
    everyone = map(earlier.anyone, earlier.order)
    dead = [who.name for who in everyone if who.side == PARTY and who.status == "dead"]
    link = link.but(
        fingerprint=fingerprint(system, earlier), size=len(party), dead=tuple(dead)
    )
    args = {
        "combatants": party,
        "rules": {
            key: earlier.rules[key] for key in earlier.rules if key not in own.rules
        },
        "rolls": {
            side: earlier.rolls[side] for side in earlier.rolls if side not in own.rolls
        },
        FOLLOWS: link.model_dump(mode="json", exclude_defaults=True),
    }
    return Command("import", args)


def walked_in(
    system: RuleSystem[Any], earlier: State, prepared: State, own: State | None = None
) -> State:
    """The `prepared` fight as it would be if the party of `earlier` walked in.

    The fight keeps the house rules in `own`, or else all that it has.
    """
    scene = Scene(system, prepared)
    resolve(scene, arrival(system, earlier, Link(), own or prepared), Sources())
    return scene.state
