"""Campaigns: what one fight hands to the next, and which fights are behind.

There is no campaign file. Each save has a `Link` to the fight that its party came from,
and `Campaigns` follows those links over a `Summary` of each save. Nothing here writes a
save: `carrying.py` does that.
"""

from __future__ import annotations

import json
import os
import time
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple
from weakref import WeakKeyDictionary

from pydantic import TypeAdapter, ValidationError

from tracker.core.carrying import FOLLOWS, Link
from tracker.core.commands import Command
from tracker.core.concentration import apart_from_the_rest
from tracker.core.errors import Refusal, listing
from tracker.core.scene import Scene
from tracker.core.sides import outcome, still_fights
from tracker.core.state import PARTY, Combatant, State
from tracker.core.system import RuleSystem
from tracker.core.values import Frozen
from tracker.engine.answer_book import Sources
from tracker.engine.answers import resolve
from tracker.engine.entry import Entry
from tracker.engine.systems import load_system
from tracker.engine.timeline import Timeline
from tracker.files.places import state_folder
from tracker.files.sheet_writing import written_sections
from tracker.store.disk import replace_file
from tracker.store.folder import SUFFIX, last_changed
from tracker.store.journal import fight_identity
from tracker.store.records import FORMAT, UNREADABLE, timestamp
from tracker.store.save import Save
from tracker.store.tree import Tree, record_of

if TYPE_CHECKING:
    from tracker.fight.fight import Fight


# The party that is handed over, and the entry with which it arrives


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


# A summary of each save


Stage = Literal["prepared", "running", "over"]


def stage(state: State) -> Stage:
    if not state.round:
        return "prepared"
    standing = {who.side for who in state.fighters() if still_fights(who)}
    return "running" if len(standing) > 1 or state.coming else "over"


class Summary(Frozen):
    """A fight as a list shows it. A fight that does not open has a `problem`."""

    path: Path
    changed: float = 0
    system: str = ""
    round: int = 0
    party: tuple[str, ...] = ()  # the characters' names
    foes: tuple[str, ...] = ()  # one name for each kind
    problem: str = ""
    stage: Stage | None = None
    outcome: str = ""  # once it is over: "The party won"
    identity: str = ""
    link: Link | None = None
    fingerprint: str = ""  # of the party that it would hand over
    version: int = 0  # of the game that took the fingerprint
    stamp: tuple[int, ...] = ()  # of the file that was read

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def when(self) -> str:
        return time.strftime("%Y-%m-%d %H:%M", time.localtime(timestamp(self.changed)))

    @property
    def progress(self) -> str:
        """The stage in words: "prepared", "round 3" or "the party won"."""
        running = f"round {self.round}" if self.round else "prepared"
        return self.outcome[:1].lower() + self.outcome[1:] or running

    @property
    def cast(self) -> str:
        return listing(self.party, 4) or "no party"

    @property
    def depth(self) -> int:
        return self.link.depth if self.link else 0


def _summary_of(path: Path, save: Save, timeline: Timeline, state: State) -> Summary:
    found = arrival_in(timeline)
    foes = (
        who.kind for who in state.with_reinforcements().fighters() if who.side != PARTY
    )
    return Summary(
        path=path,
        changed=last_changed(path),
        system=save.system.name,
        round=state.round,
        party=tuple(who.name for who in state.in_order() if who.side == PARTY),
        foes=tuple(dict.fromkeys(foes)),
        stage=stage(state),
        outcome=outcome(state) if stage(state) == "over" else "",
        identity=save.header.identity,
        link=found.link if found else None,
        fingerprint=fingerprint(save.system, state),
        version=save.system.version,
    )


def link_to(earlier: Save, log: Timeline, follower: Path) -> Link:
    """The link by which the save at `follower` finds `earlier`, whose log is `log`."""
    path = earlier.path.parent.resolve() / earlier.path.name
    with suppress(ValueError):  # on Windows, no path leads to another drive
        path = Path(os.path.relpath(path, follower.parent.resolve()))
    before = arrival_in(log)
    depth = before.link.depth if before else 0
    text = path.as_posix().encode(errors="replace").decode()
    return Link(identity=earlier.header.identity, path=text, depth=depth + 1)


