"""Runs the app on a real terminal, which may hang up, freeze or send stray bytes."""

import asyncio
import codecs
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Thread, Timer

from tracker import operating_system
from tracker.garbage import collect_seldom
from tracker.ui.app import TrackerApp
from tracker.ui.stack import LayerStack

# A clean exit writes to the terminal, and a dead one never takes it. All is saved.
GRACE_SECONDS = 1.0
_KILLED_BY_SIGNAL = 128  # plus its number, as shells report it
_HUNG_UP = _KILLED_BY_SIGNAL + 1


class _Ending:
    """Ends the app on a signal, by force if the terminal does not let it."""

    def __init__(self, app: TrackerApp) -> None:
        self.app = app
        self.loop = asyncio.get_running_loop()
        self.status = 0

    def begin(self, number: int, frame: object) -> None:
        self.status = _KILLED_BY_SIGNAL + number
        deadline = Timer(GRACE_SECONDS, os._exit, [self.status])
        deadline.daemon = True
        deadline.start()
        with suppress(RuntimeError):
            self.loop.call_soon_threadsafe(self.app.exit)


def _in_background(work: Callable[[], None]) -> None:
    Thread(target=work, daemon=True).start()


def _exit_on_hang_up() -> None:
    """No signal comes if it is ignored or the terminal is not ours. Textual spins."""
    operating_system.await_hang_up()
    os._exit(_HUNG_UP)


def _handle_stops(app: TrackerApp) -> None:
    """After a stop Textual would start a second input thread, and never end."""

    def take_terminal_again() -> None:
        # A shell may have used it meanwhile. Coming back sets its modes afresh.
        with app.suspend():
            pass
        app.canvas.refresh()

    resume = partial(app.call_later, take_terminal_again)
    operating_system.on_continuing(asyncio.get_running_loop(), resume)


def _forgive_stray_bytes() -> None:
    """Textual decodes input strictly, and one bad byte would end the program."""
    if operating_system.WINDOWS:  # whose console sends characters, not bytes
        return
    from textual.drivers import linux_driver

    lenient = partial(codecs.getincrementaldecoder("utf-8"), errors="replace")
    vars(linux_driver)["getincrementaldecoder"] = lambda encoding: lenient


async def _run(app: TrackerApp) -> int:
    ending = _Ending(app)
    for number in operating_system.STOP_SIGNALS:
        signal.signal(number, ending.begin)
    _in_background(_exit_on_hang_up)
    app.call_later(_handle_stops, app)  # once Textual has set its own handlers
    # Neither the first frame nor the first command should wait for this.
    app.call_after_refresh(_in_background, operating_system.prepare_locks)
    await app.run_async()
    return ending.status


def run(stack: LayerStack) -> int:
    _forgive_stray_bytes()
    # The odds are worked out in a thread, which must give way to a key at once.
    sys.setswitchinterval(0.001)
    app = TrackerApp(stack)
    collect_seldom(painting=True)
    status = asyncio.run(_run(app))
    if app.failure:
        raise app.failure
    return status or app.return_code or 0
