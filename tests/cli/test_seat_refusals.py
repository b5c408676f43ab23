"""Whatever is wrong with the GM's files, a player learns nothing of them."""

import pytest

from tests.support.terminal import run_tracker
from tracker.files.places import tables_file

UNUSABLE = "a file of this fight cannot be used: tell the GM"
WAYS_IN = [("do",), ("do", "--json"), ("join",)]


@pytest.fixture
def fight(new_fight):
    cast = ("add Meg hp=9 side=party player=ann", "add Orc hp=9")
    return new_fight(*cast, "start", name="ambush")


def overwrite(path):
    path.write_text("a letter")


def make_a_folder(path):
    path.unlink()
    path.mkdir()


def damage(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 0xFF
    path.write_bytes(data)


def spoil_the_tables(path):
    tables_file().parent.mkdir(parents=True, exist_ok=True)
    tables_file().write_text('[fumble]\n"the lich wakes" = "x"\n')


@pytest.mark.parametrize("way_in", WAYS_IN)
@pytest.mark.parametrize("spoil", [overwrite, make_a_folder, damage, spoil_the_tables])
def test_a_file_that_cannot_be_used(fight, spoil, way_in):
    fight.close()
    spoil(fight.path)
    done = run_tracker(*way_in, "ambush", "--as", "ann", input="save Meg ref 9\n")
    assert (done.returncode, done.stderr) == (1, f"tracker: {UNUSABLE}\n")
    assert done.stdout in ("", f'{{"ok": false, "error": "{UNUSABLE}"}}\n')


@pytest.mark.parametrize("way_in", WAYS_IN)
def test_a_missing_fight_suggests_no_other(fight, way_in):
    done = run_tracker(*way_in, "ambsuh", "--as", "ann", input="show\n")
    assert done.stderr == "tracker: that fight cannot be found: ask the GM\n"


def test_the_gm_is_told_which_file(fight):
    fight.close()
    overwrite(fight.path)
    assert str(fight.path) in run_tracker("do", "ambush", "show").stderr
