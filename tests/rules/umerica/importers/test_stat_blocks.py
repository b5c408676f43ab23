"""The expected results in stat-blocks.jsonl are model-labelled."""

import json
import re
import textwrap
from pathlib import Path

import pytest

from tests.support.importing import imported, read_import
from tracker.core.errors import Refusal
from tracker.core.scene import Scene
from tracker.core.state import State
from tracker.engine.answer_book import Sources
from tracker.engine.answers import resolve
from tracker.engine.systems import load_system

SAMPLES = [
    json.loads(row)
    for row in (Path(__file__).parents[3] / "samples/stat-blocks.jsonl")
    .read_text("utf-8")
    .splitlines()
]
TEXTS = [sample["text"] for sample in SAMPLES]
each_sample = pytest.mark.parametrize(
    "sample", SAMPLES, ids=[text[:12] for text in TEXTS]
)
WEASEL = (
    "Weasel: Init +2; Atk bite +1 melee (1d4); AC 12; HD 2d8; MV 30'; Act 1d20; "
    "SV Fort +1, Ref +2, Will -1; AL N."
)


def read(text):
    return load_system("umerica").read_text(text, State())


def fields(text):
    (parsed,) = read(text)
    return parsed.fields


def numbers(parsed):
    """The sheet without its notes, and without letter case."""
    return json.loads(
        json.dumps(
            {key: value for key, value in parsed.fields.items() if key != "notes"}
        ).lower()
    )


def weapons(attacks):
    found = fields(f"Weasel: Init +0; Atk {attacks}; AC 12; hp 3").get("weapons", [])
    return [(weapon["name"], weapon["bonus"], weapon.get("damage")) for weapon in found]


@each_sample
def test_a_sample_gives_its_expected_sheets(sample):
    system, expect = load_system("umerica"), sample["expect"]
    scene = Scene(system, State())
    resolve(
        scene,
        read_import(system, scene.state, [("paste", sample["text"])]).command,
        Sources(),
    )
    sheets = [system.sheet_json(scene.state, who) for who in scene.state.in_order()]
    got = {key: sheets[0][key] for key in ("ac", "init_mod", "ref", "armor_die")} | {
        "count": len(sheets),
        "max_hp": [sheet["max_hp"] for sheet in sheets],
        "damage": [weapon["damage"] for weapon in sheets[0]["weapons"]],
    }
    unchecked = {
        key: None for key in ("max_hp", "init_mod", "damage") if expect[key] is None
    }
    assert got | unchecked == expect


RETYPINGS = {
    "upper case": str.upper,
    "lower case": str.lower,
    "commas": lambda text: text.replace(";", ","),
    "hard spaces": lambda text: text.replace(" ", "\xa0"),
    "double spaces": lambda text: text.replace(" ", "  "),
    "dashes": lambda text: re.sub(r"-(?=[0-9])", "—", text),
    "bold": lambda text: re.sub(
        r"\b(Init|Atk|AC|HD|MV|Act|SP|SV|AL)\b", r"**\1**", text
    ),
    "colons": lambda text: re.sub(
        r"\b(Init|Atk|AC|HD|MV|Act|SP|SV|AL) ", r"\1: ", text
    ),
    "no colon": lambda text: re.sub(r": (?=Init|Atk)", " ", text, count=1),
    "no full stop": lambda text: text.rstrip("."),
    "split words": lambda text: text.replace("melee", "me-\nlee").replace(
        "Armor", "Ar-\nmor"
    ),
    "soft hyphens": lambda text: text.replace("melee", "me\xadlee"),
    "a field a line": lambda text: text.replace("; ", "\n"),
    "a list": lambda text: text.replace("; ", "\n- "),
    "a quotation": lambda text: "> " + text.replace("\n", "\n> "),
    "old Mac lines": lambda text: text.replace("; ", ";\r"),
    "a heading": lambda text: f"# Attack of the Sewer Folk\n\nSession 3\n\n{text}\n\n",
    "prose after": lambda text: (
        f"{text.rstrip('.;')}.\n"
        "Its young have AC 3, hp 1. When angry, Init +9 and Ref +9."
    ),
}


@each_sample
@pytest.mark.parametrize("retype", RETYPINGS)
def test_typography_changes_no_number(sample, retype):
    assert [numbers(parsed) for parsed in read(RETYPINGS[retype](sample["text"]))] == [
        numbers(*read(sample["text"]))
    ]


