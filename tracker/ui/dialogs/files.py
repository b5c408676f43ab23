"""The forms that read or write a file other than the save."""

import json
import os
from collections.abc import Callable
from pathlib import Path

from tracker.core.commands import Param, flag
from tracker.core.errors import Refusal
from tracker.core.text import clean, plural
from tracker.core.values import pick
from tracker.fight import Fight
from tracker.fight.player_filter import PlayerFilter
from tracker.fight.saves import allow_group
from tracker.files.reading import read_text
from tracker.reports.export import export_json, markdown
from tracker.reports.recap import recap_of
from tracker.store.journal import write_new
from tracker.ui.dialogs.figures import recap_reader
from tracker.ui.dialogs.form import Form
from tracker.ui.dialogs.importing import preview_import
from tracker.ui.dialogs.reader import Reader
from tracker.ui.screens.fight_view import FightView

NEW_NAME = Param("name", "a name, or a path ending in .msgpack", required=True)


def _path(text: str) -> Path:
    if not text:
        raise Refusal("type the path of a file")
    return Path(os.path.expanduser(text))


def _file_form(
    screen: FightView, name: str, help: str, use: Callable[[Path], object]
) -> Form:
    return Form(
        screen.stack,
        name,
        (Param("file", help, required=True),),
        {},
        lambda values: use(_path(values["file"])),
    )


def copy_form(screen: FightView) -> Form:
    def submit(values: dict[str, str]) -> None:
        screen.fight.save.copy_to(path := screen.stack.saves.fresh(values["name"]))
        if screen.fight.trouble():
            screen.open_fight(path).tell(f"Copied to {path}. You are playing the copy.")
        else:
            screen.tell(f"Copied to {path}. You are still playing the original.")

    name = screen.stack.saves.unused_name(f"{screen.fight.title[:70]}-copy")
    return Form(screen.stack, "Save a copy as", (NEW_NAME,), {"name": name}, submit)


def next_fight_form(screen: FightView) -> Form:
    def submit(values: dict[str, str]) -> None:
        path, _ = screen.stack.saves.create(
            values["name"], None, [str(screen.fight.path)]
        )
        following = screen.open_fight(path)
        following.tell(
            f"The party carries on as it was. {screen.fight.title} is unchanged."
        )

    name = screen.stack.saves.unused_name(screen.fight.title[:70])
    return Form(
        screen.stack,
        "Carry the surviving party into a new fight",
        (NEW_NAME,),
        {"name": name},
        submit,
    )


def import_form(screen: FightView) -> Form:
    help = "stat blocks, generated characters or TOML"
    return _file_form(
        screen,
        "Import a file",
        help,
        lambda path: preview_import(screen, str(path), read_text(path)),
    )


def share_form(screen: FightView) -> Form:
    return _file_form(
        screen,
        "Share a feed with the players",
        "in a folder that they can read",
        screen.share,
    )


def tables_form(screen: FightView) -> Form:
    def install(path: Path) -> None:
        from tracker.files.installing import install_tables

        count = install_tables(path)
        vars(screen.fight).pop("tables", None)
        screen.tell(
            f"Installed {plural(count, 'screen')}. Their text now shows in the log."
        )

    return _file_form(
        screen, "Install your own tables", "a TOML file of your tables", install
    )


def allow_form(screen: FightView) -> Form:
    def submit(values: dict[str, str]) -> None:
        allowed = values["private"] != "yes"
        group = allow_group(screen.fight.path, values["group"] or None, allowed=allowed)
        screen.tell(
            f"The group {group} can now play this fight."
            if allowed
            else "This fight is private again."
        )

    params = (
        Param("group", "a Unix group; the folder's if left out"),
        flag("private", "shut the group out again"),
    )
    return Form(screen.stack, "Let a co-GM's group play this fight", params, {}, submit)


def _exported(fight: Fight, kind: str, for_players: bool, who: str) -> str:
    if kind == "toml":
        from tracker.reports.sheets import sheets_of

        if for_players:
            raise Refusal("sheets are the GM's: untick players, or choose md or json")
        return sheets_of(fight, who or None)
    player = PlayerFilter(fight.system, fight.timeline) if for_players else None
    if kind == "json":
        return json.dumps(
            export_json(fight.title, fight.system, fight.timeline, player)
        )
    return markdown(fight.title, fight.system, fight.timeline, player)


def export_form(screen: FightView) -> Form:
    kinds = ("md", "json", "toml")

    def submit(values: dict[str, str]) -> None:
        kind, path = pick("format", values["format"], kinds), _path(values["file"])
        path = path if path.suffix else Path(f"{path}.{kind}")
        text = _exported(screen.fight, kind, values["players"] == "yes", values["who"])
        write_new(path, [f"{clean(row)}\n".encode() for row in text.split("\n")])
        screen.tell(f"Wrote {path.absolute()}")

    params = (
        Param("file", "a new file; the ending is added", required=True),
        Param(
            "format",
            "md: a recap. json: the log. toml: sheets",
            required=True,
            choices=kinds,
        ),
        flag("players", "only what the players may see"),
        Param("who", "for toml: only these, such as party"),
    )
    return Form(
        screen.stack,
        "Write to a file",
        params,
        {"file": screen.fight.title, "format": "md"},
        submit,
    )


def summary(screen: FightView) -> Reader:
    reader = recap_reader(screen.stack, recap_of(screen.system, screen.fight.timeline))

    def then(action: str) -> None:
        reader.close()
        screen.act(action)

    reader.extras = {
        "w": ("write it to a file", lambda: then("export")),
        "F": ("next fight", lambda: then("next_fight")),
    }
    return reader
