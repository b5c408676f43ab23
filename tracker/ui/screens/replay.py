"""The replay screen. It only reads the fight."""

from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tracker.core.commands import Param
from tracker.core.errors import Refusal
from tracker.core.scene import Scene
from tracker.core.text import Line, Span, line
from tracker.core.turns import up_next
from tracker.core.values import read_number
from tracker.fight import Fight
from tracker.fight.player_filter import PlayerFilter
from tracker.fight.replay import Replay
from tracker.fight.rows import titled
from tracker.reports.recap import recap_of
from tracker.ui import actions
from tracker.ui.dialogs.form import Form, Values
from tracker.ui.dialogs.picker import Choice, Picker, narrowed
from tracker.ui.dialogs.summary import Summary
from tracker.ui.later import Later
from tracker.ui.layer import Cursor, Hints
from tracker.ui.layout import joined
from tracker.ui.screens.base import FightOpener, Screen
from tracker.ui.screens.playback import Playback
from tracker.ui.screens.replay_panes import ReplayPanes
from tracker.ui.stack import LayerStack
from tracker.ui.widgets.arrangement import header, turn_words, victory_words
from tracker.ui.widgets.chart import SEEK_TOKEN
from tracker.ui.widgets.log import ENTRY_TOKEN
from tracker.ui.widgets.roster_row import WHO_TOKEN


class Moment(NamedTuple):
    """Something that the replay can jump to."""

    name: str
    hint: str
    facts: tuple[str, ...]


# An action that moves is named for its unit and its direction: `turn_on`, `death_back`.
_DIRECTIONS = {"on": 1, "back": -1}
_STRIDES = {"step": Replay.by_entry, "turn": Replay.by_turn, "round": Replay.by_round}
_MOMENTS = {
    "critical": Moment("critical", "crit", ("critical",)),
    "broken": Moment("broken piece", "break", ("broken",)),
    "death": Moment("fall or death", "death", ("down", "death")),
}
_GM_ONLY = ("branch", "go_to")
_ENTRY = Param("entry", "its number in the log", required=True)
_BRANCH = Param("name", "for the new fight", required=True)


class ReplayScreen(Cursor, Screen):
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
        """A `Fight` is only borrowed. `play` opens a branch, if there may be one."""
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

    # Moving

    def _go(self, position: int) -> None:
        self.replay.go(position)
        self.panes.catch_up()

    def _jump(self, moment: Moment, step: int) -> None:
        if not self.replay.to_fact(step, moment.facts):
            where = "after" if step > 0 else "before"
            self.tell(f"No {moment.name} {where} this.", "warn")

    def act(self, name: str) -> None:
        self.message = ()
        unit, _, direction = name.rpartition("_")
        if unit in _STRIDES:
            _STRIDES[unit](self.replay, _DIRECTIONS[direction])
        elif unit in _MOMENTS:
            self._jump(_MOMENTS[unit], _DIRECTIONS[direction])
        else:
            super().act(name)
            return
        self.playback.playing = False
        self.panes.catch_up()

    def do_first(self) -> None:
        self._go(0)

    def do_last(self) -> None:
        self._go(self.replay.last)

    def move(self, rows: int) -> None:
        self.panes.roster.move(self.panes.state, rows)

    def click(self, token: str) -> None:
        if token.startswith((SEEK_TOKEN, ENTRY_TOKEN)):
            self._go(int(token.partition(":")[2]))
        elif token.startswith(WHO_TOKEN):
            self.panes.roster.point(token.removeprefix(WHO_TOKEN))

    # Playing

    def do_play(self) -> None:
        self.playback.toggle()
        if self.playback.playing and self.replay.position == self.replay.last:
            self._go(0)

    def do_faster(self) -> None:
        self.playback.change_speed(1)

    def do_slower(self) -> None:
        self.playback.change_speed(-1)

    def tick(self) -> bool:
        # A search says so itself if it comes to an entry that cannot be read.
        if not self._reading:
            self._reading = Later(self.stack, self.replay.read_ahead)
        charted = self.panes.chart.tick()
        return self._play_on() or charted

    def _play_on(self) -> bool:
        if self.stack.top is not self or not self.playback.takes_a_step():
            return False
        moved = self.replay.by_entry(1)
        self.playback.playing = moved and self.replay.position < self.replay.last
        self.panes.catch_up()
        return True

    # Dialogs

    def do_go_to(self) -> None:
        def submit(values: Values) -> None:
            number = read_number(values["entry"], 1, 2**32)
            self._go(self.timeline.position_of(number))

        self.stack.push(Form(self.stack, "Go to", (_ENTRY,), {}, submit))

    def _follow(self, label: str) -> None:
        self.replay.follow = label
        self.panes.catch_up()

    def do_filter(self) -> None:
        state = self.panes.state_at(self.replay.last)
        choices = [Choice("Everyone", "", partial(self._follow, ""))]
        choices += [
            Choice(titled(who), who.side, partial(self._follow, who.label))
            for who in map(state.anyone, state.order)
        ]
        search = partial(narrowed, choices)
        self.stack.push(Picker(self.stack, "Follow", search, "Type to search."))

    def do_branch(self) -> None:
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

    def do_summary(self) -> None:
        system = self.fight.system
        log = self.timeline.copy(one_pass=True)
        player = self.player and PlayerFilter(system, log)
        self.stack.push(Summary(self.stack, partial(recap_of, system, log, player)))

    def do_back(self) -> None:
        self.close()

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

    def _jump_hints(self) -> Line:
        return joined(
            line(Span(self.key_of(f"{unit}_on"), "key"), Span(f" {moment.hint}", "dim"))
            for unit, moment in _MOMENTS.items()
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
