"""The replay: steps through a fight's log, or plays it, without changing the save."""

import time
from collections.abc import Callable, Collection
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tracker.core.commands import Param
from tracker.core.errors import Refusal
from tracker.core.scene import Scene
from tracker.core.state import PARTY, State
from tracker.core.text import Line, Span, joined, line, paragraphs
from tracker.core.turns import up_next
from tracker.core.values import read_number
from tracker.engine.timeline import Timeline
from tracker.fight import Fight
from tracker.fight.players.filter import PlayerFilter
from tracker.fight.players.log import heard_backwards
from tracker.fight.replay import Replay
from tracker.fight.rows import likely_target, titled
from tracker.reports.recap import recap_of
from tracker.ui import actions
from tracker.ui.dialogs.help import marks_of
from tracker.ui.dialogs.summary import Summary
from tracker.ui.screens.base import FightOpener, Screen
from tracker.ui.toolkit.background import Later
from tracker.ui.toolkit.form import Form, Values
from tracker.ui.toolkit.layout import beside, box, clamp, title
from tracker.ui.toolkit.picker import Choice, Picker, narrowed
from tracker.ui.toolkit.stack import Handlers, Hints, LayerStack, Topic, cursor_handlers
from tracker.ui.widgets.arrangement import header, plan, turn_words, victory_words
from tracker.ui.widgets.chart import SEEK_TOKEN, HealthChart, StateAt
from tracker.ui.widgets.log import ENTRY_TOKEN, LogView
from tracker.ui.widgets.panel import Panels
from tracker.ui.widgets.player_view import player_board
from tracker.ui.widgets.roster import Roster
from tracker.ui.widgets.roster_row import WHO_TOKEN

SPEEDS = (0.5, 1, 2, 5, 10)  # entries a second
_HALF_A_TICK = 0.05  # seconds; a step falls on the nearest tick, not the one after


class Playback:
    """The clock of a replay that plays by itself."""

    def __init__(self) -> None:
        self.playing = False
        self._speed = SPEEDS.index(1)
        self._next_step = 0.0

    def toggle(self) -> None:
        self.playing = not self.playing
        self._next_step = 0.0

    def change_speed(self, steps: int) -> None:
        self._speed = clamp(self._speed + steps, 0, len(SPEEDS) - 1)

    def takes_a_step(self) -> bool:
        now = time.monotonic()
        if not self.playing or now < self._next_step:
            return False
        self._next_step = now + 1 / SPEEDS[self._speed] - _HALF_A_TICK
        return True

    def words(self) -> Span:
        speed = f"{SPEEDS[self._speed]:g}/s"
        if self.playing:
            return Span(f"playing at {speed}", "good")
        return Span(f"paused at {speed}", "dim")


_HEIGHT_FOR_THE_CHART = 15
_MOST_SIDES_CHARTED = 4
_LEAST_TOP = 7  # rows that the list and the sheet keep when a long entry needs room


def _about(label: str, rows: list[Line], height: int) -> list[Line]:
    """The part of a long entry that ends just after its last mention of `label`."""
    naming = [at for at, row in enumerate(rows) if any(s.who == label for s in row)]
    end = max(height, max(naming, default=0) + 2)
    return rows[:end][-height:]


class ReplayPanes:
    """Draws the fight as it stood at one entry, above a chart of health."""

    def __init__(self, stack: LayerStack, fight: Fight, replay: Replay) -> None:
        self.fight = fight
        self.replay = replay
        self.timeline = replay.timeline
        self.roster = Roster(fight.system)
        self.panels = Panels(fight.system)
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

    def catch_up(self, kinds: Collection[str] = ()) -> None:
        """Shows the replay's position, with the panel on whom that entry affected.

        After a jump, `kinds` are the facts that it sought, whose victim is shown.
        """
        replay = self.replay
        self.state = self.state_at(replay.position)
        facts = replay.outline(replay.position).facts
        sought = [fact for fact in facts if fact[0] in kinds]
        named = (replay.called(who, replay.position) for _, who, *_ in sought or facts)
        befell = [who for who in named if who in self.state.combatants]
        subject = befell[-1] if befell else self.state.active
        self.roster.point(subject if sought else replay.follow or subject)
        self.roster.forget_the_absent(self.state)

    def _as_players_saw(self, width: int, height: int) -> list[Line]:
        player = PlayerFilter(self.fight.system, self.timeline, self.replay.position)
        log: list[Line] = []
        for heard in heard_backwards(player):
            if not self.replay.follow or self.replay.wanted(heard.position):
                log[:0] = paragraphs(heard.sentences)
            if len(log) > 3 * height:  # turns take no rows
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
        # The layout is sized for the final cast, so that it holds still.
        cast = len(self._final.combatants)
        system = self.fight.system
        sizes = plan(width, height, cast, len(state.combatants), system.panel_width)
        event = self.log.rows(timeline, position, width - 2, True) if position else []
        top = clamp(height - len(event) - 2, min(_LEAST_TOP, sizes.top), sizes.top)
        sizes = sizes._replace(top=top, log=height - top)
        before = timeline.state(position - 1) if position else None
        columns = [self.roster.draw(state, sizes.roster, sizes.top, before)]
        pair = (self.roster.cursor, self._opponent())
        pairs = (pair, pair[::-1])
        columns += self.panels.columns(state, pairs, sizes.panels, sizes.top, before)
        pane = (width - 2, sizes.log - 2)
        rows = self.log.ending_at(timeline, position, pane, self.replay.wanted)
        if len(event) > pane[1]:
            rows = _about(self.roster.cursor, event, pane[1])
        return [*beside(*columns), *box(rows, width, sizes.log, title("Log"))]

    def draw(self, width: int, height: int) -> list[Line]:
        chart = []
        if height >= _HEIGHT_FOR_THE_CHART + len(self.chart.sides[2:]):
            rows_each = 1 + height // 32
            chart = self.chart.draw(self.replay.position, self.state, width, rows_each)
        above = self._as_players_saw if self.replay.player else self._as_the_gm_saw
        return [*above(width, height - len(chart)), *chart]


