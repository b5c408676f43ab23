"""The feed: a file that holds only what players may see, for another account to watch.

`FeedWriter` keeps the file current, and `follow_feed` reads it for `tracker watch`.
"""

import os
import stat
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from threading import Event, Thread

from pydantic import ValidationError

from tracker.core.errors import Inaccessible, Refusal
from tracker.fight import Fight
from tracker.fight.players.filter import PlayerFilter, PlayerView
from tracker.garbage import collect_seldom
from tracker.hosting.public_file import PublicFile, is_abandoned
from tracker.hosting.shared_page import (
    PAGE_SIGNATURE,
    as_stopped,
    follow_as_page,
    is_page,
)
from tracker.hosting.table import Follower
from tracker.operating_system.files import read_replaceable
from tracker.operating_system.processes import become_background_worker

_POLL_SECONDS = 0.03
_MAX_FEED_BYTES = 8 * 1024 * 1024
_WIDEST_COLUMN = 200
_SIGNATURE = b'{"tracker":"feed"'

# A function to poll. It returns the players' view if that has changed, or else None.
ViewSource = Callable[[], PlayerView | None]


def is_feed(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            return read_replaceable(path, len(_SIGNATURE)) == _SIGNATURE
    return False


def follow_fight(fight: Fight, table: Follower | None = None) -> ViewSource:
    """Returns a source of the players' view that reads the save itself."""
    shown: PlayerView | None = None
    follower = table or Follower(fight.path)

    def poll() -> PlayerView | None:
        nonlocal shown
        changed = fight.refresh()
        follower.refresh()
        waiting_for = fight.waiting_for()
        status = (waiting_for, follower.gm_away)
        if shown and not changed and status == (shown.waiting_for, shown.gm_away):
            return None
        players = PlayerFilter(fight.system, fight.timeline)
        view = players.view(fight.players_title, waiting_for=waiting_for)
        view = view.model_copy(update={"gm_away": follower.gm_away})
        # Rewriting an unchanged view would show players when someone hidden acts.
        if view == shown:
            return None
        shown = view
        return view

    return poll


def _read_feed(path: Path) -> PlayerView | None:
    """Returns the view in a feed, or None if the file is not a valid feed.

    Another account may have written the file, so its sizes are bounded.
    """
    data = read_replaceable(path, _MAX_FEED_BYTES)
    try:
        view = PlayerView.model_validate_json(data)
    except ValidationError:
        return None
    fits = all(0 <= column.width <= _WIDEST_COLUMN for column in view.columns)
    return view if fits else None


def follow_feed(path: Path) -> ViewSource:
    """Returns a source of the view in a feed file, which need not exist yet."""
    seen: tuple[int, ...] = ()
    view: PlayerView | None = None

    def poll() -> PlayerView | None:
        nonlocal seen, view
        try:
            status = path.stat()
            abandoned = stat.S_ISREG(status.st_mode) and is_abandoned(path)
            stamp = (status.st_ino, status.st_mtime_ns, status.st_size, abandoned)
            changed = stamp != seen
            if changed:
                view = _read_feed(path) if stat.S_ISREG(status.st_mode) else None
                seen = stamp
        except OSError as error:
            seen = ()
            if view is None and isinstance(error, FileNotFoundError):
                return None
            raise Inaccessible("read the feed", path, error.strerror) from None
        if view is None:
            raise Refusal(f"{path} is not a feed that this version of tracker reads")
        # A feed from release 1.0 is never locked, and lacks this field.
        if changed and abandoned and "gm_away" in view.model_fields_set:
            return view.model_copy(update={"gm_away": True})
        return view if changed else None

    return poll


def _follow_as_json(fight: Fight, table: Follower) -> Callable[[], bytes | None]:
    source = follow_fight(fight, table)

    def poll() -> bytes | None:
        view = source()
        return view.model_dump_json().encode() if view else None

    return poll


class FeedWriter:
    """Keeps a feed current with a save: a web page if named `.html`, or else JSON."""

    def __init__(self, save: Path, feed: Path) -> None:
        self.feed = feed
        with ExitStack() as opened:
            fight = opened.enter_context(Fight(save, writable=False))
            self._table = Follower(save)
            follow = follow_as_page if is_page(feed) else _follow_as_json
            self._source = follow(fight, self._table)
            self._written = b""
            signature = PAGE_SIGNATURE if is_page(feed) else _SIGNATURE
            self._file = PublicFile(feed, signature=signature)
            opened.callback(self._file.close)
            self.update()
            self.close = opened.pop_all().close

    def update(self) -> None:
        latest = self._source()
        if latest is not None:
            self._written = latest
        # Take the feed back if another of the GM's screens wrote it last and has quit.
        if latest is not None or is_abandoned(self.feed):
            self._file.replace(self._written)

    def _say_that_it_has_stopped(self) -> None:
        with suppress(Refusal):  # a second error would hide the first
            self._file.replace(as_stopped(self._written))

    def run(self, stop: Event) -> None:
        """Updates the feed until `stop` is set, and then closes it."""
        with closing(self), ExitStack() as at_the_end:
            if is_page(self.feed):
                at_the_end.callback(self._say_that_it_has_stopped)
            while not stop.wait(_POLL_SECONDS):
                self.update()
            self._table.look()
            self.update()


def _stop_when_input_ends(stop: Event) -> None:
    os.read(sys.stdin.fileno(), 1)
    stop.set()


def _write_page(save: str, page: str) -> int:
    """The worker that `PageProcess` starts, as `python -m tracker.hosting.feed`."""
    become_background_worker()
    collect_seldom()
    stop = Event()
    Thread(target=_stop_when_input_ends, args=(stop,), daemon=True).start()
    try:
        FeedWriter(Path(save), Path(page)).run(stop)
    except Refusal as refusal:
        sys.stdout.buffer.write(str(refusal).encode(errors="replace"))
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(_write_page(*sys.argv[1:]))
