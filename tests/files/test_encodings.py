"""A file that is not Unicode is never garbled in silence."""

import pytest

from tests.support.screen import playing
from tests.support.terminal import run_tracker
from tracker.core.errors import Refusal
from tracker.core.state import State
from tracker.engine.systems import load_system
from tracker.fight import Fight
from tracker.files.importing import import_files
from tracker.files.places import tables_file
from tracker.files.tables import install_tables

NAMES = {"cp1250": "Łowca Žofie", "Windows-1251": "Гоблин", "shift-jis": "ゴブリン、表"}


def spreadsheet(folder, name, encoding):
    path = folder / f"{encoding}.csv"
    path.write_bytes(f"Name,HP,Side\r\n{name},7,foes\r\n".encode(encoding))
    return str(path)


def read(paths, encoding=None):
    imported = import_files(load_system("plain"), State(), paths, encoding)
    return [each.fields["name"] for each in imported.combatants], imported.encodings


@pytest.mark.parametrize(("encoding", "name"), NAMES.items())
def test_the_report_names_the_encoding_and_another_can_be_given(
    encoding, name, tmp_path
):
    path = spreadsheet(tmp_path, name, encoding)
    _, (remark,) = read([path])
    used = "latin-1" if encoding == "shift-jis" else "cp1252"
    assert f"was read as {used}" in remark
    assert "--encoding" in remark
    assert read([path], encoding)[0] == [name]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_stays_unicode_whatever_is_given(encoding, tmp_path):
    path = spreadsheet(tmp_path, "Гоблин", encoding)
    assert read([path]) == read([path], "cp1250") == (["Гоблин"], ())


@pytest.mark.parametrize(
    ("encoding", "cause"),
    [("klingon", "no encoding"), ("zip", "no encoding"), ("ascii", "neither Unicode")],
)
def test_an_encoding_that_cannot_be_right_is_refused(encoding, cause, tmp_path):
    with pytest.raises(Refusal, match=cause):
        read([spreadsheet(tmp_path, "Гоблин", "cp1251")], encoding)


def test_a_refusal_names_the_encoding_too(tmp_path):
    path = tmp_path / "bad.csv"
    path.write_bytes("Name,HP\nГоблин,много\n".encode("cp1251"))
    with pytest.raises(Refusal, match="read as cp1252"):
        read([str(path)])


def test_new_and_import_take_an_encoding(tmp_path):
    path = spreadsheet(tmp_path, "Гоблин", "cp1251")
    run_tracker("new", "a", "--system=plain", "--from", path, "--encoding=cp1251")
    run_tracker("import", "a", path, "--encoding=cp1251")
    assert run_tracker("export", "a", "--format=toml").stdout.count("Гоблин") == 2


async def test_the_preview_reads_a_file_again_in_another_encoding(
    saves, new_fight, tmp_path
):
    path = spreadsheet(tmp_path, "Гоблин", "cp1251")
    fight = new_fight(system="plain")
    async with playing(saves, fight.path) as gm:
        await gm.press("+", path, "<enter>", "e", "cp1251", "<enter>", "<enter>")
    with Fight(fight.path) as played:
        assert [who.name for who in played.state.in_order()] == ["Гоблин"]


def test_tables_are_installed_as_unicode(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_bytes('[fumble]\n1 = "Промах"\n'.encode("cp1251"))
    count, (remark,) = install_tables(path, "cp1251")
    assert (count, remark) == (1, f"{path} is not Unicode, and was read as cp1251")
    assert "Промах" in tables_file().read_text("utf-8")
