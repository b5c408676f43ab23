"""A GM and two players, each on a pty, with the real OpenSSH client and host."""

import os
import signal
import socket
import time
from contextlib import suppress

import pytest

from tests.support.hosting import say
from tests.support.terminal import ENTER, TRACKER, eventually, run_tracker
from tracker.hosting.invitations import revoke
from tracker.hosting.table import (
    StoredTable,
    present,
    read_table,
    seated_at,
    stop_hosting,
    write_table,
)


@pytest.fixture
def gm(table):
    return lambda *arguments: table.terminal([TRACKER, "play", "ambush", *arguments])


def entries(fight, verb):
    fight.refresh()
    timeline = fight.timeline
    log = (timeline.entry(at + 1) for at in range(len(timeline)))
    return [entry for entry in log if entry.command.verb == verb]


def health(fight, label):
    fight.refresh()
    return fight.state.combatants[label].sheet.hp


def begin_attack(ann):
    ann.wait_for("Your turn")
    ann.send(f"aorc{ENTER}17{ENTER}")
    ann.wait_for("damage")


def test_a_whole_round(table, ambush, gm):
    table.host()
    ann, bob = table.screen("ann"), table.screen("bob", size=(40, 20))
    screen = gm()
    screen.wait_for("The players are waiting")
    ann.wait_for("No fight yet")
    screen.send("@bq")
    screen.wait_for("ann, bob")
    begin_attack(ann)
    ann.send(f"4{ENTER}")
    bob.wait_for("Meg hits Orc")
    ann.send("n")

    screen.wait_for("Orc is up")
    screen.send(f":attack orc meg hit=19 dmg=5{ENTER}")
    for terminal in (ann, screen):
        terminal.wait_for("rolls the Armor Die")
    bob.wait_for("aiting for ann")
    ann.send(f"3{ENTER}")
    screen.wait_for("18/20")
    screen.send("n")

    bob.wait_for("Your turn")
    bob.send("n")
    screen.wait_for("Lurker is up")
    screen.send("n")
    ann.wait_for("Round 2")
    assert (health(ambush, "orc"), health(ambush, "meg")) == (33, 18)
    assert b"Lurker" not in ann.received + bob.received

    bob.resize(100, 30)
    bob.wait_for(lambda text: any(row[-1] == "╮" for row in text.splitlines()))
    bob.send("q")
    assert bob.finish() == 0
    revoke("ann")
    assert ann.finish() != 0
    assert b"\x1b[?1049l" in ann.received[-400:]
    eventually(lambda: not present("seat"))


def test_two_answers_at_once_give_one_entry(table, ambush, gm):
    ann, screen = table.host("ambush").screen("ann"), gm()
    screen.wait_for("ann")
    screen.send(f":attack orc meg hit=19 dmg=5{ENTER}")
    for terminal, face in ((ann, "2"), (screen, "4")):
        terminal.wait_for("rolls the Armor Die")
        terminal.send(face)
    with ambush.locked():  # both answers then wait for the same lock
        ann.send(ENTER)
        screen.send(ENTER)
    for terminal in (ann, screen):
        terminal.wait_for(lambda text: "17/20" in text or "19/20" in text)
        terminal.wait_for(lambda text: "rolls the Armor Die" not in text)
    assert len(entries(ambush, "attack")) == 1
    assert f"{health(ambush, 'meg')}/20" in ann.text


@pytest.mark.parametrize("killed", ["link", "seat", "host"])
def test_a_kill_in_a_seats_attack_loses_and_doubles_nothing(table, ambush, killed):
    ann = table.host("ambush").screen("ann")
    begin_attack(ann)
    processes = {
        "link": ann.process.pid,
        "seat": present("seat")[0].process,
        "host": table.process.pid,
    }
    os.kill(processes[killed], signal.SIGKILL)
    assert ann.finish() != 0
    eventually(lambda: not present("seat"))
    if killed == "host":
        table.host("ambush")
    back = table.screen("ann")
    back.wait_for("rolls damage")
    back.send(f"4{ENTER}")
    back.wait_for("Meg hits Orc for 4.  17+2")
    assert len(entries(ambush, "attack")) == 1 and health(ambush, "orc") == 33


def test_the_gm_is_killed_in_an_attack_and_goes_on_to_the_next_fight(
    table, ambush, gm, tmp_path
):
    feed = tmp_path.resolve() / "feed"
    watcher = table.terminal([TRACKER, "watch", feed])
    ann = table.host().screen("ann")
    screen = gm("--share", feed)
    screen.wait_for("ann")
    screen.send(f":attack orc meg hit=19 dmg=5{ENTER}")
    ann.wait_for("rolls the Armor Die")
    screen.process.kill()
    for terminal in (ann, watcher):
        terminal.wait_for("away")
    ann.send(f"3{ENTER}")
    ann.wait_for("18/20")

    screen = gm()
    screen.wait_for("18/20")
    for terminal in (ann, watcher):
        terminal.wait_for(lambda text: "away" not in text and "18/20" in text)
    assert len(entries(ambush, "attack")) == 1
    screen.send("F")
    screen.wait_for("ambush-2")
    screen.send(f"tunnels{ENTER}")
    for terminal in (screen, ann, watcher):
        terminal.wait_for(lambda text: "tunnels" in text.splitlines()[0])
    assert "no combatant" not in ann.text


