"""Hit points and saves, as a small game of another package would use them."""

import pytest

from tracker.core.asks import Answer
from tracker.core.commands import LIVING, Command, CommandSpec, number
from tracker.core.hit_points import HitPointSheet, regain, take_damage
from tracker.core.resistance import deal
from tracker.core.saving_throws import after_save, roll_save, tell_save, tell_saves
from tracker.core.scene import Scene
from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.core.text import plain
from tracker.engine.answer_book import Sources
from tracker.engine.answers import resolve


def blast(scene, args):
    saves = []
    for who in args["targets"]:
        save = yield from roll_save(scene, who, 12, [1])
        yield tell_save(scene, save)
        yield from deal(scene, who, after_save(9, save, half=True))
        saves.append(save)
    yield from tell_saves(scene, saves)


class Blasts(RuleSystem[HitPointSheet]):
    title = "Blasts"
    sheet_type = HitPointSheet
    effect_keys = (number("saves", "added to saves"),)
    own_commands = (CommandSpec("blast", "Blast", (LIVING,), blast),)
    damage = staticmethod(take_damage)
    heal = staticmethod(regain)
    initiative = attack = panel = None


@pytest.fixture
def scene():
    scene = Scene(Blasts(), State())
    do(scene, "add", name="Ada", side="party", hp=10, max_hp=10, temp_hp=3)
    do(scene, "add", name="Bo", hp=10, max_hp=10)
    return scene


def do(scene, verb, *answers, **args):
    entry = resolve(scene, Command(verb, args), Sources(given=answers))
    return " ".join(map(plain, entry.rows))


def test_temporary_hit_points_go_first_and_are_not_healed(scene):
    assert "10→8 hp, 3→0 temporary" in do(scene, "damage", targets=["ada"], amount="5")
    do(scene, "heal", targets=["ada"], amount="9")
    assert (scene.sheet("ada").hp, scene.sheet("ada").temp_hp) == (10, 0)


def test_a_fall_says_what_was_left_over_and_healing_undoes_it(scene):
    assert "out, with 2 damage left" in do(
        scene, "damage", targets=["ada"], amount="15"
    )
    do(scene, "heal", targets=["ada"], amount="1")
    assert scene["ada"].status == "ok"


def test_a_save_counts_effects_and_comes_before_resistance(scene):
    do(scene, "effect", targets=["bo"], name="ward", saves=2, takes="half")
    told = do(scene, "blast", Answer("save", "9"), targets=["ada", "bo"])
    assert "Bo makes a save: 9+1+2 ward = 12 vs DC 12." in told
    assert told.endswith("1 of 2 save; failed: Ada.")
    assert (scene.sheet("ada").hp, scene.sheet("bo").hp) == (4, 8)
