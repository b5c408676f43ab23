"""Fitting a theme to the colours that a terminal has."""

import os
from collections.abc import Iterable, Sequence
from functools import cache
from math import dist

from rich.color import Color, ColorSystem, ColorType
from rich.color_triplet import ColorTriplet
from rich.console import COLOR_SYSTEMS, Console

from tracker.operating_system.terminals import lacks_256_colours
from tracker.ui.theme import GROUNDS, INKS, Theme

LEAST_CONTRAST = 4.5  # WCAG AA
# The first 16 are left out: each terminal gives them colours of its own.
_FIXED_COLOURS = range(16, 256)


def of_terminal() -> ColorSystem:
    console = Console(force_terminal=True, legacy_windows=False)
    return COLOR_SYSTEMS.get(console.color_system or "", ColorSystem.STANDARD)


def are_few(colours: ColorSystem) -> bool:
    term = os.environ.get("TERM", "")
    return colours == ColorSystem.STANDARD and lacks_256_colours(term)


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
    """Rounded so that the grounds stay apart and all text stays readable on them."""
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
    return in_256_colours(theme) if colours == ColorSystem.EIGHT_BIT else theme
