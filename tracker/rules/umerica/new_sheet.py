"""Sheets from the fields of `add`, of `set` and of a file."""

from tracker.core.asks import Roll
from tracker.core.commands import Args
from tracker.core.dice import parse_dice
from tracker.core.errors import BadField, Refusal
from tracker.core.events import Changed
from tracker.core.items import need, put
from tracker.core.scene import Rule, Scene
from tracker.rules.umerica.abilities import score_fields
from tracker.rules.umerica.armor.wearing import check_shields, wearing
from tracker.rules.umerica.chain import read_die
from tracker.rules.umerica.health import announce_fall, falling
from tracker.rules.umerica.piece import Piece
from tracker.rules.umerica.sheet import ABILITIES, UmericaSheet
from tracker.rules.umerica.written import Fields

_NATURAL_WHAT = "natural describes a printed Armor Die: give armor=d6 too"


def _hit_points(who: str, text: object) -> Rule[int]:
    dice = parse_dice(str(text))
    if not dice.sides:
        if dice.modifier < 0:
            raise BadField("hp", "hp cannot be negative")
        return dice.modifier
    shown: int = yield Roll(
        "hp", who, dice, "hit points", modifier=dice.modifier, automatic=True
    )
    return max(1, shown + dice.modifier)


def _printed_piece(die: object, natural: object) -> Piece:
    name = "hide" if natural else "armor"
    rating = read_die(str(die))
    return Piece.model_validate({"name": name, "rating": rating, "natural": natural})


def _scores(sheet: UmericaSheet, given: Args) -> Fields:
    """A typed score is the full one too, unless that is typed with it."""
    fields: Fields = {}
    for ability in ABILITIES:
        full_key = f"max_{ability}"
        if ability not in given and full_key not in given:
            continue
        score = sheet.score(ability)
        full = sheet.score(full_key) if full_key in given else score
        if ability in given and full < score:
            raise BadField(ability, f"{ability}={score} is above {full_key}={full}")
        fields |= score_fields(ability, min(score, full), full)
    return fields


def new_sheet(label: str, given: Args) -> Rule[UmericaSheet]:
    fields = dict(given)
    if fields.get("hp") is None:
        raise Refusal("hp is required, such as hp=8 or hp=2d6")
    hp = yield from _hit_points(label, fields["hp"])
    dice = parse_dice(str(fields["hp"]))
    if dice.sides:
        fields = {"hd": len(dice.sides), "hit_dice": str(dice)} | fields
    if not hp and "max_hp" not in fields:
        raise BadField("hp", "hp must be at least 1, unless max_hp is given too")
    armor = fields.pop("armor", None)
    natural = fields.pop("natural", False)
    if natural and not armor:
        raise BadField("natural", _NATURAL_WHAT)

    sheet = UmericaSheet.model_validate({"max_hp": hp, **fields, "hp": hp})
    if sheet.hp > sheet.max_hp and not dice.sides:
        raise BadField("hp", f"hp={sheet.hp} is above max_hp={sheet.max_hp}")
    pieces: tuple[Piece, ...] = (_printed_piece(armor, natural),) if armor else ()
    for piece in sheet.pieces:
        pieces = wearing(pieces, piece)
    check_shields(pieces, sheet.arms, label)
    return sheet.but(
        hp=min(sheet.hp, sheet.max_hp),
        max_luck=max(sheet.luck, sheet.max_luck),
        pieces=pieces,
        routine=tuple(need(sheet.weapons, name, label).name for name in sheet.routine),
        **_scores(sheet, given),
    )


def _reprinted(sheet: UmericaSheet, given: Args) -> tuple[Piece, ...]:
    """The pieces after `armor=` or `natural` has changed the printed Armor Die."""
    old = next((piece for piece in sheet.pieces if piece.printed), None)
    others = tuple(piece for piece in sheet.pieces if piece is not old)
    natural = given.get("natural", bool(old and old.natural))
    if given.get("armor"):
        return wearing(others, _printed_piece(given["armor"], natural))
    if "armor" in given:
        return others
    if not old:
        raise BadField("natural", _NATURAL_WHAT)
    return put(sheet.pieces, old.but(natural=natural))


def _edited_hit_points(who: str, sheet: UmericaSheet, given: Args) -> Rule[Fields]:
    if "hp" not in given:
        return {"hp": min(sheet.hp, given["max_hp"])}
    hp = yield from _hit_points(who, given["hp"])
    max_hp = given.get("max_hp", max(sheet.max_hp, hp))
    if hp > max_hp:
        raise BadField("hp", f"hp={hp} is above max_hp={max_hp}")
    return {"hp": hp, "max_hp": max_hp}


def edit_sheet(scene: Scene[UmericaSheet], who: str, given: Args) -> Rule[None]:
    sheet = scene.sheet(who)
    fields = {key: given[key] for key in given if key not in ("armor", "natural")}
    if "armor" in given or "natural" in given:
        fields["pieces"] = _reprinted(sheet, given)
    if "arms" in given:
        check_shields(sheet.pieces, given["arms"], scene[who].short_name)
    if given.get("ac") is not None:
        # What is typed is the AC as it stands, with any shield already carried.
        fields["ac"] -= sheet.shield_bonus
    if "luck" in given or "max_luck" in given:
        luck = given.get("luck", sheet.luck)
        fields["max_luck"] = max(luck, given.get("max_luck", sheet.max_luck))
    if "hp" in given or "max_hp" in given:
        fields |= yield from _edited_hit_points(who, sheet, given)
    fields |= _scores(sheet.but(**fields), given)

    falls = sheet.hp and fields.get("hp") == 0
    if falls:
        fields |= falling(scene, sheet.but(**fields))
    elif fields.get("hp") and not sheet.hp:
        fields |= {"dying_until": None, "body_rolled": False}
    elif fields.get("vehicle"):
        fields["dying_until"] = None
    yield Changed(who=who, fields=fields)
    if falls:
        yield from announce_fall(scene, who, "")
