"""Styled text that knows who may read it.

A `Span` is a run of text, a `Line` is a tuple of spans, and a `Sentence` is a line in
the log. Text is never parsed as markup.
"""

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
    """A run of text with one style and one audience."""

    text: str
    style: str = ""  # roles in the theme, such as "good", "bad", "dim" or "strong"
    who: str = ""  # the label of the combatant that it names
    gm: bool = False  # the players never see it


Line = tuple[Span, ...]
# The style of the party's own term in a secret sum. Players read it at the end of the
# sentence: `6 - soak 2 = 4 damage.` becomes `4 damage after soak 2.`
OWN_TERM = "own-term"


class Sentence(NamedTuple):
    """One thing that the log says.

    Players get it without its `gm` spans. They get none of it if the sentence itself is
    `gm`.
    """

    spans: Line
    gm: bool = False
    joins: bool = False  # continues the row of the sentence before


def line(*parts: str | Span) -> Line:
    """A line from strings and spans. Empty strings are dropped."""
    return tuple(
        [Span(part) if isinstance(part, str) else part for part in parts if part]
    )


def joined(parts: Iterable[Line], separator: str = " ") -> Line:
    """Several lines as one, with `separator` between them."""
    spans: list[Span] = []
    for part in parts:
        if spans:
            spans.append(Span(separator))
        spans += part
    return tuple(spans)


def say(*parts: str | Span, gm: bool = False, joins: bool = False) -> Sentence:
    """A sentence for a rule to yield: `say(scene.name(who), " ducks.")`.

    With `gm`, only the GM sees it. With `joins`, it continues the row before.
    """
    return Sentence(line(*parts), gm, joins)


def about(*labels: str) -> Line:
    """Empty spans that tie a sentence to combatants whom it does not name.

    The sentence is then hidden from the players whenever those combatants are.
    """
    return tuple(Span("", who=label, gm=True) for label in labels)


def plain(spans: Iterable[Span]) -> str:
    """The text of some spans, without styles, and including what is secret."""
    return clean("".join([span.text for span in spans]))


def paragraphs(sentences: Iterable[Sentence]) -> list[Line]:
    """The rows of the log. A sentence that `joins` shares the row before."""
    rows: list[Line] = []
    for sentence in sentences:
        if sentence.joins and rows:
            rows[-1] += (Span(" "), *sentence.spans)
        else:
            rows.append(sentence.spans)
    return rows


def in_sentence(label: str) -> str:
    """A form's label as it reads inside a sentence: `full HP`, but `AC`."""
    return label if label[:2].isupper() else label[0].lower() + label[1:]


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def summed(face: int, *modifiers: int) -> str:
    """A roll with its arithmetic: `13+2 = 15`, or `13` when nothing is added."""
    added = "".join(f"{modifier:+}" for modifier in modifiers if modifier)
    return f"{face}{added} = {face + sum(modifiers)}" if added else str(face)


def percent(chance: float) -> str:
    """A chance as `35%`. What is nearly impossible or certain is `<1%` or `>99%`."""
    if 1e-12 < chance <= 0.005:
        return "<1%"
    if 0.995 <= chance < 1 - 1e-12:
        return ">99%"
    return f"{chance:.0%}"
