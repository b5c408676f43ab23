"""`make bench`: prints each measure beside its target. It needs Linux, for /proc."""

import os
import shutil
import tempfile
from pathlib import Path

from tests.bench import fights, in_engine, in_store, on_screen
from tests.bench.table import HEADING, row, time_row
from tracker.engine.systems import load_system
from tracker.fight.saves import Saves
from tracker.garbage import collect_seldom
from tracker.operating_system import usable_cores

KEY_MS = 16
COMMAND_KEYS = {"next": "Next turn", "attack": "Attack", "undo": "Undo"}
GAMES = {"umerica": "Umerica", "five-by-five": "Five by Five"}


def first_frame_rows(short, long):
    bare, *frames = on_screen.first_frames([short, long])
    for entries, seconds in zip(("300", "10,000"), frames, strict=True):
        measure = f"First frame, {entries} entries, against the bare app"
        aside = f" ({seconds * 1e3:.0f} ms against {bare * 1e3:.0f})"
        row(measure, seconds / bare, "×", 1.5, aside=aside)


def slowdown(session, usual):
    return max(
        session.keys[key].seconds / usual.keys[key].seconds for key in usual.keys
    )


def session_rows(short, long, crowded):
    usual = on_screen.session(short)
    in_a_crowd = on_screen.session(crowded)
    late = on_screen.session(long)
    time_row("Cursor key to screen", usual.keys["cursor"].seconds, limit_ms=KEY_MS)
    row("Cursor key, bytes sent", usual.keys["cursor"].size / 1024, " KB", 4)
    for key, name in COMMAND_KEYS.items():
        measure = f"{name} to screen, sync included"
        time_row(measure, usual.keys[key].seconds, limit_ms=KEY_MS)
    worst = "The worst of those keys with"
    row(f"{worst} 300 combatants", slowdown(in_a_crowd, usual), "×", 2)
    row(f"{worst} 10,000 entries", slowdown(late, usual), "×", 2)
    row("Idle, bytes sent in 5 s", usual.idle_bytes, "", 0)
    row("Idle, CPU", usual.idle_cpu * 100, "%", 1)
    row("Peak memory at 10,000 entries", late.peak_megabytes, " MB", 60)


def history_rows(saves, long):
    seek = in_engine.slowest_seek(saves, long)
    time_row("Slowest seek in a replay of 10,000 entries", seek, limit_ms=50)
    undo = in_engine.slowest_undo(long)
    time_row("Slowest of 300 undos at 10,000 entries", undo, limit_ms=50)
    correction = in_engine.correction_time(long)
    time_row("A correction 100 entries back", correction, limit_ms=200)
    rate = in_engine.line_mode_rate(long)
    row("Line mode at 10,000 entries", rate, " commands/s", 500, at_least=True)


def store_rows(saves, long):
    lone = in_store.early_correction(long, "insert 5 log Forgotten.")
    time_row(
        "A correction 10,000 entries back, of no number", lone.seconds, limit_ms=200
    )
    row("That correction, growth of the save", lone.growth * 100, "%", 1)
    lasting = in_store.early_correction(long, "amend 5 hp=9001")
    row("A correction 10,000 entries back, of hit points", lasting.seconds, " s", 3)
    row("That correction, growth of the save", lasting.growth * 100, "%", 5)
    example = saves.demo(load_system("umerica"))
    listing = in_store.listing_time(example, saves.folder / "many")
    row("Listing 500 saves", listing, " s", 0.8)
    heavier = in_store.burdened_time(saves, 30) / in_store.burdened_time(saves, 20)
    row("1,000 combatants with 30 long conditions, against 20", heavier, "×", 2)


def figure_rows(saves):
    for system, title in GAMES.items():
        path = fights.five_a_side(saves, system)
        options = ("--runs", 1000, "--seed", 1, "--cores", 2)
        seconds = in_engine.program_time("simulate", path, *options)
        row(f"1,000 fights of five against five, {title}", seconds, " s", 5)
        time_row(f"Odds, {title}", in_engine.odds_time(path), limit_ms=50)
    path = saves.path("five-umerica")
    heavy = ("weapon h1 axe damage=2d10+4", "wear m1 plate 3", "wear m1 helm 2")
    armored = in_engine.odds_time(path, *heavy)
    time_row("Odds, 2d10+4 against a d12 Armor Die", armored, limit_ms=50)
    with_deed = in_engine.odds_time(path, "set h1 deed=d10")
    time_row("The same with a d10 deed die", with_deed, limit_ms=150)


def measure_all(folder):
    sync_ms = on_screen.sync_time(folder) * 1e3
    print(f"{usable_cores()} cores; one synced append takes {sync_ms:.2f} ms.\n")
    saves = Saves(folder)
    short = fights.long_fight(saves, combatants=30, entries=300)
    long = fights.long_fight(saves, combatants=30, entries=10_000)
    crowded = fights.long_fight(saves, combatants=300, entries=300)
    print(HEADING)
    first_frame_rows(short, long)
    session_rows(short, long, crowded)
    collect_seldom()  # as the program does
    store_rows(saves, long)
    history_rows(saves, long)
    figure_rows(saves)


def main():
    # Beside the checkout, because a temporary folder in memory makes syncing free.
    folder = Path(tempfile.mkdtemp(prefix=".bench-", dir=".")).absolute()
    for kind in ("DATA", "CONFIG", "STATE"):
        os.environ[f"XDG_{kind}_HOME"] = str(folder / kind)
    try:
        measure_all(folder)
    finally:
        shutil.rmtree(folder)


if __name__ == "__main__":
    main()
