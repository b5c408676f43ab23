"""A combatant's row of the initiative list."""

from tracker.core.state import State
from tracker.core.text import Line, Span, line
from tracker.core.views import Column, bar
from tracker.rules.umerica.armor.numbers import armor_class, armor_die, burden
from tracker.rules.umerica.initiative import is_surprised
from tracker.rules.umerica.sheet import UmericaSheet

COLUMNS = (Column("HP", 12), Column("AC", 2), Column("Arm", 3))


def _health(sheet: UmericaSheet) -> Line:
    if sheet.status == "dying":
        return line(Span(f"dying to r{sheet.dying_until}", "bad"))
    return line(*bar(sheet.hp, sheet.max_hp), f" {sheet.hp:>2}/{sheet.max_hp}")


def cells(state: State, sheet: UmericaSheet) -> tuple[Line, ...]:
    if sheet.status == "dead":
        return line(Span("dead", "dim")), (), ()
    sides = armor_die(state, sheet)
    armor = Span(f"d{sides}") if sides else Span("–", "dim")
    return _health(sheet), line(str(armor_class(sheet))), line(armor)


def tags(state: State, sheet: UmericaSheet) -> Line:
    words = []
    if sheet.hp and sheet.pieces and burden(state, sheet).immobilized:
        words.append(Span("IMMOBILE", "alarm"))
    if is_surprised(state.round, sheet):
        words.append(Span("surprised", "warn"))
    return tuple(words)
