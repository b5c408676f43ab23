"""Runs the app on a real terminal, which may hang up, freeze or send bytes that are not text."""

import asyncio
import codecs
import gc
import os
import select
import signal
import sys
import threading
from contextlib import suppress
from functools import partial

from textual.drivers import linux_driver

from tracker.ui.app import TrackerApp
from tracker.ui.stack import LayerStack

# A clean exit writes to the terminal, and a dead one never takes it. Nothing is lost: all is already saved.
GRACE_SECONDS = 1.0


class _Ending:
    def __init__(self, app: TrackerApp) -> None:
        self.app, self.loop, self.status = app, asyncio.get_running_loop(), 0

    def begin(self, number: int) -> None:
        self.status = 128 + number
        deadline = threading.Timer(GRACE_SECONDS, os._exit, [self.status])
        deadline.daemon = True
        deadline.start()
        with suppress(RuntimeError):
            self.loop.call_soon_threadsafe(self.app.exit)

    def await_hang_up(self) -> None:
        """SIGHUP never comes when it is ignored or the terminal is not ours, and Textual would spin."""
        poller = select.poll()
        poller.register(0, select.POLLHUP)
        poller.poll()
        os._exit(128 + signal.SIGHUP)


def _handle_stops(app: TrackerApp) -> None:
    """After a SIGSTOP Textual would start a second input thread, and never end."""

    def take_terminal_again() -> None:
        # A shell may have used the terminal meanwhile. Leaving and coming back sets its modes afresh.
        with app.suspend():
            pass
        app.canvas.refresh()

    signal.signal(signal.SIGTSTP, signal.SIG_DFL)
    asyncio.get_running_loop().add_signal_handler(
        signal.SIGCONT, app.call_later, take_terminal_again
    )


async def _run(app: TrackerApp) -> int:
    ending = _Ending(app)
    for number in (signal.SIGHUP, signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda number, _: ending.begin(number))
    threading.Thread(target=ending.await_hang_up, daemon=True).start()
    app.call_later(_handle_stops, app)  # once Textual has set its own handlers
    await app.run_async()
    return ending.status


def run(stack: LayerStack) -> int:
    # Textual decodes input strictly, and one stray byte would end the program.
    lenient = partial(codecs.getincrementaldecoder("utf-8"), errors="replace")
    vars(linux_driver)["getincrementaldecoder"] = lambda encoding: lenient
    # The odds are worked out in a thread, which must give way to a key at once.
    sys.setswitchinterval(0.001)
    app = TrackerApp(stack)
    gc.freeze()
    status = asyncio.run(_run(app))
    if app.failure:
        raise app.failure
    return status or app.return_code or 0
