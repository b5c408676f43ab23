"""The GM's fight screen, and the keys that only the GM has."""

from tracker.core.errors import Refusal, unknown
from tracker.core.text import Line, Span
from tracker.fight import Fight
from tracker.ui.actions import FIGHT, TABLES, YIELDING_KEYS
from tracker.ui.screens.advice import (
    advice,
    due_for,
    hidden_attackers,
    paused_words,
    simulation_words,
)
from tracker.ui.screens.fight_dialogs import FightDialogs
from tracker.ui.toolkit.layout import clip, wrap
from tracker.ui.toolkit.stack import LayerStack
from tracker.ui.widgets.log import ENTRY_TOKEN


class FightScreen(FightDialogs):
    help_title = "The fight"

    def __init__(self, stack: LayerStack, fight: Fight) -> None:
        taken = {
            key: action.name
            for action in FIGHT
            for key in action.keys
            if key not in YIELDING_KEYS
        }
        fight.system.refuse_clashing_keys(taken)
        super().__init__(stack, fight)
        self._simulated: Line = ()
        self._has_ticked = False
        stack.saves.remember(fight.path)
        self._check_key_settings()

    def _check_key_settings(self) -> None:
        tables = (*TABLES.values(), self.actions)
        known = [action.name for table in tables for action in table]
        for name in self.stack.settings.keys:
            if name not in known:
                problem = unknown("action", name, known)
                self.stack.warnings.append(f"settings: {problem}")

    def tick(self) -> bool:
        if not self._has_ticked:
            self._has_ticked = True
            self._read_tables()
            if self.session.paused and self.stack.top is self:
                self.do_sheet()
            return True
        simulated = self._simulated
        self._simulated = simulation_words(self)
        return super().tick() or simulated != self._simulated

    def _read_tables(self) -> None:
        """A slip in the GM's tables must not stop the game."""
        try:
            self.fight.scene()
        except Refusal as refusal:
            self.fight.tables = {}
            self.stack.warnings.append(f"{refusal}. Playing without your tables.")

    def act(self, name: str) -> None:
        self.panes.scroll_home()
        super().act(name)

    def usual_targets(self, verb: str) -> list[str]:
        return due_for(self, verb) or self.selection()

    def click(self, token: str) -> None:
        if token.startswith(ENTRY_TOKEN):
            self.act("log")
            self.stack.top.click(token)
        else:
            super().click(token)

    def footer(self, width: int) -> list[Line]:
        """The last result in a row or two, and below it what to press now."""
        rows = wrap(self.message, width) if self.message else []
        if len(rows) > 2:
            cut_short = (*rows[1], Span(" "), *rows[2], Span(" " * width))
            rows = [rows[0], clip(cut_short, width)]
        return [*rows, *filter(None, (paused_words(self), advice(self)))]

    # Keys

    def do_sheet(self) -> None:
        if self.session.paused:
            self.take(self.session.resume)
        elif self.roster.cursor:
            self.open_sheet()

    def do_next_group(self) -> None:
        self.run("next group" if self.state.round else "start")

    def do_burn_some(self) -> None:
        from tracker.ui.prompts.burn import BurnPrompt

        self.stack.push(BurnPrompt(self))

    def do_undo(self) -> None:
        self.run("undo")

    def do_redo(self) -> None:
        self.run("redo")

    def do_hide(self) -> None:
        targets = hidden_attackers(self) or self.selection()
        hidden = all(self.state.combatants[label].hidden for label in targets)
        self.run_verb("reveal" if hidden else "hide", targets=targets)

    def do_remove(self) -> None:
        self.run_verb("remove", targets=self.selection())
        self.tell(f"Removed. {self.key_of('undo')} brings them back.")

    def do_earlier(self) -> None:
        moving, neighbours = self._moving_past(-1)
        self.run_verb("move", targets=moving, where="before", other=neighbours[0])

    def do_later(self) -> None:
        moving, neighbours = self._moving_past(1)
        self.run_verb("move", targets=moving, where="after", other=neighbours[-1])

    def _moving_past(self, step: int) -> tuple[list[str], tuple[str, ...]]:
        """Those under the cursor, and the group that is one step from theirs."""
        self.need_someone()
        moving = list(self.roster.under_cursor(self.state))
        blocks = self.roster.blocks(self.state)
        at = blocks.index(self.roster.block_of(self.state, moving[0])) + step
        if not 0 <= at < len(blocks):
            raise Refusal("that is the end of the order")
        return moving, blocks[at]

    def do_ascii(self) -> None:
        from tracker.files.settings import remember

        self.stack.ascii_only = not self.stack.ascii_only
        remember("ascii", self.stack.ascii_only)
