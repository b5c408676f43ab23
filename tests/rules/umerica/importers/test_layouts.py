"""Stat blocks as they are worded in other books, forums and web pages."""

import pytest

from tests.support.importing import assert_reads, combatants, report

PARTS = {
    "head": "Eel:",
    "init": "Init +1",
    "atk": "bite +2 melee (1d6)",
    "ac": "AC 13",
    "hp": "HD 2d8; hp 9",
    "act": "Act 1d20",
    "sp": "swims",
    "sv": "SV Fort +1, Ref +2, Will -3",
}
BLOCK = "{head} {init}; Atk {atk}; {ac}; {hp}; MV 30'; {act}; SP {sp}; {sv}; AL N."


def block(**parts):
    return BLOCK.format(**PARTS | parts)


def weapon(name, bonus, damage, **more):
    return {"name": name, "bonus": bonus, "damage": damage, **more}


ATTACKS = {
    "axe +3 melee or missile fire (1d6)": [weapon("axe", 3, "1d6", missile=False)],
    "axe +3 melee/ranged (1d6+1, 20')": [weapon("axe", 3, "1d6+1")],
    "axe +3 missile fire or melee (1d6)": [weapon("axe", 3, "1d6")],
    "axe +3 melee or thrown (1d6)": [weapon("axe", 3, "1d6")],
    "axe +3 melee and missile (1d6)": [weapon("axe", 3, "1d6")],
    "axe +3 melee, or missile fire (1d6)": [weapon("axe", 3, "1d6")],
    "axe +3 (melee or missile) (1d6)": [weapon("axe", 3, "1d6", missile=False)],
    "axe +3 melee or +4 missile fire (1d6)": [
        weapon("axe", 3, "1d6", missile=False),
        weapon("axe 2", 4, "1d6", missile=True),
    ],
    "bite +2 melee (1d6 + 1 Stamina)": [weapon("bite", 2, "1d6")],
    "bite +2 melee (2d4+1 + 1d3 Str)": [weapon("bite", 2, "2d4+1")],
    "bite +2 melee (1d8+2 points of Agility)": [weapon("bite", 2, "1d8")],
    "bite +2 melee (1d6 + 1d4 rounds of nausea)": [weapon("bite", 2, "1d6")],
    "bite +2 melee (1d6 + poison)": [weapon("bite", 2, "1d6")],
    "bite +2 melee (3 + 1 Luck)": [weapon("bite", 2, "3")],
    "bite +2 melee (1d6 + 1)": [weapon("bite", 2, "1d6+1")],
    "gaze +2 missile fire (1d4+1 rounds of sleep)": [weapon("gaze", 2, None)],
    "bite +2 melee (1d4 points of Stamina)": [weapon("bite", 2, None)],
    "bite +2 melee (2–8)": [weapon("bite", 2, "2d4")],
    "bite +2 melee (1-6 plus poison)": [weapon("bite", 2, "1d6")],
    "bite +2 melee (2 - 7 damage)": [weapon("bite", 2, "1d6+1")],
    "bite +2 melee (3 to 18)": [weapon("bite", 2, "3d6")],
    "bite +2 melee (1-8+2)": [weapon("bite", 2, "1d8+2")],
    "bite +2 melee (dmg 2-12)": [weapon("bite", 2, "2d6")],
    "bite +2 melee 2-8": [weapon("bite", 2, "2d4")],
    "bite 2-8": [weapon("bite", 0, "2d4")],
    "bite +2 melee; Dmg 1-4": [weapon("bite", 2, "1d4")],
    "bite +2 melee (1-6 + 1 Stamina)": [weapon("bite", 2, "1d6")],
    "bite +2 melee (8-2)": [weapon("bite", 2, None)],
    "bow +2 missile fire (range 10-30 ft, 1d6)": [weapon("bow", 2, "1d6")],
    "sword +1 +4 melee (1d8+1)": [weapon("sword +1", 4, "1d8+1")],
    "sword+2 +11 melee (1d8+2)": [weapon("sword+2", 11, "1d8+2")],
    "sword +1, +4 melee (1d8+1)": [weapon("sword +1", 4, "1d8+1")],
    "sword (+1) +4 melee (1d8+1)": [weapon("sword", 4, "1d8+1")],
    "sword +1 of frost +4 melee (1d8)": [weapon("sword +1 of frost", 4, "1d8")],
    "cursed sword -1 +2 melee (1d8-1)": [weapon("cursed sword -1", 2, "1d8-1")],
    "sword +1 -1 melee (1d8)": [weapon("sword +1", -1, "1d8")],
    "sword +1 +4 (1d8+1)": [weapon("sword +1", 4, "1d8+1")],
    "bite +6 (3d4) plus tail +2 (1d6)": [weapon("bite", 6, "3d4"), {"name": "tail"}],
    "club 1d4+1": [weapon("club", 0, "1d4+1")],
    "2-handed axe +1 melee (1d10)": [
        weapon("2-handed axe", 1, "1d10", two_handed=True)
    ],
    "two handed axe +1 melee (1d10)": [{"name": "two handed axe", "two_handed": True}],
    "maul +1 melee (1d10, 2H)": [weapon("maul", 1, "1d10", two_handed=True)],
    "torch +1 melee (1d4 fire)": [weapon("torch", 1, "1d4", type="fire")],
    "pistol +2 missile fire (1d8, 6 shots)": [{"missile": True, "ammo": 6}],
    "rifle +2 ranged (1d10; range 200'; ammo: 5)": [{"damage": "1d10", "max_ammo": 5}],
    "pistol +2 ranged (1d8, 2 shots per round)": [{"ammo": None}],
}


