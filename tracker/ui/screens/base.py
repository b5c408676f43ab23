"""The base classes of whole screens, as opposed to the prompts and dialogs on them."""

from collections.abc import Callable

from tracker.core.text import Line, Span
from tracker.fight import Fight
from tracker.ui.dialogs.help import Help
from tracker.ui.dialogs.themes import ThemePicker
from tracker.ui.toolkit.stack import Handlers, Layer, LayerStack
from tracker.ui.toolkit.theme import DEFAULT, MONOCHROME, TERMINAL, shipped_theme


class Screen(Layer):
    """A layer that fills the window, and has a row for a message."""

    hides_below = True

    def __init__(self, stack: LayerStack) -> None:
        super().__init__(stack)
        self.message: Line = ()

    def tell(self, text: str, style: str = "") -> None:
        self.message = (Span(text, style),)

    def show_help(self) -> None:
        self.stack.push(Help(self))

    def choose_theme(self) -> None:
        self.stack.push(ThemePicker(self.stack))

    def quit(self) -> None:
        self.stack.quit()


# Makes the screen on which a fight is played. The fight screen imports the start and
# replay screens, so they get this function and do not import it back.
FightOpener = Callable[[LayerStack, Fight], Screen]


def next_colours(screen: Screen) -> None:
    """Steps through a player's three looks.

    A player sets the look with a key, because an SSH forced command gets no flags.
    The choice is not saved, because the account and its settings are the GM's.
    """
    stack = screen.stack
    looks = {
        "Full colour.": shipped_theme(DEFAULT),
        "Your terminal's own colours.": shipped_theme(TERMINAL),
        "No colour.": MONOCHROME,
    }
    themes = list(looks.values())
    at = themes.index(stack.theme) if stack.theme in themes else 0
    stack.notice = list(looks)[(at + 1) % len(looks)]
    stack.theme = looks[stack.notice]


def switch_ascii(screen: Screen) -> None:
    screen.stack.ascii_only = not screen.stack.ascii_only


class PlayersScreen(Screen):
    """A screen for a player who is only looking. It fits a phone's terminal."""

    smallest = (32, 8)
    least_body = 3

    def handlers(self) -> Handlers:
        return {
            "colours": lambda: next_colours(self),
            "ascii": lambda: switch_ascii(self),
            "help": self.show_help,
            "quit": self.quit,
        }
