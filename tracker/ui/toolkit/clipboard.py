"""The clipboard of the GM's own computer, and a file for when it cannot be reached."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread

from tracker.core.errors import Refusal

_LONGEST_WAIT = 3.0  # seconds, for a clipboard program that hangs


def copy_to_system(text: str) -> bool:
    """Copies `text`, and returns whether reading the clipboard gives it back."""
    if "SSH_CONNECTION" in os.environ or "SSH_TTY" in os.environ:
        return False  # this computer's clipboard is not the one at the keyboard
    import pyperclip

    copied = Event()

    def copy() -> None:
        with suppress(pyperclip.PyperclipException, OSError, UnicodeError):
            pyperclip.copy(text)
            if pyperclip.paste().splitlines() == text.splitlines():
                copied.set()

    # The next key depends on the outcome, and a `Later` only begins after this key.
    # The next key depends on the outcome, and a `Later` only begins after this key.
    thread = Thread(target=copy, daemon=True)
    thread.start()
    thread.join(_LONGEST_WAIT)
    return copied.is_set()


def write_copy(text: str, what: str) -> Path:
    """Writes a private file, such as `post-k3x9a1zq.txt`, in the current folder."""
    try:
        descriptor, name = tempfile.mkstemp(".txt", f"{what}-", dir=Path.cwd())
        with open(descriptor, "w", encoding="utf-8") as file:
            file.write(f"{text}\n")
    except OSError as error:
        raise Refusal(f"cannot write a file in this folder: {error.strerror}") from None
    return Path(name)
