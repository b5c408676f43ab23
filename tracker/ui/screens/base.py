"""What every whole screen has: a message row, help, themes and a way out."""

from collections.abc import Callable

from tracker.core.text import Line, Span
from tracker.fight import Fight
from tracker.ui.layer import Layer
from tracker.ui.stack import LayerStack


class Screen(Layer):
    hides_below = True

    def __init__(self, stack: LayerStack) -> None:
        super().__init__(stack)
        self.message: Line = ()

    def tell(self, text: str, style: str = "") -> None:
        self.message = (Span(text, style),)

    def do_help(self) -> None:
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
