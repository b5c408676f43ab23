"""A fight's sheets as a TOML file."""

from tracker.fight.fight import Fight
from tracker.files.sheet_writing import sheets_toml
from tracker.language.names import find_many


def sheets_of(fight: Fight, targets: str | None) -> str:
    """With no `targets`, everyone, and the house rules too."""
    state = fight.state
    labels = find_many(state, targets) if targets else state.combatants
    # The order of adding breaks ties, so it is the order that must be kept.
    chosen = sorted(
        (state.combatants[label] for label in labels), key=lambda who: who.arrival
    )
    return sheets_toml(fight.system, state, chosen, rules=not targets)
