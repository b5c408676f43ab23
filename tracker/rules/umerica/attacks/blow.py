"""What an attack has come to so far: the roll to hit, then the damage."""

from dataclasses import dataclass

from tracker.rules.umerica.weapon import Weapon

DEED_SUCCEEDS = 3


@dataclass(slots=True)
class Swing:
    """The attack roll."""

    attacker: str
    target: str
    weapon: Weapon
    face: int
    bonuses: tuple[int, ...]
    ac: int
    hit: bool
    critical: bool
    deed: int = 0
    burned: int = 0  # points of Luck
    offer: int = 0  # the points that would turn a miss

    @property
    def fumbled(self) -> bool:
        return self.face == 1


@dataclass(slots=True)
class Blow:
    """Damage on its way to the armor."""

    amount: int
    terms: tuple[int, ...] = ()  # what adds up to it, `extra` apart
    extra: int = 0  # from the crit table
    by: str = ""
    swing: Swing | None = None  # if the log has yet to tell it
    dealt: int | None = None  # the GM overrules the result

    def taken(self, through: int) -> int:
        return through if self.dealt is None else self.dealt
