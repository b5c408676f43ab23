"""The base class of prompts, which take the bottom rows and leave the fight in view."""

from collections.abc import Sequence

from tracker.core.errors import listing
from tracker.core.state import State
from tracker.core.text import Line, Span, line
from tracker.ui.screens.play import Focus, PlayScreen
from tracker.ui.toolkit.dialog import Dialog, Keys, On
from tracker.ui.widgets.roster_row import GROUP_TOKEN, WHO_TOKEN


class Prompt(Dialog):
    """A dialog with one text field, on the GM's screen or on a seat."""

    def __init__(self, screen: PlayScreen) -> None:
        super().__init__(screen.stack)
        self.screen = screen

    def focus(self) -> Focus | None:
        """Whom the panels should show, or None to leave that to the screen."""
        return None

    def cursor_moved(self) -> None:
        """Called when the mouse wheel has moved the list's cursor."""


class AimingPrompt(Prompt):
    """A prompt that borrows the list's cursor to pick targets. Esc gives it back."""

    def __init__(self, screen: PlayScreen) -> None:
        super().__init__(screen)
        self.roster = screen.roster
        self.came_from = (self.roster.cursor, self.roster.on_group)
        self.asks_every_roll = False

    def keys(self) -> Keys:
        if not self.screen.session.player:  # `!` would cover the foes' dice too
            yield On("!", self._switch_asking, "type the rolls")
        yield On("?", self.screen.show_help)

    def aim_at_cursor(self) -> None:
        """Takes those under the cursor as the targets."""
        raise NotImplementedError

    def move_cursor(self, rows: int) -> None:
        self.roster.move(self.screen.state, rows)
        self.aim_at_cursor()

    def click(self, token: str) -> None:
        if token.startswith((WHO_TOKEN, GROUP_TOKEN)):
            self.screen.click(token)
            self.aim_at_cursor()

    def cursor_moved(self) -> None:
        self.aim_at_cursor()

    def _switch_asking(self) -> None:
        self.asks_every_roll = not self.asks_every_roll

    def cancel(self) -> None:
        self.roster.cursor, self.roster.on_group = self.came_from
        self.roster.forget_the_absent(self.screen.state)
        self.close()

    def run(self, command: str) -> None:
        self.screen.run(command, "ask" if self.asks_every_roll else "usual")
        self.roster.marks.clear()
        self.close()


def aimed(actor: str, targets: list[str]) -> Focus:
    """The focus on an actor and their first target. Several targets are highlighted."""
    return Focus(
        actor, next(iter(targets), ""), aimed_at=targets if targets[1:] else ()
    )


def targets_label(state: State, verb: str, targets: Sequence[str]) -> Line:
    """A field's label, such as "Damage all 2, m1, m2: "."""
    label = line(Span(verb.title(), "key"))
    if len(targets) > 1:
        label += line(Span(f" all {len(targets)},", "warn strong"))
    if targets:
        names = (state.anyone(target).short_name for target in targets)
        label += line(f" {listing(names, 4)}")
    return line(*label, ": ")


def focus_of(screen: PlayScreen) -> Focus:
    """The focus of the highest prompt that has one, or else the screen's own."""
    for layer in reversed(screen.stack.layers):
        if isinstance(layer, Prompt) and (wanted := layer.focus()):
            return wanted
    return screen.usual_focus()


def scroll_list(screen: PlayScreen, rows: int) -> None:
    """Moves the cursor for the mouse wheel, and tells an open prompt."""
    screen.move(rows)
    if isinstance(screen.stack.top, Prompt):
        screen.stack.top.cursor_moved()
