"""Saving throws: a d20 plus Fortitude, Reflex or Will, against a DC."""

from dataclasses import replace

from tracker.core.commands import LIVING, Args, CommandSpec, word
from tracker.core.effect_keys import SAVE_BONUS
from tracker.core.modifiers import Term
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
)
from tracker.core.scene import Rule, Scene
from tracker.core.text import Sentence
from tracker.rules.umerica.abilities import save_bonuses
from tracker.rules.umerica.blow import SOAK_ANSWERS, Blow, land_blow
from tracker.rules.umerica.items import SAVE_KINDS
from tracker.rules.umerica.luck import (
    LUCK_ANSWERS,
    Burn,
    Need,
    burn_luck,
    burn_phrase,
    tell_offer,
)
from tracker.rules.umerica.options import MOD
from tracker.rules.umerica.sheet import UmericaSheet

SAVE_ROLLS = {"save": "the d20", **SAVE_BONUS, **LUCK_ANSWERS}


def make_save(
    scene: Scene[UmericaSheet],
    who: str,
    kind: str,
    dc: int,
    *,
    mod: int = 0,
    by_name: bool = False,
    forced_by: str = "",
) -> Rule[Save]:
    """Rolls and logs one save, which Luck may turn.

    With `by_name`, only an answer that names the saver burns their Luck, because a bare
    `luck=` belongs to the attacker or the caster.
    """
    bonuses = (*save_bonuses(scene.sheet(who), kind), Term(mod, "mod"))
    save = yield from roll_save(scene, who, dc, bonuses, what=f"a {kind.title()} save")
    need = Need(who, dc - save.total, "save", by_name=by_name)
    burn = Burn(who)
    if not save.passed:
        burn = yield from burn_luck(scene, need)
        save = save.plus(burn.term)
    yield lambda: _save_sentence(scene, save._replace(forced_by=forced_by), burn)
    yield from tell_offer(scene, need, burn)
    return save


def _save_sentence(scene: Scene[UmericaSheet], save: Save, burn: Burn) -> Sentence:
    sentence = tell_save(scene, save)
    *words, full_stop = sentence.spans
    return sentence._replace(
        spans=(*words, *burn_phrase(scene, save.who, burn), full_stop)
    )


def _save(scene: Scene[UmericaSheet], args: Args) -> Rule[None]:
    def saving(who: str) -> Rule[Save]:
        return make_save(scene, who, args["kind"], args["dc"], mod=args.get("mod", 0))

    def meet_armor(who: str, amount: int, how: Args) -> Rule[int]:
        return land_blow(scene, who, Blow(amount, how))

    return save_each(scene, args, saving, meet_armor)


SAVE = CommandSpec(
    "save",
    "Roll saves, with any damage",
    params=(
        replace(LIVING, seat="own"),
        word(
            "kind",
            "fortitude, reflex or will",
            choices=SAVE_KINDS,
            seat="any",
            label="Save",
        ),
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
