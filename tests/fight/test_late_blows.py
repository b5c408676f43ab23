"""A blow that has been rolled lands when it is answered, whatever happens meanwhile."""

import pytest

from tracker.core.errors import Refusal
from tracker.engine.answer_book import names_several
from tracker.fight import Fight, Question, Reply, Session
from tracker.store.save import good_records

BLOW = "attack Orc Meg hit=12 dmg=5"
BITES = "attack rat Meg,Rook hit=15 dmg=4"
MEANWHILE = [
    "damage orc 99",
    "remove orc",
    "drop orc gun",
    "attack orc rook hit=2",
    "effect orc weak attack=-9 damage=-3 shift=-1",
    "effect orc held skip",
    "effect meg cover ac=9",
    "hide orc",
    "set orc name=Brute",
    "next",
    "next; next; next; next; next; next",
    "undo",
    "insert 3 say hello",
]


@pytest.fixture(params=["player=ann", ""], ids=["shared", "private"])
def fight(request, new_fight):
    """The orc is up, and has one shot left."""
    return new_fight(
        f"add Meg hp=20 init=8 side=party level=2 {request.param}",
        "wear Meg vest 2",
        "wear Meg cap 1",
        "add Rook hp=20 init=7 side=party level=2",
        "add Orc hp=9 init=19",
        "weapon Orc gun damage=1d6 ammo=1",
        "add Rat count=3 hp=5 init=3",
        "weapon rat bite damage=1d4",
        "start",
        "say begin",
    )


def hp(fight, label):
    fight.refresh()
    return fight.state.anyone(label).sheet.hp


def leave(fight, command, *answers, meanwhile=""):
    """Begins a command, pauses it, plays on, and takes it up in a new session.

    A shared attack of a group is left at its prompt, since a pause would split it.
    """
    gm = Session(fight)
    step = gm.begin(command)
    for answer in answers:
        step = gm.answer(answer)
    assert isinstance(step, Question)
    if not (step.asked_of and names_several(step.command)):
        gm.pause()
    for each in filter(None, meanwhile.split("; ")):
        gm.do(each)
        gm.refresh()
    assert gm.called_off() == ""
    gm = Session(fight)
    assert gm.resume().blank == step.blank
    return gm


def blows(fight):
    entry = fight.timeline.entry(len(fight.timeline))
    return [(fact.by, fact.who) for fact in entry.facts if fact.kind == "attack"]


@pytest.mark.parametrize("meanwhile", MEANWHILE)
def test_it_lands_and_stays_correctable(fight, meanwhile):
    landed = leave(fight, BLOW, meanwhile=meanwhile).answer("2")
    assert hp(fight, "meg") == 17
    state = fight.state
    assert fight.do("insert 2 say earlier").data["struck"] == []
    assert fight.state == state
    fight.do(f"amend {landed.entry} soak=4")
    assert hp(fight, "meg") == 19
    for command, left in [("undo", 17), ("undo", 17), ("undo", 20), ("redo", 17)]:
        fight.do(command)
        assert hp(fight, "meg") == left
    with Fight(fight.path) as again:
        assert again.state == state
        assert good_records(again.save.tree) == len(again.save.index)


def test_it_comes_off_the_hit_points_of_now(fight):
    reply = leave(fight, BLOW, meanwhile="damage meg 10; damage orc 99").answer("2")
    assert hp(fight, "meg") == 7
    assert reply.text[0].endswith("(rolled earlier)")
    assert fight.state.combatants["orc"].status == "dead"
    with pytest.raises(Refusal, match="dead"):
        fight.do(BLOW)


@pytest.mark.parametrize(
    ("meanwhile", "ammo"),
    [("", [0]), ("drop orc gun", []), ("weapon orc gun ammo=6", [5])],
)
def test_the_shot_is_spent_from_the_gun_as_it_is_now(fight, meanwhile, ammo):
    leave(fight, BLOW, meanwhile=meanwhile).answer("2")
    weapons = fight.state.combatants["orc"].sheet.weapons
    assert [each.ammo for each in weapons if each.name == "gun"] == ammo


def test_it_spends_no_action_of_a_later_round(fight):
    leave(fight, BLOW, meanwhile="; ".join(["next"] * 6)).answer("2")
    assert (fight.state.round, fight.state.active) == (2, "orc")
    assert fight.state.actions_left("orc") == 1


def test_an_armor_die_stands_though_the_armor_has_changed(fight):
    gm = leave(fight, BLOW, "1", meanwhile="wear meg plate 3")
    assert "soak 1" in gm.answer("cap").text[0]


def test_a_correction_counts_only_what_came_before_the_roll(fight):
    wound = fight.do("damage orc 1").entry
    landed = leave(fight, BLOW, meanwhile="damage orc 2").answer("2").entry
    assert fight.do(f"amend {wound + 1} amount=50").data["struck"] == []
    assert landed in fight.do(f"amend {wound} amount=50").data["struck"]


@pytest.mark.parametrize(
    "meanwhile", ["damage r1 9", "damage r2 9", "remove r1", "damage rat 9"]
)
def test_a_groups_blows_keep_their_targets(fight, meanwhile):
    gm = leave(fight, BITES.replace("dmg=4", "dmg=3"), meanwhile=meanwhile)
    gm.answer("2")
    gm.answer("2")
    for _ in range(2):
        assert blows(fight) == [("r1", "meg"), ("r2", "rook"), ("r3", "meg")]
        assert (hp(fight, "meg"), hp(fight, "rook")) == (18, 17)
        fight.do("insert 2 say earlier")


