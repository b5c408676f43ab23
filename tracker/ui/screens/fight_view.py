"""The GM's open fight, with all that a key's handler or a dialog may use.

`FightScreen` in `fight.py` adds the keys and the dialogs themselves. The two classes
are apart so that dialogs can import this one without a cycle.
"""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from tracker.core.errors import Refusal
from tracker.core.events import Fact
from tracker.core.scene import yet_to_arrive
from tracker.core.state import State
from tracker.core.text import Line
from tracker.fight import Fight, Session
from tracker.fight.players.sightings import read_on
from tracker.hosting.feed import how_to_follow
from tracker.hosting.gm_table import GmTable
from tracker.language.parser import spell
from tracker.ui.between_keys import BehindWatch, PanelOdds
from tracker.ui.prompts.base import scroll_list
from tracker.ui.screens.fight_header import fight_header
from tracker.ui.screens.fight_panes import FightPanes
from tracker.ui.screens.play import Follower, PlayScreen
from tracker.ui.toolkit.stack import QUICK_TICK, USUAL_TICK, Layer, LayerStack
from tracker.ui.widgets.log import LogView

if TYPE_CHECKING:
    from tracker.ui.long_jobs import ExportRun, Simulation


class TableLink:
    """The screen's link to the players. It is made at the first tick."""

    def __init__(self, stack: LayerStack, save: Path) -> None:
        self._stack = stack
        self._save = save
        self.table: GmTable | None = None

    def joined(self) -> GmTable:
        """The table, at which the GM sits down on first use."""
        return self.table or self._sit_at(GmTable())

    def _sit_at(self, table: GmTable) -> GmTable:
        self.table = table
        try:
            table.sit_at(self._save)
        except Refusal as refusal:
            self._stack.warnings.append(f"The players cannot follow you: {refusal}.")
        return table

    def hand_over(self, following: Self) -> None:
        """Takes the table along to the next fight that the GM opens."""
        following._sit_at(self.joined())
        self.table = None

    def refresh(self, table_key: str) -> bool:
        """Looks at the seats, and says so if the players have left for elsewhere."""
        table = self.joined()
        were_elsewhere = table.are_players_elsewhere
        changed = table.refresh()
        if table.are_players_elsewhere and not were_elsewhere:
            where = f"at {table.other_fight}" if table.other_fight else "waiting"
            self._stack.notice = (
                f"The players are {where}. {table_key} and then b brings them here."
            )
        self._stack.tick_seconds = QUICK_TICK if table.seated else USUAL_TICK
        return changed

    def close(self) -> None:
        if self.table:
            self.table.close()


class FightView(PlayScreen):
    """The GM's fight: its `panes`, its link to the `players`, and background jobs."""

    def __init__(self, stack: LayerStack, fight: Fight) -> None:
        fight.usual_rolling = stack.settings.rolling
        super().__init__(stack, Follower(self, Session(fight)))
        self.fight = fight
        self.log = LogView(fight.author)
        self.odds = PanelOdds(stack)
        self.panes = FightPanes(self, self.log, self.odds)
        self.players = TableLink(stack, fight.path)
        self.behind = BehindWatch(stack, fight)
        self.simulation: Simulation | None = None
        self.exports: list[ExportRun] = []  # still being written
        self.trouble = ""  # why the save lacks part of this fight, if it does
        if entries := len(fight.timeline):
            self.follower.before = fight.timeline.state(entries - 1)

    @property
    def gm_table(self) -> GmTable:
        return self.players.joined()

    @property
    def everyone(self) -> State:
        """The state with its reinforcements on the board, for showing their sheets."""
        return self.state.with_reinforcements()

    def closed(self) -> None:
        self.players.close()
        if self.simulation:
            self.simulation.cancel()
        self.fight.close()

    def tick(self) -> bool:
        table_changed = self.players.refresh(self.key_of("table_seats"))
        trouble = self.trouble
        try:
            changed = super().tick() or self.odds.tick()
        finally:
            self.trouble = self.fight.trouble()
        changed |= self._tell_of_exports() | self.behind.tick()
        with suppress(Refusal):  # the players' screens tell of a damaged entry
            changed |= read_on(self.fight.timeline)  # for the players' labels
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
            scroll_list(self, rows)

    def move(self, rows: int) -> None:
        """Goes on into the reinforcements, unless a prompt is choosing a target."""
        self.roster.move(self.state, rows, into_waves=self.stack.top is self)

    def need_someone(self) -> str:
        """The label under the cursor. Refuses for someone who is yet to arrive."""
        if self.roster.wave:
            raise yet_to_arrive(self.state.anyone(self.roster.subject))
        return super().need_someone()

    def need_a_sheet(self) -> str:
        """The label under the cursor, which may be a reinforcement's."""
        return self.roster.subject or self.need_someone()

    def selection(self) -> list[str]:
        if self.roster.wave and not self.roster.marks:
            return list(self.roster.wave)
        self.need_a_sheet()
        return self.roster.selection(self.state)

    def run_verb(self, verb: str, **args: object) -> None:
        """Runs a command from its arguments: `run_verb("hide", targets=["m1"])`."""
        self.run(spell(self.commands[verb], args, self.state))

    def last_facts(self) -> list[Fact]:
        """The facts of the log's latest entry."""
        timeline = self.fight.timeline
        return list(timeline.entry(len(timeline)).facts) if len(timeline) else []

    def share(self, feed: Path) -> None:
        self.gm_table.share(feed)
        self.tell(f"Sharing. {how_to_follow(feed)}")

    # Other screens

    def open_fight(self, path: Path) -> Self:
        """Leaves this fight for another. Players who are at this one come along."""
        screen = type(self)(self.stack, Fight(path))
        screen.exports = self.exports
        self.players.hand_over(screen.players)
        self.stack.switch(screen)
        return screen

    def open_replay(self, position: int | None = None) -> None:
        from tracker.ui.screens.replay import ReplayScreen  # kept out of start-up

        self.stack.push(ReplayScreen(self.stack, self.fight, position, play=type(self)))

    # Drawing

    def header(self, width: int) -> Line:
        return fight_header(
            self, self.players.table, self.trouble, self.behind.found, width
        )

    def body(self, width: int, height: int) -> list[Line]:
        return self.panes.draw(width, height)

    def draw_top(self, width: int, height: int, top: int) -> list[Line]:
        """The list and the panels alone, for a dialog that replaces the log."""
        return self.panes.draw_top(width, height, top)


class FightLayer(Layer):
    """The base class of a dialog on the GM's screen."""

    def __init__(self, screen: FightView) -> None:
        super().__init__(screen.stack)
        self.screen = screen
        self.fight = screen.fight
