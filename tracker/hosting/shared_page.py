"""A feed named `.html`: the players' replay page, kept current for a browser."""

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
from tracker.reports.page.document import Page, with_news

# An exported page starts differently, so sharing never replaces one.
PAGE_SIGNATURE = b'<!DOCTYPE html>\n<html lang="en" data-shared'
_LOOK_SECONDS = 0.1


def is_page(feed: Path) -> bool:
    return feed.suffix.lower() in (".html", ".htm")


def how_to_follow(feed: Path) -> str:
    if is_page(feed):
        return f"Players open in a browser: {feed.absolute()}"
    return f"Players run: tracker watch {feed.absolute()}"


def _news(fight: Fight, table: Follower) -> str:
    """Returns the page's status line, such as "Live" or "Waiting for Ann"."""
    if table.gm_away:
        return "The GM is away"
    waiting_for = fight.waiting_for()
    return f"Waiting for {waiting_for}" if waiting_for else "Live"


def follow_as_page(fight: Fight, table: Follower) -> Callable[[], bytes | None]:
    """Returns a function to poll, which gives the page if it changed, or else None."""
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
        # Rewriting an unchanged page would show players when someone hidden acts.
        if latest == written:
            return None
        written = latest
        return latest

    return poll


def as_stopped(page: bytes) -> bytes:
    """Returns the page with the status line "Sharing has stopped"."""
    return with_news(page, "Sharing has stopped")


class PageProcess:
    """Runs a `FeedWriter` in its own process, since a thread would delay the keys."""

    def __init__(self, save: Path, feed: Path) -> None:
        with closing(PublicFile(feed, signature=PAGE_SIGNATURE)) as file:
            file.check()
        self._paths = (os.path.abspath(save), os.path.abspath(feed))

    def run(self, stop: Event) -> None:
        """Runs the worker until `stop` is set.

        The worker ends when its standard input closes, so it never outlives this
        process.
        """
        with subprocess.Popen(
            [sys.executable, "-P", "-m", "tracker.hosting.feed", *self._paths],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            # In its own group, the worker survives Ctrl+C to mark the page stopped.
            process_group=OWN_GROUP,
            creationflags=DETACHED,
        ) as worker:
            while worker.poll() is None and not stop.wait(_LOOK_SECONDS):
                pass
            complaint, _ = worker.communicate()
        if worker.returncode:
            reason = complaint.decode(errors="replace")
            raise Refusal(reason or "the process that wrote the page has ended")
