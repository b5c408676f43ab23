"""Part of the d20 kit: powers, which are special attacks such as a breath.

A `SavingGame` subclasses `PoweredSheet`, lists `power_commands` among its
`own_commands`, and adds `power_gear` to its `gear`. The panel, the JSON and the roll to
recharge then need no more code.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from tracker.core.asks import Roll
from tracker.core.combat import spend_action
from tracker.core.commands import (
    LIVING,
    OWN_WHO,
    TARGETS,
    Args,
    CommandSpec,
    Param,
    flag,
    word,
)
from tracker.core.dice import die, parse_dice
from tracker.core.effects import give_effect
from tracker.core.errors import Refusal
from tracker.core.events import Changed
from tracker.core.items import (
    CATCHES,
    ITEM_NAME,
    Item,
    Items,
    args_for,
    fields_given,
    find,
    need,
    put,
    sheet_news,
)
from tracker.core.limits import MAX_COMBATANTS, MAX_NUMBER
from tracker.core.modifiers import total, worked
from tracker.core.resistance import DAMAGE_TYPE, scaled
from tracker.core.saving_throws import (
    HALF,
    SAVE_DC,
    Save,
    after_save,
    must_have_dc,
    saving_game,
    tell_saves,
)
from tracker.core.scene import Rule, Scene
from tracker.core.state import PARTY, Combatant, Sheet, State
from tracker.core.text import Line, Span, line, say
from tracker.core.values import (
    Count,
    DiceText,
    Name,
    Number,
    between,
    checked,
    or_none,
    read_dice,
    read_name,
    read_number,
)
from tracker.core.views import Gear, GearAction, Menu, Move

Caught = Annotated[int, Field(ge=1, le=MAX_COMBATANTS)]


def _read_recharge(text: str) -> int:
    """Reads the least face that recharges: `5`, or as it is printed, `5-6` or `5+`."""
    return read_number(re.sub(r"(?<=[0-9]) ?(\+|[-–] ?6)$", "", text.strip()), 1, 6)


class Power(Item):
    """A special attack. With neither `recharge` nor `uses`, it is always ready."""

    damage: DiceText | None = None
    type: Name | None = None  # the damage type, such as fire
    save: Name | None = None  # the kind of save, such as reflex
    dc: Number | None = None
    half: bool = False  # a successful save takes half, not none
    fail: Name | None = None  # a preset or a label, for a target who does not save
    targets: Caught = 1  # how many the simulator catches in it
    recharge: Annotated[int, checked(_read_recharge)] | None = None  # the least on a d6
    uses: Annotated[int, Field(ge=1, le=MAX_NUMBER)] | None = None  # between rests
    used: Count = 0  # of `uses`
    spent: bool = False  # waits for its `recharge`

    @model_validator(mode="after")
    def _lawful(self) -> Self:
        if not self.save and (self.half or self.dc is not None):
            raise ValueError(f"dc and half describe a save: give {self.name} save= too")
        return self

    @property
    def is_used_up(self) -> bool:
        return self.uses is not None and self.used >= self.uses

    @property
    def is_recharging(self) -> bool:
        return self.spent and self.recharge is not None and not self.is_used_up

    @property
    def ready(self) -> bool:
        return not (self.is_recharging or self.is_used_up)

    @property
    def needs_targets(self) -> bool:
        return bool(self.damage or self.save or self.fail)

    @property
    def why_spent(self) -> str:
        if self.is_used_up:
            return "spent until a rest"
        return f"spent until a d6 shows {self.recharge}+"

    @property
    def save_name(self) -> str:
        return (self.save or "").title()

    def restored(self) -> Self:
        return self.but(used=0, spent=False)

    def traits(self) -> str:
        """What the power does, such as `4d6 fire, Ref 13 for half, recharge 5+`."""
        save = f"{self.save_name} {'save' if self.dc is None else self.dc}"
        save += " for half" if self.half else ""
        save += f" or {self.fail}" if self.fail else ""
        traits = {
            f"{self.damage} {self.type or ''}".rstrip(): self.damage,
            save: self.save,
            f"{self.fail}": self.fail and not self.save,
            f"recharge {self.recharge}+": self.recharge,
            f"{max(0, (self.uses or 0) - self.used)}/{self.uses} uses": self.uses,
        }
        return ", ".join(words for words, holds in traits.items() if holds)


class PoweredSheet(Sheet):
    powers: Items[Power] = ()


def powers_of(who: Combatant) -> tuple[Power, ...]:
    """A combatant's powers, in any game."""
    sheet = who.sheet
    # The simulator asks every turn, and the first test is much the quicker.
    if sheet.__dict__.get("powers") and isinstance(sheet, PoweredSheet):
        return sheet.powers
    return ()


