"""One invented creature, as each tool would write it, must give the same sheet."""

import json

import pytest
import yaml

from tests.support.importing import (
    assert_reads,
    combatants,
    imported,
    read_import,
    report,
)
from tracker.core.errors import Refusal
from tracker.core.state import State
from tracker.engine.systems import load_system

BITE = (
    "Melee Weapon Attack: +8 to hit, reach 10 ft., one target. "
    "Hit: 16 (2d10 + 5) piercing damage plus 4 (1d8) fire damage."
)
CLAW = (
    "Melee Weapon Attack: +8 to hit, reach 5 ft., one target. "
    "Hit: 12 (2d6 + 5) slashing damage."
)
MULTI = "The newt makes three attacks: one with its bite and two with its claws."
SOOT = (
    "The newt coughs soot in a 20-foot cone. Each creature there must make a DC 14 "
    "Dexterity saving throw, taking 28 (8d6) fire damage on a failed save, or half as "
    "much damage on a successful one."
)
TRAIT = "Its shell can be cracked (AC 11; hp 6)."
TAIL = "The newt makes a claw attack."
PHYSICAL = "bludgeoning, piercing, and slashing from nonmagical attacks"
LONG = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
SCORES = dict(zip(LONG, (20, 12, 18, 6, 13, 9), strict=True))
SHORT = {name[:3]: score for name, score in SCORES.items()}


def listed(text="desc", name="name", **more):
    pairs = {"Multiattack": MULTI, "Bite": BITE, "Claw": CLAW} | more
    return [{name: key, text: value} for key, value in pairs.items()]


def proficiency(name, value):
    index = name.lower().replace(": ", "-").replace(" ", "-")
    return {"value": value, "proficiency": {"index": index, "name": name, "url": "/x"}}


DATABASE = SCORES | {
    "index": "flue-newt",
    "name": "Flue Newt",
    "type": "monster",
    "armor_class": [{"type": "natural", "value": 16}],
    "hit_points": 95,
    "hit_dice": "10d10",
    "hit_points_roll": "10d10+40",
    "speed": {"walk": "40 ft.", "hover": True},
    "proficiencies": [
        proficiency("Saving Throw: CON", 7),
        proficiency("Saving Throw: WIS", 4),
        proficiency("Skill: Stealth", 4),
    ],
    "damage_vulnerabilities": ["cold"],
    "damage_resistances": ["poison", PHYSICAL],
    "damage_immunities": ["fire"],
    "condition_immunities": [{"index": "prone", "name": "Prone", "url": "/x"}],
    "challenge_rating": 6,
    "special_abilities": [{"name": "Shell", "desc": TRAIT}],
    "actions": [
        *listed(),
        {
            "name": "Soot",
            "desc": SOOT,
            "usage": {"type": "recharge on roll", "dice": "1d6", "min_value": 5},
        },
    ],
    "legendary_actions": [{"name": "Swipe", "desc": TAIL}],
}
OPEN5E_1 = SCORES | {
    "slug": "flue-newt",
    "name": "Flue Newt",
    "group": "Newts",
    "armor_class": 16,
    "armor_desc": "natural armor",
    "hit_points": 95,
    "hit_dice": "10d10+40",
    "strength_save": None,
    "constitution_save": 7,
    "wisdom_save": 4,
    "perception": None,
    "damage_vulnerabilities": "cold",
    "damage_resistances": f"poison; {PHYSICAL}",
    "damage_immunities": "fire",
    "challenge_rating": "6",
    "cr": 6.0,
    "actions": listed(**{"Soot (Recharge 5-6)": SOOT}),
    "reactions": "",
    "bonus_actions": None,
    "legendary_desc": "The newt can take 3 legendary actions.",
    "legendary_actions": [{"name": "Swipe", "desc": TAIL}],
    "special_abilities": [{"name": "Shell", "desc": TRAIT}],
    "document__slug": "ours",
}


def action(name, desc, order, kind="ACTION", usage=None):
    return {
        "name": name,
        "desc": desc,
        "attacks": [],
        "action_type": kind,
        "order_in_statblock": order,
        "legendary_action_cost": 1,
        "usage_limits": usage,
    }


