from random import Random

import pytest

from tests.support.facts import about, order, said
from tracker.core.errors import Refusal

TRIO = (
    "add Ada hp=9 init=18 side=party",
    "add Bo hp=9 init=12",
    "add Cy hp=9 init=6",
    "start",
)
MOB = (
    "add Ada hp=50 init=5 side=party",
    "add Eve hp=50 init=4 side=party",
    "add Mutant count=3 hp=4 init=9",
    "start",
)


@pytest.mark.parametrize("seed", range(12))
def test_no_adding_removing_reranking_or_killing_skips_or_repeats_a_turn(
    new_fight, seed
):
    """The model is who is owed a turn this round, kept without the turn code."""
    rng = Random(seed)
    fight = new_fight(
        *(f"add P{letter} hp=1 init={rng.randint(1, 6)}" for letter in "abcde"), "start"
    )
    owed = set(order(fight)) - {fight.state.active}
    turns = 0
    for step in range(90):
        before = fight.state
        standing = [who.label for who in before.in_order() if who.status == "ok"]
        who, other, init = (
            rng.choice(order(fight)),
            rng.choice(order(fight)),
            rng.randint(1, 6),
        )
        adding = f"add N{step}x hp=1 init={init}"
        others = [
            f"remove {who}",
            f"set {who} init={init}",
            f"damage {who} 1",
            f"move {who} after {other}",
            adding,
        ]
        command = adding if len(standing) < 3 else rng.choice([*others, *["next"] * 5])
        try:
            fight.do(command)
        except Refusal:
            continue
        state, now = fight.state, order(fight)
        if command == "next" or command == f"remove {before.active}":
            able = [label for label in now if label in owed and label in standing]
            if able:
                assert (state.round, state.active) == (before.round, able[0])
                owed -= set(now[: now.index(able[0]) + 1])
            else:
                assert (state.round, state.active) == (
                    before.round + 1,
                    next(x for x in now if x in standing),
                )
                owed = set(now[now.index(state.active) + 1 :])
            turns += 1
        else:
            assert (state.round, state.active) == (before.round, before.active)
            if command == adding and now.index(f"n{step}x") > now.index(state.active):
                owed.add(f"n{step}x")
    assert turns > 20


def test_a_group_rolls_once_with_its_best_modifier_and_sits_together(new_fight):
    fight = new_fight(
        "add Ann hp=1 group=Kim",
        "add Orc hp=1 init=13",
        "add Bo hp=1 group=kim init_mod=3",
    )
    fight.do("start ann.init=10")
    assert order(fight) == ["ann", "bo", "orc"]
    assert [about(fight, name)["initiative"] for name in ("Ann", "Bo")] == [13, 13]
    fight.do("add Cy hp=1 group=Kim")
    assert order(fight) == ["ann", "bo", "cy", "orc"]


def test_reinforcements_roll_their_own_initiative(new_fight):
    fight = new_fight(*MOB, "add Mutant count=2 hp=4 m4.init=1")
    assert order(fight) == ["m1", "m2", "m3", "ada", "eve", "m4", "m5"]


def test_labels_lengthen_on_a_clash_and_are_never_reused(new_fight):
    fight = new_fight(
        "add Orc hp=1",
        'add "Orc Chief" hp=1',
        "add Orc hp=1",
        "remove orc",
        "add Orc hp=1",
    )
    fight.do("add Mutant count=2 hp=1")
    fight.do("add Mole count=2 hp=1")
    assert order(fight) == ["orcc", "orc2", "orc3", "m1", "m2", "mo1", "mo2"]


def test_members_of_a_mob_act_in_any_order(new_fight):
    fight = new_fight(*MOB, "attack m2 Ada hit=2")
    assert (
        fight.state.active,
        about(fight, "m2")["acted"],
        about(fight, "m3")["acted"],
    ) == ("m1", True, False)
    fight.do("next")
    assert fight.state.active == "m3"


def test_a_whole_group_attacks_and_its_turn_is_over(new_fight):
    fight = new_fight(
        *MOB,
        "attack Mutant party m1.hit=15 m1.dmg=1 m2.hit=15 m2.dmg=2 m3.hit=15 m3.dmg=3",
    )
    assert (about(fight, "Ada")["hp"], about(fight, "Eve")["hp"]) == (46, 48)
    fight.do("next")
    assert fight.state.active == "ada"


def test_a_group_moves_on_from_a_target_that_falls(new_fight):
    fight = new_fight(*MOB, "set Ada hp=1", "attack Mutant Ada,Eve hit=15 dmg=2")
    assert (about(fight, "Ada")["status"], about(fight, "Eve")["hp"]) == ("dead", 46)


def test_next_group_passes_the_rest_of_it(new_fight):
    assert new_fight(*MOB, "next group").state.active == "ada"


def test_delaying_moves_the_turn_later_in_the_round(new_fight):
    fight = new_fight(*TRIO, "delay Cy")
    actives = [fight.state.active]
    for _ in range(3):
        fight.do("next")
        actives.append(fight.state.active)
    assert actives == ["bo", "cy", "ada", "bo"]


def test_next_is_refused_when_nobody_can_act(new_fight):
    with pytest.raises(Refusal, match="nobody can act"):
        new_fight(*TRIO, "damage all 9", "next")


@pytest.mark.parametrize(
    ("options", "turns"),
    [
        ("rounds=1", 3),
        ("rounds=2", 6),
        ("rounds=1 at=end", 4),
        ("rounds=1 on=Bo", 1),
        ("rounds=1 on=Bo at=end", 2),
    ],
)
def test_when_a_condition_ends(new_fight, options, turns):
    fight = new_fight(*TRIO, f"condition Cy dazed {options}", *["next"] * (turns - 1))
    assert about(fight, "Cy")["conditions"]
    assert "no longer dazed" in said(fight.do("next"))
    assert not about(fight, "Cy")["conditions"]


def test_before_the_start_a_condition_is_anchored_on_its_target(new_fight):
    fight = new_fight(*TRIO[:3], "condition Bo dazed rounds=1", "start")
    assert about(fight, "Bo")["conditions"] == [{"name": "dazed", "rounds": 1}]
    fight.do("next")
    assert not about(fight, "Bo")["conditions"]


def test_initiative_each_round_is_rolled_for_groups_and_not_for_the_fallen(new_fight):
    fight = new_fight(*MOB, "rule initiative=each-round", "marker Tide init=7")
    for command in ("damage Eve 50", "damage m1 4", "next group", "next"):
        fight.do(command)
    fight.do("next ada.init=20 m2.init=1")
    assert order(fight) == ["ada", "tide", "eve", "m1", "m2", "m3"]
    assert (fight.state.round, fight.state.active) == (2, "ada")


def test_the_first_round_keeps_the_initiative_that_was_given(new_fight):
    fight = new_fight("rule initiative=each-round", *TRIO)
    assert [who.initiative for who in fight.state.in_order()] == [18, 12, 6]
