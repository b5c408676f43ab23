import json

import pytest

from tests.support.facts import about
from tests.support.importing import imported
from tracker.core.errors import Refusal
from tracker.fight import Session
from tracker.fight.players.filter import PlayerFilter
from tracker.files.sheet_writing import sheets_toml

CAST = (
    "add Ada hp=30 init=18 side=party player=ann",
    "add Bo hp=30 init=15 side=party",
    "add Ogre hp=30 init=10",
)
KINDS = {"umerica": "reflex", "plain": "dex"}


@pytest.fixture(params=KINDS)
def boss(request, new_fight):
    """Makes a fight in which the Ogre is up, and has a breath with these `keys`."""

    def make(keys="recharge=5-6"):
        save = f"save={KINDS[request.param]} dc=13"
        power = f"power Ogre breath damage=4d6 type=fire {save} half {keys}"
        return new_fight(*CAST, power, "start", "next", "next", system=request.param)

    return make


def power(fight, who="Ogre"):
    return about(fight, who)["powers"][0]


def to_the_ogres_turn(fight, answers=""):
    fight.do("next")
    fight.do("next")
    return fight.do(f"next {answers}")


def test_the_damage_is_rolled_once_and_each_target_saves(boss):
    fight = boss("fail=singed")
    fight.do("effect Bo ward takes=half from=fire")
    fight.do("use Ogre breath party dmg=13 ada.save=13 bo.save=12")
    assert [about(fight, name)["hp"] for name in ("Ada", "Bo")] == [24, 24]
    held = [[x.name for x in who.conditions] for who in fight.state.in_order()]
    assert held == [[], ["ward", "singed"], []]
    assert fight.state.actions_left("ogre") == 0
    facts = fight.timeline.entry(len(fight.timeline)).facts
    assert {fact.by for fact in facts if fact.kind == "damage"} == {"ogre"}


def test_a_spent_power_is_refused_until_it_recharges(boss):
    fight = boss()
    fight.do("use Ogre breath Ada dmg=4")
    with pytest.raises(Refusal, match="spent until a d6 shows 5"):
        fight.do("use Ogre breath Ada")
    entry = to_the_ogres_turn(fight, "recharge=4").entry
    assert not power(fight)["ready"]
    fight.do(f"amend {entry} recharge=5")
    assert power(fight)["ready"]


def test_a_delay_gives_no_second_roll_to_recharge(boss):
    fight = boss()
    fight.do("add Cy hp=9 init=1")
    fight.do("use Ogre breath Ada dmg=4")
    fight.do("next")
    to_the_ogres_turn(fight, "recharge=1")
    fight.do("delay")
    fight.do("next recharge=6")
    assert (fight.state.active, power(fight)["ready"]) == ("ogre", False)


def test_a_group_recharges_as_its_first_member_comes_up(new_fight):
    fight = new_fight(
        CAST[0],
        "add Mutant count=2 hp=9 init=9",
        "power Mutant spit damage=1 recharge=6 spent",
        "start",
        "next m1.recharge=5 m2.recharge=6",
    )
    assert [power(fight, label)["ready"] for label in ("m1", "m2")] == [False, True]


def test_uses_come_back_on_a_rest_and_not_on_a_roll(boss):
    fight = boss("uses=2 recharge=5")
    for ready_again in (True, False):
        fight.do("use Ogre breath Ada dmg=4")
        to_the_ogres_turn(fight, "recharge=6")
        assert power(fight)["ready"] is ready_again
    with pytest.raises(Refusal, match="until a rest"):
        fight.do("use Ogre breath Ada")
    fight.do("rest Ogre")
    assert (power(fight)["ready"], power(fight)["used"]) == (True, 0)


def test_targets_is_a_number_for_the_simulator_and_no_limit(boss):
    fight = boss("targets=3")
    assert power(fight)["targets"] == 3
    fight.do("amend 4 targets=1")
    assert power(fight)["targets"] == 1
    fight.do("use Ogre breath party dmg=4 save=1")
    assert about(fight, "Bo")["hp"] == 26


def test_a_spell_has_targets_too(new_fight):
    fight = new_fight(*CAST, "spell targets=Ada blaze damage=3d6 targets=4")
    assert about(fight, "Ada")["spells"][0]["targets"] == 4