OPEN5E_2 = {
    "key": "ours_flue-newt",
    "name": "Flue Newt",
    "document": {"name": "Ours", "key": "ours"},
    "type": {"name": "Dragon", "key": "dragon"},
    "challenge_rating_decimal": "6.000",
    "challenge_rating_text": "6",
    "armor_class": 16,
    "armor_detail": "natural armor",
    "hit_points": 95,
    "hit_dice": "10d10+40",
    "ability_scores": SCORES,
    "modifiers": dict.fromkeys(LONG, 1),
    "initiative_bonus": 1,
    "saving_throws": {"constitution": 7, "wisdom": 4},
    "saving_throws_all": dict.fromkeys(LONG, 9),
    "resistances_and_immunities": {
        "damage_immunities_display": "",
        "damage_immunities": [{"name": "Fire", "key": "fire"}],
        "damage_resistances_display": f"poison; {PHYSICAL}",
        "damage_resistances": [{"name": "Piercing", "key": "piercing"}],
        "damage_vulnerabilities": [{"name": "Cold", "key": "cold"}],
    },
    "actions": [
        action("Claw", CLAW, 2),
        action("Bite", BITE, 1),
        action("Multiattack", MULTI, 0),
        action("Soot", SOOT, 3, usage={"type": "RECHARGE_ON_ROLL", "param": 5}),
        action("Swipe", TAIL, 0, "LEGENDARY_ACTION"),
    ],
    "traits": [{"name": "Shell", "desc": TRAIT}],
}
IMPROVED = {
    "Name": "Flue Newt",
    "Type": "Large dragon, unaligned",
    "HP": {"Value": 95, "Notes": "(10d10+40)"},
    "AC": {"Value": 16, "Notes": "(natural armor)"},
    "InitiativeModifier": 0,
    "InitiativeAdvantage": False,
    "Speed": ["40 ft."],
    "Abilities": {name.title(): score for name, score in SHORT.items()},
    "DamageVulnerabilities": ["cold"],
    "DamageResistances": ["poison", *PHYSICAL.split(", ")],
    "DamageImmunities": ["fire"],
    "Saves": [{"Name": "Con", "Modifier": 7}, {"Name": "Wis", "Modifier": 4}],
    "Challenge": "6",
    "Traits": [{"Name": "Shell", "Content": TRAIT, "Usage": ""}],
    "Actions": [
        *listed("Content", "Name"),
        {"Name": "Soot", "Content": SOOT, "Usage": "Recharge 5-6"},
    ],
    "LegendaryActions": [{"Name": "Swipe", "Content": TAIL}],
    "Player": "",
}
BACKUP = {
    "ImprovedInitiative.Creatures": '["k1"]',
    "ImprovedInitiative.Creatures.k1": json.dumps(IMPROVED),
    "ImprovedInitiative.Spells.s1": json.dumps({"Name": "Puff", "Level": 1}),
    "ImprovedInitiative.SavedEncounters.e1": json.dumps(
        {"Name": "Flue", "Combatants": [{"StatBlock": IMPROVED, "CurrentHP": 3}]}
    ),
}
TOOLS = SHORT | {
    "name": "Flue Newt",
    "source": "OURS",
    "size": ["L"],
    "type": {"type": "dragon", "tags": ["newt"]},
    "ac": [{"ac": 16, "from": ["natural armor"]}],
    "hp": {"average": 95, "formula": "10d10 + 40"},
    "save": {"con": "+7", "wis": "+4"},
    "resist": [
        "poison",
        {
            "resist": ["bludgeoning", "piercing", "slashing"],
            "note": "from nonmagical attacks",
            "cond": True,
        },
    ],
    "immune": ["fire"],
    "vulnerable": ["cold"],
    "cr": {"cr": "6", "lair": "7"},
    "trait": [{"name": "Shell", "entries": [TRAIT]}],
    "action": [
        {"name": "Multiattack", "entries": [MULTI]},
        {
            "name": "Bite",
            "entries": [
                "{@atk mw} {@hit 8} to hit, reach 10 ft., one target. {@h}16 ({@damage "
                "2d10 + 5}) piercing damage plus 4 ({@damage 1d8}) fire damage."
            ],
        },
        {
            "name": "Claw",
            "entries": [
                "{@atkr m} {@hit 8}, reach 5 ft. {@h}12 ({@damage 2d6 + 5}) Slashing "
                "damage."
            ],
        },
        {
            "name": "Soot {@recharge 5}",
            "entries": [
                "{@actSave dex} {@dc 14}, each creature in a 20-foot {@variantrule Cone"
                " [Area]|X|Cone}. {@actSaveFail} 28 ({@damage 8d6}) Fire damage. "
                "{@actSaveSuccess} Half damage."
            ],
        },
    ],
    "legendary": [{"name": "Swipe", "entries": [TAIL]}],
    "damageTags": ["F", "P"],
}
OBSIDIAN = yaml.safe_dump(
    {
        "image": [["newt.png"]],
        "name": "Flue Newt",
        "ac": 16,
        "hp": 95,
        "hit_dice": "10d10 + 40",
        "stats": list(SCORES.values()),
        "saves": [{"constitution": 7}, {"Wis": "+4"}],
        "damage_vulnerabilities": "cold",
        "damage_resistances": f"poison; {PHYSICAL}",
        "damage_immunities": "[[Damage#Fire|fire]]",
        "cr": "6",
        "traits": [{"name": "Shell", "desc": TRAIT}],
        "actions": listed(**{"Soot (Recharge 5–6)": SOOT}),
        "legendary_actions": [{"name": "Swipe", "desc": TAIL}],
    },
    sort_keys=False,
)
FENCED = f"```statblock\n{OBSIDIAN}```\n"
TEXTS = {
    "5e-database": json.dumps([DATABASE], indent=2),
    "Open5e 1": json.dumps({"count": 1, "next": None, "results": [OPEN5E_1]}),
    "Open5e 2": json.dumps(OPEN5E_2),
    "Improved Initiative": json.dumps(IMPROVED),
    "its backup": json.dumps(BACKUP),
    "5etools": json.dumps({"monster": [TOOLS], "object": [{"name": "Tub", "hp": 4}]}),
    "bare YAML": OBSIDIAN,
    "a fence": f"---\nstatblock: inline\n---\n[[newt]]\nAC 3, HP 2\n{FENCED}",
    "a callout": "".join(f"> {row}\n" for row in FENCED.splitlines()),
    "front matter": f"---\nstatblock: true\n{OBSIDIAN}---\n# Newt\nIt has: 3 hp: no.",
}
NEWT = {
    "name": "Flue Newt",
    "side": "foes",
    "group": "",
    "ac": 16,
    "max_hp": 95,
    "init_mod": 1,
    "saves": {"str": 5, "dex": 1, "con": 7, "wis": 4},
    "immune": ["fire"],
    "vulnerable": ["cold"],
    "routine": ["Bite", "Claw", "Claw"],
    "weapons": [
        {"name": "Bite", "bonus": 8, "damage": "2d10+5", "plus": "1d8"},
        {"name": "Claw", "bonus": 8, "damage": "2d6+5", "type": "slashing"},
    ],
    "powers": [{"damage": "8d6", "dc": 14, "recharge": 5, "half": True}],
    "counters": [{"max": 3}],
}


