"""Umerica's own commands. Each is declared beside its rule."""

from tracker.core.items import WEAPON_COMMANDS
from tracker.rules.umerica import (
    abilities,
    body,
    checks,
    experience,
    initiative,
    loot,
    morale,
    rest,
    saves,
)
from tracker.rules.umerica.armor import breakage, repair, wearing
from tracker.rules.umerica.attacks import ammunition, arming, routines, soak
from tracker.rules.umerica.magic import casting, clerics, spellbook

COMMANDS = (
    arming.WEAPON,
    *WEAPON_COMMANDS,
    ammunition.RELOAD,
    routines.ROUTINE,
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
    abilities.DRAIN,
    spellbook.SPELL,
    spellbook.FORGET,
    casting.CAST,
    clerics.LAY,
    clerics.TURN,
    rest.REST,
    experience.XP,
)
