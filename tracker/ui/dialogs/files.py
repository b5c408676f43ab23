"""The forms that ask for a file, or for the name of another fight."""

import os
from collections.abc import Callable
from pathlib import Path

from tracker.core.commands import Param, flag
from tracker.core.errors import Refusal
from tracker.core.text import plural
from tracker.files.tables import install_tables
from tracker.store.folder import allow_group
from tracker.ui.dialogs.importing import ENCODING, preview_file
from tracker.ui.screens.fight_view import FightView
from tracker.ui.toolkit.form import Form, Values

NEW_NAME = Param("name", "a name, or a path ending in .msgpack", required=True)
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


def _file_form(
    screen: FightView, name: str, help: str, use: Callable[[Path], object]
) -> Form:
    def submit(values: Values) -> None:
        use(typed_path(values["file"]))

    return Form(screen.stack, name, (Param("file", help, required=True),), {}, submit)


def _text_form(
    screen: FightView, name: str, help: str, read: Callable[[Path, str], object]
) -> Form:
    """A form that asks for a text file to read, and for its encoding."""

    def submit(values: Values) -> None:
        read(typed_path(values["file"]), values["encoding"])

    params = (Param("file", help, required=True), ENCODING)
    return Form(screen.stack, name, params, {}, submit)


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
    return Form(screen.stack, "Save a copy as", (NEW_NAME,), given, submit)


def name_after(screen: FightView) -> str:
    """A free name for the fight that follows this one."""
    return screen.stack.saves.unused_name(screen.fight.title[:_LONGEST_STEM])


def import_form(screen: FightView) -> Form:
    def preview(path: Path, encoding: str) -> None:
        preview_file(screen, str(path), encoding)

    help = "text, a spreadsheet, JSON, YAML, or TOML"
    return _text_form(screen, "Import a file", help, preview)


def share_form(screen: FightView) -> Form:
    name = "Share a feed with the players"
    hint = "where they can read it; NAME.html is a web page"
    return _file_form(screen, name, hint, screen.share)


def tables_form(screen: FightView) -> Form:
    """Installs the GM's own roll tables, such as criticals and fumbles."""

    def install(path: Path, encoding: str) -> None:
        count, remarks = install_tables(path, encoding)
        screen.fight.forget_tables()
        told = f"Installed {plural(count, 'table')}. Their text now shows in the log."
        screen.tell(" ".join([told, *remarks]))

    name = "Install your own tables"
    return _text_form(screen, name, "a TOML file of your tables", install)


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
