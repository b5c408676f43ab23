"""The log on the fight screen."""

from tests.support.screen import playing

SET_UP = (
    "add Meg hp=9 side=party init=18",
    "weapon Meg axe damage=1d8",
    "add Rat count=3 hp=4 init=5",
)


async def test_the_set_up_folds_once_the_fight_begins(saves, new_fight):
    async with playing(saves, new_fight(*SET_UP).path) as gm:
        assert "Meg has axe" in gm.text
        await gm.press("n")
        assert "Set-up, 3 entries: Meg, Rat ×3" in gm.text
        assert "Meg has axe" not in gm.text
        await gm.press("l")
        assert "Meg has axe" in gm.text


async def test_a_blow_before_the_first_round_is_not_folded_away(saves, new_fight):
    fight = new_fight(*SET_UP, "damage r1 2", "add Bat hp=1 init=1", "start")
    async with playing(saves, fight.path) as gm:
        assert "Set-up, 3 entries" in gm.text
        assert "Bat joins" in gm.text
        assert "r1 takes 2" in gm.text


async def test_searching_the_log(saves, new_fight):
    notes = (
        "log the bridge creaks",
        *["log wind"] * 60,
        "log the BRIDGE falls",
        "log dust",
    )
    async with playing(saves, new_fight(*SET_UP, *notes).path) as gm:
        await gm.press("l", "/", "bridge", "<enter>")
        assert "Entry 65" in gm.footer
        await gm.press("/", "bridge", "<up>", "<enter>")
        assert "Entry 4 " in gm.footer
        await gm.press("/", "dragon", "<enter>")
        assert "Nothing up to here" in gm.footer
        await gm.press("<escape>", "/", "axe", "<escape>")
        assert "Entry 4 " in gm.footer
