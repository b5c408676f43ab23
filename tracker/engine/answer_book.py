"""Finds the answer to each ask of one command.

An `AnswerBook` tries the answers just typed, then those recorded earlier. If neither
fits, a `Policy` decides whether to prompt someone, take the default, or refuse. The
default for a roll is to roll it.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from random import Random
from typing import Any, Literal, NamedTuple

from pydantic import TypeAdapter
from pydantic_core import to_json

from tracker.core.asks import (
    ACCEPT,
    BLIND,
    DECLINE,
    LENDER,
    ON_REQUEST,
    Amount,
    Answer,
    Ask,
    Choose,
    Need,
    Occurrence,
    Recall,
    Remember,
    Roll,
)
from tracker.core.commands import Command
from tracker.core.errors import BadAnswer, listing
from tracker.core.events import Event
from tracker.core.house_rules import rolls_are_open
from tracker.core.scene import Scene
from tracker.core.state import Rolling, Side, State
from tracker.core.text import Sentence

Verdict = Literal["prompt", "default", "refuse"]
Policy = Callable[[State, Ask], Verdict]
DEFAULT_ROLLING: dict[Side, Rolling] = {"party": "ask", "foes": "auto"}


def never_ask(state: State, ask: Ask) -> Verdict:
    return "default"


def always_ask(state: State, ask: Ask) -> Verdict:
    return "prompt"


def never_roll(state: State, ask: Ask) -> Verdict:
    if isinstance(ask, Roll) and not ask.declined:
        return "refuse"
    return "default"


def rolling_of(state: State, label: str, usual: dict[Side, Rolling]) -> Rolling:
    """Whether this combatant is asked for each roll, or rolled for."""
    combatant = state.combatants.get(label)
    if combatant is None:
        return "auto"
    side = combatant.side
    return combatant.rolls or state.rolls.get(side) or usual.get(side) or usual["foes"]


def ask_who_rolls(usual: dict[Side, Rolling]) -> Policy:
    """A policy that prompts combatants who roll their own dice, and rolls the rest."""

    def policy(state: State, ask: Ask) -> Verdict:
        if isinstance(ask, Roll) and ask.automatic:
            return "default"
        if isinstance(ask, Amount) and ask.insist:
            return "prompt"
        if rolling_of(state, ask.who, usual) == "ask":
            return "prompt"
        return "default"

    return policy


class Lapse(NamedTuple):
    """A stored choice that is no longer legal, and the default that replaced it."""

    choice: Answer
    default: str


class Sources(NamedTuple):
    """Where a command's answers come from: `given`, then `recorded`, then `policy`."""

    given: Sequence[Answer] = ()  # just typed: one that does not fit is refused
    recorded: Sequence[Answer] = ()  # from before: one that does not fit is passed over
    policy: Policy = never_ask
    seed: str = ""
    lapsed: list[Lapse] | None = None  # collects the choices that became illegal


@dataclass
class Pending(Exception):
    """A command stopped at an ask that someone must answer.

    To go on, run the command again with `answered` and the new answer.
    """

    ask: Ask
    blank: Answer  # the identity that its answer must have
    command: Command
    state: State
    events: list[Event]
    sentences: list[Sentence]
    answered: list[Answer]
    entry: int = 0  # in a correction, the number of the entry that asks
    # The addresses of the rolls that nobody is asked for, such as a hidden effect's.
    automatic: frozenset[str] = frozenset()


class MissingRoll(BadAnswer):
    """A roll has no answer, and the policy forbids rolling it."""

    def __init__(self, blank: Answer) -> None:
        super().__init__(f"{blank.key} needs a roll of {blank.die}")
        self.blank = blank


def rolled(ask: Roll, blank: Answer, seed: str) -> Answer:
    """Rolls an ask's dice. The same seed gives the same faces, so a rule can rerun."""
    faces = ask.dice.throw(Random(f"{seed}:{blank.address}").random)
    return blank._replace(value=",".join(map(str, faces)), source="rolled")


FORCED = "forced"  # the source of a choice that had only one option
_ANYBODY = ""
_Identity = tuple[str, str, int]


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def _by_identity(answers: Iterable[Answer]) -> dict[_Identity, Answer]:
    """Indexes answers by who, key and occurrence. Of two alike, the later one wins."""
    return {each.identity: each for each in answers}


def _has_alternatives(ask: Ask) -> bool:
    if isinstance(ask, Amount):
        return ask.offer is None and ask.least <= ask.most
    if isinstance(ask, Choose):
        return len(ask.options) > 1 and not ask.quiet
    return True


def _offer(ask: Choose | Amount, blank: Answer, value: str) -> Answer:
    source = ON_REQUEST if ask.on_request else blank.source
    return blank._replace(value=value, source=source)


