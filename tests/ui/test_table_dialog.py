"""The table from the fight screen. No test here starts a host."""

import os
import re
from contextlib import closing
from pathlib import Path

import pytest
import segno

from tests.support.screen import playing
from tracker.hosting.addresses import set_public_site
from tracker.hosting.gm_table import GmTable
from tracker.hosting.invitations import invitation_with, read_invitations
from tracker.hosting.seating import Seating
from tracker.hosting.table import (
    Attendee,
    Follower,
    Presence,
    bring_table_to,
    read_table,
    table_file,
)

PARTY = ("Meg", "Zed", "Kit", "Moss", "Ivo")
PLAYERS = ("ann", "bob", "cy", "dee", "eli")


@pytest.fixture
def fight(new_fight):
    party = (
        f"add {name} side=party hp=9 init={9 - at}" for at, name in enumerate(PARTY)
    )
    return new_fight(*party, "add Orc hp=9 init=1", "start", name="bridge")


def modules_on(text):
    """The QR code at the left of the screen, as rows of dark and light modules."""
    rows = [re.match("[█▀▄ ]*", row)[0] for row in text.splitlines() if row[:1] == "█"]
    return [[cell in dark for cell in row] for row in rows for dark in (" ▄", " ▀")]


async def test_from_a_fight_to_qr_codes(saves, fight, started):
    async with playing(saves, fight.path) as gm:
        await gm.press("@", "ann", "<tab>", "bob", "<enter>", "w")
        await gm.settle()
        assert started == ["0.0.0.0:2222 0.0.0.0:8222"]
        for player, keys in (("ann", ()), ("bob", ["<down>"]), ("TV", ["t"])):
            await gm.press(*keys)
            link = re.search(r"http://192.168.1.20:8222/#\S+", gm.text)[0]
            assert invitation_with(link.partition("#")[2]).player == player
            code = [list(map(bool, row)) for row in segno.make_qr(link).matrix_iter()]
            assert modules_on(gm.text)[:-1] == code
        assert read_invitations()["tv"].watches and "ssh" not in gm.text
        set_public_site(f"https://{'long-name-' * 6}of.example.org")
        await gm.press("<up>")
        assert len(modules_on(gm.text)) == 40 and "Password" in gm.text
        await gm.press("w", "y")
        assert not read_table().serves_web and "http" not in gm.text


async def test_from_a_fight_to_five_invitations(saves, fight, started):
    async with playing(saves, fight.path) as gm:
        copied = []
        gm.stack.on_copy = copied.append
        await gm.press("@")
        for player in PLAYERS[:-1]:
            await gm.press(player, "<tab>")
        await gm.press(PLAYERS[-1], "<enter>", "<enter>")
        assert "Open the table to the network?" in gm.text and not started
        await gm.press("y", *["<enter>"] * 5)
        await gm.settle()
        # Besides the names, and one Enter that answered nothing.
        assert gm.keystrokes - len("".join(PLAYERS)) - 1 == 12
        assert started == ["0.0.0.0:2222"]
        given = [gm.fight.state.combatants[name.lower()].player for name in PARTY]
        assert given == list(PLAYERS)
        for player, text in zip(PLAYERS, copied, strict=True):
            sent = rf"ssh -p 2222 {player}@192\.168\.1\.20\nPassword: (.+)"
            code = re.fullmatch(sent, text)[1]
            assert read_invitations()[player].accepts(code)
        assert code in gm.text

        await gm.press("x", "y", "h", "y")
        assert list(read_invitations()) == list(PLAYERS[:-1])
        assert not read_table().hosting and "Not hosting" in gm.text


async def test_a_player_with_several_behind_a_tunnel(saves, fight, started):
    fight.do("set meg player=ann")
    async with playing(saves, fight.path) as gm:
        await gm.press("@+", "Bo Li", "<tab>", "zed, kit", "<enter>", "n")
        await gm.settle()
        assert started == ["127.0.0.1:2222"] and "Zed, Kit" in gm.text
        await gm.press("a", "games.example:4000", "<enter>")
        assert "ssh -p 4000 bo-li@games.example" in gm.text
        await gm.press("a", "<tab>", "0.0.0.0:2300", "<enter>")
        assert "Open the table to the network?" in gm.text
        await gm.press("<escape>")
        assert read_table().listen == "127.0.0.1:2222"


async def test_the_header_says_who_is_seated(saves, fight):
    def seat(player):
        return closing(Presence(Attendee("seat", os.path.realpath(fight.path), player)))

    async with playing(saves, fight.path) as gm:
        with seat("ann"), seat("bob"):
            await gm.wait_for("ann, bob seated")
            with seat("Bartholomew of the Marsh"):
                await gm.wait_for("3 seated")
                assert "bridge" in gm.rows[0]


def sitting_at(fight):
    table = GmTable()
    table.sit_at(fight.path)
    table.refresh()
    return closing(table)


def test_a_fight_that_is_being_prepared_is_not_shown(fight, new_fight, tmp_path):
    feed = tmp_path.resolve() / "feed"
    with sitting_at(fight) as playing_now:
        playing_now.share(feed)
        with sitting_at(new_fight(name="secret")) as preparing:
            assert not preparing.is_here and not preparing.feed
            assert "secret" not in feed.read_text("utf-8")
            preparing.bring_here()
            for table in (playing_now, preparing):
                table.refresh()
            assert (playing_now.feed, preparing.feed) == (None, feed)


@pytest.mark.parametrize("hours", [1, 24])
def test_a_fight_opened_later_is_shown_only_once_the_table_is_brought(
    fight, new_fight, tmp_path, started, hours
):
    with sitting_at(fight) as table:
        table.share(tmp_path.resolve() / "feed")
        table.start_hosting("127.0.0.1:2222")
    for path in (fight.path, table_file()):
        then = path.stat().st_mtime - hours * 3600
        os.utime(path, (then, then))
    with sitting_at(new_fight(name="secret")) as table:
        assert not table.feed and Path(Follower().fight).stem == "bridge"
        assert "secret" not in (tmp_path / "feed").read_text("utf-8")
        table.bring_here()
        table.refresh()
        assert Path(Follower().fight).stem == "secret"
        # The feed and the host resume only that evening.
        assert bool(table.feed) == bool(started) == (hours == 1)


def test_nothing_done_in_preparation_moves_the_table(
    fight, new_fight, tmp_path, started
):
    with sitting_at(fight) as table:
        assert Follower().fight == ""
        table.start_hosting("127.0.0.1:2222")
    with sitting_at(new_fight(name="secret")) as table:
        table.start_hosting("127.0.0.1:2300")
        table.share(tmp_path.resolve() / "preview")
        table.sit_at(new_fight(name="secret-2").path)
        table.refresh()
        assert Path(Follower().fight).stem == "bridge" and not read_table().feed


async def test_the_screen_says_where_the_players_are(saves, fight, new_fight):
    bring_table_to(fight.path)
    with closing(Seating("ann")) as ann:
        async with playing(saves, new_fight(name="lair").path) as gm:
            await gm.wait_for("The players are at bridge. @ and then b brings them")
            assert "players at bridge" in gm.rows[0]
            assert not ann.refresh(at_once=True)
            await gm.press("@bq")
            assert ann.refresh(at_once=True) and ann.session.fight.title == "lair"
            await gm.wait_for("ann seated")
