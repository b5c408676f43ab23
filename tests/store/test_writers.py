"""Real processes, killed and racing."""

import json
import multiprocessing
import os
import random
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import count

import pytest

from tests.support.terminal import TRACKER, run_tracker, unix_only
from tracker.core.errors import Refusal
from tracker.fight import Fight, Session


def logged(fight):
    entries = map(fight.timeline.entry, range(1, len(fight.timeline) + 1))
    return {
        entry.number: entry.command.args["text"]
        for entry in entries
        if entry.command.verb == "log"
    }


def write_for_ever(path, life, acknowledgements):
    with Fight(path) as fight:
        for step in count():
            text = f"life {life} step {step}"
            os.write(
                acknowledgements, f"{fight.do(f'log {text}').entry} {text}\n".encode()
            )


@unix_only
def test_no_acknowledged_entry_is_lost_in_100_kills(new_fight):
    fight = new_fight("add Orc hp=5", "log first")
    delays = random.Random(5)
    acknowledged = {}
    for life in range(100):
        reading, writing = os.pipe()
        # A fork is ready at once, where a new interpreter takes half a second.
        writer = multiprocessing.get_context("fork").Process(
            target=write_for_ever, args=(fight.path, life, writing)
        )
        writer.start()
        os.close(writing)
        with open(reading) as replies:
            lines = [replies.readline()]
            time.sleep(delays.random() / 100)
            writer.kill()
            writer.join()
            lines += replies
        assert writer.exitcode == -signal.SIGKILL
        for line in lines:
            number, text = line.strip().split(" ", 1)
            assert acknowledged.setdefault(int(number), text) == text
    with Fight(fight.path) as reopened:
        assert acknowledged.items() <= logged(reopened).items()
        reopened.do("log last")
        assert "is whole" in reopened.save.verify()


def test_line_mode_acknowledges_only_what_is_in_the_save(new_fight):
    fight = new_fight()
    command = [TRACKER, "do", str(fight.path), "--json"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        process.stdin.write("".join(f"log step {step}\n" for step in range(300)))
        process.stdin.flush()
        lines = [process.stdout.readline() for _ in range(20)]
        process.kill()
        replies = [json.loads(line) for line in (*lines, *process.stdout)]
    fight.refresh()
    assert {
        reply["entry"]: f"step {step}" for step, reply in enumerate(replies)
    }.items() <= logged(fight).items()


def test_a_command_returns_only_after_its_record_is_synced(new_fight, monkeypatch):
    fight = new_fight()
    synced = []
    monkeypatch.setattr(
        "tracker.store.journal.sync",
        lambda descriptor: synced.append(os.fstat(descriptor).st_size),
    )
    fight.do("add Orc hp=5")
    assert synced == [fight.path.stat().st_size]


def test_four_writers_lose_and_interleave_nothing(new_fight, tmp_path):
    fight = new_fight("add Wall hp=5000")
    writers = {}
    for amount in (1, 2, 3, 4):
        with (tmp_path / f"replies-{amount}").open("w") as replies:
            command = [TRACKER, "do", str(fight.path), "--json"]
            writers[amount] = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=replies, text=True
            )
    # Each has answered once before any is given the rest, so they do race.
    for amount, writer in writers.items():
        print(f"damage wall {amount}", file=writer.stdin, flush=True)
    while len(fight.timeline) < 5 and all(
        writer.poll() is None for writer in writers.values()
    ):
        time.sleep(0.02)
        fight.refresh()
    for amount, writer in writers.items():
        with writer.stdin:
            writer.stdin.write(f"damage wall {amount}\n" * 249)
    assert [writer.wait(120) for writer in writers.values()] == [0] * 4

    fight.refresh()
    told = {
        json.loads(line)["entry"]: amount
        for amount in writers
        for line in (tmp_path / f"replies-{amount}").read_text().splitlines()
    }
    assert sorted(told) == list(range(2, 1002))
    left = 5000
    for number in sorted(told):
        left -= told[number]
        assert fight.timeline.state(number).combatants["wall"].sheet.hp == left
    assert run_tracker("verify", fight.path).returncode == 0


def test_a_seats_command_waits_its_turn_where_the_gms_is_refused(
    new_fight, monkeypatch
):
    monkeypatch.setattr("tracker.store.journal.LOCK_PATIENCE", 0.01)
    busy = new_fight("add Meg hp=5 side=party player=ann")
    with Fight(busy.path) as seated, ThreadPoolExecutor() as pool:
        with busy.locked():
            said = pool.submit(Session(seated, "ann").do, "say hello")
            assert not wait([said], timeout=0.5).done
        said.result()
        assert seated.last_number == 2


def test_a_writer_frozen_with_the_lock_stops_no_reader_and_is_explained(
    new_fight, monkeypatch
):
    monkeypatch.setattr("tracker.store.journal.LOCK_PATIENCE", 0.05)
    frozen = new_fight("add Orc hp=5")
    with frozen.locked(), Fight(frozen.path) as other:
        assert list(other.state.combatants) == ["orc"]
        with pytest.raises(Refusal, match="holding the save"):
            other.do("damage orc 1")
