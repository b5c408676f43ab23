import json
import re
from itertools import product
from random import Random

import pytest

from tests.support.keys import Keys
from tests.support.random_play import SYSTEMS, play_randomly, random_add
from tracker.core.text import plain
from tracker.fight.players.filter import PlayerFilter
from tracker.reports.export import export_json, markdown
from tracker.ui.screens.replay import ReplayScreen
from tracker.ui.toolkit.stack import LayerStack


def player_output(fight, position=None):
    player, parts = (
        PlayerFilter(fight.system, fight.timeline, position),
        (fight.title, fight.system, fight.timeline),
    )
    recaps = (
        [markdown(*parts, player), json.dumps(export_json(*parts, player))]
        if position is None
        else []
    )
    return "\n".join(
        [
            player.view(fight.title).model_dump_json(),
            json.dumps(player.state_json()),
            *recaps,
        ]
    )


@pytest.mark.parametrize(("system", "seed"), list(product(SYSTEMS, range(4))))
def test_no_hidden_name_note_or_seed_reaches_any_player_output(
    new_fight, saves, system, seed
):
    rng = Random(seed)
    lurkers = [
        random_add(rng, system, name, "hidden").replace("count=3", "")
        for name in ("Quixley", "Quorn")
    ]
    fight = new_fight(
        *lurkers,
        random_add(rng, system, "Quagga").replace("count=3", ""),
        system=system,
        seed=987654321,
    )
    fight.do("reveal quagga")
    fight.do("hide quagga")
    for _ in play_randomly(fight, seed, 110, history=False):
        secret = "|".join(
            label for label in fight.state.order if fight.state.anyone(label).hidden
        )
        pattern = re.compile(f"{secret}|carries a key|987654321", re.IGNORECASE)
        assert not pattern.search(player_output(fight))
    stack = LayerStack(saves)
    stack.push(ReplayScreen(stack, fight.path, 0, player=True))
    for position in range(len(fight.timeline) + 1):
        assert not pattern.search(player_output(fight, position))
        stack.key("right")
        assert not pattern.search("\n".join(map(plain, stack.frame(120, 40))))
    stack.quit()


def test_no_number_of_a_foe_reaches_the_players(new_fight):
    fight = new_fight(
        "add Meg hp=9 side=party init=3",
        "weapon Meg pipe bonus=+9 damage=1d4",
        "add Ogre hp=7771 ac=772 will=773 init_mod=774",
        "weapon Ogre club bonus=+775 damage=1d4",
        "wear Ogre hide 13 natural",
        "start",
        "attack Meg Ogre hit=20 dmg=3 soak=1",
        "attack Ogre Meg hit=9 dmg=2",
        "save Ogre will 10",
        "morale Ogre",
        "damage Ogre 776",
        "heal Ogre 777",
    )
    assert not re.findall(r"\d{3,}|d30|d24", player_output(fight))
    log = [plain(row) for row in PlayerFilter(fight.system, fight.timeline).log()]
    assert "Ogre hits Meg, 2 damage." in log
    (critical,) = [row for row in log if row.startswith("Meg crits Ogre")]
    assert "20+9 = 29" in critical
    assert "AC" not in critical
    assert "soak" not in critical


def log_of(fight):
    return [plain(row) for row in PlayerFilter(fight.system, fight.timeline).log()]


def view_of(fight):
    return PlayerFilter(fight.system, fight.timeline).view("")


def names_in(fight):
    return [row.name for row in view_of(fight).rows]


MEG_AND_ORC = ("add Meg hp=9 side=party init=9", "add Orc hp=9 init=3")


@pytest.mark.parametrize("initiative", [20, 5, 1])
def test_a_hidden_turn_looks_like_none(new_fight, initiative):
    alone = new_fight(*MEG_AND_ORC, "start")
    watched = new_fight(*MEG_AND_ORC, f"add Spy hp=9 init={initiative} hidden", "start")
    for _ in range(5):
        assert view_of(watched) == view_of(alone)
        if watched.state.active == "spy":
            watched.do("next")
            assert view_of(watched) == view_of(alone)
        alone.do("next")
        watched.do("next")


def test_one_who_will_be_passed_over_is_not_shown_as_up(new_fight):
    fight = new_fight(*MEG_AND_ORC, "add Spy hp=9 init=5 hidden", "start")
    fight.do("effect Orc stunned skip")
    fight.do("next")
    assert (view_of(fight).round, view_of(fight).active) == (2, "meg")


def test_the_turn_is_told_once_though_the_hidden_strike_meanwhile(new_fight):
    fight = new_fight(*MEG_AND_ORC, "add Spy hp=9 init=5 hidden", "start", "next")
    fight.do("attack Spy Meg hit=15 dmg=2")
    fight.do("next")
    assert log_of(fight)[-2:] == ["Orc is up.", "Meg takes 2 damage."]


def test_the_turn_is_told_again_after_an_ambush(new_fight):
    fight = new_fight(*MEG_AND_ORC, "add Spy hp=9 init=5 hidden", "start", "next")
    fight.do("reveal Spy")
    assert view_of(fight).active == "spy"
    fight.do("next")
    assert log_of(fight)[-3:] == ["Orc is up.", "Spy appears.", "Orc is up."]


