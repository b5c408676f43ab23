"""Runs the screens on a real terminal, which may hang up, freeze or be suspended."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from threading import Thread, Timer
from typing import TYPE_CHECKING

from rich.color import ColorSystem

from tracker.garbage import loading
from tracker.operating_system import WINDOWS
from tracker.operating_system.processes import STOP_SIGNALS
from tracker.operating_system.terminals import JobControl, await_hang_up, keeping_keys
from tracker.ui.toolkit.stack import LayerStack
from tracker.ui.toolkit.theme import terminal_colours

if TYPE_CHECKING:
    from tracker.ui.toolkit.app import TrackerApp

# How long a clean exit may take. It writes to the terminal, which may be frozen.
_GRACE_SECONDS = 1.0
_KILLED_BY_SIGNAL = 128  # plus the signal's number, as shells report it
_HUNG_UP = _KILLED_BY_SIGNAL + 1

# A link that drops leaves the terminal's modes on, so a player gets only harmless ones:
# no kitty keyboard protocol, and no reports of size, focus or the mouse's moves.
_PLAYERS_SETTINGS = {"TEXTUAL_DISABLE_KITTY_KEY": "1", "TEXTUAL_SMOOTH_SCROLL": "0"}
_CLICKS_ONLY = "\x1b[?1004l\x1b[?1000h\x1b[?1006h"
_NO_CLICKS = "\x1b[?1000l\x1b[?1006l"
_KEEP_TITLE = "\x1b[22;0t"
_RESTORE_TITLE = "\x1b]2;\x07\x1b[23;0t"  # blank, where the terminal kept none


def run(stack: LayerStack, *, for_player: bool = False) -> int:
    """Shows the stack until its last layer closes, and returns the exit status.

    A screen `for_player` is never suspended, and is safe on a link that may drop.
    """
    job = JobControl()
    ending = _Ending()
    stack.keys_wait_for_results = False
    clicks_only = for_player and not WINDOWS
    with keeping_keys(), _players_terminal() if for_player else nullcontext():
        _configure_textual(for_player=for_player)
        with loading():
            from tracker.ui.toolkit.app import TrackerApp

        ending.stop_by(lambda: None)  # Textual cannot stop half started
        app = TrackerApp(stack, _CLICKS_ONLY if clicks_only else "")
        # Both calls run once Textual has set its own signal handlers.
        app.call_later(_exit_on_signal, app, ending)
        app.call_later(_handle_stops, app, job, for_player=for_player)
        sys.setswitchinterval(0.001)  # a worker must give way to a key at once
        app.run(mouse=not clicks_only)
    if app.failure:
        raise app.failure
    return ending.status or app.return_code or 0


def _configure_textual(*, for_player: bool) -> None:
    """Sets the environment variables that Textual reads when it is imported."""
    # Never 16 colours: many terminals have 256 and do not say so. One that really has
    # 16 gets the `terminal` theme, which uses no others.
    is_exact = terminal_colours() == ColorSystem.TRUECOLOR
    os.environ["TEXTUAL_COLOR_SYSTEM"] = "truecolor" if is_exact else "256"
    if for_player:
        os.environ.update(_PLAYERS_SETTINGS)


@contextmanager
def _players_terminal() -> Iterator[None]:
    """Undoes what only a player's screen sets: the window's title, and clicks."""
    _write(_KEEP_TITLE)
    try:
        yield
    finally:
        _write(_NO_CLICKS + _RESTORE_TITLE)


def _write(codes: str) -> None:
    """Writes codes while Textual is not running. Windows would show them as text."""
    if not WINDOWS:
        with suppress(OSError):  # if the terminal has hung up
            print(codes, end="", file=sys.stderr, flush=True)


class _Ending:
    """Ends the program on a signal or a hang-up, by force if the terminal is frozen.

    Force loses nothing, since every finished command is already on the disk.
    """

    def __init__(self) -> None:
        self.status = 0
        self._stop: Callable[[], object] = lambda: sys.exit(self.status)
        for number in STOP_SIGNALS:
            signal.signal(number, self._begin)
        Thread(target=_exit_on_hang_up, daemon=True).start()

    def stop_by(self, stop: Callable[[], object]) -> None:
        """Sets how to stop cleanly, and does so at once if a signal has come."""
        self._stop = stop
        if self.status:
            stop()

    def _begin(self, number: int, frame: object) -> None:
        self.status = _KILLED_BY_SIGNAL + number
        deadline = Timer(_GRACE_SECONDS, os._exit, [self.status])
        deadline.daemon = True
        deadline.start()
        with suppress(RuntimeError):  # if the app has ended already
            self._stop()


def _exit_on_signal(app: "TrackerApp", ending: _Ending) -> None:
    ending.stop_by(partial(asyncio.get_running_loop().call_soon_threadsafe, app.exit))


def _exit_on_hang_up() -> None:
    """Watches the terminal itself, since Textual would spin on a closed one.

    SIGHUP is not enough: it may be ignored, or the terminal may not control us.
    """
    await_hang_up()
    os._exit(_HUNG_UP)


def _handle_stops(app: "TrackerApp", job: JobControl, *, for_player: bool) -> None:
    """Makes Ctrl+Z and SIGTSTP suspend the GM's screen. A player has no shell.

    Textual's own handlers would stop the program in the middle of a command, holding
    the save's lock, and start a second input thread after a SIGSTOP.
    """

    def leave_terminal(meanwhile: Callable[[], object]) -> None:
        with app.suspend():
            meanwhile()
        app.canvas.repaint()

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
