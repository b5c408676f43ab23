"""What a rule can ask of the table. Each ask checks the text that answers it."""

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from tracker.core.dice import Dice, parse_dice
from tracker.core.errors import BadAnswer, Refusal, Unknown
from tracker.core.limits import MAX_NUMBER
from tracker.core.modifiers import Term
from tracker.core.values import pick, read_number

DECLINE = "no"
ACCEPT = "yes"
# The source of points that a player spent without being told how many it takes.
BLIND = "blind"
_FACES = re.compile(r"[0-9]{1,9}(, ?[0-9]{1,9})*")
_TOTAL = re.compile(r"=[+-]?[0-9]{1,9}")
_DICE = re.compile(r"[dD][0-9%]")


class Answer(NamedTuple):
    """One roll or choice. Released programs unpack it, so it cannot grow."""

    key: str
    value: str
    who: str = ""  # if empty, it answers for anybody
    nth: int = 1
    die: str = ""  # if empty, it was never checked against one
    source: str = "typed"  # typed, rolled, default, recalled or blind
    used: bool = False

    @property
    def by(self) -> str:
        """The player whose seat gave it."""
        return ""

    def given_by(self, player: str) -> "Answer":
        if not player:
            return Answer(*self)
        answer = _SeatsAnswer(*self)
        answer.player = player
        return answer

    @property
    def is_nothing(self) -> bool:
        """Enter at an amount is stored as 0, though it may mean "as printed"."""
        return not self.die and self.value == "0"

    @property
    def address(self) -> str:
        """The key as the command language spells it, such as `meg.soak#2`."""
        whose = f"{self.who}." if self.who else ""
        which = f"#{self.nth}" if self.nth > 1 else ""
        return whose + self.key + which


class _SeatsAnswer(Answer):
    """It holds its player beside the tuple, as if that were one more field."""

    player = ""

    @property
    def by(self) -> str:
        return self.player

    def _replace(self, **changes: Any) -> Answer:  # type: ignore[override]
        return Answer(*self)._replace(**changes).given_by(self.player)

    __replace__ = _replace
    __hash__ = Answer.__hash__

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Answer):
            return False
        return (*self, self.by) == (*other, other.by)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __repr__(self) -> str:
        return f"{Answer(*self)!r}.given_by({self.player!r})"


@dataclass(slots=True)
class Roll:
    """Dice to throw. The rule gets their total before any modifier."""

    key: str
    who: str
    dice: Dice
    what: str
    modifier: int = 0  # shown beside the face, and taken off a shouted total
    goal: str = ""
    by_face: bool = False  # the rule gets each face instead
    optional: bool = False  # may be declined, which gives the rule None
    declined: bool = False  # whether an optional roll is passed up when nobody is asked
    cosmetic: bool = False  # changes no number, so the odds skip it
    automatic: bool = False  # bookkeeping that nobody at the table is asked for
    shared_with: tuple[str, ...] = ()
    terms: tuple[int | Term, ...] = ()  # the parts of `modifier`, and any hidden ones
    zero_is_top: bool = False  # for a game that reads a die's top face as 0

    def value(self, faces: tuple[int, ...]) -> Any:
        return faces if self.by_face else self.dice.total(faces)

    def read(self, text: str) -> Any:
        if self.optional and text.casefold() == DECLINE:
            return None
        if _FACES.fullmatch(text):
            faces = self._numbers(text)
            if len(faces) == len(self.dice.sides):
                return self._read_faces(text, faces)
            return self._read_sum(text, faces)
        if _TOTAL.fullmatch(text) and not self.by_face:
            return self._read_total(text)
        if _DICE.search(text):
            raise BadAnswer(
                f"{self.key}={text[:40]} is dice: give what {self._spoken()} shows"
            )
        raise self._impossible(text)

    def _numbers(self, text: str) -> tuple[int, ...]:
        """Where faces are wanted and each is one digit, `23` is a 2 and a 3."""
        sides = self.dice.sides
        run_together = self.by_face and len(text) == len(sides) and max(sides) <= 9
        words = text if run_together and text.isdecimal() else text.split(",")
        numbers = [int(word) for word in words]
        if self.zero_is_top:
            return tuple(number or max(sides) for number in numbers)
        return tuple(numbers)

    def _read_faces(self, text: str, faces: tuple[int, ...]) -> Any:
        for face, size in zip(faces, self.dice.sides, strict=True):
            if not 1 <= face <= abs(size):
                raise self._impossible(text)
        return self.value(faces)

    def _read_sum(self, text: str, numbers: tuple[int, ...]) -> int:
        """Where dice are only added, their sum will do for their faces."""
        dice = self.dice
        if len(numbers) > 1 or self.by_face or dice.keeps or min(dice.sides) < 0:
            raise self._needs_faces()
        if not dice.lowest <= numbers[0] <= dice.highest:
            raise self._impossible(text)
        return numbers[0]

    def _read_total(self, text: str) -> int:
        """A shouted total, such as `=17`, has the modifier in it."""
        if self.dice.keeps or min(self.dice.sides, default=0) < 0:
            raise self._needs_faces()
        low = self.dice.lowest + self.modifier
        high = self.dice.highest + self.modifier
        if not low <= int(text[1:]) <= high:
            rolled = f"{self.dice.name}{self.modifier:+}"
            raise BadAnswer(f"{rolled} totals {low} to {high}, not {text[1:]}")
        return int(text[1:]) - self.modifier

    def _needs_faces(self) -> BadAnswer:
        example = ",".join("1" for _ in self.dice.sides[:6])
        return BadAnswer(
            f"{self.key} needs one face for each die of {self.dice.name}, "
            f"such as {self.key}={example}"
        )

    def _impossible(self, text: str) -> BadAnswer:
        return BadAnswer(f"{self.key}={text[:40]} cannot be rolled on {self._spoken()}")

    def _spoken(self) -> str:
        return f"a {self.dice.name}" if len(self.dice.sides) == 1 else self.dice.name


