"""`Param`, which declares one argument of a command, and `Command`, a parsed command.

`word`, `number` and `flag` make the usual kinds. For `zap Orc fire dc=12 half`:

    params=(
        LIVING,
        word("element", "what strikes", choices=("fire", "frost")),
        number("dc", "the number to reach"),
        flag("half", "a success takes half"),
    )

The rule then gets `{"targets": ["orc"], "element": "fire", "dc": 12, "half": True}`. An
argument that was left out is absent, so read an optional one with `args.get`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from tracker.core.state import State
from tracker.core.values import read_flag, read_name, read_number

Args = Mapping[str, Any]  # a command's values, by the name of each `Param`
# Lists an argument's values, given the fight and the arguments that come before it.
# While a line is read, those include what was typed for this argument.
Options = Callable[[State, Args], Sequence[str]]

# What a player may give for an argument: nothing, any value, or only their own
# combatants. An "own" argument also says whom the command acts for.
SeatValue = Literal["never", "any", "own"]


class Command(NamedTuple):
    """A verb and plain values: `Command("heal", {"targets": ["meg"], "amount": "3"})`.

    By the time a rule sees the values, every name has been resolved to a label.
    """

    verb: str
    args: dict[str, Any]


@dataclass(frozen=True)
class Param:
    """One argument of a command, or one field of a sheet as `add` and `set` take it.

    `place` says how the argument is typed:

        key         dc=12
        position    12, in the order of the command's params
        flag        half
        rest        all that is left of the line, as in `say the bridge falls`

    `names` makes the argument name combatants. The rule gets one label for "one", and
    otherwise a list. The other values say who counts when a group or a side is named:

        many        everyone
        curable     everyone but the dead
        living      everyone but the dead and the out
        standing    only those who can act
        sides       everyone; a side stays `@party`, to cover those who join it later

    The typed text is read by the first that is set of `names`, `choices`, `options` and
    `read`.
    """

    name: str  # the key in the rule's `args`
    help: str  # a phrase in lower case: "the number to reach"
    # Turns typed text into a plain value, or raises a `Refusal`. See `values.py`.
    read: Callable[[str], Any] = read_name
    place: Literal["position", "key", "flag", "rest"] = "key"
    required: bool = False
    names: Literal["", "one", "many", "curable", "living", "standing", "sides"] = ""
    choices: tuple[str, ...] = ()  # the only values allowed; a prefix will do
    options: Options | None = None  # like `choices`, but depending on the fight
    hints: Options | None = None  # values to suggest, where any other is allowed
    noun: str = ""  # what a refusal calls one of `options`, such as "weapon"
    seat: SeatValue = "never"  # what a player may give
    label: str = ""  # replaces `name` in forms and the log, such as "Full HP"
    first: bool = False  # a long form opens on the arguments that set this
    markers: bool = False  # `names` accepts markers too, which have no sheet
    # For an attack's argument, the keys that change it at the target prompt. With
    # "][", `]` raises a number and `[` lowers it. A flag has one key.
    nudge: str = ""
    lone: bool = False  # the rule gets a bare label in place of a list of one
    # Set for a total, so that `hp=+9` is refused and not read as 9. The text is what
    # the refusal recommends instead, such as "heal or damage".
    changed_by: str = ""
    signed: bool = False  # accepts `+1` although the number cannot be negative
    # For an optional argument by position: whether a word is meant for it, given the
    # text of those before. If not, the word goes on to the next argument.
    fits: Callable[[str, Mapping[str, str], State], bool] | None = None
    # The key that users type, if another argument has it as its `name`. It means this
    # argument when its value is a number, as in `spell Meg blaze targets=3`.
    typed_as: str = ""

    @property
    def key(self) -> str:
        return self.typed_as or self.name


def word(
    name: str,
    help: str,
    read: Callable[[str], Any] = read_name,
    *,
    required: bool = True,
    **more: Any,
) -> Param:
    """An argument typed by position. By default it is required, and takes any name."""
    return Param(name, help, read, "position", required, **more)


def number(name: str, help: str, **more: Any) -> Param:
    """An optional whole number, typed as `name=3`. `more` goes to `Param`."""
    return Param(name, help, read_number, **more)


def flag(name: str, help: str, **more: Any) -> Param:
    """An optional switch, typed as its bare name or as `name=no`."""
    return Param(name, help, read_flag, "flag", **more)


# The usual arguments that name combatants. Vary one with `dataclasses.replace`.
WHO = word("who", "a label or name", names="one")
OWN_WHO = replace(WHO, seat="own")  # a player may name their own combatant
TARGETS = word("targets", "labels, names or a group", names="many")
LIVING = replace(TARGETS, names="living")  # a group's dead and out are left out


def weapons_of(state: State, args: Args) -> list[str]:
    """`Options` that list the weapons of the command's `attackers`, or of its `who`."""
    labels = args.get("attackers") or [args["who"]]
    sheets = (state.combatants[label].sheet for label in labels)
    return list(dict.fromkeys(name for sheet in sheets for name in sheet.weapon_names))
