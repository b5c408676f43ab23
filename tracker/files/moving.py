"""Moves what release 1.0 stored out of a folder that another program uses too.

Each move is one rename under a lock, so an interruption loses nothing and the next run
moves the rest. Nothing is left at the old path. Links that release 1.1 left there are
ignored.
"""

import errno
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from tracker.core.errors import Refusal
from tracker.operating_system.files import lock, sync_folder
from tracker.store.disk import make_folder

_LOCK_PATIENCE = 10.0
_RENAMED = re.compile(r"-old(-[0-9]+)?(?=\.[^.]+$)")


class Move(NamedTuple):
    """A file or folder to move. A folder is moved if `is_ours` accepts a file in it."""

    old: Path
    new: Path
    is_ours: Callable[[Path], bool]
    renames: bool = False  # a file whose name is taken moves under a free one

    def holds_ours(self) -> bool:
        if not self.old.is_dir():
            return self.old.is_file() and self.is_ours(self.old)
        return any(self.is_ours(path) for path in self.old.rglob("*"))

    @property
    def place(self) -> Path:
        """The new path, or the old one if the move has failed."""
        with suppress(OSError):
            if not os.path.lexists(self.new) and self.holds_ours():
                return self.old
        return self.new


def _outstanding(move: Move) -> Iterator[Move]:
    """Yields the renames still to make. Two folders of one name merge file by file."""
    if os.path.realpath(move.old) == os.path.realpath(move.new):
        return
    if (
        move.renames
        and move.old.is_symlink()
        and _leads_into(move.old, move.new.parent)
    ):
        return
    if not os.path.lexists(move.new):
        if move.holds_ours():
            yield move
    elif move.old.is_dir() and move.new.is_dir() and not is_users_link(move.old):
        for path in sorted(move.old.iterdir()):
            part = move._replace(old=path, new=move.new / path.name)
            yield from _outstanding(part)
    elif move.renames and _is_a_listed_file(move.old) and move.holds_ours():
        yield from _outstanding(move._replace(new=_free_place(move)))


def _leads_into(link: Path, folder: Path) -> bool:
    return Path(os.path.realpath(link)).parent == Path(os.path.realpath(folder))


def _is_a_listed_file(path: Path) -> bool:
    """Whether `path` is a visible file. A hidden one is never renamed."""
    return path.is_file() and not path.name.startswith(".")


def _free_place(move: Move) -> Path:
    """Returns `ambush-old.msgpack`, or else `ambush-old-2.msgpack`, and so on.

    If one of those names already links to the old file, that name is returned.
    """
    endings = ("-old" if number == 1 else f"-old-{number}" for number in count(1))
    places = (move.new.with_stem(move.new.stem + ending) for ending in endings)
    old = os.path.realpath(move.old)
    return next(
        place
        for place in places
        if os.path.realpath(place) == old
        or not (os.path.lexists(place) or os.path.lexists(move.old.parent / place.name))
    )


def name_before_moving(name: str) -> str:
    """Returns `ambush.msgpack` for `ambush-old.msgpack`."""
    return _RENAMED.sub("", name)


def is_users_link(old: Path) -> bool:
    """Whether the user has linked `old` elsewhere, as to a synced folder."""
    return old.is_symlink() or old.parent.is_symlink()


def _link(name: Path, *, to: Path) -> None:
    target = os.path.relpath(to.parent.resolve() / to.name, name.parent.resolve())
    name.symlink_to(target, target_is_directory=to.is_dir())


def _carry_out(move: Move) -> None:
    """Renames the file or folder. One that must stay gets a link at the new path."""
    if is_users_link(move.old):
        _link(move.new, to=move.old.resolve())
        return
    try:
        move.old.rename(move.new)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        _link(move.new, to=move.old)  # a copy to another disk could be cut short
    sync_folder(move.new.parent)


def move_all(moves: Sequence[Move]) -> None:
    """Makes every move that it can. One that fails is tried again on the next run."""
    for move in moves:
        with suppress(OSError, Refusal):
            if any(_outstanding(move)):
                _move_under_lock(move)


def _move_under_lock(move: Move) -> None:
    make_folder(move.new.parent)
    lock_file = move.new.parent / ".moving-lock"
    with lock(lock_file, patience=_LOCK_PATIENCE):
        # Another program may have done some of it meanwhile.
        for part in list(_outstanding(move)):
            _carry_out(part)
