import pytest

from tracker.core.errors import Refusal
from tracker.engine.systems import load_system, system_names
from tracker.fight import Question, Session
from tracker.files.library import Library

CAST = (
    "add Ada hp=20 ac=15 init=18 side=party player=ann",
    "weapon Ada sword bonus=+4 damage=1d8+2 type=slashing",
    "add Bo hp=30 ac=14 init=12",
    "add Cy hp=6 armor=2 init=6",
    "start",
)


@pytest.fixture
def fight_after(new_fight):
    return lambda *commands: new_fight(*CAST, *commands, system="plain")


def hp(fight, label):
    return fight.state.combatants[label].sheet.hp


def told(fight, command):
    return " ".join(fight.do(command).text)


def seen_by_players(fight):
    return " ".join(Session(fight, "ann").do("history").text)


@pytest.mark.parametrize(
    ("before", "attack", "left"),
    [
        ("set Bo ac=2", "hit=1", 30),
        ("set Bo ac=40", "hit=20 dmg=1,1", 26),
        ("rule crit=none", "hit=20 dmg=8", 20),
        ("effect Bo cover", "hit=11", 30),
        ("effect Ada bless attack=2 damage=1", "hit=8 dmg=1", 26),
        ("effect Ada weak damage=-9", "hit=15 dmg=1", 30),
        ("log nothing", "mod=+1 hit=9 dmg=1", 27),
        ("log nothing", "adv dis hit=10 dmg=1", 27),
        ("log nothing", "dis hit=20,10 dmg=1", 27),
        ("log nothing", "adv hit=1,20 dmg=1,2", 25),
        ("effect Bo prone", "adv hit=2,10 dmg=1", 27),
        ("effect Ada poisoned", "hit=19,2", 30),
        ("effect Ada,Bo prone", "adv hit=10 dmg=1", 27),
        ("effect Ada dodging", "hit=10 dmg=1", 27),
        ("set Bo armor=9", "hit=15 dmg=1", 30),
    ],
)
def test_an_attack(fight_after, before, attack, left):
    assert hp(fight_after(before, f"attack Ada Bo {attack}"), "bo") == left


def test_armor_comes_before_resistance_and_that_before_temporary_hit_points(
    fight_after,
):
    fight = fight_after("set Bo armor=3 temp_hp=1", "effect Bo raging")
    fight.do("attack Ada Bo hit=15 dmg=8")
    assert hp(fight, "bo") == 30 - ((10 - 3) // 2 - 1)


@pytest.mark.parametrize(
    ("command", "left"),
    [
        ("strike Cy 5", 3),
        ("strike Cy 1", 6),
        ("strike Cy 7 half", 4),
        ("damage Cy 5", 1),
        ("save Cy 13 5 save=12", 1),
        ("save Cy 13 5 armored save=12", 3),
        ("save Cy 13 5 save=13", 6),
        ("save Cy 13 5 half mod=+2 save=11", 4),
        ("save Cy 13 5 adv save=2,13", 6),
        ("save Cy 13 5 dis save=2,13", 1),
        ("save Cy 21 5 save=20", 1),
    ],
)
def test_strikes_and_saves(fight_after, command, left):
    assert hp(fight_after(command), "cy") == left


def test_a_bonus_after_the_dc_is_not_taken_for_damage(fight_after):
    with pytest.raises(Refusal, match=r"mod=\+2"):
        fight_after("save Ada 13 +2")


def test_an_effect_gives_no_ac_to_someone_who_has_none(fight_after):
    fight = fight_after("effect Bo,Cy cover")
    shown = fight.system.sheet_json
    everyone = fight.state.combatants
    assert shown(fight.state, everyone["bo"])["ac"] == 16
    assert shown(fight.state, everyone["cy"])["ac"] is None


def test_the_log_shows_both_dice_and_what_is_left_over(fight_after):
    fight = fight_after("set Bo hp=4")
    assert told(fight, "attack Ada Bo adv hit=3,17 dmg=5") == (
        "Ada hits Bo: 17+4 = 21 (adv 3,17) vs AC 14, for 5+2 = 7 slashing. "
        "Bo takes 7 damage: 4→0 hp. Bo is out, with 3 damage left over."
    )
    assert (
        "Ada hits Bo: 17+4 = 21 (adv 3,17), for 5+2 = 7 slashing. "
        "Bo takes damage. Bo is out."
    ) in seen_by_players(fight)


def test_a_hidden_disadvantage_counts_and_asks_a_player_for_one_die(fight_after):
    fight = fight_after("effect Bo blurred against=dis hidden")
    question = Session(fight, "ann").begin("attack Ada Bo")
    assert isinstance(question, Question)
    assert (question.ask.dice.name, question.ask.what) == ("d20", "to hit")


def test_players_see_only_their_own_die_under_a_hidden_disadvantage(fight_after):
    fight = fight_after("effect Bo blurred against=dis hidden")
    assert "keeps 2 of 17,2" in told(fight, "attack Ada Bo hit=17 secret_die=2")
    assert "Ada misses Bo: 17+4 = 21." in seen_by_players(fight)


def test_a_seat_attacks_with_advantage_and_saves_only_for_its_own(fight_after):
    fight = fight_after()
    seat = Session(fight, "ann")
    seat.do("attack Ada Bo adv hit=3,17 dmg=1")
    seat.do("save Ada 12 dis mod=1 save=4,9")
    assert hp(fight, "bo") == 27
    with pytest.raises(Refusal):
        seat.do("save Bo 12")


def test_a_routine_gives_each_action_its_weapon(fight_after):
    fight = fight_after(
        "weapon Ada kick damage=1", "set Ada attacks=2", "routine Ada sword,kick"
    )
    assert "with sword" in told(fight, "attack Ada Bo hit=15 dmg=1")
    assert "with kick" in told(fight, "attack Ada Bo hit=15")
    assert hp(fight, "bo") == 26


def test_the_initiative_die_is_a_house_rule(new_fight):
    fight = new_fight("add Ada hp=4 init_mod=2", "rule init_die=d6", system="plain")
    with pytest.raises(Refusal, match="d6"):
        fight.do("start init=7")
    fight.do("start init=6")
    assert fight.state.combatants["ada"].initiative == 8


def test_setting_hit_points_to_nothing_is_a_fall(fight_after):
    assert "Bo is out." in told(fight_after(), "set Bo hp=0")


def test_every_starter_creature_can_be_recruited_and_kept_unhurt(new_fight):
    creatures = Library(load_system("plain")).search("", creatures=True)
    assert len(creatures) > 5
    for item in creatures:
        fight = new_fight(f'recruit "{item.name}"', "damage all 1", system="plain")
        (who,) = fight.state.in_order()
        assert fight.system.fresh(who.sheet)["hp"] == item.fields["hp"]


def test_it_is_offered_after_the_two_games():
    assert system_names()[:3] == ["umerica", "five-by-five", "plain"]


@pytest.mark.parametrize(
    ("name", "start"), [("DnD5e", "dnd"), ("D&D", "dnd"), ("5e", "dnd"), ("b/x", "ose")]
)
def test_another_name_for_a_game_points_to_its_start(name, start):
    with pytest.raises(Refusal, match=f"choose {start}"):
        load_system(name)
