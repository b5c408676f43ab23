"""Saves that are cut, damaged, or changed under an open fight."""

import os

import pytest

from tests.support.terminal import run_tracker, unix_only
from tracker.core.errors import Damaged, Refusal
from tracker.fight import Fight
from tracker.fight.saves import verify
from tracker.store.journal import Journal
from tracker.store.records import PREFIX, UNDO, Frame

too_slow_under_wine = unix_only


def flip(path, at, bit=0):
    with path.open("r+b") as file:
        file.seek(at)
        [byte] = file.read(1)
        file.seek(at)
        file.write(bytes([byte ^ 1 << bit]))


@too_slow_under_wine
def test_every_cut_opens_with_every_whole_entry_and_play_goes_on(
    small, state_of, tmp_path, monkeypatch
):
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    path, states = small
    cut = tmp_path / "cut.msgpack"
    data = path.read_bytes()
    for size in range(len(data), min(states) - 1, -1):
        cut.write_bytes(data[:size])
        whole = max(end for end in states if end <= size)
        with Fight(cut) as fight:
            assert fight.state == states[whole], size
            # Within a body one cut is like the next, so a sample of those will do.
            if size - whole > PREFIX + 1 and size + 1 not in states and size % 11:
                continue
            if size == whole:
                assert "is whole" in fight.save.verify()
            else:
                with pytest.raises(Refusal, match="cut short"):
                    fight.save.verify()
            fight.do("add Imp hp=3")
            assert state_of(cut) == fight.state
        assert cut.read_bytes().startswith(data[:whole])
        assert cut.stat().st_size == fight.save.index.end
        kept = list(tmp_path.glob("cut.msgpack.cut-*"))
        assert b"".join(aside.read_bytes() for aside in kept) == data[whole:size]
        for aside in kept:
            aside.unlink()


def test_a_cut_record_is_set_aside_and_play_goes_on(new_fight):
    path = new_fight("log a", "log b").path
    os.truncate(path, path.stat().st_size - 3)
    with Fight(path) as fight:
        assert fight.do("log c").entry == 2
    assert "is whole" in verify(path)
    assert len(list(path.parent.glob("*.cut-*"))) == 1


def test_a_cut_header_is_refused(small):
    path, states = small
    for size in reversed(range(min(states))):
        os.truncate(path, size)
        with pytest.raises(Refusal, match="not a tracker save"):
            Fight(path)


@too_slow_under_wine
def test_every_flipped_bit_is_detected(small):
    path, states = small
    for at in range(path.stat().st_size):
        for bit in range(8):
            flip(path, at, bit)
            with pytest.raises(Damaged if at >= min(states) else Refusal):
                Fight(path)
            flip(path, at, bit)
    assert "is whole" in verify(path)


@pytest.mark.parametrize(
    "order",
    [(0, 2, 1, 3), (0, 1, 3), (0, 1, 1, 2)],
    ids=["swapped", "dropped", "repeated"],
)
def test_records_out_of_place_are_detected(new_fight, order):
    fight = new_fight("log a", "log b", "log c")
    data = fight.path.read_bytes()
    offsets = fight.save.index.offsets
    fight.path.write_bytes(
        b"".join(data[offsets[index] : offsets[index + 1]] for index in order)
    )
    with pytest.raises(Damaged):
        Fight(fight.path)


def test_zeros_left_by_a_power_cut_are_a_cut(new_fight):
    fight = new_fight("add Orc hp=5")
    os.truncate(fight.path, fight.path.stat().st_size + 500)
    with pytest.raises(Refusal, match="cut short after entry 1"):
        verify(fight.path)
    assert fight.do("damage orc 1").entry == 2
    assert "is whole" in verify(fight.path)


def test_play_goes_on_after_a_cut_whatever_the_length_of_the_name(new_fight):
    fight = new_fight("log a", "log b", name="戦" * 80)
    os.truncate(fight.path, fight.path.stat().st_size - 3)
    assert fight.do("log c").entry == 2


def test_damage_is_reported_kept_and_recovered(new_fight, state_of):
    fight = new_fight(
        "add Orc hp=9", "damage orc 1", "damage orc 2", "damage orc 3", name="ambush"
    )
    flip(fight.path, fight.save.index.offsets[3] + 40)
    damaged = fight.path.read_bytes()
    for arguments in (["verify"], ["do", "damage orc 1"]):
        done = run_tracker(arguments[0], "ambush", *arguments[1:])
        assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
        assert (
            "damaged after entry 2, the last good one: tracker recover" in done.stderr
        )
    assert run_tracker("recover", "ambush").returncode == 0
    assert fight.path.read_bytes() == damaged
    assert run_tracker("do", "ambush-recovered", "damage orc 4").stdout.startswith("3 ")
    assert (
        state_of(fight.path.with_stem("ambush-recovered")).combatants["orc"].sheet.hp
        == 4
    )


def test_recovery_from_damage_in_any_record_is_whole(small, saves, state_of):
    path, states = small
    with Fight(path) as fight:
        ends = fight.save.index.offsets[2:]
    for end in ends:
        flip(path, end - 1)
        recovered = saves.recover(path, f"recovered-{end}")
        assert "is whole" in verify(recovered)
        assert (
            state_of(recovered) == states[max(whole for whole in states if whole < end)]
        )
        flip(path, end - 1)


def test_damage_under_an_open_fight_is_never_written_over(new_fight):
    fight = new_fight("log a", "log b", "log c")
    flip(fight.path, fight.save.index.offsets[2] + 40)
    os.utime(fight.path, (0, 0))
    damaged = fight.path.read_bytes()
    with pytest.raises(Damaged, match="after entry 1"):
        fight.do("log d")
    journal = Journal(fight.path, writable=True)
    with journal.locked(), pytest.raises(Refusal, match="damaged"):
        journal.append([Frame(UNDO, b"\x80")])
    journal.close()
    assert fight.path.read_bytes() == damaged


@pytest.mark.parametrize(
    "theirs",
    [[], ["damage orc 2"], ["damage orc 2", "log longer"], ["log one", "log two"]],
)
def test_a_backup_copied_over_an_open_fight_is_followed(
    new_fight, tmp_path, state_of, theirs
):
    fight = new_fight("add Orc hp=9")
    backup = tmp_path / "backup.msgpack"
    fight.copy_to(backup)
    fight.do("damage orc 1")
    with Fight(backup) as other:
        for command in theirs:
            other.do(command)
    fight.path.write_bytes(backup.read_bytes())
    fight.do("damage orc 4")
    assert (
        fight.state.combatants["orc"].sheet.hp
        == state_of(backup).combatants["orc"].sheet.hp - 4
    )
    assert "is whole" in verify(fight.path)


def test_another_fight_copied_over_an_open_one_is_not_written_to(new_fight):
    fight = new_fight()
    other = new_fight("add Pip", system="five-by-five")
    fight.path.write_bytes(other.path.read_bytes())
    with pytest.raises(Refusal, match="open it again"):
        fight.do("add Orc hp=5")
    assert fight.path.read_bytes() == other.path.read_bytes()


@unix_only
def test_a_deleted_save_refuses_what_nobody_could_read(new_fight):
    fight = new_fight()
    fight.path.unlink()
    with pytest.raises(Refusal, match="moved, replaced or deleted"):
        fight.do("log lost")