def _accepts(ask: Roll, answer: Answer) -> bool:
    """Whether an answer says yes to an optional roll, without giving the faces."""
    return ask.optional and answer.value.casefold() == ACCEPT


def _read(ask: Ask, answer: Answer) -> Any:
    if isinstance(ask, Amount) and answer.source == BLIND:
        ask = ask.blind
    return ask.read(answer.value)


def _fits(ask: Ask, answer: Answer) -> bool:
    try:
        _read(ask, answer)
    except BadAnswer:
        return False
    return True


def _was_never_decided(ask: Ask, recorded: Answer) -> bool:
    """Whether a recorded answer was automatic, but the ask now needs a decision.

    For example, a correction adds a second piece of armor, so there is now a choice of
    which piece breaks.
    """
    if isinstance(ask, Roll):
        return recorded.source == "default" and not ask.declined
    return recorded.source == FORCED and _has_alternatives(ask)


def _matches(answers: dict[_Identity, Answer], ask: Ask, blank: Answer) -> list[Answer]:
    """The answers that could be meant for an ask, the most specific first."""
    if not answers:
        return []
    sharers = ask.shared_with if isinstance(ask, Roll) else ()
    owners = [ask.who, *sharers]
    if isinstance(ask, Roll) or not ask.by_name:
        owners.append(_ANYBODY)
    identities = [(owner, ask.key, blank.nth) for owner in owners]
    return [answers[identity] for identity in identities if identity in answers]


def names_several(command: Command) -> bool:
    """Whether a command has a list of combatants, as a group's attack has."""
    lists = [value for value in command.args.values() if isinstance(value, list)]
    return any(len(each) > 1 for each in lists)


