"""The roll behind every spell, laying on of hands and turning; and disapproval."""

from typing import NamedTuple

from tracker.core.asks import Roll
from tracker.core.combat import spend_action
from tracker.core.commands import Args
from tracker.core.dice import Dice, die
from tracker.core.events import Changed
from tracker.core.limits import MAX_NUMBER
from tracker.core.modifiers import Term, bonus, known, terms, total, worked
from tracker.core.scene import Rule, Scene
from tracker.core.state import Combatant, State
from tracker.core.text import Sentence, Span, say, summed
from tracker.rules.umerica.abilities import drain_terms
from tracker.rules.umerica.armor import burden
from tracker.rules.umerica.dice_chain import shifted
from tracker.rules.umerica.luck import (
    LUCK_ANSWERS,
    Burn,
    Need,
    burn_luck,
    burn_phrase,
    tell_offer,
)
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
