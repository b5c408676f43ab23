"""The `give` and `loot` commands, by which armor and weapons change hands."""

from dataclasses import replace

from tracker.core.commands import WHO, Args, CommandSpec, flag, weapons_of, word
from tracker.core.errors import Refusal
from tracker.core.events import Changed
from tracker.core.items import find, need, put, unused_name
from tracker.core.scene import Rule, Scene
from tracker.core.state import State
from tracker.core.text import say
from tracker.rules.umerica.items import Piece, Weapon
from tracker.rules.umerica.options import SEVERAL, labels_in
from tracker.rules.umerica.sheet import UmericaSheet
from tracker.rules.umerica.wearing import change_armor, pieces_of, with_piece

_TO = word("to", "who takes it", names="one")


def _hand_over_armor(
    scene: Scene[UmericaSheet], who: str, taken: list[Piece], to: str
) -> Rule[None]:
    names = ", ".join(piece.name for piece in taken)
    left = tuple(piece for piece in scene.sheet(who).pieces if piece not in taken)
    worn = scene.sheet(to).pieces
    for piece in taken:
        worn = with_piece(worn, piece)
    if scene[who].beyond_reach:
        yield Changed(who=who, fields={"pieces": left})
    else:
        yield from change_armor(scene, who, left, f" takes off {names}")
    yield from change_armor(scene, to, worn, f" takes {names} from ", scene.name(who))


def _hand_over_weapons(
    scene: Scene[UmericaSheet], who: str, taken: list[Weapon], to: str
) -> Rule[None]:
    sheet = scene.sheet(who)
    left = tuple(weapon for weapon in sheet.weapons if weapon not in taken)
    routine = tuple(name for name in sheet.routine if find(left, name))
    yield Changed(who=who, fields={"weapons": left, "routine": routine})
    held = scene.sheet(to).weapons
    for weapon in taken:
        held = put(held, weapon.but(name=unused_name(held, weapon.name)))
    yield Changed(who=to, fields={"weapons": held})
    names = ", ".join(weapon.name for weapon in taken)
    takes = (f" takes {names} from ", scene.name(who), ".")
    yield say(scene.name(to), *takes, gm=scene[to].side != "party")


def _givers(scene: Scene[UmericaSheet], args: Args) -> list[str]:
    for who in (*labels_in(args["who"]), args["to"]):
        scene.must_fight(who)
    givers = [who for who in labels_in(args["who"]) if who != args["to"]]
    if not givers:
        raise Refusal("name someone else to take it")
    return givers


def _give(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    (who,) = _givers(scene, args)
    sheet = scene.sheet(who)
    piece = find(sheet.pieces, args["piece"])
    if piece is None:
        weapon = need(sheet.weapons, args["piece"], scene[who].short_name)
        yield from _hand_over_weapons(scene, who, [weapon], args["to"])
    elif piece.natural:
        raise Refusal(f"{piece.name} is natural armor and does not come off")
    else:
        yield from _hand_over_armor(scene, who, [piece], args["to"])


def _belongings(state: State, args: Args) -> list[str]:
    names = (*pieces_of(state, args), *weapons_of(state, args))
    return list(dict.fromkeys(names))


GIVE = CommandSpec(
    "give",
    "Hand over a piece of armor or a weapon",
    params=(
        WHO,
        word(
            "piece",
            "one of their pieces or weapons",
            options=_belongings,
            preferred=pieces_of,
            noun="piece or weapon",
            label="What",
        ),
        _TO,
    ),
    rule=_give,
    example="give Meg vest m1",
)


def _wearable(body: UmericaSheet, taker: UmericaSheet) -> list[Piece]:
    """The armor that a looter can take: intact, not natural, and one shield at most."""
    shields = [] if taker.shields else body.shields[:1]
    return [
        piece
        for piece in body.intact
        if not piece.natural and (piece.kind != "shield" or piece in shields)
    ]


def _loot(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    to = args["to"]
    givers = _givers(scene, args)
    before = scene.state
    for who in givers:
        if armor := _wearable(scene.sheet(who), scene.sheet(to)):
            yield from _hand_over_armor(scene, who, armor, to)
        weapons = list(scene.sheet(who).weapons)
        if weapons and args.get("weapons"):
            yield from _hand_over_weapons(scene, who, weapons, to)
    if scene.state is before:
        owner = (
            f"{scene[givers[0]].short_name} has" if len(givers) == 1 else "they have"
        )
        problem = f"{owner} no armor that {scene[to].short_name} can take"
        if args.get("weapons"):
            raise Refusal(f"{problem}, and no weapon")
        raise Refusal(f"{problem}: add the word weapons to take those")


LOOT = CommandSpec(
    "loot",
    "Hand over all intact worn armor",
    params=(
        replace(SEVERAL, label="From"),
        _TO,
        flag("weapons", "their weapons too"),
    ),
    rule=_loot,
    example="loot Meg m1",
)
