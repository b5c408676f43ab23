import pytest

from tests.support.facts import about, said

TRIO = (
    "add Ann hp=9 init=20 side=party",
    "add Bob hp=9 init=10",
    "add Cy hp=9 init=5",
    "start",
)


def test_an_early_correction_is_told_in_a_few_lines(new_fight):
    fight = new_fight("add Meg hp=90 side=party", *["damage Meg 1"] * 34)
    reply = fight.do("amend 2 amount=5")
    assert reply.text == [
        "Entry 2 is now: Meg takes 5 damage: 90→85 hp.",
        "33 later entries differ: history 34 shows them.",
        "Meg: HP 56/90 → HP 52/90.",
    ]
    assert reply.data["revised"] == list(range(2, 36))
    assert reply.data["changes"][0]["differences"] == [
        {"what": "", "was": "HP 56/90", "now": "HP 52/90"}
    ]
    assert fight.do("history 34").text[0].startswith("2 (amended)")


def test_struck_entries_are_named_however_long_the_rest(new_fight):
    fight = new_fight("add Orc hp=9", "damage Orc 1", *["damage Orc 1"] * 6)
    reply = fight.do("amend 2 amount=9")
    assert "Struck as impossible: entries 3, 4, 5, 6, 7, 8." in reply.text
    assert reply.data["struck"] == [3, 4, 5, 6, 7, 8]
    assert "back: 3, 4, 5, 6, 7, 8" in said(fight.do("amend 2 amount=1"))


def test_those_who_changed_alike_share_a_line(new_fight):
    fight = new_fight("add Rat count=3 hp=9", "damage Rat 2")
    assert fight.do("void 2").text[-1] == "r1, r2, r3: HP 7/9 → HP 9/9."


def test_it_tells_more_than_health(new_fight):
    fight = new_fight("add Meg hp=9 luck=9 side=party", "set Meg luck=4")
    assert "luck 4 → 9" in said(fight.do("void 2")).lower()


@pytest.mark.parametrize(
    ("played", "correction", "told"),
    [
        (["next", "next"], "void 5", "Still to act this round, out of order: Bob."),
        (["next"], "void 5", "Turn: Bob in round 1 → Ann in round 1."),
        (["next"], "insert 5 remove Bob", "Turn: Bob in round 1 → Ann in round 1."),
        (["next"], "insert 5 damage Bob 9", "Bob is up but dead"),
        (["next"], "insert 5 add Di hp=1 init=15", "out of order: Di."),
        (["next", "next"], "insert 5 delay Bob", "out of order: Ann."),
        (["remove Ann", "next"], "void 5", "out of order: Bob."),
        (["next", "next", "next"], "void 5", "Missed a turn: Bob (1 time)."),
        (["next", "next"], "insert 5 damage Bob 9", "Had a turn too many: Bob"),
    ],
)
def test_a_turn_that_changes_hands_is_reported(new_fight, played, correction, told):
    assert told in said(new_fight(*TRIO, *played).do(correction))


def test_a_defense_added_late_costs_the_turn_that_followed_it_and_no_later_one(
    new_fight,
):
    fight = new_fight(
        "add Ann attack=Ad init=3",
        "add Bob defend=Ap init=1",
        "start",
        "attack Ann Bob hit=1,2 dmg=5,5",
        "next",
        "next",
        system="five-by-five",
    )
    assert "Had a turn too many: Bob" in said(fight.do("amend 4 defend=1,2"))
    assert about(fight, "Bob")["can_act"]
    fight.do("next")
    assert (fight.state.round, fight.state.active) == (2, "bob")


def test_a_defense_taken_back_leaves_a_missed_turn(new_fight):
    fight = new_fight(
        "add Ann attack=Ad init=3",
        "add Bob defend=Ap init=1",
        "start",
        "attack Ann Bob hit=1,2 defend=1,2 dmg=5,5",
        "next",
        system="five-by-five",
    )
    assert "Missed a turn: Bob" in said(fight.do("amend 4 defend=no"))


def test_one_who_lives_after_all_is_told_without_what_did_not_change(new_fight):
    fight = new_fight("add Orc hp=6 armor=d4", "damage Orc 6")
    assert fight.do("amend 2 amount=2").text[-1] == "Orc: HP 0/6 → HP 4/6, dead → ok."
