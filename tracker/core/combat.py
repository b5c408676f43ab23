"""The rules of `attack`, `damage` and `heal`, and of `roll`, `log` and `say`.

The checks and the counting of actions are here, and the game's `attack` makes each
blow. A volley is an attack of several blows: by a group, on several targets, or with
each action of a turn.
"""

from collections import Counter
from typing import Any, NamedTuple

from tracker.core.amounts import roll_amount
from tracker.core.asks import Occurrence, Recall, Remember, Roll
from tracker.core.commands import Args
from tracker.core.dice import parse_dice
from tracker.core.errors import Refusal
from tracker.core.events import Acted, Fact
from tracker.core.resistance import deal, scaling_attack
from tracker.core.scene import Game, Rule, Scene
from tracker.core.state import State, Status
from tracker.core.text import Span, say, summed

BLOWS = "blows"
# Values of `pick`, which spreads a turn's attacks over the targets.
IN_TURN = "in-turn"
RANDOM = "random"


class _Blow(NamedTuple):
    attacker: str
    nth: int  # among the attacker's own
    target: str


class _Volley(NamedTuple):
    attackers: list[str]
    targets: list[str]
    blows: list[_Blow]
    pick: str = ""


def on_turn(state: State, label: str) -> bool:
    """Whether the combatant is up, or has yet to act in the group that is up."""
    if label == state.active:
        return True
    if not state.active or label in state.reached:
        return False
    return state.combatants[label].block == state.combatants[state.active].block


def spend_action(state: State, who: str) -> Acted:
    """The event that spends an action on something other than an attack."""
    usual_target = state.last_target.get(who, "")
    return Acted(who=who, target=usual_target, spends=on_turn(state, who))


def weapons_at_hand(state: State, label: str) -> list[str]:
    """A combatant's weapons, led by the one that their next attack uses by default."""
    sheet = state.combatants[label].sheet
    taken = state.attacks.get(label, 0) if on_turn(state, label) else 0
    usual = sheet.weapon_for_action(taken)
    return sorted(sheet.weapon_names, key=lambda name: name != usual)


def added_key(who: str, nth: int) -> str:
    """The key of the `Roll.extras` that were typed for a combatant's `nth` blow."""
    return f"added {who} {nth}"


def added_at_prompt(who: str, nth: int) -> Rule[dict[str, Any]]:
    """The values typed for a roll's `extras`, by name. The rule then runs again."""
    added = yield Recall(added_key(who, nth), dict[str, Any])
    if added:
        yield Remember(added_key(who, nth), added)
    return added or {}


def _attack_once(
    scene: Scene[Any], attacker: str, target: str, args: Args
) -> Rule[None]:
    spends = on_turn(scene.state, attacker)
    spends = spends and scene.system.spends_action(scene, attacker, args)
    yield Fact(kind="attack", who=target, by=attacker)
    if scene[target].conditions and not scene.system.scales_damage:
        yield from scaling_attack(scene, attacker, target, args)
    else:
        yield from scene.system.attack(scene, attacker, target, args)
    yield Acted(who=attacker, target=target, spends=spends)


def ways_to_pick(system: Game[Any]) -> tuple[str, ...]:
    """The choices of `pick=`, in a game whose attack has `routines.pick_param`."""
    for param in system.attack_params:
        if param.name == "pick" and IN_TURN in param.choices:
            return param.choices
    return ()


def _pick(scene: Scene[Any], args: Args) -> str:
    if not ways_to_pick(scene.system):
        return ""
    return args.get("pick") or ""


def attack(scene: Scene[Any], args: Args) -> Rule[None]:
    attackers = args["attackers"]
    targets = args["targets"]
    if len(attackers) > 1 or len(targets) > 1 or _pick(scene, args):
        return _volley(scene, attackers, targets, args)
    scene.must_stand(attackers[0])
    scene.must_reach(targets[0])
    if attackers == targets:
        raise Refusal("nobody attacks themselves: name another target, or use damage")
    return _attack_once(scene, attackers[0], targets[0], args)


def _can_join_in(state: State, label: str) -> bool:
    """Whether a member of a group can take part in the group's attack."""
    who = state.combatants.get(label)
    return who is not None and who.status == "ok" and not who.skipped


def _actions(
    scene: Scene[Any], attackers: list[str], targets: list[str], pick: str
) -> list[tuple[str, int]]:
    """The blows of a volley, as the attacker's label and which of their blows it is.

    In a group, each member uses the actions that they have left. A lone attacker
    strikes each target once, or with `pick` once for each action.
    """
    state = scene.state
    if len(attackers) == 1:
        (alone,) = attackers
        scene.must_stand(alone)
        left = state.actions_left(alone) if on_turn(state, alone) else 1
        blows = max(1, left) if pick else len(targets)
        return [(alone, nth) for nth in range(1, blows + 1)]
    actions = []
    for label in attackers:
        if _can_join_in(state, label):
            left = state.actions_left(label) if on_turn(state, label) else 1
            actions += [(label, nth) for nth in range(1, left + 1)]
    return actions


def _next_target(
    scene: Scene[Any], attacker: str, was: dict[str, Status], turn: int, pick: str
) -> Rule[str | None]:
    """The target of the next blow, or None if all have fallen since the volley began.

    `was` has each target's status at the start. By default they are taken in turn.
    """
    targets = list(was)
    if pick in ("", IN_TURN):
        first = turn % len(targets)
        in_turn = targets[first:] + targets[:first]
        return next((who for who in in_turn if scene[who].status == was[who]), None)
    left = [who for who in targets if scene[who].status == was[who]]
    standing = [who for who in left if was[who] == "ok"]
    if not left:
        return None
    return (
        yield from scene.system.pick_target(scene, attacker, standing or left, pick)
    )


