"""Resolves a stored command again, in a fight that a correction has changed."""

from dataclasses import replace
from typing import Any

from tracker.core.asks import Answer
from tracker.core.commands import Command, CommandSpec
from tracker.core.errors import BadAnswer, Refusal, listing
from tracker.core.scene import Scene
from tracker.core.text import say
from tracker.engine.answer_book import FORCED, names_several
from tracker.engine.answers import resolve
from tracker.engine.entry import Entry
from tracker.engine.sources import MissingRoll, Pending, Sources


def resolve_entry(
    scene: Scene[Any], number: int, command: Command, sources: Sources
) -> Entry:
    """Like `resolve`, but whatever stops it names the entry."""
    sources = sources._replace(seed=f"{sources.seed}:{number}")
    try:
        return resolve(scene, command, sources)
    except Pending as pending:
        pending.entry = number
        raise
    except MissingRoll as missing:
        blank = missing.blank
        address = blank.address if _rolls_for_several(command) else blank.key
        raise BadAnswer(
            f"entry {number} now needs {blank.key} rolled on {blank.die}: "
            f"add {number}.{address}=N, or reroll"
        ) from None
    except BadAnswer as error:
        if not number:
            raise
        raise BadAnswer(f"entry {number}: {error}") from None
    except (KeyError, TypeError, ValueError, AttributeError, IndexError) as error:
        # Stored arguments are only data, and may be a stranger's.
        raise BadAnswer(
            f"entry {number} holds a command that cannot be resolved again"
        ) from error


def _rolls_for_several(command: Command) -> bool:
    return command.verb in ("start", "next") or names_several(command)


def resolve_for_those_left(
    scene: Scene[Any], number: int, command: Command, sources: Sources
) -> Entry:
    """An entry that has become impossible for some targets holds for the others."""
    before = scene.state
    try:
        return resolve_entry(scene, number, command, sources)
    except BadAnswer:
        raise
    except Refusal:
        targets = command.args.get("targets")
        # An attack leaves out its fallen targets itself, blow by blow.
        if not isinstance(targets, list) or command.verb == "attack":
            raise
        scene.state = before
        obstacles = _obstacles(scene, number, command)
        left = [label for label in targets if label not in obstacles]
        if not left or not obstacles:
            raise
    entry = resolve_entry(scene, number, _aimed_at(command, left), sources)
    left_out = [
        say(f"Left out: {obstacles[label]}.", gm=True, joins=True)
        for label in targets
        if label in obstacles
    ]
    return entry._replace(command=command, sentences=(*entry.sentences, *left_out))


def _aimed_at(command: Command, targets: list[str]) -> Command:
    return command._replace(args=command.args | {"targets": targets})


def _obstacles(scene: Scene[Any], number: int, command: Command) -> dict[str, str]:
    """Why the command is refused, for each target that it is refused for.

    A trial may cost as much as the whole fight is big, so many targets are tried
    at once, and halved only if that fails.
    """
    targets = [str(label) for label in command.args["targets"]]
    present = scene.state.combatants
    untried = [[label] for label in targets if label not in present]
    untried.append([label for label in targets if label in present])
    obstacles = {}
    while untried:
        labels = untried.pop()
        if not labels:
            continue
        try:
            resolve_entry(replace(scene), number, _aimed_at(command, labels), Sources())
        except Refusal as refusal:
            if len(labels) == 1:
                obstacles[labels[0]] = str(refusal)
            else:
                half = len(labels) // 2
                untried += [labels[:half], labels[half:]]
    return obstacles


def may_be_forced(answer: Answer) -> bool:
    """Release 1.0 stored a choice that had one option as any other default."""
    return answer.used and answer.source == "default" and not answer.die


def with_forced_marked(as_it_was: Scene[Any], old: Entry) -> list[Answer]:
    """Its answers. Which choices had one option is found by making them again."""
    decided = [answer for answer in old.answers if not may_be_forced(answer)]
    sources = Sources(recorded=decided)
    try:
        again = resolve_for_those_left(as_it_was, old.number, old.command, sources)
    except Refusal:
        return list(old.answers)
    forced = {
        answer._replace(source="default"): answer
        for answer in again.answers
        if answer.source == FORCED
    }
    return [forced.get(answer, answer) for answer in old.answers]


def misfit(spec: CommandSpec | None, command: Command) -> str:
    """How a stored command differs from what the game takes today, if it does."""
    if spec is None or spec.rule is None:
        return f"there is no command {command.verb}"
    if not spec.params:
        return ""  # what it holds was never typed, as with an import
    known = {param.name for param in spec.params}
    strange = [key for key in command.args if key not in known]
    if strange:
        return f"{command.verb} takes no {listing(strange)}"
    for param in spec.params:
        value = command.args.get(param.name)
        if param.required and param.name not in command.args:
            return f"{command.verb} needs {param.name}"
        if param.choices and isinstance(value, str) and value not in param.choices:
            return f"{param.name} cannot be {value}"
    return ""
