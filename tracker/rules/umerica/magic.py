"""Spells and a cleric's powers, which all begin with a spell check."""

from bisect import bisect_right
from dataclasses import replace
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
from tracker.core.items import find, need, put
from tracker.core.limits import MAX_NUMBER
from tracker.core.modifiers import Term, bonus, known, terms, total, worked
from tracker.core.powers import CATCHES, fields_given, harm_each, roll_harm
from tracker.core.resistance import DAMAGE_TYPE
from tracker.core.saving_throws import Save, tell_saves
from tracker.core.scene import Rule, Scene
from tracker.core.state import Combatant, State
from tracker.core.text import Sentence, Span, plural, say, summed
from tracker.core.values import between, or_none, read_dice
from tracker.core.views import Menu, Move
from tracker.rules.umerica.abilities import (
    drain_terms,
    lower_ability,
    must_be_conscious,
    must_have_score,
)
from tracker.rules.umerica.armor import burden
from tracker.rules.umerica.checks import make_save
from tracker.rules.umerica.dice_chain import shifted
from tracker.rules.umerica.health import heal_hit_points
from tracker.rules.umerica.items import HIGHEST_SPELL_LEVEL, Spell
from tracker.rules.umerica.luck import (
    LUCK_ANSWERS,
    Burn,
    Need,
    burn_luck,
    burn_phrase,
    tell_offer,
)
from tracker.rules.umerica.options import MOD, SAVE_KIND, SHIFT
from tracker.rules.umerica.sheet import UmericaSheet, sheet_of
from tracker.rules.umerica.turns import action_die

SPELL_CHECK_ANSWERS = {
    "roll": "the action die",
    **LUCK_ANSWERS,
    "disapproval": "a cleric's d4s of disapproval",
}


class Working(NamedTuple):
    """What a caster attempts: a spell, laying on hands, or turning the unholy."""

    name: str  # for the prompt
    done: str  # for the log: "casts spark"
    failed: str
    dc: int
    bonuses: tuple[int | Term, ...] = ()


class SpellCheck(NamedTuple):
    face: int
    bonuses: tuple[int | Term, ...]
    succeeded: bool

    @property
    def total(self) -> int:
        return total(self.face, *self.bonuses)


def spell_check_bonuses(state: State, who: Combatant) -> tuple[int | Term, ...]:
    """What a caster adds to every check. Only a wizard takes the armor's penalty."""
    sheet = sheet_of(who)
    if sheet.caster == "cleric":
        own = drain_terms(sheet, "personality")
    else:
        armor = Term(burden(state, sheet).check_penalty, "armor")
        own = (*drain_terms(sheet, "intelligence"), armor)
    return sheet.spell_check, *own, *terms(who, "checks")


def _why_doomed(sheet: UmericaSheet, face: int) -> str:
    """Why a natural roll fails whatever is added, or "" if it can succeed."""
    if face == 1:
        return "Luck does not change a natural 1"
    if _incurs_disapproval(sheet, face):
        return "Luck does not lift disapproval"
    return ""


def spell_check(
    scene: Scene[UmericaSheet], who: str, working: Working, args: Args
) -> Rule[SpellCheck]:
    """Spends an action, and rolls the action die against the working's DC.

    A natural 1 fails, and a natural 20 adds the caster's level again. Luck may turn a
    failure or raise a success.
    """
    sheet = scene.sheet(who)
    steps = args.get("shift", 0) + bonus(scene[who], "shift")
    sides = shifted(action_die(scene, who), steps)
    mod = Term(args.get("mod", 0), "mod")
    bonuses = (*spell_check_bonuses(scene.state, scene[who]), *working.bonuses, mod)
    face = yield Roll(
        "roll",
        who,
        die(sides),
        f"for {working.name}",
        modifier=known(*bonuses),
        goal=str(working.dc),
        terms=bonuses,
    )
    if face == 20:
        bonuses += (Term(sheet.level or sheet.hd, "critical"),)

    doomed = _why_doomed(sheet, face)
    short_by = max(0, working.dc - total(face, *bonuses))
    need = Need(who, short_by, "succeed", barred=doomed)
    burn = yield from burn_luck(scene, need)
    succeeded = not doomed and burn.lift >= short_by
    check = SpellCheck(face=face, bonuses=(*bonuses, burn.term), succeeded=succeeded)
    shift = f" on a d{sides} (shift {args['shift']:+})" if args.get("shift") else ""
    yield spend_action(scene.state, who)
    yield _check_sentence(scene, who, working, check, burn, shift)
    yield from tell_offer(scene, need, burn)
    if sheet.caster == "cleric" and not succeeded:
        yield from _raise_disapproval(scene, who, face)
    return check


def _check_sentence(
    scene: Scene[UmericaSheet],
    who: str,
    working: Working,
    check: SpellCheck,
    burn: Burn,
    shift: str,
) -> Sentence:
    secret = scene.is_secret(who)
    if check.succeeded:
        deed = Span(f" {working.done}", "good")
    else:
        deed = Span(f" {working.failed}", "bad")
    return say(
        scene.name(who),
        deed,
        *burn_phrase(scene, who, burn),
        Span(f"{shift}: ", gm=secret),
        *worked(check.face, *check.bonuses, gm=secret),
        Span(f" vs {working.dc}", gm=secret),
        ".",
    )