def wrapped(text, width):
    name, rest = re.split(r"(?=Init|Atk)", text, maxsplit=1)
    return name + textwrap.fill(
        " ".join(rest.split()), width, break_on_hyphens=False, break_long_words=False
    )


@pytest.mark.parametrize("between", ["\n", "\n\n", "\n\n\n---\n\n"])
@pytest.mark.parametrize("separator", [";", ","])
def test_a_page_reads_as_its_blocks_do_wherever_the_lines_wrap(between, separator):
    alone = [numbers(*read(text)) for text in TEXTS]
    for width in range(12, 100):
        page = between.join(
            wrapped(text.replace(";", separator), width) for text in TEXTS
        )
        assert [numbers(parsed) for parsed in read(page)] == alone, width


def test_any_block_may_follow_any_other():
    alone = {text: numbers(*read(text)) for text in TEXTS}
    for first in TEXTS:
        for second in TEXTS:
            assert [numbers(parsed) for parsed in read(f"{first}\n{second}")] == [
                alone[first],
                alone[second],
            ]


def test_blocks_run_together_on_one_line():
    found = read(
        f"{WEASEL} It sleeps by day. {WEASEL.replace('Weasel', 'Dr. Stoat (2)')}"
    )
    assert [
        (parsed.fields["name"], parsed.fields.get("count")) for parsed in found
    ] == [
        ("Weasel", None),
        ("Dr. Stoat", 2),
    ]
    assert found[0].fields["notes"][-1] == "It sleeps by day"


@pytest.mark.parametrize(
    ("above", "name"),
    [
        ("\n\nKeeper of the\nGate", "Keeper of the Gate"),
        ("\nKEEPER OF\nTHE GATE", "KEEPER OF THE GATE"),
        ("\nKeeper\nof the Gate (2)", "Keeper of the Gate"),
        (" Giant Sewer\nCrocodile", "Giant Sewer Crocodile"),
        ("\n\nThe Sewer\nCrocodile", "Crocodile"),
        ("\n\nArea A\nCrocodile", "Crocodile"),
        ("\n\nMonsters\nIn-Law", "In-Law"),
        (" Carries a key\nCrocodile", "Crocodile"),
        ("\nUnder the bridge lives a very old and\nCrocodile", "Crocodile"),
    ],
)
def test_a_wrapped_name_is_told_from_a_title_or_prose_above_it(above, name):
    first, second = read(WEASEL + WEASEL.replace("Weasel", above))
    assert (first.fields["name"], second.fields["name"]) == ("Weasel", name)
    assert name.split()[0] not in str(first.fields["notes"])


def test_fields_come_in_any_order():
    parts = [
        "Init +2",
        "Atk bite +1 melee (1d4)",
        "AC 12",
        "hp 5",
        "SP digs",
        "SV Ref +2, Fort +1, Will -1",
        "AL N",
    ]
    usual = numbers(*read(f"Weasel: {'; '.join(parts)}"))
    orders = [
        order[turn:] + order[:turn]
        for order in (parts, parts[::-1])
        for turn in range(len(parts))
    ]
    found = read("\n\n".join(f"Weasel: {'; '.join(order)}." for order in orders))
    assert [numbers(parsed) for parsed in found] == [usual] * len(orders)


@pytest.mark.parametrize(
    "special",
    [
        "regains 3 hp a round",
        "each head has hp 4",
        "splits in two, hp 4 each",
        "curls up for AC 19",
        "shell: AC 19, hp 4",
        "slick; AC 19 against arrows",
        "gas (DC 12 Ref +4 to dodge; AC 19; hp 4)",
        "nimble, Ref +7 against traps",
        "nimble; Ref +7",
        "curls up; Armor Die 1d8 when curled",
        "haste\nform: Init +9, AC 19",
    ],
)
@pytest.mark.parametrize("before", ["SV", "AC"])
def test_numbers_in_special_abilities_are_only_notes(special, before):
    (parsed,) = read(WEASEL.replace(before, f"SP {special}; {before}"))
    assert numbers(parsed) == numbers(*read(WEASEL))
    assert f"SP {' '.join(special.split())}" in parsed.fields["notes"]


