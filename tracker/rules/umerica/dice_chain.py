"""The dice chain, from d3 to d30. A bonus or a penalty may move a die along it.

One step up from a d8 is a d10, and one step down from a d20 is a d16.
"""

from typing import Annotated

from tracker.core.dice import parse_dice
from tracker.core.errors import Refusal, quoted
from tracker.core.values import checked

CHAIN = (3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 30)
_SPELLED = ", ".join(f"d{sides}" for sides in CHAIN)


def sides_at(step: int) -> int:
    """The sides of the die at a step: 1 is a d3, and 13 or more a d30."""
    return CHAIN[min(max(step, 1), len(CHAIN)) - 1]


def sides_of(die: str) -> int:
    """The sides of a die as a sheet holds it: "d6" gives 6."""
    return parse_dice(die).sides[0]


def step_of(sides: int) -> int:
    """The place of a die on the chain: a d6 is step 4."""
    return CHAIN.index(sides) + 1


def shifted(sides: int, steps: int) -> int:
    """The die that lies `steps` up the chain, or down it if `steps` is negative."""
    return sides_at(step_of(sides) + steps)


def read_die(text: str) -> str:
    """Reads one die of the chain, such as `d6`."""
    dice = parse_dice(text)
    if len(dice.sides) != 1 or dice.modifier or dice.sides[0] not in CHAIN:
        raise Refusal(f"{quoted(text)} is not a die of the chain: {_SPELLED}")
    return dice.name


def read_deed_die(text: str) -> str:
    """Reads one die of the chain with an optional modifier, such as `d10+1`."""
    dice = parse_dice(text)
    if not dice.sides or not dice.modifier:
        return read_die(text)
    return f"{read_die(dice.name)}{dice.modifier:+}"


def read_action_dice(text: str) -> str:
    """Reads one die for each action: `2d20` and `1d20+1d14` are two actions each."""
    dice = parse_dice(text)
    on_the_chain = all(sides in CHAIN for sides in dice.sides)
    if not dice.sides or dice.modifier or not on_the_chain:
        raise Refusal(f"{quoted(text)} is not action dice: try 1d20, 2d20 or 1d20+1d14")
    return str(dice)


Die = Annotated[str, checked(read_die)]
