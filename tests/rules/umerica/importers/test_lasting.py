"""What a printed creature keeps doing: regeneration, and riders that wear off."""

import pytest

from tests.support.importing import combatants, part_of

BLOCK = (
    "Sump Thing: Init +1; Atk bite +3 melee ({bite}); AC 13; HD 2d8; hp 9; "
    "Act 1d20; SP {special}; SV Fort +1, Ref +2, Will +0; AL N."
)


def creature(bite="1d4", special="swims"):
    (who,) = combatants(BLOCK.format(bite=bite, special=special))
    return who


@pytest.mark.parametrize(
    ("special", "mend"),
    [
        ("regenerates 2 hp per round", "2"),
        ("swims, Regeneration (1d6+1/round, except fire)", "1d6+1"),
        ("regen 3", "3"),
        ("regenerates 1-4 hit points a round, sleeps all day", "1d4"),
        ("regenerates 1 hp per hour", None),
        ("regenerates 1d8 hp every 3 rounds", None),
        ("regenerates lost limbs", None),
    ],
)
def test_regeneration_is_an_effect(special, mend):
    conditions = creature(special=special)["conditions"]
    numbers = [dict(held["numbers"]) for held in conditions]
    assert numbers == ([{"mend": mend}] if mend else [])


@pytest.mark.parametrize(
    ("price", "fail", "rounds", "damage"),
    [
        ("paralyzed for 1d4 rounds", "paralyzed", "1d4", None),
        ("be stunned 2 rds", "stunned", "2", None),
        ("blinded 1d3+1 rounds", "blinded", "1d3+1", None),
        ("nauseated for one round", "nauseated", "1", None),
        ("1d6 damage and blinded for 2-8 rounds", "blinded", "2d4", "1d6"),
    ],
)
def test_a_riders_duration(price, fail, rounds, damage):
    (bite,) = creature(bite=f"1d4 plus DC 13 Fort save or {price}")["weapons"]
    found = (bite["fail"], bite["fail_rounds"], bite["fail_damage"])
    assert found == (fail, rounds, damage)
    assert bite["damage"] == "1d4"


@pytest.mark.parametrize(
    ("price", "length", "unit"),
    [
        ("paralyzed for 1d6 hours", "1d6", "hours"),
        ("paralyzed for an hour", "1", "hours"),
        ("paralyzed 2 Min", "2", "minutes"),
        ("paralyzed for 1d4 minutes", "1d4", "minutes"),
        ("paralyzed for 1 turn", "1", "turns"),
        ("paralyzed 1d3 days", "1d3", "days"),
    ],
)
def test_a_rider_lasts_longer_than_rounds(price, length, unit):
    (bite,) = creature(bite=f"1d4 plus DC 13 Fort save or {price}")["weapons"]
    assert (bite["fail_rounds"], bite["fail_unit"]) == (length, unit)
    assert (bite["fail"], bite["fail_damage"]) == ("paralyzed", None)


@pytest.mark.parametrize(
    ("unit", "is_timed", "told"),
    [
        ("minutes", True, "for 12 rounds. That is 2 minutes."),
        ("hours", False, "It lasts 2 hours: clear it then."),
    ],
)
def test_minutes_are_counted_and_hours_are_told(new_fight, unit, is_timed, told):
    rider = f"save=fort dc=13 fail=paralyzed fail_rounds=1d4 fail_unit={unit}"
    fight = new_fight(
        "add Meg side=party hp=20 init=1",
        "add Toad hp=9 init=9",
        f"weapon Toad tongue damage=1 {rider}",
        "start",
    )
    assert told in " ".join(fight.do("attack Toad Meg hit=15 save=2 lasts=2").text)
    (held,) = fight.state.combatants["meg"].conditions
    assert bool(held.anchor) is is_timed


def test_a_riders_effect_wears_off(new_fight):
    fight = new_fight(
        "add Meg side=party hp=20 init=1",
        "add Toad hp=9 init=9",
        "weapon Toad tongue damage=1 save=fort dc=13 fail=paralyzed fail_rounds=1d4+1",
        "start",
        "attack Toad Meg hit=15 save=2 lasts=2",
    )
    (held,) = fight.state.combatants["meg"].conditions
    assert (held.name, held.ends) == ("paralyzed", 4)


@pytest.mark.parametrize(
    ("occupation", "is_halfling"), [("Halfling trader", True), ("Trader", False)]
)
def test_a_halfling_by_occupation(occupation, is_halfling):
    (who,) = combatants(f"Name,Occupation,HP,Luck\nPip,{occupation},3,12\n")
    assert who["halfling"] is is_halfling


@pytest.mark.parametrize(
    ("special", "power"),
    [
        (
            "swims, fiery breath (3d6 fire, DC 14 Ref save for half, 3/day)",
            {
                "name": "fiery breath",
                "damage": "3d6",
                "dc": 14,
                "half": True,
                "uses": 3,
            },
        ),
        (
            "acid spit (DC 12 Fort save or 2d4)",
            {"name": "acid spit", "damage": "2d4", "dc": 12, "half": False},
        ),
        ("breath weapon: 4d6 cold, Ref DC 15 for half", {"damage": "4d6", "dc": 15}),
        ("gaze (DC 12 Will save or paralyzed)", {"damage": None, "fail": "paralyzed"}),
        ("gaze (DC 12 Will save or sleep for 1d4 rounds)", None),
        ("breath weapon (damage as its hit points, DC 15 Ref save for half)", None),
    ],
)
def test_a_breath_with_plain_dice_and_save_is_a_power(special, power):
    powers = [power] if power else []
    assert part_of(creature(special=special)["powers"], powers) == powers
