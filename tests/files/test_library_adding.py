import json

from tests.support.screen import playing
from tests.support.terminal import run_tracker
from tracker.core.state import State
from tracker.engine.systems import load_system
from tracker.files.importing import add_to_library
from tracker.files.library import Library
from tracker.files.sources import Sources

PESTS = "Name,Count,HP,AC\nRat,3,4,12\nShade,,0,9\nBat,,lots,9\nNewt,,6,10\n"


def add(text, system="plain", replace=False):
    sources = Sources(load_system(system), State())
    sources.add_text("file", text)
    return add_to_library(sources, sources.creatures(), replace=replace)


def own(system="plain"):
    found = Library(load_system(system)).search("", creatures=True)
    return {item.name: item.fields["hp"] for item in found if item.own}


def swarm(folder, size):
    path = folder / "swarm.json"
    path.write_text(json.dumps([{"name": f"Gnat {n}a", "hp": 2} for n in range(size)]))
    return str(path)


def test_bad_rows_are_named_and_the_rest_are_kept_without_their_count():
    summary, shade, bat, *_ = add(PESTS).report
    assert summary == "Added 2 creatures to your Plain library."
    assert shade == "skipped file: line 3: it has 0 hit points (Shade)"
    assert bat.startswith("skipped file: line 4: HP") and "Bat" in bat
    assert own() == {"Newt": 6, "Rat": 4}
    rat = Library(load_system("plain")).find("Rat", creatures=True)
    assert "count" not in rat.fields


def test_a_fence_that_is_not_yaml_is_skipped_alone():
    text = "```statblock\nname: [\n```\n```statblock\nname: Rat\nhp: 3\n```"
    assert "not valid YAML" in add(text).report[1]
    assert own() == {"Rat": 3}


def test_a_printed_block_that_cannot_be_read_is_skipped_alone():
    added = add("Rat: AC 12; hp 3\n\nBat (2): AC 9; hp 1, 2, 3", "umerica")
    assert added.report[1].startswith("skipped file: line 3")
    assert own("umerica") == {"Rat": 3}


def test_own_items_are_overwritten_only_when_asked():
    add("Name,HP\nrat,99")
    assert add(PESTS).unchanged == ["Rat"]
    assert own() == {"Newt": 6, "rat": 99}
    add(PESTS, replace=True)
    assert own() == {"Newt": 6, "Rat": 4}


def test_namesakes_are_both_kept_unless_they_are_the_same():
    add("Name,HP\nRat,3\nRat,3\nRat,5")
    assert own() == {"Rat": 3, "Rat (version 2)": 5}


def test_toml_gives_gear_too():
    add('[[gear]]\nkind = "weapon"\nname = "Eel Spear"\ndamage = "1d8"')
    spear = Library(load_system("plain")).find("eel spear", creatures=False)
    assert spear.fields["damage"] == "1d8"


def test_the_command_line(tmp_path):
    run_tracker("library", "add", swarm(tmp_path, 3), "--system", "plain")
    assert own() == {"Gnat 0a": 2, "Gnat 1a": 2, "Gnat 2a": 2}


async def test_the_preview_offers_the_library(saves, new_fight, tmp_path):
    add("Name,HP\nGnat 3a,99")
    async with playing(saves, new_fight(system="plain").path) as gm:
        await gm.press("+", swarm(tmp_path, 12), "<enter>", "l")
        await gm.wait_for("Added 11 creatures")
        assert own()["Gnat 3a"] == 99
        await gm.press("O")
        await gm.wait_for("Added 12 creatures")
        await gm.press("<escape>", "+", "gnat 3a", "<enter>")
        (gnat,) = gm.fight.state.in_order()
        assert gnat.sheet.hp == 2


async def test_a_file_that_cannot_join_the_fight_is_offered_to_the_library(
    saves, new_fight, tmp_path
):
    path = tmp_path / "pests.csv"
    path.write_text(PESTS + "".join(f"Gnat {n}a,,2,9\n" for n in range(9)))
    async with playing(saves, new_fight(system="plain").path) as gm:
        await gm.press("+", str(path), "<enter>")
        await gm.wait_for("They cannot all join")
        await gm.press("l")
        await gm.wait_for("Added 11 creatures")
