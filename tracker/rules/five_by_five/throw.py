"""What is asked of a 5×5 roll, and what came of it."""

from typing import NamedTuple

from tracker.core.dice import Dice
from tracker.core.modifiers import Term, known, total
from tracker.core.text import Line, Sentence, Span, line
from tracker.rules.five_by_five.ranks import (
    TARGET_NUMBERS,
    TOP,
    on_ladder,
    product,
    shown,
)

TWO_DICE = Dice((6, 6))
Faces = tuple[int, ...]


class Trial(NamedTuple):
    """One roll to make."""

    key: str
    who: str
    what: str
    base: int  # the rank, with any typed shift, even past the ladder
    effects: tuple[Term, ...] = ()
    automatic: bool = False
    quiet: bool = False  # offers Karma after the fact, instead of prompting for it
    doubles_count: bool = False
    optional: bool = False
    declined: bool = False
    shared_with: tuple[str, ...] = ()

    @property
    def rank(self) -> int:
        if not self.effects and 0 <= self.base <= TOP:
            return self.base
        return on_ladder(self.base + total(*self.effects))

    @property
    def known_rank(self) -> int:
        """Without hidden effects."""
        return on_ladder(self.base + known(*self.effects))

    @property
    def named_effects(self) -> str:
        named = ", ".join(str(term) for term in self.effects if not term.hidden)
        return f" ({named})" if named else ""

    @property
    def number(self) -> int:
        return TARGET_NUMBERS[self.rank]

    @property
    def goal(self) -> str:
        if not self.effects:
            return f"{self.number} or less"
        return f"{TARGET_NUMBERS[self.known_rank]} or less{self.named_effects}"

    def fails_as_doubles(self, faces: Faces) -> bool:
        return faces[0] == faces[1] and not self.doubles_count

    def succeeds(self, faces: Faces) -> bool:
        return not self.fails_as_doubles(faces) and product(faces) <= self.number

    def spelled(self, faces: Faces) -> str:
        if self.fails_as_doubles(faces):
            return f"double {faces[0]}s"
        return f"{faces[0] % 6}×{faces[1] % 6} = {product(faces)}"

    def _target(self, rank: int) -> str:
        # The chart gives damage a bare number, which is nobody's rank.
        return str(TARGET_NUMBERS[rank]) if self.key == "dmg" else shown(rank)

    def worked(self, faces: Faces, *, gm: bool) -> Line:
        """As in `2×3 = 6 vs Ex 6 (+1 aided)`. Hidden effects follow, for the GM."""
        against = f"{self._target(self.known_rank)}{self.named_effects}"
        spans = [Span(f"{self.spelled(faces)} vs {against}", gm=gm)]
        if hidden := ", ".join(str(term) for term in self.effects if term.hidden):
            spans.append(Span(f", {self._target(self.rank)} with {hidden}", gm=True))
        return tuple(spans)


class Result(NamedTuple):
    trial: Trial
    faces: Faces
    success: bool = False
    critical: bool = False
    karma: str = ""  # what was spent on it, and to what end
    karma_in_secret: str = ""  # that end with hidden effects, if they change it
    remarks: tuple[Sentence, ...] = ()  # for the log, after the roll's own sentence

    def told(self, *, gm: bool, before: str = ": ", after: str = "") -> Line:
        """The arithmetic. With `gm`, all of it is secret."""
        arithmetic = self.trial.worked(self.faces, gm=gm)
        ending = [Span(self.karma + after, gm=gm)]
        if self.karma_in_secret:
            secret = Span(self.karma_in_secret, gm=True)
            ending = [Span(self.karma, gm=gm), secret, Span(after, gm=gm)]
        return line(Span(before, gm=gm), *arithmetic, *ending)
