"""Correcting the past: the form that amends an entry, and a correction's preview."""

from dataclasses import replace
from functools import partial
from itertools import cycle
from typing import NamedTuple

from tracker.core.asks import Answer
from tracker.core.commands import CommandSpec, Param
from tracker.core.errors import Refusal, listing
from tracker.core.text import Line, Span, line, plain
from tracker.engine.corrections import Revision
from tracker.engine.entry import Entry
from tracker.fight import Preview, Reply
from tracker.fight.campaign import Campaigns
from tracker.language.parser import as_typed
from tracker.language.words import quote
from tracker.ui.actions import key_words
from tracker.ui.screens.fight_view import FightView
from tracker.ui.toolkit.dialog import On, dim, warning
from tracker.ui.toolkit.form import Form, Values
from tracker.ui.toolkit.layout import restyled, title
from tracker.ui.toolkit.reader import Reader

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


def what_changes(reply: Reply) -> list[Line]:
    """Who ends up differently after a correction, and which entries it strikes."""
    rows = list(reply.outcome) or [dim("Nobody ends up differently.")]
    if struck := reply.data["struck"]:
        rows.append(warning(f"Struck as impossible: {listing(map(str, struck))}."))
    return rows


def _in_brief(reply: Reply, width: int) -> list[Line]:
    rows = [title("The entry"), *_was_and_now(reply.revisions[0]), ()]
    rows += [title("What changes"), *what_changes(reply)]
    if reply.differing:
        count = len(reply.data["revised"]) - 1
        rows += [(), dim(f"Later entries that change: {count:,}. Tab shows them.")]
    return rows


def _later_entries(reply: Reply, width: int) -> list[Line]:
    shown = reply.differing[:_MOST_ENTRIES_SHOWN]
    rows = [row for revision in shown for row in _was_and_now(revision)]
    if len(shown) < len(reply.differing):
        rows.append(dim("More follow: the log will have them all."))
    return [title("Later entries"), *rows]


class CorrectionPreview(Reader):
    """Shows who ends up differently. Tab shows the later entries that change."""

    def __init__(self, screen: FightView, preview: Preview) -> None:
        reply = preview.reply
        pages = cycle([partial(_in_brief, reply), partial(_later_entries, reply)])
        name = f"Before and after: {preview.request}"
        super().__init__(screen.stack, name, next(pages))
        self.screen = screen
        fight = screen.fight
        campaigns = Campaigns.around(fight, self.stack.saves.folder, state=reply.state)
        self.left_behind = [each.name for each in campaigns.behind_after(fight)]
        self.extras = [On("enter", self._confirm, "confirms")]
        if reply.differing:
            hint = "later entries, or back"
            self.extras.append(On("tab", lambda: self.turn_to(next(pages)), hint))

    def _confirm(self) -> None:
        self.screen.take(self.screen.session.confirm)
        self.screen.behind.look_soon()
        self.close()

    def cancel_hint(self) -> str:
        return "cancel"

    def footer(self, width: int) -> list[Line]:
        if not self.left_behind:
            return [(), dim(_PROMISE)]
        key = key_words(self.screen.key_of("catch_up"), "then catches up")
        leaves = warning(f"This leaves {listing(self.left_behind, 3)} behind.  ")
        return [leaves + key, dim(_PROMISE)]
