"""A player's journeys by key, and the text of their screen at both widths."""

import os
from contextlib import closing
from pathlib import Path

import pytest

from tests.fight.conftest import add_on
from tests.support.seats import PHONE, Table
from tracker.core.text import plain
from tracker.engine.systems import system_names
from tracker.fight import Fight
from tracker.files.places import settings_file
from tracker.hosting.feed import follow_fight
from tracker.hosting.table import Attendee, Presence, read_table, write_table
from tracker.ui.screens.watch import WatchScreen
from tracker.ui.toolkit.layout import width_of
from tracker.ui.toolkit.stack import LayerStack
from tracker.ui.toolkit.theme import MONOCHROME

__all__ = ["add_on"]

SNAPSHOTS = Path(__file__).parent / "snapshots"
FIGHTS = {
    "umerica": (
        "add Meg hp=9 init=18 side=party level=2 luck=10 player=ann",
        "weapon Meg axe bonus=+1 damage=1d8",
        "weapon Meg pistol damage=1d8 ammo=6",
        'wear Meg "tire vest" 3',
        'wear Meg "hockey mask" 1',
        "add Rook hp=8 init=15 side=party player=kim group=twins",
        "add Pip hp=4 init=15 side=party player=kim group=twins",
        "add Mutant count=3 hp=17 init=10 ac=11",
        "add Sniper hp=8 init=7 hidden",
        "count Meg fuel 6",
        "start",
        "effect Meg bless attack=1 rounds=5",
        "condition m2 prone rounds=2",
    ),
    "five-by-five": (
        "add Meg side=party attack=Ap defend=Jo armor=Jo karma=2 init=9 player=ann",
        "weapon Meg sabre rank=Ap",
        "add Mutant count=2 init=1",
        "start",
    ),
    "plain": (
        "add Meg hp=9 ac=14 side=party init=18 player=ann",
        "weapon Meg axe bonus=+3 damage=1d8",
        "add Mutant count=2 hp=7 ac=12 init=1",
        "start",
    ),
}
VIEWS = {
    "fight": (),
    "target": ("a",),
    "roll": ("a", "<enter>"),
    "commands": ("P",),
    "help": ("?",),
}


@pytest.fixture
def table_of(saves, new_fight, monkeypatch):
    monkeypatch.setattr("tracker.fight.fight.user_name", lambda: "gm")
    tables = []

    def make(system="umerica"):
        fight = new_fight(*FIGHTS[system], system=system, name="ambush")
        tables.append(Table(saves, fight.path))
        return tables[-1]

    yield make
    for table in tables:
        table.close()


@pytest.fixture
def table(table_of):
    return table_of()


def check(rows, name):
    shown = "".join(f"{row.rstrip()}\n" for row in rows)
    path = SNAPSHOTS / f"{name}.txt"
    if os.environ.get("TRACKER_WRITE_SNAPSHOTS"):
        path.write_text(shown, "utf-8")
    assert shown == path.read_text("utf-8")


@pytest.mark.parametrize("size", [(80, 24), PHONE])
@pytest.mark.parametrize("system", FIGHTS)
@pytest.mark.parametrize("view", VIEWS)
def test_the_snapshots(table_of, system, size, view):
    ann = table_of(system).seat("ann", size).press(*VIEWS[view])
    check(ann.rows, f"seat-{system}-{view}-{size[0]}")


@pytest.mark.parametrize("system", FIGHTS)
def test_the_snapshot_of_watching_on_a_phone(saves, table_of, system):
    with Fight(table_of(system).path, writable=False) as fight:
        stack = LayerStack(saves)
        stack.push(WatchScreen(stack, follow_fight(fight)))
        check(map(plain, stack.frame(*PHONE)), f"watch-{system}-40")


@pytest.mark.parametrize("size", [(80, 24), PHONE, (32, 8)])
def test_a_whole_turn(table, size):
    ann = table.seat("ann", size)
    kim = table.seat("kim", size)
    assert (ann.bells, kim.bells) == (1, 0)
    assert ann.stack.title == "Your turn! ambush: ann"
    ann.press("a2", "<enter>", "15", "<enter>", "4", "<enter>", "n")
    table.wait()
    assert (ann.bells, kim.bells) == (1, 1)
    assert ann.stack.title == "ambush: ann"
    assert "Your turn" in kim.words
    assert ann.screen.session.fight.state.combatants["m2"].sheet.hp == 13


