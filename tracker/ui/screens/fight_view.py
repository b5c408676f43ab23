"""The fight as the GM sees it: all that the GM's dialogs may ask of their screen."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from tracker.core.errors import Refusal
from tracker.core.events import Fact
from tracker.core.text import Line, Span
from tracker.fight import Fight, Reply, Session
from tracker.language.parser import spell
from tracker.ui.actions import fight_actions
from tracker.ui.bindings import Action, rebound
from tracker.ui.layer import Layer
from tracker.ui.layout import width_of
from tracker.ui.odds import PanelOdds
from tracker.ui.screens.fight_panes import FightPanes
from tracker.ui.screens.play_keys import PlayKeys
from tracker.ui.screens.status import whose_turn
from tracker.ui.screens.table_words import table_words, where_players_are
from tracker.ui.screens.tally import tally
from tracker.ui.stack import QUICK_TICK, USUAL_TICK, LayerStack
from tracker.ui.warming import warming_up
from tracker.ui.widgets.arrangement import header
from tracker.ui.widgets.log import LogView

if TYPE_CHECKING:
    from tracker.table.gm_table import GmTable
    from tracker.ui.export_run import ExportRun
    from tracker.ui.simulation_run import Simulation

_HEADER_GAPS = 6


class FightView(PlayKeys):
    def __init__(self, stack: LayerStack, fight: Fight) -> None:
        fight.usual_rolling = stack.settings.rolling
        super().__init__(stack, Session(fight))
        self.fight = fight
        self.log = LogView(fight.author)
        self.odds = PanelOdds(stack)
        self.panes = FightPanes(self, self.log, self.odds)
        self.simulation: Simulation | None = None
        self.exports: list[ExportRun] = []  # those that are still being written
        self.trouble = ""  # what has become of the save, if it lacks this fight
        stack.chores.add(*warming_up(fight))
        self._gm_table: GmTable | None = None
        if entries := len(fight.timeline):
            self.before = fight.timeline.state(entries - 1)

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        return rebound(fight_actions(self.system), self.stack.settings.keys)

    @property
    def gm_table(self) -> GmTable:
        """The GM sits down after the first frame, which should not wait for it."""
        if self._gm_table is None:
            from tracker.table.gm_table import GmTable

            self._gm_table = GmTable()
            self._sit_down(self._gm_table)
        return self._gm_table

    def _sit_down(self, table: GmTable) -> None:
        try:
            table.sit_at(self.fight.path)
        except Refusal as refusal:
            self.stack.warnings.append(f"The players cannot follow you: {refusal}.")

    def closed(self) -> None:
        if self._gm_table:
            self._gm_table.close()
        if self.simulation:
            self.simulation.cancel()
        self.fight.close()

    def tick(self) -> bool:
        were_elsewhere = self.gm_table.are_players_elsewhere
        table_changed = self.gm_table.refresh()
        if self.gm_table.are_players_elsewhere and not were_elsewhere:
            self.stack.notice = where_players_are(
                self.gm_table, self.key_of("table_seats")
            )
        self.stack.tick_seconds = QUICK_TICK if self.gm_table.seated else USUAL_TICK
        trouble = self.trouble
        try:
            changed = super().tick() or self.odds.tick()
        finally:
            self.trouble = self.fight.trouble()
        changed |= self._tell_of_exports()
        return changed or table_changed or trouble != self.trouble

    def _tell_of_exports(self) -> bool:
        for export in self.exports:
            if outcome := export.outcome():
                self.exports.remove(export)
                self.tell(outcome)
                return True
        return False

    def fight_changed(self) -> None:
        self.panes.scroll_home()

    def wheel(self, rows: int, y: int) -> None:
        if not self.panes.scroll(rows, self.stack.pointer_column, y):
            super().wheel(rows, y)

    def run_verb(self, verb: str, **args: object) -> None:
        self.run(spell(self.commands[verb], args, self.state))

    def last_facts(self) -> list[Fact]:
        timeline = self.fight.timeline
        return list(timeline.entry(len(timeline)).facts) if len(timeline) else []

    def gist(self, reply: Reply) -> Line:
        return tally(self, self.last_facts())

    def share(self, feed: Path) -> None:
        from tracker.table.shared_page import how_to_follow

        self.gm_table.share(feed)
        self.tell(f"Sharing. {how_to_follow(feed)}")

    # Other screens

    def open_fight(self, path: Path) -> Self:
        """Leaves this fight for another, and takes the table along if it is here."""
        screen = type(self)(self.stack, Fight(path))
        screen.exports = self.exports
        screen._gm_table = self.gm_table
        screen._sit_down(self.gm_table)
        self._gm_table = None
        self.stack.switch(screen)
        return screen

    def do_replay(self, position: int | None = None) -> None:
        from tracker.ui.screens.replay import ReplayScreen

        replay = ReplayScreen(self.stack, self.fight, position, play=type(self))
        self.stack.push(replay)

    def do_open(self) -> None:
        from tracker.ui.screens.start import StartScreen

        self.stack.switch(StartScreen(self.stack, play=type(self)))

    # Drawing

    def header(self, width: int) -> Line:
        saved = Span("saved", "good")
        if self.trouble:
            saved = Span(self.trouble, "alarm")
        elif self.fight.read_only:
            saved = Span("read-only", "warn")
        middle = whose_turn(self)
        taken = width_of((Span(self.fight.title), *middle, saved))
        seated = table_words(self._gm_table, room=width - taken - _HEADER_GAPS)
        right = (*seated, saved)
        return header(self.fight.title, self.system.title, middle, right, width)

    def body(self, width: int, height: int) -> list[Line]:
        return self.panes.draw(width, height)

    def draw_top(self, width: int, height: int, top: int) -> list[Line]:
        return self.panes.draw_top(width, height, top)


class FightLayer(Layer):
    """A dialog of the GM's screen."""

    def __init__(self, screen: FightView) -> None:
        super().__init__(screen.stack)
        self.screen = screen
        self.fight = screen.fight
