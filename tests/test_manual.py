"""The manual says what the program does."""

import re
import shlex
from pathlib import Path

import pytest

from scripts.examples import EXAMPLES, build
from scripts.pages import PAGES
from tests.support.facts import about, order
from tests.support.screen import playing
from tests.support.terminal import TRACKER, Terminal, run_tracker
from tracker.fight import Fight
from tracker.files.places import settings_file, themes_folder
from tracker.store.disk import replace_file
from tracker.ui.toolkit.stack import LayerStack

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
SCREENS = ("play", "demo", "replay", "watch")


def blocks(page, language):
    return re.findall(
        rf"(?ms)^```{language}\n(.*?)^```", (DOCS / page).read_text("utf-8")
    )


def commands(page):
    return [
        shlex.split(row, comments=True)[1:]
        for block in blocks(page, "sh")
        for row in block.splitlines()
        if row.startswith("tracker ")
    ]


@pytest.mark.parametrize(
    "page", sorted(p.name for p in DOCS.glob("*.md") if commands(p.name))
)
def test_the_commands_shown_run(page):
    for arguments in commands(page):
        if arguments[0] in SCREENS:
            with Terminal([TRACKER, *arguments]) as terminal:
                terminal.wait_for("Initiative")
                terminal.send("q")
                assert terminal.finish() == 0
        else:
            done = run_tracker(*arguments)
            assert (done.returncode, done.stderr) == (0, ""), arguments


def test_the_posts_shown_are_the_ones_printed():
    runs = [(each[0], run_tracker(*each)) for each in commands("play-by-post.md")]
    posts = [done.stdout for verb, done in runs if verb == "post"]
    assert posts[1:] == blocks("play-by-post.md", "text")


@pytest.mark.parametrize("page", ["umerica.md", "effects.md"])
def test_the_replies_shown_are_the_ones_printed(page):
    printed = "".join(run_tracker(*arguments).stdout for arguments in commands(page))
    (shown,) = blocks(page, "text")
    assert shown in printed


def keys_shown(page):
    """The first cell of each row, in the tables that say what to press."""
    tables = re.findall(
        r"(?m)^\| Press .*\n.*\n((?:\|.*\n)+)", (DOCS / page).read_text("utf-8")
    )
    return re.findall(r"(?m)^\| ([^|]+) \|", "".join(tables))


async def press_as_shown(gm, cell):
    named = {"Tab": "<tab>", "Enter": "<enter>", "Esc": "<escape>", "→": "<right>"}
    for typed, key in re.findall(r"`([^`]+)`|(\w+)", cell):
        await gm.press(named.get(typed or key, typed))
        assert not gm.stack.top.error, cell


@pytest.mark.parametrize("cell", keys_shown("umerica-party.md"))
async def test_the_keys_for_spells(saves, new_fight, cell):
    fight = new_fight()
    is_for_cleric = "lay" in cell or "turn" in cell
    for command in (
        "add Wiz hp=8 side=party caster=wizard stamina=12 init=10",
        f"add Ab hp=8 side=party caster=cleric init={20 if is_for_cleric else 5}",
        "add Ghoul count=3 hp=9 init=1",
        "spell Wiz spark",
        "spell Wiz blaze damage=3d6",
        "damage Wiz 2",
        "start",
    ):
        fight.do(command)
    async with playing(saves, fight.path) as gm:
        await press_as_shown(gm, cell)


async def test_the_keys_of_the_first_fight(saves):
    run_tracker(*commands("first-fight.md")[0])
    cells = keys_shown("first-fight.md")
    correct, afterwards = cells.index("`l`"), cells.index("`E` Esc")
    async with playing(saves, saves.folder / "bridge.msgpack") as gm:

        async def meg_after(some_cells):
            for cell in some_cells:
                await press_as_shown(gm, cell)
            meg = about(gm.fight, "Meg")
            return meg["hp"], meg["ac"], meg["armor_die"]

        assert await meg_after(cells[:correct]) == (8, 10, "d4")
        assert "m1 dies" in gm.text
        assert "m2 hits Meg" in gm.text
        assert await meg_after(cells[correct:afterwards]) == (12, 11, "d5")
        assert "m2 misses Meg" in gm.text
        assert await meg_after(cells[afterwards:]) == (12, 11, "d5")
        assert (gm.fight.title, order(gm.fight)) == ("bridge-2", ["meg"])


def test_the_settings_and_theme_shown_load(saves):
    settings, theme = blocks("settings.md", "toml")
    replace_file(settings_file(), settings)
    replace_file(themes_folder() / "moss.toml", theme)
    stack = LayerStack(saves, "moss")
    assert (stack.warnings, stack.theme.name, stack.settings.theme) == (
        [],
        "moss",
        "parchment",
    )


@pytest.mark.parametrize("name", PAGES)
def test_generated_pages_are_current(name):
    assert (DOCS / name).read_text("utf-8") == PAGES[name](), "run make docs"


@pytest.mark.parametrize(
    "script", sorted(EXAMPLES.glob("*.txt")), ids=lambda path: path.stem
)
def test_example_saves_are_what_their_scripts_make(script, tmp_path):
    with (
        Fight(build(script, tmp_path)) as built,
        Fight(script.with_suffix(".msgpack"), writable=False) as shipped,
    ):
        assert built.state == shipped.state, "run make docs"


def test_every_page_is_listed_and_every_link_leads_somewhere():
    readme = (ROOT / "README.md").read_text("utf-8")
    assert not [
        page.name for page in DOCS.glob("*.md") if f"docs/{page.name}" not in readme
    ]
    for page in (ROOT / "README.md", *DOCS.glob("*.md")):
        for target, anchor in re.findall(
            r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text("utf-8")
        ):
            linked = page.parent / (target or page.name)  # it may be a picture
            text = linked.read_bytes().decode(errors="replace")
            headings = re.findall(r"(?m)^#+ (.+?)\r?$", text)
            assert not anchor or anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
                for heading in headings
            ], (page, anchor)
