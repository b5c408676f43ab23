"""The example campaign and the finished examples, which ship in `saves/`."""

from pathlib import Path
from typing import Any

from tracker.core.errors import Refusal
from tracker.core.system import RuleSystem
from tracker.fight.campaign import Campaigns, Summary, summarize
from tracker.fight.fight import Fight
from tracker.fight.saves import Saves
from tracker.files.places import shipped
from tracker.store.disk import write_new
from tracker.store.folder import SUFFIX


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
