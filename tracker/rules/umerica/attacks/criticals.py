"""Criticals and fumbles, which send the GM to a table."""

from tracker.core.amounts import ask_amount
from tracker.core.asks import Amount, Roll
from tracker.core.dice import die, parse_dice
from tracker.core.resistance import deal
from tracker.core.scene import Rule, Scene
from tracker.core.text import Span, about, say, summed
from tracker.rules.umerica.armor.numbers import burden
from tracker.rules.umerica.sheet import UmericaSheet


def _read_out(scene: Scene[UmericaSheet], table: str, result: int) -> Rule[bool]:
    """Whether the GM's table has text to act on."""
    text = scene.look_up(table, result)
    if text:
        yield say(Span(text, "note"), gm=True, joins=True)
    return bool(text)


def fumble(scene: Scene[UmericaSheet], who: str) -> Rule[None]:
    sheet = scene.sheet(who)
    sides = burden(scene.state, sheet).fumble_die
    luck = -sheet.luck_modifier
    face = yield Roll(
        "fumble", who, die(sides), "the Fumble Die", modifier=luck, cosmetic=True
    )
    yield lambda: say(
        scene.name(who),
        Span(" fumbles", "bad"),
        scene.secret(f": d{sides} {summed(face, luck)}", who),
        ".",
        joins=True,
    )
    has_text = yield from _read_out(scene, "fumble", face + luck)
    what = f"damage to themselves from fumble {face + luck}"
    # Without a table there is nothing to ask, though an answer is still taken.
    offer = None if has_text else 0
    ask = Amount("fumble_dmg", who, what, offer=offer, dice=True, insist=has_text)
    if hurt := (yield from ask_amount(ask)):
        yield from deal(scene, who, hurt)


def critical(scene: Scene[UmericaSheet], attacker: str, target: str) -> Rule[int]:
    """Rolls on the crit table, and gives the damage that the GM adds from it."""
    sheet = scene.sheet(attacker)
    is_monster = scene[attacker].side != "party" and not sheet.max_luck
    if is_monster:
        table = sheet.crit_table or "M"
        luck = -scene.sheet(target).luck_modifier
    else:
        table = sheet.crit_table or "I"
        luck = sheet.luck_modifier

    dice = parse_dice(sheet.crit_die)
    added = dice.modifier + luck
    face = 0
    if dice.sides:
        what = f"on crit table {table}"
        face = yield Roll("crit", attacker, dice, what, modifier=added, cosmetic=True)
    result = face + added
    arithmetic = summed(face, dice.modifier, luck)
    yield lambda: say(
        f"Crit table {table}: {arithmetic}.",
        *about(attacker, target),
        gm=scene.is_secret(attacker),
        joins=True,
    )
    has_text = yield from _read_out(scene, table, result)

    what = f"extra damage from table {table}, result {result}"
    ask = Amount("extra", attacker, what, dice=True, insist=has_text)
    return (yield from ask_amount(ask))
