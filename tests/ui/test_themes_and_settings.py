import pytest

from tests.support.screen import playing
from tracker.files.places import settings_file, shipped, tables_file, themes_folder
from tracker.store.disk import replace_file
from tracker.ui.toolkit.stack import LayerStack
from tracker.ui.toolkit.theme import MONOCHROME, style_of

THEMES = {path.stem: path for path in shipped("themes").glob("*.toml")}
PAIR = ("add Meg hp=9 side=party init=9", "add Orc hp=9 init=5", "start")


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (("#f2b04c", "sunny"), "not a colour"),
        (("accent", "acent"), "did you mean accent"),
        (("bad =", "#"), "lacks bad"),
        (('"#f2b04c"', '"#f2b04c'), "line"),
    ],
)
def test_a_broken_theme_names_its_fault_and_falls_back(saves, change, fault):
    replace_file(
        themes_folder() / "mine.toml", THEMES["wasteland"].read_text().replace(*change)
    )
    stack = LayerStack(saves, "mine")
    assert stack.theme.name == "wasteland"
    assert "mine.toml" in stack.warnings[0]
    assert fault in stack.warnings[0]


async def test_a_theme_is_previewed_and_remembered_without_losing_comments(
    saves, new_fight
):
    replace_file(settings_file(), "# mine\n[rolls]\nparty = 'auto'\n")
    replace_file(themes_folder() / "zinc.toml", THEMES["midnight"].read_text().upper())
    async with playing(saves, new_fight(*PAIR).path) as gm:
        gm.stack.theme = LayerStack(saves).theme
        await gm.press("T", "<right>")
        assert gm.app.canvas.palette.name == "zinc"
        await gm.press("<escape>")
        assert gm.app.canvas.palette.name == "wasteland"
        await gm.press("T", "<right>", "<enter>")
    assert LayerStack(saves).theme.name == "zinc"
    assert "# mine" in settings_file().read_text()


async def test_settings_for_keys_rolls_and_house_rules(saves, new_fight):
    replace_file(
        settings_file(),
        '[Keys]\nnext = ["space"]\n[rolls]\nparty = "Auto"\n'
        '[rules.umerica]\nmin_fumble = "D4"\n',
    )
    async with playing(saves, new_fight(*PAIR).path) as gm:
        assert "Fumble d4" in gm.text
        await gm.press("a", "<enter>", "n", " ")
        assert (gm.fight.state.round, gm.fight.state.active) == (1, "orc")
        assert "Space next" in gm.footer


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("them = 'x'", "did you mean theme"),
        ("[rolls]\nparty = 'maybe'", "rolls.party"),
        ("theme = ", "settings.toml"),
        ("[keys]\nnxet = 'x'", "did you mean next"),
    ],
)
async def test_bad_settings_are_named_and_do_not_stop_play(
    saves, new_fight, text, fault
):
    path = new_fight(*PAIR).path
    replace_file(settings_file(), text)
    async with playing(saves, path, (240, 24)) as gm:
        assert fault in gm.text
        await gm.press("n")
        assert gm.fight.state.active == "orc"


async def test_broken_tables_are_named_and_do_not_stop_play(saves, new_fight):
    path = new_fight(*PAIR).path
    replace_file(tables_file(), '[fumble]\nsoon = "x"')
    async with playing(saves, path, (240, 24)) as gm:
        await gm.wait_for("tables.toml")
        await gm.press("n")
        assert gm.fight.state.active == "orc"


def test_the_caret_shows_in_a_reversed_row():
    assert (
        style_of(MONOCHROME, "caret cursor").reverse
        != style_of(MONOCHROME, "cursor").reverse
    )
