"""Telling the labels that open a block's fields from those that are only mentioned."""

from tracker.core.printed.text import SENTENCE_END
from tracker.rules.umerica.importers.headings import LETTER
from tracker.rules.umerica.importers.labels import CLOSING_FIELDS, Label

_HARDLY_MISSING = ("ac", "hd", "atk", "mv", "act")


def _prose_after(label: Label, mask: str, end: int) -> int:
    """Where the label's value is surely over."""
    if label.key in CLOSING_FIELDS:
        word = LETTER.search(mask, label.end, end)
        return word.start() if word else end
    stop = SENTENCE_END.search(mask, label.end, end)
    return stop.end() if stop else end


class _Survey:
    """What the labels of one block show about how it is punctuated."""

    def __init__(self, labels: list[Label]) -> None:
        self.keys = {label.key for label in labels}
        self._after_semicolons = {
            label.key for label in labels[1:] if label.mark == ";" and label.whole
        }

    def is_field(self, label: Label, current: str, *, in_prose: bool) -> bool:
        if label.key == "dmg" and current in ("atk", "sp"):
            return False
        if label.key == "sv":
            return True
        if current == "sp":
            return self._ends_special(label, in_prose=in_prose)
        if in_prose:
            # A blank line in the middle of an attack is a page break, not prose.
            marks = (";", ".", ",") if current == "atk" else (";", ".")
            return current != "al" and label.mark in marks and label.whole
        if label.in_sentence:
            return False
        return bool(label.mark or label.whole or current in ("init", "ac", "hd"))

    def _ends_special(self, label: Label, *, in_prose: bool) -> bool:
        if not label.whole or label.in_sentence or label.mark == ":":
            return False
        if label.mark == ";" or label.key == "al":
            return True
        if not label.mark or label.key in self._after_semicolons:
            return False
        if label.mark != ",":
            return True
        # Among semicolons, a comma sets off only a field that a block must have.
        is_only_health = label.key == "hp" and "hd" not in self.keys
        is_needed = label.key in _HARDLY_MISSING or is_only_health
        return not in_prose and (is_needed or not self._after_semicolons)


def without_decoys(mask: str, labels: list[Label], end: int) -> list[Label]:
    """`labels` are those of one block, which stops at `end`."""
    survey = _Survey(labels)
    first, *others = labels
    chosen = [first]
    taken = {first.key}
    if "sv" in survey.keys:
        taken.add("save")
    prose = _prose_after(first, mask, end)
    for label in others:
        if label.key in taken:
            continue
        if survey.is_field(label, chosen[-1].key, in_prose=label.start > prose):
            chosen.append(label)
            taken.add(label.key)
            prose = _prose_after(label, mask, end)
    return chosen
