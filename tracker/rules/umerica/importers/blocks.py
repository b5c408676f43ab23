"""Finding the stat blocks on a page, among wrapped lines, decoys and prose."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from tracker.core.errors import BadLine
from tracker.core.limits import MAX_COMBATANTS
from tracker.core.printed.record import Cell
from tracker.core.printed.text import Row, masked
from tracker.rules.umerica.importers.decoys import without_decoys
from tracker.rules.umerica.importers.headings import (
    BEFORE_A_FIELD,
    NAME_WORDS,
    Headings,
    Phrase,
)
from tracker.rules.umerica.importers.labels import CLOSING_FIELDS, Label, find_labels

_LOOK_AHEAD = 16  # labels
_MOST_FIELDS = 30 * MAX_COMBATANTS


class Block(NamedTuple):
    line: int
    heading: str
    description: str  # between the name and the first field
    fields: dict[str, Cell]


class Page:
    def __init__(self, rows: Sequence[Row], labels_before: int) -> None:
        """`labels_before`, from earlier parts of the text, count toward the limit."""
        self._line_numbers = [row.number for row in rows]
        self._row_ends = list(accumulate(len(row.text) + 1 for row in rows))
        self._text = "\n".join(row.text for row in rows)
        self._mask = masked(self._text)
        self._labels = find_labels(self._mask, _MOST_FIELDS - labels_before + 1)
        self.labels_so_far = labels_before + len(self._labels)
        if self.labels_so_far > _MOST_FIELDS:
            raise BadLine(
                self.line_at(self._labels[-1].start),
                f"an import is limited to {_MOST_FIELDS:,} fields: split it",
            )
        self._headings = Headings(self._text, self._mask, self._labels)

    def line_at(self, position: int) -> int:
        return self._line_numbers[bisect_right(self._row_ends, position)]

    def blocks(self) -> tuple[list[Block], str]:
        """The blocks, and the text above the first."""
        openers = self._openers()
        names = [self._headings.name(index) for index in openers]
        label_bounds = [*openers, len(self._labels)]
        text_bounds = [*(name.start for name in names), len(self._text)]
        blocks = []
        for number, name in enumerate(names):
            labels = self._labels[label_bounds[number] : label_bounds[number + 1]]
            blocks.append(self._block(name, labels, end=text_bounds[number + 1]))
        return blocks, self._between(0, text_bounds[0])

    def _between(self, start: int, end: int) -> str:
        return " ".join(self._text[start:end].split())

    def _block(self, name: Phrase, labels: list[Label], end: int) -> Block:
        chosen = without_decoys(self._mask, labels, end)
        ends = [*(label.start for label in chosen[1:]), end]
        fields = {}
        for label, stop in zip(chosen, ends, strict=True):
            key = "sv" if label.key == "save" else label.key
            fields[key] = Cell(
                line=self.line_at(label.start),
                label=self._between(label.start, label.value).strip(" :=."),
                text=self._text[label.value : stop],
            )
        return Block(
            line=self.line_at(name.start),
            heading=self._between(name.start, name.end),
            description=self._text[name.end : labels[0].start].strip(BEFORE_A_FIELD),
            fields=fields,
        )

    def _openers(self) -> list[int]:
        """The index of each label that is the first of a block."""
        openers: list[int] = []
        seen: set[str] = set()
        current = ""
        for index, label in enumerate(self._labels):
            if self._opens(index, seen, current):
                openers.append(index)
                seen = set()
                current = ""
            if len(openers) > MAX_COMBATANTS:
                break
            ends_special = label.key in ("sv", "al") or (
                label.whole and label.mark == ";"
            )
            if openers and (current != "sp" or ends_special):
                current = label.key
                seen.add(current)
        return openers

    def _run_from(self, index: int) -> set[str]:
        """The fields that follow one another from this label on."""
        current = self._labels[index].key
        keys = {current}
        for ahead in range(index + 1, min(index + _LOOK_AHEAD, len(self._labels))):
            label = self._labels[ahead]
            could_open = label.mark == ":" or label.key == "init"
            in_wordy_field = current in ("atk", "sp") and not could_open
            is_set_off = label.mark in (";", ",")
            if self._headings.nearest[ahead] and not (is_set_off or in_wordy_field):
                break
            if current == "sp" and not (label.whole and label.mark):
                continue
            if label.key in keys:
                break
            current = label.key
            keys.add(current)
        return keys

    def _opens(self, index: int, seen: set[str], current: str) -> bool:
        """The block so far has the fields `seen`, and is in the field `current`."""
        label = self._labels[index]
        heading = self._headings.nearest[index]
        if label.in_sentence and label.key != "init":
            return False
        if seen and not heading:
            is_second_init = label.key == "init" and "init" in seen and current != "sp"
            return is_second_init and len(self._run_from(index) & seen) > 2
        run = self._run_from(index)
        if not (run & {"init", "hp", "hd"} or run >= {"atk", "ac"}):
            return False
        # "Rat: hp 3" will do for a block, but below one "Leader: hp 9" is a remark.
        if len(run) < 2 and (seen or label.mark != ":" or not label.whole):
            return False
        if not heading:
            return True
        if len(run) < 3 or not run & {"init", "atk"}:
            # So few fields need a heading that plainly is a name.
            is_mid_line = "\n" not in heading.after
            if self._headings.words(heading) > NAME_WORDS or (seen and is_mid_line):
                return False
        return not seen or self._follows_a_block(label, heading, run, seen, current)

    def _follows_a_block(
        self, label: Label, heading: Phrase, run: set[str], seen: set[str], current: str
    ) -> bool:
        """Whether a run of fields is a new block, and not more of the one before."""
        after_a_stop = heading.after[0] in ".!?" or heading.after == "\n\n"
        block_is_over = after_a_stop or current in CLOSING_FIELDS
        if current == "sp" and not block_is_over:
            is_titled = label.mark == ":" and self._mask[heading.start].isupper()
            enough = min(2 if is_titled else 3, len(seen - {"sp"}))
            return len(run & seen) >= enough and "\n" in heading.after
        if label.mark in (";", ",") and not block_is_over:
            return label.key in seen
        return label.mark == ":" or bool(run & seen)
