"""A form with a field for each `Param` of a command, a sheet or a dialog."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial

from tracker.core.commands import Param
from tracker.core.errors import BadField, Refusal
from tracker.core.text import Line, Span, line, plural
from tracker.language.completion import starting
from tracker.ui.toolkit.dialog import (
    ARROWS,
    PAGES,
    SIDEWAYS,
    TABS,
    Dialog,
    Keys,
    On,
    dim,
    following,
    steps,
)
from tracker.ui.toolkit.editor import Editor
from tracker.ui.toolkit.layout import fit, padded, widest, wrap
from tracker.ui.toolkit.picker import RowList
from tracker.ui.toolkit.stack import LayerStack

Values = dict[str, str]  # the text of each field, by its parameter's name

_WIDEST_LABEL = 26
_MOST_NAME_ROWS = 3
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


class Form(Dialog):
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
        self.short_name = name.partition(": ")[0]  # for a frame too narrow for `name`
        self.submit = submit
        self.editors = {x.name: Editor(values.get(x.name, "")) for x in params}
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
        return None if self.param.place == "flag" else self.editor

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
        self.editor = self.editors[self.param.name]
        self.editor.select_all()

    def _unfold(self) -> None:
        self.shown += self.folded
        self.folded = []

    def _step(self, step: int, *, by_arrow: bool = False) -> None:
        if self.list.at + step == len(self.shown):
            self._unfold()
        self._go(self.list.at + step)
        self._came_by_arrow = by_arrow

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

    def _toggle(self) -> None:
        self.editor.set("no" if self.editor.text == "yes" else "yes")

    def _cycle(self, offered: list[str], step: int) -> None:
        text = self.editor.text
        if text in offered:
            chosen = following(offered, text, step)
        else:
            chosen = next(iter(starting(text, offered)), offered[0])
        self.editor.set(chosen, selected=True)

    def _choose(self, offered: list[str], step: int) -> None:
        self._cycle(offered, step)
        self._came_by_arrow, self._has_chosen = False, True

    def _down_chooses(self) -> bool:
        """Whether Down picks the field's next choice, and does not leave the field.

        Someone who walks down a form with the arrows must not change what they pass. So
        they stop only at a field that must be filled, or at the last.
        """
        is_last = self.param is self.shown[-1] and not self.folded
        return not self._came_by_arrow or is_last or self.param.name in self.missing()

    def keys(self) -> Keys:
        yield On("enter", self._enter, "confirms")
        yield from steps(TABS, self._step, "next field")
        if self.param.place == "flag":
            yield On("space left right", self._toggle, "toggles")
            yield On("y", partial(self.editor.set, "yes"))
            yield On("n", partial(self.editor.set, "no"))
        elif offered := self.offered(self.param):
            by_down = self._down_chooses()
            if by_down:
                yield On("down", partial(self._choose, offered, 1), "chooses")
            if self._has_chosen:
                yield On("up", partial(self._choose, offered, -1))
            cycle = partial(self._cycle, offered)
            yield from steps(SIDEWAYS, cycle, "" if by_down else "chooses")
        yield from steps(ARROWS, partial(self._step, by_arrow=True))
        if self.folded:
            yield On(
                "pagedown", partial(self.go_to, self.folded[0].name), "more fields"
            )
        yield from steps(PAGES, self._move)

    def wheel(self, rows: int, y: int) -> None:
        self._move(rows)

    def click(self, token: str) -> None:
        if not self.list.click(token):
            return
        is_a_field = self.list.at < len(self.shown)
        self._step(0)  # which unfolds the rest, if the click was on their row
        if is_a_field and self.param.place == "flag":
            self._toggle()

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

    def _whole_name(self, width: int) -> list[Line]:
        """The form's name as rows of its own, if it is too long for the frame."""
        if widest([self.name]) <= width - 4 or self.name == self.short_name:
            return []
        rest = self.name.removeprefix(f"{self.short_name}: ")
        return padded(wrap(dim(rest), width - 4)[:_MOST_NAME_ROWS])

    def floating_height(self, width: int, most: int) -> int:
        return len(self._whole_name(width)) + len(self.shown) + bool(self.folded) + 2

    def body(self, width: int, height: int) -> list[Line]:
        longest = widest(map(label_of, self.shown))
        margin = min(longest + 1, _WIDEST_LABEL, width // 2)
        rows = [self._row(param, margin, width - 2) for param in self.shown]
        if self.folded:
            rows.append(dim(f" ▼ {plural(len(self.folded), 'more field')}"))
        above = self._whole_name(width)
        name = self.short_name if above else self.name
        return self.list.draw(rows, name, width, height, above)

    def guide(self) -> Line:
        """What the field under the cursor is for, and what it offers."""
        param = self.param
        offered = "  ".join(self.offered(param)[:20])
        label = Span(f"{label_of(param).strip()}: ", "key")
        return line(label, param.help, Span(f"  {offered}", "dim"))

    def footer(self, width: int) -> list[Line]:
        return [(), self.guide()]
