"""Which combatants the players have been shown, and what they call each one.

A label can give a secret away: `m3` tells of two more mutants, and the Innkeeper may be
labelled `doppelganger`. So players get labels of their own, made as the GM's are but
only from what they have been shown. With nothing hidden, the two are the same.
"""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple
from weakref import WeakKeyDictionary

from tracker.core.arrivals import copy_labels, copy_prefix, is_free, single_label
from tracker.core.events import Added, Edited, Freed, Removed
from tracker.core.sides import EVERYONE
from tracker.core.state import PARTY, SIDES, Combatant, State
from tracker.engine.entry import IDENTITY, Entry
from tracker.engine.timeline import Timeline

_ENTRIES_AT_A_TIME = 256  # a few milliseconds' reading
_BLOWS = ("attack", "damage")  # kinds of fact


class Sighting(NamedTuple):
    """One combatant as the players know them."""

    label: str  # the players' label
    rank: int  # how many were shown earlier
    since: int  # the position at which they appeared


@dataclass
class Cast:
    """Who the players know after an entry, by the GM's labels. Change only a copy."""

    # Everyone, with their `IDENTITY` up to date but no other field.
    everyone: State = field(default_factory=State)
    started: bool = False
    shown: dict[str, Sighting] = field(default_factory=dict)
    # Combatants who fought in the open and then hid, with the name that they had.
    away: dict[str, tuple[Sighting, str]] = field(default_factory=dict)
    fought: frozenset[str] = frozenset()
    # The label and `since` of each combatant who was hidden again before any blow. A GM
    # takes back an arrival that way, so the players' past leaves it out too.
    withdrawn: frozenset[tuple[str, int]] = frozenset()
    taken: frozenset[str] = frozenset({EVERYONE, *SIDES})  # as players' labels
    prefixes: dict[str, str] = field(default_factory=dict)  # of each kind of copy
    count: int = 0

    def copy(self) -> "Cast":
        return replace(
            self,
            shown=dict(self.shown),
            away=dict(self.away),
            prefixes=dict(self.prefixes),
        )

    def hide(self, who: Combatant) -> None:
        sighting = self.shown.pop(who.label)
        if who.label in self.fought:
            self.away[who.label] = (sighting, who.name)
        else:
            self.withdrawn |= {(who.label, sighting.since)}
            self.taken -= {sighting.label}

    def forget(self, freed: Freed) -> None:
        self.everyone = freed.apply(self.everyone)
        for label in freed.labels:
            self.away.pop(label, None)
            if sighting := self.shown.pop(label, None):
                self.taken -= {sighting.label}

    def show(
        self, arrivals: Iterable[Combatant], position: int, kept: Collection[str] = ()
    ) -> None:
        """Gives each arrival a players' label. Labels in `kept` stay, if they are free.

        Someone who hid and comes back keeps the old label, unless their name has
        changed.
        """
        strangers = []
        for who in arrivals:
            sighting, name = self.away.pop(who.label, (None, ""))
            if sighting and name == who.name:
                self.shown[who.label] = sighting
            elif who.label in kept and is_free(who.label, self.taken):
                self._name([who], [who.label], position)
            else:
                strangers.append(who)
        for kind, run in groupby(strangers, lambda who: who.copy_of):
            if kind:
                copies = list(run)
                prefix = self.prefixes.get(kind.casefold())
                labels = copy_labels(kind, len(copies), prefix, self.taken)
                self._name(copies, labels, position)
                continue
            for who in run:
                self._name([who], [single_label(who.name, self.taken)], position)

    def _name(self, alike: list[Combatant], labels: list[str], position: int) -> None:
        for who, label in zip(alike, labels, strict=True):
            self.shown[who.label] = Sighting(label, self.count, position)
            self.count += 1
        self.fought -= {who.label for who in alike}
        self.taken |= {*labels, *map(str.casefold, labels)}
        if kind := (alike[0].copy_of or "").casefold():
            self.prefixes.setdefault(kind, copy_prefix(labels[0]))
            self.taken |= {kind}


def _follow_identities(cast: Cast, entry: Entry) -> list[str]:
    """Applies an entry to `cast.everyone`, and returns the labels that it changed."""
    changed = []
    for event in entry.events:
        if isinstance(event, Added):
            label = event.combatant.label
        elif isinstance(event, Removed) or (
            isinstance(event, Edited) and not IDENTITY.isdisjoint(event.fields)
        ):
            label = event.who
        else:
            if isinstance(event, Freed):
                with suppress(KeyError):
                    cast.forget(event)
            continue
        # Damage to a save is reported where its states are folded.
        with suppress(KeyError, ValueError):
            cast.everyone = event.apply(cast.everyone)
            changed.append(label)
    return changed


