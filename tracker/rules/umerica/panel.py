"""One combatant in full: the live sheet, line mode's sheet and the gear editor's rows.

The live sheet opens with how much armor is left, and what breaks next:

    Armor Die d3 d4 [d5] □d6
    ■■□ tire vest
    ▨   cardboard breaks on 1–2
    ◆◆  bin lid, knee pads
    ◖   hubcap    +1 AC
"""

from collections.abc import Iterable

from tracker.core.items import args_for, find, new_item, weapon_gear
from tracker.core.modifiers import bonus, terms, total
from tracker.core.powers import power_gear
from tracker.core.state import Combatant, State
from tracker.core.text import Line, Span, line, plain, plural
from tracker.core.views import (
    EXTRA,
    FOLDS,
    UNBROKEN,
    USEFUL,
    Gear,
    GearAction,
    divider,
    figure,
    marked_as,
    side_by_side,
)
from tracker.rules.umerica.abilities import (
    drain_words,
    lowered_abilities,
    save_bonuses,
    short_ability,
)
from tracker.rules.umerica.armor import (
    ac_parts,
    armor_class,
    armor_die,
    burden,
    die_name,
    feeble_pieces,
    flat_soak,
    fumble_parts,
    is_stacking,
    next_to_break,
)
from tracker.rules.umerica.dice_chain import CHAIN, sides_at, step_of
from tracker.rules.umerica.items import (
    SAVE_KINDS,
    UNARMED,
    Piece,
    Spell,
    Weapon,
    short_save,
)
from tracker.rules.umerica.magic import spell_check_bonuses
from tracker.rules.umerica.options import is_classic
from tracker.rules.umerica.sheet import ABILITIES, UmericaSheet, sheet_of

LEGEND = {
    "■": "armor step",
    "□": "lost step",
    "▨": "feeble",
    "▣": "impervious",
    "◆": "ablative",
    "◖": "shield",
    "←": "breaks next",
    "▼": "armor lost",
    "[d5]": "Armor Die",
}
_MOST_SQUARES = 5
_MARK_WIDTH = 3
_BREAKS = "breaks\xa0"  # left out of "breaks on 1–2" where the row is too long


def _chain(state: State, sheet: UmericaSheet, width: int) -> Line:
    """The steps held, the Armor Die and the steps lost, as many as fit."""
    sides = armor_die(state, sheet)
    held = step_of(sides) if sides else 0
    whole = sum(piece.max_rating for piece in sheet.pieces)
    below = [Span(f"d{die} ", "accent") for die in CHAIN[: max(0, held - 1)]]
    lost = [Span(f" □d{die}", "dim") for die in CHAIN[held:whole]]
    now = Span(f"[d{sides}]", "marked") if sides else Span("none", "strong")
    flat = flat_soak(state, sheet)
    plus = Span(f"+{flat}" if flat else "", "strong")
    label = "Armor Die "
    before = after = ""
    while True:
        row = line(Span(label + before, "dim"), *below, now, plus, *lost)
        if len(plain(row) + after) <= width or not (below or lost):
            return line(*row, Span(after, "dim"))
        if "Die" in label:
            label = "Armor "
        elif len(below) >= len(lost):
            below, before = below[1:], "…"
        else:
            lost, after = lost[:-1], "…"


def _mark(piece: Piece) -> Span:
    """A piece's mark, such as `■■□` for two steps left of three."""
    if piece.destroyed:
        return Span("✗", "bad")
    shape, style = "■", "accent"
    if piece.feeble:
        shape, style = "▨", "warn"
    elif piece.impervious:
        shape, style = "▣", "good"
    if piece.kind != "rated":
        return Span("◖" if piece.kind == "shield" else "◆", style)
    if piece.max_rating > _MOST_SQUARES:
        return Span(f"{shape}{piece.rating}/{piece.max_rating}", style)
    lost = piece.max_rating - piece.rating
    return Span(shape * piece.rating + "□" * lost, style)


