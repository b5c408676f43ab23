"""What follows a fight: rolling the body, resting, experience and a new level.

`level` rolls the hit points, and `improve` takes the other new numbers. The class
tables are the publisher's, so the player reads those numbers out.
"""

from bisect import bisect_right
from dataclasses import replace
from typing import Any

from tracker.core.asks import Choose, Roll
from tracker.core.commands import (
    TARGETS,
    WHO,
    Args,
    CommandSpec,
    Param,
    flag,
    number,
    word,
)
from tracker.core.conditions import end_conditions
from tracker.core.dice import die
from tracker.core.effects import give_effect
from tracker.core.errors import Refusal
from tracker.core.events import Changed, Fact
from tracker.core.items import sheet_news
from tracker.core.limits import MAX_NUMBER
from tracker.core.scene import Rule, Scene
from tracker.core.state import Condition, State
from tracker.core.text import Span, plural, say
from tracker.core.values import between, read_flag, spelled
from tracker.core.views import Chore
from tracker.rules.umerica.abilities import (
    lowered_abilities,
    permanent_loss,
    score_fields,
)
from tracker.rules.umerica.items import Weapon
from tracker.rules.umerica.sheet import (
    ABILITIES,
    PHYSICAL,
    UmericaSheet,
    ability_modifier,
    sheet_of,
)
from tracker.rules.umerica.sheet_fields import FIELDS


def _check_body(sheet: UmericaSheet, name: str) -> None:
    if sheet.status == "dying":
        raise Refusal(f"{name} is not dead: heal them instead")
    if sheet.status != "dead":
        raise Refusal(f"{name} is not dead")
    if sheet.body_rolled:
        raise Refusal(f"{name}'s body has already been rolled")
    if not sheet.luck:
        raise Refusal(f"{name} has no Luck to roll under: set luck= first")