def _numbers_kept(cast: Cast, entry: Entry) -> set[str]:
    """The party's copies whose labels came from a file or an earlier fight."""
    recruits = entry.command.args.get("combatants", ())
    written = {each.get("label") for each in recruits if isinstance(each, Mapping)}
    return {
        who.label
        for who in cast.everyone.combatants.values()
        if who.label in written and who.copy_of and who.side == PARTY
    }


def _recast(before: Cast, entry: Entry, position: int, engaged: list[str]) -> Cast:
    """The cast after an entry that changes who is seen.

    Once the fight has started, players see everyone who is not hidden. Before that they
    see only the party, the `engaged` and the revealed.
    """
    cast = before.copy()
    changed = _follow_identities(cast, entry)
    cast.started = entry.round > 0
    present = cast.everyone.combatants
    named = {*engaged, *(changed if entry.command.verb == "reveal" else ())}
    candidates = present if cast.started != before.started else (*changed, *engaged)
    for who in cast.everyone.coming.values():
        if who.label in cast.shown:
            cast.hide(who)
    arrivals = []
    for who in filter(None, map(present.get, dict.fromkeys(candidates))):
        if who.label in cast.shown:
            if who.hidden:
                cast.hide(who)
        elif not who.hidden and (
            cast.started or who.side == PARTY or who.label in named
        ):
            arrivals.append(who)
    cast.show(arrivals, position, _numbers_kept(cast, entry))
    return cast


def _engaged(cast: Cast, blows: list[tuple[str, str]]) -> list[str]:
    """The combatants not yet shown who strike a blow, or whom the party attacks."""
    party = {who.label for who in cast.everyone.in_order() if who.side == PARTY}
    engaged = (who if by in party else by for by, who in blows if by)
    return [label for label in engaged if label not in cast.shown]


def _after(cast: Cast, timeline: Timeline, position: int) -> Cast:
    """The cast after the entry at `position`. Most entries need not be decoded."""
    outline = timeline.outline(position)
    blows = [(by, who) for kind, who, by, _ in outline.facts if kind in _BLOWS]
    engaged = _engaged(cast, blows) if blows and not cast.started else []
    if outline.recasts or engaged or cast.started != (outline.round > 0):
        cast = _recast(cast, timeline.entry(position), position, engaged)
    fighting = {label for blow in blows for label in blow if label in cast.shown}
    if fighting <= cast.fought:
        return cast
    return replace(cast, fought=cast.fought | fighting)


class Sightings:
    """The `Cast` after each entry of a timeline. `sightings_of` keeps it current."""

    def __init__(self) -> None:
        self._nodes: list[int] = []
        self._casts = [Cast()]
        self._positions: dict[int, int] = {}  # by entry number

    def follow(self, timeline: Timeline, until: int) -> None:
        nodes = self._nodes
        del nodes[len(timeline) :]
        while nodes and nodes[-1] != timeline.node(len(nodes)):
            nodes.pop()
        del self._casts[len(nodes) + 1 :]
        for position in range(len(nodes) + 1, min(until, len(timeline)) + 1):
            self._casts.append(_after(self._casts[-1], timeline, position))
            nodes.append(timeline.node(position))
            self._positions[timeline.history.number(nodes[-1])] = position

    @property
    def entries_read(self) -> int:
        return len(self._nodes)

    def at(self, position: int) -> Cast:
        return self._casts[min(position, len(self._nodes))]

    def after(self, entry: Entry) -> Cast:
        return self.at(self._positions.get(entry.number, len(self._nodes)))


_KEPT: WeakKeyDictionary[Timeline, Sightings] = WeakKeyDictionary()


def sightings_of(timeline: Timeline, until: int | None = None) -> Sightings:
    """The timeline's sightings. Each call reads only the entries that are new."""
    sightings = _KEPT.get(timeline) or _KEPT.setdefault(timeline, Sightings())
    sightings.follow(timeline, len(timeline) if until is None else until)
    return sightings


def is_quick_to_read(timeline: Timeline) -> bool:
    """Whether a frame can afford `sightings_of`, because few entries are unread."""
    return len(timeline) - sightings_of(timeline, 0).entries_read <= _ENTRIES_AT_A_TIME


def read_on(timeline: Timeline) -> bool:
    """Reads a little more of a long log. True if the rest is now quick to read."""
    if is_quick_to_read(timeline):
        return False
    sightings_of(timeline, sightings_of(timeline, 0).entries_read + _ENTRIES_AT_A_TIME)
    return is_quick_to_read(timeline)


def other_labels(timeline: Timeline, position: int | None = None) -> dict[str, str]:
    """The players' labels that differ from the GM's, such as `{"m3": "m1"}`."""
    cast = sightings_of(timeline).at(len(timeline) if position is None else position)
    return {
        label: sighting.label
        for label, sighting in cast.shown.items()
        if sighting.label != label
    }
