import json
import random
import re
from pathlib import Path

import pytest

from tests.support.importing import read_import
from tracker.core.errors import Refusal
from tracker.core.scene import Scene
from tracker.core.state import State
from tracker.engine.answer_book import Sources
from tracker.engine.answers import resolve
from tracker.engine.systems import load_system
from tracker.files.reading import read_text

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests/samples"
BLOCKS = [
    json.loads(row)["text"]
    for row in (SAMPLES / "stat-blocks.jsonl").read_text("utf-8").splitlines()
]
TEXTS = {
    "blocks": "Zoë’s Eel: Init –1; Atk bite +1 melee (1d3);\n"
    + "AC 12; HD ½d6; MV 30’.\n\n"
    + BLOCKS[0],
    "toml": re.findall(
        r"```toml\n(.*?)```", (ROOT / "docs/imports.md").read_text("utf-8"), re.DOTALL
    )[0]
    + "# Zoë",
    **{
        name: (SAMPLES / name).read_text("utf-8")
        for name in ("zero-level.txt", "zero-level.json", "upper-level.txt")
    },
}
CLASSIC = '[rules]\narmor = "classic"'


def read(*texts, state=None, system="umerica"):
    sources = [(f"file{number}", text) for number, text in enumerate(texts, 1)]
    return read_import(load_system(system), state or State(), sources)


def added(imported):
    scene = Scene(load_system("umerica"), State())
    resolve(scene, imported.command, Sources())
    return scene.state


@pytest.mark.parametrize("kind", TEXTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_line_endings(kind, encoding, ending, tmp_path):
    (tmp_path / "saved").write_bytes(TEXTS[kind].replace("\n", ending).encode(encoding))
    assert read(read_text(tmp_path / "saved")) == read(TEXTS[kind])


@pytest.mark.parametrize("kind", TEXTS)
def test_a_terminal_pastes_carriage_returns(kind):
    assert read(TEXTS[kind].replace("\n", "\r")) == read(TEXTS[kind])


@pytest.mark.parametrize("kind", TEXTS)
def test_what_a_chat_or_a_terminal_adds_is_dropped(kind):
    text = f"```text\n\x1b[1;32m{TEXTS[kind]}\x1b[0m\n```\n".replace(" = ", "\xa0=\xa0")
    assert read(text).command == read(TEXTS[kind]).command


def test_accents_typed_apart_are_composed():
    assert read("Zoe\u0308: AC 10; hp 1").combatants[0].fields["name"] == "Zoë"


def test_several_sources_make_one_command():
    state = added(read(*TEXTS.values()))
    assert [who.side for who in state.in_order()].count("party") == 6
    assert (len(state.combatants), state.rules) == (11, {"min_fumble": "d4"})


def test_each_line_of_the_report_starts_with_a_name():
    report = read(TEXTS["upper-level.txt"]).report
    assert [line.partition(": ")[0] for line in report] == ["Toll keeper"] * 4 + [
        "Meter reader"
    ] * 2


def test_house_rules_in_any_file_apply_to_the_others():
    assert read(TEXTS["upper-level.txt"], CLASSIC).combatants[0].fields["ac"] == 15
    with pytest.raises(
        Refusal, match=r"^file2: line 2: an earlier file has armor = classic"
    ):
        read(CLASSIC, CLASSIC.replace("classic", "piecemeal"))


def test_the_limit_counts_copies_and_those_already_there():
    state = added(read("Rat (400): AC 10; hp 1"))
    assert read("Bat (600): AC 10; hp 1", state=state).combatants
    with pytest.raises(
        Refusal, match=r"^file2: line 2: a fight is limited to 1,000 combatants"
    ):
        read("Bat (600): AC 10; hp 1", "\nCat: AC 10; hp 1", state=state)


def test_copies_cannot_multiply_a_file_without_end():
    with pytest.raises(Refusal, match="counting every copy"):
        read("Rat (1000): AC 10; hp 1; SP " + "squeaks " * 1000)


def test_gear_is_reported_and_left_to_the_library():
    gear = '[[gear]]\nkind = "weapon"\nname = "axe"\n'
    assert re.match(
        "skipped the gear .*axe",
        read(gear + '[[combatant]]\nname = "Meg"\nhp = 1').report[0],
    )
    with pytest.raises(Refusal, match="line 1: there is only gear here"):
        read(gear)


@pytest.mark.parametrize(
    ("text", "system", "cause"),
    [
        (" \n", "umerica", "this is empty"),
        ('name = "Meg"\nhp = 3', "umerica", r"name belongs under a \[\[combatant"),
        (f"{'R' * 80} (2): AC 10; hp 1", "umerica", "a name is limited"),
        ("Some prose.", "five-by-five", "Five by Five reads only TOML"),
    ],
    ids=lambda value: value[:16],
)
def test_refusals_name_the_source(text, system, cause):
    with pytest.raises(Refusal, match=f"^file1: line 1: {cause}"):
        read(text, system=system)


SPLINTERS = [
    *"()[]{};,.:+-/'\"=\\\n\r\t\0\x1b\x9b\u202e\u2028½٣İſd0",
    *(
        "99999999999",
        "0d0",
        "1d9999",
        " hp ",
        " AC ",
        "Init ",
        " or ",
        " and ",
        "; Dmg ",
        "; SP ",
        "(0)",
        "\n\n",
        "true",
    ),
]


def mangled(text, rng):
    for _ in range(rng.randint(1, 5)):
        start = rng.randrange(len(text) + 1)
        end, elsewhere = (
            start + rng.choice((0, 0, 1, 3, 20)),
            rng.randrange(len(text) + 1),
        )
        filling = rng.choice(
            (
                "",
                rng.choice(SPLINTERS),
                rng.choice(SPLINTERS),
                text[elsewhere : elsewhere + 25],
            )
        )
        text = text[:start] + filling + text[end:]
    return text


def texts_in(value):
    if isinstance(value, dict | list):
        return [
            text
            for item in (value.values() if isinstance(value, dict) else value)
            for text in texts_in(item)
        ]
    return [value] if isinstance(value, str) else []


@pytest.mark.parametrize("kind", TEXTS)
def test_mangled_text_gives_combatants_or_a_refusal_with_its_line(kind):
    rng, outcomes = random.Random(kind), set()
    for _ in range(600 if kind == "blocks" else 200):
        text = mangled(
            "\n".join(rng.sample(BLOCKS, 2)) if kind == "blocks" else TEXTS[kind], rng
        )
        try:
            imported = read(text)
        except Refusal as refusal:
            line = re.fullmatch(r"file1: line ([0-9]+): .+", str(refusal))
            assert line, text
            assert 1 <= int(line[1]) <= 1 + len(re.findall("[\r\n]", text)), text
            outcomes.add("refused")
        else:
            assert len(added(imported).combatants) >= len(imported.combatants), text
            assert not re.search(
                "[\0-\x1f\x7f-\x9f\u202e]", "".join(texts_in(imported.command.args))
            ), text
            outcomes.add("read")
    assert outcomes == {"read", "refused"}
