"""Losing points of an ability."""

from tracker.rules.umerica.sheet import UmericaSheet


def permanent_loss(sheet: UmericaSheet, ability: str) -> dict[str, int]:
    """The fields after losing a point for good. It never takes the last one."""
    score = sheet.score(ability)
    return {ability: max(1, score - 1)} if score else {}
