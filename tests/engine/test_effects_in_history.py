"""Effects, counters, markers and sides under undo and corrections."""

from contextlib import suppress
from itertools import product
from random import Random

import pytest

from tests.support.facts import about, public
from tracker.core.errors import Refusal
from tracker.fight import Fight

HEALTH = {"umerica": "hp=14", "five-by-five": "out_at=14", "plain": "hp=14 ac=12"}
COMMANDS = (
    "effect {} burning hurt=1d3 rounds=2",
    "effect {} troll mend=1d2",
    "effect {} asleep skip rounds=2",
    "effect {} tough takes=half hidden",
    "effect {} keen shift=+1 rounds=1 at=end",
    "clear {} troll",
    "count {} bombs 2 max=3",
    "count {} bombs -1",
    "damage {} 2d4kh1",
    "attack {} {}",
    "rule initiative=each-round",
    "delay",
    *["next"] * 8,
)
every_game = pytest.mark.parametrize(("system", "seed"), [*product(HEALTH, range(3))])


def three_sides(new_fight, system, seed):
    health = HEALTH[system]
    return new_fight(
        f"add Ann {health} side=party",
        f"add Rat count=2 {health}",
        f"add Zed {health} side=cult",
        "marker Fire init=2",
        "start",
        system=system,
        seed=seed,
    )


def play(fight, seed):
    """Yields after each command that was accepted."""
    rng = Random(seed)
    for _ in range(70):
        names = rng.sample(["ann", "r1", "r2", "zed"], 2)
        with suppress(Refusal):
            yield fight.do(rng.choice(COMMANDS).format(*names))


@every_game
def test_undo_and_a_restart_give_every_state_back(new_fight, system, seed):
    fight = three_sides(new_fight, system, seed)
    states = [fight.state, *(fight.state for _ in play(fight, seed))]
    assert fight.state.round > 2
    with Fight(fight.path) as reopened:
        for state in reversed(states):
            assert reopened.state == state
            reopened.do("undo")


@every_game
def test_a_correction_that_touches_nothing_changes_nothing(new_fight, system, seed):
    fight = three_sides(new_fight, system, seed)
    assert list(play(fight, seed))
    state = fight.state
    reply = fight.do("insert 1 log before it all")
    assert all(revision.same for revision in reply.revisions[1:])
    assert fight.state == state


def test_a_forgotten_effect_acts_in_every_round_since(new_fight):
    begun = ("add Ann hp=9 init=9 side=party", "add Orc hp=9 init=1", "start")
    effect = "effect Orc burning hurt=2 rounds=2"
    corrected = new_fight(*begun, *["next"] * 6, f"insert 4 {effect}")
    assert about(corrected, "Orc")["hp"] == 5
    assert public(corrected) == public(new_fight(*begun, effect, *["next"] * 6))


def test_the_dice_of_a_forgotten_effect_are_not_rolled_silently(new_fight):
    fight = new_fight("add Ann hp=9 init=9", "add Orc hp=9 init=1", "start", "next")
    with pytest.raises(Refusal, match=r"add 4\.orc\.hurt=N"):
        fight.do("insert 4 effect Orc burning hurt=1d6")
    fight.do("insert 4 effect Orc burning hurt=1d6 4.orc.hurt=5")
    assert about(fight, "Orc")["hp"] == 4
