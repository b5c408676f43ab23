"""The fight screen's keys. Each becomes a line of the command language, or opens a layer that makes one."""

from __future__ import annotations

from functools import cached_property
from importlib import import_module
from pathlib import Path
from threading import Event, Thread
from typing import TYPE_CHECKING, Any

from tracker.core.errors import Refusal, unknown
from tracker.core.text import Line, Span
from tracker.fight import Fight
from tracker.language.parser import spell
from tracker.ui import actions
from tracker.ui.actions import Action, fight_actions, rebound
from tracker.ui.layer import Cursor
from tracker.ui.layout import clip, wrap
from tracker.ui.screens.advice import advice, paused_words, simulation_words
from tracker.ui.screens.fight_view import FightView
from tracker.ui.widgets.log import ENTRY_TOKEN
from tracker.ui.widgets.roster import GROUP_TOKEN, WHO_TOKEN

if TYPE_CHECKING:
    from tracker.ui.stack import LayerStack

# Actions that open a layer: its module under `tracker.ui`, and what to call with this screen.
# They are imported when first used, to keep start-up short.
_OPENS = {
    "add": ("dialogs.adding", "AddPicker"),
    "edit": ("dialogs.command_forms", "edit_form"),
    "gear": ("dialogs.gear", "GearEditor"),
    "rolling": ("dialogs.command_forms", "rolling_form"),
    "keep": ("dialogs.command_forms", "keep_form"),
    "delay": ("dialogs.command_forms", "delay_form"),
    "palette": ("dialogs.palette", "Palette"),
    "odds": ("dialogs.figures", "odds_chart"),
    "summary": ("dialogs.files", "summary"),
    "simulate": ("dialogs.simulation", "simulation_form"),
    "next_fight": ("dialogs.files", "next_fight_form"),
    "copy": ("dialogs.files", "copy_form"),
    "import_file": ("dialogs.files", "import_form"),
    "export": ("dialogs.files", "export_form"),
    "share": ("dialogs.files", "share_form"),
    "allow": ("dialogs.files", "allow_form"),
    "tables": ("dialogs.files", "tables_form"),
    "command": ("prompts.command", "CommandPrompt"),
    "condition": ("prompts.command", "ConditionPrompt"),
    "find": ("prompts.find", "FindPrompt"),
    "log": ("dialogs.log", "LogBrowser"),
}


