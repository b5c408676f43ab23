"""A group's attack that is left to the players, and answered in any order."""

from contextlib import suppress

import pytest

from tests.support.keys import Keys
from tests.support.seats import Table
from tracker.core.errors import Refusal
from tracker.fight import Fight, Session
from tracker.fight.drafts import SharedDrafts
from tracker.fight.line_session import reply_to
from tracker.hosting.web.seat import PageSeat, Tap
from tracker.reports.post import post_of

MOB = "attack Mutant Meg,Rook hit=19 m1.dmg=3 m2.dmg=4 m3.dmg=2"


@pytest.fixture
def table(new_fight):
    """The mutants are up. MOB sends m1 and m3 at Meg, and m2 at Rook."""
    return new_fight(
        "add Meg hp=12 init=8 side=party player=ann",
        "wear Meg vest 2",
        "wear Meg helmet 1",
        "add Rook hp=12 init=5 side=party player=kim",
        "wear Rook coat 2",
        "add Mutant count=3 hp=7 init=19",
        "weapon Mutant claw damage=1d6",
        "start",
    )


def blows(fight):
    fight.refresh()
    entries = map(fight.timeline.entry, range(1, len(fight.timeline) + 1))
    attacks = [each.command.args for each in entries if each.command.verb == "attack"]
    return [" ".join(args["attackers"] + args["targets"]) for args in attacks]


def hp(fight, who):
    fight.refresh()
    return fight.state.combatants[who].sheet.hp


def asked(fight):
    fight.refresh()
    return [(each.player, each.who, each.key) for each in post_of(fight).questions]


def leave(gm, attack=MOB):
    gm.begin(attack)
    gm.pause()


def test_blows_land_apart_in_any_order_but_in_order_on_one_target(table, sit):
    gm = sit()
    leave(gm)
    assert (gm.waiting_for, gm.incoming(), len(gm.paused)) == ("ann, kim", None, 2)
    gm.do("next group")
    gm.do("damage m3 9")
    reply_to(sit("kim"), "answer 2")
    ann = sit("ann")
    assert ann.incoming().attacker == "m1"
    ann.answer("2")
    assert ann.incoming().attacker == "m3"
    ann.answer("2")
    assert blows(table) == ["m2 rook", "m1 meg", "m3 meg"]
    assert (hp(table, "meg"), hp(table, "rook"), table.waiting_for()) == (11, 10, "")
    assert ann.called_off() == ""


def test_an_attack_answered_on_the_spot_is_one_entry(table, sit):
    gm = sit()
    gm.begin(MOB)
    for face in "222":
        gm.answer(face)
    assert blows(table) == ["m1 m2 m3 meg rook"]


def test_blows_answered_before_the_rest_is_left_keep_their_answers(table, sit):
    gm = sit()
    gm.begin(MOB)
    gm.answer("2")
    gm.answer("3")
    gm.answer("1")
    gm.pause()
    assert (hp(table, "meg"), hp(table, "rook")) == (11, 11)
    assert asked(table) == [("ann", "meg", "lose")]


def test_a_miss_is_logged_at_once(table, sit):
    reply = reply_to(sit(), f"{MOB} m3.hit=2", ask=True)
    assert reply.as_json()["waiting_for"] == "ann, kim"
    assert "misses Meg" in reply.text[0]
    assert blows(table) == ["m3 meg"]


def test_a_hit_that_asks_nothing_waits_its_turn(table, sit):
    gm = sit()
    reply_to(gm, f"{MOB.replace('m3.dmg=2', 'm3.dmg=6')} meg.soak#2=2", ask=True)
    assert blows(table) == []
    reply_to(gm, "answer 3 for=meg")
    assert (blows(table), hp(table, "meg")) == (["m1 meg", "m3 meg"], 8)


def test_blows_at_someone_who_has_died_are_wasted(table, sit):
    gm = sit()
    reply_to(gm, MOB, ask=True)
    told = reply_to(gm, "remove Meg").text
    assert [row for row in told if "wasted" in row] == [
        "m1's blow at Meg is wasted.",
        "m3's blow at Meg is wasted.",
    ]
    assert asked(table) == [("kim", "rook", "soak")]


