"""Effects, counters, markers and sides, from the keys."""

import pytest

from tests.support.screen import playing
from tracker.ui.dialogs.effects import TypedEffect, read_effect

PAIR = (
    "add Meg hp=9 side=party init=18",
    "weapon Meg axe damage=1d8",
    "add Orc hp=9 init=5",
    "start",
)


def held(gm, label="meg"):
    conditions = gm.fight.state.combatants[label].conditions
    return {each.name: (dict(each.numbers), each.ends) for each in conditions}


def panel(gm):
    return [row[52:-1].strip() for row in gm.rows[2:11]]


@pytest.mark.parametrize(
    ("text", "typed"),
    [
        ("prone", TypedEffect("prone")),
        ("on fire 3", TypedEffect("on fire", rounds="3")),
        ("bless +2 10", TypedEffect("bless", "+2", "10")),
        (
            "curse 10 -1 hidden",
            TypedEffect("curse", "-1", "10", keys={"hidden": "yes"}),
        ),
        ("acid hurt=1d4 2", TypedEffect("acid", rounds="2", keys={"hurt": "1d4"})),
        ("well hidden", TypedEffect("well hidden")),
        ("area 51 curse", TypedEffect("area 51 curse")),
        ("prone for 2 rounds", TypedEffect("prone", rounds="2")),
        ("bless 3r +2", TypedEffect("bless", "+2", "3")),
        ("stunned 1d4 Rounds", TypedEffect("stunned", rounds="1d4")),
        ("owes 2 rounds of ale", TypedEffect("owes 2 rounds of ale")),
        ("7", TypedEffect("7")),
    ],
)
def test_what_is_typed(text, typed):
    assert read_effect(text) == typed


async def test_dice_after_a_preset_do_not_make_it_a_label(saves, new_fight):
    async with playing(saves, new_fight(*PAIR).path) as gm:
        await gm.press("c", "prone 1d4", "<enter>")
        assert "✗ type the rounds as a number, or hurt=1d4" in gm.text
        assert held(gm) == {}


async def test_a_timed_effect_shows_its_numbers_before_and_after(saves, new_fight):
    async with playing(saves, new_fight(*PAIR).path) as gm:
        await gm.press("c", "pro")
        assert "to be hit +2" in gm.text
        await gm.press(" 2", "<enter>")
        assert not gm.prompting
        numbers, ends = held(gm)["prone"]
        assert (numbers["against"], ends) == (2, 3)
        assert panel(gm)[0].startswith("prone 2: ")


async def test_a_bonus_counts_and_is_offered_again(saves, new_fight):
    async with playing(saves, new_fight(*PAIR).path) as gm:
        await gm.press("c", "bless +2 10", "<enter>")
        assert held(gm) == {"bless": ({"attack": 2}, 11)}
        assert panel(gm)[0] == "bless 10: attack +2"
        await gm.press("j", "c", "ble 3", "<enter>")
        assert held(gm, "orc")["bless"][0] == {"attack": 2}
        await gm.press(":attack Meg Orc hit=11 dmg=1", "<enter>")
        assert "+2 bless = 13" in gm.text


async def test_other_text_is_a_label_and_either_can_be_ended(saves, new_fight):
    async with playing(saves, new_fight(*PAIR).path) as gm:
        await gm.press("c", "covered in goo 2", "<enter>")
        await gm.press("c", "acid hurt=1d4", "<enter>")
        assert held(gm) == {"covered in goo": ({}, 3), "acid": ({"hurt": "1d4"}, 0)}
        await gm.press("c", "-a", "<enter>", "c", "<enter>")
        assert held(gm) == {}


async def test_a_mistyped_key_is_refused_with_the_text_kept(saves, new_fight):
    async with playing(saves, new_fight(*PAIR).path) as gm:
        await gm.press("c", "acid hrut=1d4", "<enter>")
        assert "hurt" in gm.footer
        assert "acid hrut=1d4" in gm.footer
        assert held(gm) == {}


async def test_counters_and_temporary_hit_points_lead_the_panel(saves, new_fight):
    async with playing(saves, new_fight(*PAIR).path) as gm:
        assert panel(gm)[0] == "No armor"
        await gm.press("#", "fuel 6 max=8", "<enter>", "#", "fuel -1", "<enter>")
        assert panel(gm)[0] == "fuel 5/8"
        await gm.press(":set Meg temp_hp=4", "<enter>")
        assert panel(gm)[0] == "+4 temporary HP  fuel 5/8"


async def test_a_marker_is_added_shown_and_survives_every_key(saves, new_fight):
    async with playing(saves, new_fight(*PAIR).path, (130, 30)) as gm:
        await gm.press("+", "Flood", "<pagedown>", "<enter>", "10", "<enter>")
        await gm.press("#", "depth 2", "<enter>", "c", "rising 3", "<enter>", "n")
        assert "Flood is up" in gm.rows[0]
        assert "marker, depth 2, rising 3" in gm.rows[3]
        for key in [*"aAgdhsewoSEKWDvtmRl", "<enter>"]:
            await gm.press(key)
            while gm.prompting:
                await gm.press("<escape>")


async def test_a_third_side_is_named_in_the_list(saves, new_fight):
    async with playing(saves, new_fight(*PAIR).path) as gm:
        await gm.press("+", "Zealot", "<tab>", "<tab>", "cult", "<tab>", "5", "<enter>")
        assert "cult" in next(row[:50] for row in gm.rows if "Zealot" in row[:50])
        await gm.press("R")
        assert "Cult " in gm.text
