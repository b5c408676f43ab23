"""Runs one SSH player's seat as a child process, and passes bytes to and from it.

Each seat has its own process, so a seat that stalls holds up nobody else.
"""

import asyncio
import os
import re
from asyncio.subprocess import Process
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress

import asyncssh

from tracker.hosting.admission import Limits
from tracker.operating_system.processes import OWN_GROUP, give_way
from tracker.operating_system.terminals import PseudoTerminal, lacks_256_colours

LOCALE_NAMES = ("LC_ALL", "LC_CTYPE", "LANG")
_LARGEST = (500, 200)
_USUAL_SIZE = (80, 24)
# Variables that describe the GM's terminal, or would show a player debugging output.
_NOT_INHERITED = re.compile(
    r"(TERM|COLOR|NO_COLOR|FORCE_COLOR|COLUMNS|LINES|LANG|LC_|SSH_|TMUX|TEXTUAL"
    r"|PYTHONUTF8|PYTHONIOENCODING|TRACKER_DEBUG).*"
)

Channel = asyncssh.SSHServerProcess[bytes]
_Output = asyncssh.SSHWriter[bytes]

_CHUNK = 4096
_BURST_SECONDS = 10  # this much input may come at once, as in a paste
_ESCAPE_SEQUENCE = re.compile(rb"\x1b\[[0-?]*[ -/]*[@-~]")
_SEQUENCE_BYTES_TO_A_KEY = 16  # a moving mouse sends a great many
# Undoes what the screen set: key and mouse reports, paste marks, the other screen.
_PUT_TERMINAL_BACK = (
    b"\x1b[<u\x1b[?1000l\x1b[?1003l\x1b[?1015l\x1b[?1006l\x1b[?1004l\x1b[?2004l"
    b"\x1b[?2048l\x1b[?7h\x1b[0m\x1b[?1049l\x1b[?25h"
)


def _bounded_size(width: int, height: int) -> tuple[int, int]:
    if not width or not height:
        return _USUAL_SIZE
    return min(width, _LARGEST[0]), min(height, _LARGEST[1])


def _has_unicode(sent: Mapping[bytes, bytes]) -> bool:
    """Whether the client's locale is UTF-8. Phones and Windows send none, and are."""
    for name in LOCALE_NAMES:
        if locale := sent.get(name.encode()):
            return b"utf8" in locale.lower().replace(b"-", b"")
    return True


def _seat_environment(term: str | None, sent: Mapping[bytes, bytes]) -> dict[str, str]:
    """Returns a seat's environment. `term` is None in line mode, which is UTF-8.

    What the client sent only picks among fixed values, and is never copied in.
    """
    environment = {
        name: value
        for name, value in os.environ.items()
        if not _NOT_INHERITED.fullmatch(name)
    }
    is_plain = term is not None and not _has_unicode(sent)
    few_colours = lacks_256_colours(term or "")
    return environment | {
        "TERM": "xterm" if few_colours else "xterm-256color",
        "LANG": "C" if is_plain else "C.UTF-8",
        "PYTHONUTF8": "1",
    }


def _kill(process: Process) -> None:
    if process.returncode is None:
        with suppress(ProcessLookupError):
            process.kill()


def _keys_in(data: bytes) -> float:
    """Estimates how many keys `data` holds, for the rate limit."""
    plain = len(_ESCAPE_SEQUENCE.sub(b"", data))
    return plain + (len(data) - plain) / _SEQUENCE_BYTES_TO_A_KEY


