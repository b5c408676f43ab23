"""The sub-command `campaign`, which prints a campaign's record."""

from argparse import Namespace

from tracker.cli.output import saves_of, show, show_json
from tracker.core.errors import Refusal
from tracker.reports.record import record_json, record_markdown, record_of


def run_campaign(options: Namespace) -> None:
    if options.player and options.json:
        raise Refusal("the players' record is Markdown: leave out --json")
    saves = saves_of(options)
    path = saves.existing(options.fight)
    record = record_of(path, saves.folder, for_players=options.player)
    if options.json:
        show_json(record_json(record))
    else:
        show(record_markdown(record))
