"""A command and its arguments as data, for the parser, forms, completion and help."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from tracker.core.state import State
from tracker.core.values import read_flag, read_name, read_number

Args = Mapping[str, Any]
Options = Callable[[State, Args], Sequence[str]]

# What a seat may give for an argument: "own" names whom the command acts for, so it
# takes only that player's combatants.
SeatValue = Literal["never", "any", "own"]


class Command(NamedTuple):
    """A verb and plain values, with every name already resolved to a label."""

    verb: str
    args: dict[str, Any]


@dataclass(frozen=True)
class Param:
    """One argument.

    `place` says how it is typed: by position, as `name=value`, as a bare word, or as
    the rest of the line.

    `names` makes it one combatant or a list. From a group, `curable` leaves out the
    dead, `living` the out too, and `standing` all who are down. `sides` keeps a side
    whole, as `@party`, so that it covers those who join later.
    """

    name: str
    help: str
    read: Callable[[str], Any] = read_name
    place: Literal["position", "key", "flag", "rest"] = "key"
    required: bool = False
    names: Literal["", "one", "many", "curable", "living", "standing", "sides"] = ""
    choices: tuple[str, ...] = ()  # the only values allowed
    options: Options | None = None  # the same, where they depend on the fight
    hints: Options | None = None  # values that are merely offered
    noun: str = ""  # what one of `options` is called, if not `name`
    seat: SeatValue = "never"
    label: str = ""  # what a form calls it, where `name` is not a GM's word
    first: bool = False  # a form shows it at once, and keeps the rest one key away
    markers: bool = False  # `names` may be markers, which have no sheet
    nudge: str = ""  # two keys that raise and lower it while an attack is aimed
    preferred: Options | None = None  # those of `options` that a prefix means first
    lone: bool = False  # of a list of `names`: a single label is stored as itself
    # A total takes no sign. This names what changes it, such as "heal or damage".
    changed_by: str = ""
    signed: bool = False  # a bonus, so `+1` will do though it cannot be negative


def word(
    name: str,
    help: str,
    read: Callable[[str], Any] = read_name,
    *,
    required: bool = True,
    **more: Any,
) -> Param:
    return Param(name, help, read, "position", required, **more)


def number(name: str, help: str, **more: Any) -> Param:
    return Param(name, help, read_number, **more)


def flag(name: str, help: str, **more: Any) -> Param:
    return Param(name, help, read_flag, "flag", **more)


WHO = word("who", "a label or name", names="one")
OWN_WHO = replace(WHO, seat="own")
TARGETS = word("targets", "labels, names or a group", names="many")
LIVING = replace(TARGETS, names="living")


def weapons_of(state: State, args: Args) -> list[str]:
    """The weapons of whoever the command is about."""
    labels = args.get("attackers") or [args["who"]]
    sheets = (state.combatants[label].sheet for label in labels)
    return list(dict.fromkeys(name for sheet in sheets for name in sheet.weapon_names))
