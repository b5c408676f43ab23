"""Umerica as a `RuleSystem`: the one object through which the program sees the game."""

from collections.abc import Hashable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from tracker.core.commands import Args, Command
from tracker.core.events import Fact
from tracker.core.figures import ARMOR_FIGURES, Feat
from tracker.core.items import WEAPON_COMMANDS
from tracker.core.modifiers import bonus
from tracker.core.powers import power_commands
from tracker.core.saving_throws import Save, SavingGame
from tracker.core.scene import PickTarget, Rule, Scene
from tracker.core.state import Combatant, State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span
from tracker.core.views import Chore, Gear, GearAction, Parsed, Way
from tracker.rules.umerica.abilities import DRAIN
from tracker.rules.umerica.arming import RELOAD, ROUTINE, WEAPON
from tracker.rules.umerica.armor import CORRODE, armor_die, armor_numbers
from tracker.rules.umerica.attack import (
    ATTACK_ANSWERS,
    ATTACK_PARAMS,
    attack,
    pick_target,
    spends_action,
    ways_to_attack,
    why_no_attack,
)
from tracker.rules.umerica.blow import STRIKE
from tracker.rules.umerica.checks import CHECK, SAVE, SAVE_ROLLS, make_save
from tracker.rules.umerica.health import bleed_out, damage_past_armor, heal_hit_points
from tracker.rules.umerica.items import UmericaPower
from tracker.rules.umerica.magic import CAST, FORGET, LAY, SPELL, TURN
from tracker.rules.umerica.morale import MORALE
from tracker.rules.umerica.options import (
    EFFECT_KEYS,
    HOUSE_RULES,
    PRESETS,
    SAVE_KIND,
    is_classic,
    labels_in,
)
from tracker.rules.umerica.panel import (
    LEGEND,
    gear_rows,
    new_gear,
    panel,
    sheet_in_words,
)
from tracker.rules.umerica.recovery import BODY, IMPROVE, LEVEL, REST, XP
from tracker.rules.umerica.sheet import PRINTED_ARMOR, UmericaSheet, sheet_of
from tracker.rules.umerica.sheet_fields import (
    CHARACTER_COLUMNS,
    COLUMN_NAMES,
    FIELDS,
    between_fights,
    edit_sheet,
    form_values,
    fresh_copy,
    json_fields,
    new_sheet,
    written_sheet,
)
from tracker.rules.umerica.summaries import (
    COLUMNS,
    at_a_glance,
    carried_over,
    chores,
    list_cells,
    list_tags,
)
from tracker.rules.umerica.tactics import (
    SIMULATED,
    UNSIMULATED,
    check_morale,
    simulated_turn,
)
from tracker.rules.umerica.turns import SURPRISE, is_surprised, roll_for_initiative
from tracker.rules.umerica.wearing import (
    DISCARD,
    GIVE,
    LOOT,
    ORDERS,
    REFIT,
    REPAIR,
    WEAR,
    check_load,
)

if TYPE_CHECKING:
    from tracker.core.printed.record import Record


COMMANDS = (
    WEAPON,
    *WEAPON_COMMANDS,
    RELOAD,
    ROUTINE,
    WEAR,
    REFIT,
    REPAIR,
    GIVE,
    LOOT,
    DISCARD,
    ORDERS,
    STRIKE,
    CORRODE,
    SAVE,
    CHECK,
    MORALE,
    SURPRISE,
    BODY,
    DRAIN,
    SPELL,
    FORGET,
    CAST,
    *power_commands(UmericaPower, SAVE_KIND, SAVE_ROLLS),
    LAY,
    TURN,
    REST,
    XP,
    LEVEL,
    IMPROVE,
)


