"""Fights that follow each other: carrying, being behind, and catching up."""

import json
import shutil
import sys
from random import Random

import pytest

from tests.support.random_play import SYSTEMS, play_randomly, random_add
from tests.support.terminal import run_tracker
from tracker.cli.main import main
from tracker.fight import Fight, Session
from tracker.fight.campaign import Campaigns, survivors, walked_in
from tracker.fight.players.filter import PlayerFilter
from tracker.files.places import settings_file, state_folder
from tracker.hosting.seating import Seating
from tracker.hosting.table import bring_table_to

PARTY = ("add Meg hp=10 side=party player=ann", "add Bo hp=10 side=party")


@pytest.fixture
def tracker(capsys):
    """Runs the program in this process, and returns all that it printed."""

    def run(*words, status=0):
        found = main([str(word) for word in words])
        printed = "".join(capsys.readouterr())
        assert found == status, printed
        return printed

    return run


@pytest.fixture
def listed(tracker):
    def by_name(key, *options):
        fights = json.loads(tracker("list", "--json", *options))
        return {fight["name"]: fight[key] for fight in fights}

    return by_name


@pytest.fixture
def three(new_fight, tracker):
    """The fights a, b and c in a line. Meg takes 3, 2 and 1 damage in them."""
    fights = [new_fight(*PARTY, "damage meg 3", name="a")]
    for name, damage in (("b", 2), ("c", 1)):
        fight = new_fight("add Orc hp=5", name=name)
        tracker("carry", fights[-1].title, name)
        fight.do("start")
        fight.do(f"damage meg {damage}")
        fights.append(fight)
    return fights


def health(fight):
    fight.refresh()
    return {label: who.sheet.health[0] for label, who in fight.state.combatants.items()}


def behind(listed, *options):
    return sorted(name for name, it_is in listed("behind", *options).items() if it_is)


# Carrying


@pytest.mark.parametrize("system", SYSTEMS)
def test_any_games_party_is_carried_and_caught_up(system, new_fight, tracker, listed):
    fight = new_fight(system=system, name="a")
    sheet = "hp=9" if any(p.name == "hp" for p in fight.system.fields) else ""
    fight.do(f"add Meg side=party {sheet}")
    later = new_fight(f"add Orc {sheet}", system=system, name="b")
    expected = walked_in(fight.system, fight.state, later.state)
    tracker("carry", "a", "b")
    later.refresh()
    assert (later.state, len(later.timeline)) == (expected, 2)
    fight.do("count meg rope 2")
    assert behind(listed) == ["b"]
    tracker("catch-up", "a")
    later.refresh()
    assert later.state.combatants["meg"].counters[0].value == 2
    assert behind(listed) == []


def test_namesakes_are_replaced_the_dead_removed_and_allies_stay(new_fight, tracker):
    first = new_fight(*PARTY, "damage meg 3", "damage bo 99", "remove bo", name="a")
    allies = (f"add {name} hp=4 side=party" for name in ("MEG", "Bo", "Guide"))
    fight = new_fight(*allies, name="b")
    assert "Bo is dead" in tracker("carry", "a", "b")
    assert health(fight) == {"guide": 4, "meg": 7}
    assert fight.state.combatants["meg"].player == "ann"
    first.do("set meg name=Margaret")
    tracker("carry", "a", "b")
    assert health(fight) == {"guide": 4, "meg": 7}
    fight.do("undo")
    fight.do("undo")
    assert health(fight) == {"meg": 4, "bo": 4, "guide": 4}


def test_the_party_keeps_its_labels_and_the_prepared_get_others(new_fight, tracker):
    allies = ("add Orc hp=7", "add Oaf count=2 hp=8", "add Troll hp=9")
    new_fight(*(f"{add} side=party" for add in allies), name="a")
    foes = ("add Orc count=3 hp=3", "add Troll hp=30 arrives=2")
    fight = new_fight(*foes, "condition o3 prone rounds=2 on=o1", name="b")
    said = tracker("carry", "a", "b")
    assert "Orc 1 is now labelled o4" in said and "labelled troll2" in said
    party = {"orc": 7, "o1": 8, "o2": 8, "troll": 9}
    assert health(fight) == party | {"o3": 3, "o4": 3, "o5": 3}
    assert fight.state.combatants["o3"].conditions[0].anchor == "o4"
    assert list(fight.state.coming) == ["troll2"]
    seen = PlayerFilter(fight.system, fight.timeline).state
    assert set(seen.combatants) == set(party) and not seen.removed
    tracker("verify", "b")
    for form in ("md", "html", "json"):
        tracker("export", "b", "--format", form)


