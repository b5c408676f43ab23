"""The sub-commands that do one thing, print what came of it, and end."""

from argparse import Namespace
from pathlib import Path

from tracker.cli.output import saves_of, show, show_json
from tracker.core.errors import Refusal
from tracker.core.text import line, plain, plural
from tracker.fight import Fight
from tracker.fight.players.filter import PlayerFilter
from tracker.fight.players.sightings import other_labels
from tracker.fight.queries import state_rows
from tracker.fight.rows import state_json
from tracker.fight.saves import verify
from tracker.fight.seats.dispatch import spoken_rows
from tracker.files import places
from tracker.operating_system.processes import stop_on_signals
from tracker.store.folder import Summary, allow_group, summarize


def _open(options: Namespace, *, writable: bool = False) -> Fight:
    return Fight(saves_of(options).existing(options.fight), writable=writable)


def _position(fight: Fight, entry: int | None) -> int:
    """0 stands for before the first entry, and None for now."""
    if entry is None:
        return len(fight.timeline)
    return fight.timeline.position_of(entry) if entry else 0


def run_new(options: Namespace) -> None:
    path, report = saves_of(options).create(
        options.fight, options.system, options.sources, options.seed, options.encoding
    )
    show([*report, f"Created {path}"])


def run_import(options: Namespace) -> None:
    from tracker.files.importing import import_files

    with _open(options, writable=True) as fight:
        imported = import_files(
            fight.system, fight.state, options.files, options.encoding
        )
        show([*fight.do(imported.command).text, *imported.report])


def run_show(options: Namespace) -> None:
    with _open(options) as fight:
        system = fight.system
        position = _position(fight, options.at)
        state = fight.timeline.state(position)
        if options.player:
            player = PlayerFilter(system, fight.timeline, position)
            if options.json:
                show_json(player.state_json())
            else:
                show(map(plain, spoken_rows(player)))
        elif options.json:
            show_json(state_json(system, state))
        else:
            called = other_labels(fight.timeline, position)
            show(map(plain, state_rows(system, state, called)))


def _listed(fight: Summary, name_width: int) -> str:
    from tracker.ui.toolkit.layout import fit

    name = plain(fit(line(fight.path.stem), name_width))
    about = fight.problem or f"{fight.system:12}  {fight.progress:11}  {fight.cast}"
    return f"{name}  {fight.when}  {about}"


def _as_json(fight: Summary) -> dict[str, object]:
    return {**fight._asdict(), "name": fight.path.stem, "path": str(fight.path)}


def run_list(options: Namespace) -> None:
    from tracker.ui.toolkit.layout import widest

    saves = saves_of(options)
    fights = [summarize(path) for path in saves.paths()]
    if options.json:
        show_json([_as_json(fight) for fight in fights])
    elif fights:
        width = widest(fight.path.stem for fight in fights)
        show(_listed(fight, width) for fight in fights)
    else:
        show([f"No fights in {saves.folder} yet: try tracker demo"])


def run_export(options: Namespace) -> None:
    from tracker.reports.export import export_json, markdown

    if options.format == "toml" and options.player:
        raise Refusal("sheets are the GM's: leave out --player, or export md or json")
    if options.who and options.format != "toml":
        raise Refusal("--who picks sheets: add --format toml")
    if options.gm and options.player:
        raise Refusal("give --gm or --player, not both")
    # A recap or a page is made to be sent.
    for_players = options.player or (
        options.format in ("md", "html") and not options.gm
    )
    with _open(options) as fight:
        player = PlayerFilter(fight.system, fight.timeline) if for_players else None
        if options.format == "json":
            show_json(export_json(fight.title, fight.system, fight.timeline, player))
        elif options.format == "md":
            text = markdown(fight.title, fight.system, fight.timeline, player)
            show(text.split("\n"))
        elif options.format == "html":
            from tracker.reports.page.document import Page

            show(Page(fight, for_players=for_players).html().splitlines())
        else:
            from tracker.reports.export import sheets_of

            show(sheets_of(fight, options.who).split("\n"))


def run_branch(options: Namespace) -> None:
    with _open(options) as fight:
        position = _position(fight, options.at)
        path = saves_of(options).branch(fight, position, options.new)
    show([f"Created {path}"])


def run_verify(options: Namespace) -> None:
    show([verify(saves_of(options).existing(options.fight))])


def run_recover(options: Namespace) -> None:
    saves = saves_of(options)
    damaged = saves.existing(options.fight)
    name = options.new or saves.unused_name(f"{damaged.stem[:60]}-recovered")
    path = saves.recover(damaged, name)
    with Fight(path, writable=False) as fight:
        length = len(fight.timeline)
    show([f"Created {path}, whose log is {length} long. {damaged} is unchanged."])


def run_allow(options: Namespace) -> None:
    with _open(options) as fight:
        group = allow_group(fight.path, options.group, allowed=not options.off)
    if options.off:
        show([f"{fight.path} is private again."])
    else:
        show([f"The group {group} can now play {fight.path}."])


def run_share(options: Namespace) -> None:
    from tracker.hosting.feed import FeedWriter
    from tracker.hosting.shared_page import how_to_follow

    stop = stop_on_signals()
    feed = Path(options.feed)
    writer = FeedWriter(saves_of(options).existing(options.fight), feed)
    show([f"Sharing until stopped. {how_to_follow(feed)}"])
    writer.run(stop)


def run_tables(options: Namespace) -> None:
    from tracker.files.tables import install_tables

    count, remarks = install_tables(Path(options.file), options.encoding)
    show([f"Installed {plural(count, 'table')} in {places.tables_file()}", *remarks])


def run_paths(options: Namespace) -> None:
    paths = {
        "saves": saves_of(options).folder,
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
