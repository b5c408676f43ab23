import pytest

from tests.support.facts import about, said
from tracker.core.errors import Refusal
from tracker.core.text import plain
from tracker.engine.simulation import Plan, simulate

SCORES = "set Wiz strength=13 agility=13 stamina=13 personality=13 intelligence=13"


def scores(fight, ability="strength"):
    wiz = about(fight, "Wiz")
    return wiz[ability], wiz[f"max_{ability}"]


@pytest.mark.parametrize(
    ("ability", "command", "arithmetic"),
    [
        ("strength", "attack Wiz Rat hit=15 dmg=3", "15+1-2 Str = 14"),
        ("strength", "attack Wiz Rat hit=15 dmg=3", "3+1-2 Str = 2 damage"),
        ("strength", "attack Wiz Rat with=bow hit=15 dmg=3", "15 vs AC 10, 3 damage"),
        ("agility", "attack Wiz Rat with=bow hit=15 dmg=3", "15-2 Agi = 13"),
        ("agility", "attack Wiz Rat hit=15 dmg=3", "15+1 = 16"),
        ("agility", "save Wiz ref 5 save=10", "10-2 Agi = 8"),
        ("agility", "attack Rat Wiz hit=8 dmg=1", "hits Wiz: 8 vs AC 8"),
        ("stamina", "save Wiz fort 5 save=10", "10-2 Sta = 8"),
        ("personality", "save Wiz will 5 save=10", "10-2 Per = 8"),
        ("personality", "cast Wiz spark roll=15", "15+3 = 18"),
        ("intelligence", "cast Wiz spark roll=15", "15+3-2 Int = 16"),
    ],
)
def test_only_the_change_in_the_modifier_is_added(party, ability, command, arithmetic):
    fight = party(SCORES, "weapon Wiz bow damage=1d6 missile", f"drain Wiz {ability} 5")
    assert arithmetic in said(fight.do(command))


def test_personality_bears_on_a_clerics_checks(party):
    assert "15+3-1 Per" in said(
        party("drain Abbot per 1").do("cast Abbot ward roll=15")
    )


def test_agility_bears_on_initiative_and_a_printed_ac(new_fight):
    fight = new_fight("add A hp=1 ac=15 agility=13", "drain A agi 1", "start a.init=10")
    assert [about(fight, "A")[key] for key in ("initiative", "ac")] == [9, 14]


def test_a_drain_stops_at_0_and_is_shown_loudly(party):
    fight = party()
    assert "NO STRENGTH LEFT" in said(fight.do("drain Wiz strength 99"))
    assert scores(fight) == (0, 13)
    wiz = fight.state.combatants["wiz"]
    assert "STR 0" in plain(fight.system.tags(fight.state, wiz.sheet))


def test_a_score_that_was_never_entered_cannot_be_drained(party):
    fight = party()
    with pytest.raises(Refusal, match="set orc strength="):
        fight.do("drain Orc strength 1")
    assert "drain: Abbot, Pip" in said(fight.do("drain party strength 1"))
    assert scores(fight) == (12, 13)


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("strength=16", (16, 16)),
        ("strength=13", (13, 13)),
        ("strength=10", (10, 14)),
        ("strength=8", (8, 12)),
        ("strength=8 max_strength=15", (8, 15)),
        ("max_strength=7", (7, 7)),
    ],
)
def test_set_moves_the_full_score(party, change, expected):
    assert scores(party("drain Wiz strength 4", f"set Wiz {change}")) == expected


def test_a_permanent_loss_moves_both_scores_and_the_rolls(party):
    fight = party("set Wiz stamina=13", "damage Wiz 8", "heal Wiz 1")
    assert scores(fight, "stamina") == (12, 12)
    assert "save: 10-1 Sta = 9 vs" in said(fight.do("save Wiz fort 5 save=10"))
    fight = party("drain Wiz stamina 3", "damage Wiz 8", "heal Wiz 1")
    assert scores(fight, "stamina") == (6, 9)


