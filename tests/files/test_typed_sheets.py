"""Typed sheets in the games whose own layouts hold none."""

import pytest

from tests.support.importing import assert_reads, imported, report
from tracker.core.errors import Refusal

ANSA = {
    "name": "Ansa",
    "side": "party",
    "attack": "Jo",
    "defend": "Ap",
    "weapons": [{"name": "billy club", "rank": "Ap"}, {"name": "axe", "rank": "Ma"}],
}
WEAPONS = "billy club (ApW), axe (MaW)"
LAYOUTS = {
    "a label to a line": "Name: Ansa\nPlayer: Kim\nAttack: Journeyman\nDefend: Ap 3\n"
    f"Weapons: {WEAPONS}",
    "one line": f"Ansa: Attack Jo, Defend Ap; Side: party; Weapons: {WEAPONS}",
    "equals signs": "Name = Ansa\nPlayer = Kim\nAttack = Jo\nDefend = Ap\n"
    f"Weapon = {WEAPONS}",
    "a forum post": "Our heroes\n\n**Ansa**\n\n[b]Player:[/b] Kim\nATTACK - Jo\n"
    "Defense - Ap\n\nWeapons\n- billy club (ApW)\n- axe (MaW)\n\nShe hates boats.",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_character_however_it_is_typed(layout):
    assert_reads(LAYOUTS[layout], ANSA, system="five-by-five")


def test_several_sheets_and_a_count():
    assert_reads(
        "Dov\nAttack: No\n\nFootpad (2): Attack Ap, Out at 1",
        {"name": "Dov", "attack": "No"},
        {"name": "Footpad 1", "attack": "Ap", "out_at": 1},
        {"name": "Footpad 2", "side": "foes"},
        system="five-by-five",
    )


def test_what_is_not_read_is_reported():
    told = report("Tuesday\n\nDov\nAttack: No, climb Ad", "five-by-five")
    assert 'skipped line 1, "Tuesday"' in told
    assert 'kept only as notes: "climb Ad"' in told


def test_a_wrong_value_names_its_line():
    with pytest.raises(Refusal, match='line 3: Defend: "7" is not a rank'):
        imported("Dov\nAttack: No\nDefend: 7", "five-by-five")


@pytest.mark.parametrize("between", ["\n", "; ", " | "])
def test_in_the_plain_game_a_class_makes_a_character(between):
    bex = between.join(["Name: Bex", "Class: Fighter", "HP: 28", "AC: 16"])
    assert_reads(
        f"{bex}\n\nName: Rat\nArmor Class: 10\nHP: 2",
        {"name": "Bex", "side": "party", "max_hp": 28, "ac": 16},
        {"name": "Rat", "side": "foes", "max_hp": 2},
        system="plain",
    )
