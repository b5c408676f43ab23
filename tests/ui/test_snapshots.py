"""The text of every screen, prompt and dialog at 80x24.

After a change that is meant, `make snapshots` writes them again. Read the diff.
"""

import os
import time
from pathlib import Path

import pytest

from tests.support.screen import playing, showing, starting
from tracker.fight import Fight
from tracker.fight.saves import Saves
from tracker.hosting.feed import follow_fight
from tracker.ui.screens.replay import ReplayScreen
from tracker.ui.screens.watch import WatchScreen

SNAPSHOTS = Path(__file__).parent / "snapshots"
GENERATED = Path(__file__).parent.parent / "samples" / "zero-level.txt"
STAT_BLOCK = "Gnasher: Init +1; Atk bite +2 melee (1d6); AC 12; HD 2d8; hp 9; Act 1d20"

UMERICA = (
    "add Meg hp=9 init=18 side=party level=2 luck=10 ref=1",
    "weapon Meg axe bonus=+1 damage=1d8",
    "weapon Meg knife damage=1d4",
    'wear Meg "tire vest" 3',
    'wear Meg "hockey mask" 1',
    "wear Meg hubcap shield",
    "add Mutant count=3 hp=7 init=15 ac=11",
    "weapon Mutant club damage=1d6",
    "add Sniper hp=8 init=7 hidden",
    "condition m2 prone rounds=2",
    "start",
    "attack Meg m3 hit=15 dmg=3",
)
FIVE_BY_FIVE = (
    "add Cy side=party attack=Ap defend=Jo armor=Jo karma=2 init=3",
    "weapon Cy sabre rank=Ap",
    "add Bandit count=2 init=1",
    "start",
)
PLAIN = (
    "add Ada side=party hp=20 ac=15 init=18 attacks=2",
    "weapon Ada sword bonus=+4 damage=1d8+2 type=slashing",
    "add Hound count=2 hp=11 ac=13 armor=1 init=12",
    "weapon Hound bite bonus=+3 damage=1d6",
    "add Wisp hp=4 init=3",
    "effect h2 prone",
    "start",
    "attack Ada h1 adv hit=3,17 dmg=2",
)
AMBUSHES = {"umerica": UMERICA, "five-by-five": FIVE_BY_FIVE, "plain": PLAIN}
PLAIN_BLOCKS = """Lurker: AC 6, HD 2 (9hp), Att 2 × claw (1d4 + mud), THAC0 18, ML 8

Wight
5 HP, 1 Armor, 11 STR, 9 DEX, 7 WIL, hooks (d6+d6)
"""


def palette(words):
    return f"P|{words}|<enter>"


# The keys that reach each snapshot, parted by bars.
IN_EVERY_GAME = {
    "fight": "",
    "target": "a",
    "roll": "a|<enter>",
    "damage": "d",
    "heal": "h",
    "free-roll": "r",
    "condition": "c",
    "add": "+",
    "add-form": "+|Zed|<enter>",
    "edit": "e",
    "gear": "w",
    "sheet": "<enter>",
    "odds": "o",
    "simulate": "S",
    "summary": "E",
    "post": "p",
    "help": "?",
    "palette": "P",
    "replay": "R",
    "house-rules": palette("house rule"),
}
IN_UMERICA = {
    "strike": "s",
    "armor-die": ":attack m1 Meg hit=15 dmg=4|<enter>",
    "choice": ":attack m1 Meg hit=15 dmg=4 soak=1|<enter>",
    "paused": "a|<enter>|15|<enter>|<escape>",
    "refused-roll": "a|<enter>|99|<enter>",
    "offer": ":attack Meg m1 hit=8|<enter>",
    "burn": ":attack Meg m1 hit=8|<enter>|B",
    "group-target": "n|g",
    "group-attack": ":attack Mutant Meg m1.hit=2 m2.hit=3 m3.hit=4|<enter>",
    "marked": "j| |j| ",
    "folded": "j|z",
    "undone": "u",
    "command": ":",
    "completion": ":at",
    "refusal": ":atack|<enter>",
    "query": ":show|<enter>",
    "find": "/m",
    "note": "i",
    "delay": "D",
    "rolling": "W",
    "keep": "K",
    "gear-form": "w|e",
    "gear-library": "w|+",
    "log": "l",
    "amend": "l|<enter>",
    "insert": "l|i",
    "correction": "l|v",
    "log-help": "l|?",
    "next-fight": "F",
    "copy": "C",
    "themes": "T",
    "import-file": palette("import a file"),
    "export": palette("write a recap"),
    "share": palette("share a feed"),
    "who-plays": "@",
    "allow": palette("co-GM"),
    "tables": palette("own tables"),
    "replay-go-to": "R|g",
    "replay-follow": "R|f",
    "replay-branch": "R|b",
    "replay-help": "R|?",
    "help-rules": "?|<tab>",
    "won": ":damage foes 20|<enter>",
}
IN_PLAIN = {"advantage": "a|+|<enter>|3 17", "save": "v"}
AT_THE_START = {"start": "", "new": "n", "demo": "d", "open": "o", "start-help": "?"}
IN_A_FIGHT = [
    *(("umerica", *case) for case in (IN_EVERY_GAME | IN_UMERICA).items()),
    *(("five-by-five", *case) for case in IN_EVERY_GAME.items()),
    *(("plain", *case) for case in (IN_EVERY_GAME | IN_PLAIN).items()),
]


