"""Saves that must always open. Once released they are never made again.

Each was made by the script beside it, with seed 1, by the version that its name starts
with. The JSON is what `tracker show --json` then printed.
"""

import errno
import json
import os
import shutil
import zlib
from pathlib import Path
from typing import get_args

import msgpack
import pytest

from tests.support.facts import public
from tests.support.saves import log_of, read_records, write_records
from tracker.core.errors import Refusal
from tracker.core.events import Event
from tracker.engine.systems import load_system
from tracker.fight import Fight
from tracker.fight.campaign import Campaigns
from tracker.hosting.feed import follow_feed
from tracker.store.records import FORMAT

FOLDER = Path(__file__).parent
each_save = pytest.mark.parametrize(
    "save", sorted(FOLDER.glob("*.msgpack")), ids=lambda path: path.stem
)


def trimmed(value, like):
    """Without the keys that later versions have added."""
    if isinstance(like, dict):
        return {key: trimmed(value[key], like[key]) for key in like}
    if isinstance(like, list):
        return [trimmed(*pair) for pair in zip(value, like, strict=True)]
    return value


@pytest.fixture
def history(tmp_path):
    """A format 1 save with corrections on corrections, snapshots and a redo."""
    return shutil.copyfile(FOLDER / "1-history.msgpack", tmp_path / "old.msgpack")


def hit_points(fight):
    return {who.label: who.sheet.hp for who in fight.state.in_order()}


@each_save
def test_it_opens_as_it_was_and_play_goes_on(save, tmp_path):
    expected = json.loads(save.with_suffix(".json").read_bytes())
    with Fight(shutil.copyfile(save, tmp_path / save.name)) as fight:
        assert trimmed(public(fight), expected) == expected
        fight.do("insert 7 log Resolved again.")
        assert trimmed(public(fight), expected) == expected
        for command in ("undo", "undo", "next"):
            fight.do(command)
        assert "is whole" in fight.save.verify()


@each_save
def test_it_is_laid_out_as_documented(save, tmp_path):
    copy = tmp_path / "copy"
    write_records(copy, read_records(save))
    assert copy.read_bytes() == save.read_bytes()


def test_undo_and_redo_go_through_format_1_as_they_did(history):
    with Fight(history) as fight:
        for step in json.loads((FOLDER / "1-history.undone.json").read_bytes()):
            fight.do(step["do"])
            assert len(fight.timeline) == step["entries"]
            assert hit_points(fight) == step["hp"]


def test_a_format_1_correction_can_be_corrected_and_got_back(history):
    with Fight(history) as fight:
        log = log_of(fight.timeline)
        before = hit_points(fight)
        fight.do("amend 6 amount=10")
    with Fight(history) as fight:
        assert hit_points(fight) == before | {"meg": before["meg"] - 3}
        fight.do("undo")
        assert log_of(fight.timeline) == log


def test_only_a_write_raises_the_format_and_it_changes_no_other_record(history):
    header, *records = read_records(history)
    data = history.read_bytes()
    with Fight(history) as fight, Fight(history) as other:
        fight.do("show")
        fight.save.verify()
        assert history.read_bytes() == data
        fight.do("damage orc 1")
        other.do("damage orc 1")
        fight.refresh()
        assert fight.state == other.state
    header[3]["format"] = FORMAT
    assert read_records(history)[:-2] == [header, *records]


def test_a_write_that_fails_leaves_the_format_as_it_was(history, monkeypatch):
    data = history.read_bytes()
    real_write = os.write

    def write_without_room_to_grow(descriptor, chunk):
        if os.lseek(descriptor, 0, os.SEEK_CUR) >= len(data):
            raise OSError(errno.ENOSPC, "No space left")
        return real_write(descriptor, chunk)

    with Fight(history) as fight, monkeypatch.context() as full:
        full.setattr(os, "write", write_without_room_to_grow)
        with pytest.raises(Refusal, match="No space left"):
            fight.do("damage orc 1")
    assert history.read_bytes() == data


def test_a_feed_of_the_first_release_is_read():
    view = follow_feed(FOLDER / "1-history.feed")()
    assert view.active == json.loads((FOLDER / "1-history.json").read_bytes())["active"]


@pytest.mark.parametrize("name", ["umerica", "five-by-five", "plain"])
def test_the_present_version_has_a_save_with_every_record_and_event(name):
    """When this fails, see `tests/formats/make.py`."""
    saves = (read_records(path) for path in FOLDER.glob(f"{FORMAT}-{name}*.msgpack"))
    records = [
        record
        for save in saves
        if save[0][3]["system_version"] == load_system(name).version
        for record in save
    ]
    assert {kind for kind, *_ in records} == set("HETBFURSM")
    tags = {event["tag"] for *_, body in records for event in body.get("events", ())}
    every_tag = {kind._field_defaults["tag"] for kind in get_args(Event)}
    # Only a correction reserves labels, and its entries are compressed.
    # Only a carried party frees labels, which `3-carried` has for every game.
    assert tags | {"reserved", "freed"} == every_tag


def test_a_kept_link_leads_to_a_save_of_the_last_release():
    campaigns = Campaigns(FOLDER)
    carried = campaigns.summary(FOLDER / "3-carried.msgpack")
    assert b"freed" in carried.path.read_bytes()
    assert campaigns.earlier(carried).name == "2-umerica"
    assert not campaigns.is_behind(carried)


@pytest.mark.parametrize(
    "name, key", [("2-corrections", b"spared"), ("2-begun-in-1", b"shadows")]
)
def test_the_kept_saves_hold_the_keys_that_only_format_2_wrote(name, key):
    bodies = [record[3] for record in read_records(FOLDER / f"{name}.msgpack")]
    assert any(
        key in zlib.decompress(body["zlib"]) for body in bodies if "zlib" in body
    )


def test_dice_after_a_correction_of_format_2_repeat_no_seed_that_it_used(tmp_path):
    """Format 2 seeded with the count of records plus `spared`, which is now ignored."""
    old = shutil.copyfile(FOLDER / "2-corrections.msgpack", tmp_path / "old.msgpack")
    records = read_records(old)
    *_, fork = (body for kind, _, _, body in records if kind == "F")
    spared = msgpack.unpackb(zlib.decompress(fork["zlib"]))["spared"]
    used = {f"1:{count}" for count in range(len(records) + spared)}
    assert spared > 0
    with Fight(old) as fight:
        assert fight.seed.startswith("1:")
        assert fight.seed not in used
