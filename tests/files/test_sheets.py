import re
from pathlib import Path

import msgpack
import pytest

from tests.support.importing import read_import
from tracker.core.commands import Command
from tracker.core.conditions import rounds_left
from tracker.core.errors import Refusal
from tracker.core.scene import Scene
from tracker.core.state import State
from tracker.engine.answer_book import Sources
from tracker.engine.answers import resolve
from tracker.engine.systems import load_system
from tracker.files.sheet_writing import sheets_toml
from tracker.files.sheets import check_sheets, read_sheets
from tracker.files.tables import read_tables

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/imports.md").read_text("utf-8")
EXAMPLES = re.findall(r"```toml\n(.*?)```", MANUAL, re.DOTALL)
PASTES = re.findall(r"```text\n(.*?)```", MANUAL, re.DOTALL)
UMERICA, FIVE = EXAMPLES[:2]
PLAIN = """system = "plain"

[rules]
init_die = "d6"

[[combatant]]
name = "Belfry Hound"
side = "party"
hp = 22
ac = 13
attacks = 2
routine = ["bite", "claw"]
weapons = [
  { name = "bite", bonus = 4, damage = "2d6kh1", type = "piercing" },
  { name = "claw", damage = "1d4" },
]
"""
MEG = '[[combatant]]\nname = "Meg"\nhp = 5\n'


def fight(text, system="umerica"):
    scene = Scene(load_system(system), State())
    command = read_import(scene.system, scene.state, [("f.toml", text)]).command
    assert msgpack.unpackb(msgpack.packb(command.args)) == command.args
    resolve(scene, command, Sources())
    return scene


def do(scene, verb, **args):
    resolve(scene, Command(verb, args), Sources(seed="1"))


def as_seen(scene):
    """What a file holds: no order of arrival, and each condition's rounds left."""
    return scene.state.rules, [
        who.model_dump(exclude={"arrival", "conditions"})
        | {
            "conditions": [
                (c.name, c.anchor, c.at_end, rounds_left(scene.state, c))
                for c in who.conditions
            ]
        }
        for who in scene.state.in_order()
    ]


def assert_reads_back(scene):
    text = sheets_toml(scene.system, scene.state, scene.state.in_order(), rules=True)
    assert as_seen(fight(text, scene.system.name)) == as_seen(scene)


@pytest.mark.parametrize("example", EXAMPLES, ids=range(len(EXAMPLES)))
def test_every_example_in_the_manual_is_read(example, tmp_path):
    if named := re.match('system = "(.*)"', example):
        system = load_system(named[1])
        sheets = read_sheets(system, example)
        check_sheets(system, State(), sheets)
        tables = [*sheets.combatants, *sheets.gear, *sheets.effects]
        assert len(tables) == example.count("\n[[")
    else:
        (tmp_path / "tables.toml").write_text(example, "utf-8")
        assert list(read_tables(tmp_path / "tables.toml")) == ["iii", "fumble"]


@pytest.mark.parametrize("example", PASTES, ids=range(len(PASTES)))
def test_every_paste_in_the_manual_is_read_with_its_weapons(example):
    sheets = [who.sheet for who in fight(example).state.in_order()]
    assert sheets
    assert all(sheet.weapons[0].damage for sheet in sheets)


def test_an_umerica_file():
    scene = fight(UMERICA)
    meg, *newts = scene.state.in_order()
    assert (meg.side, meg.sheet.health, scene.state.rules) == (
        "party",
        (9, 12),
        {"min_fumble": "d4"},
    )
    assert [
        (piece.kind, piece.rating, piece.max_rating) for piece in meg.sheet.pieces
    ] == [
        ("rated", 1, 2),
        ("rated", 2, 2),
        ("ablative", 0, 0),
        ("shield", 0, 0),
    ]
    assert [rounds_left(scene.state, condition) for condition in meg.conditions] == [
        None,
        2,
    ]
    assert [(newt.hidden, newt.sheet.pieces[0].natural) for newt in newts] == [
        (True, True)
    ] * 3


