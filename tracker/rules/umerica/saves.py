"""Saving throws."""

from dataclasses import replace

from tracker.core.asks import Roll
from tracker.core.combat import roll_amount
from tracker.core.commands import LIVING, Args, CommandSpec, flag, word
from tracker.core.dice import die
from tracker.core.errors import Refusal
from tracker.core.scene import Rule, Scene
from tracker.core.text import say, summed
from tracker.core.values import read_number
from tracker.core.verbs import read_amount
from tracker.rules.umerica import health
from tracker.rules.umerica.attacks.blow import Blow
from tracker.rules.umerica.attacks.soak import SOAK_ANSWERS, land
from tracker.rules.umerica.params import MOD
from tracker.rules.umerica.save_kinds import SAVE_KINDS
from tracker.rules.umerica.sheet import UmericaSheet
from tracker.rules.umerica.verdicts import verdict

_FIELDS = {"fortitude": "fort", "reflex": "ref", "will": "will"}


def roll_save(
    scene: Scene[UmericaSheet], who: str, kind: str, dc: int, mod: int = 0
) -> Rule[bool]:
    bonus = getattr(scene.sheet(who), _FIELDS[kind])
    what = f"a {kind.title()} save"
    face = yield Roll("save", who, die(20), what, modifier=bonus + mod, goal=f"DC {dc}")
    saved: bool = face + bonus + mod >= dc
    arithmetic = scene.secret(f": {summed(face, bonus, mod)} vs DC {dc}", who)
    outcome = verdict(saved, "makes", "fails")
    yield say(scene.name(who), outcome, f" {what}", arithmetic, ".")
    return saved


def save(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    amount = 0
    if "damage" in args:
        amount = yield from roll_amount(args["damage"], "dmg", what="damage")
    elif args.get("half") or args.get("armored"):
        raise Refusal("half and armored describe damage: give damage= too")
    on_success = amount // 2 if args.get("half") else 0
    for who in args["targets"]:
        scene.must_reach(who)
        mod = args.get("mod", 0)
        saved = yield from roll_save(scene, who, args["kind"], args["dc"], mod)
        taken = on_success if saved else amount
        if taken and args.get("armored"):
            yield from land(scene, who, Blow(taken))
        elif taken:
            yield from health.damage(scene, who, taken)


SAVE = CommandSpec(
    "save",
    "Saving throws, with or without damage",
    params=(
        replace(LIVING, seat="own"),
        word("kind", "fortitude, reflex or will", choices=SAVE_KINDS, seat="any"),
        word("dc", "the number to reach", read_number, seat="any"),
        word("damage", "on a failure: a number or dice", read_amount, required=False),
        flag("half", "a success takes half, not none"),
        flag("armored", "the damage meets armor"),
        MOD,
    ),
    rule=save,
    answers={"dmg": "the damage dice", "save": "the d20", **SOAK_ANSWERS},
    example="save Mutant ref 12 damage=2d6 half",
    key="v",
    seat="always",
)
