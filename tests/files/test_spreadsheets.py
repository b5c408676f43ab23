import csv
import io

import pytest

from tests.support.importing import assert_reads, combatants, imported, report
from tracker.core.commands import Param, flag, number
from tracker.core.errors import Refusal
from tracker.core.state import Sheet
from tracker.core.system import RuleSystem
from tracker.core.values import Count, Number
from tracker.engine.systems import load_system

ROWS = [
    ["Name", "HP", "AC", "Init", "Luck", "Weapon", "Notes"],
    ["Tilda, Jr.", "4", "11", "+1", "13", "fork +2 (1d8)", 'Says "hm"; often'],
    ["Osk", "3", "9", "-1", "8", "club -1 (1d4+1)", ""],
]
PARTY = [
    {
        "name": "Tilda, Jr.",
        "side": "party",
        "max_hp": 4,
        "ac": 11,
        "init_mod": 1,
        "luck": 13,
        "weapons": [{"name": "fork", "bonus": 2, "damage": "1d8"}],
        "notes": ['Says "hm"; often'],
    },
    {"name": "Osk", "max_hp": 3, "init_mod": -1, "weapons": [{"bonus": -1}]},
]


def separated(separator):
    def save(rows):
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows(rows)
        return text.getvalue()

    return save


def markdown(rows):
    lines = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([lines[0], "|:--|--:|---|", *lines[1:]])


FORMATS = {
    "commas": separated(","),
    "semicolons": separated(";"),
    "tabs": separated("\t"),
    "bars": lambda rows: "\n".join("|".join(row) for row in rows),
    "Markdown": markdown,
}
BLANK = [""] * len(ROWS[0])
ARRANGEMENTS = {
    "plain": ROWS,
    "a title": [["Tuesday's party, week 3", *BLANK[1:]], BLANK, *ROWS],
    "empty rows": [ROWS[0], BLANK, ROWS[1], [], ROWS[2], BLANK],
    "a margin": [["", *row, ""] for row in ROWS],
    "capitals": [[label.upper() for label in ROWS[0]], *ROWS[1:]],
    "padding": [[f" {cell} " for cell in row] for row in ROWS],
    "columns reversed": [row[::-1] for row in ROWS],
    "the header again": [*ROWS[:2], ROWS[0], ROWS[2]],
    "a total": [*ROWS, ["Total", "7", *BLANK[2:]]],
    "a subheading": [*ROWS[:2], ["Hirelings", *BLANK[1:]], ROWS[2]],
    "row numbers": [[n, *row] for n, row in zip("#12", ROWS, strict=True)],
    "on its side": list(zip(*ROWS, strict=True)),
    "on its side, with an empty corner": list(
        zip(["", *ROWS[0][1:]], *ROWS[1:], strict=True)
    ),
    "longer names": [
        [
            *("Character Name", "Hit Points", "Armour Class", "Initiative Bonus"),
            *("Luck (score)", "Weapon 1", "Comments"),
        ],
        *ROWS[1:],
    ],
}


@pytest.mark.parametrize("arrangement", ARRANGEMENTS)
@pytest.mark.parametrize("saved_as", FORMATS)
def test_one_party_however_it_is_saved(saved_as, arrangement):
    assert_reads(FORMATS[saved_as](ARRANGEMENTS[arrangement]), *PARTY)


@pytest.mark.parametrize("system", ["plain", "five-by-five"])
def test_a_luck_column_marks_no_character_in_a_game_without_luck(system):
    text = "Name,HP,Attack,Luck,Player\nImp,4,,13,\nAda,5,,,Kim"
    imp = {"side": "foes", "notes": ["Luck: 13"]}
    if system == "five-by-five":
        imp["notes"].insert(0, "HP: 4")
    assert_reads(text, imp, {"side": "party"}, system=system)


def test_columns_lined_up_with_spaces():
    text = "Name        HP   AC\nCave Rat     3   12\nBat          2   13"
    assert_reads(text, {"name": "Cave Rat", "ac": 12}, {"name": "Bat", "max_hp": 2})


