"""A combatant as users write one: the keys of `add`, and of `[[combatant]]` in TOML."""

import re
from typing import Annotated, Any, Literal

from pydantic import Field

from tracker.core.commands import Args
from tracker.core.conditions import is_tended, rounds_left, timed
from tracker.core.effects import read_preset
from tracker.core.errors import BadField, Refusal, quoted
from tracker.core.limits import MAX_COMBATANTS, MAX_ITEMS
from tracker.core.scene import Game, Scene
from tracker.core.sides import read_side
from tracker.core.state import (
    FOES,
    LATEST_ARRIVAL,
    ArrivalRound,
    Condition,
    Counter,
    Rolling,
    ShortText,
    State,
)
from tracker.core.values import (
    Count,
    Frozen,
    Name,
    Number,
    Prose,
    checked,
    read_name,
    read_number,
)

# If a game's sheet has a field with one of these names, the key goes to the sheet.
_YIELDED = ("counters", "copy_of", "marker", "player", "arrives")
_EACH_ROUND = ("hurt", "mend", "type")


def _read_label(text: str) -> str:
    if not re.fullmatch(r"\w{0,32}", text):
        raise Refusal(f"{quoted(text)} is not a label: give up to 32 letters or digits")
    return text


def read_arrival(text: str) -> int | None:
    """Reads `arrives=`: a round, or None for `now`."""
    if text.strip().casefold() in ("now", "none"):
        return None
    return read_number(text, 1, LATEST_ARRIVAL)


class WrittenCondition(Frozen):
    """A condition in a file. It has rounds left, where a `Condition` has an end."""

    name: Name
    rounds: Count | None = None
    on: str = ""
    at: Literal["start", "end"] = "start"
    hidden: bool = False
    effect: dict[str, Any] = {}  # the condition's numbers
    times: Count = 0  # how often it still hurts or mends, if `rounds` does not tell
    by_player: bool = False


class Recruit(Frozen):
    """The keys that every game shares. The rest make the sheet."""

    name: Annotated[str, checked(read_name)]
    count: Annotated[int, Field(ge=1, le=MAX_COMBATANTS)] | None = None
    label: Annotated[str, checked(_read_label)] = ""
    side: Annotated[str, checked(read_side)] = FOES
    group: ShortText | None = None
    init: Number | None = None
    hidden: bool = False
    arrives: ArrivalRound | None = None
    rolls: Rolling | None = None
    notes: Annotated[tuple[Prose, ...], Field(max_length=MAX_ITEMS)] = ()
    conditions: Annotated[
        tuple[Name | WrittenCondition, ...], Field(max_length=MAX_ITEMS)
    ] = ()
    counters: Annotated[tuple[Counter, ...], Field(max_length=MAX_ITEMS)] = ()
    copy_of: ShortText | None = None  # for one copy that is written on its own
    marker: bool = False
    player: Annotated[str, checked(read_name)] | None = None


def recruit_keys(system: Game[Any] | None = None) -> set[str]:
    """The keys of `Recruit`, less any that the game's sheet takes for itself."""
    keys = set(Recruit.model_fields)
    if system:
        own = {*system.sheet_type.model_fields, *(p.name for p in system.fields)}
        keys -= own.intersection(_YIELDED)
    return keys


def split_recruit(
    fields: Args, system: Game[Any] | None = None
) -> tuple[Recruit, dict[str, Any]]:
    """Splits written fields into the shared keys and those for the game's sheet."""
    keys = recruit_keys(system)
    shared = {key: value for key, value in fields.items() if key in keys}
    others = {key: value for key, value in fields.items() if key not in keys}
    return Recruit.model_validate(shared), others


def read_condition(
    scene: Scene[Any], written: str | WrittenCondition, bearer: str
) -> Condition:
    if isinstance(written, str):
        return Condition(name=written)
    condition = Condition(name=written.name)
    if written.rounds is not None:
        anchor = written.on.lower() or bearer
        at_end = written.at == "end"
        condition = timed(scene.state, written.name, anchor, written.rounds, at_end)
    try:
        numbers = read_preset(scene.system, written.effect)
    except Refusal as refusal:
        raise BadField("conditions", f"conditions: {written.name}: {refusal}") from None
    if written.times and written.rounds is not None:
        last_round = max(scene.state.round, 1) + written.times - 1
        condition = condition.but(acts_until=last_round)
    return condition.but(
        numbers=tuple(numbers.items()),
        hidden=written.hidden,
        by_player=written.by_player,
    )


def _times_left(state: State, bearer: str, effect: Condition) -> int:
    """How often an effect with an `acts_until` will still hurt or mend."""
    is_done_this_round = not state.round or is_tended(state, bearer)
    return max(0, effect.acts_until - state.round + 1 - is_done_this_round)


def written_condition(
    state: State, bearer: str, condition: Condition
) -> str | dict[str, Any]:
    """A condition as `read_condition` reads it. A bare label is just its name."""
    numbers = dict(condition.numbers)
    times = _times_left(state, bearer, condition) if condition.acts_until else 0
    if condition.acts_until and not times:
        # The effect has acted for the last time, and only waits for its end.
        numbers = {key: numbers[key] for key in numbers if key not in _EACH_ROUND}
    written = WrittenCondition(
        name=condition.name,
        rounds=rounds_left(state, condition),
        on=condition.anchor,
        at="end" if condition.at_end else "start",
        hidden=condition.hidden,
        effect=numbers,
        times=times,
        by_player=condition.by_player,
    )
    fields = written.model_dump(exclude_defaults=True)
    return fields if len(fields) > 1 else condition.name
