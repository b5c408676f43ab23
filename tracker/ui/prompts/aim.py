"""From what is typed at the target prompt to the labels of the targets."""

import re

from tracker.core.errors import Refusal
from tracker.core.labels import copy_number
from tracker.core.state import Combatant, State
from tracker.language.names import find_many, matches

_BARE_RANGE = re.compile(r"([0-9]{1,6}) ?- ?([0-9]{1,6})")


def _enemies_of(state: State, side: str) -> list[Combatant]:
    """Those who stand against `side`, the hidden last."""
    standing = (who for who in state.fighters() if who.status == "ok")
    enemies = [who for who in standing if who.side != side]
    return sorted(enemies, key=lambda who: who.hidden)


def typed_targets(
    state: State, side: str, text: str, *, allies: bool = False, crowd: bool = False
) -> list[str]:
    """A word that fits several means an enemy of `side`, or with `allies` one of it.

    With `crowd` it means all of that one's group whom it fits.
    """
    labels = []
    for word in filter(None, map(str.strip, text.split(","))):
        labels += _named(state, side, word, allies=allies, crowd=crowd)
    return list(dict.fromkeys(labels))


def _named(
    state: State, side: str, word: str, *, allies: bool, crowd: bool
) -> list[str]:
    if numbered := _numbered(state, side, word, allies):
        return numbered
    try:
        return find_many(state, word, "living")
    except Refusal:
        singular = word.removesuffix("s") or word
        matching = matches(state, word) or matches(state, singular)
        fitting = [who for who in matching if not who.marker and not who.beyond_reach]
        if not fitting:
            raise
    # The start of a name means the first in sight that it fits.
    best = min(fitting, key=lambda who: ((who.side == side) != allies, who.hidden))
    if crowd and best.group:
        mates = (who for who in fitting if who.group == best.group)
        return [who.label for who in mates if who.hidden == best.hidden]
    return [best.label]


def _numbered(state: State, side: str, word: str, allies: bool) -> list[str]:
    """Bare numbers are on the miniatures of the first enemies that have them."""
    span = _BARE_RANGE.fullmatch(word)
    friends = [who for who in state.fighters() if who.side == side]
    for who in friends if allies else _enemies_of(state, side):
        number = copy_number(who.label)
        if number == word:
            return [who.label]
        if span and number and int(span[1]) <= int(number) <= int(span[2]):
            stem = who.label.removesuffix(number)
            return find_many(state, f"{stem}{span[1]}-{stem}{span[2]}", "living")
    return []
