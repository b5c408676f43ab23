"""A save that is open: its latest state, its lock, and adding to its log."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from tracker.core.errors import Refusal
from tracker.core.scene import Scene, Tables
from tracker.core.state import State
from tracker.engine.corrections import Revision
from tracker.engine.entry import ROOT, Entry
from tracker.engine.timeline import Timeline
from tracker.files.library import OwnPresets
from tracker.files.places import tables_file
from tracker.operating_system.processes import user_name
from tracker.store.save import Save

if TYPE_CHECKING:
    from tracker.files.library import Library

# Seconds that a seat waits for a lock. A whole table may be ahead of it.
SEAT_PATIENCE = 120.0


class Moment(NamedTuple):
    """A head that the fight once had."""

    node: int
    generation: int


class OpenSave:
    """What every command works on. `Fight` adds the commands."""

    def __init__(self, path: Path, *, writable: bool = True) -> None:
        self.path = path
        self.save = Save(path, writable=writable)
        self.system = self.save.system
        self.timeline = Timeline(self.save)
        self._generation = self.save.generation
        self._holds_lock = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.save.close()

    @property
    def title(self) -> str:
        return self.path.stem

    @property
    def head(self) -> int:
        return self.timeline.node(len(self.timeline))

    @property
    def state(self) -> State:
        return self.timeline.state_of(self.head)

    @property
    def read_only(self) -> str:
        """Why the save cannot be written, if it cannot."""
        return self.save.read_only

    @property
    def last_number(self) -> int:
        """The highest entry number so far, undone entries included."""
        return self.save.next_number - 1

    @property
    def seed(self) -> str:
        """It moves on with every record, so no restart or undo repeats the dice."""
        return self.save.seed

    @cached_property
    def library(self) -> "Library":
        from tracker.files.library import Library

        return Library(self.system)

    @cached_property
    def tables(self) -> Tables:
        if not os.path.exists(tables_file()):
            return {}
        from tracker.files.tables import read_tables

        return read_tables(tables_file())

    @cached_property
    def presets(self) -> OwnPresets:
        return OwnPresets(lambda: self.library.presets())

    def scene(self) -> Scene[Any]:
        return Scene(self.system, self.state, self.tables, presets=self.presets)

    def trouble(self) -> str:
        """Two words, such as "save deleted", while the file lacks this fight."""
        return self.save.trouble()

    def copy_to(self, path: Path) -> None:
        """The fight as it is here, whatever has become of its file."""
        self.save.copy_to(path)

    def log_as_it_stands(self, *, one_pass: bool = False) -> Timeline:
        """It stays so whatever befalls the fight, and another thread may read it."""
        return self.timeline.copy(self.save.pinned(), one_pass=one_pass)

    def _follow(self) -> None:
        if self._generation != self.save.generation:
            self._generation = self.save.generation
            self.timeline = Timeline(self.save)
        self.timeline.follow()

    def refresh(self) -> bool:
        """Takes in what others have written, and says whether there was anything."""
        if self._holds_lock or not self.save.refresh():
            return False
        self._follow()
        return True

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other writers out, with the state up to date. It may be nested."""
        if self._holds_lock:
            yield
            return
        with self.save.locked():
            self._holds_lock = True
            try:
                self._follow()
                yield
            finally:
                self._holds_lock = False

    def wait_longer_for_lock(self) -> None:
        """A seat's command waits its turn, where the GM's would soon be refused."""
        self.save.journal.lock_patience = SEAT_PATIENCE

    def has_moved_on(self, seen: int) -> bool:
        """Whether there has been any play since `seen` was the head."""
        return not self.save.only_talk_since(seen)

    def add(self, entry: Entry, state: State, *, talk: bool = False) -> None:
        """Adds an entry, which leads to `state`. Call it while `locked`."""
        node = self.save.add(entry, state, len(self.timeline) + 1, talk=talk)
        self.timeline.remember(node, state)
        self.timeline.follow()

    def rewrite(self, first: int, revisions: Iterable[Revision], note: str) -> None:
        """Replaces the log from the position `first` on. Call it while `locked`.

        Whatever the revisions stop short of is kept, and so are its states.
        """
        rewrite = self.save.rewrite(self.timeline.node(first - 1), first - 1)
        old_nodes = iter(self.timeline.nodes[first - 1 :])
        for revision in revisions:
            if revision.same:
                rewrite.keep(next(old_nodes), revision.state)
                continue
            rewrite.add(revision.new, revision.state)
            if revision.old is not None:
                next(old_nodes)
        rewrite.keep_rest(old_nodes)
        rewrite.commit(note)
        self.timeline.follow()

    # The mark of play by post

    @property
    def moment(self) -> Moment:
        return Moment(self.head, self._generation)

    @property
    def posts_made(self) -> int:
        return len(self.save.index.marks)

    @property
    def post_format(self) -> str:
        """That of the last post, if there was one."""
        mark = self.save.mark
        return mark.format if mark else ""

    def last_posted(self, back: int = 0) -> int:
        """The head at the last mark, or so many marks before that."""
        mark = self.save.earlier_mark(back)
        return mark.node if mark else ROOT

    def mark_posted(self, moment: Moment, format: str) -> None:
        """What others have played since `moment` is left for the next post."""
        with self.locked():
            if moment.generation != self._generation:
                raise Refusal("the save was replaced, so the mark stays: post again")
            mark = self.save.mark
            if not mark or (mark.node, mark.format) != (moment.node, format):
                self.save.set_mark(by=user_name(), format=format, node=moment.node)
