"""The parts of the benchmark: which measures each takes, and their targets."""

from tests.bench import in_engine, in_store, on_screen
from tests.bench.every_key import reading_the_log, tour
from tests.bench.fights import GAMES
from tests.bench.table import row, time_row
from tracker.engine.systems import load_system

KEY_MS = 16
MEGABYTES = 60
COMMAND_KEYS = {"next": "Next turn", "attack": "Attack", "undo": "Undo"}


def start(fights):
    bare, short, long = on_screen.starts([fights.short, fights.long])
    for measure, seconds, limit in (
        ("First frame, 300 entries", short.frame, 1.5),
        ("First frame, 10,000 entries", long.frame, 1.5),
        ("First key answered, 10,000 entries", long.key, None),
    ):
        aside = f" ({seconds * 1e3:.0f} ms against {bare * 1e3:.0f})"
        ratio = seconds / bare
        row(f"{measure}, against the bare app", ratio, "×", limit, aside=aside)


def _slowdown(session, usual):
    return max(
        session.keys[key].seconds / usual.keys[key].seconds for key in usual.keys
    )


def keys(fights):
    usual = on_screen.session(fights.copy(fights.short))
    in_a_crowd = on_screen.session(fights.copy(fights.crowded))
    late = on_screen.session(fights.copy(fights.long))
    time_row("Cursor key to screen", usual.keys["cursor"].seconds, limit_ms=KEY_MS)
    row("Cursor key, bytes sent", usual.keys["cursor"].size / 1024, " KB", 4)
    for key, name in COMMAND_KEYS.items():
        measure = f"{name} to screen, sync included"
        time_row(measure, usual.keys[key].seconds, limit_ms=KEY_MS)
    worst = "The worst of those keys with"
    row(f"{worst} 300 combatants", _slowdown(in_a_crowd, usual), "×", 2)
    row(f"{worst} 10,000 entries", _slowdown(late, usual), "×", 2)
    row("Idle, bytes sent in 5 s", usual.idle_bytes, "", 0)
    row("Idle, CPU", usual.idle_cpu * 100, "%", 1)
    row("Peak memory at 10,000 entries", late.peak_megabytes, " MB", MEGABYTES)


def every_key(fights):
    found = tour(fights)
    seconds = found.seconds
    slowest = max(seconds, key=seconds.get)
    measure = f"The slowest of {len(seconds)} actions at first use, with 150 effects"
    row(measure, seconds[slowest] * 1e3, " ms", KEY_MS, aside=f" ({slowest})")
    late = [name for name in seconds if seconds[name] * 1e3 > KEY_MS]
    named = f" ({', '.join(late)})" if late else ""
    row(f"Those of them that take over {KEY_MS} ms", len(late), "", 0, aside=named)
    row("Peak memory after all of them", found.peak_megabytes, " MB", MEGABYTES)
    for path, entries in ((fights.affected, "300"), (fights.long, "10,000")):
        for name, (opening, filling) in reading_the_log(fights.copy(path)).items():
            measure = f"{name} of {entries} entries opens"
            aside = f" (filled in {filling * 1e3:,.0f} ms)"
            row(measure, opening * 1e3, " ms", KEY_MS, aside=aside)


def history(fights):
    long = fights.copy(fights.long)
    seek = in_engine.slowest_seek(fights.saves, long)
    time_row("Slowest seek in a replay of 10,000 entries", seek, limit_ms=50)
    undo = in_engine.slowest_undo(long)
    time_row("Slowest of 300 undos at 10,000 entries", undo, limit_ms=50)
    correction = in_engine.correction_time(long)
    time_row("A correction 100 entries back", correction, limit_ms=200)
    rate = in_engine.line_mode_rate(long)
    row("Line mode at 10,000 entries", rate, " commands/s", 500, at_least=True)


def _early_corrections(fights, path, entries):
    """The targets for time grow with the fight."""
    back = f"A correction {entries:,} entries back"
    lone = in_store.corrections(fights.copy(path), ["insert 5 log Forgotten."])
    time_row(f"{back}, of no number", lone.seconds, limit_ms=entries // 50)
    row("That correction, growth of the save", lone.growth * 100, "%", 1)
    lasting = in_store.corrections(fights.copy(path), ["amend 5 hp=9001"])
    row(f"{back}, of hit points", lasting.seconds, " s", entries * 3 // 10_000)
    row("That correction, growth of the save", lasting.growth * 100, "%", 5)


def saves(fights):
    _early_corrections(fights, fights.long, 10_000)
    notes = [f"insert 5 log Forgotten {number}." for number in range(65)]
    noted = in_store.corrections(fights.copy(fights.long), notes)
    measure = "Growth after 65 corrections"
    row(f"{measure} of no number, 10,000 entries back", noted.growth * 100, "%", 25)
    amendments = [f"amend 5 hp={9001 + number}" for number in range(65)]
    amended = in_store.corrections(fights.copy(fights.short), amendments)
    row(f"{measure} of hit points, 300 entries back", amended.growth * 100, "%", 325)
    example = fights.saves.demo(load_system("umerica"))
    listing = in_store.listing_time(example, fights.saves.folder / "many")
    row("Listing 500 saves", listing, " s", 0.8)
    light = in_store.burdened_time(fights.saves, conditions=20)
    heavy = in_store.burdened_time(fights.saves, conditions=30)
    row("1,000 combatants with 30 long conditions, against 20", heavy / light, "×", 2)


def huge(fights):
    _early_corrections(fights, fights.huge, 100_000)


def simulator(fights):
    for system, title in GAMES.items():
        seconds = in_engine.simulation_time(fights.five_a_side(system))
        row(f"1,000 fights of five against five, {title}", seconds, " s", 5)
    estimate = on_screen.first_estimate(fights.five_a_side("umerica"))
    time_row("The first estimate on the screen", estimate, limit_ms=500)


def odds(fights):
    for system, title in GAMES.items():
        seconds = in_engine.odds_time(fights.five_a_side(system))
        time_row(f"Odds, {title}", seconds, limit_ms=50)
    path = fights.five_a_side("umerica")
    heavy = ("weapon h1 axe damage=2d10+4", "wear m1 plate 3", "wear m1 helm 2")
    armored = in_engine.odds_time(path, *heavy)
    time_row("Odds, 2d10+4 against a d12 Armor Die", armored, limit_ms=50)
    with_deed = in_engine.odds_time(path, "set h1 deed=d10")
    time_row("The same with a d10 deed die", with_deed, limit_ms=150)
