"""What the prompts share. They sit on the bottom rows, and leave the fight in view."""

from collections.abc import Collection
from typing import NamedTuple

from tracker.core.commands import Args
from tracker.core.state import State
from tracker.core.text import Line
from tracker.ui.screens.play import PlayScreen
from tracker.ui.toolkit.editor import Editor
from tracker.ui.toolkit.layer import Layer
from tracker.ui.toolkit.stack import Hints


class Focus(NamedTuple):
    """What a prompt wants the screen above it to show."""

    attacker: str = ""
    target: str = ""
    attack: Args | None = None  # the arguments to show the odds of
    aimed_at: Collection[str] = ()
    state: State | None = None
    said: tuple[Line, ...] = ()  # log rows of a command that is not finished


class Prompt(Layer):
    def __init__(self, screen: PlayScreen, typed: str = "") -> None:
        super().__init__(screen.stack)
        self.screen = screen
        self.editor = Editor(typed)

    @property
    def field(self) -> Editor:
        return self.editor

    def typing_hint(self) -> Hints:
        """For `!`. Who rolls a foe's dice is not for a player to say."""
        return [] if self.screen.session.player else [("!", "type the rolls")]

    def focus(self) -> Focus | None:
        return None

    def cursor_moved(self) -> None:
        """The wheel has moved the list's cursor."""
