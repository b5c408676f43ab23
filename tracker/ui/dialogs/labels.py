"""What a form calls each field."""

from tracker.core.commands import Param

# For the arguments that every game has. A game labels its own.
_COMMON = {
    "at": "Ends at",
    "count": "How many",
    "dealt": "Damage dealt",
    "init": "Initiative",
    "max": "At most",
    "mod": "Modifier",
    "mode": "Dice are",
    "on": "On the turn of",
    "open": "Players see it",
    "other": "Next to",
    "with": "Weapon",
}


def capitalized(text: str) -> str:
    """Only the first letter changes, so that `AC` and `Luck` stay as they are."""
    return text[:1].upper() + text[1:]


def label_of(param: Param) -> str:
    label = param.label or _COMMON.get(param.name) or param.name.replace("_", " ")
    return capitalized(label)
