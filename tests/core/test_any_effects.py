"""Seeded play with effects, markers and sides."""

from contextlib import suppress
from random import Random

import pytest

from tests.support.random_play import SYSTEMS, random_add
from tracker.core.errors import Refusal
from tracker.fight import Fight

KEYS = ("hurt=1", "hurt=1d2", "mend=1d3", "skip", "takes=half", "takes=double")
LASTING = ("", "hidden", "rounds=1", "rounds=2 at=end", "rounds=2 hidden")


def any_command(rng, fight):
    who, other = rng.sample(list(fight.state.combatants), 2)
    name = rng.choice(["acid", "web", "ward"])
    return rng.choice(
        [
            *["next"] * 6,
            *[f"effect {who} {name} {rng.choice(KEYS)} {rng.choice(LASTING)}"] * 4,
            f"attack {who} {other}",
            "attack foes party",
            "next group",
            "delay",
            f"clear {who} {name}",
            f"heal {who} 3",
            f"damage {who} 1 double",
            f"count {who} fuel {rng.choice(['2', '-1', '+1'])}",
            f"marker Tide init={rng.randint(1, 20)}",
            f"move {who} after {other}",
            f"set {who} side={rng.choice(['party', 'foes', 'river'])}",
            f"rule initiative={rng.choice(['once', 'each-round'])}",
            f"show {who}",
        ]
    )


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("seed", range(3))
def test_it_is_stored_and_resolved_again_as_it_was_played(new_fight, system, seed):
    rng = Random(seed)
    cast = [random_add(rng, system) for _ in range(5)]
    fight = new_fight(*cast, "start", system=system, seed=seed)
    for _ in range(120):
        with suppress(Refusal):
            fight.do(any_command(rng, fight))
    played = fight.state
    assert played.round > 2
    with Fight(fight.path, writable=False) as reopened:
        assert reopened.state == played
    # It changes the state for good, so that every later entry is resolved again.
    fight.do("insert 1 rule dice=program")
    assert fight.state == played._replace(rules=played.rules | {"dice": "program"})