@pytest.mark.parametrize(
    "command, why",
    [
        ("power Ogre gaze dc=12", "give gaze save="),
        ("power Ogre gaze save=will", "needs a DC"),
        ("power Ogre gaze recharge=7", "1 to 6"),
        ("power Ogre gaze targets=0", "past the limit"),
        ("power Ogre gaze uses=1 spent", "give recharge="),
        ("power Ogre gaze remove", "has no gaze"),
        ("use Ogre breath", "name the targets"),
        ("use Ada breath Ogre", "breath"),
    ],
)
def test_refusals_name_the_cause(boss, command, why):
    with pytest.raises(Refusal, match=why):
        boss().do(command)


def test_a_plain_power_takes_an_old_school_save_and_no_mistyped_one(new_fight):
    flame = ("set Ada saves=breath15", "power Ogre flame damage=8 save=breath half")
    fight = new_fight(*CAST, *flame, "use Ogre flame Ada save=15", system="plain")
    assert about(fight, "Ada")["hp"] == 26
    fight.do("power Ogre flame save=dexx dc=13")
    with pytest.raises(Refusal, match="did you mean dex"):
        fight.do("use Ogre flame Ada")


def test_a_game_without_saves_has_no_powers(new_fight):
    fight = new_fight("add Ada", system="five-by-five")
    with pytest.raises(Refusal, match='no command "power"'):
        fight.do("power Ada breath")


def test_a_power_is_written_as_it_stands_and_kept_fresh(boss, new_fight):
    fight = boss("recharge=5 uses=2 targets=2 fail=singed")
    fight.do("use Ogre breath Ada dmg=4")
    ogre = [fight.state.combatants["ogre"]]
    text = sheets_toml(fight.system, fight.state, ogre, rules=False)
    copy = new_fight(imported(text, fight.system).command, system=fight.system.name)
    assert power(copy) == power(fight)
    fight.do("keep Ogre")
    fresh = new_fight("recruit Ogre", system=fight.system.name)
    assert power(fresh) == power(fight) | {"used": 0, "spent": False, "ready": True}
    fight.do("keep Ogre breath")
    fight.do("equip Bo breath")
    assert power(fight, "Bo") == power(fresh)


def test_a_foes_power_is_secret_and_a_player_rolls_their_own_save(boss):
    fight = boss("")
    fight.do("power Ogre breath dc=777 recharge=5")
    gm, ann = Session(fight), Session(fight, "ann")
    gm.begin("use Ogre breath Ada dmg=4")
    ann.refresh()
    question = ann.incoming()
    assert (question.ask.key, question.ask.goal) == ("save", "")
    ann.answer("9")
    to_the_ogres_turn(fight, "recharge=6")
    players = PlayerFilter(fight.system, fight.timeline)
    seen = players.view("").model_dump_json() + json.dumps(players.state_json())
    assert "uses a power" in seen
    assert not [word for word in ("breath", "777", "recharge", "4d6") if word in seen]


def test_a_breath_still_lands_when_its_save_is_answered_late(boss):
    fight = boss()
    gm, ann = Session(fight), Session(fight, "ann")
    gm.begin("use Ogre breath Ada dmg=8")
    gm.pause()
    fight.do("next")
    fight.do("damage Ada 1")
    ann.refresh()
    ann.incoming()
    ann.answer("2")
    assert (about(fight, "Ada")["hp"], power(fight)["ready"]) == (21, False)


def test_a_seat_uses_only_its_own_power_on_its_own_turn(boss):
    fight = boss()
    fight.do("power Ada flare damage=2d6")
    ann = Session(fight, "ann")
    for command, why in [
        ("use Ogre breath Ada", "not yours"),
        ("use Ada flare Ogre", "not Ada's turn"),
        ("power Ada flare damage=9d6", "only the GM"),
    ]:
        with pytest.raises(Refusal, match=why):
            ann.do(command)
    fight.do("next")
    ann.refresh()
    ann.do("use Ada flare Ogre dmg=7")
    assert about(fight, "Ogre")["hp"] == 23
    with pytest.raises(Refusal, match="no action left"):
        ann.do("use Ada flare Ogre")


@pytest.mark.parametrize("system, name", [("umerica", "Exhaust"), ("plain", "Ember")])
def test_the_starter_set_has_a_creature_with_a_power(new_fight, system, name):
    fight = new_fight(CAST[0], f"recruit {name}", system=system)
    label = name.lower()
    fight.do(f'use {label} "{power(fight, label)["name"]}" Ada save=1')
    assert about(fight, "Ada")["hp"] < 30
