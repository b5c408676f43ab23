"""Floating dialogs, the help, what prompts say, and what the screen remembers."""

import pytest
from rich.cells import cell_len

from tests.support.keys import Keys
from tests.support.seats import Table
from tracker.core.text import plain
from tracker.ui.toolkit.layout import token_of
from tracker.ui.toolkit.theme import MONOCHROME, load_theme, style_of, theme_files

PAIR = ("add Meg hp=9 side=party player=ann", "add Orc hp=9")
CASTS = {
    "umerica": PAIR,
    "plain": PAIR,
    "five-by-five": ["add Meg side=party player=ann"],
}
ARMED = (
    "add Meg hp=9 side=party init=18 player=ann",
    "weapon Meg axe damage=1d8",
    "weapon Meg knife damage=1d4 off_hand",
    "add Orc hp=99 init=5",
    "start",
)


@pytest.fixture
def gm(saves, new_fight):
    return Keys(saves, new_fight(*ARMED).path)


def spans(gm, role):
    frame = gm.stack.frame(*gm.size)
    return [span for row in frame for span in row if role in span.style.split()]


def test_a_dialog_floats_over_a_dimmed_fight_that_takes_no_clicks(gm):
    assert any(map(token_of, spans(gm, "party")))
    behind = spans(gm.press("W"), "faded")
    assert "Orc" in plain(behind)
    assert not any(map(token_of, behind))
    assert not spans(gm.press("<escape>"), "faded")


@pytest.mark.parametrize("width", [60, 79, 80, 141])
def test_a_dialog_may_cut_a_wide_character_in_half(saves, new_fight, width):
    fight = new_fight(*PAIR, f"log {'竜' * 90}", f"log x{'竜' * 90}")
    gm = Keys(saves, fight.path, (width, 24)).press("?")
    assert {cell_len(row) for row in gm.rows} == {width}


@pytest.mark.parametrize("key", "adsvVtcf:")
def test_a_prompt_leaves_the_fight_in_view(gm, key):
    gm.press(key)
    assert not spans(gm, "faded")
    assert "Orc" in "".join(gm.rows[:8])


def test_only_the_pane_with_the_keys_has_a_lit_title(gm):
    assert plain(spans(gm, "tab")).split() == ["Initiative"]
    assert plain(spans(gm.press("l"), "tab")).split() == ["Log"]


def test_every_theme_tells_the_weights_apart():
    for theme in (*map(load_theme, theme_files()), MONOCHROME):
        looks = {style_of(theme, role) for role in ("", "strong", "dim", "tab")}
        assert len(looks) == 4, theme.name
        assert style_of(theme, "faded") != style_of(theme, ""), theme.name


@pytest.mark.parametrize("system", CASTS)
def test_the_help_opens_on_one_page(saves, new_fight, system):
    gm = Keys(saves, new_fight(*CASTS[system], system=system).path).press("?")
    assert "Whoever is up attacks" in gm.text
    assert "▶ is up" in gm.text
    assert "scrolls" not in gm.text
    assert ("◖ shield" in gm.text) == (system == "umerica")


@pytest.mark.parametrize("system", CASTS)
def test_a_seats_help_fits_forty_columns(saves, new_fight, system):
    fight = new_fight(*CASTS[system], system=system)
    ann = Table(saves, fight.path).seat("ann", size=(40, 24)).press("?")
    assert "End your turn" in ann.text
    assert "▶ is up" in ann.text
    assert not ann.stack.top.scrolls


def test_the_rest_of_the_help_is_found_by_typing(gm):
    assert "Simulate" not in gm.press("?").text
    assert "Simulate the rest" in gm.press("S").text
    assert "Whoever is up attacks" not in gm.text
    assert "An impervious piece" in gm.press("<backspace>", "impervious never").text
    assert "Nothing matches" in gm.press("zz").text


@pytest.mark.parametrize("keys", ["?", "l?", "R?"])
@pytest.mark.parametrize("lacking", ["b", "burn", "spend", "broken", "Luck", "shift"])
def test_a_plain_fights_help_lists_nothing_that_it_lacks(
    saves, new_fight, keys, lacking
):
    gm = Keys(saves, new_fight(*PAIR, system="plain").path).press(keys, lacking)
    branches = (keys, lacking) == ("R?", "b")
    assert ("in a copy" if branches else "Nothing matches") in gm.text


@pytest.mark.parametrize(
    ("key", "does", "neighbour"),
    [
        ("d", "ignores armor", "s if armor counts"),
        ("s", "that armor reduces", "d to ignore armor"),
        ("v", "Roll saves", "t for a skill"),
        ("V", "Lower an ability", "v to save"),
        ("t", "skill, ability or Luck check", "v for a saving throw"),
    ],
)
def test_a_prompt_says_what_it_does_and_names_its_neighbour(gm, key, does, neighbour):
    (row,) = [row for row in gm.press(key).rows if does in row]
    assert neighbour in row
    assert "…" not in row


def test_a_prompt_names_no_neighbour_that_the_game_lacks(saves, new_fight):
    gm = Keys(saves, new_fight("add Meg", system="five-by-five").path).press("d")
    assert "Esc, then" not in gm.footer


def test_down_chooses_in_a_field_with_choices(gm):
    form = gm.press("W", "<tab>").stack.top
    assert form.values["mode"] == "auto"
    gm.press("<down>")
    assert form.values["mode"] == "ask"
    gm.press("<up>")
    assert form.values["mode"] == "auto"


def test_walking_through_a_form_with_the_arrows_changes_nothing(gm):
    form = gm.press("e").stack.top
    before = form.values
    gm.press(*["<down>"] * 40, *["<up>"] * 45)
    assert form.values == before


def test_two_weapons_are_kept_until_one_is_used_alone(gm, saves):
    gm.press("a", "<tab>", "<enter>", "r", "n", "n")
    again = Keys(saves, gm.screen.fight.path).press("a")
    assert "axe and knife" in again.footer
    again.press("<shift+tab>", "<enter>", "r", "n", "n", "a")
    assert "· axe" in again.footer
    assert "knife" not in again.footer


def test_in_ascii_a_hint_spells_out_an_arrow(gm):
    gm.stack.ascii_only = True
    assert "Down chooses" in gm.press("W").rows[-1]
