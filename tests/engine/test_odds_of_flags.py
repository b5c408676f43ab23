"""`odds` takes the words that `attack` takes."""

import pytest


def odds(new_fight, system, *commands):
    fight = new_fight(system=system)
    *_, reply = [fight.do(command) for command in commands]
    return reply.data["odds"]


@pytest.mark.parametrize(("word", "hit"), [("adv", 0.75), ("dis", 0.25), ("", 0.5)])
def test_advantage(new_fight, word, hit):
    cast = ("add Ada hp=9", "add Bo hp=9 ac=11")
    found = odds(new_fight, "plain", *cast, f"odds Ada Bo {word}")
    assert found["hit"] == pytest.approx(hit)


def test_both_weapons_count_as_one_attack(new_fight):
    found = odds(
        new_fight,
        "umerica",
        "add Ada hp=9 agility=12",
        "weapon Ada knife damage=1",
        "weapon Ada fork damage=2 off_hand",
        "add Bo hp=3 ac=11",
        "odds Ada Bo both",
    )
    knife = 6 / 16
    fork = 4 / 14
    assert found["hit"] == pytest.approx(1 - (1 - knife) * (1 - fork))
    assert found["damage"] == pytest.approx(knife + 2 * fork)
    assert found["drop"] == pytest.approx(knife * fork)