def test_the_screen_keeps_a_host_running_and_the_host_outlasts_it(table, gm):
    write_table(StoredTable(hosting=True, listen="127.0.0.1:0"))
    run_tracker("bring", "ambush")
    table.callback(stop_hosting)
    screen = gm()
    screen.wait_for(lambda _: present("host"))
    [first] = present("host")
    table.port = int(first.listen.split(":")[1])
    assert table.ssh("ann", "say one").returncode == 0
    os.kill(first.process, signal.SIGKILL)
    screen.wait_for(lambda _: present("host") not in ([], [first]))
    screen.hang_up()
    screen.finish()
    assert "The GM is away" in table.ssh("ann", "show").stdout


def test_the_screen_says_why_it_cannot_host_and_tries_no_more(table, gm):
    with socket.create_server(("127.0.0.1", 0)) as other:
        taken = f"127.0.0.1:{other.getsockname()[1]}"
        write_table(StoredTable(hosting=True, listen=taken))
        gm().wait_for(f"hosting has stopped: cannot listen on {taken}")
    assert not read_table().hosting


def flood(client, data):
    """Until the pipe to ssh is full, which ssh empties only as the host takes it."""
    os.set_blocking(client.stdin.fileno(), False)
    with suppress(BlockingIOError):
        for _ in range(10_000):
            os.write(client.stdin.fileno(), data)
        raise AssertionError("the host takes in all that it is sent")


def test_a_seat_that_floods_and_stops_reading_holds_up_nobody(table, ambush):
    table.host("ambush")
    lines, keys = table.lines("bob"), table.lines("bob", flags=["-tt"])
    say(lines, "here")
    flood(lines, b"say spam\nhelp\n" * 200)
    flood(keys, b"jk" * 2000)
    ann = table.screen("ann")
    begin_attack(ann)
    ann.send(f"4{ENTER}")
    ann.wait_for(lambda _: health(ambush, "orc") == 33)
    ambush.do("next")
    assert lines.poll() is None and keys.poll() is None


def test_a_seat_that_answers_nothing_is_let_go(table, ambush):
    bob = table.host("ambush", keep_alive=0.5, silence=2).lines("bob")
    say(bob, "here")
    bob.send_signal(signal.SIGSTOP)
    eventually(lambda: not seated_at(str(ambush.path.resolve())))


def test_a_silent_seat_lasts_until_a_new_login_replaces_it(table):
    table.host("ambush", keep_alive=0.5)
    ann, idle, asleep = table.lines("ann"), table.lines("bob"), table.lines("bob")
    for client in (ann, idle, asleep):
        say(client, "here")
    for client in (ann, asleep):
        client.send_signal(signal.SIGSTOP)
    time.sleep(2.5)  # five keep-alives go unanswered
    say(table.lines("bob"), "back")
    eventually(lambda: len(present("seat")) == 3)
    for client in (ann, asleep):
        client.send_signal(signal.SIGCONT)
    assert asleep.wait(30) != 0
    for client in (ann, idle):
        say(client, "still here")


def test_a_terminal_gets_the_colours_and_letters_that_it_has(table):
    flags = ["-oSendEnv=LC_ALL"]
    poor = {"TERM": "vt100", "LC_ALL": "C"}
    ann = table.host("ambush").screen("ann", env=poor, flags=flags)
    ann.wait_for("Your turn")
    assert ann.received.isascii() and b"38;5;" not in ann.received


def test_the_line_for_a_servers_own_sshd_runs_as_that_player(table, gm, tmp_path):
    key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI" + "A" * 43
    (tmp_path / "key.pub").write_text(f"{key} ann@laptop\n")
    name = 'Ann "$(x)" O\'Day'
    printed = run_tracker("invite", name, "--key", tmp_path / "key.pub").stdout
    forced = printed.splitlines()[-1]
    assert forced.endswith(f'" {key}')
    command = forced[len('restrict,pty,command="') : -len(key) - 2].replace('\\"', '"')
    run_tracker("bring", "ambush")
    gm().wait_for("Meg is up")
    eventually(lambda: present("gm"))
    given = {"SSH_ORIGINAL_COMMAND": "say hello"}
    seat = table.terminal(["sh", "-c", command], env=given)
    assert seat.finish() == 0
    assert f"{name}: " in seat.text
