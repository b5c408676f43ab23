"""Asks: what a rule yields when it needs a roll, a choice or an amount.

The rule is sent the answer: `face = yield Roll("hit", "meg", die(20), "an attack")`.
The answer may be typed, rolled by the program or taken from the log, and the rule
cannot tell which. Every ask has a `key`, by which a line answers it (`hit=15`), a
`who`, the combatant whose player is asked, and a `what`, its words in the prompt.
"""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from tracker.core.dice import Dice, parse_dice
from tracker.core.errors import BadAnswer, Refusal, Unknown
from tracker.core.limits import MAX_NUMBER
from tracker.core.modifiers import Term
from tracker.core.params import Param
from tracker.core.values import pick, read_number

DECLINE = "no"
ACCEPT = "yes"
# The `source` of points that a player spent without being told how many are needed.
BLIND = "blind"
# The `source` of an offer that `burn` takes only by its key, as in `burn dmg_luck=2`.
ON_REQUEST = "on request"
# The end of a key that names a lender: `luck_from=meg` spends Meg's points for `luck`.
LENDER = "_from"
_FACES = re.compile(r"[0-9]{1,9}(, ?[0-9]{1,9})*")
_TOTAL = re.compile(r"=[+-]?[0-9]{1,9}!?")
INSIST = "!"  # ends a total that is meant, although the dice cannot reach it
_DICE = re.compile(r"[dD][0-9%]")


class OutOfReach(BadAnswer):
    """A total that the sheet's numbers cannot give. It is believed if given again."""


@dataclass(frozen=True)
class Answer:
    """The text that answers one ask, as a line gives it and as an entry stores it."""

    key: str
    value: str
    who: str = ""  # a label, or "" to answer for anybody
    nth: int = 1  # counts the asks that have this `key` and `who`
    die: str = ""  # such as "d20", or "" if the value was never checked against dice
    source: str = "typed"  # typed, rolled, default, recalled or blind
    used: bool = False  # whether the rule asked for it
    by: str = ""  # the player who gave it, or "" for the GM and the program

    def __iter__(self) -> Iterator[Any]:
        """The Python API promises that an answer unpacks as all its fields but `by`."""
        *fields, _by = vars(self).values()
        return iter(fields)

    def _replace(self, **changes: Any) -> "Answer":
        """A copy with some fields replaced."""
        return Answer(**vars(self) | changes)

    @property
    def identity(self) -> tuple[str, str, int]:
        """Which ask of a command this answers."""
        return self.who, self.key, self.nth

    @property
    def is_nothing(self) -> bool:
        """Whether this is an amount left blank, which is stored as 0."""
        return not self.die and self.value == "0"

    @property
    def address(self) -> str:
        """The key as the command language spells it, such as `meg.soak#2`."""
        whose = f"{self.who}." if self.who else ""
        which = f"#{self.nth}" if self.nth > 1 else ""
        return whose + self.key + which


