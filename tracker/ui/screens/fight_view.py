"""JOINED: say what this module is."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from tracker.core.errors import Refusal, listing
from tracker.core.events import Fact
from tracker.core.scene import Scene
from tracker.core.state import Combatant
from tracker.core.text import Line, Span, line, plural
from tracker.core.turns import up_next
from tracker.fight import Fight, Reply, Session
from tracker.fight.rows import cells_of
from tracker.language.parser import spell
from tracker.ui.actions import fight_actions
from tracker.ui.odds import PanelOdds
from tracker.ui.screens.fight_panes import FightPanes
from tracker.ui.screens.play import PlayScreen
from tracker.ui.screens.play_keys import PlayKeys
from tracker.ui.toolkit.bindings import Action, rebound
from tracker.ui.toolkit.layer import Layer
from tracker.ui.toolkit.layout import width_of
from tracker.ui.toolkit.stack import QUICK_TICK, USUAL_TICK, LayerStack
from tracker.ui.warming import warming_up
from tracker.ui.widgets.arrangement import (
    header,
    turn_words,
    victory_words,
    waiting_words,
)
from tracker.ui.widgets.log import LogView

if TYPE_CHECKING:
    from tracker.hosting.gm_table import GmTable
    from tracker.ui.dialogs.export import ExportRun
    from tracker.ui.dialogs.simulation import Simulation


# JOINED ui.screens.status: The header's words for whose turn it is.


def whose_turn(screen: PlayScreen) -> Line:
    """While a question is open at the table, who must answer it matters more."""
    if names := screen.session.waiting_for:
        return turn_words(screen.state.round, None, None) + waiting_words(names)
    state = screen.state
    if won := victory_words(state):
        return won
    if not state.active:
        return turn_words(state.round, None, None)
    scene = Scene(screen.system, state)
    active = state.combatants[state.active]
    name = scene.name(active.label)
    ready = screen.ready()
    in_group = len(screen.roster.block_of(state, active.label)) > 1
    if in_group and not ready:
        name = name._replace(text=active.group)
        doing = "group has acted"
    elif ready and ready[0] != active.label:
        doing = "has acted"
    elif active.sheet.actions > 1:
        doing = f"is up ({plural(state.actions_left(active.label), 'action')})"
    else:
        doing = "is up"
    following = up_next(state)
    then = scene.name(following) if following else None
    return turn_words(state.round, name, then, doing)


# JOINED ui.screens.table_words: The header's words for who is seated, and for what is
# open to the players.


def where_players_are(table: GmTable, table_key: str) -> str:
    """A notice for a GM whose players are not shown this fight."""
    where = f"at {table.other_fight}" if table.other_fight else "waiting"
    return f"The players are {where}. {table_key} and then b brings them here."


def _elsewhere(fight: str, room: int) -> Line:
    if not fight:
        return line(Span("players wait", "warn"), "  ")
    named = line(Span(f"players at {fight}", "warn"), "  ")
    return (
        named if width_of(named) <= room else line(Span("players away", "warn"), "  ")
    )


def table_words(table: GmTable | None, room: int) -> Line:
    if table is None:
        return ()
    if table.are_players_elsewhere:
        return _elsewhere(table.other_fight, room)
    if table.seated:
        names = Span(", ".join(table.seated), "party")
        named = line(names, Span(" seated", "dim"), "  ")
        counted = line(Span(f"{len(table.seated)} seated", "party"), "  ")
        fitting = (
            words for words in (named, line(names, "  ")) if width_of(words) <= room
        )
        return next(fitting, counted)
    if table.is_here and (table.host or table.record.hosting):
        return line(Span("hosting", "dim"), "  ")
    return line(Span("sharing", "dim"), "  ") if table.feed else ()


# JOINED ui.screens.tally: The gist of a group's attack, which may be longer than the
# log is tall.


def tally(screen: PlayScreen, facts: Sequence[Fact]) -> Line:
    def count(kind: str) -> int:
        return sum(fact.amount for fact in facts if fact.kind == kind)

    def struck(kind: str) -> list[Combatant]:
        labels = dict.fromkeys(fact.who for fact in facts if fact.kind == kind)
        return [screen.state.anyone(label) for label in labels]

    if count("attack") < 2:
        return ()
    gist = line(f"{plural(count('attack'), 'attack')}, {plural(count('hit'), 'hit')}.")
    if fallen := [who.short_name for who in struck("down")]:
        gist += line(Span(f" Down: {listing(fallen)}.", "bad"))
    standing = [who for who in struck("damage") if who.status == "ok"]
    if hurt := [f"{who.short_name} {_health(screen, who)}" for who in standing]:
        gist += line(Span(f" Hurt: {listing(hurt)}.", "warn"))
    if stripped := [who.short_name for who in struck("armor")]:
        gist += line(f" Armor lost: {listing(stripped)}.")
    return gist


def _health(screen: PlayScreen, who: Combatant) -> str:
    """The list's own figure: one game counts what is left, another what is lost."""
    cell = cells_of(screen.system, screen.state, who)[0]
    words = "".join(span.text for span in cell).split()
    return " ".join(word for word in words if any(map(str.isalnum, word)))


# JOINED ui.screens.fight_view: The fight as the GM sees it: all that the GM's dialogs
# may ask of their screen.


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
            from tracker.hosting.gm_table import GmTable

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
        from tracker.hosting.shared_page import how_to_follow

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
        self.open_replay(position)

    def open_replay(self, position: int | None = None) -> None:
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
