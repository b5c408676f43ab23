"""Umerica as a `RuleSystem`: the one object through which the program sees the game."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

from tracker.core.commands import Command
from tracker.core.figures import ARMOR_FIGURES, Feat
from tracker.core.hit_points import HP_ANSWER
from tracker.core.items import WEAPON_COMMANDS
from tracker.core.powers import power_commands
from tracker.core.routines import routine_command
from tracker.core.saving_throws import SavingGame
from tracker.core.scene import Rule, Scene
from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.core.views import Parsed
from tracker.rules.umerica import (
    health,
    magic,
    options,
    recovery,
    sheet_fields,
    summaries,
    tactics,
    turns,
    wearing,
)
from tracker.rules.umerica.abilities import DRAIN
from tracker.rules.umerica.arming import RELOAD, WEAPON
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
from tracker.rules.umerica.items import UmericaPower
from tracker.rules.umerica.luck import DAMAGE_LUCK_ANSWERS, burn_on_damage
from tracker.rules.umerica.morale import MORALE
from tracker.rules.umerica.panel import (
    LEGEND,
    gear_rows,
    new_gear,
    panel,
    sheet_in_words,
)
from tracker.rules.umerica.sheet import PRINTED_ARMOR, UmericaSheet

if TYPE_CHECKING:
    from tracker.core.printed.data import DataReader
    from tracker.core.printed.record import Record


COMMANDS = (
    WEAPON,
    *WEAPON_COMMANDS,
    RELOAD,
    routine_command("act={}d20"),
    *wearing.COMMANDS,
    STRIKE,
    CORRODE,
    SAVE,
    CHECK,
    MORALE,
    turns.SURPRISE,
    recovery.BODY,
    DRAIN,
    magic.SPELL,
    magic.FORGET,
    magic.CAST,
    *power_commands(UmericaPower, options.SAVE_KIND, SAVE_ROLLS | DAMAGE_LUCK_ANSWERS),
    magic.LAY,
    magic.TURN,
    recovery.REST,
    recovery.XP,
    recovery.LEVEL,
    recovery.IMPROVE,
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
    fields = sheet_fields.FIELDS
    field_answers = HP_ANSWER
    per_copy = ("hp",)
    column_names = sheet_fields.COLUMN_NAMES
    character_columns = sheet_fields.CHARACTER_COLUMNS
    attack_params = ATTACK_PARAMS
    attack_answers = ATTACK_ANSWERS
    own_commands = COMMANDS
    house_rules = options.HOUSE_RULES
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
    effect_keys = options.EFFECT_KEYS
    presets = options.PRESETS
    save_kind = options.SAVE_KIND
    save_answers = SAVE_ROLLS
    scales_damage = True
    columns = summaries.COLUMNS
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
    simulated = tactics.SIMULATED
    unsimulated = tactics.UNSIMULATED
    reference = REFERENCE
    panel_width = 27  # what a panel holds at 80 columns
    legend = LEGEND

    # The rules and views that are written in other modules.
    new_sheet = staticmethod(sheet_fields.new_sheet)
    edit_sheet = staticmethod(sheet_fields.edit_sheet)
    form_values = staticmethod(sheet_fields.form_values)
    initiative = staticmethod(turns.roll_for_initiative)
    round_ends = staticmethod(health.bleed_out)
    attack = staticmethod(attack)
    spends_action = staticmethod(spends_action)
    why_no_attack = staticmethod(why_no_attack)
    pick_target = staticmethod(pick_target)
    ways_to_attack = staticmethod(ways_to_attack)
    damage = staticmethod(health.damage_past_armor)
    damage_from = staticmethod(health.damage_past_armor)
    damage_bonus = staticmethod(burn_on_damage)
    heal = staticmethod(health.heal_hit_points)
    saving_throw = staticmethod(make_save)
    gear_numbers = staticmethod(armor_numbers)
    gear_changed = staticmethod(wearing.check_load)
    simulated_turn = staticmethod(tactics.simulated_turn)
    simulated_response = staticmethod(tactics.check_morale)
    row_cells = staticmethod(summaries.row_cells)
    tags = staticmethod(summaries.list_tags)
    at_a_glance = staticmethod(summaries.at_a_glance)
    panel = staticmethod(panel)
    sheet_in_words = staticmethod(sheet_in_words)
    sheet_json = staticmethod(sheet_fields.sheet_json)
    gear = staticmethod(gear_rows)
    new_gear = staticmethod(new_gear)
    carried = staticmethod(summaries.carried_over)
    chores = staticmethod(summaries.chores)
    written = staticmethod(sheet_fields.written_sheet)
    rested = staticmethod(sheet_fields.between_fights)
    fresh = staticmethod(sheet_fields.fresh_copy)

    def loses_turn(self, scene: Scene[UmericaSheet], who: str) -> Rule[str]:
        yield from ()
        surprised = turns.is_surprised(scene.state.round, scene.sheet(who))
        return "surprised" if surprised else ""

    def armor_left(self, sheet: UmericaSheet) -> int:
        """Each step of the Armor Die counts, and so does a shield or ablative piece."""
        return sum(piece.rating or 1 for piece in sheet.intact)

    def headline(self, sheet: UmericaSheet) -> str:
        return f"HP {sheet.hp}/{sheet.max_hp}"

    def test_blow(self, who: str, amount: int) -> Command | None:
        return Command("strike", {"targets": [who], "amount": str(amount)})

    def protection(self, state: State, sheet: UmericaSheet) -> tuple[str, Hashable]:
        return "Armor Die", armor_die(state, sheet)

    def read_record(self, record: "Record", state: State) -> None:
        from tracker.rules.umerica.importers.records import read_record

        read_record(record, classic=options.is_classic(state))

    def data_reader(self) -> "type[DataReader]":
        from tracker.rules.umerica.importers.generators import GeneratedJson

        return GeneratedJson

    def upgrade_command(self, version: int, command: Command) -> Command:
        verb, args = command
        if version == 1 and verb == "body":
            args = args | {"groggy": False}  # nobody woke groggy then
        elif version == 1 and verb in ("loot", "repair") and "who" in args:
            # Each took one combatant.
            args = args | {"who": options.labels_in(args["who"])}
        elif version == 2 and verb in ("give", "loot"):
            args = args | {"name": PRINTED_ARMOR}  # a printed Armor Die kept its name
        return Command(verb, args)

    def read_text(self, text: str, state: State) -> list[Parsed]:
        from tracker.rules.umerica.importers import read_text

        return read_text(self, state, text)
