"""The units in which a rider's effect lasts."""

from typing import Literal, get_args

TimeUnit = Literal["rounds", "minutes", "turns", "hours", "days"]
TIME_UNITS: tuple[TimeUnit, ...] = get_args(TimeUnit)

# A round is ten seconds. The longer units outlast a fight, so they are not counted.
ROUNDS_IN = {"rounds": 1, "minutes": 6}


def in_words(amount: str, unit: TimeUnit) -> str:
    return f"{amount} {unit.removesuffix('s') if amount == '1' else unit}"
