"""What happens at a combatant's turn without a command.

As the turn comes, effects hurt, mend or skip it, and spent powers may recharge. As it
ends, the bearer saves against the effects that a save ends.
"""

from dataclasses import replace
from functools import partial
from typing import Any

from tracker.core.asks import Amount, Choose, Roll
from tracker.core.conditions import end_conditions, is_due
from tracker.core.dice import parse_dice
from tracker.core.errors import Refusal
from tracker.core.events import Tended
from tracker.core.powers import powers_of, roll_recharges
from tracker.core.resistance import deal
from tracker.core.saving_throws import SavingGame, must_have_dc
from tracker.core.scene import Game, Rule, Scene, relayed
from tracker.core.state import Combatant, Condition, State
from tracker.core.text import Sentence, Span, say, summed


def upkeep_answers(system: Game[Any]) -> dict[str, str]:
    answers = {
        "hurt": "the dice of an effect that hurts each round",
        "mend": "the dice of an effect that heals each round",
    }
    if isinstance(system, SavingGame):
        answers |= {"recharge": "the d6 for a spent power", **system.save_answers}
    return answers


def _acts_each_round(effect: Condition) -> bool:
    return bool(effect.get("hurt") or effect.get("mend"))


def upkeep_due(state: State) -> dict[object, list[str]]:
    """The labels of combatants with hurt, mend or a recharge to come, by block."""
    due: dict[object, list[str]] = {}
    for label, who in state.combatants.items():
        powers = powers_of(who)
        if (who.conditions and any(map(_acts_each_round, who.conditions))) or (
            powers and any(power.is_recharging for power in powers)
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


def _still_suffers(who: Combatant) -> bool:
    """Whether effects hurt `who`. Of the dying, only those who get a turn suffer."""
    return who.sheet.clings_to_life if who.status == "dying" else not who.beyond_reach


def _tend(scene: Scene[Any], who: str) -> Rule[None]:
    effects = [
        effect
        for effect in scene[who].conditions
        if not 0 < effect.acts_until < scene.state.round
    ]
    for effect in effects:
        if effect.get("hurt") and _still_suffers(scene[who]):
            amount = yield from _amount(scene, who, effect, "hurt")
            yield from deal(scene, who, amount, {"type": effect.get("type")})
    for effect in effects:
        left, full = scene[who].sheet.health
        if effect.get("mend") and scene[who].status == "ok" and left < full:
            amount = yield from _amount(scene, who, effect, "mend")
            yield from scene.system.heal(scene, who, amount)
    if scene[who].status == "ok":
        yield from roll_recharges(scene, who)


def upkeep(scene: Scene[Any], label: str, due: dict[object, list[str]]) -> Rule[bool]:
    """Tends a whole block when its first member, `label`, is reached.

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


def _against(effect: Condition, step: Any) -> Rule[Any]:
    """Passes on one step of a saving throw, so that its prompt names the effect.

    Against a hidden effect nobody is asked anything, and only the GM reads the result.
    """
    if isinstance(step, Roll):
        what = f"{step.what} to end {effect.name}" if step.key == "save" else step.what
        step = replace(step, what=what, automatic=step.automatic or effect.hidden)
    elif effect.hidden and isinstance(step, Amount | Choose):
        return step.default if isinstance(step, Choose) else 0
    elif effect.hidden and (isinstance(step, Sentence) or callable(step)):
        step = (step() if callable(step) else step)._replace(gm=True)
    return (yield step)


def _save_against(
    scene: Scene[Any], game: SavingGame, who: str, effect: Condition
) -> Rule[None]:
    kind = str(effect.get("save"))
    dc: Any = effect.get("dc")
    try:
        must_have_dc(scene, kind, dc)
        throw = game.saving_throw(scene, who, kind, dc)
        save = yield from relayed(throw, partial(_against, effect))
    except Refusal as refusal:
        # A save with no number to reach must not stop the turn from passing.
        why = Span(f" cannot save against {effect.name}: {refusal}.", "warn")
        yield say(scene.name(who), why, gm=True, joins=True)
    else:
        if save.passed:
            yield from end_conditions(scene, who, effect.__eq__)


def save_at_turns_end(scene: Scene[Any], label: str | None) -> Rule[None]:
    """Has a combatant who stands save against each effect that a save ends."""
    game = scene.system
    who = scene.state.combatants.get(label or "")
    if not (who and who.conditions and who.status == "ok"):
        return
    # Hidden effects come last, so that they do not change the numbers of answers.
    for effect in sorted(who.conditions, key=lambda effect: effect.hidden):
        if effect.get("save") and isinstance(game, SavingGame) and not who.marker:
            yield from _save_against(scene, game, who.label, effect)


def skipped_by(state: State, who: Combatant) -> list[Condition]:
    """The effects that cost `who` their turn, less any that end as it starts."""
    return [
        effect
        for effect in who.conditions
        if effect.get("skip") and not is_due(state, effect, who.label, turn_ended=False)
    ]


def skipped_for_good(who: Combatant) -> bool:
    """Whether `who` has an effect that skips every turn, and no time or save ends."""
    return any(
        effect.get("skip") and not (effect.anchor or effect.get("save"))
        for effect in who.conditions
    )
