"""Mending armor."""

from tracker.core.commands import Args, CommandSpec, word
from tracker.core.errors import Refusal
from tracker.core.items import find, need, put
from tracker.core.scene import Rule, Scene
from tracker.core.state import State
from tracker.core.values import between
from tracker.rules.umerica.armor.wearing import change_armor
from tracker.rules.umerica.params import SEVERAL, labels_in
from tracker.rules.umerica.piece import Piece
from tracker.rules.umerica.sheet import UmericaSheet, sheet_of


def _damaged(sheet: UmericaSheet, name: str | None) -> list[Piece]:
    named = [find(sheet.pieces, name)] if name else sheet.pieces
    return [piece for piece in named if piece and piece.damaged]


def _mend(
    scene: Scene[UmericaSheet], who: str, damaged: list[Piece], steps: int | None
) -> Rule[None]:
    pieces = scene.sheet(who).pieces
    told = []
    for piece in damaged:
        rating = min(piece.max_rating, piece.rating + (steps or piece.max_rating))
        pieces = put(pieces, piece.worn_to(rating))
        change = f" {piece.rating}→{rating}" if piece.kind == "rated" else ""
        told.append(piece.name + change)
    yield from change_armor(scene, who, pieces, f" repairs {', '.join(told)}")


def repair(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    wearers = labels_in(args["who"])
    name = args.get("piece")
    if name and len(wearers) == 1:
        need(scene.sheet(wearers[0]).pieces, name, scene[wearers[0]].short_name)
    work = {who: _damaged(scene.sheet(who), name) for who in wearers}
    if not any(work.values()):
        raise Refusal(f"{name} is not damaged" if name else "no armor is damaged")
    for who, damaged in work.items():
        if damaged:
            yield from _mend(scene, who, damaged, args.get("steps"))


def _pieces_of(state: State, args: Args) -> list[str]:
    sheets = [sheet_of(state.combatants[who]) for who in labels_in(args["who"])]
    return list(dict.fromkeys(piece.name for each in sheets for piece in each.pieces))


REPAIR = CommandSpec(
    "repair",
    "Mend a piece of armor, or all of it",
    params=(
        SEVERAL,
        word("piece", "every one if left out", required=False, options=_pieces_of),
        word("steps", "all of them if left out", between(1), required=False),
    ),
    rule=repair,
    example="repair Meg vest 1",
)
