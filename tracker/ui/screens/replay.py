"""The replay screen. It opens the save only to read."""

from __future__ import annotations

import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.core.commands import Param
from tracker.core.errors import Refusal
from tracker.core.scene import Scene
from tracker.core.state import SIDES, State
from tracker.core.text import Line, Span, line, paragraphs
from tracker.core.turns import up_next
from tracker.core.values import read_number
from tracker.fight import Fight
from tracker.fight.player_filter import PlayerFilter
from tracker.fight.replay import Replay
from tracker.fight.rows import likely_target, titled
from tracker.reports.recap import recap_of
from tracker.ui import actions
from tracker.ui.dialogs.figures import recap_reader
from tracker.ui.dialogs.form import Form
from tracker.ui.dialogs.picker import Choice, Picker, narrowed
from tracker.ui.layer import Cursor, Hints
from tracker.ui.layout import beside, box, title
from tracker.ui.screens.base import FightOpener, Screen
from tracker.ui.widgets.arrangement import header, plan, turn_words
from tracker.ui.widgets.chart import SEEK_TOKEN, HealthChart
from tracker.ui.widgets.log import ENTRY_TOKEN, LogView
from tracker.ui.widgets.panel import draw_panel
from tracker.ui.widgets.player_view import player_board
from tracker.ui.widgets.roster import WHO_TOKEN, Roster

if TYPE_CHECKING:
    from tracker.ui.stack import LayerStack

SPEEDS = (0.5, 1, 2, 5, 10)  # entries a second
_FACTS = {"critical": ("critical",), "broken": ("broken",), "death": ("down", "death")}
_FACT_NAMES = {
    "critical": "critical",
    "broken": "broken piece",
    "death": "fall or death",
}
_GM_ONLY = ("branch", "go_to")


