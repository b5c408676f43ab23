"""An Umerica sheet as the screen shows it."""

from tracker.core.items import weapon_actions
from tracker.core.state import Combatant, State
from tracker.core.text import Line, Span, line
from tracker.core.views import Gear, GearAction, bar
from tracker.rules.umerica.armor import (
    ac_parts,
    armor_class,
    armor_die,
    burden,
    die_name,
    flat_soak,
    is_stacking,
)
from tracker.rules.umerica.chain import sides_at
from tracker.rules.umerica.piece import Piece
from tracker.rules.umerica.sheet import UmericaSheet
from tracker.rules.umerica.weapon import UNARMED, Weapon
from tracker.rules.umerica.written import written_piece


def cells(state: State, sheet: UmericaSheet) -> tuple[Line, ...]:
    health: Line = (
        *bar(sheet.hp, sheet.max_hp),
        Span(f" {sheet.hp:>2}/{sheet.max_hp}"),
    )
    if sheet.status == "dead":
        return line(Span("dead", "dim")), (), ()
    if sheet.status == "dying":
        health = line(Span(f"dying to r{sheet.dying_until}", "bad"))
    sides = armor_die(state, sheet)
    return (
        health,
        line(str(armor_class(sheet))),
        line(f"d{sides}" if sides else Span("–", "dim")),
    )


def tags(state: State, sheet: UmericaSheet) -> Line:
    stuck = sheet.hp and sheet.pieces and burden(state, sheet).immobilized
    surprised = sheet.surprised and state.round <= 1
    return line(
        Span("IMMOBILE", "alarm") if stuck else "",
        Span("surprised", "warn") if surprised else "",
    )


def _traits(piece: Piece) -> str:
    if piece.destroyed:
        return "destroyed"
    words: list[str] = [piece.kind] if piece.kind != "rated" else []
    words += [
        flag for flag in ("feeble", "impervious", "natural") if getattr(piece, flag)
    ]
    words += [f"AC{piece.ac:+}"] if piece.ac is not None else []
    words += [f"soak {piece.soak}"] if piece.soak else []
    return " ".join(words or (["special"] if piece.special else []))


def piece_row(piece: Piece) -> Line:
    if piece.destroyed:
        mark = Span("✗  ", "bad")
    elif piece.kind != "rated":
        mark = Span("◆  ", "accent")
    elif piece.max_rating > 5:
        mark = Span(f"{piece.rating}/{piece.max_rating}", "accent")
    else:
        mark = Span(
            ("■" * piece.rating + "□" * (piece.max_rating - piece.rating)).ljust(3),
            "accent",
        )
    return line(
        mark,
        " ",
        Span(piece.name, "dim" if piece.destroyed else ""),
        " ",
        Span(_traits(piece), "dim"),
    )


def weapon_row(weapon: Weapon) -> Line:
    numbers = f" {weapon.bonus:+} {weapon.damage or 'no damage'}"
    return line(
        Span("»   ", "dim"),
        weapon.name,
        numbers,
        Span(" two-handed" if weapon.two_handed else "", "dim"),
    )


def _abilities(sheet: UmericaSheet, character: bool) -> Line:
    facts = [
        f"Luck {sheet.luck}" if sheet.max_luck else "",
        f"Luck die {sheet.luck_die}" if sheet.luck_die else "",
        f"Deed {sheet.deed}" if sheet.deed else "",
        f"Threat {sheet.threat}+" if sheet.threat < 20 else "",
        f"Act {sheet.act}" if sheet.act != "1d20" else "",
        f"Level {sheet.level}" if sheet.level or character else "",
    ]
    # Hard spaces keep each fact on one row.
    return tuple(
        span
        for fact in facts
        if fact
        for span in (Span(fact.replace(" ", "\xa0")), Span("  "))
    )[:-1]


def panel(state: State, sheet: UmericaSheet, character: bool) -> list[Line]:
    load = burden(state, sheet)
    (base, source), *added = ac_parts(sheet)
    parts = "".join(f" {amount:+} {name}" for amount, name in added if amount)
    working = f" = {base}{parts}" if parts else f" {source}"
    soak = f"+{flat}" if (flat := flat_soak(state, sheet)) else ""
    rows = [
        line("AC ", Span(str(armor_class(sheet)), "strong"), Span(working, "dim")),
        line(
            "Armor ",
            Span(
                (f"d{sides}" if (sides := armor_die(state, sheet)) else "–") + soak,
                "strong",
            ),
            " Fumble ",
            Span(die_name(load.fumble_die), "strong"),
            " Chk ",
            Span(str(load.check_penalty), "strong"),
        ),
    ]
    if load.immobilized:
        rows.append(line(Span(" IMMOBILIZED by armor ", "alarm")))
    elif is_stacking(sheet) and len(sheet.intact) > 1:
        rows.append(line(Span("Stacked on natural armor", "warn")))
    rows += [piece_row(piece) for piece in sheet.pieces]
    rows += [weapon_row(weapon) for weapon in sheet.weapons or (UNARMED,)]
    if abilities := _abilities(sheet, character):
        rows.append(abilities)
    rows.append(
        line(
            Span(f"Fort {sheet.fort:+}  Ref {sheet.ref:+}  Will {sheet.will:+}", "dim")
        )
    )
    return rows


def _as_worn(piece: Piece) -> dict[str, object]:
    """The arguments of `wear` that make this piece, whole."""
    fields = written_piece(piece.mended())
    return (
        fields | {"rating": f"d{sides_at(piece.max_rating)}"}
        if fields.pop("printed", False)
        else fields
    )


def gear(who: Combatant, sheet: UmericaSheet) -> list[Gear]:
    rows = []
    for piece in sheet.pieces:
        named = {"who": who.label, "piece": piece.name}
        actions = (
            GearAction(
                "e",
                "edit",
                "refit",
                named | {"max_rating": piece.max_rating} | written_piece(piece),
            ),
            GearAction("r", "repair", "repair", named),
            GearAction("g", "give", "give", named),
            GearAction("x", "discard", "discard", named),
        )
        rows.append(
            Gear(piece.name, piece_row(piece), actions, "wear", _as_worn(piece))
        )
    for weapon in sheet.weapons:
        fields = weapon.model_dump(exclude_defaults=True)
        rows.append(
            Gear(
                weapon.name,
                weapon_row(weapon),
                weapon_actions(who.label, fields),
                "weapon",
                fields,
            )
        )
    return rows
