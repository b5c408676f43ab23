"""`tracker post`."""

from argparse import Namespace

from tracker.cli.output import saves_of, show, show_json
from tracker.core.errors import Refusal
from tracker.fight import Fight
from tracker.reports.post import post_of


def run_post(options: Namespace) -> None:
    path = saves_of(options).existing(options.fight)
    with Fight(path, writable=options.mark) as fight:
        if options.mark and fight.read_only:
            raise Refusal(f"{fight.read_only}, so the mark cannot be moved")
        since = options.since and fight.timeline.position_of(options.since)
        post = post_of(fight, since=since)
        parts = post.parts(options.format or "text")
        if options.json:
            show_json({"parts": parts})
        else:
            _show_parts(parts)
        # Only after printing: a post that reached nobody is still to be told.
        if options.mark:
            fight.mark_posted(post.reaches, options.format or fight.post_format)


def _show_parts(parts: list[str]) -> None:
    for number, part in enumerate(parts, start=1):
        if number > 1:
            show(["", f"----- message {number} of {len(parts)} -----", ""])
        show(part.split("\n"))
