"""One combatant in full: the live sheet beside the list, and the gear editor's rows."""

from tracker.core.items import find, weapon_actions
from tracker.core.modifiers import terms, total
from tracker.core.powers import args_for, new_power, power_gear
from tracker.core.state import Combatant, State
from tracker.core.text import Line, Span, line, plural
from tracker.core.views import Gear, GearAction
from tracker.rules.umerica.abilities import (
    lowered_abilities,
    save_bonuses,
    short_ability,
)
from tracker.rules.umerica.armor import (
    ac_parts,
    armor_die,
    burden,
    die_name,
    flat_soak,
    fumble_parts,
    is_stacking,
)
from tracker.rules.umerica.dice_chain import sides_at, step_of
from tracker.rules.umerica.items import (
    SAVE_KINDS,
    UNARMED,
    Piece,
    Spell,
    Weapon,
    short_save,
)
from tracker.rules.umerica.options import is_classic
from tracker.rules.umerica.sheet import ABILITIES, UmericaSheet, sheet_of
from tracker.rules.umerica.sheet_fields import Fields, written_piece, written_weapon
from tracker.rules.umerica.spell_check import spell_check_bonuses

_MOST_SQUARES = 5


def _traits(piece: Piece) -> str:
    if piece.destroyed:
        return "destroyed"
    traits = {
        piece.kind: piece.kind != "rated" and piece.kind not in piece.name.casefold(),
        "feeble": piece.feeble,
        "impervious": piece.impervious,
        "natural": piece.natural,
        f"AC{piece.ac or 0:+}": piece.ac is not None,
        f"soak {piece.soak}": piece.soak,
    }
    words = [word for word, holds in traits.items() if holds]
    if piece.special and not words:
        return "special"
    return " ".join(words)


def _mark(piece: Piece) -> Span:
    if piece.destroyed:
        return Span("✗  ", "bad")
    if piece.kind != "rated":
        return Span("◆  ", "accent")
    if piece.max_rating > _MOST_SQUARES:
        return Span(f"{piece.rating}/{piece.max_rating}", "accent")
    squares = "■" * piece.rating + "□" * (piece.max_rating - piece.rating)
    return Span(squares.ljust(3), "accent")


def _piece_row(piece: Piece) -> Line:
    name = Span(piece.name, "dim" if piece.destroyed else "")
    return line(_mark(piece), " ", name, " ", Span(_traits(piece), "dim"))


def _weapon_row(weapon: Weapon) -> Line:
    numbers = f" {weapon.bonus:+} {weapon.damage or 'no damage'}"
    traits = "".join(f" {trait}" for trait in weapon.traits())
    style = "dim" if weapon.can_fire else "bad"
    return line(Span("»   ", "dim"), weapon.name, numbers, Span(traits, style))


def _spell_row(spell: Spell) -> Line:
    if spell.lost:
        return line(Span("✗   ", "bad"), Span(f"{spell.name} lost", "dim"))
    traits = "".join(f" {trait}" for trait in spell.traits())
    return line(
        Span("*   ", "accent"), spell.name, f" {spell.dc}+", Span(traits, "dim")
    )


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
    rows += [_piece_row(piece) for piece in sheet.pieces]
    if orders := [name for name in sheet.orders if find(sheet.intact, name)]:
        rows.append(line(Span("Gives up ", "dim"), ", then ".join(orders)))
    return rows


def _burden_rows(state: State, sheet: UmericaSheet) -> list[Line]:
    """The arithmetic of the Fumble Die and the check penalty."""
    parts = [(amount, name) for amount, name in fumble_parts(state, sheet) if amount]
    if not parts or is_classic(state):
        return []
    load = burden(state, sheet)
    steps = sum(amount for amount, _ in parts)
    added = " ".join(f"{amount:+} {name}".strip() for amount, name in parts)
    fumble = f"Fumble d{load.fumble_die}: step {steps} = {added.removeprefix('+')}"
    if steps < step_of(load.fumble_die):
        fumble += f", never below d{load.fumble_die}"
    check = f"Check {load.check_penalty} = 1 - {plural(steps, 'step')}"
    return [line(Span(fumble, "dim")), *[line(Span(check, "dim"))] * (steps > 1)]


def _side_by_side(phrases: list[Span]) -> list[Line]:
    """Puts phrases on one row. Hard spaces keep each whole when the row wraps."""
    spans = []
    for phrase in phrases:
        spans += [phrase._replace(text=phrase.text.replace(" ", "\xa0")), Span("  ")]
    return [tuple(spans[:-1])] if spans else []


