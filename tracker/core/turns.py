"""Turns and rounds: the rules of `start`, `next`, `delay` and `move`.

The turn belongs to a combatant, never to a position in the order. The state lists who
has been reached this round, and the turn passes to the first who has not. So adding,
moving or removing someone gives nobody a second turn.
"""

from collections.abc import Collection
from itertools import chain
from typing import Any, NamedTuple

from tracker.core.arrivals import arrive_on_time
from tracker.core.asks import Recall, Remember
from tracker.core.commands import Args
from tracker.core.conditions import due_anchors, expire
from tracker.core.counters import refill
from tracker.core.errors import Refusal
from tracker.core.events import Delayed, Fact, Reached, RoundBegan, Tended
from tracker.core.house_rules import rolls_each_round
from tracker.core.order import (
    place,
    place_beside,
    roll_initiative,
    roll_initiative_again,
)
from tracker.core.scene import Rule, Scene
from tracker.core.state import Combatant, State
from tracker.core.text import Sentence, Span, say
from tracker.core.upkeep import (
    save_at_turns_end,
    skipped_by,
    skipped_for_good,
    upkeep,
    upkeep_due,
)

TURN = "turn"
# What the log says after the name of the one whose turn has come.
IS_UP = " is up."
IS_DOWN = " is down: next goes on."
_MOST_EMPTY_ROUNDS = 1_000


def waiting(state: State) -> list[str]:
    """The labels that have not been reached this round, removed combatants included."""
    reached = set(state.reached)
    return [label for label in state.order if label not in reached]


def stands(state: State, label: str) -> bool:
    return label in state.combatants and state.combatants[label].sheet.status == "ok"


def _clings(state: State, label: str) -> bool:
    return label in state.combatants and state.combatants[label].sheet.clings_to_life


def _will_act(state: State, label: str) -> bool:
    if not stands(state, label):
        return _clings(state, label)
    who = state.combatants[label]
    return not who.sheet.inability and not skipped_by(state, who)


def yet_to_act(state: State) -> list[str]:
    """The `waiting` labels, less those who have taken their turn early."""
    return [label for label in waiting(state) if label not in state.early]


def up_next(state: State) -> str | None:
    """The combatant who is likely to act after the active one."""
    likely = (*yet_to_act(state), *state.order)
    return next((label for label in likely if _will_act(state, label)), None)


def anyone_can_act(state: State) -> bool:
    """Whether anyone can act, now or once they arrive or a timed effect has run out."""
    everyone = chain(state.combatants.values(), state.coming.values())
    return any(map(_can_ever_act, everyone))


def _can_ever_act(who: Combatant) -> bool:
    if who.sheet.status != "ok" or who.sheet.inability:
        return who.sheet.clings_to_life
    return not (who.conditions and skipped_for_good(who))


def _can_take_turn(scene: Scene[Any], label: str) -> Rule[bool]:
    """Whether `label` takes this turn. If one who stands does not, the log says why."""
    who = scene.state.combatants.get(label)
    if not who or who.sheet.status != "ok" or label in scene.state.early:
        return _clings(scene.state, label)
    if who.marker:
        return True
    if who.conditions and (effects := skipped_by(scene.state, who)):
        effect = min(effects, key=lambda effect: effect.hidden)
        why = Span(f": {effect.name}", gm=effect.hidden)
        yield say(scene.name(label), " is passed over", why, ".", joins=True)
        return False
    reason = who.sheet.inability or (yield from scene.system.loses_turn(scene, label))
    if reason:
        yield say(scene.name(label), f" is passed over: {reason}.", joins=True)
    return not reason


def new_round(scene: Scene[Any]) -> Rule[None]:
    if scene.state.round:
        yield from expire(scene, None, turn_ended=True)
        yield from scene.system.round_ends(scene.without_markers())
    yield RoundBegan(round=scene.state.round + 1)
    yield lambda: say(Span(f"Round {scene.state.round}.", "round"))
    if scene.state.round > 1 and rolls_each_round(scene.state):
        yield from roll_initiative_again(scene)
    if scene.state.coming:
        yield from arrive_on_time(scene)
    yield from scene.system.round_begins(scene.without_markers())


