"""The GM's screen, put together from its parts.

| Part | Module |
|---|---|
| The open fight, as handlers and dialogs use it | `fight_view` |
| Each key, with its help and its handler | `fight_keys` |
| Top row, middle and bottom | `fight_header`, `fight_panes`, `fight_footer` |
| Keeping up with other terminals | `play` |
"""

from functools import cached_property

from tracker.core.errors import Refusal, Unknown
from tracker.core.text import Line, Span
from tracker.fight import Fight, Preview, Question, Reply, Step, Waiting
from tracker.ui import actions
from tracker.ui.dialogs.adding import preview_paste
from tracker.ui.dialogs.command_form import FollowUp
from tracker.ui.dialogs.correction import CorrectionPreview
from tracker.ui.dialogs.help import fight_reference
from tracker.ui.prompts.ask import AskPrompt
from tracker.ui.screens.fight_footer import (
    due_for,
    fight_footer,
    simulation_words,
    tally,
)
from tracker.ui.screens.fight_keys import FIGHT_KEYS, fight_actions, reserved_keys
from tracker.ui.screens.fight_view import FightView
from tracker.ui.screens.play_keys import handlers_of
from tracker.ui.screens.seat_keys import SEAT_KEYS
from tracker.ui.toolkit.bindings import Action, rebound
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.stack import Handlers, LayerStack, Topic
from tracker.ui.widgets.log import ENTRY_TOKEN

# Every action that the settings may name. `docs/keys.md` is made from this.
ACTIONS_BY_SCREEN = {
    "The fight": tuple(key.action for key in FIGHT_KEYS),
    "The log": actions.LOG,
    "The table": actions.TABLE,
    "The replay": actions.REPLAY,
    "The start screen": actions.START,
    "A seat": tuple(key.action for key in SEAT_KEYS),
    "Watching": actions.WATCH,
}
_MOST_MESSAGE_ROWS = 8


class FightScreen(FightView):
    help_title = "The fight"
    keys = FIGHT_KEYS

    def __init__(self, stack: LayerStack, fight: Fight) -> None:
        fight.system.refuse_clashing_keys(reserved_keys())
        super().__init__(stack, fight)
        self._simulation_words: Line = ()  # as last drawn
        self._has_ticked = False
        stack.saves.remember(fight.path)
        self._check_key_settings()

    def _check_key_settings(self) -> None:
        lists = (*ACTIONS_BY_SCREEN.values(), self.actions)
        known = [action.name for listed in lists for action in listed]
        for name in self.stack.settings.keys:
            if name not in known:
                problem = Unknown("action", name, known)
                self.stack.warnings.append(f"settings: {problem}")

    def tick(self) -> bool:
        if not self._has_ticked:
            self._has_ticked = True
            self._read_roll_tables()
            if self.session.paused and self.stack.top is self:
                self.take(self.session.resume)
            return True
        drawn = self._simulation_words
        self._simulation_words = simulation_words(self)
        return super().tick() or drawn != self._simulation_words

    def _read_roll_tables(self) -> None:
        """Warns of a mistake in the GM's roll tables, and plays on without them."""
        try:
            self.fight.scene()
        except Refusal as refusal:
            self.fight.tables = {}
            self.stack.warnings.append(f"{refusal}. Playing without your tables.")

    # Input

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        return rebound(fight_actions(self.system), self.stack.settings.keys)

    def handlers(self) -> Handlers:
        return handlers_of(self)

    def act(self, name: str) -> None:
        self.panes.scroll_home()
        super().act(name)

    def usual_targets(self, verb: str) -> list[str]:
        if self.roster.wave and not self.roster.marks and not self.commands[verb].edits:
            return [self.need_someone()]  # refuses
        return due_for(self, verb) or self.selection()

    def click(self, token: str) -> None:
        if token.startswith(ENTRY_TOKEN):
            self.act("log")
            self.stack.top.click(token)
        else:
            super().click(token)

    def paste(self, text: str) -> None:
        preview_paste(self, text)

    # Output

    def show(self, step: Step) -> None:
        if isinstance(step, Question):
            self.stack.push(AskPrompt(self, step))
        elif isinstance(step, Preview):
            self.stack.push(CorrectionPreview(self, step))
        elif isinstance(step, Waiting):
            self.tell(f"Waiting for {step.on}.")
        else:
            self._report(step)
            self.follow_up(step.verb)

    def follow_up(self, verb: str) -> None:
        spec = self.commands.get(verb)
        timeline = self.fight.timeline
        if spec and spec.then and len(timeline):
            done = timeline.entry(len(timeline)).command
            if done.verb == verb:
                _, verb, args = spec.then(self.state, done.args)
                self.stack.push(FollowUp(self, self.commands[verb], args))

    def _report(self, reply: Reply) -> None:
        """Shows a long reply in a reader, and a short one as the message.

        A new entry is in the log already, so the message only sums it up.
        """
        self.message = ()
        is_in_log = reply.entry or reply.revisions
        if reply.state is None and len(reply.rows) > 2:
            self.stack.push(
                Reader(self.stack, reply.verb.title(), lambda _: reply.rows)
            )
        elif is_in_log and len(reply.revisions) < 2:
            self.message = tally(self)
        else:
            for row in reply.rows[:_MOST_MESSAGE_ROWS]:
                self.message += (*row, Span(" "))

    def footer(self, width: int) -> list[Line]:
        return fight_footer(self, width)

    def reference(self) -> list[Topic]:
        return fight_reference(self.fight)
