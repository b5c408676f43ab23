"""Work that is put off until the keys rest."""

from tests.support.keys import Keys
from tracker.ui.warming import Chores


def test_chores_wait_for_a_whole_tick_without_a_key():
    done = []
    chores = Chores()
    chores.add(lambda: done.append("first"))
    chores.tick()
    chores.hold_off()
    chores.tick()
    assert done == []
    chores.tick()
    assert done == ["first"]


def rest(gm):
    while gm.stack.chores:
        gm.stack.tick()


def test_typing_puts_off_the_warming(saves, new_fight):
    gm = Keys(saves, new_fight("add Orc hp=5").path)
    waiting = len(gm.stack.chores)
    for _ in range(5):
        gm.press("j")
        gm.stack.tick()
    assert len(gm.stack.chores) == waiting > 0
    rest(gm)
    assert "starter_set" in vars(gm.screen.fight.library)


def test_what_is_kept_after_the_warming_is_still_found(saves, new_fight):
    gm = Keys(saves, new_fight().path)
    rest(gm)
    other = new_fight("add Zorblat hp=5")
    other.do("keep Zorblat")
    assert "Zorblat" in gm.press("+zorb").text