@pytest.mark.parametrize(
    ("column", "value", "expected"),
    [
        ("HP", "4.0", {"hp": 4}),
        ("HP", "4,00", {"hp": 4}),
        ("HP", "1,200", {"hp": 1200}),
        ("HP", "5/8", {"hp": 5, "max_hp": 8}),
        ("HP", "9 (2d8)", {"hp": 9}),
        ("HP", "9 hp", {"hp": 9}),
        ("HP", "2-8", {"hit_dice": "2d4"}),
        ("Max HP", "8", {"hp": 8, "max_hp": 8}),
        ("HD", "2d8 (hp 9)", {"hp": 9, "hd": 2}),
        ("Hit Dice", "3d6", {"hit_dice": "3d6"}),
    ],
)
def test_hit_points(column, value, expected):
    assert_reads(f"Name\t{column}\nRat\t{value}", expected)


@pytest.mark.parametrize(
    ("column", "value", "expected"),
    [
        ("Current HP", "2", {"hp": 2, "max_hp": 5}),
        ("Init", "'+2", {"init_mod": 2, "initiative": None}),
        ("Init", "=+2", {"init_mod": 2}),
        ("Init", "d20+2", {"init_mod": 2}),
        ("Init", "−2", {"init_mod": -2}),
        ("Init", "—", {"init_mod": 0}),
        ("AC", "6 [13]", {"ac": 13}),
        ("AC", "13 (leather)", {"ac": 13}),
        ("Str", "14 (+1)", {"strength": 14}),
        ("Luck", "9/14", {"luck": 9, "max_luck": 14, "side": "party"}),
        ("Luck", "0", {"side": "foes"}),
        ("Race", "Halfling", {"halfling": True, "side": "party"}),
        ("Player", "Kim", {"player": "Kim", "side": "party"}),
        ("Side", "PC", {"side": "party"}),
        ("Side", "Cultists", {"side": "cultists"}),
        ("Type", "Vehicle", {"vehicle": True}),
        ("Vehicle", "x", {"vehicle": True}),
        ("Hidden", "TRUE", {"hidden": True}),
        ("Armor Die", "1d6", {"armor_die": "d6"}),
        ("Saves", "F+1, R+2, W-1", {"fort": 1, "ref": 2, "will": -1}),
        ("Crit", "III/d12", {"crit_table": "III", "crit_die": "1d12"}),
        ("Threat", "19-20", {"threat": 19}),
        ("Damage", '="2-8"', {"weapons": [{"damage": "2d4"}]}),
        ("Conditions", "prone, wet", {"conditions": [{"name": "prone"}, {}]}),
    ],
)
def test_values_as_people_type_them(column, value, expected):
    assert_reads(f"Name\tHP\t{column}\nRat\t5\t{value}", expected)


NUMBERS = {
    "umerica": (
        "#;Name;HP;HD;AC;Init;Armor;Luck;Weapon;To hit;Damage;Ammo",
        [[1, "Rat", 120, 2, 12, -1, 4, 0, "gun", 2, 3, 6], [2, "Bat", 1], [3, "", 0]],
    ),
    "plain": (
        "Name;Count;HD;AC;THAC0;Attacks;Damage;DEX",
        [["Rat", 2, 3, 7, 17, 2, 4, 14]],
    ),
    "five-by-five": ("Name;Count;Karma;Init", [["Rat", 2, 3, 10]]),
}


@pytest.mark.parametrize("system", NUMBERS)
@pytest.mark.parametrize("point", ".,")
@pytest.mark.parametrize("cell_format", [".1f", ".2f", ".2E", ".6e"])
def test_whole_numbers_in_any_cell_format(system, cell_format, point):
    header, rows = NUMBERS[system]

    def fields(show):
        cells = [[x if isinstance(x, str) else show(x) for x in row] for row in rows]
        text = "\n".join([header, *map(";".join, cells)])
        return [parsed.fields for parsed in imported(text, system).combatants]

    assert fields(lambda n: format(n, cell_format).replace(".", point)) == fields(str)


@pytest.mark.parametrize("value", ["2.5E+00", "2E-01", "1E+99"])
def test_a_number_with_an_exponent_must_be_whole_and_within_the_limit(value):
    with pytest.raises(Refusal, match="line 2: AC"):
        imported(f"Name,HP,AC\nRat,2E+00,{value}")


def test_a_name_or_a_note_that_looks_like_a_number_stays_as_it_is():
    expected = {"name": "2E10", "hp": 2, "notes": ["4.0", "Model: 1E5"]}
    assert_reads("Name,HP,Notes,Model\n2E10,2E+00,4.0,1E5", expected)


