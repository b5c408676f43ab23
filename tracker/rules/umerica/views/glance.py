"""A party member in a few phrases, for a post."""

from tracker.core.modifiers import bonus
from tracker.core.state import Combatant, State
from tracker.core.text import plural
from tracker.rules.umerica.armor.numbers import armor_class, armor_die
from tracker.rules.umerica.piece import Piece
from tracker.rules.umerica.sheet import sheet_of
from tracker.rules.umerica.views.cells import rounds_to_live, tags


def _piece(piece: Piece) -> str:
    if piece.destroyed:
        return f"{piece.name} destroyed"
    if piece.kind == "rated":
        return f"{piece.name} {piece.rating}/{piece.max_rating}"
    return piece.name


def at_a_glance(state: State, who: Combatant) -> list[str]:
    sheet = sheet_of(who)
    phrases = [tag.text for tag in tags(state, sheet)]
    if rounds := rounds_to_live(state, sheet):
        phrases.append(f"{plural(rounds, 'round')} to live")
    phrases.append(f"AC {armor_class(sheet) + bonus(who, 'ac')}")
    if sheet.max_luck:
        phrases.append(f"Luck {sheet.luck}")
    if sheet.pieces:
        sides = armor_die(state, sheet)
        armor = f"armor d{sides}" if sides else "no Armor Die"
        phrases.append(f"{armor} ({', '.join(map(_piece, sheet.pieces))})")
    phrases += [
        f"{weapon.name} ammo {weapon.ammo}/{weapon.max_ammo}"
        for weapon in sheet.weapons
        if weapon.ammo is not None
    ]
    return phrases + [f"{spell.name} lost" for spell in sheet.spells if spell.lost]
