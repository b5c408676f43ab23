"""What `add` and `set` take, the most used first."""

from tracker.core.commands import Param, flag, number
from tracker.core.values import between, or_none, read_dice, read_name, read_number
from tracker.rules.umerica.chain import read_action_dice, read_deed_die, read_die
from tracker.rules.umerica.params import count
from tracker.rules.umerica.sheet import ABILITIES, CASTERS, read_caster

FIELDS = (
    Param("hp", "hit points: a number or dice", read_dice, required=True),
    count("level", "level 0 dies at 0 hit points"),
    count("luck", "the Luck score"),
    number("ref", "Reflex save; part of AC"),
    Param("ac", "a printed AC, instead of 10 + Reflex", or_none(read_number)),
    Param("armor", "a printed Armor Die, such as d6", or_none(read_die)),
    flag("natural", "that Armor Die is natural armor"),
    number("init_mod", "added to initiative"),
    Param("max_hp", "full hit points", between(1)),
    number("fort", "Fortitude save"),
    number("will", "Will save; also for morale"),
    number("ac_bonus", "racial and magical AC"),
    Param("act", "action dice, such as 2d20", read_action_dice),
    Param("deed", "the deed die, such as d3", or_none(read_deed_die)),
    Param("threat", "the lowest critical on a d20", between(2, 20)),
    Param("crit_die", "rolled on a critical", read_dice),
    Param("crit_table", "its table; I, or M for monsters", or_none(read_name)),
    Param("luck_die", "a thief's Luck die", or_none(read_die)),
    count("arms", "more than 2 allows two shields"),
    count("hd", "hit dice; breaks initiative ties"),
    count("agility", "breaks initiative ties first"),
    count("strength", "the Strength score"),
    count("stamina", "the Stamina score"),
    count("personality", "the Personality score"),
    count("intelligence", "the Intelligence score"),
    Param("caster", "wizard or cleric", or_none(read_caster), hints=lambda *_: CASTERS),
    number("spell_check", "its bonus, without armor"),
    Param("disapproval", "a cleric fails at or under it", between(1)),
    Param("hit_die", "what laying on hands heals", or_none(read_die)),
    flag("halfling", "Luck counts double, and can be lent"),
    flag("vehicle", "is wrecked at 0 hit points"),
    count("temp_hp", "lost first, and never healed"),
    count("xp", "experience points"),
    flag("surprised", "loses round 1"),
    Param("fumble_die", "printed; for plain DCC", read_die),
    number("check_penalty", "printed; for plain DCC"),
    count("max_luck", "Luck before any was burned"),
    *(count(f"max_{name}", f"{name.title()} before any drain") for name in ABILITIES),
)
