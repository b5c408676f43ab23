"""The table from the fight screen. No test here starts a host."""

import os
import re
from contextlib import closing

import pytest

from tests.support.screen import playing
from tracker.table.gm_table import GmTable
from tracker.table.invitations import read_invitations
from tracker.table.presence import Attendee, Presence
from tracker.table.record import read_record, record_file

PARTY = ("Meg", "Zed", "Kit", "Moss", "Ivo")
PLAYERS = ("ann", "bob", "cy", "dee", "eli")


@pytest.fixture
def fight(new_fight):
    party = (
        f"add {name} side=party hp=9 init={9 - at}" for at, name in enumerate(PARTY)
    )
    return new_fight(*party, "add Orc hp=9 init=1", "start", name="bridge")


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
        assert not read_record().hosting and "Not hosting" in gm.text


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
        assert read_record().listen == "127.0.0.1:2222"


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
def test_the_table_resumes_in_another_fight_only_that_evening(
    fight, new_fight, tmp_path, started, hours
):
    with sitting_at(fight) as table:
        table.share(tmp_path.resolve() / "feed")
        table.start_hosting("127.0.0.1:2222")
    for path in (fight.path, record_file()):
        then = path.stat().st_mtime - hours * 3600
        os.utime(path, (then, then))
    with sitting_at(new_fight()) as table:
        assert bool(table.feed) == bool(started) == (hours == 1)
