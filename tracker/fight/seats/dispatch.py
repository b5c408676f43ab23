"""JOINED: say what this module is."""

from contextlib import nullcontext, suppress
from dataclasses import replace
from itertools import islice

from tracker.core.asks import ACCEPT, BLIND, Answer
from tracker.core.commands import Args, Command, Param
from tracker.core.errors import BadAnswer, Refusal
from tracker.core.house_rules import rolls_are_open
from tracker.core.state import PARTY
from tracker.core.text import Line, line
from tracker.core.values import read_number
from tracker.engine.answer_book import Sources, never_ask
from tracker.engine.answers import resolve
from tracker.engine.chances import open_to_loans
from tracker.engine.claims import seat_mark, seat_of
from tracker.engine.corrections import OWN, Correction
from tracker.engine.entry import Entry
from tracker.engine.offers import borrowing, is_loan, loans, requested
from tracker.fight import queries
from tracker.fight.correcting import apply_correction
from tracker.fight.drafts import Draft
from tracker.fight.fight import Fight
from tracker.fight.invocation import Invocation, makes_entry
from tracker.fight.new_entry import play
from tracker.fight.players.filter import PlayerFilter
from tracker.fight.reply import Reply
from tracker.fight.seats import rights
from tracker.fight.seats.rehearsal import Rehearsal, actions_in, rehearse
from tracker.fight.seats.seat import Seat
from tracker.language.names import find_one
from tracker.language.parser import (
    Request,
    as_typed,
    parse,
    read_command,
    read_value,
)
from tracker.language.words import tidy

# JOINED fight.seats.requests: Reading what a player asks for, and checking it before
# anything is resolved.


def _unchecked(param: Param) -> Param:
    """It takes any text, until its options may be looked up."""
    if not param.options:
        return param
    return replace(param, options=None, read=str)


def read_request(seat: Seat, request: str | Command) -> Request:
    """Names come first, so that no option is looked up on someone else's sheet."""
    spec = seat.spec_of(request)
    loose = replace(spec, params=tuple(map(_unchecked, spec.params)))
    if isinstance(request, str):
        command, given = parse(tidy(request), {spec.verb: loose}, seat.grouped)
    else:
        command, given = read_command(request, loose, seat.grouped)
    args = command.args
    rights.check_arguments(spec, args)
    rights.check_actors(rights.named(spec, args, own=True), seat.own, seat.state)
    for param in spec.params:
        if param.options and param.name in args:
            scene = seat.without_secrets(seat.fight.state, rights.named(spec, args))
            typed = as_typed(args[param.name])
            args[param.name] = read_value(param, typed, scene.state, args)
    return Request(command, given)


def admit(seat: Seat, request: str | Command) -> Request:
    """A game's command, checked whole by the players' labels and given the GM's."""
    command, given = read_request(seat, request)
    spec = seat.spec_of(command)
    state = seat.fight.state
    actors = rights.named(spec, command.args, own=True)
    if spec.seat == "turn":
        seat.check_turn(actors)
    if spec.spends_action:
        for label in actors:
            rights.check_able(label, seat.state)
    if spec.talk and spec.param("open"):
        command.args["open"] = True  # a player has no secret rolls
    scene = seat.without_secrets(state, rights.named(spec, command.args))
    if spec.seat_check:
        spec.seat_check(scene, command.args)
    rehearsal = rehearse(scene, command, given)
    for label in actors:
        if spec.spends_action and not rehearsal.free[label]:
            rehearsal.spent[label] = max(1, rehearsal.spent[label])
        made = _free_attacks(seat, seat.to_gm.label(label))
        rights.check_actions(rehearsal, seat.state, label, made)
    # Dice that are nobody's, such as those of `roll`, go with the command.
    own = seat.own if spec.needs_head else [*seat.own, ""]
    if given:
        _use_true_dice(seat, command, given, rehearsal)
    answers = rights.own_answers(given, rehearsal, own, scene.state)
    answers = [each.given_by(seat.player) for each in seat.to_gm.answers(answers)]
    return Request(seat.to_gm.command(spec, command), answers)


def _use_true_dice(
    seat: Seat, command: Command, given: list[Answer], rehearsal: Rehearsal
) -> None:
    """Gives the rehearsal's rolls the dice that hidden effects make of them.

    A player has to know which die to roll, so a typed face is checked against that.
    """
    everyone = seat.fight.state.in_order()
    if not any(held.hidden for who in everyone for held in who.conditions):
        return
    with suppress(Refusal):
        scene = replace(seat.fight.scene(), player=seat.player)
        command = seat.to_gm.command(seat.spec_of(command), command)
        true = rehearse(scene, command, seat.to_gm.answers(given))
        asked = [each._replace(ask=seat.to_player.ask(each.ask)) for each in true.asked]
        rehearsal.take_dice_of(Rehearsal(asked))