class Moment(NamedTuple):
    """A kind of event that the replay can jump to."""

    name: str
    facts: tuple[str, ...]


_CRITICAL = Moment("critical", ("critical",))
_BROKEN = Moment("broken piece", ("broken",))
_DEATH = Moment("fall or death", ("down", "death"))
_JUMP_HINTS = {"critical_on": "crit", "broken_on": "break", "death_on": "death"}
_GM_ONLY = ("branch", "go_to")
_ENTRY = Param("entry", "its number in the log", required=True)
_BRANCH = Param("name", "for the new fight", required=True)


class ReplayScreen(Screen):
    table = actions.REPLAY
    help_title = "The replay"
    footer_rows = 1

    def __init__(
        self,
        stack: LayerStack,
        fight: Fight | Path,
        position: int | None = None,
        *,
        player: bool = False,
        play: FightOpener | None = None,
    ) -> None:
        """Opens a path itself, but only borrows a `Fight`. `play` opens a branch."""
        super().__init__(stack)
        self.play = play
        self._opened = ExitStack()
        if isinstance(fight, Path):
            fight = self._opened.enter_context(Fight(fight, writable=False))
        self.fight = fight
        self.timeline = fight.log_as_it_stands()
        self._generation = fight.moment.generation
        self.player = None
        if player:
            self.player = PlayerFilter(self.fight.system, self.timeline)
            self.actions = tuple(
                action for action in self.actions if action.name not in _GM_ONLY
            )
        self.replay = Replay(self.timeline, self.player)
        self.panes = ReplayPanes(stack, fight, self.replay)
        self.playback = Playback()
        self._reading: Later[None] | None = None
        self._go(self.replay.position if position is None else position)

    def closed(self) -> None:
        self._opened.close()

    def handlers(self) -> Handlers:
        replay = self.replay
        return {
            **cursor_handlers(self.move),
            "step_on": partial(self._stride, replay.by_entry, 1),
            "step_back": partial(self._stride, replay.by_entry, -1),
            "turn_on": partial(self._stride, replay.by_turn, 1),
            "turn_back": partial(self._stride, replay.by_turn, -1),
            "round_on": partial(self._stride, replay.by_round, 1),
            "round_back": partial(self._stride, replay.by_round, -1),
            "first": partial(self._go, 0),
            "last": lambda: self._go(replay.last),
            "go_to": self._ask_for_entry,
            "play": self._play_or_pause,
            "faster": partial(self.playback.change_speed, 1),
            "slower": partial(self.playback.change_speed, -1),
            "filter": self._ask_whom_to_follow,
            "critical_on": partial(self._jump, _CRITICAL, 1),
            "critical_back": partial(self._jump, _CRITICAL, -1),
            "broken_on": partial(self._jump, _BROKEN, 1),
            "broken_back": partial(self._jump, _BROKEN, -1),
            "death_on": partial(self._jump, _DEATH, 1),
            "death_back": partial(self._jump, _DEATH, -1),
            "branch": self._ask_for_branch,
            "summary": self._show_summary,
            "help": self.show_help,
            "back": self.close,
        }

    def act(self, name: str) -> None:
        self.message = ()
        super().act(name)

    # Moving

    def _go(self, position: int) -> None:
        self.replay.go(position)
        self.panes.catch_up()

    def _stride(self, by: Callable[[int], object], step: int) -> None:
        """Pauses, and moves one entry, turn or round: on for 1, back for -1."""
        by(step)
        self.playback.playing = False
        self.panes.catch_up()

    def _jump(self, moment: Moment, step: int) -> None:
        if not self.replay.to_fact(step, moment.facts):
            where = "after" if step > 0 else "before"
            self.tell(f"No {moment.name} {where} this.", "warn")
        self.playback.playing = False
        self.panes.catch_up(moment.facts)

    def wheel(self, rows: int, y: int) -> None:
        self.move(rows)

    def move(self, rows: int) -> None:
        self.panes.roster.move(self.panes.state, rows)

    def click(self, token: str) -> None:
        if token.startswith((SEEK_TOKEN, ENTRY_TOKEN)):
            self._go(int(token.partition(":")[2]))
        elif token.startswith(WHO_TOKEN):
            self.panes.roster.point(token.removeprefix(WHO_TOKEN))

    # Playing

    def _play_or_pause(self) -> None:
        self.playback.toggle()
        if self.playback.playing and self.replay.position == self.replay.last:
            self._go(0)

    def tick(self) -> bool:
        # A damaged entry is reported by the search that reaches it, not here.
        if not self._reading:
            self._reading = Later(self.stack, self.replay.read_ahead)
        charted = self.panes.chart.background.tick()
        return self._play_on() or charted

    def _play_on(self) -> bool:
        if self.stack.top is not self or not self.playback.takes_a_step():
            return False
        moved = self.replay.by_entry(1)
        self.playback.playing = moved and self.replay.position < self.replay.last
        self.panes.catch_up()
        return True

    # Dialogs

    def _ask_for_entry(self) -> None:
        def submit(values: Values) -> None:
            number = read_number(values["entry"], 1, 2**32)
            self._go(self.timeline.position_of(number))

        self.stack.push(Form(self.stack, "Go to", (_ENTRY,), {}, submit))

    def _follow(self, label: str) -> None:
        self.replay.follow = label
        self.panes.catch_up()

    def _ask_whom_to_follow(self) -> None:
        state = self.panes.state_at(self.replay.last)
        choices = [Choice("Everyone", "", partial(self._follow, ""))]
        choices += [
            Choice(titled(who), who.side, partial(self._follow, who.label))
            for who in map(state.anyone, state.order)
        ]
        search = partial(narrowed, choices)
        self.stack.push(Picker(self.stack, "Follow", search, "Type to search."))

    def _ask_for_branch(self) -> None:
        play = self.play
        if self.player or not play:
            raise Refusal("the players' replay cannot branch")
        saves = self.stack.saves

        def submit(values: Values) -> None:
            if self.fight.moment.generation != self._generation:
                raise Refusal("the save was replaced: open the replay again to branch")
            position = self.replay.position
            path = saves.branch(self.fight, position, values["name"], self.timeline)
            screen = play(self.stack, Fight(path))
            self.stack.switch(screen)
            screen.tell(f"This is a new fight. {self.fight.title} is unchanged.")

        given = {"name": saves.unused_name(f"{self.fight.title[:60]}-what-if")}
        name = "Branch from here and play on"
        self.stack.push(Form(self.stack, name, (_BRANCH,), given, submit))

    def _show_summary(self) -> None:
        system = self.fight.system
        log = self.timeline.copy(one_pass=True)
        player = self.player and PlayerFilter(system, log)
        self.stack.push(Summary(self.stack, partial(recap_of, system, log, player)))

    # Drawing

    def header(self, width: int) -> Line:
        state = self.panes.state
        scene = Scene(self.fight.system, state)
        following = up_next(state)
        # The players cannot know that nobody is still hidden.
        won = () if self.player else victory_words(state)
        middle = won or turn_words(
            state.round,
            active=scene.name(state.active) if state.active else None,
            following=scene.name(following) if following else None,
        )
        mode = line(Span("replay", "warn"))
        return header(self.fight.title, self.fight.system.title, middle, mode, width)

    def body(self, width: int, height: int) -> list[Line]:
        return self.panes.draw(width, height)

    def _place(self) -> str:
        position = self.replay.position
        if not position:
            return "The start"
        if self.player:
            return "The end" if position == self.replay.last else ""
        number = self.timeline.entry(position).number
        return f"Entry {number} ({position} of {self.replay.last})"

    def lacking(self) -> tuple[str, ...]:
        breaks = self.panes.fight.system.armor_breaks
        return () if breaks else ("broken_on", "broken_back")

    def legend(self) -> list[Topic]:
        return marks_of(self.panes.fight.system)

    def _jump_hints(self) -> Line:
        return joined(
            line(Span(self.key_of(action), "key"), Span(f" {hint}", "dim"))
            for action, hint in _JUMP_HINTS.items()
            if action not in self.lacking()
        )

    def footer(self, width: int) -> list[Line]:
        parts = [(Span(self._place(), "strong"),), line(self.playback.words())]
        if self.replay.follow:
            parts.append(line(Span(f"following {self.replay.follow}", "accent")))
        parts.append(self.message or self._jump_hints())
        return [joined(parts, "  ")]

    def hints(self) -> Hints:
        renamed = {"play": "pause"} if self.playback.playing else {}
        return [(key, renamed.get(what, what)) for key, what in super().hints()]
