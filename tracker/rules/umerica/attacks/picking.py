"""Choosing one of several targets for each action."""

from tracker.core.routines import pick_at_random, pick_param
from tracker.core.scene import Rule, Scene
from tracker.rules.umerica.sheet import UmericaSheet

PICK = pick_param("lowest-luck")


def _unluckiest_first(sheet: UmericaSheet) -> tuple[bool, int]:
    return not sheet.max_luck, sheet.luck


def pick_target(
    scene: Scene[UmericaSheet], attacker: str, candidates: list[str], how: str
) -> Rule[str]:
    if how == "lowest-luck":
        return min(candidates, key=lambda who: _unluckiest_first(scene.sheet(who)))
    return (yield from pick_at_random(attacker, candidates))
