"""The questions that wait for players, in the words of a post or of line mode."""

from typing import NamedTuple

from tracker.core.asks import Amount, Answer, Choose, Roll
from tracker.core.errors import Refusal
from tracker.core.events import Fact
from tracker.core.text import Line, line, plain
from tracker.engine.answer_book import FORCED, Pending
from tracker.engine.corrections import OWN
from tracker.fight.drafts import Draft
from tracker.fight.fight import Fight
from tracker.fight.reply import Question
from tracker.fight.seats.seat import Seat, question_for


class OpenQuestion(NamedTuple):
    player: str
    who: str  # the players' label
    key: str
    text: str

    def as_json(self) -> dict[str, str]:
        return {"player": self.player, "who": self.who, "key": self.key}


def blow_so_far(question: Question, verb: str = "attacks") -> list[Line]:
    if question.said or not question.target:
        return list(question.said)
    attacker = question.state.anyone(question.attacker).short_name
    target = question.state.anyone(question.target).short_name
    return [line(f"{attacker} {verb} {target}.")]


def _options(ask: Choose) -> str:
    return ", ".join(f"{x} ({does})" if does else x for x, does in ask.options.items())


def asking(question: Question) -> str:
    """What is asked, such as "Meg rolls the Armor Die, d4, vs 3 damage."."""
    ask = question.ask
    who = question.state.combatants.get(ask.who)
    name = who.short_name if who else "The GM"
    match ask:
        case Roll():
            verb = "may roll" if ask.optional else "rolls"
            goal = f", vs {ask.goal}" if ask.goal else ""
            return f"{name} {verb} {ask.what}, {ask.dice.name}{goal}."
        case Choose():
            return f"{name} picks {ask.what}: {_options(ask)}."
        case Amount():
            return f"{name}: {ask.what}."


def questions_for_all(fight: Fight) -> list[OpenQuestion]:
    """Each player's open questions, as every player may read them, player by player."""
    drafts = [each for each in fight.shared_drafts.load() if not each.complete]
    if not drafts:
        return []
    seat = Seat(fight, "")
    found = filter(None, (_in_public(seat, draft) for draft in drafts))
    return sorted(found, key=lambda question: question.player.casefold())


def _in_public(seat: Seat, draft: Draft) -> OpenQuestion | None:
    stop = seat.fight.stop_of(draft)
    if not stop:
        return None
    who = stop.state.combatants.get(stop.ask.who)
    label = seat.to_player.label(stop.ask.who)
    if not (who and who.player and label in seat.state.combatants):
        return None
    if not seat.filter.is_open(who):
        # The dice and the options would show a sheet that only its player may see.
        text = f"{who.short_name} has a question to answer."
        return OpenQuestion(who.player, label, stop.ask.key, text)
    question = question_for(seat, stop, by_player=False)
    facts = (each.kind for each in reversed(stop.events) if isinstance(each, Fact))
    has_hit = next((x for x in facts if x in ("attack", "hit")), "") == "hit"
    so_far = blow_so_far(question, "hits" if has_hit else "attacks")
    words = [*map(plain, so_far), asking(question)]
    words.append(_on_a_one(seat, draft, stop))
    return OpenQuestion(who.player, label, stop.ask.key, " ".join(words).strip())


def _choice_after(
    fight: Fight, draft: Draft, stop: Pending, face: int
) -> Pending | Answer | None:
    """The choice that would follow a face: open, or forced if it has one option."""
    trial = draft.model_copy(deep=True)
    trial.remember(OWN, [*stop.answered, stop.blank._replace(value=str(face))])
    try:
        after = fight.run(trial, preview=True)
    except Refusal:
        return None
    answers = after.answered if isinstance(after, Pending) else after.answers
    for answer in answers:
        is_new = answer.used and answer not in stop.answered
        if is_new and (answer.who, answer.source) == (stop.ask.who, FORCED):
            return answer
    if isinstance(after, Pending) and isinstance(after.ask, Choose):
        return after if after.ask.who == stop.ask.who else None
    return None


def _on_a_one(seat: Seat, draft: Draft, stop: Pending) -> str:
    """Says what a 1 would cost, so that one reply can hold the roll and the choice."""
    roll = stop.ask
    if not isinstance(roll, Roll) or len(roll.dice.sides) != 1:
        return ""
    choice = _choice_after(seat.fight, draft, stop, 1)
    if not choice or _choice_after(seat.fight, draft, stop, roll.dice.sides[0]):
        return ""
    if isinstance(choice, Answer):
        return f"On a 1: {choice.key} {choice.value}, the only choice."
    ask = question_for(seat, choice, by_player=False).ask
    assert isinstance(ask, Choose)
    return f"On a 1, also pick {ask.what}: {_options(ask)}."
