"""The special abilities that every game's sheets can hold: powers and regeneration."""

import re
from typing import NamedTuple

from tracker.core.limits import MAX_ITEMS, MAX_NAME
from tracker.core.printed.damage import Damage
from tracker.core.printed.numbers import COUNTS, DICE, printed_dice
from tracker.core.printed.reading import Reading
from tracker.core.printed.text import pattern
from tracker.core.state import PARTY

_DC = r"dc:? ?([0-9]{1,3})"
_SAVING = r"\.?(?: ?(?:save|saving throw|sv|check))?"
_AGAINST = r"(?: (?:vs\.?|versus|against)(?: (?!dc)[a-z]++)?)?"
_RECHARGE = pattern(r"\brecharges?(?: on)?(?: an?)? ([1-6])\b")
_USES = pattern(
    r"\b([1-9]) ?(?:x|times)? ?(?:/|per |a )day|\bonce (?:per|a) day|\brecharges after"
)
_HALF = pattern(r"\bhal(?:f|ves)\b(?!-)")
_TARGETS = pattern(
    rf"\b(?:up to|targets) ([2-9]|{'|'.join(COUNTS)}) (?:creatures|targets|enemies)"
)
_REGENERATION = pattern(
    r"(?<!not )(?<!no )\bregen(?:erat\w*+)?[ (:.]*+"
    r"(?:at |of |up to |[\w ,]{0,50}regain(?:s|ing) )?"
    rf"(?P<amount>{DICE})(?P<pace>[^;,.)]{{0,40}})"
)
_SLOWER_THAN_ROUNDS = pattern(
    r"\b(?:(?<!its )turns?(?! if)|min(?:ute)?s?|h(?:ou)?rs?|hourly|days?|daily|nights?"
    r"|weeks?|rounds)\b"
)


class Save(NamedTuple):
    kind: str  # as it is printed, in lower case
    dc: int
    before: str  # the text before it
    after: str


def save_in(text: str, kinds: str) -> Save | None:
    """The first `DC 13 Fort save` or `Fort save: DC 13`. `kinds` is a pattern."""
    kind = rf"\b({kinds})\b{_SAVING}{_AGAINST}"
    either = rf"(?i){_DC}[ ,)]*+{kind}|{kind}[ ,:(]*+(?:at )?{_DC}{_SAVING}"
    found = re.search(either, text)
    if not found:
        return None
    name = (found[2] or found[3]).lower()
    dc = int(found[1] or found[4])
    return Save(name, dc, text[: found.start()], text[found.end() :])


def limit_in(text: str) -> dict[str, int]:
    """A power's `recharge` or `uses`, from `(Recharge 5-6)` or `3/day`."""
    if recharge := _RECHARGE.search(text):
        return {"recharge": int(recharge[1])}
    uses = _USES.search(text)
    return {"uses": int(uses[1] or 1)} if uses else {}


def add_power(
    name: str, save: Save, damage: Damage | None, reading: Reading, **more: object
) -> None:
    """The text around the save tells whether it halves, and how many are caught."""
    powers = reading.fields.setdefault("powers", [])
    name = name[:MAX_NAME].strip()
    if len(powers) == MAX_ITEMS or any(power["name"] == name for power in powers):
        return
    text = save.before + save.after
    power = {"name": name, "save": save.kind, "dc": save.dc, **more}
    if damage:
        power |= {"damage": str(damage.dice), "type": damage.type}
        power["half"] = bool(_HALF.search(text))
    if targets := _TARGETS.search(text):
        power["targets"] = COUNTS.get(targets[1].lower()) or int(targets[1])
    powers.append({key: value for key, value in power.items() if value is not None})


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
