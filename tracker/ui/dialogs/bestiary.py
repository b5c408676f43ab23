"""Reads a file or a paste for the screen, and puts its creatures in the library."""

from collections.abc import Callable
from itertools import islice
from typing import TypeVar

from tracker.core.errors import Refusal
from tracker.core.text import Span, line
from tracker.core.views import Parsed
from tracker.files.importing import Imported, into_fight
from tracker.files.library_adding import MOST_CREATURES, Added, add_to_library
from tracker.files.sources import Sources
from tracker.ui.dialogs.summary import BackgroundReader
from tracker.ui.screens.fight_view import FightView
from tracker.ui.toolkit.reader import KeyChoice, Reader
from tracker.ui.toolkit.stack import LayerStack

T = TypeVar("T")

_MANY = 10  # creatures in a file, for the library to be offered
_MOST_REMARKS_SHOWN = 400


class _Waiting(BackgroundReader[T]):
    """Shows a message while a job runs, and then makes way for what `then` opens."""

    def __init__(
        self,
        stack: LayerStack,
        message: str,
        job: Callable[[], T],
        then: Callable[[T], None],
    ) -> None:
        super().__init__(stack, "Import")
        self._then = then
        stack.push(self)
        self.read(job)
        self.turn_to(lambda _: [line(Span(message, "dim"))])

    def show(self, found: T) -> None:
        self.close()
        self._then(found)

    def key_on_text(self, key: str) -> None:
        if self.stack.top is self:
            super().key_on_text(key)
        else:
            self.stack.top.key(key)


class Bestiary:
    """The creatures of one file or paste. `load` adds that to the `Sources`."""

    def __init__(self, screen: FightView, load: Callable[[Sources], None]) -> None:
        self._screen = screen
        self._load = load
        self._sources = Sources(screen.system, screen.state)
        self._creatures: list[tuple[str, Parsed]] = []

    @property
    def has_many(self) -> bool:
        return len(self._creatures) >= _MANY

    def open(self, preview: Callable[[Imported], object], *, slowly: bool) -> None:
        """Calls `preview`, or offers the library if many cannot join the fight."""
        stack = self._screen.stack

        def show(found: Imported | Refusal) -> None:
            if isinstance(found, Imported):
                preview(found)
                return
            question = f"Put these {len(self._creatures):,} creatures in your library?"
            detail = f"They cannot all join the fight: {found}"
            answers = {"l": ("puts them in the library", self.to_library)}
            stack.push(KeyChoice(stack, question, detail, answers))

        if slowly:
            _Waiting(stack, "Reading the file…", self._read, show)
        else:
            show(self._read())

    def _read(self) -> Imported | Refusal:
        sources = self._sources
        try:
            with sources.naming_encoding():
                self._load(sources)
                self._creatures = list(islice(sources.creatures(), MOST_CREATURES + 1))
                return into_fight(sources, self._creatures)
        except Refusal as refusal:
            if self.has_many:
                return refusal
            raise

    def to_library(self, *, replace: bool = False) -> None:
        fight = self._screen.fight

        def add() -> Added:
            added = add_to_library(self._sources, self._creatures, replace=replace)
            fight.library.forget()
            fight.presets.forget()
            return added

        _Waiting(self._screen.stack, "Adding to your library…", add, self._report)

    def _report(self, added: Added) -> None:
        first, *remarks = added.report
        rows = [line(Span(first, "good"), " Press + in a fight to find them."), ()]
        rows += [line(Span(text, "warn")) for text in remarks[:_MOST_REMARKS_SHOWN]]
        if more := remarks[_MOST_REMARKS_SHOWN:]:
            rows.append(line(f"tracker library add prints {len(more):,} more remarks."))
        stack = self._screen.stack
        reader = stack.push(Reader(stack, "Your library", lambda _: rows))

        def overwrite() -> None:
            reader.close()
            self.to_library(replace=True)

        if added.unchanged:
            hint = f"overwrites your {len(added.unchanged):,}"
            reader.extras["O"] = (hint, overwrite)
