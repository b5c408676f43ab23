"""Declaring a command: its arguments, its rule, and who may use it."""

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
from tracker.core.views import Menu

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

# When a player's seat may use a command: "turn" is the turn of whoever it acts for.
SeatUse = Literal["never", "always", "turn"]


def _as_in_usage(param: Param) -> str:
    spellings = {"key": f"{param.name}=", "flag": param.name}
    spelling = spellings.get(param.place, param.name.upper())
    return spelling if param.required else f"[{spelling}]"


@dataclass(frozen=True)
class CommandSpec:
    """A verb. One without a `rule` makes no entry: the fight itself carries it out."""

    verb: str
    help: str
    params: tuple[Param, ...] = ()
    rule: Callable[[Scene[Any], Args], Rule[None]] | None = None
    answers: Mapping[str, str] = field(default_factory=dict)  # what each key is
    example: str = ""
    key: str = ""  # opens it on the fight screen, for the cursor or the marked
    key_help: str = ""
    reads: bool = False  # leaves the fight as it is
    needs_head: bool = False  # means something else once the fight has moved on
    talk: bool = False  # from a seat it is no play: it makes no `next` stale
    seat: SeatUse = "never"
    # Raises a Refusal for what a seat may not do with arguments that it may give.
    seat_check: Callable[[Scene[Any], Args], None] | None = None
    spends_action: bool = False  # so a seat needs one left
    key_flags: tuple[str, ...] = ()  # given by its `key`, unless they are typed
    menu: Menu | None = None  # what its `key` offers whoever is up
    seat_help: str = ""  # in place of `help`, if a seat can do less with it

    def param(self, name: str) -> Param | None:
        return next((param for param in self.params if param.name == name), None)

    @property
    def keys(self) -> list[str]:
        return [param.name for param in self.params]

    @property
    def usage(self) -> str:
        return " ".join([self.verb, *map(_as_in_usage, self.params)])
