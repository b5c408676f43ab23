"""A fight's recap in Markdown, ready to post."""

from itertools import groupby
from typing import Any

from tracker.core.system import RuleSystem
from tracker.core.text import plural
from tracker.engine.timeline import Timeline
from tracker.fight.player_filter import PlayerFilter
from tracker.reports.escaping import as_markdown
from tracker.reports.recap import Recap, recap_of


def markdown(
    title: str, system: RuleSystem[Any], timeline: Timeline, player: PlayerFilter | None
) -> str:
    recap = recap_of(system, timeline, player)
    rounds = plural(recap.rounds, "round")
    blocks = [
        f"# {as_markdown(title)}",
        f"{as_markdown(system.title)}, {rounds}. {as_markdown(recap.outcome)}.",
        *_tables(recap),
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


def _tables(recap: Recap) -> list[str]:
    """A heading and a table for each side."""
    blocks = []
    for side, scores in groupby(recap.scores, lambda score: score.who.side):
        rows = [
            _row("Who", "At the end", *recap.headings),
            "|---|---|" + "--:|" * len(recap.headings),
        ]
        rows += [
            _row(score.who.name, score.condition, *recap.cells(score))
            for score in scores
        ]
        blocks += [f"## {as_markdown(side.title())}", "\n".join(rows)]
    return blocks


def _item(text: str) -> str:
    return f"- {as_markdown(text)}"


def _row(*cells: str) -> str:
    return f"| {' | '.join(map(as_markdown, cells))} |"
