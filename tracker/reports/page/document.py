"""Builds the replay page: one HTML file that holds its style, script and data.

The log and the recap are written as plain HTML, so they can be read without the script.
"""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from itertools import groupby
from string import Template

from tracker.core.text import Line
from tracker.fight import Fight
from tracker.fight.players.filter import PlayerFilter
from tracker.reports.escaping import as_html, line_html
from tracker.reports.page.data import replay_data
from tracker.reports.page.steps import Recorder, Step
from tracker.reports.recap import Passage, Recap, Score, recap_of

# The script shows only the lists near the reader's place, so a long log opens quickly.
_ENTRIES_IN_A_LIST = 200
_SCRIPTS = (
    "replay.js",
    "board.js",
    "timeline.js",
    "place.js",
    "log.js",
    "follow.js",
    "main.js",
)
_SEAT_SCRIPTS = ("replay.js", "board.js", "line.js", "prompt.js", "seat.js")
_REFRESH_WITHOUT_SCRIPT = (
    '<noscript><meta http-equiv="refresh" content="15"></noscript>'
)


# The log and the recap


@lru_cache(maxsize=16_384)
def _row_html(row: Line) -> str:
    """One row of the log. Cached, since a shared page is rebuilt at every entry."""
    if row and row[0].style == "round":
        heading = f"<h3>{as_html(row[0].text.rstrip('.'))}</h3>"
        return heading + (_row_html(row[1:]) if row[1:] else "")
    return f"<p>{line_html(row)}</p>"


def _entry_html(step: Step) -> str:
    rows = "".join(map(_row_html, step.rows))
    return f'<li id="e{step.number}" data-number="{step.number}">{rows}</li>'


def _log_html(steps: Sequence[Step]) -> str:
    lists = []
    for first in range(0, len(steps), _ENTRIES_IN_A_LIST):
        entries = map(_entry_html, steps[first : first + _ENTRIES_IN_A_LIST])
        lists += [f'<ol start="{first + 1}">', *entries, "</ol>"]
    return "\n".join(lists) or '<p class="dim">Nothing has happened yet.</p>'


def _score_html(score: Score, figures: Sequence[str]) -> str:
    who = score.who
    ink = who.ink if score.survived else "dim"
    name = f'<th scope="row" class="{ink}">{as_html(who.name)}</th>'
    cells = "".join(f"<td>{as_html(cell)}</td>" for cell in (score.condition, *figures))
    return f"<tr>{name}{cells}</tr>"


def _scores_html(recap: Recap, side: str, scores: list[Score]) -> str:
    """One side's grid of scores, without any column that is wholly secret."""
    cells = [recap.cells(score) for score in scores]
    columns = range(len(recap.headings))
    known = [at for at in columns if any(row[at] for row in cells)]
    headings = ["Who", "At the end", *(recap.headings[at] for at in known)]
    head = "".join(f'<th scope="col">{as_html(each)}</th>' for each in headings)
    body = "\n".join(
        _score_html(score, [row[at] for at in known])
        for score, row in zip(scores, cells, strict=True)
    )
    name = as_html(side.title())
    return (
        f'<div class="pane"><h3>{name}</h3>'
        f'<div class="figures" role="group" aria-label="{name}: figures" tabindex="0">'
        f"<table><thead><tr>{head}</tr></thead>\n<tbody>{body}</tbody></table>"
        "</div></div>"
    )


def _chapter_html(title: str, passages: list[Passage]) -> str:
    rows = []
    for lead, group in groupby(passages, lambda passage: passage.lead):
        rows.append(f"<dt>{as_html(lead)}</dt>")
        rows += [f"<dd>{as_html(passage.text)}</dd>" for passage in group]
    return f'<div class="pane"><h3>{as_html(title)}</h3><dl>{"".join(rows)}</dl></div>'


def _recap_html(recap: Recap) -> str:
    sides = [_scores_html(recap, *side) for side in recap.scores_by_side().items()]
    chapters = [_chapter_html(*chapter) for chapter in recap.story.chapters().items()]
    outcome = as_html(recap.outcome)
    parts = (
        f'<p class="outcome">{outcome} <small>{recap.length}</small></p>',
        f'<div class="panes">{"".join([*chapters, *sides])}</div>',
        f'<p class="dim">{recap.footnote}</p>',
    )
    return "\n".join(parts)


# The whole page


@cache
def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="ascii")


def _digest(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()


def _policy(scripts: Sequence[str], style: str, more: Sequence[str]) -> str:
    """The Content-Security-Policy, which lets only the page's own code run."""
    allowed = " ".join(f"'sha256-{_digest(script)}'" for script in scripts)
    rules = [
        "default-src 'none'",
        f"script-src {allowed}",
        f"style-src 'sha256-{_digest(style)}'",
        "img-src data:",
        "base-uri 'none'",
        "form-action 'none'",
    ]
    return "; ".join([*rules, *more])


def seat_page() -> tuple[str, str]:
    """The page of a seat in a browser, and its policy. It holds nothing of a fight."""
    script = "\n".join(map(_asset, _SEAT_SCRIPTS))
    style = _asset("page.css") + _asset("seat.css")
    page = Template(_asset("seat.html")).substitute(script=script, style=style)
    more = ("connect-src 'self'", "frame-ancestors 'none'")
    return page, _policy([script], style, more)


class Page:
    """The replay page of one fight. Each call of `html` works out only new entries."""

    def __init__(self, fight: Fight, *, for_players: bool) -> None:
        self._fight = fight
        self._for_players = for_players
        self._recorder = Recorder(fight.system, fight.timeline, for_players=for_players)

    def html(self, *, shared: bool = False) -> str:
        """The page, all in ASCII so that no console or server can misread it.

        A `shared` page keeps reading its own file, to follow the fight.
        """
        system = self._fight.system
        timeline = self._fight.timeline
        player = PlayerFilter(system, timeline) if self._for_players else None
        steps = self._recorder.steps()
        fight = {
            "title": as_html(self._fight.title),
            "game": as_html(system.title),
            "log": _log_html(steps),
            "recap": _recap_html(recap_of(system, timeline, player)),
            "data": replay_data(system, steps, for_players=self._for_players),
        }
        code = {
            "early": _asset("early.js"),
            "script": "\n".join(map(_asset, _SCRIPTS)),
            "style": _asset("page.css"),
        }
        # A shared page compares editions to tell whether the fight has moved on.
        edition = _digest("".join(fight.values()))
        # A shared page reads itself again, from its server or from the disk.
        more = ("connect-src 'self'", "frame-src file:") if shared else ()
        page = Template(_asset("page.html")).substitute(
            fight | code,
            shared=f' data-shared="{edition}"' if shared else "",
            refresh=_REFRESH_WITHOUT_SCRIPT if shared else "",
            policy=_policy([code["early"], code["script"]], code["style"], more),
            audience="Players' view" if player else "GM's view, with secrets",
        )
        return page.encode("ascii", "xmlcharrefreplace").decode("ascii")
