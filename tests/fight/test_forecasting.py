"""Evenings and variants, against the same fights played in real saves."""

from collections import Counter
from math import sqrt

import pytest

from tracker.core.errors import Refusal
from tracker.core.sides import winner
from tracker.engine.simulation import simulate
from tracker.fight.carrying import carry
from tracker.fight.forecasting import plan_for
from tracker.reports.forecast import forecast_json

# With no AC every attack hits, so these fights always go the same way.
ANN = ("add Ann hp=10 side=party init_mod=-50", "weapon Ann axe damage=1")
ORC = ("add Orc hp=2", "weapon Orc club damage=2")


@pytest.fixture
def plain(new_fight):
    return lambda *commands, **more: new_fight(*commands, system="plain", **more)


def forecast(*fights, party=None, tries=(), workers=0, runs=4, **options):
    plan = plan_for(fights, party, tries, seed=1)._replace(runs=runs, **options)
    *_, results = simulate(plan, workers)
    return forecast_json(plan, results)


def test_an_evening_carries_wounds_and_a_rest_mends_them(plain):
    camp = plain(*ANN)
    fights = [plain(*ORC, name=name) for name in "abcd"]
    saved = [each.path.read_bytes() for each in (camp, *fights)]
    report = forecast(*fights, party=camp)
    assert [
        (x["name"], x["reached"], x["wins"]["party"]) for x in report["fights"]
    ] == [
        ("a", 1, 1),
        ("b", 1, 1),
        ("c", 1, 0),
        ("d", 0, 0),
    ]
    assert (report["wins"], report["verdict"]) == ({"party": 0, "foes": 1}, "hopeless")
    assert (report["hp_lost"]["ann"], report["someone_dies"]) == (10, 1)
    rested = forecast(*fights, party=camp, rest=True)
    assert (rested["wins"]["party"], rested["verdict"]) == (1, "easy")
    assert (rested["hp_lost"]["ann"], rested["someone_dies"]) == (16, 0)
    assert [each.path.read_bytes() for each in (camp, *fights)] == saved


def test_the_dead_stay_dead_although_later_fights_hold_copies_of_them(new_fight):
    party = ("add Ann hp=99 side=party", "power Ann blast damage=9 targets=2")
    party += ("add Bo hp=1 side=party",)
    assassin = ("add Orc hp=1 init_mod=50", "power Orc gas damage=1 targets=2")
    asleep = ("add Rat hp=1", "effect Rat asleep skip")
    first = new_fight(*party, *assassin)
    report = forecast(first, new_fight(*party, *asleep), new_fight(*party, *assassin))
    assert report["deaths"] == {"ann": 0, "bo": 1, "orc": 1}
    assert report["hp_lost"] == {"ann": 2, "bo": 1, "orc": 1}


def test_variants_stand_side_by_side_in_order(plain):
    fight = plain("add Orc count=3 hp=2", "weapon Orc club damage=2")
    tries = ["remove o2,o3", "damage Ann 1", "recruit newt"]
    report = forecast(fight, party=plain(*ANN), tries=tries)
    assert report["wins"]["party"] == 0
    assert [(x["command"], x["wins"]["party"]) for x in report["variants"]] == [
        *zip(tries, (1, 0, 0), strict=True)
    ]


PARTY = (
    "add Meg hp=7 level=1 side=party",
    "wear Meg vest 1",
    "weapon Meg axe bonus=+9 damage=1d6",
)
MUTANT = ("add Mutant hp=4 will=10", "weapon Mutant club bonus=+9 damage=1d10")


def play_out(fight):
    fight.do("start")
    while not winner(fight.state):
        fight.do(
            "attack meg mutant" if fight.state.active == "meg" else "attack mutant meg"
        )
        if not winner(fight.state):
            fight.do("next")
    return winner(fight.state) == "party"


def test_an_evening_agrees_with_one_played_through_saves_and_carry(new_fight):
    evenings = 60
    won = Counter()
    for seed in range(evenings):
        first = new_fight(*PARTY, *MUTANT, seed=seed)
        if play_out(first):
            second = new_fight(*MUTANT, seed=seed + evenings)
            carry(first, second)
            won.update(first=1, both=play_out(second))
    report = forecast(new_fight(*PARTY, *MUTANT), new_fight(*MUTANT), runs=300)
    for fight, played in zip(report["fights"], ("first", "both"), strict=True):
        rate = fight["wins"]["party"]
        error = sqrt(rate * (1 - rate) * (1 / evenings + 1 / 300))
        assert won[played] / evenings == pytest.approx(rate, abs=2.5 * error)


def test_an_evening_with_variants_is_the_same_on_any_number_of_cores(new_fight):
    fights = new_fight(*PARTY, *MUTANT), new_fight(*MUTANT)
    options = {"tries": ["add Rat hp=1d4"], "runs": 60, "rest": True}
    assert forecast(*fights, workers=2, **options) == forecast(*fights, **options)


@pytest.mark.parametrize(
    ("names", "party", "tries", "cause"),
    [
        ("orc", None, [], "orc has no party"),
        ("orc", "orc", [], "orc has no party alive"),
        ("camp", None, [], "none of the foes"),
        ("orc camp", "camp", [], "camp: .*none of the foes"),
        ("orc begun", "camp", [], "begun has started"),
        ("begun", "camp", [], "begun has started"),
        ("orc other", "camp", [], "cannot change games"),
        ("other", "camp", [], "cannot change games"),
        ("orc", "camp", ["remove troll"], 'variant "remove troll" .*troll'),
        ("orc", "camp", ["remove orc"], 'variant "remove orc" .*none of the foes'),
        ("orc", "camp", ["undo"], 'variant "undo" is refused'),
        ("orc", "camp", [""], 'variant "" is refused'),
        ("orc " * 21, "camp", [], "limited to 20 fights"),
    ],
)
def test_impossible_input_is_refused_before_any_run(
    plain, new_fight, names, party, tries, cause
):
    fights = {
        "camp": plain(*ANN, name="camp"),
        "orc": plain(*ORC, name="orc"),
        "begun": plain(*ANN, *ORC, "start", name="begun"),
        "other": new_fight("add Rat hp=1"),
    }
    with pytest.raises(Refusal, match=cause):
        plan_for([fights[name] for name in names.split()], fights.get(party), tries, 1)
