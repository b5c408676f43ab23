"""The form that changes a past entry's rolls, choices and arguments."""

from dataclasses import replace
from typing import NamedTuple

from tracker.core.asks import Answer
from tracker.core.commands import CommandSpec, Param
from tracker.core.errors import Refusal
from tracker.core.text import plain
from tracker.fight.log import Entry
from tracker.language.parser import as_typed
from tracker.language.words import quote
from tracker.ui.dialogs.form import Form, Values
from tracker.ui.screens.fight_view import FightView


class Given(NamedTuple):
    answer: Answer
    what: str  # in a GM's words: "action die"


def _what(spec: CommandSpec | None, key: str) -> str:
    described = spec.answers.get(key, "") if spec else ""
    return described.removeprefix("the ") or key.replace("_", " ")


def answers_of(screen: FightView, entry: Entry) -> list[Given]:
    """The rolls and choices that were made at the table."""
    spec = screen.system.commands.get(entry.command.verb)
    return [
        Given(answer, _what(spec, answer.key))
        for answer in entry.answers
        if answer.source != "recalled"
    ]


def _answer_field(screen: FightView, given: Given) -> Param:
    answer = given.answer
    who = screen.state.combatants.get(answer.who)
    name = who.short_name if who else answer.who
    label = f"{name}: {given.what}" if name else given.what
    remarks = (answer.die, answer.source if answer.used else "unused")
    return Param(answer.address, ", ".join(filter(None, remarks)), label=label)


def amend_form(screen: FightView, entry: Entry) -> Form:
    """The rolls and choices come first, then the arguments, then what was not asked."""
    spec = screen.system.commands.get(entry.command.verb)
    made = answers_of(screen, entry)
    if spec is None or not (made or spec.params):
        raise Refusal(
            f"entry {entry.number} has nothing to amend: "
            "void it, or insert something before it"
        )
    answered = {given.answer.key for given in made}
    params = [_answer_field(screen, given) for given in made]
    params += [
        replace(param, required=False)
        for param in spec.params
        if param.name not in answered
    ]
    params += [
        Param(key, "not asked for then", label=_what(spec, key))
        for key in spec.answers
        if key not in answered and not spec.param(key)
    ]
    args = entry.command.args
    old = {key: as_typed(value) for key, value in args.items() if spec.param(key)}
    old |= {given.answer.address: given.answer.value for given in made}

    def submit(typed: Values) -> None:
        changes = [
            f"{key}={quote(text)}"
            for key, text in typed.items()
            if text and text != old.get(key)
        ]
        if not changes:
            raise Refusal("nothing is changed yet: type a new value, or press Esc")
        screen.run(f"amend {entry.number} {' '.join(changes)}")

    name = f"Amend {entry.number}: {plain(entry.rows[0])}"
    return Form(screen.stack, name, params, old, submit, short=old.keys())
