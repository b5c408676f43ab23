"""A form with a field for each `Param` of a command, a sheet or a dialog."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from tracker.core.commands import Param
from tracker.core.errors import BadField, Refusal
from tracker.core.text import Line, Span, line, plural
from tracker.language.completion import starting
from tracker.ui.toolkit.editor import Editor
from tracker.ui.toolkit.layer import MOVES, Layer
from tracker.ui.toolkit.layout import fit, widest
from tracker.ui.toolkit.picker import RowList
from tracker.ui.toolkit.stack import Hints, LayerStack

Values = dict[str, str]  # the text of each field, by its parameter's name

_NEXT_FIELD = {"tab": 1, "down": 1, "shift+tab": -1, "up": -1}
_NEXT_CHOICE = {"right": 1, "left": -1}
_WIDEST_LABEL = 26
_VALUE_WIDTH = 21  # with help beside it

# Labels for the arguments that every game has. A game labels its own.
_COMMON = {
    "at": "Ends at",
    "count": "How many",
    "dealt": "Damage dealt",
    "init": "Initiative",
    "max": "At most",
    "mod": "Modifier",
    "mode": "Dice are",
    "on": "On the turn of",
    "open": "Players see it",
    "other": "Next to",
    "with": "Weapon",
}


# Matches quoted text, which is left alone, or a word that may be a field's name.
_WORD = re.compile(r'"[^"]*"|(?<![\w.\'-])(?P<name>[a-z][a-z0-9_]*)(?P<sign>=|:|\b)')


def capitalized(text: str) -> str:
    """Capitalizes the first letter only, so that `AC` and `Luck` stay as they are.

    A leading label, as in `m1: action die`, keeps the spelling that the list shows.
    """
    if re.match(r"[a-z]+[0-9]+:", text):
        return text
    return text[:1].upper() + text[1:]


def label_of(param: Param) -> str:
    label = param.label or _COMMON.get(param.name) or param.name.replace("_", " ")
    return capitalized(label)


def in_form_words(refusal: Refusal, params: Iterable[Param]) -> str:
    """Rewords a refusal with the form's labels in place of parameter names.

    `hp=9 is above max_hp=5` becomes `Hit points 9 is above Most hit points 5`. Many
    names are ordinary words, so a name is replaced only if it is spelled as a key or
    the refusal is about that field.
    """
    labels = {param.name: label_of(param) for param in params}
    message = str(refusal)
    at_fault = refusal.field if isinstance(refusal, BadField) else ""

    def reworded(word: re.Match[str]) -> str:
        name = word["name"]
        if name not in labels:
            return word[0]
        before = message[: word.start()]
        if word["sign"] == "=":
            has_value = re.match(r"[^\s,;:]", message[word.end() :])
            return f"{labels[name]} " if has_value else labels[name]
        leads = not before and (name == at_fault or word["sign"] == ":")
        is_missing = name == at_fault and before.endswith("needs ")
        if leads or is_missing or "_" in name:
            return labels[name] + word["sign"]
        return word[0]

    return _WORD.sub(reworded, message)


class Form(Layer):
    """A list of fields. Enter calls `submit` with their text, and closes the form.

    If `submit` raises a `Refusal`, the form stays open and shows the reason. The cursor
    starts on the field `first`. With `short`, only those fields show until the GM asks
    for the rest.
    """

    def __init__(
        self,
        stack: LayerStack,
        name: str,
        params: Sequence[Param],
        values: Mapping[str, str],
        submit: Callable[[Values], object],
        first: str = "",
        short: Collection[str] = (),
    ) -> None:
        super().__init__(stack)
        self.name = name
        self.submit = submit
        self.editors = {param.name: Editor() for param in params}
        for field, editor in self.editors.items():
            editor.set(values.get(field, ""))
        self.shown = [param for param in params if not short or param.name in short]
        self.folded = [param for param in params if param not in self.shown]
        self.list = RowList()
        self._came_by_arrow = False
        self._has_chosen = False  # by Down, in this field
        self.go_to(first or next(iter(self.missing()), self.shown[0].name))

    @property
    def values(self) -> Values:
        return {name: editor.text.strip() for name, editor in self.editors.items()}

    @property
    def param(self) -> Param:
        return self.shown[self.list.at]

    @property
    def field(self) -> Editor | None:
        return None if self.param.place == "flag" else self.editors[self.param.name]

    def offered(self, param: Param) -> list[str]:
        """The values that the arrows cycle through."""
        return list(param.choices)

    def missing(self) -> list[str]:
        """The names of the required fields that are still empty."""
        values = self.values
        required = (param.name for param in self.shown if param.required)
        return [name for name in required if not values[name]]

    # Keys

    def go_to(self, name: str) -> None:
        if any(param.name == name for param in self.folded):
            self._unfold()
        self._go([param.name for param in self.shown].index(name))

    def _go(self, at: int) -> None:
        self.list.at = at % len(self.shown)
        self._came_by_arrow = self._has_chosen = False
        self.editors[self.param.name].select_all()

    def _unfold(self) -> None:
        self.shown += self.folded
        self.folded = []

    def _step(self, step: int) -> None:
        if self.list.at + step == len(self.shown):
            self._unfold()
        self._go(self.list.at + step)

    def _page(self, rows: int) -> None:
        if rows > 0 and self.folded:
            self.go_to(self.folded[0].name)
        else:
            self._move(rows)

    def _move(self, rows: int) -> None:
        self.list.move(rows, len(self.shown))
        self._go(self.list.at)

    def _enter(self) -> None:
        """Goes to the next field that must be filled, or submits if there is none."""
        missing = self.missing()
        if missing and self.param.name not in missing:
            self.go_to(missing[0])
            return
        try:
            self.submit(self.values)
        except Refusal as refusal:
            if isinstance(refusal, BadField) and refusal.field in self.editors:
                self.go_to(refusal.field)
            raise Refusal(self.explained(refusal)) from refusal
        self.close()

    def explained(self, refusal: Refusal) -> str:
        return in_form_words(refusal, (*self.shown, *self.folded))

    def _toggle(self, key: str) -> None:
        editor = self.editors[self.param.name]
        if key in (" ", "left", "right"):
            key = "n" if editor.text == "yes" else "y"
        if key in ("y", "n"):
            editor.set("yes" if key == "y" else "no")

    def _cycle(self, offered: list[str], step: int) -> None:
        editor = self.editors[self.param.name]
        if not offered:
            return
        if editor.text in offered:
            chosen = offered[(offered.index(editor.text) + step) % len(offered)]
        else:
            chosen = next(iter(starting(editor.text, offered)), offered[0])
        editor.set(chosen, selected=True)

    def _down_chooses(self) -> bool:
        """Whether Down picks the field's next choice, and does not leave the field.

        Someone who walks down a form with the arrows must not change what they pass. So
        they stop only at a field that must be filled, or at the last.
        """
        if not self.offered(self.param):
            return False
        is_last = self.param is self.shown[-1] and not self.folded
        return not self._came_by_arrow or is_last or self.param.name in self.missing()

    def key(self, key: str) -> None:
        if key == "enter":
            self._enter()
        elif key == "escape":
            self.close()
        elif (key == "down" and self._down_chooses()) or (
            key == "up" and self._has_chosen
        ):
            self._cycle(self.offered(self.param), MOVES[key])
            self._came_by_arrow, self._has_chosen = False, True
        elif key in _NEXT_FIELD:
            self._step(_NEXT_FIELD[key])
            self._came_by_arrow = key in MOVES
        elif key in MOVES:
            self._page(MOVES[key])
        elif self.param.place == "flag":
            self._toggle(key)
        elif key in _NEXT_CHOICE and self.offered(self.param):
            self._cycle(self.offered(self.param), _NEXT_CHOICE[key])
        else:
            self.edit(key)

    def wheel(self, rows: int, y: int) -> None:
        self._move(rows)

    def click(self, token: str) -> None:
        if not self.list.click(token):
            return
        if self.list.at >= len(self.shown):
            self._unfold()
        elif self.param.place == "flag":
            self._toggle(" ")
        self._go(self.list.at)

    # Drawing

    def _value(self, param: Param, room: int) -> Line:
        editor = self.editors[param.name]
        if param.place == "flag":
            return line(Span("[x]" if editor.text == "yes" else "[ ]", "strong"))
        if param is self.param:
            return editor.shown(room)
        return line(Span(editor.text, "strong"))

    def _row(self, param: Param, margin: int, width: int) -> Line:
        label = line(label_of(param), Span("*" if param.required else "", "key"))
        room = width - margin - 4
        value = self._value(param, room)
        is_short = len(self.editors[param.name].text) < _VALUE_WIDTH - 1
        if room > 2 * _VALUE_WIDTH and is_short:
            value = (*fit(value, _VALUE_WIDTH), Span(param.help, "dim"))
        return line(" ", *fit(label, margin), " ", *value)

    def fields(self, width: int, height: int) -> list[Line]:
        longest = widest(map(label_of, self.shown))
        margin = min(longest + 1, _WIDEST_LABEL, width // 2)
        rows = [self._row(param, margin, width - 2) for param in self.shown]
        if self.folded:
            rest = plural(len(self.folded), "more field")
            rows.append(line(Span(f" ▼ {rest}", "dim")))
        return self.list.draw(rows, self.name, width, height)

    def floating_height(self, width: int, most: int) -> int:
        return len(self.shown) + bool(self.folded) + 2

    def body(self, width: int, height: int) -> list[Line]:
        return self.fields(width, height)

    def guide(self) -> Line:
        """What the field under the cursor is for, and what it offers."""
        param = self.param
        offered = "  ".join(self.offered(param)[:20])
        label = Span(f"{label_of(param).strip()}: ", "key")
        return line(label, param.help, Span(f"  {offered}", "dim"))

    def footer(self, width: int) -> list[Line]:
        return [(), self.guide()]

    def hints(self) -> Hints:
        hints = [("enter", "confirms"), ("tab", "next field")]
        if self.param.place == "flag":
            hints.append(("space", "toggles"))
        elif self.offered(self.param):
            hints.append(("down" if self._down_chooses() else "right", "chooses"))
        if self.folded:
            hints.append(("pagedown", "more fields"))
        return [*hints, ("escape", "cancel")]
