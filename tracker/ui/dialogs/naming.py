"""The quick pass that names generated characters before they are added."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from tracker.core.commands import Command
from tracker.core.text import Line, Span, line
from tracker.core.values import read_name
from tracker.ui.dialogs.row_list import RowList
from tracker.ui.editor import Editor
from tracker.ui.layer import MOVES, Hints, Layer
from tracker.ui.layout import fit
from tracker.ui.screens.fight_view import FightView

if TYPE_CHECKING:
    from tracker.files.importing import Imported

_NAME_WIDTH = 28
_ADVICE = (
    "Type a name, or leave it to keep the occupation.",
    "Ann, Kim groups Ann and those below under the player Kim.",
)


class Naming(NamedTuple):
    name: str
    player: str


class NamingPass(Layer):
    """A line for each character: `Ann`, or `Ann, Kim` to start the group of Kim."""

    def __init__(self, screen: FightView, imported: Imported) -> None:
        super().__init__(screen.stack)
        self.screen = screen
        self.imported = imported
        self.nameless = [
            at for at, parsed in enumerate(imported.combatants) if parsed.nameless
        ]
        self.editors = [Editor() for _ in self.nameless]
        self.list = RowList()

    @property
    def field(self) -> Editor:
        return self.editors[self.list.at]

    def _namings(self) -> list[Naming]:
        """A player holds for the rows below, until another is named."""
        namings = []
        player = ""
        for editor in self.editors:
            name, comma, after_comma = editor.text.partition(",")
            if comma:
                player = after_comma.strip()
            namings.append(Naming(name.strip(), player))
        return namings

    def _finish(self) -> None:
        args = self.imported.command.args
        combatants = [dict(fields) for fields in args["combatants"]]
        for at, naming in zip(self.nameless, self._namings(), strict=True):
            fields = combatants[at]
            if naming.name:
                fields["notes"] = [fields["name"], *fields.get("notes", ())]
                fields["name"] = read_name(naming.name)
            if naming.player:
                fields["group"] = read_name(naming.player)
        self.screen.run(Command("import", args | {"combatants": combatants}))
        self.close()

    def key(self, key: str) -> None:
        on_the_last = self.field is self.editors[-1]
        if key == "tab" or (key == "enter" and on_the_last):
            self._finish()
        elif key == "escape":
            self.close()
        elif key == "enter" or key in MOVES:
            self.list.move(MOVES.get(key, 1), len(self.editors))
        else:
            self.edit(key)

    def paste(self, text: str) -> None:
        """A pasted list of names fills one row after another."""
        names = [name for name in text.splitlines() if name.strip()]
        if len(names) < 2:
            super().paste(text)
            return
        for editor, name in zip(self.editors[self.list.at :], names, strict=False):
            editor.select_all()
            editor.paste(name)

    def click(self, token: str) -> None:
        self.list.click(token)

    def _row(self, at: int, naming: Naming) -> Line:
        occupation = self.imported.combatants[self.nameless[at]].fields["name"]
        if at == self.list.at:
            typed = self.field.shown(_NAME_WIDTH)
        else:
            typed = line(Span(naming.name, "party"))
        return line(
            f" {at + 1:>2} ",
            *fit(line(Span(str(occupation), "dim")), 24),
            " ",
            *fit(typed, _NAME_WIDTH),
            Span(f" {naming.player}", "accent"),
        )

    def body(self, width: int, height: int) -> list[Line]:
        rows = [self._row(at, naming) for at, naming in enumerate(self._namings())]
        return self.list.draw(rows, "Name the characters", width, height)

    def footer(self, width: int) -> list[Line]:
        return [line(Span(text, "dim")) for text in _ADVICE]

    def hints(self) -> Hints:
        return [("enter", "next"), ("tab", "done: add them all"), ("escape", "cancel")]
