"""Checks and saving throws, which Luck can turn.

A check of a skill or an ability is a d20 plus modifiers against a DC, and a save adds
Fortitude, Reflex or Will. A Luck check with no DC is a d20 at or under the Luck score.
"""

from dataclasses import replace

from tracker.core.asks import Roll
from tracker.core.commands import LIVING, Args, CommandSpec, flag, number, word
from tracker.core.dice import die
from tracker.core.effect_keys import SAVE_BONUS
from tracker.core.errors import Refusal
from tracker.core.modifiers import Term, known, terms, total, worked
from tracker.core.resistance import DAMAGE_TYPE
from tracker.core.saving_throws import (
    ARMORED,
    DC,
    HALF,
    SAVE_ANSWERS,
    SAVE_DAMAGE,
    Save,
    roll_save,
    save_each,
    tell_save,
    verdict,
)
from tracker.core.scene import Rule, Scene
from tracker.core.text import Sentence, Span, say
from tracker.rules.umerica.abilities import save_bonuses, short_ability
from tracker.rules.umerica.armor import burden
from tracker.rules.umerica.blow import SOAK_ANSWERS, strike
from tracker.rules.umerica.dice_chain import shifted
from tracker.rules.umerica.items import SAVE_KINDS
from tracker.rules.umerica.luck import (
    LUCK_ANSWERS,
    Burn,
    Need,
    burn_luck,
    burn_phrase,
    tell_offer,
)
from tracker.rules.umerica.options import MOD, SAVE_KIND, SHIFT, STANDING, shift_words
from tracker.rules.umerica.sheet import ABILITIES, UmericaSheet, ability_modifier

NATURAL_ONE = "Luck does not change a natural 1"
_LUCK = "luck"

_SCORES = {word: name for name in (*ABILITIES, _LUCK) for word in (name, name[:3])}
_SCORES |= {"lck": _LUCK, "ag": "agility"}
# The checks that take the armor's penalty. "" stands for any skill.
_HINDERED = ("", "strength", "agility")


def tell_table_result(
    scene: Scene[UmericaSheet], table: str, result: int
) -> Rule[bool]:
    """Logs a result from one of the GM's roll tables. Returns whether it has one."""
    if text := scene.look_up(table, result):
        yield say(Span(text, "note"), gm=True, joins=True)
    return bool(text)


def check_sentence(
    scene: Scene[UmericaSheet],
    roll: Roll,
    face: int,
    burn: Burn,
    args: Args,
    *deed: str | Span,
) -> Sentence:
    """A check in words: `Meg passes a climb check: 9+1 = 10 vs DC 10.`"""
    secret = scene.is_secret(roll.who)
    return say(
        scene.name(roll.who),
        *deed,
        *burn_phrase(scene, burn),
        Span(f"{shift_words(roll.dice.highest, args)}: ", gm=secret),
        *worked(face, *roll.terms, burn.term, gm=secret),
        Span(f" vs {roll.goal}" if roll.goal else "", gm=secret),
        ".",
    )


def _ability(args: Args) -> str:
    """The ability that a check names ("strength" for `str`), or "" for a skill."""
    return _SCORES.get(args.get("name", "").casefold(), "")


def _modifier(sheet: UmericaSheet, ability: str) -> tuple[Term, ...]:
    if ability == _LUCK:
        return (Term(sheet.luck_modifier, "Luck modifier"),)
    if ability and sheet.full_score(ability):
        return (Term(ability_modifier(sheet.score(ability)), short_ability(ability)),)
    return ()


def _adjustments(scene: Scene[UmericaSheet], who: str, args: Args) -> tuple[Term, ...]:
    return Term(args.get("mod", 0), "mod"), *terms(scene[who], "checks")


def _roll_under_luck(scene: Scene[UmericaSheet], who: str, args: Args) -> Rule[None]:
    """Passes at or under Luck. With Luck 9 and `mod=+2`, 11 or less passes."""
    luck = scene.sheet(who).luck
    added = _adjustments(scene, who, args)
    sides = shifted(20, args.get("shift", 0))
    goal = f"{known(luck, *added)} or less"
    face = yield Roll("roll", who, die(sides), "a Luck check", goal=goal)
    secret = scene.is_secret(who)
    yield say(
        scene.name(who),
        verdict(face <= total(luck, *added), "passes"),
        " a Luck check",
        Span(f"{shift_words(sides, args)}: {face} vs Luck ", gm=secret),
        *worked(luck, *added, gm=secret),
        ".",
    )