def test_a_sheet_of_monsters():
    text = (
        "Monster,#,Init,Atk,AC,HD,hp,MV,Act,SP,SV,AL\n"
        "Ghoul,2,+1,claw x2 +1 melee (1d3) and bite +3 melee (1d4 plus paralysis),12,"
        '2d6,"7, 9",30\',3d20,paralysis (DC 14 Will save or paralyzed),'
        '"Fort +1, Ref +0, Will +2",C'
    )
    ghoul = {
        "side": "foes",
        "routine": ["claw", "claw", "bite"],
        "weapons": [{"dc": None}, {"dc": 14, "fail": "paralyzed"}],
        "will": 2,
    }
    assert_reads(text, ghoul | {"max_hp": 7}, ghoul | {"max_hp": 9})


@pytest.mark.parametrize(
    "header",
    [
        "Weapon,To hit,Damage,Ammo,Weapon 2,To hit 2,Damage 2",
        "Weapon 1,Attack,Dmg,Ammunition,Weapon 2,Attack,Dmg",
        "Ranged Weapon,Atk Bonus,Weapon Damage,Ammo,Melee Weapon,Bonus,Damage",
    ],
)
def test_a_weapon_s_numbers_in_columns_of_their_own(header):
    pistol = {"name": "pistol", "bonus": 2, "damage": "1d8", "ammo": 6, "missile": True}
    knife = {"name": "knife", "bonus": -1, "damage": "1d4+1", "ammo": None}
    assert_reads(
        f"Name,HP,{header}\nJo,5,pistol,2,d8,6,knife,-1,1d4+1\nBo,5,,,,,knife,-1,1d4+1",
        {"weapons": [pistol, knife]},
        {"weapons": [knife]},
    )


def test_bonuses_by_kind_of_weapon_and_attacks_with_slashes():
    assert_reads(
        'Name,HP,Melee,Missile,Weapons\nBo,5,+2,-1,"axe (1d8)\nbow (1d6)"',
        {"weapons": [{"name": "axe", "bonus": 2}, {"name": "bow", "bonus": -1}]},
    )
    weapons = [{"bonus": 3, "damage": "1d4"}, {"bonus": 3, "damage": "1d8"}]
    assert_reads(
        "Name,HP,To hit,Attacks,Damage\nBear,20,3,claw/claw/bite,1d4/1d4/1d8",
        {"routine": ["claw", "claw", "bite"], "weapons": weapons},
    )


def test_an_initiative_that_looks_rolled_is_reported():
    assert "set init=17" in report("Name,HP,Initiative\nBo,4,17")


def test_a_header_of_two_rows():
    text = "Name,HP,,Saves,,\n,Max,Current,Fort,Ref,Will\nJo,9,4,1,2,3"
    assert_reads(text, {"hp": 4, "max_hp": 9, "fort": 1, "ref": 2, "will": 3})


def test_two_tables_on_one_sheet():
    text = "Party\nName,HP,Luck\nJo,5,9\n\nFoes\nCreature,AC,HP\nRat,12,3"
    assert_reads(text, {"side": "party"}, {"side": "foes", "ac": 12, "max_hp": 3})


def test_unknown_columns_become_notes_and_are_reported():
    text = "Our lot\nName,HP,Favourite soup\nJo,5,leek"
    assert_reads(text, {"notes": ["Favourite soup: leek"]})
    assert "kept only as notes: Favourite soup" in report(text)
    assert 'skipped line 1, "Our lot"' in report(text)


