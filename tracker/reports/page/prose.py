"""The log and the recap as HTML, which can be read without the script."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from tracker.core.text import Line, plural
from tracker.reports.page.markup import line_html, literal
from tracker.reports.page.steps import Step
from tracker.reports.recap import Recap, Score
from tracker.reports.story import Passage

# The script shows only the lists near the reader's place, so a long log opens quickly.
_ENTRIES_IN_A_LIST = 200


@lru_cache(maxsize=16_384)
def _row_html(row: Line) -> str:
    """Cached, since a shared page is written again for every entry."""
    if row and row[0].style == "round":
        heading = f"<h3>{literal(row[0].text.rstrip('.'))}</h3>"
        return heading + (_row_html(row[1:]) if row[1:] else "")
    return f"<p>{line_html(row)}</p>"


def _entry_html(step: Step) -> str:
    rows = "".join(map(_row_html, step.rows))
    return f'<li id="e{step.number}" data-number="{step.number}">{rows}</li>'


def log_html(steps: Sequence[Step]) -> str:
    lists = []
    for first in range(0, len(steps), _ENTRIES_IN_A_LIST):
        entries = map(_entry_html, steps[first : first + _ENTRIES_IN_A_LIST])
        lists += [f'<ol start="{first + 1}">', *entries, "</ol>"]
    return "\n".join(lists) or '<p class="dim">Nothing has happened yet.</p>'


def _score_html(score: Score, figures: Sequence[str]) -> str:
    who = score.who
    ink = who.ink if score.survived else "dim"
    name = f'<th scope="row" class="{ink}">{literal(who.name)}</th>'
    cells = "".join(f"<td>{literal(cell)}</td>" for cell in (score.condition, *figures))
    return f"<tr>{name}{cells}</tr>"


def _table_html(recap: Recap, side: str, scores: list[Score]) -> str:
    """A column that the readers may know nothing of is left out."""
    cells = [recap.cells(score) for score in scores]
    columns = range(len(recap.headings))
    known = [at for at in columns if any(row[at] for row in cells)]
    headings = ["Who", "At the end", *(recap.headings[at] for at in known)]
    head = "".join(f'<th scope="col">{literal(each)}</th>' for each in headings)
    body = "\n".join(
        _score_html(score, [row[at] for at in known])
        for score, row in zip(scores, cells, strict=True)
    )
    name = literal(side.title())
    return (
        f'<div class="pane"><h3>{name}</h3>'
        f'<div class="figures" role="group" aria-label="{name}: figures" tabindex="0">'
        f"<table><thead><tr>{head}</tr></thead>\n<tbody>{body}</tbody></table>"
        "</div></div>"
    )


def _chapter_html(title: str, passages: list[Passage]) -> str:
    rows = []
    for lead, group in groupby(passages, lambda passage: passage.lead):
        rows.append(f"<dt>{literal(lead)}</dt>")
        rows += [f"<dd>{literal(passage.text)}</dd>" for passage in group]
    return f'<div class="pane"><h3>{literal(title)}</h3><dl>{"".join(rows)}</dl></div>'


def recap_html(recap: Recap) -> str:
    rounds = plural(recap.rounds, "round")
    tables = [
        _table_html(recap, side, list(scores))
        for side, scores in groupby(recap.scores, lambda score: score.who.side)
    ]
    chapters = [_chapter_html(*chapter) for chapter in recap.story.chapters().items()]
    parts = (
        f'<p class="outcome">{literal(recap.outcome)} <small>{rounds}</small></p>',
        f'<div class="panes">{"".join([*chapters, *tables])}</div>',
        f'<p class="dim">{recap.footnote}</p>',
    )
    return "\n".join(parts)
