"""The parts of the benchmark, with their targets.

To add a part, write a function under `@part` that takes the `Fights` and yields a `Row`
for each measure. `make bench PARTS=other-keys` runs `other_keys` alone.
"""

import asyncio
import json
import re
import shutil
import sys
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

import aiohttp

from tests.bench.program import FIRST_FRAME, Screen, await_text, playing, run
from tests.support.hosting import HostedTable
from tests.support.terminal import ENTER, TRACKER, eventually
from tracker.fight import Fight, Session
from tracker.files.places import state_folder
from tracker.hosting.web.seat import PageSeat

PARTS = {}
KEYS_PAGE = Path(__file__).parents[2] / "docs/keys.md"
ESCAPE = "\x1b[27u"  # a bare escape is known to be a key only after a delay
KEY_BYTES = {
    "Enter": ENTER,
    "Space": " ",
    "ctrl+p": "\x10",
    "←": "\x1b[D",
    "→": "\x1b[C",
    "Home": "\x1b[H",
    "End": "\x1b[F",
    "PgUp": "\x1b[5~",
    "PgDn": "\x1b[6~",
}
# What is typed into the prompt or dialog that an action opens.
TYPED_NEXT = {
    "attack_group": "\r",
    "condition": "pro\r",
    "add": "gho",
    "palette": "exp",
    "log": "k\r",
    "replay": "hn",
}


class Row(NamedTuple):
    measure: str
    value: float
    unit: str
    most: float  # the target
    aside: str = ""


def part(function):
    PARTS[function.__name__.replace("_", "-")] = function
    return function


@part
def start(fights):
    path = fights.copy(fights.long)
    bare, ours = [], []
    for _ in range(7):
        with Screen(sys.executable, Path(__file__).with_name("bare_app.py")) as screen:
            bare.append(screen.seconds_until(FIRST_FRAME))
        with playing(path) as screen:
            screen.send(":")
            ours.append(screen.seconds_until("complete"))  # a hint under the prompt
    aside = f"{median(ours):.2f} s against {median(bare):.2f}"
    measure = "The first key answered, against a bare Textual app's first frame"
    yield Row(measure, median(ours) / median(bare), "×", 2.5, aside)

    names = [f"Early{letter}" for letter in "abcdefghijklmnopqrst"]
    with playing(path) as screen:
        screen.send("".join(f"j:add {name} hp=1\r" for name in names))
        screen.rest()
    shown = run("show", path, "--json").output
    lost = sum(f'"{name}"' not in shown for name in names)
    yield Row("Commands lost, of 20 typed ahead at the first frame", lost, "", 0)


@part
def keys(fights):
    with playing(fights.copy(fights.long)) as screen:
        screen.press(KEY_BYTES["Home"])
        cursor = [screen.press("j") for _ in range(9)]
        presses = {"Cursor key": cursor, "Next turn": [], "Attack": [], "Undo": []}
        for _ in range(9):
            presses["Next turn"].append(screen.press("n"))
            screen.press("a")
            presses["Attack"].append(screen.press(ENTER))
            presses["Undo"].append(screen.press("u"))
        for name, samples in presses.items():
            aside = f"CPU {median(each.cpu_ms for each in samples):.1f}"
            yield Row(name, median(each.ms for each in samples), " ms", 16, aside)
        size = median(each.size for each in cursor)
        yield Row("Sent for a cursor key", size / 1024, " KB", 4)
        screen.rest()
        yield Row("Sent in 3 s of idling", len(screen.read_raw(3)), " bytes", 0)


def fight_keys():
    """Returns each action's key from the manual, so that a new action is timed too."""
    section = KEYS_PAGE.read_text().split("\n## ")[1]
    umerica = re.sub(r"\| (Five by Five|Plain) \|.*", "", section)
    found = dict(re.findall(r"(\w+) `(.+?)`", umerica))
    del found["open"], found["quit"]  # these leave the fight
    return {action: KEY_BYTES.get(key, key) for action, key in found.items()}


