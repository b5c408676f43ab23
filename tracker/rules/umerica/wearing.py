"""Armor between blows: wear, refit, discard, repair, orders and loot."""

from collections.abc import Sequence
from dataclasses import replace

from tracker.core import pack
from tracker.core.commands import (
    OWN_WHO,
    TARGETS,
    WHO,
    Args,
    CommandSpec,
    Param,
    flag,
    word,
)
from tracker.core.errors import Refusal, quoted
from tracker.core.events import Changed
from tracker.core.items import (
    PACK,
    WEAPONS,
    Belonging,
    fields_given,
    find,
    need,
    put,
    sheet_news,
    with_another,
)
from tracker.core.pack import change_gear
from tracker.core.scene import Rule, Scene
from tracker.core.state import State
from tracker.core.text import Span
from tracker.core.values import between, or_none, pick, read_number
from tracker.rules.umerica.armor import burden
from tracker.rules.umerica.dice_chain import read_die
from tracker.rules.umerica.items import Piece
from tracker.rules.umerica.options import SEVERAL, count_param, labels_in
from tracker.rules.umerica.sheet import UmericaSheet, sheet_of

_UNRATED = ("ablative", "shield")


def _read_rating(text: str) -> str:
    typed = text.lower()
    for kind in _UNRATED:
        if typed and kind.startswith(typed):
            return kind
    if typed.startswith(("d", "1d")):
        return read_die(text)
    if not typed.isdecimal():
        raise Refusal(
            f"{quoted(text)} is not a rating: give a number, ablative or shield"
        )
    return str(read_number(text, 0))


def _pieces_of(state: State, args: Args) -> list[str]:
    sheets = [sheet_of(state.combatants[x]) for x in labels_in(args.get("who", []))]
    return list(dict.fromkeys(piece.name for each in sheets for piece in each.pieces))


_PIECE = word("piece", "one of their pieces", options=_pieces_of)
_RATING = word(
    "rating", "1 to 3, ablative or shield", _read_rating, hints=lambda *_: _UNRATED
)
_MATERIAL = (
    flag("feeble", "breaks on a soak of 1 or 2, and before other pieces", first=True),
    flag("impervious", "never breaks"),
    flag("natural", "hide or scales; anything worn over it hinders twice as much"),
    flag("special", "a special piece, which may have the numbers below"),
    Param("ac", "AC bonus; a shield's is 1", or_none(read_number), label="AC bonus"),
    count_param(
        "soak", "a special piece soaks this much more", label="Extra soak", signed=True
    ),
    Param(
        "fumble",
        "the steps that a special piece adds to the Fumble Die",
        or_none(between(0)),
        label="Fumble steps",
        signed=True,
    ),
    flag(
        "no_stack",
        "a special piece pays no extra over natural armor",
        label="No stacking",
    ),
)


def check_shields(pieces: Sequence[Piece], arms: int, name: str) -> None:
    """Refuses more than one shield, or more than two for someone with extra arms."""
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


def check_load(scene: Scene[UmericaSheet], who: str) -> Rule[None]:
    """Refuses a shield too many, and warns of armor that immobilizes its wearer."""
    sheet = scene.sheet(who)
    check_shields(sheet.pieces, sheet.arms, scene[who].short_name)
    if burden(scene.state, sheet).immobilized:
        yield sheet_news(scene, who, Span(" is IMMOBILIZED.", "alarm"))


def _named_piece(scene: Scene[UmericaSheet], who: str, name: str) -> Piece:
    return need(scene.sheet(who).pieces, name, scene[who].short_name)