class ReplayScreen(Cursor, Screen):
    table = actions.REPLAY
    help_title = "The replay"
    footer_rows = 1

    def __init__(
        self,
        stack: LayerStack,
        path: Path,
        position: int | None = None,
        *,
        player: bool = False,
        play: FightOpener | None = None,
    ) -> None:
        """`play` opens a branch. Without it there is no branching."""
        super().__init__(stack)
        self.play = play
        self.fight = Fight(path, writable=False)
        self.system, self.timeline = self.fight.system, self.fight.timeline
        self.player = PlayerFilter(self.system, self.timeline) if player else None
        self.replay = Replay(self.timeline, self.player)
        self.roster, self.log = Roster(self.system), LogView(self.fight.author)
        span = range(self.replay.first, self.replay.last + 1)
        self.chart = HealthChart(
            self._state_at,
            span,
            SIDES[:1] if player else SIDES,
            self.system.health_unit,
        )
        self.speed, self.next_step = (
            SPEEDS.index(1),
            0.0,
        )  # when to step while playing; 0 while paused
        self._cast = len(self.fight.state.combatants)  # for a layout that holds still
        if player:
            self.actions = tuple(
                action for action in self.actions if action.name not in _GM_ONLY
            )
        if position is not None:
            self.replay.go(position)
        self._arrived()

    def closed(self) -> None:
        self.fight.close()

    def _state_at(self, position: int) -> State:
        return (
            PlayerFilter(self.system, self.timeline, position).state
            if self.player
            else self.timeline.state(position)
        )

    def _arrived(self) -> None:
        """The panel turns to whoever the entry befell."""
        self.state = self._state_at(self.replay.position)
        facts = self.replay.outlines[self.replay.position].facts
        befell = [who for _, who, _, _ in facts if who in self.state.combatants]
        self.roster.point(
            self.replay.follow or (befell[-1] if befell else self.state.active)
        )
        self.roster.settle(self.state)

    def act(self, name: str) -> None:
        self.message = ()
        unit, _, direction = name.rpartition("_")
        step = {"on": 1, "back": -1}.get(direction, 0) if unit else 0
        if not step:
            super().act(name)
            return
        self.next_step, replay = 0.0, self.replay
        if unit in _FACTS:
            if not replay.to_fact(step, _FACTS[unit]):
                self.tell(
                    f"No {_FACT_NAMES[unit]} {'after' if step > 0 else 'before'} this.",
                    "warn",
                )
        else:
            {"step": replay.by_entry, "turn": replay.by_turn, "round": replay.by_round}[
                unit
            ](step)
        self._arrived()

    def _go(self, position: int) -> None:
        self.replay.go(position)
        self._arrived()

    def do_first(self) -> None:
        self._go(0)

    def do_last(self) -> None:
        self._go(self.replay.last)

    def move(self, rows: int) -> None:
        self.roster.move(self.state, rows)

    def click(self, token: str) -> None:
        if token.startswith((SEEK_TOKEN, ENTRY_TOKEN)):
            self._go(int(token.partition(":")[2]))
        elif token.startswith(WHO_TOKEN):
            self.roster.point(token.removeprefix(WHO_TOKEN))

    def do_play(self) -> None:
        if self.replay.position == self.replay.last and not self.next_step:
            self._go(0)
        self.next_step = 0.0 if self.next_step else time.monotonic()

    def do_faster(self) -> None:
        self.speed = min(self.speed + 1, len(SPEEDS) - 1)

    def do_slower(self) -> None:
        self.speed = max(self.speed - 1, 0)

    def tick(self) -> bool:
        if (
            not self.next_step
            or time.monotonic() < self.next_step
            or self.stack.top is not self
        ):
            return False
        moved = self.replay.by_entry(1) and self.replay.position < self.replay.last
        self.next_step = (
            time.monotonic() + 1 / SPEEDS[self.speed] - 0.05 if moved else 0.0
        )
        self._arrived()
        return True

    def do_go_to(self) -> None:
        def submit(values: dict[str, str]) -> None:
            self._go(self.timeline.position_of(read_number(values["entry"], 1, 2**32)))

        self.stack.push(
            Form(
                self.stack,
                "Go to",
                (Param("entry", "its number in the log", required=True),),
                {},
                submit,
            )
        )

    def _follow(self, label: str) -> None:
        self.replay.follow = label
        self._arrived()

    def do_filter(self) -> None:
        state = self._state_at(self.replay.last)
        choices = [Choice("Everyone", "", partial(self._follow, ""))]
        choices += [
            Choice(titled(who), who.side, partial(self._follow, who.label))
            for who in map(state.anyone, state.order)
        ]
        self.stack.push(
            Picker(self.stack, "Follow", partial(narrowed, choices), "Type to search.")
        )

    def do_branch(self) -> None:
        play = self.play
        if self.player or not play:
            raise Refusal("the players' replay cannot branch")

        def submit(values: dict[str, str]) -> None:
            path = self.stack.saves.branch(
                self.fight, self.replay.position, values["name"]
            )
            screen = play(self.stack, Fight(path))
            self.stack.switch(screen)
            screen.tell(f"This is a new fight. {self.fight.title} is unchanged.")

        name = self.stack.saves.unused_name(f"{self.fight.title[:60]}-what-if")
        params = (Param("name", "for the new fight", required=True),)
        self.stack.push(
            Form(
                self.stack,
                "Branch from here and play on",
                params,
                {"name": name},
                submit,
            )
        )

    def do_summary(self) -> None:
        self.stack.push(
            recap_reader(self.stack, recap_of(self.system, self.timeline, self.player))
        )

    def do_back(self) -> None:
        self.close()

    def header(self, width: int) -> Line:
        state, scene, following = (
            self.state,
            Scene(self.system, self.state),
            up_next(self.state),
        )
        names = (
            scene.name(label) if label else None for label in (state.active, following)
        )
        middle = turn_words(state.round, next(names), next(names))
        return header(
            self.fight.title,
            self.system.title,
            middle,
            line(Span("replay", "warn")),
            width,
        )

    def _player_board(self, width: int, height: int) -> list[Line]:
        position, log = self.replay.position, list[Line]()
        player = PlayerFilter(self.system, self.timeline, position)
        for at in filter(self.replay.wanted, range(position, 0, -1)):
            log[:0] = paragraphs(player.sentences(self.timeline.entry(at)))
            if len(log) > height:
                break
        return player_board(
            player.view(self.fight.title, 1), self.roster.cursor, width, height, log
        )

    def _board(self, width: int, height: int) -> list[Line]:
        state, position = self.state, self.replay.position
        sizes = plan(width, height, self._cast)
        before = self.timeline.state(position - 1) if position else None
        columns = [self.roster.draw(state, sizes.roster, sizes.top, before)]
        cursor = self.roster.cursor
        other = (
            state.last_target.get(cursor, "")
            if cursor == state.active
            else state.active or ""
        )
        if other not in state.combatants and cursor in state.combatants:
            other = likely_target(state, cursor)
        for panel, (label, against) in zip(
            sizes.panels, ((cursor, other), (other, cursor)), strict=False
        ):
            columns.append(
                draw_panel(
                    self.system, state, label, (panel, sizes.top), against, before
                )
            )
        rows = self.log.ending_at(
            self.timeline, position, (width - 2, sizes.log - 2), self.replay.wanted
        )
        return [*beside(*columns), *box(rows, width, sizes.log, title("Log"))]

    def body(self, width: int, height: int) -> list[Line]:
        chart = (
            self.chart.draw(self.replay.position, self.state, width, 1 + height // 32)
            if height > 14
            else []
        )
        return [
            *(self._player_board if self.player else self._board)(
                width, height - len(chart)
            ),
            *chart,
        ]

    def footer(self, width: int) -> list[Line]:
        position, last = self.replay.position, self.replay.last
        where = "The start" if not position else "The end" if position == last else ""
        if position and not self.player:
            where = (
                f"Entry {self.timeline.entry(position).number} ({position} of {last})"
            )
        playing = Span(
            f"  {'playing' if self.next_step else 'paused'} at {SPEEDS[self.speed]:g}/s",
            "good" if self.next_step else "dim",
        )
        follows = Span(
            f"  following {self.replay.follow}" if self.replay.follow else "", "accent"
        )
        jumps = line(
            Span("c", "key"),
            Span(" crit ", "dim"),
            Span("x", "key"),
            Span(" break ", "dim"),
            Span("d", "key"),
            Span(" death", "dim"),
        )
        return [
            line(
                Span(where, "strong"), playing, follows, "  ", *(self.message or jumps)
            )
        ]

    def hints(self) -> Hints:
        return [
            (key, "pause" if what == "play" and self.next_step else what)
            for key, what in super().hints()
        ]
