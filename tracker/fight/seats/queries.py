"""`show`, `history` and `help`, as a player gets them."""

from itertools import islice

from tracker.core.commands import Args, Command
from tracker.core.errors import Refusal
from tracker.core.text import Line, line
from tracker.fight import queries
from tracker.fight.players.filter import PlayerFilter
from tracker.fight.reply import Reply
from tracker.fight.seats.requests import read_request
from tracker.fight.seats.seat import Seat


def _spoken(player: PlayerFilter, label: str) -> Line:
    who = player.state.combatants[label]
    active = label == player.state.active
    return queries.spoken_row(
        player.system, player.row(who), player.health(who), active
    )


def spoken_rows(player: PlayerFilter) -> list[Line]:
    """The players' initiative list in words alone, as a screen reader needs it."""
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


def reply_to_query(seat: Seat, request: str | Command) -> Reply:
    """A seat's reply to a command that only reads."""
    command, _ = read_request(seat, request)
    if command.verb not in _QUERIES:
        raise Refusal(f"only the GM may use {command.verb}")
    reply = _QUERIES[command.verb](seat, command.args)
    reply.verb = command.verb
    return reply
