"""Exports a fight as a Markdown recap, a web page, JSON, or a TOML file of sheets.

Given a `PlayerFilter`, an export holds only what the players may know.
"""

import json
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from tracker.core.asks import Answer
from tracker.core.events import event_data
from tracker.core.sides import fled
from tracker.core.system import RuleSystem
from tracker.core.text import paragraphs, plain
from tracker.engine.answer_book import FORCED
from tracker.engine.entry import Entry
from tracker.engine.timeline import Timeline
from tracker.fight.fight import Fight
from tracker.fight.players.filter import PlayerFilter
from tracker.fight.players.log import heard_between
from tracker.fight.rows import state_json
from tracker.files.sheet_writing import sheets_toml
from tracker.language.names import find_many
from tracker.reports.escaping import as_markdown
from tracker.reports.page.document import Page
from tracker.reports.recap import Recap, recap_of


def export_lines(
    fight: Fight, format: str, *, for_players: bool, who: str | None = None
) -> list[str]:
    """The lines of an export in "md", "html", "json" or "toml".

    TOML holds the whole sheets of `who`, so a caller must refuse it for players.
    """
    if format == "toml":
        return sheets_of(fight, who).split("\n")
    if format == "html":
        return Page(fight, for_players=for_players).html().splitlines()
    system = fight.system
    player = PlayerFilter(system, fight.timeline) if for_players else None
    if format == "json":
        return [json.dumps(export_json(fight.title, system, fight.timeline, player))]
    return markdown(fight.title, system, fight.timeline, player).split("\n")


def sheets_of(fight: Fight, targets: str | None) -> str:
    """The sheets of `targets` as TOML, or else everyone's and the house rules."""
    state = fight.state.with_reinforcements()
    labels = find_many(state, targets) if targets else state.combatants
    # The order of arrival breaks initiative ties, so the file keeps that order.
    chosen = sorted(
        (state.combatants[label] for label in labels), key=lambda who: who.arrival
    )
    return sheets_toml(fight.system, state, chosen, rules=not targets)


def markdown(
    title: str, system: RuleSystem[Any], timeline: Timeline, player: PlayerFilter | None
) -> str:
    """The recap in Markdown, ready to post."""
    recap = recap_of(system, timeline, player)
    blocks = [
        f"# {as_markdown(title)}",
        f"{as_markdown(system.title)}, {recap.length}. {as_markdown(recap.outcome)}.",
        *_score_grids(recap),
        recap.footnote,
    ]
    for heading, passages in recap.story.chapters().items():
        items = [_item(f"{each.lead}: {each.text}") for each in passages]
        blocks += [f"## {heading}", "\n".join(items)]
    survivors = [
        _item(f"{score.who.name} ({score.condition})")
        for score in recap.scores
        if score.survived
    ]
    blocks += ["## Survivors", "\n".join(survivors) or "Nobody."]
    return "\n\n".join(blocks)


def _score_grids(recap: Recap) -> list[str]:
    """A heading and a grid of scores for each side."""
    blocks = []
    for side, scores in recap.scores_by_side().items():
        rows = [["Who", "At the end", *recap.headings]]
        rows += [[x.who.name, x.condition, *recap.cells(x)] for x in scores]
        blocks += [f"## {as_markdown(side.title())}", "\n".join(markdown_grid(rows))]
    return blocks


def markdown_grid(rows: list[list[str]]) -> list[str]:
    """Headings and rows as a table: two columns of words, and then figures."""
    headings, *others = (_row(*row) for row in rows)
    return [headings, "|---|---|" + "--:|" * (len(rows[0]) - 2), *others]


def _item(text: str) -> str:
    return f"- {as_markdown(text)}"


def _row(*cells: str) -> str:
    return f"| {' | '.join(map(as_markdown, cells))} |"


def export_json(
    title: str, system: RuleSystem[Any], timeline: Timeline, player: PlayerFilter | None
) -> dict[str, Any]:
    """The recap, every entry with its rolls, and the final state."""
    recap = recap_of(system, timeline, player)
    story = recap.story
    return {
        "title": title,
        "system": system.name,
        "rounds": recap.rounds,
        "outcome": recap.outcome,
        "scores": [
            {"label": who.label, "name": who.name, "side": who.side, **figures}
            for who, _, figures in recap.scores
        ],
        "falls": [
            {"round": x.round, "who": story.name(x.who), "by": story.name(x.by)}
            for x in story.of_kind("down")
        ],
        "fled": [who.name for who in fled(story.state)],
        "story": [
            moment._asdict() | {"text": story.sentence(moment)}
            for moment in story.moments
        ],
        "entries": _entries_json(timeline, player),
        "state": player.state_json() if player else state_json(system, story.state),
    }


def _entries_json(
    timeline: Timeline, player: PlayerFilter | None
) -> list[dict[str, Any]]:
    if not player:
        return [_entry_json(timeline.entry(at + 1)) for at in range(len(timeline))]
    return [
        {"round": heard.round, "text": list(map(plain, paragraphs(heard.sentences)))}
        for heard in heard_between(player, 1, len(timeline))
    ]


def _entry_json(entry: Entry) -> dict[str, Any]:
    answers = [answer for answer in entry.answers if answer.source != "recalled"]
    return {
        "entry": entry.number,
        "round": entry.round,
        "command": entry.command._asdict(),
        "answers": [_answer_json(answer) for answer in answers],
        "text": [plain(row) for row in entry.rows],
        "events": [event_data(event, whole=True) for event in entry.events],
        "mark": entry.mark or None,
        "reason": entry.reason or None,
        "by": entry.by,
        "at": datetime.fromtimestamp(entry.at, UTC).isoformat(),
    }


def _answer_json(answer: Answer) -> dict[str, Any]:
    if answer.source == FORCED:
        answer = answer._replace(source="default")
    return asdict(answer)