@pytest.mark.parametrize("printed", ATTACKS)
def test_attacks(printed):
    assert_reads(block(atk=printed), {"weapons": ATTACKS[printed]})


RIDERS = {
    "1d4 plus DC 13 Fort save or paralyzed": ("fort", 13, "paralyzed", None),
    "1d4, Fort DC 9 or be paralysed for 1d4 rounds": ("fort", 9, "paralyzed", None),
    "1d4 + poison; DC 12 Fortitude save or 2d6": ("fort", 12, None, "2d6"),
    "1d4 and Will save (DC 14) or fall asleep": ("will", 14, "asleep", None),
    "1d4 plus poison: DC 8 Fort or take 1d6 extra damage": ("fort", 8, None, "1d6"),
    "1d4; DC 10 Ref save or knocked prone": ("ref", 10, "prone", None),
    "1d4; DC 10 Reflex save or 1d3 and blinded": ("ref", 10, "blinded", "1d3"),
    "1d4 plus DC 16 Fort save or die": ("fort", 16, "die", None),
    "1d4 plus DC 11 Fort save or lose 1d4 Stamina": (
        "fort",
        11,
        "lose 1d4 Stamina",
        None,
    ),
    "1d4 plus DC 12 Will save to avoid paralysis": ("will", 12, "paralyzed", None),
    "1d4 plus paralysis, DC 12 Fort negates": ("fort", 12, "paralyzed", None),
    "1d4 plus Fort save vs. DC 12 or 2-8 damage": ("fort", 12, None, "2d4"),
    "1d4 plus DC 12 Fort save or 3 damage": ("fort", 12, None, "3"),
    "1d4, DC 12 Ref save for half": (None, None, None, None),
}


@pytest.mark.parametrize("printed", RIDERS)
def test_riders(printed):
    (eel,) = combatants(block(atk=f"bite +2 melee ({printed})"))
    (bite,) = eel["weapons"]
    save = bite["save"] and bite["save"].removesuffix("itude").removesuffix("lex")
    assert bite["damage"] == "1d4"
    assert (save, bite["dc"], bite["fail"], bite["fail_damage"]) == RIDERS[printed]


@pytest.mark.parametrize(
    ("attack", "special", "dc"),
    [
        ("1d4 plus poison", "swims, poison (DC 13 Fort save or 1d6)", 13),
        ("1d4 + paralysis", "paralyzing touch (DC 14 Will or paralyzed)", 14),
        ("1d4", "venomous bite: Fort DC 9 or blinded; swims", 9),
        ("1d4", "gas cloud (DC 13 Fort save or 1d6)", None),
    ],
)
def test_a_rider_may_be_explained_among_the_special_abilities(attack, special, dc):
    text = block(atk=f"bite +2 melee ({attack})", sp=special)
    assert_reads(text, {"weapons": [{"damage": "1d4", "dc": dc}]})


CLAW = "+1 melee (1d3)"
BITE = "bite +3 melee (1d4)"


