"""An attack, from the d20 to the hit points, and the `strike` command.

In the log, players see the party's own dice, but never a foe's AC.
"""

from dataclasses import dataclass

from tracker.core.amounts import AMOUNT, ROLLED_AMOUNT, roll_amount
from tracker.core.asks import Merge, Roll
from tracker.core.commands import LIVING, Args, CommandSpec
from tracker.core.dice import parse_dice
from tracker.core.events import Fact
from tracker.core.hit_points import take_damage
from tracker.core.items import find, need
from tracker.core.modifiers import Term, known, terms, total, worked
from tracker.core.resistance import SCALING, scaled
from tracker.core.routines import PICK_ANSWER, weapon_due
from tracker.core.saving_throws import D20
from tracker.core.scene import Rule, Scene
from tracker.core.text import Line, Sentence, Span, line, say
from tracker.rules.plain.advantage import (
    SECRET_DIE,
    Thrown,
    edge_of,
    roll_d20,
    sum_words,
)
from tracker.rules.plain.sheet import PlainSheet, Weapon, armor_class

Parts = tuple[int | Term, ...]  # the parts of a sum


@dataclass(slots=True)
class Swing:
    """An attack so far. Each step of the attack fills in more of it."""

    attacker: str
    target: str
    weapon: Weapon
    thrown: Thrown | None = None  # there is no roll against someone with no AC
    bonuses: Parts = ()
    hit: bool = True
    critical: bool = False
    damage: Parts = ()  # a number, and what is added to it


ATTACK_ANSWERS = {
    "hit": "the d20, or both of them",
    "dmg": "the damage dice",
    **SECRET_DIE,
    **PICK_ANSWER,
}


def attack(
    scene: Scene[PlainSheet], attacker: str, target: str, args: Args
) -> Rule[None]:
    """Rolls to hit and then for damage. A target with no AC is always hit."""
    weapon = _weapon(scene, attacker, args)
    swing = Swing(attacker=attacker, target=target, weapon=weapon)
    ac = armor_class(scene[target])
    if ac is not None:
        yield from _roll_to_hit(scene, swing, ac, args)
    yield Merge((swing.hit, swing.critical))
    if swing.hit:
        yield Fact(kind="hit", who=target, by=attacker)
    if swing.critical:
        yield Fact(kind="critical", who=target, by=attacker)
    if not swing.hit or weapon.damage is None:
        yield lambda: _swing_sentence(scene, swing)
        return
    amount = yield from _roll_damage(scene, swing, weapon.damage)
    yield lambda: _swing_sentence(scene, swing)
    yield from land_blow(scene, target, amount, {"type": weapon.type}, by=attacker)


def _weapon(scene: Scene[PlainSheet], attacker: str, args: Args) -> Weapon:
    """The weapon named by `with=`, or else the routine's, or else the first."""
    sheet = scene.sheet(attacker)
    if args.get("with"):
        return need(sheet.weapons, args["with"], scene[attacker].short_name)
    due = weapon_due(scene.state, attacker, args.get("nth", 1))
    return find(sheet.weapons, due) or sheet.default_weapon


def _roll_to_hit(
    scene: Scene[PlainSheet], swing: Swing, ac: int, args: Args
) -> Rule[None]:
    """A d20 plus bonuses hits if it meets the AC. A natural 1 misses and a 20 hits."""
    attacker = scene[swing.attacker]
    mod = Term(args.get("mod") or 0, "mod")
    added: Parts = (swing.weapon.bonus, *terms(attacker, "attack"), mod)
    roll = Roll(
        "hit", swing.attacker, D20, "to hit", known(*added), f"AC {ac}", terms=added
    )
    edge = edge_of(args, roll=attacker, against=scene[swing.target])
    swing.thrown = yield from roll_d20(scene, roll, edge)
    swing.bonuses = added
    face = swing.thrown.face
    swing.hit = face == 20 or (face != 1 and total(face, *added) >= ac)
    swing.critical = face == 20 and scene.rule("crit") == "double-dice"


def _roll_damage(scene: Scene[PlainSheet], swing: Swing, damage: str) -> Rule[int]:
    """Rolls damage. A critical doubles only the dice: 1d8+2 becomes 2d8+2."""
    dice = parse_dice(damage)
    if swing.critical:
        dice = dice.twice_over()
    added: Parts = (dice.modifier, *terms(scene[swing.attacker], "damage"))
    if not dice.sides:
        swing.damage = added
        return max(0, total(*added))
    shown = yield Roll(
        "dmg", swing.attacker, dice, "damage", known(*added), terms=added
    )
    swing.damage = (shown, *added)
    return max(0, total(shown, *added))


def land_blow(
    scene: Scene[PlainSheet], target: str, amount: int, how: Args, by: str = ""
) -> Rule[None]:
    """Takes off armor, then applies resistance, then spends temporary hit points.

    Against armor 3 and `takes=half`, a blow of 11 deals 4.
    """
    stopped = min(amount, scene.sheet(target).armor)
    if stopped:
        yield Fact(kind="soak", who=target, by=by, amount=stopped)
        yield lambda: say(
            scene.name(target),
            Span(f"'s armor stops {stopped}."),
            gm=scene.is_secret(target),
            joins=bool(by),
        )
    taken = yield from scaled(scene, target, amount - stopped, how)
    yield from take_damage(scene, target, taken, by)


def _strike(scene: Scene[PlainSheet], args: Args) -> Rule[None]:
    amount = yield from roll_amount(args["amount"], "roll")
    for target in args["targets"]:
        scene.must_reach(target)
        yield from land_blow(scene, target, amount, args)


STRIKE = CommandSpec(
    "strike",
    "Hurt through the armor, with no attack roll",
    params=(LIVING, AMOUNT, *SCALING),
    rule=_strike,
    answers=ROLLED_AMOUNT,
    example="strike Meg 7",
    key="s",
    key_help="strike",
)


def _swing_sentence(scene: Scene[PlainSheet], swing: Swing) -> Sentence:
    has_a_choice = len(scene.sheet(swing.attacker).weapons) > 1
    armed = f" with {swing.weapon.name}" if has_a_choice else ""
    return say(
        scene.name(swing.attacker),
        _verb(swing),
        scene.name(swing.target),
        armed,
        *_to_hit_words(scene, swing),
        *_damage_words(scene, swing),
        ".",
    )


def _verb(swing: Swing) -> Span:
    if swing.critical:
        return Span(" crits ", "critical")
    return Span(" hits " if swing.hit else " misses ")


def _to_hit_words(scene: Scene[PlainSheet], swing: Swing) -> Line:
    ac = scene.sheet(swing.target).ac
    if swing.thrown is None or ac is None:
        return ()
    dice_are_secret = scene.is_secret(swing.attacker)
    ac_is_secret = scene.is_secret(swing.attacker, swing.target)
    return line(
        Span(": ", gm=dice_are_secret),
        *sum_words(swing.thrown, swing.bonuses, secret=dice_are_secret),
        Span(" vs AC ", gm=ac_is_secret),
        *worked(ac, *terms(scene[swing.target], "ac"), gm=ac_is_secret),
    )


def _damage_words(scene: Scene[PlainSheet], swing: Swing) -> Line:
    if not swing.damage:
        return ()
    secret = scene.is_secret(swing.attacker)
    first, *added = swing.damage
    assert isinstance(first, int)
    lead = ", for " if swing.thrown else " for "
    told = line(Span(lead, gm=secret), *worked(first, *added, gm=secret))
    if swing.weapon.type:
        told += line(Span(f" {swing.weapon.type}", gm=secret))
    return told
