"""What a correction would change, shown before it is written."""

from tracker.core.errors import listing
from tracker.core.text import Line, Span, line
from tracker.fight import Preview
from tracker.fight.log import Revision
from tracker.ui.dialogs.reader import Reader
from tracker.ui.layer import Hints
from tracker.ui.layout import restyled, title
from tracker.ui.screens.fight_view import FightView
from tracker.ui.widgets.log import mark_of

_MOST_ENTRIES_SHOWN = 300
_PROMISE = "Nothing is written until you confirm, and one undo takes it all back."


def _was_and_now(revision: Revision) -> list[Line]:
    old = revision.old
    new = revision.new
    number = f"{new.number:>3} "
    before = old.rows if old and old.counts else []
    after = new.rows if new.counts else [line(Span(mark_of(new), "warn"))]
    rows = [
        restyled((Span(f"{number}was "), *row), "dim")
        for row in before
        if row not in after
    ]
    lead = Span(f"{number}now " if old else f"{number}new ")
    rows += [(lead, *row) for row in after if row not in before]
    return rows or [line(number, Span("reads the same", "dim"))]


class CorrectionPreview(Reader):
    """Who ends up differently. The later entries that change are one key away."""

    def __init__(self, screen: FightView, preview: Preview) -> None:
        name = f"Before and after: {preview.request}"
        super().__init__(screen.stack, name, self._in_brief)
        self.screen = screen
        self.outcome = preview.reply.outcome
        self.corrected = preview.reply.revisions[0]
        self.later = preview.reply.differing
        self.struck = [str(number) for number in preview.reply.data["struck"]]
        self.later_count = len(preview.reply.data["revised"]) - 1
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
        in_brief = self.rows == self._in_brief
        self.turn_to(self._later_entries if in_brief else self._in_brief)

    def _confirm(self) -> None:
        self.screen.take(self.screen.session.confirm)
        self.close()

    def footer(self, width: int) -> list[Line]:
        return [(), line(Span(_PROMISE, "dim"))]

    def hints(self) -> Hints:
        return [*super().hints()[:-1], ("escape", "cancel")]