def _properties(piece: Piece) -> str:
    words = {
        f"{piece.ac_bonus:+} AC": piece.ac_bonus,
        f"soak {piece.soak}": piece.soak,
        "natural": piece.natural and "natural" not in piece.name.casefold(),
        "impervious": piece.impervious,
    }
    return ", ".join(word for word, holds in words.items() if holds)


def _piece_row(marks: Span, name: Line, notes: Line = (), width: int = 0) -> Line:
    """A mark, a name, and notes against the right edge."""
    lead = line(marks, " " * (1 + max(0, _MARK_WIDTH - len(marks.text))), *name)
    if not plain(notes):
        return lead
    if len(plain(lead + notes)) >= width:
        notes = tuple(x._replace(text=x.text.removeprefix(_BREAKS)) for x in notes)
    gap = max(1, width - 1 - len(plain(lead + notes)))
    return line(*lead, " " * gap, *notes)


def _piece_rows(state: State, sheet: UmericaSheet, width: int) -> list[Line]:
    """A row for each piece. Plain ablatives share one, and so do the destroyed."""
    doomed = None if is_classic(state) else next_to_break(sheet)
    feeble = feeble_pieces(sheet) if doomed else []
    has_a_choice = len(sheet.intact) > 1
    ablatives = [x for x in sheet.intact if x.kind == "ablative" and not _properties(x)]

    def named(pieces: list[Piece]) -> Line:
        spans = []
        for piece in pieces:
            is_next = has_a_choice and piece is doomed
            spans += [Span(", "), Span(piece.name, "warn" if is_next else "")]
            spans += [Span("←", "warn strong")] * is_next
        return tuple(spans[1:])

    rows = []
    for piece in sheet.intact:
        if piece in ablatives:
            continue
        notes = line(Span(_properties(piece), "dim"))
        if piece in feeble or (piece is doomed and not has_a_choice):
            breaks = f"{_BREAKS}on\xa0{'1–2' if feeble else 1}"
            if plain(notes):
                notes += line(Span(", ", "dim"))
            notes += line(Span(breaks, "warn" if feeble else "dim"))
        rows.append(_piece_row(_mark(piece), named([piece]), notes, width))
    if ablatives:
        marks = Span("◆" * len(ablatives), "accent")
        if len(ablatives) > _MARK_WIDTH:
            marks = Span(f"◆×{len(ablatives)}", "accent")
        row = _piece_row(marks, named(ablatives), line(Span("ablative", "dim")), width)
        if len(plain(row)) > width:
            row = _piece_row(marks, named(ablatives))
        rows.append(row)
    return marked_as(FOLDS, rows) + marked_as(f"{FOLDS} {UNBROKEN}", _wreckage(sheet))


def _wreckage(sheet: UmericaSheet) -> list[Line]:
    names = [piece.name for piece in sheet.pieces if piece.destroyed]
    if not names:
        return []
    # Each name is a span of its own, so that only the latest loss is highlighted.
    listed = [Span(part, "dim") for name in names for part in (", ", name)][1:]
    words = line(*listed, Span(" destroyed", "dim"))
    if len(names) > 1:
        words = line(Span(f"{len(names)} destroyed: ", "dim"), *listed)
    return [_piece_row(Span("✗", "bad"), words)]


def _armor_rows(state: State, sheet: UmericaSheet, width: int) -> list[Line]:
    rows = _piece_rows(state, sheet, width)
    if is_classic(state):
        return rows
    if not sheet.pieces:
        return [line(Span("No armor", "dim"))]
    return [_chain(state, sheet, width), *rows]


def _steps_sum(parts: list[tuple[int, str]]) -> str:
    """Steps on the dice chain and where they come from: `step 3 = 2 vest +1 cap`."""
    added = " ".join(f"{amount:+} {name}".strip() for amount, name in parts)
    return f"step {sum(amount for amount, _ in parts)} = {added.removeprefix('+')}"


def _armor_die_working(state: State, sheet: UmericaSheet) -> list[Line]:
    parts = [(piece.rating, piece.name) for piece in sheet.pieces if piece.rating]
    if len(parts) < 2 or is_classic(state):
        return []
    return [line(Span(f"Armor d{armor_die(state, sheet)}: {_steps_sum(parts)}", "dim"))]


