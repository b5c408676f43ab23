"""What the screen shows of a sheet: the list's cells, the live sheet and the gear."""

from tracker.core.hit_points import hit_points_cell
from tracker.core.items import weapon_actions
from tracker.core.modifiers import terms
from tracker.core.state import Combatant
from tracker.core.text import Line, Span, line
from tracker.core.views import Column, Gear
from tracker.rules.plain.sheet import (
    UNARMED,
    PlainSheet,
    Weapon,
    armor_class,
    weapon_numbers,
)

COLUMNS = (Column("HP", 13), Column("AC", 2), Column("Arm", 3))
REFERENCE = (
    "A d20 plus the bonus hits if it meets the AC. A natural 1 misses, and a natural "
    "20 hits and rolls the damage dice twice. Whoever has no AC is always hit.",
    "While you choose a target, + gives advantage and - disadvantage. Any of each "
    "cancel. Type both dice, as 3 17.",
    "v is a save: the DC, then any damage, half, adv, dis or mod=+2.",
    "Armor comes off each blow, then resistance, then temporary hit points.",
    "At 0 hit points anyone is out until healed. The log gives the damage left over.",
)
_NOTHING = Span("–", "dim")


def cells(sheet: PlainSheet, ac: int | None) -> tuple[Line, ...]:
    return (
        hit_points_cell(sheet.hp, sheet.max_hp),
        line(_NOTHING if ac is None else str(ac)),
        line(str(sheet.armor) if sheet.armor else _NOTHING),
    )


def _weapon_row(weapon: Weapon) -> Line:
    return line(Span("» ", "dim"), f"{weapon.name} {weapon_numbers(weapon)}")


def _defenses(who: Combatant, sheet: PlainSheet) -> Line:
    row = line(Span("No AC: always hit", "dim"))
    if sheet.ac is not None:
        row = line("AC ", Span(str(armor_class(who)), "strong"))
        if effects := " ".join(map(str, terms(who, "ac"))):
            row += line(Span(f" = {sheet.ac} {effects}", "dim"))
    if sheet.armor:
        row += line("  Armor\xa0", Span(str(sheet.armor), "strong"))
    if sheet.init_mod:
        row += line(f"  Init\xa0{sheet.init_mod:+}")
    return row


def panel(who: Combatant, sheet: PlainSheet) -> list[Line]:
    rows = [_defenses(who, sheet)]
    if sheet.routine:
        rows.append(line(f"Attacks: {', '.join(sheet.routine)}"))
    elif sheet.attacks > 1:
        rows.append(line(f"{sheet.attacks} attacks"))
    return rows + [_weapon_row(weapon) for weapon in sheet.weapons or [UNARMED]]


def gear_row(who: str, weapon: Weapon) -> Gear:
    fields = weapon.model_dump(exclude_defaults=True)
    actions = weapon_actions(who, fields)
    return Gear(weapon.name, _weapon_row(weapon), actions, kind="weapon", args=fields)
