"""An open fight, and the way from a line or a `Command` to its reply."""

from contextlib import nullcontext
from functools import cached_property
from pathlib import Path

from tracker.core.commands import Command, CommandSpec
from tracker.core.errors import Refusal
from tracker.core.state import Rolling, Side, State
from tracker.engine import answers
from tracker.engine.corrections import OWN
from tracker.fight.commands import all_commands
from tracker.fight.drafts import Draft, DraftFile, SharedDrafts, waiting_for
from tracker.fight.invocation import FightCommand, Invocation
from tracker.fight.new_entry import play
from tracker.fight.open_save import OpenSave
from tracker.fight.reply import Reply
from tracker.language.parser import Request, parse, read_command, spec_of
from tracker.language.words import tidy
from tracker.operating_system.processes import user_name

# How far back `finished` looks for a drafted command.
_RECENT_ENTRIES = 50


class Fight(OpenSave):
    """Every command is decided on the latest state, under the save's lock.

    It is on disk before it returns.
    """

    def __init__(self, path: Path, *, writable: bool = True) -> None:
        super().__init__(path, writable=writable)
        self.usual_rolling: dict[Side, Rolling] = answers.DEFAULT_ROLLING
        self.author = user_name()

    @cached_property
    def commands(self) -> dict[str, CommandSpec]:
        return all_commands(self.system)

    @cached_property
    def draft_file(self) -> DraftFile:
        return DraftFile(self.path, self.save.header.created)

    @cached_property
    def shared_drafts(self) -> SharedDrafts:
        return SharedDrafts(self.path, self.save.header.created)

    def waiting_for(self) -> str:
        """Who must answer the table's open questions, if there are any."""
        return waiting_for(self.shared_drafts.load())

    def finished(self, draft: Draft) -> bool:
        """Whether its author has made that command since, as from another login."""
        its_author = draft.player or draft.by or self.author
        last = len(self.timeline)
        for position in range(last, max(0, last - _RECENT_ENTRIES), -1):
            if self.save.number(self.timeline.node(position)) <= draft.last_number:
                break
            entry = self.timeline.entry(position)
            if draft.signature and draft.signature not in entry.answers:
                continue
            if entry.command == draft.command and entry.by == its_author:
                return True
        return False

    def unfinished(self) -> list[Draft]:
        """The commands that this user left half answered."""
        return [draft for draft in self.draft_file.load() if not self.finished(draft)]

    def spec_of(self, request: str | Command) -> CommandSpec:
        if isinstance(request, Command):
            return spec_of(request, self.system.commands | self.commands)
        return spec_of(request, self.commands)

    def parse(self, order: str | Command, state: State) -> Request:
        """The command that would be logged, with every name and value checked."""
        spec = self.spec_of(order)
        if isinstance(order, str):
            command, given = parse(order, self.commands, state)
        else:
            command, given = read_command(order, spec, state)
        if isinstance(spec, FightCommand) and spec.stands_for:
            command = spec.stands_for(self, command)
        return Request(command, given)

    def do(self, request: str | Command | Draft, *, preview: bool = False) -> Reply:
        """Carries out one command, or with `preview` only works out what it would do.

        A `Draft` comes from a screen: it raises `Pending` where someone must be asked,
        and is refused if it depends on a head that has moved. Anything else gets rolled
        dice and default choices.
        """
        if isinstance(request, Draft):
            drafted = self.invocation_of(request, preview)
            return self.carry_out(drafted, seen=request.seen)
        invocation = Invocation(
            request=tidy(request) if isinstance(request, str) else request,
            by=self.author,
            specs=self.commands,
            parse=self.parse,
            preview=preview,
        )
        return self.carry_out(invocation)

    def invocation_of(self, draft: Draft, preview: bool) -> Invocation:
        request = draft.request
        if isinstance(request, str):
            request = tidy(request, labels=self.state.combatants)
        automatic = draft.rolling == "auto"
        drafted = draft.answers
        if draft.signature:
            drafted = drafted | {OWN: [*drafted.get(OWN, ()), draft.signature]}
        return Invocation(
            request=request,
            by=draft.by or self.author,
            specs=self.commands,
            parse=self.parse,
            preview=preview,
            policy=draft.policy(self.usual_rolling),
            revisiting=answers.never_ask if automatic else answers.always_ask,
            drafted=drafted,
        )

    def carry_out(self, invocation: Invocation, seen: int | None = None) -> Reply:
        """`seen` is the head that its author was looking at."""
        spec = self.spec_of(invocation.request)
        if spec.reads:
            self.refresh()
        with nullcontext() if spec.reads or invocation.preview else self.locked():
            if spec.needs_head and seen is not None and self.has_moved_on(seen):
                raise Refusal(
                    "another terminal has just changed the fight, "
                    f"so {spec.verb} was not done: look again"
                )
            if isinstance(spec, FightCommand) and spec.carry_out:
                reply = spec.carry_out(self, invocation)
            else:
                reply = play(self, invocation)
        reply.verb = spec.verb
        return reply