def test_until_the_start_players_see_the_party_and_whoever_has_come_forward(new_fight):
    foes = (f"add {name} hp=9" for name in ("Orc", "Imp", "Rat", "Dragon"))
    fight = new_fight("add Meg hp=9 side=party", *foes, "marker Lair init=20")
    fight.do("condition Dragon asleep")
    assert names_in(fight) == ["Meg"]
    assert log_of(fight) == ["Meg joins the party."]
    for command in ("attack Orc Meg hit=2", "reveal Imp", "attack Meg Rat hit=2"):
        fight.do(command)
    assert sorted(names_in(fight)) == ["Imp", "Meg", "Orc", "Rat"]
    fight.do("start")
    assert {"Dragon", "Lair"} < set(names_in(fight))


def test_a_disguise_holds(new_fight):
    fight = new_fight(*MEG_AND_ORC, "add Doppelganger hp=9 hidden", "start")
    fight.do("set dop name=Innkeeper")
    fight.do("reveal dop")
    fight.do("attack dop Meg hit=15 dmg=2")
    assert "Innkeeper" in names_in(fight)
    assert "doppel" not in player_output(fight).lower()


def test_one_who_comes_back_under_another_name_is_a_stranger(new_fight):
    fight = new_fight(*MEG_AND_ORC, "start", "attack Orc Meg hit=15 dmg=2", "hide Orc")
    fight.do("set orc name=Pedlar")
    fight.do("reveal orc")
    assert [row.label for row in view_of(fight).rows] == ["meg", "pedlar"]
    assert log_of(fight)[-2:] == ["Orc hits Meg, 2 damage.", "Pedlar appears."]


def test_numbers_count_only_those_who_have_been_seen(new_fight):
    mutants = "add Mutant count=2 hp=5 init=1"
    fight = new_fight(MEG_AND_ORC[0], f"{mutants} hidden", "start", mutants)
    fight.do("reveal m2")
    assert names_in(fight) == ["Meg", "m3 Mutant", "m1 Mutant", "m2 Mutant"]
    assert log_of(fight)[-2:] == ["m1, m2 (Mutant) join the fight.", "m3 appears."]
    fight.do("undo")
    assert names_in(fight) == ["Meg", "m1 Mutant", "m2 Mutant"]


def test_players_learn_no_side_but_the_party(new_fight):
    fight = new_fight(*MEG_AND_ORC, "start", "add Guide hp=9 side=traitors")
    fight.do("damage Meg,Orc 20")
    assert "Guide joins the fight." in log_of(fight)
    assert "traitor" not in player_output(fight).lower()


def test_a_blow_stays_seen_when_its_dealer_hides(new_fight):
    fight = new_fight(*MEG_AND_ORC, "start", "attack Orc Meg hit=15 dmg=2", "hide Orc")
    assert log_of(fight)[-1] == "Orc hits Meg, 2 damage."
    assert names_in(fight) == ["Meg"]


def test_hiding_someone_before_any_blow_takes_their_arrival_back(new_fight):
    fight = new_fight(*MEG_AND_ORC, "start", "add Dragon hp=9", "hide Dragon")
    assert "dragon" not in player_output(fight).lower()


def test_what_was_done_in_hiding_stays_unseen_but_its_wounds_show(new_fight):
    fight = new_fight(
        "add Meg hp=9 side=party",
        "add Spy hp=9 hidden",
        "attack Spy Meg hit=15 dmg=2",
        "reveal Spy",
    )
    log = " ".join(map(plain, PlayerFilter(fight.system, fight.timeline).log()))
    assert log == "Meg joins the party. Meg takes 2 damage. Spy appears."


def test_what_the_gm_types_is_shown_as_typed(new_fight):
    fight = new_fight(MEG_AND_ORC[0], "add Lurker hp=9 hidden")
    fight.do("say The Lurker is near")
    fight.do('condition Meg "afraid of a lurker"')
    assert log_of(fight)[1:] == ["The Lurker is near", "Meg: afraid of a lurker."]


@pytest.mark.parametrize(
    ("blow", "heard"),
    [
        ("attack Orc Meg hit=19 dmg=3 soak=2", "Orc hits Meg, 2 damage after soak 2."),
        ("strike Meg 5 soak=2", "Meg takes 6 damage after soak 2."),
        ("damage Meg 3", "Meg takes 6 damage: 9→3 hp."),
    ],
)
def test_players_read_what_a_hidden_weakness_really_cost(new_fight, blow, heard):
    cursed = ("wear Meg vest 3", "effect Meg curse takes=double hidden")
    assert log_of(new_fight(*MEG_AND_ORC, *cursed, "start", blow))[-1] == heard


def test_the_gms_list_has_the_players_labels_too(new_fight, saves):
    mutants = "add Mutant count=2 hp=5 init=1"
    fight = new_fight(MEG_AND_ORC[0], f"{mutants} hidden", mutants, "start")
    assert "m1 to the players" in plain(fight.do("show m3").rows[0])
    assert "to the players" not in plain(fight.do("show meg").rows[0])
    gm = Keys(saves, fight.path)
    assert re.search(r"m3 Mutant .* as m1", gm.text)
    gm.stack.quit()


def test_loot_names_its_owner_as_players_do(new_fight):
    mutants = "add Mutant count=2 hp=5"
    fight = new_fight(MEG_AND_ORC[0], f"{mutants} hidden", mutants, "start")
    for command in ("wear m3 vest 1", "weapon m3 axe damage=1d6", "damage m3 5"):
        fight.do(command)
    fight.do("give m3 vest Meg")
    fight.do("give m3 axe Meg")
    assert log_of(fight)[-1] == "Meg takes axe from m1."
    assert "m3" not in player_output(fight)