@dataclass(slots=True)
class Roll:
    """Asks for a throw of dice. The rule is sent their total, without `modifier`."""

    key: str
    who: str
    dice: Dice
    what: str
    modifier: int = 0  # shown in the prompt, and taken off a typed total such as `=17`
    goal: str = ""  # what the roll must reach, for the prompt: "DC 12"
    by_face: bool = False  # the rule is sent a tuple of faces, not a total
    optional: bool = False  # may be declined, which gives the rule None
    declined: bool = False  # whether an optional roll is passed up when nobody is asked
    cosmetic: bool = False  # changes no number, so the odds skip it
    automatic: bool = False  # the program always rolls it, as for hit dice
    shared_with: tuple[str, ...] = ()  # the labels of a group that rolls once
    terms: tuple[int | Term, ...] = ()  # the parts of `modifier`, and any hidden ones
    zero_is_top: bool = False  # for a game that reads a die's top face as 0
    # A total is believed even if the dice cannot reach it, since a player may have a
    # bonus that is not on the sheet. With `by_face`, the rule is then sent one face.
    any_total: bool = False
    # Arguments that may still be typed at the prompt: see `combat.added_at_prompt`.
    extras: tuple[Param, ...] = ()

    def value(self, faces: tuple[int, ...]) -> Any:
        """What the rule is sent when the dice show `faces`."""
        return faces if self.by_face else self.dice.total(faces)

    def read(self, text: str) -> Any:
        """Reads typed faces (`3,5`), their sum (`8`) or a total (`=9`)."""
        if self.optional and text.casefold() == DECLINE:
            return None
        if _FACES.fullmatch(text):
            faces = self._numbers(text)
            if len(faces) == len(self.dice.sides):
                return self._read_faces(text, faces)
            return self._read_sum(text, faces)
        if _TOTAL.fullmatch(text) and (self.any_total or not self.by_face):
            shown = self._read_total(text)
            return (shown,) if self.by_face else shown
        if _DICE.search(text):
            raise BadAnswer(
                f"{self.key}={text[:40]} is dice: give what {self._spoken()} shows"
            )
        raise self._impossible(text)

    def _numbers(self, text: str) -> tuple[int, ...]:
        """The numbers in `2,3`. With `by_face` and small dice, `23` means the same."""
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
        """Reads one number for several dice, if the dice are simply added."""
        dice = self.dice
        if len(numbers) > 1 or self.by_face or dice.keeps or min(dice.sides) < 0:
            raise self._needs_faces()
        if not dice.lowest <= numbers[0] <= dice.highest:
            raise self._impossible(text)
        return numbers[0]

    def _read_total(self, text: str) -> int:
        """Reads a total that includes the modifier, such as `=17`."""
        subtracts = min(self.dice.sides, default=0) < 0
        if (self.dice.keeps or subtracts) and not self.any_total:
            raise self._needs_faces()
        total = int(text[1:].removesuffix(INSIST))
        low = self.dice.lowest + self.modifier
        high = self.dice.highest + self.modifier
        if not low <= total <= high:
            rolled = f"{self.dice.name}{self.modifier:+}"
            doubt = f"{rolled} totals {low} to {high}, not {total}"
            if not self.any_total or abs(total) > MAX_NUMBER:
                raise BadAnswer(doubt)
            if not text.endswith(INSIST):
                raise OutOfReach(
                    f"{doubt}: if it is right, give it again or as {text}!"
                )
        return total - self.modifier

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
    """Asks for a choice. The rule is sent one key of `options`."""

    key: str
    who: str
    what: str
    options: Mapping[str, str]  # each choice, with a few words on its effect
    default: str
    # Choices that are ruled out this time, each with the reason for refusing it.
    barred: Mapping[str, str] = field(default_factory=dict)
    quiet: bool = False  # never prompts, and its default is not stored
    offers: tuple[str, ...] = ()  # with `quiet`, what `burn` may choose afterwards
    by_name: bool = False  # takes only an answer that names `who`
    on_request: bool = False  # only `burn KEY=CHOICE` takes an offer, not `burn`
    # More words on what a choice would do, worked out only if someone is asked. The
    # odds and the simulator make the same choice thousands of times.
    outcome: Callable[[str], str] | None = field(
        default=None, repr=False, compare=False
    )

    def spelled_out(self) -> "Choose":
        """The ask as a person sees it, with each `outcome` in `options`."""
        if not self.outcome:
            return self
        options = {
            name: ", ".join(filter(None, (words, self.outcome(name))))
            for name, words in self.options.items()
        }
        return replace(self, options=options, outcome=None)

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
    """Asks for some points. The rule is sent 0, or a number from `least` to `most`.

    An amount with an `offer` does not prompt. The rule is sent 0, the log mentions the
    offer, and `burn` takes it up afterwards as a correction.
    """

    key: str
    who: str
    what: str
    least: int = 1
    most: int = MAX_NUMBER
    why_not: str = ""  # the refusal of a number that is out of range
    offer: int | None = None  # the points that would turn the roll
    dice: bool = False  # dice may be typed too: ask through `amounts.ask_amount`
    insist: bool = False  # the GM is asked even if the program rolls for `who`
    by_name: bool = False  # takes only an answer that names `who`
    # Only `burn KEY=N` takes the offer, not a bare `burn`. Set it where the points
    # turn no failure, as with Luck on damage.
    on_request: bool = False
    if_none: str = "none"  # what giving nothing does, for the prompt
    # Replaces `what` for a player who may not know the number to beat. Set it if
    # `least` depends on that number. The rule may then be sent fewer than `least`.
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
        """The points that were typed, or the `Dice`. `yes` takes the offer."""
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


class Remember(NamedTuple):
    """Stores a decision with the entry, so that a correction does not make it afresh.

    An example is whom the turn passed to. If a correction heals someone who was passed
    over, `next` must still go where it went when the fight was played.
    """

    key: str
    decision: object  # plain data or a `NamedTuple`


class Recall(NamedTuple):
    """Fetches what `Remember` stored before a correction, or None the first time."""

    key: str
    shape: Any  # the decision's type, such as `dict[str, str]`


class Occurrence(NamedTuple):
    """Says that the next asks of `who` belong to their `nth` blow of a volley.

    A stored damage roll then stays with its blow when a correction makes an earlier
    blow miss.
    """

    who: str
    nth: int


class Merge(NamedTuple):
    """Tells the odds that the rest of the rule depends only on `token`.

    The odds then work out the rest once for each token, not once for each way of
    getting here. Everything else ignores it.
    """

    token: Hashable


Ask = Roll | Choose | Amount
# All that a rule yields to whoever runs it, besides events and sentences.
Need = Ask | Remember | Recall | Occurrence | Merge
