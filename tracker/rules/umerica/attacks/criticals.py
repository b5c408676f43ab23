"""Criticals and fumbles, which send the GM to a table."""

from tracker.core.asks import Amount, Roll
from tracker.core.dice import die, parse_dice
from tracker.core.scene import Rule, Scene
from tracker.core.text import Span, say, summed
from tracker.rules.umerica.armor.numbers import burden
from tracker.rules.umerica.sheet import UmericaSheet


def _read_out(scene: Scene[UmericaSheet], table: str, result: int) -> Rule[None]:
    if text := scene.look_up(table, result):
        yield say(Span(text, "note"), gm=True, joins=True)


def fumble(scene: Scene[UmericaSheet], who: str) -> Rule[None]:
    sheet = scene.sheet(who)
    sides = burden(scene.state, sheet).fumble_die
    luck = -sheet.luck_modifier
    face = yield Roll(
        "fumble", who, die(sides), "the Fumble Die", modifier=luck, cosmetic=True
    )
    arithmetic = scene.secret(f": d{sides} {summed(face, luck)}", who)
    yield say(scene.name(who), Span(" fumbles", "bad"), arithmetic, ".", joins=True)
    yield from _read_out(scene, "fumble", face + luck)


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
    yield lambda: say(f"Crit table {table}: {arithmetic}.", gm=True, joins=True)
    yield from _read_out(scene, table, result)

    what = f"extra damage from table {table}, result {result}"
    extra: int = yield Amount("extra", attacker, what)
    return extra