def test_a_fight_keeps_only_the_house_rules_that_it_set(new_fight, tracker):
    settings_file().parent.mkdir(parents=True)
    settings_file().write_text('[rules.umerica]\nrolls = "secret"\n')
    new_fight(*PARTY, "rule rolls=open", "rolls party auto", name="a")
    own = new_fight("rule rolls=secret", "rolls party ask", name="own")
    usual = new_fight(name="usual")
    for fight, rule, mode in ((own, "secret", "ask"), (usual, "open", "auto")):
        tracker("carry", "a", fight.title)
        fight.refresh()
        assert (fight.state.rules["rolls"], fight.state.rolls["party"]) == (rule, mode)


def test_what_cannot_be_carried_is_refused_with_its_cause(three, new_fight, tracker):
    new_fight(system="plain", name="other")
    new_fight(name="empty")
    tracker("new", "d", "--from", "c")
    before = {path: path.read_bytes() for path in three[0].path.parent.iterdir()}
    for earlier, to, cause in (
        ("a", "other", "cannot change games"),
        ("a", "b", "has started"),
        ("d", "a", "circle"),
        ("a", "a", "circle"),
        ("empty", "d", "nobody of the party"),
        ("nowhere", "d", "there is no fight"),
    ):
        assert cause in tracker("carry", earlier, to, status=1)
    assert before == {path: path.read_bytes() for path in before}


def test_open_questions_are_named_first_and_stay_open(new_fight, tracker):
    fight = new_fight(*PARTY, "add Orc hp=5", name="a")
    Session(fight).begin("attack meg orc")
    new_fight(name="b")
    for words in (("carry", "a", "b"), ("new", "c", "--from", "a")):
        assert tracker(*words).startswith(
            'Still open in a: "attack meg orc" waits for ann'
        )
    assert fight.waiting_for() == "ann"


def test_the_table_goes_with_the_party_and_sees_no_foe(new_fight, tracker):
    bring_table_to(new_fight(*PARTY, name="a").path)
    new_fight(*PARTY, name="elsewhere")
    new_fight("add Dragon hp=50", "add Meg hp=3", "log the dragon sleeps", name="b")
    seating = Seating("ann")
    tracker("carry", "elsewhere", "b")
    assert not seating.refresh(at_once=True)
    tracker("carry", "a", "b")
    assert seating.refresh(at_once=True)
    view = seating.session.view()
    seating.close()
    assert [row.label for row in view.rows] == ["meg", "bo"]
    assert view.title == "b"
    assert (
        "Dragon" not in view.model_dump_json() and "meg2" not in view.model_dump_json()
    )


def test_each_stage(new_fight, listed):
    fight = new_fight(*PARTY, "add Orc hp=5", "add Imp hp=1 arrives=9", name="a")
    stages = [listed("stage")["a"]]
    for command in ("start", "damage orc 99", "remove imp"):
        fight.do(command)
        stages.append(listed("stage")["a"])
    assert stages == ["prepared", "running", "running", "over"]


# Behind, and catching up


def test_a_correction_reaches_every_later_fight_on_every_branch(
    three, tracker, listed, saves
):
    _, b, c = three
    tracker("branch", "b", "what-if")
    assert listed("follows") == {"a": None, "b": "a", "c": "b", "what-if": "a"}
    assert "are behind: tracker catch-up" in tracker("do", "a", "amend 3 amount=5")
    assert behind(listed) == ["b", "what-if"]
    assert "(behind a)" in tracker("list")
    assert "b is behind" in tracker("do", "c", "show")
    assert "Earlier, b is behind" in tracker("catch-up", "c")
    assert "Meg: HP 4/10 → HP 2/10" in tracker("catch-up", "a")
    assert (health(b)["meg"], health(c)["meg"], behind(listed)) == (3, 2, [])
    assert "No fight" in tracker("catch-up", "a")
    assert "b, c are behind" in tracker("do", "b", "undo")
    assert (health(b)["meg"], behind(listed)) == (5, ["b", "c"])