def _free_attacks(seat: Seat, label: str) -> int:
    """How many this seat has made for that combatant in this round."""
    timeline = seat.fight.timeline
    made = 0
    for position in range(len(timeline), 0, -1):
        entry = timeline.entry(position)
        if entry.round != seat.fight.state.round:
            break
        if seat_of(entry.answers):
            _, free = actions_in(entry.events)
            made += free[label]
    return made


# JOINED fight.seats.burn: `burn` from a seat: the one correction that a player may
# make.


def _rolled_in(entry: Entry, labels: list[str]) -> bool:
    return entry.counts and any(
        answer.used and answer.die and answer.who in labels for answer in entry.answers
    )


def latest_roll(seat: Seat, labels: list[str]) -> int:
    """Its position, if one of them has rolled in this round or the last; else 0."""
    timeline = seat.fight.timeline
    for position in range(len(timeline), 0, -1):
        entry = timeline.entry(position)
        if entry.round < seat.state.round - 1:
            break
        if _rolled_in(entry, labels):
            return position
    return 0


def _own_chances(seat: Seat) -> list[Answer]:
    position = latest_roll(seat, seat.own_in_log)
    return seat.chances(position) if position else []


def _loans(seat: Seat, position: int) -> list[Answer]:
    """The loans that this player could make to the rolls of an entry."""
    entry = seat.fight.timeline.entry(position)
    if rolls_are_open(seat.state):
        return [loan for loan in loans(entry) if loan.value in seat.own_in_log]
    return open_to_loans(seat.scene_before(position), entry, seat.own_in_log)


def open_offer(seat: Seat) -> Answer | None:
    """What a bare `burn` would spend on this player's latest roll, under open rolls."""
    chances = _own_chances(seat) if rolls_are_open(seat.state) else []
    return seat.to_player.answer(chances[-1]) if chances else None


def may_burn(seat: Seat) -> bool:
    """Whether `burn N` would spend on this player's latest roll."""
    return bool(_own_chances(seat))


def _spending(seat: Seat, points: int | None, lends: bool) -> tuple[int, list[Answer]]:
    """The position of the roll, and the answers that spend the points on it.

    It is the player's own latest roll, or an ally's later one to which they can lend.
    """
    own_roll = latest_roll(seat, seat.own_in_log)
    chances = _own_chances(seat)
    party = (who.label for who in seat.state.fighters() if who.side == PARTY)
    allies = seat.to_gm.labels(party)
    last_roll = latest_roll(seat, allies)
    if last_roll and (lends or not chances or last_roll > own_roll):
        for loan in reversed(_loans(seat, last_roll)):
            if loan.who in allies:
                lender, spent = borrowing(loan, ACCEPT)
                return last_roll, [lender, _with_points(seat, spent, points)]
    if not chances or lends:
        raise Refusal("your latest roll is no miss that can be turned")
    return own_roll, [_with_points(seat, chances[-1], points)]


def _with_points(seat: Seat, offer: Answer, points: int | None) -> Answer:
    if rolls_are_open(seat.state):
        return offer._replace(value=str(points or offer.value))
    if not points:
        unit = seat.fight.system.burnable
        raise Refusal(f"say how much {unit}, as in burn 2: it is spent, enough or not")
    return offer._replace(value=str(points), source=BLIND)


def _points_by_key(seat: Seat, given: list[Answer]) -> int | None:
    """Takes the `luck=3` of `burn luck=3` out of `given`."""
    keys = {chance.key for chance in _own_chances(seat)}
    for answer in given:
        if answer.key in keys and not answer.who and answer.nth == 1:
            given.remove(answer)
            return read_number(answer.value, 1)
    return None


def _on_request(seat: Seat, given: list[Answer]) -> tuple[int, list[Answer]]:
    """Like `_spending`, for points that are asked for by key, as in `dmg_luck=2`."""
    position = latest_roll(seat, seat.own_in_log)
    offers = seat.fight.timeline.entry(position).offers if position else ()
    own = [
        offer for offer in offers if offer.who in seat.own_in_log and not is_loan(offer)
    ]
    given = seat.to_gm.answers(given)
    return position, [answer for each in given for answer in requested(own, [each])]


