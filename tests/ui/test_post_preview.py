from dataclasses import replace

import pytest

from tests.support.keys import Keys
from tracker.engine.systems import load_system
from tracker.reports.post import post_of

CAST = ("add Meg hp=9 side=party init=18", "add Orc hp=9 init=9", "start")


@pytest.fixture
def copied():
    return []


@pytest.fixture
def play(saves, copied):
    def open_screen(fight):
        gm = Keys(saves, fight.path)
        gm.stack.is_gms = True
        gm.stack.system_clipboard = lambda text: copied.append(text) or True
        return gm

    return open_screen


def test_it_copies_marks_and_remembers_the_format(new_fight, play, copied):
    fight = new_fight(*CAST)
    play(fight).press("p", "<tab>", "<tab>", "<enter>")
    assert copied == post_of(fight).parts("bbcode")
    gm = play(fight).press("p")
    assert "Post as BBCode" in gm.text
    assert "joins" not in gm.text
    assert "joins" in gm.press("b").text
    assert gm.entries == 3


def test_what_is_played_during_the_preview_is_left_for_the_next(new_fight, play):
    fight = new_fight(*CAST)
    gm = play(fight).press("p")
    fight.do("damage Meg 2")
    gm.stack.tick()
    assert "Meg takes 2" in gm.press("p", "p").text
    assert "joins" not in gm.text


def test_the_mark_moves_with_the_last_message(new_fight, play, copied):
    fight = new_fight(*CAST, "add Rat count=150 hp=1")
    parts = post_of(fight).parts("discord")
    gm = play(fight).press("p", "<shift+tab>", "<enter>")
    assert f"message 2 of {len(parts)}" in gm.text
    assert gm.press("<escape>").screen.fight.posts_made == 0
    gm.press("p", "<shift+tab>", *["<enter>"] * len(parts))
    assert copied[1:] == parts
    assert gm.screen.fight.posts_made == 1


def test_a_game_that_has_the_key_keeps_it(new_fight, play, monkeypatch):
    commands = load_system("umerica").commands
    monkeypatch.setitem(commands, "strike", replace(commands["strike"], key="p"))
    gm = play(new_fight(*CAST))
    assert gm.screen.key_of("strike") == "p"
    assert "Post as" in gm.press("P", "play by post", "<enter>").text


def test_someone_hidden_during_the_preview_is_not_copied(new_fight, play, copied):
    fight = new_fight(*CAST)
    gm = play(fight).press("p")
    fight.do("hide Orc")
    gm.stack.tick()
    assert "made again" in gm.text
    gm.press("<enter>")
    (post,) = copied
    assert "Meg" in post
    assert "Orc" not in post
