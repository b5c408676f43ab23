"""An Umerica combatant's numbers. Characters, monsters and vehicles share one sheet."""

from bisect import bisect_right
from typing import Annotated, Any, Literal

from pydantic import Field

from tracker.core.dice import parse_dice
from tracker.core.items import Items
from tracker.core.limits import MAX_NAME, MAX_NUMBER
from tracker.core.powers import PoweredSheet
from tracker.core.routines import step_of
from tracker.core.scene import is_a_marker
from tracker.core.state import Combatant, Status
from tracker.core.values import Count, DiceText, Name, Number, checked, pick
from tracker.rules.umerica.dice_chain import (
    Die,
    read_action_dice,
    read_deed_die,
    sides_of,
)
from tracker.rules.umerica.items import UNARMED, Piece, Spell, UmericaPower, Weapon

ABILITIES = ("strength", "agility", "stamina", "personality", "intelligence")
# The abilities that can lose a point for good, by dying or by rolling the body.
PHYSICAL = ("strength", "agility", "stamina")
_LOST = {ability: f"lost_{ability}" for ability in PHYSICAL}
_FULL_SCORE = {ability: f"max_{ability}" for ability in ABILITIES}
PRINTED_ARMOR = "armor"  # the piece that stands for a stat block's worn Armor Die
CASTERS = ("wizard", "cleric")
# The lowest score that gives each modifier from -2 to +3.
_MODIFIER_STEPS = (4, 6, 9, 13, 16, 18)


def ability_modifier(score: int) -> int:
    """The modifier of a score: -3 for a 3, 0 for 9 to 12, and +3 for 18."""
    return bisect_right(_MODIFIER_STEPS, score) - 3


def read_caster(text: str) -> str:
    """Reads `wizard` or `cleric`. An elf casts as a wizard."""
    if text.casefold() == "elf":
        return "wizard"
    return pick("caster", text, CASTERS)


Caster = Annotated[Literal["wizard", "cleric"], checked(read_caster)]


