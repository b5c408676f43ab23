"""Spells and a cleric's powers, which all begin with a spell check."""

from bisect import bisect_right
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from tracker.core.amounts import read_amount
from tracker.core.asks import Amount, Roll
from tracker.core.combat import spend_action
from tracker.core.commands import (
    LIVING,
    OWN_WHO,
    TARGETS,
    WHO,
    Args,
    CommandSpec,
    Param,
    flag,
    number,
    word,
)
from tracker.core.dice import Dice, die
from tracker.core.effect_keys import SAVE_BONUS
from tracker.core.errors import Refusal
from tracker.core.events import Changed, Fact
from tracker.core.items import (
    CATCHES,
    ITEM_NAME,
    Belonging,
    equip,
    need,
    put,
    sheet_news,
    without,
)
from tracker.core.limits import MAX_NUMBER
from tracker.core.modifiers import Term, bonus, known, terms, total
from tracker.core.powers import harm_each, roll_harm
from tracker.core.resistance import DAMAGE_TYPE
from tracker.core.saving_throws import Save, tell_saves, verdict
from tracker.core.scene import Rule, Scene
from tracker.core.state import Combatant, State
from tracker.core.text import Span, plural, say, summed
from tracker.core.values import between, or_none, read_dice
from tracker.core.views import Menu, Move
from tracker.rules.umerica.abilities import (
    drain_terms,
    lower_ability,
    must_be_conscious,
    must_have_score,
)
from tracker.rules.umerica.armor import burden
from tracker.rules.umerica.checks import (
    NATURAL_ONE,
    check_sentence,
    make_save,
    tell_table_result,
)
from tracker.rules.umerica.dice_chain import shifted
from tracker.rules.umerica.health import heal_hit_points
from tracker.rules.umerica.items import HIGHEST_SPELL_LEVEL, Spell
from tracker.rules.umerica.luck import (
    DAMAGE_LUCK_ANSWERS,
    LUCK_ANSWERS,
    Need,
    burn_luck,
    tell_offer,
)
from tracker.rules.umerica.options import MOD, SAVE_KIND, SHIFT
from tracker.rules.umerica.sheet import UmericaSheet, sheet_of
from tracker.rules.umerica.turns import action_die

CLERIC_DC = 12

_CHECK_ANSWERS = {
    "roll": "the action die",
    **LUCK_ANSWERS,
    "disapproval": "a cleric's d4s of disapproval",
}


class Working(NamedTuple):
    """What a caster attempts: a spell, laying on hands, or turning the unholy."""

    name: str  # for the prompt: "laying on hands"
    deed: str  # for the recap: "lay on hands"
    done: str  # for the log: "lays on hands"
    failed: str
    dc: int = CLERIC_DC


def spell_check_bonuses(state: State, who: Combatant) -> tuple[int | Term, ...]:
    """What a caster adds to every check. Only a wizard takes the armor's penalty."""
    sheet = sheet_of(who)
    if sheet.caster == "cleric":
        own = drain_terms(sheet, "personality")
    else:
        armor = Term(burden(state, sheet).check_penalty, "armor")
        own = (*drain_terms(sheet, "intelligence"), armor)
    return sheet.spell_check, *own, *terms(who, "checks")


def _spell_check(
    scene: Scene[UmericaSheet], who: str, working: Working, args: Args, *own: int | Term
) -> Rule[Save]:
    """Spends an action, and rolls the action die plus `own` against the working's DC.

    A natural 1 fails, as does a cleric's natural roll within their disapproval. A 20
    adds the caster's level again. Luck may turn a failure or raise a success.
    """
    sheet = scene.sheet(who)
    steps = args.get("shift", 0) + bonus(scene[who], "shift")
    dice = die(shifted(action_die(scene, who), steps))
    mod = Term(args.get("mod", 0), "mod")
    added = (*spell_check_bonuses(scene.state, scene[who]), *own, mod)
    what = f"for {working.name}"
    roll = Roll("roll", who, dice, what, known(*added), str(working.dc), terms=added)
    face = yield roll
    if face == 20:
        roll = replace(roll, terms=(*added, Term(sheet.level or sheet.hd, "critical")))

    doomed = NATURAL_ONE if face == 1 else ""
    if sheet.caster == "cleric" and 1 < face <= sheet.disapproval:
        doomed = "Luck does not lift disapproval"
    short_by = max(0, working.dc - total(face, *roll.terms))
    burn = yield from burn_luck(scene, Need(who, short_by, "succeed", barred=doomed))
    passed = not doomed and burn.lift >= short_by
    yield spend_action(scene.state, who)
    outcome = verdict(passed, working.done, working.failed)
    yield check_sentence(scene, roll, face, burn, args, outcome)
    yield from tell_offer(scene, burn)
    if sheet.caster == "cleric" and not passed:
        yield from _raise_disapproval(scene, who, face)
    yield Fact(kind="cast", who=who, what=working.deed)
    return Save(who, what, working.dc, face, (*roll.terms, burn.term), verdict=passed)


