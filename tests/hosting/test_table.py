import subprocess
import sys
import time
from contextlib import closing

import pytest

from tests.support.table import AMBUSH
from tests.support.terminal import eventually, unix_only
from tracker.cli.main import main
from tracker.hosting import seating as pace
from tracker.hosting.feed import FeedWriter, follow_feed
from tracker.hosting.seating import Seating
from tracker.hosting.table import (
    Attendee,
    Follower,
    Presence,
    StoredTable,
    present,
    read_table,
    seated_at,
    table_file,
    write_table,
)

GM_WHO_STAYS = """
import sys
from tracker.hosting.table import Attendee, Presence
here = Presence(Attendee("gm", fight=sys.argv[1]))
print(flush=True)
input()
"""


def bring_table_to(fight):
    path = str(fight.path.resolve())
    write_table(read_table().having_played(path)._replace(fight=path))
    return path


def test_the_gm_is_away_once_killed(new_fight):
    path = bring_table_to(new_fight())
    command = [sys.executable, "-c", GM_WHO_STAYS, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as gm:
        gm.stdout.readline()
        assert not Follower().gm_away
        gm.kill()
    eventually(lambda: Follower().gm_away)
    assert present("gm") == []


def test_nobody_is_called_away_from_a_fight_that_no_screen_has_played(new_fight):
    assert not Follower(new_fight().path).gm_away


def test_a_seat_waits_for_a_fight_and_follows_the_table(new_fight):
    with closing(Seating("ann")) as seating:
        assert seating.session is None
        for name in ("bridge", "tunnels"):
            path = bring_table_to(new_fight(name=name))
            assert seating.refresh(at_once=True)
            assert seating.session.fight.title == name
            assert [seat.fight for seat in present("seat")] == [path]
        with closing(Presence(Attendee("gm", fight=path))):
            assert seating.refresh(at_once=True) and not seating.gm_away
            assert not seating.refresh(at_once=True)
    assert seated_at(path) == []


def test_a_seat_at_a_named_fight_stays_there(new_fight):
    bridge = new_fight(name="bridge")
    with closing(Seating("ann", bridge.path)) as seating:
        for fight in (bridge, new_fight(name="tunnels")):
            bring_table_to(fight)
            seating.refresh(at_once=True)
        assert seating.session.fight.title == "bridge"


def test_the_command_line_brings_the_players_to_a_fight_that_opens(new_fight, capfd):
    bridge = new_fight(name="bridge")
    spoilt = bridge.path.with_name("spoilt.msgpack")
    spoilt.write_bytes(b"not a save")
    with closing(Seating("ann")) as seating:
        assert seated_at("") == ["ann"]
        assert main(["bring", str(bridge.path)]) == 0
        assert capfd.readouterr().out == "The players are at bridge.\n"
        assert main(["bring", str(spoilt)]) == 1
        seating.refresh(at_once=True)
        assert seating.session.fight.title == "bridge" and seated_at("") == []


@unix_only
def test_a_new_fight_with_the_name_of_the_tables_is_not_shown(new_fight):
    last_week = new_fight("add Rat hp=1", name="tonight")
    main(["bring", str(last_week.path)])
    with closing(Seating("ann")) as ann:
        last_week.path.unlink()
        assert main(["new", str(last_week.path), "--system", "plain"]) == 0
        assert not ann.refresh(at_once=True)
        with closing(Seating("bob")) as bob:
            assert bob.session is None
        main(["bring", str(last_week.path)])
        assert ann.refresh(at_once=True) and not ann.session.fight.state.combatants


def test_a_players_connections_share_one_pace(new_fight, monkeypatch):
    fight = new_fight(*AMBUSH)
    waits = []
    monkeypatch.setattr(pace.time, "sleep", waits.append)
    now = float(int(time.time()))
    monkeypatch.setattr(pace.time, "time", lambda: now)
    for name in ("ann", "Ann", "bob", "ann"):
        with closing(Seating(name, fight.path)) as seating:
            seating.session.do("show")
    assert waits == pytest.approx([0, 0.05, 0, 0.1], abs=1e-4)


@pytest.mark.parametrize("text", ["", "[]", "7", '{"played": [], "fight": 3}'])
def test_a_spoilt_record_is_an_empty_table(text):
    write_table(StoredTable(fight="x"))
    table_file().write_text(text)
    assert read_table() == StoredTable()


@unix_only
def test_a_feed_is_waited_for_and_tells_when_its_writer_has_gone(new_fight, tmp_path):
    fight = new_fight(*AMBUSH)
    feed = tmp_path.resolve() / "feed"
    poll = follow_feed(feed)
    assert poll() is None
    with closing(FeedWriter(fight.path, feed)) as first:
        assert not poll().gm_away
        FeedWriter(fight.path, feed).close()
        assert poll().gm_away
        first.update()
        assert not poll().gm_away
    assert poll().gm_away
    assert poll() is None


@pytest.mark.parametrize("content", [None, b"not a save"])
def test_joining_a_fight_that_cannot_be_opened_shows_no_path(tmp_path, capfd, content):
    path = tmp_path / "the-twist.msgpack"
    if content:
        path.write_bytes(content)
    assert main(["join", str(path), "--as", "ann"]) == 1
    complaint = capfd.readouterr().err
    assert "the GM" in complaint
    assert "twist" not in complaint
