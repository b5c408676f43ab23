"""Moves the cursor to a combatant as their name is typed."""

from tracker.core.text import Line, Span, line
from tracker.language.names import find_one, matches
from tracker.ui.editor import Editor
from tracker.ui.layer import Hints
from tracker.ui.screens.fight_view import FightLayer, FightView


class FindPrompt(FightLayer):
    def __init__(self, screen: FightView) -> None:
        super().__init__(screen)
        self.editor, self.came_from = Editor(), screen.need_someone()
        self.found: list[str] = []

    def key(self, key: str) -> None:
        roster, state = self.screen.roster, self.screen.state
        if key == "enter":
            if self.editor.text and not self.found:
                find_one(state, self.editor.text)
            self.close()
        elif key == "escape":
            roster.point(self.came_from)
            self.close()
        elif key in ("tab", "down") and self.found:
            self.found.append(self.found.pop(0))
        elif self.editor.key(key):
            self.found = [who.label for who in matches(state, self.editor.text.strip())]
        if self.found and key != "escape":
            roster.point(self.found[0])
        roster.settle(state)

    def footer(self, width: int) -> list[Line]:
        return [
            line(Span("  ".join(self.found[:30]), "accent")),
            line(Span("/", "key"), *self.editor.shown(width - 2)),
        ]

    def hints(self) -> Hints:
        return [("enter", "stays there"), ("tab", "next match"), ("escape", "cancel")]
