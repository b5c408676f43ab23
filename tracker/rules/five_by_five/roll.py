"""The 5×5 roll, and the Karma that can save a failed one.

Roll two d6, read each 6 as 0, and multiply. The roll succeeds at or under the target
number: 2×3 succeeds for an Expert, whose number is 6. Meeting a number above 0 exactly
is a critical. Doubles fail, and earn a party member 1 Karma.
"""

from bisect import bisect_left
from typing import NamedTuple

from tracker.core.asks import Amount, Roll
from tracker.core.dice import Dice
from tracker.core.events import Changed, Fact
from tracker.core.limits import MAX_NUMBER
from tracker.core.modifiers import Term, known, total
from tracker.core.scene import Rule, Scene
from tracker.core.text import Line, Sentence, Span, say
from tracker.rules.five_by_five.ranks import (
    TARGET_NUMBERS,
    TOP,
    on_ladder,
    product,
    rank_with_number,
)
from tracker.rules.five_by_five.sheet import FiveSheet

_TWO_DICE = Dice((6, 6))
Faces = tuple[int, ...]


class Trial(NamedTuple):
    """One roll to make: who rolls, for what, and at which rank."""

    key: str
    who: str
    what: str
    base: int  # the place on the ladder with any typed shift; may lie past either end
    effects: tuple[Term, ...] = ()
    automatic: bool = False
    quiet: bool = False  # offers Karma after the fact, instead of prompting for it
    doubles_count: bool = False
    optional: bool = False
    declined: bool = False
    shared_with: tuple[str, ...] = ()

    @property
    def rank(self) -> int:
        """The place on the ladder that counts, with every effect."""
        if not self.effects and 0 <= self.base <= TOP:
            return self.base
        return on_ladder(self.base + total(*self.effects))

    @property
    def number(self) -> int:
        return TARGET_NUMBERS[self.rank]

    @property
    def known_rank(self) -> int:
        """The place on the ladder as the players know it, without hidden effects."""
        return on_ladder(self.base + known(*self.effects))

    @property
    def goal(self) -> str:
        if not self.effects:
            return f"{self.number} or less"
        return f"{TARGET_NUMBERS[self.known_rank]} or less{self.named_effects}"

    @property
    def named_effects(self) -> str:
        named = ", ".join(str(term) for term in self.effects if not term.hidden)
        return f" ({named})" if named else ""

    def fails_as_doubles(self, faces: Faces) -> bool:
        return faces[0] == faces[1] and not self.doubles_count

    def succeeds(self, faces: Faces) -> bool:
        return not self.fails_as_doubles(faces) and product(faces) <= self.number

    def spelled(self, faces: Faces) -> str:
        if self.fails_as_doubles(faces):
            return f"double {faces[0]}s"
        return f"{faces[0] % 6}×{faces[1] % 6} = {product(faces)}"


class Result(NamedTuple):
    """The outcome of a `Trial`."""

    trial: Trial
    faces: Faces
    success: bool = False
    critical: bool = False
    karma: str = ""  # for the log, such as ", 2 Karma makes it 6"
    karma_in_secret: str = ""  # the true number, if hidden effects change it
    remarks: tuple[Sentence, ...] = ()  # for the log, after the roll's own sentence

    def told(self, *, gm: bool, before: str = ": ", after: str = "") -> Line:
        """The arithmetic and any Karma, as in `2×3 = 6 vs Ex 6 (+1 aided)`.

        `gm` keeps all of it secret. Hidden effects are always for the GM alone.
        """
        trial = self.trial
        # A damage roll's number comes from the chart, so it is shown without a rank.
        target = TARGET_NUMBERS.__getitem__ if trial.key == "dmg" else rank_with_number
        against = f"{target(trial.known_rank)}{trial.named_effects}"
        spans = [Span(f"{before}{trial.spelled(self.faces)} vs {against}", gm=gm)]
        if hidden := ", ".join(str(term) for term in trial.effects if term.hidden):
            spans.append(Span(f", {target(trial.rank)} with {hidden}", gm=True))
        spans.append(Span(self.karma, gm=gm))
        if self.karma_in_secret:
            spans.append(Span(self.karma_in_secret, gm=True))
        return (*spans, Span(after, gm=gm))


