"""Where saves, settings and the library are kept. `tracker paths` prints these."""

import os
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import platformdirs

from tracker.files.moving import Move, is_users_link, move_all, name_before_moving

_APP = "combat-tracker"
# Release 1.0 used this name. So does GNOME's indexer, whose folders people delete.
_APP_IN_1_0 = "tracker"
_SETTINGS_IN_1_0 = {"theme", "ascii", "rolls", "keys", "rules"}


class _Folders(NamedTuple):
    config: Path
    data: Path
    state: Path


def _folders(app: str) -> _Folders:
    return _Folders(
        config=platformdirs.user_config_path(app, appauthor=False),
        data=platformdirs.user_data_path(app, appauthor=False),
        state=platformdirs.user_state_path(app, appauthor=False),
    )


def _is_save(path: Path) -> bool:
    return ".msgpack" in path.name.lower()  # or a damaged end that was cut from one


def _is_toml(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def _is_draft(path: Path) -> bool:
    return path.suffix == ".json"


def _is_our_settings(path: Path) -> bool:
    """Whether a settings file is ours, and not another program's called tracker."""
    try:
        keys = set(tomllib.loads(path.read_text("utf-8")))
    except ValueError:
        return True
    return not keys or bool(keys & _SETTINGS_IN_1_0)


@cache
def _moved(old: _Folders, new: _Folders) -> dict[str, Path]:
    """Moves what release 1.0 stored, and returns the path of each thing by its name."""
    moves = [
        Move(old.data / "saves", new.data / "saves", _is_save, renames=True),
        Move(old.data / "library", new.data / "library", _is_toml, renames=True),
        Move(old.config / "themes", new.config / "themes", _is_toml),
        Move(old.config / "tables.toml", new.config / "tables.toml", _is_toml),
        Move(
            old.config / "settings.toml", new.config / "settings.toml", _is_our_settings
        ),
        Move(old.state / "drafts", new.state / "drafts", _is_draft),
    ]
    move_all(moves)
    return {move.new.name: move.place for move in moves}


def _places() -> dict[str, Path]:
    return _moved(_folders(_APP_IN_1_0), _folders(_APP))


def state_folder() -> Path:
    return _folders(_APP).state


def drafts_folder() -> Path:
    return _places()["drafts"]


def library_folder() -> Path:
    return _places()["library"]


def settings_file() -> Path:
    return _places()["settings.toml"]


def tables_file() -> Path:
    return _places()["tables.toml"]


def themes_folder() -> Path:
    return _places()["themes"]


def saves_folder(chosen: str | None = None) -> Path:
    """Returns `chosen`, or else `$TRACKER_SAVES`, or else the usual folder."""
    usual = _places()["saves"]
    chosen = chosen or os.environ.get("TRACKER_SAVES")
    if not chosen:
        return usual
    folder = Path(os.path.expanduser(chosen))
    # Fights in release 1.0's folder are moved away on every run, so follow them.
    old = _folders(_APP_IN_1_0).data / "saves"
    is_emptied = os.path.realpath(folder) == os.path.realpath(
        old
    ) and not is_users_link(old)
    return usual if is_emptied else folder


def paths_in_1_0(save: Path) -> set[Path]:
    """Returns the real paths that a save may have had before it was moved.

    A save named `ambush-old` had either that name or `ambush`.
    """
    folder = _folders(_APP_IN_1_0).data.resolve() / "saves"
    return {folder / save.name, folder / name_before_moving(save.name)}


def shipped(name: str) -> Path:
    """Finds `themes` or `saves`: in the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / name if (package / name).is_dir() else package.parent / name
