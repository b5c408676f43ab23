"""Who gets in, and to what: the real OpenSSH client against the real host."""

import asyncio
import json
import os
import socket
import stat
import subprocess
from threading import Event

import pytest

from tests.support.hosting import is_closed, say
from tests.support.terminal import eventually, need, run_tracker
from tracker.hosting.addresses import Address
from tracker.hosting.admission import Limits
from tracker.hosting.ssh_host import Host
from tracker.hosting.table import table_folder


def test_the_limits_are_those_of_the_manual():
    limits = Limits()
    assert (limits.tries, limits.login_time, limits.connections) == (3, 120, 32)
    assert (limits.silence, 2 * limits.keep_alive) == (600, 30)
    assert limits.look_every < 1
    assert limits.tries * limits.longest_delay < limits.login_time / 2


def test_a_code_gets_line_mode_as_that_player(table, ambush):
    invited = json.loads(run_tracker("invite", "Ann", "--json").stdout)
    assert invited["player"] == "Ann"
    table.host("ambush")
    spaced = invited["code"].replace("-", " ")
    script = "undo\nattack meg orc hit=17 dmg=4\nshow\n"
    done = table.ssh("ann", codes=spaced, input=script)
    assert done.returncode == 1
    assert "Meg hits Orc" in done.stdout and "Lurker" not in done.stdout
    assert "undo" in done.stderr
    ambush.refresh()
    assert ambush.state.combatants["orc"].sheet.hp == 33

    known = subprocess.run(
        ["ssh-keygen", "-lf", table.folder / "known_hosts"], capture_output=True
    )
    assert known.stdout.split()[1].decode() in table.first_line
    for name in ("host_key", "invitations.json"):
        assert stat.S_IMODE((table_folder() / name).stat().st_mode) == 0o600
    stored = [path for path in table.folder.rglob("*") if path.is_file()]
    for code in (invited["code"], invited["code"].replace("-", "")):
        assert not any(code.encode() in path.read_bytes() for path in stored)


def test_a_command_is_one_line_of_the_language_and_nothing_else(table, tmp_path):
    table.host("ambush")
    marker = tmp_path / "ran"
    said = table.ssh("ann", f"say hello; touch {marker} $(touch {marker})")
    assert said.returncode == 0 and "hello; touch" in said.stdout
    for command in (f"touch {marker}", "--saves=/ show", "say a\nsay b"):
        refused = table.ssh("ann", "--", command)
        assert (refused.returncode, refused.stdout) == (1, "")
    assert not marker.exists()
    on_a_terminal = table.ssh("ann", "show", flags=["-tt"])
    assert "Meg" in on_a_terminal.stdout and "\x1b" not in on_a_terminal.stdout


def test_a_name_is_only_ever_a_name(table):
    name = "--saves=$(x) Ann's"
    done = run_tracker("invite", "--json", "--", name)
    invited = json.loads(done.stdout)
    assert invited["ssh"] == "ssh -p 2222 saves-x-ann-s@127.0.0.1"
    said = table.host("ambush").ssh("saves-x-ann-s", "say hi", codes=invited["code"])
    assert f"{name}: " in said.stdout


def test_an_unknown_name_fails_like_a_wrong_code_after_three_tries(table):
    table.host("ambush", free_failures=99)
    assert table.ssh("ann", "show", codes=f"1,2,{table.codes['ann']}").returncode == 0
    outcomes = []
    for login in ("ann", "eve"):
        done = table.ssh(login, "show", codes=f"1,2,3,{table.codes['ann']}")
        outcomes.append((done.returncode, done.stdout, done.stderr, table.times_asked))
    assert outcomes[0] == outcomes[1]
    assert outcomes[0][:2] == (255, "") and table.times_asked == 3
    assert table.ssh("ann", "show", codes=table.codes["bob"]).returncode == 255


def test_failures_slow_an_address_and_lock_nobody_out(table):
    # Slowed for longer than a login may take, so that no stopwatch is needed.
    table.host("ambush", first_delay=99, longest_delay=99, login_time=4)
    assert "Too many tries" in table.ssh("eve", "show").stderr
    assert table.ssh("ann", "show").returncode == 255
    assert table.ssh("ann", "show", flags=["-b127.0.0.2"]).returncode == 0


def test_a_slowed_address_still_gets_in(table):
    table.host("ambush", first_delay=0.01, longest_delay=0.05)
    for _ in range(3):
        assert table.ssh("ann", "show", codes="1").returncode == 255
    assert table.ssh("ann", "show").returncode == 0


def test_a_login_that_takes_too_long_is_ended(table):
    assert is_closed(table.host("ambush", login_time=0.2).idler(), patience=30)


def test_a_host_on_every_ipv6_address_takes_the_ipv4_of_its_invitations(monkeypatch):
    need("IPv6", socket.has_dualstack_ipv6())
    create_server = socket.create_server

    def on_loopback_only(address, **options):
        assert address == ("::", 0)
        return create_server(("::ffff:127.0.0.1", 0), **options)

    monkeypatch.setattr(socket, "create_server", on_loopback_only)
    stop = Event()
    greetings = []

    def visit(host):
        port = Address.read(host.listen).port
        with socket.create_connection(("127.0.0.1", port), 30) as visitor:
            greetings.append(visitor.recv(15))

    def announce(host):
        visiting = asyncio.get_running_loop().run_in_executor(None, visit, host)
        visiting.add_done_callback(lambda _: stop.set())

    asyncio.run(Host(Limits()).serve(Address.read("[::]:0"), stop, announce))
    assert greetings == [b"SSH-2.0-tracker"]