def _burden_working(state: State, sheet: UmericaSheet) -> list[Line]:
    """The arithmetic of the Fumble Die and the check penalty."""
    parts = [(amount, name) for amount, name in fumble_parts(state, sheet) if amount]
    if not parts or is_classic(state):
        return []
    load = burden(state, sheet)
    steps = sum(amount for amount, _ in parts)
    fumble = f"Fumble d{load.fumble_die}: {_steps_sum(parts)}"
    if steps < step_of(load.fumble_die):
        fumble += f", never below d{load.fumble_die}"
    check = f"Check {load.check_penalty} = 1 - {plural(steps, 'step')}"
    return [line(Span(fumble, "dim")), *[line(Span(check, "dim"))] * (steps > 1)]


_WIDEST_ARMOR = 48  # so that a piece's notes stay near its name


def _piece_in_words(piece: Piece) -> Line:
    """A piece's row where there is room to name all that is special about it."""
    traits = {
        piece.kind: piece.kind != "rated" and piece.kind not in piece.name.casefold(),
        "feeble": piece.feeble,
        "impervious": piece.impervious,
        "natural": piece.natural,
        f"AC{piece.ac or 0:+}": piece.ac is not None,
        f"soak {piece.soak}": piece.soak,
    }
    words = " ".join(word for word, holds in traits.items() if holds)
    name = Span(piece.name)
    if piece.destroyed:
        name, words = Span(piece.name, "dim"), "destroyed"
    elif piece.special and not words:
        words = "special"
    return _piece_row(_mark(piece), (name, Span(" "), Span(words, "dim")))


def _weapon_row(weapon: Weapon, lead: str = "»   ") -> Line:
    numbers = Span(f" {weapon.bonus:+} {weapon.damage or 'no damage'}", "strong")
    traits = "".join(f" {trait}" for trait in weapon.traits())
    style = "dim" if weapon.can_fire else "bad"
    return line(Span(lead, "dim"), weapon.name, numbers, Span(traits, style))


def _ac_row(who: Combatant) -> Line:
    effects = [(term.amount, term.name) for term in terms(who, "ac")]
    (base, source), *added = ac_parts(sheet_of(who)) + effects
    parts = "".join(f" {amount:+} {name}" for amount, name in added if amount)
    working = f" = {base}{parts}" if parts else f" {source}"
    ac = base + sum(amount for amount, _ in added)
    return line(Span(f"AC {ac}{working}", "dim"))


def _warnings(state: State, sheet: UmericaSheet) -> list[Line]:
    if burden(state, sheet).immobilized:
        return [line(Span(" IMMOBILIZED by armor ", "alarm"))]
    if is_stacking(sheet) and len(sheet.intact) > 1:
        return marked_as(USEFUL, [line(Span("Stacked on natural armor", "warn"))])
    return []


def _orders(sheet: UmericaSheet) -> list[Line]:
    orders = [name for name in sheet.orders if find(sheet.intact, name)]
    return [line(Span("Gives up ", "dim"), ", then ".join(orders))] if orders else []


def _talents(sheet: UmericaSheet, is_character: bool) -> list[Span]:
    phrases = {
        "Halfling": sheet.halfling,
        "Vehicle": sheet.vehicle,
        f"Luck die {sheet.luck_die}": sheet.luck_die,
        f"Deed {sheet.deed}": sheet.deed,
        f"Threat {sheet.threat}+": sheet.threat < 20,
        f"Act {sheet.act}": sheet.act != "1d20",
        f"Level {sheet.level}": sheet.level or is_character,
        f"XP {sheet.xp}": sheet.xp,
    }
    return [Span(phrase) for phrase, holds in phrases.items() if holds]


def _luck(sheet: UmericaSheet) -> list[Line]:
    return [figure("Luck", sheet.luck)] if sheet.max_luck else []


