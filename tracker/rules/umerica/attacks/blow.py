"""What an attack has come to so far: who strikes, the roll to hit, then the damage."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from tracker.core.commands import Args
from tracker.core.modifiers import Term
from tracker.rules.umerica.luck import Burn, Need
from tracker.rules.umerica.weapon import Weapon

DEED_SUCCEEDS = 3
# "top if it hits": the die's top face, whatever its size. "top": that face hits too.
Criticals = Literal["usual", "none", "top if it hits", "top"]


class Hand(NamedTuple):
    """How well a weapon is held. Only fighting with two makes it worse."""

    steps: int = 0
    criticals: Criticals = "usual"
    fumbles: bool = True


ONE_WEAPON = Hand()


@dataclass(slots=True)
class Attempt:
    """One weapon against one target."""

    attacker: str
    target: str
    weapon: Weapon
    args: Args
    hand: Hand = ONE_WEAPON
    # Tells the odds one blow of an attack from another, and what the first has done.
    stage: Hashable = None


@dataclass(slots=True)
class Swing:
    """The attack roll."""

    attempt: Attempt
    sides: int
    face: int
    bonuses: tuple[int | Term, ...]
    ac: int
    hit: bool
    critical: bool
    deed: int = 0
    need: Need | None = None  # if the roll fell short
    burn: Burn | None = None

    @property
    def fumbled(self) -> bool:
        return self.face == 1 and self.attempt.hand.fumbles


@dataclass(slots=True)
class Blow:
    """Damage on its way to the armor."""

    amount: int
    how: Args  # its `type`, and whether it is `half` or `double`
    terms: tuple[int | Term, ...] = ()  # what adds up to it, `extra` apart
    extra: int = 0  # from the crit table
    by: str = ""
    swing: Swing | None = None  # if the log has yet to tell it
    dealt: int | None = None  # the GM overrules the result
    stage: Hashable = None

    def taken(self, through: int) -> int:
        return through if self.dealt is None else self.dealt
