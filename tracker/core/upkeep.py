"""What effects do when their bearer's turn comes: they hurt, mend or skip the turn."""

from typing import Any

from tracker.core.asks import Roll
from tracker.core.conditions import is_due
from tracker.core.dice import parse_dice
from tracker.core.events import Tended
from tracker.core.resistance import deal
from tracker.core.scene import Rule, Scene
from tracker.core.state import Combatant, Condition, State
from tracker.core.text import Span, say, summed

UPKEEP_ANSWERS = {
    "hurt": "the dice of an effect that hurts each round",
    "mend": "the dice of an effect that heals each round",
}


def upkeep_due(state: State) -> dict[object, list[str]]:
    """The labels of combatants with an effect that hurts or mends, by their block."""
    due: dict[object, list[str]] = {}
    for label, who in state.combatants.items():
        if who.conditions and any(
            effect.get("hurt") or effect.get("mend") for effect in who.conditions
        ):
            due.setdefault(who.block, []).append(label)
    return due


def _amount(scene: Scene[Any], who: str, effect: Condition, key: str) -> Rule[int]:
    dice = parse_dice(str(effect.get(key)))
    shown = 0
    working = ""
    if dice.sides:
        # Asking the bearer to roll would give a hidden effect away.
        shown = yield Roll(
            key, who, dice, effect.name, dice.modifier, automatic=effect.hidden
        )
        working = f", {dice}: {summed(shown, dice.modifier)}"
    yield lambda: say(
        scene.name(who),
        " suffers from " if key == "hurt" else " benefits from ",
        Span(effect.name, "condition"),
        scene.secret(working, who),
        ".",
        gm=effect.hidden,
    )
    return max(0, shown + dice.modifier)


def _tend(scene: Scene[Any], who: str) -> Rule[None]:
    effects = [
        effect
        for effect in scene[who].conditions
        if not 0 < effect.acts_until < scene.state.round
    ]
    for effect in effects:
        if effect.get("hurt") and scene[who].status == "ok":
            amount = yield from _amount(scene, who, effect, "hurt")
            yield from deal(scene, who, amount, {"type": effect.get("type")})
    for effect in effects:
        left, full = scene[who].sheet.health
        if effect.get("mend") and scene[who].status == "ok" and left < full:
            amount = yield from _amount(scene, who, effect, "mend")
            yield from scene.system.heal(scene, who, amount)


def upkeep(scene: Scene[Any], label: str, due: dict[object, list[str]]) -> Rule[bool]:
    """Hurts and mends a whole block when its first member, `label`, is reached.

    Returns whether that put `label` down. The block is taken out of `due`.
    """
    state = scene.state
    block = state.anyone(label).block
    bearers = [who for who in due.pop(block, ()) if who not in state.tended]
    if not bearers or any(state.anyone(x).block == block for x in state.reached):
        return False
    yield Tended(labels=tuple(bearers))
    for who in sorted(bearers, key=state.order.index):
        yield from _tend(scene, who)
    was_up = label in bearers and state.combatants[label].status == "ok"
    return was_up and scene[label].status != "ok"


def skipped_by(state: State, who: Combatant) -> list[Condition]:
    """The effects that cost `who` their turn, less any that end as it starts."""
    return [
        effect
        for effect in who.conditions
        if effect.get("skip") and not is_due(state, effect, who.label, turn_ended=False)
    ]


def skipped_for_good(who: Combatant) -> bool:
    """Whether `who` has an untimed effect that skips every turn."""
    return any(effect.get("skip") and not effect.anchor for effect in who.conditions)
