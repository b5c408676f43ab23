"""Work that is put off until the keys rest."""

from tests.support.keys import Keys
from tracker.store.codec import Codec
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


SET_UP = ("add Meg hp=9 side=party init=18", "add Orc hp=9 init=9", "wear Meg vest 2")


def test_a_replay_opens_without_folding_the_set_up_again(saves, new_fight, monkeypatch):
    path = new_fight(*SET_UP, "start", *["next"] * 70).path
    gm = Keys(saves, path)
    rest(gm)
    gm.press("n" * 150)  # more states than a timeline keeps
    unwarmed = Keys(saves, path).press("R").text
    decoded = []
    decode = Codec.entry

    def noting(codec, body, number):
        decoded.append(number)
        return decode(codec, body, number)

    monkeypatch.setattr(Codec, "entry", noting)
    gm.stack.keys_wait_for_results = False
    gm.stack.work = lambda job: None  # the chart, which reads every entry
    warmed = gm.press("R").text
    assert decoded == [len(SET_UP) + 1]
    assert warmed.partition("Timeline")[0] == unwarmed.partition("Timeline")[0]


def test_a_fight_may_be_left_before_its_warming(saves, new_fight, monkeypatch):
    monkeypatch.setattr("tracker.store.index._KEPT_IN_MEMORY", 1)
    gm = Keys(saves, new_fight(*SET_UP, "start", *["next"] * 70).path)
    gm.screen.open_fight(new_fight("add Zorblat hp=5").path)
    rest(gm)
    assert "Zorblat" in gm.text
    assert not gm.screen.error
