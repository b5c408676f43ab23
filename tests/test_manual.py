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
from tracker.files.places import replace_file, settings_file, themes_folder
from tracker.ui.stack import LayerStack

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


async def test_the_keys_of_the_first_fight(saves, new_fight):
    named = {"Tab": "<tab>", "Enter": "<enter>", "Esc": "<escape>", "→": "<right>"}
    async with playing(saves, new_fight(name="bridge").path) as gm:
        for cell in re.findall(
            r"(?m)^\| (?!Press)([^|]+) \|", (DOCS / "first-fight.md").read_text("utf-8")
        ):
            for typed, key in re.findall(r"`([^`]+)`|(\w+)", cell):
                await gm.press(named.get(typed or key, typed))
                assert not gm.stack.top.error, cell
        assert (gm.fight.title, order(gm.fight), about(gm.fight, "Meg")["ac"]) == (
            "bridge-2",
            ["meg"],
            11,
        )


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
            r"\]\(([\w./-]+)(?:#([\w-]+))?\)", page.read_text("utf-8")
        ):
            # It may be a picture.
            text = (page.parent / target).read_bytes().decode(errors="replace")
            headings = re.findall(r"(?m)^#+ (.+?)\r?$", text)
            assert not anchor or anchor in [
                heading.lower().replace(" ", "-") for heading in headings
            ], (page, anchor)
