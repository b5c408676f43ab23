"""The keys of whoever plays: moving about, attacking, and answering."""

from tracker.core.commands import CommandSpec
from tracker.core.errors import Refusal
from tracker.core.text import Line, Span
from tracker.fight import Preview, Question, Reply, Step, Waiting
from tracker.ui.prompts.base import Focus, Prompt
from tracker.ui.screens.menus import mover, moves_of
from tracker.ui.screens.play import PlayScreen
from tracker.ui.toolkit.layer import Cursor
from tracker.ui.toolkit.stack import Hints
from tracker.ui.widgets.roster_row import GROUP_TOKEN, WHO_TOKEN

_MOST_MESSAGE_ROWS = 8


class PlayKeys(Cursor, PlayScreen):
    """Each prompt is imported when it is first opened, to keep start-up short."""

    def key(self, key: str) -> None:
        if key == "escape":
            self.roster.marks.clear()
        elif key == "x" and self.session.paused:
            self.session.discard()
            self.tell("Discarded. Nothing had been written.")
        else:
            super().key(key)

    def act(self, name: str) -> None:
        """An action with no method of its own is one of the game's commands."""
        self.message = ()
        if hasattr(self, f"do_{name}"):
            super().act(name)
        elif self.commands[name].menu:
            self.offer_moves(self.commands[name])
        else:
            self.ask_rest(name)

    def action_for(self, verb: str) -> str:
        """The name of the action that gives the command `verb`."""
        return verb

    def hints(self) -> Hints:
        """A menu's key is offered only while it holds something for whoever is up."""
        up = self.who_is_up()
        idle = {
            self.key_of(verb)
            for verb, spec in self.commands.items()
            if spec.menu and not moves_of(self, up, spec)
        }
        return [(key, hint) for key, hint in super().hints() if key not in idle]

    def who_is_up(self) -> str:
        return next(iter(self.ready()), self.state.active or self.roster.cursor)

    def click(self, token: str) -> None:
        if token.startswith((WHO_TOKEN, GROUP_TOKEN)):
            self.roster.point(token.partition(":")[2])
            self.roster.on_group = token.startswith(GROUP_TOKEN)
            self.roster.settle(self.state)

    def wheel(self, rows: int, y: int) -> None:
        self.move(rows)
        if isinstance(self.stack.top, Prompt):
            self.stack.top.cursor_moved()

    # What a command leads to

    def show(self, step: Step) -> None:
        if isinstance(step, Question):
            from tracker.ui.prompts.ask import AskPrompt

            self.stack.push(AskPrompt(self, step))
        elif isinstance(step, Preview):
            self.show_preview(step)
        elif isinstance(step, Waiting):
            self.tell(f"Waiting for {step.on}.")
        else:
            self._report(step)

    def show_preview(self, preview: Preview) -> None:
        raise NotImplementedError

    def gist(self, reply: Reply) -> Line:
        """What to say of an entry, besides what the log shows."""
        return ()

    def _report(self, reply: Reply) -> None:
        self.message = ()
        is_in_log = reply.entry or reply.revisions
        if reply.state is None and len(reply.rows) > 2:
            from tracker.ui.toolkit.reader import Reader

            self.stack.push(
                Reader(self.stack, reply.verb.title(), lambda _: reply.rows)
            )
        elif is_in_log and len(reply.revisions) < 2:
            self.message = self.gist(reply)
        else:
            for row in reply.rows[:_MOST_MESSAGE_ROWS]:
                self.message += (*row, Span(" "))

    # Whom the screen shows

    def focus(self) -> Focus:
        for layer in reversed(self.stack.layers):
            if isinstance(layer, Prompt) and (wanted := layer.focus()):
                return wanted
        return self.usual_focus()

    def usual_focus(self) -> Focus:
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
        chosen = set(self.roster.under_cursor(self.state))
        if len(chosen) > 1:
            combatants = self.state.combatants
            chosen = {label for label in chosen if not combatants[label].beyond_reach}
        if chosen <= self.roster.marks:
            self.roster.marks -= chosen
        else:
            self.roster.marks |= chosen

    def do_find(self) -> None:
        from tracker.ui.prompts.quick import FindPrompt

        self.stack.push(FindPrompt(self))

    # Commands

    def do_command(self) -> None:
        from tracker.ui.prompts.command import CommandPrompt

        self.stack.push(CommandPrompt(self))

    def ask_rest(self, verb: str) -> None:
        from tracker.ui.prompts.quick import QuickPrompt

        self.stack.push(QuickPrompt(self, self.commands[verb]))

    def offer_moves(self, spec: CommandSpec) -> None:
        from tracker.ui.prompts.moves import MovePrompt

        prompt = MovePrompt(self, spec, mover(self, spec, self.who_is_up()))
        if spec.menu and spec.menu.at_once and len(prompt.moves) == 1:
            prompt.submit()
        else:
            self.stack.push(prompt)

    def aim(self, attackers: list[str], *, every_action: bool = False) -> None:
        from tracker.ui.prompts.target import TargetPrompt

        self.stack.push(TargetPrompt(self, attackers, every_action=every_action))

    def do_attack(self) -> None:
        self.aim(self.ready()[:1] or [self.state.active or self.need_someone()])

    def do_attack_cursor(self) -> None:
        self.need_someone()
        self.aim(list(self.roster.under_cursor(self.state)))

    def do_attack_group(self) -> None:
        if self.state.active:
            group = self.ready()
        else:
            group = list(self.roster.block_of(self.state, self.need_someone()))
        if not group:
            passes = self.key_of("next")
            raise Refusal(f"this group has no actions left: {passes} passes the turn")
        marked = [label for label in group if label in self.roster.marks]
        self.aim(marked or group, every_action=True)

    def do_next(self) -> None:
        self.run("next" if self.state.round else "start")

    def do_burn(self) -> None:
        self.run("burn latest")

    def do_burn_some(self) -> None:
        self.ask_rest("burn")
