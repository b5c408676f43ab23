"""What a GM can adjust: house rules, each published game's set of them, effects."""

from tracker.core.commands import Param, flag
from tracker.core.effect_keys import AC, ATTACK, DAMAGE, SAVES, with_dice
from tracker.core.house_rules import HouseRule, Start
from tracker.core.scene import Preset
from tracker.core.values import or_none
from tracker.rules.plain.advantage import ADV, DIS
from tracker.rules.plain.save_kinds import read_kind

HOUSE_RULES = {
    "zero": HouseRule("what 0 hit points do", ("out", "death-saves", "strength")),
    "crit": HouseRule("what a natural 20 does", ("double-dice", "none")),
    "conditions": HouseRule(
        "whether presets change saves and criticals", ("simple", "fifth")
    ),
    "saves": HouseRule("what a save is rolled against", ("dc", "sheet")),
    "init_die": HouseRule("the initiative die", ("d20", "d6", "d10", "d12")),
    "init_by": HouseRule("who rolls initiative", ("each", "side")),
    "least_damage": HouseRule(
        "the least damage that a hit does, before armor", ("0", "1")
    ),
    "advantage": HouseRule("two d20, or a d12 or d4 for damage", ("d20", "damage")),
    "damage_dice": HouseRule("how a weapon's d6+d8 counts", ("sum", "highest")),
}
STARTS = {
    "dnd": Start(
        "D&D",
        {"zero": "death-saves", "conditions": "fifth"},
        ("dnd", "dungeons", "5e", "5.5", "5th", "fifth", "d20"),
        about="Plain, with death saves and 5e conditions",
    ),
    "ose": Start(
        "Old-School Essentials",
        {
            "initiative": "each-round",
            "init_die": "d6",
            "init_by": "side",
            "crit": "none",
            "least_damage": "1",
            "saves": "sheet",
        },
        ("ose", "osr", "old school", "b/x", "ad&d"),
        about="Plain, with initiative by side, and five saves",
    ),
    "cairn": Start(
        "Cairn",
        {
            "zero": "strength",
            "advantage": "damage",
            "damage_dice": "highest",
            "crit": "none",
            "saves": "sheet",
        },
        about="Plain, with no roll to hit, and wounds to STR",
    ),
}


def _kinds(name: str, help: str, label: str) -> Param:
    """An effect key that lists kinds of save, as in `fails=str,dex`."""
    read = or_none(lambda text: ",".join(map(read_kind, text.split(","))))
    return Param(name, f"kinds of save {help}", read, label=label)


EFFECT_KEYS = (
    with_dice(ATTACK),
    with_dice(DAMAGE),
    AC,
    with_dice(SAVES),
    Param(
        "roll",
        "adv or dis on the bearer's attacks",
        choices=(ADV, DIS),
        label="Attacks with",
    ),
    Param(
        "against",
        "adv or dis on attacks on the bearer",
        choices=(ADV, DIS),
        label="Attacked with",
    ),
    _kinds("save_adv", "made with advantage", "Adv to save"),
    _kinds("save_dis", "made with disadvantage", "Dis to save"),
    _kinds("fails", "that always fail, such as str,dex", "Fails"),
    flag("crits", "a hit on the bearer is a critical", label="Takes criticals"),
)

_HAMPERED: Preset = {"roll": DIS}
_EXPOSED: Preset = {"roll": DIS, "against": ADV}
_HELPLESS: Preset = {"skip": True, "against": ADV}
PRESETS: dict[str, Preset] = {
    "prone": _EXPOSED,
    "poisoned": _HAMPERED,
    "frightened": _HAMPERED,
    "restrained": _EXPOSED,
    "blinded": _EXPOSED,
    "stunned": _HELPLESS,
    "paralyzed": _HELPLESS,
    "unconscious": _HELPLESS,
    "incapacitated": {"skip": True},
    "invisible": {"roll": ADV, "against": DIS},
    "dodging": {"against": DIS, "rounds": 1},
    "reckless": {"roll": ADV, "against": ADV, "rounds": 1},
    "raging": {"damage": 2, "takes": "half", "from": "bludgeoning,piercing,slashing"},
    "cover": {"ac": 2},
    "burning": {"hurt": "1d4", "type": "fire"},
    "fleeing": {"skip": True},
}
# What `rule conditions=fifth` adds to them.
_INERT: Preset = {"fails": "str,dex"}
_FIFTH: dict[str, Preset] = {
    "restrained": {"save_dis": "dex"},
    "stunned": _INERT,
    "paralyzed": {**_INERT, "crits": True},
    "unconscious": {**_INERT, "crits": True},
    "petrified": {**_HELPLESS, **_INERT, "takes": "half"},
    "dodging": {"save_adv": "dex"},
    "raging": {"save_adv": "str"},
}
FIFTH_PRESETS = PRESETS | {
    name: {**PRESETS.get(name, {}), **more} for name, more in _FIFTH.items()
}
LABELS = ("charmed", "concentrating", "deafened", "deprived", "grappled")
