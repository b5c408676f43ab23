import re

import pytest

from tests.support.facts import about, said
from tracker.core.errors import Refusal

DIRK = "weapon Wiz dirk damage=1d4 off_hand"
STING = "weapon Orc sting damage=1d4 save=fort dc=13 fail=paralyzed fail_damage=1d6"
GHOUL = (
    "add Ghoul hp=9 act=3d20 init=17",
    "weapon Ghoul claw damage=1",
    "weapon Ghoul bite damage=5",
    "routine Ghoul claw,claw,bite",
)


def ammo(fight):
    return [(each["ammo"], each["max_ammo"]) for each in about(fight, "Rat")["weapons"]]


def weapons_used(reply):
    return re.findall(r"with (\w+)", said(reply))


def hit_points(fight):
    return [about(fight, who)["hp"] for who in ("Wiz", "Abbot", "Pip")]


@pytest.mark.parametrize(
    ("sheet", "dice"),
    [
        ("agility=8", ["d12", "d10"]),
        ("agility=9", ["d14", "d12"]),
        ("agility=0", ["d14", "d12"]),
        ("agility=12", ["d16", "d14"]),
        ("agility=16", ["d16", "d16"]),
        ("agility=18", ["d20", "d16"]),
        ("agility=5 halfling", ["d16", "d16"]),
        ("agility=18 halfling", ["d20", "d16"]),
    ],
)
def test_the_dice_of_two_weapons(party, sheet, dice):
    reply = party(DIRK, f"set Wiz {sheet}").do("attack Wiz Orc both hit=2 hit#2=2")
    assert [answer.die for answer in reply.answers if answer.key == "hit"] == dice


@pytest.mark.parametrize(
    ("sheet", "ac", "faces", "results"),
    [
        ("agility=15", 10, (16, 14), ["hits", "hits"]),
        ("agility=16", 10, (16, 16), ["crits", "hits"]),
        ("agility=16", 25, (16, 16), ["misses", "misses"]),
        ("agility=18", 25, (20, 16), ["crits", "misses"]),
        ("halfling", 25, (16, 16), ["crits", "crits"]),
        ("halfling", 10, (1, 2), ["misses", "misses"]),
        ("halfling", 10, (2, 1), ["misses", "misses"]),
        ("halfling", 10, (1, 1), ["misses", "misses", "fumbles"]),
        ("agility=12", 10, (1, 2), ["misses", "fumbles", "misses"]),
    ],
)
def test_criticals_and_fumbles_with_two_weapons(party, sheet, ac, faces, results):
    fight = party(DIRK, f"set Wiz {sheet}", f"set Orc ac={ac}")
    reply = fight.do("attack Wiz Orc both hit#1={} hit#2={}".format(*faces))
    assert re.findall("crits|hits|misses|fumbles", said(reply)) == results


def test_each_hand_keeps_its_number_and_stops_at_a_fall(party):
    fight = party("attack Pip Orc both hit#1=2 hit#2=15 dmg#2=6")
    assert about(fight, "Orc")["hp"] == 24
    fight.do("set Orc hp=1")
    assert weapons_used(fight.do("attack Pip Orc both hit=15")) == ["knife"]


def test_both_needs_a_free_hand_and_a_weapon_for_it(party):
    with pytest.raises(Refusal, match="off_hand"):
        party("attack Wiz Orc both")
    with pytest.raises(Refusal, match="both hands"):
        party(DIRK, "weapon Wiz staff two_handed", "attack Wiz Orc both")


def test_each_blow_of_a_volley_spends_ammunition(party):
    fight = party("weapon Rat gun damage=1 ammo=3", "attack Rat Wiz,Pip hit=2 hit#2=2")
    assert ammo(fight) == [(1, 3)]
    assert "needs reloading" in said(fight.do("attack Rat Wiz hit=2"))
    with pytest.raises(Refusal, match="reload rat"):
        fight.do("attack Rat Wiz")
    fight.do("undo")
    assert ammo(fight) == [(1, 3)]


def test_reload_takes_the_weapon_that_needs_it(party):
    fight = party("weapon Rat a ammo=2 max_ammo=3", "weapon Rat b ammo=0 max_ammo=2")
    fight.do("reload Rat")
    assert ammo(fight) == [(2, 3), (2, 2)]
    with pytest.raises(Refusal, match="already full"):
        fight.do("reload Rat b")
    with pytest.raises(Refusal, match="nothing to reload"):
        fight.do("reload Wiz")


