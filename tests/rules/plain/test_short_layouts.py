"""Invented creatures in the old-school and Cairn layouts, and in spreadsheets."""

import pytest

from tests.support.importing import assert_reads, combatants, imported, report
from tracker.core.errors import Refusal

OTTER = {
    "name": "Mire Otter",
    "ac": 13,
    "max_hp": 10,
    "attacks": 3,
    "routine": ["claw", "claw", "bite"],
    "weapons": [
        {"name": "claw", "bonus": 2, "damage": "1d4"},
        {"name": "bite", "bonus": 2, "damage": "1d6"},
    ],
}
OLD_SCHOOL = {
    "a line": "Mire Otter: AC 6 [13], HD 2+1** (10hp), Att 2 × claw (1d4), 1 × bite "
    "(1d6 + disease), THAC0 17 [+2], MV 90’ (30’), SV D12 W13 P14 B15 S16 (2), ML 8",
    "a book": """Mire Otter
Sleek, sullen things that drag
travellers under.
AC 6 [13], HD 2+1* (10hp), Att [2 ×
claw (1d4), 1 × bite (1d6)] or song,
THAC0 17 [+2], MV 90’ (30’), SV D12 W13 P14 B15 S16
(2), ML 8, AL Chaotic, XP 35, NA 1d4 (1d8), TT C
▶ Leader: Led by one of 4 HD (20hp).
▶ Song: No attack roll; save versus spells.
""",
    "a wiki's table": """Mire Otter
Sleek, sullen things.

Armour Class\t6 [13]
Hit Dice\t2+1* (10hp)
Attacks\t2 × claw (1d4), 1 × bite (1d6)
THAC0\t17 [+2]
Movement\t90’ (30’)
Saving Throws\tD12 W13 P14 B15 S16 (2)
""",
    "a list": """## Mire Otter
Sleek, sullen things.
- **Armor Class:** 6 [13]
- **Hit Dice:** 2+1\\* (10 hp)
- **Attacks:** 2 x claw (1d4), 1 x bite (1d6)
- **THAC0:** 17 [+2]
""",
    "bold labels": "**Mire Otter**\n\n**AC** 6 [13] **HD** 2+1 (10hp) **Att** 2 × claw "
    "(1d4), 1 × bite (1d6) **THAC0** 17 [+2] **MV** 90’",
    "descending": "Mire Otter. AC 6; HD 2+1; hp 10; #AT 2 claws/1 bite; "
    "D 1-4/1-4/1-6; THAC0 17".replace("claws", "claw"),
    "ascending": "Mire Otter - AAC 13, HD 2, HP 10, "
    "Atk claw x2 +2 (1d4), bite +2 (1d6)",
    "in brackets": "The pool is deep. Mire Otter (AC 6 [13], HD 2+1 (10hp), "
    "Att 2 × claw (1d4), 1 × bite (1d6), THAC0 17 [+2])",
}
WIGHT = {
    "name": "Reed Wight",
    "ac": None,
    "armor": 1,
    "max_hp": 5,
    "counters": [
        {"name": "STR", "value": 11, "max": 11},
        {"name": "DEX", "value": 9},
        {"name": "WIL", "value": 7},
    ],
    "weapons": [
        {"name": "hooks", "damage": "2d6kh1"},
        {"name": "wail", "damage": "1d8"},
    ],
}
SCORES = "11 STR, 9 DEX, 7 WIL"
WEAPONS = "hooks (d6+d6), wail (d8, _blast_)"
CAIRN = {
    "a site": "---\nlayout: default\nparent: Monsters\n---\n\n# Reed Wight\n\n"
    f"5 HP, 1 Armor, {SCORES}, {WEAPONS}\n\n- Hums.\n- **Critical Damage**: 1d4 WIL.",
    "a PDF": "Reed Wight\n5 HP, 1 Armor, 11 STR, 9 DEX,\n7 WIL, hooks (d6 + d6) or\n"
    "wail (d8, blast)\n• Hums.",
    "a line": f"**Reed Wight**: 5 HP, 1 Armour (bark), {SCORES}, {WEAPONS}. Hums.",
    "labels first": f"Reed Wight\nHP 5, Armor 1, STR 11, DEX 9, WIL 7, {WEAPONS}",
    "no commas": f"Reed Wight\n5hp 1 armor 11 str 9 dex 7 wil {WEAPONS}",
    "a spreadsheet": "Name,HP,Armor,STR,DEX,WIL,Weapon,Damage,Weapon 2\n"
    "Reed Wight,5,1,11,9,7,hooks,d6+d6,wail (d8)",
}