@dataclass(slots=True)
class Choose:
    """One of `options`, each with a few words on its effect."""

    key: str
    who: str
    what: str
    options: Mapping[str, str]
    default: str
    barred: Mapping[str, str] = field(default_factory=dict)  # why others are ruled out
    quiet: bool = False  # never prompts, and its default is not recorded
    offers: tuple[str, ...] = ()  # of a quiet one: what `burn` may choose afterwards
    by_name: bool = False  # takes only an answer that names `who`
    on_request: bool = False  # a bare `burn` passes its offers by: see `Amount`

    def read(self, text: str) -> str:
        if not self.options:
            raise BadAnswer(
                f"{self.key}={text[:40]}: there is nothing to choose for {self.what}"
            )
        fix = f"choose from {', '.join(self.options)}"
        try:
            choice = pick("option", text, [*self.options, *self.barred])
        except Refusal as refusal:
            problem = str(refusal)
            if isinstance(refusal, Unknown) and not refusal.closest:
                problem = refusal.problem
            raise BadAnswer(f"{self.key}: {problem}; {fix}") from None
        if choice not in self.options:
            raise BadAnswer(f"{self.key}={choice}: {self.barred[choice]}; {fix}")
        return choice


@dataclass(slots=True)
class Amount:
    """Nothing, or from `least` to `most` points.

    One with an `offer` never prompts: the log mentions it, and `burn` takes it up
    afterwards.
    """

    key: str
    who: str
    what: str
    least: int = 1
    most: int = MAX_NUMBER
    why_not: str = ""
    offer: int | None = None
    dice: bool = False  # dice will do too: ask it through `amounts.ask_amount`
    insist: bool = False  # the GM is asked even if the program rolls for `who`
    by_name: bool = False  # takes only an answer that names `who`
    # The points turn no failure, as with Luck on damage. A bare `burn` passes the
    # offer by, and `burn KEY=N` takes it.
    on_request: bool = False
    if_none: str = "none"  # what giving nothing does, for the prompt
    # Set it if `least` depends on the number to beat. A player who may not know that
    # number reads this for `what`, and may spend too few: the rule must allow for that.
    what_in_secret: str = ""

    @property
    def default(self) -> str:
        return "0"

    @property
    def blind(self) -> "Amount":
        """The same ask for a player who is not told how many points it takes."""
        if not self.what_in_secret:
            return replace(self, why_not="that many cannot be spent")
        limit = f"at most {self.most}" if self.most else "none"
        why_not = f"{limit} can be spent"
        return replace(self, what=self.what_in_secret, least=1, why_not=why_not)

    def read(self, text: str) -> Any:
        """The points, or the `Dice` that were typed for them. Yes takes the offer."""
        if self.offer is not None and text.casefold() == ACCEPT:
            text = str(self.offer or self.least)
        try:
            if self.dice and parse_dice(text).sides:
                return parse_dice(text)
            points = read_number(text, 0)
        except Refusal as refusal:
            raise BadAnswer(f"{self.key}: {refusal}") from None
        if points and not self.least <= points <= self.most:
            raise BadAnswer(f"{self.key}={points}: {self.why_not}")
        return points


class Recall(NamedTuple):
    """A decision of the rules that a correction must not revisit.

    Without a `value` it asks what was decided before and gets that text or None.
    With one it records it. `decisions` does both for data.
    """

    key: str
    value: str | None = None


class Occurrence(NamedTuple):
    """The next asks of `who` belong to their `nth` blow, whichever others landed."""

    who: str
    nth: int


class Merge(NamedTuple):
    """A promise that what follows depends only on `token`: the odds walk it once."""

    token: Hashable


Ask = Roll | Choose | Amount