def test_a_funnel_with_no_names_goes_by_occupation():
    (parsed,) = imported("Occupation,HP\nTar boiler,3").combatants
    assert (parsed.fields["name"], parsed.nameless) == ("Tar boiler", True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,HP\nJo,5\nBo,lots", 'line 3: HP: "lots" is not dice'),
        ("Name,HP,AC\nJo,,12", "line 2: Jo has no hit points"),
        ("Name,HP,AC\n,3,12", "line 2: this row has no name"),
        ("Name,HP,Init\nJo,5,1.5", 'line 2: Init: "1.5" is not a whole number'),
        ("Name,HP,Init\nJo,5,1d4", 'line 2: Init: "1d4" is not a whole number'),
        ("Name,HP,Damage\nJo,5,8-Feb", "line 2: Damage: .* into a date"),
        ("Name,HP,Damage\nJo,5,1/6/2025", "line 2: Damage: .* into a date"),
        ("Name,HP,Attack\nJo,5,#NAME?", "line 2: Attack: .* for a formula"),
        ("Name,HP\nJo, Jr.,5", "line 2: this row has more cells"),
        ('Name,Count,HP\nRat,3,"4, 5"', "line 2: HP: .* one for each"),
        ("Name,HP\n", "line 1: there are no rows"),
        ("HP,AC,Hat\n5,12,red", "line 1: this table has no column of names"),
        ("Name,HP\n" + "Rat,1\n" * 1001, "line 1002: a fight is limited"),
    ],
    ids=lambda value: value[-24:],
)
def test_refusals_name_the_line_and_the_cause(text, cause):
    with pytest.raises(Refusal, match=f"^paste: {cause}"):
        imported(text)


def test_five_by_five():
    text = (
        "Name;Side;Attack;Defense;Armor;Weapon;Traits;Karma;Out at\n"
        "Ansa;party;Journeyman;Ap;mail (JoA);billy club (ApW), knife No;climb Ad;2;\n"
        "Thug;;No;un;Leather;Magic wand;;;1\n"
        "Guard;;Ex;Jo;Ma;AdW;;;"
    )
    ansa = {
        "side": "party",
        "attack": "Jo",
        "defend": "Ap",
        "armor": "Jo",
        "weapons": [
            {"name": "billy club", "rank": "Ap"},
            {"name": "knife", "rank": "No"},
        ],
        "traits": [{"name": "climb", "rank": "Ad"}],
    }
    wand = {"name": "Magic wand", "rank": "Un"}
    thug = {"side": "foes", "armor": "Un", "out_at": 1, "weapons": [wand]}
    guard = {"armor": "Ma", "weapons": [{"rank": "Ad"}]}
    assert_reads(text, ansa, thug, guard, system="five-by-five")


class Thrower(Sheet):
    aim: Number = 0
    warmth: Count = 3
    mittens: bool = False
    hand: str = "right"
    status = property(lambda self: "ok")
    health = property(lambda self: (self.warmth, 3))


class Snowballs(RuleSystem[Thrower]):
    name = "snowballs"
    title = "Snowballs"
    sheet_type = Thrower
    fields = (
        number("aim", "added to each throw"),
        flag("mittens", "keeps warm"),
        Param("hand", "the throwing hand", choices=("left", "right")),
    )
    initiative = attack = damage = heal = panel = None


def test_an_add_on_game_needs_only_its_fields():
    text = "Name,AIM,Mittens,Hand,Hat,Qty\nAnn,+2,y,Left,red,2\nBo,,,,,"
    ann, _, bo = combatants(text, Snowballs())
    assert (ann["aim"], ann["mittens"], ann["hand"]) == (2, True, "left")
    assert (ann["notes"], bo["name"], bo["aim"]) == (["Hat: red"], "Bo", 0)


GAMES = {"umerica": ("HP", "4"), "plain": ("HP", "4"), "five-by-five": ("Attack", "Jo")}


@pytest.mark.parametrize("system", GAMES)
def test_a_heading_names_the_side_of_the_rows_under_it(system):
    label, value = GAMES[system]
    assert_reads(
        f"The party,,\nName,{label},Side\nBex,{value},\nSpy,{value},foes\n"
        f"Monsters,,\nRat,{value},\nPCs,,\nDov,{value},\n"
        f"Monster,{label},\nImp,{value},\n",
        {"name": "Bex", "side": "party"},
        {"name": "Spy", "side": "foes"},
        {"name": "Rat", "side": "foes"},
        {"name": "Dov", "side": "party"},
        {"name": "Imp", "side": "foes"},
        system=system,
    )


@pytest.mark.parametrize("system", GAMES)
def test_rows_left_for_later_and_footnotes_are_skipped(system):
    label, value = GAMES[system]
    text = (
        f"#,Name,{label},Init,Hidden\n1,Bex,{value},2,FALSE\n2,,,0,FALSE\n3,,,,\n"
        ",Note:,as of last week,,\n"
    )
    assert_reads(text, {"name": "Bex"}, system=system)
    assert 'skipped line 3, "2 0 FALSE"' in report(text, system)