@pytest.mark.parametrize(
    ("attacks", "act", "routine"),
    [
        (f"claw x2 {CLAW} and {BITE}", "3d20", "claw claw bite"),
        (f"2 claws {CLAW}, {BITE}", "3d20", "claws claws bite"),
        (f"two claws {CLAW} & {BITE}", "3d20", "claws claws bite"),
        (f"{BITE}; claw (x2) {CLAW}", "3d20", "bite claw claw"),
        (f"2x claw {CLAW} and {BITE}", "3d20", "claw claw bite"),
        (f"claw {CLAW} x2 and {BITE}", "3d20", "claw claw bite"),
        (f"claw {CLAW} (x2) and {BITE}", "3d20", "claw claw bite"),
        (f"claws {CLAW} and {BITE}", "3d20", "claws claws bite"),
        (f"claw {CLAW}, claw {CLAW}, {BITE}", "3d20", "claw claw bite"),
        ("claw/claw/bite +1/+1/+3 melee (1d3/1d3/1d4)", "3d20", "claw claw bite"),
        (f"claw {CLAW} and {BITE}", "1d20+1d14", "claw bite"),
        (f"spit +0 ranged (1) or claw {CLAW} and {BITE}", "2d20", "claw bite"),
        (f"claw {CLAW} or {BITE}", "2d20", ""),
        (f"claw {CLAW}, tail {CLAW}, or {BITE}", "2d20", ""),
        (f"claw {CLAW} and {BITE}", "1d20", ""),
    ],
)
def test_routines(attacks, act, routine):
    text = block(atk=attacks, act=f"Act {act}")
    assert_reads(text, {"routine": routine.split(), "act": act})


def test_a_routine_that_does_not_fit_the_actions_is_reported():
    attacks = f"claw x2 {CLAW} and {BITE}"
    assert "set act=3d20" in report(block(atk=attacks))
    assert_reads(f"Ghoul: Init +1; Atk {attacks}; hp 9", {"act": "3d20"})


@pytest.mark.parametrize(
    ("attack", "special", "deed"),
    [
        ("axe +2+deed die melee (1d8+2+deed die)", "deed die (+d4)", "d4"),
        ("axe +2 + deed melee (1d8+2 + deed)", "d5 deed die", "d5"),
        ("axe +deed+2 melee (1d8+deed+2)", "Mighty Deeds (1d6)", "d6"),
        ("axe +2 plus deed die melee (1d8+2)", "deed die: d10+1", "d10+1"),
        ("axe +2+deed die (d3) melee (1d8+2+deed die)", "swims", "d3"),
        ("axe +2+deed die melee (1d8+2+deed die)", "swims", None),
    ],
)
def test_a_deed_die_in_words(attack, special, deed):
    text = block(atk=attack, sp=special)
    assert_reads(text, {"deed": deed, "weapons": [weapon("axe", 2, "1d8+2")]})
    assert ("deed die is not printed" in report(text)) == (deed is None)


@pytest.mark.parametrize(
    ("printed", "hp"),
    [
        ("HD 4d12 7hp each", [7, 7]),
        ("HD 4d12 7 hp", [7, 7]),
        ("HD 4d12+2 7 HP ea", [7, 7]),
        ("HD 4d12: 7 hit points", [7, 7]),
        ("HD 4d12 - 7 hp each", [7, 7]),
        ("HD 4d12 = 7hp", [7, 7]),
        ("HD 4d12/7hp", [7, 7]),
        ("HD 4 7hp", [7, 7]),
        ("HD 4d12 7, 9 hp", [7, 9]),
        ("HD 4d12 (7)", [7, 7]),
        ("HD 4d12 hp 7 and 9", [7, 9]),
        ("HD 4d12\n7 hp", [7, 7]),
        ("7 hp", [7, 7]),
    ],
)
def test_hit_points_after_the_hit_dice(printed, hp):
    found = combatants(block(head="Eels (2):", hp=printed))
    assert [eel["max_hp"] for eel in found] == hp


@pytest.mark.parametrize(
    "printed",
    [
        "SV +1 Fort, +2 Ref, -3 Will",
        "Saves: -3 Will; +2 Reflex; +1 Fortitude",
        "SV +1 Fort +2 Ref -3 Will",
        "SV +1F/+2R/-3W",
        "+1 Fort, +2 Ref, -3 Will",
        "SV +1/+2/-3",
        "SV Ref/Will/Fort +2/-3/+1",
        "SV Will -3 Fort +1 Ref +2",
    ],
)
def test_saves_in_any_order(printed):
    assert_reads(block(sv=printed), {"fort": 1, "ref": 2, "will": -3})


@pytest.mark.parametrize(
    ("printed", "ac"),
    [
        ("AC 6 [13]", 13),
        ("AC 6[13]", 13),
        ("AC: 4 (16)", 16),
        ("AC 7/12", 12),
        ("AC 14 [5]", 14),
        ("AC -1 [20]", 20),
        ("Armor Class 9 [AAC 10]", 10),
        ("AC 15 (12)", 15),
        ("AC 8 (12 when curled)", 8),
    ],
)
def test_the_ascending_ac_is_taken(printed, ac):
    assert_reads(block(ac=printed), {"ac": ac})


