"""Corrections in a fight that an earlier version of its game stored."""

from dataclasses import replace

import pytest

from tests.support.facts import about
from tracker.core.errors import Refusal
from tracker.fight import Fight

STORED = ("add Orc hp=9", "add Meg hp=9 side=party", "damage Orc 2", "heal Orc 1")


def change_heal(monkeypatch, system, **changes):
    """As a new version of the game would."""
    monkeypatch.setattr(type(system), "version", system.version + 1)
    spec = replace(system.commands["heal"], **changes)
    monkeypatch.setitem(system.commands, "heal", spec)


def rename_amount(monkeypatch, system):
    old = system.commands["heal"]
    params = [
        replace(param, name="points") if param.name == "amount" else param
        for param in old.params
    ]

    def heal(scene, args):
        return old.rule(scene, {"amount": args.get("points", "0"), **args})

    change_heal(monkeypatch, system, params=tuple(params), rule=heal)


def test_a_stored_command_is_upgraded_before_it_is_resolved_again(
    new_fight, monkeypatch
):
    stored = new_fight(*STORED)
    rename_amount(monkeypatch, stored.system)

    def upgrade_command(system, version, command):
        if command.verb != "heal":
            return command
        args = {"targets": command.args["targets"], "points": command.args["amount"]}
        return command._replace(args=args)

    monkeypatch.setattr(type(stored.system), "upgrade_command", upgrade_command)
    with Fight(stored.path) as fight:
        fight.do("amend 3 amount=5")
        assert about(fight, "Orc")["hp"] == 5


def test_one_that_does_not_fit_its_spec_refuses_the_correction(new_fight, monkeypatch):
    stored = new_fight(*STORED)
    before = stored.path.read_bytes()
    rename_amount(monkeypatch, stored.system)
    with Fight(stored.path) as fight:
        with pytest.raises(Refusal, match=r"entry 4 .*heal takes no amount"):
            fight.do("amend 3 amount=5")
        assert stored.path.read_bytes() == before
        fight.do("void 4")
        fight.do("amend 3 amount=5")
        assert about(fight, "Orc")["hp"] == 4


def test_what_the_correction_did_not_make_impossible_is_not_struck(
    new_fight, monkeypatch
):
    stored = new_fight(*STORED)
    before = stored.path.read_bytes()

    def stricter(scene, args):
        yield from ()
        raise Refusal("healing takes a kit")

    change_heal(monkeypatch, stored.system, rule=stricter)
    with Fight(stored.path) as fight, pytest.raises(Refusal, match=r"entry 4 .*a kit"):
        fight.do("amend 3 amount=5")
    assert stored.path.read_bytes() == before
