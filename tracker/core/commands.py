"""Commands as data. The parser, the forms, completion and help are all built from these."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from tracker.core.state import State
from tracker.core.values import read_flag, read_name, read_number

if TYPE_CHECKING:
    from tracker.core.scene import Rule, Scene

Args = Mapping[str, Any]
Options = Callable[[State, Args], Sequence[str]]

# When a player's seat may use a command: "turn" is the turn of whoever it acts for.
SeatUse = Literal["never", "always", "turn"]
# What a seat may give for an argument: "own" names whom the command acts for, so it
# takes only that player's combatants.
SeatValue = Literal["never", "any", "own"]


class Command(NamedTuple):
    """A verb and plain values, with every name already resolved to a label."""

    verb: str
    args: dict[str, Any]


@dataclass(frozen=True)
class Param:
    """One argument. `place` says how it is typed: by position, as `name=value`, or as a bare word.

    When a group is named, `curable` leaves out its dead, `living` its out too, and `standing` all who are down.
    `sides` keeps a side whole, as `@party`, so that it covers those who join later.
    `rest` takes the remaining words as typed. `choices` and `options` are the only values allowed;
    `hints` are merely offered.
    """

    name: str
    help: str
    read: Callable[[str], Any] = read_name
    place: Literal["position", "key", "flag", "rest"] = "key"
    required: bool = False
    names: Literal["", "one", "many", "curable", "living", "standing", "sides"] = ""
    choices: tuple[str, ...] = ()
    options: Options | None = None
    hints: Options | None = None
    noun: str = ""  # what one of `options` is called, if not `name`
    seat: SeatValue = "never"
    label: str = ""  # what a form calls it, where `name` is not a GM's word
    first: bool = False  # a form shows it at once, and keeps the rest one key away


def word(
    name: str,
    help: str,
    read: Callable[[str], Any] = read_name,
    *,
    required: bool = True,
    **more: Any,
) -> Param:
    return Param(name, help, read, "position", required, **more)


def number(name: str, help: str, *, seat: SeatValue = "never") -> Param:
    return Param(name, help, read_number, seat=seat)


def flag(name: str, help: str, *, seat: SeatValue = "never") -> Param:
    return Param(name, help, read_flag, "flag", seat=seat)


WHO = word("who", "a label or name", names="one")
OWN_WHO = replace(WHO, seat="own")
TARGETS = word("targets", "labels, names or a group", names="many")
LIVING = word("targets", "labels, names or a group", names="living")


def weapons_of(state: State, args: Args) -> list[str]:
    """The weapons of whoever the command is about."""
    labels = args.get("attackers") or [args["who"]]
    names = (
        name for label in labels for name in state.combatants[label].sheet.weapon_names
    )
    return list(dict.fromkeys(names))


@dataclass(frozen=True)
class CommandSpec:
    """A verb. One without a `rule` makes no entry of its own, and the fight itself carries it out."""

    verb: str
    help: str
    params: tuple[Param, ...] = ()
    rule: Callable[[Scene[Any], Args], Rule[None]] | None = None
    answers: Mapping[str, str] = field(default_factory=dict)
    example: str = ""
    key: str = ""  # opens it on the fight screen, for the cursor or the marked
    key_help: str = ""
    reads: bool = False  # leaves the fight as it is
    needs_head: bool = False  # means something else once the fight has moved on
    talk: bool = False  # from a seat it is no play: it makes no `next` stale
    seat: SeatUse = "never"
    # Raises a Refusal for what a seat may not do with arguments that it may give.
    seat_check: Callable[[Scene[Any], Args], None] | None = None

    def param(self, name: str) -> Param | None:
        return next((param for param in self.params if param.name == name), None)

    @property
    def usage(self) -> str:
        words = [self.verb]
        for param in self.params:
            spelled = {"key": f"{param.name}=", "flag": param.name}.get(
                param.place, param.name.upper()
            )
            words.append(spelled if param.required else f"[{spelled}]")
        return " ".join(words)
