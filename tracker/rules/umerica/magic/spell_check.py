"""The roll behind every spell, laying on of hands and turning."""

from typing import NamedTuple

from tracker.core.asks import Roll
from tracker.core.combat import spend_action
from tracker.core.commands import Args
from tracker.core.dice import die
from tracker.core.modifiers import Term, bonus, known, terms, total, worked
from tracker.core.scene import Rule, Scene
from tracker.core.state import Combatant, State
from tracker.core.text import Sentence, Span, say
from tracker.rules.umerica.abilities import drain_terms
from tracker.rules.umerica.actions import action_die
from tracker.rules.umerica.armor.numbers import burden
from tracker.rules.umerica.chain import shifted
from tracker.rules.umerica.luck import (
    LUCK_ANSWERS,
    Burn,
    Need,
    burn_luck,
    burned,
    tell_offer,
)
from tracker.rules.umerica.magic import disapproval
from tracker.rules.umerica.sheet import UmericaSheet, sheet_of

SPELL_CHECK_ANSWERS = {
    "roll": "the action die",
    **LUCK_ANSWERS,
    "disapproval": "a cleric's d4s of disapproval",
}


class Working(NamedTuple):
    """What a caster sets out to do."""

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


def standing_bonuses(state: State, who: Combatant) -> tuple[int | Term, ...]:
    """What is added to all of a caster's checks."""
    sheet = sheet_of(who)
    if sheet.caster == "cleric":
        own = drain_terms(sheet, "personality")
    else:
        armor = Term(burden(state, sheet).check_penalty, "armor")
        own = (*drain_terms(sheet, "intelligence"), armor)
    return sheet.spell_check, *own, *terms(who, "checks")


def _why_doomed(sheet: UmericaSheet, face: int) -> str:
    if face == 1:
        return "Luck does not change a natural 1"
    if disapproval.is_incurred(sheet, face):
        return "Luck does not lift disapproval"
    return ""


def spell_check(
    scene: Scene[UmericaSheet], who: str, working: Working, args: Args
) -> Rule[SpellCheck]:
    """Spends an action, rolls, tells the result, and deals with a deity's anger."""
    sheet = scene.sheet(who)
    steps = args.get("shift", 0) + bonus(scene[who], "shift")
    sides = shifted(action_die(scene, who), steps)
    mod = Term(args.get("mod", 0), "mod")
    bonuses = (*standing_bonuses(scene.state, scene[who]), *working.bonuses, mod)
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
    yield _told(scene, who, working, check, burn, shift)
    yield from tell_offer(scene, need, burn)
    if sheet.caster == "cleric" and not succeeded:
        yield from disapproval.after_failure(scene, who, face)
    return check


def _told(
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
        *burned(scene, who, burn),
        Span(f"{shift}: ", gm=secret),
        *worked(check.face, *check.bonuses, gm=secret),
        Span(f" vs {working.dc}", gm=secret),
        ".",
    )
