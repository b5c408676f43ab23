"""The form that writes the fight to a file, and the summary that leads to it."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

from tracker.core.commands import Param, flag
from tracker.core.errors import Refusal
from tracker.core.text import clean
from tracker.core.values import pick
from tracker.fight import Fight
from tracker.operating_system.files import remove
from tracker.operating_system.processes import DETACHED, OWN_GROUP, give_way
from tracker.reports.export import export_lines
from tracker.reports.recap import recap_of
from tracker.store.disk import write_new
from tracker.ui.dialogs.files import typed_path
from tracker.ui.dialogs.summary import Summary
from tracker.ui.screens.fight_view import FightView
from tracker.ui.toolkit.form import Form, Values
from tracker.ui.toolkit.reader import Reader

_FORMATS = ("md", "html", "json", "toml")
_MOST_ENTRIES_AT_ONCE = 300  # a longer fight is exported by another process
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


class ExportRun:
    """Exports a long fight in another process, so that the keys go on working.

    That process writes the file itself, and so finishes even if the GM quits.
    """

    def __init__(self, save: Path, path: Path, options: list[str], done: str) -> None:
        self._path = path
        self._done = done
        write_new(path, [])
        export = [sys.executable, "-P", "-m", "tracker", "export", str(save.absolute())]
        try:
            with path.open("wb") as file:
                self._process = subprocess.Popen(
                    [*export, *options],
                    stdin=subprocess.DEVNULL,
                    stdout=file,
                    stderr=subprocess.PIPE,
                    env=os.environ | {"PYTHONIOENCODING": "utf-8"},
                    process_group=OWN_GROUP,
                    creationflags=DETACHED,
                )
        except OSError as error:
            remove(path)
            raise Refusal(f"cannot write {path}: {error.strerror}") from None
        give_way(self._process.pid)

    def outcome(self) -> str:
        """The message for the GM, or "" while the export is still running."""
        if self._process.poll() is None:
            return ""
        _, complaint = self._process.communicate()
        if not self._process.returncode:
            return self._done
        remove(self._path)
        cause = complaint.decode(errors="replace").strip().removeprefix("tracker: ")
        return f"Did not write {self._path}: {cause or 'its process was stopped'}"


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
        write_new(path, [f"{clean(row)}\n".encode() for row in lines])
        screen.tell(done)

    given = {"file": screen.fight.title, "format": offered, "players": "yes"}
    return Form(screen.stack, "Write to a file", _FIELDS, given, submit)


def summary(screen: FightView) -> Reader:
    """The recap, with keys that lead on to an export or the next fight."""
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
