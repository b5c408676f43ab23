"""A layer is a screen, or a prompt or dialog on one. The top layer gets every key."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property, partial
from typing import ClassVar, NamedTuple

from tracker.core.text import Line
from tracker.ui.toolkit.bindings import Action, rebound
from tracker.ui.toolkit.stack import Hints, LayerStack, Surface

__all__ = ["MOVES", "Handlers", "Hints", "Layer", "Topic", "cursor_handlers"]

# What carries out each action, by the action's name: {"back": self.close}.
Handlers = Mapping[str, Callable[[], object]]

_PAGE = 10
_ALL_THE_WAY = 10**9
MOVES = {"down": 1, "up": -1, "pagedown": _PAGE, "pageup": -_PAGE}


class Topic(NamedTuple):
    """A heading of the help, and the rows under it."""

    heading: str
    rows: Sequence[Line]


class Layer(Surface):
    """The base class of every screen, prompt and dialog.

    A layer lists its actions in `table` and carries them out in `handlers`. One that
    takes typed text overrides `key` instead.
    """

    table: ClassVar[tuple[Action, ...]] = ()
    help_title: ClassVar[str] = ""

    def __init__(self, stack: LayerStack) -> None:
        self.stack = stack

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        return rebound(self.table, self.stack.settings.keys)

    def key_of(self, name: str) -> str:
        for action in self.actions:
            if action.name == name and action.keys:
                return action.keys[0]
        return ""

    def key(self, key: str) -> None:
        name = "space" if key == " " else key
        for action in self.actions:
            if name in action.keys:
                self.act(action.name)
                return

    def handlers(self) -> Handlers:
        """The function that carries out each action of `table`."""
        return {}

    def act(self, name: str) -> None:
        self.handlers()[name]()

    def hints(self) -> Hints:
        return [
            (action.keys[0], action.hint)
            for action in self.actions
            if action.hint and action.keys
        ]

    def close(self) -> None:
        self.stack.remove(self)

    def lacking(self) -> Collection[str]:
        """The actions that do nothing in this game, which the help leaves out."""
        return ()

    def legend(self) -> list[Topic]:
        """What the marks on this layer mean, for the first page of the help."""
        return []

    def reference(self) -> list[Topic]:
        """More for the help, such as the game's rules in brief."""
        return []


def cursor_handlers(move: Callable[[int], object]) -> Handlers:
    """The handlers of a list's six moves. `move` gets the rows to go down by."""
    return {
        "down": partial(move, 1),
        "up": partial(move, -1),
        "page_down": partial(move, _PAGE),
        "page_up": partial(move, -_PAGE),
        "first": partial(move, -_ALL_THE_WAY),
        "last": partial(move, _ALL_THE_WAY),
    }
