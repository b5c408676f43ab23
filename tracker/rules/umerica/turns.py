"""Who acts when, and on which die: initiative, surprise and action dice."""

from tracker.core.combat import on_turn
from tracker.core.commands import TARGETS, Args, CommandSpec
from tracker.core.errors import Refusal
from tracker.core.events import Changed
from tracker.core.initiative import Quickness, roll_initiative
from tracker.core.scene import Rule, Scene
from tracker.core.text import say
from tracker.rules.umerica.sheet import UmericaSheet


def _quickness(sheet: UmericaSheet) -> Quickness:
    bonus = sheet.init_mod + sheet.drain_modifier("agility")
    return Quickness(bonus, sides=16 if sheet.default_weapon.two_handed else 20)


def roll_for_initiative(scene: Scene[UmericaSheet], labels: list[str]) -> Rule[int]:
    """Rolls a d20 plus the modifier, or a d16 for someone with a two-handed weapon.

    A group rolls once, with its best modifier.
    """
    return roll_initiative(scene, labels, _quickness)


def is_surprised(round: int, sheet: UmericaSheet) -> bool:
    """Whether surprise still costs the combatant a turn. It costs only round 1."""
    return sheet.surprised and round <= 1


def _surprise(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    if scene.state.round > 1:
        raise Refusal("surprise costs round 1, which is over: use a condition instead")
    for who in args["targets"]:
        yield Changed(who=scene[who].label, fields={"surprised": True})
        yield say(scene.name(who), " is surprised.", joins=True)


SURPRISE = CommandSpec(
    "surprise",
    "Surprise combatants, so that they cannot act in round 1",
    params=(TARGETS,),
    rule=_surprise,
    example="surprise party",
)


def action_die(scene: Scene[UmericaSheet], who: str) -> int:
    """The sides of the die for someone's next action.

    With `act=1d20+1d14` the first action of a turn rolls a d20 and the second a d14. An
    action out of turn rolls the first die.
    """
    dice = scene.sheet(who).action_dice
    if len(dice) == 1:
        return dice[0]
    taken = scene.state.attacks.get(who, 0) if on_turn(scene.state, who) else 0
    return dice[taken % len(dice)]
