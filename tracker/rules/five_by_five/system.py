"""Five by Five as a rule system."""

from typing import Any

from tracker.core.commands import Args
from tracker.core.scene import Rule, Scene
from tracker.core.state import Combatant, State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span, line
from tracker.core.views import Column, Gear, GearAction
from tracker.rules.five_by_five import attack, commands, panel, traits
from tracker.rules.five_by_five.roll import answer_keys
from tracker.rules.five_by_five.sheet import FiveSheet


def _sheet(who: Combatant) -> FiveSheet:
    assert isinstance(who.sheet, FiveSheet)
    return who.sheet


class FiveByFive(RuleSystem[FiveSheet]):
    name = "five-by-five"
    title = "Five by Five"
    sheet_type = FiveSheet
    fields = commands.FIELDS
    initiative_answers = answer_keys("init", "the Interrupt roll")
    attack_params = commands.ATTACK_PARAMS
    attack_answers = commands.ATTACK_ANSWERS
    own_commands = commands.COMMANDS
    house_rules = commands.HOUSE_RULES
    columns = (Column("Wounds", 11), Column("Arm", 3), Column("Def", 3))
    health_unit = "wounds left"
    damage_unit = "wounds"
    burnable = "Karma"
    starter_library = "tracker.rules.five_by_five"
    unsimulated = "Karma, healing, and defending outside the Sword and Board style"
    reference = (
        "Roll two d6, read each 6 as 0, and multiply. At or under the target number succeeds; doubles fail.",
        "Ranks: Un 0, No 2, Ap 3, Jo 4, Ad 5, Ex 6, Ma 8, Gr 10, El 12, Wo 15, Le 20.",
        "Exactly the target number, if above 0 and without Karma, is a critical: one more wound on attack or damage.",
        "A weapon at or above the armor's rank deals 1 wound (the * in its chart row), and the damage roll one more.",
        "Everyone has one defense a round. It spends the next action, except in Sword and Board or on a critical.",
        "Doubles earn the party Karma. After a failure each point raises the target number one rank.",
    )

    def initiative(self, scene: Scene[FiveSheet], labels: list[str]) -> Rule[int]:
        return traits.initiative(scene, labels)

    def attack(
        self, scene: Scene[FiveSheet], attacker: str, target: str, args: Args
    ) -> Rule[None]:
        return attack.attack(scene, attacker, target, args)

    def damage(self, scene: Scene[FiveSheet], who: str, amount: int) -> Rule[None]:
        return attack.wound(scene, who, amount)

    def heal(self, scene: Scene[FiveSheet], who: str, amount: int) -> Rule[None]:
        return attack.heal(scene, who, amount)

    def edit_sheet(self, scene: Scene[FiveSheet], who: str, fields: Args) -> Rule[None]:
        return traits.edit_sheet(scene, who, fields)

    def loses_turn(self, scene: Scene[FiveSheet], who: str) -> Rule[str]:
        return traits.loses_turn(scene, who)

    def round_begins(self, scene: Scene[FiveSheet]) -> Rule[None]:
        return traits.renew_defenses(scene)

    def panel(
        self, state: State, who: Combatant, against: Combatant | None, width: int
    ) -> list[Line]:
        return panel.panel(
            _sheet(who),
            _sheet(against) if against else None,
            self.house_rule(state, "damage"),
            width,
        )

    def headline(self, sheet: FiveSheet) -> str:
        return f"Wounds {sheet.wounds}/{sheet.out_at}"

    def cells(self, state: State, sheet: FiveSheet) -> tuple[Line, ...]:
        return panel.cells(sheet)

    def tags(self, state: State, sheet: FiveSheet) -> Line:
        return (
            line(Span("spent", "warn"))
            if not sheet.can_act and sheet.status == "ok"
            else ()
        )

    def gear(self, who: Combatant) -> list[Gear]:
        return panel.gear(who, _sheet(who))

    def new_gear(self, who: Combatant) -> tuple[GearAction, ...]:
        owner: dict[str, Any] = {"targets": who.label}
        return GearAction("w", "new weapon", "weapon", owner), GearAction(
            "t", "new trait", "trait", owner
        )

    def rested(self, sheet: FiveSheet) -> FiveSheet:
        return sheet.but(defenses_left=1, can_act=True)

    def fresh(self, sheet: FiveSheet) -> dict[str, Any]:
        return self.written(self.rested(sheet).but(wounds=0))
