"""Skill checks."""

from dataclasses import replace

from tracker.core.asks import Roll
from tracker.core.commands import Args, CommandSpec, flag, number, word
from tracker.core.dice import die
from tracker.core.modifiers import Term, known, terms, total, worked
from tracker.core.scene import Rule, Scene
from tracker.core.text import Span, say
from tracker.rules.umerica.armor.numbers import burden
from tracker.rules.umerica.chain import shifted
from tracker.rules.umerica.luck import (
    LUCK_ANSWERS,
    Burn,
    Need,
    burn_luck,
    burned,
    tell_offer,
)
from tracker.rules.umerica.params import MOD, SHIFT, STANDING
from tracker.rules.umerica.sheet import UmericaSheet
from tracker.rules.umerica.verdicts import verdict


def _check_one(scene: Scene[UmericaSheet], who: str, args: Args) -> Rule[None]:
    what = f"a {args['name']} check" if "name" in args else "a check"
    dc = args.get("dc")
    goal = "" if dc is None else f"DC {dc}"
    bonuses = (Term(args.get("mod", 0), "mod"), *terms(scene[who], "checks"))
    if not args.get("no_penalty"):
        penalty = burden(scene.state, scene.sheet(who)).check_penalty
        bonuses += (Term(penalty, "armor"),)
    dice = die(shifted(20, args.get("shift", 0)))
    face = yield Roll(
        "roll", who, dice, what, modifier=known(*bonuses), goal=goal, terms=bonuses
    )

    # With no DC the GM judges the total, so any Luck may help.
    short_by = 0 if dc is None else dc - total(face, *bonuses)
    need = Need(who, short_by, "pass")
    burn = Burn(who)
    if dc is None or short_by > 0:
        burn = yield from burn_luck(scene, need)

    outcome = Span(" rolls")
    if dc is not None:
        outcome = verdict(burn.lift >= short_by, "passes", "fails")
    secret = scene.is_secret(who)
    shift = f" on a {dice.name} (shift {args['shift']:+})" if args.get("shift") else ""
    yield say(
        scene.name(who),
        outcome,
        f" {what}",
        *burned(scene, who, burn),
        Span(f"{shift}: ", gm=secret),
        *worked(face, *bonuses, burn.term, gm=secret),
        Span(f" vs {goal}" if goal else "", gm=secret),
        ".",
    )
    yield from tell_offer(scene, need, burn)


def check(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    for who in args["targets"]:
        scene.must_stand(who)
        yield from _check_one(scene, who, args)


CHECK = CommandSpec(
    "check",
    "A skill check, with the armor's penalty",
    params=(
        replace(STANDING, seat="own"),
        word("name", "the skill", required=False, seat="any"),
        replace(number("dc", "the number to reach", seat="any"), label="DC"),
        MOD,
        SHIFT,
        replace(
            flag("no_penalty", "armor does not hinder it", seat="any"),
            label="Ignore armor",
        ),
    ),
    rule=check,
    answers={"roll": "the d20", **LUCK_ANSWERS},
    example="check Meg climb dc=10 mod=+1",
    key="t",
    seat="always",
)
