import pytest

from tests.support.facts import about, order, said
from tracker.core.errors import Refusal
from tracker.files.places import tables_file
from tracker.rules.umerica.sheet import ability_modifier
from tracker.store.disk import replace_file

PAIR = (
    "add Ada hp=20 side=party init=15",
    "weapon Ada axe damage=1d8",
    "add Orc hp=20 ac=14 init=5",
)


@pytest.fixture
def pair(new_fight):
    return lambda *commands: new_fight(*PAIR, *commands)


def test_ability_modifiers():
    scores = {
        -3: [3],
        -2: [4, 5],
        -1: [6, 7, 8],
        0: [9, 10, 11, 12],
        1: [13, 14, 15],
        2: [16, 17],
        3: [18],
    }
    for modifier, band in scores.items():
        assert {ability_modifier(score) for score in band} == {modifier}


@pytest.mark.parametrize(
    ("commands", "expected"),
    [
        (["wear Ada lid shield"], (None, "d3", 0, 11)),
        (["rule min_fumble=d4", "wear Ada cap 1"], ("d3", "d4", 0, 10)),
        (["wear Ada hide 13 natural", "wear Ada cap 1"], ("d30", "d30", -13, 10)),
        (
            ["wear Ada hide 3 natural", "wear Ada a 0", "wear Ada lid shield"],
            ("d5", "d7", -4, 11),
        ),
        (
            ["rule stacked_ablatives=pair", "wear Ada hide 3 natural", "wear Ada a 0"],
            ("d5", "d4", -1, 10),
        ),
        (
            [
                "rule stacked_ablatives=pair",
                "wear Ada hide 3 natural",
                "wear Ada a 0",
                "wear Ada a 0",
            ],
            ("d5", "d6", -3, 10),
        ),
        (["wear Ada field 5 special fumble=0 ac=2"], ("d7", "d3", 0, 12)),
        (
            ["wear Ada hide 3 natural", "wear Ada silk 2 special no_stack"],
            ("d7", "d6", -3, 10),
        ),
        (["set Ada armor=d7 natural", "wear Ada cap 1"], ("d8", "d8", -5, 10)),
        (
            ["wear Ada tower shield ac=2", "set Ada ac=15", "corrode Ada"],
            (None, "d3", 0, 15),
        ),
        (["set Ada ac=15 ac_bonus=1", "wear Ada lid shield"], (None, "d3", 0, 17)),
        (
            [
                "rule armor=classic",
                "wear Ada vest 3",
                "set Ada ac=15 fumble_die=d12 check_penalty=-5",
            ],
            (None, "d12", -5, 15),
        ),
    ],
)
def test_derived_numbers(pair, commands, expected):
    ada = about(pair(*commands), "Ada")
    assert (
        ada["armor_die"],
        ada["fumble_die"],
        ada["check_penalty"],
        ada["ac"],
    ) == expected


def test_special_armor_soaks_a_flat_amount_too(pair):
    fight = pair("wear Ada belt 1 special soak=2", "strike Ada 9 soak=3")
    assert about(fight, "Ada")["hp"] == 16


def test_classic_armor_neither_soaks_nor_breaks(pair):
    ada = about(
        pair("wear Ada vest 3", "rule armor=classic", "strike Ada 5 crit"), "Ada"
    )
    assert (ada["hp"], ada["pieces"][0]["rating"]) == (15, 3)


def test_the_default_loss_is_an_ablative_then_the_lowest_and_never_a_shield(pair):
    fight = pair(
        "wear Ada lid shield",
        "wear Ada vest 2",
        "wear Ada cap 1",
        "wear Ada pad ablative",
    )
    for piece in ("pad", "cap", "vest", "vest"):
        assert piece in said(fight.do("corrode Ada"))
    assert "no armor that can be damaged" in said(fight.do("corrode Ada"))


def test_an_impervious_shield_cannot_be_given_up(pair):
    with pytest.raises(Refusal, match="impervious"):
        pair(
            "wear Ada vest 2", "wear Ada lid shield impervious", "corrode Ada lose=lid"
        )


def test_ties_go_to_agility_then_level_or_hit_dice(new_fight):
    adds = ("add A hp=1", "add B hp=3d6", "add C hp=1 level=4", "add D hp=1 agility=9")
    assert order(new_fight(*adds, "start init=10")) == ["d", "c", "b", "a"]


def test_a_two_handed_weapon_rolls_initiative_on_a_d16(new_fight):
    with pytest.raises(Refusal, match="d16"):
        new_fight(
            "add A hp=1", "weapon A maul damage=1d10 two_handed", "start a.init=17"
        )


def test_the_surprised_lose_round_one(pair):
    fight = pair("surprise party", "start")
    assert fight.state.active == "orc"
    fight.do("next")
    assert (fight.state.round, fight.state.active) == (2, "ada")


@pytest.mark.parametrize(
    ("options", "critical"),
    [
        ("shift=+1 hit=23", True),
        ("shift=+1 hit=22", False),
        ("shift=-1 hit=16", False),
        ("hit=19", True),
    ],
)
def test_threat_ranges(pair, options, critical):
    assert (
        "crits" in said(pair("set Ada threat=19").do(f"attack Ada Orc {options}"))
    ) == critical


def test_luck_moves_crit_and_fumble_rolls(pair):
    fight = pair("set Ada luck=16")
    assert "table I: 3+2 = 5" in said(fight.do("attack Ada Orc hit=20 crit=3 dmg=1"))
    assert "table M: 3-2 = 1" in said(fight.do("attack Orc Ada hit=20 crit=3"))
    assert "d3 3-2 = 1" in said(fight.do("attack Ada Orc hit=1 fumble=3"))


