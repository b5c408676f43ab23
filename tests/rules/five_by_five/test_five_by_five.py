from itertools import product

import pytest

from tests.support.facts import about, order, said
from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.engine.odds import odds_of

RANKS = ("Un", "No", "Ap", "Jo", "Ad", "Ex", "Ma", "Gr", "El", "Wo", "Le")
# Every row of the chart is this band, moved one place: the weapon's own column is "0*".
STRONGER = "20* 15* 12* 10* 8* 6* 5* 4* 3* 2* 0*"
WEAKER = "20 15 12 10 8 6 5 4 3 2"
BAND = f"{STRONGER} {WEAKER}".split()
DUEL = ("add Ann attack=Ad side=party karma=2", "add Bob defend=Ap out_at=20")


@pytest.fixture
def duel(new_fight):
    return lambda *commands: new_fight(*DUEL, *commands, system="five-by-five")


@pytest.mark.parametrize(("weapon", "armor"), list(product(range(11), repeat=2)))
def test_every_cell_of_the_chart_on_every_throw(duel, weapon, armor):
    fight = duel(
        f"weapon Ann sword rank={RANKS[weapon]}W", f"set Bob armor={RANKS[armor]}A"
    )
    cell = BAND[10 - weapon + armor]
    number = int(cell.rstrip("*"))
    for first, second in product(range(1, 7), repeat=2):
        rolled = (first % 6) * (second % 6)
        success = first != second and rolled <= number
        wounds = cell.count("*") + success + (success and rolled == number > 0)
        state = fight.do(
            f"attack Ann Bob hit=1,2 dmg={first},{second}", preview=True
        ).state
        assert state.combatants["bob"].sheet.wounds == wounds


@pytest.mark.parametrize(("index", "rank"), list(enumerate(RANKS)))
def test_successes_in_36(duel, index, rank):
    attack = Command("attack", {"attackers": ["ann"], "targets": ["bob"]})
    assert odds_of(duel(f"set Ann attack={rank}").scene(), attack).hit == pytest.approx(
        (10 + 2 * index) / 36
    )


@pytest.mark.parametrize("spelling", ["ap", "APW", "Apprentice", "apa"])
def test_rank_spellings(duel, spelling):
    assert about(duel(f"set Bob armor={spelling}"), "Bob")["armor"] == "Ap"


def test_interrupt_places_the_party_around_the_foes(duel):
    fight = duel("add Cat side=party interrupt=Ad", "start ann.init=2,2 cat.init=1,4")
    assert order(fight) == ["cat", "bob", "ann"]
    assert [about(fight, name)["initiative"] for name in order(fight)] == [3, 2, 1]
    assert about(fight, "Ann")["karma"] == 3


def test_a_shift_stops_at_the_ends_of_the_ladder(duel):
    assert "hits" not in said(duel().do("attack Ann Bob shift=-9 hit=1,2"))
    assert "crits" in said(duel().do("attack Ann Bob shift=+9 hit=4,5"))


def test_burn_spends_the_karma_that_turns_a_miss(duel):
    fight = duel()
    assert "2 Karma would hit" in said(fight.do("attack Ann Bob hit=2,4"))
    fight.do("burn dmg=1,2")
    assert (about(fight, "Ann")["karma"], about(fight, "Bob")["wounds"]) == (0, 1)


@pytest.mark.parametrize(
    "answers", ["hit=3,3 hit_karma=1", "hit=4,5 hit_karma=2", "hit=2,4 hit_karma=1"]
)
def test_karma_that_cannot_succeed_is_refused(duel, answers):
    with pytest.raises(Refusal, match="hit_karma"):
        duel(f"attack Ann Bob {answers}")


def test_karma_on_defense_and_damage(duel):
    fight = duel("set Bob karma=1", "attack Ann Bob hit=1,2 defend=1,4 defend_karma=1")
    assert [about(fight, "Bob")[key] for key in ("wounds", "karma", "can_act")] == [
        0,
        0,
        False,
    ]
    fight.do("attack Ann Bob hit=1,2 dmg=1,2 dmg_karma=1")
    assert (about(fight, "Bob")["wounds"], about(fight, "Ann")["karma"]) == (2, 1)


def test_a_reroll_costs_one_and_its_doubles_earn_nothing(duel):
    fight = duel(
        "rule karma=reroll", "attack Ann Bob hit=4,5 hit_karma=1 hit_reroll=2,2"
    )
    assert about(fight, "Ann")["karma"] == 1
    fight.do("attack Ann Bob hit=4,5 hit_karma=1 hit_reroll=1,5 dmg=1,2")
    assert about(fight, "Bob")["wounds"] == 1


@pytest.mark.parametrize(("rule", "wounds", "karma"), [("fail", 1, 3), ("count", 2, 2)])
def test_doubles_on_damage(duel, rule, wounds, karma):
    fight = duel(f"rule damage_doubles={rule}", "attack Ann Bob hit=1,2 dmg=6,6")
    assert (about(fight, "Bob")["wounds"], about(fight, "Ann")["karma"]) == (
        wounds,
        karma,
    )


def test_a_later_critical_does_not_clear_a_spent_action(duel):
    fight = duel(
        "attack Ann Bob hit=1,2 defend=1,2",
        "set Bob defenses_left=1",
        "attack Ann Bob hit=1,2 defend=1,3",
    )
    assert not about(fight, "Bob")["can_act"]


def test_spent_actions_never_stop_the_turn_from_passing(duel):
    fight = duel("set Ann init=3", "start", "set all can_act=no")
    assert "spent defending" in said(fight.do("next"))
    assert (fight.state.round, fight.state.active) == (2, "bob")


def test_checks_of_any_trait(duel):
    fight = duel("trait Ann Climb Ma")
    assert "succeeds critically" in said(fight.do("check Ann climb roll=2,4"))
    assert "fails" in said(fight.do("check Ann swim roll=1,2"))


def test_healing_raises_the_out(duel):
    fight = duel("set Bob out_at=1", "damage Bob 3", "heal Bob 1")
    assert about(fight, "Bob")["status"] == "ok"


def test_a_shortened_trait_is_found_and_a_mistyped_one_is_not_rolled_untrained(duel):
    fight = duel("set Ann resist=Ex")
    assert "succeeds at resist" in said(fight.do("check Ann res roll=1,3"))
    with pytest.raises(Refusal, match="did you mean resist"):
        fight.do("check Ann resit roll=1,3")


def test_no_armor_is_not_novice_armor(duel):
    assert about(duel("set Bob armor=none"), "Bob")["armor"] == "Un"
