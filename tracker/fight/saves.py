"""Making saves: a new fight, the next fight of a party, a branch or a recovery.

`Saves` also remembers which fight was played last, for the start screen.
"""

import json
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.core.scene import Scene
from tracker.core.state import PARTY, Combatant, Rolling, Side, State
from tracker.core.system import RuleSystem
from tracker.engine.answer_book import Sources
from tracker.engine.answers import resolve
from tracker.engine.entry import Entry
from tracker.engine.systems import load_system
from tracker.engine.timeline import Timeline
from tracker.fight.fight import Fight
from tracker.files.places import drafts_folder, shipped
from tracker.files.settings import load_settings
from tracker.files.sheet_writing import written_sections
from tracker.operating_system.processes import user_name
from tracker.store.copies import create_save
from tracker.store.disk import replace_file
from tracker.store.folder import (
    SUFFIX,
    SaveFolder,
)
from tracker.store.header import Header, new_header
from tracker.store.save import Save

WrittenSheet = dict[str, Any]


def verify(path: Path) -> str:
    """Checks a whole save, and says what was checked. Any damage is refused."""
    with Save(path, salvage=True) as save:
        return save.verify()


class Handover(NamedTuple):
    party: list[Combatant]  # in the order of adding, which breaks ties in initiative
    rules: dict[str, str]  # the house rules
    rolls: dict[Side, Rolling]  # what `rolls` has set for whole sides


def _between_fights(system: RuleSystem[Any], who: Combatant) -> Combatant:
    lasting = (condition for condition in who.conditions if not condition.anchor)
    return who.but(
        sheet=system.rested(who.sheet),
        initiative=None,
        initiative_borrowed=False,
        conditions=tuple(lasting),
    )


def handover(system: RuleSystem[Any], state: State) -> Handover:
    """The party, house rules and rolling habits that pass to the next fight.

    Everyone in the party who is not dead comes along under the same label, still hurt.
    Only initiative and conditions that are counted in rounds stay behind.
    """
    everyone = sorted(state.combatants.values(), key=lambda who: who.arrival)
    party = [
        _between_fights(system, who)
        for who in everyone
        if who.side == PARTY and who.status != "dead"
    ]
    return Handover(party, dict(state.rules), dict(state.rolls))


class _Setup:
    """The game, house rules and combatants that a new fight starts with."""

    def __init__(self, system: RuleSystem[Any], rules: dict[str, str]) -> None:
        self.system = system
        self.rules = rules
        self.rolls: dict[Side, Rolling] = {}
        self.combatants: list[WrittenSheet] = []
        self.report: list[str] = []

    def carry_over(self, earlier: Fight) -> None:
        if earlier.system is not self.system:
            raise Refusal(
                f"{earlier.path} is a fight of {earlier.system.title}: "
                "its party cannot change games"
            )
        handed = handover(self.system, earlier.state)
        if not handed.party:
            raise Refusal(
                f"nobody of the party is left in {earlier.path}: "
                "start a new fight without it"
            )
        self.rules = handed.rules
        self.rolls = handed.rolls
        self.combatants += written_sections(self.system, earlier.state, handed.party)

    def import_files(self, names: Sequence[str], encoding: str | None) -> None:
        from tracker.files.importing import import_files

        imported = import_files(self.system, State(rules=self.rules), names, encoding)
        self.combatants += imported.command.args["combatants"]
        self.rules |= imported.rules
        self.rolls |= imported.rolls
        self.report = imported.report

    def entries(self, header: Header) -> list[Entry]:
        if not self.combatants:
            return []
        entry = resolve(
            Scene(self.system, State(rules=self.rules)),
            Command("import", {"combatants": self.combatants, "rolls": self.rolls}),
            Sources(seed=f"{header.seed}:1"),
        )
        return [entry._replace(number=1, by=user_name(), at=header.created)]


def _setup_from(earlier: Sequence[Path], system_name: str | None) -> _Setup:
    if not earlier:
        if not system_name:
            raise Refusal("say which game with --system")
        system = load_system(system_name)
        return _Setup(system, load_settings().house_rules(system))
    setup = _Setup(load_system(system_name), rules={}) if system_name else None
    for path in earlier:
        with Fight(path, writable=False) as fight:
            setup = setup or _Setup(fight.system, rules={})
            setup.carry_over(fight)
    assert setup is not None
    return setup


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
        setup = _setup_from([self.existing(name) for name in fights], system_name)
        if files:
            setup.import_files(files, encoding)
        header = new_header(setup.system, seed, setup.rules)
        entries = setup.entries(header)
        path = self.fresh(fight)
        create_save(path, header, entries)
        return path, setup.report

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
            save.recover_to(path)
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
