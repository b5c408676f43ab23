import json
import re
import shlex
import signal
from pkgutil import resolve_name

import pytest

from tests.support.terminal import TRACKER, Terminal, run_tracker
from tracker.cli.arguments import build_parser

CAST = (
    'add "Zoë [/] [d20]" hp=9 side=party',
    "add Orc hp=7 ac=17",
    "add Spy hp=3 hidden",
    "damage Orc 2",
)


@pytest.fixture
def fight(new_fight):
    return new_fight(*CAST, name="bridge")


def replies(done):
    return [json.loads(row) for row in done.stdout.splitlines()]


def test_line_mode_stops_at_a_refusal_unless_told_to_keep_going(fight):
    script = "\ufeff# a comment\r\n\r\nheal Orc 1\r\nheal Ork 1\r\nundo"
    stopped = run_tracker("do", "bridge", "--json", input=script)
    assert [(reply["ok"], reply.get("entry")) for reply in replies(stopped)] == [
        (True, 5),
        (False, None),
    ]
    assert (stopped.returncode, stopped.stderr) == (
        1,
        'tracker: no combatant "Ork": did you mean Orc?\n',
    )
    going = run_tracker("do", "bridge", "--json", "--keep-going", input=script)
    assert ([reply["ok"] for reply in replies(going)], going.returncode) == (
        [True, False, True],
        1,
    )


def test_an_overlong_or_undecodable_line_is_refused_alone(fight):
    script = f"log {'x' * 200_000}\nadd Zo\udceb hp=1\nlog fine\n"
    done = run_tracker(
        "do", "bridge", "--json", "--keep-going", input=script, errors="surrogateescape"
    )
    long, undecodable, fine = replies(done)
    assert (
        "4,096" in long["error"],
        "UTF-8" in undecodable["error"],
        fine["entry"],
    ) == (True, True, 5)


def test_show_now_earlier_and_for_players(fight):
    def sheets(*options):
        state = json.loads(run_tracker("show", "bridge", "--json", *options).stdout)
        return {who["name"]: who["sheet"] for who in state["combatants"]}

    assert (sheets()["Orc"]["hp"], sheets("--at", 3)["Orc"]["hp"]) == (5, 7)
    assert "Orc" not in sheets("--player")
    run_tracker("do", "bridge", "reveal Orc")
    assert (list(sheets("--player")), sheets("--player")["Orc"]) == (
        ["Zoë [/] [d20]", "Orc"],
        {"health": "hurt"},
    )
    assert run_tracker("show", "bridge", "--player").stdout.splitlines()[1:] == [
        "Zoë [/] [d20]: party, HP 9/9, AC 10",
        "Orc: foes, hurt",
    ]


def test_list_shows_system_round_party_and_unreadable_files(fight, saves):
    saves.path("junk").write_text("not a save")
    rows = sorted(run_tracker("list").stdout.splitlines())
    assert all(
        fact in rows[0] for fact in ("bridge", "umerica", "prepared", "Zoë [/] [d20]")
    )
    assert "not a tracker save" in rows[1]


def test_the_saves_option_beats_the_environment(tmp_path):
    run_tracker("--saves", tmp_path / "a", "new", "one", "--system", "umerica")
    run_tracker("new", "two", "--system", "Five by Five", "--saves", tmp_path / "a")
    assert sorted(path.name for path in (tmp_path / "a").iterdir()) == [
        "one.msgpack",
        "two.msgpack",
    ]


def test_the_party_carries_over_with_imports(new_fight, tmp_path):
    commands = (
        "add Ann side=party karma=2",
        "add Bo side=party",
        "add Orc",
        "damage Ann 1",
        "rule damage=simple",
        "start",
    )
    new_fight(
        *commands,
        "condition Ann cursed",
        "condition Ann prone rounds=2",
        system="five-by-five",
        name="first",
    )
    (tmp_path / "foes.toml").write_text('[[combatant]]\nname = "Imp"\n')
    run_tracker(
        "new", "second", "--from", "first", tmp_path / "foes.toml"
    ).check_returncode()
    state = json.loads(run_tracker("show", "second", "--json").stdout)
    ann = state["combatants"][0]
    assert ([who["name"] for who in state["combatants"]], state["rules"]["damage"]) == (
        ["Ann", "Bo", "Imp"],
        "simple",
    )
    assert (ann["sheet"]["wounds"], ann["conditions"], ann["initiative"]) == (
        1,
        [{"name": "cursed"}],
        None,
    )


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["show", "brigde"], 1, "did you mean bridge?"),
        (["new", "bridge", "--system", "umerica"], 1, "already exists"),
        (["new", "x", "--system", "umerika"], 1, "did you mean umerica?"),
        (["new", "../x", "--system", "umerica"], 1, "neither a plain name"),
        (
            ["new", "x", "--system", "five-by-five", "--from", "bridge"],
            1,
            "cannot change games",
        ),
        (
            ["new", "x", "--system", "umerica", "--from", "missing.txt"],
            1,
            "cannot read missing.txt",
        ),
        (["show", "bridge", "--at", "99"], 1, "no entry 99"),
        (["play", "bridge"], 1, "needs a terminal"),
        (["show", "\x1b[2J"], 1, "[2J"),
        (["new", "x"], 2, "--system"),
        (["simulate", "bridge", "--runs", "0"], 2, "limit"),
        (["fly\x1b"], 2, "invalid choice"),
    ],
)
def test_a_mistake_gets_one_line(fight, saves, arguments, status, message):
    done = run_tracker(*arguments, input="")
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (status, "", 1)
    assert message in done.stderr
    assert "\x1b" not in done.stderr
    assert saves.paths() == [fight.path]


def test_every_help_has_examples_that_parse():
    parser = build_parser()
    for sub in (parser, *parser._subparsers._group_actions[0].choices.values()):
        examples = sub.format_help().partition("examples:\n")[2].splitlines()
        assert examples
        for example in examples:
            words = shlex.split(re.split(" [<>] ", example)[0])[1:]
            if "--help" in words:
                with pytest.raises(SystemExit, match="0"):
                    parser.parse_args(words)
            else:
                assert parser.parse_args(words).command


def test_ctrl_c_stops_a_simulation_cleanly(fight):
    with Terminal(
        [TRACKER, "simulate", "bridge", "--runs", "1000000", "--cores", "2"]
    ) as terminal:
        terminal.wait_for("of 1,000,000")
        terminal.send("\x03")
        assert terminal.finish() == 128 + signal.SIGINT
        assert "stopped after" in terminal.text
        assert b"Traceback" not in terminal.received


def test_every_sub_command_names_a_function_that_exists():
    parser = build_parser()
    [commands] = [action for action in parser._actions if action.dest == "command"]
    for each in (parser, *commands.choices.values()):
        assert callable(resolve_name(each.get_default("function")))
