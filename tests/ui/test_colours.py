"""What a theme becomes on terminals with more and fewer colours."""

from itertools import product

import pytest
from rich.color import Color, ColorSystem

from tracker.files.places import shipped
from tracker.ui.toolkit.theme import (
    GROUNDS,
    INKS,
    MONOCHROME,
    in_256_colours,
    load_theme,
)

NAMES = sorted({path.stem for path in shipped("themes").glob("*.toml")} - {"terminal"})


def luminance(colour):
    red, green, blue = (
        level / 12.92 if level <= 0.04045 else ((level + 0.055) / 1.055) ** 2.4
        for level in colour.normalized
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def sent(theme, system):
    """Each colour as the terminal gets it."""
    return {
        key: Color.parse(colour).downgrade(system).get_truecolor()
        for key, colour in theme.colours
    }


def assert_readable(colours):
    for ink, ground in product(INKS, GROUNDS):
        darker, lighter = sorted(luminance(colours[key]) for key in (ink, ground))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, (ink, ground)


@pytest.mark.parametrize("name", NAMES)
def test_all_text_meets_wcag_aa_on_every_ground(name):
    assert_readable(sent(load_theme(name), ColorSystem.TRUECOLOR))


@pytest.mark.parametrize("name", NAMES)
def test_it_still_does_in_256_colours(name):
    colours = sent(in_256_colours(load_theme(name)), ColorSystem.EIGHT_BIT)
    assert_readable(colours)
    assert len({colours[ground] for ground in GROUNDS}) == len(GROUNDS)
    assert colours["party"] != colours["foes"]
    assert len({colours[ink] for ink in ("good", "warn", "bad")}) == 3


def test_the_terminals_own_colours_are_not_rounded():
    terminal = load_theme("terminal")
    assert not any("#" in colour for _, colour in terminal.colours)
    assert in_256_colours(terminal) == terminal
    assert in_256_colours(MONOCHROME) == MONOCHROME
