"""The live sheet."""

from tracker.core.state import State
from tracker.core.text import Line, Span, line
from tracker.rules.umerica.armor.numbers import (
    ac_parts,
    armor_class,
    armor_die,
    burden,
    die_name,
    flat_soak,
    is_stacking,
)
from tracker.rules.umerica.sheet import UmericaSheet
from tracker.rules.umerica.views.rows import piece_row, weapon_row
from tracker.rules.umerica.weapon import UNARMED


def _ac_row(sheet: UmericaSheet) -> Line:
    (base, source), *added = ac_parts(sheet)
    parts = "".join(f" {amount:+} {name}" for amount, name in added if amount)
    working = f" = {base}{parts}" if parts else f" {source}"
    return line("AC ", Span(str(armor_class(sheet)), "strong"), Span(working, "dim"))


def _armor_rows(state: State, sheet: UmericaSheet) -> list[Line]:
    load = burden(state, sheet)
    sides = armor_die(state, sheet)
    soak = f"d{sides}" if sides else "–"
    if flat := flat_soak(state, sheet):
        soak += f"+{flat}"
    numbers = line(
        "Armor ",
        Span(soak, "strong"),
        " Fumble ",
        Span(die_name(load.fumble_die), "strong"),
        " Chk ",
        Span(str(load.check_penalty), "strong"),
    )
    rows = [_ac_row(sheet), numbers]
    if load.immobilized:
        rows.append(line(Span(" IMMOBILIZED by armor ", "alarm")))
    elif is_stacking(sheet) and len(sheet.intact) > 1:
        rows.append(line(Span("Stacked on natural armor", "warn")))
    return rows + [piece_row(piece) for piece in sheet.pieces]


def _side_by_side(facts: list[Span]) -> list[Line]:
    """One row, or none. Hard spaces keep each fact whole when it wraps."""
    spans = []
    for fact in facts:
        spans += [fact._replace(text=fact.text.replace(" ", "\xa0")), Span("  ")]
    return [tuple(spans[:-1])] if spans else []


def _talents(sheet: UmericaSheet, is_character: bool) -> list[Line]:
    facts = {
        f"Luck {sheet.luck}": sheet.max_luck,
        f"Luck die {sheet.luck_die}": sheet.luck_die,
        f"Deed {sheet.deed}": sheet.deed,
        f"Threat {sheet.threat}+": sheet.threat < 20,
        f"Act {sheet.act}": sheet.act != "1d20",
        f"Level {sheet.level}": sheet.level or is_character,
    }
    return _side_by_side([Span(fact) for fact, holds in facts.items() if holds])


def _saves_row(sheet: UmericaSheet) -> Line:
    saves = f"Fort {sheet.fort:+}  Ref {sheet.ref:+}  Will {sheet.will:+}"
    return line(Span(saves, "dim"))


def panel(state: State, sheet: UmericaSheet, *, is_character: bool) -> list[Line]:
    return [
        *_armor_rows(state, sheet),
        *(weapon_row(weapon) for weapon in sheet.weapons or (UNARMED,)),
        *_talents(sheet, is_character),
        _saves_row(sheet),
    ]
