"""Effects that end on a save or with concentration, and bonuses that are dice."""

import json
import re

import pytest

from tests.support.facts import about
from tests.support.importing import imported
from tracker.core.errors import Refusal
from tracker.fight import Fight, Session
from tracker.fight.players.filter import PlayerFilter
from tracker.files.sheet_writing import sheets_toml

CAST = (
    "add Ada hp=30 init=18 side=party player=ann",
    "add Bo hp=30 init=15 side=party",
    "add Ogre hp=30 init=10 ac=15",
    "weapon Ada,Ogre club damage=1d6",
    "start",
)


@pytest.fixture(params=["umerica", "plain"])
def fight(request, new_fight):
    return new_fight(*CAST, system=request.param)


@pytest.fixture
def webbed(fight):
    kind = "fort" if fight.system.name == "umerica" else "con"
    return f"webbed save={kind} dc=12"


def held(fight):
    everyone = fight.state.in_order()
    return {x.label: [y.name for y in x.conditions] for x in everyone if x.conditions}


def seen(fight):
    players = PlayerFilter(fight.system, fight.timeline)
    return players.view("").model_dump_json() + json.dumps(players.state_json())


def test_a_skipped_turn_ends_with_a_save_too(fight, webbed):
    fight.do(f"effect Bo {webbed} skip")
    entry = fight.do("next save=11").entry
    assert (fight.state.active, held(fight)) == ("ogre", {"bo": ["webbed"]})
    fight.do(f"amend {entry} bo.save=12")
    assert (fight.state.active, held(fight)) == ("ogre", {})


def test_rounds_pass_until_someone_saves(fight, webbed):
    fight.do(f"effect all {webbed} skip")
    fight.do("next save=1 save#2=1 bo.save#2=20 ada.save#3=1")
    assert (fight.state.round, fight.state.active) == (3, "bo")


def test_a_delay_does_not_end_the_turn(fight, webbed):
    fight.do(f"effect Ada {webbed}")
    fight.do("delay save=20")
    assert held(fight) == {"ada": ["webbed"]}


def test_a_next_from_before_the_effect_can_be_corrected(fight, webbed):
    entry = fight.do("next").entry
    fight.do(f"insert {entry} effect Ada {webbed} reroll")
    fight.do(f"amend {entry} ada.save=20")
    assert (fight.state.active, held(fight)) == ("bo", {})


def test_a_player_is_asked_for_their_save_by_the_effects_name(fight, webbed):
    fight.do(f"effect Ada {webbed}")
    ann = Session(fight, "ann")
    assert ann.begin("next").ask.what.endswith("save to end webbed")
    ann.answer("12")
    assert held(fight) == {}


def test_a_save_against_a_hidden_effect_asks_nobody_and_tells_nothing(fight, webbed):
    fight.do(f"effect Ada {webbed} hidden")
    Session(fight, "ann").begin("next")
    assert fight.state.active == "bo"
    assert not re.search("makes|fails|webbed", seen(fight))
    assert " save" in " ".join(fight.do("history 1").text)


@pytest.mark.parametrize("command, key", [("attack Ada Ogre", "hit"), ("next", "hurt")])
def test_a_question_shows_no_roll_for_a_hidden_effect(fight, webbed, command, key):
    fight.do(f"effect Ada {webbed} attack=1d4 hidden")
    fight.do("effect Bo acid hurt=1d4")
    fight.do("set Bo player=ann")
    question = Session(fight, "ann").begin(command)
    assert (question.ask.key, question.answered) == (key, ())


@pytest.mark.parametrize(
    "keys, why", [("dc=12", "give save="), ("save=will", "needs a DC")]
)
def test_half_a_save_is_refused(fight, keys, why):
    with pytest.raises(Refusal, match=why):
        fight.do(f"effect Ada webbed {keys}")


def test_a_save_with_no_number_to_reach_does_not_stop_the_turn(new_fight):
    sheet_saves = ("rule saves=sheet", "effect Ada webbed save=breath")
    fight = new_fight(*CAST, *sheet_saves, system="plain")
    assert "Ada cannot save against webbed" in " ".join(fight.do("next").text)
    assert fight.state.active == "bo"


@pytest.mark.parametrize(
    "command",
    ["damage Ada 30", "set Ada hp=0", "remove Ada", "clear Ada concentrating"],
)
def test_the_effects_end_when_their_holder_lets_go(fight, command):
    fight.do("effect Bo,Ogre slowed skip concentration=Ada")
    fight.do(command)
    assert held(fight) == {}
    assert fight.state.active == ("bo" if "remove" in command else "ada")
    fight.do("undo")
    assert len(held(fight)) == 3


