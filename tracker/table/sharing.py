"""Keeps a feed for the players current, while the GM's screen is open."""

from pathlib import Path
from threading import Event, Thread

from tracker.core.errors import Refusal
from tracker.table.feed import FeedWriter
from tracker.table.shared_page import PageProcess, is_page

_PATIENCE_SECONDS = 0.5


class Sharing:
    def __init__(self, save: Path, feed: Path) -> None:
        self.feed = feed
        writer = PageProcess if is_page(feed) else FeedWriter
        self._writer = writer(save, feed)
        self._stop = Event()
        self._problem = ""
        # No worker of the app's: `--share` starts this before there is an app.
        self._thread = Thread(target=self._follow, daemon=True)
        self._thread.start()

    def _follow(self) -> None:
        try:
            self._writer.run(self._stop)
        except Refusal as refusal:
            self._problem = str(refusal)

    def check(self) -> None:
        """Says once why it has stopped."""
        if problem := self._problem:
            self._problem = ""
            raise Refusal(problem)

    def stop(self) -> None:
        self._stop.set()
        self._thread.join(_PATIENCE_SECONDS)
