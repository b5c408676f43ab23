"""What `add` and `set` take, the most used first."""

from dataclasses import replace

from tracker.core.commands import Param, flag
from tracker.core.hit_points import HP, MAX_HP, TEMP_HP
from tracker.core.initiative import INIT_MOD
from tracker.core.values import between, or_none, read_dice, read_name, read_number
from tracker.rules.umerica.abilities import short_name
from tracker.rules.umerica.chain import read_action_dice, read_deed_die, read_die
from tracker.rules.umerica.params import count
from tracker.rules.umerica.sheet import ABILITIES, CASTERS, PHYSICAL, read_caster


def _score(name: str, help: str = "") -> Param:
    label = name.title()
    help = help or f"the {label} score"
    return count(name, help, label=label, changed_by="drain or rest")


FIELDS = (
    HP,
    count("level", "level 0 dies at 0 hit points", label="Level", first=True),
    count("luck", "the Luck score", label="Luck", first=True, changed_by="burn"),
    Param("ref", "Reflex save; part of AC", read_number, label="Reflex", first=True),
    Param(
        "ac",
        "a printed AC, instead of 10 + Reflex",
        or_none(read_number),
        label="AC",
        changed_by="effect",
        first=True,
    ),
    Param(
        "armor",
        "a printed Armor Die, such as d6",
        or_none(read_die),
        label="Armor Die",
        first=True,
    ),
    replace(flag("natural", "that Armor Die is natural armor"), label="Natural armor"),
    INIT_MOD,
    MAX_HP,
    Param("fort", "Fortitude save", read_number, label="Fortitude"),
    Param("will", "Will save; also for morale", read_number, label="Will"),
    Param("ac_bonus", "racial and magical AC", read_number, label="AC bonus"),
    Param("act", "action dice, such as 2d20", read_action_dice, label="Action dice"),
    Param("deed", "the deed die, such as d3", or_none(read_deed_die), label="Deed die"),
    Param(
        "threat", "the lowest critical on a d20", between(2, 20), label="Threat range"
    ),
    Param("crit_die", "rolled on a critical", read_dice, label="Crit die"),
    Param(
        "crit_table",
        "its table; I, or M for monsters",
        or_none(read_name),
        label="Crit table",
    ),
    Param("luck_die", "a thief's Luck die", or_none(read_die), label="Luck die"),
    count("arms", "more than 2 allows two shields"),
    count("hd", "hit dice; breaks initiative ties", label="Hit dice"),
    _score("agility", "breaks initiative ties first"),
    *map(_score, ("strength", "stamina", "personality", "intelligence")),
    Param("caster", "wizard or cleric", or_none(read_caster), hints=lambda *_: CASTERS),
    Param("spell_check", "its bonus, without armor", read_number, label="Spell check"),
    Param("disapproval", "a cleric fails at or under it", between(1)),
    Param("hit_die", "what laying on hands heals", or_none(read_die), label="Hit die"),
    flag("halfling", "Luck counts double, and can be lent"),
    flag("vehicle", "is wrecked at 0 hit points"),
    TEMP_HP,
    count("xp", "experience points", label="XP", changed_by="xp"),
    flag("surprised", "loses round 1"),
    Param("fumble_die", "printed; for plain DCC", read_die, label="Fumble Die"),
    Param(
        "check_penalty", "printed; for plain DCC", read_number, label="Check penalty"
    ),
    count("max_luck", "Luck before any was burned", label="Full Luck"),
    *(
        count(
            f"max_{name}",
            f"{name.title()} before any drain",
            label=f"Full {short_name(name)}",
        )
        for name in ABILITIES
    ),
    *(
        count(
            f"lost_{name}",
            "lost for good; 0 once you retype its numbers",
            label=f"Lost {short_name(name)}",
        )
        for name in PHYSICAL
    ),
)
