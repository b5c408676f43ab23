"""JOINED: say what this module is."""

from collections.abc import Callable

from tracker.core.text import Line, Span
from tracker.fight import Fight
from tracker.ui.toolkit.layer import Layer
from tracker.ui.toolkit.stack import LayerStack
from tracker.ui.toolkit.theme import DEFAULT, MONOCHROME, TERMINAL, shipped_theme

# JOINED ui.screens.base: What every whole screen has: a message row, help, themes and a
# way out.


class Screen(Layer):
    hides_below = True

    def __init__(self, stack: LayerStack) -> None:
        super().__init__(stack)
        self.message: Line = ()

    def tell(self, text: str, style: str = "") -> None:
        self.message = (Span(text, style),)

    def do_help(self) -> None:
        self.show_help()

    def show_help(self) -> None:
        from tracker.ui.dialogs.help import help_for

        self.stack.push(help_for(self))

    def do_theme(self) -> None:
        from tracker.ui.dialogs.themes import ThemePicker

        self.stack.push(ThemePicker(self.stack))

    def do_quit(self) -> None:
        self.stack.quit()


# Makes the screen on which a fight is played. That screen opens the others, so they
# are handed this and do not import it.
FightOpener = Callable[[LayerStack, Fight], Screen]


# JOINED ui.screens.looks: What the players' screens share: they fit a phone, and keys
# set how they look.


class PlayersScreen(Screen):
    """A forced command gets no flags. The account is the GM's, so nothing is kept."""

    smallest = (32, 8)
    least_body = 3

    def do_colours(self) -> None:
        looks = {
            "Full colour.": shipped_theme(DEFAULT),
            "Your terminal's own colours.": shipped_theme(TERMINAL),
            "No colour.": MONOCHROME,
        }
        themes = list(looks.values())
        at = themes.index(self.stack.theme) if self.stack.theme in themes else 0
        self.stack.notice = list(looks)[(at + 1) % len(looks)]
        self.stack.theme = looks[self.stack.notice]

    def do_ascii(self) -> None:
        self.stack.ascii_only = not self.stack.ascii_only
