"""Saves and the table's files on a stand-in for a Linux SMB mount.

There `flock` is mandatory: an exclusive lock stops reads and writes through every other
descriptor, and a shared one stops all writes.
"""

import builtins
import errno
import io
import os
import shutil
import sys
from contextlib import closing
from pathlib import Path
from threading import Event, Thread

import pytest

from tracker.core.errors import Refusal
from tracker.fight import Fight
from tracker.hosting.feed import FeedWriter, follow_feed
from tracker.hosting.invitations import invite, read_invitations
from tracker.hosting.seating import Seating
from tracker.hosting.table import Attendee, Presence, present

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="this needs Linux")
OLDER_SAVES = sorted((Path(__file__).parents[1] / "formats").rglob("*.msgpack"))


def kernel_locks(listing, descriptor):
    """The kinds, READ or WRITE, of the listed locks on the descriptor's file."""
    inode = f":{os.fstat(descriptor).st_ino} "
    with io.FileIO(listing) as file:
        rows = file.readall().decode().splitlines()
    return {row.split()[-5] for row in rows if "FLOCK" in row and inode in row}


def check(descriptor, *, writing):
    taken = kernel_locks("/proc/locks", descriptor)
    own = kernel_locks(f"/proc/self/fdinfo/{descriptor}", descriptor)
    if "WRITE" in taken - own or (writing and "READ" in taken):
        raise PermissionError(errno.EACCES, "Permission denied")


class CheckedFile(io.FileIO):
    def read(self, size=-1):
        check(self.fileno(), writing=False)
        return super().read(size)

    def readall(self):
        check(self.fileno(), writing=False)
        return super().readall()

    def readinto(self, buffer):
        check(self.fileno(), writing=False)
        return super().readinto(buffer)

    def write(self, data):
        check(self.fileno(), writing=True)
        return super().write(data)


@pytest.fixture(autouse=True)
def smb(monkeypatch):
    real_open = io.open

    def checked_open(file, mode="r", buffering=-1, *text_options, **options):
        if "b" not in mode:
            return real_open(file, mode, buffering, *text_options, **options)
        raw = CheckedFile(file, mode, **options)
        if buffering == 0:
            return raw
        if "+" in mode:
            return io.BufferedRandom(raw)
        return io.BufferedReader(raw) if "r" in mode else io.BufferedWriter(raw)

    def checked(call, *, writing):
        def checked_call(descriptor, argument):
            check(descriptor, writing=writing)
            return call(descriptor, argument)

        return checked_call

    monkeypatch.setattr(builtins, "open", checked_open)
    monkeypatch.setattr(io, "open", checked_open)
    monkeypatch.setattr(os, "read", checked(os.read, writing=False))
    monkeypatch.setattr(os, "write", checked(os.write, writing=True))
    monkeypatch.setattr(os, "ftruncate", checked(os.ftruncate, writing=True))


def test_the_stand_in_keeps_other_descriptors_out(new_fight):
    fight = new_fight()
    with fight.locked(), pytest.raises(PermissionError):
        fight.path.read_bytes()


def test_a_fight_is_played_corrected_and_mended(new_fight):
    fight = new_fight("add Orc hp=9", "damage orc 1", "amend 2 amount=3", "undo")
    with fight.path.open("ab") as file:
        file.write(b"\x97\xce cut")
    fight.do("damage orc 2")
    os.replace(shutil.copy(fight.path, fight.path.with_name("synced")), fight.path)
    fight.do("damage orc 2")
    with Fight(fight.path) as reopened:
        assert reopened.state.combatants["orc"].sheet.hp == 4
        assert "is whole" in reopened.save.verify()


def test_an_older_save_has_its_format_raised(tmp_path):
    path = Path(shutil.copy(OLDER_SAVES[0], tmp_path))
    with Fight(path) as fight:
        number = fight.do("log on").entry
    with Fight(path) as reopened:
        assert reopened.last_number == number


def test_a_reader_that_a_writer_keeps_out_catches_up_later(new_fight):
    fight = new_fight("add Orc hp=9")
    with Fight(fight.path, writable=False) as reader:
        with fight.locked():
            fight.do("damage orc 1")
            reader.refresh()
            assert reader.trouble() == ""
        assert reader.refresh()
        assert reader.state == fight.state
        assert reader.save.generation == 0


def test_opening_waits_for_a_writer(new_fight, monkeypatch):
    fight = new_fight("add Orc hp=9")
    holding, done = Event(), Event()

    def write_slowly():
        with fight.locked():
            holding.set()
            done.wait(30)
            Event().wait(0.7)
            fight.do("damage orc 1")

    writer = Thread(target=write_slowly)
    writer.start()
    holding.wait()
    with monkeypatch.context() as hasty:
        hasty.setattr("tracker.store.journal.LOCK_PATIENCE", 0.01)
        with pytest.raises(Refusal, match="holding the save"):
            Fight(fight.path)
    done.set()
    with Fight(fight.path, writable=False) as reader:
        assert reader.state.combatants["orc"].sheet.hp == 8
    writer.join()


def test_the_tables_files_work(new_fight):
    fight = new_fight("add Meg hp=9 side=party player=ann")
    invite("ann")
    assert list(read_invitations()) == ["ann"]
    with closing(Seating("ann", fight.path)) as seating:
        seating.session.do("say hello")
        assert seating.session.fight.last_number == 2
    with closing(Presence(Attendee("gm", fight="here"))):
        assert [gm.fight for gm in present("gm")] == ["here"]


def test_a_feed_is_read_while_its_writer_holds_it(new_fight, tmp_path):
    feed = tmp_path.resolve() / "feed"
    poll = follow_feed(feed)
    with closing(FeedWriter(new_fight().path, feed)):
        assert not poll().gm_away
    assert poll().gm_away
