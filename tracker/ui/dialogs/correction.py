"""The before-and-after that every correction shows first."""

from typing import Any

from tracker.core.roster import spelled
from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span, line, plain
from tracker.engine.corrections import Revision
from tracker.fight import Preview
from tracker.fight.rows import condition_tags
from tracker.ui.dialogs.reader import Reader
from tracker.ui.layer import Hints
from tracker.ui.layout import restyled, title
from tracker.ui.screens.fight_view import FightView

_MOST_SHOWN = 300


def _standing(system: RuleSystem[Any], state: State, label: str) -> list[str]:
    if not (who := state.combatants.get(label)):
        return ["not in the fight"]
    cells = list(zip(system.columns, system.cells(state, who.sheet), strict=False))[1:]
    facts = [system.headline(who.sheet), *([who.status] if who.status != "ok" else [])]
    facts += [f"{column.title} {plain(cell)}" for column, cell in cells if cell]
    return facts + [tag.text for tag in condition_tags(state, who)]


def _numbers(system: RuleSystem[Any], state: State, label: str) -> list[str]:
    sheet = system.public_sheet(state, state.anyone(label).sheet)
    return [
        f"{key.replace('_', ' ')} {spelled(value)}"
        for key, value in sheet.items()
        if not isinstance(value, list)
    ]


def _outcome(system: RuleSystem[Any], before: State, after: State) -> list[Line]:
    rows = []
    for label in dict.fromkeys((*after.order, *before.order)):
        if before.combatants.get(label) == after.combatants.get(label):
            continue
        who = (after if label in after.order else before).anyone(label)
        old, new = _standing(system, before, label), _standing(system, after, label)
        if old == new:
            old, new = _numbers(system, before, label), _numbers(system, after, label)
        was, now = (
            ", ".join(x for x in old if x not in new),
            ", ".join(x for x in new if x not in old),
        )
        change = (
            (Span(was or "–", "dim"), Span(" → "), Span(now or "–", "strong"))
            if was or now
            else line("sheet changed")
        )
        rows.append(line(Span(who.short_name, who.side), ": ", *change))
    return rows or [line(Span("Nobody ends up differently.", "dim"))]


def _entry_change(revision: Revision) -> list[Line]:
    old, new = revision.old, revision.new
    number = f"{new.number:>3} "
    before = old.rows if old and old.counts else []
    after = (
        new.rows
        if new.counts
        else [line(Span(new.mark + (f": {new.reason}" if new.reason else ""), "warn"))]
    )
    was = [
        (Span(f"{number}was ", "dim"), *restyled(row, "dim"))
        for row in before
        if row not in after
    ]
    now = [
        (Span(f"{number}{'now' if old else 'new'} "), *row)
        for row in after
        if row not in before
    ]
    return was + now or [line(number, Span("reads the same", "dim"))]


class CorrectionPreview(Reader):
    def __init__(self, screen: FightView, preview: Preview) -> None:
        self.screen = screen
        reply = preview.reply
        assert reply.state is not None
        changed = [revision for revision in reply.revisions if revision.differs]
        rows = [
            title("As things stand now"),
            *_outcome(screen.system, screen.state, reply.state),
            (),
            title("The log"),
        ]
        rows += [
            row for revision in changed[:_MOST_SHOWN] for row in _entry_change(revision)
        ]
        rows += (
            [line(Span(f"and {len(changed) - _MOST_SHOWN} more", "dim"))]
            if len(changed) > _MOST_SHOWN
            else []
        )
        super().__init__(
            screen.stack, f"Before and after: {preview.request}", lambda width: rows
        )
        self.extras["enter"] = ("confirms", self._confirm)

    def _confirm(self) -> None:
        self.screen.take(self.screen.session.confirm)
        self.close()

    def footer(self, width: int) -> list[Line]:
        return [
            (),
            line(
                Span(
                    "Nothing is written until you confirm, and one undo takes it all back.",
                    "dim",
                )
            ),
        ]

    def hints(self) -> Hints:
        return [*super().hints()[:-1], ("escape", "cancel")]