@pytest.mark.parametrize(
    ("heading", "name", "count"),
    [
        ("Weasels (12):", "Weasels", 12),
        ("Weasels (x3).", "Weasels", 3),
        ("Weasels x3 —", "Weasels", 3),
        ("3 Weasels,", "Weasels", 3),
        ("Weasels\n(3):", "Weasels", 3),
        ("Weasels (wet) (2):", "Weasels (wet)", 2),
        ("Weasel (3 heads):", "Weasel", None),
        ("Weasel (1d4):", "Weasel", None),
        ("Weasel (3rd level):", "Weasel", None),
        ("Attack Weasel Mk. 2:", "Attack Weasel Mk. 2", None),
        ("## Weasel\n\nA long, wet animal that lives in the drains.\n", "Weasel", None),
        ("Wea\x1bsel\x07:", "Weasel", None),
        ("", "Creature", None),
    ],
)
def test_names_and_counts(heading, name, count):
    found = fields(WEASEL.replace("Weasel:", heading))
    assert (found["name"], found.get("count")) == (name, count)


@pytest.mark.parametrize(
    ("printed", "hp", "count"),
    [
        ("(3): HD 1d8; hp 7, 2 and 5", [7, 2, 5], 3),
        ("(3): HD 1d8 (hp 7, 2, 5)", [7, 2, 5], 3),
        ("(2): HD 1d8; hp 7/2", [7, 2], 2),
        (": HD 1d8, hp 7, 2, MV 30'", [7, 2], 2),
        ("(2): HD 1d8 (4 hp each)", 4, 2),
        (": HD 1d8; 4 hp", 4, None),
        (": hp 4, 1d20", 4, None),
        (": hp 1,200", 1200, None),
        (": Hit Points: 2d6 + 1", "2d6+1", None),
        ("(2): HD 2d8+2", "2d8+2", 2),
        (": HD 3+1", "3d8+1", None),
        (": HD 1/2", "1d4", None),
    ],
)
def test_hit_points(printed, hp, count):
    found = fields(f"Weasel {printed}; AC 12")
    assert (found["hp"], found.get("count")) == (hp, count)


@pytest.mark.parametrize(
    ("attacks", "expected"),
    [
        (
            "bite +1 (1d4), claw -1 (1), or tail +0 (2)",
            [("bite", 1, "1d4"), ("claw", -1, "1"), ("tail", 0, "2")],
        ),
        (
            "bite +1 melee (1d4); claw +2 melee (1d3)",
            [("bite", 1, "1d4"), ("claw", 2, "1d3")],
        ),
        ("ball and chain +2 melee (1d8)", [("ball and chain", 2, "1d8")]),
        ("+1 sword +4 melee (1d8+1)", [("+1 sword", 4, "1d8+1")]),
        ("AK-47 +2 missile fire (2d6)", [("AK-47", 2, "2d6")]),
        ("bite+2 melee (1d4)", [("bite", 2, "1d4")]),
        ("claws (2) +1 melee (1d3)", [("claws", 1, "1d3")]),
        ("claw +4/+2 melee (1d3)", [("claw", 4, "1d3")]),
        ("bow +2 missile fire (range 60’, 1d6)", [("bow", 2, "1d6")]),
        ("bow +2 missile fire (50/100/150; dmg 1d6+1)", [("bow", 2, "1d6+1")]),
        ("bow +2 missile fire (range 60 ft) (1d6)", [("bow", 2, "1d6")]),
        ("bow +2 missile fire 60' (1d6)", [("bow", 2, "1d6")]),
        ("bow +2 missile fire, range 60' (1d6)", [("bow", 2, "1d6")]),
        ("dart +2 missile fire (range 20', 1)", [("dart", 2, "1")]),
        ("bite +1 melee 1d4", [("bite", 1, "1d4")]),
        (
            "bite +1 melee, dmg 1d4 or claw +2 melee, dmg 1d3",
            [("bite", 1, "1d4"), ("claw", 2, "1d3")],
        ),
        (
            "bite +1 melee or claw +2 melee; Dmg 1d4 or 1d3",
            [("bite", 1, "1d4"), ("claw", 2, "1d3")],
        ),
        ("bite +1 melee; MV 30'; Dmg 1d4", [("bite", 1, "1d4")]),
        ("net +1 missile fire (entangle)", [("net", 1, None)]),
        ("sting +1 melee (DC 12 Fort save or 2d6)", [("sting", 1, None)]),
        ("touch +1 melee (sleep for 1d4 rounds)", [("touch", 1, None)]),
        ("touch +1 melee (1d4 Stamina)", [("touch", 1, None)]),
        ("bite +1 melee (1d4) or spell", [("bite", 1, "1d4"), ("spell", 0, None)]),
        ("bite (1d4)", [("bite", 0, "1d4")]),
        (
            "spear +1 melee (1d8) or spear +2 ranged (1d6)",
            [("spear", 1, "1d8"), ("spear 2", 2, "1d6")],
        ),
        ("none", []),
    ],
)
def test_attacks(attacks, expected):
    assert weapons(attacks) == expected


