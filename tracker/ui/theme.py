"""Themes: a few colours in a TOML file, and the style that each role takes from them."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from rich.color import Color, ColorParseError
from rich.style import Style

from tracker.core.errors import Refusal, quoted, unknown
from tracker.core.values import pick
from tracker.files.places import shipped, themes_folder
from tracker.files.reading import read_toml

DEFAULT, TERMINAL = "wasteland", "terminal"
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
    # Reversing many colours makes a patchwork, so a reversed row takes the plain one.
    cursor = (
        ground + Style(reverse=True)
        if colours["selection"] == _REVERSE
        else Style(bgcolor=colours["selection"])
    )
    marked = (
        Style(underline=True)
        if colours["highlight"] == "default"
        else Style(bgcolor=colours["highlight"])
    )
    return styles | {"": ground, "cursor": cursor, "changed": marked + Style(bold=True)}


def style_of(theme: Theme, roles: str) -> Style:
    styles = _role_styles(theme)
    names = roles.split()
    style = Style.chain(styles[""], *(styles[role] for role in names if role in styles))
    # Reversed text would vanish in a reversed row.
    stands_out = (
        "cursor" in names
        and styles["cursor"].reverse
        and {"caret", "marked"}.intersection(names)
    )
    return style + Style(reverse=False) if stands_out else style


def theme_files() -> dict[str, Path]:
    """The user's own replace shipped ones of the same name."""
    files = (
        path
        for folder in (shipped("themes"), themes_folder())
        for path in sorted(folder.glob("*.toml"))
    )
    return {path.stem.lower(): path for path in files}


def read_theme(path: Path) -> Theme:
    colours = read_toml(path)
    for key, value in colours.items():
        if key not in COLOURS:
            raise Refusal(f"{path}: {unknown('colour', key, COLOURS)}")
        colours[key] = "_".join(str(value).lower().split())
        try:
            if (key, colours[key]) != ("selection", _REVERSE):
                Color.parse(colours[key])
        except ColorParseError:
            raise Refusal(
                f'{path}: {key} = {quoted(value)} is not a colour: write it like "#e0a040"'
            ) from None
    if missing := [key for key in COLOURS if key not in colours]:
        raise Refusal(f"{path}: it lacks {', '.join(missing)}")
    return Theme(path.stem.lower(), tuple(colours.items()))


def load_theme(name: str) -> Theme:
    files = theme_files()
    return read_theme(files[pick("theme", name, files)])


def fallback_theme() -> Theme:
    return read_theme(shipped("themes") / f"{DEFAULT}.toml")