def reads(data, *expected):
    text = data if isinstance(data, str) else json.dumps(data)
    assert_reads(text, *expected, system="plain")


@pytest.mark.parametrize("tool", TEXTS)
def test_every_tool_gives_the_same_creature(tool):
    reads(TEXTS[tool], NEWT)
    (newt,) = combatants(TEXTS[tool], "plain")
    (printed,) = combatants(
        f"Newt\nArmor Class 9\nHit Points 5\nDamage Resistances poison; {PHYSICAL}",
        "plain",
    )
    assert newt["resist"] == printed["resist"] != []
    assert any(TRAIT[:-1] in note for note in newt["notes"])
    assert "only as notes" not in report(TEXTS[tool], "plain")


@pytest.mark.parametrize(
    ("data", "bonus"),
    [
        (IMPROVED | {"InitiativeModifier": 2}, 3),
        (f"{OBSIDIAN}modifier: 5", 5),
        (f"{OBSIDIAN}modifier: 0", 0),
        (TOOLS | {"initiative": {"proficiency": 2}}, 7),
        (OPEN5E_2 | {"initiative_bonus": 14}, 14),
        (OPEN5E_2 | {"initiative_bonus": None}, 1),
        ("name: Hopper\nhp: 7\nstats: [1, 2, 0, -3, 1, -2]", 2),
    ],
    ids=range(7),
)
def test_initiative(data, bonus):
    reads(data, {"init_mod": bonus})


def copy(**changes):
    base = {"name": "Flue Newt", "source": "OURS"}
    return {"name": "Old Smoky", "_copy": base | changes, "ac": [18], "immune": None}


