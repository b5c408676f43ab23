"""How the screens are wired: their imports, late ones included, and their handlers."""

from graphlib import TopologicalSorter

import grimp
import pytest

from tracker.engine.systems import load_system, system_names
from tracker.fight import Fight
from tracker.ui.screens.fight import FightScreen
from tracker.ui.screens.start import StartScreen
from tracker.ui.screens.watch import WatchScreen
from tracker.ui.toolkit.stack import LayerStack


@pytest.fixture(scope="module")
def graph():
    return grimp.build_graph("tracker", cache_dir=None)


def test_there_is_no_circle(graph):
    imports = {
        module: graph.find_modules_directly_imported_by(module)
        for module in graph.find_descendants("tracker.ui")
    }
    assert "tracker.ui.screens.fight" in TopologicalSorter(imports).static_order()


def test_prompts_do_not_need_the_gms_screen(graph):
    needed = graph.find_upstream_modules("tracker.ui.screens.play_keys")
    assert "tracker.ui.prompts.target" in needed
    assert "tracker.ui.screens.fight_view" not in needed


@pytest.mark.parametrize("system", system_names())
def test_every_action_has_a_handler(saves, system):
    stack = LayerStack(saves)
    path = saves.demo(load_system(system))
    fight = stack.push(FightScreen(stack, Fight(path)))
    layers = [fight, StartScreen(stack, FightScreen), WatchScreen(stack, lambda: None)]
    for opener in ("replay", "log"):
        fight.act(opener)
        layers.append(stack.top)
    for layer in layers:
        assert {action.name for action in layer.actions} <= set(layer.handlers())
    stack.quit()
