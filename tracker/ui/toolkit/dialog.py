"""The base class of dialogs and prompts, which list their keys in one place.

    def keys(self) -> Keys:
        yield On("enter", self._spend, "spends it")
        yield from steps(TABS, self._next_offer, "another roll")

The list decides both what a key does and the hints on the bottom row. Esc cancels, and
any other key edits the dialog's text field.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import ClassVar, NamedTuple, TypeVar

from tracker.core.text import Line, Span, line
from tracker.ui.toolkit.editor import Editor
from tracker.ui.toolkit.layout import clip, width_of
from tracker.ui.toolkit.stack import MOVES, Hints, Layer, LayerStack

# Keys that step through something, each with the size of its step.
TABS = {"tab": 1, "shift+tab": -1}
ARROWS = {"down": 1, "up": -1}
SIDEWAYS = {"right": 1, "left": -1}
PAGES = {key: MOVES[key] for key in ("pagedown", "pageup")}
LIST_MOVES = MOVES | {"j": 1, "k": -1}  # where letters are not typed


class On(NamedTuple):
    """What some keys do. A `hint` puts the first of them on the bottom row."""

    keys: str  # such as "enter e"
    act: Callable[[], object] | None  # None if the key is only typed into the field
    hint: str = ""


Keys = Iterable[On]
T = TypeVar("T")


def steps(
    sizes: Mapping[str, int], step: Callable[[int], object], hint: str = ""
) -> Keys:
    """Keys that call `step` with their size. The hint is for the first."""
    for at, (key, size) in enumerate(sizes.items()):
        yield On(key, partial(step, size), "" if at else hint)


def following(items: Sequence[T], item: T, step: int) -> T:
    """The item that is `step` places after `item`, going round at the ends."""
    return items[(items.index(item) + step) % len(items)]


def dim(text: str) -> Line:
    return line(Span(text, "dim"))


def warning(text: str) -> Line:
    return line(Span(text, "warn"))


class Dialog(Layer):
    """A layer whose `keys` may depend on its state. The first that matches is used."""

    has_field: ClassVar[bool] = True

    def __init__(self, stack: LayerStack) -> None:
        super().__init__(stack)
        self.editor = Editor()

    @property
    def field(self) -> Editor | None:
        return self.editor if self.has_field else None

    def keys(self) -> Keys:
        return ()

    def cancel(self) -> None:
        """Called for Esc."""
        self.close()

    def cancel_hint(self) -> str:
        return "cancel"

    def closing(self, act: Callable[[], object]) -> Callable[[], None]:
        """`act`, followed by closing. The dialog stays open if `act` is refused."""

        def act_and_close() -> None:
            act()
            self.close()

        return act_and_close

    def _all_keys(self) -> Keys:
        yield from self.keys()
        yield On("escape", self.cancel, self.cancel_hint())

    def key(self, key: str) -> None:
        name = "space" if key == " " else key
        for on in self._all_keys():
            if on.act and name in on.keys.split():
                on.act()
                return
        self.edit(key)

    def hints(self) -> Hints:
        return [(on.keys.split()[0], on.hint) for on in self._all_keys() if on.hint]

    def field_row(self, label: Line, width: int, tip: str = "", room: int = 14) -> Line:
        """A label, cut to leave `room`, and the field. `tip` follows an empty field."""
        label = clip(label, width - room)
        row = (*label, *self.editor.shown(width - width_of(label) - 1))
        return (*row, Span(f" {tip}", "dim")) if tip and not self.editor.text else row
