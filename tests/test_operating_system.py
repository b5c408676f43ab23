"""One package holds what differs between systems. Stand-ins play the part of macOS."""

import ast
import errno
import os
import select
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from tests.support.terminal import unix_only
from tracker import operating_system
from tracker.operating_system import files, terminals

PACKAGE = Path(operating_system.__file__).parent
NOT_EVERYWHERE = {
    *("fcntl", "grp", "msvcrt", "pty", "pwd", "readline", "resource"),
    *("termios", "tty", "os.chown", "os.fchmod", "os.fork", "os.fsync", "os.getuid"),
    *("os.killpg", "os.nice", "os.openpty", "os.pread", "os.pwrite", "os.replace"),
    *("os.sched_getaffinity", "os.O_DIRECTORY", "os.O_NOFOLLOW", "os.O_NONBLOCK"),
    *("select.poll", "signal.pthread_sigmask", "signal.SIGCONT", "signal.SIGHUP"),
    *("signal.SIGKILL", "signal.SIGPIPE", "signal.SIGTSTP", "signal.SIGWINCH"),
    "sys.platform",
}


def names_used(source):
    for node in ast.walk(ast.parse(source.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            yield f"{node.value.id}.{node.attr}"


def test_no_other_module_uses_what_some_system_lacks():
    uses = {
        source: NOT_EVERYWHERE.intersection(names_used(source))
        for source in PACKAGE.parent.rglob("*.py")
    }
    assert "fcntl" in uses[PACKAGE / "files.py"]
    outside = {source for source in uses if source.parent != PACKAGE}
    assert {source: uses[source] for source in outside if uses[source]} == {}


@unix_only
@pytest.mark.parametrize("supported", [True, False])
def test_macos_syncs_past_the_drives_cache_where_it_can(monkeypatch, supported):
    fcntl = Mock()
    if not supported:
        fcntl.fcntl.side_effect = OSError(errno.ENOTSUP, "Not supported")
    fsync = Mock()
    with monkeypatch.context() as macos:
        macos.setattr(sys, "platform", "darwin")
        macos.setattr(files, "fcntl", fcntl)
        macos.setattr(os, "fsync", fsync)
        files.sync(7)
    fcntl.fcntl.assert_called_once_with(7, fcntl.F_FULLFSYNC)
    assert fsync.called != supported


@unix_only
def test_a_terminal_that_cannot_be_polled_has_not_hung_up(monkeypatch):
    poller = Mock()
    poller.poll.return_value = [(0, select.POLLNVAL)]
    isatty = Mock(side_effect=[True, True, False])
    with monkeypatch.context() as macos:
        macos.setattr(select, "poll", lambda: poller)
        macos.setattr(os, "isatty", isatty)
        macos.setattr(terminals, "_HANG_UP_CHECK_SECONDS", 0)
        terminals.await_hang_up()
    assert isatty.call_count == 3
