"""The screens can draw a question whose attacker has died or left."""

from contextlib import closing

import pytest

from tests.support.seats import Table


@pytest.mark.parametrize("player", ["player=ann", ""])
@pytest.mark.parametrize("fate", [":damage orc 99", ":remove orc"])
def test_a_paused_blow_lands_after_its_attacker_is_gone(saves, new_fight, fate, player):
    fight = new_fight(
        f"add Meg hp=12 init=8 side=party {player}",
        "wear Meg vest 2",
        "add Orc hp=9 init=19",
        "start",
    )
    with closing(Table(saves, fight.path)) as table:
        gm = table.gm()
        ann = table.seat("ann")
        gm.press(":attack orc meg hit=17 dmg=3", "<enter>", "<escape>")
        gm.press(fate, "<enter>", "<enter>")
        table.wait()
        assert "Orc → Meg · rolled earlier" in gm.footer
        assert ("Armor Die" in ann.footer) == bool(player)
        gm.press("2", "<enter>")
    fight.refresh()
    assert fight.state.combatants["meg"].sheet.hp == 11
