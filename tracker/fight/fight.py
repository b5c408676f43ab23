"""`Fight`: an open save, and the way from a command to its entry on disk.

Every command, from a screen, a seat or a program, goes through `Fight.run` as a
`Draft`. It is decided on the latest state under the save's lock, and its entry is on
disk when `run` returns.
"""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self

from tracker.core.asks import Answer, OutOfReach
from tracker.core.combat import on_turn
from tracker.core.commands import Args, Command, CommandSpec
from tracker.core.errors import BadAnswer, Refusal, listing
from tracker.core.scene import Scene, Tables
from tracker.core.state import Rolling, Side, State
from tracker.engine.answer_book import DEFAULT_ROLLING, Pending, Sources
from tracker.engine.answers import resolve
from tracker.engine.entry import ROOT, Entry
from tracker.engine.late_blows import Late, can_land_late
from tracker.engine.single_blows import Blow, single_blows
from tracker.engine.timeline import Timeline
from tracker.fight.commands import FightCommand, all_commands
from tracker.fight.drafts import Draft, DraftFile, Rolled, SharedDrafts, waiting_for
from tracker.fight.reply import Reply
from tracker.fight.seats.burn import burn_from_seat
from tracker.fight.seats.rights import admit
from tracker.fight.seats.seat import Seat, named
from tracker.files.library import Library, OwnPresets
from tracker.files.places import tables_file
from tracker.files.tables import read_tables
from tracker.language.parser import Doubts, Parsed, parse, read_command, spec_of
from tracker.language.words import tidy
from tracker.operating_system.processes import user_name
from tracker.store.save import PostMark, Save
from tracker.store.tree import record_of

# Seconds that a seat waits for the lock. Every other player may be ahead of it.
SEAT_PATIENCE = 120.0
# How many entries back `finished` looks for a draft's command.
_RECENT_ENTRIES = 50


class Moment(NamedTuple):
    """A head that the fight once had. `generation` rises when the file is replaced."""

    node: int
    generation: int


