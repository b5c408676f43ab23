"""The GM's screen, while a player answers from a seat."""

import pytest

from tests.support.screen import playing
from tracker.fight import Fight, Session


@pytest.fixture
def ann(new_fight):
    fight = new_fight(
        "add Meg hp=12 init=18 side=party armor=d6 player=ann",
        "add Orc hp=30 init=9",
        "start",
    )
    with Fight(fight.path) as own:
        yield Session(own, "ann")


async def test_a_seats_question_comes_up_and_goes_when_answered(saves, ann):
    async with playing(saves, ann.fight.path) as gm:
        ann.begin("attack Meg Orc")
        await gm.wait_for("Meg rolls to hit")
        await gm.press("1")
        ann.answer("15")
        await gm.wait_for("Meg rolls damage")
        await gm.press("5", "<enter>")  # the rest of 15, too late
        await gm.press("2", "<enter>")
        assert not gm.prompting
        assert gm.fight.state.combatants["orc"].sheet.hp == 28


async def test_the_gm_leaves_a_question_to_the_player(saves, ann):
    async with playing(saves, ann.fight.path) as gm:
        await gm.press(":attack Orc Meg hit=19 dmg=3", "<enter>", "<escape>")
        assert "waiting for ann" in gm.footer
        await gm.press("n")
        assert gm.fight.state.active == "orc"
        ann.refresh()
        ann.incoming()
        ann.answer("2")
        await gm.wait_for("Orc hits Meg for 1.")
        assert "waiting" not in gm.footer
        await gm.press("l")
        assert "soak 2 typed" in gm.text


async def test_the_gms_late_answer_is_not_taken(saves, ann):
    async with playing(saves, ann.fight.path) as gm:
        await gm.press(":attack Orc Meg hit=19 dmg=3", "<enter>", "3")
        ann.refresh()
        ann.incoming()
        ann.answer("2")
        gm.stack.key("enter")  # before the screen has looked again
        assert not gm.prompting
        assert gm.fight.state.combatants["meg"].sheet.hp == 11
