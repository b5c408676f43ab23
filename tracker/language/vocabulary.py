"""Every verb that can be typed: the game's own, and those that make no entry or bring in the library."""

from dataclasses import replace
from typing import Any

from tracker.core.commands import (
    TARGETS,
    WHO,
    CommandSpec,
    Param,
    flag,
    weapons_of,
    word,
)
from tracker.core.system import RuleSystem
from tracker.core.values import between

CORRECTIONS = ("amend", "void", "insert")
QUERIES = ("show", "history", "odds", "help", "keep")  # these leave the fight as it is
# These mean something else once another terminal has moved the fight on.
HEAD_SENSITIVE = ("undo", "redo", "next", "delay", "burn", *CORRECTIONS)
_ENTRY = word("entry", "its number in the log", between(1, 2**32))


def all_commands(system: RuleSystem[Any]) -> dict[str, CommandSpec]:
    """Every verb that can be typed in a fight of this game."""
    add = system.commands["add"]
    placing = tuple(
        param
        for param in add.params
        if param.name in ("count", "side", "group", "init", "hidden")
    )
    adjustments = tuple(
        param for param in system.attack_params if param.name in ("mod", "shift")
    )
    odds = (
        WHO,
        replace(WHO, name="target"),
        Param("with", "the weapon", options=weapons_of, noun="weapon"),
        *adjustments,
    )
    more = Param("changes", "KEY=VALUE, ENTRY.KEY=VALUE or reroll", str, "rest")
    missed = Param("entry", "an earlier miss", _ENTRY.read)
    points = word(
        "points", "as many as it takes if left out", between(1), required=False
    )
    keep = (
        WHO,
        word(
            "item", "a piece or weapon; the whole combatant if left out", required=False
        ),
        flag("replace", "over one of the same name"),
    )
    specs = [
        *(spec for spec in system.commands.values() if spec.verb != "import"),
        CommandSpec(
            "recruit",
            "Add a creature from the library",
            (word("name", "any part of its name"), *placing),
            answers=add.answers,
        ),
        CommandSpec(
            "equip",
            "Give gear from the library",
            (TARGETS, word("name", "any part of its name")),
        ),
        CommandSpec(
            "keep",
            "Save a combatant, or one of their things, in your library",
            keep,
            example="keep Meg",
        ),
        CommandSpec(
            "burn",
            f"Spend the {system.burnable} that turns the last miss",
            (points, missed),
            answers=system.attack_answers,
        ),
        CommandSpec("undo", "Take back the last entry or correction", example="undo"),
        CommandSpec("redo", "Bring back what was undone, with the same dice"),
        CommandSpec("amend", "Change an entry's answers or arguments", (_ENTRY, more)),
        CommandSpec("void", "Strike an entry", (_ENTRY, more)),
        CommandSpec(
            "insert",
            "Put a forgotten command before an entry",
            (
                _ENTRY,
                Param(
                    "command",
                    "any command that makes an entry",
                    str,
                    "rest",
                    required=True,
                ),
            ),
        ),
        CommandSpec(
            "show",
            "The fight as it stands, or one sheet",
            (replace(WHO, required=False),),
            example="show",
        ),
        CommandSpec(
            "history",
            "The last entries, with their numbers",
            (word("count", "10 if left out", between(1, 1_000), required=False),),
            example="history 5",
        ),
        CommandSpec("odds", "The exact odds of an attack", odds, example="odds m1 Meg"),
        CommandSpec(
            "help",
            "List the commands, or explain one",
            (word("verb", "a command", required=False),),
            example="help attack",
        ),
    ]
    return {spec.verb: spec for spec in specs}


def help_text(spec: CommandSpec) -> list[str]:
    rows = [f"{spec.help}.", spec.usage]
    rows += [f"  {param.name}: {param.help}" for param in spec.params]
    if spec.answers:
        rows.append(
            "Answers: "
            + ", ".join(f"{key}= {what}" for key, what in spec.answers.items())
            + "."
        )
    return [*rows, f"For example: {spec.example}"] if spec.example else rows
