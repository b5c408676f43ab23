"""A name whose characters take two cells each gets the room it needs."""

from rich.cells import cell_len

from tests.support.screen import playing, starting
from tests.support.terminal import run_tracker
from tracker.core.text import plain
from tracker.fight.players.filter import PlayerFilter
from tracker.ui.toolkit.picker import Choice, Picker
from tracker.ui.widgets.player_view import player_board

WIDE = "山田太郎"
FIGHT = (
    f"add {WIDE} hp=9 side=party init=3",
    "add Meg hp=9 side=party init=2",
    "add Orc hp=9 init=1",
    "start",
)


def columns_of(text, rows):
    return [cell_len(row[: row.index(text)]) for row in rows if text in row]


def test_on_the_players_screen(new_fight):
    fight = new_fight(*FIGHT)
    first_row = player_board(
        PlayerFilter(fight.system, fight.timeline).view(fight.title), "", 80, 20
    )[1]
    assert WIDE in plain(first_row)


async def test_on_the_start_screen(saves, new_fight):
    new_fight(name=WIDE)
    async with starting(saves) as gm:
        assert WIDE in gm.rows[2]


async def test_in_a_list_to_pick_from(saves, new_fight):
    async with playing(saves, new_fight().path) as gm:
        picker = Picker(gm.stack, "Pick", lambda query: [Choice(WIDE, "", print)])
        assert WIDE in plain(picker.body(80, 10)[1])


def test_in_the_list_of_fights(new_fight):
    new_fight(name=WIDE)
    new_fight(name="yard")
    first, second = columns_of("umerica", run_tracker("list").stdout.splitlines())
    assert first == second


def test_in_the_simulators_report(new_fight):
    report = run_tracker(
        "simulate", new_fight(*FIGHT).path, "--runs", 10, "--seed", 1
    ).stdout.splitlines()
    first, second = columns_of(
        "%", [row for row in report if WIDE in row or "Meg" in row]
    )
    assert first == second
