"""What goes wrong only on Windows. Most of it must hold everywhere."""

import json
import subprocess
import sys
import threading

import pytest

from tests.support.terminal import run_tracker
from tracker.core.errors import Refusal
from tracker.operating_system import WINDOWS
from tracker.store.disk import replace_file


@pytest.mark.parametrize("name", ["who?", "act 2: raid", "con", "AUX", "nul.old"])
def test_a_name_that_windows_forbids_is_refused_there(saves, monkeypatch, name):
    monkeypatch.setattr("tracker.operating_system.WINDOWS", True)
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
