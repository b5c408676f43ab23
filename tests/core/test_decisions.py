"""Decisions that format 1 kept as words are read like those kept as data."""

import pytest

from tracker.core.asks import Answer
from tracker.core.commands import Command
from tracker.engine.answer_book import Sources
from tracker.engine.answers import resolve
from tracker.store.old_data import upgraded_answer

CAST = ("add Ada hp=9 init=9 side=party", "add Eve hp=9 init=5 side=party")
RATS = "add Rat count=2 hp=9 init=1"


def resolved(fight, key, stored, verb, **args):
    scene = fight.scene()
    recorded = [upgraded_answer(Answer(key, stored, source="recalled"))]
    resolve(scene, Command(verb, args), Sources(recorded=recorded))
    return scene.state


@pytest.mark.parametrize("stored", ["copies x7 x8", '[["x7","x8"],true]'])
def test_labels(new_fight, stored):
    state = resolved(new_fight(), "labels", stored, "add", name="Rat", count=3, hp="1")
    assert state.order == ("x7", "x8", "x9")


@pytest.mark.parametrize("stored", ["1 r1 eve", '[1,"r1",["eve"]]'])
def test_the_turn(new_fight, stored):
    state = resolved(new_fight(*CAST, RATS, "start"), "turn", stored, "next")
    assert state.reached == ("ada", "eve", "r1")


@pytest.mark.parametrize(
    "stored",
    [
        "r1,r2>ada,eve r1:1:ada r2:1:eve",
        '[["r1","r2"],["ada","eve"],[["r1",1,"ada"],["r2",1,"eve"]]]',
    ],
)
def test_the_blows_of_a_group(new_fight, stored):
    lists = {"attackers": ["r1", "r2"], "targets": ["ada", "eve"]}
    fight = new_fight(*CAST, RATS, "damage r1 9")
    state = resolved(fight, "blows", stored, "attack", **lists)
    assert state.last_target == {"r2": "eve"}