class AnswerBook:
    """The answers for one run of a command, and all that the run has produced."""

    def __init__(self, scene: Scene[Any], command: Command, sources: Sources) -> None:
        self.scene = scene
        self.command = command
        self.sources = sources
        self.events: list[Event] = []
        self.sentences: list[Sentence] = []
        self.offers: list[Answer] = []
        self.consumed: set[Answer] = set()  # of the given and the recorded
        self.times_asked: dict[tuple[str, str], int] = {}  # by who and key
        self._given = _by_identity(sources.given)
        self._recorded = _by_identity(sources.recorded)
        self._is_seats = bool(scene.player) or any(each.by for each in sources.given)
        self.used: list[Answer] = []
        self.automatic: set[str] = set()
        self._blow_of: dict[str, int] = {}

    def reply_to(self, need: Need) -> Any:
        """The value to send back to a rule for what it has yielded."""
        match need:
            case Roll() | Choose() | Amount():
                return self.answer(need)
            case Recall(key, shape):
                known = self._recorded.get((_ANYBODY, key, 1))
                if known and known.value:
                    return _adapter(shape).validate_json(known.value)
            case Remember(key, decision):
                text = to_json(decision).decode()
                self.used.append(Answer(key, text, source="recalled", used=True))
            case Occurrence(who, nth):
                self._blow_of[who] = nth
        return None

    def answer(self, ask: Ask) -> Any:
        """Finds an ask's answer, notes it, and returns the value for the rule."""
        blank = self._next_blank(ask)
        if isinstance(ask, Roll) and ask.automatic:
            self.automatic.add(blank.address)
        answer = self._from_given(ask, blank) or self._from_recorded(ask, blank)
        if answer is None:
            if isinstance(ask, Choose) and (ask.quiet or not ask.options):
                self.offers += [_offer(ask, blank, each) for each in ask.offers]
                return ask.default
            answer = self._from_policy(ask, blank)
        value = _read(ask, answer)
        # Store a full option for its abbreviation, and the face for a total like `=17`.
        took_offer = isinstance(ask, Amount) and answer.value.casefold() == ACCEPT
        is_total = answer.value.startswith("=") and _fits(
            ask, blank._replace(value=str(value))
        )
        if isinstance(ask, Choose) or took_offer or is_total:
            answer = answer._replace(value=str(value))
        if isinstance(ask, Amount) and not value and not _has_alternatives(ask):
            if ask.offer:
                self.offers.append(_offer(ask, blank, str(ask.offer)))
            if answer.source == "default":
                return value
        if isinstance(ask, Amount) and value:
            self._withdraw_loans(blank)
        self.used.append(answer)
        return value

    def _withdraw_loans(self, spent: Answer) -> None:
        """Drops the offers to lend to a roll, since points are spent on it once."""
        loan = (spent.who, spent.key + LENDER, spent.nth)
        self.offers = [offer for offer in self.offers if offer.identity != loan]

    def kept(self) -> tuple[Answer, ...]:
        """The answers used, then those that a correction may yet need.

        `hit=15` on a group's attack is kept even if it was used, since it also
        answers for the blows that were never made.
        """
        several = names_several(self.command)
        given = self._given.values()
        overruled = {(answer.key, answer.nth) for answer in given if not answer.who}
        recorded = [
            answer
            for answer in self._recorded.values()
            if (answer.key, answer.nth) not in overruled
        ]
        spare = _by_identity(
            answer._replace(used=False)
            for answer in (*recorded, *given)
            if answer not in self.consumed or (several and not answer.who)
        )
        used = _by_identity(self.used)
        unused = [answer for identity, answer in spare.items() if identity not in used]
        return (*used.values(), *unused)

    def recorded_die(self, roll: Roll) -> str:
        """The die of the recorded answer that `roll` would get next, if any."""
        found = self._recorded.get((roll.who, roll.key, self._next_nth(roll)))
        return found.die if found else ""

    def _next_nth(self, ask: Ask) -> int:
        earlier = self.times_asked.get((ask.who, ask.key), 0)
        return max(self._blow_of.get(ask.who, 1), earlier + 1)

    def _next_blank(self, ask: Ask) -> Answer:
        """The identity of this ask's answer, with no value yet."""
        nth = self._next_nth(ask)
        self.times_asked[ask.who, ask.key] = nth
        die = ask.dice.name if isinstance(ask, Roll) else ""
        return Answer(key=ask.key, value="", who=ask.who, nth=nth, die=die, used=True)

    def _from_given(self, ask: Ask, blank: Answer) -> Answer | None:
        matches = _matches(self._given, ask, blank)
        if not matches:
            return None
        if isinstance(ask, Roll):
            _refuse_disagreement(ask, matches)
        found = matches[0]
        self.consumed.add(found)
        if isinstance(ask, Roll) and _accepts(ask, found):
            return rolled(ask, blank, self.sources.seed)
        return found._replace(who=blank.who, die=blank.die, used=True)

    def _from_recorded(self, ask: Ask, blank: Answer) -> Answer | None:
        for found in _matches(self._recorded, ask, blank):
            if isinstance(ask, Roll) and _accepts(ask, found):
                # The entry accepted an optional roll, but its faces were never needed.
                return self._from_policy(replace(ask, declined=False), blank)
            if _was_never_decided(ask, found):
                continue
            if found.die in ("", blank.die) and _fits(ask, found):
                self.consumed.add(found)
                return found._replace(who=blank.who, die=blank.die, used=True)
            if isinstance(ask, Roll) and self._is_seats and found.by and not found.die:
                self._refuse_to_replace(ask, blank, found)
            # The combatant's own answer has lapsed. Do not fall back on a general one.
            lapsed = self.sources.lapsed
            if lapsed is not None and found.used and not isinstance(ask, Roll):
                lapsed.append(Lapse(found, ask.default))
            break
        return None

    def _from_policy(self, ask: Ask, blank: Answer) -> Answer:
        if _has_alternatives(ask) or self._is_asked_blind(ask):
            verdict = self.sources.policy(self.scene.state, ask)
            if verdict == "prompt":
                raise self._pending(ask, blank)
            if verdict == "refuse":
                raise MissingRoll(blank)
        elif isinstance(ask, Choose):
            return blank._replace(value=ask.default, source=FORCED)
        if not isinstance(ask, Roll):
            return blank._replace(value=ask.default, source="default")
        if ask.declined:
            return blank._replace(value=DECLINE, source="default")
        return rolled(ask, blank, self.sources.seed)

    def _is_asked_blind(self, ask: Ask) -> bool:
        """Whether to ask a player for points that are too few to turn the roll.

        Under secret rolls, skipping the ask would reveal how far off the roll was.
        """
        if not isinstance(ask, Amount) or not ask.what_in_secret:
            return False
        state = self.scene.state
        who = state.combatants.get(ask.who)
        is_played = who is not None and bool(who.player)
        return is_played and not rolls_are_open(state) and _has_alternatives(ask.blind)

    def _refuse_to_replace(self, ask: Roll, blank: Answer, typed: Answer) -> None:
        """Asks again for a player's face that does not fit the die, or refuses it."""
        if self.sources.policy(self.scene.state, ask) == "prompt":
            raise self._pending(ask, blank)
        ask.read(typed.value)

    def _pending(self, ask: Ask, blank: Answer) -> Pending:
        return Pending(
            ask=ask.spelled_out() if isinstance(ask, Choose) else ask,
            blank=blank,
            command=self.command,
            state=self.scene.state,
            events=self.events,
            sentences=self.sentences,
            answered=[answer for answer in self.used if answer.source != "recalled"],
            automatic=frozenset(self.automatic),
        )


def _refuse_disagreement(roll: Roll, given: list[Answer]) -> None:
    if len({answer.value for answer in given if answer.who in roll.shared_with}) > 1:
        sharers = listing(roll.shared_with)
        raise BadAnswer(f"{sharers} share one {roll.key} roll: give it once")
