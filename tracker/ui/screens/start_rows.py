"""The start screen's list of saves, arranged by campaign."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from tracker.core.errors import Refusal, listing
from tracker.core.text import Line, Span, line
from tracker.engine.systems import load_system
from tracker.fight.campaign import Campaigns, Summary
from tracker.ui.toolkit.layout import fit, spread

_WIDTH_FOR_THE_YEAR = 100
_GAME_WIDTH = 12
_PROGRESS_WIDTH = 14


class SaveRow(NamedTuple):
    """A fight or, with `heads`, the heading of the campaign that ends at `path`."""

    path: Path
    heads: str = ""
    in_campaign: bool = False
    has_party: bool = False  # the campaign's party is here now
    behind: bool = False
    note: str = ""


def _campaign_rows(campaigns: Campaigns, fights: list[Summary]) -> Iterator[SaveRow]:
    first = fights[0]
    if not fights[1:]:
        yield SaveRow(first.path, note=campaigns.gap(first))
        return
    heading = f"The campaign from {first.name}"
    yield SaveRow(campaigns.line(first)[-1].path, heading, note=f"{len(fights)} fights")
    for above, fight in zip([None, *fights], fights, strict=False):
        earlier = campaigns.earlier(fight)
        forks = earlier and above and earlier.path != above.path
        yield SaveRow(
            fight.path,
            in_campaign=True,
            has_party=not campaigns.later(fight),
            behind=campaigns.is_behind(fight),
            note=f"after {earlier.name}" if earlier and forks else campaigns.gap(fight),
        )


def by_campaign(campaigns: Campaigns, recent: Sequence[Path]) -> list[SaveRow]:
    """Each campaign's fights in order, where the most recent of them would be."""
    rows: list[SaveRow] = []
    listed: set[Path] = set()
    for fight in map(campaigns.summary, recent):
        if fight.path not in listed:
            first = campaigns.leading_to(fight)[0]
            fights = [x for x in campaigns.onward(first) if x.path not in listed]
            fights += [] if fight.path in {x.path for x in fights} else [fight]
            listed.update(each.path for each in fights)
            rows += _campaign_rows(campaigns, fights)
    return rows


def _who_is_there(row: SaveRow, fight: Summary) -> Span:
    if row.note:
        return Span(row.note, "warn")
    if fight.party and (row.has_party or not row.in_campaign):
        return Span(fight.cast, "party")
    foes = listing(fight.foes, 3)
    return Span(f"against {foes}" if foes else "no party", "dim")


def drawn(row: SaveRow, fight: Summary, names: int, width: int) -> Line:
    """One row of the list. `names` is the width of the longest name."""
    game = fight.system
    with suppress(Refusal):  # a remembered summary may outlive its add-on
        game = game and load_system(game).title
    if row.heads:
        return line(" ", Span(row.heads, "title"), Span(f"  {game}, {row.note}", "dim"))
    mark = Span(" ▶ " if row.has_party else " │ ", "party" if row.has_party else "dim")
    name = line(mark if row.in_campaign else " ", Span(fight.name, "strong"))
    about = line(Span(f" {fight.problem}", "bad"))
    if not fight.problem:
        kind = Span("behind", "warn strong") if row.behind else Span(game, "dim")
        ink = {"running": "accent", "over": "dim"}.get(fight.stage or "", "")
        about = line(
            " ",
            *fit(line(kind if row.behind or not row.in_campaign else ""), _GAME_WIDTH),
            Span(f" {fight.progress:{_PROGRESS_WIDTH}} ", ink),
            _who_is_there(row, fight),
        )
    when = fight.when if width >= _WIDTH_FOR_THE_YEAR else fight.when[5:10]
    left = (*fit(name, min(width // 3 + 2, names + 3)), *about)
    return spread(left, line(Span(f" {when} ", "dim")), width)
