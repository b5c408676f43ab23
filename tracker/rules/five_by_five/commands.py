"""Five by Five's fields and commands."""

from dataclasses import replace

from tracker.core.commands import LIVING, TARGETS, CommandSpec, Param, number, word
from tracker.core.items import WEAPON_COMMANDS
from tracker.core.system import HouseRule
from tracker.core.values import between, read_flag
from tracker.rules.five_by_five import traits
from tracker.rules.five_by_five.ranks import RANKS, read_rank
from tracker.rules.five_by_five.roll import answer_keys
from tracker.rules.five_by_five.sheet import STYLES, read_style

HOUSE_RULES = {
    "damage": HouseRule("simple damage ignores gear", ("advanced", "simple")),
    "damage_doubles": HouseRule(
        "doubles on a damage roll fail, or count as their product", ("fail", "count")
    ),
    "karma": HouseRule(
        "a point raises the target one rank, or rolls again", ("shift", "reroll")
    ),
}


def _rank(name: str, help: str) -> Param:
    return Param(name, help, read_rank, hints=lambda *_: RANKS)


FIELDS = (
    _rank("attack", "the Attack rank, Un to Le"),
    _rank("defend", "the Defend rank"),
    _rank("armor", "the armor's rank"),
    Param("out_at", "wounds that put them out; a peon's is 1", between(1)),
    _rank("interrupt", "the Interrupt rank"),
    _rank("resist", "the Resist rank"),
    Param("karma", "points of Karma", between(0)),
    Param(
        "style", "sword-and-board defends for free", read_style, hints=lambda *_: STYLES
    ),
    Param("wounds", "wounds taken so far", between(0)),
    Param("defenses_left", "defenses left this round", between(0)),
    Param(
        "can_act",
        "no when the next action is spent",
        read_flag,
        hints=lambda *_: ("yes", "no"),
    ),
)

_SHIFT = number("shift", "ranks up or down the ladder")
ATTACK_PARAMS = (
    _SHIFT,
    number("mod", "the same as shift"),
    number("defend_shift", "the same, for the Defend roll"),
    number("dmg_shift", "the same, for the damage roll"),
    Param("dealt", "overrules the wounds dealt", between(0)),
)
ATTACK_ANSWERS = {
    **answer_keys("hit", "the Attack roll"),
    **answer_keys("defend", "the Defend roll, yes or no"),
    **answer_keys("dmg", "the damage roll"),
}

_RANK = replace(_rank("rank", "Un to Le"), place="position", required=True)
_CHECK = (
    replace(LIVING, names="standing"),
    word("trait", "any trait; Un if missing", hints=traits.traits_of),
    _SHIFT,
)

COMMANDS = (
    CommandSpec(
        "weapon",
        "Give or change a weapon",
        (TARGETS, word("name", "a known name is changed"), _rank("rank", "Un to Le")),
        traits.arm,
        example='weapon Meg "billy club" rank=Ap',
    ),
    *WEAPON_COMMANDS,
    CommandSpec(
        "armor",
        "Change the armor's rank",
        (TARGETS, _RANK, Param("name", "what it is")),
        traits.set_armor,
        example="armor Meg Jo",
    ),
    CommandSpec(
        "trait",
        "Give or change a trait",
        (TARGETS, word("name", "any trait"), _RANK),
        traits.set_trait,
        example="trait Meg climb Ad",
    ),
    CommandSpec(
        "check",
        "Roll Resist or any other trait",
        _CHECK,
        traits.check,
        answer_keys("roll", "the roll"),
        "check Meg resist",
        "t",
        "check",
    ),
)
