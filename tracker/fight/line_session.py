"""A session in plain lines, for line mode and posts, where no prompt can appear.

`show` and a post tell of open questions, and `answer VALUE... for=WHO` answers them.
"""

from dataclasses import replace
from typing import NamedTuple

from tracker.core.asks import Amount, Answer, Ask, Choose, Roll
from tracker.core.errors import Refusal, listing
from tracker.core.events import Fact
from tracker.core.sides import winner
from tracker.core.text import Line, line, plain
from tracker.engine.answer_book import FORCED, Pending
from tracker.engine.corrections import OWN
from tracker.fight.carrying import open_questions
from tracker.fight.commands import makes_entry
from tracker.fight.drafts import Draft
from tracker.fight.fight import Fight
from tracker.fight.reply import Answered, Question, Reply, Step, Waiting
from tracker.fight.seats.seat import Seat, players_question
from tracker.fight.session import Session
from tracker.language.parser import split_extras
from tracker.language.words import Word, split, tidy

# Questions in words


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
    question = players_question(seat, stop, by_player=False)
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
    ask = players_question(seat, choice, by_player=False).ask
    assert isinstance(ask, Choose)
    return f"On a 1, also pick {ask.what}: {_options(ask)}."


# Telling a session of its questions


_ANSWER_HELP = line(
    "answer [VALUE...] [for=WHO]: Answer an open question, and those that follow it; "
    "alone, it rolls for you"
)


def _asking(question: Question) -> Line:
    return line(asking(question), " Type answer and the value, or answer alone.")


def question_rows(question: Question) -> list[Line]:
    """A question in words: the blow so far, and what to type."""
    return [*blow_so_far(question), _asking(question)]


def _open_question(session: Session) -> Question | None:
    session.refresh()
    if session.question:
        session.recheck()
    return session.question or session.incoming() or session.question_for("")


def _tell_of_questions(session: Session, reply: Reply) -> Reply:
    question = _open_question(session)
    if session.waiting_for:
        reply.rows.append(line(f"Waiting for {session.waiting_for}."))
        reply.data["waiting_for"] = session.waiting_for
    if not question:
        return reply
    reply.data["question"] = {"who": question.ask.who, "key": question.ask.key}
    if session.player or len(session.asked_about) < 2:
        reply.rows += question_rows(question)
        return reply
    if not question.asked_of:
        reply.rows += question_rows(question)
    listed = questions_for_all(session.fight)
    reply.rows += [line(f"{each.player}: {each.text}") for each in listed]
    reply.rows.append(line("Type answer, the values, and for=WHO."))
    return reply


# Answering


def _first_answer(ask: Ask, values: list[str]) -> tuple[str, list[str]] | None:
    """The longest start of `values` that answers an ask, and the values left over.

    An answer may be several words: `3 4` for two dice, `5 half`, or `bike helmet`.
    """
    for length in range(len(values), 0, -1):
        text = ("," if isinstance(ask, Roll) else " ").join(values[:length])
        try:
            extras, rest = split_extras(ask, text)
            if rest or not extras:
                ask.read(rest)
        except Refusal:
            continue
        return text, values[length:]
    return None


def _first_question(session: Session, who: str, *, has_values: bool) -> Question:
    # The answer is for the question that was shown, never for one that came after it.
    if session.question and not who:
        question: Question | None = session.question
    else:
        session.refresh()
        question = session.question_for(who)
    if not question:
        nobody = f"nothing is being asked of {who or 'you'}"
        raise Refusal(session.called_off() or nobody)
    several = session.asked_about
    if has_values and not who and not session.player and len(several) > 1:
        raise Refusal(f"{listing(several)} have questions: say whose, as in for=NAME")
    return question


def _give(session: Session, text: str) -> Step:
    try:
        return session.answer(text)
    except Answered as late:
        words = session.called_off() or str(late)
        if question := _open_question(session):
            words += f" {plain(_asking(question))}"
        raise Refusal(words) from None


