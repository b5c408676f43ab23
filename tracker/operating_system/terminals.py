"""Terminals: the one that this program runs in, and those made for players' screens."""

import errno
import os
import re
import select
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from tracker.operating_system import WINDOWS
from tracker.operating_system.processes import STOP_SIGNALS

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop, StreamReader, StreamWriter


if sys.platform != "win32":
    import termios

HAS_PSEUDO_TERMINALS = not WINDOWS

_HANG_UP_CHECK_SECONDS = 0.5
# Many terminals with 256 colours do not say so in TERM, so this names the others.
_FEW_COLOURS = re.compile(
    r"(ansi|cons25|dumb|linux|rxvt|screen|tmux|vt\d+|xterm)|.*-(8|16)?color"
)


def lacks_256_colours(term: str) -> bool:
    return bool(_FEW_COLOURS.fullmatch(term.lower()))


def enable_line_editing() -> None:
    """Gives `input` editing and history, which a Windows console has by itself."""
    if sys.platform != "win32":
        import readline  # noqa: F401


def stream_encoding() -> str | None:
    """The encoding for the standard streams, or None to keep the locale's.

    A Windows console takes UTF-8, but its pipes would get a code page of 256 letters.
    """
    return "utf-8" if WINDOWS else None


@contextmanager
def writing_to_a_pipe() -> Iterator[None]:
    """Raises BrokenPipeError if the reader has gone, which Windows calls EINVAL."""
    try:
        yield
    except OSError as error:
        if WINDOWS and error.errno == errno.EINVAL:
            raise BrokenPipeError(errno.EPIPE, os.strerror(errno.EPIPE)) from None
        raise


def keep_keys(terminal: int) -> None:
    """Turns off echo and line editing, so that keys typed early arrive unchanged."""
    if sys.platform != "win32":
        modes = termios.tcgetattr(terminal)
        modes[0] &= ~(termios.ICRNL | termios.IXON)
        modes[3] &= ~(termios.ECHO | termios.ICANON | termios.IEXTEN | termios.ISIG)
        termios.tcsetattr(terminal, termios.TCSANOW, modes)


@contextmanager
def keeping_keys() -> Iterator[None]:
    """Applies `keep_keys` to this program's terminal, and restores it afterwards."""
    if sys.platform == "win32":
        yield
    else:
        before = termios.tcgetattr(0)
        keep_keys(0)
        try:
            yield
        finally:
            with suppress(termios.error):  # if it has hung up
                termios.tcsetattr(0, termios.TCSANOW, before)


def await_hang_up() -> None:
    """Returns once the terminal is gone. Windows ends the program itself."""
    if sys.platform != "win32":
        poller = select.poll()
        poller.register(0, select.POLLHUP)
        [(_, happened)] = poller.poll()
        # macOS cannot poll a device, and reports POLLNVAL for a working terminal.
        if not happened & select.POLLNVAL:
            return
    while os.isatty(0):
        time.sleep(_HANG_UP_CHECK_SECONDS)


class JobControl:
    """Suspends the program for its shell. Create it before changing terminal modes."""

    def __init__(self) -> None:
        if sys.platform != "win32":
            self._shells_modes = termios.tcgetattr(0)

    def listen(
        self,
        loop: "AbstractEventLoop",
        *,
        on_stop: Callable[[], object],
        on_continue: Callable[[], object],
    ) -> None:
        """Handles SIGTSTP, and the SIGCONT that follows a stop by someone else."""
        if sys.platform != "win32":
            loop.add_signal_handler(signal.SIGTSTP, on_stop)
            loop.add_signal_handler(signal.SIGCONT, on_continue)

    def stop(self, *, whole_job: bool) -> None:
        """Returns once the program has been continued and is in the foreground.

        `whole_job` does as Ctrl+Z does: it also stops a parent such as `make`, and it
        stops nothing if there is no shell to come back from, as under `ssh -t`.
        """
        if sys.platform != "win32":
            # With no handlers, `kill %1` ends the stopped program at once.
            numbers = (signal.SIGTSTP, signal.SIGCONT, signal.SIGTTOU, *STOP_SIGNALS)
            handlers = {each: signal.signal(each, signal.SIG_DFL) for each in numbers}
            with suppress(termios.error):  # if it has hung up
                termios.tcsetattr(0, termios.TCSANOW, self._shells_modes)
                if whole_job:
                    os.killpg(os.getpgrp(), signal.SIGTSTP)
                else:
                    signal.raise_signal(signal.SIGSTOP)
                termios.tcdrain(0)  # after `bg`, this stops the program until `fg`
            for number, handler in handlers.items():
                signal.signal(number, handler)


class PseudoTerminal:
    """The terminal that a host makes for a player's screen. Windows has none."""

    program_side: int
    _own_side: int

    def __init__(self) -> None:
        self._closers: list[Callable[[], object]] = []
        self._unused: list[int] = []  # descriptors that no transport will close
        if sys.platform != "win32":
            self._own_side, self.program_side = os.openpty()
            self._unused = [self._own_side, self.program_side]
            keep_keys(self.program_side)

    def resize(self, width: int, height: int, process: int = 0) -> None:
        if sys.platform != "win32":
            termios.tcsetwinsize(self._own_side, (height, width))
            if process:
                with suppress(ProcessLookupError):
                    os.kill(process, signal.SIGWINCH)

    async def streams(self) -> "tuple[StreamReader, StreamWriter]":
        """The program's output and its keyboard. Call this once it has started."""
        import asyncio

        self._unused.remove(self.program_side)
        os.close(self.program_side)
        loop = asyncio.get_running_loop()
        reader = asyncio.StreamReader()
        reading, _ = await loop.connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(reader),
            os.fdopen(os.dup(self._own_side), "rb", buffering=0),
        )
        writing, protocol = await loop.connect_write_pipe(
            lambda: asyncio.StreamReaderProtocol(asyncio.StreamReader()),
            os.fdopen(os.dup(self._own_side), "wb", buffering=0),
        )

        def drop_unread_keys() -> None:
            if not writing.is_closing() or writing.get_write_buffer_size():
                writing.abort()

        self._closers = [reading.close, drop_unread_keys]
        return reader, asyncio.StreamWriter(writing, protocol, None, loop)

    def close(self) -> None:
        for close in self._closers:
            close()
        while self._unused:
            os.close(self._unused.pop())
