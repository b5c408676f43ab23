"""Runs a rule to its end, applying its events and replying to what it needs.

Play, corrections, the odds and the simulator all run rules through `run_rule`. They
differ only in how they reply to it.
"""

from collections.abc import Callable
from typing import Any, get_args

from pydantic import ValidationError

from tracker.core.asks import Amount, Choose, Need, Roll
from tracker.core.commands import Command
from tracker.core.concentration import anyone_concentrates, minding_concentration
from tracker.core.errors import Refusal, explain
from tracker.core.events import Changed, Event, read_event
from tracker.core.scene import Rule, Scene
from tracker.core.state import State
from tracker.core.text import Sentence

_NEEDS = frozenset(get_args(Need))
_EVENTS = frozenset(get_args(Event))


def rule_for(scene: Scene[Any], command: Command) -> Rule[None]:
    spec = scene.system.commands.get(command.verb)
    if spec is None or spec.rule is None:
        raise Refusal(f"{scene.system.title} has no command {command.verb}")
    if spec.edits:
        scene = scene.with_reinforcements()
    rule: Rule[None] = spec.rule(scene, command.args)
    return rule


def run_rule(
    scene: Scene[Any],
    command: Command,
    reply_to: Callable[[Need], Any],
    events: list[Event],
    sentences: list[Sentence] | None = None,
    rule: Rule[None] | None = None,
) -> None:
    """Runs a command. `reply_to` answers each need of its rule, or raises to stop it.

    Events are applied to the scene and added to `events`. Without `sentences` the run
    is a trial: nothing will be stored, so events and sheets are not validated. A `rule`
    runs in place of the command's own.
    """
    rule = rule or rule_for(scene, command)
    if anyone_concentrates(scene.state):
        rule = minding_concentration(scene, rule)
    reply = None
    try:
        while True:
            step: Any = rule.send(reply)
            kind = type(step)
            reply = None
            if kind in _EVENTS:
                if sentences is not None:
                    step = read_event(step._asdict())
                if kind is Changed and sentences is None:
                    scene.state = step.apply(scene.state, checked=False)
                else:
                    scene.state = step.apply(scene.state)
                events.append(step)
            elif kind in _NEEDS:
                reply = reply_to(step)
            elif sentences is not None:
                sentences.append(_worded(step, scene.state))
    except StopIteration:
        return
    except ValidationError as error:
        raise Refusal(explain(error)) from None


def _worded(step: Sentence | Callable[[], Sentence], state: State) -> Sentence:
    sentence = step if isinstance(step, Sentence) else step()
    # A sentence about someone hidden or yet to arrive stays the GM's for good.
    named = (state.anyone(span.who) for span in sentence.spans if span.who)
    if any(who.hidden or who.arrives for who in named):
        return sentence._replace(gm=True)
    return sentence


def default_reply(need: Need) -> Any:
    """The reply when nobody is asked: a default choice, no points, or no roll."""
    if type(need) is Choose:
        return need.default
    return 0 if type(need) is Amount else None


def play_trial(
    scene: Scene[Any],
    command: Command,
    events: list[Event],
    uniform: Callable[[], float],
) -> None:
    """Runs a command with random rolls and default choices, for odds and simulation."""

    def reply_to(need: Need) -> Any:
        if type(need) is Roll and not need.declined:
            return need.value(need.dice.throw(uniform))
        return default_reply(need)

    run_rule(scene, command, reply_to, events)