def _raise_disapproval(scene: Scene[UmericaSheet], who: str, face: int) -> Rule[None]:
    """Raises a cleric's disapproval by 1, as every failed check does.

    A natural roll within the old range also rolls that many d4, minus the Luck
    modifier, on the GM's roll table `disapproval`: a natural 2 rolls 2d4.
    """
    sheet = scene.sheet(who)
    if face <= sheet.disapproval:
        dice = Dice((4,) * face)
        luck = -sheet.luck_modifier
        shown = yield Roll("disapproval", who, dice, "disapproval", luck)
        arithmetic = scene.secret(f": {dice.name} {summed(shown, luck)}", who)
        anger = Span(" meets with disapproval", "bad")
        yield say(scene.name(who), anger, arithmetic, ".", joins=True)
        yield from tell_table_result(scene, "disapproval", shown + luck)
    raised = min(MAX_NUMBER, sheet.disapproval + 1)
    yield Changed(who=who, fields={"disapproval": raised})
    change = f"'s disapproval rises: {sheet.disapproval}→{raised}."
    yield say(scene.name(who), change, gm=scene.is_secret(who), joins=True)


# A cleric's powers

# For each alignment, the dice healed when the check reaches each of these totals.
_HEALING_TOTALS = (CLERIC_DC, 14, 20, 22)
_HEALING_DICE = {
    "same": (2, 3, 4, 5),
    "adjacent": (1, 2, 3, 4),
    "opposed": (1, 1, 2, 3),
}


_LAYING = Working(
    "laying on hands", "lay on hands", "lays on hands", "fails to lay on hands"
)
_TURNING = Working(
    "turning", "turn unholy", "turns the unholy", "fails to turn the unholy"
)


def _must_be_cleric(scene: Scene[UmericaSheet], who: str) -> None:
    must_be_conscious(scene, who)
    if scene.sheet(who).caster != "cleric":
        name = scene[who].short_name
        raise Refusal(f"{name} is no cleric: set {who} caster=cleric makes one")


def _healing_dice(patient: UmericaSheet, total: int, align: str) -> Dice:
    """The dice that a successful check heals.

    A total of 14 heals 3 dice for the cleric's own alignment, 2 for an adjacent one and
    1 for an opposed one. A patient gets no more dice than their level or hit dice, but
    at least one.
    """
    earned = _HEALING_DICE[align][bisect_right(_HEALING_TOTALS, total) - 1]
    most = max(1, patient.level or patient.hd)
    return Dice((patient.usual_hit_die,) * min(earned, most))


