import pytest

from tests.support.facts import about, order, said
from tracker.core.errors import Refusal
from tracker.engine.answers import resolve
from tracker.fight import Session

PAIR = (
    "add Orc hp=10 init=15",
    "add Meg hp=20 init=10 side=party",
    "wear Meg vest 3",
    "start",
)


def test_a_missing_roll_names_its_entry_unless_reroll_is_given(new_fight):
    fight = new_fight(*PAIR, "attack Orc Meg hit=3")
    with pytest.raises(
        Refusal, match=r"entry 5 now needs dmg rolled on d3: add 5\.dmg=N, or reroll"
    ):
        fight.do("amend 5 hit=15")
    assert "hits" in said(fight.do("amend 5 hit=15 reroll"))


def test_a_roll_that_became_unneeded_is_kept_for_the_next_correction(new_fight):
    fight = new_fight(*PAIR, "attack Orc Meg hit=15")
    hp = about(fight, "Meg")["hp"]
    fight.do("amend 5 hit=2")
    fight.do("amend 5 hit=16")
    assert about(fight, "Meg")["hp"] == hp


def test_a_choice_that_is_no_longer_legal_takes_the_default(new_fight):
    fight = new_fight(
        *PAIR, "wear Meg pad 0", "wear Meg lid shield", "corrode Meg lose=lid", "void 6"
    )
    assert [(p["name"], p["destroyed"]) for p in about(fight, "Meg")["pieces"]] == [
        ("vest", False),
        ("pad", True),
    ]


def test_arguments_can_be_amended_too(new_fight):
    fight = new_fight(*PAIR, "damage Meg 4", "amend 5 target=Orc amount=3")
    assert (about(fight, "Meg")["hp"], about(fight, "Orc")["hp"]) == (20, 7)


def test_a_survivor_is_reported_as_having_missed_turns(new_fight):
    fight = new_fight(*PAIR, "next", "damage Orc 10", "next")
    assert "Orc misses a turn" in said(fight.do("void 6"))
    assert (fight.state.round, fight.state.active) == (2, "meg")
    fight.do("next")
    assert (fight.state.round, fight.state.active) == (3, "orc")


def test_amending_initiative_decides_the_first_turn_only_while_no_other_has_come(
    new_fight,
):
    adds = (
        "add A hp=1",
        "add B hp=1",
        "add C hp=1",
        "start a.init=15 b.init=10 c.init=1",
    )
    assert new_fight(*adds, "amend 4 c.init=20").state.active == "c"
    fight = new_fight(*adds, "next", "amend 4 c.init=20")
    assert (order(fight), fight.state.active) == (["c", "a", "b"], "b")


def test_labels_stay_on_their_miniatures(new_fight):
    fight = new_fight(
        "add Rat count=2 hp=3", "add Rat count=2 hp=3", "damage r3 1", "void 1"
    )
    assert (order(fight), about(fight, "r3")["hp"]) == (["r3", "r4"], 2)
    fight.do("insert 2 add Rat count=2 hp=3")
    assert len(set(order(fight)) - {"r1", "r2"}) == 4


def test_a_void_entry_stays_void_and_in_the_log(new_fight):
    fight = new_fight(*PAIR, "damage Meg 4", "void 5", "insert 5 heal Meg 1")
    assert about(fight, "Meg")["hp"] == 20
    assert [(e.number, e.mark) for e in map(fight.timeline.entry, (5, 6))] == [
        (6, "inserted"),
        (5, "void"),
    ]
    with pytest.raises(Refusal, match="void"):
        fight.do("amend 5 amount=1")


def test_an_impossible_later_answer_refuses_the_whole_correction(new_fight):
    fight = new_fight(*PAIR, "strike Meg 5 soak=3", "strike Meg 5 soak=4")
    before = fight.path.read_bytes()
    with pytest.raises(Refusal, match="entry 6: soak=5 cannot be rolled on a d4"):
        fight.do("amend 5 soak=1 6.soak=5")
    assert fight.path.read_bytes() == before


def test_each_soak_of_a_group_attack_stays_with_its_blow(new_fight):
    fight = new_fight(
        *PAIR,
        "add Rat count=2 hp=1",
        "attack Rat Meg hit=15 dmg=3 meg.soak=3 meg.soak#2=2",
    )
    assert about(fight, "Meg")["hp"] == 19
    fight.do("amend 6 r1.hit=2")
    assert about(fight, "Meg")["hp"] == 19


def test_a_failed_defense_can_be_taken_back_in_five_by_five(new_fight):
    fight = new_fight(
        "add Ann attack=Ad",
        "add Bob defend=Ap",
        "attack Ann Bob hit=1,2 dmg=1,2",
        system="five-by-five",
    )
    fight.do("amend 3 defend=1,2")
    assert (about(fight, "Bob")["wounds"], about(fight, "Bob")["can_act"]) == (0, False)


