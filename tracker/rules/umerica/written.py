"""A sheet as files, forms and the JSON give it."""

from typing import Any

from tracker.core.hit_points import hit_points_of_a_copy
from tracker.core.state import State
from tracker.rules.umerica.armor.numbers import armor_class, armor_die, burden
from tracker.rules.umerica.piece import Piece
from tracker.rules.umerica.sheet import ABILITIES, UmericaSheet
from tracker.rules.umerica.weapon import Weapon

Fields = dict[str, Any]
_BOOKKEEPING = {"deed_round", "deed_face"}


def _full_scores(sheet: UmericaSheet) -> Fields:
    return {f"max_{ability}": sheet.full_score(ability) for ability in ABILITIES}


def public_sheet(state: State, sheet: UmericaSheet, ac_effects: int = 0) -> Fields:
    load = burden(state, sheet)
    sides = armor_die(state, sheet)
    worked_out = {
        "ac": armor_class(sheet) + ac_effects,
        "armor_die": f"d{sides}" if sides else None,
        "fumble_die": f"d{load.fumble_die}",
        "check_penalty": load.check_penalty,
        "immobilized": load.immobilized,
    }
    stored = sheet.model_dump(mode="json", exclude=_BOOKKEEPING)
    return stored | _full_scores(sheet) | worked_out


def form_values(sheet: UmericaSheet) -> Fields:
    values = sheet.__dict__ | _full_scores(sheet)
    if sheet.ac is not None:
        values["ac"] = sheet.ac + sheet.shield_bonus
    values["armor"] = None
    values["natural"] = any(piece.printed and piece.natural for piece in sheet.pieces)
    return values


def written_piece(piece: Piece) -> Fields:
    """A piece as briefly as `wear` and the TOML files take it."""
    fields = piece.model_dump(exclude_defaults=True, exclude={"kind"})
    if piece.rating == piece.max_rating:
        fields.pop("max_rating", None)
    if piece.kind != "rated":
        return {"name": piece.name, "rating": piece.kind} | fields
    fields.pop("destroyed", None)
    return {"name": piece.name, "rating": piece.rating} | fields


def written_weapon(weapon: Weapon) -> Fields:
    fields = weapon.model_dump(exclude_defaults=True)
    if weapon.ammo == weapon.max_ammo:
        fields.pop("max_ammo", None)
    return fields


def written(sheet: UmericaSheet) -> Fields:
    fields = sheet.model_dump(mode="json", exclude_defaults=True, exclude=_BOOKKEEPING)
    for name in ("hp", "luck", *ABILITIES):
        if getattr(sheet, f"max_{name}") == getattr(sheet, name):
            fields.pop(f"max_{name}", None)
    if sheet.pieces:
        fields["pieces"] = [written_piece(piece) for piece in sheet.pieces]
    if sheet.weapons:
        fields["weapons"] = [written_weapon(weapon) for weapon in sheet.weapons]
    return fields


def between_fights(sheet: UmericaSheet) -> UmericaSheet:
    """The sheet without what is counted in this fight's rounds."""
    # Rounds count from 1 again, so the dying get their whole time once more.
    clock = sheet.level if sheet.status == "dying" else None
    counted = dict.fromkeys(_BOOKKEEPING, 0)
    return sheet.but(surprised=False, dying_until=clock, **counted)


def fresh(sheet: UmericaSheet) -> Fields:
    """The fields of a copy to whom nothing has happened."""
    whole = sheet.but(
        hp=sheet.max_hp,
        temp_hp=0,
        luck=sheet.max_luck,
        disapproval=1,
        dying_until=None,
        body_rolled=False,
        surprised=False,
        pieces=tuple(piece.mended() for piece in sheet.pieces),
        weapons=tuple(weapon.reloaded() for weapon in sheet.weapons),
        spells=tuple(spell.but(lost=False) for spell in sheet.spells),
        **{ability: sheet.full_score(ability) for ability in ABILITIES},
    )
    fields = written(whole)
    if sheet.hit_dice:
        fields["hd"] = sheet.hd  # even 0, or else the dice would be counted for it
    fields.pop("hit_dice", None)
    return fields | hit_points_of_a_copy(sheet.hit_dice, sheet.max_hp)
