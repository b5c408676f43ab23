"""Work that neither the first frame nor a dialog's first key should wait for."""

import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import get_args

from pydantic import BaseModel

from tracker.core.errors import Refusal
from tracker.core.events import Event
from tracker.core.state import Combatant
from tracker.fight import Fight
from tracker.fight.players.sightings import read_on

Chore = Callable[[], object]

# A key that comes meanwhile waits for this long, and for the chore that is under way.
_SECONDS_AT_A_TIME = 0.004
# What a key of the fight screen opens, if importing it takes over a millisecond or two.
_SLOW_TO_IMPORT = (
    "tracker.ui.prompts.target",
    "tracker.ui.prompts.ask",
    "tracker.ui.prompts.command",
    "tracker.ui.dialogs.command_form",
    "tracker.files.library",
    "tracker.ui.dialogs.effects",
    "tracker.ui.dialogs.adding",
    "tracker.ui.dialogs.log",
    "tracker.ui.dialogs.summary",
    "tracker.ui.dialogs.export",
    "tracker.ui.dialogs.simulation",
    "tracker.ui.dialogs.post",
    "tracker.ui.screens.replay",
)


def warming_up(fight: Fight) -> list[Chore]:
    imports = [partial(import_module, module) for module in _SLOW_TO_IMPORT]
    models = (*get_args(Event), *_models_in(Combatant, fight.system.sheet_type))
    validators = [model.model_rebuild for model in models]
    reading = [partial(_read_starter_set, fight), partial(_read_set_up, fight)]
    sightings = [partial(_read_sightings, fight)] * (len(fight.timeline) // 256)
    return [*validators, *imports, *reading, *sightings]


def _models_in(*annotations: object) -> set[type[BaseModel]]:
    """An event may hold any of them by itself, such as a piece of armor."""
    found: set[type[BaseModel]] = set()
    waiting = list(annotations)
    while waiting:
        each = waiting.pop()
        waiting += get_args(each)
        if isinstance(each, type) and issubclass(each, BaseModel) and each not in found:
            found.add(each)
            waiting += (field.annotation for field in each.model_fields.values())
    return found


def _read_starter_set(fight: Fight) -> None:
    with suppress(Refusal, OSError):  # the library says so when it is opened
        _ = fight.library.starter_set


def _read_set_up(fight: Fight) -> None:
    """A replay opens where the set-up ends, and folding that takes as long as a key."""
    from tracker.fight.replay import Replay

    with suppress(Refusal):  # the replay says so if an entry is damaged
        if fight.state.round:
            fight.timeline.state(Replay(fight.timeline).first)


def _read_sightings(fight: Fight) -> None:
    """The list shows what players call each combatant, which only the log can tell."""
    with suppress(Refusal):  # the players' screens say so if an entry is damaged
        read_on(fight.timeline)


class Chores:
    """They are done a few at each tick, and only while the keys rest."""

    def __init__(self) -> None:
        self._waiting: deque[Chore] = deque()
        self._rested = False

    def __len__(self) -> int:
        return len(self._waiting)

    def add(self, *chores: Chore) -> None:
        self._waiting += chores

    def hold_off(self) -> None:
        self._rested = False

    def tick(self) -> None:
        deadline = time.monotonic() + _SECONDS_AT_A_TIME
        while self._rested and self._waiting and time.monotonic() < deadline:
            self._waiting.popleft()()
        self._rested = True
