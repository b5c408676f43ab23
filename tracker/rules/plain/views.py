"""What the screen shows of a sheet: the list's cells, the live sheet and the gear."""

from tracker.core.hit_points import hit_points_cell
from tracker.core.items import weapon_actions
from tracker.core.modifiers import terms
from tracker.core.state import Combatant
from tracker.core.text import Line, Span, line
from tracker.core.views import Column, Gear
from tracker.rules.plain.save_kinds import spell_saves
from tracker.rules.plain.sheet import (
    DEFENSES,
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
    "cancel. Type both dice, as 3 17, or a total, as =21.",
    "At the damage prompt, extra=3d6 adds dice, half halves the hit, and dealt=9 is "
    "your own number.",
    "v is a save: dex 13, then any damage, half, a type, adv, dis or mod=+2. An "
    "old-school save needs no DC, as in breath 3d6, and nor does a score: str.",
    "Armor comes off each blow, then resistance, then temporary hit points.",
    "At 0 hit points anyone is out until healed. Under rule zero=death-saves the party "
    "rolls death saves, and under zero=strength the damage comes off STR.",
)
_NOTHING = Span("–", "dim")


def _health_cell(sheet: PlainSheet) -> Line:
    if sheet.clings_to_life:
        made = Span(f" ✓{sheet.death_successes}", "good")
        return line(
            Span("dying", "bad"), made, Span(f" ✗{sheet.death_failures}", "bad")
        )
    if not sheet.hp and sheet.at_zero in ("stable", "dead"):
        return line(Span(sheet.at_zero, "dim"))
    return hit_points_cell(sheet.hp, sheet.max_hp)


def death_saves(sheet: PlainSheet) -> list[str]:
    counts = f"{sheet.death_successes} made, {sheet.death_failures} failed"
    return [f"Death saves: {counts}"] if sheet.clings_to_life else []


def cells(sheet: PlainSheet, ac: int | None) -> tuple[Line, ...]:
    return (
        _health_cell(sheet),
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
    if sheet.morale is not None:
        row += line(f"  Morale\xa0{sheet.morale}")
    return row


def panel(who: Combatant, sheet: PlainSheet) -> list[Line]:
    rows = [*map(line, death_saves(sheet)), _defenses(who, sheet)]
    if sheet.routine:
        rows.append(line(f"Attacks: {', '.join(sheet.routine)}"))
    elif sheet.attacks > 1:
        rows.append(line(f"{sheet.attacks} attacks"))
    rows += [_weapon_row(weapon) for weapon in sheet.weapons or [UNARMED]]
    lists = {key: ", ".join(getattr(sheet, key)) for key in DEFENSES}
    lists["saves"] = spell_saves(sheet.saves, " ")
    for key, words in lists.items():
        rows += [line(Span(f"{key.title()} ", "dim"), words)] if words else []
    return rows


def gear_row(who: str, weapon: Weapon) -> Gear:
    fields = weapon.model_dump(exclude_defaults=True)
    actions = weapon_actions(who, fields)
    return Gear(weapon.name, _weapon_row(weapon), actions, kind="weapon", args=fields)
