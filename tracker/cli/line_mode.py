"""`tracker do`: commands from arguments, a script or a plain terminal."""

import io
import sys
from argparse import Namespace
from collections.abc import Iterator

from tracker.cli.output import complain, saves_of, show, show_json
from tracker.core.errors import MAX_COMMAND, Refusal
from tracker.core.text import clean
from tracker.fight import Fight
from tracker.files.settings import load_settings
from tracker.language.words import is_blank
from tracker.ui.glyphs import to_ascii


def _script_lines() -> Iterator[str]:
    while text := sys.stdin.readline(MAX_COMMAND + 2):
        rest = text
        while rest and not rest.endswith(
            "\n"
        ):  # past the limit: refused whole, and never held whole
            rest = sys.stdin.readline(2**16)
        yield text.rstrip("\n")


def _typed_lines(fight: Fight) -> Iterator[str]:
    import readline  # noqa: F401  (it gives input() editing and history)

    show(
        [
            f"{fight.title}, {fight.system.title}. Type help for the commands, show for the fight, and quit to leave."
        ]
    )
    while True:
        state = fight.state
        up = f", {state.combatants[state.active].short_name}" if state.active else ""
        seen = fight.head
        try:
            text = input(clean(f"round {state.round}{up}> " if state.round else "> "))
        except EOFError:
            print()
            return
        if text.strip().casefold() in ("quit", "exit", "q"):
            return
        if fight.refresh() and fight.head != seen:
            show(["Another terminal has changed the fight: history shows how."])
            spec = fight.commands.get((text.casefold().split() or [""])[0])
            if spec and spec.needs_head:
                complain("so that was not done: type it again if it still holds")
                continue
        yield text


def run_do(options: Namespace) -> int:
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(
            encoding="utf-8" if sys.stdin.isatty() else "utf-8-sig",
            errors="surrogateescape",
            newline=None,
        )
    conversing = not options.commands and not options.json and sys.stdin.isatty()
    ascii_only = conversing and load_settings().ascii is True
    first_refusal = ""
    with Fight(saves_of(options).existing(options.fight)) as fight:
        for text in options.commands or (
            _typed_lines(fight) if conversing else _script_lines()
        ):
            if is_blank(text):
                continue
            try:
                if "\0" in text or any(
                    "\ud800" <= letter <= "\udfff"
                    for letter in text
                    if not text.isascii()
                ):
                    raise Refusal(
                        "that line is not UTF-8 text: save the commands as UTF-8"
                    )
                reply = fight.do(text)
            except Refusal as refusal:
                first_refusal = first_refusal or str(refusal)
                if options.json:
                    show_json({"ok": False, "error": clean(str(refusal))})
                else:
                    complain(str(refusal))
                if options.keep_going or conversing:
                    continue
                break
            if options.json:
                show_json(reply.as_json())
            else:
                first, *more = map(to_ascii, reply.text) if ascii_only else reply.text
                show(
                    [
                        f"{reply.entry} {first}"
                        if reply.entry and not reply.revisions
                        else first,
                        *more,
                    ]
                )
    if first_refusal and options.json:
        complain(first_refusal)
    return int(bool(first_refusal) and not conversing)
