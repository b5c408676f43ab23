"""The preview of an import, and the quick pass that names generated characters."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from tracker.core.commands import Command
from tracker.core.errors import MAX_IMPORT_BYTES, Refusal
from tracker.core.text import Line, Span, line, plural
from tracker.core.values import read_name
from tracker.fight.rows import row_of
from tracker.ui.dialogs.picker import ROW_TOKEN, list_box
from tracker.ui.dialogs.reader import Reader
from tracker.ui.editor import Editor
from tracker.ui.layer import MOVES, Hints
from tracker.ui.layout import fit
from tracker.ui.screens.fight_view import FightLayer, FightView

if TYPE_CHECKING:
    from tracker.files.importing import Imported


def preview_import(screen: FightView, source: str, text: str) -> None:
    from tracker.files.importing import read_import

    if len(text.encode(errors="replace")) > MAX_IMPORT_BYTES:
        raise Refusal("that is past the limit of 1 MB for an import: paste it in parts")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    screen.stack.push(
        ImportPreview(
            screen, read_import(screen.system, screen.state, [(source, text)])
        )
    )


class ImportPreview(Reader):
    def __init__(self, screen: FightView, imported: Imported) -> None:
        self.screen, self.imported = screen, imported
        after = screen.fight.do(imported.command, preview=True).state
        assert after is not None
        self.after, self.newcomers = (
            after,
            [
                x
                for x in after.combatants.values()
                if x.label not in screen.state.combatants
            ],
        )
        super().__init__(
            screen.stack,
            f"Import {plural(len(self.newcomers), 'combatant')}?",
            self._rows,
        )
        nameless = any(parsed.nameless for parsed in imported.combatants)
        self.extras["enter"] = (
            ("names them", self._name) if nameless else ("adds them", self._add)
        )
        if nameless:
            self.extras["a"] = ("adds them as they are", self._add)

    def _rows(self, width: int) -> list[Line]:
        system, rows = self.screen.system, list[Line]()
        for who in self.newcomers[:200]:
            spans = (
                *fit(line(Span(who.name, who.side)), 22),
                Span(f" {system.headline(who.sheet):9}"),
            )
            for column, cell in list(
                zip(system.columns, row_of(system, self.after, who).cells, strict=False)
            )[1:]:
                spans += (Span(f" {column.title} ", "dim"), *fit(cell, column.width))
            rows.append(
                fit((*spans, Span("  " + ", ".join(who.sheet.weapon_names))), width)
            )
        report = [line(Span(remark, "warn")) for remark in self.imported.report[:400]]
        return [
            *rows,
            *(
                [
                    (),
                    line(
                        Span("Defaults applied, and parts kept only as notes", "title")
                    ),
                    *report,
                ]
                if report
                else []
            ),
        ]

    def _add(self) -> None:
        self.screen.run(self.imported.command)
        self.close()

    def _name(self) -> None:
        self.stack.push(NamingPass(self.screen, self.imported))
        self.close()


class NamingPass(FightLayer):
    """One line for each character: `Ann`, or `Ann, Kim` to start the group of the player Kim."""

    def __init__(self, screen: FightView, imported: Imported) -> None:
        super().__init__(screen)
        self.imported = imported
        self.nameless = [
            at for at, parsed in enumerate(imported.combatants) if parsed.nameless
        ]
        self.editors = [Editor() for _ in self.nameless]
        self.at = self.top = 0

    def _named(self) -> list[tuple[str, str]]:
        """Each character's name and player. A player holds for the rows below, until another is named."""
        named, player = [], ""
        for editor in self.editors:
            name, comma, typed = editor.text.partition(",")
            player = typed.strip() if comma else player
            named.append((name.strip(), player))
        return named

    def _finish(self) -> None:
        combatants: list[dict[str, Any]] = [
            dict(fields) for fields in self.imported.command.args["combatants"]
        ]
        for at, (name, player) in zip(self.nameless, self._named(), strict=True):
            fields = combatants[at]
            if name:
                fields |= {
                    "name": read_name(name),
                    "notes": [fields["name"], *fields.get("notes", ())],
                }
            if player:
                fields["group"] = read_name(player)
        self.screen.run(
            Command("import", self.imported.command.args | {"combatants": combatants})
        )
        self.close()

    def key(self, key: str) -> None:
        last = len(self.editors) - 1
        if key == "tab" or (key == "enter" and self.at == last):
            self._finish()
        elif key == "escape":
            self.close()
        elif key == "enter" or key in MOVES:
            self.at = max(0, min(self.at + MOVES.get(key, 1), last))
        else:
            self.editors[self.at].key(key)

    def paste(self, text: str) -> None:
        """A pasted list of names fills one row after another."""
        with suppress(IndexError):
            for offset, name in enumerate(text.strip().splitlines()):
                self.editors[self.at + offset].set("")
                self.editors[self.at + offset].insert(name)

    def click(self, token: str) -> None:
        if token.startswith(ROW_TOKEN):
            self.at = int(token.removeprefix(ROW_TOKEN))

    def body(self, width: int, height: int) -> list[Line]:
        rows = []
        for at, (editor, (name, player)) in enumerate(
            zip(self.editors, self._named(), strict=True)
        ):
            known_as = line(
                Span(
                    str(self.imported.combatants[self.nameless[at]].fields["name"]),
                    "dim",
                )
            )
            typed = editor.shown(28) if at == self.at else line(Span(name, "party"))
            rows.append(
                line(
                    f" {at + 1:>2} ",
                    *fit(known_as, 24),
                    " ",
                    *fit(typed, 28),
                    Span(f" {player}", "accent"),
                )
            )
        drawn, self.top = list_box(
            rows, self.at, self.top, (width, height), "Name the characters"
        )
        return drawn

    def footer(self, width: int) -> list[Line]:
        advice = (
            "Type a name, or leave it to keep the occupation.",
            "Ann, Kim groups Ann and those below under the player Kim.",
        )
        return [line(Span(text, "dim")) for text in advice]

    def hints(self) -> Hints:
        return [("enter", "next"), ("tab", "done: add them all"), ("escape", "cancel")]
