"""The feed: a file of only what the players may see, for another account to watch."""

import stat
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from threading import Event

from pydantic import ValidationError

from tracker.core.errors import Inaccessible, Refusal
from tracker.fight import Fight
from tracker.fight.players.filter import PlayerFilter, PlayerView
from tracker.hosting.public_file import PublicFile, is_abandoned
from tracker.hosting.shared_page import (
    PAGE_SIGNATURE,
    as_stopped,
    follow_as_page,
    is_page,
)
from tracker.hosting.table import Follower
from tracker.operating_system.files import read_replaceable

POLL_SECONDS = 0.03
MAX_FEED_BYTES = 8 * 1024 * 1024
_WIDEST_COLUMN = 200
_SIGNATURE = b'{"tracker":"feed"'

# Gives the players' view when there is a new one, and None otherwise.
ViewSource = Callable[[], PlayerView | None]


def is_feed(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            return read_replaceable(path, len(_SIGNATURE)) == _SIGNATURE
    return False


def follow_fight(fight: Fight, table: Follower | None = None) -> ViewSource:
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
        # Even the moment of a change would tell of someone hidden.
        if view == shown:
            return None
        shown = view
        return view

    return poll


def _read_feed(path: Path) -> PlayerView | None:
    """None unless it is a feed. It may be a stranger's, so its sizes are bounded."""
    data = read_replaceable(path, MAX_FEED_BYTES)
    try:
        view = PlayerView.model_validate_json(data)
    except ValidationError:
        return None
    fits = all(0 <= column.width <= _WIDEST_COLUMN for column in view.columns)
    return view if fits else None


def follow_feed(path: Path) -> ViewSource:
    """It waits for a feed that is not there yet."""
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
        # Release 1.0 neither holds its feed nor writes this field.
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
    """Keeps a feed current with a save: for `watch`, or by its name for a browser."""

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
        # A second login of the GM's may have written it last, and then ended.
        if latest is not None or is_abandoned(self.feed):
            self._file.replace(self._written)

    def _say_that_it_has_stopped(self) -> None:
        with suppress(Refusal):  # which would hide why it has stopped
            self._file.replace(as_stopped(self._written))

    def run(self, stop: Event) -> None:
        with closing(self), ExitStack() as at_the_end:
            if is_page(self.feed):
                at_the_end.callback(self._say_that_it_has_stopped)
            while not stop.wait(POLL_SECONDS):
                self.update()
            self._table.look()
            self.update()
