"""The preview of an import."""

from __future__ import annotations

from typing import TYPE_CHECKING

from tracker.core.commands import Param
from tracker.core.errors import Refusal
from tracker.core.limits import MAX_IMPORT_BYTES
from tracker.core.state import Combatant
from tracker.core.text import Line, Span, line, plural
from tracker.fight.rows import row_of
from tracker.files.reading import read_encoding
from tracker.ui.dialogs.form import Form, Values
from tracker.ui.dialogs.naming import NamingPass
from tracker.ui.dialogs.reader import Reader
from tracker.ui.layout import fit, title
from tracker.ui.screens.fight_view import FightView
from tracker.ui.widgets.panel import headline_of

if TYPE_CHECKING:
    from tracker.files.importing import Imported

_MOST_NEWCOMERS_SHOWN = 200
_MOST_REMARKS_SHOWN = 400

ENCODING = Param(
    "encoding",
    "of a file that is not Unicode; cp1252 if left out",
    read_encoding,
    hints=lambda *_: ("cp1250", "cp1251", "cp1252", "shift-jis"),
    first=True,
)


def preview_import(screen: FightView, source: str, text: str) -> None:
    from tracker.files.importing import read_import

    if len(text.encode(errors="replace")) > MAX_IMPORT_BYTES:
        raise Refusal("that is past the limit of 1 MB for an import: paste it in parts")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    imported = read_import(screen.system, screen.state, [(source, text)])
    screen.stack.push(ImportPreview(screen, imported))


def preview_file(screen: FightView, path: str, encoding: str | None = None) -> None:
    from tracker.files.importing import import_files

    imported = import_files(screen.system, screen.state, [path], encoding)
    screen.stack.push(ImportPreview(screen, imported, path))


class ImportPreview(Reader):
    def __init__(self, screen: FightView, imported: Imported, path: str = "") -> None:
        self.path = path  # empty for a paste
        after = screen.fight.do(imported.command, preview=True).state
        assert after is not None
        self.screen = screen
        self.imported = imported
        self.after = after
        present = screen.state.combatants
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

    def _add(self) -> None:
        self.screen.run(self.imported.command)
        self.close()

    def _name(self) -> None:
        self.stack.push(NamingPass(self.screen, self.imported))
        self.close()
