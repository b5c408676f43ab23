"""What the menus of a game's keys hold for someone."""

from tracker.core.commands import CommandSpec
from tracker.core.errors import Refusal
from tracker.core.views import Move
from tracker.ui.screens.play import PlayScreen


def _is_anothers(screen: PlayScreen, label: str) -> bool:
    return bool(screen.session.player) and label not in screen.session.own


def moves_of(screen: PlayScreen, label: str, spec: CommandSpec) -> list[Move]:
    who = screen.state.combatants.get(label)
    if not spec.menu or not who or who.marker or who.status != "ok":
        return []
    if _is_anothers(screen, label):
        return []
    return [move for move in spec.menu.moves(who) if move.verb in screen.commands]


def other_movers(screen: PlayScreen, spec: CommandSpec, actor: str) -> list[str]:
    """Who else could use the menu: the one under the cursor first, then in order."""
    order = list(screen.state.order)
    after = order.index(actor) + 1
    others = order[after:] + order[: after - 1]
    able = [label for label in others if moves_of(screen, label, spec)]
    return sorted(able, key=lambda label: label != screen.roster.cursor)


def mover(screen: PlayScreen, spec: CommandSpec, who_is_up: str) -> str:
    """Whoever is up or, if the menu has nothing for them, the one under the cursor."""
    assert spec.menu
    cursor = screen.need_someone()
    for label in (who_is_up, cursor):
        if moves_of(screen, label, spec):
            return label
    who = screen.state.combatants[cursor]
    if _is_anothers(screen, cursor):
        raise Refusal(f"{who.short_name} is not yours")
    if who.status != "ok":
        raise Refusal(f"{who.short_name} is {who.status}")
    raise Refusal(f"{who.short_name} {spec.menu.lacking}")
