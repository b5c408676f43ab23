"""An attack, the defense against it, and wounds."""

from tracker.core.asks import Merge
from tracker.core.commands import Args
from tracker.core.events import Changed, Fact
from tracker.core.items import need
from tracker.core.scene import Rule, Scene
from tracker.core.text import Sentence, Span, plural, say
from tracker.rules.five_by_five.ranks import RANKS, Cell, chart, index_of
from tracker.rules.five_by_five.roll import Result, Trial, must_roll, roll
from tracker.rules.five_by_five.sheet import UNARMED, FiveSheet, Ranked


def damage_cell(weapon: Ranked, armor: str, rule: str) -> Cell:
    return (
        chart(0, 0)
        if rule == "simple"
        else chart(index_of(weapon.rank), index_of(armor))
    )


def _swung(
    scene: Scene[FiveSheet], attacker: str, target: str, weapon: Ranked, swing: Result
) -> Sentence:
    verb = (
        Span(" crits ", "critical")
        if swing.critical
        else " hits "
        if swing.success
        else " misses "
    )
    armed = f" with {weapon.name}" if len(scene.sheet(attacker).weapons) > 1 else ""
    arithmetic = scene.secret(f": {swing.arithmetic}", attacker)
    return say(scene.name(attacker), verb, scene.name(target), armed, arithmetic, ".")


def attack(
    scene: Scene[FiveSheet], attacker: str, target: str, args: Args
) -> Rule[None]:
    sheet = scene.sheet(attacker)
    weapon = sheet.weapons[0] if sheet.weapons else UNARMED
    if args.get("with"):
        weapon = need(sheet.weapons, args["with"], scene[attacker].short_name)
    rank = index_of(sheet.attack, args.get("shift", 0) + args.get("mod", 0))
    swing = yield from must_roll(
        scene, Trial("hit", attacker, "Attack", rank, quiet=True)
    )
    yield Merge(("swing", swing.success, swing.critical))
    yield lambda: _swung(scene, attacker, target, weapon, swing)
    yield from swing.remarks
    if not swing.success:
        return
    yield Fact(kind="hit", who=target, by=attacker)
    if (yield from _defend(scene, target, args.get("defend_shift", 0))):
        return
    yield Merge(("undefended", swing.critical))

    cell = damage_cell(weapon, scene.sheet(target).armor, scene.rule("damage"))
    rank = index_of(RANKS[cell.rank], args.get("dmg_shift", 0))
    trial = Trial(
        "dmg",
        attacker,
        "damage",
        rank,
        doubles_count=scene.rule("damage_doubles") == "count",
    )
    blow = yield from must_roll(scene, trial)
    parts = {
        "weapon": cell.automatic,
        "roll": blow.success,
        "critical hit": swing.critical,
        "critical roll": blow.critical,
    }
    wounds = sum(parts.values())
    if swing.critical or blow.critical:
        yield Fact(kind="critical", who=target, by=attacker)
    causes = " + ".join(cause for cause, counts in parts.items() if counts)
    working = f": {plural(wounds, 'wound')} ({causes})" if wounds else ""
    yield lambda: say(f"Damage {blow.arithmetic}{working}.", gm=True, joins=True)
    wounds = wounds if args.get("dealt") is None else args["dealt"]
    yield from wound(scene, target, wounds, attacker)
    yield from blow.remarks


def _defend(scene: Scene[FiveSheet], who: str, shift: int) -> Rule[bool]:
    sheet = scene.sheet(who)
    if not sheet.defenses_left:
        return False
    free = sheet.sword_and_board
    what = "Defend" if free or not sheet.can_act else "Defend, spending the next action"
    result = yield from roll(
        scene,
        Trial(
            "defend",
            who,
            what,
            index_of(sheet.defend, shift),
            optional=True,
            declined=not free,
        ),
    )
    if result is None:
        return False
    again = free and result.critical
    spent = not free and not result.critical
    yield Changed(
        who=who,
        fields={
            "defenses_left": sheet.defenses_left - 1 + again,
            "can_act": sheet.can_act and not spent,
        },
    )
    verdict = Span(" defends", "good") if result.success else Span(" fails to defend")
    effect = (
        ", critically, and may defend again"
        if again
        else ", critically, at no cost"
        if result.critical
        else ""
    )
    effect += ", and spends the next action" if spent and sheet.can_act else ""
    yield say(
        scene.name(who),
        verdict,
        scene.secret(f" ({result.arithmetic})", who),
        f"{effect}.",
        joins=True,
    )
    yield from result.remarks
    return result.success


def wound(scene: Scene[FiveSheet], who: str, amount: int, by: str = "") -> Rule[None]:
    sheet = scene.sheet(who)
    if not amount:
        yield say(scene.name(who), " takes no wound.", joins=bool(by))
        return
    # Wounds stop at out, so that any healing brings someone back.
    wounds = min(sheet.out_at, sheet.wounds + amount)
    yield Changed(who=who, fields={"wounds": wounds})
    yield Fact(kind="damage", who=who, by=by, amount=amount)
    count = scene.secret(
        f": {sheet.wounds}→{wounds} of {sheet.out_at}", who, style="strong"
    )
    yield say(scene.name(who), " is wounded", count, ".", joins=bool(by))
    if wounds == sheet.out_at:
        yield from announce_out(scene, who, by)


def announce_out(scene: Scene[FiveSheet], who: str, by: str) -> Rule[None]:
    yield Fact(kind="down", who=who, by=by)
    yield say(scene.name(who), Span(" is out.", "bad"), joins=True)


def heal(scene: Scene[FiveSheet], who: str, amount: int) -> Rule[None]:
    sheet = scene.sheet(who)
    before = min(sheet.wounds, sheet.out_at)
    wounds = max(0, before - amount)
    yield Changed(who=who, fields={"wounds": wounds})
    healed = f" {plural(before - wounds, 'wound')}: {wounds}/{sheet.out_at}"
    yield say(scene.name(who), " heals", scene.secret(healed, who), ".")
