import pytest

from tests.support.facts import about, said
from tracker.core.commands import Command
from tracker.core.errors import Refusal


def names(fight, who, kind):
    return [each["name"] for each in about(fight, who)[kind]]


@pytest.mark.parametrize(
    ("stay", "hp", "strength"),
    [("", 2, 6), ("nights=3", 4, 8), ("nights=2 bed", 5, 9), ("nights=30", 8, 13)],
)
def test_a_nights_rest(party, stay, hp, strength):
    wiz = about(party("damage Wiz 7", "drain Wiz str 8", f"rest Wiz {stay}"), "Wiz")
    assert (wiz["hp"], wiz["strength"], wiz["max_strength"]) == (hp, strength, 13)


def test_only_halflings_and_thieves_regain_luck(party):
    fight = party("set party luck=5", "set Wiz luck_die=d4", "rest party nights=3")
    luck = [about(fight, who)["luck"] for who in ("Wiz", "Abbot", "Pip")]
    assert luck == [10, 5, 8]


def test_rest_ends_what_is_timed_and_keeps_the_rest(party):
    fight = party(
        "set Wiz temp_hp=3",
        "effect Wiz bless attack=+1 rounds=9",
        "effect Wiz groggy",
        "effect Wiz curse attack=-1",
        "rest Wiz",
    )
    assert names(fight, "Wiz", "conditions") == ["curse"]
    assert about(fight, "Wiz")["temp_hp"] == 0


def test_the_dying_and_the_dead_get_nothing(party):
    fight = party("drain Wiz str 1", "damage Wiz,Rat 30", "rest Wiz,Rat")
    assert [about(fight, who)["hp"] for who in ("Wiz", "Rat")] == [0, 0]
    assert about(fight, "Wiz")["strength"] == 12


def test_experience_says_who_reaches_each_level(party):
    fight = party("set Pip level=0")
    for level, xp in enumerate((10, 50, 110, 190, 290, 410, 550, 710, 890, 1090), 1):
        fight.do(f"set Pip xp={xp - 2}")
        assert "level" not in said(fight.do("xp Pip 1"))
        assert f"Pip reaches level {level}." in said(fight.do("xp Pip 1"))


def test_looting_several_with_their_weapons(party):
    fight = party("wear foes vest 1", "wear foes lid shield", "weapon foes club")
    assert "Wiz takes vest, lid from Orc" in said(fight.do("loot foes Wiz weapons"))
    assert names(fight, "Wiz", "pieces") == ["vest", "lid", "vest 2"]
    assert names(fight, "Wiz", "weapons") == ["staff", "club", "club 2"]
    assert names(fight, "Orc", "weapons") == []


def test_weapons_are_looted_only_when_asked_for(party):
    with pytest.raises(Refusal, match="add the word weapons"):
        party("weapon Orc club", "loot Orc Wiz")


def test_a_given_weapon_keeps_its_ammunition_and_leaves_the_routine(party):
    fight = party("weapon Orc gun ammo=1 max_ammo=6", "routine Orc gun")
    fight.do("give Orc gun Wiz")
    assert about(fight, "Wiz")["weapons"][1]["ammo"] == 1
    assert about(fight, "Orc")["routine"] == []


@pytest.mark.parametrize("repair", ["repair party", "repair Wiz,Abbot,Pip vest"])
def test_repairing_several(party, repair):
    fight = party("wear Wiz,Pip vest 2", "corrode party", repair)
    assert [about(fight, who)["armor_die"] for who in ("Wiz", "Pip")] == ["d4", "d4"]
    with pytest.raises(Refusal, match="damaged"):
        fight.do(repair)


def test_a_program_may_still_name_one_wearer(party):
    fight = party("wear Orc vest 2", "corrode Orc")
    fight.do(Command("repair", {"who": "orc", "piece": "vest"}))
    fight.do(Command("loot", {"who": "orc", "to": "wiz"}))
    assert about(fight, "Wiz")["armor_die"] == "d4"


def test_a_vehicle_neither_bleeds_nor_flees_nor_sleeps(party):
    fight = party("add Buggy hp=5 level=3 stamina=9 vehicle init=1")
    with pytest.raises(Refusal, match="never checks morale"):
        fight.do("morale Buggy")
    assert "Buggy" not in said(fight.do("morale foes"))
    assert said(fight.do("damage Buggy 9")).endswith("Buggy is wrecked.")
    fight.do("rest Buggy")
    assert about(fight, "Buggy")["status"] == "out"
    fight.do("heal Buggy 1")
    assert about(fight, "Buggy")["stamina"] == 9


def test_a_sheet_reads_back_as_written_and_a_library_copy_is_whole(party):
    fight = party(
        "weapon Wiz gun ammo=0 max_ammo=3 save=will dc=9 die=d14 type=cold",
        "routine Wiz gun",
        "cast Wiz spark roll=2 burn_str=2",
        "set Wiz xp=7 temp_hp=2 disapproval=2",
    )
    sheet = fight.state.combatants["wiz"].sheet
    copies = [
        fields(sheet) | {"name": name, "init": 1}
        for name, fields in (("A", fight.system.written), ("B", fight.system.fresh))
    ]
    fight.do(Command("import", {"combatants": copies}))
    assert fight.state.combatants["a"].sheet == sheet
    whole = about(fight, "B")
    assert [whole[key] for key in ("strength", "temp_hp", "disapproval")] == [13, 0, 1]
    assert (whole["weapons"][1]["ammo"], whole["spells"][0]["lost"]) == (3, False)
