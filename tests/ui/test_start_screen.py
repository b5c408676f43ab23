"""Finding a fight on the start screen."""

import pytest

from tests.support.screen import showing
from tracker.ui.screens.fight import FightScreen
from tracker.ui.screens.start import StartScreen


@pytest.mark.parametrize("typed", ["BRID", "zelda", "five"])
async def test_a_fight_is_found_by_name_party_or_game(saves, new_fight, typed):
    new_fight("add Zelda side=party", system="five-by-five", name="toll-bridge")
    new_fight("add Meg hp=3 side=party", name="ambush")
    async with showing(saves, lambda stack: StartScreen(stack, FightScreen)) as gm:
        await gm.press("/", typed)
        assert "ambush" not in gm.text
        await gm.press("<enter>")
        assert gm.fight.title == "toll-bridge"
