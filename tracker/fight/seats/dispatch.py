"""Carries out a seat's command. Every front end comes through here."""

from contextlib import nullcontext
from dataclasses import replace
from itertools import islice

from tracker.core.commands import Args, Command
from tracker.core.errors import BadAnswer, Refusal
from tracker.core.text import Line, line
from tracker.engine.answers import never_ask
from tracker.engine.claims import seat_mark
from tracker.engine.corrections import OWN
from tracker.fight import queries
from tracker.fight.correcting import apply_correction
from tracker.fight.draft import Draft
from tracker.fight.fight import Fight
from tracker.fight.invocation import Invocation, makes_entry
from tracker.fight.new_entry import play
from tracker.fight.player_filter import PlayerFilter
from tracker.fight.reply import Reply
from tracker.fight.seats.burn import admit_burn
from tracker.fight.seats.requests import admit, read_request
from tracker.fight.seats.seat import Seat
from tracker.language.parser import Request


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