def test_changing_a_gun_keeps_what_is_in_it(party):
    fight = party("weapon Rat gun ammo=2 max_ammo=6", "weapon Rat gun bonus=+1")
    assert ammo(fight) == [(2, 6)]
    fight.do("weapon Rat gun ammo=none")
    assert ammo(fight) == [(None, None)]


def test_a_shield_bash_has_its_own_die_and_spends_no_action(party):
    fight = party("weapon Wiz bash damage=1d3 die=d14 free")
    with pytest.raises(Refusal, match="d14"):
        fight.do("attack Wiz Orc with=bash hit=15")
    fight.do("attack Wiz Orc with=bash hit=2")
    assert about(fight, "Wiz")["actions_left"] == 1


def test_a_routine_follows_the_actions_unless_a_weapon_is_named(party):
    fight = party(*GHOUL, "next")
    used = [
        weapons_used(fight.do(f"attack Ghoul Rat hit=2 {named}"))
        for named in ("with=bite", "", "")
    ]
    assert used == [["bite"], ["claw"], ["bite"]]


def test_a_routine_follows_the_blows_of_a_volley_out_of_turn(party):
    reply = party(*GHOUL).do("attack Ghoul party hit=2 hit#2=2 hit#3=2")
    assert weapons_used(reply) == ["claw", "claw", "bite"]


def test_a_routine_names_weapons_and_can_be_ended(party):
    fight = party(*GHOUL)
    assert about(fight, "Ghoul")["routine"] == ["claw", "claw", "bite"]
    with pytest.raises(Refusal, match="did you mean bite"):
        fight.do("routine Ghoul claw,btie")
    fight.do("routine Ghoul none")
    assert about(fight, "Ghoul")["routine"] == []


def test_a_riders_failure_gives_a_preset_and_damage_past_armor(party):
    fight = party(STING, "wear Wiz vest 3")
    fight.do("attack Orc Wiz hit=15 dmg=4 soak=3 save=12 fail_dmg=5")
    assert about(fight, "Wiz")["hp"] == 2
    assert fight.state.combatants["wiz"].skipped


def test_a_touch_needs_no_damage_and_luck_turns_its_save(party):
    fight = party(STING, "weapon Orc sting damage=none")
    fight.do("attack Orc Wiz hit=15 save=12 fail_dmg=5")
    assert about(fight, "Wiz")["hp"] == 3
    fight.do("burn")
    assert [about(fight, "Wiz")[key] for key in ("hp", "conditions")] == [8, []]


def test_a_rider_needs_its_save_and_dc(party):
    with pytest.raises(Refusal, match="save=fort dc=13"):
        party("weapon Orc sting fail=poisoned")
    fight = party(STING, "weapon Orc sting save=none")
    assert about(fight, "Orc")["weapons"][0]["fail"] is None


@pytest.mark.parametrize(
    ("pick", "left"),
    [
        ("in-turn", [7, 9, 4]),
        ("lowest-luck", [8, 3, 9]),
        ("random picked=3 picked#2=3 picked#3=1", [3, 10, 7]),
    ],
)
def test_a_target_is_picked_for_each_action(party, pick, left):
    fight = party(*GHOUL, "set Abbot luck=5", "next")
    fight.do(f"attack Ghoul party pick={pick} hit=15 hit#2=15 hit#3=15")
    assert hit_points(fight) == left


def test_those_with_no_luck_score_are_picked_last(party):
    reply = party().do("attack Orc Rat,Pip pick=lowest-luck hit=2")
    assert "misses Pip" in said(reply)


def test_a_random_pick_is_kept_and_can_be_amended(party):
    fight = party()
    number = fight.do("attack Orc party pick=random picked=2 hit=15 dmg=1").entry
    fight.do(f"amend {number} dmg=2")
    assert hit_points(fight) == [8, 8, 9]
    fight.do(f"amend {number} picked=3")
    assert hit_points(fight) == [8, 10, 7]


def test_a_rounds_deed_die_ends_with_the_round(party):
    fight = party("rule deed=round", "set Wiz deed=d10+1")
    assert "10+1+4 = 15" in said(fight.do("attack Wiz Rat hit=10 deed=3"))
    assert "10+1+4 = 15" in said(fight.do("attack Wiz Rat hit=10 deed=9"))
    for _ in range(5):
        fight.do("next")
    assert "10+1+10 = 21" in said(fight.do("attack Wiz Rat hit=10 deed=9"))
