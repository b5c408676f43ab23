"""The feed: a file that holds only what players may see, for others to follow.

A feed is JSON for `tracker watch` or, if its name ends in `.html`, the players' replay
page. A `FeedWriter` keeps it current. The GM's screen runs one in a `FeedProcess`.
"""

import os
import re
import stat
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing, suppress
from functools import partial
from html import escape
from pathlib import Path

from pydantic import ValidationError

from tracker.core.errors import Inaccessible, Refusal
from tracker.core.text import clean
from tracker.fight import Fight
from tracker.fight.players.filter import PlayerFilter, PlayerView
from tracker.garbage import collect_seldom
from tracker.hosting.table import Follower
from tracker.operating_system import WINDOWS
from tracker.operating_system.files import (
    NO_LINKS,
    RAW_BYTES,
    HeldFolder,
    file_name_fault,
    is_held,
    let_all_read,
    read_replaceable,
    replacing,
    write_and_hold,
)
from tracker.operating_system.processes import (
    ChildProcess,
    become_background_worker,
    input_lines,
    polled,
)

POLL_SECONDS = 0.03
_SECONDS_TO_STOP = 0.5
# A page is written this often at least, so that `follow.js` can tell a quiet fight from
# a writer that was killed.
_HEARTBEAT_SECONDS = 60
_NEWS = re.compile(rb'(<span id="news" role="status")[^<]*')
_MAX_FEED_BYTES = 8 * 1024 * 1024
_WIDEST_COLUMN = 200
_SIGNATURE = b'{"tracker":"feed"'
# An exported page starts differently, so sharing never replaces one.
_PAGE_SIGNATURE = b'<!DOCTYPE html>\n<html lang="en" data-shared'

# A function to poll. It returns the players' view if that has changed, or else None.
ViewSource = Callable[[], PlayerView | None]


def is_page(feed: Path) -> bool:
    return feed.suffix.lower() in (".html", ".htm")


def how_to_follow(feed: Path) -> str:
    if is_page(feed):
        return f"Players open in a browser: {feed.absolute()}"
    return f"Players run: tracker watch {feed.absolute()}"


# Reading


def is_abandoned(path: Path) -> bool:
    """Whether the process that wrote this file has ended. Always False on Windows."""
    if WINDOWS:
        return False
    try:
        with open(os.open(path, os.O_RDONLY | RAW_BYTES), "rb") as file:
            if is_held(file.fileno()):
                return False
            # A living writer unlocks a file too, once it has replaced that file.
            return os.path.samestat(os.fstat(file.fileno()), path.stat())
    except OSError:
        return False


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
        view = players.view(fight.title, waiting_for=waiting_for)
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


# Writing


def _hold(folder: Path) -> HeldFolder:
    try:
        return HeldFolder(folder)
    except OSError as error:
        real = folder.resolve()
        if real != Path(os.path.abspath(folder)):
            raise Refusal(
                f"{folder} goes through a symbolic link: name {real} instead"
            ) from None
        raise Refusal(f"cannot write a feed in {folder}: {error.strerror}") from None


class _FeedFile:
    """A file that all may read, in a folder that someone else may own.

    No symbolic link is followed, and an existing file is replaced only if it is empty
    or is a feed of the same kind.
    """

    def __init__(self, path: Path) -> None:
        fault = file_name_fault(path.name)
        if fault:
            raise Refusal(f"cannot write the feed {path}: {fault}")
        self.path = path
        self._signature = _PAGE_SIGNATURE if is_page(path) else _SIGNATURE
        self._folder = _hold(path.parent)
        self._kept = ExitStack()  # keeps the latest file locked: see `is_abandoned`

    def close(self) -> None:
        self._kept.close()
        self._folder.close()

    def _open(self, name: str, flags: int) -> int:
        flags |= NO_LINKS | RAW_BYTES
        entry = self._folder.entry(name)
        return os.open(entry, flags, mode=0o600, dir_fd=self._folder.descriptor)

    def _refuse_to_replace_another_file(self) -> None:
        entry = self._folder.entry(self.path.name)
        try:
            mode = os.lstat(entry, dir_fd=self._folder.descriptor).st_mode
        except FileNotFoundError:
            return
        if stat.S_ISLNK(mode):
            raise Refusal(
                f"{self.path} is a symbolic link, which a feed never follows: remove it"
            )
        if stat.S_ISREG(mode):
            with open(self._open(self.path.name, os.O_RDONLY), "rb") as file:
                if file.read(len(self._signature)) in (b"", self._signature):
                    return
        raise Refusal(f"{self.path} exists and is not a feed: choose another name")

    def check(self) -> None:
        """Raises now what `replace` would raise. Creates a missing file, empty."""
        try:
            self._refuse_to_replace_another_file()
        except OSError as error:
            raise self._cannot_write(error) from None
        if not self.path.exists():
            self.replace(b"")

    def _cannot_write(self, error: OSError) -> Refusal:
        return Refusal(f"cannot write the feed {self.path}: {error.strerror}")

    def replace(self, data: bytes) -> None:
        """Replaces the contents. A reader gets all of the old or all of the new."""
        folder = self._folder
        target = Path(folder.entry(self.path.name))
        kept = ExitStack()
        try:
            self._refuse_to_replace_another_file()
            with replacing(target, folder.descriptor) as (descriptor, new):
                let_all_read(descriptor)
                write_and_hold(
                    descriptor, data, partial(self._open, new.name, os.O_RDONLY)
                )
                if not WINDOWS:  # Windows cannot rename a file that is open
                    kept.callback(os.close, os.dup(descriptor))
        except OSError as error:
            kept.close()
            raise self._cannot_write(error) from None
        self._kept.close()
        self._kept = kept


