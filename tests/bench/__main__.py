"""`make bench`: prints each measure beside its target, as a Markdown table. Needs Linux, for /proc."""

import os
import shutil
import tempfile
from pathlib import Path

from tests.bench import fights, in_engine, on_screen
from tracker.cli.main import collect_seldom
from tracker.fight.saves import Saves
from tracker.operating_system import usable_cores


def row(measure, value, unit, limit, *, at_least=False, aside=""):
    met = value >= limit if at_least else value <= limit
    figure = (
        f"{value:,.0f}"
        if value >= 100 or value == int(value)
        else f"{value:.1f}"
        if value >= 3
        else f"{value:.2f}"
    )
    target = f"{'≥' if at_least else '≤'} {limit:,}{unit}"
    print(
        f"| {measure} | {figure}{unit}{aside} | {target} | {'yes' if met else 'NO'} |",
        flush=True,
    )


def screen_rows(short, long, crowded):
    bare, *frames = on_screen.first_frames([short, long])
    for entries, seconds, limit in zip(
        ("300", "10,000"), frames, (1.8, 2), strict=True
    ):
        aside = f" ({seconds * 1e3:.0f} ms against {bare * 1e3:.0f})"
        row(
            f"First frame, {entries} entries, against the bare app",
            seconds / bare,
            "×",
            limit,
            aside=aside,
        )
    usual, *bigger = (on_screen.session(path) for path in (short, crowded, long))
    row("Cursor key to screen", usual["cursor"][0] * 1e3, " ms", 16)
    row("Cursor key, bytes sent", usual["cursor"][1] / 1024, " KB", 4)
    for key, name in (("next", "Next turn"), ("attack", "Attack"), ("undo", "Undo")):
        row(f"{name} to screen, sync included", usual[key][0] * 1e3, " ms", 33)
    for name, figures in zip(("300 combatants", "10,000 entries"), bigger, strict=True):
        worst = max(
            figures[key][0] / usual[key][0]
            for key in ("cursor", "next", "attack", "undo")
        )
        row(f"The worst of those keys with {name}", worst, "×", 2)
    row("Idle, bytes sent in 5 s", usual["idle"][1], "", 0)
    row("Idle, CPU", usual["idle"][0] * 100, "%", 1)
    row("Peak memory at 10,000 entries", bigger[1]["memory"], " MB", 80)


def engine_rows(saves, long):
    collect_seldom()  # as the program does
    row(
        "Slowest seek in a replay of 10,000 entries",
        in_engine.slowest_seek(saves, long) * 1e3,
        " ms",
        50,
    )
    row(
        "Slowest of 300 undos at 10,000 entries",
        in_engine.slowest_undo(long) * 1e3,
        " ms",
        50,
    )
    row(
        "A correction 100 entries back",
        in_engine.correction_time(long) * 1e3,
        " ms",
        200,
    )
    row(
        "Line mode at 10,000 entries",
        in_engine.line_mode_rate(long),
        " commands/s",
        500,
        at_least=True,
    )
    for system, title in (("umerica", "Umerica"), ("five-by-five", "Five by Five")):
        path = fights.five_a_side(saves, system)
        seconds = in_engine.program_time(
            "simulate", path, "--runs", 1000, "--seed", 1, "--cores", 2
        )
        row(f"1,000 fights of five against five, {title}", seconds, " s", 5)
        row(f"Odds, {title}", in_engine.odds_time(path) * 1e3, " ms", 50)
    heavy = ("weapon h1 axe damage=2d10+4", "wear m1 plate 3", "wear m1 helm 2")
    path = saves.path("five-umerica")
    row(
        "Odds, 2d10+4 against a d12 Armor Die",
        in_engine.odds_time(path, *heavy) * 1e3,
        " ms",
        50,
    )
    row(
        "The same with a d10 deed die",
        in_engine.odds_time(path, "set h1 deed=d10") * 1e3,
        " ms",
        150,
    )


def main():
    # Beside the checkout, because a temporary folder in memory would make syncing free.
    folder = Path(tempfile.mkdtemp(prefix=".bench-", dir=".")).absolute()
    os.environ.update(
        {f"XDG_{kind}_HOME": str(folder / kind) for kind in ("DATA", "CONFIG", "STATE")}
    )
    try:
        saves = Saves(folder)
        print(
            f"{usable_cores()} cores; one synced append takes {on_screen.sync_time(folder) * 1e3:.2f} ms.\n"
        )
        short, long, crowded = (
            fights.long_fight(saves, *size)
            for size in ((30, 300), (30, 10_000), (300, 300))
        )
        print("| Measure | Result | Target | Met |\n|---|--:|--:|---|")
        screen_rows(short, long, crowded)
        engine_rows(saves, long)
    finally:
        shutil.rmtree(folder)


if __name__ == "__main__":
    main()
