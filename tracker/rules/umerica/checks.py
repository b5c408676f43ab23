"""Skill checks."""

from dataclasses import replace

from tracker.core.asks import Roll
from tracker.core.commands import Args, CommandSpec, flag, number, word
from tracker.core.dice import die
from tracker.core.scene import Rule, Scene
from tracker.core.text import Span, say, summed
from tracker.rules.umerica.armor.numbers import burden
from tracker.rules.umerica.chain import shifted
from tracker.rules.umerica.params import MOD, SHIFT, STANDING
from tracker.rules.umerica.sheet import UmericaSheet
from tracker.rules.umerica.verdicts import verdict


def _check_one(scene: Scene[UmericaSheet], who: str, args: Args) -> Rule[None]:
    what = f"a {args['name']} check" if "name" in args else "a check"
    dc = args.get("dc")
    goal = "" if dc is None else f"DC {dc}"
    mod = args.get("mod", 0)
    penalty = 0
    if not args.get("no_penalty"):
        penalty = burden(scene.state, scene.sheet(who)).check_penalty
    dice = die(shifted(20, args.get("shift", 0)))
    face = yield Roll("roll", who, dice, what, modifier=mod + penalty, goal=goal)

    outcome = Span(" rolls")
    arithmetic = f": {summed(face, mod, penalty)}"
    if dc is not None:
        outcome = verdict(face + mod + penalty >= dc, "passes", "fails")
        arithmetic += f" vs {goal}"
    if penalty:
        arithmetic += f" (armor {penalty})"
    yield say(scene.name(who), outcome, f" {what}", scene.secret(arithmetic, who), ".")


def check(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    for who in args["targets"]:
        scene.must_stand(who)
        yield from _check_one(scene, who, args)


CHECK = CommandSpec(
    "check",
    "A skill or spell check, with the armor's penalty",
    params=(
        replace(STANDING, seat="own"),
        word("name", "the skill or spell", required=False, seat="any"),
        number("dc", "the number to reach", seat="any"),
        MOD,
        SHIFT,
        flag("no_penalty", "armor does not hinder it", seat="any"),
    ),
    rule=check,
    answers={"roll": "the d20"},
    example="check Meg climb dc=10 mod=+1",
    key="t",
    seat="always",
)
