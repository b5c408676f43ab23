"""Casting a spell, and what it does to its targets."""

from dataclasses import replace

from tracker.core.amounts import read_amount
from tracker.core.asks import Amount, Roll
from tracker.core.commands import LIVING, OWN_WHO, Args, CommandSpec, Param
from tracker.core.dice import parse_dice
from tracker.core.errors import Refusal
from tracker.core.events import Changed, Fact
from tracker.core.items import need, put
from tracker.core.modifiers import known
from tracker.core.resistance import scaled
from tracker.core.saving_throws import after_save, tell_saves
from tracker.core.scene import Rule, Scene
from tracker.core.text import Span, say, summed
from tracker.rules.umerica import health
from tracker.rules.umerica.abilities import must_be_conscious
from tracker.rules.umerica.magic.menu import MAGIC
from tracker.rules.umerica.magic.spell_check import (
    SPELL_CHECK_ANSWERS,
    SpellCheck,
    Working,
    spell_check,
)
from tracker.rules.umerica.magic.spellbook import KNOWN_SPELL
from tracker.rules.umerica.magic.spellburn import SPELLBURN_PARAMS, spellburn
from tracker.rules.umerica.params import MOD, SHIFT
from tracker.rules.umerica.saves import make_save
from tracker.rules.umerica.sheet import UmericaSheet
from tracker.rules.umerica.spell import Spell

HIGHEST_LOSING_TOTAL = 11


def _check_caster(scene: Scene[UmericaSheet], who: str, args: Args) -> None:
    must_be_conscious(scene, who)
    if not scene.sheet(who).caster:
        raise Refusal(
            f"{scene[who].short_name} is no caster: "
            f"set {who} caster=wizard, or caster=cleric"
        )
    if args.get("damage") and not args.get("targets"):
        raise Refusal("damage= needs someone to hurt: name the targets")
    for target in args.get("targets", ()):
        scene.must_reach(target)


def cast(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    who = args["who"]
    _check_caster(scene, who, args)
    spell = need(scene.sheet(who).spells, args["spell"], scene[who].short_name)
    burn = yield from spellburn(scene, who, spell, args)
    working = Working(
        name=spell.name,
        done=f"casts {spell.name}",
        failed=f"fails to cast {spell.name}",
        dc=spell.dc,
        bonuses=(spell.bonus, burn),
    )
    check = yield from spell_check(scene, who, working, args)
    yield Fact(kind="cast", who=who, what=spell.name)
    if scene.sheet(who).caster == "wizard" and not check.succeeded:
        yield from _wizard_fails(scene, who, spell, check)
    if check.succeeded and args.get("targets"):
        amount = yield from _roll_damage(scene, who, spell, check, args)
        yield from _afflict(scene, who, spell, args["targets"], check.total, amount)


def _wizard_fails(
    scene: Scene[UmericaSheet], who: str, spell: Spell, check: SpellCheck
) -> Rule[None]:
    secret = scene.is_secret(who)
    loses_it = check.face == 1 or check.total <= HIGHEST_LOSING_TOTAL
    if loses_it and not spell.lost:
        spells = put(scene.sheet(who).spells, spell.but(lost=True))
        yield Changed(who=who, fields={"spells": spells})
        loss = Span(f" loses {spell.name} until a rest.", "bad")
        yield say(scene.name(who), loss, gm=secret, joins=True)
    if check.face == 1:
        reminder = Span("A natural 1: look up misfire and corruption.", "warn")
        yield say(reminder, gm=secret or scene[who].hidden, joins=True)


def _roll_damage(
    scene: Scene[UmericaSheet], who: str, spell: Spell, check: SpellCheck, args: Args
) -> Rule[int]:
    damage = args.get("damage") or spell.damage
    if not damage:
        return 0
    if not args.get("damage"):
        # A spell's table gives more dice for a higher total.
        total = known(check.face, *check.bonuses)
        what = f"{spell.name} totals {total}. Other dice than {damage}, or the damage"
        keeps = f"keeps {damage}"
        other = yield Amount("dice", who, what, dice=True, insist=True, if_none=keeps)
        damage = str(other or damage)
    dice = parse_dice(damage)
    shown = 0
    if dice.sides:
        what = f"damage for {spell.name}"
        shown = yield Roll("dmg", who, dice, what, modifier=dice.modifier)
    amount = max(0, shown + dice.modifier)
    rolled = f"{dice}: {summed(shown, dice.modifier)}" if dice.sides else amount
    secret = scene.is_secret(who) or scene[who].hidden
    yield say(f"Damage {rolled}.", gm=secret, joins=True)
    return amount


def _afflict(
    scene: Scene[UmericaSheet],
    caster: str,
    spell: Spell,
    targets: list[str],
    dc: int,
    amount: int,
) -> Rule[None]:
    saves = []
    for target in targets:
        taken = amount
        if spell.save:
            save = yield from make_save(
                scene, target, spell.save, dc, by_name=True, forced_by=caster
            )
            saves.append(save)
            taken = after_save(amount, save, half=spell.half)
        if taken:
            taken = yield from scaled(scene, target, taken, {"type": spell.type})
            yield from health.damage(scene, target, taken, caster)
    yield from tell_saves(scene, saves)


CAST = CommandSpec(
    "cast",
    "Cast a spell",
    params=(
        OWN_WHO,
        KNOWN_SPELL,
        replace(LIVING, required=False, seat="any"),
        Param("damage", "other dice than the spell's", read_amount, seat="any"),
        *SPELLBURN_PARAMS,
        MOD,
        SHIFT,
    ),
    rule=cast,
    answers={
        **SPELL_CHECK_ANSWERS,
        "dice": "the damage, or other dice for it",
        "dmg": "the damage dice",
        "save": "a target's d20",
    },
    example="cast Meg spark m1",
    key="f",
    key_help="cast",
    menu=MAGIC,
    seat="turn",
    spends_action=True,
)
