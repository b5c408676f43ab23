"""Defending against a hit, and the action that it costs."""

from tracker.core.events import Changed
from tracker.core.scene import Rule, Scene
from tracker.core.text import Sentence, Span, say
from tracker.rules.five_by_five.ranks import index_of
from tracker.rules.five_by_five.roll import roll
from tracker.rules.five_by_five.sheet import FiveSheet
from tracker.rules.five_by_five.throw import Result, Trial


def defend(scene: Scene[FiveSheet], who: str, shift: int) -> Rule[bool]:
    """Whether the hit is cancelled."""
    sheet = scene.sheet(who)
    if not sheet.defenses_left:
        return False
    free = sheet.sword_and_board
    at_stake = sheet.can_act and not free
    trial = Trial(
        key="defend",
        who=who,
        what="Defend, spending the next action" if at_stake else "Defend",
        rank=index_of(sheet.defend, shift),
        optional=True,
        declined=not free,
    )
    result = yield from roll(scene, trial)
    if result is None:
        return False

    may_defend_again = free and result.critical
    spends_action = at_stake and not result.critical
    fields = {
        "defenses_left": sheet.defenses_left - (not may_defend_again),
        "can_act": sheet.can_act and not spends_action,
    }
    yield Changed(who=who, fields=fields)
    if may_defend_again:
        cost = ", critically, and may defend again"
    elif result.critical:
        cost = ", critically, at no cost"
    elif spends_action:
        cost = ", and spends the next action"
    else:
        cost = ""
    yield lambda: _told(scene, who, result, cost)
    yield from result.remarks
    return result.success


def _told(scene: Scene[FiveSheet], who: str, result: Result, cost: str) -> Sentence:
    verdict = Span(" defends", "good") if result.success else Span(" fails to defend")
    arithmetic = scene.secret(f" ({result.arithmetic})", who)
    return say(scene.name(who), verdict, arithmetic, f"{cost}.", joins=True)


def loses_turn(scene: Scene[FiveSheet], who: str) -> Rule[str]:
    if scene.sheet(who).can_act:
        return ""
    yield Changed(who=who, fields={"can_act": True})
    return "the action was spent defending"


def renew_defenses(scene: Scene[FiveSheet]) -> Rule[None]:
    for who in scene.state.combatants:
        if scene.sheet(who).defenses_left != 1:
            yield Changed(who=who, fields={"defenses_left": 1})
