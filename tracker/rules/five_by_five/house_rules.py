"""What `rule` can change."""

from tracker.core.system import HouseRule

HOUSE_RULES = {
    "damage": HouseRule("simple damage ignores gear", ("advanced", "simple")),
    "damage_doubles": HouseRule(
        "doubles on a damage roll fail, or count as their product", ("fail", "count")
    ),
    "karma": HouseRule(
        "a point raises the target one rank, or rolls again", ("shift", "reroll")
    ),
}