# The rules in brief, for the help screen.
REFERENCE = (
    "The dice chain is d3 d4 d5 d6 d7 d8 d10 d12 d14 d16 d20 d24 d30. A step is one "
    "place along it.",
    "An attack hits if it meets the AC, which is 10 + Reflex + shields + bonuses. "
    "A natural 1 is a fumble, and the die's top face is a critical.",
    "Each piece of armor is worth 1 to 3 steps. Their sum gives the Armor Die: one "
    "step is a d3, and three are a d5. The defender rolls that die to soak a hit, and "
    "the roll comes off the damage.",
    "A soak of 1 damages a piece of armor. With feeble armor on, a 2 does too. "
    "A critical hit damages a piece before the soak is rolled.",
    "The defender picks which piece is damaged, feeble ones first, or gives up an "
    "ablative or a shield instead. An impervious piece never breaks.",
    "The Fumble Die is one step below the Armor Die. A shield adds a step, and so does "
    "each pair of ablatives. Anything worn over natural armor adds twice as much. "
    "Past d20 the wearer is immobilized.",
    "At 0 hit points a level 0 character dies. Any other can still be healed in that "
    "round, and for one more round for each level.",
    "A spell check must reach 10 + twice the spell's level. A wizard who totals 11 or "
    "less loses the spell, and may spellburn ability points for +1 each. Each failure "
    "raises a cleric's disapproval.",
    "Each point of Luck adds 1 to a roll, after the roll is seen. A halfling's point "
    "adds 2, and can be lent to an ally.",
)


