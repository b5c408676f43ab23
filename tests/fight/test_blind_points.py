"""Under secret rolls, nothing tells a player what would turn a roll."""

import pytest

from tracker.core.errors import Refusal
from tracker.fight import Question, Session

MEG = "add Meg hp=9 luck=5 side=party init=9 player=ann"
PIP = "add Pip hp=9 luck=2 halfling side=party init=8 player=kim"
ADA = "add Ada side=party attack=Ap karma=2 init=9 player=ann"


def heard(fight, *commands):
    """All that each player gets back, and what their seats then hold."""
    told = []
    for command in commands:
        player, _, text = command.partition(" ")
        seat = Session(fight, player)
        try:
            told.append(seat.do(text).text)
        except Refusal as refusal:
            told.append(str(refusal))
        told.append((seat.offer, seat.may_burn, seat.view().log, seat.state))
    return told


def sheet(fight, label):
    return fight.state.combatants[label].sheet


@pytest.mark.parametrize(
    ("commands", "meg", "pip"),
    [
        (["ann attack Meg Orc hit=8", "ann burn", "ann burn 6", "ann burn 2"], 3, 2),
        (["ann attack Meg Orc hit=8", "ann burn luck=2", "ann burn 1"], 3, 2),
        (["ann attack Meg Orc hit=8 luck=6", "ann attack Meg Orc hit=8 luck=2"], 3, 2),
        (["ann attack Meg Orc hit=8", "kim burn", "kim burn 3", "kim burn 1"], 5, 1),
        (["ann attack Meg Orc hit=1 luck=2", "ann burn 2"], 5, 2),
    ],
)
def test_luck_is_the_same_whatever_the_armor_class(new_fight, commands, meg, pip):
    fights = [
        new_fight(MEG, PIP, f"add Orc hp=9 init=1 ac={ac}", "start")
        for ac in (11, 13, 19)
    ]
    first, *others = [heard(fight, *commands) for fight in fights]
    assert others == [first, first]
    for fight in fights:
        assert (sheet(fight, "meg").luck, sheet(fight, "pip").luck) == (meg, pip)
        assert sheet(fight, "orc").hp == 9


def test_too_few_points_stay_spent_through_a_correction(new_fight):
    fight = new_fight(MEG, "add Orc hp=9 init=1 ac=15", "start")
    Session(fight, "ann").do("attack Meg Orc hit=8 luck=2 dmg=3")
    fight.do("insert 3 say Hello")
    assert (sheet(fight, "meg").luck, sheet(fight, "orc").hp) == (3, 9)
    fight.do("amend 4 hit=13")
    assert (sheet(fight, "meg").luck, sheet(fight, "orc").hp) == (3, 6)


def test_the_gm_is_still_told_and_refused(new_fight):
    fight = new_fight(MEG, "add Orc hp=9 init=1 ac=12", "start")
    Session(fight, "ann").do("attack Meg Orc hit=8")
    with pytest.raises(Refusal, match="it takes 4 Luck"):
        fight.do("burn 2")


@pytest.mark.parametrize(
    "commands",
    [["attack Ada Rat hit=4,5 hit_karma=1"], ["attack Ada Rat hit=4,5", "burn 1"]],
)
def test_too_little_karma_is_spent_and_misses(new_fight, commands):
    fight = new_fight(ADA, "add Rat init=1", "start", system="five-by-five")
    replies = [Session(fight, "ann").do(command) for command in commands]
    assert "misses" in replies[-1].text[0]
    assert sheet(fight, "ada").karma == 1


def test_karma_is_asked_for_though_all_of_it_is_too_little(new_fight):
    asks = []
    for armor in ("No", "Ap"):
        rat = f"add Rat init=1 armor={armor} defends=never"
        weapon = "weapon Ada sabre rank=Ap"
        fight = new_fight(ADA, weapon, rat, "start", system="five-by-five")
        asks.append(Session(fight, "ann").begin("attack Ada Rat hit=1,2 dmg=1,3").ask)
    assert asks[0] == asks[1]
    assert asks[0].key == "dmg_karma"


@pytest.mark.parametrize(("shift", "face", "die"), [(-1, 20, "d16"), (1, 25, "d24")])
def test_a_typed_face_is_checked_against_the_true_die(new_fight, shift, face, die):
    charm = f"effect Meg charm hidden shift={shift}"
    fight = new_fight(MEG, "add Orc hp=9 init=1", "start", charm)
    ann = Session(fight, "ann")
    with pytest.raises(Refusal, match=f"^hit={face} cannot be rolled on a {die}$"):
        ann.do(f"attack Meg Orc hit={face}")
    reply = " ".join(ann.do(f"attack Meg Orc hit={die[1:]}").text)
    assert f"hit {die[1:]} typed" in reply
    assert "charm" not in reply


def test_a_face_that_a_critical_hit_outgrows_is_not_replaced(new_fight):
    fight = new_fight(
        "rule crit=double-dice",
        "add Bo hp=9 ac=10 side=party init=9 player=ann",
        "weapon Bo axe damage=1d8",
        "add Orc hp=30 ac=10 init=1",
        "start",
        system="plain",
    )
    ann = Session(fight, "ann")
    with pytest.raises(Refusal, match="dmg=1 cannot be rolled on 2d8"):
        ann.do("attack Bo Orc hit=20 dmg=1")
    asked = ann.begin("attack Bo Orc hit=20 dmg=1")
    assert isinstance(asked, Question)
    assert asked.ask.dice.name == "2d8"


def test_spent_karma_does_not_show_a_hidden_effect(new_fight):
    setup = (ADA, "add Rat init=1", "start")
    plain = new_fight(*setup, system="five-by-five")
    hexed = new_fight(*setup, "effect Ada hex hidden shift=-1", system="five-by-five")
    attack = "attack Ada Rat hit=4,5 hit_karma=1"
    assert (
        Session(plain, "ann").do(attack).text == Session(hexed, "ann").do(attack).text
    )


def test_a_player_who_delays_learns_no_initiative(new_fight):
    seen = []
    for initiative in (3, 7):
        fight = new_fight(MEG, f"add Orc hp=9 init={initiative}", "start")
        told = heard(fight, "ann delay orc")
        seen.append((told, Session(fight, "ann").do("show").data))
    assert seen[0] == seen[1]
    assert Session(fight, "ann").state.order == ("orc", "meg")


def test_a_player_sees_her_initiative_while_it_is_her_own(new_fight):
    fight = new_fight(MEG, "add Orc hp=9 init=3", "set Meg init=17", "start")

    def seen():
        return Session(fight, "ann").state.combatants["meg"].initiative

    assert seen() == 17
    fight.do("move Meg after Orc")
    assert seen() is None
    fight.do("set Meg init=2")
    assert seen() == 2