def _incurs_disapproval(sheet: UmericaSheet, face: int) -> bool:
    """Whether a cleric's natural roll fails by being within their disapproval."""
    return sheet.caster == "cleric" and face <= sheet.disapproval


def _raise_disapproval(scene: Scene[UmericaSheet], who: str, face: int) -> Rule[None]:
    """Raises a cleric's disapproval by 1, as every failed check does.

    A natural roll within the old range also rolls that many d4, minus the Luck
    modifier, on the GM's roll table `disapproval`: a natural 2 rolls 2d4.
    """
    sheet = scene.sheet(who)
    if _incurs_disapproval(sheet, face):
        yield from _roll_disapproval(scene, who, Dice((4,) * face))
    raised = min(MAX_NUMBER, sheet.disapproval + 1)
    yield Changed(who=who, fields={"disapproval": raised})
    change = f"'s disapproval rises: {sheet.disapproval}→{raised}."
    yield say(scene.name(who), change, gm=scene.is_secret(who), joins=True)


def _roll_disapproval(scene: Scene[UmericaSheet], who: str, dice: Dice) -> Rule[None]:
    luck = -scene.sheet(who).luck_modifier
    shown = yield Roll("disapproval", who, dice, "disapproval", modifier=luck)
    arithmetic = scene.secret(f": {dice.name} {summed(shown, luck)}", who)
    anger = Span(" meets with disapproval", "bad")
    yield say(scene.name(who), anger, arithmetic, ".", joins=True)
    if text := scene.look_up("disapproval", shown + luck):
        yield say(Span(text, "note"), gm=True, joins=True)


CLERIC_DC = 12
# For each alignment, the dice healed when the check reaches each of these totals.
_HEALING_TOTALS = (CLERIC_DC, 14, 20, 22)
_HEALING_DICE = {
    "same": (2, 3, 4, 5),
    "adjacent": (1, 2, 3, 4),
    "opposed": (1, 1, 2, 3),
}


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


def _check_patient(scene: Scene[UmericaSheet], who: str) -> None:
    scene.must_fight(who)
    name = scene[who].short_name
    if scene.sheet(who).vehicle:
        raise Refusal(f"{name} is a vehicle: heal mends it")
    if scene[who].status == "dead":
        raise Refusal(f"{name} is dead and cannot be healed: body may find them alive")


def _lay_on_hands(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    who = args["who"]
    patient = args["target"]
    _must_be_cleric(scene, who)
    _check_patient(scene, patient)
    working = Working(
        name="laying on hands",
        done="lays on hands",
        failed="fails to lay on hands",
        dc=CLERIC_DC,
    )
    check = yield from spell_check(scene, who, working, args)
    yield Fact(kind="cast", who=who, what="lay on hands")
    if not check.succeeded:
        return
    align = args.get("align", "same")
    dice = _healing_dice(scene.sheet(patient), check.total, align)
    healed = yield Roll("heal", who, dice, "healing")
    rolled = f"Healing {dice.name}, {align} alignment: {healed}."
    secret = scene.is_secret(who) or scene.is_secret(patient) or scene[who].hidden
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
    answers={**SPELL_CHECK_ANSWERS, "heal": "the dice healed"},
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
    working = Working(
        name="turning",
        done="turns the unholy",
        failed="fails to turn the unholy",
        dc=CLERIC_DC,
        bonuses=(Term(scene.sheet(who).luck_modifier, "Luck modifier"),),
    )
    check = yield from spell_check(scene, who, working, args)
    yield Fact(kind="cast", who=who, what="turn unholy")
    if not check.succeeded:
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
    answers={**SPELL_CHECK_ANSWERS, "save": "a target's d20", **SAVE_BONUS},
    example="turn Abbot",
    seat="turn",
    spends_action=True,
)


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


