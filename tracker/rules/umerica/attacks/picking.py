"""Choosing one of several targets for each action."""

from tracker.core.asks import Roll
from tracker.core.combat import IN_TURN, RANDOM
from tracker.core.commands import Param
from tracker.core.dice import die
from tracker.core.scene import Rule, Scene
from tracker.rules.umerica.sheet import UmericaSheet

PICK = Param(
    "pick",
    "one target for each action: in-turn, random or lowest-luck",
    choices=(IN_TURN, RANDOM, "lowest-luck"),
    label="Pick targets",
)
PICK_ANSWER = {"picked": "which of the targets, under pick=random"}


def _unluckiest_first(sheet: UmericaSheet) -> tuple[bool, int]:
    return not sheet.max_luck, sheet.luck


def pick_target(
    scene: Scene[UmericaSheet], attacker: str, candidates: list[str], how: str
) -> Rule[str]:
    if how == "lowest-luck":
        return min(candidates, key=lambda who: _unluckiest_first(scene.sheet(who)))
    if len(candidates) == 1:
        return candidates[0]
    dice = die(len(candidates))
    face: int = yield Roll("picked", attacker, dice, "for a target", automatic=True)
    return candidates[face - 1]