def test_a_copy_has_its_base_s_numbers_and_its_own_changes():
    horn = {"name": "Horn", "entries": [CLAW.replace("2d6", "3d4")]}
    changes = {
        "*": {"mode": "replaceTxt", "replace": "the newt", "with": "He", "flags": "i"},
        "action": [
            {"mode": "removeArr", "names": ["Multiattack"]},
            {"mode": "replaceArr", "replace": "Bite", "items": horn},
        ],
    }
    text = json.dumps({"monster": [copy(_mod=changes), TOOLS]})
    smoky, _ = combatants(text, "plain")
    assert (smoky["ac"], smoky["max_hp"], smoky["immune"]) == (18, 95, [])
    assert [weapon["damage"] for weapon in smoky["weapons"]] == ["3d4+5", "2d6+5"]
    assert "He makes a claw attack" in str(smoky["notes"])


def test_a_change_that_is_not_applied_is_reported():
    changed = copy(_mod={"action": {"mode": "scalarAddHit"}}, _trait={"name": "Tiny"})
    said = report(json.dumps({"monster": [changed, TOOLS]}), "plain")
    assert '"scalarAddHit" is not applied' in said
    assert 'template "Tiny" is not applied' in said


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"monster": [copy()]}, 'builds on "Flue Newt", which is not in these files'),
        (TOOLS | {"hp": {"special": "half its maker's"}}, "give a number"),
        ([OPEN5E_1, {"name": "Rumour"}], "Rumour has no hit points"),
        ({"name": "Puff", "level": 1, "desc": "AC 12, HP 5"}, "holds no creature"),
    ],
    ids=range(4),
)
def test_a_creature_without_its_numbers_is_refused(data, cause):
    with pytest.raises(Refusal, match=cause):
        imported(json.dumps(data), "plain")


def test_a_number_that_varies_is_reported():
    data = TOOLS | {
        "hp": {"special": "40 + 10 for each level above 3"},
        "ac": [12, {"ac": 15, "condition": "with {@spell ward}"}],
    }
    reads(data, {"max_hp": 40, "ac": 12})
    said = report(json.dumps(data), "plain")
    assert "40 + 10 for each level" in said
    assert "at times it is 15" in said


def test_an_attack_with_no_text_is_read_from_its_numbers():
    nip = {"name": "Nip", "attack_bonus": 4, "damage_dice": "1d6", "damage_bonus": 2}
    reads(OPEN5E_1 | {"actions": [nip]}, {"weapons": [{"bonus": 4, "damage": "1d6+2"}]})


def test_a_backup_s_characters_join_the_party_as_they_stand():
    block = IMPROVED | {"Player": "player"}
    kept = {"Name": "Ada", "CurrentHP": 30, "StatBlock": block}
    reads(
        {"ImprovedInitiative.PersistentCharacters.c1": kept},
        {"name": "Ada", "side": "party", "hp": 30, "max_hp": 95, "player": ""},
    )


def test_a_statblock_extends_another():
    more = "name: Big Newt\nextends: Flue Newt\nhp: 120\nactions+:\n  - name: Horn\n"
    reads(
        f'{FENCED}```statblock\n{more}    desc: "{CLAW}"\n```',
        {"max_hp": 95},
        {"max_hp": 120, "ac": 16, "weapons": [{}, {}, {"name": "Horn"}]},
    )


@pytest.mark.parametrize(
    "actions",
    [
        f"<p><strong>Multiattack.</strong> Two claws.</p><p><b>Claw.</b> {CLAW}</p>",
        [
            {
                "name": "Claw",
                "desc": "*Melee Weapon Attack:* `dice:1d20+8|noform|text(+8)` to hit. "
                "*Hit:* `dice:2d6+5|avg|noform` (`2d6 + 5`) slashing damage.",
            }
        ],
        *(
            [{"name": "Claw", "desc": f"Melee Weapon Attack: {text} slashing damage."}]
            for text in (
                "`dice: d20+8` (+8 to hit). Hit: `dice:2d6 + 5|text(12)` (`2d6 + 5`)",
                "dice: d20+8 (+8 to hit). Hit: dice:2d6 + 5|text(12) (2d6 + 5)",
                "`dice: d20+8` (+8) to hit. Hit: `dice: 2d6 + 5|avg` (`2d6 + 5`)",
                "`dice: 1d20 + 8` to hit. Hit: 12 (`dice: 2d6+5`)",
                "d20+8, reach 5 ft. Hit: 2d6+5",
            )
        ),
        [["Claw", CLAW]],
    ],
)
def test_markup_in_actions(actions):
    claw = {"name": "Claw", "bonus": 8, "damage": "2d6+5", "type": "slashing"}
    reads(OPEN5E_1 | {"actions": actions}, {"weapons": [claw]})


