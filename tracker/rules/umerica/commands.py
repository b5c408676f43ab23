"""Umerica's fields and commands."""

from dataclasses import replace

from tracker.core.commands import (
    LIVING,
    TARGETS,
    WHO,
    CommandSpec,
    Param,
    flag,
    number,
    word,
)
from tracker.core.errors import Refusal, quoted
from tracker.core.items import WEAPON_COMMANDS
from tracker.core.values import between, or_none, read_dice, read_number
from tracker.core.verbs import AMOUNT, ROLLED_AMOUNT, read_amount
from tracker.rules.umerica import attack, checks, gear, health
from tracker.rules.umerica.chain import read_die


def _read_rating(text: str) -> str:
    lowered = text.lower()
    if kinds := [
        kind for kind in ("ablative", "shield") if lowered and kind.startswith(lowered)
    ]:
        return kinds[0]
    if lowered.startswith(("d", "1d")):
        return read_die(text)
    if not lowered.isdecimal():
        raise Refusal(
            f"{quoted(text)} is not a rating: give a number, ablative or shield"
        )
    return str(read_number(text, 0))


def _count(name: str, help: str) -> Param:
    return Param(name, help, between(0))


_MOD = number("mod", "added to the roll")
_SHIFT = number("shift", "steps along the dice chain")
ATTACK_PARAMS = (
    _MOD,
    _SHIFT,
    Param("die", "another action die", read_die),
    _count("dealt", "overrules the damage taken"),
)

_LOSE = {"lose": "the piece that is damaged"}
_SOAKED = {"soak": "the Armor Die", **_LOSE}
_CRIT_LOSE = {"crit_lose": "the piece that a critical damages"}
ATTACK_ANSWERS = {
    "hit": "the action die",
    "deed": "the deed die",
    "luck": "Luck burned after a miss",
    "luck_roll": "a thief's Luck dice",
    "fumble": "the Fumble Die",
    **_CRIT_LOSE,
    "crit": "the crit die",
    "extra": "damage from the crit table",
    "dmg": "the damage dice",
    **_SOAKED,
}

_RATING = word(
    "rating",
    "1 to 3, ablative or shield",
    _read_rating,
    hints=lambda *_: ("ablative", "shield"),
)
_MATERIAL = (
    flag("feeble", "breaks on 1 or 2, and first"),
    flag("impervious", "never breaks"),
    flag("natural", "grown; stacking costs double"),
    flag("special", "may break any rule"),
    Param("ac", "AC bonus; a shield's is 1", or_none(read_number)),
    _count("soak", "special: soaks this much more"),
    Param("fumble", "special: its own fumble steps", or_none(between(0))),
    flag("no_stack", "special: exempt from stacking"),
)
_PIECE = word("piece", "one of their pieces", options=gear.pieces_of)
_TO = word("to", "who takes it", names="one")
_STANDING = replace(LIVING, names="standing")

_WEAPON = (
    TARGETS,
    word("name", "a known name is changed"),
    number("bonus", "added to the attack roll"),
    Param("damage", "dice, such as 1d6+1", or_none(read_dice)),
    flag("two_handed", "initiative on a d16"),
)
_REFIT = (
    WHO,
    _PIECE,
    Param("name", "a new name"),
    replace(_RATING, place="key", required=False),
    Param("max_rating", "its rating when whole", between(0)),
    *_MATERIAL,
)
_SAVE = (
    LIVING,
    word("kind", "fortitude, reflex or will", choices=tuple(checks.SAVES)),
    word("dc", "the number to reach", read_number),
    word("damage", "on a failure: a number or dice", read_amount, required=False),
    flag("half", "a success takes half, not none"),
    flag("armored", "the damage meets armor"),
    _MOD,
)
_CHECK = (
    _STANDING,
    word("name", "the skill or spell", required=False),
    number("dc", "the number to reach"),
    _MOD,
    _SHIFT,
    flag("no_penalty", "armor does not hinder it"),
)

COMMANDS = (
    CommandSpec(
        "weapon",
        "Give or change a weapon",
        _WEAPON,
        gear.arm,
        example="weapon Meg pipe bonus=+1 damage=1d6",
    ),
    *WEAPON_COMMANDS,
    CommandSpec(
        "wear",
        "Put on a piece of armor",
        (TARGETS, word("name", "the piece"), _RATING, *_MATERIAL),
        gear.wear,
        example="wear Meg cardboard 2 feeble",
    ),
    CommandSpec(
        "refit",
        "Change a piece of armor",
        _REFIT,
        gear.refit,
        example="refit Meg vest impervious",
    ),
    CommandSpec(
        "repair",
        "Mend a piece of armor",
        (
            WHO,
            _PIECE,
            word("steps", "all of them if left out", between(1), required=False),
        ),
        gear.repair,
        example="repair Meg vest 1",
    ),
    CommandSpec(
        "give",
        "Hand over a piece of armor",
        (WHO, _PIECE, _TO),
        gear.give,
        example="give Meg vest m1",
    ),
    CommandSpec(
        "loot",
        "Hand over all intact worn armor",
        (WHO, _TO),
        gear.loot,
        example="loot Meg m1",
    ),
    CommandSpec(
        "discard",
        "Take off a piece of armor",
        (WHO, _PIECE),
        gear.discard,
        example="discard Meg vest",
    ),
    CommandSpec(
        "strike",
        "Hurt through the armor, with no attack roll",
        (LIVING, AMOUNT, flag("crit", "damages armor first")),
        attack.strike,
        {**ROLLED_AMOUNT, **_CRIT_LOSE, **_SOAKED},
        "strike Meg 7",
        "s",
        "strike",
    ),
    CommandSpec(
        "corrode",
        "A hazard damages armor",
        (TARGETS,),
        attack.corrode,
        _LOSE,
        "corrode Meg",
    ),
    CommandSpec(
        "save",
        "Saving throws, with or without damage",
        _SAVE,
        checks.save,
        {"dmg": "the damage dice", "save": "the d20", **_SOAKED},
        "save Mutant ref 12 damage=2d6 half",
        "v",
    ),
    CommandSpec(
        "check",
        "A skill or spell check, with the armor's penalty",
        _CHECK,
        checks.check,
        {"roll": "the d20"},
        "check Meg climb dc=10 mod=+1",
        "t",
    ),
    CommandSpec(
        "morale",
        "Morale checks: d20 + Will against 11",
        (_STANDING, _MOD),
        checks.morale,
        {"morale": "the d20"},
        "morale Mutant",
        "m",
    ),
    CommandSpec(
        "surprise",
        "The surprised lose round 1",
        (TARGETS,),
        checks.surprise,
        example="surprise party",
    ),
    CommandSpec(
        "body",
        "Roll the body: d20 at or under Luck",
        (WHO,),
        health.roll_the_body,
        {"roll": "the d20", "ability": "the d3 for the ability lost"},
        "body Meg",
    ),
)
