"""The rows of the gear editor, and what each key does to them."""

from tracker.core.items import weapon_actions
from tracker.core.state import Combatant
from tracker.core.views import Gear, GearAction
from tracker.rules.umerica.chain import sides_at
from tracker.rules.umerica.piece import Piece
from tracker.rules.umerica.sheet import sheet_of
from tracker.rules.umerica.spell import Spell
from tracker.rules.umerica.views.rows import piece_row, spell_row, weapon_row
from tracker.rules.umerica.weapon import Weapon
from tracker.rules.umerica.written import Fields, written_piece, written_weapon


def _as_worn(piece: Piece) -> Fields:
    """The arguments of `wear` that make this piece, whole."""
    fields = written_piece(piece.mended())
    if fields.pop("printed", False):
        fields["rating"] = f"d{sides_at(piece.max_rating)}"
    return fields


def _piece(who: str, piece: Piece) -> Gear:
    named = {"who": who, "piece": piece.name}
    as_it_is = named | {"max_rating": piece.max_rating} | written_piece(piece)
    actions = (
        GearAction("e", "edit", "refit", as_it_is),
        GearAction("r", "repair", "repair", named),
        GearAction("g", "give", "give", named),
        GearAction("x", "discard", "discard", named),
    )
    row = piece_row(piece)
    return Gear(piece.name, row, actions, kind="wear", args=_as_worn(piece))


def _weapon(who: str, weapon: Weapon) -> Gear:
    fields = written_weapon(weapon)
    if weapon.ammo is not None:
        fields["max_ammo"] = weapon.max_ammo
    actions = weapon_actions(who, fields)
    actions += (GearAction("g", "give", "give", {"who": who, "piece": weapon.name}),)
    if weapon.ammo is not None:
        named = {"who": who, "weapon": weapon.name}
        actions += (GearAction("r", "reload", "reload", named),)
    loaded = written_weapon(weapon.reloaded())
    return Gear(weapon.name, weapon_row(weapon), actions, kind="weapon", args=loaded)


def _spell(who: str, spell: Spell) -> Gear:
    fields = spell.model_dump(exclude_defaults=True)
    actions = (
        GearAction("e", "edit", "spell", {"targets": who, **fields}),
        GearAction("x", "forget", "forget", {"who": who, "spell": spell.name}),
    )
    whole = spell.model_dump(exclude_defaults=True, exclude={"lost"})
    return Gear(spell.name, spell_row(spell), actions, kind="spell", args=whole)


def gear(who: Combatant) -> list[Gear]:
    sheet = sheet_of(who)
    return [
        *(_piece(who.label, piece) for piece in sheet.pieces),
        *(_weapon(who.label, weapon) for weapon in sheet.weapons),
        *(_spell(who.label, spell) for spell in sheet.spells),
    ]


def new_gear(who: Combatant) -> tuple[GearAction, ...]:
    return (
        GearAction("a", "new armor", "wear", {"targets": who.label}),
        GearAction("w", "new weapon", "weapon", {"targets": who.label}),
        GearAction("s", "new spell", "spell", {"targets": who.label}),
        GearAction("L", "loot all", "loot", {"who": who.label}),
    )
