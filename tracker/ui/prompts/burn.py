"""Spending points on a roll, where there is a choice of how many, or whose."""

from tracker.core.errors import Refusal
from tracker.core.text import Line, Span, line
from tracker.core.values import read_number
from tracker.engine.offers import latest_to_choose_from
from tracker.ui.prompts.base import Prompt
from tracker.ui.screens.advice import burn_command, offer_words
from tracker.ui.screens.play import PlayScreen
from tracker.ui.toolkit.layout import width_of
from tracker.ui.toolkit.stack import Hints

_STEPS = {"tab": 1, "down": 1, "shift+tab": -1, "up": -1}


class BurnPrompt(Prompt):
    """The GM's. Tab steps through the latest entry's rolls, and who could pay."""

    def __init__(self, screen: PlayScreen) -> None:
        super().__init__(screen)
        self.entry, self.usual = latest_to_choose_from(screen.session.fight.timeline)
        self.offers = self.entry.offers
        self.at = self.offers.index(self.usual)

    def fight_changed(self) -> None:
        self.close()
        self.screen.tell("Another terminal changed the fight: nothing was spent.")

    def key(self, key: str) -> None:
        if key == "enter":
            offer = self.offers[self.at]
            self.screen.run(
                burn_command(self.screen, self.entry, offer, self._points())
            )
            self.close()
        elif key == "escape":
            self.close()
        elif key in _STEPS:
            self.at = (self.at + _STEPS[key]) % len(self.offers)
        else:
            self.edit(key)

    def _points(self) -> str:
        text = self.editor.text.strip()
        if text and read_number(text) < 1:
            raise Refusal("type 1 or more, or nothing for as many as it takes")
        return text

    def footer(self, width: int) -> list[Line]:
        offer = self.offers[self.at]
        words = offer_words(self.screen, self.entry, offer, self.editor.text.strip())
        context = line(Span(f"Entry {self.entry.number} · ", "warn"), f"Enter {words}")
        label = line(Span(self.screen.system.burnable, "key"), ": ")
        typed = (*label, *self.editor.shown(width - width_of(label) - 1))
        if self.editor.text:
            return [context, typed]
        return [context, (*typed, Span(" or type another amount", "dim"))]

    def hints(self) -> Hints:
        hints = [("enter", "spends it")]
        if len(self.offers) > 1:
            hints.append(("tab", "another roll, or payer"))
        return [*hints, ("escape", "cancel")]