def reads(text, *expected):
    assert_reads(text, *expected, system="plain")


@pytest.mark.parametrize("layout", OLD_SCHOOL)
def test_an_old_school_layout(layout):
    reads(OLD_SCHOOL[layout], OTTER)


@pytest.mark.parametrize("layout", CAIRN)
def test_a_cairn_layout(layout):
    reads(CAIRN[layout], WIGHT)


def test_a_page_of_both():
    pages = [*OLD_SCHOOL.values()][:-1] + [*CAIRN.values()][:-1]
    found = combatants("\n\n".join(pages), "plain")
    assert sorted(who["max_hp"] for who in found) == [5] * 5 + [10] * 7
    assert {who["name"].rstrip(" 0123456789") for who in found} == {
        "Mire Otter",
        "Reed Wight",
    }


@pytest.mark.parametrize(
    ("printed", "hp"),
    [
        ("½ (2hp)", 2),
        ("1/2", "1d4"),
        ("½*", "1d4"),
        ("1-1", "1d8-1"),
        ("3+1**", "3d8+1"),
        ("1hp", 1),
        ("1d4hp", "1d4"),
        ("3 to 5* (13/18/22hp)", 13),
        ("2 (hp 7, 9, 4)", [7, 9, 4]),
    ],
)
def test_hit_dice(printed, hp):
    text = f"Newt: AC 9 [10], HD {printed}, Att 1 × bite (1), THAC0 19 [0]"
    (newt,) = imported(text, "plain").combatants
    assert str(newt.fields["hp"]) == str(hp)
    assert newt.fields["weapons"] == [{"name": "bite", "bonus": 0, "damage": "1"}]


def test_a_descending_ac_is_turned_and_reported():
    text = "3 Newts: AC −2, HD 1 (4hp), Att 1 × weapon (1d6 or by weapon), THAC0 20"
    newt = {"ac": 21, "weapons": [{"bonus": -1, "damage": "1d6"}]}
    reads(text, newt, newt, newt)
    assert "AC -2 is taken as descending, so 21" in report(text, "plain")


@pytest.mark.parametrize(
    "attacks",
    ["Att 1 × by weapon", "Att By weapon", "Attacks: 1, Damage: By weapon"],
)
def test_damage_by_weapon_is_a_d6_wherever_it_is_printed(attacks):
    text = f"Newt: AC 7 [12], HD 1 (4hp), {attacks}, THAC0 19 [0]"
    reads(text, {"weapons": [{"damage": "1d6"}]})
    assert "damage by weapon is taken as 1d6" in report(text, "plain")


def test_cairn_with_parts_missing():
    reads(
        "Midge\n2 HP, 4 STR, 14 DEX, 3 WIL\n- Bites ankles.\nEel\n3 HP, bite (d6)",
        {"name": "Midge", "armor": 0, "weapons": [], "notes": ["Bites ankles"]},
        {"name": "Eel", "counters": [], "weapons": [{"damage": "1d6"}]},
    )


def test_mixed_dice_keep_the_higher_and_a_blast_is_reported():
    text = "Ogre\n6 HP, 16 STR, fists (d6+d8), roar (d4, blast)"
    reads(text, {"weapons": [{"damage": "1d6+1d8", "highest": True}, {}]})
    assert report(text, "plain") == 'Ogre: kept only as notes: "blast" of roar'


@pytest.mark.parametrize(
    ("header", "row", "expected"),
    [
        ("HP,AC,Init", "9/12,15,+2", {"hp": 9, "max_hp": 12, "ac": 15, "init_mod": 2}),
        ("Hit Points,Armor Class,DEX", "13 (3d6+3),14 (hide),15", {"init_mod": 2}),
        ("HP,Class", "9,Fighter", {"side": "party"}),
        ("HP,Armor", "9,15", {"ac": 15, "armor": 0}),
        ("HP,AC,Armor", "9,16,chain mail", {"ac": 16, "armor": 0}),
        ("HP,AC,Attacks", "9,,2", {"ac": None, "attacks": 2}),
        (
            "HP,Weapon,To hit,Damage",
            "9,axe,+4,5 (1d6+2) slashing",
            {"weapons": [{"bonus": 4, "damage": "1d6+2", "type": "slashing"}]},
        ),
        (
            "HP,Attack,Damage,Damage type",
            "9,+4,1d6,Fire",
            {"weapons": [{"bonus": 4, "damage": "1d6", "type": "fire"}]},
        ),
        (
            "HP,Weapons",
            '9,"axe +4 (1d6+2), net"',
            {"weapons": [{"name": "axe", "bonus": 4}], "attacks": 1},
        ),
        (
            "AC,HD,Attacks,THAC0",
            "6,2 (9hp),2 x claw (1d4),18",
            {"ac": 13, "max_hp": 9, "attacks": 2, "weapons": [{"bonus": 1}]},
        ),
    ],
)
def test_a_spreadsheet(header, row, expected):
    reads(f"Name,{header}\nLarge Beast,{row}", {"name": "Large Beast", **expected})


