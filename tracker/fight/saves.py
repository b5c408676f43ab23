"""The saves folder: finding, listing and making fights."""

import grp
import json
import os
import re
import time
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from tracker.core.commands import Command
from tracker.core.errors import Refusal, listing, nearest, quoted
from tracker.core.scene import Scene
from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.core.values import read_name
from tracker.engine.answers import Sources, resolve
from tracker.engine.entry import Entry
from tracker.engine.systems import load_system
from tracker.fight import Fight
from tracker.fight.fight import author
from tracker.files.places import drafts_folder, make_folder, replace_file, shipped
from tracker.files.settings import load_settings
from tracker.store.save import Save, create_save, new_header

SUFFIX = ".msgpack"


class Summary(NamedTuple):
    """A fight in a list. One that does not open has a `problem`."""

    path: Path
    changed: float
    system: str = ""
    round: int = 0
    party: tuple[str, ...] = ()
    problem: str = ""

    @property
    def when(self) -> str:
        return time.strftime("%Y-%m-%d %H:%M", time.localtime(self.changed))

    @property
    def progress(self) -> str:
        return f"round {self.round}" if self.round else "not started"

    @property
    def cast(self) -> str:
        return listing(self.party, 4) or "no party"


def _changed(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0


def summarize(path: Path) -> Summary:
    try:
        with Fight(path, writable=False) as fight:
            party = tuple(
                who.name for who in fight.state.in_order() if who.side == "party"
            )
            return Summary(
                path, _changed(path), fight.system.name, fight.state.round, party
            )
    except Refusal as refusal:
        return Summary(
            path, _changed(path), problem=str(refusal).removeprefix(f"{path} ")
        )


def survivors(fight: Fight) -> list[dict[str, Any]]:
    """The party as it enters the next fight: still hurt, without initiative or timed conditions."""
    from tracker.files.sheet_writing import written

    party = sorted(fight.state.combatants.values(), key=lambda who: who.arrival)
    rested = (
        who.but(
            sheet=fight.system.rested(who.sheet),
            initiative=None,
            conditions=tuple(
                condition for condition in who.conditions if not condition.anchor
            ),
        )
        for who in party
        if who.side == "party" and who.status != "dead"
    )
    return [written(fight.system, fight.state, who) for who in rested]


class Saves:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, fight: str) -> Path:
        if fight.lower().endswith(SUFFIX):
            return Path(os.path.expanduser(fight))
        if "/" in fight or read_name(fight) != fight or fight.startswith("."):
            raise Refusal(
                f"{quoted(fight)} is neither a plain name nor a path ending in {SUFFIX}"
            )
        return self.folder / f"{fight}{SUFFIX}"

    def paths(self) -> list[Path]:
        """The most recently changed first."""
        return (
            sorted(self.folder.glob(f"*{SUFFIX}"), key=_changed, reverse=True)
            if os.path.isdir(self.folder)
            else []
        )

    def existing(self, fight: str) -> Path:
        path = self.path(fight)
        try:
            os.stat(path)
        except FileNotFoundError:
            close = nearest(path.stem, [other.stem for other in self.paths()])
            fix = (
                f"did you mean {close}?"
                if close
                else "tracker list shows the fights, and tracker new makes one"
            )
            raise Refusal(f"there is no fight {path}: {fix}") from None
        except OSError as error:
            raise Refusal(f"cannot open {path}: {error.strerror}") from None
        return path

    def fresh(self, fight: str) -> Path:
        """The path for a fight that is about to be made."""
        path = self.path(fight)
        if path.parent == self.folder:
            make_folder(self.folder)
        return path

    def unused_name(self, stem: str) -> str:
        numbered = re.fullmatch(r"(.+)-([0-9]{1,4})", stem)
        base, first = (numbered[1], int(numbered[2])) if numbered else (stem, 1)
        names = (
            stem if number == first else f"{base[:70]}-{number}"
            for number in count(first)
        )
        return next(
            name
            for name in names
            if not os.path.lexists(self.folder / f"{name}{SUFFIX}")
        )

    def create(
        self,
        fight: str,
        system_name: str | None,
        sources: Sequence[str] = (),
        seed: int | None = None,
    ) -> tuple[Path, list[str]]:
        """A new fight, from files to import and earlier fights, and the report of what was imported."""
        earlier = {
            source: self.existing(source)
            for source in sources
            if self._is_fight(source)
        }
        system, combatants, rules = self._carry_over(
            list(earlier.values()), system_name
        )
        report: list[str] = []
        if files := [source for source in sources if source not in earlier]:
            from tracker.files.importing import read_import
            from tracker.files.reading import read_text

            imported = read_import(
                system, State(rules=rules), [(name, read_text(name)) for name in files]
            )
            combatants += imported.command.args["combatants"]
            rules, report = rules | imported.rules, imported.report
        header, entries = new_header(system, seed, rules), list[Entry]()
        if combatants:
            command = Command("import", {"combatants": combatants})
            entry = resolve(
                Scene(system, State(rules=rules)),
                command,
                Sources(seed=f"{header.seed}:1"),
            )
            entries.append(entry._replace(number=1, by=author(), at=header.created))
        create_save(path := self.fresh(fight), header, entries)
        return path, report

    def _is_fight(self, source: str) -> bool:
        if source.lower().endswith(SUFFIX):
            return True
        return (
            "/" not in source
            and not os.path.exists(source)
            and os.path.exists(self.folder / f"{source}{SUFFIX}")
        )

    def _carry_over(
        self, paths: list[Path], name: str | None
    ) -> tuple[RuleSystem[Any], list[dict[str, Any]], dict[str, str]]:
        system = load_system(name) if name else None
        combatants: list[dict[str, Any]] = []
        rules = None
        for path in paths:
            with Fight(path, writable=False) as fight:
                if system not in (None, fight.system):
                    raise Refusal(
                        f"{path} is a fight of {fight.system.title}: its party cannot change games"
                    )
                if not (party := survivors(fight)):
                    raise Refusal(
                        f"nobody of the party is left in {path}: start a new fight without it"
                    )
                system, rules = fight.system, dict(fight.state.rules)
                combatants += party
        if system is None:
            raise Refusal("say which game with --system")
        return (
            system,
            combatants,
            load_settings().house_rules(system) if rules is None else rules,
        )

    def branch(self, fight: Fight, position: int, name: str) -> Path:
        fight.save.branch_to(path := self.fresh(name), fight.timeline.nodes[:position])
        return path

    def demo(self, system: RuleSystem[Any]) -> Path:
        for example in sorted(shipped("saves").glob(f"*{SUFFIX}")):
            with Fight(example, writable=False) as fight:
                if fight.system is system:
                    return self.branch(
                        fight, len(fight.timeline), self.unused_name(example.stem)
                    )
        raise Refusal(
            f"{system.title} has no example fight: tracker new makes an empty one"
        )

    def recover(self, damaged: Path, name: str) -> Path:
        """Copies what is whole of a damaged save, which is left as it is."""
        save = Save(damaged, salvage=True)
        try:
            save.copy_to(path := self.fresh(name), save.good_records())
        finally:
            save.journal.close()
        return path

    # The last fight played is remembered for each saves folder, since it may be a path outside it.

    def _last_played(self) -> dict[str, str]:
        try:
            return dict(json.loads((drafts_folder() / "last.json").read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def remember(self, path: Path) -> None:
        known, folder, played = (
            self._last_played(),
            str(self.folder.absolute()),
            str(path.absolute()),
        )
        if known.get(folder) != played:
            with suppress(Refusal):
                replace_file(
                    drafts_folder() / "last.json", json.dumps(known | {folder: played})
                )

    def recent(self) -> list[Path]:
        """The fights of the start screen, with the last one played first."""
        last = self._last_played().get(str(self.folder.absolute()))
        first = [Path(last)] if last and os.path.exists(last) else []
        return first + [path for path in self.paths() if path.absolute() not in first]


def allow_group(path: Path, group: str | None, *, allowed: bool) -> str:
    """Lets a Unix group read and write a save, or makes it private again. Gives the group's name."""
    try:
        number = (
            grp.getgrnam(group).gr_gid
            if group
            else path.absolute().parent.stat().st_gid
        )
        name = grp.getgrgid(number).gr_name
    except KeyError:
        raise Refusal(
            f"there is no group {quoted(group)}: an administrator makes one with groupadd"
        ) from None
    try:
        if allowed:
            os.chown(path, -1, number)
        os.chmod(path, 0o660 if allowed else 0o600)
    except OSError as error:
        raise Refusal(
            f"cannot change who may open {path} ({error.strerror}): be its owner, and in {name}"
        ) from None
    return name
