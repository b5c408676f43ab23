"""An attack, from the action die to the hit points."""

from math import ceil
from typing import NamedTuple

from tracker.core.asks import Amount, Merge, Roll
from tracker.core.combat import on_turn, roll_amount
from tracker.core.commands import Args
from tracker.core.dice import Dice, die, parse_dice
from tracker.core.errors import MAX_DICE
from tracker.core.events import Changed, Fact
from tracker.core.items import need
from tracker.core.scene import Rule, Scene
from tracker.core.text import Span, say, summed
from tracker.rules.umerica.armor import armor_class, armor_die, burden, flat_soak
from tracker.rules.umerica.breakage import damage_armor, feeble_pieces
from tracker.rules.umerica.chain import shifted, sides_of
from tracker.rules.umerica.health import lose_hit_points
from tracker.rules.umerica.sheet import UNARMED, UmericaSheet

DEED_SUCCEEDS = 3
Opening = tuple[str | Span, ...]


class Swing(NamedTuple):
    hit: bool
    critical: bool
    fumble: bool
    deed: int
    arithmetic: str
    burned: int = 0
    offer: int | None = None


def _action_die(scene: Scene[UmericaSheet], who: str, args: Args) -> int:
    dice = scene.sheet(who).action_dice
    made = scene.state.attacks.get(who, 0) if on_turn(scene.state, who) else 0
    sides = sides_of(args["die"]) if args.get("die") else dice[made % len(dice)]
    return shifted(sides, args["shift"]) if args.get("shift") else sides


def _luck_ask(who: str, sheet: UmericaSheet, short_by: int, natural_one: bool) -> Amount:
    if natural_one:
        return Amount("luck", who, "Luck", most=0, why_not="Luck does not change a natural 1", offer=0)
    if not sheet.luck:
        return Amount("luck", who, "Luck", most=0, why_not="there is no Luck to burn", offer=0)
    best = sides_of(sheet.luck_die) if sheet.luck_die else 1
    least, most = ceil(short_by / best), min(sheet.luck, MAX_DICE) if sheet.luck_die else sheet.luck
    likely = min(most, ceil(short_by / ((best + 1) / 2)))
    why_not = f"it takes {least} Luck to hit, and there is {sheet.luck}"
    return Amount("luck", who, "Luck", least, most, why_not, offer=likely if least <= most else 0)


def _swing(scene: Scene[UmericaSheet], attacker: str, target: str, bonus: int, args: Args) -> Rule[Swing]:
    sheet, ac = scene.sheet(attacker), armor_class(scene.sheet(target))
    sides, mod = _action_die(scene, attacker, args), args.get("mod") or 0
    # The deed die comes first, so that a shouted total can be turned back into a face.
    deed = (yield Roll("deed", attacker, parse_dice(sheet.deed), "the deed die")) if sheet.deed else 0
    face = yield Roll("hit", attacker, die(sides), "to hit", bonus + mod + deed, f"AC {ac}")
    total = face + bonus + mod + deed
    hit = face != 1 and (total >= ac or (face == sides and sides >= 20))
    critical = hit and sides >= 20 and face >= sides - (20 - sheet.threat)
    burned = lift = 0
    offer = None
    if not hit:
        ask = _luck_ask(attacker, sheet, ac - total, face == 1)
        burned = lift = yield ask
        offer = None if burned else ask.offer
        if burned:
            if sheet.luck_die:
                lift = yield Roll("luck_roll", attacker, Dice((sides_of(sheet.luck_die),) * burned), "the Luck dice")
            yield Changed(who=attacker, fields={"luck": sheet.luck - burned})
            hit = total + lift >= ac
    return Swing(hit, critical, face == 1, deed, f"{summed(face, bonus, mod, deed, lift)} vs AC {ac}", burned, offer)


def attack(scene: Scene[UmericaSheet], attacker: str, target: str, args: Args) -> Rule[None]:
    sheet = scene.sheet(attacker)
    weapon = sheet.weapons[0] if sheet.weapons else UNARMED
    if args.get("with"):
        weapon = need(sheet.weapons, args["with"], scene[attacker].short_name)
    swing = yield from _swing(scene, attacker, target, weapon.bonus, args)
    yield Merge(("swing", swing.hit, swing.critical, swing.hit and swing.deed))

    verb = Span(" crits ", "critical") if swing.critical else " hits " if swing.hit else " misses "
    armed = f" with {weapon.name}" if len(sheet.weapons) > 1 else ""
    burn = f", burning {swing.burned} Luck" if swing.burned else ""
    arithmetic = scene.secret(f": {swing.arithmetic}", attacker, target)
    opening = (scene.name(attacker), verb, scene.name(target), armed, scene.secret(burn, attacker), arithmetic)
    if not swing.hit:
        yield say(*opening, ".")
        if swing.fumble:
            yield from _fumble(scene, attacker)
        elif swing.offer:
            could = "could" if sheet.luck_die else "would"
            yield say(Span(f"{swing.offer} Luck {could} hit.", "offer"), gm=True, joins=True)
        return

    yield Fact(kind="hit", who=target, by=attacker)
    extra = 0
    # The players still learn what a hidden attacker did to them if that has a sentence of its own.
    told = swing.critical or weapon.damage is None or scene[attacker].hidden
    if told:
        yield say(*opening, ".")
    if swing.critical:
        yield Fact(kind="critical", who=target, by=attacker)
        yield from damage_armor(scene, target, "crit_lose", attacker)
        extra = yield from _critical(scene, attacker, target)
    if weapon.damage is not None:
        dice = parse_dice(weapon.damage)
        shown = (yield Roll("dmg", attacker, dice, "damage", dice.modifier + swing.deed)) if dice.sides else 0
        terms = (shown, dice.modifier, swing.deed) if dice.sides else (dice.modifier, swing.deed)
        rolled = "".join(f"{term:+}" for term in terms if term).removeprefix("+")
        amount = max(1, sum(terms))
        rolled = rolled if sum(terms) >= 1 else f"({rolled or 0}, at least 1)"
        rolled += f" + crit {extra}" if extra else ""
        yield from land(scene, target, amount + extra, rolled, attacker, None if told else opening, args.get("dealt"))
    elif extra:
        yield from land(scene, target, extra, str(extra), attacker, None, args.get("dealt"))
    if swing.deed >= DEED_SUCCEEDS:
        yield say(scene.name(attacker), "'s deed succeeds.", joins=True)


