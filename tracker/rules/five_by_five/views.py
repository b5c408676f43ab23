"""What the screen shows of a sheet: the list's cells, the live sheet and the gear."""

from collections.abc import Sequence

from tracker.core.items import weapon_gear
from tracker.core.modifiers import bonus
from tracker.core.state import Combatant, State
from tracker.core.text import Line, Span, line, plural
from tracker.core.views import (
    UNBROKEN,
    USEFUL,
    Column,
    Gear,
    GearAction,
    bar,
    divider,
    figure,
    health_style,
    marked_as,
    side_by_side,
)
from tracker.rules.five_by_five.attack import damage_cell
from tracker.rules.five_by_five.ranks import (
    RANKS,
    index_of,
    on_ladder,
    rank_with_number,
)
from tracker.rules.five_by_five.sheet import UNARMED, FiveSheet, Ranked, sheet_of

CHART_WIDTH = 3 * len(RANKS) + 1  # the least that holds a whole row
_ROOMY_CHART = 4 * len(RANKS)


def _weapon_row(weapon: Ranked) -> Line:
    return line(Span("» ", "dim"), weapon.name, Span(f" ({weapon.rank}W)", "strong"))


def _cells(who: Combatant, weapon: Ranked, rule: str) -> list[str]:
    """A weapon's row of the chart, with the target numbers as effects leave them."""
    shift = bonus(who, "dmg_shift")
    cells = (damage_cell(weapon, armor, rule) for armor in RANKS)
    return [str(cell._replace(rank=on_ladder(cell.rank + shift))) for cell in cells]


def _chart_row(
    cells: Sequence[str], widths: list[int], marked: str | None, style: str = ""
) -> Line:
    """Cells in columns. The brackets of the marked one take the gaps beside it."""
    spans = []
    gap = " "
    for armor, cell, width in zip(RANKS, cells, widths, strict=True):
        if armor == marked:
            spans += [Span(" " * (width - len(cell))), Span(f"[{cell}]", "marked")]
        else:
            spans.append(Span(gap + cell.rjust(width), style))
        gap = "" if armor == marked else " "
    return tuple(spans)


def _short_chart_row(weapon: Ranked, cells: list[str], marked: str | None) -> Line:
    """Three cells of the chart around the marked one, for a narrow panel."""
    centre = index_of(marked or weapon.rank)
    first = min(max(centre - 1, 0), len(RANKS) - 3)
    spans = []
    for armor, cell in list(zip(RANKS, cells, strict=True))[first : first + 3]:
        if armor == marked:
            spans.append(Span(f"[{armor}A {cell}]", "marked"))
        else:
            spans.append(Span(f" {armor}A {cell} ", "dim"))
    return tuple(spans)


def _damage_chart(
    who: Combatant, marked: str | None, rule: str, width: int
) -> list[Line]:
    """What each weapon needs against each armor. The armor `marked` stands out."""
    weapons = sheet_of(who).weapons or (UNARMED,)
    chart = [(weapon, _cells(who, weapon, rule)) for weapon in weapons]
    if rule == "simple":
        return [(*_weapon_row(x), Span(f" {cells[0]}", "dim")) for x, cells in chart]
    room = width - (marked == RANKS[-1])  # the last cell's bracket needs a place too
    heads = [f"{rank}A" for rank in RANKS] if room >= _ROOMY_CHART else RANKS
    columns = zip(heads, *(cells for _, cells in chart), strict=True)
    widths = [max(map(len, column)) for column in columns]
    # Players' sheets mark no armor, and are drawn wider than they were asked for.
    fits = room >= sum(widths) + len(RANKS) if marked else width >= CHART_WIDTH
    rows = marked_as(UNBROKEN, [_chart_row(heads, widths, None, "dim")] * fits)
    for at, (weapon, cells) in enumerate(chart):
        numbers = _short_chart_row(weapon, cells, marked)
        if fits:
            numbers = _chart_row(cells, widths, marked)
        if at:  # a spare weapon's name and numbers give way before the first one's
            rows += marked_as(USEFUL, [_weapon_row(weapon)])
        else:
            rows.append(_weapon_row(weapon))
        rows += marked_as(f"{USEFUL} {UNBROKEN}" if at else UNBROKEN, [numbers])
    return rows


COLUMNS = (Column("Wounds", 11), Column("Arm", 3), Column("Def", 3))
_PANEL_TRACK = 6
_LIST_TRACK = 4  # the chart leaves the list little room for names at 80 columns


