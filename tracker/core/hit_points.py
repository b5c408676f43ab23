"""Hit points and temporary hit points, for any game that has them."""

from typing import Any, NamedTuple

from tracker.core.commands import Param
from tracker.core.events import Changed, fact
from tracker.core.scene import Rule, Scene
from tracker.core.state import Sheet, Status
from tracker.core.text import Sentence, Span, say
from tracker.core.values import Count, between

TEMP_HP = Param("temp_hp", "lost first, and never healed", between(0), label="Temp HP")


class HitPointSheet(Sheet):
    """Out at 0 hit points, unless a game overrides `status`."""

    hp: Count
    max_hp: Count
    temp_hp: Count = 0

    @property
    def status(self) -> Status:
        return "ok" if self.hp else "out"

    @property
    def health(self) -> tuple[int, int]:
        return self.hp, self.max_hp


class Loss(NamedTuple):
    """What damage leaves."""

    hp: int
    temp_hp: int
    left_over: int  # the damage past 0 hit points


def loss_of(hp: int, temp_hp: int, amount: int) -> Loss:
    through = max(0, amount - temp_hp)
    return Loss(
        hp=max(0, hp - through),
        temp_hp=max(0, temp_hp - amount),
        left_over=max(0, through - hp),
    )


def loss_words(hp: int, temp_hp: int, amount: int) -> str:
    """Such as `9→5 hp`, or `9→7 hp, 2→0 temporary`."""
    loss = loss_of(hp, temp_hp, amount)
    temporary = f", {temp_hp}→{loss.temp_hp} temporary" if temp_hp else ""
    return f"{hp}→{loss.hp} hp{temporary}"


def tell_damage(scene: Scene[Any], who: str, amount: int, by: str = "") -> Sentence:
    """What `who` is about to take, on any sheet with `hp` and `temp_hp`."""
    sheet = scene.sheet(who)
    return say(
        scene.name(who),
        " takes ",
        scene.secret(f"{amount} ", who),
        "damage",
        scene.secret(f": {loss_words(sheet.hp, sheet.temp_hp, amount)}", who),
        ".",
        joins=bool(by),
    )


def take_damage(scene: Scene[Any], who: str, amount: int, by: str = "") -> Rule[None]:
    """A whole `RuleSystem.damage` for a `HitPointSheet`."""
    sheet: HitPointSheet = scene.sheet(who)
    loss = loss_of(sheet.hp, sheet.temp_hp, amount)
    yield lambda: tell_damage(scene, who, amount, by)
    if not amount:
        return
    yield fact(kind="damage", who=who, by=by, amount=amount)
    yield Changed(who=who, fields={"hp": loss.hp, "temp_hp": loss.temp_hp})
    if sheet.hp and not loss.hp:
        yield fact(kind="down", who=who, by=by)
        yield lambda: say(
            scene.name(who),
            Span(f" is {scene[who].status}", "bad"),
            scene.secret(f", with {loss.left_over} damage left over", who),
            ".",
            joins=True,
        )


def regain(scene: Scene[Any], who: str, amount: int) -> Rule[None]:
    """A whole `RuleSystem.heal` for a `HitPointSheet`. It stops at the maximum."""
    sheet: HitPointSheet = scene.sheet(who)
    hp = max(sheet.hp, min(sheet.max_hp, sheet.hp + amount))
    yield Changed(who=who, fields={"hp": hp})
    yield lambda: say(
        scene.name(who),
        " heals",
        scene.secret(f" {hp - sheet.hp}: {sheet.hp}→{hp} hp", who),
        ".",
    )
