"""The state of a fight, which is immutable and is changed only by events.

`State` holds every `Combatant` by label. A combatant has what all games share, such as
a side and conditions, and a `Sheet` with the game's own numbers.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import compress
from operator import is_not
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self, get_args

from pydantic import (
    BaseModel,
    Field,
    SerializeAsAny,
    ValidationInfo,
    field_validator,
    model_validator,
)

from tracker.core.limits import MAX_COMBATANTS, MAX_EVER_ADDED, MAX_ITEMS, MAX_NAME
from tracker.core.values import Count, Frozen, Name, Number, Prose

ShortText = Annotated[str, Field(max_length=MAX_NAME)]
# Any word. Every side but the party is secret from the players.
Side = ShortText
Status = Literal["ok", "dying", "dead", "out"]
Rolling = Literal["ask", "auto"]
LATEST_ARRIVAL = 500  # the last round in which reinforcements can arrive
ArrivalRound = Annotated[int, Field(ge=1, le=LATEST_ARRIVAL)]
Refill = Literal["turn", "rest"]
EffectValue = bool | Number | Prose

PARTY = "party"
FOES = "foes"
FLEEING = "fleeing"
SIDES: tuple[Side, ...] = (PARTY, FOES)  # the sides that every fight has


_Pack = Annotated[tuple[Any, ...], Field(max_length=MAX_ITEMS)]


@cache
def _portable_types(sheet: type["Sheet"]) -> dict[str, type[BaseModel]]:
    fields = sheet.model_fields
    if fields["pack"].annotation != tuple[Any, ...]:
        return {}  # the game has a field of its own called `pack`
    return {
        place: model
        for place in sheet.portable
        if place in fields
        for model in get_args(fields[place].annotation)[:1]
        if "name" in getattr(model, "model_fields", ())
    }


class Sheet(Frozen):
    """A game's numbers for one combatant.

    Each game subclasses this with its fields, and defines `status` and `health`.
    """

    # The fields whose things can be stowed and given. Each is a tuple of models with a
    # `name`. A sheet that lacks them all has no use for its pack.
    portable: ClassVar[tuple[str, ...]] = ("weapons",)
    pack: _Pack = ()

    @classmethod
    def portable_types(cls) -> dict[str, type[BaseModel]]:
        """The model in each `portable` field, such as `{"weapons": Weapon}`."""
        return _portable_types(cls)

    @field_validator("pack")
    @classmethod
    def _read_pack(cls, pack: Any) -> Any:
        """Reads each thing as the model that has most of its keys, or else the last."""
        if not pack or cls.model_fields["pack"].annotation != tuple[Any, ...]:
            return pack
        models = list(reversed(cls.portable_types().values()))
        if not models:
            raise ValueError("this game has nothing that goes in a pack")

        def read(thing: Any) -> BaseModel:
            keys = set(dict(thing) if isinstance(thing, dict | BaseModel) else ())
            model = min(models, key=lambda each: len(keys - set(each.model_fields)))
            return thing if type(thing) in models else model.model_validate(thing)

        return tuple(map(read, pack))

    @property
    def packed(self) -> tuple[Any, ...]:
        """The things in the pack. Empty if the game uses `pack` for something else."""
        return self.pack if self.portable_types() else ()

    def place_for(self, thing: Any) -> str:
        """The `portable` field that holds such a thing while it is in use."""
        types = self.portable_types()
        return next(place for place in types if isinstance(thing, types[place]))

    def why_fixed(self, thing: Any) -> str:
        """Why a thing cannot be stowed or given, as with natural armor, or ""."""
        return ""

    def name_apart(self, thing: Any, owner: str) -> str:
        """A better name for a thing as it leaves its `owner`, or "" to keep its own."""
        return ""

    @property
    def status(self) -> Status:
        """Only "ok" takes turns. The "dying" can still be hurt, the "out" healed."""
        raise NotImplementedError

    @property
    def health(self) -> tuple[int, int]:
        """The health that is left, and the health when unhurt: `(5, 9)`."""
        raise NotImplementedError

    @property
    def beyond_reach(self) -> bool:
        """Whether the combatant can no longer be a target."""
        return self.status in ("dead", "out")

    @property
    def clings_to_life(self) -> bool:
        """Whether the turn comes to someone who is down, as for a death save."""
        return False

    def scales_of(self, damage_type: str, *, magic: bool) -> list[tuple[str, str]]:
        """How the sheet scales a type of damage, and why: `("half", "resistance")`."""
        return []

    @property
    def inability(self) -> str:
        """Why someone whose status is "ok" can take no actions, such as "fainted"."""
        return ""

    @property
    def weapon_names(self) -> list[str]:
        """The values that an attack's `with=` accepts."""
        return []

    def weapon_for_action(self, taken: int) -> str:
        """The default weapon of an attack, after `taken` actions this turn."""
        return next(iter(self.weapon_names), "")

    @property
    def actions(self) -> int:
        """The number of attacks in one turn."""
        return 1

    @property
    def tie_break(self) -> tuple[int, ...]:
        """Decides between equal initiatives. The higher goes first."""
        return ()


