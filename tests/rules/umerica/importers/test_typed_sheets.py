"""Characters as players type them, and as they alter what a generator gave."""

from pathlib import Path

import pytest

from tests.support.importing import assert_reads, combatants, report

SAMPLES = Path(__file__).parents[3] / "samples"
ZERO = (SAMPLES / "zero-level.txt").read_text("utf-8")
UPPER = (SAMPLES / "upper-level.txt").read_text("utf-8")
RAT = "Rat: Init +1; Atk bite +1 melee (1d3); AC 12; HD 1d4; hp 3; Act 1d20"
TILDA = {
    "name": "Tilda",
    "side": "party",
    "max_hp": 4,
    "ac": 11,
    "init_mod": 1,
    "ref": 1,
    "will": -1,
    "luck": 14,
    "weapons": [{"name": "ladle", "bonus": 1, "damage": "1d4"}],
}
SHEETS = {
    "a label a line": "Name: Tilda\nOccupation: Tar boiler\nHP: 4\nAC: 11\nInit: +1\n"
    "Ref: +1\nWill: -1\nLuck: 14 (+1)\nWeapon: ladle +1 (1d4)",
    "one line": "Name: Tilda; HP: 4; AC: 11; Init: +1; Ref: +1; Will: -1; Luck: 14; "
    "Weapon: ladle +1 (1d4)",
    "no colons": "Tilda, tar boiler\nStr 12 Agi 13 (+1) Sta 9 Per 8 Int 10 Luck 14\n"
    "HP 4, AC 11, Init +1\nFort +0 Ref +1 Will -1\nAttack: ladle +1 melee (1d4)",
    "BBCode": "[b]Name:[/b] Tilda\n[b]Race:[/b] Human\n\n[b]Hit Points:[/b] 4/4\n"
    "[b]Armour Class:[/b] 11\n[b]Initiative:[/b] +1\n"
    "[b]Saves:[/b] Fort +0, Ref +1, Will -1\n[b]Luck:[/b] 14\n"
    "[b]Weapons:[/b]\n- ladle +1 (1d4)\n\nShe hates gulls.",
    "subheadings": "## Tilda\n\n**Occupation:** Tar boiler\n\n### Abilities\n"
    "STR: 12 | AGI: 13 | LCK: 14\n\n### Combat\nHP: 4 | AC: 11 | Init: +1\n"
    "Reflex: +1 | Willpower: -1\nWeapon: ladle, +1 to hit (1d4)",
    "lined up": "Name:    Tilda\nHP:      4\nAC:      11\nInit:    +1\nRef:     +1\n"
    "Will:    -1\nLuck:    14\nWeapon:  ladle\nAttack:  +1\nDamage:  1d4",
    "dashes": "Name - Tilda\nOccupation - Tar boiler\nHP - 4\nAC - 11\nInit - +1\n"
    "Ref - +1\nWill - -1\nLuck - 14\nWeapon - ladle +1 (1d4)",
    "a bare weapon": "Tilda (tar boiler)\nHP 4/4 | AC 11 | Luck 14 | Init +1\n"
    "Ref +1, Will -1\nladle +1 (1d4)",
    "melee": "Name: Tilda\nLuck: 14\nHP: 4\nAC: 11\nInit: 1\nRef: 1\nWill: -1\n"
    "Melee: ladle +1 (1d4)",
    "a player first": "Player: Kim\nCharacter Name: Tilda\nLuck: 14\nHP: 4\nAC: 11\n"
    "Init: 1\nRef: 1\nWill: -1\nAtk: ladle +1 (dmg 1d4)",
}


@pytest.mark.parametrize("layout", SHEETS)
def test_a_typed_sheet(layout):
    assert_reads(SHEETS[layout], TILDA)


@pytest.mark.parametrize("layout", SHEETS)
def test_typed_sheets_among_other_things(layout):
    sheet = SHEETS[layout]
    text = f"{RAT}\n\n{sheet}\n\n{sheet.replace('Tilda', 'Osk')}\n\n{RAT}"
    rat = {"side": "foes", "max_hp": 3}
    assert_reads(text, rat, TILDA, TILDA | {"name": "Osk"}, rat)


def test_a_typed_monster_stays_a_foe():
    text = "Name: Rat\nHP: 3\nAC: 12\nWeapon: bite +1 (1d3)"
    assert_reads(text, {"name": "Rat", "side": "foes", "weapons": [{"name": "bite"}]})


def test_a_stat_block_with_a_luck_score_stays_a_foe():
    text = f"{RAT}; Luck 12".replace("; ", "\n")
    assert_reads(text, {"name": "Rat", "side": "foes"})


