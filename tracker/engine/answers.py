"""Answers a rule's questions from what was typed, what was recorded, and lastly the dice or the GM."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Any, Literal, NamedTuple

from tracker.core.asks import (
    ACCEPT,
    DECLINE,
    Amount,
    Answer,
    Ask,
    Choose,
    Occurrence,
    Recall,
    Roll,
)
from tracker.core.commands import Command
from tracker.core.errors import BadAnswer, listing
from tracker.core.events import Event
from tracker.core.scene import Scene
from tracker.core.state import Rolling, Side, State
from tracker.core.text import Sentence
from tracker.engine.driver import questions
from tracker.engine.entry import Entry

# What to do about an ask that nothing answers.
Verdict = Literal["prompt", "default", "refuse"]
Policy = Callable[[State, Ask], Verdict]
DEFAULT_ROLLING: dict[Side, Rolling] = {"party": "ask", "foes": "auto"}


@dataclass
class Pending(Exception):
    """A command stopped at an ask. Run it again with `answered`, plus one more, to go on."""

    ask: Ask
    blank: Answer  # the identity that its answer must have
    command: Command
    state: State
    events: list[Event]
    sentences: list[Sentence]
    answered: list[Answer]
    entry: int = 0


class MissingRoll(BadAnswer):
    def __init__(self, blank: Answer) -> None:
        super().__init__(f"{blank.key} needs a roll of {blank.die}")
        self.blank = blank


def never_ask(state: State, ask: Ask) -> Verdict:
    return "default"


def always_ask(state: State, ask: Ask) -> Verdict:
    return "prompt"


def never_roll(state: State, ask: Ask) -> Verdict:
    return "refuse" if isinstance(ask, Roll) and not ask.declined else "default"


def rolling_of(state: State, label: str, usual: dict[Side, Rolling]) -> Rolling:
    combatant = state.combatants.get(label)
    if combatant is None:
        return "auto"
    return combatant.rolls or state.rolls.get(combatant.side) or usual[combatant.side]


def ask_who_rolls(usual: dict[Side, Rolling]) -> Policy:
    def policy(state: State, ask: Ask) -> Verdict:
        automatic = isinstance(ask, Roll) and ask.automatic
        return (
            "prompt"
            if not automatic and rolling_of(state, ask.who, usual) == "ask"
            else "default"
        )

    return policy


def _has_alternatives(ask: Ask) -> bool:
    if isinstance(ask, Amount):
        return ask.offer is None and ask.least <= ask.most
    return not isinstance(ask, Choose) or len(ask.options) > 1


def rolled(ask: Roll, blank: Answer, seed: str) -> Answer:
    """The same seed gives the same ask the same dice, so running a rule again from the top changes nothing."""
    faces = ask.dice.throw(Random(f"{seed}:{blank.address}").random)
    return blank._replace(value=",".join(map(str, faces)), source="rolled")


def _default(ask: Ask, blank: Answer, seed: str) -> Answer:
    if isinstance(ask, Roll) and not ask.declined:
        return rolled(ask, blank, seed)
    return blank._replace(
        value=DECLINE if isinstance(ask, Roll) else ask.default, source="default"
    )


class Sources(NamedTuple):
    """Where answers come from, in order. A `given` one must fit; a `recorded` one that does not is passed over."""

    given: Sequence[Answer] = ()
    recorded: Sequence[Answer] = ()
    policy: Policy = never_ask
    seed: str = ""


def _index(answers: Iterable[Answer]) -> dict[tuple[str, str, int], Answer]:
    """Later answers win."""
    return {(answer.who, answer.key, answer.nth): answer for answer in answers}


class _Book:
    def __init__(self, scene: Scene[Any], command: Command, sources: Sources) -> None:
        self.scene, self.command, self.sources = scene, command, sources
        self.given, self.recorded = _index(sources.given), _index(sources.recorded)
        self.events: list[Event] = []
        self.sentences: list[Sentence] = []
        self.used: list[Answer] = []
        self.offers: list[Answer] = []
        self.consumed: set[Answer] = set()
        self.asked: dict[tuple[str, str], int] = {}
        self.blow: dict[str, int] = {}

    def recall(self, recall: Recall) -> str | None:
        if recall.value is not None:
            self.used.append(
                Answer(recall.key, recall.value, source="recalled", used=True)
            )
        known = self.recorded.get(("", recall.key, 1))
        return known.value if known else None

    def answer(self, ask: Ask) -> Any:
        nth = max(self.blow.get(ask.who, 1), self.asked.get((ask.who, ask.key), 0) + 1)
        self.asked[ask.who, ask.key] = nth
        blank = Answer(
            ask.key,
            "",
            ask.who,
            nth,
            ask.dice.name if isinstance(ask, Roll) else "",
            used=True,
        )
        self._refuse_disagreement(ask)
        known = self._known(ask, blank)
        if isinstance(ask, Choose) and not ask.options and not known:
            return ask.default
        answer = known or self._unknown(ask, blank)
        value = ask.read(answer.value)
        if isinstance(ask, Choose) or answer.value.startswith("="):
            answer = answer._replace(value=str(value))
        if isinstance(ask, Amount) and not value and not _has_alternatives(ask):
            self.offers += [blank._replace(value=str(ask.offer))] if ask.offer else []
            if answer.source == "default":
                return value
        self.used.append(answer)
        return value

    def _refuse_disagreement(self, ask: Ask) -> None:
        sharers = ask.shared_with if isinstance(ask, Roll) and self.given else ()
        if (
            len(
                {
                    found.value
                    for who in sharers
                    if (found := self.given.get((who, ask.key, 1)))
                }
            )
            > 1
        ):
            raise BadAnswer(
                f"{listing(sharers)} share one {ask.key} roll: give it once"
            )

    def refuse_misaddressed(self) -> None:
        """An answer for someone who could never be asked for it is a slip, not a step that was not reached."""
        named = (
            value if isinstance(value, list) else [value]
            for value in self._named_arguments()
        )
        parties = [set(labels) for labels in named]
        for answer in self.sources.given:
            if not answer.who or answer in self.consumed:
                continue
            if answer.who not in self.scene.state.order:
                raise BadAnswer(f"{answer.address}: nobody has the label {answer.who}")
            asked = [who for who, key in self.asked if key == answer.key]
            mine = set().union(*(party for party in parties if answer.who in party))
            if parties and (not mine or (asked and mine.isdisjoint(asked))):
                fix = (
                    f"did you mean {asked[0]}.{answer.key}?"
                    if asked and asked[0]
                    else "leave the label out"
                )
                raise BadAnswer(
                    f"{answer.key} is not for {answer.who} to answer here: {fix}"
                )

    def _named_arguments(self) -> list[Any]:
        params = self.scene.system.commands[self.command.verb].params
        return [
            self.command.args[p.name]
            for p in params
            if p.names and p.name in self.command.args
        ]

    def _known(self, ask: Ask, blank: Answer) -> Answer | None:
        owners = (ask.who, *(ask.shared_with if isinstance(ask, Roll) else ()), "")
        for known in (self.given, self.recorded):
            for owner in owners:
                if (found := known.get((owner, ask.key, blank.nth))) is None:
                    continue
                answer = blank._replace(value=found.value, source=found.source)
                if (
                    isinstance(ask, Roll)
                    and ask.optional
                    and found.value.casefold() == ACCEPT
                ):
                    if (
                        known is self.recorded
                    ):  # the wish was kept, but there never was a roll
                        return self._unknown(replace(ask, declined=False), blank)
                    answer = rolled(ask, blank, self.sources.seed)
                if known is self.given or (
                    found.die in ("", blank.die) and _fits(ask, answer)
                ):
                    self.consumed.add(found)
                    return answer
        return None

    def _unknown(self, ask: Ask, blank: Answer) -> Answer:
        verdict = (
            self.sources.policy(self.scene.state, ask)
            if _has_alternatives(ask)
            else "default"
        )
        if verdict == "prompt":
            answered = [answer for answer in self.used if answer.source != "recalled"]
            raise Pending(
                ask,
                blank,
                self.command,
                self.scene.state,
                self.events,
                self.sentences,
                answered,
            )
        if verdict == "refuse":
            raise MissingRoll(blank)
        return _default(ask, blank, self.sources.seed)

    def kept(self) -> tuple[Answer, ...]:
        """The answers used, and those that a correction may yet need."""
        overruled = {
            (answer.key, answer.nth) for answer in self.sources.given if not answer.who
        }
        spare = _index(
            answer._replace(used=False)
            for answer in (*self.recorded.values(), *self.given.values())
            if answer not in self.consumed
            and (
                answer in self.sources.given
                or (answer.key, answer.nth) not in overruled
            )
        )
        used = _index(self.used)
        return (
            *used.values(),
            *(answer for identity, answer in spare.items() if identity not in used),
        )


def _fits(ask: Ask, answer: Answer) -> bool:
    try:
        ask.read(answer.value)
    except BadAnswer:
        return False
    return True


def resolve(scene: Scene[Any], command: Command, sources: Sources) -> Entry:
    """Runs a command to its end. The entry has no number or author yet; `scene` holds the state after it."""
    book = _Book(scene, command, sources)
    run = questions(scene, command, book.events, book.sentences)
    reply: Any = None
    while True:
        try:
            question = run.send(reply)
        except StopIteration:
            break
        reply = None
        if isinstance(question, Roll | Choose | Amount):
            reply = book.answer(question)
        elif isinstance(question, Recall):
            reply = book.recall(question)
        elif isinstance(question, Occurrence):
            book.blow[question.who] = question.nth
    book.refuse_misaddressed()
    events, sentences = tuple(book.events), tuple(book.sentences)
    return Entry(
        0,
        command,
        book.kept(),
        events,
        sentences,
        tuple(book.offers),
        scene.state.round,
    )
