"""Going up a level: `level` rolls the hit points, and `improve` takes the new numbers.

The class tables are the publisher's, so the player reads those numbers out.
"""

from dataclasses import replace

from tracker.core.asks import Choose, Roll
from tracker.core.commands import WHO, Args, CommandSpec, number
from tracker.core.dice import die
from tracker.core.errors import Refusal
from tracker.core.events import Changed, Fact
from tracker.core.scene import Rule, Scene
from tracker.core.state import State
from tracker.core.text import Span, say
from tracker.core.values import spelled
from tracker.core.views import Chore
from tracker.rules.umerica.sheet import UmericaSheet, ability_modifier, sheet_of
from tracker.rules.umerica.sheet_fields import FIELDS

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
                thing.but(bonus=thing.bonus + gain)
                if hasattr(thing, "bonus")
                else thing
                for thing in getattr(sheet, place)
            )
        told.insert(0, f"{gain:+} to hit with every weapon")
    if not told:
        raise Refusal("give a number to change, as in attack=+1 or fort=2")
    yield Changed(who=who, fields=fields)
    is_foe = scene[who].side != "party"
    yield say(scene.name(who), f" improves: {', '.join(told)}.", gm=is_foe)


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
