"""Invented creatures, in the layouts that sites, wikis, PDFs and blogs give."""

import pytest

from tests.support.importing import assert_reads, combatants, report
from tracker.core.errors import Refusal

IMP = {
    "name": "Soot Imp",
    "ac": 14,
    "max_hp": 13,
    "init_mod": 2,
    "weapons": [
        {"name": "Hot Poker", "bonus": 4, "damage": "1d4+2", "type": "piercing"}
    ],
}
TOP = "Soot Imp\nSmall fiend, chaotic evil\nArmor Class 14\nHit Points 13 (3d6 + 3)\n"
POKER = (
    "Hot Poker. Melee Weapon Attack: +4 to hit, reach 5 ft., one target. "
    "Hit: 4 (1d4 + 2) piercing damage.\n"
)
LAYOUTS = {
    "homebrewery": """___
> ## Soot Imp
>*Small fiend, chaotic evil*
> ___
> - **Armor Class** 14 (scrap mail)
> - **Hit Points** 13(3d6 + 3)
> - **Speed** 30ft.
>___
>|STR|DEX|CON|INT|WIS|CHA|
>|:---:|:---:|:---:|:---:|:---:|:---:|
>|8 (-1)|15 (+2)|12 (+1)|10 (+0)|9 (-1)|8 (-1)|
>___
> - **Saving Throws** Dex +4
> - **Challenge** 1/2 (100 XP)
> ___
> ### Actions
> ***Hot Poker.*** *Melee Weapon Attack:* +4 to hit, reach 5ft., one target.
> *Hit* 4 (1d4 + 2) piercing damage.
""",
    "homebrewery 3": """{{monster,frame
## Soot Imp
*Small fiend, chaotic evil*
___
**Armor Class** :: 14 (scrap mail)
**Hit Points**  :: 13 (3d6 + 3)
**Speed**       :: 30 ft.
___
|  STR  |  DEX  |  CON  |  INT  |  WIS  |  CHA  |
|:-----:|:-----:|:-----:|:-----:|:-----:|:-----:|
|8 (−1)|15 (+2)|12 (+1)|10 (+0)|9 (−1)|8 (−1)|
___
:
### Actions
***Hot Poker.*** *Melee Weapon Attack:* +4 to hit. *Hit:* 4 (1d4 + 2) piercing damage.
}}
\\page
""",
    "a site, with a cell to a line": """Monsters
Soot Imp
Legacy
Small Fiend (Devil), Typically Chaotic Evil

Armor Class
14
Hit Points
13 (3d6 + 3)
Speed
30 ft., fly 20 ft.
STR
8 (-1)
DEX
15 (+2)
CON
12 (+1)
Actions

Hot Poker.
Melee Weapon Attack: +4 to hit, reach 5 ft., one target.
Hit: 4 (1d4 + 2) piercing damage.
""",
    "a narrow PDF": """Soot Imp
Small humanoid (any race), any non-lawful
alignment
Armor Class 14 (scrap mail, 16 with
shield)
Hit Points 13 (3d6 + 3)
STR DEX CON INT WIS CHA
8 (−1) 15 (+2) 12 (+1) 10 (+0) 9 (−1) 8 (−1)
Ember Heart. The imp regains
10 hit points at dawn. Its lamp has
AC 12 and 5 hit points.
Actions
Hot Poker. Melee Weapon
Attack: +4 to hit, reach 5 ft., one tar-
get. Hit: 4 (1d4 +
2) pierc-
ing damage.
Cinder Net (Recharge 5–6). The net can be cut (AC 10;
hp 5; immune to fire).
""",
    "one long line": (
        "Soot Imp Small fiend, chaotic evil Armor Class 14 Hit Points 13 (3d6+3) "
        "Speed 30 ft. STR 8 (-1) DEX 15 (+2) CON 12 (+1) Senses darkvision 60 ft. "
        f"Actions {POKER}"
    ),
    "2024, from a PDF": """Soot Imp
Small Fiend, Chaotic Evil
AC 14
HP 13 (3d6 + 3)
MOD SAVE MOD SAVE MOD SAVE
S tr 8 −1 −1 D ex 15 +2 +4 C on 12 +1 +1
Actions
Hot Poker. Melee Attack Roll: +4, reach 5 ft. Hit: 4
(1d4 + 2) Piercing damage.
""",
    "2024, in Markdown": """### Soot Imp
_Small or Medium Fiend, Chaotic Evil_

**AC** 14\u00a0\u00a0 **Initiative** +2 (12)<br>
**HP** 13 (3d6 + 3)

| | | MOD | SAVE | | | MOD | SAVE |
|---|---|---|---|---|---|---|---|
| **Str** | 8 | −1 | −1 | **Dex** | 11 | +0 | +0 |

#### Actions
**_Hot Poker._** _Melee or Ranged Attack Roll:_ +4 (with Advantage if the target is
Prone), reach 5 ft. or range 20/60 ft. _Hit:_ 4 (1d4 + 2) Piercing damage.
""",
    "a table of labels": """# Soot Imp
*Small fiend, chaotic evil*

| Armor Class | 14 |
|---|---|
| Hit Points | 13 (3d6+3) |
| Dexterity | 15 |

- **Hot Poker**: *Melee Weapon Attack*: +4 to hit. *Hit*: 1d4+2 piercing.
""",
    "labels over their values": """# Soot Imp
*Small fiend, chaotic evil*

| Armor Class | Hit Points | Speed |
|---|---|---|
| 14 (scrap mail) | 13 (3d6+3) | 30 ft. |

| | STR | DEX | CON | INT | WIS | CHA |
|---|---|---|---|---|---|---|
| Score | 8 | 15 | 12 | 10 | 9 | 8 |
| Mod | -1 | +2 | +1 | +0 | -1 | -1 |

"""
    + POKER,
    "a wiki": """== Soot Imp ==
''Small [[fiend]], chaotic evil''
'''[[5e:Armor Class|Armor Class]]:''' 14
'''Hit Points:''' 13 (3d6+3)
STR\tDEX\tCON\tINT\tWIS\tCHA
8 (-1)\t15 (+2)\t12 (+1)\t10 (+0)\t9 (-1)\t8 (-1)
=== Actions ===
"""
    + POKER,
    "a blog": "Soot Imp: AC 14, HP 13, Init +2, Hot Poker +4 (1d4+2 piercing)",
    "a blog's list": (
        "Soot Imp\nHP: 13\nAC: 14\nSTR -1, DEX +2, CON +1\n"
        "Hot Poker: +4 to hit, 1d4+2 piercing damage"
    ),
}


