"""Saves whose checksums are right and whose contents are not."""

import copy
import random
import re
import subprocess
import sys

import msgpack
import pytest

from tests.support.saves import read_records, write_records
from tests.support.terminal import TRACKER, Terminal
from tracker.cli.main import main
from tracker.core.errors import Refusal
from tracker.fight import Fight
from tracker.hosting.feed import follow_fight
from tracker.rules.umerica.system import Umerica
from tracker.store.records import FORMAT
from tracker.ui.screens.fight import FightScreen
from tracker.ui.screens.replay import ReplayScreen
from tracker.ui.screens.watch import WatchScreen
from tracker.ui.toolkit.stack import LayerStack

HOSTILE = "\x1b]0;owned\x07\x1b[2J\x9b31m\u202e[/]"
ODD = [
    None,
    True,
    -1,
    0,
    2**63,
    1.5,
    "",
    "nobody",
    HOSTILE,
    [],
    ["nobody"],
    [[]],
    {},
    {"nobody": 1},
]
FIGHTS = {
    "umerica": [
        "add Meg side=party hp=9 init=15 luck=9 level=1",
        "wear meg vest 2",
        "weapon meg pipe damage=1d6",
        "add Orc hp=20 init=10 armor=d4",
        "start",
        "condition orc prone rounds=2",
        "attack meg orc hit=17 dmg=2",
        "next",
        "damage orc 30",
        "add Imp hp=3 init=1",
        "attack meg imp hit=8",
    ],
    "five-by-five": [
        "add Pip side=party init=9 attack=Ad karma=2",
        "weapon pip dirk rank=Jo",
        "add Hound init=3 out_at=2",
        "start",
        "condition hound prone rounds=2",
        "attack pip hound",
        "next",
        "attack hound pip",
        "damage hound 2",
    ],
    "plain": [
        "add Ada side=party hp=9 ac=14 init=15",
        "weapon ada sword bonus=4 damage=1d8 type=slashing",
        "add Ogre hp=4d8 ac=11 armor=1 init=10",
        "start",
        "effect ogre prone rounds=2",
        "attack ada ogre",
        "next",
        "save ada 13 2d6 half",
        "strike ogre 40",
    ],
}
READERS = [
    ["show"],
    ["show", "--json"],
    ["show", "--player"],
    ["export"],
    ["export", "--format", "json"],
    ["export", "--format", "toml"],
    ["export", "--player"],
    ["verify"],
    ["do", "history", "void 2", "next", "undo"],
]


@pytest.fixture(autouse=True)
def faults_are_raised(monkeypatch):
    monkeypatch.setenv("TRACKER_DEBUG", "1")
    monkeypatch.setattr("gc.freeze", lambda: None)
    monkeypatch.setattr("os.fsync", lambda descriptor: None)


def read_in_every_way(path, capsys):
    """Gives each reader's exit status. A fault raises."""
    statuses = []
    for arguments in (
        ["list"],
        *([first, str(path), *rest] for first, *rest in READERS),
    ):
        status = main(arguments)
        statuses.append(status)
        out, err = capsys.readouterr()
        assert (status, err.count("\n")) in ((0, 0), (1, 1)), err
        assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", out + err)
    return statuses[1:]


def draw_every_screen(path, saves):
    """A refusal while drawing ends the program with one line. All else is a fault."""
    screens = (
        (
            lambda stack: FightScreen(stack, Fight(path)),
            ["j", "enter", "escape", "l", "k", "e", "escape", "escape", "E"],
        ),
        (lambda stack: ReplayScreen(stack, path), ["end", "left", "home", "d", "E"]),
        (lambda stack: WatchScreen(stack, follow_fight(fight)), ["j"]),
    )
    try:
        fight = Fight(path)
    except Refusal:
        return
    with fight:
        for make, keys in screens:
            stack = LayerStack(saves)
            try:
                stack.push(make(stack))
                for key in keys:
                    stack.frame(80, 24)
                    stack.key(key)
                stack.frame(120, 40)
            except Refusal:
                pass
            finally:
                stack.quit()


def places(value):
    """Each container within `value`, with each of its keys."""
    if not isinstance(value, dict | list):
        return
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        yield from places(value[key])


