"""A screen on which a fight is played: all that its prompts may ask of it."""

from collections.abc import Callable, Mapping
from functools import partial

from tracker.core.asks import Choose
from tracker.core.combat import on_turn
from tracker.core.commands import Command, CommandSpec
from tracker.core.errors import Refusal
from tracker.core.state import State
from tracker.fight import Question, Session, Step
from tracker.fight.drafts import RollingMode
from tracker.fight.rows import likely_target
from tracker.ui.screens.base import Screen
from tracker.ui.toolkit.stack import LayerStack, Surface, could_answer, is_text
from tracker.ui.widgets.roster import Roster


class PlayScreen(Screen):
    """Prompts know the fight only by `state` and `commands`, and act only by `take`."""

    def __init__(self, stack: LayerStack, session: Session) -> None:
        super().__init__(stack)
        self.session = session
        self.system = session.fight.system
        self.roster = Roster(self.system)
        self.history: list[str] = []  # of the `:` line
        self.shown = self.state
        self.before: State | None = None  # what differs from this is highlighted
        self._shown_head = session.fight.head
        self._shown_moment = session.moment
        # The cursor, and who was up, when a question came from another screen.
        self._borrowed: tuple[str, str | None] | None = None
        self.roster.settle(self.shown)

    @property
    def state(self) -> State:
        return self.session.state

    @property
    def commands(self) -> Mapping[str, CommandSpec]:
        return self.session.commands

    # Running commands

    def run(self, request: str | Command, rolling: RollingMode = "usual") -> None:
        """Raises a refusal for the caller to show. A question opens a prompt."""
        self.take(lambda: self.session.begin(request, rolling))

    def take(self, move: Callable[[], Step]) -> None:
        """Makes a move of the session, and shows the step that it leads to."""
        step = move()
        self._shown_moment = self.session.moment
        if self.catch_up():
            self._tell_of_change(self.stack.layers[:-1])
        self.show(step)

    def show(self, step: Step) -> None:
        raise NotImplementedError

    # Following the fight

    def tick(self) -> bool:
        self.session.refresh()
        changed = self.settle()
        return self.take_incoming() or changed

    def take_incoming(self) -> bool:
        """Opens a question from another screen, once nothing is being typed here."""
        if self.stack.top is not self or self.stack.stray_keys.is_typing:
            return False
        question = self.session.incoming()
        if question:
            self._borrowed = (self.roster.cursor, self.state.active)
            self.show(question)
        return question is not None

    def settle(self) -> bool:
        """Shows what others did, which even a refused command may have taken in."""
        changed = self._take_in_changes()
        if notice := self.session.called_off():
            self.tell(notice, "warn")
            changed = True
        return self._give_cursor_back() or changed

    def _take_in_changes(self) -> bool:
        cursor = self.roster.cursor
        if self.session.moment == self._shown_moment:
            return False
        self._shown_moment = self.session.moment
        if self.catch_up():
            self.message = ()
        if self.stack.top is not self and cursor in self.state.combatants:
            self.roster.point(cursor)  # a prompt is using it
        asked = self.session.question
        field = self.stack.top.field
        typed = field.text if field and not field.selected else ""
        self._tell_of_change(self.stack.layers[:])
        now = self.session.question
        if asked and (now is None or now.blank != asked.blank):
            self._expect_late_answer(asked, typed)
        return True

    def _expect_late_answer(self, gone: Question, typed: str) -> None:
        is_answer: Callable[[str], bool] = partial(could_answer, gone.ask)
        if typed and isinstance(gone.ask, Choose):
            is_answer = is_text
        self.stack.stray_keys.expect_late(is_answer, begun=bool(typed))

    def _give_cursor_back(self) -> bool:
        """A question from elsewhere only borrows it, or the next key would go amiss."""
        if not self._borrowed or self.stack.top is not self:
            return False
        cursor, active = self._borrowed
        self._borrowed = None
        if active == self.state.active:
            self.roster.point(cursor)
            self.roster.settle(self.state)
        return True

    def catch_up(self) -> bool:
        """Moves the cursor with the turn, or to a newcomer. False if nothing is new."""
        head = self.session.fight.head
        if head == self._shown_head:
            return False
        before = self.shown
        state = self.state
        self._shown_head = head
        self.before = before
        self.shown = state
        if (state.round, state.active) != (before.round, before.active):
            self.roster.point(state.active)
        elif len(state.combatants) > len(before.combatants):
            newcomers = (
                who for who in state.combatants if who not in before.combatants
            )
            self.roster.point(next(newcomers))
        self.roster.settle(state)
        return True

    def _tell_of_change(self, layers: list[Surface]) -> None:
        for layer in layers:
            layer.fight_changed()

    # Whom a key is about

    def need_someone(self) -> str:
        if not self.roster.cursor:
            adds = self.key_of("add")
            raise Refusal(f"nobody is in the fight yet: {adds} adds someone")
        return self.roster.cursor

    def selection(self) -> list[str]:
        self.need_someone()
        return self.roster.selection(self.state)

    def usual_targets(self, verb: str) -> list[str]:
        """Whom the key of a command acts on."""
        return self.selection()

    def ready(self) -> list[str]:
        """Those of the active group who can still act, the active combatant first."""
        state = self.state
        group = self.roster.block_of(state, state.active)
        return [
            label
            for label in sorted(group, key=lambda label: label != state.active)
            if state.combatants[label].status == "ok"
            and on_turn(state, label)
            and state.actions_left(label)
        ]

    def default_target(self, attacker: str) -> str:
        state = self.state
        mates = self.roster.block_of(state, attacker)
        their_targets = (state.last_target.get(label, "") for label in mates)
        return likely_target(state, attacker, (self.roster.cursor, *their_targets))
