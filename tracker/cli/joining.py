"""`tracker join`: a seat, on a screen if there is a terminal and in lines if not."""

import os
from argparse import Namespace
from contextlib import closing

from tracker.cli.output import players_fight
from tracker.table.seating import Seating


def run_join(options: Namespace) -> int:
    fight = players_fight(options) if options.fight else None
    with closing(Seating(options.player, fight)) as seating:
        if os.isatty(0) and os.isatty(2) and not os.environ.get("SSH_ORIGINAL_COMMAND"):
            from tracker.cli.screens import run_seat

            return run_seat(options, seating)
        from tracker.cli.seat_lines import run_seat_lines

        return run_seat_lines(seating)
