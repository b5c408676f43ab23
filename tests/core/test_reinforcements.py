"""Combatants who stay off the board until their round."""

import pytest

from tests.support.keys import Keys
from tests.support.random_play import SYSTEMS
from tracker.core.errors import Refusal
from tracker.core.sides import winner
from tracker.core.text import plain
from tracker.engine.simulation import Plan, simulate
from tracker.fight import Fight
from tracker.fight.players.filter import PlayerFilter
from tracker.files.importing import import_files
from tracker.reports.export import sheets_of

CAST = ("add Ada hp=30 init=18 side=party", "add Ogre hp=30 init=10")
HULKS = "add Hulk count=2 hp=9 init=20 arrives=2"
ROUND_TWO = ("start", "next", "next")


def told(fight):
    return " ".join(map(plain, PlayerFilter(fight.system, fight.timeline).log()))


def arrivals(fight):
    everyone = fight.do("show").data["state"]["combatants"]
    return {who["label"]: who["arrives"] for who in everyone}


def test_they_join_as_their_round_begins_and_undo_sends_them_back(new_fight):
    fight = new_fight(*CAST, HULKS, "start", "next")
    assert "Hulk" not in told(fight)
    fight.do("next")
    assert (fight.state.order, fight.state.active) == (
        ("h1", "h2", "ada", "ogre"),
        "h1",
    )
    assert "Round 2. h1, h2 (Hulk) join the fight." in told(fight)
    assert Fight(fight.path).state == fight.state
    fight.do("undo")
    assert arrivals(fight) == {"ada": None, "ogre": None, "h1": 2, "h2": 2}


def test_a_hidden_one_arrives_unseen(new_fight):
    fight = new_fight(*CAST, f"{HULKS} hidden", *ROUND_TWO)
    assert fight.state.active == "h1"
    assert "Hulk" not in told(fight)


def test_copies_roll_one_initiative_on_arrival(new_fight):
    fight = new_fight(*CAST, "add Hulk count=2 hp=9 arrives=2", "start", "next")
    fight.do("next h1.init=12")
    assert fight.state.order == ("ada", "h1", "h2", "ogre")


@pytest.mark.parametrize(
    "command",
    [
        "attack Ada h1",
        "attack h1 Ada",
        "damage hulk 1",
        "heal h1 1",
        "move h1 after Ada",
    ],
)
def test_they_take_no_part(new_fight, command):
    fight = new_fight(*CAST, "add Hulking hp=3", HULKS, "start")
    with pytest.raises(Refusal, match="h1 does not arrive until round 2"):
        fight.do(command)


def test_all_sides_and_groups_leave_them_out(new_fight):
    fight = new_fight(*CAST, "add Hulk count=2 hp=9", HULKS)
    for targets in ("all", "foes", "hulk", "hul"):
        fight.do(f"count {targets} rage +1")
    assert [who.counters for who in fight.state.coming.values()] == [(), ()]
    assert fight.state.combatants["h2"].counters[0].value == 4


@pytest.mark.parametrize("system", SYSTEMS)
def test_they_can_be_edited_in_secret(new_fight, system):
    health = "out_at=6" if system == "five-by-five" else "hp=6"
    fight = new_fight(f"add Ada side=party {health}", "start", system=system)
    before = told(fight)
    fight.do(f"add Ally side=party {health} count=2 arrives=3")
    for command in (
        "set ally init=30 arrives=4",
        f"set a1 {health.replace('6', '5')}",
        "weapon a1 axe " + ("rank=Ad" if system == "five-by-five" else "damage=1d6"),
        "count a1 fuel 2",
        "condition a1 smug",
        "hide a1",
        "reveal a1",
        "note a1 is late",
        "keep a1",
        "remove a2",
    ):
        fight.do(command)
    (ally,) = fight.state.coming.values()
    assert (ally.arrives, ally.initiative, ally.notes) == (4, 30, ("is late",))
    assert "axe" in ally.sheet.weapon_names
    assert told(fight) == before
    fight.state.check()
    fight.do("recruit Ally")
    assert len(fight.state.combatants) == 2


def test_now_brings_them_as_newcomers(new_fight):
    fight = new_fight(*CAST, HULKS, "start", "set hulk arrives=now", "next")
    assert (fight.state.round, fight.state.active) == (1, "ogre")
    assert "h1, h2 (Hulk) join the fight." in told(fight)