def test_the_gms_own_tables_show_in_the_log(pair):
    replace_file(
        tables_file(), '[I]\n"1-4" = "Sparks fly."\n[fumble]\n"1+" = "Oops."\n'
    )
    assert "Sparks fly." in said(pair().do("attack Ada Orc hit=20"))
    assert "Oops." in said(pair().do("attack Ada Orc hit=1"))


def test_each_action_has_its_own_die(pair):
    fight = pair("set Ada act=1d20+1d14", "start", "attack Ada Orc hit=2")
    assert about(fight, "Ada")["actions_left"] == 1
    with pytest.raises(Refusal, match="d14"):
        fight.do("attack Ada Orc hit=15")


def test_luck_turns_a_miss_but_not_a_one_and_makes_no_critical(pair):
    fight = pair("set Ada luck=12 threat=12")
    with pytest.raises(Refusal, match="natural 1"):
        fight.do("attack Ada Orc hit=1 luck=12")
    assert "2 Luck would hit" in said(fight.do("attack Ada Orc hit=12"))
    assert "crits" not in said(fight.do("burn dmg=3"))
    assert (about(fight, "Ada")["luck"], about(fight, "Orc")["hp"]) == (10, 17)
    fight.do("undo")
    assert (about(fight, "Ada")["luck"], about(fight, "Orc")["hp"]) == (12, 20)


@pytest.mark.parametrize(("faces", "hp"), [("4,2", 19), ("4,1", 20)])
def test_a_thief_rolls_a_die_for_each_point(pair, faces, hp):
    fight = pair(
        "set Ada luck=9 luck_die=d4",
        f"attack Ada Orc hit=8 luck=2 luck_roll={faces} dmg=1",
    )
    assert (about(fight, "Ada")["luck"], about(fight, "Orc")["hp"]) == (7, hp)


def test_a_deed_needs_three(pair):
    assert "deed succeeds" in said(
        pair("set Ada deed=d4").do("attack Ada Orc hit=15 deed=3")
    )
    assert "deed succeeds" not in said(
        pair("set Ada deed=d4").do("attack Ada Orc hit=15 deed=2")
    )


def test_the_gm_can_overrule_the_damage(pair):
    assert about(pair("attack Ada Orc hit=15 dmg=8 dealt=2"), "Orc")["hp"] == 18


def test_getting_up_costs_stamina_and_the_dead_stay_dead(pair):
    fight = pair("set Ada level=1 stamina=10", "damage Ada,Orc 20", "heal Ada 2")
    assert (about(fight, "Ada")["hp"], about(fight, "Ada")["stamina"]) == (2, 9)
    with pytest.raises(Refusal, match="dead"):
        fight.do("heal Orc 2")


def test_rolling_the_body(pair):
    fight = pair(
        "set Ada luck=9 agility=12", "damage Ada 20", "body Ada roll=9 ability=2"
    )
    assert [about(fight, "Ada")[key] for key in ("status", "hp", "agility")] == [
        "ok",
        1,
        11,
    ]
    fight.do("damage Ada 1")
    assert "truly dead" in said(fight.do("body Ada roll=10"))
    with pytest.raises(Refusal, match="already"):
        fight.do("body Ada")


@pytest.mark.parametrize(("option", "hp"), [("half", 17), ("", 20)])
def test_saves_for_many(pair, option, hp):
    fight = pair(
        "set Ada ref=2",
        f"save Ada,Orc ref 12 damage=2d6 {option} dmg=7 ada.save=10 orc.save=11",
    )
    assert (about(fight, "Ada")["hp"], about(fight, "Orc")["hp"]) == (hp, 13)


def test_checks_take_the_armor_penalty(pair):
    fight = pair("wear Ada vest 3", "wear Ada helm 3")
    assert "fails a climb check: 13-4 armor = 9 vs DC 10" in said(
        fight.do("check Ada climb dc=10 roll=13")
    )
    assert "passes" in said(fight.do("check Ada dc=10 no_penalty roll=13"))


def test_morale_reminders(pair):
    fight = pair("add Rat count=6 hp=1")
    reminders = [
        said(fight.do(f"damage r{number} 1")).partition("Morale: ")[2]
        for number in range(1, 5)
    ]
    assert reminders == [
        "first death among the Rat group.",
        "",
        "half of the Rat group down.",
        "",
    ]
    assert "Morale" not in said(fight.do("damage Orc 9"))
    assert "half hit points" in said(fight.do("damage Orc 1"))
    assert "flees" in said(fight.do("morale Orc morale=10"))


def test_looting_leaves_natural_armor_and_wrecks(pair):
    fight = pair(
        "wear Orc hide 2 natural",
        "wear Orc vest 2",
        "wear Orc pad 0",
        "corrode Orc",
        "damage Orc 20",
    )
    assert "Armor none→d4" in said(fight.do("loot Orc Ada"))
    assert [piece["name"] for piece in about(fight, "Ada")["pieces"]] == ["vest"]


def test_repair_stops_at_the_first_rating(pair):
    fight = pair("wear Ada vest 2", "corrode Ada", "repair Ada vest 9")
    assert about(fight, "Ada")["pieces"][0]["rating"] == 2


def test_a_tie_is_broken_again_when_agility_changes(new_fight):
    assert order(
        new_fight("add A hp=1 init=10", "add B hp=1 init=10", "set B agility=18")
    ) == ["b", "a"]


def test_a_printed_armor_die_can_be_kept_and_equipped(pair):
    fight = pair("set Orc armor=d7", "keep Orc armor", "equip Ada armor")
    assert about(fight, "Ada")["armor_die"] == "d7"
