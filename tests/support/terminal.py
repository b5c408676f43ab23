"""Runs a program on a real pty and reads its screen."""

import fcntl
import os
import select
import signal
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path

import pyte
import pytest

TRACKER = str(Path(sys.executable).with_name("tracker"))
ESCAPE, ENTER, UP, DOWN, LEFT = "\x1b", "\r", "\x1b[A", "\x1b[B", "\x1b[D"


def run_tracker(*arguments, **options):
    return subprocess.run(
        [TRACKER, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        **options,
    )


class Terminal:
    def __init__(
        self, command, size=(80, 24), env=None, *, controlling=True, **options
    ):
        self.master, slave = os.openpty()
        self.screen = pyte.Screen(*size)
        self.stream = pyte.ByteStream(self.screen)
        self.received = b""
        self.resize(*size)
        environment = {
            key: value
            for key, value in os.environ.items()
            if key not in ("COLORTERM", "COLUMNS", "LINES")
        }
        environment |= {"TERM": "xterm-256color", "LC_ALL": "C.UTF-8", **(env or {})}
        if controlling:
            options.setdefault(
                "preexec_fn", lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0)
            )
        self.process = subprocess.Popen(
            [*map(str, command)],
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env=environment,
            start_new_session=True,
            **options,
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        if self.process.poll() is None:
            self.process.send_signal(signal.SIGKILL)
        self.process.wait()
        self.hang_up()

    def hang_up(self):
        if self.master is not None:
            os.close(self.master)
            self.master = None

    def resize(self, width, height):
        self.screen.resize(height, width)
        fcntl.ioctl(
            self.master, termios.TIOCSWINSZ, struct.pack("HHHH", height, width, 0, 0)
        )

    def send(self, keys):
        data = keys if isinstance(keys, bytes) else keys.encode()
        while data:
            data = data[os.write(self.master, data[:1024]) :]

    def read_raw(self, timeout):
        """The next bytes, or none if nothing comes in time or the program has gone."""
        if not select.select([self.master], [], [], timeout)[0]:
            return b""
        try:
            return os.read(self.master, 2**16)
        except OSError:
            return b""

    def feed(self, data):
        self.received += data
        # pyte prints the end of the keyboard-protocol sequences, which real terminals ignore or obey.
        self.stream.feed(data.replace(b"\x1b[>25u", b"").replace(b"\x1b[<u", b""))

    def read(self, timeout=0.05):
        self.feed(data := self.read_raw(timeout))
        return data

    @property
    def text(self):
        return "\n".join(self.screen.display).replace("\xa0", " ")

    def wait_for(self, wanted, patience=30):
        """Reads until the screen shows `wanted`, or until that function of its text is true."""
        deadline = time.monotonic() + patience
        while not (wanted(self.text) if callable(wanted) else wanted in self.text):
            assert time.monotonic() < deadline, f"never saw {wanted!r} on:\n{self.text}"
            self.read()
        return self.text

    def finish(self, patience=30):
        """Reads until the program ends, and gives its exit status."""
        deadline = time.monotonic() + patience
        while self.process.poll() is None:
            assert time.monotonic() < deadline, f"still running:\n{self.text}"
            self.read() if self.master is not None else time.sleep(0.01)
        while self.master is not None and self.read(0):
            pass
        return self.process.returncode


def need(part, present):
    """Skips a test that lacks a real part, except where all of them were promised."""
    if not present:
        (
            pytest.fail
            if os.environ.get("TRACKER_REQUIRE_REAL_PARTS") == "1"
            else pytest.skip
        )(f"this needs {part}")


def eventually(check, patience=30):
    deadline = time.monotonic() + patience
    while not check():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)
