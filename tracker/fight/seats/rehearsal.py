"""Tries a player's command on a fight without secrets, to learn what it may ask.

A seat's command is checked against this rehearsal alone. So a refusal cannot depend on
a secret or on a real roll, and no game has to declare who gives each answer.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product
from random import Random
from typing import Any, NamedTuple

from tracker.core.asks import Amount, Answer, Ask, Need, Occurrence, Roll
from tracker.core.commands import Command
from tracker.core.errors import BadAnswer, Refusal
from tracker.core.events import Acted, Event
from tracker.core.scene import Scene
from tracker.engine.driver import default_reply, run_rule

_RANDOM_RUNS = 24
_HIGHEST = 1 - 1e-9


class Asked(NamedTuple):
    ask: Ask
    nth: int
    after: Any  # what the roll before it showed

    @property
    def identity(self) -> tuple[str, str, int]:
        return self.ask.who, self.ask.key, self.nth


@dataclass
class Rehearsal:
    """All that a command asked and spent, over every trial run."""

    asked: list[Asked] = field(default_factory=list)
    # The most actions that any run spent for each combatant, and its free attacks.
    spent: Counter[str] = field(default_factory=Counter)
    free: Counter[str] = field(default_factory=Counter)

    def take_dice_of(self, other: "Rehearsal") -> None:
        """Replaces each roll that both rehearsals asked for with `other`'s."""
        rolls = [each for each in other.asked if isinstance(each.ask, Roll)]
        in_both = {each.identity for each in rolls} & {
            each.identity for each in self.asked
        }
        self.asked = [each for each in self.asked if each.identity not in in_both]
        self.asked += [each for each in rolls if each.identity in in_both]


def _reply(
    ask: Ask, nth: int, given: Sequence[Answer], uniform: Callable[[], float]
) -> Any:
    """Answers one ask of a trial run.

    Rolls ignore typed faces, because those may end differently against the real foe.
    """
    if isinstance(ask, Roll):
        return ask.value(ask.dice.throw(uniform))
    for answer in given:
        if (answer.key, answer.nth) == (ask.key, nth) and answer.who in ("", ask.who):
            with suppress(BadAnswer):
                return (ask.blind if isinstance(ask, Amount) else ask).read(
                    answer.value
                )
    return default_reply(ask)


def _run(
    scene: Scene[Any],
    command: Command,
    given: Sequence[Answer],
    uniform: Callable[[], float],
    found: Rehearsal,
) -> None:
    events: list[Event] = []
    times = Counter[tuple[str, str]]()
    blow: dict[str, int] = {}
    shown = None

    def reply_to(ask: Need) -> Any:
        nonlocal shown
        if isinstance(ask, Occurrence):
            blow[ask.who] = ask.nth
        if not isinstance(ask, Ask):
            return None
        nth = max(blow.get(ask.who, 1), times[ask.who, ask.key] + 1)
        times[ask.who, ask.key] = nth
        found.asked.append(Asked(ask, nth, after=shown))
        reply = _reply(ask, nth, given, uniform)
        if isinstance(ask, Roll):
            shown = reply
        return reply

    run_rule(scene, command, reply_to, events)
    spent, free = actions_in(events)
    found.spent |= spent
    found.free |= free


def actions_in(events: Sequence[Event]) -> tuple[Counter[str], Counter[str]]:
    """Counts, by combatant, the actions spent and the free attacks made."""
    acts = [event for event in events if isinstance(event, Acted)]
    spent = Counter(act.who for act in acts if act.spends)
    return spent, Counter(act.who for act in acts if act.who not in spent)


def rehearse(scene: Scene[Any], command: Command, given: Sequence[Answer]) -> Rehearsal:
    """Runs a command on the lowest faces and on the highest.

    With `given` answers it also runs on many random faces. If the rule refuses every
    run, the first refusal is raised.
    """
    throws: list[Callable[[], float]] = [lambda: 0.0, lambda: _HIGHEST]
    scripts: list[Sequence[Answer]] = [()]
    if given:
        throws += [Random(0).random] * _RANDOM_RUNS
        # One answer may open the way to another, as Luck does to the Luck dice.
        scripts += [given]
    found = Rehearsal()
    refusals = []
    for script, uniform in product(scripts, throws):
        try:
            _run(replace(scene), command, script, uniform, found)
        except Refusal as refusal:
            refusals.append(refusal)
    if len(refusals) == len(scripts) * len(throws):
        raise refusals[0]
    return found
