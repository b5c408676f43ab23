"""JOINED: say what this module is."""

from tracker.core.hit_points import hit_points_cell
from tracker.core.modifiers import bonus
from tracker.core.state import PARTY, Combatant, State
from tracker.core.text import Line, Span, line, plural
from tracker.core.views import Chore, Column
from tracker.rules.umerica.abilities import lowered, short_name
from tracker.rules.umerica.armor import armor_class, armor_die, burden
from tracker.rules.umerica.initiative import is_surprised
from tracker.rules.umerica.piece import Piece
from tracker.rules.umerica.recovery import level_at
from tracker.rules.umerica.sheet import UmericaSheet, sheet_of

# JOINED rules.umerica.views.cells: A combatant's row of the initiative list.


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


# JOINED rules.umerica.views.glance: A party member in a few phrases, for a post.


def _piece(piece: Piece) -> str:
    if piece.destroyed:
        return f"{piece.name} destroyed"
    if piece.kind == "rated":
        return f"{piece.name} {piece.rating}/{piece.max_rating}"
    return piece.name


def at_a_glance(state: State, who: Combatant) -> list[str]:
    sheet = sheet_of(who)
    phrases = [tag.text for tag in tags(state, sheet)]
    if rounds := rounds_to_live(state, sheet):
        phrases.append(f"{plural(rounds, 'round')} to live")
    phrases.append(f"AC {armor_class(sheet) + bonus(who, 'ac')}")
    if sheet.max_luck:
        phrases.append(f"Luck {sheet.luck}")
    if sheet.pieces:
        sides = armor_die(state, sheet)
        armor = f"armor d{sides}" if sides else "no Armor Die"
        phrases.append(f"{armor} ({', '.join(map(_piece, sheet.pieces))})")
    phrases += [
        f"{weapon.name} ammo {weapon.ammo}/{weapon.max_ammo}"
        for weapon in sheet.weapons
        if weapon.ammo is not None
    ]
    return phrases + [f"{spell.name} lost" for spell in sheet.spells if spell.lost]


# JOINED rules.umerica.views.carried: Between fights: what someone still lacks, and what
# can be done about it.


def _wear(piece: Piece) -> str:
    if piece.destroyed:
        return f"{piece.name} destroyed"
    return f"{piece.name} {piece.rating}/{piece.max_rating}"


def _shortfalls(sheet: UmericaSheet) -> list[str]:
    lacks = [
        f"{short_name(ability)} {sheet.score(ability)}/{sheet.full_score(ability)}"
        for ability in lowered(sheet)
    ]
    if sheet.luck < sheet.max_luck:
        lacks.append(f"Luck {sheet.luck}/{sheet.max_luck}")
    lacks += [f"{spell.name} lost" for spell in sheet.spells if spell.lost]
    if sheet.disapproval > 1:
        lacks.append(f"disapproval {sheet.disapproval}")
    lacks += [
        f"{weapon.name} {weapon.ammo}/{weapon.max_ammo}"
        for weapon in sheet.weapons
        if weapon.ammo != weapon.max_ammo
    ]
    return lacks + [_wear(piece) for piece in sheet.pieces if piece.damaged]


def carried(sheet: UmericaSheet) -> list[Span]:
    facts = [Span(lack, "warn") for lack in _shortfalls(sheet)]
    if sheet.xp:
        facts.append(Span(f"XP {sheet.xp}"))
    if level_at(sheet.xp) > sheet.level:
        facts.append(Span(f"earned level {level_at(sheet.xp)}", "good"))
    return facts


def _has_loot(sheet: UmericaSheet) -> bool:
    return bool(sheet.weapons) or any(not piece.natural for piece in sheet.intact)


def _may_be_alive(sheet: UmericaSheet) -> bool:
    """The dead of a funnel are left where they fell."""
    is_unrolled = sheet.status == "dead" and not sheet.body_rolled
    return is_unrolled and bool(sheet.level) and bool(sheet.luck)


def chores(state: State) -> list[Chore]:
    """The first four are always there, so that each keeps its number."""
    fallen = [
        who.label
        for who in state.fighters()
        if who.side != PARTY and who.status != "ok" and _has_loot(sheet_of(who))
    ]
    bodies = [
        who.label
        for who in state.fighters()
        if who.side == PARTY and _may_be_alive(sheet_of(who))
    ]
    return [
        Chore("rest", "rest", {"targets": PARTY}),
        Chore("experience", "xp", {"targets": PARTY}),
        Chore("loot", "loot", {"who": fallen} if fallen else {}),
        Chore("repair", "repair", {"who": PARTY}),
        *(Chore("roll a body", "body", {"who": label}) for label in bodies[:1]),
    ]


# JOINED rules.umerica.views.reference: The rules in brief, for the help screen.


REFERENCE = (
    "Dice chain: d3 d4 d5 d6 d7 d8 d10 d12 d14 d16 d20 d24 d30.",
    "AC is 10 + Reflex + shields + bonuses. Meeting it hits; a natural 1 fumbles; "
    "the top face is a critical.",
    "The ratings of all pieces add up to steps on the chain: the Armor Die. "
    "Its roll comes off the damage.",
    "A soak of 1 damages a piece, as does a 2 with feeble armor on. "
    "A critical damages one before the soak.",
    "The defender picks the piece, feeble ones first, or gives up an ablative or a "
    "shield. Impervious lasts.",
    "The Fumble Die is a step below the Armor Die, plus one for a shield and for each "
    "two ablatives. On natural armor everything else costs double. "
    "Past d20 the wearer is immobilized.",
    "At 0 hit points level 0 is dead. "
    "Others can be healed in that round and one more for each level.",
    "A spell needs 10 + twice its level. A wizard loses it on 11 or less, and can "
    "spellburn for +1 a point. Each failure raises a cleric's disapproval.",
    "Luck adds 1 a point after any roll is seen. A halfling's adds 2, and can be lent.",
)
