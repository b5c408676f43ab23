"""The examples in release 1.1's `python-api.md` run, and the names it lists exist.

`python-api.py.txt` holds that page's examples. Never edit it.
"""

import copy
from pathlib import Path

import pytest

from tracker.fight import Answered, Fight, Preview, Question, Reply, Session, Waiting

EXAMPLES = Path(__file__).with_name("python-api.py.txt").read_text("utf-8")
SESSION_MEMBERS = """
    do begin answer roll_the_rest resume confirm question fight back pause paused
    discard refresh recheck called_off incoming state commands complete view own offer
    waiting_for
"""


def missing(owner, names):
    return [name for name in names.split() if not hasattr(owner, name)]


@pytest.fixture
def fight(new_fight):
    return new_fight(
        "add Meg hp=9 init=9 side=party armor=d6 player=ann",
        "add Orc hp=30 init=1",
        "start",
    )


def test_the_examples_run(saves, monkeypatch):
    saves.create("ambush", "umerica", seed=7)
    monkeypatch.chdir(saves.folder)
    exec(EXAMPLES, {})


def test_the_named_members_exist(fight):
    with Fight(fight.path, writable=False) as reader:
        assert not missing(reader, "close state refresh commands system timeline")
        assert not missing(reader.state, "combatants in_order round active")
        assert reader.timeline.state(len(reader.timeline)) == fight.state
        assert reader.timeline.entry(1).command.verb == "add"
    assert not missing(fight.do("show"), "text rows entry state data answers as_json")
    assert not missing(Session(fight, "ann"), SESSION_MEMBERS)
    assert issubclass(Answered, Exception)


def test_a_session_gives_the_four_kinds_of_step(fight):
    gm = Session(fight)
    assert isinstance(gm.begin("amend 2 hp=20"), Preview)
    assert isinstance(gm.confirm(), Reply)
    assert isinstance(gm.begin("attack Meg Orc"), Question)
    gm.pause("")
    gm.discard()
    fight.do("rolls foes ask")
    fight.do("set Orc armor=d6")
    assert isinstance(
        Session(fight, "ann").begin("attack Meg Orc hit=15 dmg=2"), Waiting
    )


def test_an_answer_unpacks_and_is_copied_and_compared_with_its_player(fight):
    Session(fight, "ann").do("attack Meg Orc hit=15 dmg=2")
    fight.do("attack Meg Orc hit=15 dmg=2")
    anns, gms = (
        next(
            each for each in fight.timeline.entry(position).answers if each.key == "hit"
        )
        for position in (4, 5)
    )
    key, value, who, nth, die, source, used = anns
    assert (key, value, who, nth, die, used) == ("hit", "15", "meg", 1, "d20", True)
    assert source == anns.source
    assert (anns.by, copy.copy(anns).by, gms.by) == ("ann", "ann", "")
    assert anns != gms
