"""What each form does once it is confirmed."""

import grp
import stat

from tests.support.screen import playing

FOUR = (
    "add Meg hp=9 side=party init=18",
    "add Orc hp=9 init=12",
    "add Rat hp=9 init=8",
    "add Bat hp=9 init=4",
    "start",
)


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


async def test_delay_waits_for_the_one_under_the_cursor(saves, new_fight):
    async with playing(saves, new_fight(*FOUR).path) as gm:
        await gm.press("jj", "D", "<enter>")
        assert list(gm.fight.state.order) == ["orc", "rat", "meg", "bat"]
        assert gm.fight.state.active == "orc"
        assert not gm.prompting


async def test_delay_never_offers_the_one_who_delays(saves, new_fight):
    async with playing(saves, new_fight(*FOUR).path) as gm:
        await gm.press("D", "<enter>")
        assert not gm.prompting, gm.text
        assert gm.fight.state.active == "orc"
        assert "Meg delays" in gm.text


async def test_allow_lets_a_group_in_and_shuts_it_out(saves, new_fight):
    path = new_fight(*FOUR).path
    group = grp.getgrgid(path.stat().st_gid).gr_name
    async with playing(saves, path) as gm:
        await gm.press("P", "co-GM", "<enter>", group, "<enter>")
        assert mode_of(path) == 0o660
        assert f"The group {group}" in gm.footer
        await gm.press("P", "co-GM", "<enter>", "<tab>", " ", "<enter>")
        assert mode_of(path) == 0o600
        assert "private" in gm.footer


async def test_allow_refuses_a_group_that_does_not_exist(saves, new_fight):
    path = new_fight(*FOUR).path
    async with playing(saves, path) as gm:
        await gm.press("P", "co-GM", "<enter>", "no-such-group", "<enter>")
        assert "there is no group" in gm.footer
        assert gm.prompting
        assert mode_of(path) == 0o600