class Fight:
    """An open save. `Fight(path).do("attack Meg Orc")` plays one command in it."""

    def __init__(self, path: Path, *, writable: bool = True) -> None:
        self.path = path
        self.save = Save(path, writable=writable)
        self.system = self.save.system
        self.timeline = Timeline(self.save.tree)
        self.usual_rolling: dict[Side, Rolling] = DEFAULT_ROLLING
        self.author = user_name()
        self.doubts = Doubts()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.save.close()

    # The fight as it stands

    @property
    def title(self) -> str:
        return self.path.stem

    @property
    def identity(self) -> str:
        """What a later fight of the campaign knows this one by, even if renamed."""
        return self.save.header.identity

    @property
    def head(self) -> int:
        return self.timeline.node(len(self.timeline))

    @property
    def state(self) -> State:
        return self.timeline.state_of(self.head)

    @property
    def read_only(self) -> str:
        """Why the save cannot be written. Empty if it can be."""
        return self.save.journal.read_only

    @property
    def last_number(self) -> int:
        """The highest entry number so far, undone entries included."""
        return self.save.index.last_number

    @property
    def seed(self) -> str:
        """The seed of the next dice. Each record changes it, so undo repeats none."""
        return self.save.seed

    @cached_property
    def commands(self) -> dict[str, CommandSpec]:
        return all_commands(self.system)

    @cached_property
    def library(self) -> Library:
        return Library(self.system)

    @cached_property
    def tables(self) -> Tables:
        """The GM's roll tables, such as criticals and fumbles."""
        if not os.path.exists(tables_file()):
            return {}
        return read_tables(tables_file())

    def forget_tables(self) -> None:
        """Makes `tables` read the file again, as after new ones are installed."""
        vars(self).pop("tables", None)

    @cached_property
    def presets(self) -> OwnPresets:
        return OwnPresets(lambda: self.library.presets())

    def scene(self) -> Scene[Any]:
        return Scene(self.system, self.state, self.tables, presets=self.presets)

    def trouble(self) -> str:
        """What is wrong with the file, such as "save deleted". Empty if nothing is."""
        return self.save.trouble()

    def copy_to(self, path: Path) -> None:
        """Writes the fight to a new file, even if its own file has been deleted."""
        self.save.copy_to(path)

    def log_as_it_stands(self, *, one_pass: bool = False) -> Timeline:
        """A copy of the log that never changes, and that another thread may read."""
        return self.timeline.copy(one_pass=one_pass)

    # Reading a command

    def spec_of(self, request: str | Command) -> CommandSpec:
        if isinstance(request, Command):
            return spec_of(request, self.system.commands | self.commands)
        return spec_of(request, self.commands)

    def parse(self, request: str | Command, state: State) -> Parsed:
        """The command as it would be logged, and the answers that were typed in it."""
        spec = self.spec_of(request)
        if isinstance(request, str):
            text = tidy(request, labels=state.combatants)
            command, given = parse(text, self.commands, state)
        else:
            command, given = read_command(request, spec, state)
        if isinstance(spec, FightCommand) and spec.stands_for:
            command = spec.stands_for(self, command)
        return command, given

    def args_of(self, draft: Draft) -> Args:
        command, _ = self.parse(draft.request, self.state)
        return command.args

    # Running a command

    def do(self, request: str | Command, *, preview: bool = False) -> Reply:
        """Runs a command without asking: dice are rolled, and defaults are taken.

        With `preview` it only works out the reply, and writes nothing.
        """
        request = tidy(request) if isinstance(request, str) else request
        self.spec_of(request)  # refuses what is no command, before it is drafted
        reply = self.run(Draft(request=request, rolling="unattended"), preview=preview)
        assert isinstance(reply, Reply)
        return reply

    def run(self, draft: Draft, *, preview: bool = False) -> Reply | Pending:
        """Runs a draft from the top with its answers so far.

        Returns the ask at which it stopped, or else the reply. Unless this is a
        `preview`, a command that reaches its end has then been written. The draft is
        unchanged, except that a total in its line is marked once it is believed.
        """
        spec = self.spec_of(draft.request)
        if spec.reads:
            self.refresh()
        with nullcontext() if spec.reads or preview else self.locked():
            self._refuse_if_overtaken(draft, spec)
            try:
                if not (isinstance(spec, FightCommand) and spec.carry_out):
                    reply = self._play(draft, spec, preview)
                elif draft.player:  # `burn` is the only such command that a seat runs
                    reply = burn_from_seat(self, draft, preview)
                else:
                    reply = spec.carry_out(self, draft, preview)
            except Pending as pending:
                return pending
            except OutOfReach as doubt:
                if not isinstance(draft.request, str):
                    raise
                draft.request = self.doubts.insisted(draft.request, doubt)
                return self.run(draft, preview=preview)
        reply.verb = spec.verb
        return reply

    def stop_of(self, draft: Draft) -> Pending | None:
        """The ask at which a draft stops. None if it asks nothing, or is refused."""
        try:
            stop = self.run(draft, preview=True)
        except Refusal:
            return None
        return stop if isinstance(stop, Pending) else None

    def _refuse_if_overtaken(self, draft: Draft, spec: CommandSpec) -> None:
        """Stops the GM's `next` or `undo` if the screen showed an older fight."""
        if draft.player or draft.seen is None or not spec.needs_head:
            return
        if self.has_moved_on(draft.seen) and not self.is_late(draft):
            raise Refusal(
                "another terminal has just changed the fight, "
                f"so {spec.verb} was not done: look again"
            )

    def _play(self, draft: Draft, spec: CommandSpec, preview: bool) -> Reply:
        """Runs the rule of a game's command, and adds the entry to the log.

        A late blow is read, and a seat's rights are checked, in the fight as it was
        when the blow was rolled. `engine/late_blows.py` lands it in the fight of now.
        """
        late = self.when_rolled(draft) if self.is_late(draft) else None
        then = self._as_it_was(late.head) if late else self
        if draft.player:
            command, given = admit(Seat(then, draft.player), draft.request)
        else:
            command, given = then.parse(draft.request, then.state)
        if not draft.blow and not self.when_rolled(draft):
            self._refuse_while_blows_are_open(draft, spec, command)
        recorded = draft.own_answers
        if late or draft.player:
            # A given answer that does not fit is refused, but a recorded one is passed
            # over. Here a refusal could tell a secret, or lose a blow that was rolled.
            given, recorded = [], [*given, *recorded]
        if late:
            number = 0 if late.head == ROOT else self.save.tree.number(late.head)
            when = Late(after=number, aims=late.aims, posted=bool(draft.blow))
            recorded.insert(0, when.as_answer())

        scene = self.scene()
        scene.player = draft.player
        scene.past = self.timeline.state_after
        sources = self._sources(draft, given, recorded)
        try:
            entry = self.stamped(resolve(scene, command, sources), draft)
        except Refusal as refusal:
            # The rule has seen the whole fight. Only a seat's own dice are no secret.
            refusal.is_secret = not (draft.player and isinstance(refusal, BadAnswer))
            raise
        if not preview:
            self.add(entry, scene.state, talk=bool(draft.player) and spec.talk)
        return Reply(entry.rows, entry.number, state=scene.state, answers=entry.answers)

    def _sources(
        self, draft: Draft, given: list[Answer], recorded: list[Answer]
    ) -> Sources:
        """Where a draft's answers come from. Its seed differs from any open draft's.

        Otherwise two attacks that are left open in a row would roll the same faces.
        """
        ids = [each.id for each in self.shared_drafts.load()] if draft.id else []
        place = [*ids, draft.id].index(draft.id)
        seed = f"{self.seed}+{place}" if place else self.seed
        return Sources(given, recorded, draft.policy(self.usual_rolling), seed)

    def author_of(self, draft: Draft) -> str:
        return draft.player or draft.by or self.author

    def stamped(self, entry: Entry, draft: Draft) -> Entry:
        """Gives a new entry its number, author and time."""
        by = self.author_of(draft)
        return entry._replace(number=self.last_number + 1, by=by, at=int(time.time()))

    # Blows that are left open, and answered late

    def when_rolled(self, draft: Draft) -> Rolled | None:
        """When the draft's blow was rolled, or None if it has no rolled blow."""
        rolled = draft.rolled
        has_dice = draft.checked and draft.has_dice()
        if not rolled and has_dice and can_land_late(self.spec_of(draft.request)):
            # The die has just been answered, or release 1.1 stored the draft.
            rolled = Rolled(head=draft.checked)
        if not rolled:
            return None
        # A save that was put back from an older copy may lack that head.
        index, record = self.save.index, record_of(rolled.head)
        return rolled if record < len(index) and index.is_in_tree(record) else None

    def is_late(self, draft: Draft) -> bool:
        """Whether the fight has moved on since the draft's blow was rolled."""
        rolled = self.when_rolled(draft)
        return rolled is not None and rolled.head != self.head

    def blows_of(self, draft: Draft) -> list[Blow]:
        """Rolls the rest of the GM's attack, in the fight of its first die."""
        rolled = self.when_rolled(draft)
        then = self._as_it_was(rolled.head) if rolled else self
        command, given = then.parse(draft.request, then.state)
        sources = self._sources(draft, given, draft.own_answers)
        return single_blows(then.scene(), command, sources)

    def _refuse_while_blows_are_open(
        self, draft: Draft, spec: CommandSpec, command: Command
    ) -> None:
        """Stops an attacker from using an action that an open blow will spend.

        The GM may still give one more single attack, as to anyone with no action left.
        """
        attackers = command.args.get("attackers", [])
        if draft.player and spec.spends_action:
            actors = named(spec, command.args, own=True)
            others = self.shared_drafts.load()
        elif attackers[1:] or (attackers and command.args.get("pick")):
            actors = attackers
            others = [*self.shared_drafts.load(), *self.unfinished()]
        else:
            return
        busy = {x for each in others if each.id != draft.id for x in self._owing(each)}
        busy &= {label for label in actors if on_turn(self.state, label)}
        if busy and draft.player:
            raise Refusal("your last blow has not landed yet, and it takes that action")
        if busy:
            names = listing(
                self.state.anyone(x).short_name for x in actors if x in busy
            )
            raise Refusal(
                f"the attack by {names} is still open, and takes that action: "
                "finish it, or pass the turn"
            )

    def _owing(self, draft: Draft) -> list[str]:
        """The attackers who will spend an action of this round when a draft lands."""
        if not (draft.command and (draft.rolled or draft.blow)):
            return []
        rolled = self.when_rolled(draft)
        then = self.timeline.state_of(rolled.head) if rolled else self.state
        if then.round != self.state.round:
            return []
        return [x for x in draft.command.args.get("attackers", ()) if on_turn(then, x)]

    def _as_it_was(self, head: int) -> Self:
        """The fight at an earlier head, only to be read."""
        earlier = copy(self)
        earlier.timeline = Timeline(self.save.tree, head)
        return earlier

    # Writing the log, which other processes write too

    def refresh(self) -> bool:
        """Takes in what others have written, and says whether there was anything."""
        if not self.save.refresh():
            return False
        self._follow()
        return True

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other writers out, and brings the state up to date. Calls may nest."""
        with self.save.locked():
            self._follow()
            yield

    def _follow(self) -> None:
        if self.timeline.history is not self.save.tree:
            self.timeline = Timeline(self.save.tree)
        self.timeline.follow()

    def wait_longer_for_lock(self) -> None:
        """Makes a seat's command queue for the lock. The GM's is soon refused."""
        self.save.journal.lock_patience = SEAT_PATIENCE

    def has_moved_on(self, seen: int) -> bool:
        """Whether anything but talk has been logged since `seen` was the head."""
        return not self.save.only_talk_since(seen)

    def add(self, entry: Entry, state: State, *, talk: bool = False) -> None:
        """Writes an entry, and takes `state` as its result. Call it while `locked`."""
        node = self.save.add(entry, state, len(self.timeline) + 1, talk=talk)
        self.timeline.remember(node, state)
        self.timeline.follow()

    def note_for_gm(self, text: str, draft: Draft) -> None:
        """Logs a note that only the GM sees, as talk. Call it while `locked`."""
        entry = resolve(self.scene(), Command("log", {"text": text}), Sources())
        self.add(self.stamped(entry, draft), self.state, talk=True)

    # The drafts that are kept outside the save

    @cached_property
    def draft_file(self) -> DraftFile:
        return DraftFile(self.path, self.save.header.created)

    @cached_property
    def shared_drafts(self) -> SharedDrafts:
        return SharedDrafts(self.path, self.save.header.created)

    def waiting_for(self) -> str:
        """Who must answer the open questions, such as "ann, the GM". May be empty."""
        return waiting_for(self.shared_drafts.load())

    def finished(self, draft: Draft) -> bool:
        """Whether a draft's command is in the log, as when another login ended it."""
        last = len(self.timeline)
        for position in range(last, max(0, last - _RECENT_ENTRIES), -1):
            if self.save.tree.number(self.timeline.node(position)) <= draft.last_number:
                break
            entry = self.timeline.entry(position)
            if draft.signature and draft.signature not in entry.answers:
                continue
            if entry.command == draft.command and entry.by == self.author_of(draft):
                return True
        return False

    def unfinished(self) -> list[Draft]:
        """The commands that this GM left half answered."""
        return [draft for draft in self.draft_file.load() if not self.finished(draft)]

    # Play by post: a mark in the save says how far the last post went

    @property
    def moment(self) -> Moment:
        return Moment(self.head, self.save.generation)

    @property
    def posts_made(self) -> int:
        return len(self.save.index.marks)

    @property
    def post_format(self) -> str:
        """The format of the last post. Empty before the first."""
        return self.save.mark().format

    def last_posted(self, back: int = 0) -> int:
        """The head at the last post, or at the one `back` posts before it."""
        return self.save.mark(back).node

    def mark_posted(self, moment: Moment, format: str) -> None:
        """Marks the log as posted up to `moment`. Later play goes in the next post."""
        with self.locked():
            if moment.generation != self.save.generation:
                raise Refusal("the save was replaced, so the mark stays: post again")
            mark = PostMark(moment.node, format)
            if not self.posts_made or mark != self.save.mark():
                self.save.set_mark(mark, by=user_name())
