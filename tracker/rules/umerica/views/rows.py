"""One row for each thing that someone has."""

from tracker.core.text import Line, Span, line
from tracker.rules.umerica.piece import Piece
from tracker.rules.umerica.spell import Spell
from tracker.rules.umerica.weapon import Weapon

_MOST_SQUARES = 5


def _traits(piece: Piece) -> str:
    if piece.destroyed:
        return "destroyed"
    traits = {
        piece.kind: piece.kind != "rated" and piece.kind not in piece.name.casefold(),
        "feeble": piece.feeble,
        "impervious": piece.impervious,
        "natural": piece.natural,
        f"AC{piece.ac or 0:+}": piece.ac is not None,
        f"soak {piece.soak}": piece.soak,
    }
    words = [word for word, holds in traits.items() if holds]
    if piece.special and not words:
        return "special"
    return " ".join(words)


def _mark(piece: Piece) -> Span:
    if piece.destroyed:
        return Span("✗  ", "bad")
    if piece.kind != "rated":
        return Span("◆  ", "accent")
    if piece.max_rating > _MOST_SQUARES:
        return Span(f"{piece.rating}/{piece.max_rating}", "accent")
    squares = "■" * piece.rating + "□" * (piece.max_rating - piece.rating)
    return Span(squares.ljust(3), "accent")


def piece_row(piece: Piece) -> Line:
    name = Span(piece.name, "dim" if piece.destroyed else "")
    return line(_mark(piece), " ", name, " ", Span(_traits(piece), "dim"))


def weapon_row(weapon: Weapon) -> Line:
    numbers = f" {weapon.bonus:+} {weapon.damage or 'no damage'}"
    traits = "".join(f" {trait}" for trait in weapon.traits())
    style = "dim" if weapon.can_fire else "bad"
    return line(Span("»   ", "dim"), weapon.name, numbers, Span(traits, style))


def spell_row(spell: Spell) -> Line:
    if spell.lost:
        return line(Span("✗   ", "bad"), Span(f"{spell.name} lost", "dim"))
    traits = "".join(f" {trait}" for trait in spell.traits())
    return line(
        Span("*   ", "accent"), spell.name, f" {spell.dc}+", Span(traits, "dim")
    )
