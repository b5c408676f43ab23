"""The summary of the fight, and the form that writes the fight to a file."""

import json
from functools import partial
from pathlib import Path

from tracker.core.commands import Param, flag
from tracker.core.errors import Refusal
from tracker.core.text import clean
from tracker.core.values import pick
from tracker.fight import Fight
from tracker.fight.player_filter import PlayerFilter
from tracker.fight.saves import write_new
from tracker.reports.export import export_json
from tracker.reports.markdown import markdown
from tracker.reports.recap import recap_of
from tracker.ui.dialogs.files import typed_path
from tracker.ui.dialogs.form import Form, Values
from tracker.ui.dialogs.reader import Reader
from tracker.ui.dialogs.summary import Summary
from tracker.ui.export_run import ExportRun
from tracker.ui.screens.fight_view import FightView

_FORMATS = ("md", "html", "json", "toml")
_MOST_ENTRIES_AT_ONCE = 300
_FIELDS = (
    Param("file", "a new file; the ending is added", required=True),
    Param(
        "format",
        "recap, replay page, log, or toml sheets",
        required=True,
        choices=_FORMATS,
    ),
    flag("players", "only what the players may see", label="For players"),
    Param("who", "for toml: only these, such as party", label="Whose sheets"),
)


def _exported(fight: Fight, kind: str, *, for_players: bool, who: str) -> str:
    if kind == "toml":
        from tracker.fight.writing import sheets_of

        if for_players:
            raise Refusal("sheets are the GM's: untick For players, or choose md")
        return sheets_of(fight, who or None)
    if kind == "html":
        from tracker.reports.page.document import Page

        return Page(fight, for_players=for_players).html()
    player = PlayerFilter(fight.system, fight.timeline) if for_players else None
    if kind == "json":
        exported = export_json(fight.title, fight.system, fight.timeline, player)
        return json.dumps(exported)
    return markdown(fight.title, fight.system, fight.timeline, player)


def _is_slow(fight: Fight, kind: str) -> bool:
    """Another process can write it only from a save that holds this fight."""
    is_long = len(fight.timeline) > _MOST_ENTRIES_AT_ONCE
    return kind != "toml" and is_long and not fight.trouble()


def export_form(screen: FightView, offered: str = "md") -> Form:
    def submit(values: Values) -> None:
        kind = pick("format", values["format"], _FORMATS)
        path = typed_path(values["file"])
        ending = path.suffix.lower().removeprefix(".")
        if not ending:
            path = Path(f"{path}.{kind}")
        elif ending in _FORMATS and kind == offered:
            kind = ending
        for_players = values["players"] == "yes"
        version = "the players' version" if for_players else "the GM's version"
        done = f"Wrote {version} to {path.absolute()}"
        if _is_slow(screen.fight, kind):
            options = ["--format", kind, "--player" if for_players else "--gm"]
            screen.exports.append(ExportRun(screen.fight.path, path, options, done))
            screen.tell(f"Writing {path.name}. Play on.")
            return
        text = _exported(screen.fight, kind, for_players=for_players, who=values["who"])
        write_new(path, [f"{clean(row)}\n".encode() for row in text.split("\n")])
        screen.tell(done)

    given = {"file": screen.fight.title, "format": offered, "players": "yes"}
    return Form(screen.stack, "Write to a file", _FIELDS, given, submit)


def summary(screen: FightView) -> Reader:
    log = screen.fight.log_as_it_stands(one_pass=True)
    reader = Summary(screen.stack, partial(recap_of, screen.system, log))

    def go_on_to(action: str) -> None:
        reader.close()
        screen.act(action)

    def offer_the_page() -> None:
        reader.close()
        screen.stack.push(export_form(screen, "html"))

    reader.extras = {
        "w": ("write it to a file", partial(go_on_to, "export")),
        "W": ("web page", offer_the_page),
        "F": ("next fight", partial(go_on_to, "next_fight")),
    }
    return reader