@part
def other_keys(fights):
    with playing(fights.copy(fights.long)) as screen:
        for when, most in (("at its first use", 150), ("used again", 50)):
            presses = []
            for action, key in fight_keys().items():
                for typed in (key, *TYPED_NEXT.get(action, "")):
                    if press := screen.press(typed):
                        presses.append((press, action))
                screen.send(ESCAPE * 2)
            slowest, action = max(presses)
            aside = f"{action}, CPU {slowest.cpu_ms:.0f}"
            yield Row(f"The slowest key, {when}", slowest.ms, " ms", most, aside)
        yield Row("Peak memory after every key", screen.peak_megabytes(), " MB", 80)


def fight_of_eight(fights):
    path = fights.copy(fights.long)
    players = [f"player{number}" for number in range(8)]
    run("do", path, *(f"set hero{n} player={name}" for n, name in enumerate(players)))
    return path, players


@part
def seats(fights):
    path, players = fight_of_eight(fights)
    with HostedTable(fights.folder) as table, playing(path) as gm:
        table.invite(*players)
        table.host(path)
        screens = [table.screen(player) for player in players]
        for screen in screens:
            screen.wait_for(FIRST_FRAME, patience=120)
        times = []
        for word in (f"word{number}x" for number in range(9)):
            gm.send(f":say {word}")
            gm.rest()
            began = time.perf_counter()
            gm.send(ENTER)
            for screen in screens:
                await_text(screen, word)
            times.append((time.perf_counter() - began) * 1e3)
    yield Row("An entry reaches 8 seats over SSH", median(times), " ms", 100)


async def time_pages(table, gm, players):
    """Returns the bytes of a first load, and the ms that each entry took to arrive."""
    async with aiohttp.ClientSession(f"http://127.0.0.1:{table.web_port}") as client:

        async def heard(socket, words):
            while words not in (message := await socket.receive_str()):
                pass
            return len(message)

        sockets = [await client.ws_connect("/seat") for _ in players]
        for socket, player in zip(sockets, players, strict=True):
            await socket.send_str(table.secrets[player])
        frames = await asyncio.gather(*(heard(each, "frame") for each in sockets))
        size = len(await (await client.get("/")).read()) + max(frames)
        times = []
        for word in (f"word{number}x" for number in range(9)):
            gm.send(f":say {word}")
            gm.rest()
            began = time.perf_counter()
            gm.send(ENTER)
            await asyncio.gather(*(heard(each, word) for each in sockets))
            times.append((time.perf_counter() - began) * 1e3)
    return size, times


@part
def browsers(fights):
    path, players = fight_of_eight(fights)
    with HostedTable(fights.folder) as table, playing(path) as gm:
        table.invite(*players)
        table.host_with_page(path)
        size, times = asyncio.run(time_pages(table, gm, players))
    with Fight(path) as fight:
        page = PageSeat(Session(fight, players[0]), "page")
        used = []
        for _ in range(9):
            fight.do("next")
            began = time.process_time()
            json.dumps(page.frame())
            used.append((time.process_time() - began) * 1e3)
    aside = f"CPU {median(used):.0f} a page"
    yield Row("An entry reaches 8 pages", median(times), " ms", 150, aside)
    yield Row("A page's first load", size / 1024, " KB", 150)


@part
def simulator(fights):
    for system, title, most in (
        ("umerica", "Umerica", 11),
        ("five-by-five", "Five by Five", 6.6),
    ):
        path = fights.five_a_side(system)
        done = run("simulate", path, "--runs=1000", "--seed=1", "--cores=2")
        aside = f"CPU {done.cpu_seconds:.1f}"
        yield Row(f"1,000 simulated fights, {title}", done.seconds, " s", most, aside)


@part
def forecast(fights):
    path = fights.five_a_side("umerica")
    later = "; ".join(fights.five_a_side("umerica").stem for _ in range(2))
    for title, then, most in (
        ("a fight", "", 0.5),
        ("an evening of three", later, 1.5),
    ):
        with playing(path) as screen:
            screen.press("S")
            screen.send(f"\t{then}")
            screen.rest()
            used = screen.cpu_seconds()
            began = time.perf_counter()
            screen.send(ENTER)
            await_text(screen, "95% interval")
            seconds = time.perf_counter() - began
            aside = f"CPU {screen.cpu_seconds() - used:.2f}"
            yield Row(f"The first estimate, {title}", seconds, " s", most, aside)
            times = []
            for key, text in (("t", "one fewer"), (ESCAPE, "95% interval")) * 5:
                began = time.perf_counter()
                screen.send(key)
                await_text(screen, text)
                times.append((time.perf_counter() - began) * 1e3)
            yield Row(f"A key while simulating {title}", median(times), " ms", 50)