def test_no_creature_takes_a_number_from_its_neighbour():
    reads(
        "Bat: HP 2\nCat: AC 12, 3 hp\nRat: HP 4\n"
        "Ooze\nAC No hit roll required, HD 2* (9hp), THAC0 18 [+1]\n"
        "Crab, Giant\nAC 2 [17], HD 3 (13hp), THAC0 17 [+2]",
        {"name": "Bat", "ac": None, "hp": 2},
        {"name": "Cat", "ac": 12, "hp": 3},
        {"name": "Rat", "ac": None, "hp": 4},
        {"name": "Ooze", "ac": None, "hp": 9},
        {"name": "Crab, Giant", "ac": 17, "hp": 13},
    )


def test_numbers_that_vary_are_taken_at_their_least():
    text = (
        "Knot Serpent\nAC 5 [14], HD 4 to 9 (6hp per HD), Att 4 to 9 × bite (1d8) or "
        "1 × weapon (by weapon), THAC0 By HD (16 [+3] to 12 [+7])"
    )
    weapons = [{"name": "bite", "bonus": 3}, {"name": "weapon", "damage": "1d6"}]
    reads(text, {"hp": 24, "attacks": 4, "weapons": weapons})
    assert "4 to 9 attacks are taken as 4" in report(text, "plain")


def test_counted_gear_is_no_weapon():
    reads(
        "Pedlar\n3 HP, 9 STR, 9 DEX, 9 WIL, staff (d6), 3 torches",
        {"weapons": [{"name": "staff"}], "notes": ["3 torches"]},
    )


def newt(attacks, damage, hit_dice="2"):
    fields = f"Hit Dice: {hit_dice}\nNo. of Attacks: {attacks}\nDamage: {damage}"
    return f"Newt\nArmor Class: 14\n{fields}"


def dealing(*amounts):
    return {"weapons": [{"damage": amount} for amount in amounts]}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (newt("1 nip", "1d4", "14* (AB +11)"), {"weapons": [{"bonus": 11}]}),
        (newt("2 weapons", "1d10+2 or by weapon +2"), dealing("1d10+2")),
        (newt("1 nip", "1d6 + 3 HP/round"), dealing("1d6")),
        (newt("1 nip or 1 kick", "1d4 nip 2d6 kick"), dealing("1d4", "2d6")),
        (newt("1 nip, see below", "1d4, 1d8"), dealing("1d4")),
        (newt("1 nip, kick, or spell", "1d4, 1d6, by spell"), {"attacks": 1}),
        (
            newt("1 nip or breath, 2 kicks", "1d4 nip, 3d6 breath, 1d6 kick"),
            {"routine": ["nip", "kicks", "kicks"]},
        ),
        (
            "NEWT\nAC 12, HP 9, ATK 2 +1 pike +5 (1d10), MV near, LV 2",
            {"attacks": 2, "weapons": [{"name": "+1 pike", "bonus": 5}]},
        ),
    ],
)
def test_oddly_printed_attacks(text, expected):
    assert_reads(text, expected, system="plain")


NEWTS = (
    "\tPond Newt\tKing Newt\nArmor Class:\t13\t17\nHit Dice:\t1\t6*\n"
    "No. of Attacks:\t1 nip\t2 kicks\nDamage:\t1d4\t2d6\nMorale:\t8\n"
)


@pytest.mark.parametrize("between", ["\t", " | "])
def test_creatures_side_by_side_are_each_read(between):
    assert_reads(
        NEWTS.replace("\t", between),
        {"name": "Pond Newt", "ac": 13, "morale": 8, **dealing("1d4")},
        {"name": "King Newt", "ac": 17, "morale": 8, "attacks": 2, **dealing("2d6")},
        system="plain",
    )


def test_columns_that_have_run_together_are_refused():
    with pytest.raises(Refusal, match="columns have run together"):
        imported(NEWTS.replace("\t", " "), "plain")


def test_columns_of_sizes_take_the_title_above_them():
    text = "Newt\n" + NEWTS.replace("Pond Newt", "Giant").replace("King Newt", "Huge")
    assert_reads(
        text, {"name": "Newt (Giant)"}, {"name": "Newt (Huge)"}, system="plain"
    )


