"""Play goes on from where release 1.0 left a fight."""

import json
import shutil
from pathlib import Path

import pytest

from tracker.core.errors import Refusal
from tracker.fight import Fight, Session

FOLDER = Path(__file__).parent


@pytest.fixture(params=["1-umerica", "1-five-by-five"])
def fight(request, tmp_path):
    save = FOLDER / f"{request.param}.msgpack"
    return Fight(shutil.copyfile(save, tmp_path / save.name))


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
