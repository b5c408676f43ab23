"""What the screen shows of a sheet: the list's cells, the live sheet and the gear."""

from tracker.core.hit_points import hit_points_cell
from tracker.core.items import args_for, weapon_gear
from tracker.core.modifiers import terms
from tracker.core.powers import power_gear
from tracker.core.state import Combatant, State
from tracker.core.text import Line, Span, line
from tracker.core.views import USEFUL, Column, Gear, figure, marked_as, side_by_side
from tracker.rules.plain.save_kinds import spell_saves
from tracker.rules.plain.sheet import (
    DEFENSES,
    UNARMED,
    PlainSheet,
    Weapon,
    armor_class,
    sheet_of,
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


def row_cells(state: State, who: Combatant) -> tuple[Line, ...]:
    sheet = sheet_of(who)
    ac = armor_class(who)
    return (
        _health_cell(sheet),
        line(_NOTHING if ac is None else str(ac)),
        line(str(sheet.armor) if sheet.armor else _NOTHING),
    )


def _weapon_row(weapon: Weapon) -> Line:
    """A weapon's row in the panel: `» axe +4 1d8+2 slashing`."""
    words = (f" {word}" for word in weapon.numbers.split())
    numbers = (Span(x, "dim" if x[1].isalpha() else "strong") for x in words)
    return line(Span("» ", "dim"), weapon.name, *numbers)


def _defenses(who: Combatant, sheet: PlainSheet) -> Line:
    row = line(Span("No AC: always hit", "dim"))
    if sheet.ac is not None:
        row = figure("AC", armor_class(who))
        if effects := " ".join(map(str, terms(who, "ac"))):
            row += line(Span(f" = {sheet.ac} {effects}", "dim"))
    others = [
        *[figure("Armor", sheet.armor)] * bool(sheet.armor),
        *[figure("Init", f"{sheet.init_mod:+}", "")] * bool(sheet.init_mod),
        *[figure("Morale", sheet.morale, "")] * (sheet.morale is not None),
    ]
    return line(*row, "  ", *side_by_side(others)[0]) if others else row


def _attacks(sheet: PlainSheet) -> list[Line]:
    """The routine and the weapons. Those that it uses are sure to stay in view."""
    rows = []
    if sheet.routine:
        rows.append(figure("Attacks:", ", ".join(sheet.routine), ""))
    elif sheet.attacks > 1:
        rows.append(line(f"{sheet.attacks} attacks"))
    for at, weapon in enumerate(sheet.weapons or [UNARMED]):
        row = [_weapon_row(weapon)]
        is_used = weapon.name in sheet.routine or not at
        rows += row if is_used else marked_as(USEFUL, row)
    return rows


def panel(who: Combatant, rule: list[Line]) -> list[Line]:
    """AC, the attacks, and then resistances and saves, with a `rule` between each."""
    sheet = sheet_of(who)
    dying = [line(Span(words, "bad")) for words in death_saves(sheet)]
    lists = {key: ", ".join(getattr(sheet, key)) for key in DEFENSES}
    lists["saves"] = spell_saves(sheet.saves, " ")
    rest = [figure(key.title(), words, "") for key, words in lists.items() if words]
    rows = [*dying, _defenses(who, sheet), *rule, *_attacks(sheet)]
    return [*rows, *rule, *marked_as(USEFUL, rest)] if rest else rows


def gear(who: Combatant) -> list[Gear]:
    rows = [
        weapon_gear(who, _weapon_row(weapon), args_for(weapon))
        for weapon in sheet_of(who).weapons
    ]
    return rows + power_gear(who)
