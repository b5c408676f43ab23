"""Text without what it picked up on the way from a chat, a web page or a terminal."""

import re

_WRAPPING = re.compile(
    r"\A\ufeff|\x1b\[[0-9;]*+m|^[ \t]*+```\w*+[ \t]*+$", re.MULTILINE
)


def unwrapped(text: str) -> str:
    """Drops colour codes and Markdown fences, and keeps the line numbers. A terminal pastes line ends as CR."""
    return _WRAPPING.sub("", text.replace("\r\n", "\n").replace("\r", "\n"))
