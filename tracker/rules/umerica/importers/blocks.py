"""Finds the stat blocks on a page, and the fields of each, among wrapped lines, decoys and prose."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from tracker.core.errors import MAX_COMBATANTS, Refusal
from tracker.rules.umerica.importers.labels import Label, find_labels
from tracker.rules.umerica.importers.rows import Row, masked

_ABBREVIATIONS = (
    "dr",
    "mr",
    "mrs",
    "ms",
    "st",
    "sgt",
    "lt",
    "capt",
    "col",
    "prof",
    "mk",
    "no",
    "ft",
    "lbs",
    "vs",
)
_FULL_STOP = r"[.!?]" + "".join(rf"(?<!\b{word}\.)" for word in _ABBREVIATIONS)
SENTENCE_END = re.compile(rf"{_FULL_STOP}\s++|\n\n", re.IGNORECASE)
_BREAK = re.compile(rf"{_FULL_STOP}\s++|\n++|;\s*+", re.IGNORECASE)
_LETTER = re.compile(r"[^\W\d_]")
_LINK = r"(?:of|and|from|with|in)"
_LINKED_LINES = re.compile(rf"(?i:\b(?:{_LINK}|the))\n|\n{_LINK} ")
_LOOK_AHEAD = 16  # labels
_LOOK_BACK = 1_000  # characters
_NAME_WORDS = 6
_CLOSING = ("sv", "save", "al")
_MOST_LABELS = 30 * MAX_COMBATANTS


class Field(NamedTuple):
    line: int
    label: str  # as printed
    text: str


class Block(NamedTuple):
    line: int
    heading: str
    description: str  # between the name and the first field
    fields: dict[str, Field]


class _Heading(NamedTuple):
    """Words before a label that could be a creature's name."""

    start: int
    end: int
    after: str  # the break before them


class Page:
    def __init__(self, rows: Sequence[Row], labels_before: int) -> None:
        """`labels_before` were found in earlier parts of the same text, and count toward the limit."""
        self._numbers = [row.number for row in rows]
        self._offsets = list(accumulate(len(row.text) + 1 for row in rows))
        self._text = "\n".join(row.text for row in rows)
        self._mask = masked(self._text)
        self._labels = find_labels(self._mask, _MOST_LABELS - labels_before + 1)
        self.labels_so_far = labels_before + len(self._labels)
        if self.labels_so_far > _MOST_LABELS:
            line = self.line_at(self._labels[-1].start)
            raise Refusal(
                f"line {line}: an import is limited to {_MOST_LABELS:,} fields: split it"
            )
        self._headings = [self._heading(index) for index in range(len(self._labels))]

    def line_at(self, position: int) -> int:
        return self._numbers[bisect_right(self._offsets, position)]

    def blocks(self) -> tuple[list[Block], str]:
        """The blocks, and the text above the first."""
        openers = self._openers()
        headings = [self._title(index) for index in openers]
        starts = [*(heading.start for heading in headings), len(self._text)]
        blocks = [
            Block(
                self.line_at(heading.start),
                " ".join(self._text[heading.start : heading.end].split()),
                self._text[heading.end : self._labels[first].start].strip(" \n:;,.-|"),
                self._fields(self._labels[first:last], end),
            )
            for heading, first, last, end in zip(
                headings, openers, [*openers[1:], None], starts[1:], strict=False
            )
        ]
        return blocks, " ".join(self._text[: starts[0]].split())

    def _phrases(self, index: int) -> list[_Heading]:
        """The lines and sentences between a label and the one before it."""
        label, previous = (
            self._labels[index],
            self._labels[index - 1] if index else None,
        )
        start = max(previous.end if previous else 0, label.start - _LOOK_BACK)
        end = start + len(self._mask[start : label.start].rstrip(" \n:;,.-|"))
        if not _LETTER.search(self._text, start, end):
            return []
        breaks = list(_BREAK.finditer(self._mask, start, end))
        ends = [*(found.start() for found in breaks), end]
        phrases = [
            _Heading(found.end(), stop, found[0])
            for found, stop in zip(breaks, ends[1:], strict=True)
        ]
        # Before the first break is the rest of the previous value, unless that value is known to be over.
        if not previous or previous.key in _CLOSING:
            phrases.insert(0, _Heading(start, ends[0], " " if previous else "\n\n"))
        return phrases

    def _heading(self, index: int) -> _Heading | None:
        phrases = self._phrases(index)
        # A count that wrapped onto its own line belongs to the name above it.
        named = (
            phrase
            for phrase in phrases[:-3:-1]
            if _LETTER.search(self._mask, phrase.start, phrase.end)
        )
        return next((phrase._replace(end=phrases[-1].end) for phrase in named), None)

    def _words(self, heading: _Heading) -> int:
        return len(self._mask[heading.start : heading.end].split())

    def _title(self, index: int) -> _Heading:
        """The name of the block that a label opens, looked for above a sentence that describes the creature."""
        label, heading = self._labels[index], self._headings[index]
        if not heading:
            return _Heading(label.start, label.start, "")
        if label.mark == "." and self._words(heading) > 3:
            for phrase in reversed(self._phrases(index)):
                own_line = "\n" in phrase.after and self._mask[phrase.end] == "\n"
                wraps = self._mask[phrase.end + 1 : phrase.end + 2].islower()
                if own_line and not wraps and 0 < self._words(phrase) <= _NAME_WORDS:
                    return phrase
        return self._unwrapped(heading, self._phrases(index))

    def _unwrapped(self, name: _Heading, phrases: list[_Heading]) -> _Heading:
        """The name with its start on the line above. That line is as often a title, so it takes a sign of wrapping."""
        above = next(
            (phrase for phrase in phrases if phrase.end + 1 == name.start), None
        )
        if (
            not above
            or name.after != "\n"
            or self._words(whole := above._replace(end=name.end)) > _NAME_WORDS
        ):
            return name
        run_on = (
            "\n" not in above.after
            and above.after[0] in ".!?"
            and self._mask[above.start : above.end].istitle()
        )
        return (
            whole
            if run_on or _LINKED_LINES.search(self._mask, whole.start, whole.end)
            else name
        )

    def _run(self, index: int) -> set[str]:
        """The fields that follow one another from this label on."""
        current = self._labels[index].key
        keys = {current}
        for ahead in range(index + 1, min(index + _LOOK_AHEAD, len(self._labels))):
            label = self._labels[ahead]
            wordy = (
                current in ("atk", "sp") and label.mark != ":" and label.key != "init"
            )
            if self._headings[ahead] and label.mark not in (";", ",") and not wordy:
                break
            if current == "sp" and not (label.whole and label.mark):
                continue
            if label.key in keys:
                break
            keys.add(current := label.key)
        return keys

    def _opens(self, index: int, seen: set[str], current: str) -> bool:
        """Whether a label is the first of a block, when the block so far has `seen` and is in `current`."""
        label, heading = self._labels[index], self._headings[index]
        if label.in_sentence and label.key != "init":
            return False
        if seen and not heading:
            return (
                label.key == "init"
                and "init" in seen
                and current != "sp"
                and len(self._run(index) & seen) > 2
            )
        run = self._run(index)
        if not (run & {"init", "hp", "hd"} or run >= {"atk", "ac"}):
            return False
        # "Rat: hp 3" will do for a block, but under one "Leader: hp 9" is a remark about it.
        if len(run) < 2 and (seen or label.mark != ":" or not label.whole):
            return False
        full = len(run) > 2 and bool(run & {"init", "atk"})
        if not heading:
            return True
        if not full and (
            self._words(heading) > _NAME_WORDS or (seen and "\n" not in heading.after)
        ):
            return False
        if not seen:
            return True
        stopped = (
            heading.after[0] in ".!?" or heading.after == "\n\n" or current in _CLOSING
        )
        if current == "sp" and not stopped:
            titled = label.mark == ":" and self._mask[heading.start].isupper()
            return (
                len(run & seen) >= min(2 if titled else 3, len(seen - {"sp"}))
                and "\n" in heading.after
            )
        if label.mark in (";", ",") and not stopped:
            return label.key in seen
        return label.mark == ":" or bool(run & seen)

    def _openers(self) -> list[int]:
        openers: list[int] = []
        seen: set[str] = set()
        current = ""
        for index, label in enumerate(self._labels):
            if self._opens(index, seen, current):
                openers.append(index)
                seen, current = set(), ""
                if len(openers) > MAX_COMBATANTS:
                    break
            if openers and (
                current != "sp"
                or label.key in ("sv", "al")
                or (label.whole and label.mark == ";")
            ):
                seen.add(current := label.key)
        return openers

    def _fields(self, labels: list[Label], end: int) -> dict[str, Field]:
        chosen = _Chooser(self._mask, labels, end).chosen()
        ends = [*(label.start for label in chosen[1:]), end]
        return {
            "sv" if label.key == "save" else label.key: Field(
                self.line_at(label.start),
                " ".join(self._text[label.start : label.value].strip(" \n:=.").split()),
                self._text[label.value : stop],
            )
            for label, stop in zip(chosen, ends, strict=True)
        }


