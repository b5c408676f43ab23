"""The live sheet. It leads with what is needed now, and shows only what is there."""

from tracker.core.modifiers import terms, total
from tracker.core.state import Combatant, State
from tracker.core.text import Line, Span, line
from tracker.rules.umerica.abilities import lowered, save_bonuses, short_name
from tracker.rules.umerica.armor.numbers import (
    ac_parts,
    armor_die,
    burden,
    die_name,
    flat_soak,
    is_stacking,
)
from tracker.rules.umerica.magic.spell_check import standing_bonuses
from tracker.rules.umerica.save_kinds import SAVE_KINDS, short_save
from tracker.rules.umerica.sheet import ABILITIES, UmericaSheet, sheet_of
from tracker.rules.umerica.spell import Spell
from tracker.rules.umerica.views.rows import piece_row, weapon_row
from tracker.rules.umerica.weapon import UNARMED


def _ac_row(who: Combatant) -> Line:
    effects = [(term.amount, term.name) for term in terms(who, "ac")]
    (base, source), *added = ac_parts(sheet_of(who)) + effects
    parts = "".join(f" {amount:+} {name}" for amount, name in added if amount)
    working = f" = {base}{parts}" if parts else f" {source}"
    ac = base + sum(amount for amount, _ in added)
    return line("AC ", Span(str(ac), "strong"), Span(working, "dim"))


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
    rows = [numbers]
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
        "Halfling": sheet.halfling,
        "Vehicle": sheet.vehicle,
        f"Luck die {sheet.luck_die}": sheet.luck_die,
        f"Deed {sheet.deed}": sheet.deed,
        f"Threat {sheet.threat}+": sheet.threat < 20,
        f"Act {sheet.act}": sheet.act != "1d20",
        f"Level {sheet.level}": sheet.level or is_character,
        f"XP {sheet.xp}": sheet.xp,
    }
    return _side_by_side([Span(fact) for fact, holds in facts.items() if holds])


def _saves_row(who: Combatant) -> Line:
    effects = terms(who, "saves")
    saves = (
        f"{short_save(kind)} {total(*save_bonuses(sheet_of(who), kind), *effects):+}"
        for kind in SAVE_KINDS
    )
    return line(Span("  ".join(saves), "dim"))


def _scores(sheet: UmericaSheet) -> list[Line]:
    facts = []
    for ability in filter(sheet.full_score, ABILITIES):
        lost = f" ({sheet.lost(ability)} lost)" if sheet.lost(ability) else ""
        facts.append(Span(f"{short_name(ability)} {sheet.score(ability)}{lost}", "dim"))
    return _side_by_side(facts)


def _running_low(sheet: UmericaSheet) -> list[Line]:
    """Lowered abilities and ammunition."""
    facts = []
    for ability in lowered(sheet):
        score = sheet.score(ability)
        fact = f"{short_name(ability)} {score}/{sheet.full_score(ability)}"
        facts.append(Span(fact, "warn" if score else "alarm"))
    for weapon in sheet.weapons:
        if weapon.ammo is not None:
            fact = f"{weapon.name} {weapon.ammo}/{weapon.max_ammo}"
            facts.append(Span(fact, "strong" if weapon.can_fire else "bad"))
    return _side_by_side(facts)


def _magic(state: State, who: Combatant) -> list[Line]:
    sheet = sheet_of(who)
    facts = []
    if sheet.caster:
        facts.append(Span(f"Spells {total(*standing_bonuses(state, who)):+}", "strong"))
    if sheet.caster == "cleric":
        style = "warn" if sheet.disapproval > 1 else ""
        facts.append(Span(f"Disapproval {sheet.disapproval}", style))
    # Side by side, so that a long list leaves room for the armor.
    spells = [_spell_mark(spell) for spell in sheet.spells]
    return _side_by_side(facts) + _side_by_side(spells)


def _spell_mark(spell: Spell) -> Span:
    if spell.lost:
        return Span(f"✗ {spell.name}", "dim")
    return Span(f"{spell.name} {spell.dc}+")


def _weapons(sheet: UmericaSheet) -> list[Line]:
    rows = [weapon_row(weapon) for weapon in sheet.weapons or (UNARMED,)]
    if sheet.routine:
        rows.append(line(Span("Routine ", "dim"), ", ".join(sheet.routine)))
    return rows


def panel(state: State, who: Combatant) -> list[Line]:
    sheet = sheet_of(who)
    return [
        *_running_low(sheet),
        *_magic(state, who),
        _ac_row(who),
        *_armor_rows(state, sheet),
        *_weapons(sheet),
        *_talents(sheet, is_character=who.side == "party"),
        _saves_row(who),
        *_scores(sheet),
    ]
