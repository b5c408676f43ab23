"""Mending armor."""

from tracker.core.commands import WHO, Args, CommandSpec, word
from tracker.core.errors import Refusal
from tracker.core.items import put
from tracker.core.scene import Rule, Scene
from tracker.core.values import between
from tracker.rules.umerica.armor.wearing import PIECE, change_armor, named_piece
from tracker.rules.umerica.sheet import UmericaSheet


def repair(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    who = args["who"]
    piece = named_piece(scene, who, args["piece"])
    if not piece.damaged:
        raise Refusal(f"{piece.name} is not damaged")
    rating = min(piece.max_rating, piece.rating + args.get("steps", piece.max_rating))
    steps = f" {piece.rating}→{rating}" if piece.kind == "rated" else ""
    pieces = put(scene.sheet(who).pieces, piece.worn_to(rating))
    yield from change_armor(scene, who, pieces, f" repairs {piece.name}{steps}")


REPAIR = CommandSpec(
    "repair",
    "Mend a piece of armor",
    params=(
        WHO,
        PIECE,
        word("steps", "all of them if left out", between(1), required=False),
    ),
    rule=repair,
    example="repair Meg vest 1",
)
