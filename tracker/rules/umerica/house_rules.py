"""What `rule` can change."""

from tracker.core.house_rules import HouseRule
from tracker.core.state import State

HOUSE_RULES = {
    "armor": HouseRule("piecemeal armor, or plain DCC", ("piecemeal", "classic")),
    "min_fumble": HouseRule("the smallest Fumble Die", ("d3", "d4")),
    "stacked_ablatives": HouseRule(
        "on natural armor, each costs 2 fumble steps or each pair does",
        ("each", "pair"),
    ),
    "deed": HouseRule(
        "a deed die for each attack, or one for the round", ("attack", "round")
    ),
}


def house_rule(state: State, key: str) -> str:
    return HOUSE_RULES[key].value(state.rules.get(key))


def is_classic(state: State) -> bool:
    return state.rules.get("armor") == "classic"
