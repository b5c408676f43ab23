"""Saving throws: a d20 plus `mod=` and effects, against a DC."""

from dataclasses import replace
from functools import partial

from tracker.core.amounts import read_amount
from tracker.core.commands import LIVING, Args, CommandSpec
from tracker.core.errors import Refusal
from tracker.core.modifiers import Term
from tracker.core.resistance import DAMAGE_TYPE
from tracker.core.saving_throws import (
    ARMORED,
    DC,
    HALF,
    SAVE_ANSWERS,
    SAVE_DAMAGE,
    Save,
    save_each,
    save_roll,
    tell_save,
)
from tracker.core.scene import Rule, Scene
from tracker.rules.plain.advantage import D20_PARAMS, edge_of, roll_d20, sum_words
from tracker.rules.plain.attack import land_blow
from tracker.rules.plain.sheet import PlainSheet


def _make_save(scene: Scene[PlainSheet], args: Args, who: str) -> Rule[Save]:
    roll = save_roll(scene, who, args["dc"], [Term(args.get("mod") or 0, "mod")])
    thrown = yield from roll_d20(scene, roll, edge_of(args))
    save = Save(
        who=who, what=roll.what, dc=args["dc"], face=thrown.face, bonuses=roll.terms
    )
    working = sum_words(thrown, save.bonuses, secret=scene.is_secret(who))
    yield tell_save(scene, save, working)
    return save


def _save(scene: Scene[PlainSheet], args: Args) -> Rule[None]:
    make_save = partial(_make_save, scene, args)
    return save_each(scene, args, make_save, meet_armor=partial(land_blow, scene))


def _read_damage(text: str) -> str:
    """Reads a save's damage. Refuses `+2`, which was surely meant as a bonus."""
    if text.startswith(("+", "-")):
        raise Refusal(f"for a bonus to the save, type mod={text[:9]}")
    return read_amount(text)


SAVE = CommandSpec(
    "save",
    "Saving throws, with or without damage",
    params=(
        replace(LIVING, seat="own"),
        DC,
        replace(SAVE_DAMAGE, read=_read_damage),
        HALF,
        *D20_PARAMS,
        DAMAGE_TYPE,
        ARMORED,
    ),
    rule=_save,
    answers=SAVE_ANSWERS,
    example="save Meg 13 4d6 half mod=+2",
    key="v",
    key_help="save",
    seat="always",
    seat_help="A saving throw",
)
