"""Escapes users' text so that it stays text in a chat, a forum, Markdown or HTML."""

import html
import re

from tracker.core.text import Line, Span, clean

ZERO_WIDTH_SPACE = "\u200b"

# Sites look for mentions, addresses and emoji after they have removed any escapes, so
# only an invisible character stops them. This pattern finds the places to put one.
_LIVE = re.compile(
    r"""
      (?<=@)                         # @everyone, ann@example.com
    | (?<=\#)(?=\w)                  # #channel, #12
    | (?<=\S)(?=:\S) | (?<=:)(?=\S)  # https://, mailto:, :skull:
    | (?<=/)(?=/)                    # //example.com
    | (?<=\b[ur]/)(?=\w)             # u/ann
    | (?<=www)(?=\.)
    | (?<=\S\.)(?=\w)                # example.com
    """,
    re.VERBOSE | re.IGNORECASE,
)
_MARKUP = re.compile(r"[\\`*_\[\]|~#$^{]")
_STARTS_A_BLOCK = re.compile(r"^([0-9]+(?=[.)])|(?=[-+=]))")
_ENTITIES = str.maketrans({"<": "&lt;", ">": "&gt;", "&": "&amp;"})
_ANGLES = re.compile("[<>&]")
_OPENS_A_TAG = re.compile(r"(?<=[\[<])")

# A style may come from an add-on or a stranger's save, so only these become classes.
_ROLES = frozenset(
    {
        "accent",
        "alarm",
        "bad",
        "border",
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
        "unbroken",
        "warn",
    }
)
_DIRECTION_MARKS = dict.fromkeys((0x061C, 0x200E, 0x200F))


# Chats, forums and Markdown


def as_text(text: str) -> str:
    """The text on one line, with zero-width spaces that break mentions and links."""
    return _LIVE.sub(ZERO_WIDTH_SPACE, " ".join(clean(text).split()))


def _backslashed(text: str) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", as_text(text))
    return _STARTS_A_BLOCK.sub(r"\1\\", escaped)


def as_markdown(text: str) -> str:
    return _backslashed(text).translate(_ENTITIES)


def as_discord(text: str) -> str:
    """Escapes as for Markdown, but with `\\<` for `&lt;`: Discord has no entities."""
    return _ANGLES.sub(r"\\\g<0>", _backslashed(text))


def as_bbcode(text: str) -> str:
    """Breaks each tag with a zero-width space, since BBCode has no standard escape."""
    return _OPENS_A_TAG.sub(ZERO_WIDTH_SPACE, as_text(text))


# HTML


def tidied(text: str) -> str:
    """The text on one line, without control characters or direction marks."""
    return clean(text.translate(_DIRECTION_MARKS))


def as_html(text: str) -> str:
    """Escapes text so that HTML shows it as typed."""
    return html.escape(tidied(text))


def classes_of(span: Span) -> str:
    return " ".join(role for role in span.style.split() if role in _ROLES)


def _span_html(span: Span) -> str:
    classes = classes_of(span)
    text = as_html(span.text)
    return f'<span class="{classes}">{text}</span>' if classes else text


def line_html(spans: Line) -> str:
    return "".join(map(_span_html, spans))