class UmericaSheet(PoweredSheet):
    portable = ("pieces", "weapons")

    hp: Count
    max_hp: Annotated[int, Field(ge=1, le=MAX_NUMBER)]
    ref: Number = 0
    fort: Number = 0
    will: Number = 0
    ac: Number | None = None  # a printed AC without its shield; replaces 10 + Reflex
    ac_bonus: Number = 0
    init_mod: Number = 0
    level: Count = 0
    hd: Count = 0
    # The dice that `hp` was rolled on. A copy from the library rolls them again.
    hit_dice: DiceText | None = None
    hit_die: Die | None = None  # what laying on hands heals
    temp_hp: Count = 0
    xp: Count = 0
    strength: Count = 0
    agility: Count = 0
    stamina: Count = 0
    personality: Count = 0
    intelligence: Count = 0
    # The full scores, stored only while drained. Read them through `full_score`.
    max_strength: Count = 0
    max_agility: Count = 0
    max_stamina: Count = 0
    max_personality: Count = 0
    max_intelligence: Count = 0
    # Points lost for good. The printed bonuses still include them: `drain_modifier`.
    lost_strength: Count = 0
    lost_agility: Count = 0
    lost_stamina: Count = 0
    luck: Count = 0
    max_luck: Count = 0  # 0 for those who have no Luck score, such as monsters
    luck_die: Die | None = None
    arms: Count = 2
    halfling: bool = False
    vehicle: bool = False
    caster: Caster | None = None
    spell_check: Number = 0  # without armor
    disapproval: Annotated[int, Field(ge=1, le=MAX_NUMBER)] = 1
    deed: Annotated[str, checked(read_deed_die)] | None = None
    # Under `deed=round`: the last round in which the deed die was rolled, and its face.
    deed_round: Count = 0
    deed_face: Count = 0
    threat: Annotated[int, Field(ge=2, le=20)] = 20
    act: Annotated[str, checked(read_action_dice)] = "1d20"
    crit_die: DiceText = "1d4"
    crit_table: Name | None = None
    # The printed Fumble Die and check penalty, which only plain DCC uses.
    fumble_die: Die = "d4"
    check_penalty: Number = 0
    surprised: bool = False
    dying_until: Count | None = None  # the last round in which healing is in time
    body_rolled: bool = False
    pieces: Items[Piece] = ()
    # The standing order: the names of the pieces to give up first when armor breaks.
    orders: Items[Name] = ()
    weapons: Items[Weapon] = ()
    routine: Items[Name] = ()
    spells: Items[Spell] = ()
    powers: Items[UmericaPower] = ()

    @property
    def status(self) -> Status:
        if self.hp:
            return "ok"
        if self.vehicle:
            return "out"
        if self.dying_until is None:
            return "dead"
        return "dying"

    @property
    def health(self) -> tuple[int, int]:
        return self.hp, self.max_hp

    @property
    def inability(self) -> str:
        return "fainted" if self.max_stamina and not self.stamina else ""

    @property
    def too_weak_to_attack(self) -> str:
        """Why the combatant cannot attack, such as "0 Strength", or "" if they can."""
        if self.max_strength and not self.strength:
            return "0 Strength"
        if self.max_agility and not self.agility:
            return "0 Agility"
        return self.inability

    @property
    def weapon_names(self) -> list[str]:
        return [weapon.name for weapon in self.weapons]

    @property
    def default_weapon(self) -> Weapon:
        return self.weapons[0] if self.weapons else UNARMED

    def weapon_for_action(self, taken: int) -> str:
        return step_of(self.routine, taken) or self.default_weapon.name

    @property
    def action_dice(self) -> tuple[int, ...]:
        return parse_dice(self.act).sides

    @property
    def actions(self) -> int:
        return len(self.action_dice)

    @property
    def tie_break(self) -> tuple[int, ...]:
        """Higher Agility wins a tie in initiative, and then level or hit dice."""
        return self.agility, self.level or self.hd

    @property
    def usual_hit_die(self) -> int:
        """The hit die that is set or printed, or else a d8 (a d4 at level 0)."""
        if self.hit_die:
            return sides_of(self.hit_die)
        if self.hit_dice and (printed := parse_dice(self.hit_dice).sides):
            return abs(printed[0])
        return 8 if self.level else 4

    @property
    def luck_modifier(self) -> int:
        return ability_modifier(self.luck) if self.max_luck else 0

    @property
    def intact(self) -> list[Piece]:
        """The pieces of armor that are not destroyed."""
        return [piece for piece in self.pieces if not piece.destroyed]

    @property
    def shields(self) -> list[Piece]:
        return [piece for piece in self.intact if piece.kind == "shield"]

    @property
    def shield_bonus(self) -> int:
        return sum(shield.ac_bonus for shield in self.shields)

    def why_fixed(self, thing: object) -> str:
        if isinstance(thing, Piece) and thing.natural:
            return f"{thing.name} is natural armor and does not come off"
        return ""

    def name_apart(self, thing: Any, owner: str) -> str:
        is_printed = isinstance(thing, Piece) and thing.printed
        if is_printed and owner and thing.name == PRINTED_ARMOR:
            return f"{owner[: MAX_NAME - 10]} {PRINTED_ARMOR}"
        return ""

    def score(self, ability: str) -> int:
        score: int = self.__dict__[ability]
        return score

    def full_score(self, ability: str) -> int:
        """An ability's score before any drain, or 0 if it was never entered."""
        return max(self.score(ability), self.score(_FULL_SCORE[ability]))

    def lost(self, ability: str) -> int:
        """The points of an ability that are lost for good."""
        return self.score(_LOST[ability]) if ability in _LOST else 0

    def drain_modifier(self, ability: str) -> int:
        """How far drained and lost points have moved an ability's modifier.

        The printed bonuses already include the original modifier, so only the change
        counts. Stamina drained from 13 (+1) to 12 (+0) gives -1.
        """
        lost = self.lost(ability)
        if not lost and not self.__dict__[_FULL_SCORE[ability]]:
            return 0
        printed = self.full_score(ability) + lost
        return ability_modifier(self.score(ability)) - ability_modifier(printed)


def sheet_of(who: Combatant) -> UmericaSheet:
    """A combatant's sheet. Refuses a marker, which has none."""
    if not isinstance(who.sheet, UmericaSheet):
        raise is_a_marker(who)
    return who.sheet
