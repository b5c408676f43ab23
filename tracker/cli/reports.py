"""The sub-commands that do one thing, print what came of it, and end."""

import signal
from argparse import Namespace
from pathlib import Path
from threading import Event

from tracker.cli.output import shelf_of, show, show_json
from tracker.core.errors import Refusal
from tracker.core.text import line, plain, plural
from tracker.engine.board import state_json
from tracker.engine.player import PlayerFilter
from tracker.fight import Fight
from tracker.fight.queries import heading, spoken_row, state_rows
from tracker.files import places
from tracker.files.reading import read_text
from tracker.shelf import allow_group, summarize
from tracker.store.save import Save


def _open(options: Namespace, *, writable: bool = False) -> Fight:
    return Fight(shelf_of(options).existing(options.fight), writable=writable)


def _position(fight: Fight, entry: int | None) -> int:
    return len(fight.timeline) if entry is None else entry and fight.timeline.position_of(entry)


def run_new(options: Namespace) -> None:
    path, report = shelf_of(options).create(options.fight, options.system, options.sources, options.seed)
    show([*report, f"Created {path}"])


def run_import(options: Namespace) -> None:
    from tracker.files.importing import read_import

    with _open(options, writable=True) as fight:
        imported = read_import(fight.system, fight.state, [(name, read_text(name)) for name in options.files])
        show([*fight.do(imported.command).text, *imported.report])


def run_show(options: Namespace) -> None:
    with _open(options) as fight:
        system, position = fight.system, _position(fight, options.at)
        if not options.player:
            state = fight.timeline.state(position)
            show_json(state_json(system, state)) if options.json else show(map(plain, state_rows(system, state)))
            return
        player = PlayerFilter(system, fight.timeline, position)
        if options.json:
            show_json(player.state_json())
            return
        rows = [heading(system, player.state)]
        for who in player.state.in_order():
            health = system.headline(who.sheet) if who.side == "party" else system.health_words(who.sheet)
            rows.append(spoken_row(system, player.row(who), health, who.label == player.state.active))
        show(map(plain, rows))


def run_list(options: Namespace) -> None:
    from tracker.ui.layout import fit, widest

    shelf = shelf_of(options)
    fights = [summarize(path) for path in shelf.paths()]
    if options.json:
        show_json([{**fight._asdict(), "name": fight.path.stem, "path": str(fight.path)} for fight in fights])
        return
    width = widest(fight.path.stem for fight in fights)
    rows = [
        f"{plain(fit(line(fight.path.stem), width))}  {fight.when}  "
        + (fight.problem or f"{fight.system:12}  {fight.progress:11}  {fight.cast}")
        for fight in fights
    ]
    show(rows or [f"No fights in {shelf.folder} yet: try tracker demo"])


def run_export(options: Namespace) -> None:
    from tracker.engine.export import export_json, markdown

    if options.format == "toml" and options.player:
        raise Refusal("sheets are the GM's: leave out --player, or export md or json")
    if options.who and options.format != "toml":
        raise Refusal("--who picks sheets: add --format toml")
    with _open(options) as fight:
        player = PlayerFilter(fight.system, fight.timeline) if options.player else None
        if options.format == "json":
            show_json(export_json(fight.title, fight.system, fight.timeline, player))
        elif options.format == "md":
            show(markdown(fight.title, fight.system, fight.timeline, player).split("\n"))
        else:
            from tracker.fight.writing import sheets_of

            show(sheets_of(fight, options.who).split("\n"))


def run_branch(options: Namespace) -> None:
    with _open(options) as fight:
        show([f"Created {shelf_of(options).branch(fight, _position(fight, options.at), options.new)}"])


def run_verify(options: Namespace) -> None:
    save = Save(shelf_of(options).existing(options.fight), salvage=True)
    try:
        show([save.verify()])
    finally:
        save.journal.close()


def run_recover(options: Namespace) -> None:
    shelf = shelf_of(options)
    damaged = shelf.existing(options.fight)
    path = shelf.recover(damaged, options.new or shelf.unused_name(f"{damaged.stem[:60]}-recovered"))
    with Fight(path, writable=False) as fight:
        show([f"Created {path}, whose log is {len(fight.timeline)} long. {damaged} is unchanged."])


def run_allow(options: Namespace) -> None:
    with _open(options) as fight:
        group = allow_group(fight.path, options.group, allowed=not options.off)
    show([f"{fight.path} is private again." if options.off else f"The group {group} can now play {fight.path}."])


def run_share(options: Namespace) -> None:
    from tracker.sharing import FeedWriter

    stop = Event()
    for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: stop.set())
    writer = FeedWriter(shelf_of(options).existing(options.fight), Path(options.feed))
    show([f"Sharing until stopped. Players run: tracker watch {Path(options.feed).absolute()}"])
    writer.run(stop)


def run_tables(options: Namespace) -> None:
    from tracker.files.installing import install_tables

    show([f"Installed {plural(install_tables(Path(options.file)), 'table')} in {places.tables_file()}"])


def run_paths(options: Namespace) -> None:
    paths = {
        "saves": shelf_of(options).folder,
        "settings": places.settings_file(),
        "themes": places.themes_folder(),
        "tables": places.tables_file(),
        "library": places.library_folder(),
        "drafts": places.drafts_folder(),
        "examples": places.shipped("saves"),
    }
    if options.json:
        show_json({name: str(path) for name, path in paths.items()})
    else:
        show(f"{name:9} {path}" for name, path in paths.items())
