"""The plain game as a `RuleSystem`, with its usual effects."""

from typing import TYPE_CHECKING, Any

from tracker.core.commands import Args, Param
from tracker.core.effect_keys import AC, ATTACK, DAMAGE, SAVES
from tracker.core.figures import Figure
from tracker.core.hit_points import HP_ANSWER, hit_points_of_a_copy, regain, take_damage
from tracker.core.house_rules import HouseRule
from tracker.core.initiative import Quickness, roll_initiative
from tracker.core.items import WEAPON_COMMANDS
from tracker.core.routines import pick_at_random, pick_param
from tracker.core.scene import Preset, Rule, Scene
from tracker.core.state import Combatant, State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span, line
from tracker.core.views import Gear, GearAction, Parsed
from tracker.rules.plain import views
from tracker.rules.plain.advantage import ADV, D20_PARAMS, DIS
from tracker.rules.plain.attack import ATTACK_ANSWERS, STRIKE, attack
from tracker.rules.plain.saves import SAVE
from tracker.rules.plain.sheet import (
    FIELDS,
    ROUTINE,
    WEAPON,
    PlainSheet,
    armor_class,
    edit_sheet,
    new_sheet,
)

if TYPE_CHECKING:
    from tracker.core.printed.record import Record


EFFECT_KEYS = (
    ATTACK,
    DAMAGE,
    AC,
    SAVES,
    Param(
        "roll",
        "adv or dis on the bearer's attacks",
        choices=(ADV, DIS),
        label="Attacks with",
    ),
    Param(
        "against",
        "adv or dis on attacks on the bearer",
        choices=(ADV, DIS),
        label="Attacked with",
    ),
)

_HAMPERED: Preset = {"roll": DIS}
_EXPOSED: Preset = {"roll": DIS, "against": ADV}
_HELPLESS: Preset = {"skip": True, "against": ADV}
PRESETS: dict[str, Preset] = {
    "prone": _EXPOSED,
    "poisoned": _HAMPERED,
    "frightened": _HAMPERED,
    "restrained": _EXPOSED,
    "blinded": _EXPOSED,
    "stunned": _HELPLESS,
    "paralyzed": _HELPLESS,
    "unconscious": _HELPLESS,
    "incapacitated": {"skip": True},
    "invisible": {"roll": ADV, "against": DIS},
    "dodging": {"against": DIS, "rounds": 1},
    "reckless": {"roll": ADV, "against": ADV, "rounds": 1},
    "raging": {"damage": 2, "takes": "half", "from": "bludgeoning,piercing,slashing"},
    "cover": {"ac": 2},
    "burning": {"hurt": "1d4", "type": "fire"},
    "fleeing": {"skip": True},
}
LABELS = ("charmed", "concentrating", "deafened", "deprived", "grappled")


class Plain(RuleSystem[PlainSheet]):
    name = "plain"
    title = "Plain"
    version = 2
    serves = {
        "D&D": ("dnd", "ad&d", "dungeons", "5e", "5.5", "5th", "fifth", "d20"),
        "Old-School Essentials": ("ose", "osr", "old school", "b/x"),
        "Cairn": (),
    }
    sheet_type = PlainSheet
    fields = FIELDS
    field_answers = HP_ANSWER
    per_copy = ("hp",)
    column_names = {
        "armor": "damage reduction, dr",
        "attacks": "number of attacks, no of attacks, attacks per round, # attacks",
        "weapon_type": "damage type",
        "dex": "dexterity",
        "str": "strength",
        "wil": "willpower",
        "hd": "hit dice",
        "class": "",
        "thac0": "thaco",
    }
    attack_params = (*D20_PARAMS, pick_param())
    attack_answers = ATTACK_ANSWERS
    scales_damage = True
    own_commands = (STRIKE, SAVE, WEAPON, ROUTINE, *WEAPON_COMMANDS)
    house_rules = {
        "init_die": HouseRule("the initiative die", ("d20", "d6", "d10", "d12")),
        "crit": HouseRule("what a natural 20 does", ("double-dice", "none")),
    }
    usual_conditions = LABELS
    effect_keys = EFFECT_KEYS
    presets = PRESETS
    columns = views.COLUMNS
    reference = views.REFERENCE
    starter_library = "tracker.rules.plain"
    simulated = "with their routine or first weapon, and their effects"
    unsimulated = "spells, saves, healing, and whatever is only a note"
    figures = (Figure("soak", "soaked", "Soaked"),)

    def new_sheet(self, label: str, fields: Args) -> Rule[PlainSheet]:
        return new_sheet(label, fields)

    def edit_sheet(
        self, scene: Scene[PlainSheet], who: str, fields: Args
    ) -> Rule[None]:
        return edit_sheet(scene, who, fields)

    def form_values(self, sheet: PlainSheet) -> dict[str, Any]:
        return super().form_values(sheet) | sheet.as_typed()

    def initiative(self, scene: Scene[PlainSheet], labels: list[str]) -> Rule[int]:
        sides = int(scene.rule("init_die").removeprefix("d"))
        return roll_initiative(
            scene, labels, lambda sheet: Quickness(bonus=sheet.init_mod, sides=sides)
        )

    def attack(
        self, scene: Scene[PlainSheet], attacker: str, target: str, args: Args
    ) -> Rule[None]:
        return attack(scene, attacker, target, args)

    def pick_target(
        self, scene: Scene[PlainSheet], attacker: str, candidates: list[str], how: str
    ) -> Rule[str]:
        return pick_at_random(attacker, candidates)

    def damage(self, scene: Scene[PlainSheet], who: str, amount: int) -> Rule[None]:
        return take_damage(scene, who, amount)

    def heal(self, scene: Scene[PlainSheet], who: str, amount: int) -> Rule[None]:
        return regain(scene, who, amount)

    def row_cells(self, state: State, who: Combatant) -> tuple[Line, ...]:
        return views.cells(self.sheet_of(who), armor_class(who))

    def tags(self, state: State, sheet: PlainSheet) -> Line:
        return line(Span(f"+{sheet.temp_hp} hp", "good")) if sheet.temp_hp else ()

    def headline(self, sheet: PlainSheet) -> str:
        return f"HP {sheet.hp}/{sheet.max_hp}"

    def panel(
        self, state: State, who: Combatant, against: Combatant | None, width: int
    ) -> list[Line]:
        return views.panel(who, self.sheet_of(who))

    def sheet_json(self, state: State, who: Combatant) -> dict[str, Any]:
        return super().sheet_json(state, who) | {"ac": armor_class(who)}

    def gear(self, who: Combatant) -> list[Gear]:
        weapons = self.sheet_of(who).weapons
        return [views.gear_row(who.label, weapon) for weapon in weapons]

    def new_gear(self, who: Combatant) -> tuple[GearAction, ...]:
        return (GearAction("w", "new weapon", "weapon", {"targets": who.label}),)

    def fresh(self, sheet: PlainSheet) -> dict[str, Any]:
        fields = self.written(sheet.but(temp_hp=0, hit_dice=None))
        for key in ("at_zero", "death_successes", "death_failures"):
            fields.pop(key, None)
        del fields["max_hp"]
        return fields | hit_points_of_a_copy(sheet.hit_dice, sheet.max_hp)

    def is_own_layout(self, text: str) -> bool:
        from tracker.rules.plain.importers.blocks import is_stat_block

        return is_stat_block(text)

    def read_text(self, text: str, state: State) -> list[Parsed]:
        from tracker.rules.plain.importers import read_text

        return read_text(text)

    def read_record(self, record: "Record", state: State) -> None:
        from tracker.rules.plain.importers.records import read_record

        read_record(record)
