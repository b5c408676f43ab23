"""Defending against a hit, and the action that it costs."""

from tracker.core.events import Changed
from tracker.core.modifiers import terms
from tracker.core.scene import Rule, Scene
from tracker.core.text import Sentence, Span, say
from tracker.rules.five_by_five.ranks import index_of
from tracker.rules.five_by_five.roll import roll
from tracker.rules.five_by_five.sheet import FiveSheet, sheet_of
from tracker.rules.five_by_five.throw import Result, Trial


def _defends_unasked(sheet: FiveSheet) -> bool:
    if sheet.defends == "ask":
        return sheet.sword_and_board
    return sheet.defends == "always"


def defend(scene: Scene[FiveSheet], who: str, shift: int) -> Rule[bool]:
    """Whether the hit is cancelled."""
    sheet = scene.sheet(who)
    if not sheet.defenses_left:
        yield lambda: _undefended(scene, who, ", having no defense left")
        return False
    free = sheet.sword_and_board
    at_stake = sheet.can_act and not free
    trial = Trial(
        key="defend",
        who=who,
        what="Defend, spending the next action" if at_stake else "Defend",
        base=index_of(sheet.defend, shift),
        effects=terms(scene[who], "defend_shift"),
        optional=True,
        declined=not _defends_unasked(sheet),
        automatic=sheet.defends == "never",
    )
    result = yield from roll(scene, trial)
    if result is None:
        yield lambda: _undefended(scene, who, "")
        return False

    may_defend_again = free and result.critical
    spends_action = at_stake and not result.critical
    fields = {
        "defenses_left": sheet.defenses_left - (not may_defend_again),
        "can_act": sheet.can_act and not spends_action,
    }
    yield Changed(who=who, fields=fields)
    cost = _cost(result, may_defend_again, spends_action)
    yield lambda: _told(scene, who, result, cost)
    yield from result.remarks
    return result.success


def _cost(result: Result, may_defend_again: bool, spends_action: bool) -> str:
    if may_defend_again:
        return ", critically, and may defend again"
    if result.critical:
        return ", critically, at no cost"
    if spends_action:
        return ", and spends the next action"
    return ""


def _undefended(scene: Scene[FiveSheet], who: str, why: str) -> Sentence:
    reason = scene.secret(why, who)
    return say(scene.name(who), " does not defend", reason, ".", joins=True)


def _told(scene: Scene[FiveSheet], who: str, result: Result, cost: str) -> Sentence:
    verdict = Span(" defends", "good") if result.success else Span(" fails to defend")
    arithmetic = result.told(gm=scene.is_secret(who), before=" (", after=")")
    return say(scene.name(who), verdict, *arithmetic, f"{cost}.", joins=True)


def loses_turn(scene: Scene[FiveSheet], who: str) -> Rule[str]:
    if scene.sheet(who).can_act:
        return ""
    yield Changed(who=who, fields={"can_act": True})
    return "the action was spent defending"


def renew_defenses(scene: Scene[FiveSheet]) -> Rule[None]:
    for who in scene.state.fighters():
        if sheet_of(who).defenses_left != 1:
            yield Changed(who=who.label, fields={"defenses_left": 1})
