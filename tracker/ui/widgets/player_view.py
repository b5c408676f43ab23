"""The sheets, the list and the log as the players see them, at any width."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tracker.core.text import Line, Span, line
from tracker.fight.player_view import PlayerView
from tracker.fight.rows import Row
from tracker.ui.layout import beside, box, more, padded, title, wrap_all
from tracker.ui.widgets.arrangement import is_narrow, plan
from tracker.ui.widgets.log import text_rows
from tracker.ui.widgets.panel import framed_sheet, with_changes_marked
from tracker.ui.widgets.player_list import PlayerList, Pointing
from tracker.ui.widgets.stacked import band, packed, share_rows

_LEAST_FOR_FRAMES = 10  # rows


def sheets_from(view: PlayerView, first: str) -> list[str]:
    """Those whose sheets are public, in order from `first`."""
    party = [row.label for row in view.rows if row.label in view.panels]
    start = party.index(first) if first in party else 0
    return party[start:] + party[:start]


@dataclass(frozen=True, kw_only=True)
class PlayerPanes:
    view: PlayerView
    sheets: Sequence[str]  # labels: as many are shown as fit
    log: Sequence[Line]
    pointing: Pointing = field(default_factory=Pointing)
    sheets_lead: bool = False  # they come before the list
    needs_list: bool = False  # even where there is room for little else

    def draw(self, width: int, height: int) -> list[Line]:
        if is_narrow(width) or height < _LEAST_FOR_FRAMES:
            return self._stacked(width, height)
        return self._framed(width, height)

    def _row(self, label: str) -> Row:
        return next(row for row in self.view.rows if row.label == label)

    def _sheet(self, label: str) -> tuple[Span, Span, list[Line]]:
        """Its name, its headline and its rows."""
        headline, rows = self.view.panels[label]
        earlier = self.pointing.earlier.panels if self.pointing.earlier else {}
        old_headline, old_rows = earlier.get(label, (headline, rows))
        return (
            Span(self._row(label).name, "party strong"),
            Span(headline, "strong" if headline == old_headline else "changed"),
            with_changes_marked(list(rows), list(old_rows)),
        )

    def _latest(self, width: int, room: int) -> list[Line]:
        return text_rows(self.log[-room:], width)[-room:] if room > 0 else []

    def _framed(self, width: int, height: int) -> list[Line]:
        sizes = plan(width, height, len(self.view.rows), sheets=len(self.sheets))
        listed = PlayerList(self.view, self.pointing).boxed(sizes.roster, sizes.top)
        panels = [
            framed_sheet(*self._sheet(label), panel_width, sizes.top)
            for label, panel_width in zip(self.sheets, sizes.panels, strict=False)
        ]
        columns = [*panels, listed] if self.sheets_lead else [listed, *panels]
        latest = self._latest(width - 2, sizes.log - 2)
        return [*beside(*columns), *box(latest, width, sizes.log, title("Log"))]

    def _stacked(self, width: int, height: int) -> list[Line]:
        name = headline = Span("")
        rows: list[Line] = []
        wanted = {"sheet": 0, "list": len(self.view.rows) + 1, "log": height}
        if self.sheets:
            name, headline, rows = self._sheet(self.sheets[0])
            rows = [row for row in rows if row]
            if len(rows) > height // 2:
                rows = packed(rows, width - 1)
            rows = padded(wrap_all(rows, width - 1, indent=2))
            wanted["sheet"] = len(rows) + 1
        order = ["list", "log", "sheet"]
        if self.sheets_lead and not self.needs_list:
            order = ["sheet", "log", "list"]
        shares = share_rows(height, [wanted[part] for part in order])
        room = dict(zip(order, shares, strict=True))

        unseen = more(0, len(rows), room["sheet"] - 1)
        corner = line(headline, " ", *unseen) if unseen else (headline,)
        sheet = band(rows, width, room["sheet"], (name,), corner)
        listed = PlayerList(self.view, self.pointing).banded(width, room["list"])
        latest = self._latest(width, room["log"] - 1)
        log = band(latest, width, room["log"], title("Log"))
        if self.sheets_lead:
            return [*sheet, *listed, *log]
        return [*listed, *sheet, *log]


def player_board(
    view: PlayerView,
    chosen: str,
    width: int,
    height: int,
    log: Sequence[Line] | None = None,
) -> list[Line]:
    """The players' list, the sheet of `chosen` and those after it, and their log."""
    if log is None:
        log = view.log
    panes = PlayerPanes(view=view, sheets=sheets_from(view, chosen), log=log)
    return panes.draw(width, height)
