"""Concentration: effects that last only while someone keeps them up.

`effect Ogre slowed concentration=Ada` makes Ada the effect's holder, and gives her the
label `concentrating`. The effect ends when she loses the label, goes down or leaves.
The label ends with the last effect that she holds.
"""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from tracker.core.asks import Recall, Remember
from tracker.core.commands import Param
from tracker.core.conditions import end_conditions, put_condition
from tracker.core.events import Acted, Fact, Reached, RoundBegan
from tracker.core.saving_throws import SavingGame
from tracker.core.scene import Rule, Scene
from tracker.core.state import Combatant, Condition, State
from tracker.core.text import Span, say

CONCENTRATING = "concentrating"
CONCENTRATION = Param(
    "concentration", "who concentrates on it; it ends if they fall or stop", names="one"
)
# The steps between the parts of a command: a volley's blows, or a change of turn.
_PAUSES = frozenset[type]({Acted, Reached, Recall, Remember, RoundBegan})


def holder_of(effect: Condition) -> str:
    """The label of whoever concentrates on an effect, or ""."""
    holder = effect.get(CONCENTRATION.name)
    return holder if isinstance(holder, str) else ""


def without_holder(effect: Condition) -> Condition:
    """An effect as players see it, since its holder may be hidden from them."""
    if not holder_of(effect):
        return effect
    numbers = (pair for pair in effect.numbers if pair[0] != CONCENTRATION.name)
    return effect.but(numbers=tuple(numbers))


def with_holder_relabelled(effect: Condition, old: str, new: str) -> Condition:
    if holder_of(effect) != old:
        return effect
    numbers = dict(effect.numbers) | {CONCENTRATION.name: new}
    return effect.but(numbers=tuple(numbers.items()))


def is_the_label(condition: Condition) -> bool:
    return condition.name.casefold() == CONCENTRATING


def _concentrates(who: Combatant | None) -> bool:
    return bool(who and who.status == "ok" and any(map(is_the_label, who.conditions)))


def holders(among: Iterable[Combatant]) -> dict[str, bool]:
    """Each holder's label, and whether the players see any effect that they hold."""
    found: dict[str, bool] = {}
    for who in among:
        for effect in who.conditions:
            if holder := holder_of(effect):
                found[holder] = found.get(holder, False) or not effect.hidden
    return found


def apart_from_the_rest(
    state: State, company: Collection[Combatant]
) -> Iterator[Combatant]:
    """Some combatants, without the concentration that ties them to the others."""
    labels = {"", *(who.label for who in company)}
    idle = holders(state.combatants.values()).keys() - holders(company).keys()
    for who in company:
        kept = (
            held
            for held in who.conditions
            if holder_of(held) in labels
            and not (who.label in idle and is_the_label(held))
        )
        yield who.but(conditions=tuple(kept))


def concentrate(scene: Scene[Any], who: str, *, hidden: bool) -> Rule[None]:
    """Gives `who` the label. It is hidden while all that they hold is hidden."""
    scene.must_stand(who)
    labels = filter(is_the_label, scene[who].conditions)
    if not any(hidden or not label.hidden for label in labels):
        label = Condition(name=CONCENTRATING, hidden=hidden)
        yield from put_condition(scene, who, label)


def _let_go(scene: Scene[Any], holder: str) -> Rule[None]:
    if holder in scene.state.combatants:
        yield from end_conditions(scene, holder, is_the_label)
    for label in scene.state.combatants:
        yield from end_conditions(scene, label, lambda held: holder_of(held) == holder)


def _catch_up(
    scene: Scene[Any], before: dict[str, bool], wounds: list[Fact]
) -> Rule[dict[str, bool]]:
    """Ends what has lapsed since `before`, and reminds the GM of each of `wounds`."""
    now = holders(scene.state.combatants.values())
    for holder in before | now:
        if holder not in now or not _concentrates(scene.state.combatants.get(holder)):
            yield from _let_go(scene, holder)
        elif before.get(holder) and not now[holder]:
            yield from end_conditions(scene, holder, is_the_label)
            yield from concentrate(scene, holder, hidden=True)
    for wound in wounds:
        if _concentrates(scene.state.combatants.get(wound.who)):
            dc = None
            if isinstance(scene.system, SavingGame):
                dc = scene.system.concentration_dc(scene, wound.amount)
            test = f": a save at DC {dc} keeps it up." if dc else "."
            reminder = Span(f" is hurt while concentrating{test}", "warn")
            yield say(scene.name(wound.who), reminder, gm=True, joins=True)
    wounds.clear()
    return holders(scene.state.combatants.values())


def anyone_concentrates(state: State) -> bool:
    for who in state.combatants.values():
        if who.conditions and any(map(is_the_label, who.conditions)):
            return True
    return False


def minding_concentration(scene: Scene[Any], rule: Rule[None]) -> Rule[None]:
    """Runs a command's rule, and ends each effect whose holder it makes let go.

    The engine uses this whenever `anyone_concentrates`, so games need no code for it.
    """
    held = holders(scene.state.combatants.values())
    wounds: list[Fact] = []
    reply = None
    while True:
        try:
            step = rule.send(reply)
        except StopIteration:
            break
        reply = yield step
        if type(step) is Fact and step.kind == "damage" and step.amount:
            wounds.append(step)
        elif type(step) in _PAUSES:
            held = yield from _catch_up(scene, held, wounds)
    yield from _catch_up(scene, held, wounds)
