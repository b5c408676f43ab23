"""A deity's patience with a cleric who fails."""

from tracker.core.asks import Roll
from tracker.core.dice import Dice
from tracker.core.events import Changed
from tracker.core.limits import MAX_NUMBER
from tracker.core.scene import Rule, Scene
from tracker.core.text import Span, say, summed
from tracker.rules.umerica.sheet import UmericaSheet


def is_incurred(sheet: UmericaSheet, face: int) -> bool:
    return sheet.caster == "cleric" and face <= sheet.disapproval


def after_failure(scene: Scene[UmericaSheet], who: str, face: int) -> Rule[None]:
    sheet = scene.sheet(who)
    if is_incurred(sheet, face):
        yield from _roll_on_the_table(scene, who, Dice((4,) * face))
    raised = min(MAX_NUMBER, sheet.disapproval + 1)
    yield Changed(who=who, fields={"disapproval": raised})
    change = f"'s disapproval rises: {sheet.disapproval}→{raised}."
    yield say(scene.name(who), change, gm=scene.is_secret(who), joins=True)


def _roll_on_the_table(scene: Scene[UmericaSheet], who: str, dice: Dice) -> Rule[None]:
    luck = -scene.sheet(who).luck_modifier
    shown = yield Roll("disapproval", who, dice, "disapproval", modifier=luck)
    arithmetic = scene.secret(f": {dice.name} {summed(shown, luck)}", who)
    anger = Span(" meets with disapproval", "bad")
    yield say(scene.name(who), anger, arithmetic, ".", joins=True)
    if text := scene.look_up("disapproval", shown + luck):
        yield say(Span(text, "note"), gm=True, joins=True)