def test_a_five_by_five_file():
    ansa, *footpads = fight(FIVE, "five-by-five").state.in_order()
    assert (
        ansa.sheet.defend,
        ansa.sheet.sword_and_board,
        ansa.sheet.ranks["climb"],
    ) == ("Ap", True, "Ad")
    assert [footpad.sheet.out_at for footpad in footpads] == [1] * 4


def test_an_umerica_fight_reads_back_the_same():
    scene = fight(UMERICA)
    assert_reads_back(scene)
    do(scene, "add", name='Odd "one" \\ 名', hp="4", ac=14, armor="d8", group="none")
    do(
        scene,
        "wear",
        targets=["odd"],
        name="belt",
        rating="5",
        special=True,
        soak=1,
        fumble=0,
        ac=2,
    )
    do(scene, "start")
    do(scene, "condition", targets=["b1"], name="burning", rounds=3, on="meg", at="end")
    do(scene, "note", who="meg", text="it's # not a comment")
    do(scene, "rolls", targets=["b2"], mode="ask")
    for _ in range(6):
        do(scene, "corrode", targets=["meg", "odd"])
        do(scene, "next")
        assert_reads_back(scene)
    do(scene, "damage", targets=["meg", "b3"], amount="50")
    assert (scene["meg"].status, scene["b3"].status) == ("dying", "dead")
    assert_reads_back(scene)


def test_a_five_by_five_fight_reads_back_the_same():
    scene = fight(FIVE, "five-by-five")
    do(scene, "rule", karma="reroll")
    do(scene, "start")
    do(scene, "damage", targets=["ansa", "f2"], amount="1")
    do(scene, "set", targets=["f1"], can_act=False, defenses_left=0)
    assert_reads_back(scene)


def test_an_empty_fight_reads_back():
    assert_reads_back(Scene(load_system("umerica"), State()))


def test_what_is_written_is_short():
    scene = fight(
        MEG + 'weapons = [{name = "pipe", damage = "d6"}]\n[rules]\narmor = "classic"'
    )
    assert sheets_toml(
        scene.system, scene.state, scene.state.in_order(), rules=False
    ) == (
        'system = "umerica"\n\n[[combatant]]\nname = "Meg"\nlabel = "meg"\nhp = 5\n'
        'weapons = [{name = "pipe", damage = "1d6"}]\n'
    )


@pytest.mark.parametrize(
    ("text", "system"),
    [(UMERICA, "umerica"), (FIVE, "five-by-five"), (PLAIN, "plain")],
    ids=["umerica", "five", "plain"],
)
def test_letter_case_is_free(text, system):
    usual = as_seen(fight(text, system))
    assert str(as_seen(fight(text.upper(), system))).lower() == str(usual).lower()
    assert (
        as_seen(fight(text.replace("[[combatant]]", "[[Combatant]]", 1), system))
        == usual
    )


@pytest.mark.parametrize(
    "text",
    [
        'Night two\n=========\n\n[[combatant]]\nname = "Meg"\nhp = 5\n'
        'notes = "odd"\nweapons = { name = "axe" }',
        '[combatant]\nname = " Meg"\nhp = 5.0\nnotes = ["od\\u001bd"]\n'
        '[[combatant.weapons]]\nname = "axe"',
        'combatant = [{ "Name" = "Meg", hp = "5", hidden = "no", '
        'notes = ["odd"], weapons = [{ name = "axe" }] }]',
    ],
)
def test_other_ways_to_write_the_same(text):
    assert as_seen(fight(text)) == as_seen(
        fight(MEG + 'notes = ["odd"]\nweapons = [{ name = "axe" }]')
    )


