"""The odds of one attack."""

from dataclasses import replace
from typing import Any, NamedTuple

from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.core.scene import Scene
from tracker.engine.outcomes import Counting, outcomes_of


class Odds(NamedTuple):
    """Its fields are the keys of the `odds` in the JSON."""

    hit: float
    damage: float
    drop: float
    armor_loss: float
    distribution: dict[int, float]  # of the damage dealt by each attack made
    exact: bool


def odds_of(scene: Scene[Any], attack: Command, *, merging: bool = True) -> Odds:
    (target,) = attack.args["targets"]
    counting = Counting(kinds=("hit", "damage", "down", "armor"), who=target)
    outcomes = outcomes_of(scene, attack, counting, merging=merging)
    return Odds(
        hit=outcomes.chance("hit"),
        damage=outcomes.mean("damage"),
        drop=outcomes.chance("down"),
        armor_loss=outcomes.chance("armor"),
        distribution=outcomes.distribution("damage"),
        exact=outcomes.exact,
    )


class OddsCache:
    """The odds of attacks in one scene.

    A rule may read anything in its scene, so the whole scene is the key and nothing
    can go stale. Comparing scenes is quick, since what did not change is shared.
    """

    def __init__(self) -> None:
        # One value, so that a thread can replace it while another reads.
        self._known: tuple[Scene[Any] | None, dict[str, Odds | None]] = (None, {})

    def _odds_in(self, scene: Scene[Any]) -> dict[str, Odds | None]:
        known_scene, odds = self._known
        return odds if scene == known_scene else {}

    def knows(self, scene: Scene[Any], attack: Command) -> bool:
        return repr(attack) in self._odds_in(scene)

    def known(self, scene: Scene[Any], attack: Command) -> Odds | None:
        """None if they have not been worked out, or if the attack is refused."""
        return self._odds_in(scene).get(repr(attack))

    def work_out(self, scene: Scene[Any], attack: Command) -> None:
        try:
            odds = odds_of(scene, attack)
        except Refusal:
            odds = None
        self._known = (replace(scene), self._odds_in(scene) | {repr(attack): odds})