def test_the_post_ends_with_the_questions(table, sit):
    reply_to(sit(), MOB, ask=True)
    meg, rook = ("ann", "meg", "soak"), ("kim", "rook", "soak")
    assert asked(table) == [meg, meg, rook]
    (post,) = post_of(table).parts("text")
    anns, kims = post.split("Waiting for ann\n")[1].split("Waiting for kim\n")
    assert "m1 hits Meg. Meg rolls the Armor Die, d5, vs 3 damage. On a 1" in anns
    assert "helmet (" in anns
    assert "coat" in kims
    assert "19" not in post


@pytest.mark.parametrize(
    ("values", "left", "pieces"),
    [("1 helmet 2", 10, 1), ("2 helmet 2 vest", 11, 2), ("3 2", 12, 2)],
)
def test_one_answer_holds_several_values(table, sit, values, left, pieces):
    reply_to(sit(), MOB, ask=True)
    reply_to(sit(), f"answer {values} for=ann")
    assert (hp(table, "meg"), asked(table)) == (left, [("kim", "rook", "soak")])
    worn = table.state.combatants["meg"].sheet.pieces
    assert sum(not piece.destroyed for piece in worn) == pieces


@pytest.mark.parametrize(
    ("player", "text", "why"),
    [
        (None, "answer 2", "say whose"),
        (None, "answer 9 for=meg", "cannot be rolled"),
        (None, "answer 2 for=m1", "nothing is being asked of m1"),
        ("ann", "answer 2 for=rook", "nothing is being asked of rook"),
    ],
)
def test_a_bad_answer_changes_nothing(table, sit, player, text, why):
    reply_to(sit(), MOB, ask=True)
    with pytest.raises(Refusal, match=why):
        reply_to(sit(player), text)
    assert (blows(table), len(asked(table))) == ([], 3)


def test_a_blow_can_be_corrected_and_undone(table, sit):
    gm = sit()
    reply_to(gm, MOB, ask=True)
    reply_to(gm, "answer 2 for=meg")
    number = reply_to(gm, "answer 2 for=meg").entry
    table.do(f"amend {number} dmg=6 soak=3")
    assert hp(table, "meg") == 8
    table.do("undo")
    table.do("undo")
    assert (blows(table), hp(table, "meg")) == (["m1 meg"], 11)


def test_a_routine_keeps_its_weapons_and_a_critical_its_damage(table, sit):
    table.do("weapon m1 bite damage=1d12")
    table.do("set m1 act=2d20")
    table.do("routine m1 claw,bite")
    gm = sit()
    reply_to(gm, "attack m1 Meg,Rook hit=19 dmg=3 hit#2=20 dmg#2=11", ask=True)
    reply_to(gm, "answer 2 for=rook")
    assert hp(table, "rook") == 3


def test_ending_the_fight_names_what_is_open(table, sit):
    gm = sit()
    reply_to(gm, MOB, ask=True)
    last = reply_to(gm, "damage Mutant 20").text[-1]
    assert '"attack m2 rook" waits for kim' in last


@pytest.mark.parametrize("writes", range(1, 16))
def test_a_kill_at_any_write_loses_and_doubles_nothing(table, sit, monkeypatch, writes):
    gm = sit()
    gm.begin(f"{MOB} m3.hit=2")
    left = iter(range(writes - 1))

    def dying(write):
        def write_then_die(*args, **named):
            write(*args, **named)
            if next(left, None) is None:
                raise SystemExit

        return write_then_die

    with monkeypatch.context() as patch, suppress(SystemExit):
        patch.setattr(Fight, "add", dying(Fight.add))
        patch.setattr(SharedDrafts, "_write", dying(SharedDrafts._write))
        gm.pause()
        reply_to(gm, "answer 2 for=rook")
        reply_to(gm, "answer 2 for=meg")
    gm = sit()
    while gm.question_for(""):
        gm.answer("2")
    assert sorted(blows(table)) == ["m1 meg", "m2 rook", "m3 meg"]
    assert (hp(table, "meg"), hp(table, "rook"), gm.paused) == (11, 10, [])


@pytest.mark.parametrize("system", ["plain", "five-by-five"])
def test_the_party_rolls_side_by_side_in_other_games(new_fight, system):
    health = " hp=30" if system == "plain" else ""
    fight = new_fight(
        f"add Ada side=party player=ann{health}",
        f"add Bo side=party player=kim{health}",
        f"add Ogre{health}",
        system=system,
    )
    gm = Session(fight)
    assert (
        reply_to(gm, "attack Ada,Bo Ogre", ask=True).data["waiting_for"] == "ann, kim"
    )
    assert [each[:2] for each in asked(fight)] == [("ann", "ada"), ("kim", "bo")]
    while gm.question_for("kim") or gm.question_for("ann"):
        gm.answer()
    assert sorted(blows(fight)) == ["ada ogre", "bo ogre"]


