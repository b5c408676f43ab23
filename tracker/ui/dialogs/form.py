"""A form, made from the parameters of a command or of anything described like one."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from tracker.core.commands import Param
from tracker.core.text import Line, Span, line
from tracker.language.completion import starting
from tracker.ui.dialogs.picker import ROW_TOKEN, list_box
from tracker.ui.editor import Editor
from tracker.ui.layer import MOVES, Hints, Layer
from tracker.ui.layout import fit

if TYPE_CHECKING:
    from tracker.ui.stack import LayerStack

_STEPS = MOVES | {"tab": 1, "shift+tab": -1}


class Form(Layer):
    """`submit` gets the text of each field. If it refuses, the form stays as it is, with the reason."""

    def __init__(
        self,
        stack: LayerStack,
        name: str,
        params: Sequence[Param],
        values: Mapping[str, str],
        submit: Callable[[dict[str, str]], object],
        first: str = "",
    ) -> None:
        super().__init__(stack)
        self.name, self.params, self.submit = name, params, submit
        self.editors = {
            param.name: Editor(values.get(param.name, "")) for param in params
        }
        empty = [
            param.name
            for param in params
            if param.required and not values.get(param.name)
        ]
        self.at, self.top = (
            list(self.editors).index(first or next(iter(empty), params[0].name)),
            0,
        )
        self._untouched = True  # typing then replaces the field, as if it were selected

    @property
    def values(self) -> dict[str, str]:
        return {name: editor.text.strip() for name, editor in self.editors.items()}

    def offered(self, param: Param) -> list[str]:
        return list(param.choices)

    def _go(self, at: int) -> None:
        self.at, self._untouched = at % len(self.params), True

    def _enter(self) -> None:
        """Goes to the next field that must be filled, and submits once there is none."""
        missing = [
            at
            for at, param in enumerate(self.params)
            if param.required and not self.values[param.name]
        ]
        if missing and self.at not in missing:
            self._go(missing[0])
        else:
            self.submit(self.values)
            self.close()

    def _cycle(self, offered: list[str], editor: Editor, step: int) -> None:
        if editor.text in offered:
            editor.set(offered[(offered.index(editor.text) + step) % len(offered)])
        else:
            editor.set(next(iter(starting(editor.text, offered)), offered[0]))
        self._untouched = True

    def key(self, key: str) -> None:
        param = self.params[self.at]
        editor = self.editors[param.name]
        if key == "enter":
            self._enter()
        elif key == "escape":
            self.close()
        elif key in _STEPS:
            step = _STEPS[key]
            self._go(
                self.at + step
                if abs(step) == 1
                else min(max(self.at + step, 0), len(self.params) - 1)
            )
        elif param.place == "flag":
            if key in (" ", "left", "right", "y", "n"):
                editor.set(
                    "yes"
                    if key == "y" or (key != "n" and editor.text != "yes")
                    else "no"
                )
        elif key in ("left", "right") and (offered := self.offered(param)):
            self._cycle(offered, editor, 1 if key == "right" else -1)
        else:
            if self._untouched and len(key) == 1:
                editor.set("")
            if editor.key(key):
                self._untouched = False

    def paste(self, text: str) -> None:
        editor = self.editors[self.params[self.at].name]
        if self._untouched:
            editor.set("")
        editor.insert(text.strip())
        self._untouched = False

    def click(self, token: str) -> None:
        if token.startswith(ROW_TOKEN):
            self._go(int(token.removeprefix(ROW_TOKEN)))
            if self.params[self.at].place == "flag":
                self.key(" ")

    def _field(self, at: int, param: Param, margin: int, width: int) -> Line:
        editor, room = self.editors[param.name], width - margin - 4
        if param.place == "flag":
            value = line(Span("[x]" if editor.text == "yes" else "[ ]", "strong"))
        elif at == self.at:
            value = (
                line(Span(editor.text, "marked"))
                if self._untouched and editor.text
                else editor.shown(room)
            )
        else:
            value = line(Span(editor.text, "strong"))
        label = fit(
            line(
                param.name.replace("_", " "), Span("*", "key") if param.required else ""
            ),
            margin,
        )
        beside_it = room > 44 and len(editor.text) < 20
        return line(
            " ",
            *label,
            " ",
            *(fit(value, 21) if beside_it else value),
            Span(param.help if beside_it else "", "dim"),
        )

    def fields(self, width: int, height: int) -> list[Line]:
        margin = min(20, max(len(param.name) for param in self.params) + 1)
        rows = [
            self._field(at, param, margin, width - 2)
            for at, param in enumerate(self.params)
        ]
        drawn, self.top = list_box(rows, self.at, self.top, (width, height), self.name)
        return drawn

    def body(self, width: int, height: int) -> list[Line]:
        """A short form leaves the top of the screen in view."""
        mine = min(height, len(self.params) + 2)
        if height - mine < 10:
            return self.fields(width, height)
        return [
            *self.stack.body_under(self, width, height - mine),
            *self.fields(width, mine),
        ]

    def footer(self, width: int) -> list[Line]:
        param = self.params[self.at]
        offered = "  ".join(self.offered(param)[:20])
        return [
            (),
            line(
                Span(f"{param.name.replace('_', ' ')}: ", "key"),
                param.help,
                Span(f"  {offered}", "dim"),
            ),
        ]

    def hints(self) -> Hints:
        param = self.params[self.at]
        hints = (
            [("space", "toggles")]
            if param.place == "flag"
            else [("right", "chooses")]
            if self.offered(param)
            else []
        )
        return [
            ("enter", "confirms"),
            ("tab", "next field"),
            *hints,
            ("escape", "cancel"),
        ]
