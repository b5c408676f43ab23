"""Initiative and surprise."""

from tracker.core.asks import Roll
from tracker.core.commands import TARGETS, Args, CommandSpec
from tracker.core.dice import die
from tracker.core.errors import Refusal
from tracker.core.events import Changed
from tracker.core.scene import Rule, Scene
from tracker.core.text import Span, say, summed
from tracker.rules.umerica.sheet import UmericaSheet


def _sides(sheet: UmericaSheet) -> int:
    return 16 if sheet.default_weapon.two_handed else 20


def _quickness(sheet: UmericaSheet) -> tuple[int, int]:
    return sheet.init_mod + sheet.drain_modifier("agility"), _sides(sheet)


def initiative(scene: Scene[UmericaSheet], labels: list[str]) -> Rule[int]:
    """A group rolls once, with its quickest member's die and modifier."""
    best = max(labels, key=lambda label: _quickness(scene.sheet(label)))
    leader = scene[best]
    modifier, sides = _quickness(scene.sheet(best))
    if len(labels) > 1:
        what = f"initiative for {leader.group}"
        roller = Span(leader.group, leader.ink, best)
    else:
        what = "initiative"
        roller = scene.name(best)
    face: int = yield Roll(
        "init", best, die(sides), what, modifier=modifier, shared_with=tuple(labels)
    )
    result = f": initiative {summed(face, modifier)}."
    yield say(roller, result, gm=scene.is_secret(best), joins=True)
    return face + modifier


def is_surprised(round: int, sheet: UmericaSheet) -> bool:
    return sheet.surprised and round <= 1


def surprise(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    if scene.state.round > 1:
        raise Refusal("surprise costs round 1, which is over: use a condition instead")
    for who in args["targets"]:
        yield Changed(who=scene[who].label, fields={"surprised": True})
        yield say(scene.name(who), " is surprised.", joins=True)


SURPRISE = CommandSpec(
    "surprise",
    "The surprised lose round 1",
    params=(TARGETS,),
    rule=surprise,
    example="surprise party",
)
