from dataclasses import replace

import pytest

from tests.support.facts import about, said
from tracker.core.commands import Command
from tracker.core.effects import check_seat, describe, read_preset
from tracker.core.errors import BadField, Refusal
from tracker.core.modifiers import Term, bonus, known, terms, words, worked
from tracker.core.state import Combatant, Condition, NoSheet
from tracker.core.text import plain
from tracker.engine.answer_book import Sources
from tracker.engine.answers import resolve

CAST = ("add Ada hp=20 init=18 side=party", "add Bo hp=30 init=12", "start")
ACID = {"acid": {"hurt": "2", "rounds": 3}}


def bearing(*effects):
    return Combatant(
        label="a", name="A", copy_of="", sheet=NoSheet(), conditions=effects
    )


def effect(name, hidden=False, **numbers):
    return Condition(name=name, numbers=tuple(numbers.items()), hidden=hidden)


def for_players(spans):
    return plain(span for span in spans if not span.gm)


def take_on(scene, name, **recorded):
    command = Command("effect", {"targets": ["ada"], "name": name})
    return resolve(scene, command, Sources(**recorded))


def test_different_effects_add_up_and_each_is_named():
    who = bearing(effect("bless", attack=2), effect("fear", attack=-1), effect("wet"))
    assert bonus(who, "attack") == 1
    working = worked(11, *terms(who, "attack"), 1, 0)
    assert plain(working) == "11+1+2 bless -1 fear = 13"


def test_a_key_stands_in_for_another_one_effect_at_a_time():
    who = bearing(effect("unseen", attack=2, far=0), effect("bless", attack=1))
    assert terms(who, "far", instead_of="attack") == (Term(1, "bless"),)


def test_a_key_may_take_a_word():
    who = bearing(effect("high", roll="adv"), effect("sick", roll="dis"))
    assert words(who, "roll") == {"adv", "dis"}


def test_the_players_sum_leaves_out_what_is_hidden():
    added = (1, *terms(bearing(effect("curse", hidden=True, attack=-2)), "attack"))
    assert known(*added) == 1
    assert plain(worked(11, *added)) == "11+1 = 12 -2 curse = 10"
    assert for_players(worked(11, *added)) == for_players(worked(11, 1))


def test_the_same_name_again_replaces_the_first(new_fight):
    fight = new_fight(*CAST, "effect Bo Acid hurt=1 skip", "effect Bo acid hurt=1d4")
    assert fight.state.combatants["bo"].conditions == (effect("acid", hurt="1d4"),)


def test_a_preset_is_stored_with_the_entry(new_fight):
    fight = new_fight(*CAST)
    first = take_on(replace(fight.scene(), presets=ACID), "Acid")
    edited = replace(fight.scene(), presets={"acid": {"hurt": "9"}})
    again = take_on(edited, "Acid", recorded=first.answers)
    assert again.events == first.events
    (held,) = edited.state.combatants["ada"].conditions
    assert (held.get("hurt"), held.ends) == ("2", 4)


def test_given_keys_override_a_preset(new_fight):
    scene = replace(new_fight(*CAST).scene(), presets={"doze": {"skip": True}})
    args = {"targets": ["ada"], "name": "doze", "skip": False, "mend": "1"}
    resolve(scene, Command("effect", args), Sources())
    assert scene["ada"].conditions == (effect("doze", mend="1"),)


@pytest.mark.parametrize("name", ["acdi", "aci"])
def test_a_mistyped_preset_does_not_pass_for_a_label(new_fight, name):
    with pytest.raises(Refusal, match="did you mean acid"):
        take_on(replace(new_fight(*CAST).scene(), presets=ACID), name)


def test_a_written_preset_is_checked(new_fight):
    system = new_fight().system
    written = {"Hurt": "d6", "skip": True, "takes": "HALF", "rounds": 2}
    preset = read_preset(system, written)
    assert describe(preset) == "1d6 damage a round, no actions, half damage, 2 rounds"
    for key, value in (("hrut", 1), ("hurt", "lots"), ("rounds", 0)):
        with pytest.raises(BadField) as refused:
            read_preset(system, {key: value})
        assert refused.value.field == key