def _change(scene: Scene[Any], who: str, power: Power) -> Changed:
    return Changed(who=who, fields={"powers": put(powers_of(scene[who]), power)})


# Coming back


def roll_recharges(scene: Scene[Any], who: str) -> Rule[None]:
    """Rolls a d6 for each power that waits to recharge, as the bearer's turn starts."""
    for power in powers_of(scene[who]):
        if power.recharge and power.is_recharging:
            what = f"to recharge {power.name}"
            face = yield Roll("recharge", who, die(6), what, goal=str(power.recharge))
            news = Span("does not recharge", "dim")
            if face >= power.recharge:
                news = Span("recharges", "warn")
                yield _change(scene, who, power.but(spent=False))
            yield sheet_news(scene, who, f"'s {power.name} ", news, f": {face}.")


def restore_powers(scene: Scene[Any], who: str) -> Rule[None]:
    """Makes all of a combatant's powers ready again, as a rest does."""
    for power in powers_of(scene[who]):
        if power.used or power.spent:
            yield _change(scene, who, power.restored())
            yield sheet_news(scene, who, f"'s {power.name} returns.")


# Using one


def roll_harm(scene: Scene[Any], who: str, name: str, damage: str) -> Rule[int]:
    """Rolls and logs the damage of a power or a spell, once for all its targets."""
    dice = parse_dice(damage)
    shown, added, lead = max(0, dice.modifier), 0, "Damage "
    if dice.sides:
        shown = yield Roll("dmg", who, dice, f"damage for {name}", dice.modifier)
        added, lead = dice.modifier, f"Damage {dice}: "
    bonus = yield from saving_game(scene).damage_bonus(scene, who)
    secret = scene.is_secret(who) or scene[who].hidden
    yield lambda: say(lead, *worked(shown, added, bonus), ".", gm=secret, joins=True)
    return max(0, total(shown, added, bonus))


def harm_each(
    scene: Scene[Any],
    by: str,
    targets: list[str],
    harm: Any,
    amount: int,
    make_save: Callable[..., Rule[Save]],
) -> Rule[None]:
    """Each target saves, if a save is allowed, and takes what is left past armor.

    `harm` is a power, or a spell with the same `type`, `save` and `half`. `make_save`
    is the game's `saving_throw`, with its `dc` filled in.
    """
    fail = getattr(harm, "fail", None)
    saves = []
    for target in targets:
        taken = amount
        escaped = False
        if harm.save:
            save = yield from make_save(scene, target, harm.save, forced_by=by)
            saves.append(save)
            taken = after_save(amount, save, half=harm.half)
            escaped = save.passed
        if taken:
            taken = yield from scaled(scene, target, taken, {"type": harm.type})
            yield from saving_game(scene).damage_from(scene, target, taken, by)
        if fail and not escaped and not scene[target].beyond_reach:
            yield from give_effect(scene, target, fail)
    yield from tell_saves(scene, saves)


def _use(scene: Scene[Any], args: Args) -> Rule[None]:
    who = args["who"]
    targets = args.get("targets", [])
    scene.must_stand(who)
    name = scene[who].short_name
    power = need(powers_of(scene[who]), args["power"], name)
    if inability := scene.sheet(who).inability:
        raise Refusal(f"{name} cannot act: {inability}")
    if not power.ready:
        raise Refusal(f"{name}'s {power.name} is {power.why_spent}")
    if power.needs_targets and not targets:
        raise Refusal(f"{power.name} needs someone to strike: name the targets")
    for target in targets:
        scene.must_reach(target)

    if power.recharge or power.uses:
        used = power.used + 1 if power.uses else 0
        yield _change(scene, who, power.but(used=used, spent=bool(power.recharge)))
    named = Span(f": {power.name}", "strong", gm=scene[who].side != PARTY)
    yield say(scene.name(who), " uses a power", named, ".")
    yield spend_action(scene.state, who)
    amount = 0
    if power.damage:
        amount = yield from roll_harm(scene, who, power.name, power.damage)
    saving = partial(saving_game(scene).saving_throw, dc=power.dc)
    yield from harm_each(scene, who, targets, power, amount, saving)


