"""Saving throws."""

from dataclasses import replace

from tracker.core.amounts import read_amount, roll_amount
from tracker.core.commands import LIVING, Args, CommandSpec, flag, word
from tracker.core.errors import Refusal
from tracker.core.modifiers import Term
from tracker.core.resistance import DAMAGE_TYPE, deal
from tracker.core.saving_throws import (
    Save,
    after_save,
    roll_save,
    tell_save,
    tell_saves,
)
from tracker.core.scene import Rule, Scene
from tracker.core.text import Sentence
from tracker.core.values import read_number
from tracker.rules.umerica.abilities import save_bonuses
from tracker.rules.umerica.attacks.blow import Blow
from tracker.rules.umerica.attacks.soak import SOAK_ANSWERS, land
from tracker.rules.umerica.luck import (
    LUCK_ANSWERS,
    Burn,
    Need,
    burn_luck,
    burned,
    tell_offer,
)
from tracker.rules.umerica.params import MOD
from tracker.rules.umerica.save_kinds import SAVE_KINDS
from tracker.rules.umerica.sheet import UmericaSheet


def make_save(
    scene: Scene[UmericaSheet],
    who: str,
    kind: str,
    dc: int,
    *,
    mod: int = 0,
    by_name: bool = False,
) -> Rule[Save]:
    """Rolls it, lets Luck turn it, and tells it. `by_name` is that of `Need`."""
    bonuses = (*save_bonuses(scene.sheet(who), kind), Term(mod, "mod"))
    save = yield from roll_save(scene, who, dc, bonuses, what=f"a {kind.title()} save")
    need = Need(who, dc - save.total, "save", by_name=by_name)
    burn = Burn(who)
    if not save.passed:
        burn = yield from burn_luck(scene, need)
        save = save.plus(burn.term)
    yield lambda: _told(scene, save, burn)
    yield from tell_offer(scene, need, burn)
    return save


def _told(scene: Scene[UmericaSheet], save: Save, burn: Burn) -> Sentence:
    sentence = tell_save(scene, save)
    *words, full_stop = sentence.spans
    return sentence._replace(spans=(*words, *burned(scene, save.who, burn), full_stop))


def save(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    amount = 0
    if "damage" in args:
        amount = yield from roll_amount(args["damage"], "dmg", what="damage")
    elif args.get("half") or args.get("armored") or args.get("type"):
        raise Refusal("half, armored and type describe damage: give damage= too")
    how = {"type": args.get("type")}
    saves = []
    for who in args["targets"]:
        scene.must_reach(who)
        mod = args.get("mod", 0)
        made = yield from make_save(scene, who, args["kind"], args["dc"], mod=mod)
        saves.append(made)
        taken = after_save(amount, made, half=args.get("half", False))
        if taken and args.get("armored"):
            yield from land(scene, who, Blow(taken, how))
        elif taken:
            yield from deal(scene, who, taken, how)
    yield from tell_saves(scene, saves)


SAVE = CommandSpec(
    "save",
    "Saving throws, with or without damage",
    params=(
        replace(LIVING, seat="own"),
        word(
            "kind",
            "fortitude, reflex or will",
            choices=SAVE_KINDS,
            seat="any",
            label="Save",
        ),
        word("dc", "the number to reach", read_number, seat="any", label="DC"),
        word("damage", "on a failure: a number or dice", read_amount, required=False),
        flag("half", "a success takes half, not none"),
        flag("armored", "the damage meets armor"),
        MOD,
        DAMAGE_TYPE,
    ),
    rule=save,
    answers={
        "dmg": "the damage dice",
        "save": "the d20",
        **SOAK_ANSWERS,
        **LUCK_ANSWERS,
    },
    example="save Mutant ref 12 damage=2d6 half",
    key="v",
    seat="always",
)
