"""JOINED: say what this module is."""

from typing import NamedTuple

from tracker.core.asks import Choose
from tracker.core.commands import TARGETS, Args, CommandSpec
from tracker.core.events import Changed, Fact
from tracker.core.items import need, put
from tracker.core.scene import Rule, Scene
from tracker.core.state import State
from tracker.core.text import Sentence, say
from tracker.rules.umerica.dice_chain import sides_at, sides_of, step_of
from tracker.rules.umerica.items import Piece
from tracker.rules.umerica.options import house_rule, is_classic
from tracker.rules.umerica.sheet import UmericaSheet

BARE_AC = 10
_LAST_MOBILE_STEP = step_of(20)


class Burden(NamedTuple):
    fumble_die: int
    check_penalty: int
    immobilized: bool


def ac_parts(sheet: UmericaSheet) -> list[tuple[int, str]]:
    """What adds up to AC, each part with its name."""
    if sheet.ac is None:
        base = [(BARE_AC, ""), (sheet.ref, "Ref")]
    else:
        base = [(sheet.ac, "printed")]
    base.append((sheet.drain_modifier("agility"), "Agi"))
    special = sum(piece.ac_bonus for piece in sheet.intact if piece.kind != "shield")
    return [*base, (sheet.shield_bonus, "shield"), (special + sheet.ac_bonus, "bonus")]


def armor_class(sheet: UmericaSheet) -> int:
    """The sum of `ac_parts`, without naming them: every attack asks."""
    total = BARE_AC + sheet.ref if sheet.ac is None else sheet.ac
    for piece in sheet.pieces:
        if not piece.destroyed:
            total += piece.ac_bonus
    if sheet.max_agility or sheet.lost_agility:
        total += sheet.drain_modifier("agility")
    return total + sheet.ac_bonus


def armor_die(state: State, sheet: UmericaSheet) -> int | None:
    steps = sum(piece.rating for piece in sheet.pieces)
    if not steps or is_classic(state):
        return None
    return sides_at(steps)


def flat_soak(state: State, sheet: UmericaSheet) -> int:
    soak = sum(piece.soak for piece in sheet.intact)
    return soak if soak and not is_classic(state) else 0


def is_stacking(sheet: UmericaSheet) -> bool:
    return any(
        piece.natural and not piece.no_stack and piece.fumble is None
        for piece in sheet.intact
    )


def _steps(pieces: list[Piece]) -> int:
    return sum(piece.rating for piece in pieces)


def _how_many(pieces: list[Piece], kind: str) -> int:
    return sum(piece.kind == kind for piece in pieces)


def _stacked_steps(state: State, pieces: list[Piece]) -> int:
    """On natural armor all else costs double, but for what is exempt."""
    stacked = [piece for piece in pieces if not piece.no_stack]
    exempt = [piece for piece in pieces if piece.no_stack]
    best_natural = max(piece.rating for piece in stacked if piece.natural)
    ablatives = _how_many(stacked, "ablative")
    if house_rule(state, "stacked_ablatives") == "pair":
        ablatives //= 2
    doubled = _steps(stacked) - best_natural + ablatives
    single = _steps(exempt) + _how_many(exempt, "ablative") // 2
    return (best_natural - 1) + 2 * doubled + single


def fumble_steps(state: State, sheet: UmericaSheet) -> int:
    # A special piece with its own fumble steps costs those and nothing else.
    intact = sheet.intact
    special = sum(piece.fumble or 0 for piece in intact)
    ordinary = [piece for piece in intact if piece.fumble is None]
    if is_stacking(sheet):
        worn = _stacked_steps(state, ordinary)
    else:
        worn = max(0, _steps(ordinary) - 1) + _how_many(ordinary, "ablative") // 2
    return worn + _how_many(ordinary, "shield") + special


def burden(state: State, sheet: UmericaSheet) -> Burden:
    if is_classic(state):
        return Burden(
            fumble_die=sides_of(sheet.fumble_die),
            check_penalty=sheet.check_penalty,
            immobilized=False,
        )
    steps = fumble_steps(state, sheet)
    floor = step_of(sides_of(house_rule(state, "min_fumble")))
    return Burden(
        fumble_die=sides_at(max(steps, floor)),
        check_penalty=min(0, 1 - steps),
        immobilized=steps > _LAST_MOBILE_STEP,
    )


