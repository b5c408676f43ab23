"""Play goes on from where an earlier release left a fight."""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.facts import public
from tests.support.saves import read_records, write_records
from tracker.core.errors import Refusal
from tracker.fight import Fight, Session

FOLDER = Path(__file__).parent
WORDED_EARLIER = ["1-umerica", "1-five-by-five", "2-five-by-five", "3-five-by-five"]


@pytest.fixture(params=["1-umerica", "1-five-by-five"])
def fight(request, tmp_path):
    save = FOLDER / f"{request.param}.msgpack"
    return Fight(shutil.copyfile(save, tmp_path / save.name))


@pytest.mark.parametrize("fight", WORDED_EARLIER, indirect=True)
def test_new_wording_is_not_reported_as_a_change(fight):
    for _ in range(2):
        reply = fight.do("insert 2 log It rains.")
        assert reply.data["revised"] == [reply.entry]
        assert reply.data["changes"] == []


def test_a_real_change_to_a_later_entry_is_reported(tmp_path):
    fight = Fight(shutil.copyfile(FOLDER / "1-umerica.msgpack", tmp_path / "a.msgpack"))
    attack = 7
    assert attack in fight.do(f"insert {attack} set orc ac=25 reroll").data["revised"]


def leave_half_answered(fight, request, seen):
    draft = {"request": request, "seen": seen, "answers": {}, "rolling": "usual"}
    fight.draft_file.path.parent.mkdir(parents=True, exist_ok=True)
    fight.draft_file.path.write_text(json.dumps(draft))


def test_a_half_answered_next_is_taken_up(fight):
    before = fight.state
    leave_half_answered(fight, "next", seen=fight.save.index.head)
    Session(fight).resume()
    assert (fight.state.round, fight.state.active) != (before.round, before.active)


def test_a_half_answered_next_is_refused_if_play_had_moved_on(fight):
    leave_half_answered(fight, "next", seen=fight.save.index.head - 1)
    with pytest.raises(Refusal, match="look again"):
        Session(fight).resume()


def test_only_a_loss_that_was_forced_is_chosen_afresh(tmp_path):
    fight = Fight(shutil.copyfile(FOLDER / "1-losses.msgpack", tmp_path / "a.msgpack"))
    fight.do("insert 5 wear meg hat ablative")
    fight.do("insert 3 wear meg pad ablative 5.soak=1")
    pieces = fight.state.combatants["meg"].sheet.pieces
    assert [piece.name for piece in pieces if piece.destroyed] == ["pad"]
    assert pieces[0].rating == 2


@pytest.mark.parametrize("name", ["1-shadows", "2-begun-in-1", "2-corrections"])
def test_a_save_with_dropped_keys_is_corrected_from_its_first_entry(name, tmp_path):
    path = shutil.copyfile(FOLDER / f"{name}.msgpack", tmp_path / "a.msgpack")
    with Fight(path) as fight:
        before = public(fight)["combatants"]
        assert fight.do("insert 1 log It rains.").data["struck"] == []
    with Fight(path) as fight:
        assert public(fight)["combatants"] == before
        assert "is whole" in fight.save.verify()


def test_a_group_comes_before_one_combatant_whom_release_1_0_added(tmp_path):
    with Fight(shutil.copyfile(FOLDER / "1-shadows.msgpack", tmp_path / "a")) as fight:
        fight.do("damage rat 1")
        fight.do("damage =rat 5")
        rats = [fight.state.combatants[label] for label in ("rat", "r1", "r2")]
    assert [who.sheet.hp for who in rats] == [13, 19, 19]


def test_format_1_copies_and_renamings_are_told_by_their_looks(new_fight):
    path = new_fight(
        "add Rat count=3 hp=1", "set r2 name=Boss", 'set r3 name="Spy 3"'
    ).path
    records = read_records(path)
    for *_, body in records:
        for event in body.get("events", ()):
            (event.get("combatant") or event.get("fields", {})).pop("copy_of", None)
    write_records(path, records)
    with Fight(path) as fight:
        kinds = {label: who.copy_of for label, who in fight.state.combatants.items()}
    assert kinds == {"r1": "Rat", "r2": "", "r3": "Spy"}


def test_format_1_blows_in_words_are_read_as_they_are_written_today(new_fight):
    fight = new_fight("add Rat count=2 hp=1", "add Meg hp=90", "attack r1,r2 meg")
    today = fight.timeline.entry(3).answers
    records = read_records(fight.path)
    (blows,) = (row for row in records[-1][3]["answers"] if row[0] == "blows")
    blows[1] = "r1,r2>meg r1:1:meg r2:1:meg"
    write_records(fight.path, records)
    with Fight(fight.path) as old:
        assert old.timeline.entry(3).answers == today
