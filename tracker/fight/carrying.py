"""What one fight hands over to the next."""

from typing import Any, NamedTuple

from tracker.core.state import PARTY, Combatant, Rolling, Side, State
from tracker.core.system import RuleSystem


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
    """The party that a fight in this state hands over, and how its table plays.

    Everyone in the party who is not dead comes along under the same label, still hurt.
    Only initiative and what is counted in this fight's rounds stay behind.
    """
    everyone = sorted(state.combatants.values(), key=lambda who: who.arrival)
    party = [
        _between_fights(system, who)
        for who in everyone
        if who.side == PARTY and who.status != "dead"
    ]
    return Handover(party, dict(state.rules), dict(state.rolls))
