"""The replay, the summary and a post open at once, and a thread reads the log."""

import shutil
import weakref

import pytest

from tests.support.keys import Keys
from tracker.core.errors import Refusal
from tracker.fight import Fight
from tracker.reports.post import post_of
from tracker.ui.toolkit.background import Later

FIGHT = (
    "add Meg hp=9 side=party init=18",
    "add Orc hp=9 init=9",
    "start",
    "damage Orc 2",
    "damage Meg 3",
)


@pytest.fixture
def fight(new_fight):
    return new_fight(*FIGHT)


class Waiting(Keys):
    """No thread begins its work until it is told to."""

    def __init__(self, saves, path):
        super().__init__(saves, path)
        self.jobs = []
        self.stack.work = self.jobs.append
        self.stack.keys_wait_for_results = False

    def finish_work(self):
        while self.jobs:
            self.jobs.pop()()
        self.stack.tick()
        return self


@pytest.mark.parametrize("key", "REp")
def test_it_opens_unfilled_and_ends_as_if_the_key_had_waited(saves, fight, key):
    whole = Keys(saves, fight.path).press(key).text
    gm = Waiting(saves, fight.path).press(key)
    assert gm.stack.top is not gm.screen
    assert gm.text != whole
    assert gm.finish_work().text == whole


def test_escape_does_not_wait_for_the_log(saves, fight):
    gm = Waiting(saves, fight.path).press("p")
    assert "Reading the log" in gm.text
    assert gm.press("<escape>").stack.top is gm.screen
    assert gm.finish_work().screen.fight.posts_made == 0


def test_a_closed_dialog_lets_go_of_its_text(saves, fight):
    gm = Keys(saves, fight.path).press("E")
    text = weakref.ref(gm.stack.top.rows)
    gm.press("<escape>")
    assert text() is None


def test_catching_up_reads_the_campaign_after_its_key(saves, fight):
    gm = Waiting(saves, fight.path).press("G")
    assert "Looking for fights" in gm.text
    assert "no fight of this campaign is behind" in gm.finish_work().footer
    assert not gm.prompting


def test_a_key_typed_ahead_of_a_refusal_is_not_lost(saves, fight):
    gm = Waiting(saves, fight.path).press("Gn")
    assert gm.screen.state.active == "orc"
    assert "no fight of this campaign is behind" in gm.footer


def test_a_post_is_of_the_moment_of_its_key(saves, fight):
    gm = Waiting(saves, fight.path).press("p")
    fight.do("damage Meg 5")
    gm.stack.tick()
    assert "takes 3" in gm.finish_work().text
    assert "takes 5" not in gm.text
    assert "takes 5" in gm.press("<enter>", "y", "p").finish_work().text


def test_enter_typed_ahead_copies_the_whole_post(saves, fight):
    gm = Keys(saves, fight.path)
    gm.stack.keys_wait_for_results = False
    copied = []
    gm.stack.is_gms = True
    gm.stack.system_clipboard = lambda text: copied.append(text) or True
    expected = post_of(fight).parts("text")
    gm.press("p", "<enter>")
    assert copied == expected


def test_a_refusal_in_the_thread_closes_the_dialog_and_is_told(
    saves, fight, monkeypatch
):
    def refuse(*arguments):
        raise Refusal("the save is damaged")

    monkeypatch.setattr("tracker.ui.dialogs.export.recap_of", refuse)
    gm = Waiting(saves, fight.path).press("E").finish_work()
    assert gm.stack.top is gm.screen
    assert "the save is damaged" in gm.footer


def test_a_replay_holds_still_while_the_fight_goes_on(saves, fight):
    gm = Keys(saves, fight.path).press("R", "<end>")
    before = gm.text
    fight.do("undo")
    fight.do("damage Meg 8")
    gm.stack.tick()
    assert gm.press("<home>", "<end>").text == before
    gm.press("b", "<enter>")
    assert gm.screen.fight.path != fight.path
    assert gm.screen.state.combatants["meg"].sheet.hp == 6


def test_a_replay_outlasts_a_backup_put_over_the_save(saves, fight, tmp_path):
    backup = shutil.copy(fight.path, tmp_path / "backup")
    with Fight(fight.path) as later:
        later.do("damage Meg 1")
    gm = Keys(saves, fight.path).press("R")
    fight.path.write_bytes(backup.read_bytes())
    gm.stack.tick()
    assert "Meg takes 1" in gm.press("<end>").text
    assert "the save was replaced" in gm.press("b", "<enter>").text


def test_a_long_fight_shows_the_players_labels_after_some_ticks(
    saves, new_fight, monkeypatch
):
    monkeypatch.setattr("tracker.fight.players.sightings._ENTRIES_AT_A_TIME", 2)
    mutants = "add Mutant count=2 hp=5 init=1"
    fight = new_fight(FIGHT[0], f"{mutants} hidden", mutants, "start", *["next"] * 8)
    gm = Keys(saves, fight.path)
    assert "as m1" not in gm.text
    shown = gm.text
    for _ in range(9):
        if gm.stack.tick():
            shown = gm.text
    assert "as m1" in shown


def test_a_result_can_be_had_before_its_worker_begins(saves, fight):
    gm = Waiting(saves, fight.path)
    runs = []
    later = Later(gm.stack, lambda: runs.append("ran") or 7)
    assert not later.is_ready
    assert later.result() == 7
    gm.finish_work()
    assert runs == ["ran"]


def test_a_sheet_kept_from_another_fight_after_opening_is_found(saves, new_fight):
    gm = Keys(saves, new_fight().path)
    gm.stack.tick()
    new_fight("add Zorblat hp=5").do("keep Zorblat")
    assert "Zorblat" in gm.press("+zorb").text
