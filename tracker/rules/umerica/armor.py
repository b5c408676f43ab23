"""The numbers that follow from what someone wears, and damage to armor.

The ratings of all pieces add up to a step on the dice chain, which is the Armor Die.
Ratings that total 6 give a d8 Armor Die, a d7 Fumble Die and a check penalty of -4.
Worn armor adds nothing to AC.
"""

from typing import NamedTuple

from tracker.core.asks import Choose
from tracker.core.commands import TARGETS, Args, CommandSpec
from tracker.core.events import Changed, Fact
from tracker.core.items import find, need, put
from tracker.core.pack import what_changes
from tracker.core.scene import Rule, Scene
from tracker.core.state import State
from tracker.core.text import Line, line, say
from tracker.rules.umerica.dice_chain import sides_at, sides_of, step_of
from tracker.rules.umerica.items import Piece
from tracker.rules.umerica.options import house_rule, is_classic
from tracker.rules.umerica.sheet import UmericaSheet

_BARE_AC = 10
_LAST_MOBILE_STEP = step_of(20)


class Burden(NamedTuple):
    """What armor costs its wearer. A Fumble Die past d20 immobilizes them."""

    fumble_die: int
    check_penalty: int
    immobilized: bool


def ac_parts(sheet: UmericaSheet) -> list[tuple[int, str]]:
    """The named parts of AC, such as (10, ""), (2, "Ref") and (1, "shield")."""
    if sheet.ac is None:
        base = [(_BARE_AC, ""), (sheet.ref, "Ref")]
    else:
        base = [(sheet.ac, "printed")]
    base.append((sheet.drain_modifier("agility"), "Agi"))
    special = sum(piece.ac_bonus for piece in sheet.intact if piece.kind != "shield")
    return [*base, (sheet.shield_bonus, "shield"), (special + sheet.ac_bonus, "bonus")]


def armor_class(sheet: UmericaSheet) -> int:
    """AC before effects: 10 + Reflex, or the printed AC, plus shields and bonuses.

    The result is the sum of `ac_parts`, worked out directly for the simulator's sake.
    """
    total = _BARE_AC + sheet.ref if sheet.ac is None else sheet.ac
    for piece in sheet.pieces:
        if not piece.destroyed:
            total += piece.ac_bonus
    if sheet.max_agility or sheet.lost_agility:
        total += sheet.drain_modifier("agility")
    return total + sheet.ac_bonus


def armor_die(state: State, sheet: UmericaSheet) -> int | None:
    """The sides of the Armor Die, or None for someone who has none."""
    steps = sum([piece.rating for piece in sheet.pieces])
    if not steps or is_classic(state):
        return None
    return sides_at(steps)


def flat_soak(state: State, sheet: UmericaSheet) -> int:
    """The damage that special pieces soak on top of the Armor Die."""
    soak = sum([piece.soak for piece in sheet.pieces if not piece.destroyed])
    return soak if soak and not is_classic(state) else 0


def is_stacking(sheet: UmericaSheet) -> bool:
    """Whether the combatant has natural armor, on which other pieces cost double."""
    return any(
        piece.natural and not piece.no_stack and piece.fumble is None
        for piece in sheet.intact
    )


def _steps(pieces: list[Piece]) -> int:
    return sum(piece.rating for piece in pieces)


def _how_many(pieces: list[Piece], kind: str) -> int:
    return sum(piece.kind == kind for piece in pieces)


