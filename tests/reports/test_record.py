"""A campaign's record, and the examples that ship."""

import json

import pytest

from scripts.examples import EXAMPLES, build
from tests.support.terminal import run_tracker
from tracker.engine.systems import load_system, system_names
from tracker.fight.campaign import Campaigns, summarize
from tracker.fight.carrying import carry
from tracker.fight.saves import example_campaign, finished_example
from tracker.reports.record import record_json, record_markdown, record_of


def as_json(fight):
    return record_json(record_of(fight.path, fight.path.parent))


def players(fight):
    record = record_of(fight.path, fight.path.parent, for_players=True)
    return "\n".join(record_markdown(record))


@pytest.fixture
def line(new_fight):
    ambush = new_fight(
        "add Meg hp=12 side=party level=1 hit_die=d8 init=20",
        "add Bob hp=2 side=party init=15",
        "weapon Meg pipe damage=1d6",
        "wear Meg vest 2",
        "add Orc hp=4 init=10",
        "weapon Orc club damage=1d6",
        "wear Orc helm 3",
        "start",
        "attack Orc Meg hit=15 dmg=4 soak=1",
        "damage Bob 9",
        "damage Orc 4",
        "loot Orc Meg",
        "level Meg hp=5",
        name="ambush",
    )
    bridge = new_fight(
        "add Troll hp=30",
        "add Bob hp=5 side=party",
        "add Cy hp=5 side=party",
        name="bridge",
    )
    carry(ambush, bridge)
    for command in ("start", "attack Meg Troll hit=15 dmg=6", "damage Meg 2"):
        bridge.do(command)
    lair = new_fight("add Dragon hp=90", name="lair")
    carry(bridge, lair)
    return ambush, bridge, lair


def test_the_record_sums_each_character_and_keeps_the_dead(line):
    record = json.loads(run_tracker("campaign", "bridge", "--json").stdout)
    assert record == as_json(line[0]) == as_json(line[2])
    assert [(x["name"], x["stage"], x["outcome"]) for x in record["fights"]] == [
        ("ambush", "over", "The party won"),
        ("bridge", "running", ""),
        ("lair", "prepared", ""),
    ]
    keys = ("label", "status", "fights", "dealt", "taken", "soaked", "armor_lost")
    assert [[each[key] for key in keys] for each in record["party"]] == [
        ["meg", "ok", 2, 6, 5, 1, 1],
        ["bob", "dead", 1, 0, 9, 0, 0],
        ["cy", "ok", 1, 0, 0, 0, 0],
    ]
    meg, bob, _ = ([tuple(x.values()) for x in y["history"]] for y in record["party"])
    assert meg == [
        ("ambush", "round 1", "armor_lost", 1),
        ("ambush", "afterwards", "level", 2),
        ("ambush", "afterwards", "armor_gained", 3),
    ]
    assert bob == [("ambush", "round 1", "fell", 1), ("ambush", "round 1", "died", 1)]


def test_a_renamed_character_stays_one(line):
    _, bridge, lair = line
    lair.do("set Meg name=Margaret")
    assert [x["name"] for x in as_json(bridge)["party"]] == ["Margaret", "Bob", "Cy"]


def test_players_learn_nothing_of_a_prepared_fight(line):
    text = players(line[2])
    assert "- ambush: fell (round 1), died (round 1)" in text
    assert not [word for word in ("lair", "Dragon", "Dealt") if word in text]


@pytest.mark.parametrize("mishap", ["missing", "damaged"])
def test_a_lost_fight_only_shortens_the_line(line, mishap):
    ambush, bridge, _ = line
    ambush.close()
    if mishap == "missing":
        ambush.path.unlink()
    else:
        ambush.path.write_bytes(ambush.path.read_bytes().replace(b"helm", b"halm"))
    record = as_json(bridge)
    assert [fight["name"] for fight in record["fights"]] == ["bridge", "lair"]
    (note,) = record["notes"]
    assert "ambush" in note and mishap in note
    assert "A fight is missing" in players(bridge)


def test_the_record_says_what_is_behind(line):
    line[0].do("damage Meg 1")
    assert as_json(line[2])["notes"] == ["The party has changed, so bridge is behind."]


@pytest.mark.parametrize("game", system_names())
def test_each_game_has_a_finished_example_with_a_record(game):
    path = finished_example(load_system(game))
    assert summarize(path).stage == "over"
    assert sum(
        each.score.figures["dealt"] for each in record_of(path, path.parent).party
    )


def test_the_example_campaign_shows_wear_loot_and_a_level(saves, new_fight):
    new_fight(name="salt-road")  # a name that the example has too
    for _ in range(2):
        path = example_campaign(saves)
    assert len(saves.paths()) == 5
    record = record_json(record_of(path, saves.folder))
    assert [x["stage"] for x in record["fights"]] == ["over", "over", "prepared"]
    assert record["notes"] == []
    kinds = {x["kind"] for each in record["party"] for x in each["history"]}
    assert kinds >= {"armor_lost", "armor_gained", "level"}


def test_the_example_campaign_is_what_its_scripts_make(tmp_path):
    path = None
    for script in sorted(EXAMPLES.glob("campaign/*.txt")):
        path = build(script, tmp_path, path)
    shipped = Campaigns().summary(EXAMPLES / "campaign" / path.name)
    assert summarize(path).fingerprint == shipped.fingerprint, "run make docs"
