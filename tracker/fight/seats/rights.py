"""What a seat may do. Each check raises `Refusal`.

A check reads only what the player already knows, so that a refusal tells no secret.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from tracker.core.asks import ACCEPT, BLIND, DECLINE, Amount, Answer, Ask, Choose, Roll
from tracker.core.combat import on_turn
from tracker.core.commands import Args, CommandSpec
from tracker.core.errors import BadAnswer, Refusal
from tracker.core.house_rules import rolls_are_open
from tracker.core.state import State
from tracker.core.text import plural
from tracker.core.upkeep import skipped_by
from tracker.core.values import read_number
from tracker.engine.offers import LENDER
from tracker.fight.campaign import stage
from tracker.fight.seats.rehearsal import Asked, Rehearsal


def _as_for_a_seat(spec: CommandSpec) -> CommandSpec:
    params = tuple(param for param in spec.params if param.seat != "never")
    # The GM's example may show what a seat is refused.
    example = "" if spec.seat_help else spec.example
    return replace(
        spec, params=params, help=spec.seat_help or spec.help, example=example
    )


def seat_commands(specs: Mapping[str, CommandSpec]) -> dict[str, CommandSpec]:
    """The commands of a seat, with only the arguments that it may give."""
    return {
        verb: _as_for_a_seat(spec)
        for verb, spec in specs.items()
        if spec.seat != "never"
    }


def acts_for_someone(spec: CommandSpec) -> bool:
    return spec.seat == "turn" or any(param.seat == "own" for param in spec.params)


def waits_for_turn(spec: CommandSpec, seen: State) -> bool:
    """Whether a command needs the player's turn now.

    `seen` is the fight as the player knows it, which a hidden foe does not prolong.
    """
    return spec.seat == "turn" or (spec.seat == "lull" and stage(seen) == "running")


def named(spec: CommandSpec, args: Args, *, own: bool = False) -> list[str]:
    """The labels in a command's arguments. With `own`, only those that it acts for."""
    labels = []
    for param in spec.params:
        if param.names and param.name in args and (param.seat == "own" or not own):
            value = args[param.name]
            labels += value if isinstance(value, list) else [value]
    return labels


def check_arguments(spec: CommandSpec, args: Args) -> None:
    for name in args:
        param = spec.param(name)
        if param is None or param.seat == "never":
            raise Refusal(f"only the GM may give {name} to {spec.verb}")


def check_actors(actors: Sequence[str], own: Collection[str], seen: State) -> None:
    for label in actors:
        if label not in own:
            who = seen.combatants.get(label)
            name = who.short_name if who else label.removeprefix("@")
            raise Refusal(f"{name} is not yours: a seat acts only for its own")


def check_turn(actors: Sequence[str], own: Collection[str], state: State) -> None:
    """Refuses a command out of turn. `state` is the fight as the player sees it."""
    if not state.round:
        raise Refusal("the fight has not started: wait for the GM")
    if not actors and state.active not in own:
        raise Refusal("it is not your turn")
    for label in actors:
        if not on_turn(state, label):
            raise Refusal(f"it is not {state.combatants[label].short_name}'s turn")


def check_able(label: str, seen: State) -> None:
    """Refuses an action by a combatant who visibly cannot act, as when stunned."""
    who = seen.combatants[label]
    effects = skipped_by(seen, who)
    if why := effects[0].name if effects else who.sheet.inability:
        raise Refusal(f"{who.short_name} cannot act ({why}): next passes the turn")


def check_actions(
    rehearsal: Rehearsal, state: State, label: str, free_made: int
) -> None:
    """Refuses more actions than are left, or a second free attack in a turn."""
    name = state.combatants[label].short_name
    left = state.actions_left(label)
    if rehearsal.spent[label] and not left:
        raise Refusal(f"{name} has no action left: next passes the turn")
    if rehearsal.spent[label] > left:
        raise Refusal(f"{name} has {plural(left, 'action')} left: one target for each")
    if rehearsal.free[label] and rehearsal.free[label] + free_made > 1:
        raise Refusal(f"{name} has one free attack a turn")


