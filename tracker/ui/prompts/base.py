"""The base class of prompts, which take the bottom rows and leave the fight in view."""

from tracker.ui.screens.play import Focus, PlayScreen
from tracker.ui.toolkit.editor import Editor
from tracker.ui.toolkit.layer import Layer
from tracker.ui.toolkit.stack import Hints


class Prompt(Layer):
    """A layer with one text field."""

    def __init__(self, screen: PlayScreen, typed: str = "") -> None:
        super().__init__(screen.stack)
        self.screen = screen
        self.editor = Editor(typed)

    @property
    def field(self) -> Editor:
        return self.editor

    def typing_hint(self) -> Hints:
        """The hint for `!`. A player gets none, since it would cover foes' dice too."""
        return [] if self.screen.session.player else [("!", "type the rolls")]

    def focus(self) -> Focus | None:
        """Whom the panels should show, or None to leave that to the screen."""
        return None

    def cursor_moved(self) -> None:
        """Called when the mouse wheel has moved the list's cursor."""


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