class _Chooser:
    """Tells the labels of one block that open its fields from those that are only mentioned."""

    def __init__(self, mask: str, labels: list[Label], end: int) -> None:
        self._mask, self._labels, self._end = mask, labels, end
        self._keys = {label.key for label in labels}
        self._firm = {
            label.key for label in labels[1:] if label.mark == ";" and label.whole
        }

    def chosen(self) -> list[Label]:
        chosen = self._labels[:1]
        taken = {chosen[0].key, *(["save"] if "sv" in self._keys else [])}
        prose = self._prose_after(chosen[0])
        for label in self._labels[1:]:
            if label.key not in taken and self._is_field(
                label, chosen[-1].key, in_prose=label.start > prose
            ):
                chosen.append(label)
                taken.add(label.key)
                prose = self._prose_after(label)
        return chosen

    def _prose_after(self, label: Label) -> int:
        if label.key in _CLOSING:
            word = _LETTER.search(self._mask, label.end, self._end)
            return word.start() if word else self._end
        stop = SENTENCE_END.search(self._mask, label.end, self._end)
        return stop.end() if stop else self._end

    def _is_field(self, label: Label, current: str, *, in_prose: bool) -> bool:
        if label.key == "dmg" and current in ("atk", "sp"):
            return False
        if label.key == "sv":
            return True
        if current == "sp":
            return self._ends_special(label, in_prose=in_prose)
        if in_prose:
            # A blank line in the middle of an attack is a page break, not the start of prose.
            marks = (";", ".", ",") if current == "atk" else (";", ".")
            return current != "al" and label.mark in marks and label.whole
        return not label.in_sentence and bool(
            label.mark or label.whole or current in ("init", "ac", "hd")
        )

    def _ends_special(self, label: Label, *, in_prose: bool) -> bool:
        if not label.whole or label.in_sentence or label.mark == ":":
            return False
        if label.mark == ";" or label.key == "al":
            return True
        if (
            not label.mark
            or label.key in self._firm
            or (in_prose and label.mark == ",")
        ):
            return False
        # Among semicolons, a comma sets off only a field that a block can hardly be without.
        needed = label.key in ("ac", "hd", "atk", "mv", "act") or (
            label.key == "hp" and "hd" not in self._keys
        )
        return label.mark != "," or needed or not self._firm
