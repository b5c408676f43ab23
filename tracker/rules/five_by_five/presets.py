"""What an effect can change in Five by Five, and the usual effects."""

from tracker.core.commands import Param
from tracker.core.scene import Preset
from tracker.core.values import read_number

EFFECT_KEYS = (
    Param("shift", "ranks on Attack and checks", read_number, label="Ranks"),
    Param("defend_shift", "ranks on Defend", read_number, label="Defend ranks"),
    Param("dmg_shift", "ranks on damage rolls", read_number, label="Damage ranks"),
)
PRESETS: dict[str, Preset] = {
    "aided": {"shift": 1},
    "hindered": {"shift": -1},
    "asleep": {"skip": True},
    "fleeing": {"skip": True},
}
