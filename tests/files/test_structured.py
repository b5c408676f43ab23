import json

import pytest

from tests.support.importing import assert_reads, imported, report
from tracker.core.errors import Refusal

BOMB = "name: Gnat\nhit_points: 1\na0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12)
)


@pytest.mark.parametrize(
    "text",
    [
        '[{"Name": "Rat", "HP": 3.0}, {"name": "No", "hitPoints": "5"}]',
        'Pests\n{"name": "Rat", "hp": 3}\n{"name": "No", "hp": 5}\n',
        '```json\n{"name": "Pests", "all": [{"name": "Rat", "hp": 3},\n'
        '{"name": "No", "hp": 5}]}\n```',
        '[{"Monster": "Rat", "HP": 3}, {"Creature Name": "No", "Hit Points": "5"}]',
        "- name: Rat\n  hp: 3\n- name: No\n  hp: 5",
        "name: Rat\nhit_points: 3\n---\nname: No\nhit_points: 5",
        "- &rat\n  name: Rat\n  hit_points: 3\n- <<: *rat\n  name: No\n  hit_points: 5",
        "```statblock\r\nname: Rat\r\nhp: 3\r\n```\r\n~~~statblock\nname: No\nhp: 5",
    ],
)
def test_creatures_are_found_however_they_are_wrapped(text):
    rat, no = {"name": "Rat", "max_hp": 3}, {"name": "No", "max_hp": 5}
    assert_reads(text, rat, no, system="plain")


def test_a_game_with_no_mapping_reads_keys_as_columns():
    assert_reads("```statblock\nname: Rat\nhp: 3\nfort: +2\n```", {"fort": 2})
    text = '{"name": "Thug", "attack": "Jo"}'
    assert_reads(text, {"attack": "Jo"}, system="five-by-five")


def test_a_sheet_typed_as_bullets_is_not_yaml():
    assert_reads("- Name: Jo\n- HP: 3; AC: 11\n- Luck: 9", {"max_hp": 3, "ac": 11})


def test_a_note_s_front_matter_does_not_hide_its_printed_block():
    text = "---\nname: Rat\ntags: [pest]\n---\n# Rat\nArmor Class 12\nHit Points 3\n"
    assert_reads(text, {"ac": 12, "max_hp": 3}, system="plain")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"name": "Rat",\n"hp": 3,\n"desc": "AC 3, HP 4', "line 3: .* not valid JSON"),
        ("```statblock\nname: Rat\nhp: [3\n```", "line 4: this is not valid YAML"),
        ("name: Rat\nhit_dice: 1\nname: Bat\nhit_dice: 2", '"name" is given twice'),
        ('[{"name": "Rat", "hp": 3},\n{"name": "Bat", "hp": "x"}]', "line 2: .*Bat"),
        (BOMB, "aliases expand it past the limit"),
        ("name: Gnat\nhit_points: &a [*a]", "nest"),
        ("name: Gnat\nhit_points: " + "[" * 100_000, "nest"),
        ('{"name": ' + "[" * 100_000, "nested past the limit"),
        (json.dumps([{"name": "Rat", "hp": 1}] * 3_000), "3,000 creatures.*library"),
        ('[{"name": "Rat", "hp": 3}, {"hp": 2, "ac": 9}]', "has no name"),
        ("Rat AC 12 " * 200_000, "a line is limited"),
        ("x\n" * 600_000, "past the limit on lines"),
    ],
    ids=range(12),
)
def test_a_refusal_names_the_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        imported(text, "plain")


@pytest.mark.parametrize(
    "text",
    [
        "Name,HP\nRat,3\nShade,0",
        json.dumps([{"name": "Rat", "hp": 3}, {"name": "Shade", "hp": 0}]),
    ],
)
def test_a_row_with_no_hit_points_is_named_and_left_out(text):
    assert_reads(text, {"name": "Rat"}, system="plain")
    assert "it has 0 hit points (Shade)" in report(text, "plain")


def test_a_character_who_is_down_is_not_left_out():
    assert_reads("Name,HP,Max HP\nAda,0,9", {"hp": 0, "max_hp": 9}, system="plain")


def test_a_bad_value_is_refused_with_its_own_line():
    with pytest.raises(Refusal, match="line 4: Defend"):
        imported("- name: Thug\n  attack: Jo\n  karma: 1\n  defend: 7", "five-by-five")


def test_umerica_reads_other_json_than_the_generator_s_as_columns():
    assert_reads('{"name": "Rat", "hitPoints": 3}', {"max_hp": 3, "side": "foes"})