class NoSheet(Sheet):
    """What a marker has in place of a sheet. A game never sees one."""

    @property
    def status(self) -> Status:
        return "ok"

    @property
    def health(self) -> tuple[int, int]:
        return 1, 1


class Condition(Frozen):
    """A label on a combatant, such as `prone`. One with `numbers` is an effect.

    Without an `anchor` it lasts until it is cleared. With one, it ends on that
    combatant's turn in round `ends`: at the start of the turn, or with `at_end` at its
    end.
    """

    name: Name
    anchor: str = ""
    ends: Annotated[int, Field(ge=0)] = 0
    at_end: bool = False
    numbers: Annotated[
        tuple[tuple[Name, EffectValue], ...], Field(max_length=MAX_ITEMS)
    ] = ()
    hidden: bool = False
    by_player: bool = False  # a player gave it, and so may replace it
    # The last round in which it hurts or mends, however the order changes, or 0.
    acts_until: Annotated[int, Field(ge=0)] = 0

    def get(self, key: str) -> EffectValue | None:
        """The effect's value for `key`, such as "ac" or "hurt", or None."""
        for name, value in self.numbers:
            if name == key:
                return value
        return None


class Counter(Frozen):
    """A named number on a combatant, such as `fuel 3/4`."""

    name: Name
    value: Count = 0
    max: Count | None = None
    refill: Refill | None = None  # when the value goes back to `max`

    @model_validator(mode="after")
    def _refills_to_a_max(self) -> Self:
        if self.refill and self.max is None:
            raise ValueError("a counter that refills needs a max")
        return self

    def __str__(self) -> str:
        limit = "" if self.max is None else f"/{self.max}"
        return f"{self.name} {self.value}{limit}"


class Combatant(Frozen):
    """One row of the order. `label` identifies it for the whole fight: `meg`, `o2`."""

    label: Name
    name: Name
    sheet: SerializeAsAny[Sheet]
    side: Side = FOES
    group: ShortText = ""
    arrival: Count = 0  # how many were added before; the last tie-break
    initiative: Number | None = None
    # The number was taken from someone else, as by `delay`, so it may be a secret.
    initiative_borrowed: bool = False
    hidden: bool = False
    rolls: Rolling | None = None  # None follows the setting of the side
    conditions: Annotated[tuple[Condition, ...], Field(max_length=MAX_ITEMS)] = ()
    notes: Annotated[tuple[Prose, ...], Field(max_length=MAX_ITEMS)] = ()
    counters: Annotated[tuple[Counter, ...], Field(max_length=MAX_ITEMS)] = ()
    # The name that numbered copies share, or "".
    # It has no default, so that it is always saved: only format 1 leaves it out.
    copy_of: ShortText
    marker: bool = False  # a lair or a countdown: no side and no sheet
    player: ShortText = ""  # whose seat acts for this combatant
    arrives: ArrivalRound | None = None  # None once they are on the board

    @model_validator(mode="before")
    @classmethod
    def _read_stored(cls, given: Any, info: ValidationInfo) -> Any:
        """Builds a stored sheet with the validation context, which knows the game."""
        if not isinstance(given, dict):
            return given
        fields = dict(given)
        if fields.get("marker"):
            fields["sheet"] = NoSheet()
        elif info.context and isinstance(fields.get("sheet"), dict):
            fields["sheet"] = info.context(fields["sheet"])
        return fields

    @property
    def status(self) -> Status:
        return self.sheet.status

    @property
    def beyond_reach(self) -> bool:
        return self.sheet.beyond_reach

    def is_there_in(self, round: int) -> bool:
        """Whether the combatant has arrived once `round` has begun."""
        return (self.arrives or 0) <= round

    @property
    def short_name(self) -> str:
        """The name in the log. A numbered copy goes by its label, such as `o2`."""
        return self.label if self.copy_of else self.name

    @property
    def kind(self) -> str:
        """The name without a copy's number."""
        return self.copy_of or self.name

    @property
    def ink(self) -> str:
        """The theme's role for the combatant's name."""
        if self.marker:
            return "accent"
        return PARTY if self.side == PARTY else FOES

    @property
    def skipped(self) -> bool:
        """Whether an effect, or the sheet's `inability`, allows no actions."""
        if self.sheet.inability:
            return True
        return any(condition.get("skip") for condition in self.conditions)

    @property
    def has_fled(self) -> bool:
        """Whether the combatant stands, and has an untimed condition `fleeing`.

        The name alone decides, since players do not see the numbers of a foe's effect.
        """
        return self.status == "ok" and any(
            held.name.casefold() == FLEEING and not held.anchor
            for held in self.conditions
        )

    @property
    def block(self) -> tuple[str, str, int | None]:
        """A key that is equal for combatants who stay together in the order."""
        if self.group:
            return self.group.casefold(), self.side, self.initiative
        return self.label, "", None

    def as_players_see(self) -> Self:
        """A copy without hidden conditions, and without a foe's counters."""
        return self.but(
            conditions=tuple(held for held in self.conditions if not held.hidden),
            counters=self.counters if self.side == PARTY else (),
        )