@pytest.mark.parametrize("system", FIGHTS)
def test_any_value_may_be_wrong(new_fight, saves, capsys, monkeypatch, system):
    monkeypatch.setattr("tracker.store.save.SNAPSHOT_EVERY", 7)
    path = new_fight(*FIGHTS[system], system=system).path
    dice = random.Random(1)
    sound = read_records(path)
    opened = set()
    for _ in range(20):
        records = copy.deepcopy(sound)
        holder, key = dice.choice(
            [place for record in records for place in places(record[3])]
        )
        holder[key] = dice.choice(ODD)
        write_records(path, records)
        draw_every_screen(path, saves)
        opened.add(read_in_every_way(path, capsys)[0])
    assert opened == {0, 1}


def last_body(records):
    return records[-1][3]


SPOILERS = {
    "a fact about nobody": lambda r: last_body(r)["events"].append(
        {"tag": "fact", "kind": "down", "who": "x"}
    ),
    "an attack by nobody": lambda r: last_body(r)["events"].append(
        {"tag": "fact", "kind": "attack", "who": "orc", "by": "x"}
    ),
    "an offer to nobody": lambda r: last_body(r).update(offers=[["luck", "2", "x"]]),
    "an attack on nobody": lambda r: last_body(r)["events"].append(
        {"tag": "acted", "who": "meg", "target": "x"}
    ),
    "a condition anchored on nobody": lambda r: last_body(r)["events"].append(
        {
            "tag": "edited",
            "who": "meg",
            "fields": {"conditions": [{"name": "prone", "anchor": "x", "ends": 3}]},
        }
    ),
    "a sheet of no system": lambda r: r[1][3]["events"][0]["combatant"].update(
        sheet=[]
    ),
    "an unknown event": lambda r: last_body(r)["events"].append(
        {"tag": "os.system", "who": "meg"}
    ),
    "an unknown verb": lambda r: last_body(r).update(command=["__import__", {}]),
    "odd arguments": lambda r: last_body(r).update(
        command=["attack", {"attackers": 7, "targets": [[None]]}]
    ),
    "no arguments": lambda r: last_body(r).update(command=["damage", {}]),
    "unknown house rules": lambda r: r[0][3].update(
        rules=dict.fromkeys((*Umerica().house_rules, "x"), HOSTILE)
    ),
    "an empty sentence": lambda r: last_body(r).update(sentences=[[[]], [[[""]]]]),
    "the last round": lambda r: last_body(r)["events"].append(
        {"tag": "round", "round": 2**64 - 1}
    ),
    "the last entry number": lambda r: r[-1].__setitem__(2, 2**32 - 1),
    "a parent yet to come": lambda r: r[-1].__setitem__(1, 99),
    "an unknown kind": lambda r: r[-1].__setitem__(0, "Z"),
    "a redo of nothing": lambda r: r.append(["R", 1, 0, {}]),
    "a second header": lambda r: r.append(r[0]),
    "a snapshot of nobody's turn": lambda r: r.append(
        ["S", len(r) - 1, 0, {"v": 1, "state": {"active": "x"}}]
    ),
}


@pytest.mark.parametrize("spoil", SPOILERS.values(), ids=SPOILERS)
def test_contents_that_disagree(new_fight, saves, capsys, spoil):
    path = new_fight(*FIGHTS["umerica"]).path
    records = read_records(path)
    spoil(records)
    write_records(path, records)
    draw_every_screen(path, saves)
    read_in_every_way(path, capsys)


@pytest.mark.parametrize(
    "body",
    [
        b"\xdd\xff\xff\xff\xff",
        b"\xdf\xff\xff\xff\xff",
        b"\xdb\xff\xff\xff\xff",
        b"\xc6\xff\xff\xff\xff",
        b"\x91" * 100_000 + b"\x90",
        b"\xdc\xff\xff" * 30_000,
        b"",
        b"\x81\x01\x01",
        b"\xa1\xff",
        msgpack.packb(msgpack.ExtType(1, b"cos\nsystem")),
    ],
    ids=[
        "list",
        "map",
        "text",
        "bytes",
        "deep",
        "deep and wide",
        "empty",
        "number key",
        "not UTF-8",
        "extension",
    ],
)
def test_a_body_that_is_not_plain_data_is_damage(new_fight, capsys, body):
    path = new_fight("add Orc hp=5").path
    write_records(path, [*read_records(path), ["E", 1, 2, body]])
    assert set(read_in_every_way(path, capsys)) == {1}
    with Fight(path) as fight, pytest.raises(Refusal, match="damaged after entry 1"):
        fight.do("show")


