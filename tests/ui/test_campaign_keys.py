"""Walking into a prepared fight, and catching up, by keys."""

import pytest

from tests.support.keys import Keys
from tests.support.terminal import eventually
from tracker.cli.main import main
from tracker.fight import Session
from tracker.fight.carrying import carry
from tracker.hosting.table import bring_table_to, read_table

PARTY = ("add Meg hp=10 side=party player=ann", "add Bo hp=10 side=party")


@pytest.fixture
def three(new_fight):
    fights = [new_fight(*PARTY, "damage meg 3", name="a")]
    for name in "bc":
        fight = new_fight("add Orc hp=5", name=name)
        carry(fights[-1], fight)
        fight.do("start")
        fight.do("attack orc bo hit=19 dmg=3")
        fights.append(fight)
    return fights


def settled(keys):
    keys.stack.tick()
    keys.stack.tick()
    return keys


@pytest.mark.parametrize(
    "presses, title",
    [(("<down>",), "bridge"), (("<up>",), "well"), (("m", "<down>"), "mine")],
)
def test_the_party_walks_into_a_prepared_fight_in_four_keys(
    new_fight, saves, presses, title
):
    first = new_fight(*PARTY, name="a")
    for name in ("bridge", "cave", "gate", "hall", "mine", "well"):
        new_fight("add Troll hp=20", name=name)
    new_fight(system="plain", name="another-game")
    new_fight("add Rat hp=1", "start", name="begun")
    bring_table_to(first.path)
    keys = Keys(saves, first.path).press("F")
    assert "bridge  prepared: Troll" in keys.footer and "and 2 more" in keys.footer
    keys.press(*presses, "<enter>")
    assert keys.screen.fight.title == title and title in read_table().fight
    assert list(keys.screen.state.combatants) == ["troll", "meg", "bo"]


def test_f_leads_back_to_a_fight_that_follows_already(three, saves):
    keys = Keys(saves, three[0].path).press("F", "<down>", "<enter>")
    assert (keys.screen.fight.title, keys.entries) == ("b", 4)


def test_f_names_open_questions(three, saves):
    Session(three[2]).begin("attack meg orc")
    assert (
        '"attack meg orc" waits for ann'
        in Keys(saves, three[2].path).press("<escape>", "F").text
    )


def test_a_correction_says_what_it_leaves_behind(three, saves):
    keys = settled(Keys(saves, three[0].path))
    assert "behind" not in keys.text
    assert "no fight of this campaign is behind" in keys.press("G").footer
    assert "This leaves b behind" in keys.press(":void 3", "<enter>").footer
    settled(keys.press("<enter>"))
    assert "next behind" in keys.rows[0] and "G catches up" in keys.footer
    last = settled(Keys(saves, three[2].path))
    assert "behind" in last.rows[0] and "b is behind" in last.footer
    assert "c has caught up" in last.press("G", "<enter>").text
    settled(last.press("<escape>"))
    assert "behind" not in last.text and "10/10" in last.text


def test_catching_up_asks_for_each_new_roll_and_moves_no_player(three, saves):
    a, b, c = three
    a.do("wear bo vest 3")
    bring_table_to(c.path)
    keys = settled(Keys(saves, c.path)).press("G", "<enter>")
    assert keys.rows[0].startswith(" b ") and "Armor Die" in keys.footer
    keys.press("<escape>")
    assert "b is still behind" in keys.text and not b.refresh()
    keys.press("<enter>", "2", "<enter>")
    assert keys.rows[0].startswith(" c ") and "Armor Die" in keys.footer
    keys.press("3", "<enter>")
    assert "b has caught up" in keys.text and "c has caught up" in keys.text
    settled(keys.press("<escape>"))
    assert keys.screen.state.combatants["bo"].sheet.health == (9, 10)
    assert read_table().fight == str(c.path.resolve())
    assert "behind" not in keys.text and not b.unfinished() and not c.unfinished()


def test_the_screens_feed_goes_along_with_tracker_carry(new_fight, saves, tmp_path):
    first = new_fight(*PARTY, name="a")
    new_fight("add Troll hp=20", name="b")
    feed = tmp_path.resolve() / "feed"
    keys = Keys(saves, first.path)
    keys.screen.share(feed)
    assert main(["carry", "a", "b"]) == 0
    eventually(lambda: settled(keys) and b'"title":"b"' in feed.read_bytes())
    keys.stack.quit()
    assert b"Meg" in feed.read_bytes() and b"Troll" not in feed.read_bytes()
