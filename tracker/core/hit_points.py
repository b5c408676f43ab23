"""Part of the d20 kit: hit points and temporary hit points.

Subclass `HitPointSheet`, list `HP` in the game's `fields`, and call `first_hit_points`
from `new_sheet`. `take_damage` and `regain` are then the game's `damage` and `heal`.
"""

from typing import Any, NamedTuple

from tracker.core.amounts import roll_dice
from tracker.core.commands import Args, Param
from tracker.core.dice import parse_dice
from tracker.core.errors import BadField, Refusal
from tracker.core.events import Changed, Fact
from tracker.core.scene import Rule, Scene
from tracker.core.state import Sheet, Status
from tracker.core.text import Line, Sentence, Span, line, say
from tracker.core.values import Count, between, read_dice
from tracker.core.views import bar, health_style

HP = Param(
    "hp",
    "hit points: a number or dice",
    read_dice,
    required=True,
    label="HP",
    first=True,
    changed_by="heal or damage",
)
MAX_HP = Param("max_hp", "full hit points", between(1), label="Full HP")
HP_ANSWER = {"hp": "hit points, when they are dice"}
TEMP_HP = Param(
    "temp_hp",
    "temporary hit points: lost first, and never healed",
    between(0),
    label="Temp HP",
)
_LONGEST_BAR = 5
_SHORTEST_BAR = 2


class HitPointSheet(Sheet):
    """A sheet that is out at 0 hit points, unless a game overrides `status`."""

    hp: Count
    max_hp: Count
    temp_hp: Count = 0

    @property
    def status(self) -> Status:
        return "ok" if self.hp else "out"

    @property
    def health(self) -> tuple[int, int]:
        return self.hp, self.max_hp


def hit_points_cell(hp: int, max_hp: int, width: int = 13) -> Line:
    """A health bar and `5/9`. The bar shrinks or goes if the numbers need the room."""
    numbers = f" {hp:>2}/{max_hp}"
    room = min(_LONGEST_BAR, width - len(f" {max_hp}/{max_hp}"))
    if room < _SHORTEST_BAR:
        return line(Span(numbers.lstrip(), health_style(hp, max_hp)))
    return line(*bar(hp, max_hp, room), numbers)


def _rolled(who: str, given: object) -> Rule[int]:
    hp = yield from roll_dice("hp", who, str(given), "hit points", automatic=True)
    if parse_dice(str(given)).sides:
        return max(1, hp)
    if hp < 0:
        raise BadField("hp", "hp cannot be negative")
    return hp


def _check_not_above(hp: int, max_hp: int) -> None:
    if hp > max_hp:
        raise BadField("hp", f"hp={hp} is above max_hp={max_hp}")


def first_hit_points(who: str, given: Args) -> Rule[dict[str, int]]:
    """`hp` and `max_hp` for a new sheet. Dice are rolled."""
    if given.get("hp") is None:
        raise Refusal("hp is required, such as hp=8 or hp=2d6")
    hp = yield from _rolled(who, given["hp"])
    if not hp and "max_hp" not in given:
        raise BadField("hp", "hp must be at least 1, unless max_hp is given too")
    max_hp = given.get("max_hp", hp)
    if not isinstance(max_hp, int):
        raise BadField("max_hp", "max_hp must be a whole number")
    if not parse_dice(str(given["hp"])).sides:
        _check_not_above(hp, max_hp)
    return {"hp": min(hp, max_hp), "max_hp": max_hp}


def hit_points_of_a_copy(hit_dice: str | None, max_hp: int) -> dict[str, Any]:
    """The hit point fields for the library, so that each copy rolls `hit_dice`.

    A `max_hp` that the dice cannot give is the GM's own choice, so every copy gets it.
    """
    if hit_dice:
        dice = parse_dice(hit_dice)
        low = max(1, dice.lowest + dice.modifier)
        if low <= max_hp <= max(1, dice.highest + dice.modifier):
            return {"hp": hit_dice}
        return {"hp": max_hp, "hit_dice": hit_dice}
    return {"hp": max_hp}


def edited_hit_points(scene: Scene[Any], who: str, given: Args) -> Rule[dict[str, int]]:
    """The changes that `set` makes when it is given `hp` or `max_hp`."""
    sheet = scene.sheet(who)
    if "hp" in given:
        hp = yield from _rolled(who, given["hp"])
        max_hp = given.get("max_hp", max(sheet.max_hp, hp))
        _check_not_above(hp, max_hp)
        return {"hp": hp, "max_hp": max_hp}
    if "max_hp" in given:
        return {"hp": min(sheet.hp, given["max_hp"])}
    return {}


class Loss(NamedTuple):
    """The hit points that remain after some damage."""

    hp: int
    temp_hp: int
    left_over: int  # the damage past 0 hit points


def loss_of(hp: int, temp_hp: int, amount: int) -> Loss:
    """Takes `amount` off the temporary hit points first, and then off the real ones."""
    absorbed = min(amount, temp_hp)
    lost = min(amount - absorbed, hp)
    return Loss(hp - lost, temp_hp - absorbed, left_over=amount - absorbed - lost)


def tell_damage(scene: Scene[Any], who: str, amount: int, by: str = "") -> Sentence:
    """Words a loss before it is applied: `Meg takes 4 damage: 9→5 hp.`"""
    sheet = scene.sheet(who)
    loss = loss_of(sheet.hp, sheet.temp_hp, amount)
    temporary = f", {sheet.temp_hp}→{loss.temp_hp} temporary" if sheet.temp_hp else ""
    change = scene.secret(f": {sheet.hp}→{loss.hp} hp{temporary}", who)
    taken = (" takes ", scene.secret(f"{amount} ", who), "damage")
    return say(scene.name(who), *taken, change, ".", joins=bool(by))


def take_damage(
    scene: Scene[Any], who: str, amount: int, by: str = "", **fields: Any
) -> Rule[None]:
    """A whole `RuleSystem.damage` for a `HitPointSheet`. `fields` change with it."""
    sheet: HitPointSheet = scene.sheet(who)
    loss = loss_of(sheet.hp, sheet.temp_hp, amount)
    yield lambda: tell_damage(scene, who, amount, by)
    if not amount:
        return
    yield Fact(kind="damage", who=who, by=by, amount=amount)
    yield Changed(who=who, fields={"hp": loss.hp, "temp_hp": loss.temp_hp, **fields})
    if sheet.status == "ok" != scene[who].status:
        yield Fact(kind="down", who=who, by=by)
        yield lambda: say(
            scene.name(who),
            Span(f" is {scene[who].status}", "bad"),
            scene.secret(f", with {loss.left_over} damage left over", who),
            ".",
            joins=True,
        )


def regain(scene: Scene[Any], who: str, amount: int) -> Rule[None]:
    """A whole `RuleSystem.heal` for a `HitPointSheet`. Healing stops at `max_hp`."""
    sheet: HitPointSheet = scene.sheet(who)
    hp = max(sheet.hp, min(sheet.max_hp, sheet.hp + amount))
    yield Changed(who=who, fields={"hp": hp})
    yield lambda: say(
        scene.name(who),
        " heals",
        scene.secret(f" {hp - sheet.hp}: {sheet.hp}→{hp} hp", who),
        ".",
    )
