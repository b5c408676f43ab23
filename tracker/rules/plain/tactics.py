"""When foes check morale in the simulator, and the report's words for the tactics."""

from collections import Counter
from collections.abc import Iterator, Sequence

from tracker.core.commands import Command
from tracker.core.events import Fact
from tracker.core.scene import Scene
from tracker.core.sides import still_fights
from tracker.core.state import PARTY
from tracker.core.tactics import POWERS_USED
from tracker.rules.plain.sheet import PlainSheet

SIMULATED = (
    f"with their routine or first weapon. {POWERS_USED} Death saves are rolled. "
    "Foes with a morale check it at their side's first loss and when half are down, "
    "and flee if it breaks"
)
UNSIMULATED = "healing, and spells that are not powers"


def check_morale(scene: Scene[PlainSheet], facts: Sequence[Fact]) -> Iterator[Command]:
    losses = Counter(scene[fact.who].side for fact in facts if fact.kind == "down")
    del losses[PARTY]
    for side, lost in losses.items():
        band = [who for who in scene.state.combatants.values() if who.side == side]
        shaken = [
            who.label
            for who in band
            if getattr(who.sheet, "morale", None) is not None and still_fights(who)
        ]
        down = sum(who.status != "ok" for who in band) if shaken else 0
        if down == lost or (down - lost) * 2 < len(band) <= down * 2:
            yield Command("morale", {"targets": shaken, "flee": True})
