"""The house rules, and those that suit each published game."""

from tracker.core.house_rules import HouseRule, Start

HOUSE_RULES = {
    "zero": HouseRule("what 0 hit points do", ("out", "death-saves", "strength")),
    "crit": HouseRule("what a natural 20 does", ("double-dice", "none")),
    "conditions": HouseRule(
        "whether presets change saves and criticals", ("simple", "fifth")
    ),
    "saves": HouseRule("what a save is rolled against", ("dc", "sheet")),
    "init_die": HouseRule("the initiative die", ("d20", "d6", "d10", "d12")),
    "init_by": HouseRule("who rolls initiative", ("each", "side")),
    "least_damage": HouseRule(
        "the least damage that a hit does, before armor", ("0", "1")
    ),
    "advantage": HouseRule("two d20, or a d12 or d4 for damage", ("d20", "damage")),
    "damage_dice": HouseRule("how a weapon's d6+d8 counts", ("sum", "highest")),
}
STARTS = {
    "dnd": Start(
        "D&D",
        {"zero": "death-saves", "conditions": "fifth"},
        ("dnd", "dungeons", "5e", "5.5", "5th", "fifth", "d20"),
        about="Plain, with death saves and 5e conditions",
    ),
    "ose": Start(
        "Old-School Essentials",
        {
            "initiative": "each-round",
            "init_die": "d6",
            "init_by": "side",
            "crit": "none",
            "least_damage": "1",
            "saves": "sheet",
        },
        ("ose", "osr", "old school", "b/x", "ad&d"),
        about="Plain, with initiative by side, and five saves",
    ),
    "cairn": Start(
        "Cairn",
        {
            "zero": "strength",
            "advantage": "damage",
            "damage_dice": "highest",
            "crit": "none",
            "saves": "sheet",
        },
        about="Plain, with no roll to hit, and wounds to STR",
    ),
}
