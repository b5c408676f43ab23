"""A feed whose name ends in `.html` is the players' replay page, kept current."""

import os
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from threading import Event

from tracker.core.errors import Refusal
from tracker.fight import Fight
from tracker.hosting.public_file import PublicFile
from tracker.hosting.table import Follower
from tracker.operating_system.processes import DETACHED, OWN_GROUP

# An exported page starts otherwise, so sharing never replaces one.
PAGE_SIGNATURE = b'<!DOCTYPE html>\n<html lang="en" data-shared'
_LOOK_SECONDS = 0.1


def is_page(feed: Path) -> bool:
    return feed.suffix.lower() in (".html", ".htm")


def how_to_follow(feed: Path) -> str:
    if is_page(feed):
        return f"Players open in a browser: {feed.absolute()}"
    return f"Players run: tracker watch {feed.absolute()}"


def _news(fight: Fight, table: Follower) -> str:
    if table.gm_away:
        return "The GM is away"
    waiting_for = fight.waiting_for()
    return f"Waiting for {waiting_for}" if waiting_for else "Live"


def follow_as_page(fight: Fight, table: Follower) -> Callable[[], bytes | None]:
    """Gives the page when there is a new one, and None otherwise."""
    from tracker.reports.page.document import Page

    page = Page(fight, for_players=True)
    written = b""
    told = ""

    def poll() -> bytes | None:
        nonlocal written, told
        changed = fight.refresh()
        table.refresh()
        news = _news(fight, table)
        if not changed and news == told:
            return None
        told = news
        latest = page.html(shared=True, news=news).encode()
        # Even the moment of a change would tell of someone hidden.
        if latest == written:
            return None
        written = latest
        return latest

    return poll


def as_stopped(page: bytes) -> bytes:
    """The page that is left behind when sharing ends."""
    from tracker.reports.page.document import with_news

    return with_news(page, "Sharing has stopped")


class PageProcess:
    """A `FeedWriter` in a process of its own. In a thread it would hold up the keys."""

    def __init__(self, save: Path, feed: Path) -> None:
        with closing(PublicFile(feed, signature=PAGE_SIGNATURE)) as file:
            file.check()
        self._paths = (os.path.abspath(save), os.path.abspath(feed))

    def run(self, stop: Event) -> None:
        """The process ends when its input does, so it never outlives this one."""
        with subprocess.Popen(
            [sys.executable, "-P", "-m", "tracker.hosting.page_worker", *self._paths],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # So that it lives to write that sharing has stopped.
            process_group=OWN_GROUP,
            creationflags=DETACHED,
        ) as worker:
            while worker.poll() is None and not stop.wait(_LOOK_SECONDS):
                pass
            complaint, _ = worker.communicate()
        if worker.returncode:
            reason = complaint.decode(errors="replace")
            raise Refusal(reason or "the process that wrote the page has ended")