def _talents(sheet: UmericaSheet, is_character: bool) -> list[Line]:
    phrases = {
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
    return _side_by_side([Span(phrase) for phrase, holds in phrases.items() if holds])


def _saves_row(who: Combatant) -> Line:
    effects = terms(who, "saves")
    saves = (
        f"{short_save(kind)} {total(*save_bonuses(sheet_of(who), kind), *effects):+}"
        for kind in SAVE_KINDS
    )
    return line(Span("  ".join(saves), "dim"))


def _scores(sheet: UmericaSheet) -> list[Line]:
    phrases = []
    for ability in filter(sheet.full_score, ABILITIES):
        lost = f" ({sheet.lost(ability)} lost)" if sheet.lost(ability) else ""
        phrases.append(
            Span(f"{short_ability(ability)} {sheet.score(ability)}{lost}", "dim")
        )
    return _side_by_side(phrases)


def _running_low(sheet: UmericaSheet) -> list[Line]:
    """A row of lowered abilities and ammunition, such as `Str 9/12  pistol 2/6`."""
    phrases = []
    for ability in lowered_abilities(sheet):
        score = sheet.score(ability)
        phrase = f"{short_ability(ability)} {score}/{sheet.full_score(ability)}"
        phrases.append(Span(phrase, "warn" if score else "alarm"))
    for weapon in sheet.weapons:
        if weapon.ammo is not None:
            phrase = f"{weapon.name} {weapon.ammo}/{weapon.max_ammo}"
            phrases.append(Span(phrase, "strong" if weapon.can_fire else "bad"))
    return _side_by_side(phrases)


def _magic(state: State, who: Combatant) -> list[Line]:
    sheet = sheet_of(who)
    phrases = []
    if sheet.caster:
        phrases.append(
            Span(f"Spells {total(*spell_check_bonuses(state, who)):+}", "strong")
        )
    if sheet.caster == "cleric":
        style = "warn" if sheet.disapproval > 1 else ""
        phrases.append(Span(f"Disapproval {sheet.disapproval}", style))
    # Side by side, so that a long list leaves room for the armor.
    spells = [_spell_mark(spell) for spell in sheet.spells]
    return _side_by_side(phrases) + _side_by_side(spells)


def _spell_mark(spell: Spell) -> Span:
    if spell.lost:
        return Span(f"✗ {spell.name}", "dim")
    return Span(f"{spell.name} {spell.dc}+")


def _weapons(sheet: UmericaSheet) -> list[Line]:
    rows = [_weapon_row(weapon) for weapon in sheet.weapons or (UNARMED,)]
    if sheet.routine:
        rows.append(line(Span("Routine ", "dim"), ", ".join(sheet.routine)))
    return rows


def panel(state: State, who: Combatant) -> list[Line]:
    """The live sheet, which leads with what changes most in a fight."""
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
        *_burden_rows(state, sheet),
    ]


def _as_worn(piece: Piece) -> Fields:
    """The arguments of `wear` that make an undamaged copy of a piece."""
    fields = written_piece(piece.mended())
    if fields.pop("printed", False):
        fields["rating"] = f"d{sides_at(piece.max_rating)}"
    return fields


def _piece_gear(who: str, piece: Piece) -> Gear:
    named = {"who": who, "piece": piece.name}
    as_it_is = named | {"max_rating": piece.max_rating} | written_piece(piece)
    actions = (
        GearAction("e", "edit", "refit", as_it_is),
        GearAction("r", "repair", "repair", named),
        GearAction("x", "discard", "discard", named),
    )
    row = _piece_row(piece)
    return Gear(piece.name, row, actions, kind="wear", args=_as_worn(piece))


def _weapon_gear(who: str, weapon: Weapon) -> Gear:
    fields = written_weapon(weapon)
    if weapon.ammo is not None:
        fields["max_ammo"] = weapon.max_ammo
    actions = weapon_actions(who, fields)
    if weapon.ammo is not None:
        named = {"who": who, "weapon": weapon.name}
        actions += (GearAction("r", "reload", "reload", named),)
    loaded = written_weapon(weapon.reloaded())
    return Gear(weapon.name, _weapon_row(weapon), actions, kind="weapon", args=loaded)


def _spell_gear(who: str, spell: Spell) -> Gear:
    fields = args_for(spell)
    actions = (
        GearAction("e", "edit", "spell", {"targets": who, **fields}),
        GearAction("x", "forget", "forget", {"who": who, "spell": spell.name}),
    )
    whole = args_for(spell, "lost")
    return Gear(spell.name, _spell_row(spell), actions, kind="spell", args=whole)


def gear_rows(who: Combatant) -> list[Gear]:
    """The gear editor's rows, each with the commands that its keys run."""
    sheet = sheet_of(who)
    return [
        *(_piece_gear(who.label, piece) for piece in sheet.pieces),
        *(_weapon_gear(who.label, weapon) for weapon in sheet.weapons),
        *(_spell_gear(who.label, spell) for spell in sheet.spells),
        *power_gear(who),
    ]


def new_gear(who: Combatant) -> tuple[GearAction, ...]:
    orders = sheet_of(who).orders
    return (
        GearAction("a", "new armor", "wear", {"targets": who.label}),
        GearAction("w", "new weapon", "weapon", {"targets": who.label}),
        GearAction("s", "new spell", "spell", {"targets": who.label}),
        new_power(who),
        GearAction(
            "o", "orders", "orders", {"who": who.label, "pieces": orders or None}
        ),
        GearAction("L", "loot all", "loot", {"who": who.label}),
    )
