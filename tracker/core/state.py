"""The state of a fight: immutable, and changed only by events."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import Field, SerializeAsAny, ValidationInfo, model_validator

from tracker.core.limits import MAX_COMBATANTS, MAX_EVER_ADDED, MAX_ITEMS, MAX_NAME
from tracker.core.values import Count, Frozen, Name, Number, Prose

ShortText = Annotated[str, Field(max_length=MAX_NAME)]
# Any word. Every side but the party is secret from the players.
Side = ShortText
Status = Literal["ok", "dying", "dead", "out"]
Rolling = Literal["ask", "auto"]
EffectValue = bool | Number | Prose

PARTY = "party"
FOES = "foes"
FLEEING = "fleeing"
SIDES: tuple[Side, ...] = (PARTY, FOES)  # those that every fight has


class Sheet(Frozen):
    """A combatant's numbers. Each rule system has its own subclass."""

    @property
    def status(self) -> Status:
        raise NotImplementedError

    @property
    def health(self) -> tuple[int, int]:
        """How much punishment is left to take, and how much when unhurt."""
        raise NotImplementedError

    @property
    def inability(self) -> str:
        """Why someone whose status is "ok" can take no actions, such as "fainted"."""
        return ""

    @property
    def weapon_names(self) -> list[str]:
        return []

    def weapon_for_action(self, taken: int) -> str:
        """The name of the one that is used unless told, after so many actions."""
        return next(iter(self.weapon_names), "")

    @property
    def actions(self) -> int:
        """Attacks in one turn."""
        return 1

    @property
    def tie_break(self) -> tuple[int, ...]:
        """Among equal initiatives the higher goes first."""
        return ()


class NoSheet(Sheet):
    """What a marker has instead of a sheet. It is never handed to a game."""

    @property
    def status(self) -> Status:
        return "ok"

    @property
    def health(self) -> tuple[int, int]:
        return 1, 1


class Condition(Frozen):
    """Lasts until cleared, or until the anchor's place comes in round `ends`.

    One with `numbers` is an effect.
    """

    name: Name
    anchor: str = ""
    ends: Annotated[int, Field(ge=0)] = 0
    at_end: bool = False
    numbers: Annotated[
        tuple[tuple[Name, EffectValue], ...], Field(max_length=MAX_ITEMS)
    ] = ()
    hidden: bool = False
    by_player: bool = False  # so that player may replace it
    # The last round in which it hurts or mends, however the order changes, or 0.
    acts_until: Annotated[int, Field(ge=0)] = 0

    def get(self, key: str) -> EffectValue | None:
        for name, value in self.numbers:
            if name == key:
                return value
        return None


class Counter(Frozen):
    name: Name
    value: Count = 0
    max: Count | None = None

    def __str__(self) -> str:
        limit = "" if self.max is None else f"/{self.max}"
        return f"{self.name} {self.value}{limit}"


class Combatant(Frozen):
    label: Name
    name: Name
    sheet: SerializeAsAny[Sheet]
    side: Side = FOES
    group: ShortText = ""
    arrival: Count = 0
    initiative: Number | None = None
    # The number was taken from someone else, as by `delay`, so it may be a secret.
    initiative_borrowed: bool = False
    hidden: bool = False
    rolls: Rolling | None = None
    conditions: Annotated[tuple[Condition, ...], Field(max_length=MAX_ITEMS)] = ()
    notes: Annotated[tuple[Prose, ...], Field(max_length=MAX_ITEMS)] = ()
    counters: Annotated[tuple[Counter, ...], Field(max_length=MAX_ITEMS)] = ()
    # The name that numbered copies share, or "".
    # It has no default, so that it is always saved: only format 1 leaves it out.
    copy_of: ShortText
    marker: bool = False  # a lair or a countdown: no side and no sheet
    player: ShortText = ""

    @model_validator(mode="before")
    @classmethod
    def _read_stored(cls, given: Any, info: ValidationInfo) -> Any:
        """The function in the context knows the game, and reads a stored sheet."""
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
        return self.sheet.status in ("dead", "out")

    @property
    def short_name(self) -> str:
        """What the table calls them: a numbered copy goes by its label."""
        return self.label if self.copy_of else self.name

    @property
    def kind(self) -> str:
        """The name without a copy's number."""
        return self.copy_of or self.name

    @property
    def ink(self) -> str:
        """The theme's role for their name."""
        if self.marker:
            return "accent"
        return PARTY if self.side == PARTY else FOES

    @property
    def skipped(self) -> bool:
        """Whether an effect, or the sheet's `inability`, takes their actions away."""
        if self.sheet.inability:
            return True
        return any(condition.get("skip") for condition in self.conditions)

    @property
    def has_fled(self) -> bool:
        """Whether they are on their feet and `fleeing`, with no round set for its end.

        The name alone decides, since players do not see the numbers of a foe's effect.
        """
        return self.status == "ok" and any(
            held.name.casefold() == FLEEING and not held.anchor
            for held in self.conditions
        )

    @property
    def block(self) -> tuple[str, str, int | None]:
        """Equal for those who sit together in the order."""
        if self.group:
            return self.group.casefold(), self.side, self.initiative
        return self.label, "", None

    def as_players_see(self) -> Self:
        """Without hidden conditions, and without any counters but the party's."""
        return self.but(
            conditions=tuple(held for held in self.conditions if not held.hidden),
            counters=self.counters if self.side == PARTY else (),
        )


class State(Frozen):
    combatants: Annotated[dict[str, Combatant], Field(max_length=MAX_COMBATANTS)] = {}
    # The removed keep their place in `order`, because conditions may still end there.
    removed: Annotated[dict[str, Combatant], Field(max_length=MAX_EVER_ADDED)] = {}
    order: tuple[str, ...] = ()
    reserved: frozenset[str] = frozenset()
    round: Annotated[int, Field(ge=0)] = 0
    active: str | None = None
    reached: tuple[str, ...] = ()  # whose place has come this round, in that order
    early: frozenset[str] = frozenset()  # who acted ahead of their place this round
    attacks: dict[str, Count] = {}  # made this round
    last_target: dict[str, str] = {}
    rules: dict[str, str] = {}
    rolls: dict[Side, Rolling] = {}
    tended: frozenset[str] = frozenset()  # who is past this round's hurt and mend

    def in_order(self) -> Iterator[Combatant]:
        present = self.combatants
        return (present[label] for label in self.order if label in present)

    def fighters(self) -> Iterator[Combatant]:
        """Everyone in order, less the markers."""
        return (who for who in self.in_order() if not who.marker)

    def sides(self) -> list[Side]:
        """The party, the foes, and then any other side in the order of its arrival."""
        everyone = [*self.combatants.values(), *self.removed.values()]
        everyone.sort(key=lambda who: who.arrival)
        others = (who.side for who in everyone if not who.marker)
        return list(dict.fromkeys([*SIDES, *others]))

    def anyone(self, label: str) -> Combatant:
        return self.combatants.get(label) or self.removed[label]

    def actions_left(self, label: str) -> int:
        return max(0, self.combatants[label].sheet.actions - self.attacks.get(label, 0))

    def check(self) -> None:
        """Raises ValueError if the parts disagree, as in a stranger's save they may."""
        everyone = self.combatants | self.removed
        if (
            len(everyone) != len(self.combatants) + len(self.removed)
            or sorted(self.order) != sorted(everyone)
            or any(label != combatant.label for label, combatant in everyone.items())
            or (self.active is not None and self.active not in self.combatants)
        ):
            raise ValueError("the turn order and the combatants disagree")