def test_a_turn_in_five_by_five(table_of):
    ann = table_of("five-by-five").seat("ann").press("a", "<enter>", "11", "r")
    assert "(ann: hit 1,1 typed" in ann.words


def test_luck_turns_a_miss(table):
    ann = table.seat("ann").press("a1", "<enter>", "7", "<enter>")
    assert "b spends Luck" in ann.footer
    assert "it is spent, enough or not" in ann.press("b").footer
    ann.press("2", "<enter>", "5", "<enter>")
    assert "Meg hits m1" in ann.words
    assert "Luck 8" in ann.words


@pytest.mark.parametrize(
    ("keys", "logged"),
    [
        (("#fuel -2", "<enter>"), "fuel 4"),
        (("wpis", "<tab>", "<enter>"), "wields pistol"),
        (("ccharg", "<enter>"), "charging"),
        (("vwill 10", "<enter>", "12", "<enter>"), "save 12 typed"),
        (("t", "<enter>", "12", "<enter>"), "12 typed"),
        (("Drook", "<enter>"), "Meg delays"),
        (("r2d6", "<enter>"), "2d6"),
        (('"Run!', "<enter>"), "Run!"),
        (("Psay", "<enter>", "Hi all", "<enter>"), "Hi all"),
        ((":cou", "<tab>", "Meg fuel -1", "<enter>"), "fuel 5"),
    ],
)
def test_each_key_makes_one_entry(table, keys, logged):
    ann = table.seat("ann")
    fight = ann.screen.session.fight
    before = len(fight.timeline)
    ann.press(*keys)
    assert (ann.stack.top.error, len(fight.timeline)) == ("", before + 1)
    assert logged in ann.press("l").words


def test_a_player_with_several_picks_who_acts(table):
    table.seat("ann").press("n")
    kim = table.seat("kim", PHONE)
    assert "─ Rook " in kim.rows[1]
    kim.press("<tab>")
    assert "─ Pip " in kim.rows[1]
    kim.press("a1", "<enter>", "r")
    assert "Pip" in plain(kim.screen.view.log[-1])
    assert kim.screen.ready() == ["rook"]


def test_a_cleric_casts_from_the_games_own_key(table):
    gm = table.gm()
    gm.press(":set Rook caster=cleric spell_check=3", "<enter>", "d5", "<enter>", "n")
    kim = table.seat("kim")
    assert "f cast" in kim.rows[-1]
    kim.press("f1", "<enter>", "15", "<enter>", "r")
    assert "Rook lays on hands: 15+3" in kim.words
    assert "Meg heals" in kim.words


def test_several_attack_at_once(table):
    table.seat("ann").press("n")
    kim = table.seat("kim").press("g", "<enter>", "r")
    assert (kim.stack.top.error, kim.screen.ready()) == ("", [])
    assert "n ends your turn" in kim.footer


def test_out_of_turn_nothing_is_offered_or_asked(table):
    kim = table.seat("kim")
    assert "attack" not in kim.rows[-1]
    assert "it is not your turn" in kim.press("a").footer
    assert kim.stack.top is kim.screen


def test_a_seat_with_no_combatant_watches_and_talks(table):
    lee = table.seat("lee")
    assert "Meg" in lee.rows[1]
    assert "lee has no combatant" in lee.press("t").footer
    offered = [choice.name for choice in lee.press("P").stack.top.choices]
    assert "say" in offered
    assert "attack" not in offered
    assert "Hello" in lee.press("<escape>", '"Hello', "<enter>").words


def test_the_gms_settings_are_neither_used_nor_changed(table):
    written = 'ascii = true\ntheme = "nonesuch"\n[keys]\nattack = "z"\n'
    settings_file().parent.mkdir(parents=True, exist_ok=True)
    settings_file().write_text(written, "utf-8")
    ann = table.seat("ann")
    assert (ann.stack.warnings, ann.screen.key_of("attack")) == ([], "a")
    was_ascii = ann.stack.ascii_only
    ann.press("TTI")
    assert (ann.stack.theme, ann.stack.ascii_only) == (MONOCHROME, not was_ascii)
    assert settings_file().read_text("utf-8") == written


