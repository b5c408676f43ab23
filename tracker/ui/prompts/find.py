"""Moves the cursor to a combatant as their name is typed."""

from tracker.core.text import Line, Span, line
from tracker.language.names import find_one, matches
from tracker.ui.layer import Hints
from tracker.ui.prompts.base import Prompt
from tracker.ui.screens.play import PlayScreen

_MOST_LISTED = 30


class FindPrompt(Prompt):
    def __init__(self, screen: PlayScreen) -> None:
        super().__init__(screen)
        self.came_from = screen.need_someone()
        self.found: list[str] = []

    def key(self, key: str) -> None:
        if key == "enter":
            self._stay()
        elif key == "escape":
            self._point(self.came_from)
            self.close()
        elif key in ("tab", "down"):
            self._step(1)
        elif key in ("shift+tab", "up"):
            self._step(-1)
        else:
            self.edit(key)

    def edited(self) -> None:
        wanted = self.editor.text.strip()
        self.found = [who.label for who in matches(self.screen.state, wanted)]
        self._step(0)

    def fight_changed(self) -> None:
        self.edited()

    def _stay(self) -> None:
        if self.editor.text and not self.found:
            find_one(self.screen.state, self.editor.text)  # it says why not
        self.close()

    def _step(self, step: int) -> None:
        if self.found:
            self.found = self.found[step:] + self.found[:step]
            self._point(self.found[0])

    def _point(self, label: str) -> None:
        self.screen.roster.point(label)
        self.screen.roster.settle(self.screen.state)

    def footer(self, width: int) -> list[Line]:
        return [
            line(Span("  ".join(self.found[:_MOST_LISTED]), "accent")),
            line(Span("/", "key"), *self.editor.shown(width - 2)),
        ]

    def hints(self) -> Hints:
        return [("enter", "stays there"), ("tab", "next match"), ("escape", "cancel")]
