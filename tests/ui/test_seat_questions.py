"""A question is on the roller's screen and the GM's, and the first answer counts."""

from contextlib import closing

import pytest

from tests.support.seats import PHONE, Table

BLOW = ":attack Orc Meg hit=19 dmg=5"


@pytest.fixture
def table(saves, new_fight):
    fight = new_fight(
        "add Meg hp=12 init=18 side=party player=ann",
        "weapon Meg axe damage=1d8",
        "wear Meg vest 2",
        "wear Meg cap 1",
        "add Rook hp=9 init=15 side=party player=kim",
        "add Orc hp=30 init=9",
        "weapon Orc club damage=1d6",
        "wear Orc hide 3",
        "add Rat hp=4 init=3",
        "start",
    )
    with closing(Table(saves, fight.path)) as table:
        yield table


def hp(gm, label):
    return gm.screen.state.combatants[label].sheet.hp


def is_asked(person):
    return person.screen.session.question is not None


def test_the_defender_rolls_the_armor_die_and_everyone_sees_the_wait(table):
    gm = table.gm()
    ann = table.seat("ann")
    kim = table.seat("kim", PHONE)
    rung = ann.bells
    gm.press(BLOW, "<enter>")
    table.wait()
    assert "Orc → Meg" in ann.footer
    assert "Meg rolls the Armor Die" in ann.footer
    assert "Meg rolls the Armor Die" in gm.footer
    assert ann.bells == rung + 1
    assert ann.stack.title.startswith("Your roll!")
    assert "waiting for ann" in kim.rows[0]
    assert (kim.bells, is_asked(kim)) == (0, False)
    ann.press("3", "<enter>")
    table.wait()
    assert hp(gm, "meg") == 10
    assert not is_asked(gm)
    assert "soak 3 typed" in gm.press("l").text
    assert "waiting" not in kim.words.lower()


def test_the_rest_of_a_late_answer_is_not_the_next_answer(table):
    gm = table.gm()
    ann = table.seat("ann")
    ann.press("a", "<enter>")
    table.wait()
    gm.press("1")
    ann.press("18", "<enter>")
    table.wait(2)
    gm.press("7", "<enter>")
    assert "Meg rolls damage" in gm.footer
    assert "dropped" in gm.footer
    assert gm.stack.top.field.text == ""
    gm.press("6", "<enter>")
    assert "Meg hits Orc: 18 vs AC 10, 6 - soak" in gm.press("l").text


@pytest.mark.parametrize("late", [["<enter>"], ["r"], ["4", "<enter>"]])
def test_a_late_answer_is_no_key_of_the_screen(table, late):
    gm = table.gm()
    ann = table.seat("ann")
    gm.press(BLOW, "<enter>")
    table.wait()
    ann.press("3", "<enter>")
    table.wait(0.3)
    gm.press(*late)
    assert gm.stack.top is gm.screen
    gm.press("n")
    assert gm.screen.state.active == "rook"


def test_an_answer_after_a_look_at_the_new_question_counts(table):
    gm = table.gm()
    ann = table.seat("ann")
    ann.press("a", "<enter>")
    table.wait()
    gm.press("18", "<enter>")
    table.wait(1)
    ann.press("6", "<enter>")
    assert "dmg 6 typed" in ann.press("l").words


def test_a_question_waits_until_the_gm_has_finished_typing(table):
    gm = table.gm()
    ann = table.seat("ann")
    gm.press(":rolls foes ask", "<enter>", ":damage Rat")
    table.wait()
    ann.press(":attack Meg Orc hit=18 dmg=6", "<enter>")
    table.wait()
    assert "waiting for the GM" in gm.rows[0]
    assert "Waiting for the GM" in ann.footer
    gm.press(" 1", "<enter>")
    table.wait(0.2)
    assert (hp(gm, "rat"), is_asked(gm)) == (3, False)
    table.wait()
    assert "Orc rolls the Armor Die" in gm.footer
    gm.press("2", "<enter>")
    assert hp(gm, "orc") == 26


