"""What each form does once it is confirmed."""

import stat

import pytest

from tests.support.keys import Keys
from tests.support.screen import playing
from tests.support.terminal import unix_only
from tracker.engine.systems import load_system, system_names
from tracker.ui.dialogs.command_form import CommandForm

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


@unix_only
async def test_allow_lets_a_group_in_and_shuts_it_out(saves, new_fight):
    path = new_fight(*FOUR).path
    group = path.group()
    async with playing(saves, path) as gm:
        await gm.press("P", "co-GM", "<enter>", group, "<enter>")
        assert mode_of(path) == 0o660
        assert f"The group {group}" in gm.footer
        await gm.press("P", "co-GM", "<enter>", "<tab>", " ", "<enter>")
        assert mode_of(path) == 0o600
        assert "private" in gm.footer


@unix_only
async def test_allow_refuses_a_group_that_does_not_exist(saves, new_fight):
    path = new_fight(*FOUR).path
    async with playing(saves, path) as gm:
        await gm.press("P", "co-GM", "<enter>", "no-such-group", "<enter>")
        assert "there is no group" in gm.footer
        assert gm.prompting
        assert mode_of(path) == 0o600


async def test_the_add_form_is_short_and_takes_a_weapon(saves, new_fight):
    async with playing(saves, new_fight().path) as gm:
        await gm.press("+", "Zed", "<tab>")
        assert "more fields" in gm.text
        assert "Weapon" in gm.text
        assert "Threat" not in gm.text
        await fill(gm, side="party", hp="9")
        await fill(gm, **{"weapon name": "axe", "weapon damage": "1d8+1"})
        await gm.press("<enter>")
        zed = gm.fight.state.combatants["zed"]
        assert (zed.side, zed.sheet.hp) == ("party", 9)
        assert zed.sheet.weapon_names == ["axe"]
        assert "1d8+1" in gm.text
        await gm.press("u")
        assert not gm.fight.state.combatants


async def test_the_add_form_remembers_the_side(saves, new_fight):
    async with playing(saves, new_fight(system="five-by-five").path) as gm:
        await gm.press("+", "Zed", "<tab>")
        await fill(gm, side="party", **{"weapon name": "sabre", "weapon rank": "Ap"})
        await gm.press("<enter>", "+", "Yan", "<tab>", "<enter>")
        assert [who.side for who in gm.fight.state.in_order()] == ["party", "party"]
        assert gm.fight.state.combatants["zed"].sheet.weapon_names == ["sabre"]


async def test_the_rest_of_a_form_is_one_key_away(saves, new_fight):
    async with playing(saves, new_fight(*FOUR).path) as gm:
        await gm.press("e", "<pagedown>")
        assert "more fields" not in gm.text
        await fill(gm, threat="19")
        await gm.press("<enter>")
        assert gm.fight.state.combatants["meg"].sheet.threat == 19


async def test_a_refused_field_gets_the_cursor(saves, new_fight):
    async with playing(saves, new_fight(*FOUR).path) as gm:
        await gm.press("e", "lots", "<tab>", "<tab>", "<enter>")
        assert "lots" in gm.footer
        await gm.press("4", "<enter>")
        assert gm.fight.state.combatants["meg"].sheet.hp == 4


async def fill(gm, **values):
    """Tabs to each field in turn, and types over it."""
    for name, text in values.items():
        for _ in gm.stack.top.editors:
            if gm.stack.top.param.name == name:
                break
            await gm.press("<tab>")
        assert gm.stack.top.param.name == name
        await gm.press(text)


@pytest.mark.parametrize("system", system_names())
def test_no_title_is_cut_at_eighty_columns(saves, system):
    gm = Keys(saves, saves.demo(load_system(system)))
    for spec in gm.screen.commands.values():
        if spec.params:
            form = gm.stack.push(CommandForm(gm.screen, spec, {}))
            words = spec.help.replace(":", "").split()
            shown = gm.text
            assert all(word in shown for word in words), shown
            form.close()
