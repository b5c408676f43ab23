"""One run of one command, and the kind of command that the fight itself carries out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from tracker.core.asks import Answer
from tracker.core.commands import Command, CommandSpec
from tracker.core.state import State
from tracker.engine.answer_book import Policy, never_ask
from tracker.fight.open_save import OpenSave
from tracker.fight.reply import Reply
from tracker.language.parser import Request, Specs


@dataclass(frozen=True, kw_only=True)
class Invocation:
    request: str | Command
    by: str
    specs: Specs  # the commands that its author has
    parse: Callable[[str | Command, State], Request]
    preview: bool = False  # nothing may be written, anywhere
    player: str = ""  # whose seat it comes from
    talk: bool = False  # it is logged, and is no play
    # What to do about an ask that nothing answers: in a new entry, and in an old one
    # that a correction resolves again (None where nobody can be asked).
    policy: Policy = never_ask
    revisiting: Policy | None = None
    drafted: Mapping[int, Sequence[Answer]] = field(default_factory=dict)


@dataclass(frozen=True)
class FightCommand(CommandSpec):
    """A command with no rule. It has either `carry_out` or `stands_for`."""

    carry_out: Callable[[OpenSave, Invocation], Reply] | None = None
    # Gives the game's command that is logged in its place.
    stands_for: Callable[[OpenSave, Command], Command] | None = None
    confirmed: bool = False  # a screen shows what it would change before it is written


def makes_entry(spec: CommandSpec) -> bool:
    return not isinstance(spec, FightCommand) or spec.carry_out is None


def needs_confirming(spec: CommandSpec) -> bool:
    return isinstance(spec, FightCommand) and spec.confirmed