def _roll_the_body(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    """Finds a dead character alive on a d20 at or under their Luck.

    A survivor has 1 hit point, is groggy, and loses a point of Strength, Agility or
    Stamina for good. Each body is rolled once.
    """
    who = args["who"]
    sheet = scene.sheet(who)
    _check_body(sheet, scene[who].short_name)
    goal = f"{sheet.luck} or less"
    face = yield Roll("roll", who, die(20), "the Luck check", goal=goal)
    arithmetic = scene.secret(f": {face} vs Luck {sheet.luck}", who)
    if face > sheet.luck:
        yield Changed(who=who, fields={"body_rolled": True})
        yield say(scene.name(who), " is truly dead", arithmetic, ".")
        return

    what = "the loss (1 Strength, 2 Agility, 3 Stamina)"
    which = yield Roll("ability", who, die(3), what)
    ability = PHYSICAL[which - 1]
    yield Changed(who=who, fields={"hp": 1, **permanent_loss(sheet, ability)})
    cost = scene.secret(f", with 1 hp and -1 {ability.title()}", who)
    yield say(scene.name(who), Span(" is alive", "good"), arithmetic, cost, ".")
    if args.get("groggy", True):
        yield from give_effect(scene, who, "groggy")


_GROGGY = Param(
    "groggy", "-4 to rolls until they rest; type no to spare them", read_flag
)
BODY = CommandSpec(
    "body",
    "See whether a fallen character lived: d20 at or under Luck",
    params=(WHO, _GROGGY),
    rule=_roll_the_body,
    answers={"roll": "the d20", "ability": "the d3 for the ability lost"},
    example="body Meg",
)


_TOLD = {
    "hp": "hp",
    "temp_hp": "temporary hp",
    **{ability: ability.title() for ability in ABILITIES},
    "luck": "Luck",
    "disapproval": "disapproval",
}


def _recovery(sheet: UmericaSheet, nights: int, *, in_bed: bool) -> dict[str, Any]:
    """The fields that change with a rest.

    Each night restores 1 hit point and 1 point of each drained ability, or 2 in bed. A
    halfling or a thief also regains their level in Luck. Lost spells return, and
    disapproval falls to 1.
    """
    fields: dict[str, Any] = {"temp_hp": 0}
    if sheet.vehicle:
        return fields
    points = nights * (2 if in_bed else 1)
    fields["hp"] = min(sheet.max_hp, sheet.hp + points)
    for ability in lowered_abilities(sheet):
        full = sheet.full_score(ability)
        fields |= score_fields(ability, min(full, sheet.score(ability) + points), full)
    if sheet.halfling or sheet.luck_die:
        fields["luck"] = min(sheet.max_luck, sheet.luck + nights * sheet.level)
    fields["disapproval"] = 1
    if any(spell.lost for spell in sheet.spells):
        fields["spells"] = tuple(spell.restored() for spell in sheet.spells)
    return fields


def _gains(before: UmericaSheet, after: UmericaSheet) -> str:
    gains = [
        f"{name} {getattr(before, field)}→{getattr(after, field)}"
        for field, name in _TOLD.items()
        if getattr(before, field) != getattr(after, field)
    ]
    gains += [f"{spell.name} returns" for spell in before.spells if spell.lost]
    return f": {', '.join(gains)}" if gains else ""


def _ends_with_rest(condition: Condition) -> bool:
    is_timed = bool(condition.anchor)
    return is_timed or condition.name.casefold() == "groggy"


def _rest(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    nights = args.get("nights", 1)
    in_bed = args.get("bed", False)
    stay = f" rests {plural(nights, 'night')}{' in bed' if in_bed else ''}"
    for who in args["targets"]:
        before = scene.sheet(who)
        if before.status in ("dying", "dead"):
            yield say(scene.name(who), f" is {before.status}, and gets nothing.")
            continue
        yield Changed(who=who, fields=_recovery(before, nights, in_bed=in_bed))
        gains = scene.secret(_gains(before, scene.sheet(who)), who)
        yield say(scene.name(who), stay, gains, ".")
        yield from end_conditions(scene, who, _ends_with_rest)


REST = CommandSpec(
    "rest",
    "Sleep: hit points, abilities, Luck and spells come back",
    params=(
        TARGETS,
        Param("nights", "1 if left out", between(1, 10_000), first=True),
        flag("bed", "bed rest heals twice as fast"),
    ),
    rule=_rest,
    example="rest party nights=2",
)


# The experience needed for each of levels 1 to 10.
_LEVELS = (10, 50, 110, 190, 290, 410, 550, 710, 890, 1_090)


def level_at(xp: int) -> int:
    """The level that experience has earned: 50 XP is level 2."""
    return bisect_right(_LEVELS, xp)


def _award_xp(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    for who in args["targets"]:
        sheet = scene.sheet(who)
        xp = min(MAX_NUMBER, sheet.xp + args["points"])
        yield Changed(who=who, fields={"xp": xp})
        secret = scene.is_secret(who)
        yield say(scene.name(who), f": XP {sheet.xp}→{xp}.", gm=secret, joins=True)
        if level_at(xp) > max(level_at(sheet.xp), sheet.level):
            reaches = Span(f" reaches level {level_at(xp)}.", "good")
            yield say(scene.name(who), reaches, gm=secret, joins=True)


XP = CommandSpec(
    "xp",
    "Award experience",
    params=(
        replace(TARGETS, names="curable"),
        word("points", "the experience points that each one gets", between(0)),
    ),
    rule=_award_xp,
    example="xp party 2",
)


_CLASS_DICE = ("d4", "d6", "d8", "d10", "d12")
_EVERYONES = ("ref", "fort", "will", "crit_die", "crit_table", "act")
# The numbers that only some classes have, each with the field that tells who does.
_OF_A_CLASS = {
    "deed": "deed",
    "threat": "deed",
    "spell_check": "caster",
    "luck_die": "luck_die",
}


def _hit_die(scene: Scene[UmericaSheet], who: str) -> Rule[int]:
    """The sides of the hit die. Someone who has none is asked, and keeps the answer."""
    sheet = scene.sheet(who)
    usual = f"d{sheet.usual_hit_die}"
    if not sheet.hit_die:
        options = dict.fromkeys((*_CLASS_DICE, usual), "")
        chosen = yield Choose("hit_die", who, "their class's hit die", options, usual)
        if chosen != usual or sheet.hit_dice:
            yield Changed(who=who, fields={"hit_die": chosen})
    return scene.sheet(who).usual_hit_die


def _level(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    who = args["who"]
    sheet = scene.sheet(who)
    if sheet.status != "ok":
        raise Refusal(f"{scene[who].short_name} is {sheet.status}, and gains no level")
    dice = die((yield from _hit_die(scene, who)))
    # A drain passes, and the hit points stay, so the full score counts.
    stamina = sheet.full_score("stamina")
    modifier = ability_modifier(stamina) if stamina else 0
    face = yield Roll("hp", who, dice, "the hit die", modifier)
    gain = max(1, face + modifier)
    level = sheet.level + 1
    fields = {"level": level, "hp": sheet.hp + gain, "max_hp": sheet.max_hp + gain}
    # Without `hit_dice`, a copy in the library keeps these hit points.
    yield Changed(who=who, fields={**fields, "hit_dice": None})
    is_foe = scene[who].side != "party"
    if not is_foe:
        yield Fact(kind="level", who=who, amount=level)
    working = f"{face} on a {dice.name}"
    working += f" {modifier:+} Sta" if modifier else ""
    working += ", at least 1" if gain != face + modifier else ""
    health = f": {gain} more hp ({working}), now {fields['hp']}/{fields['max_hp']}."
    yield say(scene.name(who), Span(f" is level {level}", "good"), health, gm=is_foe)


def _usual_changes(state: State, args: Args) -> Chore:
    sheet = sheet_of(state.combatants[args["who"]])
    own = (name for name, sign in _OF_A_CLASS.items() if getattr(sheet, sign))
    values = {name: getattr(sheet, name) for name in (*_EVERYONES, *own)}
    if sheet.weapons:
        values["attack"] = None
    return Chore("improve", "improve", {"who": args["who"], **values})


LEVEL = CommandSpec(
    "level",
    "Go up a level, and roll the hit die",
    params=(WHO,),
    rule=_level,
    answers={"hp": "the hit die", "hit_die": "which die, if the sheet has none"},
    example="level Meg",
    edits=True,
    key="^",
    then=_usual_changes,
)

_NUMBERS = {param.name: replace(param, first=False) for param in FIELDS}


def _improve(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    who = args["who"]
    sheet = scene.sheet(who)
    fields = {name: args[name] for name in args if name in _NUMBERS}
    told = [
        f"{_NUMBERS[name].label} {spelled(getattr(sheet, name))}→{spelled(value)}"
        for name, value in fields.items()
    ]
    if gain := args.get("attack"):
        for place in ("weapons", "pack"):
            fields[place] = tuple(
                x.but(bonus=x.bonus + gain) if isinstance(x, Weapon) else x
                for x in getattr(sheet, place)
            )
        told.insert(0, f"{gain:+} to hit with every weapon")
    if not told:
        raise Refusal("give a number to change, as in attack=+1 or fort=2")
    yield Changed(who=who, fields=fields)
    yield sheet_news(scene, who, f" improves: {', '.join(told)}.", joins=False)


IMPROVE = CommandSpec(
    "improve",
    "Change the numbers that rise with a level",
    params=(
        WHO,
        number("attack", "added to every weapon's bonus: +1", label="To hit, more"),
        *(_NUMBERS[name] for name in (*_EVERYONES, *_OF_A_CLASS)),
    ),
    rule=_improve,
    example="improve Meg attack=+1 fort=2",
    edits=True,
)