def read(text):
    (who,) = combatants(text, "plain")
    return who


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout(layout):
    assert_reads(LAYOUTS[layout], IMP, system="plain")


def test_a_page_of_blocks():
    blocks = [text for name, text in LAYOUTS.items() if "blog" not in name]
    found = combatants("\n\n".join(blocks), "plain")
    assert [(who["ac"], who["max_hp"], len(who["weapons"])) for who in found] == [
        (14, 13, 1)
    ] * len(blocks)
    assert all(who["name"].startswith("Soot Imp") for who in found)


@pytest.mark.parametrize(
    ("table", "bonus"),
    [
        ("STR DEX CON INT WIS CHA\n18 7 12 10 9 8", -2),
        ("STR DEX CON INT WIS CHA\n18 +4 7 –2 12 +1 10 +0 9 -1 8 -1", -2),
        ("STR DEX CON INT WIS CHA\n+4 -2 +1 0 -1 -1", -2),
        ("STR DEX CON\n18(+4)7(-2)12(+1)\nINT WIS CHA", -2),
        ("STR\nDEX\nCON\nINT\nWIS\nCHA\n18\n(+4)\n7\n(-2)\n12\n(+1)", -2),
        ("Mod\tSave\nSTR\t18\t+4\t+4\nDEX\t7\t-2\t+1", -2),
        ("Str: 18 (+4), Dex: 7 (-2), Con: 12 (+1)", -2),
        ("Strength 18\nDexterity 7", -2),
        ("Saving Throws Str +6, Dex +5", 0),
    ],
)
def test_ability_tables(table, bonus):
    assert read(f"{TOP}{table}\nActions\n{POKER}")["init_mod"] == bonus