def admit_burn(seat: Seat, request: str | Command) -> tuple[Correction, list[Answer]]:
    """The correction, and the player's answers for the steps that it opens."""
    command, given = read_request(seat, request)
    lenders = [answer for answer in given if is_loan(answer)]
    for lender in lenders:
        if find_one(seat.state, lender.value) not in seat.own:
            raise BadAnswer(f"{lender.key}: you can lend only your own")
        given.remove(lender)
    points = command.args.get("points") or _points_by_key(seat, given)
    position, spending = _on_request(seat, [] if points or lenders else given)
    if spending:
        given = [each for each in given if each.key != spending[0].key]
    else:
        position, spending = _spending(seat, points, bool(lenders))
    spending = [answer.given_by(seat.player) for answer in spending]

    timeline = seat.fight.timeline
    entry = timeline.entry(position)
    before = timeline.state(position - 1)
    spec = seat.fight.system.commands[entry.command.verb]
    as_seen = seat.to_player.command(spec, entry.command)
    scene = seat.without_secrets(before, rights.named(spec, as_seen.args))
    answers = []
    if given:
        rehearsal = rehearse(scene, as_seen, seat.to_player.answers(spending) + given)
        answers = rights.own_answers(given, rehearsal, seat.own, scene.state)
        answers = seat.to_gm.answers(answers)
    settled = {answer.address for answer in (*entry.answers, *spending) if answer.used}
    for answer in answers:
        if answer.address in settled:
            raise BadAnswer(f"{answer.key} is settled: burn only adds to the roll")
    # The entry alone says what is wrong with the points, and names no entry number.
    recorded = [*entry.answers, *answers]
    resolve(seat.scene_before(position), entry.command, Sources(spending, recorded))
    correction = Correction("burn", entry.number, given={entry.number: spending})
    return correction, [answer.given_by(seat.player) for answer in answers]


# JOINED fight.seats.dispatch: Carries out a seat's command. Every front end comes
# through here.


def _spoken(player: PlayerFilter, label: str) -> Line:
    who = player.state.combatants[label]
    active = label == player.state.active
    return queries.spoken_row(
        player.system, player.row(who), player.health(who), active
    )


def spoken_rows(player: PlayerFilter) -> list[Line]:
    """The players' initiative list in words alone."""
    rows = [_spoken(player, who.label) for who in player.state.in_order()]
    return [queries.heading(player.system, player.state), *rows]


def _show(seat: Seat, args: Args) -> Reply:
    player = seat.filter
    who = player.state.combatants.get(args.get("who", ""))
    if who is None:
        rows = spoken_rows(player)
    else:
        rows = [_spoken(player, who.label)]
        if player.is_open(who):
            rows += player.panel(who)
    return Reply(rows, data={"state": player.state_json()})


def _history(seat: Seat, args: Args) -> Reply:
    count = args.get("count", queries.HISTORY_LENGTH)
    entries = list(islice(seat.filter.recent(), count))
    rows = [row for entry in reversed(entries) for row in entry]
    return Reply(rows or [line("The log is empty.")])


def _help(seat: Seat, args: Args) -> Reply:
    return queries.help_reply(seat.commands, args)


_QUERIES = {"show": _show, "history": _history, "help": _help}


def ask_of(seat: Seat, request: str | Command) -> Reply:
    """The reply to a command that only reads."""
    command, _ = read_request(seat, request)
    if command.verb not in _QUERIES:
        raise Refusal(f"only the GM may use {command.verb}")
    reply = _QUERIES[command.verb](seat, command.args)
    reply.verb = command.verb
    return reply


def _invocation(
    seat: Seat, draft: Draft, command: Command, preview: bool
) -> Invocation:
    return Invocation(
        request=command,
        by=seat.player,
        player=seat.player,
        specs=seat.commands,
        parse=lambda request, state: Request(command, []),
        preview=preview,
        policy=draft.policy(seat.fight.usual_rolling),
        revisiting=never_ask,
        drafted=draft.answers,
    )


def _play(seat: Seat, draft: Draft, preview: bool) -> Reply:
    command, answers = admit(seat, draft.request)
    # As recorded answers, those that the real fight has no use for are passed over.
    drafted = [seat_mark(seat.player), *answers, *draft.answers.get(OWN, ())]
    invocation = replace(
        _invocation(seat, draft, command, preview),
        drafted={OWN: drafted},
        talk=seat.spec_of(command).talk,
    )
    return play(seat.fight, invocation)


def _burn(seat: Seat, draft: Draft, preview: bool) -> Reply:
    correction, answers = admit_burn(seat, draft.request)
    drafted = [*answers, *draft.answers.get(correction.number, ())]
    invocation = replace(
        _invocation(seat, draft, Command("burn", {}), preview),
        drafted={correction.number: drafted},
    )
    try:
        return apply_correction(seat.fight, invocation, correction)
    except BadAnswer:
        # It would name a later entry, which may be the GM's secret.
        raise Refusal("that roll can no longer be changed: ask the GM") from None


def carry_out_for_seat(fight: Fight, draft: Draft, *, preview: bool = False) -> Reply:
    """The reply is still the GM's: `Seat.reply` makes it a player's."""
    with nullcontext() if preview else fight.locked():
        seat = Seat(fight, draft.player)
        spec = seat.spec_of(draft.request)
        if makes_entry(spec):
            reply = _play(seat, draft, preview)
        else:
            reply = _burn(seat, draft, preview)
    reply.verb = spec.verb
    return reply
