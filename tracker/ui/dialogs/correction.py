"""Correcting the past: the form that amends an entry, and a correction's preview."""

from dataclasses import replace
from typing import NamedTuple

from tracker.core.asks import Answer
from tracker.core.commands import CommandSpec, Param
from tracker.core.errors import Refusal, listing
from tracker.core.text import Line, Span, line, plain
from tracker.engine.corrections import Revision
from tracker.engine.entry import Entry
from tracker.fight import Preview
from tracker.fight.campaign import Campaigns
from tracker.language.parser import as_typed
from tracker.language.words import quote
from tracker.ui.actions import key_words
from tracker.ui.screens.fight_view import FightView
from tracker.ui.toolkit.form import Form, Values
from tracker.ui.toolkit.layout import restyled, title
from tracker.ui.toolkit.reader import Reader
from tracker.ui.toolkit.stack import Hints

_MOST_ENTRIES_SHOWN = 300
_PROMISE = "Nothing is written until you confirm, and one undo takes it all back."


# The form


class Given(NamedTuple):
    answer: Answer
    what: str  # in a GM's words: "action die"


def _what(spec: CommandSpec | None, key: str) -> str:
    described = spec.answers.get(key, "") if spec else ""
    return described.removeprefix("the ") or key.replace("_", " ")


def answers_of(screen: FightView, entry: Entry) -> list[Given]:
    """The entry's own rolls and choices, without those recalled from earlier ones."""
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
    """A form of the entry's rolls and choices, then its arguments, then unmade asks."""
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


# The preview


def _was_and_now(revision: Revision) -> list[Line]:
    old = revision.old
    new = revision.new
    number = f"{new.number:>3} "
    before = old.rows if old and old.counts else []
    after = new.rows if new.counts else [line(Span(new.mark_and_reason, "warn"))]
    rows = [
        restyled((Span(f"{number}was "), *row), "dim")
        for row in before
        if row not in after
    ]
    lead = Span(f"{number}now " if old else f"{number}new ")
    rows += [(lead, *row) for row in after if row not in before]
    return rows or [line(number, Span("reads the same", "dim"))]


class CorrectionPreview(Reader):
    """Shows who ends up differently. Tab shows the later entries that change."""

    def __init__(self, screen: FightView, preview: Preview) -> None:
        name = f"Before and after: {preview.request}"
        super().__init__(screen.stack, name, self._in_brief)
        self.screen = screen
        self.outcome = preview.reply.outcome
        self.corrected = preview.reply.revisions[0]
        self.later = preview.reply.differing
        self.struck = [str(number) for number in preview.reply.data["struck"]]
        self.later_count = len(preview.reply.data["revised"]) - 1
        fight = screen.fight
        folder = self.stack.saves.folder
        campaigns = Campaigns.around(fight, folder, state=preview.reply.state)
        self.left_behind = [each.name for each in campaigns.behind_after(fight)]
        self.extras["enter"] = ("confirms", self._confirm)
        if self.later:
            self.extras["tab"] = ("later entries, or back", self._turn_over)

    def _in_brief(self, width: int) -> list[Line]:
        outcome = self.outcome or [line(Span("Nobody ends up differently.", "dim"))]
        rows = [title("The entry"), *_was_and_now(self.corrected), ()]
        rows += [title("What changes"), *outcome]
        if self.struck:
            struck = f"Struck as impossible: {listing(self.struck)}."
            rows.append(line(Span(struck, "warn")))
        if self.later:
            count = f"Later entries that change: {self.later_count:,}. Tab shows them."
            rows += [(), line(Span(count, "dim"))]
        return rows

    def _later_entries(self, width: int) -> list[Line]:
        shown = self.later[:_MOST_ENTRIES_SHOWN]
        rows = [row for revision in shown for row in _was_and_now(revision)]
        if len(shown) < len(self.later):
            rows.append(line(Span("More follow: the log will have them all.", "dim")))
        return [title("Later entries"), *rows]

    def _turn_over(self) -> None:
        self.turn_between(self._in_brief, self._later_entries)

    def _confirm(self) -> None:
        self.screen.take(self.screen.session.confirm)
        self.screen.behind.look_soon()
        self.close()

    def footer(self, width: int) -> list[Line]:
        warning: Line = ()
        if self.left_behind:
            names = listing(self.left_behind, 3)
            key = key_words(self.screen.key_of("catch_up"), "then catches up")
            warning = line(Span(f"This leaves {names} behind.  ", "warn"), *key)
        return [warning, line(Span(_PROMISE, "dim"))]

    def hints(self) -> Hints:
        return [*super().hints()[:-1], ("escape", "cancel")]
