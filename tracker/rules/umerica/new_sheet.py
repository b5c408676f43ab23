"""Sheets from the fields of `add`, of `set` and of a file."""

from tracker.core.commands import Args
from tracker.core.dice import parse_dice
from tracker.core.errors import BadField
from tracker.core.events import Changed
from tracker.core.hit_points import edited_hit_points, first_hit_points
from tracker.core.items import need, put
from tracker.core.limits import MAX_NUMBER
from tracker.core.scene import Rule, Scene
from tracker.core.text import say
from tracker.rules.umerica.abilities import lowered, score_fields
from tracker.rules.umerica.armor.wearing import check_shields, wearing
from tracker.rules.umerica.chain import read_die
from tracker.rules.umerica.health import announce_fall, falling
from tracker.rules.umerica.piece import Piece
from tracker.rules.umerica.sheet import ABILITIES, UmericaSheet
from tracker.rules.umerica.written import Fields

_NATURAL_WHAT = "natural describes a printed Armor Die: give armor=d6 too"


def _printed_piece(die: object, natural: object) -> Piece:
    name = "hide" if natural else "armor"
    rating = read_die(str(die))
    return Piece.model_validate({"name": name, "rating": rating, "natural": natural})


def _moved_along(before: UmericaSheet, ability: str, score: int) -> int:
    """The full score beside a typed one. One that reaches it ends the drain."""
    full = before.full_score(ability)
    if score >= full:
        return score
    return min(MAX_NUMBER, score + full - before.score(ability))


def _scores(
    sheet: UmericaSheet, given: Args, before: UmericaSheet | None = None
) -> Fields:
    """The full score moves with a typed one, unless it is typed too."""
    fields: Fields = {}
    for ability in ABILITIES:
        full_key = f"max_{ability}"
        if ability not in given and full_key not in given:
            continue
        score = sheet.score(ability)
        full = score
        if full_key in given:
            full = sheet.score(full_key)
        elif before is not None:
            full = _moved_along(before, ability, score)
        if ability in given and full < score:
            raise BadField(ability, f"{ability}={score} is above {full_key}={full}")
        fields |= score_fields(ability, min(score, full), full)
        lost_key = f"lost_{ability}"
        if before is not None and before.lost(ability) and lost_key not in given:
            # The printed numbers still hold the modifier of the score before the loss.
            printed = before.full_score(ability) + before.lost(ability)
            fields[lost_key] = max(0, printed - full) if full else 0
    return fields


def new_sheet(label: str, given: Args) -> Rule[UmericaSheet]:
    fields = dict(given)
    hit_points = yield from first_hit_points(label, fields)
    dice = parse_dice(str(fields["hp"]))
    if dice.sides:
        fields = {"hd": len(dice.sides), "hit_dice": str(dice)} | fields
    armor = fields.pop("armor", None)
    natural = fields.pop("natural", False)
    if natural and not armor:
        raise BadField("natural", _NATURAL_WHAT)

    sheet = UmericaSheet.model_validate(fields | hit_points)
    pieces: tuple[Piece, ...] = (_printed_piece(armor, natural),) if armor else ()
    for piece in sheet.pieces:
        pieces = wearing(pieces, piece)
    check_shields(pieces, sheet.arms, label)
    return sheet.but(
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


def _tell_full_scores(
    scene: Scene[UmericaSheet], who: str, before: UmericaSheet, given: Args
) -> Rule[None]:
    """Says so where a drained score has taken its full one along."""
    after = scene.sheet(who)
    for ability in lowered(before):
        old = before.full_score(ability)
        new = after.full_score(ability)
        if old != new and f"max_{ability}" not in given:
            moved = f"Full {ability.title()} {old}→{new}: max_{ability}= sets it."
            yield say(moved, gm=True, joins=True)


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
    fields |= yield from edited_hit_points(scene, who, given)
    fields |= _scores(sheet.but(**fields), given, before=sheet)

    falls = sheet.hp and fields.get("hp") == 0
    if falls:
        fields |= falling(scene, sheet.but(**fields))
    elif fields.get("hp") and not sheet.hp:
        fields |= {"dying_until": None, "body_rolled": False}
    elif fields.get("vehicle"):
        fields["dying_until"] = None
    yield Changed(who=who, fields=fields)
    yield from _tell_full_scores(scene, who, sheet, given)
    if falls:
        yield from announce_fall(scene, who, "")
