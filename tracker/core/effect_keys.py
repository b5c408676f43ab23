"""Part of the d20 kit: effect keys for attacks, damage, AC and saves.

A game lists those that it uses in `effect_keys`, and its rules add them in with
`modifiers.terms`. A key that is listed as `with_dice(ATTACK)` may also be dice, as in
`attack=1d4`, which the rule rolls with `dice_terms`.
"""

from dataclasses import replace

from tracker.core.asks import Roll
from tracker.core.commands import Param, number
from tracker.core.dice import parse_dice
from tracker.core.modifiers import Term, terms
from tracker.core.scene import Rule
from tracker.core.state import Combatant
from tracker.core.values import read_dice, read_number

ATTACK = number("attack", "added to the bearer's attacks", label="Attack")
DAMAGE = number("damage", "added to the bearer's damage", label="Damage")
AC = number("ac", "added to the bearer's AC", label="AC")
SAVES = number("saves", "added to the bearer's saves", label="Saves")

# The answers of a command whose rule calls `dice_terms`.
SAVE_BONUS = {"bonus": "an effect's dice, added to the roll"}
ATTACK_BONUSES = {**SAVE_BONUS, "dmg_bonus": "an effect's dice, added to the damage"}


def _read_bonus(text: str) -> int | str:
    return read_dice(text) if "d" in text.casefold() else read_number(text)


def with_dice(key: Param) -> Param:
    return replace(key, read=_read_bonus, help=f"{key.help}: a number or dice")


def dice_terms(
    who: Combatant, key: str, unless: str = "", *, twice: bool = False
) -> Rule[tuple[Term, ...]]:
    """Rolls each effect on `who` that has dice under `key`. Call it before the d20.

    An effect that has the key `unless` is left out. `twice` doubles the dice.
    """
    rolled = []
    answer = "dmg_bonus" if key == DAMAGE.name else "bonus"
    for effect in who.conditions:
        text = effect.get(key)
        if isinstance(text, str) and effect.get(unless) is None:
            dice = parse_dice(text).twice_over() if twice else parse_dice(text)
            roller = "" if effect.hidden else who.label  # no player may see it rolled
            what = f"for {effect.name}"
            shown = yield Roll(
                answer, roller, dice, what, dice.modifier, automatic=effect.hidden
            )
            rolled.append(Term(shown + dice.modifier, effect.name, effect.hidden))
    return tuple(rolled)


def all_terms(who: Combatant, key: str, twice: bool = False) -> Rule[tuple[Term, ...]]:
    """All that effects add under `key`: their numbers, and then their dice."""
    if not who.conditions:
        return ()
    return terms(who, key) + (yield from dice_terms(who, key, twice=twice))
