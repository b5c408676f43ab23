"""A fight of each kind that the plain game serves, from a paste and by keys."""

import pytest

from tests.support.keys import Keys
from tests.support.seats import Table

HOUND = """Kiln Hound
Medium Elemental, Neutral
AC 13 Initiative +3 (13)
HP 22 (4d8 + 4)
Actions
Bite. Melee Attack Roll: +5, reach 5 ft. Hit: 7 (1d8 + 3) Fire damage.
"""
LURKER = "Lurker: AC 6 [13], HD 2 (10hp), Att 2 × claw (1d4), THAC0 17 [+2]"
WIGHT = "# Wight\n\n5 HP, 1 Armor, 11 STR, 9 DEX, 7 WIL, hooks (d6+d6)"


@pytest.fixture
def against(saves, new_fight):
    """Ada, who acts first, has begun a fight with what was pasted."""
    opened = []

    def begin(text, ac="15"):
        fight = new_fight(
            f"add Ada side=party hp=20 ac={ac} init=40",
            "weapon Ada sword bonus=+4 damage=1d8",
            "rolls foes ask",
            system="plain",
        )
        gm = Keys(saves, fight.path)
        opened.append(gm)
        gm.stack.paste(text)
        return gm.press("<enter>", "n", "3", "<enter>")

    yield begin
    for gm in opened:
        gm.stack.quit()


def hp(gm):
    return [who.sheet.hp for who in gm.screen.state.in_order()]


def test_advantage_and_a_save_for_half(against):
    gm = against(HOUND).press("a", "+")
    assert "Ada → Kiln Hound · sword · adv" in gm.footer
    gm.press("<enter>", "3 9")
    assert "+4 = 13 vs AC 13" in gm.footer
    gm.press("<enter>", "5", "<enter>")
    assert hp(gm) == [20, 17]
    gm.press("v", "12 7 half dis", "<enter>", "12 19", "<enter>")
    assert hp(gm) == [20, 14]


def test_the_same_key_takes_advantage_back_and_the_other_cancels_it(against):
    gm = against(HOUND).press("a", "++")
    assert "· adv" not in gm.footer
    gm.press("+-", "<enter>")
    assert "to hit, d20" in gm.footer


def test_two_claws_in_one_turn(against):
    gm = against(LURKER).press("n", "g", "<enter>")
    gm.press("13", "<enter>", "4", "<enter>", "12", "<enter>")
    assert hp(gm) == [16, 10]


def test_blows_that_always_land_and_damage_past_the_hit_points(against):
    gm = against(WIGHT, ac="none").press("n", "a", "<enter>", "2 5", "<enter>")
    assert hp(gm) == [15, 5]
    gm.press("n", "a", "<enter>", "8", "<enter>")
    assert "2 damage left over" in gm.text
    gm.press("#", "STR -2", "<enter>")
    assert "STR 9/11" in gm.text


def test_g_makes_the_whole_routine(saves, new_fight):
    fight = new_fight(
        "add Ada side=party hp=20 init=1",
        "add Bear hp=20 attacks=2 init=9",
        "weapon Bear claw damage=2",
        "weapon Bear bite damage=5",
        "routine Bear claw,bite",
        "start",
        system="plain",
    )
    gm = Keys(saves, fight.path)
    assert "g all 2" in gm.text
    assert "claw, bite" in gm.press("g").text
    assert hp(gm.press("<enter>")) == [20, 13]


def test_the_damage_prompt_offers_extra_dice_and_a_total_is_queried_once(against):
    gm = against(HOUND).press("a", "<enter>", "=26", "<enter>")
    assert "totals 5 to 24, not 26" in gm.text
    gm.press("<enter>")
    assert "or extra= half dealt=" in gm.footer
    gm.press("extra=2d6", "<enter>", "5", "<enter>", "7", "<enter>")
    assert hp(gm) == [20, 10]


def test_a_save_by_kind_and_a_death_save(against):
    gm = against(HOUND).press(":rule zero=death-saves", "<enter>")
    gm.press(":set Ada saves=dex+5", "<enter>", "v", "dex 15 44 half", "<enter>")
    gm.press("10", "<enter>", "n", "n")
    assert "Ada rolls a death save" in gm.footer
    assert "dying ✓0 ✗2" in gm.press("1", "<enter>").text


def test_a_player_rolls_a_death_save_at_their_seat(saves, new_fight):
    cast = ("add Orc hp=9 init=9", "add Ada side=party hp=5 init=2 player=ann")
    fight = new_fight(*cast, "start", "damage Ada 6", system="dnd")
    table = Table(saves, fight.path)
    gm, ann = table.gm(), table.seat("ann")
    gm.press("n")
    table.wait()
    assert "Ada rolls a death save" in ann.footer
    assert "dying ✓1 ✗0" in ann.press("14", "<enter>").text
    table.close()
