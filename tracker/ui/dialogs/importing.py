"""The preview of an import, and the list that names generated characters."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from tracker.core.commands import Command, Param
from tracker.core.errors import Refusal
from tracker.core.limits import MAX_IMPORT_BYTES
from tracker.core.state import Combatant
from tracker.core.text import Line, Span, line, plural
from tracker.core.values import read_name
from tracker.fight.rows import row_of
from tracker.files.reading import read_encoding
from tracker.ui.screens.fight_view import FightView
from tracker.ui.toolkit.editor import Editor
from tracker.ui.toolkit.form import Form, Values
from tracker.ui.toolkit.layer import MOVES, Layer
from tracker.ui.toolkit.layout import fit, title
from tracker.ui.toolkit.picker import RowList
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.stack import Hints
from tracker.ui.widgets.panel import headline_of

if TYPE_CHECKING:
    from tracker.files.importing import Imported
    from tracker.files.sources import Sources
    from tracker.ui.dialogs.bestiary import Bestiary


_MOST_NEWCOMERS_SHOWN = 200
_MOST_REMARKS_SHOWN = 400
_READ_AT_ONCE = 30_000  # bytes; a longer file is read in the background
_NAME_WIDTH = 28
_ADVICE = (
    "Type a name, or leave it to keep the occupation.",
    "Ann, Kim groups Ann and those below under the player Kim.",
)


ENCODING = Param(
    "encoding",
    "of a file that is not Unicode; cp1252 if left out",
    read_encoding,
    hints=lambda *_: ("cp1250", "cp1251", "cp1252", "shift-jis"),
    first=True,
)


def preview_import(screen: FightView, source: str, text: str) -> None:
    """Opens the preview of pasted text. `source` names the text in messages."""
    if len(text.encode(errors="replace")) > MAX_IMPORT_BYTES:
        raise Refusal("that is past the limit of 1 MB for a paste: import it as a file")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    _preview(screen, lambda sources: sources.add_text(source, text))


def preview_file(screen: FightView, path: str, encoding: str | None = None) -> None:
    _preview(screen, lambda sources: sources.add_files([path], encoding), path)


def _preview(
    screen: FightView, load: Callable[[Sources], None], path: str = ""
) -> None:
    from tracker.ui.dialogs.bestiary import Bestiary  # kept out of start-up

    bestiary = Bestiary(screen, load)
    bestiary.open(
        lambda found: screen.stack.push(_ImportPreview(screen, found, bestiary, path)),
        slowly=os.path.isfile(path) and os.path.getsize(path) > _READ_AT_ONCE,
    )


class _Naming(NamedTuple):
    name: str
    player: str


class _NamingPass(Layer):
    """A field for each nameless character. `Ann, Kim` also names Ann's player."""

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

    def _namings(self) -> list[_Naming]:
        """Each row's name and player. A player carries down to the rows below."""
        namings = []
        player = ""
        for editor in self.editors:
            name, comma, after_comma = editor.text.partition(",")
            if comma:
                player = after_comma.strip()
            namings.append(_Naming(name.strip(), player))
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
        """Fills one row after another from a pasted list of names."""
        names = [name for name in text.splitlines() if name.strip()]
        if len(names) < 2:
            super().paste(text)
            return
        for editor, name in zip(self.editors[self.list.at :], names, strict=False):
            editor.select_all()
            editor.paste(name)

    def click(self, token: str) -> None:
        self.list.click(token)

    def _row(self, at: int, naming: _Naming) -> Line:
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

    def floating_height(self, width: int, most: int) -> int:
        return most

    def body(self, width: int, height: int) -> list[Line]:
        rows = [self._row(at, naming) for at, naming in enumerate(self._namings())]
        return self.list.draw(rows, "Name the characters", width, height)

    def footer(self, width: int) -> list[Line]:
        return [line(Span(text, "dim")) for text in _ADVICE]

    def hints(self) -> Hints:
        return [("enter", "next"), ("tab", "done: add them all"), ("escape", "cancel")]


class _ImportPreview(Reader):
    """Lists who would be added and which defaults were applied. Enter adds them."""

    def __init__(
        self, screen: FightView, imported: Imported, bestiary: Bestiary, path: str
    ) -> None:
        self.bestiary = bestiary
        self.path = path  # empty for a paste
        after = screen.fight.do(imported.command, preview=True).state
        assert after is not None
        self.screen = screen
        self.imported = imported
        self.after = after = after.with_reinforcements()
        present = screen.state.with_reinforcements().combatants
        self.newcomers = [
            who for who in after.combatants.values() if who.label not in present
        ]
        name = f"Import {plural(len(self.newcomers), 'combatant')}?"
        super().__init__(screen.stack, name, self._rows)
        if any(parsed.nameless for parsed in imported.combatants):
            self.extras["enter"] = ("names them", self._name)
            self.extras["a"] = ("adds them as they are", self._add)
        else:
            self.extras["enter"] = ("adds them", self._add)
        if bestiary.has_many:
            self.extras["l"] = ("to the library instead", self._to_library)
        if imported.encodings:
            self.extras["e"] = ("another encoding", self._ask_encoding)

    def _newcomer(self, who: Combatant) -> Line:
        system = self.screen.system
        spans = fit(line(Span(who.name, who.ink)), 22)
        spans += (Span(f" {headline_of(system, who):9}"),)
        cells = row_of(system, self.after, who).cells
        # The first column is health, which the headline has given.
        for column, cell in zip(system.columns[1:], cells[1:], strict=False):
            spans += (Span(f" {column.title} ", "dim"), *fit(cell, column.width))
        if who.arrives:
            spans += (Span(f" round {who.arrives}", "hidden"),)
        return (*spans, Span("  " + ", ".join(who.sheet.weapon_names)))

    def _rows(self, width: int) -> list[Line]:
        shown = self.newcomers[:_MOST_NEWCOMERS_SHOWN]
        rows = [fit(self._newcomer(who), width) for who in shown]
        remarks = self.imported.report[:_MOST_REMARKS_SHOWN]
        if remarks:
            rows += [(), title("Defaults applied, and parts kept only as notes")]
            rows += [line(Span(remark, "warn")) for remark in remarks]
        return rows

    def _ask_encoding(self) -> None:
        def read_again(values: Values) -> None:
            preview_file(self.screen, self.path, values["encoding"])
            self.close()

        self.stack.push(
            Form(self.stack, "Read the file as", (ENCODING,), {}, read_again)
        )

    def _to_library(self) -> None:
        self.close()
        self.bestiary.to_library()

    def _add(self) -> None:
        self.screen.run(self.imported.command)
        self.close()

    def _name(self) -> None:
        self.stack.push(_NamingPass(self.screen, self.imported))
        self.close()
