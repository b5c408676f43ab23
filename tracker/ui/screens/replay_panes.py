"""What the replay draws: the fight as it stood at one entry, over its timeline."""

from functools import partial

from tracker.core.state import PARTY, State
from tracker.core.text import Line, paragraphs
from tracker.fight import Fight
from tracker.fight.log import Timeline
from tracker.fight.player_filter import PlayerFilter
from tracker.fight.players_log import heard_backwards
from tracker.fight.replay import Replay
from tracker.fight.rows import likely_target
from tracker.ui.layout import beside, box, title
from tracker.ui.stack import LayerStack
from tracker.ui.widgets.arrangement import plan
from tracker.ui.widgets.chart import HealthChart, StateAt
from tracker.ui.widgets.log import LogView
from tracker.ui.widgets.panel import draw_panel
from tracker.ui.widgets.player_view import player_board
from tracker.ui.widgets.roster import Roster

_HEIGHT_FOR_THE_CHART = 15
_MOST_SIDES_CHARTED = 4


class ReplayPanes:
    def __init__(self, stack: LayerStack, fight: Fight, replay: Replay) -> None:
        self.fight = fight
        self.replay = replay
        self.timeline = replay.timeline
        self.roster = Roster(fight.system)
        self.log = LogView(fight.author)
        self._final = self.timeline.state(replay.last)
        sides = [PARTY] if replay.player else self._final.sides()
        self.chart = HealthChart(
            stack,
            self._reader_for_a_thread,
            span=replay.places,
            sides=sides[:_MOST_SIDES_CHARTED],
            unit=fight.system.health_unit,
        )
        self.state = self.state_at(replay.position)

    def _reader_for_a_thread(self) -> StateAt:
        own = self.timeline.copy(one_pass=True)
        return partial(self._state_in, own)

    def _state_in(self, timeline: Timeline, position: int) -> State:
        if self.replay.player:
            return PlayerFilter(self.fight.system, timeline, position).state
        return timeline.state(position)

    def state_at(self, position: int) -> State:
        return self._state_in(self.timeline, position)

    def catch_up(self) -> None:
        """The panel turns to whoever the entry befell."""
        replay = self.replay
        self.state = self.state_at(replay.position)
        facts = replay.outline(replay.position).facts
        named = (replay.called(who, replay.position) for _, who, _, _ in facts)
        befell = [who for who in named if who in self.state.combatants]
        subject = befell[-1] if befell else self.state.active
        self.roster.point(replay.follow or subject)
        self.roster.settle(self.state)

    def _as_players_saw(self, width: int, height: int) -> list[Line]:
        player = PlayerFilter(self.fight.system, self.timeline, self.replay.position)
        log: list[Line] = []
        for heard in heard_backwards(player):
            if not self.replay.follow or self.replay.wanted(heard.position):
                log[:0] = paragraphs(heard.sentences)
            if len(log) > height:
                break
        view = player.view(self.fight.title, 1)
        return player_board(view, self.roster.cursor, width, height, log)

    def _opponent(self) -> str:
        state = self.state
        cursor = self.roster.cursor
        if cursor not in state.combatants:
            return ""
        if cursor == state.active:
            other = state.last_target.get(cursor, "")
        else:
            other = state.active or ""
        return other if other in state.combatants else likely_target(state, cursor)

    def _as_the_gm_saw(self, width: int, height: int) -> list[Line]:
        timeline = self.timeline
        position = self.replay.position
        state = self.state
        # By the final cast, so that the layout holds still.
        cast = len(self._final.combatants)
        sizes = plan(width, height, cast, sheets=len(state.combatants))
        before = timeline.state(position - 1) if position else None
        columns = [self.roster.draw(state, sizes.roster, sizes.top, before)]
        pair = (self.roster.cursor, self._opponent())
        for panel, (label, against) in zip(
            sizes.panels, (pair, pair[::-1]), strict=False
        ):
            size = (panel, sizes.top)
            columns.append(
                draw_panel(self.fight.system, state, label, size, against, before)
            )
        pane = (width - 2, sizes.log - 2)
        rows = self.log.ending_at(timeline, position, pane, self.replay.wanted)
        return [*beside(*columns), *box(rows, width, sizes.log, title("Log"))]

    def draw(self, width: int, height: int) -> list[Line]:
        chart = []
        if height >= _HEIGHT_FOR_THE_CHART + len(self.chart.sides[2:]):
            rows_each = 1 + height // 32
            chart = self.chart.draw(self.replay.position, self.state, width, rows_each)
        above = self._as_players_saw if self.replay.player else self._as_the_gm_saw
        return [*above(width, height - len(chart)), *chart]