@pytest.fixture
def saves(tmp_path, monkeypatch):
    """A relative folder and a fixed user, so that nothing of the machine shows."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tracker.fight.fight.user_name", lambda: "gm")
    return Saves(Path("saves"))


@pytest.fixture
def ambush(new_fight):
    def make(system="umerica"):
        return new_fight(*AMBUSHES[system], system=system, name="ambush").path

    return make


def changed_at_noon(path):
    noon = time.mktime((2026, 1, 2, 12, 0, 0, 0, 0, -1))
    os.utime(path, (noon, noon))


async def check(player, name, keys=""):
    await player.press(*filter(None, keys.split("|")))
    await player.settle()
    shown = "".join(f"{row.rstrip()}\n" for row in player.rows)
    shown = shown.replace(f"saves{os.sep}", "saves/")
    path = SNAPSHOTS / f"{name}.txt"
    if os.environ.get("TRACKER_WRITE_SNAPSHOTS"):
        path.write_text(shown, "utf-8")
    assert shown == path.read_text("utf-8")


@pytest.mark.parametrize(("system", "name", "keys"), IN_A_FIGHT)
async def test_in_a_fight(saves, ambush, system, name, keys):
    async with playing(saves, ambush(system)) as player:
        await check(player, f"{system}-{name}", keys)


@pytest.mark.parametrize("system", AMBUSHES)
async def test_an_empty_fight(saves, new_fight, system):
    async with playing(saves, new_fight(system=system).path) as player:
        await check(player, f"{system}-empty")


async def test_pasted_blocks_of_other_games(saves, ambush):
    async with playing(saves, ambush("plain")) as player:
        await player.paste(PLAIN_BLOCKS)
        await check(player, "plain-import")


async def test_a_pasted_stat_block(saves, ambush):
    async with playing(saves, ambush()) as player:
        await player.paste(STAT_BLOCK)
        await check(player, "umerica-import")


@pytest.mark.parametrize(
    ("name", "keys"),
    [("generated", ""), ("naming", "<enter>|Ann, Kim|<enter>|Bo")],
)
async def test_generated_characters(saves, ambush, name, keys):
    async with playing(saves, ambush()) as player:
        await player.paste(GENERATED.read_text("utf-8"))
        await check(player, f"umerica-{name}", keys)


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("table", "@"),
        ("table-invite", "@|+"),
        ("table-how-to-host", "@|h"),
        ("table-starting", "@|<enter>|n"),
        ("table-addresses", "@|a"),
        ("table-public-key", "@|K"),
        ("table-help", "@|?"),
    ],
)
async def test_the_table(saves, new_fight, monkeypatch, name, keys):
    monkeypatch.setattr("secrets.randbelow", lambda limit: 1234)
    players = ("set Meg player=ann", "add Rook hp=7 init=4 side=party player=kim")
    fight = new_fight(*UMERICA, *players, name="ambush")
    async with playing(saves, fight.path) as player:
        await check(player, name, keys)


async def test_a_finished_simulation(saves, ambush):
    async with playing(saves, ambush()) as player:
        await player.press("S", "<pagedown>", "20", "<tab>", "<tab>", "1", "<enter>")
        await player.wait_for("Esc close")
        await check(player, "umerica-simulated")


@pytest.mark.parametrize(
    ("name", "size"),
    [("too-small", (30, 8)), ("narrow", (50, 20)), ("wide", (132, 30))],
)
async def test_other_sizes(saves, ambush, name, size):
    async with playing(saves, ambush(), size) as player:
        await check(player, name)


async def test_recovering_a_damaged_save(saves, ambush):
    path = ambush()
    path.write_bytes(path.read_bytes().replace(b"tire vest", b"tyre vest", 1))
    changed_at_noon(path)
    async with starting(saves) as player:
        await check(player, "recovery", "<enter>")


@pytest.mark.parametrize(("name", "keys"), AT_THE_START.items())
async def test_at_the_start(saves, ambush, name, keys):
    changed_at_noon(ambush())
    async with starting(saves) as player:
        await check(player, name, keys)


async def test_watching(saves, ambush):
    with Fight(ambush(), writable=False) as fight:
        source = follow_fight(fight)
        async with showing(saves, lambda stack: WatchScreen(stack, source)) as player:
            await check(player, "watch")


async def test_the_players_replay(saves, ambush):
    path = ambush()
    async with showing(saves, lambda d: ReplayScreen(d, path, player=True)) as player:
        await check(player, "replay-player")