def test_what_is_not_handed_over_leaves_nobody_behind(three, tracker, listed):
    said = tracker("do", "b", "damage orc 1", "next", "condition meg prone rounds=1")
    assert "behind" not in said and behind(listed) == []


def test_players_are_not_told_of_later_fights(three, tracker):
    three[0].do("damage meg 1")
    assert "behind" not in tracker("do", "a", "show", "--as", "ann")


def test_someone_who_now_died_does_not_come_and_may_come_back(three, tracker):
    a, _, c = three
    a.do("damage meg 99")
    assert "struck" in tracker("catch-up", "a")
    assert "meg" not in health(c)
    a.do("undo")
    tracker("catch-up", "a")
    assert health(c)["meg"] == 4


@pytest.mark.parametrize(
    "command",
    [
        "move meg before orc",
        "move orc after meg",
        "condition orc prone rounds=2 on=meg",
        "effect orc bless attack=1 concentration=meg",
        "give bo rope meg 1",
        "hide meg",
        "rolls meg auto",
        "remove meg",
    ],
)
def test_a_later_entry_about_someone_who_no_longer_comes_stops_nothing(
    three, tracker, command
):
    a, b, _ = three
    for each in ("count bo rope 2", command, "next", "next", "next"):
        b.do(each)
    a.do("damage meg 99")
    tracker("catch-up", "a")
    assert "Meg" not in tracker("show", "b")
    b.refresh()
    assert not any(who.conditions for who in b.state.fighters())


def test_the_revived_take_no_label_that_later_entries_use(new_fight, tracker):
    first = new_fight(*PARTY, "add Orc hp=9 side=party", "damage orc,bo 99", name="a")
    fight = new_fight("add Orc hp=5", name="b")
    tracker("carry", "a", "b")
    for command in ("add Bo hp=4", "damage orc,bo 1"):
        fight.do(command)
    first.do("undo")
    tracker("catch-up", "a")
    assert health(fight) == {"orc": 4, "bo": 3, "meg": 10, "bo2": 10, "orc2": 9}


def test_foes_from_a_file_stay_through_catching_up(three, tracker, tmp_path, saves):
    (tmp_path / "foes.toml").write_text('[[combatant]]\nname = "Rat"\nhp = 2\n')
    tracker("new", "d", "--from", "c", tmp_path / "foes.toml")
    three[2].do("damage bo 99")
    tracker("catch-up", "c")
    with Fight(saves.path("d")) as fight:
        assert (health(fight), len(fight.timeline)) == ({"meg": 4, "rat": 2}, 1)


@pytest.mark.parametrize(
    "mend", [("catch-up", "a", "--reroll"), ("do", "b", "catch-up 5.soak=1")]
)
def test_a_new_roll_stops_its_branch_until_it_is_given(three, tracker, listed, mend):
    a, b, _ = three
    b.do("attack orc bo hit=19 dmg=1")
    tracker("catch-up", "b")
    tracker("new", "side", "--from", "a")
    a.do("wear bo vest 2")
    said = tracker("catch-up", "a", status=1)
    assert "b is still behind: entry 5 now needs soak" in said and "--reroll" in said
    assert "side has caught up" in said and "c has" not in said
    assert behind(listed) == ["b"]
    tracker(*mend)
    assert "b" not in behind(listed)


# The link


def test_the_line_survives_renaming_and_copying_the_folder(
    three, tracker, listed, saves, tmp_path
):
    copy = shutil.copytree(saves.folder, tmp_path / "copy")
    (copy / "a.msgpack").rename(copy / "first.msgpack")
    (copy / "b.msgpack").rename(copy / "a.msgpack")
    assert listed("follows", "--saves", copy) == {"first": None, "a": "first", "c": "a"}
    assert "a is behind" in tracker("do", copy / "first.msgpack", "heal meg 1")
    tracker("catch-up", copy / "first.msgpack")
    assert behind(listed, "--saves", copy) == [] and health(three[2])["meg"] == 4


