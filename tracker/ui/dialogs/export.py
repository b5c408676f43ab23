"""The form that writes the fight to a file, and the summary that leads to it."""

from functools import partial
from pathlib import Path

from tracker.core.commands import Param, flag
from tracker.core.errors import Refusal
from tracker.core.values import pick
from tracker.fight import Fight
from tracker.reports.export import export_lines
from tracker.reports.recap import recap_of
from tracker.ui.dialogs.files import file_field, typed_path, write_rows
from tracker.ui.dialogs.summary import Summary
from tracker.ui.long_jobs import ExportRun
from tracker.ui.screens.fight_view import FightView
from tracker.ui.toolkit.dialog import On
from tracker.ui.toolkit.form import Form, Values
from tracker.ui.toolkit.reader import Reader

_FORMATS = ("md", "html", "json", "toml")
_MOST_ENTRIES_AT_ONCE = 300  # a longer fight is exported by another process
_FIELDS = (
    file_field("a new file; the ending is added"),
    Param(
        "format",
        "recap, replay page, log, or toml sheets",
        required=True,
        choices=_FORMATS,
    ),
    flag("players", "only what the players may see", label="For players"),
    Param("who", "for toml: only these, such as party", label="Whose sheets"),
)


def _is_slow(fight: Fight, kind: str) -> bool:
    """Whether to export in another process, which needs a sound save to read."""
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
        if kind == "toml" and for_players:
            raise Refusal("sheets are the GM's: untick For players, or choose md")
        version = "the players' version" if for_players else "the GM's version"
        done = f"Wrote {version} to {path.absolute()}"
        if _is_slow(screen.fight, kind):
            options = ["--format", kind, "--player" if for_players else "--gm"]
            screen.exports.append(ExportRun(screen.fight.path, path, options, done))
            screen.tell(f"Writing {path.name}. Play on.")
            return
        lines = export_lines(
            screen.fight, kind, for_players=for_players, who=values["who"]
        )
        write_rows(path, lines)
        screen.tell(done)

    given = {"file": screen.fight.title, "format": offered, "players": "yes"}
    return Form(screen.stack, "Write to a file", _FIELDS, given, submit)


def summary(screen: FightView) -> Reader:
    """The recap, with keys that lead on to an export or the next fight."""
    log = screen.fight.log_as_it_stands(one_pass=True)
    reader = Summary(screen.stack, partial(recap_of, screen.system, log))

    def offer_the_page() -> None:
        screen.stack.push(export_form(screen, "html"))

    reader.extras = [
        On("w", reader.closing(partial(screen.act, "export")), "write it to a file"),
        On("W", reader.closing(offer_the_page), "web page"),
        On("F", reader.closing(partial(screen.act, "next_fight")), "next fight"),
    ]
    return reader
