"""Five by Five as a `RuleSystem`, with its house rules, effects and turn order."""

from typing import TYPE_CHECKING, Any, ClassVar

from tracker.core.commands import Command, number
from tracker.core.house_rules import HouseRule
from tracker.core.items import WEAPON_COMMANDS, new_item
from tracker.core.scene import Preset, Rule, Scene
from tracker.core.state import Combatant, State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, say
from tracker.core.views import GearAction
from tracker.rules.five_by_five.attack import (
    ATTACK_ANSWERS,
    ATTACK_PARAMS,
    attack,
    edit_sheet,
    heal_wounds,
    loses_turn,
    renew_defenses,
    take_wounds,
)
from tracker.rules.five_by_five.commands import ARMOR, CHECK, TRAIT, WEAPON, new_sheet
from tracker.rules.five_by_five.ranks import index_of, split_notation
from tracker.rules.five_by_five.roll import Trial, answer_keys, must_roll
from tracker.rules.five_by_five.sheet import FIELDS, FiveSheet
from tracker.rules.five_by_five.views import (
    CHART_WIDTH,
    COLUMNS,
    at_a_glance,
    gear,
    panel,
    row_cells,
    tags,
)

if TYPE_CHECKING:
    from tracker.core.printed.record import Record


HOUSE_RULES = {
    "damage": HouseRule("simple damage ignores gear", ("advanced", "simple")),
    "damage_doubles": HouseRule(
        "doubles on a damage roll fail, or count as their product", ("fail", "count")
    ),
    "karma": HouseRule(
        "a point raises the target one rank, or rolls again", ("shift", "reroll")
    ),
}


EFFECT_KEYS = (
    number("shift", "ranks on Attack and checks", label="Ranks"),
    number("defend_shift", "ranks on Defend", label="Defend ranks"),
    number("dmg_shift", "ranks on damage rolls", label="Damage ranks"),
)
PRESETS: dict[str, Preset] = {
    "aided": {"shift": 1},
    "hindered": {"shift": -1},
    "asleep": {"skip": True},
    "fleeing": {"skip": True},
}


BEFORE_FOES = 3
WITH_FOES = 2
AFTER_FOES = 1


def _roll_interrupt(scene: Scene[FiveSheet], labels: list[str]) -> Rule[int]:
    """A party member goes before the foes if Interrupt succeeds, or else after them.

    Foes do not roll. A group rolls once, at its best rank.
    """
    if scene[labels[0]].side != "party":
        return WITH_FOES
    ranks = {label: index_of(scene.sheet(label).interrupt) for label in labels}
    best = max(labels, key=ranks.__getitem__)
    trial = Trial("init", best, "Interrupt", ranks[best], shared_with=tuple(labels))
    result = yield from must_roll(scene, trial)
    place = "before" if result.success else "after"
    arithmetic = result.told(gm=False, before=": Interrupt ")
    yield say(*scene.names(labels), *arithmetic, f", {place} the foes.", joins=True)
    yield from result.remarks
    return BEFORE_FOES if result.success else AFTER_FOES


class FiveByFive(RuleSystem[FiveSheet]):
    name = "five-by-five"
    title = "Five by Five"
    about = "Ranks, two dice multiplied, and a few wounds"
    sheet_type = FiveSheet
    version = 2
    fields = FIELDS
    column_names = {
        "traits": "trait, skills",
        "out_at": "out, max wounds, wound limit",
        "style": "fighting style, combat style",
    }
    initiative_answers = answer_keys("init", "the Interrupt roll")
    attack_params = ATTACK_PARAMS
    attack_answers = ATTACK_ANSWERS
    own_commands = (WEAPON, *WEAPON_COMMANDS, ARMOR, TRAIT, CHECK)
    house_rules = HOUSE_RULES
    effect_keys = EFFECT_KEYS
    presets = PRESETS
    scales_damage = True
    columns = COLUMNS
    health_unit = "wounds left"
    damage_unit = "wounds"
    burnable = "Karma"
    starter_library = "tracker.rules.five_by_five"
    simulated = (
        "with effects and the first weapon; those in Sword and Board, "
        "or with defends=always, defend"
    )
    unsimulated = "Karma, healing, and anyone else's defending"
    panel_width = CHART_WIDTH
    armor_breaks = False
    legend: ClassVar = {
        "✗": "in a panel, a wound",
        "[ ]": "the target's armor rank",
        "↑↓": "moved by an effect",
    }
    reference = (
        "Roll two d6, read each 6 as 0, and multiply them. The roll succeeds at or "
        "under the rank's target number, but doubles always fail.",
        "The ranks and their target numbers are Un 0, No 2, Ap 3, Jo 4, Ad 5, Ex 6, "
        "Ma 8, Gr 10, El 12, Wo 15 and Le 20.",
        "Rolling exactly the target number is a critical, which deals one more wound "
        "on an attack or a damage roll. A target of 0, or one raised by Karma, "
        "gives no critical.",
        "A weapon at or above the armor's rank deals 1 wound, and a second if the "
        "damage roll succeeds. A weaker weapon needs the damage roll to wound at all. "
        "The panel shows the roll needed against each rank, with * for the sure wound.",
        "Everyone may defend once a round. Defending uses up the next action, except "
        "in the Sword and Board style or on a critical.",
        "Doubles earn the party Karma. Spent after a failure, each point raises the "
        "target number by one rank.",
    )

    new_sheet = staticmethod(new_sheet)
    edit_sheet = staticmethod(edit_sheet)
    initiative = staticmethod(_roll_interrupt)
    loses_turn = staticmethod(loses_turn)
    round_begins = staticmethod(renew_defenses)
    attack = staticmethod(attack)
    damage = staticmethod(take_wounds)
    heal = staticmethod(heal_wounds)
    row_cells = staticmethod(row_cells)
    tags = staticmethod(tags)
    at_a_glance = staticmethod(at_a_glance)
    gear = staticmethod(gear)

    def armor_left(self, sheet: FiveSheet) -> int:
        return index_of(sheet.armor)

    def panel(
        self, state: State, who: Combatant, against: Combatant | None, width: int
    ) -> list[Line]:
        rule = self.house_rule(state, "damage")
        return panel(who, against, rule, width)

    def headline(self, sheet: FiveSheet) -> str:
        return f"Wounds {sheet.wounds}/{sheet.out_at}"

    def new_gear(self, who: Combatant) -> tuple[GearAction, ...]:
        return new_item("w", "weapon", who), new_item("t", "trait", who)

    def upgrade_command(self, version: int, command: Command) -> Command:
        """Version 1 read no rank in a name, so its `billy club (ApW)` stays at Un."""
        args = command.args
        if command.verb == "weapon":
            args = _with_old_rank(args)
        elif command.verb == "import" and isinstance(args.get("combatants"), list):
            args = args | {"combatants": [*map(_with_old_weapons, args["combatants"])]}
        return command._replace(args=args)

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
        from tracker.rules.five_by_five.spreadsheets import read_record

        read_record(record)


def _with_old_weapons(fields: Any) -> Any:
    if isinstance(fields, dict) and isinstance(fields.get("weapons"), list):
        return fields | {"weapons": [*map(_with_old_rank, fields["weapons"])]}
    return fields


def _with_old_rank(weapon: Any) -> Any:
    if isinstance(weapon, dict) and split_notation(str(weapon.get("name")))[1]:
        return {"rank": "Un"} | weapon
    return weapon
