import pytest

from tracker.core.commands import Command, CommandSpec, number
from tracker.core.errors import Refusal
from tracker.core.scene import Scene
from tracker.core.state import Sheet, State
from tracker.core.system import RuleSystem
from tracker.engine.answer_book import Sources
from tracker.engine.answers import resolve


class Jersey(Sheet):
    player: int = 0


def game(*commands):
    class Match(RuleSystem[Jersey]):
        title = "Match"
        sheet_type = Jersey
        fields = (number("player", "their number"),)
        own_commands = commands
        initiative = attack = damage = heal = panel = None

    return Match()


def test_a_key_of_another_command_is_refused():
    with pytest.raises(Refusal, match="dive the key d, which is taken by damage"):
        list(game(CommandSpec("dive", "Dive", key="d")).commands)


def test_a_key_of_the_screen_is_refused():
    system = game(CommandSpec("nod", "Nod", key="n"))
    system.refuse_clashing_keys({"a": "attack"})
    with pytest.raises(Refusal, match="taken by next turn"):
        system.refuse_clashing_keys({"n": "next turn"})


def test_a_game_keeps_a_verb_or_a_field_that_every_game_also_has():
    own = CommandSpec("count", "Count the goals")
    scene = Scene(game(own), State())
    assert scene.system.commands["count"] is own
    resolve(scene, Command("add", {"name": "Ada", "player": 9}), Sources())
    assert (scene.sheet("ada").player, scene["ada"].player) == (9, "")