class Umerica(RuleSystem[UmericaSheet], SavingGame):
    name = "umerica"
    title = "Umerica"
    about = "Wasteland d20: armor soaks blows, and wears out"
    sheet_type = UmericaSheet
    version = 3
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
    save_kind = SAVE_KIND
    save_answers = SAVE_ROLLS
    scales_damage = True
    columns = COLUMNS
    burnable = "Luck"
    figures = ARMOR_FIGURES
    feats = {"cast": Feat(verb="cast", unnamed="a spell")}
    starter_library = "tracker.rules.umerica"
    rarer_starters = (
        "Morgue Ghoul",
        "Overpass Troll",
        "Armored Pickup",
        "Junkyard Warrior",
        "Static Wizard",
        "Roadside Cleric",
        "Crawlspace Halfling",
        "Drive-In Gunslinger",
    )
    simulated = SIMULATED
    unsimulated = UNSIMULATED
    reference = REFERENCE
    panel_width = 27  # what a panel holds at 80 columns
    legend = LEGEND

    def initiative(self, scene: Scene[UmericaSheet], labels: list[str]) -> Rule[int]:
        return roll_for_initiative(scene, labels)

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
        self, scene: Scene[UmericaSheet], who: str, pick_target: PickTarget
    ) -> Iterator[Command]:
        return simulated_turn(scene, who, pick_target)

    def simulated_response(
        self, scene: Scene[UmericaSheet], facts: Sequence[Fact]
    ) -> Iterator[Command]:
        return check_morale(scene, facts)

    def damage(self, scene: Scene[UmericaSheet], who: str, amount: int) -> Rule[None]:
        return damage_past_armor(scene, who, amount)

    def damage_from(
        self, scene: Scene[UmericaSheet], who: str, amount: int, by: str
    ) -> Rule[None]:
        return damage_past_armor(scene, who, amount, by)

    def saving_throw(
        self,
        scene: Scene[UmericaSheet],
        who: str,
        kind: str,
        dc: int | None,
        forced_by: str = "",
    ) -> Rule[Save]:
        return make_save(scene, who, kind, dc or 0, forced_by=forced_by)

    def heal(self, scene: Scene[UmericaSheet], who: str, amount: int) -> Rule[None]:
        return heal_hit_points(scene, who, amount)

    def new_sheet(self, label: str, fields: Args) -> Rule[UmericaSheet]:
        return new_sheet(label, fields)

    def edit_sheet(
        self, scene: Scene[UmericaSheet], who: str, fields: Args
    ) -> Rule[None]:
        return edit_sheet(scene, who, fields)

    def loses_turn(self, scene: Scene[UmericaSheet], who: str) -> Rule[str]:
        yield from ()
        surprised = is_surprised(scene.state.round, scene.sheet(who))
        return "surprised" if surprised else ""

    def round_ends(self, scene: Scene[UmericaSheet]) -> Rule[None]:
        return bleed_out(scene)

    def armor_left(self, sheet: UmericaSheet) -> int:
        """Each step of the Armor Die counts, and so does a shield or ablative piece."""
        whole = (piece for piece in sheet.pieces if not piece.destroyed)
        return sum(piece.rating if piece.max_rating else 1 for piece in whole)

    def panel(
        self, state: State, who: Combatant, against: Combatant | None, width: int
    ) -> list[Line]:
        return panel(state, who, width)

    def sheet_in_words(self, state: State, who: Combatant) -> list[Line]:
        return sheet_in_words(state, who)

    def headline(self, sheet: UmericaSheet) -> str:
        return f"HP {sheet.hp}/{sheet.max_hp}"

    def row_cells(self, state: State, who: Combatant) -> tuple[Line, ...]:
        return list_cells(state, sheet_of(who), ac_effects=bonus(who, "ac"))

    def tags(self, state: State, sheet: UmericaSheet) -> Line:
        return list_tags(state, sheet)

    def at_a_glance(self, state: State, who: Combatant) -> list[str]:
        return at_a_glance(state, who)

    def sheet_json(self, state: State, who: Combatant) -> dict[str, Any]:
        return json_fields(state, sheet_of(who), ac_effects=bonus(who, "ac"))

    def form_values(self, sheet: UmericaSheet) -> dict[str, Any]:
        return form_values(sheet)

    def gear(self, who: Combatant) -> list[Gear]:
        return gear_rows(who)

    def new_gear(self, who: Combatant) -> tuple[GearAction, ...]:
        return new_gear(who)

    def gear_numbers(self, state: State, sheet: UmericaSheet) -> dict[str, str]:
        return armor_numbers(state, sheet)

    def gear_changed(self, scene: Scene[UmericaSheet], who: str) -> Rule[None]:
        return check_load(scene, who)

    def ways_to_attack(self, sheet: UmericaSheet, weapons: list[Way]) -> list[Way]:
        return ways_to_attack(sheet, weapons)

    def carried(self, sheet: UmericaSheet) -> list[Span]:
        return carried_over(sheet)

    def chores(self, state: State) -> list[Chore]:
        return chores(state)

    def test_blow(self, who: str, amount: int) -> Command | None:
        return Command("strike", {"targets": [who], "amount": str(amount)})

    def protection(self, state: State, sheet: UmericaSheet) -> tuple[str, Hashable]:
        return "Armor Die", armor_die(state, sheet)

    def written(self, sheet: UmericaSheet) -> dict[str, Any]:
        return written_sheet(sheet)

    def rested(self, sheet: UmericaSheet) -> UmericaSheet:
        return between_fights(sheet)

    def fresh(self, sheet: UmericaSheet) -> dict[str, Any]:
        return fresh_copy(sheet)

    def read_record(self, record: "Record", state: State) -> None:
        from tracker.rules.umerica.importers.records import read_record

        read_record(record)

    def upgrade_command(self, version: int, command: Command) -> Command:
        upgrade = _from_version_1 if version == 1 else _from_version_2
        return upgrade(command)

    def read_text(self, text: str, state: State) -> list[Parsed]:
        from tracker.rules.umerica.importers import read_text

        return read_text(text, classic=is_classic(state))


def _from_version_1(command: Command) -> Command:
    """Makes a command that version 1 stored resolve as it did then.

    In version 1, `body` left nobody groggy, and `loot` and `repair` took one combatant.
    """
    args = command.args
    if command.verb == "body":
        return command._replace(args=args | {"groggy": False})
    if command.verb in ("loot", "repair") and "who" in args:
        return command._replace(args=args | {"who": labels_in(args["who"])})
    return command


def _from_version_2(command: Command) -> Command:
    """In version 2, a printed Armor Die kept its name when it changed hands."""
    if command.verb in ("give", "loot"):
        return command._replace(args=command.args | {"name": PRINTED_ARMOR})
    return command
