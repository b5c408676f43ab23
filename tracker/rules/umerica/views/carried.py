"""Between fights: what someone still lacks, and what can be done about it."""

from tracker.core.state import PARTY, State
from tracker.core.text import Span
from tracker.core.views import Chore
from tracker.rules.umerica.abilities import lowered, short_name
from tracker.rules.umerica.experience import level_at
from tracker.rules.umerica.piece import Piece
from tracker.rules.umerica.sheet import UmericaSheet, sheet_of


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
