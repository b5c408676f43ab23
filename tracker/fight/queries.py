"""The commands that only read: `show`, `history`, `odds` and `help`."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any

from tracker.core.commands import Args, Command
from tracker.core.errors import Ambiguous, Refusal
from tracker.core.gear_lists import pack_rows
from tracker.core.state import FOES, PARTY, Combatant, State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span, line, percent, plain
from tracker.core.values import pick
from tracker.engine.odds import SAMPLES, Odds, odds_of
from tracker.fight.drafts import Draft
from tracker.fight.players.filter import PlayerFilter
from tracker.fight.players.sightings import other_labels
from tracker.fight.reply import Reply
from tracker.fight.rows import (
    Row,
    led_rows,
    passing_rows,
    row_of,
    sheet_rows,
    state_json,
)
from tracker.fight.seats.rights import read_request
from tracker.fight.seats.seat import Seat
from tracker.language.completion import help_text
from tracker.language.parser import Specs

if TYPE_CHECKING:
    from tracker.fight.fight import Fight

HISTORY_LENGTH = 10
_EMPTY_LOG = line("The log is empty.")


def _spoken_row(system: RuleSystem[Any], row: Row, health: str, active: bool) -> Line:
    """A row of the initiative list in words alone, as a screen reader needs it."""
    facts: list[str] = [row.side]
    if row.initiative is not None:
        facts.append(f"initiative {row.initiative}")
    facts.append(health)
    if row.status not in ("ok", health):
        facts.append(row.status)
    for column, cell in zip(system.columns[1:], row.cells[1:], strict=False):
        if any(map(str.isalnum, plain(cell))):
            facts.append(f"{column.title} {plain(cell)}")
    facts += [tag.text for tag in row.tags]
    if active:
        facts.append("is up")
    elif row.acted:
        facts.append("has acted")
    return line(
        Span(row.name, PARTY if row.side == PARTY else FOES),
        ": ",
        ", ".join(filter(None, facts)),
    )


def _heading(system: RuleSystem[Any], state: State) -> Line:
    progress = f"round {state.round}" if state.round else "not started"
    return line(system.title, f", {progress}.")


def _spoken(
    system: RuleSystem[Any], state: State, who: Combatant, called: Mapping[str, str]
) -> Line:
    row = row_of(system, state, who)
    if who.label in called:
        row = row._replace(
            tags=(Span(f"{called[who.label]} to the players"), *row.tags)
        )
    health = "" if who.marker else system.headline(who.sheet)
    return _spoken_row(system, row, health, active=who.label == state.active)


def state_rows(
    system: RuleSystem[Any], state: State, called: Mapping[str, str]
) -> list[Line]:
    """The GM's initiative list in words. `called` has the players' differing labels."""
    state = state.with_reinforcements()
    rows = [_spoken(system, state, who, called) for who in state.in_order()]
    if not rows:
        rows = [line("Nobody is in the fight yet: add brings someone in.")]
    return [_heading(system, state), *rows]


def show(fight: Fight, draft: Draft, preview: bool) -> Reply:
    system = fight.system
    state = fight.state.with_reinforcements()
    who = state.combatants.get(fight.args_of(draft).get("who", ""))
    called = other_labels(fight.timeline)
    if who:
        rows = [
            _spoken(system, state, who, called),
            *sheet_rows(system, state, who),
            *(line("Note: ", note) for note in who.notes),
        ]
    else:
        rows = state_rows(system, state, called)
    return Reply(rows, data={"state": state_json(system, state)})


def history(fight: Fight, draft: Draft, preview: bool) -> Reply:
    count = fight.args_of(draft).get("count", HISTORY_LENGTH)
    last = len(fight.timeline)
    rows: list[Line] = []
    for position in range(max(1, last - count + 1), last + 1):
        entry = fight.timeline.entry(position)
        mark = f" ({entry.mark})" if entry.mark else ""
        author = f" by {entry.by}" if entry.by else ""
        rows += led_rows(entry, f"{entry.number}{mark}{author}: ")
    return Reply(rows or [_EMPTY_LOG])


def attack_command(args: Args) -> Command:
    """The attack that `odds` asks about."""
    adjustments = {
        key: value
        for key, value in args.items()
        if key not in ("who", "target") and value
    }
    parties = {"attackers": [args["who"]], "targets": [args["target"]]}
    return Command("attack", parties | adjustments)


def odds_sentence(system: RuleSystem[Any], odds: Odds) -> str:
    text = (
        f"Hits {percent(odds.hit)}, {odds.damage:.2f} {system.damage_unit} on average, "
        f"drops {percent(odds.drop)}"
    )
    if odds.armor_loss:
        text += f", damages armor {percent(odds.armor_loss)}"
    if not odds.exact:
        text += f". Too many dice to be exact: sampled from {SAMPLES:,} attacks"
    return f"{text}."


def odds(fight: Fight, draft: Draft, preview: bool) -> Reply:
    found = odds_of(fight.scene(), attack_command(fight.args_of(draft)))
    figures = {name: value for name, value in found._asdict().items() if name != "soak"}
    return Reply([line(odds_sentence(fight.system, found))], data={"odds": figures})


def _verbs_meant(specs: Specs, word: str) -> list[str]:
    """The verbs that `word` may mean. `help a` explains each that begins with a."""
    try:
        return [pick("command", word, specs)]
    except Ambiguous as several:
        return several.candidates


def _help_reply(specs: Specs, args: Args) -> Reply:
    if "verb" in args:
        rows: list[str] = []
        for verb in _verbs_meant(specs, args["verb"]):
            rows += ["", *help_text(specs[verb])]
        return Reply([line(row) for row in rows[1:]])
    return Reply(
        [line(Span(verb, "key"), f": {specs[verb].help}") for verb in sorted(specs)]
    )


def explain(fight: Fight, draft: Draft, preview: bool) -> Reply:
    return _help_reply(fight.commands, fight.args_of(draft))


# What a player gets


def _players_spoken(player: PlayerFilter, label: str) -> Line:
    who = player.state.combatants[label]
    active = label == player.state.active
    return _spoken_row(player.system, player.row(who), player.health(who), active)


def spoken_rows(player: PlayerFilter) -> list[Line]:
    """The players' initiative list in words alone, as a screen reader needs it."""
    rows = [_players_spoken(player, who.label) for who in player.state.in_order()]
    return [_heading(player.system, player.state), *rows]


def _players_show(seat: Seat, args: Args) -> Reply:
    player = seat.filter
    who = player.state.combatants.get(args.get("who", ""))
    if who is None:
        rows = spoken_rows(player)
    else:
        rows = [_players_spoken(player, who.label)]
        if player.is_open(who):
            rows += passing_rows(player.system, player.state, who)
            rows += [*player.system.sheet_in_words(player.state, who), *pack_rows(who)]
    return Reply(rows, data={"state": player.state_json()})


def reply_to_query(seat: Seat, request: str | Command) -> Reply:
    """A seat's reply to a command that only reads."""
    (verb, args), _ = read_request(seat, request)
    if verb == "show":
        reply = _players_show(seat, args)
    elif verb == "history":
        entries = list(islice(seat.filter.recent(), args.get("count", HISTORY_LENGTH)))
        rows = [row for entry in reversed(entries) for row in entry]
        reply = Reply(rows or [_EMPTY_LOG])
    elif verb == "help":
        reply = _help_reply(seat.commands, args)
    else:
        raise Refusal(f"only the GM may use {verb}")
    reply.verb = verb
    return reply