def _wear(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    piece = Piece.model_validate(fields_given(args))
    for who in args["targets"]:
        worn = with_another(scene.sheet(who).pieces, piece)
        yield from change_gear(scene, who, {"pieces": worn}, f" wears {worn[-1].name}")


WEAR = CommandSpec(
    "wear",
    "Put on a piece of armor",
    params=(TARGETS, word("name", "the piece"), _RATING, *_MATERIAL),
    rule=_wear,
    edits=True,
    example="wear Meg cardboard 2 feeble",
)


def _refitted(old: Piece, args: Args) -> Piece:
    given = {key: value for key, value in args.items() if key not in ("who", "piece")}
    fields = dict(old) | given
    if "rating" in given:
        fields |= {"kind": "rated", "destroyed": False}
        stays_rated = old.kind == "rated" and str(given["rating"]).isdecimal()
        if not stays_rated:
            del fields["max_rating"]
        elif "max_rating" not in given:
            fields["max_rating"] = max(old.max_rating, int(given["rating"]))
    return Piece.model_validate(fields)


def _refit(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    who = args["who"]
    pieces = scene.sheet(who).pieces
    old = _named_piece(scene, who, args["piece"])
    new = _refitted(old, args)
    if find(pieces, new.name) not in (None, old):
        owner = scene[who].short_name
        raise Refusal(f"{owner} already has a {new.name}: choose another name")
    pieces = tuple(new if piece is old else piece for piece in pieces)
    fields: dict[str, object] = {"pieces": pieces}
    if old.name in (orders := scene.sheet(who).orders):
        fields["orders"] = tuple(new.name if x == old.name else x for x in orders)
    yield from change_gear(scene, who, fields, f" refits {new.name}")


REFIT = CommandSpec(
    "refit",
    "Change a piece of armor",
    params=(
        WHO,
        _PIECE,
        Param("name", "a new name"),
        replace(_RATING, place="key", required=False),
        count_param("max_rating", "its rating when whole", label="Full rating"),
        *_MATERIAL,
    ),
    rule=_refit,
    edits=True,
    example="refit Meg vest impervious",
)


def _discard(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    who = args["who"]
    piece = _named_piece(scene, who, args["piece"])
    left = tuple(other for other in scene.sheet(who).pieces if other is not piece)
    yield from change_gear(scene, who, {"pieces": left}, f" takes off {piece.name}")


DISCARD = CommandSpec(
    "discard",
    "Take off a piece of armor",
    params=(WHO, _PIECE),
    rule=_discard,
    edits=True,
    example="discard Meg vest",
)


def _repair(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    wearers = labels_in(args["who"])
    name = args.get("piece")
    if name and len(wearers) == 1:
        _named_piece(scene, wearers[0], name)
    before = scene.state
    for who in wearers:
        pieces = scene.sheet(who).pieces
        told = []
        for piece in [find(pieces, name)] if name else pieces:
            if piece and piece.damaged:
                steps = args.get("steps") or piece.max_rating
                rating = min(piece.max_rating, piece.rating + steps)
                pieces = put(pieces, piece.worn_to(rating))
                change = f" {piece.rating}→{rating}" if piece.kind == "rated" else ""
                told.append(piece.name + change)
        if told:
            deed = f" repairs {', '.join(told)}"
            yield from change_gear(scene, who, {"pieces": pieces}, deed)
    if scene.state is before:
        raise Refusal(f"{name} is not damaged" if name else "no armor is damaged")


REPAIR = CommandSpec(
    "repair",
    "Mend a piece of armor, or all of it",
    params=(
        SEVERAL,
        replace(
            _PIECE, help="the piece to mend; every one if left out", required=False
        ),
        word("steps", "all of them if left out", between(1), required=False),
    ),
    rule=_repair,
    example="repair Meg vest 1",
)


def _read_orders(sheet: UmericaSheet, typed: str) -> tuple[str, ...]:
    if typed.casefold() == "none":
        return ()
    owned = [x for x in (*sheet.pieces, *sheet.pack) if isinstance(x, Piece)]
    words = [typed] if find(owned, typed) else filter(str.strip, typed.split(","))
    names = list(dict.fromkeys(piece.name for piece in owned))
    orders = tuple(dict.fromkeys(pick("piece", word.strip(), names) for word in words))
    if not orders:
        raise Refusal("name the pieces to give up, as in helmet,vest; or type none")
    return orders


def _give_orders(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    who = args["who"]
    orders = _read_orders(scene.sheet(who), args["pieces"])
    yield Changed(who=who, fields={"orders": orders})
    told = f" will give up {', then '.join(orders)}" if orders else " has no orders"
    yield sheet_news(scene, who, f"{told}.", joins=False)


ORDERS = CommandSpec(
    "orders",
    "Say which armor to give up first, whenever a piece breaks",
    params=(
        OWN_WHO,
        word("pieces", "such as lid,vest; or none", str, hints=_pieces_of, seat="any"),
    ),
    rule=_give_orders,
    example="orders Meg vest",
    edits=True,
    seat="always",
)


_NAME = Param(
    "name",
    "a name for armor that a stat block gives only as a die",
    label="Name the armor",
)
GIVE = replace(pack.GIVE, params=(*pack.GIVE.params, _NAME))


def _loot(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    """Takes armor that is intact and not natural, with one shield to carry."""
    to = args["to"]
    givers = [who for who in labels_in(args["who"]) if who != to]
    if not givers:
        raise Refusal("name someone else to take it")
    before = scene.state
    packed = args.get("pack", False)
    name = args.get("name", "")
    for who in givers:
        body = scene.sheet(who)
        carried = [] if scene.sheet(to).shields else body.shields[:1]
        armor = [
            piece
            for piece in body.intact
            if not piece.natural
            and (piece.kind != "shield" or packed or piece in carried)
        ]
        weapons = body.weapons if args.get("weapons") else ()
        for place, things in (("pieces", armor), (WEAPONS, weapons), (PACK, body.pack)):
            if taken := [Belonging(place, thing) for thing in things]:
                stowed = packed or place == PACK
                yield from pack.hand_over(
                    scene, who, taken, to, packed=stowed, name=name
                )
    if scene.state is before:
        owner = "they have" if givers[1:] else f"{scene[givers[0]].short_name} has"
        problem = f"{owner} no armor that {scene[to].short_name} can take"
        if args.get("weapons"):
            raise Refusal(f"{problem}, and no weapon")
        raise Refusal(f"{problem}: add the word weapons to take those")


LOOT = CommandSpec(
    "loot",
    "Hand over all intact worn armor, and the pack",
    params=(
        replace(SEVERAL, label="From"),
        pack.TAKER,
        flag("weapons", "their weapons too"),
        pack.INTO_PACK,
        _NAME,
    ),
    rule=_loot,
    example="loot Meg m1",
)

COMMANDS = (WEAR, REFIT, REPAIR, GIVE, LOOT, DISCARD, ORDERS)
