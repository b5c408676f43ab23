"""Putting the GM's own tables where every fight finds them."""

from pathlib import Path

from tracker.core.errors import Refusal
from tracker.files.places import replace_file, tables_file
from tracker.files.reading import read_file, read_text
from tracker.files.tables import read_tables


def install_tables(path: Path, encoding: str | None = None) -> tuple[int, list[str]]:
    """Returns the number of tables, and a remark if the file is not Unicode.

    The tables that were installed before are kept as `tables.old.toml`.
    """
    text, remarks = read_file(path, encoding)
    tables = read_tables(path, text)
    if not tables:
        raise Refusal(
            f"{path} holds no table: each starts with its name, such as [fumble]"
        )
    installed = tables_file()
    if installed.exists():
        replace_file(installed.with_suffix(".old.toml"), read_text(installed))
    replace_file(installed, text)
    return len(tables), remarks
