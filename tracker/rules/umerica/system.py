"""Umerica as a rule system."""

from collections.abc import Hashable
from typing import Any

from tracker.core.commands import Args, Command
from tracker.core.scene import Rule, Scene
from tracker.core.state import Combatant, State
from tracker.core.system import RuleSystem
from tracker.core.text import Line
from tracker.core.views import Column, Gear, GearAction, Parsed
from tracker.rules.umerica import (
    armor,
    attack,
    checks,
    commands,
    health,
    new_sheet,
    panel,
    written,
)
from tracker.rules.umerica.fields import FIELDS
from tracker.rules.umerica.sheet import UmericaSheet


def _sheet(who: Combatant) -> UmericaSheet:
    assert isinstance(who.sheet, UmericaSheet)
    return who.sheet


class Umerica(RuleSystem[UmericaSheet]):
    name = "umerica"
    title = "Umerica"
    sheet_type = UmericaSheet
    fields = FIELDS
    field_answers = {"hp": "hit points, when they are dice"}
    per_copy = ("hp",)
    attack_params = commands.ATTACK_PARAMS
    attack_answers = commands.ATTACK_ANSWERS
    own_commands = commands.COMMANDS
    house_rules = armor.HOUSE_RULES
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
    columns = (Column("HP", 12), Column("AC", 2), Column("Arm", 3))
    burnable = "Luck"
    starter_library = "tracker.rules.umerica"
    unsimulated = (
        "Luck, healing, morale, and the effects of criticals, fumbles and deeds"
    )
    reference = (
        "Dice chain: d3 d4 d5 d6 d7 d8 d10 d12 d14 d16 d20 d24 d30.",
        "AC is 10 + Reflex + shields + bonuses. Meeting it hits; a natural 1 fumbles; the top face is a critical.",
        "The ratings of all pieces add up to steps on the chain: the Armor Die. Its roll comes off the damage.",
        "A soak of 1 damages a piece, as does a 2 with feeble armor on. A critical damages one before the soak.",
        "The defender picks the piece, feeble ones first, or gives up an ablative or a shield. Impervious lasts.",
        "The Fumble Die is a step below the Armor Die, plus one for a shield and for each two ablatives. "
        "On natural armor everything else costs double. Past d20 the wearer is immobilized.",
        "At 0 hit points level 0 is dead. Others can be healed in that round and one more for each level.",
    )

    def initiative(self, scene: Scene[UmericaSheet], labels: list[str]) -> Rule[int]:
        return checks.initiative(scene, labels)

    def attack(
        self, scene: Scene[UmericaSheet], attacker: str, target: str, args: Args
    ) -> Rule[None]:
        return attack.attack(scene, attacker, target, args)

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
        return (
            "surprised" if scene.state.round == 1 and scene.sheet(who).surprised else ""
        )

    def round_ends(self, scene: Scene[UmericaSheet]) -> Rule[None]:
        return health.bleed_out(scene)

    def panel(
        self, state: State, who: Combatant, against: Combatant | None, width: int
    ) -> list[Line]:
        return panel.panel(state, _sheet(who), who.side == "party")

    def headline(self, sheet: UmericaSheet) -> str:
        return f"HP {sheet.hp}/{sheet.max_hp}"

    def cells(self, state: State, sheet: UmericaSheet) -> tuple[Line, ...]:
        return panel.cells(state, sheet)

    def tags(self, state: State, sheet: UmericaSheet) -> Line:
        return panel.tags(state, sheet)

    def public_sheet(self, state: State, sheet: UmericaSheet) -> dict[str, Any]:
        return written.public_sheet(state, sheet)

    def form_values(self, sheet: UmericaSheet) -> dict[str, Any]:
        return written.form_values(sheet)

    def gear(self, who: Combatant) -> list[Gear]:
        return panel.gear(who, _sheet(who))

    def new_gear(self, who: Combatant) -> tuple[GearAction, ...]:
        return (
            GearAction("a", "new armor", "wear", {"targets": who.label}),
            GearAction("w", "new weapon", "weapon", {"targets": who.label}),
            GearAction("L", "loot all", "loot", {"who": who.label}),
        )

    def test_blow(self, who: str, amount: int) -> Command | None:
        return Command("strike", {"targets": [who], "amount": str(amount)})

    def protection(self, state: State, sheet: UmericaSheet) -> tuple[str, Hashable]:
        return "Armor Die", armor.armor_die(state, sheet)

    def written(self, sheet: UmericaSheet) -> dict[str, Any]:
        return written.written(sheet)

    def rested(self, sheet: UmericaSheet) -> UmericaSheet:
        return written.between_fights(sheet)

    def fresh(self, sheet: UmericaSheet) -> dict[str, Any]:
        return written.fresh(sheet)

    def read_text(self, text: str, state: State) -> list[Parsed]:
        from tracker.rules.umerica.importers import read_text

        return read_text(text, classic=armor.is_classic(state))