def test_hit_points_for_each_copy():
    scene = fight('[[combatant]]\nname = "Rat"\ncount = 3\nhp = [7, 2, "5"]')
    assert [who.sheet.hp for who in scene.state.in_order()] == [7, 2, 5]


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("levl = 2", 'line 4: no key "levl": did you mean level?'),
        (
            'weapons = [\n{name = "a"},\n# damge = 1\n{name = "b", damge = "d4"},\n]',
            'line 7: no key "damge": did you mean damage?',
        ),
        (
            '[[combatant.pieces]]\nname = "a"\nrating = 1\n'
            '[[combatant.pieces]]\nname = "b"\nfeble = true',
            "line 9: .* feeble?",
        ),
        ('conditions = [{name = "a", round = 1}]', "line 4: .* rounds?"),
        ('conditions = [\n"a",\n{name = "b", rounds = -1}]', "line 6: rounds: "),
        (
            'notes = ["""\n[[combatant]]\nref = 1\n"""]\nref = "x"',
            'line 8: ref: "x" is not a whole number',
        ),
        (
            'pieces = [\n{name = "a", rating = 1},\n{name = "b", rating = 4}]',
            "line 6: pieces: b can be rated 3",
        ),
        ('weapons = ["axe"]', "line 4: weapons: write each as a table"),
        ("weapons = [{bonus = 1}]", "line 4: name is missing"),
        ('side = "pary"', "line 4: .*did you mean party"),
        ("max_hp = 3", "line 3: hp=5 is above max_hp=3"),
        ("init = true", "line 4: init cannot be true or false"),
        ("ref = 1.5", "line 4: ref: .* not a whole number"),
        ("ref = 2024-01-01", "line 4: ref is a date"),
        ("ref = 0x" + "f" * 5000, "line 4: ref: numbers are limited"),
        ("ref = " + "9" * 5000, "line 4: a number is too long"),
        ("HP = 6", "line 4: .* given twice"),
        ("deed = d3", "line 4: .* need quotes"),
        ("group = “A”", "line 4: .* straight quotes"),
        ("a" + ".a" * 50 + " = 1", "line 4: .* nested"),
        ("count = 1001", "line 1: a fight is limited to 1,000"),
        ('[[combatant]]\nname = "Rat"', "line 4: hp is required"),
        ("[[combatant]]\nhp = 1", "line 4: a combatant needs a name"),
        ('[[combatant]]\nname = "Rat"\nhp = [1, 2]', "line 6: hp lists 2 values"),
        ("[[combatants]]", "line 4: .* did you mean combatant?"),
        ('[rules]\narmour = "classic"', "line 5: no house rule .* armor?"),
        ('[rules]\narmor = "clasic"', "line 5: .* classic?"),
        ('[[effect]]\nname = "hex"\natack = 1', "line 6: .* did you mean attack?"),
        ("[[effect]]\nattack = 1", "line 4: an effect needs a name"),
        ('[[gear]]\nkind = "weapon"\nname = "a"\n[[combatant]]\nrf = 1', "line 8: "),
        ("[rules]\n[rules]", "line 5: .* given twice"),
        ("hp = 6", "line 4: hp is given twice"),
        ('notes = [\n"a"\n"b"]', "line 6: .* commas"),
        ('[[gear]]\nkind = "strike"', "line 5: no kind"),
        ('[[gear]]\nkind = "wear"\nname = "hat"', "line 4: .* needs a rating"),
    ],
    ids=lambda value: value[:24],
)
def test_an_error_names_the_line_and_the_cause(more, cause):
    with pytest.raises(Refusal, match=rf"^f\.toml: {cause}"):
        fight(MEG + more)


def test_a_file_for_another_system_is_refused():
    with pytest.raises(Refusal, match='line 1: this file is for "five-by-five"'):
        fight(FIVE)


@pytest.mark.parametrize("system", ["umerica", "plain"])
def test_a_weapons_damage_may_name_its_type(system):
    weapon = 'weapons = [{ name = "axe", bonus = "+1", damage = "1d8+3 Slashing" }]\n'
    (axe,) = fight(MEG + weapon, system).state.combatants["meg"].sheet.weapons
    assert (axe.bonus, axe.damage, axe.type) == (1, "1d8+3", "slashing")
