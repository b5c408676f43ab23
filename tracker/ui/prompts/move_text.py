"""Reads the line that is typed for a move: which one, on whom, and with what."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from tracker.core.commands import CommandSpec
from tracker.core.errors import Ambiguous, Refusal, Unknown
from tracker.core.state import State
from tracker.core.views import Move
from tracker.language.names import matches

_SHORTEST_CHOICE = 3  # letters
_KEYED = re.compile(r"([^\s=,]+)=(\S*)")


class Rest(NamedTuple):
    """What follows the move's name."""

    targets: str  # with commas between
    keys: list[str]  # words for the command, such as `mod=2`


def _named(moves: Sequence[Move], typed: str) -> list[Move]:
    """By the whole name, or else its start, or else the start of a later word."""
    typed = typed.casefold()
    names = [move.name.casefold() for move in moves]
    for fits in (
        [name == typed for name in names],
        [name.startswith(typed) for name in names],
        [f" {typed}" in name for name in names],
    ):
        if any(fits):
            return [move for move, fit in zip(moves, fits, strict=True) if fit]
    return []


def read_move(moves: Sequence[Move], text: str) -> tuple[Move, str]:
    """The move that the text begins with, by number or name, and the rest."""
    words = text.split()
    if words and words[0].isdecimal():
        numbered = {str(number): move for number, move in enumerate(moves, 1)}
        if words[0] not in numbered:
            raise Refusal(f"the list ends at {len(moves)}: type one of its numbers")
        return numbered[words[0]], " ".join(words[1:])
    for length in range(len(words), 0, -1):
        typed = " ".join(words[:length])
        found = _named(moves, typed)
        if len(found) > 1:
            raise Ambiguous(typed, [move.name for move in found])
        if found:
            return found[0], " ".join(words[length:])
    if words and len(moves) > 1:
        raise Unknown("choice", words[0], [move.name for move in moves])
    return moves[0], text


def _with_keys_spelled(move: Move, state: State, text: str) -> str:
    """`sta 2`, `sta2` and `sta=2` all become the key that `sta` is short for."""
    for short, key in move.short_keys.items():
        if not any(label.startswith(short) for label in state.combatants):
            text = re.sub(rf"(?i)\b{short}[a-z]* ?([0-9]+)\b", rf"{key}=\1", text)
        text = re.sub(rf"(?i)\b{short}[a-z]*(?:=| (?=[0-9]))", f"{key}=", text)
    return text


def _as_choice(spec: CommandSpec, word: str) -> str:
    """`align=opposed` for `opp`."""
    for param in spec.params if len(word) >= _SHORTEST_CHOICE else ():
        for choice in param.choices:
            if choice.startswith(word.casefold()):
                return f"{param.name}={choice}"
    return ""


def read_rest(move: Move, spec: CommandSpec, state: State, text: str) -> Rest:
    text = _with_keys_spelled(move, state, text)
    keys = [found[0] for found in _KEYED.finditer(text)]
    names: list[str] = []
    for word in _KEYED.sub("", text).replace(",", " ").split():
        choice = _as_choice(spec, word)
        if choice and (names or not matches(state, word)):
            keys.append(choice)
        elif names and _goes_on_naming(state, names[-1], word):
            names[-1] += f" {word}"
        else:
            names.append(word)
    return Rest(targets=",".join(names), keys=keys)


def _goes_on_naming(state: State, start: str, word: str) -> bool:
    """`toll king` is one name, and `g1 g2` are two."""
    name = f"{start} {word}".casefold()
    return any(who.name.casefold().startswith(name) for who in state.fighters())