def test_idle_connections_keep_nobody_out(table):
    table.host("ambush", login_time=600)
    limits = Limits()
    crowd = [table.idler() for _ in range(2 * limits.waiting_per_address)]
    eventually(lambda: sum(map(is_closed, crowd)) == limits.waiting_per_address)
    crowd += [table.idler(f"127.0.0.{2 + n}") for n in range(limits.connections)]
    eventually(lambda: len(crowd) - sum(map(is_closed, crowd)) == limits.connections)
    assert table.ssh("ann", "show").returncode == 0


def test_a_full_table_has_room_for_one_who_has_no_connection(table):
    table.host("ambush", connections=2)
    first = table.lines("ann")
    say(first, "one")
    second = table.lines("ann")
    say(second, "two")
    assert "table is full" in table.ssh("ann", "show").stderr
    assert table.ssh("bob", "show").returncode == 0
    assert first.wait(30) != 0
    say(second, "still here")


@pytest.mark.parametrize("how", [["--revoke"], []])
def test_revoking_or_replacing_ends_only_that_players_connections(table, ambush, how):
    table.host("ambush")
    ann, bob = table.lines("ann"), table.lines("bob")
    say(ann, "here")
    assert run_tracker("invite", "ann", *how).returncode == 0
    assert ann.wait(30) != 0
    assert b"invitation" in ann.stdout.read()
    assert table.ssh("ann", "show").returncode == 255
    say(bob, "still here")


def test_a_key_takes_the_place_of_a_code(table, tmp_path):
    for name in ("ann", "eve"):
        make = ["ssh-keygen", "-q", "-ted25519", "-N", "", "-f", tmp_path / name]
        subprocess.run(make, check=True)
    assert "private" in run_tracker("invite", "ann", "--key", tmp_path / "ann").stderr
    printed = run_tracker("invite", "ann", "--key", tmp_path / "ann.pub").stdout
    assert 'join --as ann" ssh-ed25519 ' in printed and "restrict,pty," in printed
    table.host("ambush")
    assert table.ssh("ann", "show", flags=["-i", tmp_path / "ann"]).returncode == 0
    assert table.times_asked == 0
    for login, key in (("ann", "eve"), ("bob", "ann")):
        flags = ["-i", tmp_path / key, "-oBatchMode=yes"]
        assert table.ssh(login, "show", flags=flags).returncode == 255
    assert table.ssh("ann", "show").returncode == 255


def test_nothing_is_forwarded(table, tmp_path):
    table.host("ambush")
    with socket.create_server(("127.0.0.1", 0)) as service:
        target = f"127.0.0.1:{service.getsockname()[1]}"
        assert table.ssh("ann", flags=["-W", target]).returncode == 255
        service.setblocking(False)
        with pytest.raises(BlockingIOError):
            service.accept()
        for listen in ("127.0.0.1:0", tmp_path / "socket"):
            flags = ["-oExitOnForwardFailure=yes", "-N", "-R", f"{listen}:{target}"]
            assert "forwarding failed" in table.ssh("ann", flags=flags).stderr


@pytest.mark.parametrize("program", [["sftp"], ["scp"], ["scp", "-O"]])
def test_no_file_is_transferred(table, ambush, tmp_path, program):
    table.host("ambush")
    copy = tmp_path / "copy"
    done = subprocess.run(
        [*program, *table.options(), f"ann@127.0.0.1:{ambush.path}", copy],
        env=os.environ | table.environment("ann"),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=120,
    )
    assert table.times_asked == 1
    assert done.returncode != 0 and not copy.exists()


def test_the_clients_environment_and_agent_stay_with_the_client(table, tmp_path):
    def seat_processes():
        tasks = f"/proc/{table.process.pid}/task/{table.process.pid}/children"
        with open(tasks) as children:
            return children.read().split()

    if not os.path.exists("/proc/self/environ"):
        pytest.skip("this needs Linux")
    agent = tmp_path / "agent"
    table.start(["ssh-agent", "-D", "-a", agent], stdout=subprocess.DEVNULL)
    eventually(agent.exists)
    table.host("ambush")
    sent = "-oSetEnv=PYTHONPATH=/smuggled LANG=../smuggled TERM=../smuggled"
    flags = [sent, "-tt", "-A", f"-oIdentityAgent={agent}"]
    table.lines("ann", flags=flags)
    eventually(seat_processes)
    environ = f"/proc/{seat_processes()[0]}/environ"

    def environment():
        with open(environ, "rb") as file:
            return file.read()

    eventually(lambda: b"PYTHONUTF8" in environment())
    assert b"smuggled" not in environment() and b"SSH_AUTH_SOCK" not in environment()


def test_a_host_says_why_it_cannot_start_and_stops_when_told(table):
    table.host("ambush")
    second = run_tracker("host", f"--listen=127.0.0.1:{table.port}")
    assert second.returncode == 1 and "already in use" in second.stderr
    assert "not HOST:PORT" in run_tracker("host", "--listen=a b").stderr
    ann = table.lines("ann")
    say(ann, "here")
    assert run_tracker("host", "--stop").returncode == 0
    assert table.process.wait(30) == 0
    assert b"stopped hosting" in ann.stdout.read()


def test_a_host_that_nobody_uses_ends_by_itself(table):
    assert (
        table.host("--until-idle", idle_time=0, look_every=0.01).process.wait(30) == 0
    )
