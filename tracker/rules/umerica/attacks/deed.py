"""The deed die."""

from tracker.core.asks import Roll
from tracker.core.dice import parse_dice
from tracker.core.events import Changed
from tracker.core.scene import Rule, Scene
from tracker.rules.umerica.sheet import UmericaSheet


def roll_deed(scene: Scene[UmericaSheet], who: str, deed_die: str) -> Rule[int]:
    """Under `deed=round`, the first roll of a round serves for all of it."""
    sheet = scene.sheet(who)
    dice = parse_dice(deed_die)
    now = scene.state.round
    lasts = now and scene.rule("deed") == "round"
    if lasts and sheet.deed_round == now:
        return sheet.deed_face + dice.modifier
    face: int = yield Roll("deed", who, dice, "the deed die", modifier=dice.modifier)
    if lasts:
        yield Changed(who=who, fields={"deed_round": now, "deed_face": face})
    return face + dice.modifier