def _saves(who: Combatant) -> list[Line]:
    sheet, effects = sheet_of(who), terms(who, "saves")
    added = {kind: total(*save_bonuses(sheet, kind), *effects) for kind in SAVE_KINDS}
    return [figure(short_save(kind), f"{added[kind]:+}", "") for kind in added]


def _scores(sheet: UmericaSheet) -> list[Line]:
    phrases = []
    for ability in filter(sheet.full_score, ABILITIES):
        lost = f" ({sheet.lost(ability)} lost)" if sheet.lost(ability) else ""
        phrases.append(f"{short_ability(ability)} {sheet.score(ability)}{lost}")
    return side_by_side(Span(phrase, "dim") for phrase in phrases)


def _running_low(sheet: UmericaSheet, weapons: Iterable[Weapon]) -> list[Line]:
    """A row of lowered abilities and ammunition, such as `Str 9/12  pistol 2/6`."""
    phrases = [
        Span(drain_words(sheet, ability), "warn" if sheet.score(ability) else "alarm")
        for ability in lowered_abilities(sheet)
    ]
    for gun in weapons:
        if gun.load:
            style = "strong" if gun.can_fire else "bad"
            phrases.append(Span(f"{gun.name} {gun.load}", style))
    return side_by_side(phrases)


def _magic(state: State, who: Combatant) -> list[Line]:
    sheet = sheet_of(who)
    phrases = []
    if sheet.caster:
        added = total(*spell_check_bonuses(state, who))
        phrases.append(Span(f"Spells {added:+}", "strong"))
    if sheet.caster == "cleric":
        style = "warn" if sheet.disapproval > 1 else ""
        phrases.append(Span(f"Disapproval {sheet.disapproval}", style))
    # Side by side, so that a long list leaves room for the armor.
    return side_by_side(phrases) + side_by_side(
        Span(f"✗ {spell.name}", "dim")
        if spell.lost
        else Span(f"{spell.name} {spell.dc}+")
        for spell in sheet.spells
    )


def _routine(sheet: UmericaSheet) -> list[Line]:
    steps = ", ".join(sheet.routine)
    return [line(Span("Routine ", "dim"), steps)] if steps else []


def _weapons(state: State, who: Combatant) -> list[Line]:
    """The weapons. Only the one for the next action is sure to stay in view."""
    sheet = sheet_of(who)
    taken = 0
    if sheet.actions > 1:  # a page redraws every panel that reads this at every step
        taken = (sheet.actions - state.actions_left(who.label)) % sheet.actions
    in_hand = find(sheet.weapons, sheet.weapon_for_action(taken))
    rows = []
    for weapon in sheet.weapons or (UNARMED,):
        row = [_weapon_row(weapon, "» ")]
        is_held = weapon is (in_hand or sheet.default_weapon)
        rows += row if is_held else marked_as(USEFUL, row)
    return rows + marked_as(USEFUL, _routine(sheet))


def _luck_and_talents(who: Combatant, width: int) -> list[Line]:
    """Luck, which stays in view, with the talents that fit beside it. Then the rest."""
    sheet = sheet_of(who)
    first = _luck(sheet)
    rest = _talents(sheet, is_character=who.side == "party")
    while first and rest and len(plain(side_by_side([*first, rest[0]])[0])) <= width:
        first.append((rest.pop(0),))
    return [*side_by_side(first), *marked_as(USEFUL, side_by_side(rest))]


def panel(
    state: State, who: Combatant, against: Combatant | None, width: int
) -> list[Line]:
    """The live sheet: armor, then weapons and magic, then how the numbers add up."""
    sheet = sheet_of(who)
    load = burden(state, sheet)
    numbers = (
        figure("AC", armor_class(sheet) + bonus(who, "ac")),
        figure("Fumble", die_name(load.fumble_die)),
        figure("Check", load.check_penalty),
    )
    working = [
        *_scores(sheet),
        *[row for row in [_ac_row(who)] if "=" in plain(row)],
        *_armor_die_working(state, sheet),
        *_burden_working(state, sheet),
    ]
    return [
        *_armor_rows(state, sheet, min(width, _WIDEST_ARMOR)),
        *side_by_side(numbers),
        *_warnings(state, sheet),
        *marked_as(USEFUL, _orders(sheet)),
        *divider(width),
        *_weapons(state, who),
        *_running_low(sheet, (x for x in sheet.weapons if x.ammo != x.max_ammo)),
        *_magic(state, who),
        *_luck_and_talents(who, width),
        *marked_as(USEFUL, side_by_side(_saves(who))),
        *(divider(width) + marked_as(EXTRA, working) if working else []),
    ]