def _lay_on_hands(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    who = args["who"]
    patient = args["target"]
    _must_be_cleric(scene, who)
    name = scene[patient].short_name
    if scene.sheet(patient).vehicle:
        raise Refusal(f"{name} is a vehicle: heal mends it")
    if scene[patient].status == "dead":
        raise Refusal(f"{name} is dead and cannot be healed: body may find them alive")
    check = yield from _spell_check(scene, who, _LAYING, args)
    if not check.passed:
        return
    align = args.get("align", "same")
    dice = _healing_dice(scene.sheet(patient), check.total, align)
    healed = yield Roll("heal", who, dice, "healing")
    rolled = f"Healing {dice.name}, {align} alignment: {healed}."
    secret = scene.is_secret(who, patient) or scene[who].hidden
    yield say(rolled, gm=secret, joins=True)
    yield from heal_hit_points(scene, patient, healed)


LAY = CommandSpec(
    "lay",
    "A cleric lays on hands",
    params=(
        OWN_WHO,
        word("target", "who is healed", names="one", seat="any"),
        Param(
            "align",
            "their alignment to the cleric's; same if left out",
            choices=tuple(_HEALING_DICE),
            seat="any",
            label="Alignment",
        ),
        MOD,
        SHIFT,
    ),
    rule=_lay_on_hands,
    answers={**_CHECK_ANSWERS, "heal": "the dice healed"},
    example="lay Abbot Meg",
    seat="turn",
    spends_action=True,
)


def _turn_unholy(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    """Rolls a spell check plus the Luck modifier. A success is the Will DC."""
    who = args["who"]
    _must_be_cleric(scene, who)
    targets = args.get("targets", ())
    for target in targets:
        scene.must_reach(target)
    luck = Term(scene.sheet(who).luck_modifier, "Luck modifier")
    check = yield from _spell_check(scene, who, _TURNING, args, luck)
    if not check.passed:
        return
    has_hidden = known(check.face, *check.bonuses) != check.total
    secret = scene.is_secret(who) or scene[who].hidden or has_hidden
    yield say(Span(f"Will DC {check.total}.", "strong"), gm=secret, joins=True)
    saves = []
    for target in targets:
        save = yield from make_save(scene, target, "will", check.total, by_name=True)
        saves.append(save)
    yield from tell_saves(scene, saves)


TURN = CommandSpec(
    "turn",
    "A cleric turns the unholy; the total is the Will DC",
    params=(OWN_WHO, replace(LIVING, required=False, seat="any"), MOD, SHIFT),
    rule=_turn_unholy,
    answers={**_CHECK_ANSWERS, "save": "a target's d20", **SAVE_BONUS},
    example="turn Abbot",
    seat="turn",
    spends_action=True,
)


# Spells

_ABILITIES = {"burn_str": "strength", "burn_agi": "agility", "burn_sta": "stamina"}
_SPELLBURN_PARAMS = tuple(
    Param(
        key,
        f"spellburn: +1 for each point of {ability.title()}",
        between(0),
        seat="any",
        label=f"Burn {ability.title()}",
    )
    for key, ability in _ABILITIES.items()
)


_HIGHEST_LOSING_TOTAL = 11


def _spells_of(state: State, args: Args) -> list[str]:
    """The names of a caster's spells, with the lost ones last."""
    spells = sheet_of(state.combatants[args["who"]]).spells
    return [spell.name for spell in sorted(spells, key=lambda spell: spell.lost)]


_KNOWN_SPELL = word("spell", "one of their spells", options=_spells_of, seat="any")


SPELL = CommandSpec(
    "spell",
    "Give or change a spell",
    params=(
        TARGETS,
        ITEM_NAME,
        Param("level", "1 if left out", between(1, HIGHEST_SPELL_LEVEL), first=True),
        Param("damage", "dice, such as 3d6", or_none(read_dice), first=True),
        SAVE_KIND,
        flag("half", "a successful save takes half, instead of none"),
        number("bonus", "added to its spell checks"),
        DAMAGE_TYPE,
        CATCHES,
        flag("lost", "the spell is lost until the next rest"),
    ),
    rule=partial(equip, "spells", Spell),
    edits=True,
    example="spell Meg blaze level=2 damage=3d6 save=reflex half",
)


def _forget(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    who = args["who"]
    sheet = scene.sheet(who)
    spell = need(sheet.spells, args["spell"], scene[who].short_name)
    yield Changed(who=who, fields=without(sheet, [Belonging("spells", spell)]))
    yield sheet_news(scene, who, f" forgets {spell.name}.", joins=False)


FORGET = CommandSpec(
    "forget",
    "Take a spell off the sheet",
    params=(WHO, _KNOWN_SPELL),
    rule=_forget,
    edits=True,
    example="forget Meg spark",
)


_SHORT_KEYS = {"str": "burn_str", "agi": "burn_agi", "sta": "burn_sta"}


def _spell_move(who: Combatant, spell: Spell) -> Move:
    move = Move(
        name=spell.name,
        verb="cast",
        args={"who": who.label, "spell": spell.name},
        detail=", ".join([f"{spell.dc}+", *spell.traits()]),
        aim="enemies" if spell.damage or spell.save else "",
        spent=spell.lost,
    )
    if sheet_of(who).caster != "wizard":
        return move
    tip = "sta 2, agi 1 or str 3 spellburns"
    if spell.lost:
        price = plural(spell.level, "point")
        tip = f"lost: burning {price} casts it, as in sta {spell.level}"
    return move._replace(tip=tip, short_keys=_SHORT_KEYS)


def _magic_moves(who: Combatant) -> list[Move]:
    """A caster's menu. A lost spell stays listed, so that no number changes."""
    sheet = sheet_of(who)
    spells = [_spell_move(who, spell) for spell in sheet.spells if sheet.caster]
    if sheet.caster != "cleric":
        return spells
    own, goal = {"who": who.label}, f"{CLERIC_DC}+"
    alignment = "adjacent or opposed, for another alignment"
    return [
        Move(_LAYING.deed, "lay", own, goal, aim="ally", tip=alignment),
        Move(_TURNING.deed, "turn", own, goal, tip="name any who must save against it"),
        *spells,
    ]


_MAGIC = Menu(
    help="Cast, lay on hands or turn",
    moves=_magic_moves,
    lacking="has nothing to cast: it takes a Caster on the sheet, and a spell",
)


def _cast(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    """Casts a spell: spellburn, the spell check, and on a success damage and saves."""
    who = args["who"]
    targets = args.get("targets", [])
    must_be_conscious(scene, who)
    sheet = scene.sheet(who)
    name = scene[who].short_name
    if not sheet.caster:
        raise Refusal(f"{name} is no caster: set {who} caster=wizard, or caster=cleric")
    if args.get("damage") and not targets:
        raise Refusal("damage= needs someone to hurt: name the targets")
    for target in targets:
        scene.must_reach(target)
    spell = need(sheet.spells, args["spell"], name)
    burn = yield from _spellburn(scene, who, spell, args)
    done, failed = f"casts {spell.name}", f"fails to cast {spell.name}"
    working = Working(spell.name, spell.name, done, failed, spell.dc)
    check = yield from _spell_check(scene, who, working, args, spell.bonus, burn)
    if sheet.caster == "wizard" and not check.passed:
        yield from _wizard_fails(scene, who, spell, check)
    if check.passed and targets:
        amount = yield from _roll_damage(scene, who, spell, check, args)
        saving = partial(make_save, dc=check.total, by_name=True)
        yield from harm_each(scene, who, targets, spell, amount, saving)


def _spellburn(
    scene: Scene[UmericaSheet], who: str, spell: Spell, args: Args
) -> Rule[Term]:
    """Drains the points that a wizard burns, and returns their bonus of +1 each.

    A lost spell costs its level in points, which add nothing. Burning 3 points on a
    lost spell of level 2 gives +1.
    """
    sheet = scene.sheet(who)
    name = scene[who].short_name
    burns = {key: args[key] for key in _ABILITIES if args.get(key)}
    for key, points in burns.items():
        if sheet.caster != "wizard":
            raise Refusal(f"only a wizard can spellburn: leave {key}= out")
        must_have_score(scene, who, _ABILITIES[key])
        if points > (score := sheet.score(_ABILITIES[key])):
            has = f"{name} has {score} {_ABILITIES[key].title()}"
            raise Refusal(f"{has}: give {key}={score} at most")
    price = spell.level if spell.lost else 0
    if sum(burns.values()) < price:
        raise Refusal(
            f"{name} has lost {spell.name} until a rest: burning "
            f"{plural(price, 'point')} casts it, as in burn_sta={price}"
        )
    for key, points in burns.items():
        ability = _ABILITIES[key]
        yield from lower_ability(scene, who, ability, points, "burns")
        yield Fact(kind="spent", who=who, what=ability.title(), amount=points)
    return Term(sum(burns.values()) - price, "spellburn")


def _wizard_fails(
    scene: Scene[UmericaSheet], who: str, spell: Spell, check: Save
) -> Rule[None]:
    """A wizard loses the spell on a total of 11 or less, or on a natural 1."""
    secret = scene.is_secret(who)
    loses_it = check.face == 1 or check.total <= _HIGHEST_LOSING_TOTAL
    if loses_it and not spell.lost:
        spells = put(scene.sheet(who).spells, spell.but(lost=True))
        yield Changed(who=who, fields={"spells": spells})
        loss = Span(f" loses {spell.name} until a rest.", "bad")
        yield say(scene.name(who), loss, gm=secret, joins=True)
    if check.face == 1:
        reminder = Span("A natural 1: look up misfire and corruption.", "warn")
        yield say(reminder, gm=secret or scene[who].hidden, joins=True)


def _roll_damage(
    scene: Scene[UmericaSheet], who: str, spell: Spell, check: Save, args: Args
) -> Rule[int]:
    """Rolls a spell's damage once for all targets. The GM may first change the dice."""
    damage = args.get("damage") or spell.damage
    if not damage:
        return 0
    if not args.get("damage"):
        # In the rulebook, a higher total may give a spell more dice.
        total = known(check.face, *check.bonuses)
        what = f"{spell.name} totals {total}. Other dice than {damage}, or the damage"
        keeps = f"keeps {damage}"
        other = yield Amount("dice", who, what, dice=True, insist=True, if_none=keeps)
        damage = str(other or damage)
    return (yield from roll_harm(scene, who, spell.name, damage))


CAST = CommandSpec(
    "cast",
    "Cast a spell",
    params=(
        OWN_WHO,
        _KNOWN_SPELL,
        replace(LIVING, required=False, seat="any"),
        Param(
            "damage", "damage dice in place of the spell's own", read_amount, seat="any"
        ),
        *_SPELLBURN_PARAMS,
        MOD,
        SHIFT,
    ),
    rule=_cast,
    answers={
        **_CHECK_ANSWERS,
        "dice": "the damage, or other dice for it",
        "dmg": "the damage dice",
        **DAMAGE_LUCK_ANSWERS,
        "save": "a target's d20",
        **SAVE_BONUS,
    },
    example="cast Meg spark m1",
    key="f",
    key_help="cast",
    menu=_MAGIC,
    seat="turn",
    spends_action=True,
)