def _learn(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    given = fields_given(args)
    for who in args["targets"]:
        spells = scene.sheet(who).spells
        old = find(spells, args["name"])
        spell = Spell.model_validate(dict(old) | given if old else given)
        yield Changed(who=who, fields={"spells": put(spells, spell)})
        numbers = ", ".join([f"level {spell.level}", *spell.traits()])
        knows = f" knows {spell.name} ({numbers})."
        yield say(scene.name(who), knows, gm=scene[who].side != "party", joins=True)


SPELL = CommandSpec(
    "spell",
    "Give or change a spell",
    params=(
        TARGETS,
        word("name", "a new name, or one of theirs to change"),
        Param("level", "1 if left out", between(1, HIGHEST_SPELL_LEVEL), first=True),
        Param("damage", "dice, such as 3d6", or_none(read_dice), first=True),
        SAVE_KIND,
        flag("half", "a successful save takes half, instead of none"),
        number("bonus", "added to its spell checks"),
        DAMAGE_TYPE,
        CATCHES,
        flag("lost", "the spell is lost until the next rest"),
    ),
    rule=_learn,
    edits=True,
    example="spell Meg blaze level=2 damage=3d6 save=reflex half",
)


def _forget(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    who = args["who"]
    spells = scene.sheet(who).spells
    spell = need(spells, args["spell"], scene[who].short_name)
    left = tuple(other for other in spells if other is not spell)
    yield Changed(who=who, fields={"spells": left})
    is_foe = scene[who].side != "party"
    yield say(scene.name(who), f" forgets {spell.name}.", gm=is_foe)


FORGET = CommandSpec(
    "forget",
    "Take a spell off the sheet",
    params=(WHO, _KNOWN_SPELL),
    rule=_forget,
    edits=True,
    example="forget Meg spark",
)


_SHORT_KEYS = {"str": "burn_str", "agi": "burn_agi", "sta": "burn_sta"}


def _spellburn_tip(spell: Spell, *, can_burn: bool) -> str:
    if not can_burn:
        return ""
    if spell.lost:
        price = plural(spell.level, "point")
        return f"lost: burning {price} casts it, as in sta {spell.level}"
    return "sta 2, agi 1 or str 3 spellburns"


def _spell_move(who: Combatant, spell: Spell) -> Move:
    can_burn = sheet_of(who).caster == "wizard"
    return Move(
        name=spell.name,
        verb="cast",
        args={"who": who.label, "spell": spell.name},
        detail=", ".join([f"{spell.dc}+", *spell.traits()]),
        aim="enemies" if spell.damage or spell.save else "",
        spent=spell.lost,
        tip=_spellburn_tip(spell, can_burn=can_burn),
        short_keys=_SHORT_KEYS if can_burn else {},
    )


def _cleric_moves(who: Combatant) -> list[Move]:
    own = {"who": who.label}
    return [
        Move(
            name="lay on hands",
            verb="lay",
            args=own,
            detail=f"{CLERIC_DC}+",
            aim="ally",
            tip="adjacent or opposed, for another alignment",
        ),
        Move(
            name="turn unholy",
            verb="turn",
            args=own,
            detail=f"{CLERIC_DC}+",
            tip="name any who must save against it",
        ),
    ]


def _magic_moves(who: Combatant) -> list[Move]:
    """A caster's menu. A lost spell stays listed, so that no number changes."""
    sheet = sheet_of(who)
    if not sheet.caster:
        return []
    spells = [_spell_move(who, spell) for spell in sheet.spells]
    return _cleric_moves(who) + spells if sheet.caster == "cleric" else spells


_MAGIC = Menu(
    help="Cast, lay on hands or turn",
    moves=_magic_moves,
    lacking="has nothing to cast: it takes a Caster on the sheet, and a spell",
)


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


def _cast(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    """Casts a spell: spellburn, the spell check, and on a success damage and saves."""
    who = args["who"]
    _check_caster(scene, who, args)
    spell = need(scene.sheet(who).spells, args["spell"], scene[who].short_name)
    burn = yield from _spellburn(scene, who, spell, args)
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

        def saving(target: str) -> Rule[Save]:
            kind = spell.save or ""
            return make_save(
                scene, target, kind, check.total, by_name=True, forced_by=who
            )

        saves = saving if spell.save else None
        yield from harm_each(scene, who, args["targets"], spell, amount, saves)


def _check_burn(scene: Scene[UmericaSheet], who: str, key: str, points: int) -> None:
    sheet = scene.sheet(who)
    name = scene[who].short_name
    ability = _ABILITIES[key]
    if sheet.caster != "wizard":
        raise Refusal(f"only a wizard can spellburn: leave {key}= out")
    must_have_score(scene, who, ability)
    score = sheet.score(ability)
    if points > score:
        raise Refusal(
            f"{name} has {score} {ability.title()}: give {key}={score} at most"
        )


def _spellburn(
    scene: Scene[UmericaSheet], who: str, spell: Spell, args: Args
) -> Rule[Term]:
    """Drains the points that a wizard burns, and returns their bonus of +1 each.

    A lost spell costs its level in points, which add nothing. Burning 3 points on a
    lost spell of level 2 gives +1.
    """
    burns = {key: args[key] for key in _ABILITIES if args.get(key)}
    for key, points in burns.items():
        _check_burn(scene, who, key, points)
    price = spell.level if spell.lost else 0
    if sum(burns.values()) < price:
        raise Refusal(
            f"{scene[who].short_name} has lost {spell.name} until a rest: burning "
            f"{plural(price, 'point')} casts it, as in burn_sta={price}"
        )
    for key, points in burns.items():
        ability = _ABILITIES[key]
        yield from lower_ability(scene, who, ability, points, "burns")
        yield Fact(kind="spent", who=who, what=ability.title(), amount=points)
    return Term(sum(burns.values()) - price, "spellburn")


def _wizard_fails(
    scene: Scene[UmericaSheet], who: str, spell: Spell, check: SpellCheck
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
    scene: Scene[UmericaSheet], who: str, spell: Spell, check: SpellCheck, args: Args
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
        **SPELL_CHECK_ANSWERS,
        "dice": "the damage, or other dice for it",
        "dmg": "the damage dice",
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
