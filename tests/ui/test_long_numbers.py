"""A number is never cut short."""

import pytest

from tests.support.keys import Keys


@pytest.mark.parametrize("system", ["umerica", "plain"])
@pytest.mark.parametrize("hp", [99, 256, 9_000, 50_000])
def test_the_list_shows_hit_points_whole(saves, new_fight, system, hp):
    fight = new_fight(f"add Dragon hp={hp}", "damage Dragon 10", system=system)
    in_the_list = Keys(saves, fight.path).rows[2].split("│")[1]
    assert f" {hp - 10}/{hp} " in in_the_list


@pytest.mark.parametrize("size", [(80, 24), (40, 14)])
def test_the_summary_shows_every_figure(saves, new_fight, size):
    fight = new_fight("add Dragon hp=900000", "damage Dragon 123456")
    text = Keys(saves, fight.path, size).press("E").text.partition("╭")[2]
    assert "776544/900000" in text
    assert "123456" in text
    assert "dropped" in text.casefold()
    assert "…" not in text.partition("╯")[0]
