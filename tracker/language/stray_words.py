"""What to make of a word that no argument takes: a type of damage, or a mistake."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise

from tracker.core.commands import CommandSpec, Param
from tracker.core.errors import Refusal, quoted
from tracker.core.matching import best_fits, nearest
from tracker.core.resistance import DAMAGE_KEYS, DAMAGE_TYPE
from tracker.core.state import State
from tracker.core.values import read_name
from tracker.language.names import matches
from tracker.language.words import Word, quote


class NameOrType(Refusal):
    """The word after an amount of damage could be a combatant or a type of damage."""

    def __init__(self, name: str, word: str) -> None:
        self.name = name
        self.word = word
        super().__init__(self.advising("add them to the targets, after a comma"))

    def advising(self, fix: str) -> str:
        as_type = f"{DAMAGE_TYPE.name}={self.word}"
        return f"if you mean {self.name}, {fix}; if a type of damage, write {as_type}"


def _flags(spec: CommandSpec) -> list[str]:
    return [param.name for param in spec.params if param.place == "flag"]


def is_damage_type(
    spec: CommandSpec, word: Word, typed: Mapping[str, str], state: State
) -> bool:
    """Whether `word` is a type of damage, like `fire` in `damage Ogre 7 fire`.

    `typed` holds the arguments that came before the word.
    """
    flags = _flags(spec)
    latest = next((name for name in reversed(list(typed)) if name not in flags), "")
    lacks_type = spec.param(DAMAGE_TYPE.name) and DAMAGE_TYPE.name not in typed
    if latest not in DAMAGE_KEYS or not lacks_type:
        return False
    text = word.raw.casefold()
    if not text.isalpha() or spec.param(text) or text in spec.answers:
        return False
    if nearest(text, flags, cutoff=0.7):
        return False
    parts = typed.get("targets", "").split(",")
    targets = {who.label for part in parts for who in matches(state, part)}
    for who in matches(state, text):
        if who.label not in targets:
            raise NameOrType(who.short_name, word.raw)
    return True


def is_free_text(param: Param) -> bool:
    """Whether a positional argument takes any name, as a newcomer's name does."""
    chosen = param.names or param.choices or param.options
    return param.place == "position" and param.read is read_name and not chosen


def _splits_a_name(spec: CommandSpec, words: Sequence[Word], state: State) -> bool:
    """Whether the extra word is likely part of a name with a space in it."""
    for one, other in pairwise(words):
        if not one.key and not other.key and matches(state, f"{one.raw} {other.raw}"):
            return True
    *before, last = words
    follows_a_word = bool(before) and not before[-1].key
    is_text = last.raw[:1].isalpha() and not re.search("[0-9]", last.raw)
    takes_names = any(
        is_free_text(param) or param.options
        for param in spec.params
        if param.place == "position"
    )
    return follows_a_word and is_text and takes_names


def _key_meant(spec: CommandSpec, word: Word, state: State) -> str:
    """The flag or the `key=value` that a bare word was likely meant to be."""
    text = word.value.casefold()
    keyed = [param for param in spec.params if param.place == "key"]
    if text in (*(param.name for param in keyed), *spec.answers):
        return f"{text}=VALUE"
    weapons = [name for who in state.fighters() for name in who.sheet.weapon_names]
    for param in keyed:
        values = weapons if param.noun == "weapon" else param.choices
        if best_fits(text, values, lambda value: [value]):
            return f"{param.name}={quote(word.value)}"
    return nearest(text, _flags(spec), cutoff=0.7) or ""


def _right_form(spec: CommandSpec) -> str:
    if not spec.params:
        return f"type {spec.verb} by itself"
    required = [param for param in spec.params if param.place == "position"]
    bare = " ".join([spec.verb, *(param.name.upper() for param in required)])
    form = f"write it like {spec.example or bare}"
    has_keys = spec.answers or any(param.place == "key" for param in spec.params)
    return f"{form} (help {spec.verb} lists its keys)" if has_keys else form


def one_too_many(spec: CommandSpec, words: Sequence[Word], state: State) -> Refusal:
    """The refusal for the last of `words`, with the likeliest fix."""
    word = words[-1]
    if meant := _key_meant(spec, word, state):
        fix = f"did you mean {meant}?"
    elif _splits_a_name(spec, words, state):
        fix = "put a name with spaces in double quotes"
    else:
        fix = _right_form(spec)
    return Refusal(f"{quoted(word.raw)} is one word too many: {fix}")
