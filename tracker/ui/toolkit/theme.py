"""Themes: a few colours in a TOML file, and the style that each role gets from them.

A span names its look by roles, such as "bad cursor". `style_of` turns those into a Rich
style, and `as_shown` fits a theme to a terminal that has only 256 colours.
"""

import os
import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from math import dist
from pathlib import Path
from typing import NamedTuple

from rich.color import Color, ColorParseError, ColorSystem, ColorType, blend_rgb
from rich.color_triplet import ColorTriplet
from rich.console import COLOR_SYSTEMS, Console
from rich.style import Style

from tracker.core.errors import Refusal, Unknown, quoted
from tracker.core.values import pick
from tracker.files.places import shipped, themes_folder
from tracker.files.reading import read_toml
from tracker.operating_system.terminals import lacks_256_colours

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
    "tab": "bold reverse {accent}",  # the title of the pane that has the keys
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
    "qr": "#ffffff on #000000",  # a camera needs the same contrast in every theme
}


class Theme(NamedTuple):
    name: str
    colours: tuple[tuple[str, str], ...]


MONOCHROME = Theme(
    "monochrome",
    tuple((key, _REVERSE if key == "selection" else "default") for key in COLOURS),
)


def _faded(colours: dict[str, str]) -> Style:
    """The look of whatever lies behind a dialog: faint text on a darker ground."""
    ink, ground = (Color.parse(colours[key]) for key in ("text", "background"))
    if ink.is_system_defined or ground.is_system_defined:
        # The terminal chooses these colours, so they cannot be mixed.
        return Style(color=colours["border"], dim=colours["border"] == "default")
    shade = blend_rgb(ground.get_truecolor(), ColorTriplet(0, 0, 0), 0.25)
    faint = blend_rgb(shade, ink.get_truecolor(), 0.35)
    return Style(color=faint.hex, bgcolor=shade.hex)


@cache
def _role_styles(theme: Theme) -> dict[str, Style]:
    colours = dict(theme.colours)
    styles = {
        role: Style.parse(pattern.format(**colours)) for role, pattern in _ROLES.items()
    }
    if colours["dim"] == colours["text"]:
        styles["dim"] += Style(dim=True)
    ground = Style(color=colours["text"], bgcolor=colours["background"])
    if colours["selection"] == _REVERSE:
        # Reversing many colours makes a patchwork, so such a row takes the plain one.
        cursor = ground + Style(reverse=True, dim=False)
    else:
        cursor = Style(bgcolor=colours["selection"])
    if colours["highlight"] == "default":
        changed = Style(bold=True, underline=True)
    else:
        changed = Style(bold=True, bgcolor=colours["highlight"])
    faded = _faded(colours)
    return styles | {"": ground, "cursor": cursor, "changed": changed, "faded": faded}


@cache
def style_of(theme: Theme, roles: str) -> Style:
    """The style for roles such as "bad cursor". A later role overrides an earlier."""
    styles = _role_styles(theme)
    names = roles.split()
    style = Style.chain(styles[""], *(styles[role] for role in names if role in styles))
    in_reversed_row = "cursor" in names and styles["cursor"].reverse
    if in_reversed_row and ("caret" in names or "marked" in names):
        return style + Style(reverse=False)  # or the mark would vanish in that row
    return style


def theme_files() -> dict[str, Path]:
    """Each theme's file, by name. A user's theme replaces a shipped one."""
    files = (
        path
        for folder in (shipped("themes"), themes_folder())
        for path in sorted(folder.glob("*.toml"))
    )
    return {path.stem.lower(): path for path in files}


def _read_colour(path: Path, key: str, value: object) -> str:
    if key not in COLOURS:
        raise Refusal(f"{path}: {Unknown('colour', key, COLOURS)}")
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


# Fitting a theme to the terminal's colours

LEAST_CONTRAST = 4.5  # WCAG AA
# The first 16 colours are left out: each terminal gives them colours of its own.
_FIXED_COLOURS = range(16, 256)


def terminal_colours() -> ColorSystem:
    """How many colours the terminal claims, by TERM and COLORTERM."""
    console = Console(force_terminal=True, legacy_windows=False)
    return COLOR_SYSTEMS.get(console.color_system or "", ColorSystem.STANDARD)


def has_only_sixteen_colours() -> bool:
    term = os.environ.get("TERM", "")
    return terminal_colours() == ColorSystem.STANDARD and lacks_256_colours(term)


def _luminance(colour: ColorTriplet) -> float:
    red, green, blue = (
        level / 12.92 if level <= 0.04045 else ((level + 0.055) / 1.055) ** 2.4
        for level in colour.normalized
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _contrast(one: ColorTriplet, other: ColorTriplet) -> float:
    darker, lighter = sorted((_luminance(one), _luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


@cache
def _palette() -> dict[int, ColorTriplet]:
    return {at: Color.from_ansi(at).get_truecolor() for at in _FIXED_COLOURS}


def _nearest_first(wanted: ColorTriplet, numbers: Iterable[int]) -> list[int]:
    palette = _palette()
    return sorted(numbers, key=lambda number: dist(wanted, palette[number]))


def _readable(wanted: ColorTriplet, grounds: Sequence[ColorTriplet]) -> int:
    """The nearest colour that reads on all of `grounds`, or else the nearest."""
    candidates = _nearest_first(wanted, _FIXED_COLOURS)
    for number in candidates:
        ink = _palette()[number]
        if all(_contrast(ink, ground) >= LEAST_CONTRAST for ground in grounds):
            return number
    return candidates[0]


@cache
def in_256_colours(theme: Theme) -> Theme:
    """Rounds a theme so that its backgrounds stay apart and its text readable."""
    exact = {
        key: Color.parse(colour).get_truecolor()
        for key, colour in theme.colours
        if colour != "reverse" and Color.parse(colour).type == ColorType.TRUECOLOR
    }
    numbers: dict[str, int] = {}
    for key in filter(exact.__contains__, GROUNDS):
        unused = (at for at in _FIXED_COLOURS if at not in numbers.values())
        numbers[key] = _nearest_first(exact[key], unused)[0]
    grounds = [_palette()[number] for number in numbers.values()]
    for key in filter(exact.__contains__, INKS):
        numbers[key] = _readable(exact[key], grounds)
    rounded = {key: f"color({number})" for key, number in numbers.items()}
    return theme._replace(colours=tuple((dict(theme.colours) | rounded).items()))


def as_shown(theme: Theme, colours: ColorSystem) -> Theme:
    """The theme as it is sent: exact in true colour, and otherwise rounded to 256."""
    return theme if colours == ColorSystem.TRUECOLOR else in_256_colours(theme)
