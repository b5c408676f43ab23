"""Properties of the log, over seeded random fights in both games."""

from itertools import product

import pytest

from tests.support.random_play import SYSTEMS, play_randomly
from tracker.core.errors import Refusal
from tracker.fight import Fight
from tracker.language.words import quote

every_game = pytest.mark.parametrize(
    ("system", "seed"), list(product(SYSTEMS, range(4)))
)


@every_game
def test_the_reopened_save_equals_the_live_state(new_fight, system, seed):
    fight = new_fight(system=system, seed=seed)
    for command in play_randomly(fight, seed, 192):
        with Fight(fight.path, writable=False) as reopened:
            assert reopened.state == fight.state, command
    assert fight.save.index.snapshots
    assert "is whole" in fight.save.verify()


@every_game
def test_undo_restores_the_state_before_and_redo_the_state_after(
    new_fight, system, seed
):
    fight = new_fight(system=system, seed=seed)
    before, corrections = fight.state, 0
    for command in play_randomly(fight, seed, 200):
        after = fight.state
        if command not in ("undo", "redo"):
            corrections += command.startswith(("void", "insert", "burn"))
            fight.do("undo")
            assert fight.state == before, command
            fight.do("redo")
            assert fight.state == after, command
        before = after
    assert corrections


@every_game
def test_replay_gives_every_state_that_the_live_fight_had(new_fight, system, seed):
    fight = new_fight(system=system, seed=seed)
    live = [
        fight.state,
        *(fight.state for _ in play_randomly(fight, seed, 250, history=False)),
    ]
    with Fight(fight.path, writable=False) as replayed:
        assert [
            replayed.timeline.state(at) for at in reversed(range(len(live)))
        ] == live[::-1]


@every_game
def test_amending_an_entry_to_the_same_answers_changes_nothing(new_fight, system, seed):
    fight = new_fight(system=system, seed=seed)
    list(play_randomly(fight, seed, 90, history=False))
    entries = [fight.timeline.entry(at + 1) for at in range(len(fight.timeline))]
    state, amended = fight.state, 0
    for entry in entries:
        if answers := [
            f"{a.address}={quote(a.value)}"
            for a in entry.answers
            if a.source != "recalled"
        ]:
            reply = fight.do(f"amend {entry.number} {' '.join(answers)}")
            assert fight.state == state, entry
            assert [revision.new.sentences for revision in reply.revisions] == [
                r.old.sentences for r in reply.revisions
            ]
            amended += 1
    assert amended > 10


def test_undo_reaches_the_empty_fight_after_a_restart(new_fight):
    fight = new_fight()
    count = len(list(play_randomly(fight, 1, 200, history=False)))
    with Fight(fight.path) as reopened:
        for _ in range(count):
            reopened.do("undo")
        assert not reopened.state.combatants
        with pytest.raises(Refusal, match="nothing to undo"):
            reopened.do("undo")


def test_numbers_are_never_reused(new_fight):
    fight = new_fight("log one", "log two", "undo", "void 1")
    assert fight.do("log three").entry == 3


def test_a_seed_repeats_a_fight_but_neither_a_restart_nor_an_undo_repeats_a_roll(
    new_fight,
):
    first, second = new_fight(seed=7), new_fight(seed=7)
    rolls = [first.do("roll 9d1000").text]
    assert second.do("roll 9d1000").text == rolls[0]
    first.do("undo")
    rolls.append(first.do("roll 9d1000").text)
    with Fight(first.path) as reopened:
        rolls.append(reopened.do("roll 9d1000").text)
    assert len({tuple(text) for text in rolls}) == 3
