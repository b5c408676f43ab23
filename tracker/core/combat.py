"""The part of attacking, hurting and healing that every game shares."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from tracker.core.asks import Occurrence, Recall, Roll
from tracker.core.commands import Args
from tracker.core.dice import parse_dice
from tracker.core.errors import Refusal
from tracker.core.events import Acted, Fact
from tracker.core.scene import Rule, Scene
from tracker.core.state import State
from tracker.core.text import Span, say, summed

BLOWS = "blows"


def on_turn(state: State, label: str) -> bool:
    """Whether it is this combatant's turn, or that of a group in which they have yet to act."""
    if label == state.active:
        return True
    if not state.active or label in state.reached:
        return False
    return state.combatants[label].block == state.combatants[state.active].block


def _attack_once(
    scene: Scene[Any], attacker: str, target: str, args: Args
) -> Rule[None]:
    yield Fact(kind="attack", who=target, by=attacker)
    yield from scene.system.attack(scene, attacker, target, args)
    yield Acted(who=attacker, target=target, spends=on_turn(scene.state, attacker))


def attack(scene: Scene[Any], args: Args) -> Rule[None]:
    attackers, targets = args["attackers"], args["targets"]
    if len(attackers) > 1 or len(targets) > 1:
        yield from _volley(scene, attackers, targets, args)
        return
    scene.must_stand(attackers[0])
    scene.must_reach(targets[0])
    if attackers == targets:
        raise Refusal("nobody attacks themselves: name another target, or use damage")
    yield from _attack_once(scene, attackers[0], targets[0], args)


def _blows(
    scene: Scene[Any], attackers: list[str], targets: list[str]
) -> Iterator[tuple[str, int, str]]:
    """Deals the attackers' actions out among the targets in turn. Nobody strikes at someone who has fallen."""
    state = scene.state
    if len(attackers) == 1:
        scene.must_stand(attackers[0])
        actions = [(attackers[0], nth) for nth in range(len(targets))]
    else:
        able = [label for label in attackers if scene[label].status == "ok"]
        actions = [
            (x, nth)
            for x in able
            for nth in range(state.actions_left(x) if on_turn(state, x) else 1)
        ]
    if not actions:
        raise Refusal("none of those attackers has an action left")
    was = {
        label: scene[label].status for label in targets if not scene[label].beyond_reach
    }
    targets = list(was)
    for index, (attacker, nth) in enumerate(actions if targets else ()):
        first = index % len(targets)
        if target := next(
            (x for x in targets[first:] + targets[:first] if scene[x].status == was[x]),
            None,
        ):
            yield attacker, nth + 1, target


def _volley(
    scene: Scene[Any], attackers: list[str], targets: list[str], args: Args
) -> Rule[None]:
    if set(attackers) & set(targets):
        raise Refusal(
            "nobody attacks themselves: leave the attackers out of the targets"
        )
    # After a correction each blow keeps its target, and so its dice, unless the lists themselves were amended.
    order = f"{','.join(attackers)}>{','.join(targets)}"
    ordered, *recalled = ((yield Recall(BLOWS)) or "").split(" ")
    earlier = (
        (who, int(nth), target)
        for who, nth, target in (blow.split(":") for blow in recalled)
    )
    received: Counter[str] = Counter()
    dealt, made = [order], 0
    for attacker, nth, target in (
        earlier if ordered == order else _blows(scene, attackers, targets)
    ):
        received[target] += 1
        dealt.append(f"{attacker}:{nth}:{target}")
        by, on = (
            scene.state.combatants.get(attacker),
            scene.state.combatants.get(target),
        )
        if by and on and by.status == "ok" and not on.beyond_reach:
            made += 1
            yield Occurrence(attacker, nth)
            yield Occurrence(target, received[target])
            armed = args.get("with") in by.sheet.weapon_names
            yield from _attack_once(
                scene, attacker, target, args if armed else {**args, "with": None}
            )
    if not made:
        raise Refusal("the attackers or their targets are all down")
    yield Recall(BLOWS, " ".join(dealt))


def roll_amount(
    text: str, key: str, who: str = "", what: str = "the amount"
) -> Rule[int]:
    """A number, or the result of dice. Never below 0."""
    dice = parse_dice(text)
    if not dice.sides:
        return max(0, dice.modifier)
    shown: int = yield Roll(key, who, dice, what, dice.modifier)
    yield say(f"{dice}: {summed(shown, dice.modifier)}.", gm=True)
    return max(0, shown + dice.modifier)


def damage(scene: Scene[Any], args: Args) -> Rule[None]:
    amount = yield from roll_amount(args["amount"], "roll")
    for label in args["targets"]:
        scene.must_reach(label)
        yield from scene.system.damage(scene, label, amount)


def heal(scene: Scene[Any], args: Args) -> Rule[None]:
    amount = yield from roll_amount(args["amount"], "roll")
    for label in args["targets"]:
        if scene[label].status == "dead":
            raise Refusal(
                f"{scene[label].short_name} is dead and cannot be healed: undo, or correct the entry"
            )
        yield from scene.system.heal(scene, label, amount)


def free_roll(scene: Scene[Any], args: Args) -> Rule[None]:
    dice = parse_dice(args["dice"])
    if not dice.sides:
        raise Refusal(f"{dice} has no dice in it: try 3d6")
    shown = yield Roll("roll", "", dice, "dice", dice.modifier)
    yield say(
        f"{dice} rolls ",
        Span(summed(shown, dice.modifier), "strong"),
        ".",
        gm=not args.get("open"),
    )


def log_note(scene: Scene[Any], args: Args) -> Rule[None]:
    yield say(Span(args["text"], "note"), gm=True)