# Giving one


def _give(model: type[Power], scene: Scene[Any], args: Args) -> Rule[None]:
    given = fields_given(args)
    is_removal = given.pop("remove", False)
    for who in args["targets"]:
        powers = scene.sheet(who).powers
        if is_removal:
            gone = need(powers, args["name"], scene[who].short_name)
            left = tuple(power for power in powers if power is not gone)
            yield Changed(who=who, fields={"powers": left})
            news = f" no longer has {gone.name}."
        else:
            power = model.model_validate(dict(find(powers, args["name"]) or {}) | given)
            must_have_dc(scene, power.save, power.dc)
            if given.get("spent") and not power.recharge:
                raise Refusal("spent lasts until a recharge: give recharge=, or used=1")
            yield _change(scene, who, power)
            news = f" has {power.name} ({power.traits() or 'no numbers'})."
        yield sheet_news(scene, who, news)


# On the screen


def power_row(power: Power) -> Line:
    state = Span("ready", "good") if power.ready else Span("spent", "bad")
    name = Span(power.name, "" if power.ready else "dim")
    return line(name, " ", state, " ", Span(power.traits(), "dim"))


def power_gear(who: Combatant) -> list[Gear]:
    """The gear editor's row for each power."""
    rows = []
    for power in powers_of(who):
        named = {"targets": who.label, "name": power.name}
        actions = (
            GearAction("e", "edit", "power", named | args_for(power)),
            GearAction("x", "remove", "power", named | {"remove": True}),
        )
        fresh = args_for(power.restored())
        rows.append(Gear(power.name, power_row(power), actions, "power", fresh))
    return rows


def _moves(who: Combatant) -> list[Move]:
    return [
        Move(
            name=power.name,
            verb="use",
            args={"who": who.label, "power": power.name},
            detail=power.traits(),
            aim="enemies" if power.needs_targets else "",
            spent=not power.ready,
            tip="" if power.ready else power.why_spent,
        )
        for power in powers_of(who)
    ]


def _names(state: State, args: Args) -> list[str]:
    return [power.name for power in powers_of(state.combatants[args["who"]])]


def power_commands(
    model: type[Power], save_kind: Param, answers: Mapping[str, str]
) -> tuple[CommandSpec, ...]:
    """`power` and `use`, for a game whose sheet lists powers of the class `model`.

    `answers` are those of the game's `saving_throw` and `damage_bonus`.
    """
    give = CommandSpec(
        "power",
        "Give or change a power: a special attack, such as a breath",
        params=(
            TARGETS,
            ITEM_NAME,
            Param("damage", "dice, such as 4d6", or_none(read_dice), first=True),
            DAMAGE_TYPE,
            replace(save_kind, first=True),
            replace(SAVE_DC, first=True),
            replace(HALF, first=True),
            Param("fail", "a preset or label, for a failed save", or_none(read_name)),
            CATCHES,
            Param(
                "recharge",
                "the lowest d6 roll that recharges it, such as 5",
                or_none(_read_recharge),
                first=True,
            ),
            Param(
                "uses",
                "how many uses it has between rests",
                or_none(between(1)),
                first=True,
            ),
            Param("used", "how many uses are spent", between(0)),
            flag("spent", "it is spent until it recharges"),
            flag("remove", "take it off the sheet"),
        ),
        rule=partial(_give, model),
        edits=True,
        example="power m1 spit damage=2d6 save=reflex dc=13 half recharge=5",
    )
    use = CommandSpec(
        "use",
        "Use a power",
        params=(
            OWN_WHO,
            word("power", "one of their powers", options=_names, seat="any"),
            replace(LIVING, required=False, seat="any"),
        ),
        rule=_use,
        answers={"dmg": "the damage dice", **answers},
        example="use m1 spit Meg",
        key="x",
        key_help="power",
        menu=Menu("Use a power, such as a breath", _moves, "has no powers"),
        seat="turn",
        spends_action=True,
    )
    return give, use
