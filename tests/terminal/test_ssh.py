"""The steps of docs/shared-servers.md, through a real sshd."""

import json
import re

import pytest

from tests.support.server import CHECKOUT, administer, run, serving
from tests.support.table import AMBUSH, begin_attack, finish_attack
from tests.support.terminal import ENTER, eventually

MANUAL = (CHECKOUT / "docs" / "shared-servers.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def server():
    with serving() as server:
        yield server


def prepare(server, fight):
    done = server.run(
        server.gm,
        f"tracker new {fight} --system umerica && tracker do {fight}",
        input="\n".join(AMBUSH),
    )
    assert done.returncode == 0, done.stderr


def follow_manual(server, words):
    """Runs the manual's block that holds `words`: `#` rows as root, `$` as the GM."""
    (block,) = (
        block
        for block in re.findall(r"(?ms)^```console\n(.*?)^```", MANUAL)
        if words in block
    )
    names = {
        "gm": server.gm,
        "cogm": server.guest,
        "gms": server.group,
        "/srv": str(server.folder),
    }
    for row in block.splitlines():
        command = re.sub(
            r"/srv|(?<= )(?:gms?|cogm)\b", lambda name: names[name[0]], row[2:]
        )
        if row.startswith("$"):
            done = server.run(server.gm, command)
            assert done.returncode == 0, done.stderr
        elif command.startswith(("groupadd", "usermod")):
            administer(*command.split())
        else:
            run(*command.split())


def test_a_client_killed_mid_attack_resumes(server):
    prepare(server, "dropped")
    with server.terminal(server.gm, "tracker play dropped") as terminal:
        begin_attack(terminal)
        assert server.processes(server.gm)
        terminal.process.kill()
        eventually(lambda: not server.processes(server.gm))
    with server.terminal(server.gm, "tracker") as terminal:
        terminal.wait_for("Enter resumes dropped")
        terminal.send(ENTER)
        finish_attack(terminal)
        terminal.send("n")
        terminal.wait_for("Orc is up, then Zed")
        terminal.send("q")
        assert terminal.finish() == 0
    assert "use ssh -t" in server.run(server.gm, "tracker play dropped").stderr


def test_a_player_watches_the_feed_and_cannot_read_the_save(server):
    follow_manual(server, "/srv/table")
    # The save lies beside the feed, so only its own mode protects it.
    table = server.folder / "table"
    save = table / "ambush.msgpack"
    prepare(server, save)
    refused = server.run(server.guest, f"cat {save}; tracker watch {save}")
    assert (
        refused.returncode,
        refused.stdout,
        refused.stderr.count("Permission denied"),
    ) == (1, "", 2)
    with server.terminal(server.gm, f"tracker play {save} --share {table}/feed") as gm:
        begin_attack(gm)
        with server.terminal(server.guest, f"tracker watch {table}/feed") as player:
            player.wait_for("Meg is up")
            finish_attack(gm)
            player.wait_for("Meg hits Orc for 4.  17+2 = 19")
            assert not re.search(rb"Lurker|/37", player.received)


def test_the_forced_command_gives_the_players_screen_and_nothing_else(server):
    prepare(server, "ambush")
    (documented,) = re.findall(r"^(restrict\S+=.*) ssh-ed25519 ", MANUAL, re.MULTILINE)
    options = documented.replace("/usr/local/bin/tracker", str(server.program))
    server.authorize(server.gm, f"{options} {server.new_key('player')}")
    mark = server.home(server.gm) / "mark"
    with server.terminal(
        server.gm, f"touch {mark}; tracker play ambush", key="player"
    ) as player:
        player.wait_for("watching")
        assert server.run(server.gm, "tracker do ambush next").returncode == 0
        player.wait_for("Orc is up, then Zed")
        player.send("\x1a\x1cnq")
        assert player.finish() == 0
        assert b"Lurker" not in player.received
    plain = server.run(server.gm, "tracker show ambush", key="player")
    assert (plain.returncode, plain.stdout) == (1, "")
    assert not mark.exists()


def test_a_co_gm_plays_once_allowed_and_entries_say_whose_they_are(server):
    follow_manual(server, "groupadd")
    follow_manual(server, "tracker allow")
    save = server.folder / "gms" / "ambush.msgpack"
    assert (
        server.run(server.gm, f"tracker do {save}", input="\n".join(AMBUSH)).returncode
        == 0
    )
    unshared = save.with_stem("private")
    prepare(server, unshared)
    assert (
        "Permission denied"
        in server.run(server.guest, f"tracker do {unshared} next").stderr
    )
    with server.terminal(server.gm, f"tracker play {save}") as gm:
        with server.terminal(server.guest, f"tracker play {save}") as co_gm:
            begin_attack(co_gm)
            finish_attack(co_gm)
        gm.wait_for(f"hits Orc for 4. ({server.guest})")
    entries = json.loads(
        server.run(server.gm, f"tracker export {save} --format json").stdout
    )["entries"]
    assert [entry["by"] for entry in entries] == [server.gm] * len(AMBUSH) + [
        server.guest
    ]

    assert (
        server.run(
            server.gm, f"tracker allow {save} --off && chmod 400 {save}"
        ).returncode
        == 0
    )
    assert (
        "Permission denied" in server.run(server.guest, f"tracker show {save}").stderr
    )
    assert (
        "cannot be written (Permission denied)"
        in server.run(server.gm, f"tracker do {save} next").stderr
    )
