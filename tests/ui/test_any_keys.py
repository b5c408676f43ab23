"""Whatever is pressed, at whatever size, the screen neither fails nor spills out of its frame."""

from itertools import product
from random import Random

import pytest

from tests.support.random_play import SYSTEMS, random_command
from tracker.core.errors import Refusal
from tracker.fight import Fight
from tracker.ui.desk import Desk
from tracker.ui.layout import width_of
from tracker.ui.screens.fight import FightScreen

# Without the keys that start other processes or leave the fight.
KEYS = [*"aaaAgbcnnnNDuU+ewiHX[]WKjk/ zlovdhstmrxfL123456=-,!?:ERPCT龍", *["enter"] * 16, *["escape"] * 7]
KEYS += ["tab", "up", "down", "left", "right", "backspace", "home", "end", "pagedown"] * 2
SIZES = [(80, 24), (80, 24), (40, 14), (63, 17), (120, 40), (160, 48)]


@pytest.mark.parametrize(("system", "seed"), list(product(SYSTEMS, range(3))))
def test_random_keys_clicks_and_another_writer(shelf, example, system, seed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng, desk, path = Random(seed), Desk(shelf), example(system)
    desk.push(FightScreen(desk, Fight(path)))
    with Fight(path) as other:
        for _ in range(700):
            desk.key(rng.choice(KEYS))
            if rng.random() < 0.04:
                other.refresh()
                try:
                    other.do(random_command(rng, other))
                except Refusal:
                    continue
                if rng.random() < 0.7:
                    desk.tick()
            width, height = rng.choice(SIZES)
            frame = desk.frame(width, height)
            assert [width_of(row) for row in frame] == [width] * height
            if rng.random() < 0.03:
                desk.click(rng.choice(rng.choice(frame[:-1])).who)
    desk.quit()


@pytest.mark.parametrize("system", SYSTEMS)
def test_everything_in_the_palette_opens_and_draws(shelf, example, system):
    path, desk = example(system), Desk(shelf)
    desk.switch(FightScreen(desk, Fight(path)))
    desk.key("P")
    choices = [choice.name for choice in desk.top.choices]
    assert set(desk.layers[0].fight.commands) - set(choices) == {"amend", "void", "insert"}  # these are in the log
    for at, name in enumerate(choices):
        desk.switch(FightScreen(desk, Fight(path)))
        for key in ("P", *["down"] * at, "enter"):
            desk.key(key)
        assert name == "quit" or len(desk.frame(80, 24)) == 24
    desk.quit()
