"""A question is open to its player and to the GM, each with the save open apart."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from tracker.core.errors import Refusal
from tracker.fight import Answered, Fight, Question, Reply, Waiting
from tracker.fight.drafts import SharedDrafts
from tracker.fight.line_session import reply_to

BLOW = "attack Orc Meg hit=19 dmg=3"


def incoming(session):
    session.refresh()
    return session.incoming()


def attacks(fight):
    fight.refresh()
    entries = map(fight.timeline.entry, range(1, len(fight.timeline) + 1))
    return [entry for entry in entries if entry.command.verb == "attack"]


def test_the_defender_is_asked_and_everyone_sees_who(table, sit):
    gm = sit()
    assert gm.begin(BLOW).asked_of == "ann"
    ann, kim = sit("ann"), sit("kim")
    assert incoming(kim) is None
    assert kim.view().waiting_for == table.waiting_for() == "ann"
    question = incoming(ann)
    assert (question.ask.key, question.attacker) == ("soak", "orc")
    assert "19" not in repr(question)
    assert ann.answer("1").ask.key == "lose"
    gm.refresh()
    assert gm.recheck() == Answered.MESSAGE
    assert gm.question.ask.key == "lose"
    assert "soak 1 typed, lose=cap" in ann.answer("cap").text[-1]
    gm.refresh()
    gm.recheck()
    assert (gm.question, gm.waiting_for, gm.paused) == (None, "", [])
    assert [entry.by for entry in attacks(table)] == [table.author]
    assert list(table.path.parent.glob(".questions-*")) == []


def test_of_two_answers_at_once_one_counts(table, sit):
    gm, ann = sit(), sit("ann")
    gm.begin(BLOW)
    incoming(ann)

    def answer(session):
        try:
            return session.answer("3")
        except Answered:
            return None

    with ThreadPoolExecutor() as pool:
        steps = list(pool.map(answer, (gm, ann)))
    assert steps.count(None) == 1
    assert len(attacks(table)) == 1


def test_a_late_answer_does_not_land_on_the_next_question(sit):
    gm, ann = sit(), sit("ann")
    gm.begin(BLOW)
    incoming(ann)
    gm.answer("1")
    with pytest.raises(Answered):
        ann.answer()


def test_the_gm_plays_on_while_a_player_thinks(table, sit):
    gm, ann = sit(), sit("ann")
    gm.begin(BLOW)
    gm.pause()
    assert incoming(gm) is None
    assert gm.paused == [f"waiting for ann: {BLOW}"]
    gm.begin(BLOW)
    gm.answer("2")
    incoming(ann)
    ann.answer("3")
    assert len(attacks(table)) == 2


def test_a_question_that_has_become_impossible_ends(table, sit):
    sit().begin(BLOW)
    table.do("remove Meg")
    assert incoming(sit("ann")) is None
    assert table.waiting_for() == ""


def test_a_hidden_attacker_stays_hidden_in_the_question(sit):
    sit().begin("attack Lurker Meg hit=19 dmg=3")
    assert "urker" not in repr(incoming(sit("ann")))


def test_a_foes_roll_goes_to_the_gm_who_rolls_for_it(table, sit):
    table.do("rolls Orc ask")
    ann, gm = sit("ann"), sit()
    assert ann.begin("attack Meg Orc").ask.goal == ""
    assert ann.answer("19").ask.key == "dmg"
    assert ann.answer("5") == Waiting("the GM")
    assert incoming(gm).ask.key == "soak"
    assert "5 - soak 2" in gm.answer("2").text[0]
    assert [entry.by for entry in attacks(table)] == ["ann"]


def test_a_roll_of_the_program_stands(table, sit):
    ann = sit("ann")
    ann.begin("attack Meg Rat mod=30")
    rolled = ann.answer().answered
    with pytest.raises(Refusal, match="stands"):
        ann.back()
    ann.pause()
    with pytest.raises(Refusal, match="stand"):
        ann.discard()
    with pytest.raises(Refusal, match="stand"):
        sit("ann").do("attack Meg Rat")
    ann.do("say a new seed")
    assert incoming(sit("ann")).answered == rolled
    gm = sit()
    gm.discard()
    assert table.waiting_for() == ""


def test_what_a_player_takes_back_is_in_the_log(table, sit):
    ann = sit("ann")
    ann.begin("attack Meg Rat")
    ann.answer("12")
    ann.pause()
    ann.discard()
    assert "hit 12 typed" in ann.do("history 1").text[0]
    ann.begin("attack Meg Rat")
    ann.answer("11")
    assert ann.back().taken_back == "11"
    ann.answer("17")
    assert "took back hit 11" in ann.answer("4").text[-1]


def test_the_program_can_keep_the_dice_at_a_prompt(table, sit):
    table.do("rule dice=program")
    ann = sit("ann")
    ann.begin("attack Meg Rat")
    with pytest.raises(Refusal, match="the program rolls"):
        ann.answer("20")
    assert isinstance(ann.roll_the_rest(), Reply)


@pytest.mark.parametrize(("owner", "step"), [(Fight, "add"), (SharedDrafts, "remove")])
def test_a_death_around_the_write_loses_and_doubles_nothing(
    table, sit, monkeypatch, owner, step
):
    def die(*_, **__):
        raise SystemExit

    sit().begin(BLOW)
    ann = sit("ann")
    incoming(ann)
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(owner, step, die)
        ann.answer("2")
    gm = sit()
    assert (incoming(gm), gm.paused) == (None, [])
    (entry,) = attacks(table)
    assert entry.answers[-1].value == "2"


def test_line_mode_can_answer(table, sit):
    sit().begin(BLOW)
    ann = sit("ann")
    assert "Meg rolls the Armor Die" in reply_to(ann, "show").text[-1]
    assert reply_to(sit("kim"), "show").data["waiting_for"] == "ann"
    with pytest.raises(Refusal, match="nothing is being asked"):
        reply_to(sit("kim"), "answer 1")
    asked = reply_to(ann, "answer 1").text[-1]
    assert "vest (2→1, Armor d5→d4" in asked and "cap (1→0" in asked
    reply_to(sit("ann"), "answer vest")
    assert len(attacks(table)) == 1


def test_the_gms_own_command_is_resumed_by_a_later_session(table, sit):
    table.do("set Meg player=none")
    gm = sit()
    gm.begin("attack Meg Rat")
    gm.answer("15")
    gm.pause("4")
    assert table.waiting_for() == ""
    question = sit().resume()
    assert isinstance(question, Question)
    assert (question.ask.key, question.typed) == ("dmg", "4")


def test_line_mode_tells_of_a_command_that_was_called_off(table, sit):
    ann = sit("ann")
    ann.begin("attack Meg Orc")
    assert ann.answer("19").ask.key == "dmg"
    told = reply_to(sit(), "remove Orc").text[-1]
    assert told.startswith('Called off ann\'s "attack Meg Orc": Orc has left')
    with pytest.raises(Refusal, match="Your command was called off"):
        reply_to(ann, "answer 3")


def test_keeping_a_spells_dice_is_no_claim(table, sit):
    table.do("set Meg caster=wizard")
    table.do("spell Meg bolt damage=1d4")
    ann = sit("ann")
    assert ann.begin("cast Meg bolt Rat roll=17").ask.key == "dice"
    ann.answer()
    assert "(ann: roll 17 typed, dmg 3 typed)" in " ".join(ann.answer("3").text)


@pytest.mark.parametrize("command", ["help", "help answer"])
def test_line_mode_tells_of_answer(sit, command):
    assert reply_to(sit("ann"), command).text[-1].startswith("answer [VALUE...]")