def die_name(sides: int | None) -> str:
    return f"d{sides}" if sides else "none"


def armor_numbers(state: State, sheet: UmericaSheet) -> dict[str, str]:
    """The derived numbers by name, for saying what a change of armor did."""
    load = burden(state, sheet)
    return {
        "Armor": die_name(armor_die(state, sheet)),
        "AC": str(armor_class(sheet)),
        "Fumble": die_name(load.fumble_die),
        "check": str(load.check_penalty),
    }


LOSE_ANSWER = {"lose": "the piece that is damaged"}
CRIT_LOSE_ANSWER = {"crit_lose": "the piece that a critical damages"}
_WHAT = "the armor to lose"


def feeble_pieces(sheet: UmericaSheet) -> list[Piece]:
    return [piece for piece in sheet.pieces if piece.feeble and piece.rating]


def _breakable_pieces(sheet: UmericaSheet) -> list[Piece]:
    if feeble := feeble_pieces(sheet):
        return feeble
    return [piece for piece in sheet.pieces if piece.rating and not piece.impervious]


def _why_barred(piece: Piece) -> str:
    if piece.destroyed:
        return "it is already destroyed"
    if piece.impervious:
        return "it is impervious"
    return "feeble armor breaks first"


def _cost(piece: Piece) -> str:
    if piece.kind == "rated":
        return f"{piece.rating}→{piece.rating - 1}"
    return piece.kind


def _ask_which_piece(
    who: str, key: str, sheet: UmericaSheet, candidates: list[Piece]
) -> Choose:
    spare = [
        piece
        for piece in sheet.intact
        if piece.kind != "rated" and not piece.impervious
    ]
    weakest = min(candidates, key=lambda piece: piece.rating)
    default = next((piece for piece in spare if piece.kind == "ablative"), weakest)
    options = {piece.name: _cost(piece) for piece in (*candidates, *spare)}
    barred = {
        piece.name: _why_barred(piece)
        for piece in sheet.pieces
        if piece.name not in options
    }
    return Choose(key, who, _WHAT, options, default=default.name, barred=barred)


def damage_armor(
    scene: Scene[UmericaSheet], who: str, key: str, by: str = "", *, joins: bool = True
) -> Rule[bool]:
    """The defender loses a step or gives something up. False if nothing can break."""
    sheet = scene.sheet(who)
    candidates = _breakable_pieces(sheet)
    if not candidates or is_classic(scene.state):
        # Asked all the same, so that a piece named for it is refused.
        yield Choose(key, who, _WHAT, options={}, default="")
        return False
    chosen = yield _ask_which_piece(who, key, sheet, candidates)

    piece = need(sheet.pieces, chosen, who)
    left = max(0, piece.rating - 1)
    worn = piece.worn_to(left, destroyed=not left)
    yield Changed(who=who, fields={"pieces": put(sheet.pieces, worn)})
    yield Fact(kind="armor", who=who, by=by)
    if worn.destroyed:
        yield Fact(kind="broken", who=who, by=by, what=piece.name)
    yield lambda: _armor_loss_sentence(scene, who, sheet, piece, joins)
    return True


def _armor_loss_sentence(
    scene: Scene[UmericaSheet],
    who: str,
    before: UmericaSheet,
    piece: Piece,
    joins: bool,
) -> Sentence:
    after = scene.sheet(who)
    destroyed = need(after.pieces, piece.name, who).destroyed
    if destroyed:
        fate = f" loses {piece.name}"
        numbers = ""
    else:
        fate = f" loses a step of {piece.name}"
        numbers = f" ({_cost(piece)})"
    old_die = armor_die(scene.state, before)
    new_die = armor_die(scene.state, after)
    if old_die != new_die:
        numbers += f", Armor {die_name(old_die)}→{die_name(new_die)}"
    if destroyed and piece.ac_bonus:
        numbers += f", AC {armor_class(before)}→{armor_class(after)}"
    return say(scene.name(who), fate, scene.secret(numbers, who), ".", joins=joins)


def corrode(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    for target in args["targets"]:
        damaged = yield from damage_armor(scene, target, "lose", joins=False)
        if not damaged:
            yield say(scene.name(target), " has no armor that can be damaged.")


CORRODE = CommandSpec(
    "corrode",
    "A hazard damages armor",
    params=(TARGETS,),
    rule=corrode,
    answers=LOSE_ANSWER,
    example="corrode Meg",
)
