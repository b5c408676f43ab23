"""A combatant in brief: in the initiative list, in a post, and between fights."""

from tracker.core.gear_lists import companions
from tracker.core.hit_points import hit_points_cell
from tracker.core.modifiers import bonus
from tracker.core.state import PARTY, Combatant, State
from tracker.core.text import Line, Span, line, plural
from tracker.core.views import LOOT_PILE, Chore, Column
from tracker.rules.umerica.abilities import (
    drain_words,
    lowered_abilities,
    short_ability,
)
from tracker.rules.umerica.armor import armor_class, armor_die, burden
from tracker.rules.umerica.items import Piece
from tracker.rules.umerica.recovery import level_at
from tracker.rules.umerica.sheet import UmericaSheet, sheet_of
from tracker.rules.umerica.turns import is_surprised

COLUMNS = (Column("HP", 12), Column("AC", 2), Column("Arm", 3))


def _rounds_to_live(state: State, sheet: UmericaSheet) -> int | None:
    """The rounds in which the dying can still be healed, this one included."""
    if sheet.dying_until is None or sheet.hp:
        return None
    return sheet.dying_until - max(state.round, 1) + 1


def row_cells(state: State, who: Combatant) -> tuple[Line, ...]:
    sheet = sheet_of(who)
    if sheet.status in ("dead", "out"):
        return line(Span("wrecked" if sheet.vehicle else "dead", "dim")), (), ()
    health = hit_points_cell(sheet.hp, sheet.max_hp, COLUMNS[0].width)
    if (rounds := _rounds_to_live(state, sheet)) is not None:
        health = line(Span(f"dying: {plural(rounds, 'rd')}", "bad"))
    sides = armor_die(state, sheet)
    armor = Span(f"d{sides}") if sides else Span("–", "dim")
    return health, line(str(armor_class(sheet) + bonus(who, "ac"))), line(armor)


def list_tags(state: State, sheet: UmericaSheet) -> Line:
    """The warnings at the end of a row of the list, such as `IMMOBILE` or `STR 0`."""
    words = []
    if sheet.hp and sheet.pieces and burden(state, sheet).immobilized:
        words.append(Span("IMMOBILE", "alarm"))
    for ability in lowered_abilities(sheet):
        if sheet.hp and not sheet.score(ability):
            words.append(Span(f"{short_ability(ability).upper()} 0", "alarm"))
    if sheet.temp_hp:
        words.append(Span(f"+{sheet.temp_hp} hp", "good"))
    if is_surprised(state.round, sheet):
        words.append(Span("surprised", "warn"))
    return tuple(words)


def _piece_phrase(piece: Piece) -> str:
    if piece.destroyed:
        return f"{piece.name} destroyed"
    if piece.kind == "rated":
        return f"{piece.name} {piece.rating}/{piece.max_rating}"
    return piece.name


def _piece_phrases(sheet: UmericaSheet) -> list[str]:
    """A phrase for each piece. Several destroyed pieces are only counted."""
    destroyed = len(sheet.pieces) - len(sheet.intact)
    if destroyed > 1:
        return [*map(_piece_phrase, sheet.intact), f"{destroyed} pieces destroyed"]
    return [_piece_phrase(piece) for piece in sheet.pieces]


def at_a_glance(state: State, who: Combatant) -> list[str]:
    """A party member in a few phrases for a post, such as "AC 12" and "Luck 9"."""
    sheet = sheet_of(who)
    phrases = [tag.text for tag in list_tags(state, sheet)]
    if rounds := _rounds_to_live(state, sheet):
        phrases.append(f"{plural(rounds, 'round')} to live")
    phrases.append(f"AC {armor_class(sheet) + bonus(who, 'ac')}")
    if sheet.max_luck:
        phrases.append(f"Luck {sheet.luck}")
    if sheet.pieces:
        sides = armor_die(state, sheet)
        armor = f"armor d{sides}" if sides else "no Armor Die"
        phrases.append(f"{armor} ({', '.join(_piece_phrases(sheet))})")
    phrases += [f"{gun.name} ammo {gun.load}" for gun in sheet.weapons if gun.load]
    return phrases + [f"{spell.name} lost" for spell in sheet.spells if spell.lost]


def _shortfalls(sheet: UmericaSheet) -> list[str]:
    lacks = [drain_words(sheet, ability) for ability in lowered_abilities(sheet)]
    if sheet.luck < sheet.max_luck:
        lacks.append(f"Luck {sheet.luck}/{sheet.max_luck}")
    lacks += [f"{spell.name} lost" for spell in sheet.spells if spell.lost]
    lacks += [f"{power.name} spent" for power in sheet.powers if not power.ready]
    if sheet.disapproval > 1:
        lacks.append(f"disapproval {sheet.disapproval}")
    lacks += [f"{x.name} {x.load}" for x in sheet.weapons if x.ammo != x.max_ammo]
    return lacks + [_piece_phrase(piece) for piece in sheet.pieces if piece.damaged]


def carried_over(sheet: UmericaSheet) -> list[Span]:
    """What someone takes into the next fight, such as "Luck 7/9" or "vest 1/2"."""
    phrases = [Span(lack, "warn") for lack in _shortfalls(sheet)]
    if sheet.xp:
        phrases.append(Span(f"XP {sheet.xp}"))
    if level_at(sheet.xp) > sheet.level:
        phrases.append(Span(f"earned level {level_at(sheet.xp)}", "good"))
    return phrases


def _may_be_alive(sheet: UmericaSheet) -> bool:
    """Whether to offer rolling a body. The level 0 dead of a funnel are left out."""
    is_unrolled = sheet.status == "dead" and not sheet.body_rolled
    return is_unrolled and bool(sheet.level) and bool(sheet.luck)


def chores(state: State) -> list[Chore]:
    """What the GM is offered between fights. The first four never change number."""
    risen = [
        who
        for who in companions(state)
        if who.status == "ok" and level_at(sheet_of(who).xp) > sheet_of(who).level
    ]
    bodies = [
        who.label
        for who in state.fighters()
        if who.side == PARTY and _may_be_alive(sheet_of(who))
    ]
    return [
        Chore("rest", "rest", {"targets": PARTY}),
        Chore("experience", "xp", {"targets": PARTY}),
        LOOT_PILE,
        Chore("repair", "repair", {"who": PARTY}),
        *(Chore("roll a body", "body", {"who": label}) for label in bodies[:1]),
        *(Chore(f"level {x.short_name}", "level", {"who": x.label}) for x in risen[:1]),
    ]
