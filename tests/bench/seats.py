"""A hosted table: the GM's screen, and eight seats through the real OpenSSH client."""

import re
import select
import time
from statistics import median

from tests.bench.on_screen import COLOUR, SIZE, cpu_seconds, peak_megabytes, press
from tests.bench.rows import KEY_MS, MEGABYTES
from tests.bench.table import row, time_row
from tests.support.hosting import HostedTable
from tests.support.terminal import ENTER, TRACKER
from tracker.fight import Fight
from tracker.hosting.table import present

SEATS = 8
REPEATS = 15
KEY_REPEATS = 11
HOME = "\x1b[H"
IDLE_SECONDS = 5


def settle(terminals):
    while any(terminal.read(0.05) for terminal in terminals):
        pass


def spread_time(gm, terminals, word):
    """From the GM's Enter until the last screen has been sent the entry."""
    gm.send(f":say {word}")
    settle(terminals)
    waiting = {terminal.master: terminal for terminal in terminals}
    heard = dict.fromkeys(terminals, b"")
    began = time.perf_counter()
    gm.send(ENTER)
    while waiting:
        ready, _, _ = select.select(waiting, [], [], 10)
        assert ready, f"{word} never came to every screen"
        for terminal in map(waiting.get, ready):
            heard[terminal] += terminal.read_raw(0)
            if word.encode() in heard[terminal]:
                del waiting[terminal.master]
    seconds = time.perf_counter() - began
    for terminal, data in heard.items():
        terminal.feed(data)
    settle(terminals)
    return seconds


def key_time(gm, terminals, key):
    gm.send(HOME)
    settle(terminals)
    times = []
    for _ in range(KEY_REPEATS):
        times.append(press(gm, key).seconds)
        settle(terminals)
    return median(times)


def bytes_read(process):
    """By a client, which reads only what the host sends, as nobody is typing."""
    with open(f"/proc/{process}/io") as counters:
        return int(re.search(r"rchar: (\d+)", counters.read())[1])


def idle_rows(table, seats):
    """The host's keep-alives are turned off for this, so nothing at all may come."""
    clients = [seat.process.pid for seat in seats]
    processes = [table.process.pid, *(seat.process for seat in present("seat"))]
    read = sum(map(bytes_read, clients))
    used = sum(map(cpu_seconds, processes))
    time.sleep(IDLE_SECONDS)
    sent = sum(map(bytes_read, clients)) - read
    share = (sum(map(cpu_seconds, processes)) - used) / IDLE_SECONDS
    row(
        f"An idle table, bytes sent in {IDLE_SECONDS} s besides keep-alives",
        sent,
        "",
        0,
    )
    row("An idle table, CPU for each seat", share / SEATS * 100, "%", 2)


def seat_rows(fights):
    path = fights.copy(fights.short)
    players = [f"player{number}" for number in range(SEATS)]
    with Fight(path) as fight:
        for number, player in enumerate(players):
            fight.do(f"set hero{number} player={player}")
    with HostedTable(fights.saves.folder) as table:
        table.invite(*players)
        table.host(path, keep_alive=0)
        gm = table.terminal([TRACKER, "play", path], SIZE, COLOUR)
        seats = [table.screen(player) for player in players]
        for seat in seats:
            seat.wait_for("Initiative", patience=120)
        gm.wait_for(lambda text: re.search(r"player\d|seated", text.splitlines()[0]))
        terminals = [gm, *seats]
        for terminal in terminals:
            terminal.others = ()  # each is read in its own time from here on
        times = [spread_time(gm, terminals, f"word{n}x") for n in range(REPEATS)]
        aside = f" (median {median(times) * 1e3:.0f})"
        slowest = f"An entry on every screen, with {SEATS} seats, at worst"
        row(slowest, max(times) * 1e3, " ms", 100, aside=aside)
        for name, key in (("cursor key", "j"), ("next turn", "n")):
            seconds = key_time(gm, terminals, key)
            time_row(f"The GM's {name}, with {SEATS} seats", seconds, limit_ms=KEY_MS)
        idle_rows(table, seats)
        largest = max(peak_megabytes(seat.process) for seat in present("seat"))
        host = f" (the host: {peak_megabytes(table.process.pid):.0f})"
        row("Peak memory of a seat", largest, " MB", MEGABYTES, aside=host)
