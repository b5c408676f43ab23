"""Loot, ammunition, standing orders and levels. `gear.scenario` has the usual cases."""

import pytest

from tests.support.facts import about, said
from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.engine.simulation import Plan, simulate
from tracker.fight import Session
from tracker.reports.forecast import forecast_json

ARMOR = ("wear Wiz vest 3", "wear Wiz cap 1", "wear Wiz hubcap shield")


def names(fight, who, place):
    return [thing["name"] for thing in about(fight, who)[place]]


def test_a_printed_armor_die_is_named_for_its_wearer(party):
    fight = party("set foes armor=d4", "loot Orc Wiz", "give Rat armor Wiz")
    assert names(fight, "Wiz", "pieces") == ["Orc armor", "Rat armor"]


def test_a_hidden_wearer_is_not_named(party):
    fight = party("set Orc armor=d4", "hide Orc", "loot Orc Wiz")
    assert names(fight, "Wiz", "pieces") == ["armor"]


def test_loot_from_an_earlier_release_keeps_its_name(party):
    fight = party("set Orc armor=d4")
    old = Command("loot", {"who": "orc", "to": "wiz"})
    fight.do(fight.system.upgrade_command(2, old))
    assert names(fight, "Wiz", "pieces") == ["armor"]


def test_a_pack_holds_any_number_of_shields_and_no_hide(party):
    foes = ("wear foes lid shield", "wear Orc hide 2 natural")
    fight = party(*foes, "loot foes Wiz pack", "don Wiz lid")
    assert names(fight, "Wiz", "pack") == ["lid 2"]
    with pytest.raises(Refusal, match="one shield"):
        fight.do("don Wiz lid")
    with pytest.raises(Refusal, match="does not come off"):
        fight.do("stow Orc hide")


def test_a_library_copy_has_a_whole_pack(party):
    fight = party("wear Wiz vest 2", "corrode Wiz", "stow Wiz vest", "stow Wiz staff")
    fight.do("keep Wiz")
    fight.do("recruit Wiz init=1")
    (copy,) = (who for who in fight.state.fighters() if who.arrival == 5)
    vest, staff = copy.sheet.pack
    assert (vest.rating, staff.damage) == (2, "1d4+1")


def test_each_choice_of_armor_says_what_it_would_do(party):
    fight = party(*ARMOR, "set Wiz player=ann")
    Session(fight).begin("corrode Wiz")
    assert Session(fight, "ann").incoming().ask.options == {
        "vest": "3→2, Armor d6→d5, Fumble d6→d5, check -3→-2",
        "cap": "1→0, Armor d6→d5, Fumble d6→d5, check -3→-2",
        "hubcap": "shield, AC 11→10, Fumble d6→d5, check -3→-2",
    }


def test_the_sheet_shows_how_the_fumble_die_adds_up(party):
    sheet = said(party(*ARMOR).do("show Wiz"))
    assert "Fumble d6: step 4 = 4 armor -1 +1 shield" in sheet
    assert "Check -3 = 1 - 4 steps" in sheet


def test_an_order_passes_over_what_cannot_break_and_follows_a_new_name(party):
    fight = party(*ARMOR, "wear Wiz box 1 feeble", "orders Wiz vest,hub")
    fight.do("refit Wiz hubcap name=lid")
    assert "loses lid" in said(fight.do("corrode Wiz"))
    assert "loses box" in said(fight.do("corrode Wiz"))
    assert "step of vest" in said(fight.do("corrode Wiz"))
    fight.do("orders Wiz none")
    assert "loses cap" in said(fight.do("corrode Wiz"))


def test_the_odds_follow_an_order(party):
    fight = party(*ARMOR, "weapon Orc axe damage=1d8")
    usual = fight.do("odds Orc Wiz").data["odds"]["damage"]
    fight.do("orders Wiz hubcap")  # a critical then leaves the Armor Die whole
    assert fight.do("odds Orc Wiz").data["odds"]["damage"] < usual


def test_reloading_passes_over_a_gun_with_no_bullets_left(party):
    fight = party(
        "weapon Wiz gun ammo=0 max_ammo=6 uses=bullets",
        "weapon Wiz bow ammo=0 max_ammo=1 uses=arrows",
        "count Wiz Arrows 9",
    )
    assert said(fight.do("reload Wiz")) == "Wiz reloads bow: 0→1, with 8 Arrows left."
    with pytest.raises(Refusal, match="no bullets left"):
        fight.do("reload Wiz")
    with pytest.raises(Refusal, match="needs ammo="):
        fight.do("weapon Wiz sling uses=stones")


def test_the_simulator_runs_out_of_bullets(new_fight):
    gunners = ("add Ann hp=99 side=party", "add Bob hp=99")
    guns = ("weapon all gun damage=1 ammo=2 uses=bullets", "count all bullets 3")
    fight = new_fight(*gunners, *guns)
    plan = Plan(type(fight.system), fight.state, runs=2, round_limit=20)
    *_, results = simulate(plan, workers=0)
    assert forecast_json(plan, results)["attacks"] == 2 * 2 * 5


@pytest.mark.parametrize(
    ("setup", "gain"),
    [
        ("set Wiz stamina=3", 1),
        ("set Wiz stamina=0 max_stamina=0", 2),
        ("drain Wiz stamina 7", 2),
        ("set Wiz stamina=18", 5),
    ],
)
def test_the_hit_points_of_a_level(party, setup, gain):
    wiz = about(party(setup, "level Wiz hit_die=d4 hp=2"), "Wiz")
    assert (wiz["level"], wiz["max_hp"], wiz["hit_die"]) == (3, 8 + gain, "d4")


def test_the_dying_gain_no_level(party):
    with pytest.raises(Refusal, match="dying"):
        party("damage Wiz 8", "level Wiz")


def test_improving_raises_packed_weapons_too(party):
    pip = about(party("stow Pip fork", "improve Pip attack=+1 fort=2"), "Pip")
    assert (pip["weapons"][0]["bonus"], pip["pack"][0]["bonus"]) == (2, 2)
    assert pip["fort"] == 2
