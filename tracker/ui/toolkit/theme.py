"""Themes: a few colours in a TOML file, and the style of each role in them."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rich.color import Color, ColorParseError
from rich.style import Style

from tracker.core.errors import Refusal, quoted, unknown
from tracker.core.values import pick
from tracker.files.places import shipped, themes_folder
from tracker.files.reading import read_toml

DEFAULT = "wasteland"
TERMINAL = "terminal"
INKS = ("text", "dim", "accent", "party", "foes", "good", "warn", "bad", "special")
GROUNDS = ("background", "selection", "highlight")
COLOURS = (*GROUNDS, *INKS, "border")
_REVERSE = "reverse"

_ROLES = {
    "dim": "{dim}",
    "strong": "bold",
    "title": "bold {accent}",
    "border": "{border}",
    "focus": "{accent}",
    "accent": "{accent}",
    "key": "bold {accent}",
    "party": "{party}",
    "foes": "{foes}",
    "good": "{good}",
    "warn": "{warn}",
    "bad": "{bad}",
    "critical": "bold {warn}",
    "alarm": "bold reverse {bad}",
    "offer": "bold {special}",
    "note": "italic {special}",
    "condition": "{special}",
    "hidden": "italic {dim}",
    "round": "bold {accent}",
    "marked": "bold reverse {accent}",
    "struck": "strike {dim}",
    "caret": _REVERSE,
}


class Theme(NamedTuple):
    name: str
    colours: tuple[tuple[str, str], ...]


MONOCHROME = Theme(
    "monochrome",
    tuple((key, _REVERSE if key == "selection" else "default") for key in COLOURS),
)


@cache
def _role_styles(theme: Theme) -> dict[str, Style]:
    colours = dict(theme.colours)
    styles = {
        role: Style.parse(pattern.format(**colours)) for role, pattern in _ROLES.items()
    }
    ground = Style(color=colours["text"], bgcolor=colours["background"])
    if colours["selection"] == _REVERSE:
        # Reversing many colours makes a patchwork, so such a row takes the plain one.
        cursor = ground + Style(reverse=True)
    else:
        cursor = Style(bgcolor=colours["selection"])
    if colours["highlight"] == "default":
        changed = Style(bold=True, underline=True)
    else:
        changed = Style(bold=True, bgcolor=colours["highlight"])
    return styles | {"": ground, "cursor": cursor, "changed": changed}


def style_of(theme: Theme, roles: str) -> Style:
    styles = _role_styles(theme)
    names = roles.split()
    style = Style.chain(styles[""], *(styles[role] for role in names if role in styles))
    in_reversed_row = "cursor" in names and styles["cursor"].reverse
    if in_reversed_row and ("caret" in names or "marked" in names):
        return style + Style(reverse=False)  # or it would vanish there
    return style


def theme_files() -> dict[str, Path]:
    """The user's own replace shipped ones of the same name."""
    files = (
        path
        for folder in (shipped("themes"), themes_folder())
        for path in sorted(folder.glob("*.toml"))
    )
    return {path.stem.lower(): path for path in files}


def _read_colour(path: Path, key: str, value: object) -> str:
    if key not in COLOURS:
        raise Refusal(f"{path}: {unknown('colour', key, COLOURS)}")
    colour = "_".join(str(value).lower().split())
    if key == "selection" and colour == _REVERSE:
        return colour
    try:
        Color.parse(colour)
    except ColorParseError:
        fault = f'{key} = {quoted(value)} is not a colour: write it like "#e0a040"'
        raise Refusal(f"{path}: {fault}") from None
    return colour


def _written(path: Path) -> dict[str, object]:
    if path.parent == shipped("themes"):
        return tomllib.loads(path.read_text("utf-8"))
    return read_toml(path)


def read_theme(path: Path) -> Theme:
    written = _written(path)
    colours = {key: _read_colour(path, key, value) for key, value in written.items()}
    missing = [key for key in COLOURS if key not in colours]
    if missing:
        raise Refusal(f"{path}: it lacks {', '.join(missing)}")
    return Theme(name=path.stem.lower(), colours=tuple(colours.items()))


def load_theme(name: str) -> Theme:
    files = theme_files()
    return read_theme(files[pick("theme", name, files)])


def shipped_theme(name: str) -> Theme:
    return read_theme(shipped("themes") / f"{name}.toml")


def fallback_theme() -> Theme:
    return shipped_theme(DEFAULT)