@pytest.mark.parametrize(
    ("hit", "damage"),
    [
        ("1 piercing damage.", "1"),
        ("1 (1d4 − 1) slashing damage.", "1d4-1"),
        ("6 (1d8 + 2) slashing damage, or 7 (1d10 + 2) with two hands.", "1d8+2"),
        ("9 (2d6 + 2) piercing damage plus 7 (2d6) fire damage.", "2d6+2"),
        ("(2d6 + 2) piercing damage.", "2d6+2"),
        ("The target is grappled (escape DC 13) and takes 3 (1d6) a round.", None),
    ],
)
def test_the_first_damage(hit, damage):
    text = f"{TOP}Tail (True Form Only). Melee Spell Attack: −1 to hit. Hit: {hit}"
    (weapon,) = read(text)["weapons"]
    assert (weapon["name"], weapon["bonus"], weapon["damage"]) == ("Tail", -1, damage)


@pytest.mark.parametrize(
    ("sentence", "attacks", "routine"),
    [
        ("makes two attacks.", 2, []),
        ("makes three Claw attacks.", 3, ["Claws"] * 3),
        ("makes two attacks with its bite.", 2, []),
        ("makes one Bite attack and two Claws attacks.", 3, ["Bite", "Claws", "Claws"]),
        (
            "can use its Howl. It then makes three attacks: one with its bite and\n"
            "two with its claws.",
            3,
            ["Bite", "Claws", "Claws"],
        ),
        ("makes two attacks, using Bite or Claws in any combination.", 2, []),
        ("makes two melee attacks or three ranged attacks.", 2, []),
        ("makes two Claw attacks and uses Howl once.", 2, ["Claws"] * 2),
        ("attacks twice.", 2, []),
        ("makes a bite attack and a claw attack.", 2, ["Bite", "Claws"]),
        ("makes two attacks, only one of which is a bite.", 2, ["Bite", "Claws"]),
        (
            "makes two attacks, only one of which can be a claw attack.",
            2,
            ["Claws", "Bite"],
        ),
        ("makes as many bites as it has heads.", 1, []),
    ],
)
def test_multiattack(sentence, attacks, routine):
    weapons = POKER.replace("Hot Poker", "Bite") + POKER.replace("Hot Poker", "Claws")
    who = read(f"{TOP}Actions\nMultiattack. The imp {sentence}\n{weapons}")
    assert (who["attacks"], who["routine"]) == (attacks, routine)


@pytest.mark.parametrize(
    ("more", "plus"),
    [
        (" plus 10 (3d6) necrotic damage. If it kills, it feeds.", "3d6"),
        (", or 6 (1d8 + 2) with two hands, plus 3 (1d6) cold damage.", "1d6"),
        (" and 1 poison damage.", "1"),
        (" or cold damage, as it likes.", None),
        (" plus 2 (1d4) fire damage if the target is prone.", None),
        (", and a DC 11 save or 5 (1d10) plus 3 (1d6) poison damage.", None),
    ],
)
def test_a_second_damage_is_one_that_every_hit_does(more, plus):
    text = TOP + POKER.replace("damage.", f"damage{more}")
    assert read(text)["weapons"][0]["plus"] == plus
    assert plus or "the rest of Hot Poker" in report(text, "plain")


def test_only_what_would_change_a_number_is_reported():
    text = (
        f"{TOP}Speed 30 ft.\nDamage Resistances cold\n"
        "Smoky. The imp hides in\nany smoke.\nHot. Its touch does 2 (1d4).\nActions\n"
        + POKER.replace("damage.", "damage plus 3 (1d6) fire damage.")
    )
    assert "Smoky. The imp hides in any smoke" in read(text)["notes"]
    poker = {"damage": "1d4+2", "plus": "1d6", "plus_type": "fire"}
    assert_reads(text, {"resist": ["cold"], "weapons": [poker]}, system="plain")
    assert report(text, "plain").splitlines() == [
        "Soot Imp: not given, so by default: initiative +0",
        "Soot Imp: kept only as notes: Hot",
    ]


def test_missing_parts_are_reported():
    assert_reads("Wisp\nHit Points 2d4", {"name": "Wisp", "ac": None}, system="plain")
    said = report("Wisp\nHit Points 2d4", "plain")
    assert "initiative +0, no AC (every attack hits), unarmed" in said


