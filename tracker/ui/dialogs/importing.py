"""Imports a file or a paste: its preview, naming its characters, and the library."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple, TypeVar

from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.core.limits import MAX_IMPORT_BYTES
from tracker.core.state import Combatant
from tracker.core.text import Line, Span, joined, line, plural
from tracker.core.values import read_name
from tracker.core.views import Parsed
from tracker.fight.rows import row_of
from tracker.files.importing import (
    MOST_CREATURES,
    Added,
    Imported,
    add_to_library,
    into_fight,
)
from tracker.files.sources import Sources
from tracker.ui.dialogs.files import ENCODING
from tracker.ui.screens.fight_view import FightView
from tracker.ui.toolkit.dialog import Dialog, Keys, On, dim, steps, warning
from tracker.ui.toolkit.editor import Editor
from tracker.ui.toolkit.form import Form, Values
from tracker.ui.toolkit.layout import fit, title
from tracker.ui.toolkit.picker import RowList
from tracker.ui.toolkit.reader import KeyChoice, Reader
from tracker.ui.toolkit.stack import MOVES
from tracker.ui.widgets.panel import headline_of

T = TypeVar("T")

_MANY = 10  # creatures in a file, for the library to be offered
_MOST_NEWCOMERS_SHOWN = 200
_MOST_REMARKS_SHOWN = 400
_READ_AT_ONCE = 30_000  # bytes; a longer file is read in the background
_NAME_WIDTH = 28
_ADVICE = (
    "Type a name, or leave it to keep the occupation.",
    "Ann, Kim groups Ann and those below under the player Kim.",
)


class Import:
    """One file or paste on its way into the fight, or into the library."""

    def __init__(self, screen: FightView) -> None:
        self.screen = screen
        self.stack = screen.stack
        self.path = ""  # empty for a paste
        self._sources = Sources(screen.system, screen.state)
        self._creatures: list[tuple[str, Parsed]] = []

    @property
    def has_many(self) -> bool:
        return len(self._creatures) >= _MANY

    def preview_paste(self, text: str) -> None:
        if len(text.encode(errors="replace")) > MAX_IMPORT_BYTES:
            raise Refusal(
                "that is past the limit of 1 MB for a paste: import it as a file"
            )
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        self._show(self._read(partial(self._sources.add_text, "paste", text)))

    def preview_file(self, path: str, encoding: str | None) -> None:
        self.path = path
        reading = partial(
            self._read, partial(self._sources.add_files, [path], encoding)
        )
        if os.path.isfile(path) and os.path.getsize(path) > _READ_AT_ONCE:
            self._wait_for(reading, self._show, "Reading the file…")
        else:
            self._show(reading())

    def _wait_for(
        self, job: Callable[[], T], then: Callable[[T], None], message: str
    ) -> None:
        reader = self.stack.push(Reader(self.stack, "Import"))

        def make_way(found: T) -> None:
            reader.close()
            then(found)

        reader.load(job, make_way, message)

    def _read(self, load: Callable[[], None]) -> Imported | Refusal:
        sources = self._sources
        try:
            with sources.naming_encoding():
                load()
                self._creatures = list(islice(sources.creatures(), MOST_CREATURES + 1))
                return into_fight(sources, self._creatures)
        except Refusal as refusal:
            if self.has_many:
                return refusal
            raise

    def _show(self, found: Imported | Refusal) -> None:
        if isinstance(found, Imported):
            self.stack.push(_Preview(self, found))
            return
        question = f"Put these {len(self._creatures):,} creatures in your library?"
        detail = f"They cannot all join the fight: {found}"
        answer = On("l", self.to_library, "puts them in the library")
        self.stack.push(KeyChoice(self.stack, question, detail, answer))

    def to_library(self, *, replace: bool = False) -> None:
        def add() -> Added:
            added = add_to_library(self._sources, self._creatures, replace=replace)
            self.screen.fight.library.forget()
            self.screen.fight.presets.forget()
            return added

        self._wait_for(add, self._report, "Adding to your library…")

    def _report(self, added: Added) -> None:
        first, *remarks = added.report
        rows = [line(Span(first, "good"), " Press + in a fight to find them."), ()]
        rows += map(warning, remarks[:_MOST_REMARKS_SHOWN])
        if more := remarks[_MOST_REMARKS_SHOWN:]:
            rows.append(line(f"tracker library add prints {len(more):,} more remarks."))
        reader = self.stack.push(Reader(self.stack, "Your library", lambda _: rows))
        if added.unchanged:
            overwrite = reader.closing(partial(self.to_library, replace=True))
            reader.extras = [
                On("O", overwrite, f"overwrites your {len(added.unchanged):,}")
            ]


class _Preview(Reader):
    """Lists who would be added and which defaults were applied. Enter adds them."""

    def __init__(self, source: Import, imported: Imported) -> None:
        self.source = source
        self.imported = imported
        self.screen = screen = source.screen
        after = screen.fight.do(imported.command, preview=True).state
        assert after is not None
        self.after = after.with_reinforcements()
        present = screen.everyone.combatants
        self.newcomers = [
            who for who in self.after.combatants.values() if who.label not in present
        ]
        name = f"Import {plural(len(self.newcomers), 'combatant')}?"
        super().__init__(screen.stack, name, self._rows)

    def keys(self) -> Keys:
        add = self.closing(partial(self.screen.run, self.imported.command))
        if any(parsed.nameless for parsed in self.imported.combatants):
            yield On("enter", self.closing(self._name), "names them")
            yield On("a", add, "adds them as they are")
        else:
            yield On("enter", add, "adds them")
        if self.source.has_many:
            yield On(
                "l", self.closing(self.source.to_library), "to the library instead"
            )
        if self.imported.encodings:
            yield On("e", self._ask_encoding, "another encoding")
        yield from super().keys()

    def _name(self) -> None:
        self.stack.push(_NamingPass(self.screen, self.imported))

    def _ask_encoding(self) -> None:
        def read_again(values: Values) -> None:
            Import(self.screen).preview_file(self.source.path, values["encoding"])
            self.close()

        form = Form(self.stack, "Read the file as", (ENCODING,), {}, read_again)
        self.stack.push(form)

    def _newcomer(self, who: Combatant, room: int) -> Line:
        system = self.screen.system
        spans = fit(line(Span(who.name, who.ink)), 22)
        spans += (Span(f" {headline_of(system, who):{room}}"),)
        cells = row_of(system, self.after, who).cells
        # The first column is health, which the headline has given.
        for column, cell in zip(system.columns[1:], cells[1:], strict=False):
            spans += (Span(f" {column.title} ", "dim"), *fit(cell, column.width))
        if who.arrives:
            spans += (Span(f" round {who.arrives}", "hidden"),)
        return (*spans, Span("  " + ", ".join(who.sheet.weapon_names)))

    def _rows(self, width: int) -> list[Line]:
        shown = self.newcomers[:_MOST_NEWCOMERS_SHOWN]
        room = max([9, *(len(headline_of(self.screen.system, who)) for who in shown)])
        rows = [fit(self._newcomer(who, room), width) for who in shown]
        if remarks := self.imported.report[:_MOST_REMARKS_SHOWN]:
            rows += [(), title("Defaults applied, and parts kept only as notes")]
            rows += map(warning, remarks)
        return rows


class _Naming(NamedTuple):
    name: str
    player: str


class _NamingPass(Dialog):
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

    def _namings(self) -> Iterator[_Naming]:
        """Each row's name and player. A player carries down to the rows below."""
        player = ""
        for editor in self.editors:
            name, comma, after_comma = editor.text.partition(",")
            if comma:
                player = after_comma.strip()
            yield _Naming(name.strip(), player)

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

    def keys(self) -> Keys:
        move = partial(self.list.move, count=len(self.editors))
        on_the_last = self.field is self.editors[-1]
        yield On("enter", self._finish if on_the_last else partial(move, 1), "next")
        yield On("tab", self._finish, "done: add them all")
        yield from steps(MOVES, move)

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
        typed = line(Span(naming.name, "party"))
        if at == self.list.at:
            typed = self.field.shown(_NAME_WIDTH)
        columns = joined([fit(dim(str(occupation)), 24), fit(typed, _NAME_WIDTH)])
        return line(f" {at + 1:>2} ", *columns, Span(f" {naming.player}", "accent"))

    def floating_height(self, width: int, most: int) -> int:
        return most

    def body(self, width: int, height: int) -> list[Line]:
        rows = [self._row(at, naming) for at, naming in enumerate(self._namings())]
        return self.list.draw(rows, "Name the characters", width, height)

    def footer(self, width: int) -> list[Line]:
        return [dim(text) for text in _ADVICE]
