"""The simulator's tactics, against odds that are worked out here without the rules."""

from fractions import Fraction
from math import sqrt

import pytest
from icepool import d, d6, d20

from tracker.engine.simulation import Plan, simulate
from tracker.reports.forecast import forecast_json

RUNS = 400


def forecast(fight, runs=RUNS, **options):
    plan = Plan(type(fight.system), fight.state, runs, **options)
    *_, results = simulate(plan, 0)
    return forecast_json(plan, results)


def chance(exact):
    """Allows 3.5 standard errors."""
    exact = float(exact)
    return pytest.approx(exact, abs=3.5 * sqrt(exact * (1 - exact) / RUNS))


def mean(die):
    return pytest.approx(float(die.mean()), abs=3.5 * die.sd() / sqrt(RUNS))


def test_a_duel_to_the_first_hit(new_fight):
    fight = new_fight(
        "add Ann hp=1 ac=16 side=party init=9",
        "add Orc hp=1 ac=14 init=1",
        system="plain",
    )
    hers, his = Fraction(7, 20), Fraction(5, 20)
    wins = hers / (1 - (1 - hers) * (1 - his))
    report = forecast(fight)
    assert report["wins"]["party"] == chance(wins)
    assert report["someone_dies"] == report["hp_lost"]["ann"] == chance(1 - wins)


@pytest.mark.parametrize(("system", "save"), [("umerica", "reflex"), ("plain", "dex")])
def test_a_breath_catches_its_targets_and_recharges(new_fight, system, save):
    fight = new_fight(
        "add Hero count=3 hp=99 side=party init=1",
        "effect party asleep skip",
        "add Boss hp=99 init=9",
        "weapon Boss roar damage=none",
        f"power Boss fire damage=2d6 save={save} dc=11 half recharge=5 targets=2",
        system=system,
    )

    def on_two(rolled):
        return 2 @ (d20 >= 11).if_else(rolled // 2, rolled)

    breath = (2 @ d6).map(on_two)
    lost = forecast(fight, round_limit=2)["hp_lost"]
    assert lost["h1"] + lost["h2"] + lost["h3"] == mean(
        breath + (d6 >= 5).if_else(breath, 0)
    )
    assert lost["h1"] == pytest.approx(lost["h3"], rel=0.3)


def test_a_power_is_not_wasted(new_fight):
    fight = new_fight(
        "add Ann hp=9 side=party immune=fire init=1",
        "weapon Ann slap damage=none",
        "add Hag hp=9 init=9",
        "weapon Hag claw damage=2",
        "power Hag flame damage=5 type=fire",
        "power Hag glare fail=cursed",
        "rule crit=none",
        system="plain",
    )
    assert forecast(fight, runs=3, round_limit=3)["hp_lost"]["ann"] == 4


WIZARD = (
    "add Wiz hp=9 side=party caster=wizard spell_check=3 init=9",
    "add Orc hp=99 will=10 init=1",
    "effect Orc asleep skip",
)


def test_a_wizard_casts_until_the_spell_is_lost(new_fight):
    fight = new_fight(
        *WIZARD, "weapon Wiz wave damage=none", "spell Wiz zap damage=2d6"
    )
    casts = d20 + 3 >= 12
    zap = 2 @ d6
    two_rounds = casts.if_else(zap + casts.if_else(zap, 0), 0)
    assert forecast(fight, round_limit=2)["hp_lost"]["orc"] == mean(two_rounds)


@pytest.mark.parametrize(
    ("change", "attacks"),
    [
        ("weapon Wiz staff damage=1d4", 0),
        ("weapon Wiz gun bonus=+5 damage=3d6", 5),
        ("spell Wiz zap lost", 5),
        ("effect Orc ward takes=none from=fire", 5),
    ],
)
def test_a_spell_must_promise_more_than_the_weapon(new_fight, change, attacks):
    fight = new_fight(*WIZARD, "spell Wiz zap damage=2d6 type=fire", change)
    assert forecast(fight, runs=5, round_limit=1)["attacks"] == attacks


def test_a_cleric_heals_the_dying_first(new_fight):
    fight = new_fight(
        "add Abbot hp=9 side=party caster=cleric spell_check=2 init=9",
        "add Meg hp=5 level=1 side=party init=20",
        "add Orc hp=999 will=10 init=1",
        "effect Orc asleep skip",
        "damage Meg 5",
    )
    report = forecast(fight, round_limit=1)
    assert report["attacks"] == 0
    assert report["deaths"]["meg"] == chance((d20 + 2 < 12).probability(True))


def test_a_lone_monster_checks_morale_at_half(new_fight):
    fight = new_fight(
        "add Ann hp=9 side=party init=9",
        "power Ann shout damage=5",
        "add Orc hp=10 will=3 init=1",
    )
    flees = (d20 + 3 < 11).probability(True)
    report = forecast(fight, round_limit=1)
    assert report["wins"]["party"] == report["fled"]["orc"] == chance(flees)


def test_a_band_checks_morale_at_its_first_loss_and_at_half(new_fight):
    fight = new_fight(
        "add Ann hp=99 side=party init=9",
        "weapon Ann axe damage=1",
        "add Rat count=6 hp=1 morale=7 init=1",
        system="plain",
    )
    holds = (2 @ d6 <= 7).probability(True)
    rounds = forecast(fight)["rounds"]["histogram"]
    assert set(rounds) == {1, 3, 6}
    assert (rounds[1], rounds[6]) == (chance(1 - holds), chance(holds**2))


def test_death_saves_are_rolled(new_fight):
    fight = new_fight(
        "rule zero=death-saves",
        "add Ann hp=9 side=party init=1",
        "weapon Ann axe damage=1",
        "add Bo hp=5 side=party init=9",
        "add Orc hp=2 init=5",
        "effect Orc asleep skip",
        "damage Bo 5",
        "damage Bo 1",
        "damage Bo 1",
        "weapon Bo slap damage=none",
        system="plain",
    )
    # Bo has two failures, and two saves to make before Ann wins. A 20 ends them.
    dies = Fraction(9, 20) + Fraction(10, 20) * Fraction(9, 20)
    assert forecast(fight)["deaths"]["bo"] == chance(dies)


def test_armor_breaks_as_often_as_its_die_shows_1(new_fight):
    fight = new_fight(
        "add Ann hp=99 ac=0 side=party init=1",
        "wear Ann vest 1",
        "effect Ann dazed skip",
        "add Orc hp=9 act=1d16 init=9",
    )
    breaks = (d(16) > 1).probability(True) * Fraction(1, 3)
    assert forecast(fight, round_limit=1)["armor_lost_by_label"]["ann"] == chance(
        breaks
    )
