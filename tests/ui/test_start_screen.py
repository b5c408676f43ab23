"""Finding a fight on the start screen."""

from unittest.mock import ANY

import pytest

from tests.support.screen import playing, showing, starting
from tracker.fight.carrying import carry
from tracker.fight.saves import example_campaign
from tracker.ui.screens.fight import FightScreen
from tracker.ui.screens.start import StartScreen


@pytest.mark.parametrize("typed", ["BRID", "zelda", "five"])
async def test_a_fight_is_found_by_name_party_or_game(saves, new_fight, typed):
    new_fight("add Zelda side=party", system="five-by-five", name="toll-bridge")
    new_fight("add Meg hp=3 side=party", name="ambush")
    async with showing(saves, lambda stack: StartScreen(stack, FightScreen)) as gm:
        await gm.press("/", typed)
        assert [choice.name for choice in gm.stack.top.choices] == ["toll-bridge"]
        await gm.press("<enter>")
        assert gm.fight.title == "toll-bridge"


async def test_the_first_screen_welcomes_and_enter_plays(saves):
    async with starting(saves) as gm:
        for name in (
            "Umerica",
            "Five by Five",
            "D&D",
            "Old-School Essentials",
            "Cairn",
        ):
            assert name in gm.text
        assert "…│" not in gm.text
        await gm.press("<enter>")
        assert gm.fight.title == "overpass-ambush"


async def test_a_published_game_starts_from_the_welcome(saves):
    async with starting(saves) as gm:
        await gm.press("<end>", "<up>", "<enter>", "barrow", "<enter>")
        assert gm.fight.state.rules["zero"] == "strength"


async def test_the_demo_offers_a_campaign_and_a_replay(saves):
    async with starting(saves) as gm:
        await gm.press("d", "replay five", "<enter>")
        assert "ferry-crossing" in gm.rows[0]
        await gm.press("q", "d", "campaign", "<enter>")
        assert gm.fight.title == "water-tower"
        assert "Moss health ▇" in gm.text


@pytest.mark.parametrize("others", [0, 30])
async def test_a_campaign_is_listed_in_order_and_caught_up(saves, new_fight, others):
    for _ in range(others):
        saves.create(saves.unused_name("other"), "plain")
    ambush = new_fight("add Meg hp=9 side=party", "add Rat hp=1", name="ambush")
    bridge = new_fight("add Troll hp=30", name="bridge")
    carry(ambush, bridge)
    for command in ("start", "damage Meg 2", "damage Rat 1"):
        ambush.do(command)
    saves.remember(bridge.path)
    async with starting(saves) as gm:
        await gm.settle()
        assert [row.split()[1:-1] for row in gm.rows[2:5]] == [
            ["The", "campaign", "from", "ambush", "Umerica,", "2", "fights"],
            ["│", "ambush", "the", "party", "won", "against", "Rat", ANY],
            ["▶", "bridge", "behind", "prepared", "Meg", ANY],
        ]
        await gm.press("Y")
        assert "bridge is behind" in gm.text
        await gm.press("<escape>", "G", "<enter>")
        await gm.settle()
        assert gm.fight.state.combatants["meg"].sheet.hp == 7


async def test_an_encounter_is_prepared_in_the_game_under_the_cursor(saves, new_fight):
    new_fight("add Zelda side=party", system="five-by-five")
    async with starting(saves) as gm:
        await gm.press("p", "lair", "<enter>")
        assert (gm.fight.title, gm.fight.system.name) == ("lair", "five-by-five")
        assert not gm.fight.state.combatants


async def test_the_players_record_is_written_from_the_screen(saves, tmp_path):
    file = tmp_path / "record.md"
    async with playing(saves, example_campaign(saves)) as gm:
        await gm.press("Y", "w", str(file), "<enter>")
    assert "salt-road" in file.read_text("utf-8")
    assert "water-tower" not in file.read_text("utf-8")
