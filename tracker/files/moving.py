"""Moves our files out of a folder that others use too, and leaves links behind.

Each move is one rename, made under a lock. The link that takes the old name is made
beforehand under another, so the next run can finish a move that was interrupted.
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
_WAITING_NAME = 50  # characters of a name that its waiting link has
_RENAMED = re.compile(r"-old(-[0-9]+)?(?=\.[^.]+$)")


class Move(NamedTuple):
    """A file or folder. `is_ours` judges a file; a folder is ours if it holds one."""

    old: Path
    new: Path
    is_ours: Callable[[Path], bool]
    renames: bool = False  # a file whose name is taken moves under a free one

    @property
    def waiting_link(self) -> Path:
        return self.old.with_name(f".{self.old.name[:_WAITING_NAME]}.moving")

    def holds_ours(self) -> bool:
        if not self.old.is_dir():
            return self.old.is_file() and self.is_ours(self.old)
        return any(self.is_ours(path) for path in self.old.rglob("*"))

    @property
    def place(self) -> Path:
        """Where it is, which is the old place if it could not be moved."""
        with suppress(OSError):
            if not os.path.lexists(self.new) and self.holds_ours():
                return self.old
        return self.new


def _outstanding(move: Move) -> Iterator[Move]:
    """What is left to do. Where both places are taken, folders merge."""
    if os.path.realpath(move.old) == os.path.realpath(move.new):
        return
    if (
        move.renames
        and move.old.is_symlink()
        and _leads_into(move.old, move.new.parent)
    ):
        return
    if not os.path.lexists(move.old):
        if move.waiting_link.is_symlink() and os.path.lexists(move.new):
            yield move
    elif not os.path.lexists(move.new):
        if move.holds_ours():
            yield move
    elif move.old.is_dir() and move.new.is_dir() and not _is_users_link(move.old):
        names = {_moving_name(path) for path in move.old.iterdir()}
        for name in sorted(names):
            part = move._replace(old=move.old / name, new=move.new / name)
            yield from _outstanding(part)
    elif move.renames and _is_a_listed_file(move.old) and move.holds_ours():
        yield from _outstanding(move._replace(new=_free_place(move)))


def _leads_into(link: Path, folder: Path) -> bool:
    return Path(os.path.realpath(link)).parent == Path(os.path.realpath(folder))


def _is_a_listed_file(path: Path) -> bool:
    """A hidden file, such as a lock, means nothing under another name."""
    return path.is_file() and not path.name.startswith(".")


def _free_place(move: Move) -> Path:
    """`ambush-old.msgpack`, or else `ambush-old-2.msgpack`, and so on.

    A name that already links to the old file is its place, from an earlier run.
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
    """`ambush.msgpack` for `ambush-old.msgpack`."""
    return _RENAMED.sub("", name)


def _moving_name(path: Path) -> str:
    """A file's own name or, for a waiting link, the old name of what is being moved."""
    if not (path.name.endswith(".moving") and path.is_symlink()):
        return path.name
    name = path.name.removeprefix(".").removesuffix(".moving")
    return name if len(name) < _WAITING_NAME else path.readlink().name


def _is_users_link(old: Path) -> bool:
    """Whoever keeps these in a synced folder or a repository wants them left there."""
    return old.is_symlink() or old.parent.is_symlink()


def _link(name: Path, *, to: Path) -> None:
    target = os.path.relpath(to.parent.resolve() / to.name, name.parent.resolve())
    name.symlink_to(target, target_is_directory=to.is_dir())


def _carry_out(move: Move) -> None:
    if _is_users_link(move.old):
        _link(move.new, to=move.old.resolve())
        return
    if os.path.lexists(move.old):
        move.waiting_link.unlink(missing_ok=True)
        _link(move.waiting_link, to=move.new)
        sync_folder(move.old.parent)
        try:
            move.old.rename(move.new)
        except OSError as error:
            move.waiting_link.unlink()
            if error.errno == errno.EXDEV:  # another disk: a copy could be cut short
                _link(move.new, to=move.old)
            raise
        sync_folder(move.new.parent)
    move.waiting_link.rename(move.old)


def move_all(moves: Sequence[Move]) -> None:
    """Whatever cannot be moved stays where it is, and is tried again next time."""
    for move in moves:
        with suppress(OSError, Refusal):
            if _may_need_moving(move):
                _move_under_lock(move)


def _may_need_moving(move: Move) -> bool:
    """Without the lock, another program's move can hide from `_outstanding`."""
    return any(_outstanding(move)) or move.waiting_link.is_symlink()


def _move_under_lock(move: Move) -> None:
    make_folder(move.new.parent)
    lock_file = move.new.parent / ".moving-lock"
    lock_file.touch(mode=0o600)
    with lock(lock_file, patience=_LOCK_PATIENCE):
        # Another program may have done some of it meanwhile.
        for part in list(_outstanding(move)):
            _carry_out(part)
