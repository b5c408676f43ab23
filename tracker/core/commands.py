"""`CommandSpec`, which declares a command: its arguments, its rule and who may use it.

The parser, completion, help, the command's form and its key all come from the spec:

    CommandSpec(
        "duck",
        "Be harder to hit for a round",
        params=(OWN_WHO,),
        rule=duck,
        example="duck Meg",
        key="Z",
        seat="turn",
    )

A game lists its specs in `own_commands`. Arguments are explained in `params.py`, and
can be imported from here too, so that one import serves to declare a command.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from tracker.core.params import (
    LIVING,
    OWN_WHO,
    TARGETS,
    WHO,
    Args,
    Command,
    Options,
    Param,
    SeatValue,
    flag,
    number,
    weapons_of,
    word,
)
from tracker.core.scene import Rule, Scene
from tracker.core.state import State
from tracker.core.views import Chore, Menu

__all__ = [
    "LIVING",
    "OWN_WHO",
    "TARGETS",
    "WHO",
    "Args",
    "Command",
    "CommandSpec",
    "Options",
    "Param",
    "SeatUse",
    "SeatValue",
    "flag",
    "number",
    "weapons_of",
    "word",
]

# When a player may use a command. "turn" is the turn of the combatant that it is for.
# "lull" is that turn too, and any time before the fight starts or once it is over.
SeatUse = Literal["never", "always", "turn", "lull"]


def _as_in_usage(param: Param) -> str:
    spellings = {"key": f"{param.key}=", "flag": param.name}
    spelling = spellings.get(param.place, param.name.upper())
    return spelling if param.required else f"[{spelling}]"


@dataclass(frozen=True)
class CommandSpec:
    """One command. Only `verb`, `help` and `rule` are needed, and it is then the GM's.

    A spec without a `rule`, such as `undo`, is tracker's own and makes no entry.
    """

    verb: str  # one word in lower case
    help: str  # one line with no full stop: "Heal, up to the maximum"
    params: tuple[Param, ...] = ()  # positional arguments are typed in this order
    # The generator that carries the command out: see `scene.py`.
    rule: Callable[[Scene[Any], Args], Rule[None]] | None = None
    # The key of each roll or choice that the rule may ask for, with its meaning. With
    # {"hit": "the d20"}, a line can answer ahead: `attack Meg Orc hit=15`.
    answers: Mapping[str, str] = field(default_factory=dict)
    example: str = ""  # a whole line, for `help` and for refusals
    # Opens the command on the fight screen, for the marked rows or the cursor's row.
    key: str = ""
    key_help: str = ""  # a word that lists `key` in the footer, such as "heal"
    reads: bool = False  # the command only reports, as `show` does
    # The command depends on whose turn it is, as `next` does. It is refused if
    # someone else has played since the person who gave it last saw the fight.
    needs_head: bool = False
    # The command is chat, as `say` is. From a player it does not count as play, so it
    # gets nobody's `needs_head` command refused.
    talk: bool = False
    seat: SeatUse = "never"  # each `Param` that a player may give needs its own `seat`
    # Runs before the rule, for players only. It raises a `Refusal` for a use that
    # `seat` cannot rule out, such as raising a counter that they may only lower.
    seat_check: Callable[[Scene[Any], Args], None] | None = None
    # A player needs an action left. The rule spends it, with `combat.spend_action`.
    spends_action: bool = False
    key_flags: tuple[str, ...] = ()  # flags that `key` turns on, unless they are typed
    menu: Menu | None = None  # makes `key` list moves, such as spells
    # The form that the GM's screen opens once the command is done, given its arguments.
    then: Callable[[State, Args], Chore] | None = None
    seat_help: str = ""  # replaces `help` for players, if they can do less with it
    # The command only changes a sheet, as `set` does, so it may name reinforcements.
    edits: bool = False
    # The argument that a bare number means at the prompt of `key`, such as "dc".
    key_number: str = ""
    # Commands that are easily taken for this one, which its prompt points to:
    # {"strike": "if armor soaks it"}.
    see_also: Mapping[str, str] = field(default_factory=dict)

    def scope(self, state: State) -> State:
        """The state in which the command's names are looked up."""
        return state.with_reinforcements() if self.edits else state

    def param(self, name: str, value: str = "") -> Param | None:
        """The argument called `name`, or None. See `Param.typed_as` for `value`."""
        if value.isdecimal():
            name = next((x.name for x in self.params if x.typed_as == name != ""), name)
        return next((param for param in self.params if param.name == name), None)

    def named(self, args: Args) -> dict[str, list[str]]:
        """The labels in each argument that names combatants: `{"who": ["meg"]}`."""
        given = {x.name: args.get(x.name, []) for x in self.params if x.names}
        return {
            name: [value] if isinstance(value, str) else value
            for name, value in given.items()
        }

    @property
    def keys(self) -> list[str]:
        """The names of all the arguments."""
        return [param.name for param in self.params]

    @property
    def usage(self) -> str:
        """The line that `help` shows: `damage TARGETS AMOUNT [half] [type=]`."""
        return " ".join([self.verb, *map(_as_in_usage, self.params)])
