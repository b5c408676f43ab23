"""JOINED: say what this module is."""

from collections.abc import Callable, Hashable, Iterator
from typing import TYPE_CHECKING, Any

from tracker.core.commands import Args, Command
from tracker.core.figures import ARMOR_FIGURES, Feat
from tracker.core.modifiers import bonus
from tracker.core.scene import Rule, Scene
from tracker.core.state import Combatant, State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span
from tracker.core.views import Chore, Gear, GearAction, Parsed, Way
from tracker.rules.umerica import health, initiative, tactics
from tracker.rules.umerica.armor import armor_die
from tracker.rules.umerica.attack import (
    ATTACK_ANSWERS,
    ATTACK_PARAMS,
    attack,
    spends_action,
    why_no_attack,
)
from tracker.rules.umerica.column_names import CHARACTER_COLUMNS, COLUMN_NAMES
from tracker.rules.umerica.commands import COMMANDS
from tracker.rules.umerica.house_rules import HOUSE_RULES, is_classic
from tracker.rules.umerica.panel import gear, new_gear, panel
from tracker.rules.umerica.params import labels_in
from tracker.rules.umerica.presets import EFFECT_KEYS, PRESETS
from tracker.rules.umerica.sheet import UmericaSheet, sheet_of
from tracker.rules.umerica.sheet_fields import (
    FIELDS,
    between_fights,
    edit_sheet,
    form_values,
    fresh,
    new_sheet,
    public_sheet,
    written,
)
from tracker.rules.umerica.summaries import (
    COLUMNS,
    REFERENCE,
    at_a_glance,
    carried,
    cells,
    chores,
    tags,
)
from tracker.rules.umerica.tactics import pick_target, ways_to_attack

if TYPE_CHECKING:
    from tracker.core.printed.record import Record


# JOINED rules.umerica.upgrades: Commands that version 1 stored, made to resolve as they
# did then.


def from_version_1(command: Command) -> Command:
    args = command.args
    if command.verb == "body":
        return command._replace(args=args | {"groggy": False})
    if command.verb in ("loot", "repair") and "who" in args:
        return command._replace(args=args | {"who": labels_in(args["who"])})
    return command


# JOINED rules.umerica.system: Umerica as a rule system.


