"""Drives a rule to its end. The keyboard, the dice, a correction and the odds differ only in how they answer."""

from collections.abc import Callable, Generator
from typing import Any, get_args

from pydantic import ValidationError

from tracker.core.asks import Amount, Ask, Choose, Merge, Occurrence, Recall, Roll
from tracker.core.commands import Command
from tracker.core.errors import Refusal, explain
from tracker.core.events import Changed, Event, Fact
from tracker.core.scene import Scene
from tracker.core.text import Sentence

Question = Ask | Recall | Occurrence | Merge
_ASKS = frozenset[type]({Roll, Choose, Amount})
_QUESTIONS = _ASKS | {Recall, Occurrence, Merge}
_EVENTS = frozenset(get_args(Event))


def questions(
    scene: Scene[Any],
    command: Command,
    events: list[Event],
    sentences: list[Sentence] | None = None,
    wanted: frozenset[type] = _QUESTIONS,
) -> Generator[Question, Any, None]:
    """Runs a command, passing on the `wanted` questions. Events go into `events` and onto the scene.

    Without `sentences` the run is only a trial, of which nothing is stored, so changed sheets are not checked.
    """
    spec = scene.system.commands.get(command.verb)
    if spec is None or spec.rule is None:
        raise Refusal(f"{scene.system.title} has no command {command.verb}")
    send = spec.rule(scene, command.args).send
    reply = None
    try:
        while True:
            step: Any = send(reply)
            kind, reply = type(step), None
            if kind in _EVENTS:
                if kind is Changed:
                    scene.state = step.apply(scene.state, checked=sentences is not None)
                elif kind is not Fact:
                    scene.state = step.apply(scene.state)
                events.append(step)
            elif kind in wanted:
                reply = yield step
            elif sentences is not None:
                step = step if kind is Sentence else step()
                # Whoever is hidden now stays out of this sentence for good, even once revealed.
                hidden = any(
                    span.who and scene.state.anyone(span.who).hidden
                    for span in step.spans
                )
                sentences.append(step._replace(gm=True) if hidden else step)
    except StopIteration:
        return
    except ValidationError as error:
        raise Refusal(explain(error)) from None


def unasked(question: Question) -> Any:
    """The answer that nobody has to give, for any question but a roll that is made."""
    if type(question) is Choose:
        return question.default
    return 0 if type(question) is Amount else None


def play_unasked(
    scene: Scene[Any],
    command: Command,
    events: list[Event],
    uniform: Callable[[], float],
) -> None:
    """Runs a command with random rolls and default choices, keeping no text."""
    send = questions(scene, command, events, wanted=_ASKS).send
    reply = None
    try:
        while True:
            question = send(reply)
            if type(question) is Roll and not question.declined:
                reply = question.value(question.dice.throw(uniform))
            else:
                reply = unasked(question)
    except StopIteration:
        return
