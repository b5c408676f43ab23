import pytest

from tests.support.random_play import SYSTEMS
from tracker.fight import Fight
from tracker.ui.screens.fight import FightScreen
from tracker.ui.toolkit.stack import LayerStack


@pytest.mark.parametrize("system", SYSTEMS)
def test_everything_in_the_palette_opens_and_draws(saves, example, system):
    path, stack = example(system), LayerStack(saves)
    stack.switch(FightScreen(stack, Fight(path)))
    stack.key("P")
    choices = [choice.name for choice in stack.top.choices]
    in_the_log = {"amend", "void", "insert"}
    assert set(stack.layers[0].fight.commands) - set(choices) == {
        *in_the_log,
        "catch-up",
    }
    assert any(name.startswith("catch") for name in choices)
    for at, name in enumerate(choices):
        stack.switch(FightScreen(stack, Fight(path)))
        for key in ("P", *["down"] * at, "enter"):
            stack.key(key)
        assert name == "quit" or len(stack.frame(80, 24)) == 24
    stack.quit()
