"""The state of a fight: immutable, and changed only by events."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import Field, SerializeAsAny, ValidationInfo, field_validator

from tracker.core.errors import MAX_COMBATANTS, MAX_EVER_ADDED, MAX_ITEMS
from tracker.core.values import Count, Frozen, Name, Number, Prose

Side = Literal["party", "foes"]
Status = Literal["ok", "dying", "dead", "out"]
Rolling = Literal["ask", "auto"]
SIDES: tuple[Side, ...] = ("party", "foes")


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
    def weapon_names(self) -> list[str]:
        return []

    @property
    def actions(self) -> int:
        """Attacks in one turn."""
        return 1

    @property
    def tie_break(self) -> tuple[int, ...]:
        """Among equal initiatives the higher goes first."""
        return ()


class Condition(Frozen):
    """Lasts until cleared, or until the anchor's place comes in round `ends`."""

    name: Name
    anchor: str = ""
    ends: Annotated[int, Field(ge=0)] = 0
    at_end: bool = False


class Combatant(Frozen):
    label: Name
    name: Name
    sheet: SerializeAsAny[Sheet]
    side: Side = "foes"
    group: Annotated[str, Field(max_length=80)] = ""
    arrival: Count = 0
    initiative: Number | None = None
    hidden: bool = False
    rolls: Rolling | None = None
    conditions: Annotated[tuple[Condition, ...], Field(max_length=MAX_ITEMS)] = ()
    notes: Annotated[tuple[Prose, ...], Field(max_length=MAX_ITEMS)] = ()

    @field_validator("sheet", mode="before")
    @classmethod
    def _read_sheet(cls, value: Any, info: ValidationInfo) -> Any:
        """Stored sheets are read by the function in the context, which knows the rule system."""
        return (
            info.context(value) if info.context and isinstance(value, dict) else value
        )

    @property
    def status(self) -> Status:
        return self.sheet.status

    @property
    def beyond_reach(self) -> bool:
        return self.sheet.status in ("dead", "out")

    @property
    def short_name(self) -> str:
        """What the table calls them: a numbered copy goes by its label."""
        number = self.name.rpartition(" ")[2]
        numbered = (
            number != self.name and number.isdigit() and self.label.endswith(number)
        )
        return self.label if numbered else self.name

    @property
    def block(self) -> tuple[str, str, int | None]:
        """Equal for those who sit together in the order."""
        return (
            (self.group.casefold(), self.side, self.initiative)
            if self.group
            else (self.label, "", None)
        )


class State(Frozen):
    combatants: Annotated[dict[str, Combatant], Field(max_length=MAX_COMBATANTS)] = {}
    # The removed keep their place in `order`, because conditions may still end there.
    removed: Annotated[dict[str, Combatant], Field(max_length=MAX_EVER_ADDED)] = {}
    order: tuple[str, ...] = ()
    reserved: frozenset[str] = frozenset()
    round: Annotated[int, Field(ge=0)] = 0
    active: str | None = None
    # This round: whose place has come, in that order; who acted ahead of their place; attacks made.
    reached: tuple[str, ...] = ()
    early: frozenset[str] = frozenset()
    attacks: dict[str, Count] = {}
    last_target: dict[str, str] = {}
    rules: dict[str, str] = {}
    rolls: dict[Side, Rolling] = {}

    def in_order(self) -> Iterator[Combatant]:
        present = self.combatants
        return (present[label] for label in self.order if label in present)

    def anyone(self, label: str) -> Combatant:
        return self.combatants.get(label) or self.removed[label]

    def actions_left(self, label: str) -> int:
        return max(0, self.combatants[label].sheet.actions - self.attacks.get(label, 0))

    def check(self) -> None:
        """Raises ValueError unless the parts agree, as those of a stranger's save might not."""
        everyone = self.combatants | self.removed
        if (
            len(everyone) != len(self.combatants) + len(self.removed)
            or sorted(self.order) != sorted(everyone)
            or any(label != combatant.label for label, combatant in everyone.items())
            or (self.active is not None and self.active not in self.combatants)
        ):
            raise ValueError("the turn order and the combatants disagree")