def roll_trial(scene: Scene[FiveSheet], trial: Trial) -> Rule[Result | None]:
    """Makes a roll. Returns None if the roll was optional and was declined."""
    faces = yield Roll(
        trial.key,
        trial.who,
        _TWO_DICE,
        trial.what,
        goal=trial.goal,
        by_face=True,
        optional=trial.optional,
        declined=trial.declined,
        automatic=trial.automatic,
        zero_is_top=True,
        shared_with=trial.shared_with,
    )
    if faces is None:
        return None
    if trial.succeeds(faces):
        exact = 0 < trial.number == product(faces)
        return Result(trial, faces, success=True, critical=exact)
    return (yield from _karma_after_failure(scene, trial, faces))


def must_roll(scene: Scene[FiveSheet], trial: Trial) -> Rule[Result]:
    """Makes a roll that cannot be declined."""
    result = yield from roll_trial(scene, trial)
    assert result is not None
    return result


def answer_keys(key: str, help: str) -> dict[str, str]:
    """The answers that one roll takes, such as `hit`, `hit_karma` and `hit_reroll`."""
    return {
        key: help,
        f"{key}_karma": "Karma spent on it",
        f"{key}_reroll": "its second roll, under karma=reroll",
    }


def _karma_after_failure(
    scene: Scene[FiveSheet], trial: Trial, faces: Faces
) -> Rule[Result]:
    """Lets Karma save a failed roll, or awards a point for doubles.

    Each point raises the target number one rank: a 6 against Jo 4 takes 2 points. Under
    the house rule `karma=reroll`, one point rolls again instead.
    """
    who = trial.who
    ask = _ask_for_karma(scene, trial, faces)
    spent = yield ask
    karma = scene.sheet(who).karma
    if trial.fails_as_doubles(faces) and scene[who].side == "party":
        yield Changed(who=who, fields={"karma": min(MAX_NUMBER, karma + 1)})
        earned = say(scene.name(who), " earns 1 Karma.", joins=True)
        return Result(trial, faces, remarks=(earned,))

    rerolls = scene.rule("karma") == "reroll"
    if spent:
        yield Changed(who=who, fields={"karma": karma - spent})
        yield Fact(kind="spent", who=who, what="Karma", amount=spent)
        if rerolls:
            return (yield from _roll_again(trial, faces))
        raised = TARGET_NUMBERS[min(TOP, trial.rank + spent)]
        known = TARGET_NUMBERS[min(TOP, trial.known_rank + spent)]
        return Result(
            trial,
            faces,
            success=spent >= ask.least,  # a player may have spent too few
            karma=f", {spent} Karma makes it {known}",
            karma_in_secret=f" (really {raised})" if raised != known else "",
        )
    if ask.offer:
        outcome = "roll again" if rerolls else "hit"
        hint = f"{ask.offer} Karma would {outcome}."
        offered = say(Span(hint, "offer"), gm=True, joins=True)
        return Result(trial, faces, remarks=(offered,))
    return Result(trial, faces)


def _ask_for_karma(scene: Scene[FiveSheet], trial: Trial, faces: Faces) -> Amount:
    """The ask for Karma, with the fewest points that help, or why none can."""
    karma = scene.sheet(trial.who).karma
    rolled = product(faces)
    least = 1
    most = karma
    why_not = f"there is {karma} Karma to spend"
    if trial.fails_as_doubles(faces):
        most = 0
        why_not = "Karma cannot save doubles"
    elif scene.rule("karma") == "reroll":
        if karma:
            most = 1
            why_not = "one point of Karma rolls again"
    elif rolled > TARGET_NUMBERS[TOP]:
        most = 0
        why_not = "no rank is high enough"
    else:
        least = bisect_left(TARGET_NUMBERS, rolled) - trial.rank
        why_not = f"it takes {least} Karma to succeed, and there is {karma}"

    offer = None
    if trial.quiet:
        offer = least if least <= most else 0
    trait = trial.what.partition(",")[0]
    return Amount(
        f"{trial.key}_karma",
        trial.who,
        f"{trait} fails, {rolled} vs {trial.number}. Karma to spend",
        least=least,
        most=most,
        why_not=why_not,
        offer=offer,
        what_in_secret=f"{trait} fails on {rolled}. Karma to spend",
    )


def _roll_again(trial: Trial, first: Faces) -> Rule[Result]:
    key = f"{trial.key}_reroll"
    what = f"{trial.what} again"
    faces = yield Roll(
        key, trial.who, _TWO_DICE, what, goal=trial.goal, by_face=True, zero_is_top=True
    )
    karma = f", 1 Karma rolls {trial.spelled(faces)}"
    return Result(trial, first, success=trial.succeeds(faces), karma=karma)
