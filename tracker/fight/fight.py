"""An open fight."""

import os
import pwd
import time
from contextlib import nullcontext
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from tracker.core.asks import Answer
from tracker.core.commands import Command, CommandSpec
from tracker.core.errors import Refusal
from tracker.core.scene import Scene, Tables
from tracker.core.state import Rolling, Side, State
from tracker.core.text import Line, Span, line
from tracker.engine import answers
from tracker.engine.answers import DEFAULT_ROLLING, Policy, Sources
from tracker.engine.corrections import OWN, Answering, Correction, Revision, revise
from tracker.engine.timeline import Timeline
from tracker.fight.draft import Draft, DraftFile
from tracker.fight.reply import Reply
from tracker.files.places import tables_file
from tracker.language.corrections import parse_burn, parse_correction
from tracker.language.parser import Request, find_spec, parse
from tracker.language.vocabulary import (
    CORRECTIONS,
    HEAD_SENSITIVE,
    QUERIES,
    all_commands,
)
from tracker.language.words import is_blank, split, tidy
from tracker.store.save import Save

if TYPE_CHECKING:
    from tracker.files.library import Library


def author() -> str:
    try:
        return pwd.getpwuid(os.getuid()).pw_name
    except KeyError:
        return str(os.getuid())


class Fight:
    """Every command is decided on the latest state, under the save's lock, and is on disk before it returns."""

    def __init__(self, path: Path, *, writable: bool = True) -> None:
        self.path = path
        self.save = Save(path, writable=writable)
        self.system = self.save.system
        self.timeline = Timeline(self.save)
        self.usual_rolling: dict[Side, Rolling] = DEFAULT_ROLLING
        self.author = author()
        self._generation = self.save.journal.generation

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.save.journal.close()

    @property
    def title(self) -> str:
        return self.path.stem

    @property
    def head(self) -> int:
        return self.timeline.node(len(self.timeline))

    @property
    def state(self) -> State:
        return self.timeline.state_of(self.head)

    @cached_property
    def commands(self) -> dict[str, CommandSpec]:
        return all_commands(self.system)

    @cached_property
    def library(self) -> "Library":
        from tracker.files.library import Library

        return Library(self.system)

    @cached_property
    def tables(self) -> Tables:
        if not os.path.exists(tables_file()):
            return {}
        from tracker.files.tables import read_tables

        return read_tables(tables_file())

    @cached_property
    def draft_file(self) -> DraftFile:
        return DraftFile(self.path, self.save.header.created)

    def scene(self) -> Scene[Any]:
        return Scene(self.system, self.state, self.tables)

    def _follow(self) -> None:
        self.save.refuse_if_damaged()
        if self._generation != self.save.journal.generation:
            self._generation, self.timeline = (
                self.save.journal.generation,
                Timeline(self.save),
            )
        self.timeline.follow()

    def refresh(self) -> bool:
        """Takes in what others have written, and says whether there was anything. Cheap when there is not."""
        if not self.save.journal.changed():
            return False
        self.save.journal.catch_up(patience=0.05)
        self._follow()
        return True

    def finished(self, draft: Draft) -> bool:
        """Whether this user has made that command since it was drafted, as another login of theirs may have."""
        for position in range(len(self.timeline), max(0, len(self.timeline) - 50), -1):
            if self.save.number(self.timeline.node(position)) <= draft.last_number:
                break
            entry = self.timeline.entry(position)
            if (entry.command, entry.by) == (draft.command, self.author):
                return True
        return False

    def unfinished(self) -> Draft | None:
        """The command that this user left half answered."""
        draft = self.draft_file.load()
        return draft if draft and not self.finished(draft) else None

    def do(self, request: str | Command | Draft, *, preview: bool = False) -> Reply:
        """Carries out one command, or with `preview` only works out what it would do.

        A `Draft` comes from a screen: it raises `Pending` where someone must be asked, and is refused if it depends
        on a head that has moved. Anything else gets rolled dice and default choices.
        """
        draft = request if isinstance(request, Draft) else None
        order = request.request if isinstance(request, Draft) else request
        if isinstance(order, str) and is_blank(order := tidy(order)):
            raise Refusal("type a command: help lists them")
        verb = (
            find_spec(self.commands, split(order)[0]).verb
            if isinstance(order, str)
            else order.verb
        )
        if verb in QUERIES:
            from tracker.fight.queries import answer_query

            self.refresh()
            return answer_query(self, self.parse(order, self.state).command)
        with nullcontext() if preview else self.save.journal.locked():
            self._follow()
            if draft and verb in HEAD_SENSITIVE and draft.seen != self.head:
                raise Refusal(
                    f"another terminal has just changed the fight, so {verb} was not done: look again"
                )
            if isinstance(order, str) and verb in (*CORRECTIONS, "burn"):
                read = parse_burn if verb == "burn" else parse_correction
                return self._correct(
                    read(order, self.timeline, self.system.commands, self.parse),
                    draft,
                    preview,
                )
            command, given = self.parse(order, self.state)
            if verb in ("undo", "redo"):
                return self._move_head(undo=verb == "undo", preview=preview)
            return self._play(command, given, draft, preview)

    def parse(self, order: str | Command, state: State) -> Request:
        if not isinstance(order, str):
            return Request(order, [])
        command, given = parse(order, self.commands, state)
        if command.verb in ("recruit", "equip"):
            from tracker.fight.queries import from_library

            command = from_library(self, command)
        return Request(command, given)

    def _sources(
        self, draft: Draft | None, on_screen: Policy, in_line_mode: Policy
    ) -> Sources:
        chosen = {
            "usual": on_screen,
            "ask": answers.always_ask,
            "auto": answers.never_ask,
        }
        return Sources(
            policy=chosen[draft.rolling] if draft else in_line_mode, seed=self.seed
        )

    @property
    def seed(self) -> str:
        """It moves on with every record, so that neither a restart nor an undo repeats the dice."""
        return f"{self.save.header.seed}:{len(self.save.journal)}"

    def _fresh(self, draft: Draft | None) -> Sources:
        return self._sources(
            draft, answers.ask_who_rolls(self.usual_rolling), answers.never_ask
        )

    def _play(
        self, command: Command, given: list[Answer], draft: Draft | None, preview: bool
    ) -> Reply:
        scene = self.scene()
        sources = self._fresh(draft)._replace(
            given=given, recorded=draft.answers.get(OWN, ()) if draft else ()
        )
        entry = answers.resolve(scene, command, sources)
        entry = entry._replace(
            number=self.save.journal.last_number + 1,
            by=self.author,
            at=int(time.time()),
        )
        if not preview:
            self._write(
                self.head, [Revision(None, entry, scene.state)], correction=False
            )
        return Reply(entry.rows, entry.number, state=scene.state, answers=entry.answers)

    def _write(
        self, parent: int, revisions: list[Revision], *, correction: bool
    ) -> None:
        steps = [(revision.new, revision.state) for revision in revisions]
        nodes = self.save.append(
            parent, steps, self.timeline.since_snapshot(parent), correction=correction
        )
        self.timeline.remember(nodes[-1], revisions[-1].state)
        self.timeline.follow()

    def _move_head(self, *, undo: bool, preview: bool) -> Reply:
        journal = self.save.journal
        if not (self.head if undo else journal.undone):
            raise Refusal(f"there is nothing to {'undo' if undo else 'redo'}")
        step = self.head if undo else journal.undone[-1]
        target, entry = (
            journal.undo_target() if undo else step,
            self.timeline.entry_of(step),
        )
        state = self.timeline.state_of(target)
        done = Span("Undid " if undo else "Redid ", "strong")
        rows = [line(done, entry.correction.removesuffix(f", by {self.author}"), ".")]
        if step not in journal.before_correction:
            rows = [(done, Span(f"{entry.number}: "), *entry.rows[0]), *entry.rows[1:]]
        if not preview:
            self.save.move_head(target, undo=undo, by=self.author)
            self.timeline.follow()
        return Reply(rows, state=state)

    def _correct(
        self, correction: Correction, draft: Draft | None, preview: bool
    ) -> Reply:
        unasked = answers.never_ask if correction.reroll else answers.never_roll
        revisited = self._sources(
            draft,
            answers.never_ask if correction.reroll else answers.always_ask,
            unasked,
        )
        answering = Answering(
            self._fresh(draft), revisited, draft.answers if draft else {}
        )
        revisions = revise(self.timeline, self.scene(), correction, answering)
        number = (
            self.save.journal.last_number + 1 if correction.kind == "insert" else None
        )
        if number:
            inserted = revisions[0].new._replace(
                number=number, by=self.author, at=int(time.time())
            )
            revisions[0] = revisions[0]._replace(new=inserted)
        noun = {
            "amend": "amendment of",
            "void": "voiding of",
            "insert": "insertion before",
            "burn": "burn on",
        }
        what = (
            f"the {noun[correction.kind]} entry {correction.number}, by {self.author}"
        )
        revisions[-1] = revisions[-1]._replace(
            new=revisions[-1].new._replace(correction=what)
        )
        if not preview:
            parent = self.timeline.node(
                self.timeline.position_of(correction.number) - 1
            )
            self._write(parent, revisions, correction=True)
        rows = [
            row
            for at, revision in enumerate(revisions)
            if not at or revision.differs
            for row in _told(revision)
        ]
        return Reply(rows, number, state=revisions[-1].state, revisions=revisions)


def _told(revision: Revision) -> list[Line]:
    entry = revision.new
    if entry.mark == "struck":
        return [line(f"Entry {entry.number} is struck: {entry.reason}.")]
    if entry.mark == "void":
        return [line(f"Entry {entry.number} is void.")]
    returns = revision.old is not None and not revision.old.counts
    lead = (
        "is inserted" if revision.old is None else "comes back" if returns else "is now"
    )
    return [(Span(f"Entry {entry.number} {lead}: "), *entry.rows[0]), *entry.rows[1:]]
