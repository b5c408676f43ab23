"""The commands that leave the fight as it is, and the library's part in those that do not."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from tracker.core.commands import Args, Command
from tracker.core.errors import Refusal
from tracker.core.state import Combatant, State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span, line, percent, plain
from tracker.core.values import pick
from tracker.engine.odds import SAMPLES, Odds, odds_of
from tracker.fight.reply import Reply
from tracker.fight.rows import Row, row_of, state_json
from tracker.language.vocabulary import help_text

if TYPE_CHECKING:
    from tracker.fight.fight import Fight


def spoken_row(system: RuleSystem[Any], row: Row, health: str, active: bool) -> Line:
    """A row of the initiative list in words alone, as a screen reader needs it."""
    numbers = zip(system.columns[1:], row.cells[1:], strict=False)
    facts = [
        row.side,
        "" if row.initiative is None else f"initiative {row.initiative}",
        health,
    ]
    facts += [row.status if row.status not in ("ok", health) else ""]
    facts += [
        f"{column.title} {plain(cell)}"
        for column, cell in numbers
        if any(map(str.isalnum, plain(cell)))
    ]
    facts += [tag.text for tag in row.tags] + [
        "is up" if active else "has acted" if row.acted else ""
    ]
    return line(Span(row.name, row.side), ": ", ", ".join(filter(None, facts)))


def heading(system: RuleSystem[Any], state: State) -> Line:
    return line(
        system.title, f", round {state.round}." if state.round else ", not started."
    )


def _spoken(system: RuleSystem[Any], state: State, who: Combatant) -> Line:
    return spoken_row(
        system,
        row_of(system, state, who),
        system.headline(who.sheet),
        who.label == state.active,
    )


def state_rows(system: RuleSystem[Any], state: State) -> list[Line]:
    rows = [_spoken(system, state, who) for who in state.in_order()]
    return [
        heading(system, state),
        *(rows or [line("Nobody is in the fight yet: add brings someone in.")]),
    ]


def _show(fight: Fight, args: Args) -> Reply:
    system, state = fight.system, fight.state
    if who := state.combatants.get(args.get("who", "")):
        notes = [line("Note: ", note) for note in who.notes]
        rows = [
            _spoken(system, state, who),
            *system.panel(state, who, None, 30),
            *notes,
        ]
    else:
        rows = state_rows(system, state)
    return Reply(rows, data={"state": state_json(system, state)})


def _history(fight: Fight, args: Args) -> Reply:
    last, rows = len(fight.timeline), []
    for entry in map(
        fight.timeline.entry, range(max(1, last - args.get("count", 10) + 1), last + 1)
    ):
        mark = f" ({entry.mark})" if entry.mark else ""
        rows += [
            (Span(f"{entry.number}{mark} by {entry.by}: "), *entry.rows[0]),
            *entry.rows[1:],
        ]
    return Reply(rows or [line("The log is empty.")])


def attack_command(args: Args) -> Command:
    """The attack that `odds` asks about."""
    rest = {
        key: value
        for key, value in args.items()
        if key not in ("who", "target") and value
    }
    return Command(
        "attack", {"attackers": [args["who"]], "targets": [args["target"]], **rest}
    )


def odds_sentence(system: RuleSystem[Any], odds: Odds) -> str:
    armor = f", damages armor {percent(odds.armor_loss)}" if odds.armor_loss else ""
    sampled = (
        ""
        if odds.exact
        else f" Too many dice to be exact: sampled from {SAMPLES:,} attacks."
    )
    mean = f"{odds.damage:.2f} {system.damage_unit} on average"
    return (
        f"Hits {percent(odds.hit)}, {mean}, drops {percent(odds.drop)}{armor}.{sampled}"
    )


def _odds(fight: Fight, args: Args) -> Reply:
    odds = odds_of(fight.scene(), attack_command(args))
    figures = {name: value for name, value in odds._asdict().items() if name != "soak"}
    return Reply([line(odds_sentence(fight.system, odds))], data={"odds": figures})


def _help(fight: Fight, args: Args) -> Reply:
    specs = fight.commands
    if "verb" in args:
        return Reply(
            [
                line(row)
                for row in help_text(specs[pick("command", args["verb"], specs)])
            ]
        )
    return Reply(
        [line(Span(verb, "key"), f": {specs[verb].help}") for verb in sorted(specs)]
    )


def _creature(system: RuleSystem[Any], who: Combatant) -> dict[str, Any]:
    name = who.name.rpartition(" ")[0] if who.short_name != who.name else who.name
    fields: dict[str, Any] = {
        "name": name,
        **({"side": who.side} if who.side == "party" else {}),
    }
    return (
        fields
        | system.fresh(who.sheet)
        | ({"notes": list(who.notes)} if who.notes else {})
    )


def _keep(fight: Fight, args: Args) -> Reply:
    who = fight.state.combatants[args["who"]]
    fields, kind = _creature(fight.system, who), "creature"
    if "item" in args:
        things = {thing.name: thing for thing in fight.system.gear(who) if thing.kind}
        thing = things[pick("item", args["item"], things)]
        fields, kind = {"name": thing.name, **(thing.args or {})}, thing.kind
    fight.library.keep(fields["name"], kind, fields, replace=bool(args.get("replace")))
    return Reply([line(f"{fields['name']} is in your library.")])


_QUERIES: dict[str, Callable[[Fight, Args], Reply]] = {
    "show": _show,
    "history": _history,
    "odds": _odds,
    "help": _help,
    "keep": _keep,
}


def answer_query(fight: Fight, command: Command) -> Reply:
    return _QUERIES[command.verb](fight, command.args)


def from_library(fight: Fight, command: Command) -> Command:
    """The entry holds what the library held, so the fight never depends on the library again."""
    given = {key: value for key, value in command.args.items() if key != "name"}
    item = fight.library.find(command.args["name"], creatures=command.verb == "recruit")
    if command.verb == "recruit":
        return Command("import", {"combatants": [item.fields | given]})
    if item.kind not in fight.system.commands:
        raise Refusal(f"{item.name} is not gear of {fight.system.title}")
    return Command(item.kind, item.fields | given)
