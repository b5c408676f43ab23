"""What a seat learns of its player's terminal. None of it is in the client's words."""

import os
import re
from collections.abc import Mapping

from tracker.operating_system.terminals import lacks_256_colours

LOCALE_NAMES = ("LC_ALL", "LC_CTYPE", "LANG")
_LARGEST = (500, 200)
_USUAL_SIZE = (80, 24)
# These describe the GM's terminal, or would show a player the GM's insides.
_NOT_INHERITED = re.compile(
    r"(TERM|COLOR|NO_COLOR|FORCE_COLOR|COLUMNS|LINES|LANG|LC_|SSH_|TMUX|TEXTUAL"
    r"|PYTHONUTF8|PYTHONIOENCODING|TRACKER_DEBUG).*"
)


def bounded_size(width: int, height: int) -> tuple[int, int]:
    if not width or not height:
        return _USUAL_SIZE
    return min(width, _LARGEST[0]), min(height, _LARGEST[1])


def _has_unicode(sent: Mapping[bytes, bytes]) -> bool:
    """Phones and Windows send no locale, and all have Unicode."""
    for name in LOCALE_NAMES:
        if locale := sent.get(name.encode()):
            return b"utf8" in locale.lower().replace(b"-", b"")
    return True


def seat_environment(term: str | None, sent: Mapping[bytes, bytes]) -> dict[str, str]:
    """`term` is None in line mode, which is always UTF-8."""
    environment = {
        name: value
        for name, value in os.environ.items()
        if not _NOT_INHERITED.fullmatch(name)
    }
    is_plain = term is not None and not _has_unicode(sent)
    few_colours = lacks_256_colours(term or "")
    return environment | {
        "TERM": "xterm" if few_colours else "xterm-256color",
        "LANG": "C" if is_plain else "C.UTF-8",
        "PYTHONUTF8": "1",
    }