def weapons_of(text):
    (creature,) = imported(text, "plain").combatants
    weapons = creature.fields.get("weapons", ())
    return {weapon["name"]: weapon.get("damage") for weapon in weapons}


@pytest.mark.parametrize(
    ("attacks", "damage", "weapons"),
    [
        ("2 paw+hug", "1d4 paw, 2d6 hug", {"paw": "1d4", "hug": "2d6"}),
        ("1 nip + heat", "1d4 nip, 1d8/round heat", {"nip": "1d4"}),
        ("2 paws/1 nip + hug", "1d4/1d4/1d6 + 2d8", {"paws": "1d4", "nip": "1d6"}),
        ("1 nip + 1 hug", "1d6 + 2d8", {"nip": "1d6", "hug": "2d8"}),
        ("1 nipor 1d8 darts", "2d4 nip, 1d6 dart", {"nip": "2d4", "darts": "1d6"}),
        ("1 nip, 1breath", "1d4 nip, 3d6 breath", {"nip": "1d4"}),
        ("1 nip or breath", "1d4 nip, 1d6 per HD breath", {"nip": "1d4"}),
        ("1 nip or 1 kick", "1d8 nip or kick", {"nip": "1d8", "kick": "1d8"}),
        ("2 paws or 4 paws", "1d6 paw", {"paws": "1d6"}),
        ("1 sting or 1 sting", "1d6", {"sting": "1d6"}),
        ("3/2", "By weapon +4", {"attack": "1d6+4"}),
        ("1 weapon or hex", "1d8 or by weapon", {"weapon": "1d8"}),
        ("2 paws/1 nip", "1d4/1d4/1d6, all stun", {"paws": "1d4", "nip": "1d6"}),
        (
            "2 paws/1 nip or 1 weapon",
            "1d4/1d4/2d4 or by weapon + 1",
            {"paws": "1d4", "nip": "2d4", "weapon": "1d6+1"},
        ),
    ],
)
def test_each_entry_of_a_damage_field_goes_to_its_attack(attacks, damage, weapons):
    assert weapons_of(newt(attacks, damage)) == weapons


def test_a_rider_with_its_own_damage_is_outside_the_routine():
    text = newt("2 paws, 1 nip + hug", "1d4 paw, 1d6 nip, 2d6 hug")
    reads(text, {"routine": ["paws", "paws", "nip"], **dealing("1d4", "1d6", "2d6")})
    assert '"2d6 hug" is a weapon outside its routine' in report(text, "plain")


@pytest.mark.parametrize(
    ("attacks", "weapons"),
    [
        ("1 ladle +1 (1d6) or 2 spell +3", {"ladle": "1d6"}),
        ("2d4 stalk ray", {}),
        ("2 oar +4 (1d8) or 1d4 lightning fork", {"oar": "1d8"}),
        ("1 hook and line +2 (1d4)", {"hook and line": "1d4"}),
        ("1 × spurs or beak (1d6)", {"spurs or beak": "1d6"}),
        ("1 nip +9 (1d6 × 10)", {"nip": None}),
        ("oar +4, 1d8 bludgeoning damage", {"oar": "1d8"}),
    ],
)
def test_only_what_is_understood_is_a_weapon(attacks, weapons):
    assert weapons_of(f"NEWT\nAC 12, HP 9, ATK {attacks}, MV near, LV 2") == weapons


@pytest.mark.parametrize(
    "below",
    [
        "Mending: When fed, it is soon back to\n3hp\nor so.",
        "Young: They hide. Each is left with\nhp 3 or so, and\nArmor 2 in its shell.",
        "Mending: It sleeps. Asleep, it mends\n1 hit point each round.",
        "Frenzy: +2 to hit in melee.",
        "Sting. DC 12 CON or 2d6 damage.",
    ],
)
def test_a_trait_gives_no_hit_points_weapon_or_power(below):
    text = f"Newt\nAC 4 [15], HD 6 (30hp), Att 1 × nip (1d6 + sting), TT D\n{below}"
    reads(text, {"hp": 30, "armor": 0, "weapons": [{"name": "nip"}], "powers": []})


def test_a_basic_fantasy_page_with_dashes_and_prose():
    first = newt("– 2 paws –", "1d4", "2 (2*)")
    text = (
        f"{first}\nMorale: – 9 –\nTreasure Type: – None –\nXP: 1 HD 30, 2 HD 90\n\n"
        f"Newts are large beasts, typically damp.\n\n{newt('1 nip', '1d6')}"
    )
    found = [each.fields for each in imported(text, "plain").combatants]
    assert [(each["name"], each["hp"]) for each in found] == [("Newt", "2d8")] * 2
    assert (found[0]["morale"], found[0]["attacks"]) == (9, 2)


