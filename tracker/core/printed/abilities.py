"""The special abilities that every game's sheets can hold: powers and regeneration."""

import re

from tracker.core.limits import MAX_ITEMS, MAX_NAME
from tracker.core.printed.damage import Damage
from tracker.core.printed.numbers import DICE, printed_dice
from tracker.core.printed.reading import Reading
from tracker.core.printed.text import pattern
from tracker.core.state import PARTY

_RECHARGE = pattern(r"\brecharges?(?: on)?(?: an?)? ([1-6])\b")
_USES = pattern(
    r"\b([1-9]) ?(?:x|times)? ?(?:/|per |a )day|\bonce (?:per|a) day|\brecharges after"
)
_HALF = pattern(r"\bhal(?:f|ves)\b")
_REGENERATION = pattern(
    r"(?<!not )(?<!no )\bregen(?:erat\w*+)?[ (:.]*+"
    r"(?:at |of |up to |[\w ]{0,40}regains )?"
    rf"(?P<amount>{DICE})(?P<pace>[^;,.)]{{0,40}})"
)
_SLOWER_THAN_ROUNDS = pattern(
    r"\b(?:(?<!its )turns?(?! if)|min(?:ute)?s?|h(?:ou)?rs?|hourly|days?|daily|nights?"
    r"|weeks?|rounds)\b"
)


def limit_in(text: str) -> dict[str, int]:
    """A power's `recharge` or `uses`, from `(Recharge 5-6)` or `3/day`."""
    if recharge := _RECHARGE.search(text):
        return {"recharge": int(recharge[1])}
    uses = _USES.search(text)
    return {"uses": int(uses[1] or 1)} if uses else {}


def add_power(
    name: str, damage: Damage, save: str, dc: int, text: str, reading: Reading
) -> None:
    """`text` says whether a save halves the damage, and how often it may be used."""
    powers = reading.fields.setdefault("powers", [])
    name = name[:MAX_NAME].strip()
    if len(powers) == MAX_ITEMS or any(power["name"] == name for power in powers):
        return
    power = {"name": name, "damage": str(damage.dice), "save": save, "dc": dc}
    power |= {"half": bool(_HALF.search(text)), **limit_in(text)}
    powers.append(power | ({"type": damage.type} if damage.type else {}))


def read_regeneration(text: str, reading: Reading) -> bool:
    """Gives an effect that mends each round, which on a foe the players do not see."""
    found = _REGENERATION.search(text.replace("/", " per "))
    if not found:
        return False
    pace = re.sub("at the start of.*", "", found["pace"])
    if _SLOWER_THAN_ROUNDS.search(pace):
        return False
    amount = str(printed_dice(found["amount"]))
    effect: dict[str, object] = {"name": "regenerating", "effect": {"mend": amount}}
    if reading.fields.get("side") != PARTY:
        effect["hidden"] = True
    reading.fields.setdefault("conditions", []).append(effect)
    reading.remarks.append(
        f"regenerates {amount} a round: clear regenerating when something stops it"
    )
    return True
