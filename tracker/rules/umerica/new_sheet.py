"""Sheets from typed fields, and back again."""

from typing import Any

from tracker.core.asks import Roll
from tracker.core.commands import Args
from tracker.core.dice import parse_dice
from tracker.core.errors import Refusal
from tracker.core.events import Changed
from tracker.core.items import put
from tracker.core.scene import Rule, Scene
from tracker.rules.umerica.chain import read_die
from tracker.rules.umerica.gear import check_shields, wearing
from tracker.rules.umerica.health import announce_fall, falling
from tracker.rules.umerica.sheet import Piece, UmericaSheet


def _hit_points(who: str, text: object) -> Rule[int]:
    dice = parse_dice(str(text))
    if not dice.sides:
        if dice.modifier < 0:
            raise Refusal("hp cannot be negative")
        return dice.modifier
    shown: int = yield Roll(
        "hp", who, dice, "hit points", dice.modifier, automatic=True
    )
    return max(1, shown + dice.modifier)


def _printed_piece(die: object, natural: object) -> Piece:
    name = "hide" if natural else "armor"
    return Piece.model_validate(
        {"name": name, "rating": read_die(str(die)), "natural": natural}
    )


def new_sheet(label: str, given: Args) -> Rule[UmericaSheet]:
    fields = dict(given)
    if fields.get("hp") is None:
        raise Refusal("hp is required, such as hp=8 or hp=2d6")
    hp = yield from _hit_points(label, fields["hp"])
    if (dice := parse_dice(str(fields["hp"]))).sides:
        fields = {"hd": len(dice.sides), "hit_dice": str(dice)} | fields
    if not hp and "max_hp" not in fields:
        raise Refusal("hp must be at least 1, unless max_hp is given too")
    armor, natural = fields.pop("armor", None), fields.pop("natural", False)
    if natural and not armor:
        raise Refusal("natural describes a printed Armor Die: give armor=d6 too")
    sheet = UmericaSheet.model_validate(
        {"max_hp": hp, "max_luck": fields.get("luck", 0), **fields, "hp": hp}
    )
    if sheet.hp > sheet.max_hp:
        if not dice.sides:
            raise Refusal(f"hp={sheet.hp} is above max_hp={sheet.max_hp}")
        sheet = sheet.but(hp=sheet.max_hp)
    pieces: tuple[Piece, ...] = (_printed_piece(armor, natural),) if armor else ()
    for piece in sheet.pieces:
        pieces = wearing(pieces, piece)
    check_shields(pieces, sheet.arms, label)
    return sheet.but(pieces=pieces, max_luck=max(sheet.luck, sheet.max_luck))


def _shield_bonus(sheet: UmericaSheet) -> int:
    return sum(shield.ac_bonus for shield in sheet.shields)


def _reprinted(sheet: UmericaSheet, fields: dict[str, Any]) -> tuple[Piece, ...]:
    """The pieces after `armor=` or `natural` has changed the printed Armor Die."""
    old = next((piece for piece in sheet.pieces if piece.printed), None)
    others = tuple(piece for piece in sheet.pieces if piece is not old)
    natural = fields.pop("natural", bool(old and old.natural))
    if "armor" in fields:
        die = fields.pop("armor")
        return wearing(others, _printed_piece(die, natural)) if die else others
    if not old:
        raise Refusal("natural describes a printed Armor Die: give armor=d6 too")
    return put(sheet.pieces, old.but(natural=natural))


def edit_sheet(scene: Scene[UmericaSheet], who: str, given: Args) -> Rule[None]:
    sheet, fields = scene.sheet(who), dict(given)
    if "armor" in fields or "natural" in fields:
        fields["pieces"] = _reprinted(sheet, fields)
    if "arms" in fields:
        check_shields(sheet.pieces, fields["arms"], scene[who].short_name)
    if fields.get("ac") is not None:
        # The number typed is the AC as it stands, so it includes a shield already carried.
        fields["ac"] -= _shield_bonus(sheet)
    if "luck" in fields:
        fields["max_luck"] = max(sheet.max_luck, fields["luck"])
    if "hp" in fields:
        fields["hp"] = yield from _hit_points(who, fields["hp"])
        fields.setdefault("max_hp", max(sheet.max_hp, fields["hp"]))
        if "max_hp" in given and fields["hp"] > fields["max_hp"]:
            raise Refusal(f"hp={fields['hp']} is above max_hp={fields['max_hp']}")
    if "max_hp" in fields:
        fields["hp"] = min(fields.get("hp", sheet.hp), fields["max_hp"])
    falls = sheet.hp and fields.get("hp") == 0
    if falls:
        fields |= falling(scene, sheet.but(**fields))
    elif fields.get("hp") and not sheet.hp:
        fields |= {"dying_until": None, "body_rolled": False}
    yield Changed(who=who, fields=fields)
    if falls:
        yield from announce_fall(scene, who, "")


def form_values(sheet: UmericaSheet) -> dict[str, Any]:
    printed = next((piece for piece in sheet.pieces if piece.printed), None)
    return sheet.__dict__ | {
        "ac": None if sheet.ac is None else sheet.ac + _shield_bonus(sheet),
        "armor": None,
        "natural": bool(printed and printed.natural),
    }


def written_piece(piece: Piece) -> dict[str, Any]:
    """A piece as briefly as `wear` and the TOML files take it."""
    fields = piece.model_dump(exclude_defaults=True, exclude={"kind"})
    if piece.kind == "rated":
        fields.pop("destroyed", None)
    if piece.rating == piece.max_rating:
        fields.pop("max_rating", None)
    return {
        "name": piece.name,
        "rating": piece.rating if piece.kind == "rated" else piece.kind,
    } | fields


def written(sheet: UmericaSheet) -> dict[str, Any]:
    fields = sheet.model_dump(mode="json", exclude_defaults=True)
    if sheet.max_hp == sheet.hp:
        del fields["max_hp"]
    if sheet.max_luck == sheet.luck:
        fields.pop("max_luck", None)
    if sheet.pieces:
        fields["pieces"] = [written_piece(piece) for piece in sheet.pieces]
    return fields


def mended(piece: Piece) -> Piece:
    return piece.worn_to(piece.max_rating)


def fresh(sheet: UmericaSheet) -> dict[str, Any]:
    whole = {
        "hp": sheet.max_hp,
        "luck": sheet.max_luck,
        "dying_until": None,
        "body_rolled": False,
        "surprised": False,
    }
    fields = written(sheet.but(**whole, pieces=tuple(map(mended, sheet.pieces))))
    fields["hp"] = fields.pop("hit_dice", sheet.max_hp)
    return fields
