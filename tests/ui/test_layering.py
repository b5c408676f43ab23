"""The imports of the screen's modules, late ones and those for types included."""

from graphlib import TopologicalSorter

import grimp
import pytest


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
