"""What the GM's screen and a seat have in common, and all that a prompt may use."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache, partial
from typing import Any, ClassVar, NamedTuple

from tracker.core.asks import Choose
from tracker.core.combat import on_turn
from tracker.core.commands import Args, Command, CommandSpec
from tracker.core.errors import Refusal
from tracker.core.state import State
from tracker.core.text import Line
from tracker.core.views import Move
from tracker.fight import Question, Session, Step
from tracker.fight.drafts import RollingMode
from tracker.fight.rows import likely_target
from tracker.ui.actions import Key, action_name
from tracker.ui.dialogs.help import marks_of
from tracker.ui.screens.base import Screen
from tracker.ui.toolkit.stack import Hints, Layer, LayerStack, Topic
from tracker.ui.toolkit.stray_keys import could_answer, is_text
from tracker.ui.widgets.roster import Roster
from tracker.ui.widgets.roster_row import GROUP_TOKEN, WHO_TOKEN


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


def _tell_of_change(layers: Iterable[Layer]) -> None:
    for layer in layers:
        layer.fight_changed()


class Focus(NamedTuple):
    """Whom the panels show. An open prompt may choose this in place of the screen."""

    attacker: str = ""
    target: str = ""
    attack: Args | None = None  # the arguments of the attack to show the odds of
    aimed_at: Collection[str] = ()  # highlighted in the list
    state: State | None = None  # the fight partway through an unfinished command
    said: tuple[Line, ...] = ()  # the log rows of that command so far


class PlayScreen(Screen):
    """A screen on which someone plays a fight.

    Its parts are the `session` that runs commands, the `roster` that holds the cursor
    and the marks, and the `follower` that keeps both up to date. A prompt reads the
    fight through `state` and `commands`, and changes it through `run` or `take`.
    """

    keys: ClassVar[Sequence[Key[Any]]] = ()

    def __init__(self, stack: LayerStack, follower: Follower) -> None:
        super().__init__(stack)
        self.follower = follower
        self.session = follower.session
        self.roster = follower.roster
        self.system = self.session.fight.system
        # From a verb to the name of the action that gives that command.
        self.action_for = cache(partial(action_name, self.system, self.keys))
        self.history: list[str] = []  # what was typed on the `:` line

    @property
    def state(self) -> State:
        return self.session.state

    @property
    def before(self) -> State | None:
        """The state before the latest change, for highlighting what differs."""
        return self.follower.before

    @property
    def commands(self) -> Mapping[str, CommandSpec]:
        return self.session.commands

    def legend(self) -> list[Topic]:
        return marks_of(self.system)

    # Running commands

    def run(self, request: str | Command, rolling: RollingMode = "usual") -> None:
        """Runs a command such as `attack ada bo`, and opens a prompt if it asks.

        A refusal is raised, and the layer stack shows it.
        """
        self.take(lambda: self.session.begin(request, rolling))

    def take(self, move: Callable[[], Step]) -> None:
        """Calls a method of the session, and shows the step that it returns."""
        step = move()
        self.follower.follow_own_move()
        self.show(step)

    def show(self, step: Step) -> None:
        raise NotImplementedError

    def follow_up(self, verb: str) -> None:
        """Opens what comes after a command that has just ended: `CommandSpec.then`."""

    # Following other terminals

    def tick(self) -> bool:
        self.session.refresh()
        changed = self.follower.follow_others()
        return self.open_incoming() or changed

    def after_input(self) -> bool:
        """Even a refused command may have read what other terminals wrote."""
        return self.follower.follow_others()

    def open_incoming(self) -> bool:
        """Opens a prompt for a question from another screen. True if there was one."""
        if question := self.follower.incoming_question():
            self.show(question)
        return question is not None

    # Input

    def key(self, key: str) -> None:
        if key == "escape":
            self.roster.marks.clear()
        elif key == "x" and self.session.paused:
            self.session.discard()
            self.tell("Discarded. Nothing had been written.")
        else:
            super().key(key)

    def act(self, name: str) -> None:
        self.message = ()
        super().act(name)

    def hints(self) -> Hints:
        """Leaves out the key of a menu that holds nothing for whoever is up."""
        up = self.who_is_up()
        idle = {
            self.key_of(self.action_for(verb))
            for verb, spec in self.commands.items()
            if spec.menu and not self.moves_of(up, spec)
        }
        return [(key, hint) for key, hint in super().hints() if key not in idle]

    def move(self, rows: int) -> None:
        """Moves the list's cursor down by `rows`."""
        self.roster.move(self.state, rows)

    def click(self, token: str) -> None:
        if token.startswith((WHO_TOKEN, GROUP_TOKEN)):
            self.roster.point(token.partition(":")[2])
            self.roster.on_group = token.startswith(GROUP_TOKEN)
            self.roster.forget_the_absent(self.state)

    # Whom a key is about

    def need_someone(self) -> str:
        """The label under the cursor. Refuses if the fight is empty."""
        if not self.roster.cursor:
            adds = self.key_of("add")
            raise Refusal(f"nobody is in the fight yet: {adds} adds someone")
        return self.roster.cursor

    def selection(self) -> list[str]:
        """The marked combatants, or else those under the cursor."""
        self.need_someone()
        return self.roster.selection(self.state)

    def usual_targets(self, verb: str) -> list[str]:
        """The combatants that the key of the command `verb` acts on."""
        return self.selection()

    def ready(self) -> list[str]:
        """The members of the active group who can still act, the active one first."""
        state = self.state
        group = self.roster.block_of(state, state.active)
        return [
            label
            for label in sorted(group, key=lambda label: label != state.active)
            if state.combatants[label].status == "ok"
            and on_turn(state, label)
            and state.actions_left(label)
        ]

    def who_is_up(self) -> str:
        """The combatant who would act now. Before the fight, the cursor's."""
        return next(iter(self.ready()), self.state.active or self.roster.cursor)

    def default_target(self, attacker: str) -> str:
        """The likeliest target, going by the cursor and the group's last targets."""
        state = self.state
        mates = self.roster.block_of(state, attacker)
        their_targets = (state.last_target.get(label, "") for label in mates)
        return likely_target(state, attacker, (self.roster.cursor, *their_targets))

    def controls(self, label: str) -> bool:
        """Whether this screen may act for a combatant. The GM's acts for everyone."""
        return not self.session.player or label in self.session.own

    def moves_of(self, label: str, spec: CommandSpec) -> list[Move]:
        """What a command's menu offers a combatant, such as their spells."""
        who = self.state.combatants.get(label)
        if not spec.menu or not who or who.marker or who.status != "ok":
            return []
        if not self.controls(label):
            return []
        return [move for move in spec.menu.moves(who) if move.verb in self.commands]

    def usual_focus(self) -> Focus:
        """The combatant who is up, against the cursor or their likeliest target."""
        state = self.state
        cursor = self.roster.cursor
        attacker = self.who_is_up()
        if attacker not in state.combatants:
            return Focus()
        target = cursor
        if cursor in (attacker, state.active):
            target = self.default_target(attacker)
        focus = Focus(attacker=attacker, target=target)
        if target and state.combatants[target].side != state.combatants[attacker].side:
            return focus._replace(attack={})
        return focus
