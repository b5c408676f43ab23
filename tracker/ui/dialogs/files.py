"""The forms that ask for a file, or for the name of another fight."""

import os
from collections.abc import Iterable
from pathlib import Path

from tracker.core.commands import Param, flag
from tracker.core.errors import Refusal
from tracker.core.text import clean, plural
from tracker.files.reading import read_encoding
from tracker.files.tables import install_tables
from tracker.store.disk import write_new
from tracker.store.folder import allow_group
from tracker.ui.screens.fight_view import FightView
from tracker.ui.toolkit.form import Form, Values

ENCODING = Param(
    "encoding",
    "of a file that is not Unicode; cp1252 if left out",
    read_encoding,
    hints=lambda *_: ("cp1250", "cp1251", "cp1252", "shift-jis"),
    first=True,
)
_NEW_NAME = Param("name", "a name, or a path ending in .msgpack", required=True)
_LONGEST_STEM = 70  # characters of a name, leaving room for an ending such as -copy


def unquoted(text: str) -> str:
    """Strips the quotes from a path copied from Explorer or dropped on a terminal."""
    text = text.strip()
    if text.startswith(("'", '"')) and text.endswith(text[0]):
        return text[1:-1]
    return text


def typed_path(text: str) -> Path:
    path = unquoted(text)
    if not path:
        raise Refusal("type the path of a file")
    return Path(os.path.expanduser(path))


def file_field(help: str) -> Param:
    return Param("file", help, required=True)


def write_rows(path: Path, rows: Iterable[str]) -> None:
    """Writes a new text file, and refuses to replace one."""
    write_new(path, [f"{clean(row)}\n".encode() for row in rows])


def copy_form(screen: FightView) -> Form:
    """Saves a copy. Play moves to the copy if the original cannot be written."""
    saves = screen.stack.saves

    def submit(values: Values) -> None:
        path = saves.fresh(values["name"])
        screen.fight.copy_to(path)
        if screen.fight.trouble():
            copy = screen.open_fight(path)
            copy.session.take_over(screen.session)
            copy.tell(f"You are playing the copy, {path}")
        else:
            screen.tell(f"You are still playing the original. Copied to {path}")

    given = {"name": saves.unused_name(f"{screen.fight.title[:_LONGEST_STEM]}-copy")}
    return Form(screen.stack, "Save a copy as", (_NEW_NAME,), given, submit)


def name_after(screen: FightView) -> str:
    """A free name for the fight that follows this one."""
    return screen.stack.saves.unused_name(screen.fight.title[:_LONGEST_STEM])


def share_form(screen: FightView) -> Form:
    def submit(values: Values) -> None:
        screen.share(typed_path(values["file"]))

    params = (file_field("where they can read it; NAME.html is a web page"),)
    return Form(screen.stack, "Share a feed with the players", params, {}, submit)


def tables_form(screen: FightView) -> Form:
    """Installs the GM's own roll tables, such as criticals and fumbles."""

    def submit(values: Values) -> None:
        count, remarks = install_tables(typed_path(values["file"]), values["encoding"])
        screen.fight.forget_tables()
        told = f"Installed {plural(count, 'table')}. Their text now shows in the log."
        screen.tell(" ".join([told, *remarks]))

    params = (file_field("a TOML file of your tables"), ENCODING)
    return Form(screen.stack, "Install your own tables", params, {}, submit)


def allow_form(screen: FightView) -> Form:
    def submit(values: Values) -> None:
        allowed = values["private"] != "yes"
        group = allow_group(screen.fight.path, values["group"] or None, allowed=allowed)
        if allowed:
            screen.tell(f"The group {group} can now play this fight.")
        else:
            screen.tell("This fight is private again.")

    params = (
        Param("group", "a Unix group; the folder's if left out"),
        flag("private", "shut the group out again"),
    )
    return Form(screen.stack, "Let a co-GM's group play this fight", params, {}, submit)
