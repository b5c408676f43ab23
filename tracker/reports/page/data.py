"""Encodes a replay's steps as JSON for the script. Each holds only what changed."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import compress
from operator import attrgetter, is_not
from typing import Any

from tracker.core.state import PARTY
from tracker.core.system import RuleSystem
from tracker.core.text import Line
from tracker.fight.rows import MARKER
from tracker.reports.escaping import classes_of, tidied
from tracker.reports.page.steps import Board, Card, Step

Json = dict[str, object]
_NOBODY = -1
_LABEL = attrgetter("label")
# Inside a script element, these characters could end it or start a comment.
_ESCAPES = {ord(letter): f"\\u{ord(letter):04x}" for letter in "<>&"}


@lru_cache(maxsize=16_384)
def runs_of(spans: Line) -> tuple[tuple[str, str], ...]:
    """A line as `(text, classes)` pairs. Cached for the sake of a shared page."""
    return tuple((tidied(span.text), classes_of(span)) for span in spans)


def _differences(new: Json, old: Json) -> Json:
    return {key: new[key] for key in new if key not in old or old[key] != new[key]}


def _splice(old: list[int], new: list[int]) -> list[int]:
    """The arguments with which JavaScript's `splice` turns `old` into `new`."""
    shortest = min(len(old), len(new))
    start = 0
    while start < shortest and old[start] == new[start]:
        start += 1
    end = 0
    while end < shortest - start and old[-1 - end] == new[-1 - end]:
        end += 1
    return [start, len(old) - start - end, *new[start : len(new) - end]]


def _exchanged(
    old: Sequence[Card], new: Sequence[Card]
) -> tuple[list[Card], list[Card]]:
    """The cards that left and the cards that came, compared place by place."""
    differs = list(map(is_not, old, new))
    gone = [*compress(old, differs), *old[len(new) :]]
    come = [*compress(new, differs), *new[len(old) :]]
    return gone, come


class _Encoder:
    """Encodes steps in order, numbering lines, combatants and sides as they appear."""

    def __init__(self, *, for_players: bool) -> None:
        self._for_players = for_players
        self.lines: dict[tuple[tuple[str, str], ...], int] = {}
        self.sides: dict[str, int] = {}
        self._cast: dict[str, int] = {}
        self._board = Board()
        self._totals: Counter[str] = Counter()  # each side's strength
        self._card_fields: dict[str, Json] = {}
        self._sheets: dict[str, list[int]] = {}
        self._order: list[int] = []
        self._acted: set[str] = set()
        self._standing: Json = {}

    def _line(self, spans: Line) -> int:
        return self.lines.setdefault(runs_of(spans), len(self.lines))

    def _fields(self, card: Card) -> Json:
        return {
            "name": tidied(card.name),
            "side": self.sides.setdefault(card.side, len(self.sides)),
            "status": card.status,
            "initiative": card.initiative,
            "headline": self._line(card.headline),
            "health": card.health,
            "cells": [self._line(cell) for cell in card.cells],
            "tags": self._line(card.tags),
        }

    def _changed_cards(self, cards: Iterable[Card]) -> dict[int, Json]:
        changed = {}
        for card in cards:
            label = card.label
            number = self._cast.setdefault(label, len(self._cast))
            fields = self._fields(card)
            differences = _differences(fields, self._card_fields.get(label, {}))
            sheet = [self._line(row) for row in card.sheet]
            old_sheet = self._sheets.get(label, [])
            if sheet != old_sheet:
                differences["sheet"] = _splice(old_sheet, sheet)
            if differences:
                changed[number] = differences
            self._card_fields[label] = fields
            self._sheets[label] = sheet
        return changed

    def is_counted(self, side: str) -> bool:
        """Whether the side's strength is a head count, since its health is secret."""
        return self._for_players and side != PARTY

    def _strength(self, card: Card) -> int:
        if self.is_counted(card.side):
            return card.status == "ok"
        return max(0, card.health[0]) if card.health else 0

    def step(self, step: Step) -> Json:
        board = step.board
        last, self._board = self._board, board
        gone, come = _exchanged(last.cards, board.cards)
        for card in gone:
            self._totals[card.side] -= self._strength(card)
        for card in come:
            self._totals[card.side] += self._strength(card)
        cards = self._changed_cards(come)
        cast = self._cast
        order = self._order
        if list(map(_LABEL, gone)) != list(map(_LABEL, come)):
            order = [cast[card.label] for card in board.cards]
        is_same_turn = (board.reached, board.active) == (last.reached, last.active)
        acted = self._acted if is_same_turn else board.acted
        standing: Json = {
            "round": board.round,
            "active": cast.get(board.active or "", _NOBODY),
            "next": cast.get(board.up_next or "", _NOBODY),
            "strengths": [self._totals[side] for side in self.sides],
        }
        happenings: Json = {
            "cards": cards,
            "order": order != self._order and _splice(self._order, order),
            "acted": []
            if is_same_turn
            else sorted(cast[x] for x in acted ^ self._acted),
            "named": [cast[label] for label in step.named if label in cast],
            "marks": [(mark.kind, tidied(mark.text)) for mark in step.marks],
            "turn": int(step.begins_turn),
        }
        encoded = _differences(standing, self._standing)
        encoded |= {key: value for key, value in happenings.items() if value}
        self._order = order
        self._acted = acted
        self._standing = standing
        return encoded


def _side_json(side: str, unit: str) -> Json:
    return {
        "name": tidied(side),
        "party": side == PARTY,
        "marker": side == MARKER,
        "unit": tidied(unit),
    }


def _encoded(
    system: RuleSystem[Any], steps: Sequence[Step], *, for_players: bool
) -> Json:
    encoder = _Encoder(for_players=for_players)
    encoded = [encoder.step(step) for step in steps]
    sides = [
        _side_json(side, "standing" if encoder.is_counted(side) else system.health_unit)
        for side in encoder.sides
    ]
    return {
        "columns": [tidied(column.title) for column in system.columns[1:]],
        "sides": sides,
        "lines": list(encoder.lines),
        "steps": encoded,
    }


def board_data(system: RuleSystem[Any], board: Board, first: Sequence[str]) -> Json:
    """The players' board as a replay of one step. The sheets of `first` lead."""
    return _encoded(system, [Step(1, [], board, tuple(first))], for_players=True)


def replay_data(
    system: RuleSystem[Any], steps: Sequence[Step], *, for_players: bool
) -> str:
    """The replay as JSON that is safe inside a script element."""
    data = _encoded(system, steps, for_players=for_players)
    return json.dumps(data, separators=(",", ":")).translate(_ESCAPES)