@part
def library(fights):
    path = fights.five_a_side("umerica")

    def recruit():
        return run("do", path, "recruit troll").cpu_seconds

    def first_plus():
        with playing(path) as screen:
            screen.rest()
            used = screen.cpu_seconds()
            screen.press("+")
            screen.rest()
            return screen.cpu_seconds() - used

    folder = Path(json.loads(run("paths", "--json").output)["library"], "umerica")
    folder.mkdir(parents=True)
    for number in range(3_000):
        (folder / f"{number}.toml").write_text(
            f'[[combatant]]\nname = "Beast {number}"\nhp = "2d8"\nref = 1\n'
            'weapons = [{ name = "bite", bonus = 2, damage = "1d6" }]\n'
        )
    recruit()  # parses and indexes the new files, which happens only once
    for name, cpu_seconds in (("`recruit`", recruit), ("The first `+`", first_plus)):
        extras = []
        for _ in range(3):
            full = cpu_seconds()
            hidden = folder.rename(folder.with_name("hidden"))
            extras.append(full - cpu_seconds())
            hidden.rename(folder)
        measure = f"{name}, extra CPU with 3,000 creatures in the library"
        yield Row(measure, median(extras), " s", 0.2)
    folder.rename(folder.with_name("hidden"))  # from the parts that run later


@part
def page(fights):
    path = fights.copy(fights.crowded)
    feed = fights.folder / "crowded.html"
    run("do", path, "add Spy hp=5 init=1")
    with Screen(TRACKER, "share", path, feed) as sharing:
        sharing.seconds_until("Sharing")
        first = sharing.cpu_seconds()
        # Hiding someone who has not fought takes them out of every earlier step.
        run("do", path, "hide spy")
        eventually(lambda: b"Spy" not in feed.read_bytes(), patience=120)
        again = sharing.cpu_seconds() - first
    measure = "The players' page of 300 combatants and 3,000 entries, CPU"
    aside = f"first {first:.1f}, again {again:.1f}"
    yield Row(measure, max(first, again), " s", 3, aside)


def seconds_to_the_start_screen(folder):
    with Screen(TRACKER, "--saves", folder) as screen:
        return screen.seconds_until("Saves are in"), screen.cpu_seconds()


@part
def campaigns(fights):
    many = fights.folder / "many"
    many.mkdir()
    for path in fights.campaign.parent.glob("*.msgpack"):
        for copy in range(10):
            shutil.copy(path, many / f"{path.stem}{'+' * copy}.msgpack")
    extras = []
    for _ in range(5):
        shutil.rmtree(state_folder() / "summaries", ignore_errors=True)
        full, empty = map(seconds_to_the_start_screen, (many, many / "none"))
        extras.append((full[0] - empty[0], full[1] - empty[1]))
    seconds, cpu = map(median, zip(*extras, strict=True))
    measure = "The start screen, extra time with 500 saves on a first run"
    yield Row(measure, seconds, " s", 1, f"CPU {cpu:.2f}")

    with playing(fights.campaign) as screen:
        screen.rest()
        began, used = time.perf_counter(), screen.cpu_seconds()
        screen.send("Y")
        await_text(screen, "The campaign from")
        seconds, cpu = time.perf_counter() - began, screen.cpu_seconds() - used
    measure = "The record of 50 fights of 300 entries opens"
    yield Row(measure, seconds, " s", 1, f"CPU {cpu:.2f}")


@part
def catch_up(fights):
    run("do", fights.campaign, "damage party 1")
    done = run("catch-up", fights.campaign, "--reroll")
    assert done.output.count("has caught up") == 49
    measure = "Catching up 50 fights of 300 entries"
    yield Row(measure, done.seconds, " s", 10, f"CPU {done.cpu_seconds:.1f}")
