"""Experience."""

from bisect import bisect_right
from dataclasses import replace

from tracker.core.commands import TARGETS, Args, CommandSpec, word
from tracker.core.events import Changed
from tracker.core.limits import MAX_NUMBER
from tracker.core.scene import Rule, Scene
from tracker.core.text import Span, say
from tracker.core.values import between
from tracker.rules.umerica.sheet import UmericaSheet

# What levels 1 to 10 take.
_LEVELS = (10, 50, 110, 190, 290, 410, 550, 710, 890, 1_090)


def level_at(xp: int) -> int:
    return bisect_right(_LEVELS, xp)


def award(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    for who in args["targets"]:
        sheet = scene.sheet(who)
        xp = min(MAX_NUMBER, sheet.xp + args["points"])
        yield Changed(who=who, fields={"xp": xp})
        secret = scene.is_secret(who)
        yield say(scene.name(who), f": XP {sheet.xp}→{xp}.", gm=secret, joins=True)
        if level_at(xp) > max(level_at(sheet.xp), sheet.level):
            reaches = Span(f" reaches level {level_at(xp)}.", "good")
            yield say(scene.name(who), reaches, gm=secret, joins=True)


XP = CommandSpec(
    "xp",
    "Award experience",
    params=(
        replace(TARGETS, names="curable"),
        word("points", "for each of them", between(0)),
    ),
    rule=award,
    example="xp party 2",
)
