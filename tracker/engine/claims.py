"""Credits players in the log for what they entered, as in `(ann: hit 15 typed)`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from tracker.core.asks import Answer
from tracker.core.commands import Command, CommandSpec
from tracker.core.state import Combatant
from tracker.core.text import Sentence, Span, say
from tracker.core.values import spelled

# The keys of two marks. They are stored as answers, so that corrections keep them.
_SEAT = "seat"
_WITHDRAWN = "withdrawn"


def same_player(one: str, other: str) -> bool:
    return bool(one) and one.casefold() == other.casefold()


def plays(player: str, who: Combatant | None) -> bool:
    return who is not None and same_player(player, who.player)


def seat_mark(player: str) -> Answer:
    """The mark that a command came from this player's seat."""
    return Answer(_SEAT, player, source="recalled", by=player)


def withdrawal(answer: Answer, earlier: Iterable[Answer]) -> Answer:
    """The mark that a player took an answer back, perhaps after seeing its result."""
    nth = 1 + sum(each.key == _WITHDRAWN for each in earlier)
    words = f"{answer.key} {answer.value}"
    return Answer(_WITHDRAWN, words, nth=nth, source="recalled", by=answer.by)


def seat_of(answers: Iterable[Answer]) -> str:
    """The player who gave the command with these answers, or "" for the GM."""
    marks = (a for a in answers if a.key == _SEAT and a.source == "recalled")
    return next((mark.value for mark in marks), "")


def claim(answer: Answer) -> str:
    """An answer as the log tells it, such as `hit 15 typed` or `luck=2`."""
    if answer.key == _WITHDRAWN:
        return f"took back {answer.value}"
    if answer.die and answer.value[:1].isdigit():
        return f"{answer.key} {answer.value} {answer.source}"
    return f"{answer.key}={answer.value}"


def _adjustments(spec: CommandSpec, command: Command) -> list[str]:
    words = []
    for param in spec.params:
        value = command.args.get(param.name)
        if value is True and not spec.talk:
            words.append(param.name)
        elif value and param.place == "key" and not param.names:
            words.append(f"{param.name}={spelled(value)}")
    return words


def _is_worth_telling(answer: Answer) -> bool:
    return answer.key == _WITHDRAWN or (answer.used and not answer.is_nothing)


def _claims_by_player(
    spec: CommandSpec,
    command: Command,
    answers: Sequence[Answer],
    combatants: dict[str, Combatant],
) -> dict[str, list[str]]:
    author = seat_of(answers)
    claims = defaultdict[str, list[str]](list)
    if author:
        claims[author] = _adjustments(spec, command)
    for answer in answers:
        rolled_for_author = answer.source == "rolled" and (
            plays(author, combatants.get(answer.who)) or bool(author and spec.talk)
        )
        player = answer.by or (author if rolled_for_author else "")
        if player and _is_worth_telling(answer):
            claims[player].append(claim(answer))
    return claims


def is_credit(sentence: Sentence) -> bool:
    """Whether `credited` added the sentence, such as `(ann: hit 15 typed)`."""
    spans = sentence.spans
    return len(spans) == 1 and spans[0].style == "dim" and spans[0].text[:1] == "("


def credited(
    sentences: Sequence[Sentence],
    spec: CommandSpec,
    command: Command,
    answers: Sequence[Answer],
    combatants: dict[str, Combatant],
) -> tuple[Sentence, ...]:
    """Adds a sentence for each player who gave the entry's command or an answer."""
    if not any(answer.by for answer in answers):
        return tuple(sentences)
    told = list(sentences)
    for player, claims in _claims_by_player(spec, command, answers, combatants).items():
        note = f"{player}: {', '.join(claims)}" if claims else f"by {player}"
        if spec.talk and told:
            # The name leads, so that what a player says cannot pass for the log's own.
            spans = (Span(f"{player}: ", "party"), *told[0].spans)
            told[0] = told[0]._replace(spans=spans)
            note = ", ".join(claims)
        if note:
            told.append(say(Span(f"({note})", "dim"), joins=True))
    return tuple(told)
