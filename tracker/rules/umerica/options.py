"""What a GM can adjust: house rules, effects, and arguments that commands share."""

from dataclasses import replace
from typing import Any

from tracker.core.commands import LIVING, TARGETS, Args, Param, number
from tracker.core.effect_keys import AC, ATTACK, DAMAGE, SAVES, with_dice
from tracker.core.house_rules import HouseRule
from tracker.core.scene import Preset
from tracker.core.state import State
from tracker.core.values import between, or_none
from tracker.rules.umerica.items import SAVE_KINDS, read_save_kind

HOUSE_RULES = {
    "armor": HouseRule("piecemeal armor, or plain DCC", ("piecemeal", "classic")),
    "min_fumble": HouseRule("the smallest Fumble Die", ("d3", "d4")),
    "stacked_ablatives": HouseRule(
        "on natural armor, each costs 2 fumble steps or each pair does",
        ("each", "pair"),
    ),
    "deed": HouseRule(
        "a deed die for each attack, or one for the round", ("attack", "round")
    ),
}


def house_rule(state: State, key: str) -> str:
    """The value of a house rule in this fight, or its default."""
    return HOUSE_RULES[key].value(state.rules.get(key))


def is_classic(state: State) -> bool:
    """Whether the fight uses plain DCC armor, which has no Armor Die."""
    return state.rules.get("armor") == "classic"


EFFECT_KEYS = (
    with_dice(ATTACK),
    with_dice(DAMAGE),
    AC,
    with_dice(replace(SAVES, help="added to saves and morale")),
    number("checks", "added to skill and spell checks", label="Checks"),
    number(
        "shift",
        "steps up or down for the bearer's action die",
        label="Action die steps",
    ),
    number("against", "added to attacks on the bearer", label="To be hit"),
    number(
        "against_shift",
        "steps up or down for the die of attacks on the bearer",
        label="Attackers' die steps",
    ),
    number(
        "attack_missile", "replaces attack for a missile weapon", label="Missile attack"
    ),
    number(
        "against_missile", "replaces against for a missile weapon", label="To be shot"
    ),
)
_HELPLESS: Preset = {"against_shift": 1, "skip": True}
PRESETS: dict[str, Preset] = {
    "prone": {"against": 2, "against_missile": -2},
    "cover": {"against": -2},
    "blinded": {"against": 2, "attack": -4},
    "entangled": {"shift": -1, "against_shift": 1},
    "helpless": _HELPLESS,
    "asleep": _HELPLESS,
    "paralyzed": _HELPLESS,
    "invisible": {"attack": 2, "attack_missile": 0},
    "charging": {"attack": 2, "ac": -2, "rounds": 1},
    "burning": {"hurt": "1d6"},
    "fleeing": {"skip": True},
    "groggy": {"attack": -4, "saves": -4, "checks": -4},
}


STANDING = replace(LIVING, names="standing")
SEVERAL = replace(TARGETS, name="who", lone=True)
MOD = number("mod", "added to the roll", seat="any", label="Modifier")
SHIFT = number(
    "shift",
    "steps up or down the dice chain: +1 makes a d20 a d24",
    seat="any",
    label="Die steps",
)
SAVE_KIND = Param(
    "save",
    "fortitude, reflex or will",
    or_none(read_save_kind),
    hints=lambda *_: SAVE_KINDS,
)


def shift_words(sides: int, args: Args) -> str:
    """Names a die that `shift=` changed, as in ` on a d16 (shift -1)`."""
    return f" on a d{sides} (shift {args['shift']:+})" if args.get("shift") else ""


def labelled(name: str, label: str, read: Any, help: str, **more: Any) -> Param:
    """A `Param` as one row of a table: its key, its label, its reader and its help."""
    return Param(name, help, read, label=label, **more)


def count_param(name: str, help: str, **more: Any) -> Param:
    """A parameter that takes a whole number from 0 up."""
    return Param(name, help, between(0), **more)


def labels_in(who: str | list[str]) -> list[str]:
    """The value of a `SEVERAL` argument as a list, even if it holds one label."""
    return [who] if isinstance(who, str) else who
