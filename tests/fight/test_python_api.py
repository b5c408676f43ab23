"""Text and `Command` are alike, bad input is refused, and a preview writes nothing."""

from contextlib import suppress
from random import Random

import pytest

from tests.test_manual import blocks
from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.engine.systems import system_names

ODD_VALUES = (None, "", "meg", "nobody", -1, 3, 10**30, 1.5, True, [], ["meg"], [7], {})


def test_the_manuals_examples_run(saves, monkeypatch):
    saves.create("ambush", "umerica", seed=7)
    monkeypatch.chdir(saves.folder)
    examples = blocks("python-api.md", "python")
    assert len(examples) == 3
    exec("\n".join(examples), {})


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("damage orc 2", Command("damage", {"targets": "Orc", "amount": 2})),
        ("heal party 1d4", Command("HEAL", {"targets": ["party"], "amount": "1d4"})),
        ("void 4", Command("void", {"entry": 4})),
        ("amend 1 hp=5", Command("amend", {"entry": 1, "changes": "hp=5"})),
        ("amend 1 hp=5", Command("amend", {"entry": 1, "hp": 5})),
        ("insert 9 hide Rat", Command("insert", {"entry": 9, "command": "hide Rat"})),
        ("undo", Command("undo", {})),
        ("show Meg", Command("show", {"who": "Meg"})),
        ("odds Meg Orc", Command("odds", {"who": "meg", "target": "orc"})),
    ],
)
def test_text_and_command_behave_alike(table, text, command):
    by_text = table.do(text, preview=True)
    by_command = table.do(command, preview=True)
    assert (by_command.text, by_command.state) == (by_text.text, by_text.state)


@pytest.mark.parametrize("system", system_names())
def test_bad_commands_are_only_ever_refused(new_fight, system):
    fight = new_fight(system=system)
    for name in ("Meg", "Orc"):
        for fields in ("hp=9", ""):
            with suppress(Refusal):
                fight.do(f"add {name} {fields}")
                break
    fight.do("start")
    specs = fight.system.commands | fight.commands
    rng = Random(1)
    refused = 0
    for verb in sorted(specs) * 25:
        spec = specs[verb]
        keys = [*(param.name for param in spec.params), *spec.answers, "combatants"]
        args = {
            param.name: "meg" if param.names else 1
            for param in spec.params
            if param.required and rng.random() < 0.9
        }
        args[rng.choice(keys)] = rng.choice(ODD_VALUES)
        try:
            fight.do(Command(verb, args), preview=True)
        except Refusal:
            refused += 1
    assert refused > len(specs)


@pytest.mark.parametrize("request_", ["", None, Command("x", {}), Command("next", 3)])
def test_what_is_no_command_is_refused(table, request_):
    with pytest.raises(Refusal):
        table.do(request_)


def test_a_preview_of_keep_writes_nothing(table, private_home):
    assert table.do("keep Orc", preview=True).text == [
        "Orc would be kept in your library."
    ]
    assert not [path for path in private_home.rglob("*") if path.is_file()]
