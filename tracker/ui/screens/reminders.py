"""What the latest entries call for, which the next key then offers."""

from tracker.ui.screens.fight_view import FightView

_MOST_ENTRIES_BACK = 20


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


def due_for(screen: FightView, verb: str) -> list[str]:
    """Those whom a reminder named, unless the GM has picked others of their side."""
    state = screen.state
    named = _reminded(screen, verb)
    due = [who for who in state.in_order() if who.label in named and who.status == "ok"]
    if not due or screen.roster.marks:
        return []
    pointed = state.combatants[screen.roster.cursor]
    picked = pointed.label not in (*named, state.active) and pointed.status == "ok"
    if picked and pointed.side == due[0].side:
        return []
    return [who.label for who in due]


def _reminded(screen: FightView, verb: str) -> set[str]:
    """The labels in the latest reminder of this command, if it has not been given."""
    timeline = screen.fight.timeline
    oldest = max(0, len(timeline) - _MOST_ENTRIES_BACK)
    for position in range(len(timeline), oldest, -1):
        entry = timeline.entry(position)
        if entry.command.verb == verb:
            break
        reminders = (fact for fact in entry.facts if fact.kind == "due")
        if named := {fact.who for fact in reminders if fact.what == verb}:
            return named
    return set()
