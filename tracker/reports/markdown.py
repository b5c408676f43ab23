"""A fight's recap in Markdown, ready to post."""

import re
from itertools import groupby
from typing import Any

from tracker.core.system import RuleSystem
from tracker.core.text import clean, plural
from tracker.engine.timeline import Timeline
from tracker.fight.player_filter import PlayerFilter
from tracker.reports.recap import OVERKILL, Recap, recap_of

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_MARKUP = re.compile(r"[<>&]|[\\`*_\[\]|~#!@:$()]|(?<=www)\.")
_STARTS_A_BLOCK = re.compile(r"^([0-9]*)([-+.=])")


def literal(text: str) -> str:
    """Text that Markdown shows as typed: no emphasis, link, tag, mention or emoji."""
    escaped = _MARKUP.sub(_escaped, clean(text))
    return _STARTS_A_BLOCK.sub(r"\1\\\2", escaped)


def _escaped(match: re.Match[str]) -> str:
    return _ENTITIES.get(match[0], "\\" + match[0])


def markdown(
    title: str, system: RuleSystem[Any], timeline: Timeline, player: PlayerFilter | None
) -> str:
    recap = recap_of(system, timeline, player)
    rounds = plural(recap.rounds, "round")
    blocks = [
        f"# {literal(title)}",
        f"{system.title}, {rounds}. {literal(recap.outcome)}.",
        *_tables(recap),
        OVERKILL,
    ]
    for heading, passages in recap.story.chapters().items():
        items = [f"- {literal(each.lead)}: {literal(each.text)}" for each in passages]
        blocks += [f"## {heading}", "\n".join(items)]
    survivors = [
        f"- {literal(score.who.name)} ({literal(score.condition)})"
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
            _row(literal(score.who.name), literal(score.condition), *recap.cells(score))
            for score in scores
        ]
        blocks += [f"## {literal(side.title())}", "\n".join(rows)]
    return blocks


def _row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"
