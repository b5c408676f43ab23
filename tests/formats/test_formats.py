"""Saves that must always open. Never make them again: add new ones for a new format or rule-system version.

Each was made by the script beside it, with seed 1. The JSON is what `tracker show --json` then printed.
"""

import json
import shutil
from pathlib import Path
from typing import get_args

import pytest

from tests.support.saves import read_records, write_records
from tracker.core.events import Event
from tracker.engine.systems import load_system
from tracker.fight import Fight
from tracker.fight.rows import state_json
from tracker.store.header import FORMAT

FOLDER = Path(__file__).parent
each_save = pytest.mark.parametrize(
    "save", sorted(FOLDER.glob("*.msgpack")), ids=lambda path: path.stem
)


def trimmed(value, like):
    """Without the keys that later versions have added."""
    if isinstance(like, dict):
        return {key: trimmed(value[key], like[key]) for key in like}
    return (
        [trimmed(*pair) for pair in zip(value, like, strict=True)]
        if isinstance(like, list)
        else value
    )


@each_save
def test_it_opens_as_it_was_and_play_goes_on(save, tmp_path):
    expected = json.loads(save.with_suffix(".json").read_text())
    with Fight(shutil.copyfile(save, tmp_path / save.name)) as fight:
        assert trimmed(state_json(fight.system, fight.state), expected) == expected
        for command in ("undo", "next", "insert 7 log Resolved again."):
            fight.do(command)
        assert "is whole" in fight.save.verify()


@each_save
def test_it_is_laid_out_as_documented(save, tmp_path):
    write_records(copy := tmp_path / "copy", read_records(save))
    assert copy.read_bytes() == save.read_bytes()


@pytest.mark.parametrize("name", ["umerica", "five-by-five"])
def test_the_present_version_has_a_save_with_every_record_and_event(name):
    saves = (read_records(path) for path in FOLDER.glob(f"{FORMAT}-{name}*.msgpack"))
    records = [
        record
        for save in saves
        if save[0][3]["system_version"] == load_system(name).version
        for record in save
    ]
    assert {kind for kind, *_ in records} == set("HEVCURS")
    tags = {event["tag"] for *_, body in records for event in body.get("events", ())}
    assert tags == {kind.model_fields["tag"].default for kind in get_args(Event)}
