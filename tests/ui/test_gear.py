"""Loot, packs and levels from the keys."""

from tests.support.keys import Keys
from tests.support.seats import PHONE, Table
from tracker.fight import Session
from tracker.hosting.web.prompts import form_or_line

PARTY = (
    "add Meg hp=12 side=party level=1 stamina=13 hit_die=d12 init=9",
    "weapon Meg axe bonus=1 damage=1d8",
    "wear Meg vest 2",
    "wear Meg lid shield",
    "add Bo hp=9 side=party level=1 init=5",
)
FALLEN = (
    "add Raider count=2 hp=1 armor=d4 init=1",
    "wear Raider hubcap shield",
    "count r1 silver 30",
    "start",
    "damage Raider 1",
)


def sheet(keys, label):
    return keys.screen.state.combatants[label].sheet


def test_the_pile_is_dealt_out_a_piece_at_a_time(saves, new_fight):
    gm = Keys(saves, new_fight(*PARTY, *FALLEN).path).press("F3")
    assert "×2  from Raider" in gm.text
    assert "1 Meg  Armor d4→d6, Fumble d4→d6, check -1→-3" in gm.text
    assert "2 Bo   Armor none→d4" in gm.text
    gm.press("2", "p", "1", "p")
    assert [piece.name for piece in sheet(gm, "bo").pieces] == ["Raider armor"]
    assert [piece.name for piece in sheet(gm, "meg").pack] == ["Raider armor"]
    assert "Meg can use one shield" in gm.text
    gm.press("j", "1", "20", "<enter>", "2", "<enter>")
    purses = [gm.screen.state.combatants[x].counters[0].value for x in ("meg", "bo")]
    assert purses == [20, 10]


def test_the_pile_says_what_an_ablative_is_good_for(saves, new_fight):
    fallen = ("add Rat hp=1", "wear Rat pad ablative", "damage Rat 1")
    gm = Keys(saves, new_fight(*PARTY, *fallen).path).press("F3")
    assert "1 Meg  armor to lose 3→4" in gm.text


def test_five_by_fives_chart_leaves_room_for_long_names(saves, new_fight):
    cast = ("add Cy side=party", 'add "Quarry Giant Elder" out_at=6')
    gm = Keys(saves, new_fight(*cast, system="five-by-five").path)
    assert "Quarry Giant Elder ▇▇▇▇ 0/6" in gm.text


def test_any_game_has_a_pile(saves, new_fight):
    cast = ("add Cy side=party", "add Thug", "weapon Thug club", "damage Thug 9")
    gm = Keys(saves, new_fight(*cast, system="five-by-five").path).press("F21")
    assert sheet(gm, "cy").weapon_names == ["club"]


def test_the_form_follows_a_hit_die_that_a_player_rolled(saves, new_fight):
    table = Table(saves, new_fight(*PARTY, "set Meg player=ann").path)
    gm, ann = table.gm(), table.seat("ann")
    gm.press("^", "<enter>")
    table.wait()
    ann.press("7", "<enter>")
    table.wait()
    assert "To hit, more" in gm.text
    before = gm.entries
    gm.press("<enter>")
    assert gm.stack.top is gm.screen and gm.entries == before
    table.close()


def test_the_editor_stows_and_dons(saves, new_fight):
    gm = Keys(saves, new_fight(*PARTY).path).press("w")
    assert "To stow it: Armor d4→none" in gm.text
    gm.press("d", "jj")
    assert "pack: ■■  vest" in gm.text
    assert "To don it: Armor none→d4" in gm.text
    gm.press("d")
    assert sheet(gm, "meg").pack == ()


def test_a_seat_sees_what_each_choice_would_do(saves, new_fight):
    table = Table(saves, new_fight(*PARTY, "set Meg player=ann").path)
    gm, ann = table.gm(), table.seat("ann")
    assert "give vest to Bo Armor none→d4" in ann.press("G").words
    ann.press("stow axe", "<enter>")
    assert sheet(ann, "meg").weapons == ()
    table.wait()
    gm.press(":corrode Meg", "<enter>")
    table.wait()
    assert "2 lid shield, AC 11→10, Fumble d4→d3" in ann.words
    ann.size = PHONE
    assert "1 vest Armor d4→d3, Fumble d4→d3 2 lid AC 11→10, Fumble d4→d3" in ann.words
    table.close()


def test_a_browser_is_offered_gear_with_what_it_would_do(new_fight):
    ann = Session(new_fight(*PARTY, "set Meg player=ann"), "ann")
    form = form_or_line(ann, ann.commands["give"], {"piece": "vest"})
    (bo,) = form["field"]["options"]
    assert (bo["words"], bo["detail"]) == ("Bo", "Armor none→d4")
