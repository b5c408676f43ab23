"""Runs the screens on a real terminal, which may hang up or freeze."""

import os
import shutil
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from threading import Thread, Timer

from tracker.lean_import import import_without
from tracker.operating_system.processes import STOP_SIGNALS
from tracker.operating_system.terminals import (
    PAINTS_WITHOUT_TEXTUAL,
    JobControl,
    await_hang_up,
    keeping_keys,
)
from tracker.ui.toolkit.canvas import Canvas
from tracker.ui.toolkit.stack import LayerStack

# A clean exit writes to the terminal, and a dead one never takes it. All is saved.
GRACE_SECONDS = 1.0
_KILLED_BY_SIGNAL = 128  # plus its number, as shells report it
_HUNG_UP = _KILLED_BY_SIGNAL + 1

# The other screen, no cursor, no wrapping and marked pastes. Textual sets the same.
_TAKE_TERMINAL = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h"
_GIVE_TERMINAL_BACK = "\x1b[?2004l\x1b[?7h\x1b[?1049l\x1b[?25h"
# A link that drops leaves the terminal's modes on. With these off, a player can still
# type: the kitty keyboard protocol, and reports of each change of size.
_FOR_A_PLAYER = {"TEXTUAL_DISABLE_KITTY_KEY": "1", "TEXTUAL_SMOOTH_SCROLL": "0"}


class _Ending:
    """Ends the program on a signal, by force if the terminal does not let it."""

    def __init__(self) -> None:
        self.status = 0
        self._stop: Callable[[], object] = lambda: sys.exit(self.status)
        for number in STOP_SIGNALS:
            signal.signal(number, self._begin)
        Thread(target=_exit_on_hang_up, daemon=True).start()

    def stop_by(self, stop: Callable[[], object]) -> None:
        self._stop = stop
        if self.status:
            stop()

    def _begin(self, number: int, frame: object) -> None:
        self.status = _KILLED_BY_SIGNAL + number
        deadline = Timer(GRACE_SECONDS, os._exit, [self.status])
        deadline.daemon = True
        deadline.start()
        with suppress(RuntimeError):  # if the app has ended already
            self._stop()


def _exit_on_hang_up() -> None:
    """No signal comes if it is ignored or the terminal is not ours. Textual spins."""
    await_hang_up()
    os._exit(_HUNG_UP)


def _write(codes: str) -> None:
    print(codes, end="", file=sys.stderr, flush=True)


@contextmanager
def _first_frame(stack: LayerStack, canvas: Canvas) -> Iterator[None]:
    """It can be read while Textual loads. Keys wait for Textual, and none is lost."""
    width, height = shutil.get_terminal_size()
    canvas.show(stack.frame(width, height), (width, height))
    with keeping_keys():
        try:
            _write(_TAKE_TERMINAL + canvas.changes())
            yield
        except BaseException:
            _write(_GIVE_TERMINAL_BACK)
            raise


def run(stack: LayerStack, *, ready: bool = False, for_player: bool = False) -> int:
    """`ready` says that the screen has all that it shows before its first tick.

    A screen `for_player` is never suspended, and is safe on a link that may drop.
    """
    if for_player:
        os.environ.update(_FOR_A_PLAYER)  # Textual reads them when it is imported
    job = JobControl()
    ending = _Ending()
    stack.keys_wait_for_results = False
    canvas = Canvas(stack)
    early = ready and PAINTS_WITHOUT_TEXTUAL
    with _first_frame(stack, canvas) if early else nullcontext():
        import_without("asyncio", unused="ssl")  # a megabyte that no screen uses
        from tracker.ui.toolkit.app import drive

        ending.stop_by(lambda: None)  # Textual cannot stop half started
        app = drive(
            stack,
            canvas,
            stop_by=ending.stop_by,
            job=job,
            painted=early,
            for_player=for_player,
        )
    if app.failure:
        raise app.failure
    return ending.status or app.return_code or 0
