"""A Five by Five sheet as the screen shows it."""

from tracker.core.items import weapon_actions
from tracker.core.state import Combatant
from tracker.core.text import Line, Span, line
from tracker.core.views import Gear, GearAction, bar, health_style
from tracker.rules.five_by_five.attack import damage_cell
from tracker.rules.five_by_five.ranks import RANKS, index_of, shown
from tracker.rules.five_by_five.sheet import UNARMED, FiveSheet, Ranked

_CELL = 4
_LONGEST_TRACK = 6


def wound_track(sheet: FiveSheet) -> Line:
    left, full = sheet.health
    if full > _LONGEST_TRACK:
        return bar(left, full, _LONGEST_TRACK)
    return line(
        Span("✗" * (full - left), "bad"),
        Span("□" * left, health_style(left, full)),
        " " * (_LONGEST_TRACK - full),
    )


def cells(sheet: FiveSheet) -> tuple[Line, ...]:
    if sheet.status == "out":
        return line(Span("out", "dim")), (), ()
    health = (*wound_track(sheet), Span(f" {sheet.wounds}/{sheet.out_at}"))
    return health, line(f"{sheet.armor}A"), line(str(sheet.defenses_left))


def _rank(label: str, rank: str) -> Line:
    return line(
        f"{label}\xa0", Span(shown(index_of(rank)).replace(" ", "\xa0"), "strong"), "  "
    )


def _chart_rows(
    weapon: Ranked, against: str | None, rule: str, width: int
) -> list[Line]:
    """The weapon's row of the chart: all of it if there is room, or else the marked cell and its neighbours."""
    title = line(Span("» ", "dim"), f"{weapon.name} ({weapon.rank}W)")
    if rule == "simple":
        return [(*title, Span(f" {damage_cell(weapon, 'Un', rule)}", "dim"))]
    centre = index_of(against or weapon.rank)
    first = min(max(centre - 1, 0), len(RANKS) - 3)
    row = []
    for armor in RANKS if width >= _CELL * len(RANKS) else RANKS[first : first + 3]:
        cell = damage_cell(weapon, armor, rule)
        if width >= _CELL * len(RANKS):
            row.append(
                Span(f"[{cell}]".rjust(_CELL), "marked")
                if armor == against
                else Span(f"{cell} ".rjust(_CELL))
            )
        else:
            row.append(
                Span(f"[{armor}A {cell}]", "marked")
                if armor == against
                else Span(f" {armor}A {cell} ", "dim")
            )
    return [title, tuple(row)]


def panel(
    sheet: FiveSheet, against: FiveSheet | None, rule: str, width: int
) -> list[Line]:
    rows = [
        (
            Span("Wounds "),
            *wound_track(sheet),
            Span(" Armor "),
            Span(f"{sheet.armor}A", "strong"),
        ),
        line(
            "Defenses ",
            Span(str(sheet.defenses_left), "strong"),
            "  Karma ",
            Span(str(sheet.karma), "strong"),
        ),
        _rank("Attack", sheet.attack) + _rank("Defend", sheet.defend)[:-1],
    ]
    if against:
        blows = (
            f"{theirs.name} {damage_cell(theirs, sheet.armor, rule)}"
            for theirs in against.weapons or (UNARMED,)
        )
        rows.insert(1, line("Hit by ", Span(", ".join(blows), "strong")))
    if sheet.sword_and_board:
        rows.append(line(Span("Sword and Board", "accent")))
    if not sheet.can_act:
        rows.append(line(Span("Next action spent", "warn")))
    if width >= _CELL * len(RANKS) and rule != "simple":
        rows.append(tuple(Span(f"{armor}A".rjust(_CELL), "dim") for armor in RANKS))
    for weapon in sheet.weapons or (UNARMED,):
        rows += _chart_rows(weapon, against.armor if against else None, rule, width)
    rows.append(
        _rank("Interrupt", sheet.interrupt) + _rank("Resist", sheet.resist)[:-1]
    )
    rows += [_rank(trait.name, trait.rank)[:-1] for trait in sheet.traits]
    return rows


def gear(who: Combatant, sheet: FiveSheet) -> list[Gear]:
    suit = GearAction("e", "edit", "armor", {"targets": who.label, "rank": sheet.armor})
    rows = [
        Gear(
            "armor",
            line(Span("■ ", "accent"), f"armor ({sheet.armor}A)"),
            (suit,),
            "armor",
            {"rank": sheet.armor},
        )
    ]
    for weapon in sheet.weapons:
        fields, row = (
            weapon.model_dump(),
            line(Span("» ", "dim"), f"{weapon.name} ({weapon.rank}W)"),
        )
        rows.append(
            Gear(weapon.name, row, weapon_actions(who.label, fields), "weapon", fields)
        )
    for trait in sheet.traits:
        edit = GearAction(
            "e", "edit", "trait", {"targets": who.label, **trait.model_dump()}
        )
        rows.append(
            Gear(
                trait.name, (Span("· ", "dim"), *_rank(trait.name, trait.rank)), (edit,)
            )
        )
    return rows
