"""What a form calls each field."""

import re
from collections.abc import Iterable

from tracker.core.commands import Param
from tracker.core.errors import BadField, Refusal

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


# Something quoted, which is the GM's own text, or a word that may be a field's name.
_WORD = re.compile(r'"[^"]*"|(?<![\w.\'-])(?P<name>[a-z][a-z0-9_]*)(?P<sign>=|:|\b)')


def capitalized(text: str) -> str:
    """Only the first letter changes, so that `AC` and `Luck` stay as they are.

    A combatant's label, as in `m1: action die`, is left as the list spells it.
    """
    if re.match(r"[a-z]+[0-9]+:", text):
        return text
    return text[:1].upper() + text[1:]


def label_of(param: Param) -> str:
    label = param.label or _COMMON.get(param.name) or param.name.replace("_", " ")
    return capitalized(label)


def in_form_words(refusal: Refusal, params: Iterable[Param]) -> str:
    """`hp=9 is above max_hp=5` becomes `Hit points 9 is above Most hit points 5`.

    Many fields are named by ordinary words, so only one that is spelled as a key, or
    that the refusal is about, is replaced.
    """
    labels = {param.name: label_of(param) for param in params}
    message = str(refusal)
    at_fault = refusal.field if isinstance(refusal, BadField) else ""

    def reworded(word: re.Match[str]) -> str:
        name = word["name"]
        if name not in labels:
            return word[0]
        before = message[: word.start()]
        if word["sign"] == "=":
            has_value = re.match(r"[^\s,;:]", message[word.end() :])
            return f"{labels[name]} " if has_value else labels[name]
        leads = not before and (name == at_fault or word["sign"] == ":")
        is_missing = name == at_fault and before.endswith("needs ")
        if leads or is_missing or "_" in name:
            return labels[name] + word["sign"]
        return word[0]

    return _WORD.sub(reworded, message)
