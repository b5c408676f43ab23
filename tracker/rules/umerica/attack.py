"""An attack, from the action die to the hit points."""

from math import ceil

from tracker.core.asks import Amount, Merge, Roll
from tracker.core.combat import on_turn, roll_amount
from tracker.core.commands import Args
from tracker.core.dice import Dice, die, parse_dice
from tracker.core.errors import MAX_DICE
from tracker.core.events import Changed, Fact
from tracker.core.items import need
from tracker.core.scene import Rule, Scene
from tracker.core.text import Span, say, summed
from tracker.rules.umerica import wording
from tracker.rules.umerica.armor import armor_class, armor_die, burden, flat_soak
from tracker.rules.umerica.breakage import damage_armor, feeble_pieces
from tracker.rules.umerica.chain import shifted, sides_of
from tracker.rules.umerica.health import lose_hit_points
from tracker.rules.umerica.sheet import UmericaSheet
from tracker.rules.umerica.weapon import UNARMED, Weapon
from tracker.rules.umerica.wording import Blow, Swing

DEED_SUCCEEDS = 3


def _action_die(scene: Scene[UmericaSheet], who: str, args: Args) -> int:
    dice = scene.sheet(who).action_dice
    made = scene.state.attacks.get(who, 0) if on_turn(scene.state, who) else 0
    sides = sides_of(args["die"]) if args.get("die") else dice[made % len(dice)]
    return shifted(sides, args["shift"]) if args.get("shift") else sides


def _luck_ask(
    who: str, sheet: UmericaSheet, short_by: int, natural_one: bool
) -> Amount:
    if natural_one:
        return Amount(
            "luck",
            who,
            "Luck",
            most=0,
            why_not="Luck does not change a natural 1",
            offer=0,
        )
    if not sheet.luck:
        return Amount(
            "luck", who, "Luck", most=0, why_not="there is no Luck to burn", offer=0
        )
    best = sides_of(sheet.luck_die) if sheet.luck_die else 1
    least, most = (
        ceil(short_by / best),
        min(sheet.luck, MAX_DICE) if sheet.luck_die else sheet.luck,
    )
    likely = min(most, ceil(short_by / ((best + 1) / 2)))
    why_not = f"it takes {least} Luck to hit, and there is {sheet.luck}"
    return Amount(
        "luck", who, "Luck", least, most, why_not, offer=likely if least <= most else 0
    )


def _swing(
    scene: Scene[UmericaSheet], attacker: str, target: str, weapon: Weapon, args: Args
) -> Rule[Swing]:
    sheet, ac = scene.sheet(attacker), armor_class(scene.sheet(target))
    sides, mod = _action_die(scene, attacker, args), args.get("mod") or 0
    # The deed die comes first, so that a shouted total can be turned back into a face.
    deed = (
        (yield Roll("deed", attacker, parse_dice(sheet.deed), "the deed die"))
        if sheet.deed
        else 0
    )
    added = weapon.bonus + mod + deed
    face = yield Roll("hit", attacker, die(sides), "to hit", added, f"AC {ac}")
    hit = face != 1 and (face + added >= ac or (face == sides and sides >= 20))
    critical = hit and sides >= 20 and face >= sides - (20 - sheet.threat)
    burned = lift = 0
    offer = None
    if not hit:
        ask = _luck_ask(attacker, sheet, ac - face - added, face == 1)
        burned = lift = yield ask
        offer = None if burned else ask.offer
        if burned:
            if sheet.luck_die:
                lift = yield Roll(
                    "luck_roll",
                    attacker,
                    Dice((sides_of(sheet.luck_die),) * burned),
                    "the Luck dice",
                )
            yield Changed(who=attacker, fields={"luck": sheet.luck - burned})
            hit = face + added + lift >= ac
    terms = (face, weapon.bonus, mod, deed, lift)
    return Swing(
        attacker, target, weapon.name, terms, ac, hit, critical, deed, burned, offer
    )


