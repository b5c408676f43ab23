"""An attack, from the d20 to the hit points, and the `strike` command.

In the log, players see the party's own dice, but never a foe's AC.
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

from tracker.core.amounts import read_amount
from tracker.core.asks import Merge, Roll
from tracker.core.blows import blow_words, strike_command, versus_ac
from tracker.core.combat import added_at_prompt
from tracker.core.commands import Args, Param, flag
from tracker.core.dice import Dice, die, parse_dice
from tracker.core.effect_keys import ATTACK_BONUSES, all_terms
from tracker.core.events import Fact
from tracker.core.modifiers import Term, known, total, worked
from tracker.core.resistance import DAMAGE_TYPE, SCALING, scaled
from tracker.core.routines import PICK_ANSWER, pick_param, weapon_for
from tracker.core.saving_throws import D20
from tracker.core.scene import Rule, Scene
from tracker.core.text import Sentence, Span, say
from tracker.core.values import between, or_none
from tracker.rules.plain.advantage import (
    ADV,
    D20_PARAMS,
    DIS,
    NO_EDGE,
    SECRET_DIE,
    Edge,
    Thrown,
    edge_of,
    roll_d20,
    sum_words,
)
from tracker.rules.plain.health import STRENGTH_ANSWER, hurt
from tracker.rules.plain.sheet import MAGIC, PlainSheet, Weapon, armor_class

Parts = tuple[int | Term, ...]  # the parts of a sum

# The arguments that the damage prompt offers too.
_EXTRAS = (
    Param(
        "extra", "dice added to this hit", or_none(read_amount), seat="any", first=True
    ),
    Param(
        "extra_type",
        "the damage type of the extra dice, if not the weapon's",
        DAMAGE_TYPE.read,
        seat="any",
    ),
    flag("half", "half damage", seat="any", first=True),
    Param(
        "dealt",
        "your own figure for the damage taken",
        or_none(between(0)),
        first=True,
    ),
)
ATTACK_PARAMS = (
    *D20_PARAMS,
    flag("far", "from beyond 5 feet of a prone or helpless target", seat="any"),
    *_EXTRAS,
    MAGIC,
    pick_param(),
)
ATTACK_ANSWERS = {
    "hit": "the d20, or both of them",
    "dmg": "the damage dice",
    "plus": "the weapon's second dice",
    "extra_roll": "the extra dice",
    **ATTACK_BONUSES,
    **STRENGTH_ANSWER,
    **SECRET_DIE,
    **PICK_ANSWER,
}
_EDGE_DICE = {ADV: die(12), DIS: die(4)}  # under `rule advantage=damage`


class Wound(NamedTuple):
    """One roll of a hit's damage."""

    shown: int
    added: Parts
    type: str | None


@dataclass(slots=True)
class Swing:
    """An attack so far. Each step of the attack fills in more of it."""

    attacker: str
    target: str
    weapon: Weapon
    edge: Edge
    ac: int | None
    thrown: Thrown | None = None  # there is no roll against someone with no AC
    bonuses: Parts = ()
    hit: bool = True
    critical: bool = False
    wounds: tuple[Wound, ...] = ()


def attack(
    scene: Scene[PlainSheet], attacker: str, target: str, args: Args
) -> Rule[None]:
    """Rolls to hit and then for damage. A target with no AC is always hit."""
    weapon = weapon_for(scene, attacker, args)
    ac = armor_class(scene[target])
    swing = Swing(attacker, target, weapon, _edge(scene, attacker, target, args), ac)
    if ac is not None:
        yield from _roll_to_hit(scene, swing, ac, args)
    yield Merge((swing.hit, swing.critical))
    if not swing.hit:
        yield lambda: _swing_sentence(scene, swing)
        return
    yield Fact(kind="hit", who=target, by=attacker)
    if swing.critical:
        yield Fact(kind="critical", who=target, by=attacker)
    args = {**(yield from added_at_prompt(attacker, args.get("nth", 1))), **args}
    dealt = args.get("dealt")
    if dealt is None:
        yield from _roll_damage(scene, swing, args)
    yield lambda: _swing_sentence(scene, swing)
    if dealt is None and swing.wounds:
        how = {"half": args.get("half"), "magic": args.get("magic", weapon.magic)}
        amounts = _by_type(scene, swing.wounds)
        dealt = yield from _get_through(scene, target, amounts, how, attacker)
    if dealt is not None:
        yield from hurt(scene, target, dealt, attacker, critical=swing.critical)


