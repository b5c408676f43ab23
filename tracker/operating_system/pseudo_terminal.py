"""The terminal that a host makes for a player's screen."""

import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from tracker.operating_system import WINDOWS
from tracker.operating_system.terminals import keep_keys

if TYPE_CHECKING:
    from asyncio import StreamReader, StreamWriter

if sys.platform != "win32":
    import termios

HAS_PSEUDO_TERMINALS = not WINDOWS


class PseudoTerminal:
    """A terminal for another program, where `HAS_PSEUDO_TERMINALS`."""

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
        """What the program draws, and its keys. Call it once the program has begun."""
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
