"""Turns users' text and styled spans into safe HTML."""

import html

from tracker.core.text import Line, Span, clean

# A style may come from an add-on or a stranger's save, so only these become classes.
_ROLES = frozenset(
    {
        "accent",
        "alarm",
        "bad",
        "condition",
        "critical",
        "dim",
        "foes",
        "good",
        "hidden",
        "key",
        "marked",
        "note",
        "offer",
        "party",
        "round",
        "strong",
        "struck",
        "title",
        "warn",
    }
)
_DIRECTION_MARKS = dict.fromkeys((0x061C, 0x200E, 0x200F))


def tidied(text: str) -> str:
    """The text on one line, without control characters or direction marks."""
    return clean(text.translate(_DIRECTION_MARKS))


def literal(text: str) -> str:
    """Escapes text so that HTML shows it as typed."""
    return html.escape(tidied(text))


def classes_of(span: Span) -> str:
    return " ".join(role for role in span.style.split() if role in _ROLES)


def _span_html(span: Span) -> str:
    classes = classes_of(span)
    text = literal(span.text)
    return f'<span class="{classes}">{text}</span>' if classes else text


def line_html(spans: Line) -> str:
    return "".join(map(_span_html, spans))
