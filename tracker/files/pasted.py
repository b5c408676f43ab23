"""Text without what it picked up on the way from a chat, a web page or a terminal."""

import re

_BYTE_ORDER_MARK = r"\A\ufeff"
_COLOUR_CODE = r"\x1b\[[0-9;]*+m"
_MARKDOWN_FENCE = r"^[ \t]*+```\w*+[ \t]*+$"
_WRAPPING = re.compile(
    f"{_BYTE_ORDER_MARK}|{_COLOUR_CODE}|{_MARKDOWN_FENCE}", re.MULTILINE
)


def unwrapped(text: str) -> str:
    """Every line keeps its number. A terminal pastes line ends as CR."""
    return _WRAPPING.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
