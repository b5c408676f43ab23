"""Questions that release 1.1 left open are taken up.

`2-open-questions` was written by 1.1. Beside the save, r2's blow waits for Meg's Armor
Die, and ann's own attack on the orc for its damage. In the GM's private file, the orc's
blow waits for Rook's Armor Die.
"""

import shutil
from pathlib import Path

import pytest

from tracker.fight import Fight, Session

KEPT = Path(__file__).parent / "2-open-questions"


@pytest.fixture
def fight(tmp_path):
    folder = shutil.copytree(KEPT, tmp_path / "kept")
    with Fight(folder / "ambush.msgpack") as fight:
        fight.draft_file.path.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(folder / "private.json", fight.draft_file.path)
        yield fight


def hp(fight, label):
    return fight.state.anyone(label).sheet.hp


@pytest.mark.parametrize("meanwhile", [(), ("damage r1,r2 9", "next")])
def test_the_shared_questions_are_answered(fight, meanwhile):
    for command in meanwhile:
        fight.do(command)
    ann = Session(fight, "ann")
    assert ann.incoming().attacker == "r2"
    ann.answer("3")
    assert ann.incoming().ask.key == "dmg"
    ann.answer("6")
    assert (hp(fight, "meg"), hp(fight, "orc"), fight.waiting_for()) == (9, 14, "")


@pytest.mark.parametrize("meanwhile", [(), ("damage orc 99",)])
def test_the_private_question_is_answered(fight, meanwhile):
    for command in meanwhile:
        fight.do(command)
    fight.shared_drafts.path.unlink()
    gm = Session(fight)
    assert gm.resume().typed == "3"
    gm.answer("3")
    assert hp(fight, "rook") == 10
    assert Session(fight).paused == []
