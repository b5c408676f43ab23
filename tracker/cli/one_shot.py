"""The sub-commands that do one thing to saves or files, print the result, and end."""

import os
from argparse import Namespace
from pathlib import Path

from tracker.cli.output import complain, open_fight, saves_of, show, show_json
from tracker.core.state import State
from tracker.core.text import line, plain, plural
from tracker.engine.systems import find_start
from tracker.fight import Fight
from tracker.fight.campaign import Campaigns, Summary, behind_words
from tracker.fight.carrying import behind_notes, carry, catch_up, open_questions
from tracker.fight.players.filter import PlayerFilter
from tracker.fight.players.sightings import other_labels
from tracker.fight.queries import spoken_rows, state_rows
from tracker.fight.rows import state_json
from tracker.fight.saves import verify
from tracker.files import places
from tracker.files.importing import add_to_library, import_files
from tracker.files.sources import Sources
from tracker.files.tables import install_tables
from tracker.hosting.table import bring_table_to, read_table
from tracker.store.folder import allow_group
from tracker.ui.toolkit.layout import fit, widest

_LISTED_IN_JSON = {"changed", "system", "round", "party", "problem", "stage", "outcome"}


def _position(fight: Fight, entry: int | None) -> int:
    """Turns `--at` into a position in the log. None is now, and 0 is the very start."""
    if entry is None:
        return len(fight.timeline)
    return fight.timeline.position_of(entry) if entry else 0


def run_new(options: Namespace) -> None:
    path, report = saves_of(options).create(
        options.fight, options.system, options.sources, options.seed, options.encoding
    )
    show([*report, f"Created {path}"])


def run_import(options: Namespace) -> None:
    with open_fight(options, writable=True) as fight:
        imported = import_files(
            fight.system, fight.state, options.files, options.encoding
        )
        show([*fight.do(imported.command).text, *imported.report])
        show(behind_notes(fight, saves_of(options).folder))


def run_library(options: Namespace) -> None:
    system, rules = find_start(options.system)
    sources = Sources(system, State(rules=dict(rules)))
    with sources.naming_encoding():
        sources.add_files(options.files, options.encoding)
        added = add_to_library(sources, sources.creatures(), replace=options.replace)
    show(added.report)
    if added.unchanged:
        show(["Give --replace to overwrite what was already in your library."])


def run_show(options: Namespace) -> None:
    with open_fight(options) as fight:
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
            show(behind_notes(fight, saves_of(options).folder, later=False))


def _listed(campaigns: Campaigns, fight: Summary, name_width: int) -> str:
    name = plain(fit(line(fight.name), name_width))
    about = fight.problem or f"{fight.system:12}  {fight.progress:14}  {fight.cast}"
    if earlier := campaigns.earlier(fight):
        relation = "behind" if campaigns.is_behind(fight) else "follows"
        about += f"  ({relation} {earlier.name})"
    elif gap := campaigns.gap(fight):
        about += f"  ({gap})"
    return f"{name}  {fight.when}  {about}"


def _as_json(campaigns: Campaigns, fight: Summary, folder: Path) -> dict[str, object]:
    earlier = campaigns.earlier(fight)
    return {
        "name": fight.name,
        "path": str(folder / fight.path.name),
        **fight.model_dump(include=_LISTED_IN_JSON),
        "follows": earlier.name if earlier else None,
        "behind": campaigns.is_behind(fight),
    }


def run_list(options: Namespace) -> None:
    folder = saves_of(options).folder
    campaigns = Campaigns(folder)
    fights = campaigns.fights
    if options.json:
        show_json([_as_json(campaigns, fight, folder) for fight in fights])
    elif fights:
        width = widest(fight.name for fight in fights)
        show(_listed(campaigns, fight, width) for fight in fights)
    else:
        show([f"No fights in {folder} yet: try tracker demo"])


def run_carry(options: Namespace) -> None:
    saves = saves_of(options)
    with (
        Fight(saves.existing(options.earlier), writable=False) as earlier,
        Fight(saves.existing(options.to)) as fight,
    ):
        questions = open_questions(earlier)
        show(
            [
                *questions,
                *carry(earlier, fight).text,
                *behind_notes(fight, saves.folder),
            ]
        )
        if read_table().fight == os.path.realpath(earlier.path):
            bring_table_to(fight.path)
            show([f"The players' table is now at {fight.title}."])


def run_catch_up(options: Namespace) -> int:
    saves = saves_of(options)
    path = saves.existing(options.fight)
    Fight(path, writable=False).close()  # refuses a save that does not open
    campaigns = Campaigns(path.parent, saves.folder)
    first = campaigns.summary(path)
    if gap := campaigns.gap(first):
        show([f"{gap}."])
    steps = []
    for step in catch_up(campaigns, first, "auto" if options.reroll else "unattended"):
        steps.append(step)
        if step.reply:
            show(
                [
                    f"{step.fight.name} has caught up.",
                    *(f"  {row}" for row in step.reply.text),
                ]
            )
        else:
            advice = ": give --reroll, or catch up on the screen" if step.asks else ""
            complain(f"{step.fight.name} is still behind: {step.obstacle}{advice}")
    if not steps:
        show([f"No fight from {first.name} on is behind."])
    if before := [
        each.name for each in campaigns.behind_up_to(path) if each is not first
    ]:
        show([f"Earlier, {behind_words(before)}: tracker catch-up {before[0]}"])
    return int(any(step.obstacle for step in steps))


def run_branch(options: Namespace) -> None:
    with open_fight(options) as fight:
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
    with open_fight(options) as fight:
        group = allow_group(fight.path, options.group, allowed=not options.off)
    if options.off:
        show([f"{fight.path} is private again."])
    else:
        show([f"The group {group} can now play {fight.path}."])


def run_tables(options: Namespace) -> None:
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