def check_dice(ask: Ask, text: str, state: State) -> None:
    """Refuses typed faces where the house rule has the program roll."""
    gives_faces = isinstance(ask, Roll) and text.casefold() not in (ACCEPT, DECLINE)
    if gives_faces and state.rules.get("dice") == "program":
        raise BadAnswer(f"the program rolls at this table: leave out {ask.key}")


def check_answer(ask: Ask, text: str, own: Collection[str], state: State) -> None:
    """Checks an answer that a player typed at a prompt."""
    check_dice(ask, text, state)
    if isinstance(ask, Choose) and ask.key.endswith(LENDER):
        check_actors([ask.read(text)], own, state)


def _check_points(answer: Answer, asks: Sequence[Asked]) -> None:
    """Refuses more points than the combatant has. Whether they help stays secret."""
    try:
        points = read_number(answer.value, 0)
    except Refusal as refusal:
        raise BadAnswer(f"{answer.key}: {refusal}") from None
    amounts = [each.ask for each in asks if isinstance(each.ask, Amount)]
    most = max(amount.most for amount in amounts)
    # If only one face missed, such as a natural 1, that says nothing of the points.
    if points > most and (most or len({each.after for each in asks}) > 1):
        limit = f"at most {most} can be spent" if most else "there is none to spend"
        raise BadAnswer(f"{answer.key}={points}: {limit}")


def _hangs_on_a_roll(asks: Sequence[Asked]) -> bool:
    """Whether the asks are for points whose use depends on what the dice show."""
    amounts = [each.ask for each in asks if isinstance(each.ask, Amount)]
    if not amounts or amounts[0].dice:
        return False
    limits = {(amount.least, amount.most, amount.why_not) for amount in amounts}
    return amounts[0].offer is not None or len(limits) > 1


def _checked_value(answer: Answer, asks: Sequence[Asked], state: State) -> str:
    """The value to give the real run. Refused unless it fits one of the asks."""
    first = asks[0].ask
    if _hangs_on_a_roll(asks) or _is_blind(first, state):
        _check_points(answer, asks)
        return answer.value
    check_dice(first, answer.value, state)
    if isinstance(first, Roll) and first.optional and answer.value.casefold() == ACCEPT:
        return ACCEPT
    misfits = []
    for each in asks:
        try:
            value = each.ask.read(answer.value)
        except BadAnswer as misfit:
            misfits.append(misfit)
        else:
            return value if isinstance(each.ask, Choose) else answer.value
    raise misfits[0]


def _is_blind(ask: Ask, state: State) -> bool:
    """Whether points given to this ask are spent even if they are too few."""
    hides_goal = isinstance(ask, Amount) and bool(ask.what_in_secret)
    return hides_goal and not rolls_are_open(state)


def own_answers(
    given: Sequence[Answer], rehearsal: Rehearsal, own: Collection[str], state: State
) -> list[Answer]:
    """Addresses each typed answer to the player's combatants who may be asked for it.

    An answer for anyone else, such as a foe's `soak=1`, is refused.
    """
    addressed = []
    for answer in given:
        by_owner = defaultdict(list)
        for each in rehearsal.asked:
            ask = each.ask
            automatic = isinstance(ask, Roll) and ask.automatic
            fits = ask.key == answer.key and each.nth == answer.nth and not automatic
            if fits and ask.who in own and answer.who in ("", ask.who):
                by_owner[ask.who].append(each)
        if not by_owner:
            raise BadAnswer(f"{answer.address} is not yours to answer here")
        for owner, asks in by_owner.items():
            value = _checked_value(answer, asks, state)
            if answer.key.endswith(LENDER):
                check_actors([value], own, state)
            source = BLIND if _is_blind(asks[0].ask, state) else answer.source
            addressed.append(answer._replace(who=owner, value=value, source=source))
    return addressed