class Umerica(RuleSystem[UmericaSheet]):
    name = "umerica"
    title = "Umerica"
    sheet_type = UmericaSheet
    version = 2
    fields = FIELDS
    field_answers = {"hp": "hit points, when they are dice"}
    per_copy = ("hp",)
    column_names = COLUMN_NAMES
    character_columns = CHARACTER_COLUMNS
    attack_params = ATTACK_PARAMS
    attack_answers = ATTACK_ANSWERS
    own_commands = COMMANDS
    house_rules = HOUSE_RULES
    usual_conditions = (
        "blinded",
        "burning",
        "charging",
        "deafened",
        "entangled",
        "fleeing",
        "frightened",
        "grappled",
        "helpless",
        "irradiated",
        "paralyzed",
        "poisoned",
        "prone",
        "sleeping",
        "stunned",
    )
    effect_keys = EFFECT_KEYS
    presets = PRESETS
    scales_damage = True
    picks_targets = True
    columns = COLUMNS
    burnable = "Luck"
    figures = ARMOR_FIGURES
    feats = {"cast": Feat(verb="cast", unnamed="a spell")}
    starter_library = "tracker.rules.umerica"
    simulated = tactics.SIMULATED
    unsimulated = tactics.UNSIMULATED
    reference = REFERENCE

    def initiative(self, scene: Scene[UmericaSheet], labels: list[str]) -> Rule[int]:
        return initiative.initiative(scene, labels)

    def attack(
        self, scene: Scene[UmericaSheet], attacker: str, target: str, args: Args
    ) -> Rule[None]:
        return attack(scene, attacker, target, args)

    def spends_action(
        self, scene: Scene[UmericaSheet], attacker: str, args: Args
    ) -> bool:
        return spends_action(scene, attacker, args)

    def why_no_attack(
        self, scene: Scene[UmericaSheet], attacker: str, args: Args
    ) -> str:
        return why_no_attack(scene, attacker, args)

    def pick_target(
        self, scene: Scene[UmericaSheet], attacker: str, candidates: list[str], how: str
    ) -> Rule[str]:
        return pick_target(scene, attacker, candidates, how)

    def simulated_turn(
        self, scene: Scene[UmericaSheet], who: str, pick_target: Callable[[], str]
    ) -> Iterator[Command]:
        return tactics.simulated_turn(scene, who, pick_target)

    def damage(self, scene: Scene[UmericaSheet], who: str, amount: int) -> Rule[None]:
        return health.damage(scene, who, amount)

    def heal(self, scene: Scene[UmericaSheet], who: str, amount: int) -> Rule[None]:
        return health.heal(scene, who, amount)

    def new_sheet(self, label: str, fields: Args) -> Rule[UmericaSheet]:
        return new_sheet(label, fields)

    def edit_sheet(
        self, scene: Scene[UmericaSheet], who: str, fields: Args
    ) -> Rule[None]:
        return edit_sheet(scene, who, fields)

    def loses_turn(self, scene: Scene[UmericaSheet], who: str) -> Rule[str]:
        yield from ()
        surprised = initiative.is_surprised(scene.state.round, scene.sheet(who))
        return "surprised" if surprised else ""

    def round_ends(self, scene: Scene[UmericaSheet]) -> Rule[None]:
        return health.bleed_out(scene)

    def panel(
        self, state: State, who: Combatant, against: Combatant | None, width: int
    ) -> list[Line]:
        return panel(state, who)

    def headline(self, sheet: UmericaSheet) -> str:
        return f"HP {sheet.hp}/{sheet.max_hp}"

    def row_cells(self, state: State, who: Combatant) -> tuple[Line, ...]:
        return cells(state, sheet_of(who), ac_effects=bonus(who, "ac"))

    def tags(self, state: State, sheet: UmericaSheet) -> Line:
        return tags(state, sheet)

    def at_a_glance(self, state: State, who: Combatant) -> list[str]:
        return at_a_glance(state, who)

    def sheet_json(self, state: State, who: Combatant) -> dict[str, Any]:
        return public_sheet(state, sheet_of(who), ac_effects=bonus(who, "ac"))

    def form_values(self, sheet: UmericaSheet) -> dict[str, Any]:
        return form_values(sheet)

    def gear(self, who: Combatant) -> list[Gear]:
        return gear(who)

    def new_gear(self, who: Combatant) -> tuple[GearAction, ...]:
        return new_gear(who)

    def ways_to_attack(self, sheet: UmericaSheet, weapons: list[Way]) -> list[Way]:
        return ways_to_attack(sheet, weapons)

    def carried(self, sheet: UmericaSheet) -> list[Span]:
        return carried(sheet)

    def chores(self, state: State) -> list[Chore]:
        return chores(state)

    def test_blow(self, who: str, amount: int) -> Command | None:
        return Command("strike", {"targets": [who], "amount": str(amount)})

    def protection(self, state: State, sheet: UmericaSheet) -> tuple[str, Hashable]:
        return "Armor Die", armor_die(state, sheet)

    def written(self, sheet: UmericaSheet) -> dict[str, Any]:
        return written(sheet)

    def rested(self, sheet: UmericaSheet) -> UmericaSheet:
        return between_fights(sheet)

    def fresh(self, sheet: UmericaSheet) -> dict[str, Any]:
        return fresh(sheet)

    def read_record(self, record: "Record", state: State) -> None:
        from tracker.rules.umerica.importers.records import read_record

        read_record(record)

    def upgrade_command(self, version: int, command: Command) -> Command:
        return from_version_1(command)

    def read_text(self, text: str, state: State) -> list[Parsed]:
        from tracker.rules.umerica.importers import read_text

        return read_text(text, classic=is_classic(state))
