"""The list of what is open, from which the GM picks a question to answer."""

from functools import partial

from tracker.fight import Answered
from tracker.ui.screens.fight_view import FightView
from tracker.ui.toolkit.picker import Choice, Picker, narrowed


def has_several_open(screen: FightView) -> bool:
    session = screen.session
    return bool(session.waiting_for) and len(session.paused) > 1


def open_commands(screen: FightView) -> Picker:
    session = screen.session

    def resume(words: str) -> None:
        if words not in session.paused:
            raise Answered
        screen.take(partial(session.resume, session.paused.index(words)))

    def choice(words: str) -> Choice:
        waits, _, command = words.partition(": ")
        if not waits.startswith("waiting for"):
            waits, command = "paused", words
        return Choice(command, waits, partial(resume, words))

    def search(query: str) -> list[Choice]:
        return narrowed(list(map(choice, session.paused)), query)

    return Picker(screen.stack, "Open questions", search)
