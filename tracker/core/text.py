"""Text with a style and an audience."""

import re
from collections.abc import Iterable
from typing import NamedTuple

# Controls, direction overrides, and the surrogates that stand for undecodable bytes.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BREAKS = re.compile("[\t\n\r\u2028\u2029]")


def clean(text: str) -> str:
    """Text that is safe to send to a terminal: one line, with no control characters."""
    return text if text.isprintable() else _UNSAFE.sub("", _BREAKS.sub(" ", text))


class Span(NamedTuple):
    """A run of literal text."""

    text: str
    style: str = ""  # roles of the theme
    who: str = ""  # the combatant that it names
    gm: bool = False  # the players never see it


Line = tuple[Span, ...]
# The style of the party's own term in a secret sum. Players read it at the end of the
# sentence: `6 - soak 2 = 4 damage.` becomes `4 damage after soak 2.`
OWN_TERM = "own-term"


class Sentence(NamedTuple):
    """One thing the log says. Players see all of it or none, less its GM-only spans."""

    spans: Line
    gm: bool = False
    joins: bool = False  # continues the row of the sentence before


def line(*parts: str | Span) -> Line:
    return tuple(
        [Span(part) if isinstance(part, str) else part for part in parts if part]
    )


def say(*parts: str | Span, gm: bool = False, joins: bool = False) -> Sentence:
    return Sentence(line(*parts), gm, joins)


def about(*labels: str) -> Line:
    """For a sentence that does not name them: it is hidden whenever they are."""
    return tuple(Span("", who=label, gm=True) for label in labels)


def plain(spans: Iterable[Span]) -> str:
    return clean("".join([span.text for span in spans]))


def paragraphs(sentences: Iterable[Sentence]) -> list[Line]:
    rows: list[Line] = []
    for sentence in sentences:
        if sentence.joins and rows:
            rows[-1] += (Span(" "), *sentence.spans)
        else:
            rows.append(sentence.spans)
    return rows


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def summed(face: int, *modifiers: int) -> str:
    """A roll with its arithmetic: `13+2 = 15`, or `13` when nothing is added."""
    added = "".join(f"{modifier:+}" for modifier in modifiers if modifier)
    return f"{face}{added} = {face + sum(modifiers)}" if added else str(face)


def percent(chance: float) -> str:
    """Rounded, but never to a certainty that is not one."""
    if 1e-12 < chance <= 0.005:
        return "<1%"
    if 0.995 <= chance < 1 - 1e-12:
        return ">99%"
    return f"{chance:.0%}"
