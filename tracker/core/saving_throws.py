"""Part of the d20 kit: saves, which are a d20 against a difficulty class (DC).

`roll_save` and `tell_save` make and report one. `save_each` is the body of a command in
which several targets save against the same damage.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from tracker.core.amounts import read_amount, roll_amount
from tracker.core.asks import Roll
from tracker.core.blows import Landing
from tracker.core.commands import Args, Param, flag, word
from tracker.core.dice import die
from tracker.core.effect_keys import SAVE_BONUS, dice_terms
from tracker.core.errors import Refusal
from tracker.core.modifiers import Term, known, terms, total, worked
from tracker.core.resistance import deal
from tracker.core.scene import Rule, Scene
from tracker.core.state import State
from tracker.core.text import Line, Sentence, Span, say
from tracker.core.values import or_none, read_number

D20 = die(20)

# Arguments and answers for a command that calls `save_each`.
DC = word("dc", "the number to reach", read_number, seat="any", label="DC")
SAVE_DAMAGE = word(
    "damage", "damage on a failed save: a number or dice", read_amount, required=False
)
HALF = flag("half", "a successful save takes half the damage, instead of none")
ARMORED = flag("armored", "armor reduces the damage")
SAVE_ANSWERS = {"dmg": "the damage dice", "save": "the d20", **SAVE_BONUS}
# The `dc=` of a power, or of an effect that a save ends.
SAVE_DC = Param(
    "dc", "the number that the save must reach", or_none(read_number), label="DC"
)


class Save(NamedTuple):
    """A save that has been rolled."""

    who: str
    what: str  # such as "a Reflex save"
    dc: int
    face: int
    bonuses: tuple[int | Term, ...]
    forced_by: str = ""  # who set the DC, which is secret if their numbers are
    verdict: bool | None = None  # whether it passed, if reaching the DC does not say

    @property
    def total(self) -> int:
        return total(self.face, *self.bonuses)

    @property
    def passed(self) -> bool:
        return self.total >= self.dc if self.verdict is None else self.verdict


class SavingGame(ABC):
    """A second base for a game, which gives it powers and effects that a save ends."""

    save_kind: ClassVar[Param]  # reads the `save=` of a power or an effect
    save_answers: ClassVar[Mapping[str, str]]  # what `saving_throw` may ask for

    @abstractmethod
    def saving_throw(
        self,
        scene: Scene[Any],
        who: str,
        kind: str,
        dc: int | None,
        forced_by: str = "",
    ) -> Rule[Save]:
        """Rolls and logs one save. `dc` is None only where `needs_dc` is false."""

    def needs_dc(self, state: State, kind: str) -> bool:
        return True

    def damage_from(
        self, scene: Scene[Any], who: str, amount: int, by: str
    ) -> Rule[None]:
        """The game's `damage`. Override it to credit the damage to `by`."""
        return scene.system.damage(scene, who, amount)

    def damage_bonus(self, scene: Scene[Any], who: str) -> Rule[Term]:
        """What `who` adds to the damage of a power once it is rolled, such as Luck."""
        yield from ()
        return Term(0)

    def concentration_dc(self, scene: Scene[Any], amount: int) -> int | None:
        """The DC to keep concentrating after `amount` of damage, if there is one."""
        return None


def saving_game(scene: Scene[Any]) -> SavingGame:
    if not isinstance(scene.system, SavingGame):
        raise Refusal(f"{scene.system.title} has no saving throws")
    return scene.system


def must_have_dc(scene: Scene[Any], kind: object, dc: object) -> None:
    if kind and dc is None and saving_game(scene).needs_dc(scene.state, str(kind)):
        raise Refusal(f"a save needs a DC, as in save={kind} dc=13")


def roll_save(
    scene: Scene[Any],
    who: str,
    dc: int,
    bonuses: Sequence[int | Term] = (),
    *,
    what: str = "a save",
) -> Rule[Save]:
    """Rolls a d20 plus `bonuses` and the `saves` of any effects."""
    rolled = yield from dice_terms(scene[who], "saves")
    added = (*bonuses, *rolled, *terms(scene[who], "saves"))
    face = yield Roll("save", who, D20, what, known(*added), f"DC {dc}", terms=added)
    return Save(who=who, what=what, dc=dc, face=face, bonuses=added)


def verdict(passed: bool, good: str, bad: str = "fails") -> Span:
    """The word for a roll's outcome, styled as good or bad: " passes" or " fails"."""
    return Span(f" {good}", "good") if passed else Span(f" {bad}", "bad")


def tell_save(
    scene: Scene[Any], save: Save, working: Line = (), goal: str = "", after: Line = ()
) -> Sentence:
    """The sentence for a save, which ends with `after`.

    `working` and `goal` replace the usual sum and DC.
    """
    secret = scene.is_secret(save.who)
    dc_is_secret = scene.is_secret(save.who, save.forced_by or save.who)
    return say(
        scene.name(save.who),
        verdict(save.passed, "makes"),
        f" {save.what}",
        Span(": ", gm=secret),
        *(working or worked(save.face, *save.bonuses, gm=secret)),
        Span(f" vs {goal or f'DC {save.dc}'}", gm=dc_is_secret),
        *after,
        ".",
    )


def tell_saves(scene: Scene[Any], saves: Sequence[Save]) -> Rule[None]:
    """Sums up two or more saves in one line, which leaves hidden combatants out."""
    seen = [save for save in saves if not scene[save.who].hidden]
    if len(seen) < 2:
        return
    failed = [save.who for save in seen if not save.passed]
    tally = Span(f"{len(seen) - len(failed)} of {len(seen)} save", "strong")
    yield say(tally, "; failed: " if failed else "", *scene.names(failed), ".")


def after_save(amount: int, save: Save, *, half: bool) -> int:
    """The damage taken: all of it on a failure, and half or none on a success."""
    if not save.passed:
        return amount
    return amount // 2 if half else 0


def save_each(
    scene: Scene[Any], args: Args, make_save: Callable[[str], Rule[Save]], land: Landing
) -> Rule[None]:
    """Rolls the damage once. Each target then saves, and takes what is left.

    With `armored`, the damage goes to `land` and not to `deal`.
    """
    amount = 0
    if "damage" in args:
        amount = yield from roll_amount(args["damage"], "dmg", what="damage")
    elif args.get("half") or args.get("armored") or args.get("type"):
        raise Refusal("half, armored and type describe damage: give damage= too")
    how = {"type": args.get("type"), "magic": args.get("magic")}
    hurt = land if args.get("armored") else deal
    saves = []
    for who in args["targets"]:
        scene.must_reach(who)
        save = yield from make_save(who)
        saves.append(save)
        if taken := after_save(amount, save, half=args.get("half", False)):
            yield from hurt(scene, who, taken, how)
    yield from tell_saves(scene, saves)
