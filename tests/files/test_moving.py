"""What release 1.0 kept in folders named `tracker` moves to `combat-tracker`."""

import errno
import os
import shutil
import stat
import subprocess
from hashlib import sha256
from itertools import count
from pathlib import Path

import pytest

from tests.support.terminal import TRACKER, run_tracker, unix_only
from tracker.fight import Fight
from tracker.files import moving, places
from tracker.store.save import Save

pytestmark = unix_only  # release 1.0 did not run on Windows

OURS = {
    "data/{}/saves/ambush.msgpack": "a save",
    "data/{}/library/umerica/rat.toml": "a rat",
    "config/{}/settings.toml": 'theme = "midnight"',
    "config/{}/tables.toml": "[crit]",
    "config/{}/themes/mine.toml": "a theme",
    "state/{}/drafts/last.json": "{}",
}
THEIRS = {
    "data/{}/data/meta.db": "the indexer's",
    "config/{}/tracker-miner-fs.cfg": "its settings",
}


def put(home, app, files):
    for name, text in files.items():
        path = home / name.format(app)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def start():
    """What any run of the program does first."""
    places._moved.cache_clear()
    return places.saves_folder()


def assert_moved(home):
    for name, text in OURS.items():
        new = home / name.format("combat-tracker")
        assert new.read_text() == text
        assert not os.path.lexists(home / name.format("tracker"))
    for name, text in THEIRS.items():
        old = home / name.format("tracker")
        assert (old.resolve(), old.read_text()) == (old, text)
    assert [path for path in home.rglob("*") if path.is_symlink()] == []


@pytest.fixture
def home(private_home, monkeypatch):
    monkeypatch.delenv("TRACKER_SAVES")
    put(private_home, "tracker", OURS | THEIRS)
    return private_home.resolve()


def test_our_files_move_and_outlast_the_old_folder(home):
    assert start() == home / "data/combat-tracker/saves"
    assert_moved(home)
    subprocess.run(["rm", "-rf", home / "data/tracker"], check=True)
    assert (start() / "ambush.msgpack").read_text() == "a save"
    assert not (home / "data/tracker").exists()


@pytest.mark.parametrize(
    ("old", "taken", "new"),
    [
        ("raid", "other", "raid"),
        ("raid", "raid", "raid-old"),
        ("raid-old", "raid", "raid-old"),
    ],
)
def test_a_half_answered_command_moves_with_its_fight(home, old, taken, new):
    put(home, "combat-tracker", {f"data/{{}}/saves/{taken}.msgpack": "another"})
    sample = Path(__file__).parent.parent / "formats/1-umerica.msgpack"
    save = shutil.copyfile(sample, home / f"data/tracker/saves/{old}.msgpack")
    created = Save(save).header.created
    name = sha256(f"{save}{created}".encode()).hexdigest()[:32]
    draft = home / f"state/tracker/drafts/{name}.json"
    draft.write_text('{"request": "attack meg orc hit=19", "seen": 1}')
    fight = Fight(start() / f"{new}.msgpack")
    assert fight.unfinished()[0].request == "attack meg orc hit=19"


class Killed(BaseException):
    pass


def test_a_move_that_is_killed_at_any_step_is_finished_by_the_next_run(
    tmp_path, monkeypatch
):
    def dying_after(steps, call):
        def step(*arguments, **options):
            call(*arguments, **options)
            if not next(steps):
                raise Killed

        return step

    for last_step in count():
        home = tmp_path.resolve() / str(last_step)
        put(home, "tracker", OURS | THEIRS)
        for kind in ("data", "config", "state"):
            monkeypatch.setenv(f"XDG_{kind.upper()}_HOME", str(home / kind))
        steps = count(last_step, -1)
        with monkeypatch.context() as mortal:
            for name in ("rename", "mkdir"):
                mortal.setattr(os, name, dying_after(steps, getattr(os, name)))
            try:
                start()
                break
            except Killed:
                pass
        start()
        assert_moved(home)
    assert last_step > len(OURS)


def test_programs_that_start_at_once_move_each_thing_once(home):
    command = [TRACKER, "paths"]
    programs = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(4)]
    for program in programs:
        program.communicate(timeout=120)
        assert program.returncode == 0
    assert_moved(home)


def test_a_move_that_another_finishes_while_we_wait_is_not_made_again(
    home, monkeypatch
):
    def lock_after_the_other(path, **options):
        monkeypatch.setattr(moving, "lock", real_lock)
        start()
        return real_lock(path, **options)

    real_lock = moving.lock
    monkeypatch.setattr(moving, "lock", lock_after_the_other)
    start()
    assert_moved(home)