def test_a_seat_replaces_its_own_effect_but_not_one_of_the_gm(new_fight):
    args = {"targets": ["ada"], "name": "acid"}
    seat = replace(new_fight(*CAST).scene(), presets=ACID, player="ann")
    take_on(seat, "acid")
    check_seat(seat, args)
    gm = replace(seat, player="")
    take_on(gm, "acid")
    with pytest.raises(Refusal, match="the GM changes that"):
        check_seat(gm, args)
    with pytest.raises(Refusal, match="no preset"):
        check_seat(gm, args | {"name": "mighty"})


def test_a_seat_neither_learns_of_a_hidden_namesake_nor_ends_it(new_fight):
    fight = new_fight(*CAST, "effect Ada acid hurt=9 hidden")
    seat = replace(fight.scene(), presets=ACID, player="ann")
    check_seat(seat, {"targets": ["ada"], "name": "acid"})
    take_on(seat, "acid")
    assert [held.hidden for held in seat["ada"].conditions] == [True, False]


def test_nothing_said_to_the_players_names_a_hidden_effect(new_fight):
    fight = new_fight(*CAST, "condition Ada cursed hidden rounds=1")
    fight.do("effect Ada cursed2 hidden hurt=1d4 skip takes=double rounds=2")
    for command in ("damage Ada 1", "next", "next", "next"):
        fight.do(command)
    entries = map(fight.timeline.entry, range(1, len(fight.timeline) + 1))
    sentences = [sentence for entry in entries for sentence in entry.sentences]
    told = " ".join(for_players(each.spans) for each in sentences if not each.gm)
    assert "Ada is passed over." in told
    assert "cursed" not in told
    assert "doubled" not in told
    assert not fight.state.combatants["ada"].conditions


@pytest.mark.parametrize(
    ("effects", "blow", "taken"),
    [
        (["takes=half"], "7", 3),
        (["takes=half", "takes=half"], "7", 3),
        (["takes=half"], "28 half", 7),
        (["takes=double", "takes=half"], "23", 22),
        (["takes=half"], "7 double", 7),
        (["takes=double"], "7 half", 6),
        (["takes=none from=fire,cold"], "7 type=cold,fire", 0),
        (["takes=none from=acid"], "7 type=cold,fire", 7),
        (["takes=double", "takes=none"], "7", 0),
        (["takes=double from=fire"], "7 type=FIRE", 14),
        (["takes=double from=fire"], "7 type=cold", 7),
        (["takes=double from=fire"], "7", 7),
        (["takes=none from=fire,cold"], "7 type=cold", 0),
        ([], "7 double", 14),
        ([], "2-8 half roll=3,4", 3),
    ],
)
def test_damage_is_scaled(new_fight, effects, blow, taken):
    given = (f"effect Bo e{index} {keys}" for index, keys in enumerate(effects))
    fight = new_fight(*CAST, *given, f"damage Bo {blow}")
    assert about(fight, "Bo")["hp"] == 30 - taken


def test_the_log_says_what_scaled_it(new_fight):
    fight = new_fight(*CAST, "effect Bo fireproof takes=half from=fire")
    assert "halved by fireproof: 7→3" in said(fight.do("damage Bo 7 type=fire"))


@pytest.mark.parametrize("keys", ["from=fire", "takes=half type=fire", "hurt=-2"])
def test_keys_that_would_do_nothing_are_refused(new_fight, keys):
    with pytest.raises(Refusal):
        new_fight(*CAST, f"effect Bo ward {keys}")


def test_each_halving_is_told_in_its_order(new_fight):
    fight = new_fight(*CAST, "effect Bo ward takes=half", "effect Bo hide takes=half")
    told = said(fight.do("damage Bo 28 half"))
    assert "is halved, then halved by ward, hide (only once): 28→7" in told


@pytest.mark.parametrize(("takes", "each"), [("none", 6), ("half", 6), ("double", 12)])
def test_a_roll_of_two_types_counts_as_the_one_that_hurts_most(new_fight, takes, each):
    fight = new_fight(
        "add Ada hp=9",
        "add Bo hp=30",
        "weapon Ada brand damage=1d8 type=slashing,fire",
        f"effect Bo ward takes={takes} from=fire",
        system="plain",
    )
    for blow in ("attack Ada Bo hit=19 dmg=6", "damage Bo 6 type=slashing,fire"):
        fight.do(blow)
    assert about(fight, "Bo")["hp"] == 30 - 2 * each
