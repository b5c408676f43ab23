import pytest

from tracker.core.commands import Command
from tracker.engine.odds import odds_of
from tracker.engine.simulation import Plan, simulate

DUEL = ("add Ann hp=20 side=party init=2", "add Bob hp=20 init=1", "start")


@pytest.mark.parametrize(
    ("commands", "how"),
    [
        (["set Orc hp=3", "wear Orc vest 1"], {"both": True}),
        (["set Pip deed=d3", "rule deed=round", "set Orc hp=3"], {"both": True}),
        (
            ["weapon Pip knife save=will dc=9 fail=prone fail_damage=1d3"],
            {"both": True},
        ),
        (["weapon Pip knife save=will dc=9 fail_damage=2", "wear Orc vest 1"], {}),
        (["effect Orc x takes=half", "set Orc hp=1 temp_hp=1", "wear Orc vest 1"], {}),
    ],
)
def test_merging_changes_no_odds(party, monkeypatch, commands, how):
    monkeypatch.setattr("tracker.engine.odds.MOST_RUNS", 10**6)
    small = ("weapon Pip knife damage=1d2", "weapon Pip fork damage=1d2")
    scene = party(*small, *commands).scene()
    args = {"attackers": ["pip"], "targets": ["orc"], "die": "d4", "mod": 10, **how}
    merged = odds_of(scene, Command("attack", args))
    monkeypatch.setattr("tracker.engine.odds.Merge", None)  # no step is one now
    plain = odds_of(scene, Command("attack", args))
    assert merged.exact and plain.exact
    assert merged[:4] == pytest.approx(plain[:4])


def test_the_odds_count_effects_and_riders(party):
    fight = party("effect Orc prone", "weapon Wiz staff damage=2")
    assert fight.do("odds Wiz Orc").data["odds"]["hit"] == pytest.approx(10 / 20)
    fight.do("weapon Wiz staff save=will dc=11 fail_damage=4")
    assert fight.do("odds Wiz Orc").data["odds"]["damage"] == pytest.approx(2)


def first_turn(fight):
    """What the simulator has Ann do, played for real."""
    done = []
    scene = fight.scene()
    for command in fight.system.simulated_turn(scene, "ann", lambda: "bob"):
        scene.state = fight.do(command).state
        how = [value for key, value in command.args.items() if key in ("with", "both")]
        done.append((command.verb, *how))
    return done


@pytest.mark.parametrize(
    ("weapons", "turn"),
    [
        (["gun damage=1 ammo=1"], [("attack",), ("reload",)]),
        (["gun damage=1 ammo=1", "axe damage=1"], [("attack",), ("attack", "axe")]),
        (["axe damage=1", "dirk damage=1 off_hand"], [("attack", True)] * 2),
        (["axe", "bash free"], [("attack",), ("attack",), ("attack", "bash")]),
    ],
)
def test_a_simulated_turn(new_fight, weapons, turn):
    arming = [f"weapon Ann {weapon}" for weapon in weapons]
    assert first_turn(new_fight(*DUEL, "set Ann act=2d20", *arming)) == turn


@pytest.mark.parametrize(
    "edge",
    [
        ["effect Bob asleep"],
        ["weapon Ann sting damage=1 save=will dc=30 fail=paralyzed"],
        [
            "set Ann act=2d20",
            "weapon Ann a",
            "weapon Ann b damage=20",
            "routine Ann a,b",
        ],
    ],
)
def test_the_simulator_counts_an_edge(new_fight, edge):
    fight = new_fight(*DUEL, *edge)
    *_, results = simulate(Plan(type(fight.system), fight.state, runs=20), workers=0)
    assert results.wins["party"] == 20
