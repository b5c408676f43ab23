"""What to do about an ask that nothing answers: prompt, roll, or refuse."""

from collections.abc import Callable
from typing import Literal

from tracker.core.asks import Amount, Ask, Roll
from tracker.core.state import Rolling, Side, State

Verdict = Literal["prompt", "default", "refuse"]
Policy = Callable[[State, Ask], Verdict]
DEFAULT_ROLLING: dict[Side, Rolling] = {"party": "ask", "foes": "auto"}


def never_ask(state: State, ask: Ask) -> Verdict:
    return "default"


def always_ask(state: State, ask: Ask) -> Verdict:
    return "prompt"


def never_roll(state: State, ask: Ask) -> Verdict:
    if isinstance(ask, Roll) and not ask.declined:
        return "refuse"
    return "default"


def rolling_of(state: State, label: str, usual: dict[Side, Rolling]) -> Rolling:
    """Whether this combatant is asked for each roll, or rolled for."""
    combatant = state.combatants.get(label)
    if combatant is None:
        return "auto"
    side = combatant.side
    return combatant.rolls or state.rolls.get(side) or usual.get(side) or usual["foes"]


def ask_who_rolls(usual: dict[Side, Rolling]) -> Policy:
    """Prompts for those who roll their own dice."""

    def policy(state: State, ask: Ask) -> Verdict:
        if isinstance(ask, Roll) and ask.automatic:
            return "default"
        if isinstance(ask, Amount) and ask.insist:
            return "prompt"
        if rolling_of(state, ask.who, usual) == "ask":
            return "prompt"
        return "default"

    return policy
