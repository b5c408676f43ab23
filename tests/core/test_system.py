import pytest

from tracker.core import common_commands
from tracker.core.commands import Command, CommandSpec, number
from tracker.core.errors import Refusal
from tracker.core.events import Fact
from tracker.core.scene import Scene
from tracker.core.state import Sheet, State
from tracker.core.system import RuleSystem
from tracker.engine.answer_book import Sources
from tracker.engine.answers import resolve
from tracker.fight.commands import all_commands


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


def test_a_game_keeps_its_own_rest_and_any_key_of_a_newer_command(monkeypatch):
    newer = CommandSpec("rest", "Rest", key="z")
    monkeypatch.setattr(common_commands, "_REST", newer)
    assert game().commands["rest"].key == "z"
    commands = game(CommandSpec("zap", "Zap", key="z")).commands
    assert (commands["rest"].key, commands["zap"].key) == ("", "z")
    for verb in ("rest", "power", "use", "stow", "don", "give"):
        own = CommandSpec(verb, "The game's own")
        assert all_commands(game(own))[verb] is own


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


def test_an_event_with_a_bad_value_is_refused_in_play():
    def foul(scene, args):
        yield Fact(kind="foul", who="ada", amount=-1)

    scene = Scene(game(CommandSpec("foul", "Foul", rule=foul)), State())
    with pytest.raises(Refusal, match="amount: Input should be greater"):
        resolve(scene, Command("foul", {}), Sources())
