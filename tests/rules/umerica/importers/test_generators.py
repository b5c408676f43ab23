import json
from pathlib import Path

import pytest

from tests.support.importing import read_import
from tracker.core.errors import Refusal
from tracker.core.state import State
from tracker.engine.systems import load_system

SAMPLES = Path(__file__).parents[3] / "samples"
ZERO, JSON, UPPER = (
    (SAMPLES / name).read_text("utf-8")
    for name in ("zero-level.txt", "zero-level.json", "upper-level.txt")
)
SCALE_MAIL = "Scale Mail + Shield (+5)"


def read(text, classic=False):
    state = State(rules={"armor": "classic"} if classic else {})
    return read_import(load_system("umerica"), state, [("paste", text)]).combatants


def sheets(text, classic=False):
    return [
        {key: value for key, value in p.fields.items() if key != "notes"}
        for p in read(text, classic)
    ]


def test_level_0_text():
    assert sheets(ZERO) == [
        {
            "name": "Tire stacker",
            "side": "party",
            "hp": 4,
            "init_mod": 2,
            "ref": 2,
            "fort": 0,
            "will": -1,
            "strength": 14,
            "agility": 16,
            "stamina": 9,
            "personality": 7,
            "intelligence": 10,
            "luck": 13,
            "weapons": [{"name": "Tire iron (as club)", "bonus": 1, "damage": "1d4+1"}],
        },
        {
            "name": "Moth herder",
            "side": "party",
            "hp": 2,
            "init_mod": -1,
            "ref": -1,
            "fort": 0,
            "will": 1,
            "strength": 9,
            "agility": 6,
            "stamina": 11,
            "personality": 15,
            "intelligence": 8,
            "luck": 4,
        },
    ]
    herder = read(ZERO)[1]
    assert (herder.line, herder.nameless) == (22, True)
    assert "Racial Traits: Sees in the dark" in herder.fields["notes"]
    assert "unarmed" in herder.remarks[0]


def test_level_0_json_as_a_list_or_one_bare_object():
    character = json.loads(JSON)["characters"][0]
    mender = {
        "name": "Radio mender",
        "side": "party",
        "hp": 3,
        "init_mod": -1,
        "ref": -1,
        "fort": 0,
        "will": 0,
        "strength": 13,
        "agility": 7,
        "stamina": 10,
        "personality": 12,
        "intelligence": 16,
        "luck": 9,
        "weapons": [{"name": "Wrench (as club)", "bonus": 1, "damage": "1d4+1"}],
    }
    assert sheets(JSON) == sheets(json.dumps(character)) == [mender]
    assert sheets(json.dumps([character, character | {"hitPoints": 2}])) == [
        mender,
        mender | {"hp": 2},
    ]
    assert (
        read(json.dumps(dict(reversed(character.items()))))[0].fields
        == read(JSON)[0].fields
    )


def test_upper_level_text():
    assert sheets(UPPER) == [
        {
            "name": "Toll keeper",
            "side": "party",
            "level": 5,
            "hp": 41,
            "init_mod": 5,
            "ref": 2,
            "fort": 4,
            "will": 1,
            "strength": 15,
            "agility": 12,
            "stamina": 14,
            "personality": 9,
            "intelligence": 7,
            "luck": 12,
            "act": "1d20+1d14",
            "crit_die": "1d24",
            "crit_table": "V",
            "deed": "d7",
            "threat": 18,
            "hit_die": "d12",
            "weapons": [
                {"name": "+1 Mace", "bonus": 2, "damage": "1d6+2"},
                {"name": "Staff", "bonus": 1, "damage": "1d4+1"},
            ],
            "pieces": [
                {"name": "Scale Mail", "rating": 2},
                {"name": "Shield", "rating": "shield"},
            ],
        },
        {
            "name": "Meter reader",
            "side": "party",
            "level": 2,
            "hp": 9,
            "init_mod": 2,
            "ref": 3,
            "fort": 1,
            "will": 0,
            "strength": 8,
            "agility": 16,
            "stamina": 10,
            "personality": 11,
            "intelligence": 13,
            "luck": 15,
            "act": "1d20",
            "crit_die": "1d12",
            "crit_table": "II",
            "luck_die": "d4",
            "hit_die": "d6",
            "weapons": [
                {"name": "Sling", "bonus": 3, "damage": "1d4", "missile": True},
                {"name": "Dagger", "bonus": 0, "damage": "1d4-1"},
            ],
        },
    ]
    warrior, thief = read(UPPER)
    assert "our ruling" in warrior.remarks[0]
    assert "AC 15 is recomputed as 13" in warrior.remarks[1]
    assert (
        thief.fields["notes"][-1]
        == "Thief Skills: Backstab: 5 (0); Sneak Silently: 7 (2)"
    )


