"""Records that are not play: talk, which undo passes over, and the mark of a post."""

import os
from random import Random

import pytest

from tests.support.saves import log_of, mark, talk
from tracker.core.errors import Refusal
from tracker.engine.timeline import Timeline
from tracker.fight import Fight


def texts(timeline):
    return [entry.command.args["text"] for entry in log_of(timeline)]


def test_undo_passes_over_talk_and_redo_outlasts_it(new_fight):
    fight = new_fight("log a", "log b")
    talk(fight, "hello")
    assert fight.do("undo").text == ["Undid 2: b"]
    talk(fight, "again")
    assert texts(fight.timeline) == ["a", "hello", "again"]
    fight.do("redo")
    assert texts(fight.timeline) == ["a", "b", "hello", "again"]
    assert [entry.seat for entry in log_of(fight.timeline)] == ["", "", "ann", "ann"]


def test_talk_alone_is_nothing_to_undo(new_fight):
    fight = new_fight()
    talk(fight, "hello")
    with pytest.raises(Refusal, match="nothing to undo"):
        fight.do("undo")


def test_talk_does_not_move_the_fight_on(new_fight):
    fight = new_fight("log a")
    seen = fight.head
    talk(fight, "hello")
    assert not fight.has_moved_on(seen)
    fight.do("undo")
    assert fight.has_moved_on(seen)


def test_talk_that_is_carried_back_is_in_the_earlier_round(new_fight):
    fight = new_fight("add Orc hp=5", "start", "next")
    talk(fight, "hello")
    fight.do("undo")
    assert fight.timeline.entry(3).round == fight.timeline.outline(3).round == 1


@pytest.mark.parametrize("seed", range(3))
def test_no_mix_of_play_and_undo_loses_or_doubles_talk(new_fight, monkeypatch, seed):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    monkeypatch.setattr("tracker.store.save.SNAPSHOT_EVERY", 4)
    fight = new_fight()
    dice = Random(seed)
    said, played, undone = [], [], []
    for step in range(150):
        move = dice.choice(["talk", "log", "insert", "undo", "undo", "redo"])
        if move == "talk":
            said.append(f"talk {step}")
            talk(fight, said[-1])
        elif move == "undo" and played:
            fight.do("undo")
            undone.append(played.pop())
        elif move == "redo" and undone:
            fight.do("redo")
            played.append(undone.pop())
        elif move in ("log", "insert"):
            numbers = [entry.number for entry in log_of(fight.timeline)]
            inserts = move == "insert" and numbers
            lead = f"insert {dice.choice(numbers)} " if inserts else ""
            played.append(f"play {step}")
            fight.do(f"{lead}log {played[-1]}")
            undone.clear()
        log = texts(fight.timeline)
        assert [text for text in log if text.startswith("talk")] == said
        assert sorted(log) == sorted(said + played)
    with Fight(fight.path) as reopened:
        assert texts(reopened.timeline) == log
        assert "is whole" in reopened.save.verify()


def test_a_mark_changes_nothing_and_outlasts_undo_and_corrections(new_fight):
    fight = new_fight("log a", "log b", "log c", "undo")
    assert fight.posts_made == 0
    before = (fight.head, fight.seed, fight.last_number)
    mark(fight)
    assert (fight.head, fight.seed, fight.last_number) == before
    for command in ("redo", "undo", "undo", "insert 1 log z"):
        fight.do(command)
    with Fight(fight.path) as reopened:
        posted = reopened.save.mark()
        assert posted.format == "md"
        assert texts(Timeline(reopened.save.tree, head=posted.node)) == ["a", "b"]
        assert texts(reopened.timeline) == ["z", "a"]
