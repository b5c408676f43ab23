"""Runs a program on a real pty and reads its screen."""

import os
import select
import signal
import struct
import subprocess
import sysconfig
import time
from pathlib import Path

import pyte
import pytest

from tracker.operating_system import WINDOWS

if not WINDOWS:
    import fcntl
    import termios

TRACKER = str(Path(sysconfig.get_path("scripts"), "tracker"))
ESCAPE = "\x1b"
ENTER = "\r"
UP = "\x1b[A"
DOWN = "\x1b[B"
LEFT = "\x1b[D"

unix_only = pytest.mark.skipif(WINDOWS, reason="this needs Unix")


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
        if WINDOWS:
            pytest.skip("this needs a pty")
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
        # pyte would print the end of these keyboard-protocol sequences.
        self.stream.feed(data.replace(b"\x1b[>25u", b"").replace(b"\x1b[<u", b""))

    def read(self, timeout=0.05):
        data = self.read_raw(timeout)
        self.feed(data)
        return data

    @property
    def text(self):
        return "\n".join(self.screen.display).replace("\xa0", " ")

    def wait_for(self, wanted, patience=30):
        """Reads until the screen shows `wanted`, or that is true of its text."""
        shows = wanted if callable(wanted) else lambda text: wanted in text
        deadline = time.monotonic() + patience
        while not shows(self.text):
            assert time.monotonic() < deadline, f"never saw {wanted!r} on:\n{self.text}"
            self.read()
        return self.text

    def finish(self, patience=30):
        """Reads until the program ends, and gives its exit status."""
        deadline = time.monotonic() + patience
        while self.process.poll() is None:
            assert time.monotonic() < deadline, f"still running:\n{self.text}"
            if self.master is None:
                time.sleep(0.01)
            else:
                self.read()
        while self.master is not None and self.read(0):
            pass
        return self.process.returncode


def need(part, present):
    """Skips a test that lacks a real part, except where all of them were promised."""
    if present:
        return
    if os.environ.get("TRACKER_REQUIRE_REAL_PARTS") == "1":
        pytest.fail(f"this needs {part}")
    pytest.skip(f"this needs {part}")


def eventually(check, patience=30):
    deadline = time.monotonic() + patience
    while not check():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)
