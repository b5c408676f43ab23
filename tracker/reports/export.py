"""A fight written out: a Markdown recap to post, or JSON with every entry and roll."""

import re
from datetime import UTC, datetime
from typing import Any

from tracker.core.state import SIDES
from tracker.core.system import RuleSystem
from tracker.core.text import clean, paragraphs, plain, plural
from tracker.engine.entry import Entry
from tracker.engine.timeline import Timeline
from tracker.fight.player_filter import PlayerFilter
from tracker.fight.rows import state_json
from tracker.reports.recap import OVERKILL, recap_of

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}


def literal(text: str) -> str:
    """Text that Markdown shows as typed: no emphasis, link, table cell, tag, mention or emoji."""
    escaped = re.sub(
        r"[<>&]|[\\`*_\[\]|~#!@:$()]|(?<=www)\.",
        lambda m: _ENTITIES.get(m[0], "\\" + m[0]),
        clean(text),
    )
    return re.sub(r"^([0-9]*)([-+.=])", r"\1\\\2", escaped)


def markdown(
    title: str, system: RuleSystem[Any], timeline: Timeline, player: PlayerFilter | None
) -> str:
    recap = recap_of(system, timeline, player)
    rows = [
        f"# {literal(title)}",
        "",
        f"{system.title}, {plural(recap.rounds, 'round')}. {recap.outcome}.",
    ]
    for side in SIDES:
        if scores := [score for score in recap.scores if score.who.side == side]:
            rows += [
                "",
                f"## {side.title()}",
                "",
                f"| Who | At the end | {' | '.join(recap.headings)} |",
            ]
            rows.append("|---|---|" + "--:|" * len(recap.headings))
            rows += [
                f"| {literal(s.who.name)} | {literal(s.condition)} | {' | '.join(recap.cells(s))} |"
                for s in scores
            ]
    rows += ["", OVERKILL]
    if recap.falls:
        rows += ["", "## Who dropped whom", ""]
        for fall in recap.falls:
            rows.append(
                f"- {f'Round {fall.round}' if fall.round else 'Before the start'}: {literal(fall.sentence)}"
            )
    survivors = [
        f"- {literal(s.who.name)} ({literal(s.condition)})"
        for s in recap.scores
        if s.survived
    ]
    return "\n".join([*rows, "", "## Survivors", "", *(survivors or ["Nobody."])])


def _rolls(entry: Entry) -> list[dict[str, Any]]:
    return [answer._asdict() for answer in entry.answers if answer.source != "recalled"]


def _entry_json(entry: Entry) -> dict[str, Any]:
    return {
        "entry": entry.number,
        "round": entry.round,
        "command": entry.command._asdict(),
        "answers": _rolls(entry),
        "text": [plain(row) for row in entry.rows],
        "events": [event.model_dump(mode="json") for event in entry.events],
        "mark": entry.mark or None,
        "reason": entry.reason or None,
        "by": entry.by,
        "at": datetime.fromtimestamp(entry.at, UTC).isoformat(),
    }


def export_json(
    title: str, system: RuleSystem[Any], timeline: Timeline, player: PlayerFilter | None
) -> dict[str, Any]:
    recap = recap_of(system, timeline, player)
    entries = []
    for entry in map(timeline.entry, range(1, len(timeline) + 1)):
        if not player:
            entries.append(_entry_json(entry))
        elif rows := paragraphs(player.sentences(entry)):
            entries.append({"round": entry.round, "text": [plain(row) for row in rows]})
    return {
        "title": title,
        "system": system.name,
        "rounds": recap.rounds,
        "outcome": recap.outcome,
        "scores": [
            {"label": s.who.label, "name": s.who.name, "side": s.who.side, **s.figures}
            for s in recap.scores
        ],
        "falls": [fall._asdict() for fall in recap.falls],
        "entries": entries,
        "state": player.state_json()
        if player
        else state_json(system, timeline.state(len(timeline))),
    }
