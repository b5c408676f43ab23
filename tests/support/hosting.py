"""The real host on a loopback port, and the real OpenSSH client to reach it."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from tests.support.terminal import Terminal, need
from tracker.hosting.invitations import invite

# `tracker host`, with other limits.
_HOST = """
import functools, json, sys
from tracker.cli import hosting
from tracker.cli.main import main
hosting.Limits = functools.partial(hosting.Limits, **json.loads(sys.argv[1]))
sys.exit(main(["host", *sys.argv[2:]]))
"""
# It gives the codes in turn, and then the last again, and counts how often it is asked.
_ASK_PASS = """\
#!/bin/sh
echo >> "$ASKED"
echo "$CODES" | cut -d, -f"$(wc -l < "$ASKED" | tr -d ' ')"
"""
_OPTIONS = (
    "StrictHostKeyChecking=accept-new",
    "GlobalKnownHostsFile=none",
    "IdentityAgent=none",
    "IdentityFile=none",
    "NumberOfPasswordPrompts=9",
    "LogLevel=INFO",
)


class _OneOfMany(Terminal):
    """Waiting on one reads them all, since a screen that nobody reads stands still."""

    others = ()

    def read(self, timeout=0.05):
        for other in self.others:
            if other is not self and other.master is not None:
                Terminal.read(other, 0)
        return super().read(timeout)


class HostedTable(ExitStack):
    """Whatever it starts ends with it."""

    def __init__(self, folder):
        super().__init__()
        need("the OpenSSH client", shutil.which("ssh"))
        self.folder = Path(folder)
        self.port = 0
        self.codes = {}
        self.secrets = {}
        self.web_port = 0
        self._logins = 0
        self._terminals = []
        self._ask_pass = self.folder / "ask-pass"
        self._ask_pass.write_text(_ASK_PASS)
        self._ask_pass.chmod(0o700)

    def start(self, command, **options):
        process = self.enter_context(subprocess.Popen(command, **options))
        self.callback(process.kill)
        return process

    def host(self, *arguments, **limits):
        """Started again, it takes the same port."""
        command = [
            sys.executable,
            "-c",
            _HOST,
            json.dumps(limits),
            *map(str, arguments),
        ]
        command.append(f"--listen=127.0.0.1:{self.port}")
        self.process = self.start(command, stdout=subprocess.PIPE, encoding="utf-8")
        self.first_line = self.process.stdout.readline()
        self.port = int(re.search(r"127\.0\.0\.1:(\d+)", self.first_line)[1])
        return self

    def host_with_page(self, *arguments):
        self.host(*arguments, f"--web=127.0.0.1:{self.web_port}")
        rows = self.process.stdout.readline() + self.process.stdout.readline()
        self.web_port = int(re.search(r"http://127\.0\.0\.1:(\d+)", rows)[1])

    def link(self, player):
        return f"http://127.0.0.1:{self.web_port}/#{self.secrets[player]}"

    def invite(self, *players):
        for player in players:
            invitation, code, self.secrets[player] = invite(player)
            self.codes[invitation.login] = code

    def options(self):
        known = f"UserKnownHostsFile={self.folder / 'known_hosts'}"
        each = (f"-o{option}" for option in (known, *_OPTIONS))
        return ["-F", "none", f"-oPort={self.port}", *each]

    def environment(self, login, codes=None):
        self._logins += 1
        self._asked = self.folder / f"asked-{self._logins}"
        self._asked.touch()
        return {
            "SSH_ASKPASS": str(self._ask_pass),
            "SSH_ASKPASS_REQUIRE": "force",
            "ASKED": str(self._asked),
            "CODES": codes or self.codes.get(login, "0000"),
        }

    @property
    def times_asked(self):
        """For a code, by the latest client."""
        return len(self._asked.read_text())

    def command(self, login, *words, flags=()):
        return ["ssh", *flags, *self.options(), f"-l{login}", "127.0.0.1", *words]

    def ssh(self, login, *words, flags=(), codes=None, input="", env=None):
        """Runs to its end, with no terminal."""
        return subprocess.run(
            self.command(login, *words, flags=flags),
            env=os.environ | self.environment(login, codes) | (env or {}),
            input=input,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )

    def lines(self, login, flags=()):
        """Line mode, left open."""
        return self.start(
            self.command(login, flags=flags),
            env=os.environ | self.environment(login),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
        )

    def screen(self, login, size=(80, 24), env=None, flags=()):
        command = self.command(login, flags=flags)
        environment = self.environment(login) | (env or {})
        return self.terminal(command, size, environment)

    def terminal(self, *arguments, **options):
        terminal = self.enter_context(_OneOfMany(*arguments, **options))
        terminal.others = self._terminals
        self._terminals.append(terminal)
        return terminal

    def idler(self, source="127.0.0.1"):
        """A connection that the host has greeted, and that says nothing."""
        idle = socket.create_connection(("127.0.0.1", self.port), 30, (source, 0))
        self.enter_context(idle)
        assert idle.recv(100).startswith(b"SSH-2.0-")
        return idle


def say(client, text):
    """Says something in open line mode, and waits until it is in the log."""
    client.stdin.write(f"say {text}\n".encode())
    heard = b""
    while text.encode() not in heard:
        row = client.stdout.readline()
        assert row, heard
        heard += row


def is_closed(connection, patience=0.0):
    connection.settimeout(patience)
    try:
        while connection.recv(4096):
            pass
    except (BlockingIOError, TimeoutError):
        return False
    except ConnectionError:
        pass
    return True
