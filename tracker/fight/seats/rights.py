"""What a seat may do. `admit` checks each game command that a player gives.

The command is first rehearsed on a fight without secrets, under the players' labels,
and every check reads only that rehearsal. So a refusal cannot depend on a secret or on
a real roll, and no game has to declare who gives each answer.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product
from random import Random
from typing import Any, NamedTuple

from tracker.core.asks import (
    ACCEPT,
    BLIND,
    DECLINE,
    LENDER,
    Amount,
    Answer,
    Ask,
    Choose,
    Need,
    Occurrence,
    Roll,
)
from tracker.core.combat import on_turn
from tracker.core.commands import Command, CommandSpec, Param
from tracker.core.errors import BadAnswer, Refusal
from tracker.core.events import Acted, Event
from tracker.core.house_rules import rolls_are_open
from tracker.core.scene import Scene
from tracker.core.state import State
from tracker.core.text import plural
from tracker.core.upkeep import skipped_by
from tracker.core.values import read_number
from tracker.engine.answer_book import Pending
from tracker.engine.claims import seat_mark, seat_of
from tracker.engine.driver import default_reply, run_rule
from tracker.fight.campaign import stage
from tracker.fight.seats.seat import WAITING_FOR_THE_GM, Seat, named
from tracker.language.parser import (
    Parsed,
    as_typed,
    parse,
    read_command,
    read_value,
)
from tracker.language.words import tidy

# Rehearsing a command


_RANDOM_RUNS = 24
_HIGHEST = 1 - 1e-9


class Asked(NamedTuple):
    ask: Ask
    nth: int
    after: Any  # what the roll before it showed

    @property
    def identity(self) -> tuple[str, str, int]:
        return self.ask.who, self.ask.key, self.nth


@dataclass
class Rehearsal:
    """All that a command asked and spent, over every trial run."""

    asked: list[Asked] = field(default_factory=list)
    # The most actions that any run spent for each combatant, and its free attacks.
    spent: Counter[str] = field(default_factory=Counter)
    free: Counter[str] = field(default_factory=Counter)


def _reply(
    ask: Ask, nth: int, given: Sequence[Answer], uniform: Callable[[], float]
) -> Any:
    """Answers one ask of a trial run.

    Rolls ignore typed faces, because those may end differently against the real foe.
    """
    if isinstance(ask, Roll):
        return ask.value(ask.dice.throw(uniform))
    for answer in given:
        if (answer.key, answer.nth) == (ask.key, nth) and answer.who in ("", ask.who):
            reader = ask.blind if isinstance(ask, Amount) else ask
            with suppress(BadAnswer):
                return reader.read(answer.value)
    return default_reply(ask)


def _run(
    scene: Scene[Any],
    command: Command,
    given: Sequence[Answer],
    uniform: Callable[[], float],
    found: Rehearsal,
) -> None:
    events: list[Event] = []
    times = Counter[tuple[str, str]]()
    blow: dict[str, int] = {}
    shown = None

    def reply_to(ask: Need) -> Any:
        nonlocal shown
        if isinstance(ask, Occurrence):
            blow[ask.who] = ask.nth
        if not isinstance(ask, Ask):
            return None
        nth = max(blow.get(ask.who, 1), times[ask.who, ask.key] + 1)
        times[ask.who, ask.key] = nth
        found.asked.append(Asked(ask, nth, after=shown))
        reply = _reply(ask, nth, given, uniform)
        if isinstance(ask, Roll):
            shown = reply
        return reply

    run_rule(scene, command, reply_to, events)
    spent, free = _actions_in(events)
    found.spent |= spent
    found.free |= free


def _actions_in(events: Sequence[Event]) -> tuple[Counter[str], Counter[str]]:
    """Counts, by combatant, the actions spent and the free attacks made."""
    acts = [event for event in events if isinstance(event, Acted)]
    spent = Counter(act.who for act in acts if act.spends)
    return spent, Counter(act.who for act in acts if act.who not in spent)


def rehearse(scene: Scene[Any], command: Command, given: Sequence[Answer]) -> Rehearsal:
    """Runs a command on the lowest faces and on the highest.

    With `given` answers it also runs on many random faces. If the rule refuses every
    run, the first refusal is raised.
    """
    throws: list[Callable[[], float]] = [lambda: 0.0, lambda: _HIGHEST]
    scripts: list[Sequence[Answer]] = [()]
    if given:
        throws += [Random(0).random] * _RANDOM_RUNS
        # One answer may open the way to another, as Luck does to the Luck dice.
        scripts += [given]
    found = Rehearsal()
    refusals = []
    for script, uniform in product(scripts, throws):
        try:
            _run(replace(scene), command, script, uniform, found)
        except Refusal as refusal:
            refusals.append(refusal)
    if len(refusals) == len(scripts) * len(throws):
        raise refusals[0]
    return found


# The checks, each of which raises `Refusal`


def waits_for_turn(spec: CommandSpec, seen: State) -> bool:
    """Whether a command needs the player's turn now.

    `seen` is the fight as the player knows it, which a hidden foe does not prolong.
    """
    return spec.seat == "turn" or (spec.seat == "lull" and stage(seen) == "running")


def _check_actors(actors: Sequence[str], own: Collection[str], seen: State) -> None:
    for label in actors:
        if label not in own:
            who = seen.combatants.get(label)
            name = who.short_name if who else label.removeprefix("@")
            raise Refusal(f"{name} is not yours: a seat acts only for its own")


def _check_turn(seat: Seat, actors: Sequence[str]) -> None:
    """Refuses a command out of turn.

    While someone hidden is up, the player who is shown as up waits for the GM.
    """
    if set(actors) <= set(seat.up) if actors else seat.may_pass:
        return
    seen = seat.grouped
    if not seen.round:
        raise Refusal("the fight has not started: wait for the GM")
    if not actors and seen.active not in seat.own:
        raise Refusal("it is not your turn")
    for label in actors:
        if not on_turn(seen, label):
            raise Refusal(f"it is not {seen.combatants[label].short_name}'s turn")
    raise Refusal(WAITING_FOR_THE_GM)


def _check_able(label: str, seen: State) -> None:
    """Refuses an action by a combatant who visibly cannot act, as when stunned."""
    who = seen.combatants[label]
    effects = skipped_by(seen, who)
    if why := effects[0].name if effects else who.sheet.inability:
        raise Refusal(f"{who.short_name} cannot act ({why}): next passes the turn")


def _check_actions(
    seat: Seat, spec: CommandSpec, rehearsal: Rehearsal, label: str
) -> None:
    """Refuses more actions than are left, or a second free attack in a turn."""
    name = seat.state.combatants[label].short_name
    left = seat.state.actions_left(label)
    free = rehearsal.free[label]
    spent = rehearsal.spent[label] or int(spec.spends_action and not free)
    if spent and not left:
        raise Refusal(f"{name} has no action left: next passes the turn")
    if spent > left:
        raise Refusal(f"{name} has {plural(left, 'action')} left: one target for each")
    if free and free + _free_attacks(seat, seat.to_gm.label(label)) > 1:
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
        _check_actors([ask.read(text)], own, state)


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


def unless_too_few(stop: Pending | None, points: Answer) -> Answer:
    """A player's answer of points, such as Luck, as it is to be stored.

    Under secret rolls the points are spent even if they are too few. Under open rolls
    only a hidden effect can make them too few. The answer then becomes 0, because a
    refusal would give the effect away.
    """
    if not stop or not isinstance(stop.ask, Amount):
        return points
    if _is_blind(stop.ask, stop.state):
        is_spent = stop.ask.blind.read(points.value)
        return points._replace(source=BLIND) if is_spent else points
    try:
        stop.ask.read(points.value)
    except BadAnswer:
        return points._replace(value="0")
    return points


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
                _check_actors([value], own, state)
            source = BLIND if _is_blind(asks[0].ask, state) else answer.source
            addressed.append(answer._replace(who=owner, value=value, source=source))
    return addressed


# Reading and admitting a command


def _unchecked(param: Param) -> Param:
    """A copy of a parameter that takes any text, in place of one of its options."""
    if not param.options:
        return param
    return replace(param, options=None, read=str)


def read_request(seat: Seat, request: str | Command) -> Parsed:
    """Parses a seat's command, under the players' labels.

    Names are checked before options such as `with=axe`, so that no option is looked up
    on someone else's sheet.
    """
    spec = seat.spec_of(request)
    loose = replace(spec, params=tuple(map(_unchecked, spec.params)))
    if isinstance(request, str):
        command, given = parse(tidy(request), {spec.verb: loose}, seat.grouped)
    else:
        command, given = read_command(request, loose, seat.grouped)
    args = command.args
    for name in args:
        given_for = spec.param(name)
        if given_for is None or given_for.seat == "never":
            raise Refusal(f"only the GM may give {name} to {spec.verb}")
    _check_actors(named(spec, args, own=True), seat.own, seat.state)
    for param in spec.params:
        if param.options and param.name in args:
            scene = seat.without_secrets(seat.fight.state, named(spec, args))
            typed = as_typed(args[param.name])
            args[param.name] = read_value(param, typed, scene.state, args)
    return command, given


def admit(seat: Seat, request: str | Command) -> Parsed:
    """Checks a player's command and typed answers, or raises `Refusal`.

    Returns them under the GM's labels, with the mark of the seat as the first answer.
    """
    command, given = read_request(seat, request)
    spec = seat.spec_of(command)
    actors = named(spec, command.args, own=True)
    if waits_for_turn(spec, seat.state):
        _check_turn(seat, actors)
    if spec.spends_action:
        for label in actors:
            _check_able(label, seat.state)
    if spec.talk and spec.param("open"):
        command.args["open"] = True  # a player has no secret rolls
    scene = seat.without_secrets(seat.fight.state, named(spec, command.args))
    if spec.seat_check:
        spec.seat_check(scene, command.args)
    rehearsal = rehearse(scene, command, given)
    for label in actors:
        _check_actions(seat, spec, rehearsal, label)
    # Dice that are nobody's, such as those of `roll`, go with the command.
    own = seat.own if spec.needs_head else [*seat.own, ""]
    if given:
        _use_true_dice(seat, command, given, rehearsal)
    answers = own_answers(given, rehearsal, own, scene.state)
    answers = [each._replace(by=seat.player) for each in seat.to_gm.answers(answers)]
    return seat.to_gm.command(spec, command), [seat_mark(seat.player), *answers]


def _use_true_dice(
    seat: Seat, command: Command, given: list[Answer], rehearsal: Rehearsal
) -> None:
    """Puts the real dice in a rehearsal, where a hidden effect changes them.

    A player has to know which die to roll, so a typed face is checked against that die.
    """
    everyone = seat.fight.state.in_order()
    if not any(held.hidden for who in everyone for held in who.conditions):
        return
    with suppress(Refusal):
        scene = replace(seat.fight.scene(), player=seat.player)
        command = seat.to_gm.command(seat.spec_of(command), command)
        true = rehearse(scene, command, seat.to_gm.answers(given))
        known = {each.identity for each in rehearsal.asked}
        asked = (each._replace(ask=seat.to_player.ask(each.ask)) for each in true.asked)
        rolls = [x for x in asked if isinstance(x.ask, Roll) and x.identity in known]
        known -= {each.identity for each in rolls}
        rehearsal.asked = [x for x in rehearsal.asked if x.identity in known] + rolls


def _free_attacks(seat: Seat, label: str) -> int:
    """How many free attacks seats have made for a combatant in this round."""
    timeline = seat.fight.timeline
    made = 0
    for position in range(len(timeline), 0, -1):
        entry = timeline.entry(position)
        if entry.round != seat.fight.state.round:
            break
        if seat_of(entry.answers):
            _, free = _actions_in(entry.events)
            made += free[label]
    return made