def test_a_wrapped_basic_fantasy_block_takes_no_stray_number():
    text = newt("– 1 nip or\n1 kick –", "1d4 +\n2HP/round nip, 1d6 kick")
    expected = {"hit_dice": "2d8", "init_mod": 0, "weapons": [{"bonus": 2}] * 2}
    reads(f"{text}\nTreasure Type: D + 2d10 gp", expected)


def test_a_plus_sign_in_wrapped_brackets_is_no_bullet():
    text = "NEWT\nAC 12, HP 9, ATK 1 nip +1 (1d6\n+ poison), LV 1"
    reads(text, {"weapons": [{"damage": "1d6", "type": None}]})
    assert '"poison" of nip' in report(text, "plain")


def test_cairn_reads_alike_wherever_its_line_wraps():
    words = f"5 HP, 1 Armor, {SCORES}, hooks (d6 + d6), wail (d8, blast)".split()
    for cut in range(2, len(words)):
        line = " ".join(words[:cut]) + "\n" + " ".join(words[cut:])
        reads(f"Reed Wight\n{line}", WIGHT)


def test_a_counted_hug_is_outside_the_routine():
    text = newt("2 paws, 1 nip + 1 hug", "1d4 paw, 1d6 nip, 2d6 hug")
    reads(text, {"routine": ["paws", "paws", "nip"], **dealing("1d4", "1d6", "2d6")})
    assert "hug is a weapon outside its routine" in report(text, "plain")


@pytest.mark.parametrize(
    "text",
    [
        newt("1 nip, 1breath", "1d4 nip, 3d6 breath"),
        "Newt: AC 6 [13], HD 2 (9hp), Att 1 × nip (1d4) or breath (3d6), THAC0 18 [+1]",
    ],
)
def test_an_old_school_breath_takes_a_save_and_no_roll_to_hit(text):
    breath = {"damage": "3d6", "save": "breath", "dc": None, "half": True}
    reads(text, {"powers": [breath], **dealing("1d4")})


def test_an_immunity_is_read_from_a_trait_that_says_more():
    text = (
        "NEWT\nAC 12, HP 9, ATK 1 nip +2 (1d4), MV near, LV 2\n"
        "Sooty. Fire immune. Healed by smoke."
    )
    reads(text, {"immune": ["fire"]})
    assert "kept only as notes: Sooty" in report(text, "plain")


@pytest.mark.parametrize(
    "sheet",
    [
        "Name: {0}\nBackground: Herbalist\nPlayer: {1}\nHP: 4\nAC: 12\n\n",
        "Player: {1}\nName: {0}\nHP: 4\nAC: 12\n\n",
        "Name: {0}\nHP: 4\nAC: 12\nPlayer: {1}\n\n",
        "{0}\n**Player:** {1}\n**HP:** 4\n**AC:** 12\n\n",
    ],
)
def test_each_typed_sheet_keeps_its_own_player(sheet):
    pairs = [("Ida", "Kim"), ("Bo", "Lee"), ("Ida", "Max")]
    text = "".join(sheet.format(*pair) for pair in pairs)
    reads(text, *({"name": n, "player": p, "side": "party"} for n, p in pairs))


def test_the_label_of_the_next_name_is_no_note():
    text = "Name: Ida\nHP: 4\nAC: 12\n\nName: Bo\nHP: 5\nAC: 13"
    reads(text, {"name": "Ida", "notes": []}, {"name": "Bo"})


@pytest.mark.parametrize(("typed", "side"), [("Party", "party"), ("cult", "cult")])
def test_a_typed_sheet_keeps_its_side(typed, side):
    text = f"Name: Ida\nSide: {typed}\nHP: 4\nAC: 12\n\nName: Bo\nHP: 5\nAC: 13"
    reads(text, {"name": "Ida", "side": side}, {"name": "Bo", "side": "foes"})


def test_a_typed_sheet_is_placed_as_a_spreadsheets_row_is():
    text = "Name: Spy\nHidden: yes\nCount: 2\nGroup: cell\nHP: 9\nAC: 12"
    spy = {"hidden": True, "group": "cell"}
    reads(text, spy, spy)
    reads(f"{text}\nArrives: 3\n\nName: Bo\nHP: 5\nAC: 13", {"name": "Bo"})


@pytest.mark.parametrize("trait", ["Hidden: in reeds", "Side: it guards its left side"])
def test_a_trait_with_such_a_name_places_nobody(trait):
    reads(f"Name: Spy\nHP: 9\nAC: 12\n{trait}", {"hidden": False, "side": "foes"})
