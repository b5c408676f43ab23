"""A question as a player may see it."""

from dataclasses import replace

from tracker.core.asks import Amount, Ask, Roll
from tracker.core.commands import Command
from tracker.core.house_rules import rolls_are_open
from tracker.core.modifiers import Term
from tracker.core.text import paragraphs
from tracker.engine.answers import Pending
from tracker.fight.question import Question, question_at
from tracker.fight.seats import rights
from tracker.fight.seats.seat import Seat


def _is_hidden(term: int | Term) -> bool:
    return isinstance(term, Term) and term.hidden


def _may_know_goal(seat: Seat, question: Question) -> bool:
    """What a roll must beat may be a foe's number, unless the foe is attacking."""
    ask = question.ask
    spec = seat.fight.system.commands[question.command.verb]
    others = rights.named(spec, question.command.args)
    if question.target:
        others = [question.target]
    state = question.state
    is_open = rolls_are_open(state) or all(
        seat.filter.is_open(state.anyone(label)) for label in others
    )
    # A hidden effect may be part of the number.
    is_plain = not any(
        held.hidden and held.numbers
        for label in filter(None, (ask.who, question.attacker, *others))
        for held in state.anyone(label).conditions
    )
    return is_open and is_plain


def _plain_ask(seat: Seat, question: Question) -> Ask:
    ask = question.ask
    if isinstance(ask, Amount) and ask.what_in_secret:
        is_told = rolls_are_open(question.state) and _may_know_goal(seat, question)
        ask = ask if is_told else ask.blind
    if isinstance(ask, Roll):
        ask = replace(
            ask,
            terms=tuple(term for term in ask.terms if not _is_hidden(term)),
            shared_with=tuple(
                label for label in ask.shared_with if label in seat.own_in_log
            ),
        )
        if not _may_know_goal(seat, question):
            ask = replace(ask, goal="")
    return seat.to_player.ask(ask)


def question_for(seat: Seat, pending: Pending, *, by_player: bool) -> Question:
    """The arguments of the GM's command are left out."""
    relabel = seat.to_player
    command = Command(pending.command.verb, {})
    if by_player:
        spec = seat.fight.system.commands[command.verb]
        command = relabel.command(spec, pending.command)
    whole = question_at(pending)
    state = seat.filter.veiled(seat.filter.visible(pending.state))
    seen = state.combatants
    answered = [
        answer
        for answer in relabel.answers(whole.answered)
        if answer.who in seen and seat.filter.is_open(seen[answer.who])
    ]
    attacker, target = relabel.label(whole.attacker), relabel.label(whole.target)
    attacker_is_seen = attacker in seen and (not whole.target or target in seen)
    attacker_is_own = attacker in seat.own
    return Question(
        ask=_plain_ask(seat, whole),
        blank=relabel.answer(whole.blank),
        command=command,
        state=state,
        said=tuple(paragraphs(seat.filter.told(pending.sentences))),
        answered=tuple(answered),
        attacker=attacker if attacker_is_seen else relabel.label(whole.ask.who),
        target=target if attacker_is_seen else "",
        is_volley=whole.is_volley and attacker_is_seen,
        blows_before=whole.blows_before if attacker_is_own else 0,
        weapon=whole.weapon if attacker_is_own else "",
    )
