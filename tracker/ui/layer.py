"""A layer is a screen, or a prompt or dialog on top of one. The top layer gets every key."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, ClassVar

from tracker.core.text import Line, Span
from tracker.ui.actions import Action, rebound

if TYPE_CHECKING:
    from tracker.ui.stack import LayerStack

Hints = list[tuple[str, str]]  # a key and what it does


class Layer:
    table: ClassVar[tuple[Action, ...]] = ()
    help_title: ClassVar[str] = ""

    def __init__(self, stack: LayerStack) -> None:
        self.stack = stack
        self.error = ""  # a refusal, shown in place until the next key

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        return rebound(self.table, self.stack.settings.keys)

    def key_of(self, name: str) -> str:
        return next(
            (
                action.keys[0]
                for action in self.actions
                if action.name == name and action.keys
            ),
            "",
        )

    def key(self, key: str) -> None:
        key = "space" if key == " " else key
        if action := next(
            (action for action in self.actions if key in action.keys), None
        ):
            self.act(action.name)

    def act(self, name: str) -> None:
        getattr(self, f"do_{name}")()

    def paste(self, text: str) -> None:
        pass

    def click(self, token: str) -> None:
        pass

    def tick(self) -> bool:
        """Called ten times a second. True if there is something new to draw."""
        return False

    def body(self, width: int, height: int) -> list[Line] | None:
        """The middle of the screen, or None to leave it to the layer below."""
        return None

    def footer(self, width: int) -> list[Line]:
        """The rows above the hints."""
        return []

    def hints(self) -> Hints:
        return [
            (action.keys[0], action.hint)
            for action in self.actions
            if action.hint and action.keys
        ]

    def close(self) -> None:
        self.stack.remove(self)

    def closed(self) -> None:
        """Lets go of whatever the layer holds."""

    def reference(self) -> list[Line]:
        """More for the help screen, after the keys."""
        return []

    def do_help(self) -> None:
        from tracker.ui.dialogs.help import help_for

        self.stack.push(help_for(self))

    def do_theme(self) -> None:
        from tracker.ui.dialogs.themes import ThemePicker

        self.stack.push(ThemePicker(self.stack))

    def do_quit(self) -> None:
        self.stack.quit()


class Screen(Layer):
    """A layer that hides all below it."""

    footer_rows: ClassVar[int] = 2

    def __init__(self, stack: LayerStack) -> None:
        super().__init__(stack)
        self.message: Line = ()

    def header(self, width: int) -> Line:
        raise NotImplementedError

    def tell(self, text: str, style: str = "") -> None:
        self.message = (Span(text, style),)


class Cursor:
    """The moves of a list, for a layer that has `move`."""

    def move(self, rows: int) -> None:
        raise NotImplementedError

    def do_down(self) -> None:
        self.move(1)

    def do_up(self) -> None:
        self.move(-1)

    def do_page_down(self) -> None:
        self.move(10)

    def do_page_up(self) -> None:
        self.move(-10)

    def do_first(self) -> None:
        self.move(-(10**9))

    def do_last(self) -> None:
        self.move(10**9)


MOVES = {"down": 1, "up": -1, "pagedown": 10, "pageup": -10}
