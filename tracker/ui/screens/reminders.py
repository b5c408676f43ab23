"""What the latest entries call for, which the next key then offers."""

from tracker.ui.screens.fight_view import FightView


def hidden_attackers(screen: FightView) -> list[str]:
    """Those who have just attacked from hiding, until the GM points at someone else."""
    state = screen.state
    attacks = [fact for fact in screen.last_facts() if fact.kind == "attack"]
    attackers = {fact.by for fact in attacks}
    involved = {*attackers, *(fact.who for fact in attacks)}
    if screen.roster.marks or screen.roster.cursor not in involved:
        return []
    hidden = (who.label for who in state.in_order() if who.hidden)
    return [label for label in hidden if label in attackers]