def _stacked_parts(state: State, pieces: list[Piece]) -> list[tuple[int, str]]:
    """The fumble steps of pieces that are stacked on natural armor.

    The best natural piece costs its rating less one. Every other step of rating, and
    each ablative, costs two: a hide of 2 under a vest of 1 costs 3. Pieces marked
    `no_stack` are not doubled.
    """
    stacked = [piece for piece in pieces if not piece.no_stack]
    exempt = [piece for piece in pieces if piece.no_stack]
    best_natural = max(piece.rating for piece in stacked if piece.natural)
    ablatives = _how_many(stacked, "ablative")
    if house_rule(state, "stacked_ablatives") == "pair":
        ablatives //= 2
    return [
        (best_natural - 1, "natural"),
        (2 * (_steps(stacked) - best_natural), "stacked"),
        (2 * ablatives, "ablatives"),
        (_steps(exempt) + _how_many(exempt, "ablative") // 2, "unstacked"),
    ]


def fumble_parts(state: State, sheet: UmericaSheet) -> list[tuple[int, str]]:
    """The named steps that add up to the Fumble Die's place on the dice chain.

    The Fumble Die is one step below the Armor Die, plus a step for each shield and for
    every two ablatives.
    """
    # A special piece with its own fumble steps costs those and nothing else.
    intact = sheet.intact
    special = sum(piece.fumble or 0 for piece in intact)
    ordinary = [piece for piece in intact if piece.fumble is None]
    if is_stacking(sheet):
        worn = _stacked_parts(state, ordinary)
    else:
        steps = _steps(ordinary)
        pairs = _how_many(ordinary, "ablative") // 2
        worn = [(steps, "armor"), (-min(1, steps), ""), (pairs, "ablatives")]
    return [*worn, (_how_many(ordinary, "shield"), "shield"), (special, "special")]


def burden(state: State, sheet: UmericaSheet) -> Burden:
    """The Fumble Die and check penalty: from the pieces, or as printed in plain DCC."""
    if is_classic(state):
        return Burden(sides_of(sheet.fumble_die), sheet.check_penalty, False)
    steps = sum(amount for amount, _ in fumble_parts(state, sheet))
    floor = step_of(sides_of(house_rule(state, "min_fumble")))
    return Burden(
        fumble_die=sides_at(max(steps, floor)),
        check_penalty=min(0, 1 - steps),
        immobilized=steps > _LAST_MOBILE_STEP,
    )


def die_name(sides: int | None) -> str:
    return f"d{sides}" if sides else "none"


def armor_numbers(state: State, sheet: UmericaSheet) -> dict[str, str]:
    """The Armor Die, AC, Fumble Die and check penalty as text, by their names."""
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
    """The rated pieces that may lose a step. Feeble ones must go before any other."""
    rated = [piece for piece in sheet.pieces if piece.rating and not piece.impervious]
    return [piece for piece in rated if piece.feeble] or rated


def _spare_pieces(sheet: UmericaSheet) -> list[Piece]:
    """The ablatives and shields that may be given up in place of a rated piece."""
    return [x for x in sheet.intact if x.kind != "rated" and not x.impervious]


def next_to_break(sheet: UmericaSheet) -> Piece | None:
    """The piece that is damaged next unless the defender picks another, if any can be.

    That is the first legal piece of their standing order, or else an ablative, or else
    the weakest piece.
    """
    candidates = _breakable_pieces(sheet)
    if not candidates:
        return None
    spare = _spare_pieces(sheet)
    weakest = min(candidates, key=lambda piece: piece.rating)
    default = next((piece for piece in spare if piece.kind == "ablative"), weakest)
    for name in reversed(sheet.orders):
        default = find((*candidates, *spare), name) or default
    return default


def _why_barred(piece: Piece) -> str:
    if piece.destroyed:
        return "it is already destroyed"
    return "it is impervious" if piece.impervious else "feeble armor breaks first"


def _cost(piece: Piece) -> str:
    if piece.kind == "rated":
        return f"{piece.rating}→{piece.rating - 1}"
    return piece.kind


def _broken(sheet: UmericaSheet, name: str) -> tuple[Piece, ...]:
    """The pieces after one has lost a step, or has been given up."""
    piece = need(sheet.pieces, name, "the defender")
    left = max(0, piece.rating - 1)
    return put(sheet.pieces, piece.worn_to(left, destroyed=not left))


def _ask_which_piece(
    scene: Scene[UmericaSheet], who: str, key: str, default: Piece
) -> Choose:
    state = scene.state
    sheet = scene.sheet(who)
    legal = (*_breakable_pieces(sheet), *_spare_pieces(sheet))
    options = {piece.name: _cost(piece) for piece in legal}
    barred = {x.name: _why_barred(x) for x in sheet.pieces if x.name not in options}

    def outcome(name: str) -> str:
        after = sheet.but(pieces=_broken(sheet, name))
        return what_changes(scene.system, state, sheet, after)

    return Choose(key, who, _WHAT, options, default.name, barred, outcome=outcome)


def damage_armor(
    scene: Scene[UmericaSheet], who: str, key: str, by: str = "", *, joins: bool = True
) -> Rule[bool]:
    """Damages one piece, after a critical, a low soak roll or a hazard.

    The defender picks a rated piece to lose a step, or gives up an ablative or a shield
    instead. Returns False if no rated piece can break, and then nothing is given up.
    """
    sheet = scene.sheet(who)
    default = next_to_break(sheet)
    if not default or is_classic(scene.state):
        # An ask with no options refuses a typed answer such as `lose=vest`.
        yield Choose(key, who, _WHAT, options={}, default="")
        return False
    chosen = yield _ask_which_piece(scene, who, key, default)

    piece = need(sheet.pieces, chosen, who)
    yield Changed(who=who, fields={"pieces": _broken(sheet, chosen)})
    yield Fact(kind="armor", who=who, by=by)
    if piece.rating <= 1:
        yield Fact(kind="broken", who=who, by=by, what=piece.name)
    yield lambda: say(*_loss_words(scene, who, sheet, piece), joins=joins)
    return True


def _loss_words(
    scene: Scene[UmericaSheet], who: str, before: UmericaSheet, piece: Piece
) -> Line:
    """Lost armor in words: `Meg loses a step of vest (2→1), Armor d5→d4.`"""
    old = armor_numbers(scene.state, before)
    new = armor_numbers(scene.state, scene.sheet(who))
    fate, numbers = f" loses {piece.name}", ""
    if piece.rating > 1:
        fate, numbers = f" loses a step of {piece.name}", f" ({_cost(piece)})"
    for name in ("Armor", "AC"):
        if old[name] != new[name]:
            numbers += f", {name} {old[name]}→{new[name]}"
    return line(scene.name(who), fate, scene.secret(numbers, who), ".")


def _corrode(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    for target in args["targets"]:
        damaged = yield from damage_armor(scene, target, "lose", joins=False)
        if not damaged:
            yield say(scene.name(target), " has no armor that can be damaged.")


CORRODE = CommandSpec(
    "corrode",
    "Damage armor directly, as acid does",
    params=(TARGETS,),
    rule=_corrode,
    answers=LOSE_ANSWER,
    example="corrode Meg",
)
