"""Weapons and armor between blows: putting on, mending and handing over."""

from collections.abc import Sequence

from tracker.core.commands import Args
from tracker.core.errors import Refusal
from tracker.core.events import Changed
from tracker.core.items import find, need, put, unused_name
from tracker.core.scene import Rule, Scene
from tracker.core.state import State
from tracker.core.text import Span, say
from tracker.rules.umerica.armor import burden, readings
from tracker.rules.umerica.piece import Piece
from tracker.rules.umerica.sheet import UmericaSheet
from tracker.rules.umerica.weapon import Weapon


def pieces_of(state: State, args: Args) -> list[str]:
    sheet = state.combatants[args["who"]].sheet
    return (
        [piece.name for piece in sheet.pieces]
        if isinstance(sheet, UmericaSheet)
        else []
    )


def check_shields(pieces: Sequence[Piece], arms: int, name: str) -> None:
    carried = sum(
        piece.kind == "shield" and not piece.destroyed and not piece.special
        for piece in pieces
    )
    if carried > 2:
        raise Refusal(f"{name} can use two shields at most")
    if carried > 1 and arms <= 2:
        raise Refusal(
            f"{name} can use one shield: a second needs more than two arms (set arms=4)"
        )


def wearing(pieces: Sequence[Piece], piece: Piece) -> tuple[Piece, ...]:
    """`pieces` and one more, numbered if its name is taken."""
    return put(pieces, piece.but(name=unused_name(pieces, piece.name)))


def _rearm(
    scene: Scene[UmericaSheet], who: str, pieces: Sequence[Piece], *deed: str | Span
) -> Rule[None]:
    """Changes what `who` wears, and says which numbers that moves."""
    before = scene.sheet(who)
    check_shields(pieces, before.arms, scene[who].short_name)
    yield Changed(who=who, fields={"pieces": tuple(pieces)})
    old, new = readings(scene.state, before), readings(scene.state, scene.sheet(who))
    moved = ", ".join(
        f"{name} {old[name]}→{new[name]}" for name in old if old[name] != new[name]
    )
    yield say(
        scene.name(who),
        *deed,
        scene.secret(f": {moved}" if moved else "", who),
        ".",
        gm=scene[who].side == "foes",
    )
    if burden(scene.state, scene.sheet(who)).immobilized:
        yield say(
            scene.name(who),
            Span(" is IMMOBILIZED.", "alarm"),
            gm=scene[who].side == "foes",
            joins=True,
        )


def arm(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    fields = {key: value for key, value in args.items() if key != "targets"}
    for who in args["targets"]:
        weapons = scene.sheet(who).weapons
        old = find(weapons, args["name"])
        weapon = Weapon.model_validate({**(old.__dict__ if old else {}), **fields})
        yield Changed(who=who, fields={"weapons": put(weapons, weapon)})
        numbers = f" {weapon.bonus:+} ({weapon.damage or 'no damage'})"
        yield say(
            scene.name(who),
            f" has {weapon.name}{numbers}.",
            gm=scene[who].side == "foes",
            joins=True,
        )


def wear(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    piece = Piece.model_validate(
        {key: value for key, value in args.items() if key != "targets"}
    )
    for who in args["targets"]:
        pieces = wearing(scene.sheet(who).pieces, piece)
        yield from _rearm(scene, who, pieces, f" wears {pieces[-1].name}")


def _chosen(
    scene: Scene[UmericaSheet], args: Args
) -> tuple[str, tuple[Piece, ...], Piece]:
    who = args["who"]
    pieces = scene.sheet(who).pieces
    return who, pieces, need(pieces, args["piece"], scene[who].short_name)


def refit(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    who, pieces, old = _chosen(scene, args)
    fields = old.__dict__ | {
        key: value for key, value in args.items() if key not in ("who", "piece")
    }
    if "rating" in args:
        was_rated = old.kind == "rated" and str(args["rating"]).isdecimal()
        fields |= {"kind": "rated", "destroyed": False}
        if was_rated:
            fields["max_rating"] = args.get(
                "max_rating", max(old.max_rating, int(args["rating"]))
            )
        else:
            del fields["max_rating"]
    new = Piece.model_validate(fields)
    if find(pieces, new.name) not in (None, old):
        raise Refusal(
            f"{scene[who].short_name} already has a {new.name}: choose another name"
        )
    yield from _rearm(
        scene,
        who,
        [new if piece is old else piece for piece in pieces],
        f" refits {new.name}",
    )


def repair(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    who, pieces, piece = _chosen(scene, args)
    if not piece.destroyed and piece.rating == piece.max_rating:
        raise Refusal(f"{piece.name} is not damaged")
    rating = min(piece.max_rating, piece.rating + args.get("steps", piece.max_rating))
    steps = f" {piece.rating}→{rating}" if piece.kind == "rated" else ""
    yield from _rearm(
        scene, who, put(pieces, piece.worn_to(rating)), f" repairs {piece.name}{steps}"
    )


def discard(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    who, pieces, piece = _chosen(scene, args)
    yield from _rearm(
        scene,
        who,
        [other for other in pieces if other is not piece],
        f" takes off {piece.name}",
    )


def _hand_over(
    scene: Scene[UmericaSheet], who: str, taken: list[Piece], to: str
) -> Rule[None]:
    if who == to:
        raise Refusal("name someone else to take it")
    names = ", ".join(piece.name for piece in taken)
    worn = scene.sheet(to).pieces
    for piece in taken:
        worn = wearing(worn, piece)
    yield from _rearm(
        scene,
        who,
        [p for p in scene.sheet(who).pieces if p not in taken],
        f" parts with {names}",
    )
    yield from _rearm(scene, to, worn, f" takes {names}")


def give(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    who, _, piece = _chosen(scene, args)
    if piece.natural:
        raise Refusal(f"{piece.name} is natural armor and does not come off")
    yield from _hand_over(scene, who, [piece], args["to"])


def loot(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    who, to = args["who"], args["to"]
    has_shield = bool(scene.sheet(to).shields)
    spoils = [
        p
        for p in scene.sheet(who).intact
        if not p.natural and not (has_shield and p.kind == "shield")
    ]
    if not spoils:
        raise Refusal(
            f"{scene[who].short_name} has no armor that {scene[to].short_name} can take"
        )
    yield from _hand_over(scene, who, spoils, to)