def _table_result(scene: Scene[UmericaSheet], table: str, result: int) -> Rule[None]:
    if text := scene.look_up(table, result):
        yield say(Span(text, "note"), gm=True, joins=True)


def _fumble(scene: Scene[UmericaSheet], who: str) -> Rule[None]:
    sheet = scene.sheet(who)
    sides, luck = burden(scene.state, sheet).fumble_die, -sheet.luck_modifier
    face = yield Roll("fumble", who, die(sides), "the Fumble Die", luck, cosmetic=True)
    yield say(scene.name(who), Span(" fumbles", "bad"), scene.secret(f": d{sides} {summed(face, luck)}", who), ".",
              joins=True)  # fmt: skip
    yield from _table_result(scene, "fumble", face + luck)


def _critical(scene: Scene[UmericaSheet], attacker: str, target: str) -> Rule[int]:
    """Rolls on the crit table, and gives the damage that the GM adds from it."""
    sheet = scene.sheet(attacker)
    monster = scene[attacker].side == "foes" and not sheet.max_luck
    luck = -scene.sheet(target).luck_modifier if monster else sheet.luck_modifier
    table, dice = sheet.crit_table or ("M" if monster else "I"), parse_dice(sheet.crit_die)
    face = 0
    if dice.sides:
        face = yield Roll("crit", attacker, dice, f"on crit table {table}", dice.modifier + luck, cosmetic=True)
    result = face + dice.modifier + luck
    yield say(f"Crit table {table}: {summed(face, dice.modifier, luck)}.", gm=True, joins=True)
    yield from _table_result(scene, table, result)
    extra: int = yield Amount("extra", attacker, f"extra damage from table {table}, result {result}")
    return extra


def land(
    scene: Scene[UmericaSheet],
    target: str,
    amount: int,
    rolled: str,
    by: str = "",
    opening: Opening | None = None,
    dealt: int | None = None,
) -> Rule[None]:
    """Damage meets armor. `opening` starts the sentence, and `dealt` is the GM overruling the result."""
    sheet = scene.sheet(target)
    sides, flat = armor_die(scene.state, sheet), flat_soak(scene.state, sheet)
    yield Merge(("land", amount, tuple([(piece.rating, piece.destroyed) for piece in sheet.pieces])))
    face = (yield Roll("soak", target, die(sides), "the Armor Die", goal=f"{amount} damage")) if sides else 0
    through = max(0, amount - face - flat)
    if amount > through:
        yield Fact(kind="soak", who=target, by=by, amount=amount - through)
    if face or flat:
        rolled += " - soak " + (f"({face}+{flat})" if face and flat else str(face + flat))
    working = "" if rolled == str(through) else f"{rolled} = "
    if dealt is not None:
        working, through = f"{working}{through}, ruled ", dealt
    owners = (by, target) if by else (target,)
    result = scene.secret(working, *owners)
    if opening:
        taken = scene.secret(f"{through} damage", target, style="strong")
        yield say(*opening, scene.secret(", ", target), result, taken, ".")
    else:
        taken = scene.secret(f"{through} ", target, style="strong")
        yield say(scene.name(target), " takes ", result, taken, "damage.", joins=bool(by))
    if face == 1 or (face == 2 and feeble_pieces(sheet)):
        yield from damage_armor(scene, target, "lose", by)
    yield from lose_hit_points(scene, target, through, by)


def strike(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    amount = yield from roll_amount(args["amount"], "roll")
    for target in args["targets"]:
        scene.must_reach(target)
        if args.get("crit"):
            yield Fact(kind="critical", who=target)
            yield say("A ", Span("critical", "critical"), " strikes ", scene.name(target), ".")
            yield from damage_armor(scene, target, "crit_lose")
        yield from land(scene, target, amount, str(amount))


def corrode(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    for target in args["targets"]:
        if not (yield from damage_armor(scene, target, "lose", joins=False)):
            yield say(scene.name(target), " has no armor that can be damaged.")