def test_the_label_ends_with_the_last_effect(fight):
    fight.do("effect Bo,Ogre slowed attack=-2 concentration=Ada")
    fight.do("clear Bo slowed")
    assert held(fight) == {"ada": ["concentrating"], "ogre": ["slowed"]}
    fight.do("effect Ogre slowed attack=-2 concentration=Bo")
    assert held(fight) == {"bo": ["concentrating"], "ogre": ["slowed"]}


def test_the_next_blow_of_a_volley_meets_no_effect_of_the_fallen(fight):
    fight.do("set Ada hp=1")
    fight.do("effect Bo ward takes=none concentration=Ada")
    fight.do("attack Ogre Ada,Bo hit=19 hit#2=19 dmg=3 dmg#2=3")
    assert about(fight, "Bo")["hp"] == 27


def test_the_gm_alone_is_reminded_of_a_wound(fight):
    fight.do("effect Ogre slowed attack=-2 concentration=Ada")
    assert "Ada is hurt while concentrating" in " ".join(fight.do("damage Ada 3").text)
    assert "hurt while" not in seen(fight)
    assert "concentrating" not in " ".join(fight.do("damage Bo 3").text)


def test_concentration_holds_in_a_game_without_saves(new_fight):
    effect = "effect Bo slowed shift=-1 concentration=Ada"
    fight = new_fight("add Ada", "add Bo", effect, system="five-by-five")
    fight.do("damage Ada 99")
    assert held(fight) == {}
    with pytest.raises(Refusal, match='no effect key "save"'):
        fight.do("effect Bo webbed save=fort dc=12")


def test_a_hidden_holder_or_effect_gives_nothing_away(fight):
    fight.do("add Lurker hp=5 init=1 hidden")
    fight.do("effect Ada hexed attack=-2 concentration=Lurker")
    fight.do("effect Bo doomed attack=-2 concentration=Ogre hidden")
    assert "lurker" not in seen(fight).lower()
    assert "concentrat" not in seen(fight)


@pytest.mark.parametrize(
    "labels, kept",
    [
        ("ada bo", {"ada": ["concentrating"], "bo": ["bless"]}),
        ("ada", {}),
        ("bo", {}),
    ],
)
def test_a_file_keeps_concentration_only_whole(fight, new_fight, labels, kept):
    fight.do("effect Bo bless attack=1d4 concentration=Ada")
    chosen = [fight.state.combatants[label] for label in labels.split()]
    text = sheets_toml(fight.system, fight.state, chosen, rules=False)
    copy = new_fight(imported(text, fight.system).command, system=fight.system.name)
    assert held(copy) == kept


def test_only_a_holder_who_comes_along_keeps_an_effect_up(fight, saves):
    fight.do("effect Ada slowed attack=-2 concentration=Ogre")
    fight.do("effect Ada bless attack=1d4 rounds=10 concentration=Bo")
    fight.do("effect Bo warded ac=1 concentration=Ada")
    path, _ = saves.create("next", None, [str(fight.path)])
    with Fight(path) as later:
        assert held(later) == {"ada": ["concentrating"], "bo": ["warded"]}


def test_dice_are_added_to_an_attack_its_damage_and_a_save(fight, webbed):
    fight.do("effect Ada bless attack=+1d4 damage=1d6 saves=-1d4")
    fight.do("attack Ada Ogre hit=12 bonus=2")
    reply = fight.do("attack Ada Ogre hit=12 bonus=3 dmg=2 dmg_bonus=5")
    assert "12+3 bless = 15" in " ".join(reply.text)
    assert about(fight, "Ogre")["hp"] == 23
    fight.do(f"effect Ada {webbed}")
    fight.do("next save=13 bonus=2")
    assert held(fight) == {"ada": ["bless", "webbed"]}


def test_the_odds_count_the_dice_on_damage(new_fight):
    blessed = ("set Ogre ac=none", "effect Ada bless damage=1d4")
    fight = new_fight(*CAST, *blessed, system="plain")
    assert fight.do("odds Ada Ogre").data["odds"]["damage"] == pytest.approx(3.5 + 2.5)


def test_the_odds_count_every_face_of_a_bonus(fight):
    fight.do("effect Ada bless attack=1d4")
    odds = fight.do("odds Ada Ogre").data["odds"]
    # Against AC 15, a bonus of 1 to 4 hits on 7 to 10 faces of the d20.
    assert (odds["hit"], odds["exact"]) == (pytest.approx(8.5 / 20), True)
