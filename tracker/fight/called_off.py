"""What to say of a command that has ended with no entry."""

from tracker.core.errors import Refusal
from tracker.engine.claims import same_player
from tracker.fight import draft_runner
from tracker.fight.draft import Draft
from tracker.fight.fight import Fight
from tracker.fight.invocation import makes_entry


def _for_player(draft: Draft, player: str) -> str:
    """It gives no reason, which may be a secret."""
    if same_player(player, draft.player):
        return "Your command was called off, and nothing came of it."
    if same_player(player, draft.asked_of):
        return "That roll was called off, and nothing came of it."
    return ""


def notice_for_gm(fight: Fight, draft: Draft) -> str:
    """Says why a command has become impossible. Empty if it is still possible."""
    try:
        draft_runner.attempt(fight, draft, preview=True)
    except Refusal as refusal:
        whose = f"{draft.player}'s " if draft.player else ""
        return f'Called off {whose}"{draft.words}": {refusal}.'
    return ""


def notice_of(fight: Fight, gone: Draft, player: str) -> str:
    """Nothing, if it was carried out or does not concern this person."""
    fight.refresh()
    if fight.finished(gone) or not makes_entry(fight.spec_of(gone.request)):
        return ""
    return _for_player(gone, player) if player else notice_for_gm(fight, gone)
