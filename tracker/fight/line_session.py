"""A session in plain lines, for line mode, where no prompt can appear.

`show` tells of an open question, and `answer [VALUE]` answers it.
"""

from tracker.core.asks import Amount, Choose, Roll
from tracker.core.errors import Refusal
from tracker.core.text import Line, line, plain
from tracker.fight.reply import Answered, Question, Reply, Waiting
from tracker.fight.session import Session
from tracker.language.words import split, tidy

_ANSWER_HELP = line("answer [VALUE]: Answer an open question; alone, it rolls for you")


def _asking(question: Question) -> Line:
    ask = question.ask
    who = question.state.combatants.get(ask.who)
    name = who.short_name if who else "The GM"
    match ask:
        case Roll():
            verb = "may roll" if ask.optional else "rolls"
            text = f"{name} {verb} {ask.what}, {ask.dice.name}"
            if ask.goal:
                text += f", vs {ask.goal}"
        case Choose():
            options = (
                f"{x} ({does})" if does else x for x, does in ask.options.items()
            )
            text = f"{name} picks {ask.what}: {', '.join(options)}"
        case Amount():
            text = f"{name}: {ask.what}"
    return line(text, ". Type answer and the value, or answer alone.")


def question_rows(question: Question) -> list[Line]:
    """A question in words: the blow so far, and what to type."""
    rows = list(question.said)
    if question.target and not rows:
        attacker = question.state.anyone(question.attacker).short_name
        target = question.state.anyone(question.target).short_name
        rows.append(line(f"{attacker} attacks {target}."))
    return [*rows, _asking(question)]


def _open_question(session: Session) -> Question | None:
    session.refresh()
    if session.question:
        session.recheck()
    return session.question or session.incoming()


def _tell_of_questions(session: Session, reply: Reply) -> Reply:
    question = _open_question(session)
    if session.waiting_for:
        reply.rows.append(line(f"Waiting for {session.waiting_for}."))
        reply.data["waiting_for"] = session.waiting_for
    if question:
        reply.rows += question_rows(question)
        reply.data["question"] = {"who": question.ask.who, "key": question.ask.key}
    return reply


def _answer(session: Session, value: str) -> Reply:
    # The answer is for the question that was shown, never for one that came after it.
    if not (session.question or _open_question(session)):
        raise Refusal(session.called_off() or "nothing is being asked of you")
    try:
        step = session.answer(value)
    except Answered as late:
        words = session.called_off() or str(late)
        if question := _open_question(session):
            words += f" {plain(_asking(question))}"
        raise Refusal(words) from None
    if isinstance(step, Question | Waiting):
        return _tell_of_questions(session, Reply([]))
    assert isinstance(step, Reply)
    return _tell_of_questions(session, step)


def reply_to(session: Session, text: str) -> Reply:
    """Carries out one typed line, which is `answer` or any command."""
    words = split(tidy(text))
    if words and words[0].raw.casefold() == "answer":
        return _answer(session, " ".join(word.value for word in words[1:]))
    if [word.raw.casefold() for word in words] == ["help", "answer"]:
        return Reply([_ANSWER_HELP])
    reply = session.do(text)
    if reply.verb == "help" and len(words) == 1:
        reply.rows.append(_ANSWER_HELP)
    if reply.verb == "show":
        _tell_of_questions(session, reply)
    elif session.waiting_for:
        session.refresh()  # which ends any command that this one has made impossible
    if notice := session.called_off():
        reply.rows.append(line(notice))
    return reply