def test_hit_points_with_no_name_are_no_unused_row():
    with pytest.raises(Refusal, match="line 3: this row has no name"):
        imported("Name,HP,AC\nBex,4,11\n,5,10")


@pytest.mark.parametrize(
    ("numbers", "total"),
    [((1, 2, 4, 5), 4), ((7, 8, 9, 10), 4), ((2, 3, 4), 9), ((1, 2, 6), 9), ((3,), 3)],
)
def test_a_row_s_number_is_no_count(numbers, total):
    rows = [f"{number},{name},4" for number, name in zip(numbers, "ABCD", strict=False)]
    assert len(combatants("\n".join(["#,Name,HP", *rows]))) == total


@pytest.mark.parametrize("system", ["umerica", "plain"])
def test_more_weapons_on_the_rows_below(system):
    assert_reads(
        "Name,HP,Weapon,To hit,Damage\nBex,4,club,,1d4\n,,sling,3,1d6\nDov,3\n",
        {
            "weapons": [
                {"name": "club", "bonus": 0, "damage": "1d4"},
                {"name": "sling", "bonus": 3, "damage": "1d6"},
            ]
        },
        {"name": "Dov", "weapons": []},
        system=system,
    )


def test_tables_side_by_side():
    assert_reads(
        "Party,,,,Monsters,\nName,HP,AC,,Monster,HP\nBex,4,11,,Rat,2\n,,,,Imp,7\n",
        {"name": "Bex", "side": "party", "max_hp": 4, "notes": []},
        {"name": "Rat", "side": "foes", "max_hp": 2},
        {"name": "Imp", "side": "foes", "max_hp": 7},
    )


def test_an_empty_column_does_not_part_one_table():
    assert_reads("Name,HP,,AC,Init\nBex,4,,11,2\n", {"max_hp": 4, "ac": 11})


def test_a_monster_s_column_keeps_a_row_with_a_race_among_the_foes():
    text = "Name,Race,Class,HP,Challenge Rating\nImp,Fiend,Mage,8,1/4\nAda,Elf,Mage,9,"
    assert_reads(text, {"side": "foes"}, {"side": "party"}, system="plain")
    said = report(text, "plain")
    assert "Imp: joins the foes, because of its Challenge Rating" in said
    assert "Ada: joins the party" in said


def test_a_roster_of_players_names_the_party():
    assert_reads("Player;HP\nOrrin;31", {"name": "Orrin", "side": "party"})


def test_numbered_columns_pair_up_in_any_order():
    text = "Name,HP,Weapon 1,Weapon 2,Damage 2,Damage 1\nBo,5,axe,bow,1d6,1d8"
    weapons = [{"name": "axe", "damage": "1d8"}, {"name": "bow", "damage": "1d6"}]
    assert_reads(text, {"weapons": weapons}, system="plain")


@pytest.mark.parametrize(
    ("system", "default"), [("plain", "no AC"), ("umerica", "AC 10 + Ref")]
)
def test_a_blank_ac_is_reported(system, default):
    told = report("Name,HP,AC\nRat,3,\nBat,2,12", system).splitlines()
    assert [row[:3] for row in told if default in row] == ["Rat"]


def test_a_game_that_reads_no_cells_itself_still_gets_its_weapons(monkeypatch):
    plain = load_system("plain")
    monkeypatch.setattr(type(plain), "read_record", RuleSystem.read_record)
    text = 'Name,HP,Weapon\nBo,5,"axe +1 (1d6), sling -1 (2-8), stick"'
    axe = {"name": "axe", "bonus": 1, "damage": "1d6"}
    sling = {"name": "sling", "bonus": -1, "damage": "2d4"}
    assert_reads(text, {"weapons": [axe, sling, {"name": "stick"}]}, system=plain)


def test_where_a_number_comes_from_is_not_reported_as_left_out():
    text = "Name,HP,AC\nRat,22 (4d8 + 4),17 (natural armor)\nBat,2,12 (15 in flight)"
    assert "Rat" not in report(text, "plain")
    assert "15 in flight" in report(text, "plain")


def test_a_side_in_full_width_letters_is_no_third_side():
    assert_reads("Name,HP,Side\nRat,3,ｆｏｅｓ", {"side": "foes"})
