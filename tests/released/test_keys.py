"""A game written for release 1.0 keeps its keys, whatever the screen has taken."""

from pathlib import Path

import pytest

from tracker.core.commands import WHO, CommandSpec
from tracker.core.text import plain, say
from tracker.ui.actions import FIGHT, command_actions
from tracker.ui.screens.fight import FightScreen
from tracker.ui.toolkit.stack import LayerStack

SOURCE = Path(__file__).with_name("snowballs.py.txt").read_text("utf-8")
# What the fight screen of 1.0 had, for any game. Never add to these.
KEYS_IN_1_0 = {
    *"+/:?[]ABCDEFHKNOPRSTUWXabcdeghijklnoqruwz",
    *("ctrl+p", "enter", "space", "up", "down", "left", "right"),
    *("home", "end", "pageup", "pagedown"),
}
ACTIONS_IN_1_0 = """
    add allow ascii attack attack_cursor attack_group burn burn_some command condition
    copy damage delay down earlier edit export find first fold gear heal help hide
    import_file keep last later log mark member_back member_on next next_fight
    next_group note odds open page_down page_up palette quit redo remove replay roll
    rolling share sheet simulate summary tables theme undo up
"""


def wave(scene, args):
    yield say(scene.name(args["who"]), " waves.")


def released_game(*own_commands):
    names = {}
    exec(SOURCE, names)
    return type("Waving", (names["Snowballs"],), {"own_commands": own_commands})()


ACTIONS = (*FIGHT, *command_actions(released_game()))
LATER_KEYS = {key for action in ACTIONS for key in action.keys} - KEYS_IN_1_0
LATER_NAMES = {action.name for action in ACTIONS} - set(ACTIONS_IN_1_0.split())
LIKELY_VERBS = {name.split("_")[0] for name in LATER_NAMES}


@pytest.mark.parametrize(
    ("verb", "key"),
    [
        *(("wave", key) for key in sorted(LATER_KEYS)),
        *((verb, "m") for verb in sorted(LIKELY_VERBS)),
    ],
)
def test_its_key_runs_its_command(verb, key, new_fight, saves, monkeypatch):
    game = released_game(CommandSpec(verb, "Wave", (WHO,), wave, key=key))
    for module in ("store.save", "store.copies", "fight.saves"):
        monkeypatch.setattr(f"tracker.{module}.load_system", lambda name: game)
    monkeypatch.setattr("tracker.store.save.system_names", lambda: [game.name])
    fight = new_fight("add Ann init=2", system=game.name)
    stack = LayerStack(saves)
    stack.push(FightScreen(stack, fight))
    stack.key(key)
    if len(stack.layers) > 1:
        stack.key("enter")
    last = fight.timeline.entry(len(fight.timeline))
    stack.quit()
    assert [plain(row) for row in last.rows] == ["Ann waves."]
