"""A layer is a screen, or a prompt or dialog on one. The top layer gets every key."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from tracker.core.text import Line
from tracker.ui.toolkit.bindings import Action, rebound
from tracker.ui.toolkit.editor import Editor

if TYPE_CHECKING:
    from tracker.ui.toolkit.stack import LayerStack

Hints = list[tuple[str, str]]  # a key and what it does
# What carries out each action, by the action's name: {"back": self.close}.
Handlers = Mapping[str, Callable[[], object]]

_PAGE = 10
_ALL_THE_WAY = 10**9
MOVES = {"down": 1, "up": -1, "pagedown": _PAGE, "pageup": -_PAGE}


class Topic(NamedTuple):
    """A heading of the help, and the rows under it."""

    heading: str
    rows: Sequence[Line]


class Layer:
    """The base class of every screen, prompt and dialog.

    A layer lists its actions in `table` and carries them out in `handlers`. One that
    takes typed text overrides `key` instead.
    """

    table: ClassVar[tuple[Action, ...]] = ()
    help_title: ClassVar[str] = ""
    hides_below: ClassVar[bool] = False  # a whole screen, with a header of its own
    # For a whole screen: its smallest window, and the rows of its body and footer.
    smallest: ClassVar[tuple[int, int]] = (40, 14)
    least_body: ClassVar[int] = 8
    footer_rows: ClassVar[int] = 2
    # A floating dialog sits low, near the footer that explains it, unless centred.
    centred: ClassVar[bool] = False

    error = ""  # a refusal, shown in place until the next key

    def __init__(self, stack: "LayerStack") -> None:
        self.stack = stack

    def close(self) -> None:
        self.stack.remove(self)

    # Input

    @cached_property
    def actions(self) -> tuple[Action, ...]:
        return rebound(self.table, self.stack.settings.keys)

    def key_of(self, name: str) -> str:
        for action in self.actions:
            if action.name == name and action.keys:
                return action.keys[0]
        return ""

    def handlers(self) -> Handlers:
        """The function that carries out each action of `table`."""
        return {}

    def act(self, name: str) -> None:
        self.handlers()[name]()

    @property
    def field(self) -> Editor | None:
        """The text field that is being typed in, if there is one."""
        return None

    def key(self, key: str) -> None:
        name = "space" if key == " " else key
        for action in self.actions:
            if name in action.keys:
                self.act(action.name)
                return

    def edit(self, key: str) -> bool:
        """Hands a key to the field. Returns False if the key does not edit."""
        field = self.field
        if not field:
            return False
        before = field.text
        handled = field.key(key)
        if field.text != before:
            self.edited()
        return handled

    def paste(self, text: str) -> None:
        if self.field:
            self.field.paste(text)
            self.edited()

    def edited(self) -> None:
        """Called when the field's text has changed."""

    def click(self, token: str) -> None:
        pass

    def wheel(self, rows: int, y: int) -> None:
        """Called when the wheel turns over row `y` of the body. Down is positive."""
        self.key("down" if rows > 0 else "up")

    def tick(self) -> bool:
        """Called ten times a second. True if there is something new to draw."""
        return False

    def after_input(self) -> bool:
        """Called after each input, to take in what it did. True if it did anything."""
        return False

    def fight_changed(self) -> None:
        """Called when something other than this layer has changed the fight."""

    def closed(self) -> None:
        """Called when the layer leaves the stack, to release what it holds."""

    # Drawing

    def header(self, width: int) -> Line:
        return ()

    def floating_height(self, width: int, most: int) -> int:
        """The rows that the body needs as a floating dialog. 0 if it is not one."""
        return 0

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

    # The help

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
