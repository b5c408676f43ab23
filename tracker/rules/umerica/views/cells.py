"""A combatant's row of the initiative list."""

from tracker.core.hit_points import hit_points_cell
from tracker.core.state import State
from tracker.core.text import Line, Span, line, plural
from tracker.core.views import Column
from tracker.rules.umerica.abilities import lowered, short_name
from tracker.rules.umerica.armor.numbers import armor_class, armor_die, burden
from tracker.rules.umerica.initiative import is_surprised
from tracker.rules.umerica.sheet import UmericaSheet

COLUMNS = (Column("HP", 12), Column("AC", 2), Column("Arm", 3))


def rounds_to_live(state: State, sheet: UmericaSheet) -> int | None:
    """This round counts: healing is in time until the last one ends."""
    if sheet.dying_until is None or sheet.hp:
        return None
    return sheet.dying_until - max(state.round, 1) + 1


def _health(state: State, sheet: UmericaSheet) -> Line:
    if (rounds := rounds_to_live(state, sheet)) is not None:
        return line(Span(f"dying: {plural(rounds, 'rd')}", "bad"))
    return hit_points_cell(sheet.hp, sheet.max_hp, COLUMNS[0].width)


def cells(state: State, sheet: UmericaSheet, ac_effects: int = 0) -> tuple[Line, ...]:
    if sheet.status in ("dead", "out"):
        return line(Span("wrecked" if sheet.vehicle else "dead", "dim")), (), ()
    sides = armor_die(state, sheet)
    armor = Span(f"d{sides}") if sides else Span("–", "dim")
    ac = armor_class(sheet) + ac_effects
    return _health(state, sheet), line(str(ac)), line(armor)


def tags(state: State, sheet: UmericaSheet) -> Line:
    words = []
    if sheet.hp and sheet.pieces and burden(state, sheet).immobilized:
        words.append(Span("IMMOBILE", "alarm"))
    for ability in lowered(sheet):
        if sheet.hp and not sheet.score(ability):
            words.append(Span(f"{short_name(ability).upper()} 0", "alarm"))
    if sheet.temp_hp:
        words.append(Span(f"+{sheet.temp_hp} hp", "good"))
    if is_surprised(state.round, sheet):
        words.append(Span("surprised", "warn"))
    return tuple(words)
