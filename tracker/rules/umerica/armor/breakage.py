"""Damaging armor. Criticals, low soak rolls and hazards all come here."""

from tracker.core.asks import Choose
from tracker.core.commands import TARGETS, Args, CommandSpec
from tracker.core.events import Changed, fact
from tracker.core.items import need, put
from tracker.core.scene import Rule, Scene
from tracker.core.text import Sentence, say
from tracker.rules.umerica.armor.numbers import armor_class, armor_die, die_name
from tracker.rules.umerica.house_rules import is_classic
from tracker.rules.umerica.piece import Piece
from tracker.rules.umerica.sheet import UmericaSheet

LOSE_ANSWER = {"lose": "the piece that is damaged"}
CRIT_LOSE_ANSWER = {"crit_lose": "the piece that a critical damages"}
_WHAT = "the armor to lose"


def feeble_pieces(sheet: UmericaSheet) -> list[Piece]:
    return [piece for piece in sheet.pieces if piece.feeble and piece.rating]


def _candidates(sheet: UmericaSheet) -> list[Piece]:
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


def _choice(who: str, key: str, sheet: UmericaSheet, candidates: list[Piece]) -> Choose:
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
    candidates = _candidates(sheet)
    if not candidates or is_classic(scene.state):
        # Asked all the same, so that a piece named for it is refused.
        yield Choose(key, who, _WHAT, options={}, default="")
        return False
    chosen = yield _choice(who, key, sheet, candidates)

    piece = need(sheet.pieces, chosen, who)
    left = max(0, piece.rating - 1)
    worn = piece.worn_to(left, destroyed=not left)
    yield Changed(who=who, fields={"pieces": put(sheet.pieces, worn)})
    yield fact(kind="armor", who=who, by=by)
    if worn.destroyed:
        yield fact(kind="broken", who=who, by=by, what=piece.name)
    yield lambda: _told(scene, who, sheet, piece, joins)
    return True


def _told(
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