def attack(
    scene: Scene[UmericaSheet], attacker: str, target: str, args: Args
) -> Rule[None]:
    sheet = scene.sheet(attacker)
    weapon = sheet.weapons[0] if sheet.weapons else UNARMED
    if args.get("with"):
        weapon = need(sheet.weapons, args["with"], scene[attacker].short_name)
    swing = yield from _swing(scene, attacker, target, weapon, args)
    yield Merge(("swing", swing.hit, swing.critical, swing.hit and swing.deed))
    # The players still learn what a hidden attacker did to them if that has a sentence of its own.
    told = (
        not swing.hit
        or swing.critical
        or weapon.damage is None
        or scene[attacker].hidden
    )
    if told:
        yield lambda: wording.swung(scene, swing)
    if not swing.hit:
        if swing.terms[0] == 1:
            yield from _fumble(scene, attacker)
        elif swing.offer:
            could = "could" if sheet.luck_die else "would"
            yield lambda: say(
                Span(f"{swing.offer} Luck {could} hit.", "offer"), gm=True, joins=True
            )
        return

    yield Fact(kind="hit", who=target, by=attacker)
    extra = 0
    if swing.critical:
        yield Fact(kind="critical", who=target, by=attacker)
        yield from damage_armor(scene, target, "crit_lose", attacker)
        extra = yield from _critical(scene, attacker, target)
    if weapon.damage is not None:
        dice = parse_dice(weapon.damage)
        shown = (
            (yield Roll("dmg", attacker, dice, "damage", dice.modifier + swing.deed))
            if dice.sides
            else 0
        )
        terms = (shown, dice.modifier, swing.deed)
        blow = Blow(
            terms,
            max(1, sum(terms)) + extra,
            extra,
            attacker,
            None if told else swing,
            args.get("dealt"),
        )
        yield from land(scene, target, blow)
    elif extra:
        yield from land(
            scene, target, Blow((extra,), extra, by=attacker, dealt=args.get("dealt"))
        )
    if swing.deed >= DEED_SUCCEEDS:
        yield lambda: say(scene.name(attacker), "'s deed succeeds.", joins=True)


def _table_result(scene: Scene[UmericaSheet], table: str, result: int) -> Rule[None]:
    if text := scene.look_up(table, result):
        yield say(Span(text, "note"), gm=True, joins=True)


def _fumble(scene: Scene[UmericaSheet], who: str) -> Rule[None]:
    sheet = scene.sheet(who)
    sides, luck = burden(scene.state, sheet).fumble_die, -sheet.luck_modifier
    face = yield Roll("fumble", who, die(sides), "the Fumble Die", luck, cosmetic=True)
    yield say(
        scene.name(who),
        Span(" fumbles", "bad"),
        scene.secret(f": d{sides} {summed(face, luck)}", who),
        ".",
        joins=True,
    )
    yield from _table_result(scene, "fumble", face + luck)


def _critical(scene: Scene[UmericaSheet], attacker: str, target: str) -> Rule[int]:
    """Rolls on the crit table, and gives the damage that the GM adds from it."""
    sheet = scene.sheet(attacker)
    monster = scene[attacker].side == "foes" and not sheet.max_luck
    luck = -scene.sheet(target).luck_modifier if monster else sheet.luck_modifier
    table, dice = (
        sheet.crit_table or ("M" if monster else "I"),
        parse_dice(sheet.crit_die),
    )
    face = 0
    if dice.sides:
        face = yield Roll(
            "crit",
            attacker,
            dice,
            f"on crit table {table}",
            dice.modifier + luck,
            cosmetic=True,
        )
    result = face + dice.modifier + luck
    yield lambda: say(
        f"Crit table {table}: {summed(face, dice.modifier, luck)}.", gm=True, joins=True
    )
    yield from _table_result(scene, table, result)
    extra: int = yield Amount(
        "extra", attacker, f"extra damage from table {table}, result {result}"
    )
    return extra


def land(scene: Scene[UmericaSheet], target: str, blow: Blow) -> Rule[None]:
    """Damage meets armor."""
    sheet, amount = scene.sheet(target), blow.amount
    worn = tuple([(piece.rating, piece.destroyed) for piece in sheet.pieces])
    yield Merge(("land", amount, worn))
    sides, flat = armor_die(scene.state, sheet), flat_soak(scene.state, sheet)
    face = (
        (
            yield Roll(
                "soak", target, die(sides), "the Armor Die", goal=f"{amount} damage"
            )
        )
        if sides
        else 0
    )
    through = max(0, amount - face - flat)
    if amount > through:
        yield Fact(kind="soak", who=target, by=blow.by, amount=amount - through)
    yield lambda: wording.landed(scene, target, blow, (face, flat), through)
    breaks = face == 1 or (face == 2 and bool(feeble_pieces(sheet)))
    yield Merge(("soaked", through, breaks, worn))
    if breaks:
        yield from damage_armor(scene, target, "lose", blow.by)
    yield from lose_hit_points(
        scene, target, through if blow.dealt is None else blow.dealt, blow.by
    )


def strike(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    amount = yield from roll_amount(args["amount"], "roll")
    for target in args["targets"]:
        scene.must_reach(target)
        if args.get("crit"):
            yield Fact(kind="critical", who=target)
            yield say(
                "A ", Span("critical", "critical"), " strikes ", scene.name(target), "."
            )
            yield from damage_armor(scene, target, "crit_lose")
        yield from land(scene, target, Blow((amount,), amount))


def corrode(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    for target in args["targets"]:
        if not (yield from damage_armor(scene, target, "lose", joins=False)):
            yield say(scene.name(target), " has no armor that can be damaged.")
