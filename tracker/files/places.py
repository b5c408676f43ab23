"""Where things are kept, and how a small file is replaced."""

import os
import tempfile
from pathlib import Path

import platformdirs

from tracker.core.errors import Refusal

_APP = "tracker"


def config_folder() -> Path:
    return platformdirs.user_config_path(_APP)


def data_folder() -> Path:
    return platformdirs.user_data_path(_APP)


def drafts_folder() -> Path:
    return platformdirs.user_state_path(_APP) / "drafts"


def library_folder() -> Path:
    return data_folder() / "library"


def settings_file() -> Path:
    return config_folder() / "settings.toml"


def tables_file() -> Path:
    return config_folder() / "tables.toml"


def themes_folder() -> Path:
    return config_folder() / "themes"


def saves_folder(chosen: str | None = None) -> Path:
    chosen = chosen or os.environ.get("TRACKER_SAVES")
    return Path(os.path.expanduser(chosen)) if chosen else data_folder() / "saves"


def shipped(name: str) -> Path:
    """`themes` or `saves`: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / name if (package / name).is_dir() else package.parent / name


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise Refusal(f"cannot create the folder {folder}: {error.strerror}") from None


def replace_file(path: Path, text: str) -> None:
    """Writes a private file so that a crash leaves either the old text or the new."""
    make_folder(path.parent)
    try:
        descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=".new-")
        try:
            with open(descriptor, "w", encoding="utf-8") as file:
                file.write(text)
                file.flush()
                os.fsync(descriptor)
            os.replace(temporary, path)
        except OSError:
            os.unlink(temporary)
            raise
    except OSError as error:
        raise Refusal(f"cannot write {path}: {error.strerror}") from None
