"""A fight written out as JSON, with its recap and every entry and roll."""

from datetime import UTC, datetime
from typing import Any

from tracker.core.asks import Answer
from tracker.core.sides import fled
from tracker.core.system import RuleSystem
from tracker.core.text import paragraphs, plain
from tracker.engine.answer_book import FORCED
from tracker.engine.entry import Entry
from tracker.engine.timeline import Timeline
from tracker.fight.player_filter import PlayerFilter
from tracker.fight.players_log import heard_between
from tracker.fight.rows import state_json
from tracker.reports.recap import Score, recap_of
from tracker.reports.story import Story


def export_json(
    title: str, system: RuleSystem[Any], timeline: Timeline, player: PlayerFilter | None
) -> dict[str, Any]:
    recap = recap_of(system, timeline, player)
    story = recap.story
    return {
        "title": title,
        "system": system.name,
        "rounds": recap.rounds,
        "outcome": recap.outcome,
        "scores": [_score_json(score) for score in recap.scores],
        "falls": _falls_json(story),
        "fled": [who.name for who in fled(story.state)],
        "story": [
            moment._asdict() | {"text": story.sentence(moment)}
            for moment in story.moments
        ],
        "entries": _entries_json(timeline, player),
        "state": player.state_json() if player else state_json(system, story.state),
    }


def _score_json(score: Score) -> dict[str, Any]:
    who = score.who
    return {"label": who.label, "name": who.name, "side": who.side, **score.figures}


def _falls_json(story: Story) -> list[dict[str, Any]]:
    return [
        {"round": fall.round, "who": story.name(fall.who), "by": story.name(fall.by)}
        for fall in story.of_kind("down")
    ]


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
        "events": [event.model_dump(mode="json") for event in entry.events],
        "mark": entry.mark or None,
        "reason": entry.reason or None,
        "by": entry.by,
        "at": datetime.fromtimestamp(entry.at, UTC).isoformat(),
    }


def _answer_json(answer: Answer) -> dict[str, Any]:
    if answer.source == FORCED:
        answer = answer._replace(source="default")
    return answer._asdict() | {"by": answer.by}