def test_now_rolls_the_initiative_that_is_missing(new_fight):
    fight = new_fight(*CAST, "add Hulk hp=9 arrives=5", "start", "set hulk arrives=now")
    assert fight.state.combatants["hulk"].initiative is not None


def test_a_round_that_has_begun_means_now(new_fight):
    assert not new_fight(*CAST, *ROUND_TWO, HULKS).state.coming


def test_set_takes_someone_off_the_board(new_fight):
    fight = new_fight(*CAST, "start", "set Ogre arrives=3", "next")
    assert (fight.state.round, fight.state.order) == (2, ("ada",))
    assert "Ogre" not in told(fight)
    with pytest.raises(Refusal, match="it is Ada's turn"):
        fight.do("set Ada arrives=3")
    fight.do("next")
    assert list(PlayerFilter(fight.system, fight.timeline).state.order) == [
        "ada",
        "ogre",
    ]


def test_the_fight_is_not_won_while_an_enemy_is_coming(new_fight):
    fight = new_fight(*CAST, HULKS, "start", "damage Ogre 99")
    assert winner(fight.state) is None
    fight.do("remove hulk")
    assert winner(fight.state) == "party"


def test_empty_rounds_pass_until_someone_arrives(new_fight):
    fight = new_fight("add Hulk hp=9 arrives=3", "start")
    assert (fight.state.round, fight.state.active) == (3, "hulk")


def test_a_correction_keeps_their_turns(new_fight):
    fight = new_fight(*CAST, HULKS, *ROUND_TWO, "damage h1 2", "insert 4 set h1 hp=7")
    assert (fight.state.active, fight.state.combatants["h1"].sheet.hp) == ("h1", 5)


def test_a_correction_can_move_their_round(new_fight):
    fight = new_fight(*CAST, HULKS, "start")
    assert "round 2→round 4" in "".join(fight.do("amend 3 arrives=4").text).replace(
        " → ", "→"
    )
    assert arrivals(fight)["h2"] == 4


def test_they_arrive_in_the_simulator(new_fight):
    fight = new_fight(
        "add Ada hp=1 side=party init=1",
        "add Hulk hp=900 init=20 arrives=3",
        "weapon Hulk fist bonus=99 damage=50",
        system="plain",
    )
    *_, results = simulate(Plan(type(fight.system), fight.state, runs=20), workers=0)
    assert results.wins == {"foes": 20}
    assert min(results.rounds) == 3


@pytest.mark.parametrize("name", ["foes.toml", "foes.csv"])
def test_files_keep_their_round(new_fight, tmp_path, name):
    toml = sheets_of(new_fight(HULKS), None)
    path = tmp_path / name
    path.write_text(toml if "toml" in name else "Name,HP,Count,Arrives\nHulk,9,2,2\n")
    fight = new_fight()
    fight.do(import_files(fight.system, fight.state, [str(path)], None).command)
    assert arrivals(fight) == {"h1": 2, "h2": 2}


def test_the_screen_adds_lists_and_edits_them(saves, new_fight):
    gm = Keys(saves, new_fight(*CAST).path)
    assert "Yet to arrive" not in gm.text
    gm.press("+", "2 hulk round 3", "<enter>")
    assert "round 3  2 × Hulking Mutant (h1, h2)" in gm.text
    gm.press("<end>", "e", "now", "<enter>")
    assert "Yet to arrive" not in gm.text
    assert "h2" in gm.screen.state.combatants


def test_the_usual_keys_edit_the_wave_under_the_cursor(saves, new_fight):
    gm = Keys(saves, new_fight(*CAST, HULKS, "start").path)
    present = gm.screen.state.combatants
    gm.press("<end>", "H", "c", "prone", "<enter>", "i", "slow", "<enter>")
    for hulk in gm.screen.state.coming.values():
        assert hulk.hidden
        assert [held.name for held in hulk.conditions] == ["prone"]
    assert gm.screen.state.coming["h1"].notes == ("slow",)
    for key in ("w", "<enter>"):
        assert "h1 Hulk" in gm.press(key).text
        gm.press("<escape>")
    for key in ("d", "A", "<space>", "]"):
        assert "does not arrive until round 2" in gm.press(key).text
    gm.press("X")
    assert not gm.screen.state.coming
    assert gm.screen.state.combatants == present
    assert "Edit Ada" in gm.press("e").text