class State(NamedTuple):
    """A fight at one moment. `round` is 0 until it starts.

    Nearly every event copies the state, and a tuple is quicker to copy than a model.
    The limits on its fields are checked when a snapshot is read.
    """

    combatants: Annotated[dict[str, Combatant], Field(max_length=MAX_COMBATANTS)] = {}
    # The removed keep their place in `order`, because conditions may still end there.
    removed: Annotated[dict[str, Combatant], Field(max_length=MAX_EVER_ADDED)] = {}
    order: tuple[str, ...] = ()
    # Reinforcements. They are in neither `combatants` nor `order` until their round, so
    # no rule and no players' output has to leave them out.
    coming: Annotated[dict[str, Combatant], Field(max_length=MAX_COMBATANTS)] = {}
    reserved: frozenset[str] = frozenset()  # labels whose `add` was voided
    round: Annotated[int, Field(ge=0)] = 0
    active: str | None = None  # whose turn it is
    reached: tuple[str, ...] = ()  # whose place has come this round, in that order
    early: frozenset[str] = frozenset()  # who acted ahead of their place this round
    attacks: dict[str, Count] = {}  # the actions that each has spent this round
    last_target: dict[str, str] = {}  # by attacker
    rules: dict[str, str] = {}  # the house rules that were set
    rolls: dict[Side, Rolling] = {}  # whether each side is asked for its rolls
    tended: frozenset[str] = frozenset()  # who is past this round's hurt and mend

    def in_order(self) -> Iterator[Combatant]:
        """Everyone who is in the fight, in turn order, markers included."""
        present = self.combatants
        return (present[label] for label in self.order if label in present)

    def fighters(self) -> Iterator[Combatant]:
        """Everyone in turn order, without the markers."""
        return (who for who in self.in_order() if not who.marker)

    def sides(self) -> list[Side]:
        """The party, the foes, and then any other side in the order of its arrival."""
        everyone = [*(self.combatants | self.removed | self.coming).values()]
        everyone.sort(key=lambda who: who.arrival)
        others = (who.side for who in everyone if not who.marker)
        return list(dict.fromkeys([*SIDES, *others]))

    def anyone(self, label: str) -> Combatant:
        """A combatant by label, whether present, yet to arrive or removed."""
        return (
            self.combatants.get(label) or self.coming.get(label) or self.removed[label]
        )

    def reinforcements(self) -> list[Combatant]:
        """Everyone who is yet to arrive, the soonest first."""
        return sorted(self.coming.values(), key=lambda who: (who.arrives, who.arrival))

    def with_reinforcements(self) -> Self:
        """A view for editing and listing, with `coming` at the end of the order."""
        if not self.coming:
            return self
        coming = {who.label: who for who in self.reinforcements()}
        return self._replace(
            combatants=self.combatants | coming, order=(*self.order, *coming), coming={}
        )

    def holding(self, who: Combatant) -> Self:
        """A copy with `who` added or replaced: in `coming` if `arrives` is set."""
        label = who.label
        if who.arrives:
            return self._replace(
                combatants=without(self.combatants, label),
                order=tuple(other for other in self.order if other != label),
                coming={**self.coming, label: who},
            )
        combatants = {**self.combatants, label: who}
        if label in self.combatants:
            return self._replace(combatants=combatants)
        return self._replace(
            combatants=combatants,
            order=(*self.order, label),
            coming=without(self.coming, label),
        )

    def actions_left(self, label: str) -> int:
        return max(0, self.combatants[label].sheet.actions - self.attacks.get(label, 0))

    def check(self) -> None:
        """Raises ValueError if the parts disagree, as they may in a damaged save."""
        everyone = self.combatants | self.removed
        if (
            len(everyone) != len(self.combatants) + len(self.removed)
            or sorted(self.order) != sorted(everyone)
            or any(label != combatant.label for label, combatant in everyone.items())
            or any(label in everyone for label in self.coming)
            or any(x != who.label or not who.arrives for x, who in self.coming.items())
            or (self.active is not None and self.active not in self.combatants)
        ):
            raise ValueError("the turn order and the combatants disagree")


def without(among: Mapping[str, Combatant], label: str) -> dict[str, Combatant]:
    return {other: who for other, who in among.items() if other != label}


def replaced(old: Mapping[str, object], new: Mapping[str, object]) -> Iterable[str]:
    """The keys of `new` that hold another object than in `old`, or that it lacks."""
    if old is new:
        return ()
    return compress(new, map(is_not, new.values(), map(old.get, new)))