def test_striking_whoever_went_first_leaves_the_fight_started(new_fight):
    adds = ("add Ann hp=9 init=20", "add Bob hp=9 init=10", "add Cy hp=9 init=5")
    fight = new_fight(*adds, "start", *["next"] * 4, "void 1")
    assert (fight.state.round, fight.state.active) == (2, "bob")
    fight = new_fight(*adds, "start", "remove Ann", "void 2")
    assert (order(fight), fight.state.active) == (["cy"], "cy")


@pytest.mark.parametrize(
    ("count", "labels"), [(4, ["m1", "m2", "m3", "m4"]), (2, ["m1", "m2"])]
)
def test_an_amended_count_keeps_the_labels(new_fight, count, labels):
    fight = new_fight(
        "add Mutant count=3 hp=9", "damage m2 3", f"amend 1 count={count}"
    )
    assert (order(fight), about(fight, "m2")["hp"]) == (labels, 6)


def test_each_blow_of_a_group_attack_keeps_its_target_and_soak(new_fight):
    adds = (
        "add Rat count=3 hp=1",
        "add Meg hp=20 side=party armor=d6",
        "add Bob hp=20 side=party",
    )
    fight = new_fight(
        *adds,
        "attack Rat Meg,Bob hit=15 dmg=3 meg.soak=6 meg.soak#2=2",
        "insert 4 damage r1 1",
    )
    assert (about(fight, "Meg")["hp"], about(fight, "Bob")["hp"]) == (19, 17)


def test_an_entry_holds_for_the_targets_that_are_left(new_fight):
    fight = new_fight("add Rat count=3 hp=5", "damage r1 1", "damage Rat 3")
    assert "Left out: r1 is already dead" in said(fight.do("amend 2 amount=5"))
    assert [about(fight, label)["hp"] for label in order(fight)] == [0, 2, 2]
    fight.do("amend 2 amount=1")
    assert about(fight, "r1")["hp"] == 1


def test_amending_an_entry_about_someone_absent_is_refused(new_fight):
    fight = new_fight(
        "add Ann hp=9",
        "add Bob hp=9",
        "weapon Ann pipe",
        "attack Ann Bob hit=2",
        "void 1",
    )
    with pytest.raises(Refusal, match="not in the fight"):
        fight.do("amend 4 with=pipe")


def test_burn_takes_answers_for_later_entries_and_can_name_its_entry(new_fight):
    adds = (
        "add Meg hp=9 luck=10 side=party",
        "add Orc hp=30 armor=d4",
        "add Bob hp=5 side=party",
    )
    fight = new_fight(
        *adds, "attack Meg Orc hit=9", "attack Bob Orc hit=15 dmg=3 soak=2"
    )
    fight.do("burn entry=4 dmg=2 soak=1 5.soak=3")
    assert (about(fight, "Meg")["luck"], about(fight, "Orc")["hp"]) == (9, 29)


def test_a_wish_to_defend_is_not_a_licence_to_roll_in_a_correction(new_fight):
    fight = new_fight(
        "add A attack=Le",
        "add B",
        "attack A B hit=1,1 defend=yes dmg=5,5",
        system="five-by-five",
    )
    with pytest.raises(Refusal, match="now needs defend"):
        fight.do("amend 3 hit=1,2")


def test_an_inserted_note_keeps_all_its_words(new_fight):
    assert "reroll the dice" in said(
        new_fight("log one").do("insert 1 log reroll the dice")
    )


def worn(fight):
    return {
        p["name"]: p["rating"] for p in about(fight, "Meg")["pieces"] if p["rating"]
    }


def test_a_forced_loss_is_chosen_afresh_once_there_is_a_choice(new_fight):
    fight = new_fight(*PAIR, "strike Meg 3 soak=1")
    assert worn(fight) == {"vest": 2}
    fight.do("insert 5 wear Meg pad ablative")
    assert worn(fight) == {"vest": 3}


def test_the_screen_asks_about_a_loss_that_was_forced(new_fight):
    fight = new_fight(*PAIR, "strike Meg 3 soak=1")
    question = Session(fight).begin("insert 5 wear Meg lid shield")
    assert list(question.ask.options) == ["vest", "lid"]


def test_a_loss_that_was_chosen_stands(new_fight):
    fight = new_fight(*PAIR, "wear Meg lid shield", "strike Meg 3 soak=1")
    fight.do("insert 6 wear Meg pad ablative")
    assert worn(fight) == {"vest": 2}


def test_a_defense_that_nobody_was_asked_about_is_rolled_once_it_is_free(new_fight):
    fight = new_fight(
        "add A attack=Le",
        "add B",
        "attack A B hit=1,2 dmg=5,5",
        system="five-by-five",
    )
    with pytest.raises(Refusal, match="entry 3 now needs defend"):
        fight.do("insert 3 set B style=sword-and-board")


