"""Packs and purses in every game, an add-on's included."""

from importlib.metadata import EntryPoint

import pytest

from tests.support.darts import Darter, Darts
from tests.support.facts import about, said
from tests.support.random_play import SYSTEMS
from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.core.values import Frozen, Name
from tracker.engine import systems
from tracker.fight import Fight, Session


class Dart(Frozen):
    name: Name
    weight: int = 1


class ArmedDarter(Darter):
    weapons: tuple[Dart, ...] = ()


class ArmedDarts(Darts):
    name = "armed"
    sheet_type = ArmedDarter


class Wolf(ArmedDarter):
    pack: str = "grey"


class Wolves(Darts):
    name = "wolves"
    sheet_type = Wolf


@pytest.fixture(autouse=True)
def add_ons(monkeypatch):
    for game in (Darts, ArmedDarts, Wolves):
        point = EntryPoint(game.name, f"{game.__module__}:{game.__name__}", "")
        monkeypatch.setitem(systems._installed(), game.name, point)


@pytest.fixture
def camp(new_fight):
    def make(*commands, system="umerica"):
        hp = "hp=9" if system in ("umerica", "plain") else ""
        return new_fight(
            f"add Meg {hp} side=party init=9 player=ann",
            f"add Bo {hp} side=party init=5 player=kim",
            f"add Orc {hp} init=1",
            *commands,
            system=system,
        )

    return make


def names(fight, who, place):
    return [thing["name"] for thing in about(fight, who)[place]]


@pytest.mark.parametrize("system", [*SYSTEMS, "armed"])
def test_a_weapon_goes_from_pack_to_pack_and_into_the_next_fight(camp, saves, system):
    fight = camp(system=system)
    if system == "armed":
        fight.do(Command("set", {"targets": ["meg"], "weapons": [{"name": "axe"}]}))
    else:
        fight.do("weapon Meg axe type=cold")
    (axe,) = about(fight, "Meg")["weapons"]
    fight.do("stow Meg axe")
    fight.do("give Meg axe Bo")
    assert names(fight, "Meg", "pack") == names(fight, "Bo", "weapons") == []
    path, _ = saves.create("next", None, [str(fight.path)])
    with Fight(path) as following:
        assert about(following, "Bo")["pack"] == [axe]
        following.do("don Bo axe")
        assert about(following, "Bo")["weapons"] == [axe]


@pytest.mark.parametrize("system", [*SYSTEMS, "darts", "wolves"])
def test_coins_change_hands(camp, system):
    fight = camp("count Meg silver 40", "give Meg silver Bo 15", system=system)
    assert said(fight.do("give Meg silver Bo")) == (
        "Meg gives Bo 1 silver. Meg has 24. Bo has 16."
    )
    with pytest.raises(Refusal, match="only 24 silver"):
        fight.do("give Meg silver Bo 25")


def test_a_game_may_mean_something_else_by_pack(camp):
    fight = camp(system="wolves")
    assert about(fight, "Meg")["pack"] == "grey"
    assert "stow" not in fight.commands
    assert "Pack" not in said(fight.do("show Meg"))


def test_coins_are_not_lost_to_a_full_purse(camp):
    with pytest.raises(Refusal, match="room for 1 fuel"):
        camp("count Meg fuel 5", "count Bo fuel 3 max=4", "give Meg fuel Bo 2")


def test_things_of_one_name_stay_apart(camp):
    fight = camp("weapon Meg axe bonus=1", "stow Meg axe", "weapon Meg axe bonus=2")
    fight.do('give Meg "axe (pack)" Bo')
    assert about(fight, "Bo")["pack"][0]["bonus"] == 1
    fight.do("give Meg axe Bo pack")
    assert names(fight, "Bo", "pack") == ["axe", "axe 2"]
    fight.do("drop Bo axe")
    assert names(fight, "Bo", "pack") == ["axe 2"]


def test_a_correction_reaches_the_pack(camp):
    fight = camp()
    armed = fight.do("weapon Meg axe bonus=1").entry
    fight.do("stow Meg axe")
    fight.do(f"amend {armed} bonus=3")
    assert about(fight, "Meg")["pack"][0]["bonus"] == 3


@pytest.mark.parametrize(
    ("commands", "is_allowed"),
    [
        ([], True),
        (["start"], True),
        (["start", "next"], False),
        (["start", "next", "damage Orc 9"], True),
        (["start", "next", "damage Orc 9", "add Lurker hp=9 init=1 hidden"], True),
    ],
)
def test_when_a_seat_may_change_gear(camp, commands, is_allowed):
    fight = camp("wear Meg vest 1", "weapon Meg axe", "stow Meg axe", *commands)
    ann = Session(fight, "ann")
    ann.do("orders Meg vest")
    for command in ("stow Meg vest", "don Meg axe", "give Meg axe Bo"):
        if is_allowed:
            ann.do(command)
        else:
            with pytest.raises(Refusal, match="not Meg's turn"):
                ann.do(command)


def test_players_learn_nothing_of_a_foes_pack_or_purse(camp):
    setup = ("wear Orc mail 2", "stow Orc mail", "count Orc gold 77", "start")
    ann = Session(camp(*setup, "give Orc gold Meg 5", "drop Orc mail"), "ann")
    heard = said(ann.do("history 99")) + str(ann.do("show").as_json())
    assert "Orc gives Meg 5 gold" in heard
    assert "mail" not in heard and "Orc has" not in heard
    with pytest.raises(Refusal, match="not of the party"):
        ann.do("give Meg gold Orc")