def _follow_as_json(fight: Fight, table: Follower) -> Callable[[], bytes | None]:
    source = follow_fight(fight, table)

    def poll() -> bytes | None:
        view = source()
        return view.model_dump_json().encode() if view else None

    return poll


def _with_news(page: bytes, news: str, *, is_last: bool = False) -> bytes:
    """Sets a page's status, such as "Live", and its time of writing."""
    written = "" if is_last else f' data-written="{time.time():.0f}"'
    status = f"{written}>{escape(clean(news))}".encode("ascii", "xmlcharrefreplace")
    return _NEWS.sub(lambda found: found[1] + status, page, count=1)


def _status(fight: Fight, table: Follower) -> str:
    if table.gm_away:
        return "The GM is away"
    waiting_for = fight.waiting_for()
    return f"Waiting for {waiting_for}" if waiting_for else "Live"


def _follow_as_page(fight: Fight, table: Follower) -> Callable[[], bytes | None]:
    from tracker.reports.page.document import Page  # kept out of start-up

    page = Page(fight, for_players=True)
    html = news = ""
    next_beat = 0.0

    def poll() -> bytes | None:
        nonlocal html, news, next_beat
        before = (html, news)
        if fight.refresh() or not html:
            html = page.html(shared=True)
        table.refresh()
        news = _status(fight, table)
        # Rewriting an unchanged page would show players when someone hidden acts.
        if (html, news) == before and time.monotonic() < next_beat:
            return None
        next_beat = time.monotonic() + _HEARTBEAT_SECONDS
        return _with_news(html.encode(), news)

    return poll


class FeedWriter:
    """Keeps a feed current with a save. The first version is written at once."""

    def __init__(self, save: Path, feed: Path) -> None:
        with ExitStack() as opened:
            fight = opened.enter_context(Fight(save, writable=False))
            self._file = opened.enter_context(closing(_FeedFile(feed)))
            self._table = Follower(save)
            follow = _follow_as_page if is_page(feed) else _follow_as_json
            self._source = follow(fight, self._table)
            self._written = b""
            self.update()
            self.close = opened.pop_all().close

    def update(self) -> None:
        latest = self._source()
        self._written = latest or self._written
        # Take the feed back if another of the GM's screens wrote it last and has quit.
        if latest or is_abandoned(self._file.path):
            self._file.replace(self._written)

    def run(self, ticks: Iterable[object]) -> None:
        """Updates the feed at each tick, and closes it when the ticks end."""
        with closing(self):
            try:
                for _ in ticks:
                    self.update()
                self._table.look()
                self.update()
            finally:
                if is_page(self._file.path):
                    self._say_that_it_has_stopped()

    def _say_that_it_has_stopped(self) -> None:
        stopped = _with_news(self._written, "Sharing has stopped", is_last=True)
        with suppress(Refusal):  # a second error would hide the first
            self._file.replace(stopped)


class FeedProcess:
    """Runs a `FeedWriter` in its own process, since a thread would delay the keys.

    The worker ends when its standard input closes, so it never outlives this process.
    """

    def __init__(self, save: str, feed: Path) -> None:
        self.save = save
        self.feed = feed
        # A feed that cannot be written is refused here. A page is too slow to wait for.
        self._first = None if is_page(feed) else FeedWriter(Path(save), feed)
        with closing(_FeedFile(feed)) as file:
            file.check()
        self._worker = ChildProcess(__name__, save, str(feed))

    def check(self) -> None:
        """Raises a `Refusal` if the worker has ended."""
        if self._worker.poll() is not None:
            reason = self._worker.complaint()
            raise Refusal(reason or "the process that wrote it has ended")

    def close(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._worker.communicate(timeout=_SECONDS_TO_STOP)
        if self._first:
            self._first.close()


def _work(save: str, feed: str) -> None:
    become_background_worker()
    collect_seldom()
    try:
        FeedWriter(Path(save), Path(feed)).run(polled(input_lines(), POLL_SECONDS))
    except Refusal as refusal:
        sys.exit(str(refusal))


if __name__ == "__main__":
    _work(*sys.argv[1:])