@pytest.mark.parametrize(
    "typed",
    ["Name: {}\n", "NAME: {}\n\n", "{}\n", "**{}**\n", "Player: Kim\nName: {}\n"],
)
@pytest.mark.parametrize(
    ("text", "first_lines"),
    [
        (ZERO, ["0-level Occupation: Tire", "0-level Occupation: Moth"]),
        (UPPER, ["Neutral Warrior", "Chaotic Thief"]),
    ],
    ids=["zero", "upper"],
)
def test_a_name_typed_above_a_generated_character(typed, text, first_lines):
    unnamed = combatants(text)
    for name, first_line in zip(["Tilda", "Osk"], first_lines, strict=True):
        text = text.replace(first_line, typed.format(name) + first_line)
    tilda, osk = ({"max_hp": who["max_hp"], "ac": who["ac"]} for who in unnamed)
    assert_reads(text, tilda | {"name": "Tilda"}, osk | {"name": "Osk"})


@pytest.mark.parametrize(
    ("calling", "expected"),
    [
        ("Warrior", {"hit_die": "d12", "caster": None, "threat": 18}),
        ("Dwarf", {"hit_die": "d10", "threat": 20}),
        ("Cleric", {"hit_die": "d8", "caster": "cleric"}),
        ("Wizard", {"hit_die": "d4", "caster": "wizard"}),
        ("Elf", {"hit_die": "d6", "caster": "wizard"}),
        ("Halfling", {"hit_die": "d6", "halfling": True}),
        ("Petrol Head", {"hit_die": "d6", "halfling": False}),
    ],
)
def test_what_follows_from_a_class(calling, expected):
    assert_reads(UPPER.replace("Warrior", calling), expected, {})
    typed = f"Name: Bo\nClass: {calling} 5\nHP: 20\nLuck: 9"
    assert_reads(typed, expected | {"level": 5})
    row = f"Name,Class,Level,HP,Luck\nBo,{calling},5,20,9"
    assert_reads(row, expected)


@pytest.mark.parametrize(
    "spells",
    [
        "Spells: (Spell Check: d20+4)\n1) Rust\n1) Echo\n2) Web",
        "Spell check: +4\nSpells: Rust, Echo, Web (2)",
        "Spell Check: 1d20+4\nSpells known:\nLevel 1: Rust, Echo\nLevel 2: Web",
        "Spellcheck +4\n\nSpells\n1. Rust\n2. Echo\n3. Web (2nd level)",
        "Spells (spell check +4): 1st: Rust, Echo; 2nd: Web",
    ],
)
def test_spells(spells):
    expected = {
        "caster": "wizard",
        "spell_check": 4,
        "spells": [
            {"name": "Rust", "level": 1},
            {"name": "Echo", "level": 1},
            {"name": "Web", "level": 2},
        ],
    }
    text = f"Name: Ul\nClass: Wizard\nLevel: 3\nHP: 7\n{spells}\n\nHe fears moths."
    assert_reads(text, expected)


def test_typed_armor():
    text = "Name: Meg\nLuck: 9\nHP: 5\nAC: 12\nArmor: vest (2), hat (ablative), shield"
    kinds = [{"kind": "rated", "rating": 2}, {"kind": "ablative"}, {"kind": "shield"}]
    assert_reads(text, {"ac": 12, "pieces": kinds})
    assert "leather has no rating" in report(text.replace("shield", "leather"))


@pytest.mark.parametrize(
    ("listed", "weapons"),
    [
        ("Sword, two-handed +1 (1d10)", [{"damage": "1d10", "two_handed": True}]),
        ("Crossbow, light +2 (1d6)", [{"name": "Crossbow, light", "bonus": 2}]),
        ("dagger, short sword", [{"name": "dagger"}, {"name": "short sword"}]),
    ],
)
def test_a_weapon_s_kind_after_a_comma(listed, weapons):
    assert_reads(f"Name: Bex\nHP: 4\nWeapon: {listed}", {"weapons": weapons})


@pytest.mark.parametrize("name", ["Polearm", "battle axe", "Crossbow", "shortbow"])
def test_a_weapon_that_takes_two_hands_by_our_ruling(name):
    sheet = f"Name: Bex\nHP: 4\nWeapon: {name}"
    assert_reads(f"{sheet} (1d10)", {"weapons": [{"two_handed": True}]})
    assert "needs both hands, by our ruling" in report(f"{sheet} (1d10)")
    assert "our ruling" not in report(f"{sheet} (1d10, two-handed)")


@pytest.mark.parametrize(
    "text", ["Name = Bex\nHP = 4\nLuck = 9", "2. Bex\nHP: 4\nLuck: 9"]
)
def test_equals_signs_and_a_numbered_name(text):
    assert_reads(text, {"name": "Bex", "max_hp": 4, "luck": 9})