def sheet_in_words(state: State, who: Combatant) -> list[Line]:
    """The sheet for line mode, where each kind of piece is named."""
    sheet = sheet_of(who)
    load = burden(state, sheet)
    sides = armor_die(state, sheet)
    soak = f"d{sides}" if sides else "–"
    if flat := flat_soak(state, sheet):
        soak += f"+{flat}"
    fumble = die_name(load.fumble_die)
    talents = _talents(sheet, is_character=who.side == "party")
    return [
        *_running_low(sheet, sheet.weapons),
        *_magic(state, who),
        _ac_row(who),
        line(f"Armor {soak} Fumble {fumble} Chk {load.check_penalty}"),
        *_warnings(state, sheet),
        *map(_piece_in_words, sheet.pieces),
        *_orders(sheet),
        *map(_weapon_row, sheet.weapons or (UNARMED,)),
        *_routine(sheet),
        *side_by_side([*_luck(sheet), *talents]),
        line("  ".join(map(plain, _saves(who)))),
        *_scores(sheet),
        *_burden_working(state, sheet),
    ]


def _piece_gear(who: str, piece: Piece) -> Gear:
    named = {"who": who, "piece": piece.name}
    as_it_is = named | {"max_rating": piece.max_rating} | piece.written()
    actions = (
        GearAction("e", "edit", "refit", as_it_is),
        GearAction("r", "repair", "repair", named),
        GearAction("x", "discard", "discard", named),
    )
    whole = piece.restored().written()
    if whole.pop("printed", False):
        whole["rating"] = f"d{sides_at(piece.max_rating)}"
    return Gear(piece.name, _piece_in_words(piece), actions, kind="wear", args=whole)


def _weapon_gear(who: Combatant, weapon: Weapon) -> Gear:
    gear = weapon_gear(who, _weapon_row(weapon), args_for(weapon))
    if weapon.load:
        named = {"who": who.label, "weapon": weapon.name}
        reload = GearAction("r", "reload", "reload", named)
        gear = gear._replace(actions=(*gear.actions, reload))
    return gear._replace(args=weapon.restored().written())


def _spell_gear(who: str, spell: Spell) -> Gear:
    traits = Span("".join(f" {trait}" for trait in spell.traits()), "dim")
    row = line(Span("*   ", "accent"), spell.name, f" {spell.dc}+", traits)
    if spell.lost:
        row = line(Span("✗   ", "bad"), Span(f"{spell.name} lost", "dim"))
    actions = (
        GearAction("e", "edit", "spell", {"targets": who, **args_for(spell)}),
        GearAction("x", "forget", "forget", {"who": who, "spell": spell.name}),
    )
    return Gear(spell.name, row, actions, kind="spell", args=args_for(spell.restored()))


def gear_rows(who: Combatant) -> list[Gear]:
    """The gear editor's rows, each with the commands that its keys run."""
    sheet = sheet_of(who)
    return [
        *(_piece_gear(who.label, piece) for piece in sheet.pieces),
        *(_weapon_gear(who, weapon) for weapon in sheet.weapons),
        *(_spell_gear(who.label, spell) for spell in sheet.spells),
        *power_gear(who),
    ]


def new_gear(who: Combatant) -> tuple[GearAction, ...]:
    orders = {"who": who.label, "pieces": sheet_of(who).orders or None}
    return (
        new_item("a", "wear", who, "armor"),
        new_item("w", "weapon", who),
        new_item("s", "spell", who),
        new_item("p", "power", who),
        GearAction("o", "orders", "orders", orders),
        GearAction("L", "loot all", "loot", {"who": who.label}),
    )
