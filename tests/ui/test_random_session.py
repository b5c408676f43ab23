"""Keys, pastes, the mouse and resizes at random, while another terminal writes.

Nothing fails or leaves the frame, nothing is written that a key did not ask for, and
the screen agrees with the save. TRACKER_SEEDS=100 tries more seeds.
"""

import os
from contextlib import suppress
from random import Random

import pytest

from tests.support.random_play import SYSTEMS, random_command
from tracker.core.errors import Refusal
from tracker.core.text import plain
from tracker.fight import Fight
from tracker.fight.rows import row_of
from tracker.ui.prompts.ask import AskPrompt
from tracker.ui.screens.fight import FightScreen
from tracker.ui.toolkit.layout import token_of, width_of
from tracker.ui.toolkit.selection import Cell, Mouse
from tracker.ui.toolkit.stack import LayerStack
from tracker.ui.widgets.log import ENTRY_TOKEN
from tracker.ui.widgets.roster_row import WHO_TOKEN

SEEDS = range(int(os.environ.get("TRACKER_SEEDS", "3")))
STEPS = 500
SIZES = [(80, 24), (80, 24), (40, 14), (63, 17), (120, 40), (160, 48)]
ROOMY = (160, 60)

LETTERS = "aaaAgbBcnnnNDuU+ewwiHX[]WKjk zllovdhstmrxfL112233456=-,!?:ERPCT龍\u0301"
MOVING = [
    "tab",
    "shift+tab",
    "up",
    "down",
    "left",
    "right",
    "home",
    "end",
    "pagedown",
    "backspace",
    "delete",
]
# These edit a text field or do nothing, wherever they are pressed.
EDITING = [
    "ctrl+w",
    "ctrl+u",
    "ctrl+y",
    "ctrl+z",
    "alt+u",
    "alt+d",
    "alt+left",
    "shift+left",
    "f5",
]
KEYS = [*LETTERS, *MOVING, *EDITING, *["enter"] * 18, *["escape"] * 8]
PASTES = [
    "nnu\rX\r",
    "\x1b[1mGiant Rat\x1b[0m: Init +4; Atk bite +2 melee (1d4); AC 13; hp 4",
    "23\n",
    "1d4",
    "",
    "龍 e\u0301\x00\t" * 30,
]
# The keys that write at once on the fight screen, and the commands that they give.
VERBS = {
    "n": {"next", "start"},
    "N": {"next", "start"},
    "H": {"hide", "reveal"},
    "X": {"remove"},
    "[": {"move"},
    "]": {"move"},
}
REWRITING = ("u", "U", "b", "enter")  # Enter resumes a paused command


def tokens_of(row):
    return {token_of(span) for span in row}


def log_of(frame):
    return [
        plain(row)
        for row in frame
        if any(token.startswith(ENTRY_TOKEN) for token in tokens_of(row))
    ]


