"""What is plain is accepted, and what is not gets the command's right form."""

import pytest

from tests.support.facts import about, said
from tests.support.random_play import SYSTEMS
from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.fight import Fight

CAST = (
    "add Meg hp=20 side=party",
    "weapon Meg sword damage=1d8",
    "add Ogre hp=40",
    'add "Hulking Mutant" count=2 hp=9',
    'add "Cave Bear" hp=9',
    "effect Ogre hide takes=half from=fire",
)
WITH_HIT_POINTS = pytest.mark.parametrize("system", ["umerica", "plain"])


@pytest.mark.parametrize(
    ("system", "command", "advice"),
    [
        ("umerica", "set Ann hp=+9", "heal or damage"),
        ("umerica", "set Ann hp=-2", "heal or damage"),
        ("umerica", "set Ann hp=+1d4", "heal or damage"),
        ("umerica", "set Ann luck=+1", "burn"),
        ("umerica", "set Ann strength=−2", "drain"),
        ("umerica", "set Ann xp=+2", "use xp"),
        ("umerica", "set Ann ac=+2", "effect"),
        ("umerica", "set Ann level=+1", "no sign"),
        ("umerica", "add Bo hp=5 init=+2", "move"),
        ("umerica", "weapon Ann gun ammo=+3", "no sign"),
        ("umerica", "amend 1 hp=+3", "heal or damage"),
        ("plain", "add Bo hp=+9", "heal or damage"),
        ("plain", "set Ann temp_hp=+3", "no sign"),
        ("plain", "condition Ann prone rounds=+1", "no sign"),
        ("plain", Command("set", {"targets": "Ann", "hp": "+9"}), "heal or damage"),
        ("five-by-five", "set Ann wounds=+1", "damage or heal"),
        ("five-by-five", "set Ann karma=-1", "burn"),
    ],
)
def test_a_sign_on_a_total_is_refused(new_fight, system, command, advice):
    newcomer = "add Ann" if system == "five-by-five" else "add Ann hp=5"
    with pytest.raises(Refusal, match=advice):
        new_fight(newcomer, system=system).do(command)


def test_a_sign_is_welcome_where_sheets_print_one(new_fight):
    signed = ("set Meg ref=+2 init=-1", "xp Meg +2", "wear Meg rig 1 special soak=+1")
    meg = about(new_fight(*CAST, *signed), "Meg")
    assert (meg["ref"], meg["xp"]) == (2, 2)


@WITH_HIT_POINTS
@pytest.mark.parametrize(
    "command",
    ["damage Ogre 8 fire", 'damage Ogre "8 fire"', "strike Ogre 16 half Fire"],
)
def test_a_word_after_the_damage_is_its_type(new_fight, system, command):
    assert about(new_fight(*CAST, command, system=system), "Ogre")["hp"] == 36


@WITH_HIT_POINTS
@pytest.mark.parametrize(
    "command",
    [
        'weapon Meg sword damage="1d8+3 slashing"',
        'weapon Meg sword damage="1d8 + 3 slashing damage"',
        "weapon Meg sword damage=1d8+3 slashing",
        'amend 2 damage="1d8+3 slashing"',
        Command(
            "weapon", {"targets": "Meg", "name": "sword", "damage": "1d8+3 slashing"}
        ),
    ],
)
def test_damage_is_read_as_sheets_print_it(new_fight, system, command):
    fight = new_fight(*CAST, command, system=system)
    (sword,) = fight.state.combatants["meg"].sheet.weapons
    assert (sword.damage, sword.type) == ("1d8+3", "slashing")


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("undo 3", "type undo by itself"),
        ("check Meg climb 12", "like check Meg climb dc=10"),
        ("check Meg 12", "like check Meg climb dc=10"),
        ("heal Meg 3 quickly", "like heal Meg 1d4"),
        ("weapon Meg axe 1d8", "like weapon Meg pipe"),
        ("attack Meg Ogre sword", "did you mean with=sword"),
        ("set Meg hp 9", "did you mean hp=VALUE"),
        ("damage Ogre 7 Meg", "if you mean Meg"),
        ("damage Cave Bear 7", "double quotes"),
        ("weapon Meg damage=1d8 long blade", "double quotes"),
        ("attack Meg Ogre meg.mod=1", "whole command: write mod=1"),
        ("void 2 6.rounds=1", "amend its entry with rounds=1"),
        ("damage hu 1", "could be"),
        ("damage h 1", "could be"),
    ],
)
def test_a_slip_gets_advice_that_fits_it(new_fight, command, advice):
    with pytest.raises(Refusal, match=advice):
        new_fight(*CAST).do(command)


@pytest.mark.parametrize("word", ["hulk", "mutant", "hulk,meg"])
def test_part_of_a_groups_name_means_the_group(new_fight, word):
    fight = new_fight(*CAST, f"hide {word}")
    mutants = [who for who in fight.state.in_order() if who.group]
    assert [who.hidden for who in mutants] == [True, True]


def test_part_of_a_name_that_others_share_is_ambiguous(new_fight):
    with pytest.raises(Refusal, match="could be"):
        new_fight(*CAST, "add Hulkling hp=3").do("hide hulk")


@pytest.mark.parametrize(
    ("command", "text"),
    [
        ("insert 2 say hello reroll", "hello"),
        ("insert 2 reroll log do  reroll it", "do  reroll it"),
        ("insert 2 say hello 3.hp=4 reroll", "hello"),
        ('insert 2 say "hello reroll"', "hello reroll"),
        ("insert 2 say reroll", "reroll"),
        ("insert 2 note Meg reroll reroll", "reroll"),
    ],
)
def test_an_inserted_text_ends_before_the_corrections_words(new_fight, command, text):
    fight = new_fight(*CAST, command)
    assert fight.timeline.entry(2).command.args["text"] == text


@pytest.mark.parametrize("system", SYSTEMS)
def test_history_names_no_author_where_there_is_none(example, system):
    with Fight(example(system)) as fight:
        assert " by :" not in said(fight.do("history 1000"))
