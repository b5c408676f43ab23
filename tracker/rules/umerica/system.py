"""Umerica as a rule system."""

from collections.abc import Callable, Hashable, Iterator
from typing import TYPE_CHECKING, Any

from tracker.core.commands import Args, Command
from tracker.core.figures import Feat
from tracker.core.modifiers import bonus
from tracker.core.scene import Rule, Scene
from tracker.core.state import Combatant, State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span
from tracker.core.views import Chore, Gear, GearAction, Parsed, Way
from tracker.rules.umerica import (
    health,
    initiative,
    new_sheet,
    tactics,
    upgrades,
    written,
)
from tracker.rules.umerica.armor.numbers import armor_die
from tracker.rules.umerica.attacks import attack, picking, ways
from tracker.rules.umerica.column_names import CHARACTER_COLUMNS, COLUMN_NAMES
from tracker.rules.umerica.commands import COMMANDS
from tracker.rules.umerica.fields import FIELDS
from tracker.rules.umerica.house_rules import HOUSE_RULES, is_classic
from tracker.rules.umerica.presets import EFFECT_KEYS, PRESETS
from tracker.rules.umerica.sheet import UmericaSheet, sheet_of
from tracker.rules.umerica.views import carried, cells, gear, panel
from tracker.rules.umerica.views.glance import at_a_glance
from tracker.rules.umerica.views.reference import REFERENCE

if TYPE_CHECKING:
    from tracker.core.printed.record import Record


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
    attack_params = attack.ATTACK_PARAMS
    attack_answers = attack.ATTACK_ANSWERS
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
    columns = cells.COLUMNS
    burnable = "Luck"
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
        return attack.attack(scene, attacker, target, args)

    def spends_action(
        self, scene: Scene[UmericaSheet], attacker: str, args: Args
    ) -> bool:
        return attack.spends_action(scene, attacker, args)

    def why_no_attack(
        self, scene: Scene[UmericaSheet], attacker: str, args: Args
    ) -> str:
        return attack.why_no_attack(scene, attacker, args)

    def pick_target(
        self, scene: Scene[UmericaSheet], attacker: str, candidates: list[str], how: str
    ) -> Rule[str]:
        return picking.pick_target(scene, attacker, candidates, how)

    def simulated_turn(
        self, scene: Scene[UmericaSheet], who: str, pick_target: Callable[[], str]
    ) -> Iterator[Command]:
        return tactics.simulated_turn(scene, who, pick_target)

    def damage(self, scene: Scene[UmericaSheet], who: str, amount: int) -> Rule[None]:
        return health.damage(scene, who, amount)

    def heal(self, scene: Scene[UmericaSheet], who: str, amount: int) -> Rule[None]:
        return health.heal(scene, who, amount)

    def new_sheet(self, label: str, fields: Args) -> Rule[UmericaSheet]:
        return new_sheet.new_sheet(label, fields)

    def edit_sheet(
        self, scene: Scene[UmericaSheet], who: str, fields: Args
    ) -> Rule[None]:
        return new_sheet.edit_sheet(scene, who, fields)

    def loses_turn(self, scene: Scene[UmericaSheet], who: str) -> Rule[str]:
        yield from ()
        surprised = initiative.is_surprised(scene.state.round, scene.sheet(who))
        return "surprised" if surprised else ""

    def round_ends(self, scene: Scene[UmericaSheet]) -> Rule[None]:
        return health.bleed_out(scene)

    def panel(
        self, state: State, who: Combatant, against: Combatant | None, width: int
    ) -> list[Line]:
        return panel.panel(state, who)

    def headline(self, sheet: UmericaSheet) -> str:
        return f"HP {sheet.hp}/{sheet.max_hp}"

    def cells(self, state: State, sheet: UmericaSheet) -> tuple[Line, ...]:
        return cells.cells(state, sheet)

    def row_cells(self, state: State, who: Combatant) -> tuple[Line, ...]:
        return cells.cells(state, sheet_of(who), ac_effects=bonus(who, "ac"))

    def tags(self, state: State, sheet: UmericaSheet) -> Line:
        return cells.tags(state, sheet)

    def at_a_glance(self, state: State, who: Combatant) -> list[str]:
        return at_a_glance(state, who)

    def public_sheet(self, state: State, sheet: UmericaSheet) -> dict[str, Any]:
        return written.public_sheet(state, sheet)

    def sheet_json(self, state: State, who: Combatant) -> dict[str, Any]:
        return written.public_sheet(state, sheet_of(who), ac_effects=bonus(who, "ac"))

    def form_values(self, sheet: UmericaSheet) -> dict[str, Any]:
        return written.form_values(sheet)

    def gear(self, who: Combatant) -> list[Gear]:
        return gear.gear(who)

    def new_gear(self, who: Combatant) -> tuple[GearAction, ...]:
        return gear.new_gear(who)

    def ways_to_attack(self, sheet: UmericaSheet, weapons: list[Way]) -> list[Way]:
        return ways.ways_to_attack(sheet, weapons)

    def carried(self, sheet: UmericaSheet) -> list[Span]:
        return carried.carried(sheet)

    def chores(self, state: State) -> list[Chore]:
        return carried.chores(state)

    def test_blow(self, who: str, amount: int) -> Command | None:
        return Command("strike", {"targets": [who], "amount": str(amount)})

    def protection(self, state: State, sheet: UmericaSheet) -> tuple[str, Hashable]:
        return "Armor Die", armor_die(state, sheet)

    def written(self, sheet: UmericaSheet) -> dict[str, Any]:
        return written.written(sheet)

    def rested(self, sheet: UmericaSheet) -> UmericaSheet:
        return written.between_fights(sheet)

    def fresh(self, sheet: UmericaSheet) -> dict[str, Any]:
        return written.fresh(sheet)

    def read_record(self, record: "Record", state: State) -> None:
        from tracker.rules.umerica.importers.records import read_record

        read_record(record)

    def upgrade_command(self, version: int, command: Command) -> Command:
        return upgrades.from_version_1(command)

    def read_text(self, text: str, state: State) -> list[Parsed]:
        from tracker.rules.umerica.importers import read_text

        return read_text(text, classic=is_classic(state))
