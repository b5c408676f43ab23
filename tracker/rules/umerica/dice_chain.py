"""x"""

from typing import Annotated

from tracker.core.dice import parse_dice
from tracker.core.errors import Refusal, quoted
from tracker.core.values import checked

CHAIN = (3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 30)
_SPELLED = ", ".join(f"d{sides}" for sides in CHAIN)


def sides_at(step: int) -> int:
    """Step 1 is a d3. The chain stops at its ends."""
    return CHAIN[min(max(step, 1), len(CHAIN)) - 1]


def sides_of(die: str) -> int:
    return parse_dice(die).sides[0]


def step_of(sides: int) -> int:
    return CHAIN.index(sides) + 1


def shifted(sides: int, steps: int) -> int:
    return sides_at(step_of(sides) + steps)


def read_die(text: str) -> str:
    """One die of the chain, as `d6`."""
    dice = parse_dice(text)
    if len(dice.sides) != 1 or dice.modifier or dice.sides[0] not in CHAIN:
        raise Refusal(f"{quoted(text)} is not a die of the chain: {_SPELLED}")
    return dice.name


def read_deed_die(text: str) -> str:
    """One die of the chain and any modifier, as `d10+1`."""
    dice = parse_dice(text)
    if not dice.sides or not dice.modifier:
        return read_die(text)
    return f"{read_die(dice.name)}{dice.modifier:+}"


def read_action_dice(text: str) -> str:
    dice = parse_dice(text)
    on_the_chain = all(sides in CHAIN for sides in dice.sides)
    if not dice.sides or dice.modifier or not on_the_chain:
        raise Refusal(f"{quoted(text)} is not action dice: try 1d20, 2d20 or 1d20+1d14")
    return str(dice)


Die = Annotated[str, checked(read_die)]
