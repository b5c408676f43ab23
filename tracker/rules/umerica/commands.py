"""Umerica's own commands. Each is declared beside its rule."""

from tracker.core.items import WEAPON_COMMANDS
from tracker.rules.umerica import abilities, checks, initiative, loot, morale, saves
from tracker.rules.umerica.arming import RELOAD, ROUTINE, WEAPON
from tracker.rules.umerica.armor import CORRODE
from tracker.rules.umerica.blow import STRIKE
from tracker.rules.umerica.casting import CAST, FORGET, SPELL
from tracker.rules.umerica.clerics import LAY, TURN
from tracker.rules.umerica.recovery import BODY, REST, XP
from tracker.rules.umerica.wearing import DISCARD, REFIT, REPAIR, WEAR

COMMANDS = (
    WEAPON,
    *WEAPON_COMMANDS,
    RELOAD,
    ROUTINE,
    WEAR,
    REFIT,
    REPAIR,
    loot.GIVE,
    loot.LOOT,
    DISCARD,
    STRIKE,
    CORRODE,
    saves.SAVE,
    checks.CHECK,
    morale.MORALE,
    initiative.SURPRISE,
    BODY,
    abilities.DRAIN,
    SPELL,
    FORGET,
    CAST,
    LAY,
    TURN,
    REST,
    XP,
)
