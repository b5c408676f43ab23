"""Five by Five as a rule system."""

from typing import TYPE_CHECKING, Any

from tracker.core.commands import Args, Command
from tracker.core.items import WEAPON_COMMANDS
from tracker.core.scene import Rule, Scene
from tracker.core.state import Combatant, State
from tracker.core.system import RuleSystem
from tracker.core.text import Line
from tracker.core.views import Gear, GearAction
from tracker.rules.five_by_five import attack, defense, gear, panel, traits, wounds
from tracker.rules.five_by_five.fields import FIELDS
from tracker.rules.five_by_five.house_rules import HOUSE_RULES
from tracker.rules.five_by_five.initiative import initiative
from tracker.rules.five_by_five.presets import EFFECT_KEYS, PRESETS
from tracker.rules.five_by_five.roll import answer_keys
from tracker.rules.five_by_five.sheet import FiveSheet, sheet_of
from tracker.rules.five_by_five.upgrades import from_version_1

if TYPE_CHECKING:
    from tracker.core.printed.record import Record


class FiveByFive(RuleSystem[FiveSheet]):
    name = "five-by-five"
    title = "Five by Five"
    sheet_type = FiveSheet
    version = 2
    fields = FIELDS
    column_names = {
        "traits": "trait, skills",
        "out_at": "out, max wounds, wound limit",
        "style": "fighting style, combat style",
    }
    initiative_answers = answer_keys("init", "the Interrupt roll")
    attack_params = attack.ATTACK_PARAMS
    attack_answers = attack.ATTACK_ANSWERS
    own_commands = (
        gear.WEAPON,
        *WEAPON_COMMANDS,
        gear.ARMOR,
        traits.TRAIT,
        traits.CHECK,
    )
    house_rules = HOUSE_RULES
    effect_keys = EFFECT_KEYS
    presets = PRESETS
    scales_damage = True
    columns = panel.COLUMNS
    health_unit = "wounds left"
    damage_unit = "wounds"
    burnable = "Karma"
    starter_library = "tracker.rules.five_by_five"
    simulated = (
        "with effects and the first weapon; those in Sword and Board, "
        "or with defends=always, defend"
    )
    unsimulated = "Karma, healing, and anyone else's defending"
    reference = (
        "Roll two d6, read each 6 as 0, and multiply. "
        "At or under the target number succeeds; doubles fail.",
        "Ranks: Un 0, No 2, Ap 3, Jo 4, Ad 5, Ex 6, Ma 8, Gr 10, El 12, Wo 15, Le 20.",
        "Exactly the target number, if above 0 and without Karma, is a critical: "
        "one more wound on attack or damage.",
        "A weapon at or above the armor's rank deals 1 wound (the * in its chart row), "
        "and the damage roll one more.",
        "Everyone has one defense a round. "
        "It spends the next action, except in Sword and Board or on a critical.",
        "Doubles earn the party Karma. "
        "After a failure each point raises the target number one rank.",
    )

    def initiative(self, scene: Scene[FiveSheet], labels: list[str]) -> Rule[int]:
        return initiative(scene, labels)

    def attack(
        self, scene: Scene[FiveSheet], attacker: str, target: str, args: Args
    ) -> Rule[None]:
        return attack.attack(scene, attacker, target, args)

    def damage(self, scene: Scene[FiveSheet], who: str, amount: int) -> Rule[None]:
        return wounds.wound(scene, who, amount)

    def heal(self, scene: Scene[FiveSheet], who: str, amount: int) -> Rule[None]:
        return wounds.heal(scene, who, amount)

    def new_sheet(self, label: str, fields: Args) -> Rule[FiveSheet]:
        yield from ()
        return gear.new_sheet(fields)

    def edit_sheet(self, scene: Scene[FiveSheet], who: str, fields: Args) -> Rule[None]:
        return wounds.edit_sheet(scene, who, fields)

    def loses_turn(self, scene: Scene[FiveSheet], who: str) -> Rule[str]:
        return defense.loses_turn(scene, who)

    def round_begins(self, scene: Scene[FiveSheet]) -> Rule[None]:
        return defense.renew_defenses(scene)

    def panel(
        self, state: State, who: Combatant, against: Combatant | None, width: int
    ) -> list[Line]:
        opponent = sheet_of(against) if against else None
        rule = self.house_rule(state, "damage")
        return panel.panel(sheet_of(who), opponent, rule, width)

    def headline(self, sheet: FiveSheet) -> str:
        return f"Wounds {sheet.wounds}/{sheet.out_at}"

    def cells(self, state: State, sheet: FiveSheet) -> tuple[Line, ...]:
        return panel.cells(sheet)

    def tags(self, state: State, sheet: FiveSheet) -> Line:
        return panel.tags(sheet)

    def at_a_glance(self, state: State, who: Combatant) -> list[str]:
        return panel.at_a_glance(sheet_of(who))

    def gear(self, who: Combatant) -> list[Gear]:
        return panel.gear(who)

    def new_gear(self, who: Combatant) -> tuple[GearAction, ...]:
        return panel.new_gear(who)

    def upgrade_command(self, version: int, command: Command) -> Command:
        return from_version_1(command)

    def written(self, sheet: FiveSheet) -> dict[str, Any]:
        # Without its rank, a name such as `club (Ap)` would be read as giving one.
        fields = super().written(sheet)
        for ranked in (*fields.get("weapons", ()), *fields.get("traits", ())):
            ranked.setdefault("rank", "Un")
        return fields

    def rested(self, sheet: FiveSheet) -> FiveSheet:
        return sheet.but(defenses_left=1, can_act=True)

    def fresh(self, sheet: FiveSheet) -> dict[str, Any]:
        return self.written(self.rested(sheet).but(wounds=0))

    def read_record(self, record: "Record", state: State) -> None:
        from tracker.rules.five_by_five.records import read_record

        read_record(record)
