"""Gear changing hands."""

from tracker.core.commands import WHO, Args, CommandSpec, word
from tracker.core.errors import Refusal
from tracker.core.scene import Rule, Scene
from tracker.rules.umerica.armor.wearing import (
    PIECE,
    change_armor,
    named_piece,
    wearing,
)
from tracker.rules.umerica.piece import Piece
from tracker.rules.umerica.sheet import UmericaSheet

_TO = word("to", "who takes it", names="one")


def _hand_over(
    scene: Scene[UmericaSheet], who: str, taken: list[Piece], to: str
) -> Rule[None]:
    if who == to:
        raise Refusal("name someone else to take it")
    names = ", ".join(piece.name for piece in taken)
    left = [piece for piece in scene.sheet(who).pieces if piece not in taken]
    worn = scene.sheet(to).pieces
    for piece in taken:
        worn = wearing(worn, piece)
    yield from change_armor(scene, who, left, f" parts with {names}")
    yield from change_armor(scene, to, worn, f" takes {names}")


def give(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    piece = named_piece(scene, args["who"], args["piece"])
    if piece.natural:
        raise Refusal(f"{piece.name} is natural armor and does not come off")
    yield from _hand_over(scene, args["who"], [piece], args["to"])


GIVE = CommandSpec(
    "give",
    "Hand over a piece of armor",
    params=(WHO, PIECE, _TO),
    rule=give,
    example="give Meg vest m1",
)


def loot(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    who = args["who"]
    to = args["to"]
    spoils = [piece for piece in scene.sheet(who).intact if not piece.natural]
    if scene.sheet(to).shields:
        spoils = [piece for piece in spoils if piece.kind != "shield"]
    if not spoils:
        taker = scene[to].short_name
        raise Refusal(f"{scene[who].short_name} has no armor that {taker} can take")
    yield from _hand_over(scene, who, spoils, to)


LOOT = CommandSpec(
    "loot",
    "Hand over all intact worn armor",
    params=(WHO, _TO),
    rule=loot,
    example="loot Meg m1",
)
