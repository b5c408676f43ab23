"""Umerica's own commands. Each is declared beside its rule."""

from tracker.core.items import WEAPON_COMMANDS
from tracker.rules.umerica import body, checks, initiative, loot, morale, saves
from tracker.rules.umerica.armor import breakage, repair, wearing
from tracker.rules.umerica.attacks import arming, soak

COMMANDS = (
    arming.WEAPON,
    *WEAPON_COMMANDS,
    wearing.WEAR,
    wearing.REFIT,
    repair.REPAIR,
    loot.GIVE,
    loot.LOOT,
    wearing.DISCARD,
    soak.STRIKE,
    breakage.CORRODE,
    saves.SAVE,
    checks.CHECK,
    morale.MORALE,
    initiative.SURPRISE,
    body.BODY,
)
