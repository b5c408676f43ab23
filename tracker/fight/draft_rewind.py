"""Going back in a half-answered command, and giving it up.

The GM may take back anything. A player may take back only what they typed, and the log
says so, since the next question may have told them whether it hit.
"""

from tracker.core.asks import BLIND, Answer
from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.engine.answers import Pending
from tracker.engine.claims import claim, same_player, withdrawal
from tracker.fight import draft_runner
from tracker.fight.draft import Draft
from tracker.fight.fight import Fight

_NOTHING = "there is nothing to go back to: Esc leaves it"


def _answered(fight: Fight, draft: Draft) -> list[Answer]:
    """In the order of asking."""
    stop = draft_runner.attempt(fight, draft, preview=True)
    return stop.answered if isinstance(stop, Pending) else []


def _refuse_unless_typed(answer: Answer, player: str) -> None:
    if answer.source == "rolled":
        raise Refusal("the program has rolled, and that roll stands")
    if answer.source == BLIND:
        raise Refusal("those points are spent, and that stands")
    if answer.source == "typed" and not same_player(player, answer.by):
        raise Refusal("someone else has answered, and that answer stands")


def go_back(fight: Fight, draft: Draft, player: str) -> tuple[Answer, Pending]:
    """Removes the last answer from `draft`. Gives it, and the ask that it answered."""
    entry = draft.asked_in
    trial = draft.model_copy(deep=True)
    drafted = trial.answers.setdefault(entry, [])
    # A choice with one option is never asked, so going back goes past it.
    for answer in reversed(_answered(fight, draft)):
        if player:
            _refuse_unless_typed(answer, player)
        if answer not in drafted:
            continue
        drafted.remove(answer)
        trial.asked = answer
        stop = draft_runner.attempt(fight, trial, preview=True)
        if isinstance(stop, Pending) and stop.blank.address == answer.address:
            if player and answer.source != "typed":
                raise Refusal(_NOTHING)
            if player:
                drafted.append(withdrawal(answer, drafted))
            draft.answers = trial.answers
            draft_runner.note_stop(fight, draft, stop)
            return answer, stop
    raise Refusal(_NOTHING)


def abandon(fight: Fight, draft: Draft, player: str) -> None:
    """Ends a shared command with no entry. Call it while the fight is locked."""
    if player and not same_player(player, draft.player):
        raise Refusal("only the GM can call that off: answer it")
    answers = [each for kept in draft.answers.values() for each in kept]
    if player:
        for answer in answers:
            _refuse_unless_typed(answer, player)
    claims = ", ".join(claim(answer) for answer in answers if answer.by)
    if player and claims:
        text = f"I take back {draft.words[:200]} ({claims[:200]})"
        said = Draft(request=Command("say", {"text": text}), seen=0, player=player)
        draft_runner.attempt(fight, said, preview=False)
    fight.shared_drafts.remove(draft)