def test_finding_the_targets_that_are_left_takes_few_trials(new_fight, monkeypatch):
    fight = new_fight("add Rat count=200 hp=5", "damage r7 1", "damage Rat 1")
    trials = []

    def counted(*arguments):
        trials.append(arguments)
        return resolve(*arguments)

    monkeypatch.setattr("tracker.engine.corrections.resolve", counted)
    assert "Left out: r7" in said(fight.do("amend 2 amount=5"))
    assert len(trials) < 25


@pytest.mark.parametrize(("healed", "revisited"), [(9, 4), (0, 13)])
def test_a_correction_stops_once_the_fight_is_as_it_was(
    new_fight, monkeypatch, healed, revisited
):
    monkeypatch.setattr("tracker.engine.corrections._ENTRIES_BEFORE_LOOKING", 3)
    later = [*["log on"] * 10, "damage Orc 1"]
    fight = new_fight("add Orc hp=9", "damage Orc 1", f"heal Orc {healed}", *later)
    reply = fight.do("amend 2 amount=3")
    assert len(reply.revisions) == revisited
    assert len(fight.timeline) == 14
    assert reply.state == fight.state
    assert about(fight, "Orc")["hp"] == (8 if healed else 5)


RATS = (
    "add Meg hp=3 level=2 side=party",
    "add Rook hp=20 side=party",
    "add Rat count=3 hp=5",
)


def hit_points(fight):
    return about(fight, "Meg")["hp"], about(fight, "Rook")["hp"]


def test_blows_that_found_no_target_are_asked_for_once_they_do(new_fight):
    fight = new_fight(*RATS, "attack rat Meg r1.hit=15 r1.dmg=3")
    with pytest.raises(Refusal, match=r"add 4\.r2\.hit=N, or reroll"):
        fight.do("amend 4 r1.hit=2")
    fight.do("amend 4 r1.hit=2 r2.hit=3 r3.hit=15 r3.dmg=1")
    assert hit_points(fight) == (2, 20)


def test_a_later_group_attack_moves_on_from_a_target_that_now_falls(new_fight):
    fight = new_fight(*RATS, "attack rat Meg,Rook hit=15 dmg=1")
    fight.do("insert 4 damage Meg 2")
    assert hit_points(fight) == (0, 18)
    fight.do("void 5")
    assert hit_points(fight) == (1, 19)


def test_a_group_attack_goes_on_without_a_target_that_never_came(new_fight):
    fight = new_fight(*RATS, "attack rat Meg,Rook hit=15 dmg=1", "void 1")
    assert about(fight, "Rook")["hp"] == 17


def test_dice_given_for_a_whole_group_answer_for_its_lost_blows(new_fight):
    fight = new_fight(*RATS, "attack rat Meg hit=15 dmg=3", "amend 4 r1.hit=2")
    assert hit_points(fight) == (0, 20)
    fight.do("amend 4 r2.dmg=1 r3.dmg=1")
    assert hit_points(fight) == (1, 20)


def test_a_groups_die_does_not_stand_in_for_a_roll_on_another_die(new_fight):
    fight = new_fight(*RATS, "attack rat Rook hit=15 dmg=3")
    with pytest.raises(Refusal, match="entry 4 now needs dmg rolled on d8"):
        fight.do("insert 4 weapon r2 fang damage=1d8")


def test_the_reply_names_every_choice_that_became_illegal(new_fight):
    shields = [f"wear Meg {name} ablative" for name in ("lid", "pan", "pot", "tin")]
    losses = [f"corrode Meg lose={name}" for name in ("lid", "pan", "pot", "tin")]
    fight = new_fight(*PAIR, *shields, *losses)
    told = said(fight.do("insert 9 corrode Meg lose=tin"))
    assert "Entry 12: meg.lose=tin is no longer possible, and becomes vest." in told
    assert told.count("no longer possible") == 1


def test_the_reply_names_points_that_can_no_longer_be_spent(new_fight):
    fight = new_fight(*RATS, "set Meg luck=9", "attack Meg r1 hit=5 luck=5 dmg=1")
    told = said(fight.do("amend 4 luck=2"))
    assert "Entry 5: meg.luck=5 is no longer possible, and is left out." in told


def test_luck_that_a_group_spent_is_not_called_unspent(new_fight):
    fight = new_fight(*RATS, "set party luck=9")
    reply = fight.do("attack party r1 hit=8 luck=2 dmg=1")
    assert about(fight, "Rook")["luck"] < 9
    assert "was spent" not in said(reply)


def test_an_initiative_amended_to_another_ones_roll_picks_the_first_turn_again(
    new_fight,
):
    fight = new_fight("add Meg hp=5", "add Zed hp=5", "add Orc hp=5")
    start = fight.do("start meg.init=20 zed.init=5 orc.init=12").entry
    fight.do(f"amend {start} meg.init=5")
    assert fight.state.active == "orc"