def test_open5e_s_source_files_are_joined_by_their_keys():
    newt = {"name": "Newt", "hit_points": 9, "ability_score_dexterity": 14}
    newt |= {"saving_throw_wisdom": 3, "nonmagical_attack_resistance": True}
    newt |= {"damage_resistances": ["cold", "piercing"]}
    claw = {"name": "Claw", "desc": CLAW, "action_type": "ACTION", "parent": "newt"}
    files = [
        (f"{model}.json", json.dumps([{"model": model, "pk": key, "fields": fields}]))
        for model, key, fields in [("action", "a", claw), ("creature", "newt", newt)]
    ]
    (found,) = read_import(load_system("plain"), State(), files).combatants
    assert found.fields["saves"] == {"dex": 2, "wis": 3}
    assert found.fields["resist"] == ["cold", "nonmagical piercing"]
    assert found.fields["weapons"][0]["damage"] == "2d6+5"
    with pytest.raises(Refusal, match="no creature"):
        read_import(load_system("plain"), State(), files[:1])


def test_a_backup_s_saved_encounters_are_left_out():
    newt = {"Name": "Newt", "HP": {"Value": 9}}
    saved = {"Name": "Cave", "Combatants": [{"StatBlock": newt}]}
    backup = json.dumps({"Creatures.a": newt, "SavedEncounters.b": saved})
    assert_reads(backup, {"name": "Newt"}, system="plain")


def test_five_stats_are_old_school_saves_and_any_other_number_is_reported():
    text = "```statblock\nname: Newt\nhp: 3\nstats: [12, 13, 14, 15, 16]\n```"
    assert_reads(text, {"saves": {"death": 12, "spells": 16}}, system="plain")
    assert "its stats are only a note" in report(text.replace("12, ", ""), "plain")


def test_an_action_may_be_a_list_of_attacks():
    action = {"name": "ATK", "desc": "2 claw +3 (1d6) and 1 bite +1 (1d4)"}
    text = json.dumps({"name": "Newt", "hp": 3, "actions": [action]})
    assert_reads(text, {"routine": ["claw", "claw", "bite"]}, system="plain")


def test_a_spreadsheet_s_column_of_actions_is_read_as_a_block_s():
    actions = f"Multiattack. {MULTI}\nBite. {BITE}\nClaw. {CLAW}"
    text = f'Name,HP,Actions,Legendary Actions\nNewt,9,"{actions}",No'
    newt = {"routine": ["Bite", "Claw", "Claw"], "counters": []}
    assert_reads(text, newt, system="plain")


@pytest.mark.parametrize("key", ["hd", "hit_dice"])
def test_hit_points_may_be_given_with_the_hit_dice(key):
    text = f"```statblock\nname: Newt\n{key}: 2* (9hp)\n```"
    assert_reads(text, {"max_hp": 9}, system="plain")


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(
            {
                "name": "Newt",
                "hp": 9,
                **dict(zip(LONG, (7, 2, 1, -2, 0, 1), strict=True)),
            }
        ),
        "name: Newt\nhp: 9\nstats: [7, 2, 1, -2, 0, 1]",
        "Name,HP,STR,DEX,CON,INT,WIS,CHA\nNewt,9,7,2,1,-2,0,1",
    ],
)
def test_abilities_that_are_all_small_are_modifiers(text):
    saves = {"str": 7, "dex": 2, "con": 1, "int": -2, "wis": 0, "cha": 1}
    assert_reads(text, {"init_mod": 2, "saves": saves}, system="plain")


@pytest.mark.parametrize("fence", ["monster: Newt (Old)", 'creature: "Newt (Old)"'])
def test_a_fence_may_show_the_creature_in_its_note_s_front_matter(fence):
    front = "---\nstatblock: true\nname: Newt (Old)\nac: 12\nhp: 9\n---\n"
    text = f"{front}# Newt\n```statblock\n{fence}\n```\n"
    assert_reads(text, {"name": "Newt (Old)", "ac": 12, "max_hp": 9}, system="plain")


@pytest.mark.parametrize(
    ("more", "counters"),
    [
        ({"legendary_desc": "The newt can take 1 legendary action."}, [{"max": 1}]),
        ({"legendaryActions": 2, "legendary": listed()}, [{"max": 2}]),
        ({"legendary_actions": listed()}, [{"max": 3}]),
        ({"legendary_desc": "The land around its lair is hot and smells of soot."}, []),
    ],
)
def test_how_many_legendary_actions(more, counters):
    text = json.dumps({"name": "Newt", "hp": 9, **more})
    assert_reads(text, {"counters": counters}, system="plain")
