"""Finding a creature's name in the text before a stat block's first field."""

import re
from typing import NamedTuple

from tracker.core.printed.text import FULL_STOP, pattern
from tracker.rules.umerica.importers.labels import CLOSING_FIELDS, Label

NAME_WORDS = 6  # a name has no more, as a rule
LETTER = re.compile(r"[^\W\d_]")
BEFORE_A_FIELD = " \n:;,.-|"

_LOOK_BACK = 1_000  # characters
_SENTENCE_WORDS = 4  # a description has no fewer
_BREAK = pattern(rf"{FULL_STOP}\s++|\n++|;\s*+")
_LINK = r"(?:of|and|from|with|in)"
_LINKED_LINES = re.compile(rf"(?i:\b(?:{_LINK}|the))\n|\n{_LINK} ")
_SIZE = r"(?:tiny|small|medium|large|huge|gargantuan|colossal|man-sized)"
_ALIGNED = r"(?:lawful|neutral|chaotic|unaligned|law|chaos|evil|good)"
_KIND = (
    r"(?:humanoid|un-?dead|beast|animal|construct|aberration|monstrosity|fiend|fey"
    r"|elemental|ooze|plant|vermin)"
)
_TRAIT = rf"(?:{_SIZE}|{_ALIGNED}|{_KIND})"
_KIND_OF_CREATURE = pattern(
    rf"{_TRAIT}(?:[,/ -]++{_TRAIT})++|{_SIZE}|{_ALIGNED}|{_SIZE},.*+"
    rf"|.*, {_ALIGNED}(?: {_ALIGNED})?|(?:level|lvl|cr|xp|tier) ?[0-9].*+"
)
_LABELLED = pattern(r"(?!name ?:|stat ?block ?:)[a-z][a-z .#/]{1,24}+: .++")


class Phrase(NamedTuple):
    """A line or a sentence, which may be a creature's name."""

    start: int
    end: int
    after: str  # the break before it


class Headings:
    def __init__(self, text: str, mask: str, labels: list[Label]) -> None:
        self._text = text
        self._mask = mask
        self._labels = labels
        # For each label, the words just before it, if they could be a name.
        self.nearest = [self._nearest(index) for index in range(len(labels))]

    def words(self, phrase: Phrase) -> int:
        return len(self._words_of(phrase).split())

    def name(self, index: int) -> Phrase:
        """The name of the block that a label opens, above any lines describing it."""
        label = self._labels[index]
        nearest = self.nearest[index]
        if not nearest:
            return Phrase(label.start, label.start, "")
        phrases = self._phrases(index)
        if label.mark != ":" and self._describes(nearest, label):
            above = [phrase for phrase in phrases if phrase.start < nearest.start]
            for phrase in reversed(above):
                if self._is_a_name_line(phrase):
                    return phrase
        return self._unwrapped(nearest, phrases)

    def _words_of(self, phrase: Phrase) -> str:
        return self._mask[phrase.start : phrase.end]

    def _phrases(self, index: int) -> list[Phrase]:
        """The lines and sentences between a label and the one before it."""
        label = self._labels[index]
        previous = self._labels[index - 1] if index else None
        start = max(previous.end if previous else 0, label.start - _LOOK_BACK)
        end = start + len(self._mask[start : label.start].rstrip(BEFORE_A_FIELD))
        if not LETTER.search(self._text, start, end):
            return []
        breaks = list(_BREAK.finditer(self._mask, start, end))
        first_end, *ends = [*(found.start() for found in breaks), end]
        phrases = [
            Phrase(found.end(), stop, found[0])
            for found, stop in zip(breaks, ends, strict=True)
        ]
        # Before the first break is the rest of the previous value, unless that is over.
        if not previous:
            phrases.insert(0, Phrase(start, first_end, "\n\n"))
        elif previous.key in CLOSING_FIELDS:
            phrases.insert(0, Phrase(start, first_end, " "))
        return phrases

    def _nearest(self, index: int) -> Phrase | None:
        phrases = self._phrases(index)
        # A count that wrapped onto its own line belongs to the name above it.
        for phrase in reversed(phrases[-2:]):
            if LETTER.search(self._words_of(phrase)):
                return phrase._replace(end=phrases[-1].end)
        return None

    def _is_a_trait(self, phrase: Phrase) -> bool:
        """As `Small, Neutral` and `Habitat: swamps` are."""
        words = self._words_of(phrase)
        return bool(_KIND_OF_CREATURE.fullmatch(words) or _LABELLED.fullmatch(words))

    def _describes(self, phrase: Phrase, label: Label) -> bool:
        if self._is_a_trait(phrase):
            return True
        if self.words(phrase) < _SENTENCE_WORDS:
            return False
        words = self._words_of(phrase).split()
        is_a_tagline = sum(word.islower() and len(word) > 3 for word in words) > 1
        return label.mark == "." or (label.mark == "\n" and is_a_tagline)

    def _is_a_name_line(self, phrase: Phrase) -> bool:
        has_own_line = "\n" in phrase.after and self._mask[phrase.end] == "\n"
        is_short = 0 < self.words(phrase) <= NAME_WORDS
        below = self._mask[phrase.end + 1 : phrase.end + 2]
        runs_on = below.islower() and not self._words_of(phrase).istitle()
        return has_own_line and is_short and not (runs_on or self._is_a_trait(phrase))

    def _unwrapped(self, name: Phrase, phrases: list[Phrase]) -> Phrase:
        """The line above is as often a title, so joining takes a sign of wrapping."""
        touching = [phrase for phrase in phrases if phrase.end + 1 == name.start]
        if not touching or name.after != "\n":
            return name
        above = touching[0]
        whole = above._replace(end=name.end)
        if self.words(whole) > NAME_WORDS:
            return name
        starts_mid_line = "\n" not in above.after and above.after[0] in ".!?"
        if starts_mid_line and self._words_of(above).istitle():
            return whole
        return whole if _LINKED_LINES.search(self._words_of(whole)) else name
