"""What a game provides.

Subclass `RuleSystem` and name it in the `tracker.systems` entry-point group. Its rules
are the members of `Game`, in `scene.py`; the rest is here, by job.
"""

from abc import abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from tracker.core.commands import Command, CommandSpec
from tracker.core.common_commands import common_commands
from tracker.core.errors import BadLine, Refusal
from tracker.core.figures import Feat, Figure
from tracker.core.scene import Game, S
from tracker.core.state import PARTY, Combatant, State
from tracker.core.text import Line, Span, plain
from tracker.core.views import Chore, Column, Gear, GearAction, Parsed, bar

if TYPE_CHECKING:
    from tracker.core.printed.record import Record


class RuleSystem(Game[S]):
    # Commands

    own_commands: ClassVar[tuple[CommandSpec, ...]] = ()

    @cached_property
    def commands(self) -> dict[str, CommandSpec]:
        """One of the game's own takes the place of a common one of the same verb."""
        specs = {spec.verb: spec for spec in common_commands(self)}
        specs |= {spec.verb: spec for spec in self.own_commands}
        self._refuse_shared_keys(specs, taken={})
        return specs

    def refuse_clashing_keys(self, screen_keys: Mapping[str, str]) -> None:
        """`screen_keys` says what each key that the screen keeps for itself does."""
        self._refuse_shared_keys(self.commands, taken=dict(screen_keys))

    def _refuse_shared_keys(
        self, specs: Mapping[str, CommandSpec], taken: dict[str, str]
    ) -> None:
        for spec in specs.values():
            if spec.key in taken:
                raise Refusal(
                    f"{self.title} gives {spec.verb} the key {spec.key}, which is "
                    f"taken by {taken[spec.key]}: the game must choose another"
                )
            if spec.key:
                taken[spec.key] = spec.verb

    # Words

    # Other games that this one serves: each title, with what a GM might type for it.
    serves: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    health_unit: ClassVar[str] = "hit points"
    damage_unit: ClassVar[str] = "damage"
    reference: ClassVar[tuple[str, ...]] = ()  # paragraphs for the help screen

    def health_words(self, sheet: S) -> str:
        """All that players learn of a foe."""
        left, full = sheet.health
        if sheet.status != "ok":
            return sheet.status
        if left >= full:
            return "unhurt"
        return "hurt" if left * 2 > full else "badly hurt"

    # The initiative list

    columns: ClassVar[tuple[Column, ...]] = (Column("Health", 13),)

    def row_cells(self, state: State, who: Combatant) -> tuple[Line, ...]:
        """One cell for each of `columns`. The first shows health."""
        left, full = who.sheet.health
        return ((*bar(left, full), Span(f" {left}/{full}")),)

    def tags(self, state: State, sheet: S) -> Line:
        """Words for the end of a row."""
        return ()

    # The sheet

    def sheet_of(self, who: Combatant) -> S:
        assert isinstance(who.sheet, self.sheet_type)
        return who.sheet

    @abstractmethod
    def panel(
        self, state: State, who: Combatant, against: Combatant | None, width: int
    ) -> list[Line]:
        """The live sheet of `who`. Players see the party's, without `against`."""

    def headline(self, sheet: S) -> str:
        return "{}/{}".format(*sheet.health)

    def at_a_glance(self, state: State, who: Combatant) -> list[str]:
        """What a post says of a party member beside the `headline`, in plain words."""
        cells = zip(self.columns, map(plain, self.row_cells(state, who)), strict=False)
        _health, *others = cells
        phrases = [
            f"{column.title} {cell}" for column, cell in others if cell.strip(" -–")
        ]
        return phrases + [tag.text for tag in self.tags(state, self.sheet_of(who))]

    def sheet_json(self, state: State, who: Combatant) -> dict[str, Any]:
        """The `sheet` of the JSON output."""
        return who.sheet.model_dump(mode="json")

    def gear(self, who: Combatant) -> list[Gear]:
        return []

    def new_gear(self, who: Combatant) -> tuple[GearAction, ...]:
        return ()

    # Between fights

    def carried(self, sheet: S) -> list[Span]:
        """What goes on with them besides health, effects and counters."""
        return []

    def chores(self, state: State) -> list[Chore]:
        """What the GM is offered before the next fight."""
        return [Chore("heal", "heal", {"targets": PARTY})]

    # The recap

    feats: ClassVar[Mapping[str, Feat]] = {}  # by the kind of `Fact`
    figures: ClassVar[tuple[Figure, ...]] = ()

    # Files and the library

    starter_library: ClassVar[str] = ""  # a package that holds a `starter.toml`

    def written(self, sheet: S) -> dict[str, Any]:
        """The fields from which `new_sheet` makes this sheet again."""
        return sheet.model_dump(mode="json", exclude_defaults=True)

    def rested(self, sheet: S) -> S:
        """The sheet as it enters another fight, without what lasts only for this."""
        return sheet

    def fresh(self, sheet: S) -> dict[str, Any]:
        """The fields of an unhurt copy, for the library."""
        return self.written(self.rested(sheet))

    def is_own_layout(self, text: str) -> bool:
        """Whether it is for `read_text` even if it holds what looks like a table."""
        return False

    def read_text(self, text: str, state: State) -> list[Parsed]:
        """Combatants in this game's published layouts. It refuses with a `BadLine`."""
        raise BadLine(
            1,
            f"{self.title} reads only TOML files with [[combatant]] tables, "
            "spreadsheets with a column called Name and one for each field, "
            "and sheets typed as a name above lines of FIELD: VALUE",
        )

    # For each field or other key, what else a column may call it, with commas between.
    column_names: ClassVar[Mapping[str, str]] = {}
    # The keys that only a character has a value for: such a row joins the party.
    character_columns: ClassVar[tuple[str, ...]] = ()

    def read_record(self, record: "Record", state: State) -> None:
        """Takes the cells of a spreadsheet's row that need more than `fields` say."""

    # Stored fights

    version: ClassVar[int] = 1

    def upgrade(self, version: int, fields: dict[str, Any]) -> dict[str, Any]:
        """Turns some or all of a sheet stored by `version` into the next version's."""
        return fields

    def upgrade_command(self, version: int, command: Command) -> Command:
        """Turns a command stored by `version` into the next version's.

        A correction runs stored commands again, and is refused if one of them has an
        argument that its spec lacks.
        """
        return command