class Route(NamedTuple):
    """Where a change of turn went, and whom it passed over in that round."""

    round: int
    goal: str
    passed: tuple[str, ...]

    def obstacle(self, state: State) -> str:
        """Why the turn cannot go this way again, or "" if it can."""
        who = state.combatants.get(self.goal) or state.coming.get(self.goal)
        if not who or not who.is_there_in(self.round):
            return f"{self.goal} is not in the fight"
        had_it = self.round == state.round and self.goal in state.reached
        if had_it or self.round < state.round:
            return f"{who.short_name} has already had that turn"
        if self.round > state.round + _MOST_EMPTY_ROUNDS:
            return f"round {self.round} is too far off"
        return ""


class _Walk:
    """One change of turn, as it goes down the order and into new rounds."""

    def __init__(self, scene: Scene[Any], skipping: Collection[str]) -> None:
        self.scene = scene
        self.skipping = [x for x in skipping if not _clings(scene.state, x)]
        self.dropped = False  # whether an effect felled the one whom the turn reaches
        self._look_ahead()

    def _look_ahead(self) -> None:
        """Notes whose turns end or run an effect. Once a round is enough."""
        state = self.scene.state
        self.anchors = due_anchors(state, state.round)
        self.due = upkeep_due(state)

    def _pass_over(self, label: str) -> Rule[None]:
        yield Reached(who=label)
        yield from self.end_turn(label)

    def end_turn(self, label: str | None) -> Rule[None]:
        if label in self.anchors:
            yield from expire(self.scene, label, turn_ended=True)
        yield from save_at_turns_end(self.scene, label)

    def _next_round(self) -> Rule[None]:
        self.skipping = []
        yield from new_round(self.scene)
        self._look_ahead()

    def find(self) -> Rule[Route]:
        """Returns the route to the first who can act, passing over the others."""
        scene = self.scene
        for _ in range(_MOST_EMPTY_ROUNDS):
            passed: list[str] = []
            for label in waiting(scene.state):
                # The turn stops at one whom an effect drops, so that everyone sees it.
                if self.due:
                    self.dropped = yield from upkeep(scene, label, self.due)
                if self.dropped or (
                    label not in self.skipping
                    and (yield from _can_take_turn(scene, label))
                ):
                    return Route(scene.state.round, label, tuple(passed))
                passed.append(label)
                yield from self._pass_over(label)
            yield from self._next_round()
        raise Refusal(
            f"nobody can act for {_MOST_EMPTY_ROUNDS:,} rounds: clear what stops them"
        )

    def retrace(self, route: Route) -> Rule[Route]:
        """Follows the route from before a correction, whoever it passes over."""
        while self.scene.state.round < route.round:
            yield from self._pass_all(waiting(self.scene.state))
            yield from self._next_round()
        state = self.scene.state
        labels = waiting(state)
        above = labels[: labels.index(route.goal)]
        passed = {*route.passed, *(x for x in above if not _will_act(state, x))}
        yield from self._pass_all([label for label in labels if label in passed])
        self.dropped = yield from upkeep(self.scene, route.goal, self.due)
        # If the goal should now lose a turn, this one counts, so no later one is lost.
        if not self.dropped and not (yield from _can_take_turn(self.scene, route.goal)):
            yield Fact(kind="extra turn", who=route.goal)
            if stands(self.scene.state, route.goal):
                name = self.scene.name(route.goal)
                yield say(name, " took the turn all the same.", joins=True)
        return route

    def _pass_all(self, labels: list[str]) -> Rule[None]:
        scene = self.scene
        for label in labels:
            yield from upkeep(scene, label, self.due)
            if label not in self.skipping and (yield from _can_take_turn(scene, label)):
                yield Fact(kind="missed turn", who=label)
                yield say(scene.name(label), " misses a turn.", joins=True)
            yield from self._pass_over(label)


def _nobody_can_act(state: State) -> Refusal:
    if any(who.status == "ok" for who in state.combatants.values()):
        return Refusal("nobody can act: clear what stops them, or add someone")
    return Refusal("nobody can act: add or heal someone")