class FightScreen(Cursor, FightView):
    help_title = "The fight"

    def __init__(self, stack: LayerStack, fight: Fight) -> None:
        super().__init__(stack, fight)
        self._stop_sharing = Event()
        self._sharer: Thread | None = None
        self._sharing_failed = ""
        self._simulated: Line = ()
        stack.saves.remember(fight.path)
        known = [
            action.name
            for table in (*actions.TABLES.values(), self.actions)
            for action in table
        ]
        stack.warnings += [
            f"settings: {unknown('action', name, known)}"
            for name in stack.settings.keys
            if name not in known
        ]
        self._settled_in = False

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        return rebound(fight_actions(self.system), self.stack.settings.keys)

    def act(self, name: str) -> None:
        self.message = ()
        if name in _OPENS:
            module, opener = _OPENS[name]
            self.stack.push(
                getattr(import_module(f"tracker.ui.{module}"), opener)(self)
            )
        elif hasattr(self, f"do_{name}"):
            super().act(name)
        else:
            self.ask_rest(name)

    def key(self, key: str) -> None:
        if key == "escape":
            self.roster.marks.clear()
        elif key == "x" and self.session.paused:
            self.session.discard()
            self.tell("Discarded. Nothing had been written.")
        else:
            super().key(key)

    def paste(self, text: str) -> None:
        from tracker.ui.dialogs.importing import preview_import

        preview_import(self, "paste", text)

    def click(self, token: str) -> None:
        if token.startswith(ENTRY_TOKEN):
            self.act("log")
            self.stack.top.click(token)
        elif token.startswith((WHO_TOKEN, GROUP_TOKEN)):
            self.roster.point(token.partition(":")[2])
            self.roster.on_group = token.startswith(GROUP_TOKEN)

    def tick(self) -> bool:
        if not self._settled_in:
            self._settled_in = True
            self._read_tables()
            if self.session.paused:
                self.do_sheet()
            return True
        if self._sharing_failed:
            problem, self._sharing_failed = self._sharing_failed, ""
            raise Refusal(f"sharing has stopped: {problem}")
        before, self._simulated = self._simulated, simulation_words(self)
        return super().tick() or before != self._simulated

    def _read_tables(self) -> None:
        """A slip in the GM's tables must not stop the game."""
        try:
            self.fight.scene()
        except Refusal as refusal:
            self.fight.tables = {}
            self.stack.warnings.append(f"{refusal}. Playing without your tables.")

    def share(self, feed: Path) -> None:
        from tracker.table.feed import FeedWriter

        writer, stop = FeedWriter(self.fight.path, feed), Event()
        self._stop_sharing.set()
        self._stop_sharing = stop

        def follow() -> None:
            try:
                writer.run(stop)
            except Refusal as refusal:
                self._sharing_failed = str(refusal)

        self._sharer = Thread(target=follow, daemon=True)
        self._sharer.start()
        self.tell(f"Sharing. Players run: tracker watch {feed.absolute()}")

    def closed(self) -> None:
        self._stop_sharing.set()
        if self._sharer:
            self._sharer.join(0.5)
        super().closed()

    def footer(self, width: int) -> list[Line]:
        """The last result in a row or two, and below it what to press now."""
        below = [row for row in (paused_words(self), advice(self)) if row]
        room = 2
        rows = wrap(self.message, width) if self.message else []
        if len(rows) > room:
            rows[room - 1 :] = [
                clip(
                    (*rows[room - 1], Span(" "), *rows[room], Span(" " * width)), width
                )
            ]
        return rows + below

    def reference(self) -> list[Line]:
        from tracker.ui.dialogs.help import fight_reference

        return fight_reference(self.fight)

    # Moving about

    def move(self, rows: int) -> None:
        self.roster.move(self.state, rows)

    def do_member_on(self) -> None:
        self.roster.move_within(self.state, 1)

    def do_member_back(self) -> None:
        self.roster.move_within(self.state, -1)

    def do_fold(self) -> None:
        if not self.roster.toggle_fold(self.state):
            raise Refusal("only a group folds: put the cursor on one")

    def do_mark(self) -> None:
        members, marks = self.roster.under_cursor(self.state), self.roster.marks
        chosen = {
            label
            for label in members
            if len(members) == 1 or not self.state.combatants[label].beyond_reach
        }
        self.roster.marks = marks - chosen if chosen <= marks else marks | chosen

    def do_sheet(self) -> None:
        if self.session.paused:
            self.take(self.session.resume)
        elif self.roster.cursor:
            from tracker.ui.dialogs.figures import whole_sheet

            self.stack.push(whole_sheet(self))

    # Commands

    def selection(self) -> list[str]:
        self.need_someone()
        return self.roster.selection(self.state)

    def run_verb(self, verb: str, **args: Any) -> None:
        self.run(spell(self.fight.commands[verb], args))

    def ask_rest(self, verb: str) -> None:
        from tracker.ui.prompts.command import QuickPrompt

        self.stack.push(QuickPrompt(self, self.fight.commands[verb]))

    def _aim(self, attackers: list[str]) -> None:
        from tracker.ui.prompts.target import TargetPrompt

        self.stack.push(TargetPrompt(self, attackers))

    def do_attack(self) -> None:
        self._aim(self.ready()[:1] or [self.state.active or self.need_someone()])

    def do_attack_cursor(self) -> None:
        self.need_someone()
        self._aim(list(self.roster.under_cursor(self.state)))

    def do_attack_group(self) -> None:
        state = self.state
        group = (
            self.ready()
            if state.active
            else list(self.roster.block_of(state, self.need_someone()))
        )
        if not group:
            raise Refusal(
                f"this group has no actions left: {self.key_of('next')} passes the turn"
            )
        self._aim([label for label in group if label in self.roster.marks] or group)

    def do_next(self) -> None:
        self.run("next" if self.state.round else "start")

    def do_next_group(self) -> None:
        self.run("next group" if self.state.round else "start")

    def do_undo(self) -> None:
        self.run("undo")

    def do_redo(self) -> None:
        self.run("redo")

    def do_burn(self) -> None:
        self.run("burn")

    def do_burn_some(self) -> None:
        self.ask_rest("burn")

    def do_hide(self) -> None:
        targets = self.selection()
        hidden = all(self.state.combatants[label].hidden for label in targets)
        self.run_verb("reveal" if hidden else "hide", targets=targets)

    def do_remove(self) -> None:
        self.run_verb("remove", targets=self.selection())
        self.tell(f"Removed. {self.key_of('undo')} brings them back.")

    def _shift(self, step: int) -> None:
        self.need_someone()
        moving = self.roster.under_cursor(self.state)
        blocks = self.roster.blocks(self.state)
        at = next(index for index, block in enumerate(blocks) if moving[0] in block)
        if not 0 <= at + step < len(blocks):
            raise Refusal("that is the end of the order")
        other = blocks[at + step][0 if step < 0 else -1]
        self.run_verb(
            "move",
            targets=list(moving),
            where="before" if step < 0 else "after",
            other=other,
        )

    def do_earlier(self) -> None:
        self._shift(-1)

    def do_later(self) -> None:
        self._shift(1)

    # Other screens

    def do_replay(self, position: int | None = None) -> None:
        from tracker.ui.screens.replay import ReplayScreen

        self.stack.push(ReplayScreen(self.stack, self.fight.path, position))

    def do_open(self) -> None:
        from tracker.ui.screens.start import StartScreen

        self.stack.switch(StartScreen(self.stack))

    def do_ascii(self) -> None:
        from tracker.files.settings import remember

        self.stack.ascii_only = not self.stack.ascii_only
        remember("ascii", self.stack.ascii_only)