def test_a_rolled_blow_stays_on_a_target_whom_an_earlier_one_now_drops(fight):
    leave(fight, BITES, "2", meanwhile="damage meg 19").answer("2")
    assert blows(fight) == [("r1", "meg"), ("r2", "rook"), ("r3", "meg")]


def test_a_member_who_falls_before_rolling_does_not_attack(fight):
    command = "attack rat Meg,Rook r1.hit=15 r3.hit=2 dmg=4"
    reply = leave(fight, command, meanwhile="damage r2 9").answer("2")
    assert blows(fight) == [("r1", "meg"), ("r3", "meg")]
    assert "r2 fell before attacking." in reply.text


def test_a_blow_at_a_target_who_left_does_not_move_to_another(fight):
    gm = leave(fight, BITES, meanwhile="remove rook")
    gm.answer("2")
    assert "r2's blow at Rook is wasted." in gm.answer("2").text
    assert (hp(fight, "meg"), hp(fight, "rook")) == (16, 20)


def test_a_group_whose_only_rolled_blow_is_wasted_still_ends(fight):
    gm = Session(fight)
    gm.begin("attack r1,r2 Meg,Rook r1.hit=15 dmg=4")
    gm.pause()
    gm.do("remove meg,r2")
    gm.refresh()
    if gm.paused:
        gm.resume()
    assert gm.paused == []
    last = fight.timeline.entry(len(fight.timeline))
    assert [(fact.kind, fact.by) for fact in last.facts] == [("wasted", "r1")]


def test_one_who_attacks_two_still_attacks_the_one_who_is_left(fight):
    gm = Session(fight)
    gm.begin("attack Rook r1,r2 hit=2")
    gm.pause()
    for command in ("remove r1", "next"):
        gm.do(command)
        gm.resume()
        gm.pause()
    gm.resume()
    gm.answer("3")
    assert blows(fight) == [("rook", "r2")]


def test_the_gm_is_told_when_the_target_leaves(fight):
    gm = Session(fight)
    gm.begin(BLOW)
    gm.pause()
    gm.do("remove meg")
    gm.refresh()
    assert gm.called_off() == f'Called off "{BLOW}": Meg has left the fight.'
    assert Session(fight).paused == []


def test_blows_that_look_alike_all_outlast_the_session(fight):
    gm = Session(fight)
    for _ in range(2):
        gm.begin("attack r1 Meg hit=15 dmg=4")
        gm.pause()
    gm.do("attack r1 Meg hit=15 dmg=4 soak=2")
    for left in (16, 14):
        gm = Session(fight)
        gm.resume()
        gm.answer("2")
        assert hp(fight, "meg") == left
    assert Session(fight).paused == []


def test_it_lands_in_a_save_that_was_put_back_from_an_older_copy(fight):
    older = fight.path.read_bytes()
    fight.do("say later")
    leave(fight, BLOW).pause()
    fight.close()
    fight.path.write_bytes(older)
    with Fight(fight.path) as restored:
        gm = Session(restored)
        gm.resume()
        gm.answer("2")
        assert hp(restored, "meg") == 17


def test_an_attack_that_has_not_been_rolled_is_refused_to_the_dead(fight):
    gm = Session(fight)
    gm.begin("attack Orc Rook", "ask")
    gm.pause("1")
    gm.do("damage orc 99")
    with pytest.raises(Refusal, match="dead"):
        gm.resume()


@pytest.mark.parametrize("meanwhile", ["damage orc 99", "remove orc", "remove rook"])
def test_a_spell_waits_for_its_saves(fight, meanwhile):
    fight.do("set orc caster=wizard")
    fight.do("spell orc fire damage=2d6 save=reflex half")
    cast = "cast orc fire meg,rook roll=15 dice=0 dmg=8"
    gm = leave(fight, cast, meanwhile=meanwhile)
    step = gm.answer("2")
    if isinstance(step, Question):
        gm.answer("19")
    fight.do("insert 2 say earlier")
    assert hp(fight, "meg") == 12
    assert hp(fight, "rook") == (20 if meanwhile == "remove rook" else 16)


@pytest.mark.parametrize(
    "meanwhile", ["next", "damage meg 99", "remove meg", "drop meg axe", "hide rat"]
)
def test_a_seats_own_attack_lands(table, sit, meanwhile):
    ann = sit("ann")
    ann.begin("attack Meg Rat with=axe")
    ann.answer("15")
    table.do(meanwhile)
    gm = sit()
    if meanwhile == "remove meg":
        gm.incoming()
        assert isinstance(gm.answer("6"), Reply)
    else:
        assert isinstance(ann.answer("6"), Reply)
    assert hp(table, "rat") == 27
    assert table.timeline.entry(len(table.timeline)).by == "ann"


@pytest.mark.parametrize("meanwhile", ["damage ada 99", "remove ada", "set bo ac=30"])
def test_in_the_plain_game(new_fight, meanwhile):
    fight = new_fight(
        "add Ada hp=9 side=party",
        "weapon Ada sword damage=1d8",
        "add Bo hp=20 ac=12",
        system="plain",
    )
    leave(fight, "attack ada bo", "15", meanwhile=meanwhile).answer("4")
    fight.do("insert 2 say earlier")
    assert hp(fight, "bo") == 16


@pytest.mark.parametrize("meanwhile", ["damage orc 99", "remove orc"])
def test_in_five_by_five(new_fight, meanwhile):
    fight = new_fight("add Ada side=party", "add Orc", system="five-by-five")
    unhurt = fight.state.combatants["ada"].sheet.health[0]
    gm = leave(fight, "attack orc ada hit=6,1 dmg=1,2 dealt=1", meanwhile=meanwhile)
    gm.answer("no")
    fight.do("insert 2 say earlier")
    assert fight.state.combatants["ada"].sheet.health[0] == unhurt - 1
