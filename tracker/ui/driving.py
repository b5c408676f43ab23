"""Starts Textual, and mends what its drivers do amiss on a real terminal."""

import asyncio
import codecs
import sys
from collections.abc import Callable
from functools import partial
from threading import Thread

from textual.driver import Driver

from tracker.garbage import collect_seldom
from tracker.operating_system import WINDOWS
from tracker.operating_system.locks import prepare_locks
from tracker.operating_system.terminals import on_continuing
from tracker.ui.app import TrackerApp
from tracker.ui.canvas import Canvas
from tracker.ui.stack import LayerStack

StopBy = Callable[[Callable[[], object]], None]

_OTHER_SCREEN = "\x1b[?1049h"


def _handle_stops(app: TrackerApp) -> None:
    """After a stop Textual would start a second input thread, and never end."""

    def take_terminal_again() -> None:
        # A shell may have used it meanwhile. Coming back sets its modes afresh.
        with app.suspend():
            pass
        app.repaint()

    resume = partial(app.call_later, take_terminal_again)
    on_continuing(asyncio.get_running_loop(), resume)


def _forgive_stray_bytes() -> None:
    """Textual decodes input strictly, and one bad byte would end the program."""
    if WINDOWS:  # whose console sends characters, not bytes
        return
    from textual.drivers import linux_driver

    lenient = partial(codecs.getincrementaldecoder("utf-8"), errors="replace")
    vars(linux_driver)["getincrementaldecoder"] = lambda encoding: lenient


def _driver_that_keeps_the_frame() -> type[Driver]:
    """Going to the other screen a second time would clear it."""
    from textual.drivers.linux_driver import LinuxDriver

    class KeepingDriver(LinuxDriver):
        is_there_already = True

        def write(self, data: str) -> None:
            if data == _OTHER_SCREEN and self.is_there_already:
                self.is_there_already = False
            else:
                super().write(data)

    return KeepingDriver


async def _run(app: TrackerApp, stop_by: StopBy) -> None:
    loop = asyncio.get_running_loop()
    app.call_later(stop_by, partial(loop.call_soon_threadsafe, app.exit))
    app.call_later(_handle_stops, app)  # once Textual has set its own handlers
    # The first command should not wait for this.
    app.call_later(Thread(target=prepare_locks, daemon=True).start)
    await app.run_async()


def drive(
    stack: LayerStack, canvas: Canvas, *, stop_by: StopBy, painted: bool
) -> TrackerApp:
    """Returns when the app has ended. `stop_by` is told how to end it."""
    _forgive_stray_bytes()
    # The odds are worked out in a thread, which must give way to a key at once.
    sys.setswitchinterval(0.001)
    app = TrackerApp(stack, canvas)
    if painted:
        app.driver_class = _driver_that_keeps_the_frame()
    collect_seldom(painting=True)
    asyncio.run(_run(app, stop_by))
    return app