def test_where_both_folders_have_fights_none_is_written_over(home):
    put(home, "tracker", {"data/{}/saves/raid.msgpack": "a raid"})
    put(home, "combat-tracker", {"data/{}/saves/ambush.msgpack": "another"})
    saves = start()
    old_saves = home / "data/tracker/saves"
    assert (saves / "ambush.msgpack").read_text() == "another"
    assert (saves / "ambush-old.msgpack").read_text() == "a save"
    assert list(old_saves.iterdir()) == []
    assert (saves / "raid.msgpack").read_text() == "a raid"


def test_a_namesake_moves_once_under_the_first_free_name(home):
    put(home, "tracker", {"data/{}/saves/ambush-old.msgpack": "older"})
    ours = ["saves/ambush.msgpack", "library/umerica/rat.toml"]
    put(home, "combat-tracker", {f"data/{{}}/{name}": "ours" for name in ours})
    start()
    saves = start()
    assert {path.name: path.read_text() for path in saves.glob("*.msgpack")} == {
        "ambush.msgpack": "ours",
        "ambush-old.msgpack": "older",
        "ambush-old-2.msgpack": "a save",
    }
    assert (places.library_folder() / "umerica/rat-old.toml").read_text() == "a rat"


def test_what_release_1_1_moved_opens_by_both_paths(private_home, monkeypatch):
    """It linked a whole folder, or each file where two folders merged."""
    home = private_home.resolve()
    monkeypatch.delenv("TRACKER_SAVES")
    put(home, "combat-tracker", OURS | {"data/{}/saves/ambush-old.msgpack": "older"})
    old, new = home / "data/tracker", home / "data/combat-tracker"
    (old / "saves").mkdir(parents=True)
    (old / "library").symlink_to("../combat-tracker/library")
    for name in ("ambush.msgpack", ".ambush.msgpack.moving"):  # or was interrupted
        (old / "saves" / name).symlink_to(new / "saves/ambush-old.msgpack")
    before = sorted(home.rglob("*"))
    assert (start() / "ambush-old.msgpack").read_text() == "older"
    assert (old / "saves/ambush.msgpack").read_text() == "older"
    assert (places.library_folder() / "umerica/rat.toml").read_text() == "a rat"
    assert sorted(home.rglob("*")) == before


def test_what_release_1_1_linked_from_the_new_folder_stays(home):
    old, new = home / "data/tracker/saves", home / "data/combat-tracker/saves"
    new.parent.mkdir()
    new.symlink_to("../tracker/saves")
    assert (start() / "ambush.msgpack").read_text() == "a save"
    assert not old.is_symlink() and new.is_symlink()


def test_naming_the_old_saves_folder_finds_the_fights_that_moved(home, monkeypatch):
    monkeypatch.setenv("TRACKER_SAVES", str(home / "data/tracker/saves"))
    assert (start() / "ambush.msgpack").read_text() == "a save"


def test_another_programs_files_of_the_same_names_stay(private_home):
    theirs = {"config/{}/settings.toml": "hours = 8", "data/{}/saves/week.db": "x"}
    put(private_home, "tracker", theirs)
    before = sorted(private_home.rglob("*"))
    start()
    assert sorted(private_home.rglob("*")) == before
    assert not places.settings_file().exists()


def test_a_folder_that_the_user_linked_elsewhere_stays_there(home, tmp_path):
    old = home / "data/tracker/saves"
    synced = old.rename(tmp_path.resolve() / "synced")
    old.symlink_to(Path("../../../synced"))
    assert start().resolve() == old.resolve() == synced
    assert not synced.is_symlink()


@pytest.mark.parametrize("calls", [["rename"], ["rename", "symlink"]])
@pytest.mark.parametrize("fault", [errno.EACCES, errno.EXDEV])
def test_what_cannot_be_moved_is_used_where_it_is(home, monkeypatch, calls, fault):
    def fail(*arguments, **options):
        raise OSError(fault, os.strerror(fault))

    for call in calls:
        monkeypatch.setattr(os, call, fail)
    assert start().resolve() == home / "data/tracker/saves"
    assert places.settings_file().read_text() == 'theme = "midnight"'


def test_a_relative_data_home_is_ignored_and_new_parents_are_private(
    private_home, tmp_path, monkeypatch
):
    monkeypatch.delenv("TRACKER_SAVES")
    monkeypatch.setenv("XDG_DATA_HOME", "relative")
    done = run_tracker("new", "ambush", "--system", "umerica", cwd=tmp_path, umask=0)
    assert done.returncode == 0
    assert not (tmp_path / "relative").exists()
    [save] = private_home.rglob("ambush.msgpack")
    made = [folder for folder in save.parents if folder.is_relative_to(private_home)]
    assert {stat.S_IMODE(folder.stat().st_mode) for folder in made} == {0o700}
