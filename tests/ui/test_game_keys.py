"""How an add-on game's keys and verbs live beside the screen's own."""

from dataclasses import replace
from pathlib import Path

import pytest

from tracker.core.commands import WHO, CommandSpec
from tracker.core.errors import Refusal
from tracker.core.text import plain, say
from tracker.fight import Session
from tracker.ui.actions import Key
from tracker.ui.dialogs.summary import Summary
from tracker.ui.screens import fight_keys
from tracker.ui.screens.fight import FightScreen
from tracker.ui.screens.seat import SeatScreen
from tracker.ui.toolkit.stack import LayerStack

SOURCE = (Path(__file__).parents[1] / "released/snowballs.py.txt").read_text("utf-8")
# The keys that release 1.1 refused a game. Never add to these.
RESERVED_IN_1_1 = {
    *"+/:?[]ABCDEFHKNOPRSTUWXabcegijklnoquwz",
    *("ctrl+p", "enter", "space", "up", "down", "left", "right"),
    *("home", "end", "pageup", "pagedown"),
}
SCREENS_KEYS = {each for key in fight_keys.FIGHT_KEYS for each in key.action.keys}


def wave(scene, args):
    yield say(scene.name(args["who"]), " waves.")


@pytest.fixture
def screen_with(new_fight, saves, monkeypatch):
    """Opens the GM's screen on a game that has one command of its own."""
    stack = LayerStack(saves)

    def open_screen(verb, key):
        names = {}
        exec(SOURCE, names)
        who = replace(WHO, seat="own")
        own = (CommandSpec(verb, "Wave", (who,), wave, key=key, seat="always"),)
        game = type("Waving", (names["Snowballs"],), {"own_commands": own})()
        for module in ("store.save", "fight.saves"):
            monkeypatch.setattr(f"tracker.{module}.load_system", lambda name: game)
        monkeypatch.setattr("tracker.store.save.is_installed", lambda name: True)
        monkeypatch.setattr("tracker.fight.saves.find_start", lambda name: (game, {}))
        fight = new_fight("add Ann init=2 side=party player=ann", system=game.name)
        return stack.push(FightScreen(stack, fight))

    yield open_screen
    stack.quit()


def last_entry_after(screen, *keys):
    for key in keys:
        screen.stack.key(key)
    timeline = screen.fight.timeline
    return [plain(row) for row in timeline.entry(len(timeline)).rows]


@pytest.mark.parametrize("key", sorted(SCREENS_KEYS - RESERVED_IN_1_1))
def test_a_game_keeps_any_key_that_1_1_allowed_it(screen_with, key):
    assert last_entry_after(screen_with("wave", key), key, "enter") == ["Ann waves."]


def test_a_key_that_the_screen_gains_gives_way_too(screen_with, monkeypatch):
    gained = Key("yell", "y", "Yell", lambda screen: screen.tell("Hey!"))
    keys = (*fight_keys.FIGHT_KEYS, gained)
    monkeypatch.setattr(fight_keys, "FIGHT_KEYS", keys)
    monkeypatch.setattr(fight_keys, "_OTHERS", (*fight_keys._OTHERS, gained))
    monkeypatch.setattr(FightScreen, "keys", keys)
    screen = screen_with("wave", "y")
    assert last_entry_after(screen, "y", "enter") == ["Ann waves."]
    last_entry_after(screen, "P", *"yell", "enter")
    assert plain(screen.message) == "Hey!"


def test_a_game_is_refused_a_key_that_1_1_refused_it(screen_with):
    assert set(fight_keys.reserved_keys()) == RESERVED_IN_1_1
    with pytest.raises(Refusal, match="the key n, which is taken by next"):
        screen_with("wave", "n")


@pytest.mark.parametrize("verb", ["summary", "sheet", "up", "table", "post"])
def test_a_verb_named_like_an_action_runs_the_games_command(screen_with, verb):
    screen = screen_with(verb, "m")
    assert last_entry_after(screen, "m", "enter") == ["Ann waves."]
    screen.stack.key("E")
    assert isinstance(screen.stack.top, Summary)


def test_the_palette_offers_a_keyless_verb_named_like_an_action(screen_with):
    screen = screen_with("summary", "")
    screen.stack.key("P")
    offered = [
        each.detail for each in screen.stack.top.choices if each.name == "summary"
    ]
    assert offered == ["The summary of the fight", "Wave"]


@pytest.mark.parametrize(("verb", "key"), [("sheet", "m"), ("menu", "I")])
def test_a_seat_runs_the_games_command_too(screen_with, verb, key):
    gm = screen_with(verb, key)
    gm.stack.push(SeatScreen(gm.stack, Session(gm.fight, "ann")))
    assert last_entry_after(gm, key, "enter") == ["Ann waves. (by ann)"]
