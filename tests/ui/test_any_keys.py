"""Whatever is pressed, at whatever size, the screen neither fails nor spills out of its frame."""

from itertools import product
from random import Random

import pytest

from tests.support.random_play import SYSTEMS, random_command
from tracker.core.errors import Refusal
from tracker.fight import Fight
from tracker.ui.layout import width_of
from tracker.ui.screens.fight import FightScreen
from tracker.ui.stack import LayerStack

# Without the keys that start other processes or leave the fight.
KEYS = [
    *"aaaAgbcnnnNDuU+ewiHX[]WKjk/ zlovdhstmrxfL123456=-,!?:ERPCT龍",
    *["enter"] * 16,
    *["escape"] * 7,
]
KEYS += [
    "tab",
    "up",
    "down",
    "left",
    "right",
    "backspace",
    "home",
    "end",
    "pagedown",
] * 2
SIZES = [(80, 24), (80, 24), (40, 14), (63, 17), (120, 40), (160, 48)]


@pytest.mark.parametrize(("system", "seed"), list(product(SYSTEMS, range(3))))
def test_random_keys_clicks_and_another_writer(
    saves, example, system, seed, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    rng, stack, path = Random(seed), LayerStack(saves), example(system)
    stack.push(FightScreen(stack, Fight(path)))
    with Fight(path) as other:
        for _ in range(700):
            stack.key(rng.choice(KEYS))
            if rng.random() < 0.04:
                other.refresh()
                try:
                    other.do(random_command(rng, other))
                except Refusal:
                    continue
                if rng.random() < 0.7:
                    stack.tick()
            width, height = rng.choice(SIZES)
            frame = stack.frame(width, height)
            assert [width_of(row) for row in frame] == [width] * height
            if rng.random() < 0.03:
                stack.click(rng.choice(rng.choice(frame[:-1])).who)
    stack.quit()


@pytest.mark.parametrize("system", SYSTEMS)
def test_everything_in_the_palette_opens_and_draws(saves, example, system):
    path, stack = example(system), LayerStack(saves)
    stack.switch(FightScreen(stack, Fight(path)))
    stack.key("P")
    choices = [choice.name for choice in stack.top.choices]
    assert set(stack.layers[0].fight.commands) - set(choices) == {
        "amend",
        "void",
        "insert",
    }  # these are in the log
    for at, name in enumerate(choices):
        stack.switch(FightScreen(stack, Fight(path)))
        for key in ("P", *["down"] * at, "enter"):
            stack.key(key)
        assert name == "quit" or len(stack.frame(80, 24)) == 24
    stack.quit()
