"""What goes wrong only on Windows. Most of it must hold everywhere."""

import errno
import json
import os
import subprocess
import sys
import threading

import pytest

from tests.support.keys import Keys
from tests.support.terminal import TRACKER, run_tracker
from tracker.core.errors import Refusal
from tracker.operating_system import WINDOWS
from tracker.operating_system.files import read_replaceable
from tracker.store.disk import replace_file


@pytest.mark.parametrize("name", ["who?", "act 2: raid", "con", "AUX", "nul.old"])
def test_a_name_that_windows_forbids_is_refused_there(saves, monkeypatch, name):
    monkeypatch.setattr("tracker.operating_system.files.WINDOWS", True)
    with pytest.raises(Refusal, match="Windows"):
        saves.create(name, "umerica")
    with pytest.raises(Refusal, match="Windows"):
        saves.create(str(saves.folder / f"{name}.msgpack"), "umerica")
    assert saves.path("conan").stem == "conan"


def test_piped_text_keeps_every_letter(new_fight):
    path = new_fight().path
    done = run_tracker("do", path, input="add Zoë-戦士 hp=5\nshow\n")
    assert (done.returncode, done.stderr) == (0, "")
    assert "Zoë-戦士" in done.stdout


def test_a_file_is_replaced_once_its_reader_has_done(tmp_path):
    path = tmp_path / "settings.toml"
    replace_file(path, "old\n")
    with path.open() as reader:
        done = threading.Timer(0.1, reader.close)
        done.start()
        replace_file(path, "new\n")
        done.join()
    assert path.read_bytes() == b"new\n"


def test_a_file_is_read_once_it_has_been_replaced(tmp_path, monkeypatch):
    path = tmp_path / "table.json"
    path.write_bytes(b"new\r\n\x1a")
    refusals = [PermissionError(errno.EACCES, "in use")] * 2
    really_open = os.open

    def open_when_free(*arguments):
        if refusals:
            raise refusals.pop()
        return really_open(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr("tracker.operating_system.files.WINDOWS", True)
        patch.setattr("tracker.operating_system.files._REPLACER_PATIENCE", 30)
        patch.setattr(os, "open", open_when_free)
        assert read_replaceable(path) == b"new\r\n\x1a"


def test_an_export_has_the_same_line_ends_everywhere(new_fight):
    command = [TRACKER, "export", new_fight("add Orc hp=5").path]
    exported = subprocess.check_output(command)
    assert b"\n" in exported
    assert b"\r" not in exported


@pytest.mark.parametrize("quote", ["", '"', "'"])
def test_a_pasted_path_is_imported(saves, new_fight, tmp_path, quote):
    path = tmp_path / "imps; mine.txt"
    path.write_text("Imp: Init +1; Atk bite +0 melee (1d3); AC 11; HD 1d6", "utf-8")
    gm = Keys(saves, new_fight().path)
    gm.press("+")
    gm.stack.paste(f"{quote}{path}{quote}")
    gm.press("<enter>", "<enter>")
    assert list(gm.screen.fight.state.combatants) == ["imp"]


def test_a_killed_writer_leaves_no_lock_and_loses_nothing(new_fight):
    fight = new_fight()
    # Not through the launcher, whose death on Windows is not quite its child's.
    command = [sys.executable, "-m", "tracker", "do", fight.path, "--json"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **pipes) as writer:
        writer.stdin.write(b"log step\n" * 300)
        writer.stdin.flush()
        told = [json.loads(writer.stdout.readline())["entry"] for _ in range(20)]
        writer.kill()
    assert fight.do("log after").entry > max(told)


@pytest.mark.skipif(not WINDOWS, reason="this needs Windows")
def test_groups_are_refused_in_one_line(new_fight):
    done = run_tracker("allow", new_fight().path)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "need Unix" in done.stderr
