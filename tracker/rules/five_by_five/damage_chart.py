"""What each weapon needs against each armor, as the sheet shows it."""

from tracker.core.text import Line, Span, line
from tracker.rules.five_by_five.attack import damage_cell
from tracker.rules.five_by_five.ranks import RANKS, index_of
from tracker.rules.five_by_five.sheet import UNARMED, FiveSheet, Ranked

_CELL_WIDTH = 4
_CHART_WIDTH = _CELL_WIDTH * len(RANKS)


def weapon_row(weapon: Ranked) -> Line:
    return line(Span("» ", "dim"), f"{weapon.name} ({weapon.rank}W)")


def _whole_chart_row(weapon: Ranked, marked: str | None) -> Line:
    spans = []
    for armor in RANKS:
        cell = damage_cell(weapon, armor, "advanced")
        if armor == marked:
            spans.append(Span(f"[{cell}]".rjust(_CELL_WIDTH), "marked"))
        else:
            spans.append(Span(f"{cell} ".rjust(_CELL_WIDTH)))
    return tuple(spans)


def _short_chart_row(weapon: Ranked, marked: str | None) -> Line:
    """The marked cell and its neighbours."""
    centre = index_of(marked or weapon.rank)
    first = min(max(centre - 1, 0), len(RANKS) - 3)
    spans = []
    for armor in RANKS[first : first + 3]:
        cell = damage_cell(weapon, armor, "advanced")
        if armor == marked:
            spans.append(Span(f"[{armor}A {cell}]", "marked"))
        else:
            spans.append(Span(f" {armor}A {cell} ", "dim"))
    return tuple(spans)


def damage_chart(
    sheet: FiveSheet, marked: str | None, rule: str, width: int
) -> list[Line]:
    weapons = sheet.weapons or (UNARMED,)
    if rule == "simple":
        cell = Span(f" {damage_cell(UNARMED, 'Un', rule)}", "dim")
        return [line(*weapon_row(weapon), cell) for weapon in weapons]
    rows = []
    chart_row = _short_chart_row
    if width >= _CHART_WIDTH:
        rows.append(tuple(Span(f"{rank}A".rjust(_CELL_WIDTH), "dim") for rank in RANKS))
        chart_row = _whole_chart_row
    for weapon in weapons:
        rows += [weapon_row(weapon), chart_row(weapon, marked)]
    return rows