@pytest.mark.parametrize(
    "text",
    [
        "Soot Imp\nSmall fiend, chaotic evil\nArmor Class 14\nSpeed 30 ft.\n" + POKER,
        f"{TOP}{POKER}\nAsh Imp\nSmall fiend, neutral\nArmor Class 12\n{POKER}",
        "Marsh Lurker: AC 6 [13], Att 1 × claw (1d4), THAC0 17 [+2]",
        "Thatch Wight\n1 Armor, 11 STR, 9 DEX, 7 WIL, hooks (d6)",
        "The door is locked, and whoever drinks regains 10 hit points.",
        "Name,AC\nImp,14",
        "***",
    ],
)
def test_text_with_no_hit_points_is_refused(text):
    with pytest.raises(Refusal, match="no hit points"):
        combatants(text, "plain")


def test_names_and_decoys_in_a_long_block():
    text = f"""{TOP}Spells. It casts (save DC 12, +4 to hit with spell attacks).
Parry. It adds 2 to its AC against one melee attack that would hit it.
{POKER.replace("Hot Poker", "Crossbow, Light")}{POKER.replace("Hot Poker", "+1 Axe")}
Tentacle. AC 20; 10 hit points.
Undying. A severed head has
15 Hit Points and AC 13.
"""
    names = [weapon["name"] for weapon in read(text)["weapons"]]
    assert names == ["Crossbow, Light", "+1 Axe"]


def test_each_score_is_noted_beside_its_name():
    notes = read(LAYOUTS["homebrewery"])["notes"]
    assert any(note.startswith("STR 8 (-1), DEX 15 (+2), CON") for note in notes)


def test_multiattack_takes_the_choice_that_it_has_weapons_for():
    weapons = POKER.replace("Hot Poker", "Bite") + POKER.replace("Hot Poker", "Claws")
    sentence = "two with its oar or one with its bite and one with its claws"
    text = f"{TOP}Actions\nMultiattack. It makes two attacks: {sentence}.\n{weapons}"
    assert read(text)["routine"] == ["Bite", "Claws"]


@pytest.mark.parametrize(
    ("text", "power"),
    [
        (
            "Up to three creatures must pass a DC 12 Wisdom saving throw or be "
            "frightened for 1 minute.",
            {
                "save": "wis",
                "dc": 12,
                "damage": None,
                "fail": "frightened",
                "targets": 3,
            },
        ),
        (
            "Strength Saving Throw: DC 14, each creature in a Cone. Failure: 7 (2d6) "
            "Fire damage, and it has the Prone condition. Success: Half damage only.",
            {"save": "str", "damage": "2d6", "half": True, "fail": "prone"},
        ),
        (
            "Each foe must pass a DC 9 Dexterity saving throw or take 7 (2d6) fire "
            "damage if it is prone.",
            {"damage": "2d6", "half": False, "fail": None, "targets": 1},
        ),
    ],
)
def test_a_power_has_its_condition_and_targets(text, power):
    assert_reads(f"{TOP}Actions\nFlare. {text}", {"powers": [power]}, system="plain")


@pytest.mark.parametrize(("old", "new"), [("", ""), (" ", "\xa0"), ("\n", "  \n")])
def test_an_obsidian_note_with_the_dice_roller(old, new):
    text = (
        "```ad-statblock\ntitle: Dust Wolf\n*Medium beast, Unaligned*\n\n"
        "- **Armor Class** 13\n"
        "- **Hit Points** `dice: 2d8 + 2|text(11)` (2d8 + 2)\n\n## Actions\n\n"
        "***Bite.*** *Melee Weapon Attack:* `dice: d20+4` (+4 to hit), reach 5 ft. "
        "*Hit:* `dice:2d4 + 2|text(7)` (`2d4 + 2`) piercing damage.\n```\n"
    )
    bite = {"name": "Bite", "bonus": 4, "damage": "2d4+2", "type": "piercing"}
    wolf = {"name": "Dust Wolf", "max_hp": 11, "ac": 13, "weapons": [bite]}
    assert_reads(text.replace(old, new), wolf, system="plain")