def summarize(path: Path) -> Summary:
    """Reads one save. `Campaigns.summary` is quicker, because it remembers."""
    try:
        with Save(path, writable=False) as save:
            timeline = Timeline(save.tree, one_pass=True)
            return _summary_of(path, save, timeline, timeline.state(len(timeline)))
    except Refusal as refusal:
        problem = refusal.cause
    except UNREADABLE:
        problem = "is damaged: tracker verify says where"
    found = None
    with suppress(Refusal, *UNREADABLE), Save(path, salvage=True) as save:
        found = arrival_in(Timeline(save.tree))
    return Summary(
        path=path,
        changed=last_changed(path),
        problem=problem,
        identity=fight_identity(path),
        link=found.link if found else None,
    )


class _Cache:
    """The summaries of one folder's saves, kept in a file that may be deleted."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._adapter = TypeAdapter(list[Summary])
        self._stored: list[Summary] = []
        with suppress(OSError, ValueError):
            self._stored = self._adapter.validate_json(file.read_bytes())
        self._known = {summary.path: summary for summary in self._stored}

    def summary(self, path: Path) -> Summary:
        stamp: tuple[int, ...] = ()
        with suppress(OSError, ValueError, Refusal):
            status = path.stat()
            stamp = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
            known = self._known.get(path)
            if known and known.stamp == stamp:
                return known
        summary = self._known[path] = summarize(path).but(stamp=stamp)
        return summary

    def keep(self, summaries: list[Summary]) -> None:
        readable = [summary for summary in summaries if not summary.problem]
        if readable != self._stored:
            self._stored = readable
            with suppress(Refusal, ValueError):
                replace_file(self._file, self._adapter.dump_json(readable).decode())


@cache
def _cache_for(folder: Path, state: Path) -> _Cache:
    name = sha256(bytes(folder)).hexdigest()[:16]
    return _Cache(state / "summaries" / f"{FORMAT}-{name}.json")


def _real_path(folder: Path) -> Path:
    return Path(os.path.realpath(folder))  # `resolve` raises on a loop of links


class Campaigns:
    """The fights of some folders, and the links between them, at one moment.

    Saves are read when they are first asked for, and only if they have changed since
    any earlier run. Make a new object to look again.
    """

    def __init__(self, *folders: Path) -> None:
        self._real: Callable[[Path], Path] = cache(_real_path)
        self._folders = list(dict.fromkeys(map(self._real, folders)))
        self._state_folder = state_folder()
        self._summaries: dict[Path, Summary] = {}
        self._open: dict[Path, Callable[[], Summary]] = {}  # none, or one
        self._listed: dict[Path, list[Summary]] = {}

    @classmethod
    def around(
        cls, fight: Fight, *folders: Path, state: State | None = None
    ) -> Campaigns:
        """The campaigns near an open fight, which is not read again from its file.

        With `state`, they are as if the fight had that. Another thread may use them.
        """
        campaigns = cls(fight.path.parent, *folders)
        path = campaigns._located(fight.path)
        log = fight.log_as_it_stands()
        campaigns._open[path] = partial(
            _summary_of, path, fight.save, log, state or fight.state
        )
        return campaigns

    def _located(self, path: Path) -> Path:
        return self._real(path.parent) / path.name

    def summary(self, path: Path) -> Summary:
        path = self._located(path)
        if path not in self._summaries:
            kept = partial(_cache_for(path.parent, self._state_folder).summary, path)
            self._summaries[path] = self._open.get(path, kept)()
        return self._summaries[path]

    def _others_in(self, folder: Path) -> list[Summary]:
        """Every save in a folder, except that of the open fight."""
        if folder not in self._listed:
            paths = []
            with suppress(OSError):
                paths = sorted(folder.glob(f"*{SUFFIX}"))
            self._listed[folder] = [
                self.summary(x) for x in paths if x not in self._open
            ]
            _cache_for(folder, self._state_folder).keep(self._listed[folder])
        return self._listed[folder]

    @cached_property
    def fights(self) -> list[Summary]:
        """Every save in the folders but the open fight, the latest changed first."""
        found = (each for folder in self._folders for each in self._others_in(folder))
        return sorted(found, key=lambda fight: fight.changed, reverse=True)

    # Following the links

    def _source(self, fight: Summary) -> Summary | None:
        """The save that a fight's link points to, even if it is damaged.

        Copies share an identity. The one with the name in the link is meant. If that is
        gone or damaged, the longest stands in, such as the renamed or recovered save.
        """
        link = fight.link
        if link is None:
            return None
        named = self._located(fight.path.parent / link.path)
        if os.path.isfile(named) and named != fight.path:
            source = self.summary(named)
            if source.identity == link.identity and not source.problem:
                return source
        folders = dict.fromkeys((named.parent, fight.path.parent))
        near = [each for folder in folders for each in self._others_in(folder)]
        near += [self.summary(path) for path in self._open if path.parent in folders]
        copies = [
            each
            for each in near
            if each.identity == link.identity
            or (each.path == named and not each.identity)
        ]
        copies = [each for each in copies if each.path != fight.path]
        return max(copies, key=partial(_likeness, link), default=None)

    def earlier(self, fight: Summary) -> Summary | None:
        """The fight that this one follows. None if that is missing or damaged."""
        source = self._source(fight)
        return None if source is None or source.problem else source

    def gap(self, fight: Summary) -> str:
        """Why the fight that this one follows cannot be read. Usually empty."""
        if fight.link is None or self.earlier(fight):
            return ""
        source = self._source(fight)
        if source:
            return f"{fight.name} follows {source.name}, which {source.problem}"
        return f"{fight.name} follows {fight.link.name}, whose save is missing"

    def has_whole_copy(self, fight: Summary) -> bool:
        """Whether a damaged fight has been recovered, or has a copy that opens."""
        copies = (each for each in self.fights if each.identity == fight.identity)
        return any(not copy.problem for copy in copies)

    @cached_property
    def _by_source(self) -> dict[str, list[Summary]]:
        followers: dict[str, list[Summary]] = {}
        for fight in self.fights:
            if fight.link:
                followers.setdefault(fight.link.identity, []).append(fight)
        return followers

    def later(self, fight: Summary) -> list[Summary]:
        """The fights that follow `fight` directly, the latest changed first."""
        candidates = self._by_source.get(fight.identity, [])
        sources = ((each, self.earlier(each)) for each in candidates)
        return [
            each for each, source in sources if source and source.path == fight.path
        ]

    def leading_to(self, fight: Summary) -> list[Summary]:
        """The campaign from its first fight up to this one."""
        found = {fight.path: fight}
        while (earlier := self.earlier(fight)) and earlier.path not in found:
            fight = found[earlier.path] = earlier
        return list(reversed(found.values()))

    def onward(self, fight: Summary) -> Iterator[Summary]:
        """This fight and all later ones on any branch, each after its earlier one."""
        seen = set()
        waiting = [fight]
        while waiting:
            fight = waiting.pop()
            if fight.path not in seen:
                seen.add(fight.path)
                yield fight
                waiting += reversed(self.later(fight))

    def line(self, fight: Summary) -> list[Summary]:
        """The campaign up to this fight, and on along the branch last played."""
        last = max(
            self.onward(fight), key=lambda each: (not self.later(each), each.changed)
        )
        return self.leading_to(last)

    # Being behind

    def is_behind(self, fight: Summary) -> bool:
        """Whether the earlier fight would now hand over another party than it did."""
        earlier = self.earlier(fight)
        if not (earlier and fight.link):
            return False
        if earlier.fingerprint == fight.link.fingerprint:
            return False
        with suppress(Refusal):  # the earlier fight's game may be uninstalled
            if earlier.version != load_system(earlier.system).version:
                earlier = summarize(earlier.path)  # remembered from before an upgrade
        return earlier.fingerprint != fight.link.fingerprint

    def behind_up_to(self, path: Path) -> list[Summary]:
        """The fights that are behind, of this one and those that lead to it."""
        return list(filter(self.is_behind, self.leading_to(self.summary(path))))

    def behind_after(self, fight: Fight) -> list[Summary]:
        """The fights that follow the open fight directly, and are behind it."""
        if fight.identity not in self._by_source:
            return []  # the usual case, which costs no summary of the open fight
        return list(filter(self.is_behind, self.later(self.summary(fight.path))))


def _likeness(link: Link, copy: Summary) -> tuple[object, ...]:
    size = 0
    with suppress(OSError):
        size = copy.path.stat().st_size
    return (
        not copy.problem,
        copy.depth + 1 == link.depth,
        size,
        -len(copy.name),
        copy.name,
    )


def behind_words(names: Sequence[str]) -> str:
    return f"{listing(names, 3)} {'are' if names[1:] else 'is'} behind"