class Evening:
    def __init__(self, saves, path, other, seed):
        self.saves = saves
        self.path = path
        self.other = other
        self.rng = Random(seed)
        self.size = SIZES[0]
        self.stack = LayerStack(saves)
        self.mouse = Mouse(self.stack, self.token_at)

    def step(self):
        self.stay_in_the_fight()
        self.draw()
        acts = {
            self.press: 76,
            self.click: 4,
            self.write_elsewhere: 7,
            self.compare_with_the_save: 2,
        }
        harmless = {self.paste: 3, self.wheel: 3, self.drag: 1, self.resize: 4}
        weights = acts | harmless
        (act,) = self.rng.choices(list(weights), list(weights.values()))
        size = self.path.stat().st_size
        act()
        assert act in acts or self.path.stat().st_size == size, act.__name__

    def stay_in_the_fight(self):
        self.screen = next(iter(self.stack.layers), None)
        if not isinstance(self.screen, FightScreen) or self.fight.path != self.path:
            self.screen = FightScreen(self.stack, Fight(self.path))
            self.stack.switch(self.screen)

    @property
    def fight(self):
        return self.screen.fight

    def draw(self):
        width, height = self.size
        frame = self.mouse.over(self.stack.frame(width, height))
        assert [width_of(row) for row in frame] == [width] * height

    def token_at(self, x, y):
        for span in self.mouse.frame[y]:
            x -= width_of((span,))
            if x < 0:
                return token_of(span)
        return ""

    def cell(self):
        width, height = self.size
        return Cell(y=self.rng.randrange(height), x=self.rng.randrange(width))

    def press(self):
        key = self.rng.choice(KEYS)
        top = self.stack.top
        if key == "f5" and top is self.screen:
            key = "/"  # in a form it would start a path outside the test's folder
        in_field = top.field and not isinstance(top, AskPrompt)
        size = self.path.stat().st_size
        last_number = self.other.last_number
        self.mouse.selection = None
        self.stack.key(key)
        if self.path.stat().st_size == size:
            return
        self.other.refresh()
        assert key not in MOVING + EDITING + ["escape"]
        assert key == "enter" or not in_field
        assert self.other.last_number <= last_number + 1
        if top is self.screen and key not in REWRITING:
            timeline = self.other.timeline
            assert timeline.entry(len(timeline)).command.verb in VERBS[key]

    def click(self):
        cell = self.cell()
        token = self.token_at(cell.x, cell.y)
        only_points = not token or token.startswith((WHO_TOKEN, ENTRY_TOKEN))
        size = self.path.stat().st_size
        self.mouse.press(cell)
        self.mouse.release(cell)
        self.other.refresh()
        assert self.path.stat().st_size == size or not only_points

    def drag(self):
        start = self.cell()
        end = self.cell()
        if start != end:
            self.mouse.press(start)
            self.mouse.drag(end)
            self.draw()
            self.mouse.release(end)

    def paste(self):
        self.stack.paste(self.rng.choice(PASTES))

    def wheel(self):
        cell = self.cell()
        self.stack.wheel(self.rng.choice([-1, 1]), cell.y, cell.x)

    def resize(self):
        self.mouse.selection = None
        self.size = self.rng.choice(SIZES)

    def write_elsewhere(self):
        """Often to take away just what the screen is pointing at."""
        self.other.refresh()
        command = random_command(self.rng, self.other)
        if self.rng.random() < 0.25:
            command = self.rng.choice([f"remove {self.screen.roster.cursor}", "undo"])
        elif self.rng.random() < 0.15:
            command = self.arrival()
        with suppress(Refusal):
            self.other.do(command)
        if self.rng.random() < 0.7:
            size = self.path.stat().st_size
            self.tick()
            assert self.path.stat().st_size == size

    def arrival(self):
        health = "hp=5" if self.other.system.name == "umerica" else ""
        cultists = f"add Cultist count=2 side=cult hidden {health}"
        return self.rng.choice(["marker Lair init=20", cultists])

    def tick(self):
        self.stack.tick()
        self.stack.tick()  # a screen's first only settles it in

    def compare_with_the_save(self):
        self.tick()
        self.screen.panes.scroll_home()
        fresh = FightScreen(LayerStack(self.saves), Fight(self.path))
        try:
            assert self.screen.state == fresh.state
            assert self.screen.header(ROOMY[0]) == fresh.header(ROOMY[0])
            if self.stack.top is self.screen:
                shown = self.screen.body(*ROOMY)
                assert log_of(shown) == log_of(fresh.body(*ROOMY))
                self.check_health(shown, fresh)
        finally:
            fresh.closed()

    def check_health(self, shown, fresh):
        for who in fresh.state.in_order():
            health = plain(row_of(fresh.system, fresh.state, who).cells[0])
            # A second line has only tags.
            lines = [row for row in shown if WHO_TOKEN + who.label in tokens_of(row)]
            if lines and who.status == "ok":
                assert health in plain(lines[0])


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("system", SYSTEMS)
def test_a_random_evening(saves, example, system, seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    handlers = FightScreen.handlers
    no_other_work = dict.fromkeys(("simulate", "share"), lambda: None)
    monkeypatch.setattr(
        FightScreen, "handlers", lambda screen: handlers(screen) | no_other_work
    )
    path = example(system)
    with Fight(path) as other:
        evening = Evening(saves, path, other, seed)
        for _ in range(STEPS):
            evening.step()
        evening.stack.quit()
