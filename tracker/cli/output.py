"""What the sub-commands share: printing without control codes, and finding a fight."""

import io
import json
import sys
from argparse import Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tracker.core.errors import Refusal
from tracker.core.text import clean
from tracker.fight import Fight
from tracker.fight.saves import Saves
from tracker.files.places import saves_folder
from tracker.operating_system.terminals import stream_encoding, writing_to_a_pipe


def prepare_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # With these line ends, an export is the same file on every system.
            stream.reconfigure(
                encoding=stream_encoding(), errors="replace", newline="\n"
            )


def show(lines: Iterable[str]) -> None:
    with writing_to_a_pipe():
        print("".join(f"{clean(text)}\n" for text in lines), end="", flush=True)


def show_json(value: Any) -> None:
    with writing_to_a_pipe():
        print(json.dumps(value), flush=True)


def complain(message: str) -> int:
    """Prints an error on standard error, and returns the exit status 1."""
    print(f"tracker: {clean(message)}", file=sys.stderr, flush=True)
    return 1


def saves_of(options: Namespace) -> Saves:
    return Saves(saves_folder(options.saves))


def open_fight(options: Namespace, *, writable: bool = False) -> Fight:
    return Fight(saves_of(options).existing(options.fight), writable=writable)


def players_fight(options: Namespace) -> Path:
    """Finds FIGHT for a player. A refusal names no folder and no other fight."""
    try:
        return saves_of(options).existing(options.fight)
    except Refusal:
        raise Refusal("that fight cannot be found: ask the GM") from None