@pytest.mark.parametrize(
    ("heading", "threat"),
    [
        ("Warrior (1st", 19),
        ("Warrior (4th", 19),
        ("Warrior (8th", 18),
        ("Warrior (9th", 17),
        ("Warrior (10th", 17),
        ("Dwarf (5th", None),
    ],
)
def test_only_a_warrior_has_a_threat_range(heading, threat):
    assert sheets(UPPER.replace("Warrior (5th", heading))[0].get("threat") == threat


@pytest.mark.parametrize(
    ("armor", "ratings"),
    [
        ("Padded (+1)", [1]),
        ("Hide (+3)", [2]),
        ("Leather + Shield (+3)", [1, "shield"]),
        ("Full Plate + Shield (+9)", [3, 1, "shield"]),
        ("Shield (+1)", ["shield"]),
        ("Unarmored + Shield (+1)", ["shield"]),
    ],
)
def test_a_suit_becomes_pieces_with_half_its_bonus(armor, ratings):
    assert [
        piece["rating"]
        for piece in sheets(UPPER.replace(SCALE_MAIL, armor))[0]["pieces"]
    ] == ratings


def test_level_0_armor_is_worn_when_the_printed_ac_counts_it():
    carried = ZERO.replace("Inner tube", "Hide armor")
    assert "pieces" not in sheets(carried)[0]
    assert sheets(carried.replace("AC: 12", "AC: 15"))[0]["pieces"] == [
        {"name": "Hide armor", "rating": 2}
    ]


def test_a_lucky_sign_may_add_to_ac():
    assert (
        sheets(ZERO.replace("Saves versus poison", "Armor Class"))[0]["ac_bonus"] == 1
    )


def test_plain_dcc_keeps_what_is_printed():
    warrior = sheets(UPPER, classic=True)[0]
    assert (warrior["ac"], warrior["fumble_die"], warrior["check_penalty"]) == (
        15,
        "d12",
        -5,
    )
    assert "pieces" not in warrior
    assert sheets(JSON, classic=True)[0]["ac"] == 9


@pytest.mark.parametrize("text", [ZERO, JSON, UPPER], ids=["zero", "json", "upper"])
@pytest.mark.parametrize(
    "retype",
    [
        str.upper,
        str.lower,
        lambda text: text.replace("\n", "\n\n"),
        lambda text: text.replace("\n\n", "\n"),
        lambda text: text.replace("\n", "  \r\n\t"),
        lambda text: text.replace("; ", ", "),
        lambda text: text.replace("-1", "−1"),
        lambda text: f"Tuesday's funnel\n\n{text}",
    ],
)
def test_retyping_changes_no_number(text, retype):
    assert json.dumps(sheets(retype(text))).lower() == json.dumps(sheets(text)).lower()


def test_one_paste_may_hold_characters_and_stat_blocks():
    rat = "Init +1; Atk bite +1 melee (1d3); AC 12; hp 3"
    found = read(f"Rat: {rat}\n{ZERO}\nBat\n{rat}\n\n{UPPER}")
    names = ["Rat", "Tire stacker", "Moth herder", "Bat", "Toll keeper", "Meter reader"]
    assert [parsed.fields["name"] for parsed in found] == names
    assert found[2].fields == read(ZERO)[1].fields


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ZERO.replace("; HP: 2", ""), "line 22: Moth herder has no HP"),
        (
            ZERO.replace("HP: 4", "HP: four"),
            'line 12: HP: "four" is not a whole number',
        ),
        (ZERO.replace("0-level Occupation: Moth herder", ""), "line 30: a second AC"),
        (UPPER.replace("1d20+1d14", "1d21"), "line 17: Attack Dice: "),
        (
            JSON.replace('"hitPoints": "3"', '"hitPoints": ""'),
            "line 4: Radio mender has no HP",
        ),
        (JSON.replace('"saveFort": "0"', '"saveFort": "x"'), "line 30: Fort: "),
        (
            JSON.replace('"saveFort": "0"', '"saveFort": []'),
            "line 30: savefort must be text",
        ),
        (
            JSON.replace('"speed": "30",', '"speed": "30"'),
            "line 28: this is not valid JSON: a comma is missing",
        ),
        (
            JSON.replace('"racialTraits": ""', '"racialTraits": "",'),
            "line 39: .* take out the comma before the closing }",
        ),
        ('[{"hitPoints": "3"},\n]', "line 1: .* comma before the closing ]"),
        (JSON[:-20], "line [0-9]+: this is not valid JSON"),
        ("{'hitPoints': 3}", "line 1: .* straight double quotes"),
        ('{"characters": []}', "line 1: this JSON holds no creature"),
        ('{"system": "umerica"}', "line 1: this JSON holds no creature"),
        ('{"a": ' + "[" * 100_000, "line 1: this is nested past the limit"),
    ],
    ids=lambda value: value[:24],
)
def test_refusals_name_the_line(text, cause):
    with pytest.raises(Refusal, match=f"^paste: {cause}"):
        read(text)
