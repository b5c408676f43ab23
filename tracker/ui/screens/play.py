"""What the GM's screen and a seat have in common, and all that a prompt may use."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache, partial
from typing import Any, ClassVar, NamedTuple

from tracker.core.combat import on_turn
from tracker.core.commands import Args, Command, CommandSpec
from tracker.core.errors import Refusal
from tracker.core.state import State
from tracker.core.text import Line
from tracker.core.views import Move
from tracker.fight import Step
from tracker.fight.drafts import RollingMode
from tracker.fight.rows import likely_target
from tracker.ui.actions import Key, action_name
from tracker.ui.dialogs.help import marks_of
from tracker.ui.screens.base import Screen
from tracker.ui.screens.following import Follower
from tracker.ui.toolkit.layer import Topic
from tracker.ui.toolkit.stack import Hints, LayerStack
from tracker.ui.widgets.roster_row import GROUP_TOKEN, WHO_TOKEN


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
