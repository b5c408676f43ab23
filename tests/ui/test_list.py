"""The initiative list and the panels beside it."""

import pytest

from tests.support.screen import playing
from tracker.core.text import Span, plain
from tracker.core.views import bar
from tracker.ui.widgets.roster_row import fit_tags

MEG = "add Meg hp=9 side=party init=18"


def row_with(gm, text):
    return next(row[:50] for row in gm.rows[1:] if text in row[:50])


@pytest.mark.parametrize(
    ("tags", "room", "shown"),
    [
        (["prone 2"], 12, " prone 2"),
        (["paralyzed by venom 10"], 12, " paralyz… 10"),
        (["prone 2", "bless 10"], 18, " prone 2, bless 10"),
        (["prone 2", "bless 10", "blinded"], 17, " prone 2, 2 more"),
        (["prone 2", "bless 10"], 13, " prone 2 …"),
        (["entangled"], 6, " …"),
    ],
)
def test_a_cut_condition_keeps_its_rounds(tags, room, shown):
    fitted = plain(fit_tags(tuple(map(Span, tags)), room))
    assert len(fitted) <= room
    assert fitted == shown


async def test_the_list_shows_the_rounds_of_a_long_condition(saves, new_fight):
    held = 'condition Meg "paralyzed by ghoul venom" rounds=12'
    async with playing(saves, new_fight(MEG, "start", held).path) as gm:
        assert "Meg" in gm.rows[2]
        assert "paralyzed by ghoul venom 12" in gm.rows[3]


@pytest.mark.parametrize("count", [13, 30, 200])
async def test_a_folded_group_shows_its_ac_and_who_is_hurt(saves, new_fight, count):
    rats = f"add Rat count={count} hp=4 ac=13 init=5"
    fight = new_fight(MEG, rats, "start", "damage r3,r11 1", "damage r2 4")
    async with playing(saves, fight.path) as gm:
        row = row_with(gm, "+Rat")
        assert f"{count - 1} up  13 " in row
        assert "r3 r11 hurt" in gm.text
        await gm.press(":set r5 ac=15", "<enter>")
        assert " 13–15 " in row_with(gm, "+Rat")


@pytest.mark.parametrize(
    ("others", "sheets"),
    [((), 1), (("add Rook hp=5 side=party init=3",), 2)],
)
async def test_a_wide_terminal_has_no_empty_panel(saves, new_fight, others, sheets):
    async with playing(saves, new_fight(MEG, *others, "start").path, (140, 30)) as gm:
        for keys in ("", "R"):
            await gm.press(keys)
            assert gm.rows[1].count("╭") == 1 + sheets
            assert gm.text.count("AC 10") == sheets


async def test_the_fallen_share_a_row_that_unfolds(saves, new_fight):
    rats = "add Rat count=3 hp=4 init=5"
    fight = new_fight(MEG, rats, "start", "damage r1,r3 4")
    async with playing(saves, fight.path) as gm:
        assert "2 fallen: r1, r3" in gm.rows[4]
        assert "r1 Rat" not in gm.rows[3]
        await gm.press("<end>", "z")
        assert "r1 Rat" in gm.rows[3]
        assert "fallen" not in gm.text
        await gm.press("z", "X")
        assert list(gm.fight.state.combatants) == ["meg", "r2"]


async def test_a_column_with_nothing_to_say_is_left_out(saves, new_fight):
    async with playing(saves, new_fight(MEG).path) as gm:
        assert "Arm" not in gm.rows[1]
        await gm.press(":wear Meg vest rating=1", "<enter>")
        assert "Arm" in gm.rows[1]


async def test_a_folded_group_shows_the_players_labels(saves, new_fight):
    rats = "add Rat count=3 hp=4 init=5 hidden"
    async with playing(saves, new_fight(MEG, rats, "start", "reveal r3").path) as gm:
        await gm.settle()
        await gm.press("<down>", "z")
        assert "r3 as r1" in row_with(gm, "+Rat")


@pytest.mark.parametrize(
    ("left", "full", "drawn"),
    [
        (49, 49, "▇▇▇▇▇"),
        (48, 49, "▇▇▇▇▆"),
        (11, 18, "▇▇▇▁░"),
        (1, 99, "▁░░░░"),
        (0, 9, "░░░░░"),
    ],
)
def test_the_last_cell_of_a_bar_drains(left, full, drawn):
    assert plain(bar(left, full)) == drawn
