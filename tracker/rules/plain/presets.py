"""What an effect can change in the plain game, and the usual effects."""

from tracker.core.commands import Param
from tracker.core.effect_keys import AC, ATTACK, DAMAGE, SAVES
from tracker.core.scene import Preset
from tracker.rules.plain.advantage import ADV, DIS

EFFECT_KEYS = (
    ATTACK,
    DAMAGE,
    AC,
    SAVES,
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
LABELS = ("charmed", "concentrating", "deafened", "deprived", "grappled")
