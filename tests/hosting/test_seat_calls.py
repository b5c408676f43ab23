"""A player with no terminal hears of their turn and their rolls without asking."""

import time
from contextlib import closing
from itertools import count

import pytest

from tracker.cli.joining import Caller
from tracker.core.errors import Refusal
from tracker.fight import Session
from tracker.fight.line_session import reply_to
from tracker.hosting.seating import Seating


@pytest.fixture
def fight(new_fight):
    return new_fight(
        "add Orc hp=30 init=19",
        "add Lurker hp=9 init=17 hidden",
        "add Meg hp=12 init=15 side=party player=ann",
        "wear Meg vest 2",
        "wear Meg cap 1",
        "start",
    )


@pytest.fixture
def seating(fight):
    with closing(Seating("ann", fight.path)) as seating:
        yield seating


@pytest.fixture
def hear(seating):
    """Each call of it is five seconds after the last, and the greeting is over."""
    caller = Caller(seating)
    clock = count(time.monotonic() + 5, 5)
    assert "You are seated at" in caller.calls(next(clock))[0]
    return lambda: " ".join(caller.calls(next(clock)))


def test_a_script_that_never_pauses_hears_nothing(seating):
    before = time.monotonic()
    assert Caller(seating).calls(before) == []


def test_a_turn_is_called_once(fight, hear):
    fight.do("next")
    assert hear() == ""
    fight.do("next")
    assert hear() == "Your turn: Meg.\a"
    assert hear() == ""


def test_a_roll_is_called_once_and_can_be_answered(fight, seating, hear):
    Session(fight).begin("attack Orc Meg hit=19 dmg=3")
    assert "Orc attacks Meg. Meg rolls the Armor Die, d5, vs 3 damage." in hear()
    assert hear() == ""
    assert "soak 3" in " ".join(reply_to(seating.session, "answer 3").text)
    assert hear() == ""


def test_a_late_answer_does_not_meet_the_next_question(fight, seating, hear):
    gm = Session(fight)
    gm.begin("attack Orc Meg hit=19 dmg=3")
    hear()
    gm.answer("1")
    assert hear() == ""
    with pytest.raises(Refusal, match=r"settled.*Meg picks"):
        reply_to(seating.session, "answer 1")


def test_the_next_question_is_called_after_a_pause(fight, hear):
    gm = Session(fight)
    gm.begin("attack Orc Meg hit=19 dmg=3")
    hear()
    gm.answer("1")
    hear()
    assert "Meg picks" in hear()


def test_one_who_speaks_first_is_not_greeted(seating):
    caller = Caller(seating)
    reply_to(seating.session, "show")
    caller.hold_back()
    assert caller.calls(time.monotonic() + 5) == []
