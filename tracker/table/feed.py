"""The feed: a file that holds only what the players may see, for another account to watch."""

import os
import secrets
import stat
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from threading import Event

from pydantic import ValidationError

from tracker.core.errors import Refusal
from tracker.fight import Fight
from tracker.fight.player_filter import PlayerFilter, PlayerView

POLL_SECONDS = 0.05
MAX_FEED_BYTES = 8 * 1024 * 1024
_WIDEST_COLUMN = 200
_SIGNATURE = b'{"tracker":"feed"'
_NO_LINKS = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK

# Gives the players' view when it has changed, and None otherwise.
ViewSource = Callable[[], PlayerView | None]


def is_feed(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(_SIGNATURE)) == _SIGNATURE
    return False


def follow_fight(fight: Fight) -> ViewSource:
    shown: PlayerView | None = None

    def poll() -> PlayerView | None:
        nonlocal shown
        if not fight.refresh() and shown:
            return None
        # Even the moment of a change would tell of someone hidden, so an equal view is no change.
        before, shown = (
            shown,
            PlayerFilter(fight.system, fight.timeline).view(fight.title),
        )
        return shown if shown != before else None

    return poll


def _read_feed(path: Path) -> PlayerView | None:
    """None unless it is a feed. It may be a stranger's, so what the screen allocates by is bounded."""
    with (
        open(os.open(path, os.O_RDONLY | os.O_NONBLOCK), "rb") as file,
        suppress(ValidationError),
    ):
        view = PlayerView.model_validate_json(file.read(MAX_FEED_BYTES) or b"")
        if all(0 <= column.width <= _WIDEST_COLUMN for column in view.columns):
            return view
    return None


def follow_feed(path: Path) -> ViewSource:
    stamp: tuple[int, ...] = ()
    view: PlayerView | None = None

    def poll() -> PlayerView | None:
        nonlocal stamp, view
        try:
            status = path.stat()
            if changed := stamp != (
                now := (status.st_ino, status.st_mtime_ns, status.st_size)
            ):
                view, stamp = (
                    _read_feed(path) if stat.S_ISREG(status.st_mode) else None,
                    now,
                )
        except OSError as error:
            stamp = ()
            raise Refusal(f"cannot read the feed {path}: {error.strerror}") from None
        if view is None:
            raise Refusal(f"{path} is not a feed that this version of tracker reads")
        return view if changed else None

    return poll


def _open_folder(folder: Path) -> int:
    """Walks down from the root, so that no step of the way can be a symbolic link."""
    descriptor = os.open("/", os.O_RDONLY)
    for part in folder.absolute().parts[1:]:
        try:
            inner = os.open(
                part,
                getattr(os, "O_PATH", 0) | _NO_LINKS | os.O_DIRECTORY,
                dir_fd=descriptor,
            )
        except OSError as error:
            if folder.resolve() != Path(os.path.abspath(folder)):
                raise Refusal(
                    f"{folder} goes through a symbolic link: name {folder.resolve()} instead"
                ) from None
            raise Refusal(
                f"cannot write a feed in {folder}: {error.strerror}"
            ) from None
        finally:
            os.close(descriptor)
        descriptor = inner
    return descriptor


class FeedWriter:
    """Others may own the folder, so this follows no link there and replaces nothing but a feed."""

    def __init__(self, save: Path, feed: Path) -> None:
        self.feed = feed
        with ExitStack() as opened:
            self._source = follow_fight(
                opened.enter_context(Fight(save, writable=False))
            )
            self._folder = _open_folder(feed.parent)
            opened.callback(os.close, self._folder)
            self.update()
            self.close = opened.pop_all().close

    def _check_target(self) -> None:
        try:
            status = os.stat(self.feed.name, dir_fd=self._folder, follow_symlinks=False)
        except FileNotFoundError:
            return
        if stat.S_ISLNK(status.st_mode):
            raise Refusal(
                f"{self.feed} is a symbolic link, which a feed never follows: remove it"
            )
        if stat.S_ISREG(status.st_mode):
            with open(
                os.open(self.feed.name, _NO_LINKS, dir_fd=self._folder), "rb"
            ) as file:
                if file.read(len(_SIGNATURE)) in (b"", _SIGNATURE):
                    return
        raise Refusal(f"{self.feed} exists and is not a feed: choose another name")

    def update(self) -> None:
        if (view := self._source()) is None:
            return
        temporary = f".feed-{secrets.token_hex(8)}"
        try:
            self._check_target()
            with open(
                os.open(
                    temporary,
                    os.O_WRONLY | os.O_CREAT | os.O_EXCL,
                    dir_fd=self._folder,
                    mode=0o600,
                ),
                "wb",
            ) as file:
                os.fchmod(file.fileno(), 0o644)
                file.write(view.model_dump_json().encode())
            os.replace(
                temporary,
                self.feed.name,
                src_dir_fd=self._folder,
                dst_dir_fd=self._folder,
            )
        except OSError as error:
            with suppress(OSError):
                os.unlink(temporary, dir_fd=self._folder)
            raise Refusal(
                f"cannot write the feed {self.feed}: {error.strerror}"
            ) from None

    def run(self, stop: Event) -> None:
        with closing(self):
            while not stop.wait(POLL_SECONDS):
                self.update()
            self.update()
