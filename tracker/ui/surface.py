"""What the stack asks of each thing on it. Screens and dialogs subclass `Layer`."""

from typing import ClassVar

from tracker.core.text import Line
from tracker.ui.editor import Editor

Hints = list[tuple[str, str]]  # a key and what it does

# Before a key that came straight after an Escape. A legacy terminal sends the same
# bytes for Alt and that key, so only the layer that gets it can tell which was meant.
AFTER_ESCAPE = "meta+"


class Surface:
    hides_below: ClassVar[bool] = False  # a whole screen, with a header of its own
    # Of a whole screen: the least window, and the rows that a footer must leave it.
    smallest: ClassVar[tuple[int, int]] = (40, 14)
    least_body: ClassVar[int] = 8
    footer_rows: ClassVar[int] = 2

    error = ""  # a refusal, shown in place until the next key

    # Input

    @property
    def field(self) -> Editor | None:
        """The text field that has the keys."""
        return None

    def key(self, key: str) -> None:
        pass

    def edit(self, key: str) -> bool:
        """Hands a key to the field. False if it is no key for editing."""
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
        """The field's text has changed."""

    def click(self, token: str) -> None:
        pass

    def wheel(self, rows: int, y: int) -> None:
        """The wheel turned over row `y` of this layer's body. Down is positive."""
        self.key("down" if rows > 0 else "up")

    def tick(self) -> bool:
        """Called ten times a second. True if there is something new to draw."""
        return False

    def settle(self) -> bool:
        """Called after each input, to take in what it did. True if it did anything."""
        return False

    def fight_changed(self) -> None:
        """The fight under this layer has changed, and not by the layer's doing."""

    def closed(self) -> None:
        """Lets go of whatever the layer holds."""

    # Drawing

    def header(self, width: int) -> Line:
        return ()

    def body(self, width: int, height: int) -> list[Line] | None:
        """The middle of the screen, or None to leave it to the layer below."""
        return None

    def footer(self, width: int) -> list[Line]:
        """The rows above the hints."""
        return []

    def hints(self) -> Hints:
        return []