def _wound_track(sheet: FiveSheet, width: int) -> Line:
    """A box for each wound that someone can take, or a bar if those do not fit."""
    left, full = sheet.health
    if full > width:
        return bar(left, full, width)
    boxes = Span("□" * left, health_style(left, full))
    return line(Span("✗" * (full - left), "bad"), boxes, " " * (width - full))


def row_cells(state: State, who: Combatant) -> tuple[Line, ...]:
    sheet = sheet_of(who)
    if sheet.status == "out":
        return line(Span("out", "dim")), (), ()
    health = line(*_wound_track(sheet, _LIST_TRACK), f" {sheet.wounds}/{sheet.out_at}")
    return health, line(f"{sheet.armor}A"), line(str(sheet.defenses_left))


def tags(state: State, sheet: FiveSheet) -> Line:
    if sheet.status == "ok" and not sheet.can_act:
        return line(Span("spent", "warn"))
    return ()


def at_a_glance(state: State, who: Combatant) -> list[str]:
    sheet = sheet_of(who)
    defenses = f"{plural(sheet.defenses_left, 'defense')} left"
    phrases = [f"armor {sheet.armor}A", defenses, f"Karma {sheet.karma}"]
    return phrases + [tag.text for tag in tags(state, sheet)]


def _trait(name: str, rank: str, shift: int = 0) -> Line:
    """A trait as in `Attack Ex 6`, or `Attack Ma 8↑` when effects have raised it."""
    index = on_ladder(index_of(rank, shift))
    if index == index_of(rank):
        return figure(name, rank_with_number(index))
    arrow, style = ("↑", "good") if shift > 0 else ("↓", "bad")
    return figure(name, rank_with_number(index) + arrow, f"strong {style}")


def _threats(sheet: FiveSheet, against: Combatant, rule: str) -> Line:
    """What each of an opponent's weapons needs against this sheet's armor."""
    blows = (
        f"{weapon.name} {_cells(against, weapon, rule)[index_of(sheet.armor)]}"
        for weapon in sheet_of(against).weapons or (UNARMED,)
    )
    return figure("Hit by", ", ".join(blows))


def panel(
    who: Combatant, against: Combatant | None, rule: str, width: int
) -> list[Line]:
    sheet = sheet_of(who)
    shift = bonus(who, "shift")
    armor = figure(" Armor", f"{sheet.armor}A")
    rows = [line(Span("Wounds ", "dim"), *_wound_track(sheet, _PANEL_TRACK), *armor)]
    if against:
        rows += marked_as(USEFUL, [_threats(sheet, against, rule)])
    rows += side_by_side(
        [figure("Defenses", sheet.defenses_left), figure("Karma", sheet.karma)]
    )
    defend = _trait("Defend", sheet.defend, bonus(who, "defend_shift"))
    rows += side_by_side([_trait("Attack", sheet.attack, shift), defend])
    if sheet.sword_and_board:
        rows.append(line(Span("Sword and Board", "accent")))
    if sheet.defends != "ask":
        rows += marked_as(USEFUL, [line(Span(f"Defends {sheet.defends}", "accent"))])
    if not sheet.can_act:
        rows.append(line(Span("Next action spent", "warn")))
    their_armor = sheet_of(against).armor if against else None
    rules = divider(width) if width >= CHART_WIDTH else []
    rows += [*rules, *_damage_chart(who, their_armor, rule, width), *rules]
    basic = (("Interrupt", sheet.interrupt), ("Resist", sheet.resist))
    others = side_by_side(_trait(name, rank, shift) for name, rank in basic)
    others += [_trait(trait.name, trait.rank, shift) for trait in sheet.traits]
    return rows + marked_as(USEFUL, others)


def gear(who: Combatant) -> list[Gear]:
    sheet = sheet_of(who)
    owner = {"targets": who.label}
    suit = {"rank": sheet.armor}
    row = line(Span("■ ", "accent"), f"armor ({sheet.armor}A)")
    edit = GearAction("e", "edit", "armor", owner | suit)
    rows = [Gear("armor", row, (edit,), kind="armor", args=suit)]
    for weapon in sheet.weapons:
        fields = weapon.model_dump(exclude_none=True)
        rows.append(weapon_gear(who, _weapon_row(weapon), fields))
    for trait in sheet.traits:
        edit = GearAction("e", "edit", "trait", owner | trait.model_dump())
        row = line(Span("· ", "dim"), *_trait(trait.name, trait.rank))
        rows.append(Gear(trait.name, row, (edit,)))
    return rows
