"""A cleric's two powers: laying on hands, and turning the unholy."""

from bisect import bisect_right
from dataclasses import replace

from tracker.core.asks import Roll
from tracker.core.commands import LIVING, OWN_WHO, Args, CommandSpec, Param, word
from tracker.core.dice import Dice
from tracker.core.effect_keys import SAVE_BONUS
from tracker.core.errors import Refusal
from tracker.core.events import Fact
from tracker.core.modifiers import Term, known
from tracker.core.saving_throws import tell_saves
from tracker.core.scene import Rule, Scene
from tracker.core.text import Span, say
from tracker.rules.umerica.abilities import must_be_conscious
from tracker.rules.umerica.health import heal_hit_points
from tracker.rules.umerica.options import MOD, SHIFT
from tracker.rules.umerica.saves import make_save
from tracker.rules.umerica.sheet import UmericaSheet
from tracker.rules.umerica.spell_check import SPELL_CHECK_ANSWERS, Working, spell_check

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
