"""The numbers that follow from what someone wears."""

from typing import NamedTuple

from tracker.core.state import State
from tracker.core.system import HouseRule
from tracker.rules.umerica.chain import sides_at, sides_of, step_of
from tracker.rules.umerica.piece import Piece
from tracker.rules.umerica.sheet import UmericaSheet

HOUSE_RULES = {
    "armor": HouseRule("piecemeal armor, or plain DCC", ("piecemeal", "classic")),
    "min_fumble": HouseRule("the smallest Fumble Die", ("d3", "d4")),
    "stacked_ablatives": HouseRule(
        "on natural armor, each costs 2 fumble steps or each pair does",
        ("each", "pair"),
    ),
}
_LAST_MOBILE_STEP = step_of(20)


def house_rule(state: State, key: str) -> str:
    return HOUSE_RULES[key].value(state.rules.get(key))


def is_classic(state: State) -> bool:
    return state.rules.get("armor") == "classic"


class Burden(NamedTuple):
    fumble_die: int
    check_penalty: int
    immobilized: bool


def ac_parts(sheet: UmericaSheet) -> list[tuple[int, str]]:
    """What adds up to AC, each part with its name."""
    base = (
        [(10, ""), (sheet.ref, "Ref")] if sheet.ac is None else [(sheet.ac, "printed")]
    )
    shields = others = 0
    for piece in sheet.pieces:
        if not piece.destroyed:
            if piece.kind == "shield":
                shields += piece.ac_bonus
            else:
                others += piece.ac_bonus
    return [*base, (shields, "shield"), (others + sheet.ac_bonus, "bonus")]


def armor_class(sheet: UmericaSheet) -> int:
    return sum([amount for amount, _ in ac_parts(sheet)])


def armor_die(state: State, sheet: UmericaSheet) -> int | None:
    steps = sum([piece.rating for piece in sheet.pieces])
    return sides_at(steps) if steps and not is_classic(state) else None


def flat_soak(state: State, sheet: UmericaSheet) -> int:
    soak = sum([piece.soak for piece in sheet.pieces if not piece.destroyed])
    return soak if soak and not is_classic(state) else 0


def is_stacking(sheet: UmericaSheet) -> bool:
    return any(
        piece.natural and not piece.no_stack and piece.fumble is None
        for piece in sheet.intact
    )


def _steps_and_ablatives(pieces: list[Piece]) -> tuple[int, int]:
    return sum(piece.rating for piece in pieces), sum(
        piece.kind == "ablative" for piece in pieces
    )


def fumble_steps(state: State, sheet: UmericaSheet) -> int:
    # A special piece with its own fumble steps costs those and nothing else.
    ordinary = [piece for piece in sheet.intact if piece.fumble is None]
    fixed = sum(piece.fumble or 0 for piece in sheet.intact) + sum(
        piece.kind == "shield" for piece in ordinary
    )
    if not is_stacking(sheet):
        steps, ablatives = _steps_and_ablatives(ordinary)
        return max(0, steps - 1) + ablatives // 2 + fixed
    stacked = [piece for piece in ordinary if not piece.no_stack]
    best = max(piece.rating for piece in stacked if piece.natural)
    steps, ablatives = _steps_and_ablatives(stacked)
    free_steps, free_ablatives = _steps_and_ablatives(
        [piece for piece in ordinary if piece.no_stack]
    )
    if house_rule(state, "stacked_ablatives") == "pair":
        ablatives //= 2
    return (
        (best - 1)
        + 2 * (steps - best)
        + 2 * ablatives
        + free_steps
        + free_ablatives // 2
        + fixed
    )


def burden(state: State, sheet: UmericaSheet) -> Burden:
    if is_classic(state):
        return Burden(sides_of(sheet.fumble_die), sheet.check_penalty, False)
    steps = fumble_steps(state, sheet)
    floor = step_of(sides_of(house_rule(state, "min_fumble")))
    return Burden(
        sides_at(max(steps, floor)), min(0, 1 - steps), steps > _LAST_MOBILE_STEP
    )


def die_name(sides: int | None) -> str:
    return f"d{sides}" if sides else "none"


def readings(state: State, sheet: UmericaSheet) -> dict[str, str]:
    """The derived numbers by name, for saying what a change of armor did."""
    load = burden(state, sheet)
    return {
        "Armor": die_name(armor_die(state, sheet)),
        "AC": str(armor_class(sheet)),
        "Fumble": die_name(load.fumble_die),
        "check": str(load.check_penalty),
    }
