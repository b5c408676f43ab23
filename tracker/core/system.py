"""`RuleSystem`: the class that a game subclasses.

A game sets `name`, `title` and `sheet_type`, and writes five methods: `initiative`,
`attack`, `damage`, `heal` and `panel`. Everything else has a default. The package names
the class in the `tracker.systems` entry-point group, and `docs/another-game.md` has a
whole example.

The members that decide what happens are inherited from `Game`, in `scene.py`. The
members here say how the game is shown, imported and upgraded.
"""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

from tracker.core.commands import Command, CommandSpec
from tracker.core.common_commands import common_commands, restoring
from tracker.core.errors import BadLine, Refusal
from tracker.core.figures import Feat, Figure
from tracker.core.house_rules import Start
from tracker.core.scene import Game, S
from tracker.core.state import PARTY, Combatant, State
from tracker.core.text import Line, Span, plain
from tracker.core.views import Chore, Column, Gear, GearAction, Parsed, bar

if TYPE_CHECKING:
    from tracker.core.printed.data import DataReader
    from tracker.core.printed.record import Record

# The common commands whose keys no game may take: damage, heal and roll.
_KEPT_KEYS = {"d", "h", "r"}


class RuleSystem(Game[S]):
    """A game, with its sheet class as the type argument: `RuleSystem[PlainSheet]`.

    An instance may serve any number of fights, so it must keep nothing about one.
    """

    # Commands

    # The game's own commands. One with the verb of a common command replaces it.
    own_commands: ClassVar[tuple[CommandSpec, ...]] = ()

    @cached_property
    def commands(self) -> dict[str, CommandSpec]:
        """The common commands and `own_commands`, by verb.

        The game's own verbs and keys win, so a new common command breaks no game.
        """
        taken = {spec.key for spec in self.own_commands} - _KEPT_KEYS
        specs = {
            spec.verb: replace(spec, key="") if spec.key and spec.key in taken else spec
            for spec in common_commands(self)
        }
        specs |= {spec.verb: spec for spec in self.own_commands}
        specs["rest"] = restoring(specs["rest"])
        self._refuse_shared_keys(specs, taken={})
        return specs

    def refuse_clashing_keys(self, screen_keys: Mapping[str, str]) -> None:
        """Raises a `Refusal` if a command has a key that the screen uses.

        The screen calls this with its keys and what they do: `{"n": "next turn"}`.
        """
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

    about: ClassVar[str] = ""  # a line about the game, for the start screen
    # Published games that this one plays, by the name that `--system` takes for each:
    # {"ose": Start("Old-School Essentials", {"crit": "none"})}.
    starts: ClassVar[Mapping[str, Start]] = {}
    health_unit: ClassVar[str] = "hit points"  # what the replay's chart counts
    damage_unit: ClassVar[str] = "damage"  # what the odds count, such as "wounds"
    reference: ClassVar[tuple[str, ...]] = ()  # the rules in brief, for the help
    armor_breaks: ClassVar[bool] = True  # if so, the replay jumps to "broken" facts
    legend: ClassVar[Mapping[str, str]] = {}  # the panel's marks: {"◖": "shield"}

    def health_words(self, sheet: S) -> str:
        """What players are told of a foe's health in place of numbers: "badly hurt"."""
        left, full = sheet.health
        if sheet.status != "ok":
            return sheet.status
        if left >= full:
            return "unhurt"
        return "hurt" if left * 2 > full else "badly hurt"

    # The initiative list

    # The game's columns, each with a title and a width. The first shows health.
    columns: ClassVar[tuple[Column, ...]] = (Column("Health", 13),)

    def row_cells(self, state: State, who: Combatant) -> tuple[Line, ...]:
        """A combatant's row: one cell for each of `columns`.

        The default is a health bar and `5/9`. To show a number as effects change it,
        add `modifiers.bonus(who, "ac")` to the sheet's own.
        """
        left, full = who.sheet.health
        return ((*bar(left, full), Span(f" {left}/{full}")),)

    def tags(self, state: State, sheet: S) -> Line:
        """Short words for the end of a row, one span each, such as `+3 hp`."""
        return ()

    # The sheet

    def sheet_of(self, who: Combatant) -> S:
        """`who.sheet`, typed as this game's sheet. `who` must not be a marker."""
        assert isinstance(who.sheet, self.sheet_type)
        return who.sheet

    # The width of the panels that players get. Raise it if `panel` draws a wide chart.
    panel_width: ClassVar[int] = 30

    @abstractmethod
    def panel(
        self, state: State, who: Combatant, against: Combatant | None, width: int
    ) -> list[Line]:
        """The sheet of `who` as the screen shows it, in lines of at most `width` cells.

        `against` is the other party to the likely attack, or None. Players are shown
        the party's panels too, always with `against` as None. To say which rows may be
        left out of a short panel, pass them through `views.marked_as`.
        """

    def sheet_in_words(self, state: State, who: Combatant) -> list[Line]:
        """The sheet of `who` for `show` in line mode. The default is the panel."""
        return self.panel(state, who, None, RuleSystem.panel_width)

    def headline(self, sheet: S) -> str:
        """Health in a few characters, for titles and reports: `HP 5/9`."""
        return "{}/{}".format(*sheet.health)

    def at_a_glance(self, state: State, who: Combatant) -> list[str]:
        """The phrases that a post lists after a party member's `headline`.

        The default is the row's other cells and tags: `["AC 14", "+3 hp"]`.
        """
        cells = zip(self.columns, map(plain, self.row_cells(state, who)), strict=False)
        _health, *others = cells
        phrases = [
            f"{column.title} {cell}" for column, cell in others if cell.strip(" -–")
        ]
        return phrases + [tag.text for tag in self.tags(state, self.sheet_of(who))]

    def sheet_json(self, state: State, who: Combatant) -> dict[str, Any]:
        """A combatant's `sheet` in JSON output. The default has every field."""
        return who.sheet.model_dump(mode="json")

    def gear(self, who: Combatant) -> list[Gear]:
        """The rows of the gear editor for `who`: weapons, armor and the like."""
        return []

    def new_gear(self, who: Combatant) -> tuple[GearAction, ...]:
        """The gear editor's keys that give `who` something new."""
        return ()

    # Between fights

    def carried(self, sheet: S) -> list[Span]:
        """What a character takes into the next fight, as phrases for the GM to check.

        Health, effects and counters are listed already. Add the rest, such as spent
        Luck.
        """
        return []

    def chores(self, state: State) -> list[Chore]:
        """The jobs that the GM is offered between fights, such as healing the party."""
        return [Chore("heal", "heal", {"targets": PARTY})]

    # The recap

    def armor_left(self, sheet: S) -> int:
        """How much armor is worn, in the game's own steps, for the campaign's chart."""
        return 0

    # The words for the game's own kinds of `Fact`: {"cast": Feat("cast", "a spell")}.
    feats: ClassVar[Mapping[str, Feat]] = {}
    # The facts to add up beside hits and damage. Each gets a column in the recap.
    figures: ClassVar[tuple[Figure, ...]] = ()

    # Files and the library

    # The package whose `starter.toml` holds creatures and gear that come with the game.
    starter_library: ClassVar[str] = ""
    # Starter items that leave a shared short name to the others: in Umerica,
    # `recruit m` is the Mutant and not the Morgue Ghoul.
    rarer_starters: ClassVar[tuple[str, ...]] = ()

    def written(self, sheet: S) -> dict[str, Any]:
        """A sheet as fields for a TOML file, from which `new_sheet` makes it again."""
        return sheet.model_dump(mode="json", exclude_defaults=True)

    def rested(self, sheet: S) -> S:
        """A sheet as it enters the next fight, without what lasted for this one."""
        return sheet

    def fresh(self, sheet: S) -> dict[str, Any]:
        """The fields of an unhurt copy, for the library. Override it to heal wounds."""
        return self.written(self.rested(sheet))

    def is_own_layout(self, text: str) -> bool:
        """Whether `text` goes to `read_text` even if it looks like a spreadsheet."""
        return False

    def read_text(self, text: str, state: State) -> list[Parsed]:
        """Reads combatants from text in the game's layouts, such as stat blocks.

        TOML, spreadsheets and typed sheets are read without this method. Raise
        `BadLine` for text that cannot be read. `tracker.core.printed` has helpers.
        """
        raise BadLine(
            1,
            f"{self.title} reads only TOML files with [[combatant]] tables, "
            "spreadsheets with a column called Name and one for each field, "
            "and sheets typed as a name above lines of FIELD: VALUE",
        )

    # Other headings that a spreadsheet may give a field: {"hp": "hit points, health"}.
    column_names: ClassVar[Mapping[str, str]] = {}
    # Columns that only a player's character fills in. Such a row joins the party.
    character_columns: ClassVar[tuple[str, ...]] = ()

    def read_record(self, record: "Record", state: State) -> None:
        """Reads the cells of a spreadsheet's row that are not simply one of `fields`.

        An example is a cell that lists several attacks. Put what is read into `record`.
        """

    def data_reader(self) -> "type[DataReader] | None":
        """Returns the class that maps other tools' JSON and YAML to records.

        Without one, each key is read as a spreadsheet's column, but JSON goes to
        `read_text` if the game has written that.
        """
        return None

    # Stored fights

    # Raise it when a field or an argument is renamed, or its default changes. Every
    # entry is stored with the version that wrote it, and is upgraded as it is read.
    version: ClassVar[int] = 1

    def upgrade(self, version: int, fields: dict[str, Any]) -> dict[str, Any]:
        """Turns sheet fields that `version` stored into those of `version + 1`.

        `fields` is a whole sheet, or only the fields of one `Changed` event, so any key
        may be missing.
        """
        return fields

    def upgrade_command(self, version: int, command: Command) -> Command:
        """Turns a command that `version` stored into that of `version + 1`.

        A correction runs stored commands again, and is refused if one of them has an
        argument that its spec no longer declares.
        """
        return command
