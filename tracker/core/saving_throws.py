"""A d20 against a difficulty class, for any game that has saves."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from tracker.core.asks import Roll
from tracker.core.dice import Dice, die
from tracker.core.modifiers import Term, known, terms, total, worked
from tracker.core.scene import Rule, Scene
from tracker.core.text import Sentence, Span, say

D20 = die(20)


class Save(NamedTuple):
    who: str
    what: str  # such as "a Reflex save"
    dc: int
    face: int
    bonuses: tuple[int | Term, ...]

    @property
    def total(self) -> int:
        return total(self.face, *self.bonuses)

    @property
    def passed(self) -> bool:
        return self.total >= self.dc

    def plus(self, bonus: int | Term) -> "Save":
        """With something that is added after the roll, such as Luck."""
        return self._replace(bonuses=(*self.bonuses, bonus))


def roll_save(
    scene: Scene[Any],
    who: str,
    dc: int,
    bonuses: Sequence[int | Term] = (),
    *,
    what: str = "a save",
    dice: Dice = D20,
) -> Rule[Save]:
    """Asks for `save`, and adds the `saves` of any effects to `bonuses`."""
    added = (*bonuses, *terms(scene[who], "saves"))
    face = yield Roll("save", who, dice, what, known(*added), f"DC {dc}", terms=added)
    return Save(who=who, what=what, dc=dc, face=face, bonuses=added)


def tell_save(scene: Scene[Any], save: Save) -> Sentence:
    secret = scene.is_secret(save.who)
    return say(
        scene.name(save.who),
        Span(" makes", "good") if save.passed else Span(" fails", "bad"),
        f" {save.what}",
        Span(": ", gm=secret),
        *worked(save.face, *save.bonuses, gm=secret),
        Span(f" vs DC {save.dc}", gm=secret),
        ".",
    )


def tell_saves(scene: Scene[Any], saves: Sequence[Save]) -> Rule[None]:
    """After several saves, one line of who failed. The hidden are left out of it."""
    seen = [save for save in saves if not scene[save.who].hidden]
    if len(seen) < 2:
        return
    failed = [save.who for save in seen if not save.passed]
    tally = Span(f"{len(seen) - len(failed)} of {len(seen)} save", "strong")
    yield say(tally, "; failed: " if failed else "", *scene.names(failed), ".")


def after_save(amount: int, save: Save, *, half: bool) -> int:
    """The damage that is left: all of it on a failure, and else half or none."""
    if not save.passed:
        return amount
    return amount // 2 if half else 0