def _give_all(session: Session, question: Question, values: list[str]) -> Reply:
    """Gives values to a combatant's questions in turn, and tells of any left over.

    A word that follows a finished blow is passed over, like the `helmet` of `3 helmet`:
    the player named it in case of a 1.
    """
    who = question.ask.who
    reply = Reply([])
    unused = []
    # Values that fit nothing are sent as they are, to be refused with the reason.
    text, values = _first_answer(question.ask, values) or (" ".join(values), [])
    while True:
        step = _give(session, text)
        if isinstance(step, Reply):
            reply.rows += step.rows
            reply.state = step.state
        following = session.question_for(who) if values and who else None
        if not following:
            break
        while values and not _first_answer(following.ask, values):
            if not (isinstance(step, Reply) and values[0][:1].isalpha()):
                break
            unused.append(values.pop(0))
        if found := _first_answer(following.ask, values):
            text, values = found
        elif reply.rows:
            break
        else:
            raise Refusal(f"{text} was taken, but not {values[0]}. {asking(following)}")
    if unused or values:
        reply.data["unused"] = [*unused, *values]
    return reply


def _answer(session: Session, words: list[Word]) -> Reply:
    named = [word.value for word in words if word.key.casefold() == "for"]
    if len(named) > 1 or "" in named:
        raise Refusal("for= takes one combatant or player, as in for=Meg")
    values = [
        word.raw if word.key else word.value
        for word in words
        if word.key.casefold() != "for"
    ]
    question = _first_question(session, "".join(named), has_values=bool(values))
    before = session.fight.last_number
    reply = _give_all(session, question, values)
    if reply.rows and not session.player:
        reply = replace(_logged_since(session, before), data=reply.data)
    if unused := reply.data.get("unused"):
        reply.rows.append(line(f"Not used: {' '.join(unused)}."))
    return reply


def is_answer(text: str) -> bool:
    return text.casefold().split()[:1] == ["answer"]


def answer_on_screen(session: Session, text: str) -> Step:
    """Carries out `answer` from the `:` line. A player's next question stays theirs."""
    try:
        reply = _answer(session, split(tidy(text))[1:])
    finally:
        if session.question:
            session.pause()
    if "unused" in reply.data:
        return Reply(reply.rows[-1:])
    return reply if reply.rows else Waiting(session.waiting_for)


def _logged_since(session: Session, number: int) -> Reply:
    """The GM's reply for all the entries after `number`, as when blows land apart."""
    timeline = session.fight.timeline
    numbers = range(number + 1, session.fight.last_number + 1)
    entries = [timeline.entry(timeline.position_of(each)) for each in numbers]
    rows = [row for entry in entries for row in entry.rows]
    return Reply(rows, entries[0].number if entries else None, state=session.state)


# Commands


def _leaving_questions(session: Session, text: str) -> Reply:
    session.refresh()
    before = session.fight.last_number
    step = session.begin(text, "post")
    if not isinstance(step, Reply):
        landed = Reply([]) if session.player else _logged_since(session, before)
        return _tell_of_questions(session, landed)
    if session.waiting_for:
        step.data["waiting_for"] = session.waiting_for
    return step


def reply_to(session: Session, text: str, *, ask: bool = False) -> Reply:
    """Carries out one typed line, which is `answer` or any command.

    With `ask`, the players' rolls and choices are left open, and not rolled.
    """
    words = split(tidy(text))
    if is_answer(tidy(text)):
        return _tell_of_questions(session, _answer(session, words[1:]))
    if [word.raw.casefold() for word in words] == ["help", "answer"]:
        return Reply([_ANSWER_HELP])
    fight = session.fight
    was_won = winner(fight.state)
    specs = session.seat if session.player else fight
    if ask and makes_entry(specs.spec_of(tidy(text))):
        reply = _leaving_questions(session, text)
    else:
        reply = session.do(text)
    if reply.verb == "help" and len(words) == 1:
        reply.rows.append(_ANSWER_HELP)
    if reply.verb == "show":
        _tell_of_questions(session, reply)
    elif session.waiting_for:
        before = fight.last_number
        session.refresh()  # which ends any command that this one has made impossible
        if not session.player:
            reply.rows += _logged_since(session, before).rows
    if notice := session.called_off():
        reply.rows.append(line(notice))
    ends_fight = reply.verb == "rest" or (winner(fight.state) and not was_won)
    if ends_fight and not session.player:
        reply.rows += map(line, open_questions(fight, "Type answer for each."))
    return reply
