"""An answer remembers which player gave it, in a draft and in the save."""

import json

import pytest

from tests.support.saves import log_of, read_records, write_records
from tracker.core.asks import Answer
from tracker.core.errors import Damaged
from tracker.fight import Fight, Session
from tracker.fight.drafts import Draft

FIELDS = ("hit", "15", "meg", 1, "d20", "typed", True)
ANNS = Answer(*FIELDS, by="ann")


@pytest.fixture
def attacked(new_fight):
    """Entry 4 is an attack from ann's seat."""
    fight = new_fight(
        "add Meg hp=9 init=9 side=party player=ann", "add Orc hp=30 init=1", "start"
    )
    Session(fight, "ann").do("attack Meg Orc hit=15 dmg=2")
    return fight


def players(path):
    with Fight(path) as fight:
        answers = log_of(fight.timeline)[-1].answers
    return {each.key: each.by for each in answers if each.key in ("hit", "dmg")}


@pytest.mark.parametrize(
    "carried",
    [
        lambda draft: draft,
        lambda draft: draft.model_copy(deep=True),
        lambda draft: Draft.model_validate(draft.model_dump()),
        lambda draft: Draft.model_validate_json(draft.model_dump_json()),
    ],
)
def test_its_player_stays_in_a_draft(carried):
    answers = {0: [ANNS, Answer("dmg", "2")]}
    draft = carried(Draft(request="next", seen=0, answers=answers, asked=ANNS))
    assert [answer.by for answer in (*draft.answers[0], draft.asked)] == [
        "ann",
        "",
        "ann",
    ]


def test_a_draft_may_name_nobody_as_the_player():
    stored = {"request": "next", "seen": 0, "answers": {"0": [[*FIELDS, ""]]}}
    assert Draft.model_validate_json(json.dumps(stored)).answers == {
        0: [Answer(*FIELDS)]
    }


def test_its_player_outlasts_saving_and_corrections(attacked):
    assert players(attacked.path) == {"hit": "ann", "dmg": "ann"}
    attacked.do("amend 2 hp=20")
    assert players(attacked.path) == {"hit": "ann", "dmg": "ann"}
    attacked.do("amend 4 dmg=2")
    assert players(attacked.path) == {"hit": "ann", "dmg": ""}


def test_a_stored_player_that_is_not_text_is_damage(attacked):
    *records, attack = read_records(attacked.path)
    attack[3]["answers"][0][7] = 5
    write_records(attacked.path, [*records, attack])
    with pytest.raises(Damaged):
        players(attacked.path)
