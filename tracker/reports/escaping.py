"""Users' text as it must be written to stay text, wherever it is pasted."""

import re

from tracker.core.text import clean

ZERO_WIDTH_SPACE = "\u200b"

# Sites find mentions, addresses and emoji in the finished text, after any escapes are
# gone, so only a character in the way stops them. Each of these is a place for one.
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


def as_text(text: str) -> str:
    """One line that looks the same, and holds no mention or link."""
    return _LIVE.sub(ZERO_WIDTH_SPACE, " ".join(clean(text).split()))


def _backslashed(text: str) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", as_text(text))
    return _STARTS_A_BLOCK.sub(r"\1\\", escaped)


def as_markdown(text: str) -> str:
    return _backslashed(text).translate(_ENTITIES)


def as_discord(text: str) -> str:
    """Discord's Markdown has no entities."""
    return _ANGLES.sub(r"\\\g<0>", _backslashed(text))


def as_bbcode(text: str) -> str:
    """BBCode has no escape that every forum knows."""
    return _OPENS_A_TAG.sub(ZERO_WIDTH_SPACE, as_text(text))