def _luck_checks(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    """Rolls under Luck for each target, and leaves out any who have no Luck score."""
    targets = args["targets"]
    luckless = [who for who in targets if not scene.sheet(who).max_luck]
    if luckless == targets:
        raise Refusal(
            f"{scene[targets[0]].short_name} has no Luck to roll under: "
            "set luck= first, or give dc="
        )
    for who in targets:
        if who not in luckless:
            yield from _roll_under_luck(scene, who, args)
    if luckless:
        yield say("No Luck score: ", *scene.names(luckless), ".", gm=True, joins=True)


def _check_one(scene: Scene[UmericaSheet], who: str, args: Args) -> Rule[None]:
    ability = _ability(args)
    what = "a check"
    if name := ability.title() or args.get("name"):
        what = f"{'an' if ability.startswith(('a', 'i')) else 'a'} {name} check"
    dc = args.get("dc")
    goal = "" if dc is None else f"DC {dc}"
    bonuses = (*_modifier(scene.sheet(who), ability), *_adjustments(scene, who, args))
    if ability in _HINDERED and not args.get("no_penalty"):
        penalty = burden(scene.state, scene.sheet(who)).check_penalty
        bonuses += (Term(penalty, "armor"),)
    dice = die(shifted(20, args.get("shift", 0)))
    roll = Roll("roll", who, dice, what, known(*bonuses), goal, terms=bonuses)
    face = yield roll

    # With no DC the GM judges the total, so any Luck may help.
    short_by = 0 if dc is None else dc - total(face, *bonuses)
    need = Need(who, short_by, "pass")
    burn = Burn(need)
    if dc is None or short_by > 0:
        burn = yield from burn_luck(scene, need)

    outcome = " rolls" if dc is None else verdict(burn.lift >= short_by, "passes")
    yield check_sentence(scene, roll, face, burn, args, outcome, f" {what}")
    yield from tell_offer(scene, burn)


def _check(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    for who in args["targets"]:
        scene.must_stand(who)
    if _ability(args) == _LUCK and args.get("dc") is None:
        yield from _luck_checks(scene, args)
        return
    for who in args["targets"]:
        yield from _check_one(scene, who, args)


CHECK = CommandSpec(
    "check",
    "Roll a skill, ability or Luck check",
    params=(
        replace(STANDING, seat="own"),
        word("name", "a skill, an ability or luck", required=False, seat="any"),
        number("dc", "the DC to reach", seat="any", label="DC"),
        MOD,
        SHIFT,
        flag(
            "no_penalty", "armor does not hinder it", seat="any", label="Ignore armor"
        ),
    ),
    rule=_check,
    answers={"roll": "the d20", **LUCK_ANSWERS},
    example="check Meg climb dc=10 mod=+1",
    key="t",
    key_number="dc",
    see_also={"save": "for a saving throw"},
    seat="always",
)


SAVE_ROLLS = {"save": "the d20", **SAVE_BONUS, **LUCK_ANSWERS}


def make_save(
    scene: Scene[UmericaSheet],
    who: str,
    kind: str,
    dc: int | None,
    forced_by: str = "",
    *,
    mod: int = 0,
    by_name: bool = False,
) -> Rule[Save]:
    """Rolls and logs one save, which Luck may turn.

    With `by_name`, only an answer that names the saver burns their Luck, because a bare
    `luck=` belongs to the attacker or the caster.
    """
    bonuses = (*save_bonuses(scene.sheet(who), kind), Term(mod, "mod"))
    what = f"a {kind.title()} save"
    save = yield from roll_save(scene, who, dc or 0, bonuses, what=what)
    need = Need(who, save.dc - save.total, "save", by_name=by_name)
    burn = Burn(need) if save.passed else (yield from burn_luck(scene, need))
    save = save._replace(bonuses=(*save.bonuses, burn.term), forced_by=forced_by)
    yield lambda: tell_save(scene, save, after=burn_phrase(scene, burn))
    yield from tell_offer(scene, burn)
    return save


def _save(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    def saving(who: str) -> Rule[Save]:
        return make_save(scene, who, args["kind"], args["dc"], mod=args.get("mod", 0))

    return save_each(scene, args, saving, strike)


SAVE = CommandSpec(
    "save",
    "Roll saves, with any damage",
    params=(
        replace(LIVING, seat="own"),
        word("kind", SAVE_KIND.help, choices=SAVE_KINDS, seat="any", label="Save"),
        DC,
        SAVE_DAMAGE,
        HALF,
        ARMORED,
        MOD,
        DAMAGE_TYPE,
    ),
    rule=_save,
    answers={**SAVE_ANSWERS, **SOAK_ANSWERS, **SAVE_ROLLS},
    example="save Mutant ref 12 damage=2d6 half",
    key="v",
    see_also={"check": "for a skill", "drain": "to drain a score"},
    seat="always",
    seat_help="A saving throw",
)