def test_the_panel_leads_with_what_runs_low_and_shows_only_what_is_there(party):
    fight = party("drain Wiz str 4", "weapon Wiz gun ammo=6", "cast Wiz spark roll=2")
    rows = [row.replace("\xa0", " ") for row in fight.do("show Wiz").text[1:4]]
    assert rows == ["Str 9/13  gun 6/6", "Spells +3", "✗ spark  blaze 14+"]
    assert fight.do("show Rat").text[1].startswith("AC 10")


DIES_AND_GETS_UP = ("set Wiz stamina=13", "damage Wiz 8", "heal Wiz 1")


@pytest.mark.parametrize(
    ("afterwards", "rolled"),
    [
        ("rest Wiz nights=9", "10-1 Sta = 9"),
        ("drain Wiz stamina 4", "10-2 Sta = 8"),
        ("set Wiz stamina=11", "10-1 Sta = 9"),
        ("set Wiz stamina=13", "10"),
        ("set Wiz lost_stamina=0", "10"),
    ],
)
def test_a_lost_point_counts_until_the_sheet_is_retyped(party, afterwards, rolled):
    fight = party(*DIES_AND_GETS_UP, afterwards)
    assert f"save: {rolled} vs" in said(fight.do("save Wiz fort 5 save=10"))


def test_a_lost_point_is_kept_in_the_library(party):
    fight = party(*DIES_AND_GETS_UP, "keep Wiz", "remove Wiz", "recruit Wiz")
    assert "10-1 Sta = 9" in said(fight.do("save Wiz fort 5 save=10"))


def test_rolling_the_body_costs_attack_or_armor_class(party):
    dead = (SCORES, "set Wiz level=0", "damage Wiz 8")
    fight = party(*dead, "body Wiz roll=1 ability=1 groggy=no")
    assert "15+1-1 Str = 15" in said(fight.do("attack Wiz Rat hit=15"))
    fight = party(*dead, "body Wiz roll=1 ability=2 groggy=no")
    assert about(fight, "Wiz")["ac"] == 9


def test_the_sheet_shows_every_score(party):
    shown = said(party(*DIES_AND_GETS_UP).do("show Wiz")).replace("\xa0", " ")
    assert "Str 13  Agi 10  Sta 12 (1 lost)  Int 16" in shown


def test_someone_at_no_stamina_faints_until_it_returns(party):
    fight = party("cast Wiz spark burn_sta=10 roll=10", "next", "next", "next", "next")
    assert "Wiz is passed over: fainted" in said(fight.do("next"))
    for command in ("attack Wiz Rat", "cast Wiz spark"):
        with pytest.raises(Refusal, match="fainted"):
            fight.do(command)
    fight.do("rest Wiz")
    assert "hits" in said(fight.do("attack Wiz Rat hit=19"))


def test_next_is_refused_when_everyone_has_fainted(new_fight):
    fight = new_fight("add Wiz hp=3 stamina=3", "start", "drain Wiz stamina 3")
    with pytest.raises(Refusal, match="nobody can act"):
        fight.do("next")


@pytest.mark.parametrize("ability", ["strength", "agility", "stamina"])
def test_nobody_attacks_at_a_score_of_0(new_fight, ability):
    fight = new_fight(
        "add Meg hp=1 side=party init=1",
        f"add Rat count=2 hp=1 init=9 {ability}=5",
        f"drain r1 {ability} 5",
    )
    with pytest.raises(Refusal, match="r1 cannot attack"):
        fight.do("attack r1 Meg")
    told = said(fight.do("attack rat Meg hit=2"))
    assert "r2 misses" in told
    assert "r1 misses" not in told

    fight.do(f"drain r2 {ability} 5")
    *_, results = simulate(Plan(type(fight.system), fight.state, runs=20), 0)
    assert results.wins == {"party": 20}
    assert not results.falls["meg"]