@pytest.mark.parametrize(
    "head",
    [
        "Role: Thief Habitat: Flooded malls Stat Block: Mall Heron:",
        "Frequency: Rare; Diet: Fish; Stats: Mall Heron:",
        "Area 1-3: Mall Heron:",
        "Name: Mall Heron Role: Thief Base Stock: Bird\n",
        "Name: Mall Heron\nRole: Thief\nHabitat: Flooded malls\n",
        "Mall Heron\nRole: Thief\nNo. Appearing: some\n",
        "Role: Thief\nHabitat: malls\nStat Block: Mall Heron:",
        "Mall Heron\n\nSmall, Neutral; Spd 25;",
        "Mall Heron\nMedium beast, chaotic\n",
        "Mall Heron\nLarge undead\nAlignment: Chaotic\n",
        "Mall Heron\nLevel 3 skirmisher\n\n",
        "## Mall Heron\n*the terror of food courts*\n\n",
        "Mall Heron\n(a wading bird)\n",
        "<b>Mall Heron:</b>",
        '<h3 class="x">Mall&nbsp;Heron</h3><p>',
        "<p><strong><em>Mall Heron</em></strong>:<br/>",
        "[b][color=#f00]Mall Heron[/color]:[/b]",
        "[Mall Heron](https://example.org/heron):",
        "'''Mall Heron''':",
    ],
)
@pytest.mark.parametrize("above", ["", f"{block()}\n\n"], ids=["alone", "second"])
def test_the_name_is_found_among_other_words(head, above):
    *_, heron = found = combatants(above + block(head=head))
    assert len(found) == 1 + bool(above)
    assert heron["name"].removesuffix(" (a wading bird)") == "Mall Heron"
    assert (heron["side"], heron["init_mod"], heron["max_hp"]) == ("foes", 1, 9)


def test_an_old_school_block_s_bonus_is_in_its_thac0():
    text = (
        "Lurker: AC 6 [13], HD 2+1* (10hp), Att 2 × claw (1d4), 1 × bite (1d6), "
        "THAC0 17 [+2], ML 8"
    )
    weapons = [weapon("claw", 2, "1d4"), weapon("bite", 2, "1d6")]
    assert_reads(text, {"max_hp": 10, "act": "3d20", "weapons": weapons})


def test_markup_inside_the_fields():
    text = (
        "<p><b>Eel:</b> <b>Init</b>&nbsp;+1; <i>Atk</i> bite +2 melee (1d6);<br>"
        "<b>AC</b> 13; HD 2d8; hp 9; SV Fort +1, Ref +2, Will &minus;3.</p>"
    )
    bite = weapon("bite", 2, "1d6")
    assert_reads(text, {"init_mod": 1, "ac": 13, "will": -3, "weapons": [bite]})


@pytest.mark.parametrize(
    ("head", "special", "caster"),
    [
        ("Witch:", "spells (+4 spell check): sleep, web (2nd)", "wizard"),
        ("Priest:", "spell check d20+4, spells: (1st) sleep; (2nd) web", "cleric"),
    ],
)
def test_a_stat_block_s_spells(head, special, caster):
    spells = [{"name": "sleep", "level": 1}, {"name": "web", "level": 2}]
    expected = {"caster": caster, "spell_check": 4, "spells": spells, "side": "foes"}
    assert_reads(block(head=head, sp=special), expected)


def test_a_vehicle():
    text = (
        "Tow Truck: Init +1; Atk rundown +4 melee (2d8); AC 12; Armor Die 1d4; "
        "HD 5d8; Speed Level cruise 2/max 4; Act 1d20; SV Fort +4, Ref +0, Will NA; "
        "Fuel Tank 1d10; Guzzle 4."
    )
    assert_reads(text, {"vehicle": True, "fort": 4})
    assert_reads(block(sp="eats any vehicle that it meets"), {"vehicle": False})


def test_the_report_says_what_must_be_done_by_hand():
    said = report(
        block(atk="bite +2 melee (1d6 + 1 Stamina)", sp="regenerates 3 hp a round")
    )
    assert "1 Stamina" in said
    assert "gun has ammo=6" in report(block(atk="gun +1 ranged (1d8, 6 shots)"))
    assert "regenerates 3 a round: clear regenerating" in said