def test_a_block_may_end_in_an_open_special_ability():
    found = read(
        "Rat: AC 12; hp 3; SP sneaky\nBat: AC 13; hp 2\nLeader: hp 9\n"
        "Tactics: they attack: biting. Ref +4."
    )
    assert [(parsed.fields["name"], parsed.fields["hp"]) for parsed in found] == [
        ("Rat", 3),
        ("Bat", 2),
    ]


@pytest.mark.parametrize(
    ("printed", "saves"),
    [
        ("SV Fort +1, Ref +2 (+4 in water), Will -3", [1, 2, -3]),
        ("SV Fort +1, Will N/A, Ref +2", [1, 2, None]),
        ("SV F+1, R+2, W-3", [1, 2, -3]),
        ("Fortitude +1; Reflex +2; Will –3", [1, 2, -3]),
    ],
)
def test_saves(printed, saves):
    found = fields(f"Weasel: AC 12; hp 3; {printed}")
    assert [found.get(save) for save in ("fort", "ref", "will")] == saves


def test_a_threat_range_in_the_crit_field():
    found = fields("Boss: Atk axe +2 melee (1d8); Crit 22-24 III/d10; hp 9; Act 1d24")
    assert (
        found["threat"],
        found["crit_table"],
        found["crit_die"],
        len(found["weapons"]),
    ) == (18, "III", "1d10", 1)


def test_a_deed_die_is_not_counted_twice():
    found = fields("Boss: Atk chain +d3+1 melee (1d3+d3+1); hp 9")
    assert (found["deed"], found["weapons"]) == (
        "d3",
        [{"name": "chain", "bonus": 1, "damage": "1d3+1"}],
    )


@pytest.mark.parametrize(
    ("printed", "armor", "natural"),
    [
        ("; Armor Die d6", "d6", None),
        ("; Armour Die: (1d14)", "d14", None),
        (" (Armor Die 1d4)", "d4", None),
        ("; Armor Die 1d5 (natural)", "d5", True),
        ("; Armor Die: none", None, None),
        ("; Armor Die –", None, None),
        ("; Armor Die 2d6", None, None),
    ],
)
def test_armor_die(printed, armor, natural):
    found = fields(WEASEL.replace("AC 12", f"AC 12{printed}"))
    assert (found["ac"], found.get("armor"), found.get("natural")) == (
        12,
        armor,
        natural,
    )


def test_the_remarks_name_each_default_and_each_note():
    (parsed,) = read(
        "Drain dwellers\n\n"
        "Weasel: Atk bite; AC 12; Armor Die 2d6; HD 2d8; SP digs. Smells."
    )
    assert parsed.line == 3
    report = "\n".join(parsed.remarks)
    for said in (
        "Drain dwellers",
        "2d6",
        "bite +0",
        "no damage for bite",
        "rolled on 2d8",
        "Init +0",
        "Ref +0",
        "SP",
    ):
        assert said in report


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("\n\nDear diary", "line 3: no stat block"),
        (
            f"{WEASEL}\n\nStoat: Init +1; Atk bite +1 melee (1d3); AC 12",
            "line 3: Stoat has no hit points",
        ),
        (
            "Stoat (3): Init +1;\nAC 12;\nhp 4, 5",
            "line 3: hp: 2 values for a count of 3",
        ),
        (
            "Stoat: Init +1; me-\nlee;\nAC 99999999; hp 4",
            "line 3: AC: .* past the limit",
        ),
        (
            "Stoat: Init +1;\nAtk bite +1 melee (500d6); hp 4",
            "line 2: Atk: .* 100 dice",
        ),
        ("Stoat: Init +1; hp 0", "line 1: hp: .* give 1 to"),
        ("Stoat (0): Init +1; hp 1", "line 1: .* give 1 to 1,000"),
        (f"{'S' * 81}: Init +1; hp 1", "line 1: a name is limited"),
        ("Rat: " + "AC 1; " * 30_001, "line 1: no stat block"),
        (f"{WEASEL}\n" * 1001, "line 1001: a fight is limited"),
    ],
    ids=lambda value: value[:24],
)
def test_refusals_name_the_line(text, cause):
    with pytest.raises(Refusal, match=f"^paste: {cause}"):
        imported(text)
