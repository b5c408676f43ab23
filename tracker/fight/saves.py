"""Making saves: a new fight, a party's next fight, a branch, a recovery or an example.

`Saves` also remembers which fight was played last, for the start screen.
"""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.core.scene import Scene
from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.engine.answer_book import Sources
from tracker.engine.answers import resolve
from tracker.engine.systems import find_start, load_system
from tracker.engine.timeline import Timeline
from tracker.fight.campaign import Campaigns, Summary, summarize
from tracker.fight.carrying import arrival_from, open_questions
from tracker.fight.fight import Fight
from tracker.files.places import drafts_folder, shipped
from tracker.files.settings import load_settings
from tracker.operating_system.processes import user_name
from tracker.store.disk import replace_file, write_new
from tracker.store.folder import SUFFIX, SaveFolder
from tracker.store.records import new_header
from tracker.store.save import Save, create_save


def verify(path: Path) -> str:
    """Checks a whole save, and says what was checked. Any damage is refused."""
    with Save(path, salvage=True) as save:
        return save.verify()


def _from_fights(
    paths: Sequence[Path], game: str | None, into: Path
) -> tuple[str, dict[str, Any], list[str]]:
    """The game, the arguments of the party's arrival, and the lines to report.

    Of several fights, the last is the one that the new fight follows.
    """
    args: dict[str, Any] = {"combatants": []}
    report = []
    for path in paths:
        with Fight(path, writable=False) as fight:
            game = game or fight.system.name
            others = args["combatants"]
            args = arrival_from(fight, game, into, State()).args
            args["combatants"] += others
            report += open_questions(fight)
    if paths[1:]:
        report.append(
            f"{into.stem} follows {paths[-1].stem}, and catches up with no other."
        )
    if not game:
        raise Refusal("say which game with --system")
    return game, args, report


class Saves(SaveFolder):
    """The folder of saves, and the ways to make a fight in it."""

    def create(
        self,
        fight: str,
        system_name: str | None,
        sources: Sequence[str] = (),
        seed: int | None = None,
        encoding: str | None = None,
    ) -> tuple[Path, list[str]]:
        """Makes a fight from earlier fights and files. Gives its path and a report."""
        fights = [name for name in dict.fromkeys(sources) if self.names_a_fight(name)]
        files = [name for name in sources if name not in fights]
        earlier = [self.existing(name) for name in fights]
        chosen = system_name and load_system(system_name).name
        game, args, report = _from_fights(earlier, chosen, self.path(fight))
        system = load_system(game)
        rules = {} if earlier else load_settings().house_rules(system)
        if system_name:
            rules |= find_start(system_name)[1]
        carried = args.get("rules", {})
        if files:
            from tracker.files.importing import import_files

            so_far = State(rules=carried | rules)
            imported = import_files(system, so_far, files, encoding)
            rules |= imported.rules
            args["combatants"] += imported.command.args["combatants"]
            args["rolls"] = args.get("rolls", {}) | imported.rolls
            report += imported.report
        args["rules"] = {key: carried[key] for key in carried if key not in rules}
        header = new_header(system, seed, rules)
        entries = []
        if args["combatants"]:
            scene = Scene(system, State(rules=rules))
            entry = resolve(
                scene, Command("import", args), Sources(seed=f"{header.seed}:1")
            )
            entries.append(entry._replace(number=1, by=user_name(), at=header.created))
        path = self.fresh(fight)
        create_save(path, header, entries)
        return path, report

    def branch(
        self, fight: Fight, position: int, name: str, log: Timeline | None = None
    ) -> Path:
        """Copies the fight up to `position` of its log, or of an earlier `log`."""
        path = self.fresh(name)
        nodes = fight.timeline.nodes if log is None else log.nodes
        fight.save.branch_to(path, nodes[:position])
        return path

    def demo(self, system: RuleSystem[Any]) -> Path:
        for example in sorted(shipped("saves").glob(f"*{SUFFIX}")):
            with Fight(example, writable=False) as fight:
                if fight.system is system:
                    name = self.unused_name(example.stem)
                    return self.branch(fight, len(fight.timeline), name)
        raise Refusal(
            f"{system.title} has no example fight: tracker new makes an empty one"
        )

    def recover(self, damaged: Path, name: str) -> Path:
        """Copies the readable part of a damaged save, and leaves the save as it is."""
        with Save(damaged, salvage=True) as save:
            path = self.fresh(name)
            save.copy_to(path, salvage=True)
        return path

    def remember(self, path: Path) -> None:
        """Notes the fight as the last one played, which may lie outside the folder."""
        known = _last_played()
        latest = known | {str(self.folder.absolute()): str(path.absolute())}
        if latest != known:
            with suppress(Refusal):
                replace_file(_last_played_file(), json.dumps(latest))

    def recent(self) -> list[Path]:
        """The fights of the start screen, with the last one played first."""
        last = _last_played().get(str(self.folder.absolute()))
        if not last or not os.path.exists(last):
            return self.paths()
        others = (path for path in self.paths() if path.absolute() != Path(last))
        return [Path(last), *others]


def _last_played_file() -> Path:
    return drafts_folder() / "last.json"


def _last_played() -> dict[str, str]:
    """The path of the fight played last, for each folder of saves."""
    try:
        return dict(json.loads(_last_played_file().read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


# The example campaign and the finished examples, which ship in `saves/`


def _shipped(folder: str) -> list[Summary]:
    return [summarize(path) for path in shipped("saves").glob(f"{folder}/*{SUFFIX}")]


def example_campaign(saves: Saves) -> Path:
    """Copies the example campaign into `saves`, and returns its prepared fight.

    The played fights are copied once. The prepared one is fresh, with its own dice.
    """
    *played, prepared = sorted(_shipped("campaign"), key=lambda fight: fight.depth)
    present = {fight.identity for fight in Campaigns(saves.folder).fights}
    for each in played:
        if each.identity not in present:
            copy = saves.fresh(saves.unused_name(each.name))
            write_new(copy, [each.path.read_bytes()])
    with Fight(prepared.path, writable=False) as fight:
        name = saves.unused_name(prepared.name)
        return saves.branch(fight, len(fight.timeline), name)


def finished_example(system: RuleSystem[Any]) -> Path:
    """The game's example fight, played to its end. It is only for reading."""
    for fight in _shipped("finished"):
        if fight.system == system.name:
            return fight.path
    raise Refusal(f"{system.title} has no finished example to replay")
