"""The plain game as a `RuleSystem`, with its tactics for the simulator."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tracker.core.commands import Command, CommandSpec, Param
from tracker.core.events import Fact
from tracker.core.figures import Figure
from tracker.core.hit_points import HP_ANSWER, hit_points_of_a_copy
from tracker.core.initiative import Quickness, roll_initiative
from tracker.core.items import WEAPON_COMMANDS, new_item
from tracker.core.powers import Power, power_commands
from tracker.core.routines import pick_at_random, routine_command
from tracker.core.saving_throws import Save, SavingGame
from tracker.core.scene import PickTarget, Preset, Rule, Scene
from tracker.core.sides import still_fights
from tracker.core.state import PARTY, Combatant, State
from tracker.core.system import RuleSystem
from tracker.core.tactics import POWERS_USED, use_powers
from tracker.core.text import Line, Span, line
from tracker.core.values import or_none
from tracker.core.views import GearAction, Parsed, divider
from tracker.rules.plain import health, views
from tracker.rules.plain.attack import (
    ATTACK_ANSWERS,
    ATTACK_PARAMS,
    STRIKE,
    attack,
    land_blow,
)
from tracker.rules.plain.options import (
    EFFECT_KEYS,
    FIFTH_PRESETS,
    HOUSE_RULES,
    LABELS,
    PRESETS,
    STARTS,
)
from tracker.rules.plain.save_kinds import (
    ABILITIES,
    OLD_SCHOOL,
    USUAL_KINDS,
    read_kind,
    spell_saves,
)
from tracker.rules.plain.saves import (
    MORALE,
    SAVE_ROLLS,
    check_kind,
    make_save,
    save_command,
)
from tracker.rules.plain.sheet import (
    DEFENSES,
    FIELDS,
    MAGIC,
    WEAPON,
    PlainSheet,
    armor_class,
    new_sheet,
)

if TYPE_CHECKING:
    from tracker.core.printed.data import DataReader
    from tracker.core.printed.record import Record


def check_morale(scene: Scene[PlainSheet], facts: Sequence[Fact]) -> Iterator[Command]:
    losses = Counter(scene[fact.who].side for fact in facts if fact.kind == "down")
    del losses[PARTY]
    for side, lost in losses.items():
        band = [who for who in scene.state.combatants.values() if who.side == side]
        shaken = [
            who.label
            for who in band
            if getattr(who.sheet, "morale", None) is not None and still_fights(who)
        ]
        down = sum(who.status != "ok" for who in band) if shaken else 0
        if down == lost or (down - lost) * 2 < len(band) <= down * 2:
            yield Command("morale", {"targets": shaken, "flee": True})


_SAVE_KIND = Param(
    "save", "its kind, such as dex", or_none(read_kind), hints=lambda *_: USUAL_KINDS
)


class Plain(RuleSystem[PlainSheet], SavingGame):
    name = "plain"
    title = "Plain"
    about = "Any game of d20 attacks, AC and hit points"
    version = 2
    starts = STARTS
    sheet_type = PlainSheet
    fields = FIELDS
    field_answers = HP_ANSWER
    per_copy = ("hp",)
    column_names = {
        "armor": "damage reduction, dr",
        "attacks": "number of attacks, no of attacks, attacks per round, # attacks",
        "weapon_type": "damage type",
        **ABILITIES,
        **{f"{key}_save": f"{name} save" for key, name in ABILITIES.items()},
        "wil": "willpower",
        "saves": "saving throws, sv",
        "resist": "resistances, damage resistances",
        "immune": "immunities, damage immunities",
        "vulnerable": "vulnerabilities, damage vulnerabilities",
        "morale": "ml",
        "hd": "hit dice",
        "class": "",
        "trait": "traits, actions, bonus actions, reactions, legendary actions",
        "thac0": "thaco",
    }
    character_columns = ("class",)
    attack_params = ATTACK_PARAMS
    attack_answers = ATTACK_ANSWERS
    scales_damage = True
    damage_params = (MAGIC,)
    damage_answers = health.STRENGTH_ANSWER
    turn_answers = health.DEATH_ANSWER
    save_kind = _SAVE_KIND
    save_answers = SAVE_ROLLS
    burnable = ""
    own_commands = (
        STRIKE,
        save_command(land_blow),
        MORALE,
        health.STABILIZE,
        WEAPON,
        routine_command("attacks={}"),
        *WEAPON_COMMANDS,
        *power_commands(Power, save_kind, save_answers),
    )
    house_rules = HOUSE_RULES
    usual_conditions = LABELS
    effect_keys = EFFECT_KEYS
    presets = PRESETS
    columns = views.COLUMNS
    armor_breaks = False
    reference = views.REFERENCE
    starter_library = "tracker.rules.plain"
    simulated = (
        f"with their routine or first weapon. {POWERS_USED} Death saves are rolled. "
        "Foes with a morale check it at their side's first loss and when half are "
        "down, and flee if it breaks"
    )
    unsimulated = "healing, and spells that are not powers"
    figures = (Figure("soak", "soaked", "Soaked"),)

    new_sheet = staticmethod(new_sheet)
    edit_sheet = staticmethod(health.edit_sheet)
    attack = staticmethod(attack)
    simulated_response = staticmethod(check_morale)
    row_cells = staticmethod(views.row_cells)
    gear = staticmethod(views.gear)
    heal = staticmethod(health.heal)
    damage = staticmethod(health.hurt)
    damage_from = staticmethod(health.hurt)

    @cached_property
    def commands(self) -> dict[str, CommandSpec]:
        specs = super().commands
        return specs | {"count": health.minding_strength(specs["count"])}

    def presets_in(self, state: State) -> Mapping[str, Preset]:
        is_fifth = self.house_rule(state, "conditions") == "fifth"
        return FIFTH_PRESETS if is_fifth else PRESETS

    def stand_in(self, sheet: PlainSheet) -> PlainSheet:
        saves = dict.fromkeys(OLD_SCHOOL, 10)
        return PlainSheet(hp=sheet.max_hp, max_hp=sheet.max_hp, ac=10, saves=saves)

    def form_values(self, sheet: PlainSheet) -> dict[str, Any]:
        lists = {key: ",".join(getattr(sheet, key)) or None for key in DEFENSES}
        saves = spell_saves(sheet.saves) or None
        return super().form_values(sheet) | lists | {"saves": saves}

    def initiative(self, scene: Scene[PlainSheet], labels: list[str]) -> Rule[int]:
        sides = int(scene.rule("init_die").removeprefix("d"))
        by_side = self.initiative_by_side(scene.state)  # one bare die for them all
        return roll_initiative(
            scene,
            labels,
            lambda sheet: Quickness(0 if by_side else sheet.init_mod, sides),
            any_total=True,
        )

    def initiative_by_side(self, state: State) -> bool:
        return self.house_rule(state, "init_by") == "side"

    def turn_begins(self, scene: Scene[PlainSheet], who: str) -> Rule[None]:
        if scene.sheet(who).clings_to_life:
            yield from health.roll_death_save(scene, who)

    def pick_target(
        self, scene: Scene[PlainSheet], attacker: str, candidates: list[str], how: str
    ) -> Rule[str]:
        return pick_at_random(attacker, candidates)

    def simulated_turn(
        self, scene: Scene[PlainSheet], who: str, pick_target: PickTarget
    ) -> Iterator[Command]:
        powers = scene.sheet(who).powers
        for use in use_powers(scene, who, pick_target) if powers else ():
            yield use
            power = next(each for each in powers if each.name == use.args["power"])
            if power.damage and (power.recharge or power.half):
                return  # a breath takes the place of the whole routine
        yield from super().simulated_turn(scene, who, pick_target)

    def recover_on_rest(self, scene: Scene[PlainSheet], who: str) -> Rule[None]:
        sheet = scene.sheet(who)
        if sheet.hp < sheet.max_hp:
            yield from health.heal(scene, who, sheet.max_hp)

    def saving_throw(
        self,
        scene: Scene[PlainSheet],
        who: str,
        kind: str,
        dc: int | None,
        forced_by: str = "",
    ) -> Rule[Save]:
        kind = read_kind(kind)
        check_kind(scene, kind, [each.label for each in scene.state.fighters()])
        return make_save(scene, who, kind, dc, forced_by)

    def needs_dc(self, state: State, kind: str) -> bool:
        by_dc = self.house_rule(state, "saves") == "dc"
        return by_dc and read_kind(kind) not in OLD_SCHOOL

    def concentration_dc(self, scene: Scene[PlainSheet], amount: int) -> int | None:
        return min(30, max(10, amount // 2)) if scene.rule("saves") == "dc" else None

    def tags(self, state: State, sheet: PlainSheet) -> Line:
        return line(Span(f"+{sheet.temp_hp} hp", "good")) if sheet.temp_hp else ()

    def at_a_glance(self, state: State, who: Combatant) -> list[str]:
        return super().at_a_glance(state, who) + views.death_saves(self.sheet_of(who))

    def headline(self, sheet: PlainSheet) -> str:
        return f"HP {sheet.hp}/{sheet.max_hp}"

    def armor_left(self, sheet: PlainSheet) -> int:
        return sheet.armor

    def panel(
        self, state: State, who: Combatant, against: Combatant | None, width: int
    ) -> list[Line]:
        return views.panel(who, divider(width))

    def sheet_in_words(self, state: State, who: Combatant) -> list[Line]:
        return views.panel(who, [])

    def sheet_json(self, state: State, who: Combatant) -> dict[str, Any]:
        return super().sheet_json(state, who) | {"ac": armor_class(who)}

    def new_gear(self, who: Combatant) -> tuple[GearAction, ...]:
        return new_item("w", "weapon", who), new_item("p", "power", who)

    def fresh(self, sheet: PlainSheet) -> dict[str, Any]:
        powers = tuple(power.restored() for power in sheet.powers)
        fields = self.written(sheet.but(powers=powers))
        for key in ("max_hp", "temp_hp", "hit_dice", "at_zero", *health.NO_COUNTS):
            fields.pop(key, None)
        return fields | hit_points_of_a_copy(sheet.hit_dice, sheet.max_hp)

    def is_own_layout(self, text: str) -> bool:
        from tracker.rules.plain.importers.stat_blocks import is_stat_block

        return is_stat_block(text)

    def read_text(self, text: str, state: State) -> list[Parsed]:
        from tracker.rules.plain.importers.stat_blocks import read_text

        return read_text(self, state, text)

    def data_reader(self) -> "type[DataReader]":
        from tracker.rules.plain.importers.bestiaries import Bestiaries

        return Bestiaries

    def read_record(self, record: "Record", state: State) -> None:
        from tracker.rules.plain.importers.records import read_record

        read_record(record)
