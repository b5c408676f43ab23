"""Amounts of damage or healing, which may be a number or dice."""

from typing import Any

from tracker.core.asks import Amount, Roll
from tracker.core.commands import word
from tracker.core.dice import Dice, parse_dice
from tracker.core.errors import Refusal
from tracker.core.scene import Rule
from tracker.core.text import say, summed


def read_amount(text: str) -> str:
    """Reads `7` or `2d6+1`, and returns it in its standard spelling."""
    dice = parse_dice(text)
    if not dice.sides and dice.modifier < 0:
        raise Refusal(f"the amount cannot be negative: give {-dice.modifier}")
    return str(dice)


AMOUNT = word("amount", "a number or dice", read_amount)
ROLLED_AMOUNT = {"roll": "the dice, when the amount is dice"}


def roll_dice(key: str, who: str, text: str, what: str, **more: Any) -> Rule[int]:
    """The total of `2d6+1`, or the number `3` with no roll. `more` goes to `Roll`."""
    dice = parse_dice(text)
    if not dice.sides:
        return dice.modifier
    shown: int = yield Roll(key, who, dice, what, dice.modifier, **more)
    return shown + dice.modifier


def roll_amount(
    text: str, key: str, who: str = "", what: str = "the amount"
) -> Rule[int]:
    """Returns the number in `text`, or rolls its dice under `key`. Never below 0."""
    dice = parse_dice(text)
    if not dice.sides:
        return max(0, dice.modifier)
    shown: int = yield Roll(key, who, dice, what, dice.modifier)
    yield lambda: say(f"{dice}: {summed(shown, dice.modifier)}.", gm=True)
    return max(0, shown + dice.modifier)


def ask_amount(ask: Amount) -> Rule[int]:
    """Asks for an `Amount` that allows dice, and rolls any as `KEY_roll`."""
    answer: int | Dice = yield ask
    if isinstance(answer, int):
        return answer
    return (yield from roll_amount(str(answer), f"{ask.key}_roll", ask.who, ask.what))
