"""What the screen shows of a sheet: the list's cells, the live sheet and the gear."""

from tracker.core.items import weapon_actions
from tracker.core.state import Combatant
from tracker.core.text import Line, Span, line, plural
from tracker.core.views import Column, Gear, GearAction, bar, health_style
from tracker.rules.five_by_five.attack import damage_cell
from tracker.rules.five_by_five.ranks import RANKS, index_of, rank_with_number
from tracker.rules.five_by_five.sheet import UNARMED, FiveSheet, Ranked, sheet_of

_CELL_WIDTH = 4
_CHART_WIDTH = _CELL_WIDTH * len(RANKS)


def _weapon_row(weapon: Ranked) -> Line:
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
    """Three cells of the chart around the marked one, for a narrow panel."""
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


def _damage_chart(
    sheet: FiveSheet, marked: str | None, rule: str, width: int
) -> list[Line]:
    """What each weapon needs against each armor. The armor `marked` stands out."""
    weapons = sheet.weapons or (UNARMED,)
    if rule == "simple":
        cell = Span(f" {damage_cell(UNARMED, 'Un', rule)}", "dim")
        return [line(*_weapon_row(weapon), cell) for weapon in weapons]
    rows = []
    chart_row = _short_chart_row
    if width >= _CHART_WIDTH:
        rows.append(tuple(Span(f"{rank}A".rjust(_CELL_WIDTH), "dim") for rank in RANKS))
        chart_row = _whole_chart_row
    for weapon in weapons:
        rows += [_weapon_row(weapon), chart_row(weapon, marked)]
    return rows


COLUMNS = (Column("Wounds", 11), Column("Arm", 3), Column("Def", 3))
_LONGEST_TRACK = 6


def _wound_track(sheet: FiveSheet) -> Line:
    left, full = sheet.health
    if full > _LONGEST_TRACK:
        return bar(left, full, _LONGEST_TRACK)
    return line(
        Span("✗" * (full - left), "bad"),
        Span("□" * left, health_style(left, full)),
        " " * (_LONGEST_TRACK - full),
    )


def list_cells(sheet: FiveSheet) -> tuple[Line, ...]:
    if sheet.status == "out":
        return line(Span("out", "dim")), (), ()
    health = line(*_wound_track(sheet), f" {sheet.wounds}/{sheet.out_at}")
    return health, line(f"{sheet.armor}A"), line(str(sheet.defenses_left))


def list_tags(sheet: FiveSheet) -> Line:
    if sheet.status == "ok" and not sheet.can_act:
        return line(Span("spent", "warn"))
    return ()


def at_a_glance(sheet: FiveSheet) -> list[str]:
    defenses = f"{plural(sheet.defenses_left, 'defense')} left"
    phrases = [f"armor {sheet.armor}A", defenses, f"Karma {sheet.karma}"]
    return phrases + [tag.text for tag in list_tags(sheet)]


def _trait(name: str, rank: str) -> Line:
    """A trait as in `Attack Ex 6`. Hard spaces keep it whole when the row wraps."""
    ranked = rank_with_number(index_of(rank)).replace(" ", "\xa0")
    return line(f"{name}\xa0", Span(ranked, "strong"))


def _threats(sheet: FiveSheet, against: FiveSheet, rule: str) -> Line:
    """What each of an opponent's weapons needs against this sheet's armor."""
    blows = (
        f"{weapon.name} {damage_cell(weapon, sheet.armor, rule)}"
        for weapon in against.weapons or (UNARMED,)
    )
    return line("Hit by ", Span(", ".join(blows), "strong"))


def panel(
    sheet: FiveSheet, against: FiveSheet | None, rule: str, width: int
) -> list[Line]:
    armor = Span(f"{sheet.armor}A", "strong")
    rows = [line("Wounds ", *_wound_track(sheet), " Armor ", armor)]
    if against:
        rows.append(_threats(sheet, against, rule))
    defenses = Span(str(sheet.defenses_left), "strong")
    karma = Span(str(sheet.karma), "strong")
    rows.append(line("Defenses ", defenses, "  Karma ", karma))
    attack = _trait("Attack", sheet.attack)
    rows.append(line(*attack, "  ", *_trait("Defend", sheet.defend)))
    if sheet.sword_and_board:
        rows.append(line(Span("Sword and Board", "accent")))
    if sheet.defends != "ask":
        rows.append(line(Span(f"Defends {sheet.defends}", "accent")))
    if not sheet.can_act:
        rows.append(line(Span("Next action spent", "warn")))
    their_armor = against.armor if against else None
    rows += _damage_chart(sheet, their_armor, rule, width)
    interrupt = _trait("Interrupt", sheet.interrupt)
    rows.append(line(*interrupt, "  ", *_trait("Resist", sheet.resist)))
    return rows + [_trait(trait.name, trait.rank) for trait in sheet.traits]


def gear_rows(who: Combatant) -> list[Gear]:
    sheet = sheet_of(who)
    owner = {"targets": who.label}
    suit = {"rank": sheet.armor}
    row = line(Span("■ ", "accent"), f"armor ({sheet.armor}A)")
    edit = GearAction("e", "edit", "armor", owner | suit)
    rows = [Gear("armor", row, (edit,), kind="armor", args=suit)]
    for weapon in sheet.weapons:
        fields = weapon.model_dump(exclude_none=True)
        actions = weapon_actions(who.label, fields)
        row = _weapon_row(weapon)
        rows.append(Gear(weapon.name, row, actions, kind="weapon", args=fields))
    for trait in sheet.traits:
        edit = GearAction("e", "edit", "trait", owner | trait.model_dump())
        row = line(Span("· ", "dim"), *_trait(trait.name, trait.rank))
        rows.append(Gear(trait.name, row, (edit,)))
    return rows


def new_gear(who: Combatant) -> tuple[GearAction, ...]:
    return (
        GearAction("w", "new weapon", "weapon", {"targets": who.label}),
        GearAction("t", "new trait", "trait", {"targets": who.label}),
    )
