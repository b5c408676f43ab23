"""Keeps a screen in step with its fight, which other terminals may change too."""

from collections.abc import Callable, Iterable
from functools import partial

from tracker.core.asks import Choose
from tracker.core.state import State
from tracker.fight import Question, Session
from tracker.ui.screens.base import Screen
from tracker.ui.toolkit.stack import Surface, could_answer, is_text
from tracker.ui.widgets.roster import Roster


class Follower:
    """Remembers what the screen last showed, and reacts when the fight moves on.

    The follower moves the list's cursor with the turn, tells open prompts and dialogs
    of the change, and fetches the questions that other screens put to this one.
    """

    def __init__(self, screen: Screen, session: Session) -> None:
        self.screen = screen
        self.session = session
        self.roster = Roster(session.fight.system)
        self.shown = session.state
        self.before: State | None = None  # what differs from this is highlighted
        self._shown_head = session.fight.head
        self._shown_moment = session.moment
        # The cursor, and who was up, when a question came from another screen.
        self._borrowed: tuple[str, str | None] | None = None
        self.roster.forget_the_absent(self.shown)

    @property
    def _is_on_top(self) -> bool:
        """Whether the screen has the keys, with no prompt or dialog open."""
        return self.screen.stack.top is self.screen

    def follow_own_move(self) -> None:
        """Takes in a move made by the top layer, which needs no telling of it."""
        self._shown_moment = self.session.moment
        if self._catch_up():
            _tell_of_change(self.screen.stack.layers[:-1])

    def follow_others(self) -> bool:
        """Takes in what other terminals did. True if there is anything new to draw."""
        changed = self._take_in_changes()
        if notice := self.session.called_off():
            self.screen.tell(notice, "warn")
            changed = True
        return self._give_cursor_back() or changed

    def incoming_question(self) -> Question | None:
        """A question from another screen. It waits until nothing is being typed."""
        if not self._is_on_top or self.screen.stack.stray_keys.is_typing:
            return None
        question = self.session.incoming()
        if question:
            self._borrowed = (self.roster.cursor, self.session.state.active)
        return question

    def _catch_up(self) -> bool:
        """Moves the cursor with the turn, or to a newcomer. False if nothing is new."""
        head = self.session.fight.head
        if head == self._shown_head:
            return False
        before = self.shown
        state = self.session.state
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
        self.roster.forget_the_absent(state)
        return True

    def _take_in_changes(self) -> bool:
        if self.session.moment == self._shown_moment:
            return False
        self._shown_moment = self.session.moment
        stack = self.screen.stack
        cursor = self.roster.cursor
        if self._catch_up():
            self.screen.message = ()
        if not self._is_on_top and cursor in self.session.state.combatants:
            self.roster.point(cursor)  # a prompt is using the cursor
        asked = self.session.question
        field = stack.top.field
        typed = field.text if field and not field.selected else ""
        _tell_of_change(stack.layers[:])
        now = self.session.question
        if asked and (now is None or now.blank != asked.blank):
            self._expect_late_answer(asked, typed)
        return True

    def _expect_late_answer(self, gone: Question, typed: str) -> None:
        """Drops the rest of an answer to a question that someone else just answered."""
        is_answer: Callable[[str], bool] = partial(could_answer, gone.ask)
        if typed and isinstance(gone.ask, Choose):
            is_answer = is_text
        self.screen.stack.stray_keys.expect_late(is_answer, begun=bool(typed))

    def _give_cursor_back(self) -> bool:
        """Puts the cursor back where it was before an incoming question moved it.

        Otherwise the user's next key would act on the wrong combatant.
        """
        if not self._borrowed or not self._is_on_top:
            return False
        cursor, active = self._borrowed
        self._borrowed = None
        if active == self.session.state.active:
            self.roster.point(cursor)
            self.roster.forget_the_absent(self.session.state)
        return True


def _tell_of_change(layers: Iterable[Surface]) -> None:
    for layer in layers:
        layer.fight_changed()