class SeatProcess:
    """One SSH session and its `tracker join` process, on a pty or on pipes.

    No buffer grows without bound: a full pipe blocks whoever is filling it.
    """

    def __init__(self, channel: Channel, limits: Limits) -> None:
        self._channel = channel
        self._limits = limits
        self._has_screen = channel.term_type is not None and not channel.command
        self._terminal: PseudoTerminal | None = None
        self._process: Process | None = None
        self._farewell: str | None = None
        self._ended = asyncio.Event()

    def end(self, why: str = "") -> None:
        """Kills the seat and tells the player `why`. Their work is already on disk."""
        if self._farewell is None:
            self._farewell = why
        self._ended.set()

    async def run(self, command: Sequence[str]) -> None:
        """Runs `command` until it exits or `end` is called."""
        channel = self._channel
        with ExitStack() as cleanup:
            if self._has_screen:
                terminal = self._terminal = PseudoTerminal()
                cleanup.callback(terminal.close)
                terminal.resize(*_bounded_size(*channel.term_size[:2]))
                process = await self._spawn(command, terminal.program_side, cleanup)
                frames, keys = await terminal.streams()
                sending = self._pass_input(keys)
                output = {frames: channel.stdout}
            else:
                process = await self._spawn(command, asyncio.subprocess.PIPE, cleanup)
                assert process.stdin and process.stdout and process.stderr
                sending = self._pass_lines(process.stdin)
                output = {
                    process.stdout: channel.stdout,
                    process.stderr: channel.stderr,
                }
            for job in (sending, self._finish(process, output)):
                cleanup.callback(asyncio.create_task(job).cancel)
            await self._ended.wait()
        if self._farewell is None and process.returncode in (0, 1):
            channel.exit(process.returncode or 0)
        else:
            self._say_farewell()

    async def _finish(
        self, process: Process, output: Mapping[asyncio.StreamReader, _Output]
    ) -> None:
        await asyncio.gather(*map(self._pass_output, output, output.values()))
        await process.wait()
        self._ended.set()

    def _say_farewell(self) -> None:
        why = self._farewell or "Your seat has ended. Connect again: nothing is lost."
        with suppress(OSError):
            if self._has_screen:
                self._channel.stdout.write(_PUT_TERMINAL_BACK)
            self._channel.stderr.write(self._for_client(f"{why}\n".encode()))
        self._channel.exit(1)

    async def _spawn(
        self, command: Sequence[str], streams: int, cleanup: ExitStack
    ) -> Process:
        term = self._channel.term_type if self._has_screen else None
        sent = self._channel.channel.get_environment_bytes()
        process = self._process = await asyncio.create_subprocess_exec(
            *command,
            stdin=streams,
            stdout=streams,
            stderr=streams,
            env=_seat_environment(term, sent),
            # A process group, not a session: Linux shares the processor equally among
            # sessions, so eight of them would starve the GM's screen.
            process_group=OWN_GROUP,
        )
        cleanup.callback(_kill, process)
        give_way(process.pid)
        return process

    # Passing bytes on

    async def _pass_lines(self, sink: asyncio.StreamWriter) -> None:
        try:
            if self._channel.command:
                sink.write(f"{self._channel.command}\n".encode())
            else:
                await self._pass_input(sink)
        finally:
            sink.close()

    async def _pass_input(self, sink: asyncio.StreamWriter) -> None:
        """Passes the client's input on, pausing if it comes faster than the limit."""
        loop = asyncio.get_running_loop()
        paid_until = 0.0
        with suppress(OSError, asyncssh.Error):
            while data := await self._read_input():
                sink.write(data)
                await sink.drain()
                paid_until = max(paid_until, loop.time()) + self._seconds_for(data)
                await asyncio.sleep(paid_until - loop.time() - _BURST_SECONDS)

    def _seconds_for(self, data: bytes) -> float:
        if self._has_screen:
            return _keys_in(data) / self._limits.keys_a_second
        return len(data) / self._limits.bytes_a_second

    async def _read_input(self) -> bytes:
        while True:
            try:
                return await self._channel.stdin.read(_CHUNK)
            except asyncssh.TerminalSizeChanged as change:
                if self._terminal and self._process:
                    size = _bounded_size(change.width, change.height)
                    self._terminal.resize(*size, process=self._process.pid)
            except (asyncssh.BreakReceived, asyncssh.SignalReceived):
                pass

    async def _pass_output(self, source: asyncio.StreamReader, sink: _Output) -> None:
        # Reading a pty raises OSError once its program has ended.
        with suppress(OSError, asyncssh.Error):
            while data := await source.read(_CHUNK):
                if not self._has_screen:
                    data = self._for_client(data)
                sink.write(data)
                await sink.drain()

    def _for_client(self, text: bytes) -> bytes:
        """Converts line ends to those that the client's terminal or pipe expects."""
        lines = text.replace(os.linesep.encode(), b"\n")
        is_raw = self._channel.term_type is not None
        return lines.replace(b"\n", b"\r\n") if is_raw else lines
