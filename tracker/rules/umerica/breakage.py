"""Damaging armor. Criticals, low soak rolls and hazards all come here."""

from tracker.core.asks import Choose
from tracker.core.events import Changed, Fact
from tracker.core.items import need, put
from tracker.core.scene import Rule, Scene
from tracker.core.text import Sentence, say
from tracker.rules.umerica.armor import armor_class, armor_die, die_name, is_classic
from tracker.rules.umerica.piece import Piece
from tracker.rules.umerica.sheet import UmericaSheet


def feeble_pieces(sheet: UmericaSheet) -> list[Piece]:
    return [piece for piece in sheet.pieces if piece.feeble and piece.rating]


def _candidates(sheet: UmericaSheet) -> list[Piece]:
    return feeble_pieces(sheet) or [
        piece for piece in sheet.pieces if piece.rating and not piece.impervious
    ]


def _why_barred(piece: Piece) -> str:
    if piece.destroyed:
        return "it is already destroyed"
    return "it is impervious" if piece.impervious else "feeble armor breaks first"


def _cost(piece: Piece) -> str:
    return f"{piece.rating}→{piece.rating - 1}" if piece.kind == "rated" else piece.kind


def damage_armor(
    scene: Scene[UmericaSheet], who: str, key: str, by: str = "", *, joins: bool = True
) -> Rule[bool]:
    """The defender loses a step or gives something up. False if there was nothing to damage."""
    sheet = scene.sheet(who)
    candidates = [] if is_classic(scene.state) else _candidates(sheet)
    if not candidates:
        yield Choose(key, who, "the armor to lose", {}, "")
        return False
    spare = [
        piece
        for piece in sheet.intact
        if piece.kind != "rated" and not piece.impervious
    ]
    ablatives = [piece for piece in spare if piece.kind == "ablative"]
    default = (
        ablatives[0] if ablatives else min(candidates, key=lambda piece: piece.rating)
    )
    options = {piece.name: _cost(piece) for piece in (*candidates, *spare)}
    barred = {
        piece.name: _why_barred(piece)
        for piece in sheet.pieces
        if piece.name not in options
    }
    chosen = yield Choose(key, who, "the armor to lose", options, default.name, barred)

    piece = need(sheet.pieces, chosen, who)
    left = max(0, piece.rating - 1)
    yield Changed(
        who=who,
        fields={"pieces": put(sheet.pieces, piece.worn_to(left, destroyed=not left))},
    )
    yield Fact(kind="armor", who=who, by=by)
    if not left:
        yield Fact(kind="broken", who=who, by=by)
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
    effects = "" if destroyed else f" ({_cost(piece)})"
    if (old := armor_die(scene.state, before)) != (
        new := armor_die(scene.state, after)
    ):
        effects += f", Armor {die_name(old)}→{die_name(new)}"
    if piece.ac_bonus and destroyed:
        effects += f", AC {armor_class(before)}→{armor_class(after)}"
    fate = f" loses {'' if destroyed else 'a step of '}{piece.name}"
    return say(scene.name(who), fate, scene.secret(effects, who), ".", joins=joins)