def pass_turn(
    scene: Scene[Any], skipping: Collection[str] = (), *, only_as_before: bool = False
) -> Rule[None]:
    """Ends the active turn, and starts that of the next combatant who can act.

    In a correction the turn goes where it went before. If it cannot, it is found
    afresh, or refused with `only_as_before`. `skipping` are passed over for this round.
    """
    route: Route | None = yield Recall(TURN, Route)
    if route and (obstacle := route.obstacle(scene.state)):
        if only_as_before:
            raise Refusal(obstacle)
        route = None
    if route is None and not anyone_can_act(scene.state):
        raise _nobody_can_act(scene.state)
    walk = _Walk(scene, skipping)
    yield from walk.end_turn(scene.state.active)
    route = yield from (walk.retrace(route) if route else walk.find())
    label = route.goal
    yield Remember(TURN, route)
    yield Reached(who=label, acts=True)
    if label in walk.anchors:
        yield from expire(scene, label, turn_ended=False)
    if scene[label].counters and not walk.dropped:
        yield from refill(scene, label, "turn")
    if not (scene[label].marker or walk.dropped):
        yield from scene.system.turn_begins(scene, label)
    yield lambda: _whose_turn(scene, label)


def _whose_turn(scene: Scene[Any], label: str) -> Sentence:
    news = IS_UP if stands(scene.state, label) else IS_DOWN
    return say(scene.name(label), news, joins=True)


def start(scene: Scene[Any], args: Args) -> Rule[None]:
    if scene.state.round:
        raise Refusal("the fight has already started: next passes the turn")
    if not (scene.state.combatants or scene.state.coming):
        raise Refusal("nobody is in the fight yet: add someone first")
    unranked = [who.label for who in scene.state.fighters() if who.initiative is None]
    yield from roll_initiative(scene, unranked, join=True)
    yield from place(scene, unranked)
    yield from new_round(scene)
    yield from pass_turn(scene)


def _block_of(state: State, label: str) -> list[str]:
    block = state.combatants[label].block
    return [who.label for who in state.in_order() if who.block == block]


def next_turn(scene: Scene[Any], args: Args) -> Rule[None]:
    state = scene.state
    if not state.round:
        raise Refusal("the fight has not started: start rolls initiative")
    skipping: set[str] = set()
    if args.get("group") and state.active:
        skipping = set(_block_of(state, state.active))
    return pass_turn(scene, skipping, only_as_before=True)


def delay(scene: Scene[Any], args: Args) -> Rule[None]:
    state = scene.state
    if not state.active:
        raise Refusal("it is nobody's turn: start the fight first")
    if _clings(state, state.active):
        scene.must_stand(state.active)
    later = [label for label in yet_to_act(state) if stands(state, label)]
    if (yield from scene.given_by_player()):
        later = [label for label in later if not scene[label].hidden]
    if not later:
        raise Refusal(
            "everyone else has had a turn this round: there is nobody to wait for"
        )
    # Waiting for one who is passed over would bring the turn straight back.
    acting = [x for x in later if not skipped_by(state, scene[x].as_players_see())]
    acting = [label for label in acting if not scene[label].sheet.inability]
    after = args.get("after") or (acting or later)[0]
    if after not in later:
        raise Refusal(
            f"{scene[after].short_name} has no turn left this round: "
            "delay until after someone who has"
        )
    yield Tended(labels=tuple(_block_of(state, state.active)))
    yield Delayed(who=state.active)
    yield from place_beside(scene, [state.active], after, after=True)
    yield say(scene.name(state.active), " delays until after ", scene.name(after), ".")
    yield from pass_turn(scene)


def move(scene: Scene[Any], args: Args) -> Rule[None]:
    labels = args["targets"]
    other = args["other"]
    if other in labels:
        raise Refusal("nobody can be moved next to themselves: name someone else")
    if scene[other].initiative is None:
        raise Refusal(
            f"{scene[other].short_name} has no initiative yet: "
            "start the fight, or set init="
        )
    yield from place_beside(scene, labels, other, after=args["where"] == "after")
    verb = "moves" if len(labels) == 1 else "move"
    yield say(*scene.names(labels), f" {verb} {args['where']} ", scene.name(other), ".")
