"""`tracker join`: a seat, on a screen if there is a terminal and in lines if not."""

import os
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from tracker.cli.line_mode import run_seat_lines
from tracker.cli.output import saves_of
from tracker.core.errors import Refusal
from tracker.table.seating import Seating


def _named_fight(options: Namespace) -> Path | None:
    """A player is told neither where the GM keeps fights nor what others there are."""
    if not options.fight:
        return None
    try:
        return saves_of(options).existing(options.fight)
    except Refusal:
        raise Refusal("that fight cannot be found: ask the GM") from None


def run_join(options: Namespace) -> int:
    fight = _named_fight(options)
    with closing(Seating(options.player, fight, go_on=options.go_on)) as seating:
        if os.isatty(0) and os.isatty(2) and not os.environ.get("SSH_ORIGINAL_COMMAND"):
            from tracker.cli.screens import run_seat

            return run_seat(options, seating)
        return run_seat_lines(seating)
