"""Starts Textual, and mends what its drivers do amiss on a real terminal."""

import asyncio
import codecs
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from textual.driver import Driver

from tracker.garbage import collect_seldom
from tracker.operating_system import WINDOWS
from tracker.operating_system.terminals import JobControl
from tracker.ui.app import TrackerApp
from tracker.ui.canvas import Canvas
from tracker.ui.stack import LayerStack

StopBy = Callable[[Callable[[], object]], None]

_OTHER_SCREEN = "\x1b[?1049h"
# Reports of clicks and the wheel, but not of the mouse's moves or the window's focus.
_CLICKS_ONLY = "\x1b[?1004l\x1b[?1000h\x1b[?1006h"
_NO_CLICKS = "\x1b[?1000l\x1b[?1006l"


def _handle_stops(app: TrackerApp, job: JobControl, *, for_player: bool) -> None:
    """Ctrl+Z and SIGTSTP suspend the GM's screen. A player has no shell to go to.

    Textual's own handlers would stop the program in the middle of a command, holding
    the save's lock, and start a second input thread after a SIGSTOP.
    """

    def leave_terminal(meanwhile: Callable[[], object]) -> None:
        with app.suspend():
            meanwhile()
        if for_player:
            app.write_codes(_CLICKS_ONLY)
        app.repaint()

    def stop(*, whole_job: bool) -> None:
        if not for_player and not WINDOWS:
            leave_terminal(partial(job.stop, whole_job=whole_job))

    app.suspend_job = partial(stop, whole_job=True)
    job.listen(
        asyncio.get_running_loop(),
        on_stop=partial(app.call_later, stop, whole_job=False),
        # A shell may have used the terminal. Coming back sets its modes afresh.
        on_continue=partial(app.call_later, leave_terminal, lambda: None),
    )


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


async def _run(
    app: TrackerApp, stop_by: StopBy, job: JobControl, *, for_player: bool
) -> None:
    loop = asyncio.get_running_loop()
    app.call_later(stop_by, partial(loop.call_soon_threadsafe, app.exit))
    # These run once Textual has set its own handlers and modes.
    app.call_later(_handle_stops, app, job, for_player=for_player)
    if not for_player or WINDOWS:
        await app.run_async()
        return
    app.call_later(app.write_codes, _CLICKS_ONLY)
    try:
        await app.run_async(mouse=False)
    finally:
        with suppress(OSError):  # if the terminal has hung up
            print(_NO_CLICKS, end="", file=sys.stderr, flush=True)


def drive(
    stack: LayerStack,
    canvas: Canvas,
    *,
    stop_by: StopBy,
    job: JobControl,
    painted: bool,
    for_player: bool,
) -> TrackerApp:
    """Returns when the app has ended. `stop_by` is told how to end it."""
    _forgive_stray_bytes()
    # The odds are worked out in a thread, which must give way to a key at once.
    sys.setswitchinterval(0.001)
    app = TrackerApp(stack, canvas)
    if painted:
        app.driver_class = _driver_that_keeps_the_frame()
    collect_seldom(painting=True)
    asyncio.run(_run(app, stop_by, job, for_player=for_player))
    return app