def _edge(scene: Scene[PlainSheet], attacker: str, target: str, args: Args) -> Edge:
    own = scene[attacker].conditions
    sources = [(str(held.get("roll")), held) for held in own if held.get("roll")]
    for held in scene[target].conditions:
        if edge := held.get("against"):
            lies_low = args.get("far") and held.name.casefold() == "prone"
            sources.append((DIS if lies_low else str(edge), held))
    return edge_of(args, sources)


def _roll_to_hit(
    scene: Scene[PlainSheet], swing: Swing, ac: int, args: Args
) -> Rule[None]:
    """A d20 plus bonuses hits if it meets the AC. A natural 1 misses and a 20 hits."""
    attacker = scene[swing.attacker]
    mod = Term(args.get("mod") or 0, "mod")
    effects = yield from all_terms(attacker, "attack")
    added: Parts = (swing.weapon.bonus, *effects, mod)
    roll = Roll(
        "hit", swing.attacker, D20, "to hit", known(*added), f"AC {ac}", terms=added
    )
    edge = swing.edge if scene.rule("advantage") == "d20" else NO_EDGE
    swing.thrown = yield from roll_d20(scene, roll, edge)
    swing.bonuses = added
    face = swing.thrown.face
    swing.hit = face == 20 or (face != 1 and total(face, *added) >= ac)
    is_helpless = not args.get("far") and any(
        held.get("crits") for held in scene[swing.target].conditions
    )
    is_telling = face == 20 or (swing.hit and is_helpless)
    swing.critical = is_telling and scene.rule("crit") == "double-dice"


def _roll_damage(scene: Scene[PlainSheet], swing: Swing, args: Args) -> Rule[None]:
    """Rolls the weapon's damage, its second part and any extra dice."""
    weapon = swing.weapon
    attacker = scene[swing.attacker]
    if weapon.damage is not None:
        dice = parse_dice(weapon.damage)
        if scene.rule("advantage") == "damage":
            dice = _EDGE_DICE.get(swing.edge.real, dice)
        added = yield from all_terms(attacker, "damage", twice=swing.critical)
        also = [f"plus {args['extra']}"] if args.get("extra") else []
        also += ["halved"] if args.get("half") else []
        what = f"damage ({', '.join(also)})" if also else "damage"
        roll = Roll("dmg", swing.attacker, dice, what, terms=added, extras=_EXTRAS)
        highest = weapon.highest or scene.rule("damage_dice") == "highest"
        yield from _roll_wound(swing, roll, weapon.type, highest=highest)
    for key, what, text, own_type in (
        ("plus", "second", weapon.plus, weapon.plus_type),
        ("extra_roll", "extra", args.get("extra"), args.get("extra_type")),
    ):
        if text:
            so_far = (total(wound.shown, *wound.added) for wound in swing.wounds)
            yield Merge((key, swing.critical, *so_far))
            what = f"{own_type or what} damage"
            roll = Roll(key, swing.attacker, parse_dice(text), what)
            yield from _roll_wound(swing, roll, own_type or weapon.type)


