"""Turn order: the party rolls Interrupt to go before the foes."""

from tracker.core.scene import Rule, Scene
from tracker.core.text import say
from tracker.rules.five_by_five.ranks import index_of
from tracker.rules.five_by_five.roll import must_roll
from tracker.rules.five_by_five.sheet import FiveSheet
from tracker.rules.five_by_five.throw import Trial

BEFORE_FOES = 3
WITH_FOES = 2
AFTER_FOES = 1


def initiative(scene: Scene[FiveSheet], labels: list[str]) -> Rule[int]:
    if scene[labels[0]].side != "party":
        return WITH_FOES
    ranks = {label: index_of(scene.sheet(label).interrupt) for label in labels}
    best = max(labels, key=ranks.__getitem__)
    trial = Trial(
        key="init",
        who=best,
        what="Interrupt",
        base=ranks[best],
        shared_with=tuple(labels),
    )
    result = yield from must_roll(scene, trial)
    place = "before" if result.success else "after"
    arithmetic = result.told(gm=False, before=": Interrupt ")
    yield say(*scene.names(labels), *arithmetic, f", {place} the foes.", joins=True)
    yield from result.remarks
    return BEFORE_FOES if result.success else AFTER_FOES