@pytest.mark.parametrize("system", [*system_names(), "darts"])
def test_every_command_and_key_of_a_seat_opens(add_on, saves, new_fight, system):
    fight = new_fight(system=system)
    hp = " hp=9" if any(param.name == "hp" for param in fight.system.fields) else ""
    fight.do(f"add Meg side=party player=ann init=9{hp}")
    fight.do(f"add Rat init=1{hp}")
    fight.do("start")
    with closing(Table(saves, fight.path)) as table:
        ann = table.seat("ann")
        for verb in sorted(ann.screen.commands.keys() - {"next"}):
            ann.press("P", verb, "<enter>")
            assert ann.stack.top is not ann.screen, verb
            assert len(ann.rows) == 24
            ann.stack.close_above(ann.screen)
        for action in ann.screen.actions[:-1]:  # the last one leaves
            ann.press(*(f"<{key}>" for key in action.keys[:1]))
            assert len(ann.rows) == 24
            ann.stack.close_above(ann.screen)


@pytest.mark.parametrize("keys", [(), ("a",), ("a", "<enter>"), ("l",), (":", "x")])
def test_the_frame_fills_any_window(table, keys):
    ann = table.seat("ann").press(*keys)
    for width in (32, 40, 63, 64, 120):
        for height in (*range(8, 15), 40):
            frame = ann.stack.frame(width, height)
            assert [width_of(row) for row in frame] == [width] * height


def test_trouble_with_the_save_names_no_file(table):
    ann = table.seat("ann", (200, 24))
    table.path.write_bytes(b"something else")
    ann.press('"Hello', "<enter>")
    assert "tell the GM" in ann.footer
    assert str(table.path.parent) not in ann.text


def test_an_idle_seat_has_nothing_to_draw(table):
    ann = table.seat("ann")
    gm = table.gm()
    table.wait()
    assert not ann.stack.tick()
    gm.press("d1", "<enter>")
    assert ann.stack.tick()


def test_a_seat_follows_the_table_and_says_when_the_gm_is_away(
    saves, new_fight, monkeypatch
):
    monkeypatch.setattr("tracker.hosting.table.LOOK_SECONDS", 0)
    with closing(Table(saves, None)) as table:
        ann = table.seat("ann", PHONE)
        assert "No fight yet" in ann.text
        for system in ("umerica", "five-by-five"):
            fight = new_fight(*FIGHTS[system], system=system, name=system)
            path = os.path.realpath(fight.path)
            write_table(read_table().having_played(path)._replace(fight=path))
            with closing(Presence(Attendee("gm", fight=path))):
                table.wait(0)
                assert ann.screen.system.name == system
                assert "away" not in ann.rows[0]
            if system != "umerica":
                ann.press("ne quick?", "<enter>")  # the rest of the line below
                assert ann.screen.state.active == "meg"
            table.wait(0)
            assert "GM is away" in ann.rows[0]
            ann.press('"Anyo')


def test_a_turn_is_offered_only_once_someone_hidden_has_had_theirs(table):
    gm = table.gm()
    gm.press(":move Sniper before Meg", "<enter>")
    while gm.screen.state.round == 1:
        gm.press(":next", "<enter>")
    ann = table.seat("ann")
    assert ann.screen.state.active == "meg"
    assert "Waiting for the GM." in ann.footer
    assert "Your turn" not in ann.footer + ann.stack.title
    assert ann.bells == 0
    gm.press(":next", "<enter>")
    assert ann.stack.tick()
    assert "Your turn Meg" in ann.footer
    assert ann.bells == 1


def test_a_turn_that_passes_to_someone_hidden_is_over(table):
    table.gm().press(":move Sniper after Meg", "<enter>")
    ann = table.seat("ann").press("n")
    assert "Your turn" not in ann.footer
    assert "not your turn" in ann.press("a").footer
    kim = table.seat("kim")
    assert "Rook is up" in kim.words
    assert "Waiting for the GM." in kim.footer
    assert "waiting for the GM" in kim.press("a").footer
