"""The program is killed at each write, sync and rename of carrying and catching up."""

import os
import shutil
import signal
from itertools import count

import pytest

from tracker.cli.main import main
from tracker.fight import Fight
from tracker.fight.campaign import Campaigns
from tracker.fight.carrying import carry
from tracker.fight.saves import verify
from tracker.hosting.table import bring_table_to, read_table

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
STEPS = ("open", "write", "fsync", "link", "replace", "unlink")


def die_at(fatal_step):
    """Kills this process after that many steps. A fatal write is left half done."""
    steps = count()

    def watched(name, call):
        def step(*args, **options):
            only_reads = name == "open" and not args[1] & os.O_CREAT
            if only_reads or next(steps) != fatal_step:
                return call(*args, **options)
            if name == "write":
                args = (args[0], args[1][: len(args[1]) // 2])
            call(*args, **options)
            return os.kill(os.getpid(), signal.SIGKILL)

        return step

    for name in STEPS:
        setattr(os, name, watched(name, getattr(os, name)))


def killed_runs(saves, *words):
    """Yields after each killed run, all of which begin from the same saves."""
    pristine = shutil.copytree(saves.folder, saves.folder.with_name("pristine"))
    for step in count():
        shutil.rmtree(saves.folder)
        shutil.copytree(pristine, saves.folder)
        bring_table_to(saves.path("a"))
        if not (child := os.fork()):
            try:
                die_at(step)
                os._exit(main(words))
            finally:
                os._exit(2)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if status != -signal.SIGKILL:
            assert status == 0 and step > 3
            return
        yield


def hit_points(saves, name):
    with Fight(saves.path(name), writable=False) as fight:
        return {x: who.sheet.hp for x, who in fight.state.combatants.items()}


@pytest.fixture
def first(new_fight):
    return new_fight("add Meg hp=10 side=party", "damage meg 3", name="a")


def test_a_killed_carry_is_whole_or_not_done(first, new_fight, saves):
    new_fight("add Meg hp=5", name="b")
    before, after = {"meg": 5}, {"meg2": 5, "meg": 7}
    seen = []
    for _ in killed_runs(saves, "carry", "a", "b"):
        seen.append(hit_points(saves, "b"))
        assert seen[-1] == after or read_table().fight.endswith("a.msgpack")
        assert main(["carry", "a", "b"]) == 0
        assert (hit_points(saves, "a"), hit_points(saves, "b")) == ({"meg": 7}, after)
        assert read_table().fight.endswith("b.msgpack") and verify(saves.path("b"))
    assert before in seen and after in seen
    assert all(each in (before, after) for each in seen)


def test_a_killed_new_fight_is_whole_or_not_there(first, saves):
    was_there = set()
    for _ in killed_runs(saves, "new", "b", "--from", "a"):
        was_there.add(saves.path("b").exists())
        assert saves.path("b").exists() or main(["new", "b", "--from", "a"]) == 0
        assert hit_points(saves, "b") == {"meg": 7} and len(saves.paths()) == 2
    assert was_there == {True, False}


def test_what_a_killed_catch_up_left_undone_is_behind(first, new_fight, saves):
    earlier = first
    for name in "bcd":
        fight = new_fight(name=name)
        carry(earlier, fight)
        fight.do("damage meg 1")
        earlier = fight
    first.do("void 2")
    old, new = [6, 5, 4], [9, 8, 7]
    reached = set()
    for _ in killed_runs(saves, "catch-up", "a"):
        campaigns = Campaigns(saves.folder)
        behind = [each.name for each in campaigns.fights if campaigns.is_behind(each)]
        done = "bcd".index(behind[0]) if behind else 3
        reached.add(done)
        assert len(behind) <= 1
        assert [hit_points(saves, x)["meg"] for x in "bcd"] == new[:done] + old[done:]
        assert main(["catch-up", "a"]) == 0
        assert [hit_points(saves, x)["meg"] for x in "bcd"] == new
        assert all(map(verify, saves.paths()))
    assert reached == {0, 1, 2, 3}
