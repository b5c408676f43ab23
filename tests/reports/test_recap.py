import json

import pytest

from tracker.core.events import Fact
from tracker.core.figures import Feat, Figure
from tracker.core.text import say
from tracker.fight.players.filter import PlayerFilter
from tracker.reports.export import export_json, markdown
from tracker.reports.recap import recap_of


def recap(fight, *, player=False):
    seen_by = PlayerFilter(fight.system, fight.timeline) if player else None
    return recap_of(fight.system, fight.timeline, seen_by)


def story(fight, *, player=False):
    chapters = recap(fight, player=player).story.chapters()
    return {title: list(map(": ".join, lines)) for title, lines in chapters.items()}


@pytest.fixture
def telling(new_fight, monkeypatch):
    """A fight in which `heal WHO 1` yields the next of some facts, as any game may."""

    def make(*facts, announced=True):
        fight = new_fight("add Meg hp=9 side=party", "add Orc hp=9", "reveal Orc")
        waiting = list(facts)

        def heal(system, scene, who, amount):
            fact = waiting.pop(0)
            yield fact
            yield say(scene.name(who), f" uses {fact.what if announced else 'it'}.")

        monkeypatch.setattr(type(fight.system), "heal", heal)
        for fact in facts:
            fight.do(f"heal {fact.who} 1")
        return fight

    return make


def test_what_was_spent_is_added_up_for_each(telling):
    sleep = Fact(kind="cast", who="meg", what="Sleep")
    luck = Fact(kind="spent", who="meg", what="Luck", amount=2)
    fight = telling(luck, sleep, luck, sleep)
    assert story(fight) == {"What was spent": ["Meg: 4 Luck, cast Sleep 2 times"]}
    assert story(fight, player=True) == story(fight)
    text = markdown("", fight.system, fight.timeline, None)
    assert "## What was spent\n\n- Meg: 4 Luck, cast Sleep 2 times" in text
    told = export_json("", fight.system, fight.timeline, None)["story"]
    assert told[0]["text"] == "Meg spent 2 Luck"


def test_players_learn_nothing_of_a_foe_that_their_log_did_not_say(telling):
    fight = telling(
        Fact(kind="spent", who="orc", what="Luck", amount=77),
        Fact(kind="cast", who="orc", what="Doom"),
        announced=False,
    )
    assert story(fight) == {"What was spent": ["Orc: 77 Luck, cast Doom"]}
    assert story(fight, player=True) == {"What was spent": ["Orc: cast a spell"]}
    player = PlayerFilter(fight.system, fight.timeline)
    exported = json.dumps(export_json("", fight.system, fight.timeline, player))
    assert "77" not in exported
    assert "Doom" not in exported


def test_umerica_tells_who_fell_what_broke_and_the_luck_burned(new_fight):
    fight = new_fight(
        "add Meg hp=3 level=1 luck=9 side=party init=9",
        "wear Meg lid 1",
        "add Orc hp=9 init=1",
        "start",
        "attack Meg Orc hit=8 luck=2 dmg=1",
        "attack Orc Meg hit=15 dmg=3 soak=1",
        "attack Orc Meg hit=15 dmg=3",
        *["next"] * 3,
    )
    assert story(fight) == {
        "Who dropped whom": ["Round 1: Orc dropped Meg", "Round 3: Meg died"],
        "What broke": ["Round 1: Orc broke Meg's lid"],
        "What was spent": ["Meg: 2 Luck"],
    }
    fight.do("void 7")
    assert "Who dropped whom" not in story(fight)


def test_what_was_done_in_hiding_stays_out_of_the_players_story(new_fight):
    fight = new_fight(
        "add Meg hp=1 side=party",
        "add Spy hp=9 hidden",
        "attack Spy Meg hit=15 dmg=2",
        "reveal Spy",
    )
    assert story(fight)["Who dropped whom"] == ["Before the start: Spy dropped Meg"]
    assert story(fight, player=True)["Who dropped whom"] == [
        "Before the start: Meg went down"
    ]
    assert recap(fight, player=True).scores[1].figures["dropped"] == 0


@pytest.mark.parametrize(
    ("fallen", "outcome"),
    [
        ("Orc", "Undecided"),
        ("Orc,Zealot", "The party won"),
        ("Meg,Zealot", "The party fell"),
        ("Meg,Orc", "The cult won"),
    ],
)
def test_the_last_of_any_number_of_sides_wins(new_fight, fallen, outcome):
    fight = new_fight(
        "add Zealot hp=1 side=cult",
        "marker Lair init=20",
        "add Orc hp=1",
        "add Meg hp=1 side=party",
        f"damage {fallen} 1",
    )
    assert recap(fight).outcome == outcome
    assert [score.who.side for score in recap(fight).scores] == [
        "party",
        "foes",
        "cult",
    ]


def test_a_game_chooses_its_columns(new_fight):
    assert "Soaked" in recap(new_fight()).headings
    assert "Soaked" not in recap(new_fight(system="five-by-five")).headings


def test_a_game_has_facts_of_its_own_told_and_counted(telling, monkeypatch):
    net = Fact(kind="throw", who="orc", what="Net")
    fight = telling(net, net, Fact(kind="cast", who="meg"), announced=False)
    game = type(fight.system)
    monkeypatch.setattr(game, "feats", {"throw": Feat("threw", "something")})
    monkeypatch.setattr(game, "figures", (Figure("throw", "throws", "Throws"),))
    assert story(fight) == {"What was spent": ["Orc: threw Net 2 times"]}
    told_to_players = story(fight, player=True)["What was spent"]
    assert told_to_players == ["Orc: threw something 2 times"]
    assert [score.figures["throws"] for score in recap(fight).scores] == [0, 2]
