"""Under any keys, no cell of a player's screen depends on a secret."""

import os
import re
from contextlib import closing
from random import Random

import pytest

from tests.fight.conftest import add_on
from tests.fight.test_seat_secrets import any_command, finish_for_others, twin
from tests.support.seats import PHONE, Table
from tracker.engine.systems import system_names
from tracker.fight import Fight, Session
from tracker.hosting.feed import follow_fight
from tracker.ui.screens.watch import WatchScreen
from tracker.ui.toolkit.stack import LayerStack

__all__ = ["add_on"]

STEPS = 250
SEEDS = range(int(os.environ.get("TRACKER_SEEDS", "1")))
WORDS = ["l", "s", "lurker", "spy", "hex", "ward", "rat", "o", "pack", "15", "3", "23"]
NAMED_KEYS = ["enter"] * 5 + ["escape"] * 3 + ["tab", "tab", "down", "up", "left"]
# Whatever any screen has, in case a seat should have it too.
LETTERS = [chr(code) for code in range(32, 127) if chr(code) != "q"]


def any_keys(rng, screen):
    kind = rng.random()
    if kind < 0.25:
        keys = [key for action in screen.actions for key in action.keys if key != "q"]
        return [rng.choice([*keys, *"aaaa"]).replace("space", " ")]
    if kind < 0.6:
        return [rng.choice(NAMED_KEYS)]
    if kind < 0.8:
        return list(rng.choice(WORDS))
    if kind < 0.9:
        return [rng.choice(LETTERS)]
    command = any_command(rng, screen.session.fight.commands).replace("q", "")
    return ["escape", ":", *command, "tab", "enter"]


class Side:
    """One of the two fights, with all who look at it."""

    def __init__(self, saves, fight, size):
        self.fight = fight
        self.gm = Session(fight)
        self.table = Table(saves, fight.path)
        self.ann = self.table.seat("ann", size)
        self.watched = Fight(fight.path, writable=False)
        self.watch = LayerStack(saves)
        self.watch.push(WatchScreen(self.watch, follow_fight(self.watched)))

    def seen(self):
        self.table.wait()
        self.watch.tick()
        frames = [stack.frame(*self.ann.size) for stack in (self.ann.stack, self.watch)]
        return frames, self.ann.bells, self.ann.stack.title

    def press(self, key):
        """All but the Enter that would bring the Ogre's numbers into play."""
        top = self.ann.stack.top
        typed = top.field.text if top.field else ""
        aims_at_ogre = "ogre" in getattr(top, "targets", ())
        may_name_ogre = re.search(r"(?i)(^|[ ,])(o|foes|all)", typed)
        if key != "enter" or not (aims_at_ogre or may_name_ogre):
            self.ann.stack.key(key)

    def play_on(self, move):
        """The GM's part."""
        self.gm.refresh()
        if self.gm.question:
            self.gm.recheck()
        if move == "answer":
            finish_for_others(self.gm)
        elif move == "attack" and not self.gm.question:
            self.gm.begin("attack Rat Meg")
        elif move == "next":
            self.fight.do("next")
            while self.fight.state.active not in ("meg", "rook"):
                self.fight.do("next")

    def close(self):
        self.table.close()
        self.watched.close()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("size", [(80, 24), PHONE])
@pytest.mark.parametrize("system", [*system_names(), "darts"])
def test_no_cell_tells_a_secret(
    add_on, saves, new_fight, monkeypatch, system, size, seed
):
    monkeypatch.setattr(Fight, "title", "twin")
    monkeypatch.setattr("tracker.hosting.seating.wait_for_turn", lambda player: None)
    monkeypatch.setattr("tracker.ui.toolkit.stack._HABIT_SECONDS", 0)
    fights = [
        twin(new_fight, system, hidden="Lurker", hex_name="hex", size=4),
        twin(new_fight, system, hidden="Spy", hex_name="ward", size=8),
    ]
    rng = Random(f"{system}{size}{seed}")
    entries = len(fights[0].timeline)
    with (
        closing(Side(saves, fights[0], size)) as one,
        closing(Side(saves, fights[1], size)) as other,
    ):
        for _ in range(STEPS):
            keys = any_keys(rng, one.ann.screen)
            move = rng.choice(["answer", "attack", "next", *[""] * 20])
            for side in (one, other):
                for key in keys:
                    side.press(key)
                side.fight.refresh()
                side.play_on(move)
            assert one.seen() == other.seen(), keys
    assert len(fights[0].timeline) > entries


def test_a_secret_entry_changes_no_cell(saves, new_fight):
    fight = twin(new_fight, "umerica", hidden="Lurker", hex_name="hex", size=4)
    with closing(Side(saves, fight, (80, 24))) as side:
        fight.do("damage Meg 3")
        for keys in ((), ("a", "<enter>", "99", "<enter>")):
            side.seen()
            side.ann.press(*keys)
            before = side.seen()
            for secret in ("note Meg cursed", "damage Lurker 1", "roll d20"):
                fight.do(secret)
                assert side.seen() == before, secret