def test_a_seats_attack_leaves_the_gms_cursor_where_it_was(table):
    gm = table.gm()
    ann = table.seat("ann")
    gm.press("<end>")
    ann.press("a", "orc", "<enter>")
    table.wait()
    assert gm.screen.roster.cursor == "orc"
    ann.press("2", "<enter>")
    ann.press(*["<enter>"] * is_asked(ann))
    table.wait()
    gm.press("d1", "<enter>")
    assert (hp(gm, "rat"), hp(gm, "orc")) == (3, 30)


def test_a_dropped_seat_finds_its_prompt(table):
    gm = table.gm()
    ann = table.seat("ann")
    gm.press(BLOW, "<enter>", "<escape>")
    table.wait()
    table.leave(ann)
    ann = table.seat("ann", PHONE)
    assert "Meg rolls the Armor Die" in ann.words
    ann.press("<escape>")
    assert "Your roll waits" in ann.words
    ann.press("<enter>", "3", "<enter>")
    table.wait()
    assert hp(gm, "meg") == 10


def test_a_question_closes_the_help_but_not_a_line_being_typed(table):
    gm = table.gm()
    ann = table.seat("ann")
    also_ann = table.seat("ann")
    ann.press("?")
    also_ann.press('"Look o')
    rung = also_ann.bells
    gm.press(BLOW, "<enter>")
    table.wait()
    assert is_asked(ann)
    assert also_ann.bells == rung + 1
    also_ann.press("ut", "<enter>")
    table.wait()
    assert "Look out" in ann.words
    assert is_asked(also_ann)


def test_talk_does_not_move_the_highlighted_choice(table):
    gm = table.gm()
    ann = table.seat("ann")
    kim = table.seat("kim")
    gm.press(f"{BLOW} soak=1", "<enter>")
    table.wait()
    ann.press("<tab>")
    chosen = ann.stack.top.highlighted
    kim.press('"Ouch', "<enter>")
    table.wait()
    assert ann.stack.top.highlighted == chosen


def test_the_gm_leaves_a_question_for_the_command_line(table):
    gm = table.gm()
    ann = table.seat("ann")
    ann.press("a", "<enter>")
    table.wait()
    assert "Esc leaves it to ann" in gm.footer
    gm.press(":damage Rat 1", "<enter>")
    table.wait()
    assert (hp(gm, "rat"), is_asked(gm), is_asked(ann)) == (3, False, True)


def test_the_gm_narrates_from_a_key(table):
    gm = table.gm()
    ann = table.seat("ann")
    gm.press('"The orc\'s axe says "no"; odds=bad', "<enter>")
    table.wait()
    assert 'The orc\'s axe says "no"; odds=bad' in ann.words


def test_all_concerned_are_told_of_a_command_that_became_impossible(table):
    gm = table.gm()
    ann = table.seat("ann")
    kim = table.seat("kim")
    gm.press(BLOW, "<enter>")
    table.wait()
    gm.press(":remove Meg", "<enter>")
    table.wait()
    assert 'Called off "attack Orc Meg' in gm.footer
    assert "That roll was called off" in ann.footer
    assert "called off" not in kim.footer


def test_a_command_that_is_finished_is_not_called_off(table):
    gm = table.gm()
    ann = table.seat("ann")
    gm.press(BLOW, "<enter>")
    table.wait()
    gm.press("4", "<enter>")
    table.wait()
    assert hp(gm, "meg") == 11
    assert "alled off" not in gm.footer + ann.footer


def test_the_sheet_of_whoever_is_asked_is_shown(table):
    gm = table.gm()
    gm.press(":set Rook player=ann", "<enter>", ":wear Rook tabard 2", "<enter>")
    ann = table.seat("ann", PHONE)
    gm.press(":attack Orc Rook hit=19 dmg=5", "<enter>")
    table.wait()
    assert ann.rows[1].startswith("─ Rook")
    ann.press("4", "<enter>")
    table.wait()
    assert ann.rows[1].startswith("─ Meg")


@pytest.mark.parametrize(("typed", "is_told"), [((), False), (("2",), True)])
def test_only_a_gm_who_began_to_answer_is_told_that_the_player_did(
    table, typed, is_told
):
    gm = table.gm()
    ann = table.seat("ann")
    gm.press(BLOW, "<enter>", *typed)
    table.wait()
    ann.press("1", "<enter>")
    table.wait()
    assert "Meg picks" in gm.footer
    assert ("settled on another screen" in gm.footer) == is_told