def _struck_blows(
    scene: Scene[Any], volley: _Volley
) -> Rule[dict[tuple[str, int], _Blow]]:
    """The stored blows of attackers whom a correction has taken out of the volley.

    Such a blow is not made, but keeps its place in the line. If r1 turns out to have
    been dead, r2 still attacks the second target, who still has the same Armor Die.
    """
    earlier: _Volley | None = yield Recall(BLOWS, _Volley)
    alone = len(volley.attackers) == 1
    if alone or not earlier or earlier._replace(blows=[]) != volley:
        return {}
    return {
        (blow.attacker, blow.nth): blow
        for blow in earlier.blows
        if not _can_join_in(scene.state, blow.attacker)
    }


def _volley(
    scene: Scene[Any], attackers: list[str], targets: list[str], args: Args
) -> Rule[None]:
    """Makes several blows. Each finds its target as it is made, in a correction too."""
    if set(attackers) & set(targets):
        raise Refusal(
            "nobody attacks themselves: leave the attackers out of the targets"
        )
    pick = _pick(scene, args)
    volley = _Volley(attackers, targets, blows=[], pick=pick)
    struck = yield from _struck_blows(scene, volley)
    actions = _actions(scene, attackers, targets, pick)
    if not actions:
        raise Refusal("none of those attackers has an action left")
    if struck:
        place = {label: index for index, label in enumerate(attackers)}
        actions = sorted([*actions, *struck], key=lambda act: (place[act[0]], act[1]))
    present = filter(None, map(scene.state.combatants.get, targets))
    was = {who.label: who.status for who in present if not who.beyond_reach}
    received: Counter[str] = Counter()
    made = 0
    for turn, (attacker, nth) in enumerate(actions if was else ()):
        blow = struck.get((attacker, nth))
        if blow is None:
            yield Occurrence(attacker, nth)
            target = yield from _next_target(scene, attacker, was, turn, pick)
            target = yield from scene.aim(attacker, nth, target)
            if not target:
                continue
            blow = _Blow(attacker=attacker, nth=nth, target=target)
        made += yield from _deal_blow(scene, volley, blow, received, args)
    if not made:
        raise Refusal("the attackers or their targets are all down")
    yield Remember(BLOWS, volley)


def _deal_blow(
    scene: Scene[Any], volley: _Volley, blow: _Blow, received: Counter[str], args: Args
) -> Rule[bool]:
    """Makes one blow of a volley. Returns False if the attacker can no longer act.

    The game's `attack` gets two more arguments: `nth` counts the attacker's blows, and
    `nth_received` counts the blows at the target.
    """
    volley.blows.append(blow)
    received[blow.target] += 1
    in_group = len(volley.attackers) > 1
    if in_group and not _can_join_in(scene.state, blow.attacker):
        return False
    if scene[blow.attacker].status != "ok":
        return False
    scene.must_fight(blow.target)
    yield Occurrence(blow.attacker, blow.nth)
    yield Occurrence(blow.target, received[blow.target])
    own_args = {**args, "nth": blow.nth, "nth_received": received[blow.target]}
    if args.get("with") not in scene.sheet(blow.attacker).weapon_names:
        own_args["with"] = None
    # One empty gun does not hold up a group, or the rest of a turn's attacks.
    may_lapse = in_group or (volley.pick and blow.nth > 1)
    why = may_lapse and scene.system.why_no_attack(scene, blow.attacker, own_args)
    if why:
        reason = scene.secret(f": {why}", blow.attacker)
        yield say(scene.name(blow.attacker), " does not attack", reason, ".")
        return True
    yield from _attack_once(scene, blow.attacker, blow.target, own_args)
    return True


def damage(scene: Scene[Any], args: Args) -> Rule[None]:
    amount = yield from roll_amount(args["amount"], "roll")
    for label in args["targets"]:
        scene.must_reach(label)
        yield from deal(scene, label, amount, args)


def heal(scene: Scene[Any], args: Args) -> Rule[None]:
    amount = yield from roll_amount(args["amount"], "roll")
    for label in args["targets"]:
        scene.must_fight(label)
        if scene[label].status == "dead":
            raise Refusal(
                f"{scene[label].short_name} is dead and cannot be healed: "
                "undo, or correct the entry"
            )
        yield from scene.system.heal(scene, label, amount)


def free_roll(scene: Scene[Any], args: Args) -> Rule[None]:
    dice = parse_dice(args["dice"])
    if not dice.sides:
        raise Refusal(f"{dice} has no dice in it: try 3d6")
    shown = yield Roll("roll", "", dice, "dice", dice.modifier)
    in_the_open = (yield from scene.given_by_player()) or args.get("open")
    result = Span(summed(shown, dice.modifier), "strong")
    yield say(f"{dice} rolls ", result, ".", gm=not in_the_open)


def log_note(scene: Scene[Any], args: Args) -> Rule[None]:
    yield say(Span(args["text"], "note"), gm=True)


def speak(scene: Scene[Any], args: Args) -> Rule[None]:
    yield say(Span(args["text"], "note"))
