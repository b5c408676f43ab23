"""What an effect can change in Umerica, and the usual effects."""

from dataclasses import replace

from tracker.core.commands import Param
from tracker.core.effect_keys import AC, ATTACK, DAMAGE, SAVES
from tracker.core.scene import Preset
from tracker.core.values import read_number


def _key(name: str, label: str, help: str) -> Param:
    return Param(name, help, read_number, label=label)


EFFECT_KEYS = (
    ATTACK,
    DAMAGE,
    AC,
    replace(SAVES, help="added to saves and morale"),
    _key("checks", "Checks", "added to skill and spell checks"),
    _key("shift", "Own die steps", "steps on the bearer's action die"),
    _key("against", "To be hit", "added to attacks on the bearer"),
    _key("against_shift", "Attackers' die steps", "steps on the die of those attacks"),
    _key("attack_missile", "Missile attack", "replaces attack for a missile weapon"),
    _key("against_missile", "To be shot", "replaces against for a missile weapon"),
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
