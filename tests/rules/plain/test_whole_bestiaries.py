"""Invented bestiaries in the layouts of real ones, wrapped as a PDF wraps them."""

import random
import textwrap

import pytest

from tests.support.importing import assert_reads, imported, part_of, report
from tracker.core.state import State
from tracker.engine.systems import load_system

NAMES = (
    *("Soot Wyrm", "Bear, Tar", "Animated Armor", "Attack Goose", "Giant Ape"),
    *("Swarm of Tacks", "Will-o'-Ditch", "Speed Demon", "Hydra 5 Heads", "Ox"),
    *("Gnome, Deep (Lamplighter)", "Keeper of the Ninth Stair", "Large Beetle"),
)
LORE = (
    "",
    "Sullen things that wait under bridges all winter, and drag travellers under.",
    "It has AC 12 while it sleeps, and its young have 3 hit points. A leader of 4 HD "
    "(20hp) attacks at +1, does 1d6 damage, and has a speed of 40 ft.",
)
ABILITIES = ("str", "dex", "con", "int", "wis", "cha")


def fifth_numbers(dice):
    scores = [dice.randint(1, 26) for _ in ABILITIES]
    modifiers = [(score - 10) // 2 for score in scores]
    saves = dict(zip(ABILITIES, modifiers, strict=True))
    saves["con"] += 3
    claw = {"name": "Claw", "bonus": dice.randint(0, 14), "damage": "2d6+5"}
    bite = {"name": "Iron Bite", "damage": "1d10-1", "plus": "1d8", "plus_type": "acid"}
    breath = {"damage": "12d6", "save": "dex", "dc": 17, "half": True, "recharge": 5}
    return scores, {
        "ac": dice.randint(5, 22),
        "hp": dice.randint(1, 600),
        "init_mod": modifiers[1],
        "saves": saves,
        "immune": ["fire", "poison"],
        "weapons": [claw | {"plus": None}, bite],
        "routine": ["Iron Bite", "Claw", "Claw"],
        "powers": [breath],
        "counters": [{"name": "legendary actions", "max": 2, "refill": "turn"}],
    }


def fifth_2014(name, dice):
    scores, fields = fifth_numbers(dice)
    fields["resist"] = ["cold", "nonmagical piercing", "nonmagical slashing"]
    return fields, [
        f"## {name}",
        "*Large humanoid (any race, shapechanger), any non-good alignment*",
        f"**Armor Class** {fields['ac']} (natural armor, 23 with *mage armor*)",
        f"**Hit Points** {fields['hp']} (18d12 + 90)",
        "**Speed** 40 ft., climb 40 ft., fly 80 ft. (hover)",
        "STR DEX CON INT WIS CHA",
        " ".join(f"{n} ({(n - 10) // 2:+})".replace("-", "−") for n in scores),
        f"**Saving Throws** Con {fields['saves']['con']:+}",
        "**Damage Resistances** cold; piercing and slashing from nonmagical attacks",
        "**Damage Immunities** fire, poison",
        "**Condition Immunities** charmed, exhaustion, poisoned",
        "**Senses** darkvision 120 ft., passive Perception 23",
        "**Languages** —",
        "**Challenge** 17 (18,000 XP)",
        "***Limbs.*** Each limb has AC 20; 10 hit points; immunity to cold damage.",
        "### Actions",
        "***Multiattack.*** It can use its Glare. It then makes three attacks: one "
        "with its bite and two with its claws.",
        f"***Claw.*** *Melee Weapon Attack:* +{fields['weapons'][0]['bonus']} to hit, "
        "reach 5 ft., one target. *Hit:* 12 (2d6 + 5) slashing damage, and the target "
        "must make a DC 13 Constitution saving throw, taking 7 (2d6) poison damage.",
        "***Iron Bite (Beast Form Only).*** *Melee or Ranged Weapon Attack:* +4 to "
        "hit, reach 10 ft. or range 20/60 ft., one target. *Hit:* 4 (1d10 − 1) "
        "piercing damage plus 4 (1d8) acid damage.",
        "***Slag Breath (Recharge 5–6).*** It spits a 60-foot cone. Each creature "
        "there must make a DC 17 Dexterity saving throw, taking 42 (12d6) fire damage "
        "on a failed save, or half as much damage on a successful one.",
        "### Legendary Actions",
        "It can take 2 legendary actions, choosing from the options below.",
        "**Attack.** It makes one claw attack.",
        dice.choice(LORE),
    ]


def fifth_2024(name, dice):
    scores, fields = fifth_numbers(dice)
    fields["init_mod"] += 6
    table = [
        f"{key.title()} {score} {(score - 10) // 2:+} {fields['saves'][key]:+}"
        for key, score in zip(ABILITIES, scores, strict=True)
    ]
    return fields, [
        f"## {name}",
        "*Medium or Small Monstrosity (Lycanthrope), Chaotic Evil*",
        f"**AC** {fields['ac']} **Initiative** {fields['init_mod']:+} (17)",
        f"**HP** {fields['hp']} (20d10 + 40)",
        "**Speed** 10 ft., Swim 40 ft.",
        "MOD SAVE MOD SAVE MOD SAVE",
        " ".join(table[:3]),
        " ".join(table[3:]),
        "**Immunities** Fire, Poison; Charmed, Exhaustion, Poisoned",
        "**Gear** Chain Shirt, Daggers (3)",
        "**Senses** Darkvision 120 ft.; Passive Perception 20",
        "**CR** 10 (XP 5,900, or 7,200 in lair; PB +4)",
        "### Traits",
        "***Reform.*** It returns with 20 Hit Points, and can move up to its Speed.",
        "### Actions",
        "***Multiattack.*** It makes one Iron Bite attack and two Claw attacks. It can "
        "replace one attack with a use of Glare.",
        f"***Claw.*** *Melee Attack Roll:* +{fields['weapons'][0]['bonus']} (with "
        "Advantage if the target is Prone), reach 5 ft. *Hit:* 12 (2d6 + 5) Slashing "
        "damage, plus 2 (1d4) Slashing damage if the attack roll had Advantage.",
        "***Iron Bite.*** *Melee or Ranged Attack Roll:* +4, reach 10 ft. *Hit:* 4 "
        "(1d10 − 1) Piercing damage plus 4 (1d8) Acid damage.",
        "***Slag Breath (Recharge 5–6).*** *Dexterity Saving Throw:* DC 17, each "
        "creature in a 60-foot Cone. *Failure:* 42 (12d6) Fire damage. *Success:* Half "
        "damage.",
        "### Legendary Actions",
        "*Legendary Action Uses: 2 (3 in Lair). It regains them as its turn starts.*",
        "***Pounce.*** It makes one Claw attack.",
    ]


def old_school_numbers(dice):
    bonus = dice.randint(1, 8)
    return bonus, {
        "ac": dice.randint(11, 22),
        "morale": dice.randint(2, 12),
        "weapons": [
            {"name": "claw", "bonus": bonus, "damage": "1d4"},
            {"name": "bite", "bonus": bonus, "damage": "2d6"},
        ],
        "routine": ["claw", "claw", "bite"],
    }


def essentials(name, dice):
    bonus, fields = old_school_numbers(dice)
    fields |= {"hp": dice.randint(1, 90), "saves": {"death": 12, "spells": 16}}
    return fields, [
        f"## {name}",
        dice.choice(LORE),
        f"**AC** {19 - fields['ac']} [{fields['ac']}], **HD** 4+1\\*\\* "
        f"({fields['hp']}hp), **Att** [2 × claw (1d4), 1 × bite (2d6 + poison)] or "
        f"breath, **THAC0** {19 - bonus} [+{bonus}], **MV** 90’ (30’) / 240’ (80’) "
        f"flying, **SV** D12 W13 P14 B15 S16 (2), **ML** {fields['morale']}, **AL** "
        "Chaotic, **XP** 1,200, **NA** 1d4 (1d8), **TT** A",
        "▶ **Leader:** Has AC 3 [16] and 6 HD (27hp).",
        "▶ **Mundane damage immunity:** Can only be harmed by magic.",
        "▶ **Song:** No attack roll; Attacks 2 times, ML 12 in its lair.",
    ]


def basic_fantasy(name, dice):
    bonus, fields = old_school_numbers(dice)
    fields["hp"] = f"{bonus}d8"
    attacks, damage = dice.choice(
        [
            ("2 claw/1 bite", "1d4/1d4/2d6"),
            ("2 claw, 1 bite or breath", "1d4 claw, 2d6 bite or breath"),
            ("2 claw/1 bite + hug", "1d4/1d4/2d6 + 2d8 hug"),
            ("2 claw, 1 bite", "2d6 bite + 1d6/round, 1d4 per claw"),
        ]
    )
    return fields, [
        f"## {name}\\*",
        f"Armor Class: {fields['ac']} {dice.choice(['', '(11)', '‡', '(m)'])}",
        f"Hit Dice: {bonus}{dice.choice(['', '*', '**'])}",
        f"No. of Attacks: {attacks}",
        f"Damage: {damage}",
        "Movement: 20' Unarmored 30' Fly 80' (15')",
        "No. Appearing: 1d4, Wild 1d4, Lair 2d6",
        "Save As: Fighter: 4",
        f"Morale: {fields['morale']}{dice.choice(['', ' or see below'])}",
        "Treasure Type: None",
        "XP: 240",
        dice.choice(LORE),
    ]


def shadowdark(name, dice):
    bonus, fields = old_school_numbers(dice)
    del fields["morale"]
    fields |= {"ac": dice.randint(7, 20), "hp": dice.randint(1, 90), "init_mod": -1}
    fields["powers"] = [{"name": "Fire Breath", "damage": "4d8", "dc": 15}]
    return fields, [
        f"## {name}",
        dice.choice(LORE[:2]),
        f"**AC** {fields['ac']} (leather + shield), **HP** {fields['hp']}, **ATK** 2 "
        f"claw (close/near) +{bonus} (1d4) and 1 bite +{bonus} (2d6 + curse) or 1 fire "
        "breath, **MV** double near (fly), **S** +4, **D** -1, **C** +3, **I** +0, "
        "**W** +2, **Ch** +2, **AL** C, **LV** 8",
        "**Runny.** When at or below 12 HP, it splits in two with 6 HP each.",
        "**Fire Breath.** Fills a near-sized cube. DC 15 DEX or 4d8 damage.",
    ]


def cairn(name, dice):
    fields = {"hp": dice.randint(0, 18), "armor": dice.randint(1, 3), "ac": None}
    fields["weapons"] = [{"damage": "1d6+1d8", "highest": True}, {"damage": "1d10"}]
    return fields, [
        f"## {name}",
        f"{fields['hp']} HP, {fields['armor']} Armor, 12 STR, 9 DEX, 14 WIL, claws "
        "(d6+d8), great maul (d10, _bulky_), 2 spellbooks, _detachment_",
        "- Loses 1d4 STR in the sun.",
        "- **Critical Damage**: 1d6 WIL is lost.",
    ]


def as_markdown(rows, dice):
    return "\n\n".join(rows)


def as_a_pdf(rows, dice):
    """With no markup, and every row but the name wrapped to a column."""
    name, *others = (row.replace("*", "").lstrip("# ").rstrip("\\") for row in rows)
    width = dice.randint(40, 70)
    wrapped = (textwrap.fill(row, width, break_on_hyphens=False) for row in others)
    return "\n".join([name, *filter(None, wrapped)])


@pytest.mark.parametrize("printed", [as_markdown, as_a_pdf])
@pytest.mark.parametrize(
    "layout", [fifth_2014, fifth_2024, essentials, basic_fantasy, shadowdark, cairn]
)
def test_every_creature_of_a_bestiary(layout, printed):
    dice = random.Random(1)
    made = [(name, *layout(name, dice)) for name in NAMES * 3]
    texts = [printed(rows, dice) for _, _, rows in made]
    found = load_system("plain").read_text("\n".join(texts), State())
    for text, parsed, (name, fields, _) in zip(texts, found, made, strict=True):
        expected = {"name": name, "count": None, **fields}
        assert part_of(parsed.fields, expected) == expected, text


def test_a_bad_block_spares_the_others():
    text = "Ox\nAC 12, HP 9, LV 2\nManyhead\nAC 15, HP *, ATK 1 bite +6 (1d8), LV 2"
    ox, manyhead = load_system("plain").read_text(text, State())
    assert (ox.fault, ox.fields["hp"]) == ("", 9)
    assert (manyhead.line, manyhead.fields) == (3, {"name": "Manyhead"})
    assert "no hit points" in manyhead.fault


@pytest.mark.parametrize(
    ("attacks", "damage", "weapons"),
    [
        ("1 weapon", "1d8 or by weapon", {"weapon": "1d8"}),
        ("1 bite or 1 weapon", "2d4 or by weapon", {"bite": "2d4", "weapon": "1d6"}),
        ("1 weapon/1 bite", "1d8 or by weapon/1d4", {"weapon": "1d8", "bite": "1d4"}),
        ("1d4 bites", "1d6", {"bites": "1d6"}),
        ("2 hooves, 1 bite", "1d4 hoof, 1d3 bite", {"hooves": "1d4", "bite": "1d3"}),
        ("1 horn or blood spit", "1d6 horn, special", {"horn": "1d6"}),
        ("3 (2 claws, bite)", "1d3/1d3/1d6", {"claws": "1d3", "bite": "1d6"}),
        ("1 touch", "Energy drain (1 level)", {"touch": None}),
        ("1 special", "Confusion", {}),
    ],
)
def test_damage_printed_apart_finds_its_attack(attacks, damage, weapons):
    text = (
        f"Ox\nArmor Class: 12\nHit Dice: 2\nNo. of Attacks: {attacks}\nDamage: {damage}"
    )
    (ox,) = imported(text, "plain").combatants
    found = {each["name"]: each.get("damage") for each in ox.fields.get("weapons", ())}
    assert found == weapons


def test_a_foes_regeneration_is_hidden_and_a_plain_immunity_counts():
    assert_reads(
        "Ox\nAC 12, HP 9, LV 2\nRegenerate. Regains 2d6 HP on its turn.\n"
        "Fireblood. Fire immune.",
        {"immune": ["fire"], "conditions": [{"name": "regenerating", "hidden": True}]},
        system="plain",
    )


def test_a_resistance_with_another_limit_is_only_reported():
    text = "Ox\nAC 12\nHP 9\nDamage Vulnerabilities piercing from blessed weapons"
    assert_reads(text, {"vulnerable": []}, system="plain")
    assert "piercing from blessed" in report(text, "plain")


def test_a_block_that_is_read_whole_has_no_report():
    text = "Ox\nAC 12, HP 7, ATK 1 kick (near) +2 (1d6), MV near, S +1, D +2, LV 1"
    assert report(text, "plain") == ""


def test_a_column_for_a_save_wins_over_its_score():
    text = "Name,AC,HP,Dex,Con,dex_save,Con Save,Wisdom Save\nNewt,12,9,9,14,3,,-2\n"
    saves = {"dex": 3, "con": 2, "wis": -2}
    assert_reads(text, {"saves": saves, "init_mod": -1}, system="plain")