def test_a_correction_with_a_bad_part_is_recovered_without_any_of_it(
    new_fight, saves, state_of
):
    fight = new_fight(
        "add Orc hp=9", "damage orc 1", "damage orc 2", "amend 2 amount=4"
    )
    records = read_records(fight.path)
    records[-2][3] = {"zlib": b"not a bundle"}
    write_records(fight.path, records)
    with Fight(saves.recover(fight.path, "saved")) as recovered:
        assert "is whole" in recovered.save.verify()
        assert recovered.state.combatants["orc"].sheet.hp == 6


def test_control_sequences_never_reach_the_terminal(new_fight, capsys):
    path = new_fight(*FIGHTS["umerica"]).path
    records = read_records(path)
    for record in records[1:]:
        record[3].update(by=HOSTILE, reason=HOSTILE)
        for holder, key in places(record[3]):
            if isinstance(holder[key], str) and holder[key] in (
                "Meg",
                "Orc",
                "prone",
                "vest",
                "pipe",
            ):
                holder[key] += HOSTILE
    write_records(path, records)
    for command in ("play", "watch", "replay"):
        with Terminal([TRACKER, command, path], size=(160, 30)) as terminal:
            terminal.wait_for("Log")
            terminal.send("\x1b[F")
            terminal.wait_for("Meg]0;owned")
            assert not re.search(
                rb"\x1b]0;|owned\x07|\xc2\x9b|\xe2\x80\xae", terminal.received
            )
    assert read_in_every_way(path, capsys)[:4] == [0] * 4


def test_a_save_that_swells_in_memory_is_refused(new_fight):
    path = new_fight("log a").path
    header, (_, _, _, body) = read_records(path)
    swollen = msgpack.packb(body | {"sentences": [[[[""]] * 50_000]]})
    write_records(
        path, [header, *(["E", parent, parent + 1, swollen] for parent in range(100))]
    )
    # A lower limit, so that the test does not need a gigabyte.
    program = "from tracker.store import tree; tree.MAX_GROWTH = 2**24"
    program += "; from tracker.cli.main import main; raise SystemExit(main())"
    done = subprocess.run(
        [sys.executable, "-c", program, "show", path],
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (done.returncode, done.stderr) == (
        1,
        f"tracker: reading {path} goes past the limit of 16 MB of memory\n",
    )


@pytest.mark.parametrize(
    ("index", "change", "words"),
    [
        (0, {"format": FORMAT + 1, "more": 1}, "newer version of tracker"),
        (0, {"system_version": 99}, "newer version of Umerica"),
        (1, {"v": 99}, "newer version of Umerica"),
        (
            1,
            {"v": 99, "more": 1, "events": [{"tag": "new"}]},
            "newer version of Umerica",
        ),
        (0, {"system": "chess"}, "install that rule system"),
    ],
)
def test_a_save_from_a_newer_version_says_so(new_fight, capsys, index, change, words):
    path = new_fight("add Orc hp=5").path
    records = read_records(path)
    records[index][3].update(change)
    write_records(path, records)
    before = path.read_bytes()
    for arguments in (["show"], ["verify"], ["recover"], ["do", "log a"]):
        assert main([arguments[0], str(path), *arguments[1:]]) == 1
        assert words in capsys.readouterr().err
    assert path.read_bytes() == before


def test_older_sheets_are_upgraded_step_by_step(new_fight, state_of, monkeypatch):
    monkeypatch.setattr("tracker.store.save.SNAPSHOT_EVERY", 2)
    path = new_fight("add Orc hp=5", "log a", "damage orc 1", "add Imp hp=2").path
    write_records(path, read_records(path)[:-1])
    stored = Umerica.version
    monkeypatch.setattr(Umerica, "version", stored + 2)
    steps = {stored: lambda hp: hp * 10, stored + 1: lambda hp: hp + 1}
    monkeypatch.setattr(
        Umerica,
        "upgrade",
        lambda _, v, fields: {
            k: steps[v](x) if "hp" in k else x for k, x in fields.items()
        },
    )
    assert {who.label: who.sheet.health for who in state_of(path).in_order()} == {
        "orc": (41, 51),
        "imp": (21, 21),
    }
    with Fight(path) as fight:
        fight.do("damage orc 1")
    assert state_of(path).combatants["orc"].sheet.hp == 40
