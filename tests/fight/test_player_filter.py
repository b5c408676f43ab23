import json
import re
from itertools import product
from random import Random

import pytest

from tests.support.random_play import SYSTEMS, play_randomly, random_add
from tracker.core.text import plain
from tracker.fight.player_filter import PlayerFilter
from tracker.reports.export import export_json
from tracker.reports.markdown import markdown
from tracker.ui.screens.replay import ReplayScreen
from tracker.ui.stack import LayerStack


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
    fight.do('condition all "marked by Quixley"')
    for step, _ in enumerate(play_randomly(fight, seed, 110, history=False)):
        if step == 10 and "quagga" in fight.state.combatants:
            fight.do("hide quagga")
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


def test_the_turn_marker_does_not_betray_a_hidden_turn(new_fight):
    fight = new_fight(
        "add Meg hp=9 side=party init=9",
        "add Spy hp=9 init=5 hidden",
        "add Orc hp=9 init=1",
        "start",
    )
    before = PlayerFilter(fight.system, fight.timeline).view("")
    fight.do("next")
    assert fight.state.active == "spy"
    assert PlayerFilter(fight.system, fight.timeline).view("") == before
    assert (before.active, before.up_next) == ("meg", "orc")


def test_what_was_done_in_hiding_stays_unseen_but_its_wounds_show(new_fight):
    fight = new_fight(
        "add Meg hp=9 side=party",
        "add Spy hp=9 hidden",
        "attack Spy Meg hit=15 dmg=2",
        "reveal Spy",
    )
    log = " ".join(map(plain, PlayerFilter(fight.system, fight.timeline).log()))
    assert log == "Meg joins the party. Meg takes 2 damage. Spy appears."


def test_free_text_that_names_the_hidden_is_masked(new_fight):
    fight = new_fight(
        "add Meg hp=9 side=party",
        'add "The Stalker" hp=9 hidden',
        "add Stoat count=2 hp=3 hidden",
        'condition Meg "bitten by a stoat"',
        'check Meg "spot the Stalker"',
        'wear Meg "stoat pelt" 1',
    )
    output = player_output(fight)
    assert not re.search("stalker|stoat", output, re.IGNORECASE)
    assert "joins the party" in output
