"""What a game provides. Subclass `RuleSystem` and name it in the `tracker.systems` entry-point group."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple

from tracker.core.commands import Args, Command, CommandSpec, Param
from tracker.core.errors import Refusal
from tracker.core.events import Changed
from tracker.core.scene import Rule, S, Scene
from tracker.core.state import Combatant, State
from tracker.core.text import Line, Span
from tracker.core.views import Column, Gear, GearAction, Parsed, bar


class HouseRule(NamedTuple):
    help: str
    values: tuple[str, ...]  # the default comes first

    def value(self, chosen: str | None) -> str:
        return chosen if chosen in self.values else self.values[0]


class RuleSystem(ABC, Generic[S]):
    name: ClassVar[str]
    title: ClassVar[str]
    sheet_type: type[S]
    version: ClassVar[int] = 1

    fields: ClassVar[tuple[Param, ...]] = ()  # of `add` and `set`, the most used first
    field_answers: ClassVar[Mapping[str, str]] = {}
    per_copy: ClassVar[
        tuple[str, ...]
    ] = ()  # fields that a file may list once for each copy
    initiative_answers: ClassVar[Mapping[str, str]] = {"init": "the initiative roll"}
    attack_params: ClassVar[tuple[Param, ...]] = ()
    attack_answers: ClassVar[Mapping[str, str]] = {}
    own_commands: ClassVar[tuple[CommandSpec, ...]] = ()
    house_rules: ClassVar[Mapping[str, HouseRule]] = {}
    usual_conditions: ClassVar[tuple[str, ...]] = (
        "blinded",
        "entangled",
        "fleeing",
        "prone",
        "stunned",
    )
    columns: ClassVar[tuple[Column, ...]] = (Column("Health", 13),)
    burnable: ClassVar[str] = "points"  # what an `Amount` with an offer spends
    health_unit: ClassVar[str] = "hit points"
    damage_unit: ClassVar[str] = "damage"
    reference: ClassVar[tuple[str, ...]] = ()  # paragraphs for the help screen
    starter_library: ClassVar[str] = ""  # a package that holds a `starter.toml`
    unsimulated: ClassVar[str] = ""  # what the simulator leaves out of this game

    @cached_property
    def commands(self) -> dict[str, CommandSpec]:
        from tracker.core.verbs import common_commands

        return {
            spec.verb: spec for spec in (*common_commands(self), *self.own_commands)
        }

    def house_rule(self, state: State, key: str) -> str:
        return self.house_rules[key].value(state.rules.get(key))

    # Rules

    @abstractmethod
    def initiative(self, scene: Scene[S], labels: list[str]) -> Rule[int]:
        """One initiative for all of `labels`."""

    @abstractmethod
    def attack(
        self, scene: Scene[S], attacker: str, target: str, args: Args
    ) -> Rule[None]:
        """One attack. Yield a `Fact` for the hit, the damage and a fall: the odds and the recap count them."""

    @abstractmethod
    def damage(self, scene: Scene[S], who: str, amount: int) -> Rule[None]: ...

    @abstractmethod
    def heal(self, scene: Scene[S], who: str, amount: int) -> Rule[None]: ...

    def new_sheet(self, label: str, fields: Args) -> Rule[S]:
        """A sheet from the fields of `add` or of a TOML table."""
        yield from ()
        return self.sheet_type.model_validate(fields)

    def edit_sheet(self, scene: Scene[S], who: str, fields: Args) -> Rule[None]:
        yield Changed(who=who, fields=dict(fields))

    def loses_turn(self, scene: Scene[S], who: str) -> Rule[str]:
        """Why someone who is standing must be passed over, or nothing. It must not hold for ever."""
        yield from ()
        return ""

    def round_ends(self, scene: Scene[S]) -> Rule[None]:
        yield from ()

    def round_begins(self, scene: Scene[S]) -> Rule[None]:
        yield from ()

    # Views

    @abstractmethod
    def panel(
        self, state: State, who: Combatant, against: Combatant | None, width: int
    ) -> list[Line]:
        """The live sheet of `who`. Players see it for their own side, with `against` left out."""

    def headline(self, sheet: S) -> str:
        return "{}/{}".format(*sheet.health)

    def cells(self, state: State, sheet: S) -> tuple[Line, ...]:
        """One cell for each of `columns`. The first shows health."""
        return ((*bar(*sheet.health), Span(" {}/{}".format(*sheet.health))),)

    def tags(self, state: State, sheet: S) -> Line:
        """Words for the end of a row of the initiative list."""
        return ()

    def health_words(self, sheet: S) -> str:
        """All that players learn of a foe."""
        left, full = sheet.health
        if sheet.status != "ok":
            return sheet.status
        return "unhurt" if left >= full else "hurt" if left * 2 > full else "badly hurt"

    def public_sheet(self, state: State, sheet: S) -> dict[str, Any]:
        """The `sheet` of the JSON output."""
        return sheet.model_dump(mode="json")

    def form_values(self, sheet: S) -> dict[str, Any]:
        """The present value of each of `fields`."""
        return {param.name: getattr(sheet, param.name, None) for param in self.fields}

    def gear(self, who: Combatant) -> list[Gear]:
        return []

    def new_gear(self, who: Combatant) -> tuple[GearAction, ...]:
        return ()

    def test_blow(self, who: str, amount: int) -> Command | None:
        """An ordinary hit for `amount` that has yet to meet the armor, if this game's armor soaks and wears."""
        return None

    def protection(self, state: State, sheet: S) -> tuple[str, Hashable]:
        """What wears down under `test_blow`: its name and its present value."""
        return "armor", None

    # Files

    def written(self, sheet: S) -> dict[str, Any]:
        """The fields from which `new_sheet` makes this sheet again."""
        return sheet.model_dump(mode="json", exclude_defaults=True)

    def rested(self, sheet: S) -> S:
        """The sheet as it enters another fight, without what only lasts for this one."""
        return sheet

    def fresh(self, sheet: S) -> dict[str, Any]:
        """The fields of an unhurt copy, for the library."""
        return self.written(self.rested(sheet))

    def read_text(self, text: str, state: State) -> list[Parsed]:
        """Combatants in this game's published layouts. A refusal starts with `line N: `."""
        raise Refusal(
            f"line 1: {self.title} reads only TOML files with [[combatant]] tables"
        )

    def upgrade(self, version: int, fields: dict[str, Any]) -> dict[str, Any]:
        """Turns some or all fields of a sheet stored by `version` into those of `version + 1`."""
        return fields

    def upgrade_command(self, version: int, command: Command) -> Command:
        """Turns a command stored by `version` into one of `version + 1`.

        A correction runs stored commands again. It is refused if one of them has
        an argument that its spec lacks.
        """
        return command
