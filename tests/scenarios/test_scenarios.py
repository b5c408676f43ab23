"""Worked fights with their right results.

In a `.scenario` file, set-up commands come first and `== title` starts each fight.
`!` marks a command that must be refused, `@ann` one from that player's seat,
`? WHO key=value` checks the JSON, `$name = command` keeps an entry number, and
`restart` reopens the save.
"""

import re
import shlex
from pathlib import Path

import pytest

from tests.support.facts import about, public
from tracker.core.errors import Refusal
from tracker.fight import Fight, Session


def scenarios():
    for path in sorted(Path(__file__).parent.glob("*.scenario")):
        head, *blocks = (
            block.strip().splitlines()
            for block in re.split(r"(?m)^== ", path.read_text("utf-8"))
        )
        for title, *lines in blocks:
            yield pytest.param(
                head[0].split()[1], head[1:] + lines, id=f"{path.stem}: {title}"
            )


def subject_of(fight, subject):
    if subject == "fight":
        state = public(fight)
        return state | {
            "active": state["active"] and about(fight, state["active"])["name"],
            "order": state["combatants"],
        }
    name, _, thing = subject.partition("/")
    who = about(fight, name)
    if not thing:
        return who
    kinds = ("pieces", "weapons", "spells", "powers", "counters", "conditions")
    things = (each for kind in kinds for each in who.get(kind, ()))
    return next(each for each in things if each["name"] == thing)


def as_written(value):
    if isinstance(value, list):
        return ",".join(item["name"] for item in value)
    return value if isinstance(value, str) else str(value).lower()


def do(fight, line):
    if not line.startswith("@"):
        return fight.do(line)
    player, command = line[1:].split(" ", 1)
    return Session(fight, player).do(command)


@pytest.mark.parametrize(("system", "lines"), list(scenarios()))
def test_scenario(new_fight, system, lines):
    fight, entries = new_fight(system=system), {}
    for written in filter(None, lines):
        name, _, line = (
            written.partition(" = ") if written.startswith("$") else ("", "", written)
        )
        line = re.sub(r"\$\w+", lambda match: str(entries[match[0]]), line)
        before = fight.state
        if line.startswith("?"):
            _, subject, *claims = shlex.split(line)
            facts = subject_of(fight, subject)
            assert [
                f"{key}={as_written(facts[key])}"
                for key, _, _ in (c.partition("=") for c in claims)
            ] == claims
        elif line.startswith("!"):
            with pytest.raises(Refusal):
                do(fight, line[1:].strip())
            assert fight.state == before
        elif line == "restart":
            fight.close()
            fight = Fight(fight.path)
            assert fight.state == before
        else:
            entries[name] = do(fight, line).entry
    fight.close()