def test_a_copy_leads_nowhere_until_the_original_is_damaged(
    three, tracker, listed, saves
):
    b = three[1]
    b.copy_to(saves.path("backup"))
    assert "behind" not in tracker("do", "backup", "damage meg 1")
    assert listed("follows")["c"] == "b"
    saves.path("backup").unlink()
    b.path.write_bytes(b.path.read_bytes()[:-1] + b"\xc1")
    assert "c follows b, which is damaged" in tracker("catch-up", "c")
    assert "b is still behind: is damaged" in tracker("catch-up", "a", status=1)
    tracker("recover", "b")
    assert listed("follows")["c"] == "b-recovered"
    assert "c has caught up" in tracker("catch-up", "a")


def test_a_missing_fight_only_shortens_the_line(
    three, new_fight, tracker, listed, saves
):
    three[0].close()
    three[0].path.unlink()
    new_fight(*PARTY, name="a")  # another fight, with the same name and seed
    assert listed("follows") == {"a": None, "b": None, "c": "b"}
    assert "b follows a, whose save is missing" in tracker("catch-up", "b")
    assert "missing" in tracker("do", "b", "catch-up", status=1)
    campaigns = Campaigns(saves.folder)
    line = campaigns.line(campaigns.summary(saves.path("b")))
    assert [fight.name for fight in line] == ["b", "c"]


def test_a_fight_in_another_folder_is_followed(three, tracker, tmp_path):
    far = tmp_path / "far.msgpack"
    tracker("new", far, "--from", "c")
    three[2].do("heal meg 1")
    assert "far has caught up" in tracker("catch-up", far)


def test_undoing_the_arrival_ends_the_link(three, tracker, listed):
    tracker("new", "d", "--from", "c")
    tracker("do", "d", "undo")
    tracker("do", "c", "void 2")
    assert listed("follows") == {"a": None, "b": "a", "c": None, "d": None}


@pytest.mark.skipif(sys.platform != "linux", reason="needs a name that is not UTF-8")
def test_a_save_with_an_unreadable_name_is_followed(three, tracker, listed):
    odd = three[2].path.rename(three[2].path.with_name("caf\udce9.msgpack"))
    tracker("new", "d", "--from", odd)
    assert listed("follows")["d"] == odd.stem


def test_a_damaged_file_of_summaries_is_made_again(three, listed):
    before = listed("follows")
    (kept,) = (state_folder() / "summaries").iterdir()
    kept.write_text('[{"path": 1}')
    done = run_tracker("list", "--json")
    assert {x["name"]: x["follows"] for x in json.loads(done.stdout)} == before
    assert len(json.loads(kept.read_text())) == 3


@pytest.mark.parametrize("system", SYSTEMS)
def test_random_fights_are_carried_and_caught_up(system, new_fight, tracker, listed):
    def ally(name):
        return random_add(rng, system, name).replace("side=foes", "side=party")

    seed = 3
    rng = Random(seed)
    fights = []
    for name in "abc":
        fight = new_fight(system=system, name=name, seed=seed)
        for _ in range(4):
            fight.do(random_add(rng, system))
        if fights:
            party = survivors(fight.system, fights[-1].state)
            tracker("carry", fights[-1].title, name)
            fight.refresh()
            arrived = [fight.state.combatants[who.label] for who in party]
            assert [x.sheet for x in arrived] == [x.sheet for x in party]
        fights.append(fight)
        list(play_randomly(fight, seed + len(fights), 25, history=False))
        fight.do(ally("Guide"))
    list(play_randomly(fights[0], seed, 25))
    fights[0].do(ally("Scout"))
    assert behind(listed) == ["b"]
    tracker("catch-up", "a", "--reroll")
    assert behind(listed) == []
    for name in "bc":
        tracker("verify", name)
        tracker("export", name, "--format", "html")
        tracker("export", name, "--format", "md", "--gm")