def _roll_wound(
    swing: Swing, roll: Roll, damage_type: str | None, *, highest: bool = False
) -> Rule[None]:
    """Rolls some damage. A critical doubles only the dice: 1d8+2 becomes 2d8+2."""
    dice = roll.dice
    added: Parts = (dice.modifier, *roll.terms)
    picks_one = highest and len(dice.sides) > 1 and min(dice.sides) > 0
    if swing.critical:
        dice = dice.twice_over()
    roll.dice, roll.terms, roll.modifier = dice, added, known(*added)
    if not dice.sides:
        shown, added = dice.modifier, added[1:]
    elif picks_one:
        what = f"{roll.what}, of which the highest counts"
        faces = yield replace(roll, dice=Dice(dice.sides), what=what, by_face=True)
        size = len(faces) // 2 if swing.critical else len(faces)
        shown = max(faces[:size]) + max(faces[size:], default=0)
    else:
        roll.any_total = True
        shown = yield roll
    swing.wounds += (Wound(shown, added, damage_type and damage_type.casefold()),)


def _by_type(
    scene: Scene[PlainSheet], wounds: tuple[Wound, ...]
) -> dict[str | None, int]:
    """A hit's damage of each type, since a resistance rounds only once for each."""
    amounts: dict[str | None, int] = {}
    for wound in wounds:
        so_far = amounts.get(wound.type, 0)
        amounts[wound.type] = total(so_far, wound.shown, *wound.added)
    amounts = {name: max(0, amount) for name, amount in amounts.items()}
    if wounds and not any(amounts.values()):
        amounts[wounds[0].type] = int(scene.rule("least_damage"))
    return amounts


def _get_through(
    scene: Scene[PlainSheet],
    target: str,
    amounts: dict[str | None, int],
    how: Args,
    by: str = "",
) -> Rule[int]:
    """What is left of a blow after armor, then `half`, then each type's resistance.

    Against armor 3 and `takes=half`, a blow of 11 deals 4.
    """
    armor = stopped = min(sum(amounts.values()), scene.sheet(target).armor)
    if stopped:
        yield Fact(kind="soak", who=target, by=by, amount=stopped)
        news = f"'s armor stops {stopped}."
        secret = scene.is_secret(target)
        yield lambda: say(scene.name(target), news, gm=secret, joins=bool(by))
    taken = odd = 0
    for name, whole in amounts.items():
        amount = max(0, whole - armor)
        armor -= whole - amount
        if how.get("half"):
            # The blow is rounded down once, so a part's odd point goes to the next.
            amount, odd = amount + odd, (amount + odd) % 2
        lead = f"{name.capitalize()} damage" if name and len(amounts) > 1 else "Damage"
        taken += yield from scaled(scene, target, amount, {**how, "type": name}, lead)
    return taken


def land_blow(
    scene: Scene[PlainSheet], target: str, amount: int, how: Args
) -> Rule[None]:
    """Deals damage of one type through the target's armor."""
    taken = yield from _get_through(scene, target, {how.get("type"): amount}, how)
    yield from hurt(scene, target, taken)


STRIKE = strike_command(land_blow, (*SCALING, MAGIC), STRENGTH_ANSWER)


def _swing_sentence(scene: Scene[PlainSheet], swing: Swing) -> Sentence:
    """A swing in words: `Ada hits Bo: 15+4 = 19 vs AC 13, for 4+2 = 6 slashing.`"""
    who, target = swing.attacker, swing.target
    secret = scene.is_secret(who)
    told = blow_words(scene, who, target, swing.weapon.name, swing.hit, swing.critical)
    lead = " for "
    if swing.thrown and swing.ac is not None:
        working = sum_words(swing.thrown, swing.bonuses, secret=secret)
        against = versus_ac(scene, who, target, swing.ac)
        told += (Span(": ", gm=secret), *working, *against)
        lead = ", for "
    for wound in swing.wounds:
        told += (Span(lead, gm=secret), *worked(wound.shown, *wound.added, gm=secret))
        if wound.type:
            told += (Span(f" {wound.type}", gm=secret),)
        lead = " and "
    rolled = sum(total(wound.shown, *wound.added) for wound in swing.wounds)
    if swing.wounds and rolled < 1 and scene.rule("least_damage") == "1":
        told += (Span(", at least 1", gm=secret),)
    return say(*told, ".")