def test_a_bad_second_value_is_refused_and_the_first_stands(table, sit):
    reply_to(sit(), MOB, ask=True)
    with pytest.raises(Refusal, match="1 was taken, but not boots"):
        reply_to(sit(), "answer 1 boots for=meg")
    assert asked(table)[0] == ("ann", "meg", "lose")


def test_the_gm_types_or_picks_an_answer_on_the_screen(table, saves):
    gm = Keys(saves, table.path).press(f":{MOB}", "<enter>", "<escape>")
    assert "lists all 2" in gm.footer
    gm.press("<enter>", "rook", "<enter>", "2", "<enter>")
    gm.press(":answer 1 helmet 2 for=Meg", "<enter>")
    assert blows(table) == ["m2 rook", "m1 meg", "m3 meg"]
    assert "Paused" not in gm.footer


def test_a_seat_gets_its_questions_in_turn(table, sit, saves):
    leave(sit())
    room = Table(saves, table.path)
    ann = room.seat("ann")
    room.wait()
    ann.press("2", "<enter>")
    room.wait()
    assert "vs 2 damage" in ann.text
    page = PageSeat(sit("ann"), "page")
    name = page.frame()["question"]["name"]
    page.take(Tap(do="answer", ticket="", question=name, text="2"))
    assert blows(table) == ["m1 meg", "m3 meg"]
    assert "question" not in page.frame()


def test_attacks_that_are_open_together_have_dice_of_their_own(table, sit):
    table.do("weapon m1 cannon damage=1d1000")
    gm = sit()
    for _ in range(3):
        reply_to(gm, "attack m1 Meg hit=19 with=cannon", ask=True)
    assert len({each.text for each in post_of(table).questions}) == 3


def test_a_wasted_blow_lands_if_the_death_is_voided(table, sit):
    gm = sit()
    reply_to(gm, "attack m1 Rook hit=19 dmg=3", ask=True)
    death = reply_to(gm, "damage Rook 50")
    assert death.text[-1] == "m1's blow at Rook is wasted."
    table.do(f"void {death.entry} {death.entry + 1}.soak=2")
    assert hp(table, "rook") == 11


def test_cairns_saves_are_open_side_by_side(new_fight):
    fight = new_fight(
        "add Ada hp=2 side=party player=ann",
        "add Bo hp=2 side=party player=kim",
        "count Ada str 12",
        "count Bo str 12",
        "add Wolf count=2 hp=6",
        "weapon Wolf bite damage=1d8",
        system="cairn",
    )
    gm = Session(fight)
    reply_to(gm, "attack Wolf Ada,Bo dmg=5", ask=True)
    assert asked(fight) == [("ann", "ada", "save"), ("kim", "bo", "save")]
    reply_to(gm, "answer 18 for=Bo")
    reply_to(gm, "answer 2 for=Ada")
    assert blows(fight) == ["w2 bo", "w1 ada"]
    standing = [fight.state.anyone(x).status == "ok" for x in ("ada", "bo")]
    assert standing == [True, False]


@pytest.mark.parametrize("attack", [MOB, "attack Mutant Meg,Rook"])
def test_a_group_cannot_attack_again_while_its_blows_are_open(table, sit, attack):
    gm = sit()
    leave(gm)
    with pytest.raises(Refusal, match=r"the attack by m1, m2.* m3 is still open"):
        gm.begin(attack)
    for _ in range(3):
        gm.do("next group")
    assert gm.state.round == 2
    gm.begin(MOB)


def test_a_group_cannot_attack_again_while_its_attack_is_paused(table, sit):
    gm = sit()
    gm.begin("attack Mutant Meg,Rook", "ask")
    gm.answer("19")
    gm.pause()
    with pytest.raises(Refusal, match="is still open"):
        gm.do(MOB)
    gm.discard()
    gm.do(MOB)


def test_a_seat_cannot_spend_the_action_of_its_open_blow(table, sit):
    gm = sit()
    gm.do("next group")
    gm.begin("attack Meg m1 hit=19")
    gm.pause()
    with pytest.raises(Refusal, match="has not landed yet"):
        sit("ann").do("attack Meg m2")
