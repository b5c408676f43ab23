"""What the players' screens share: they fit a phone, and keys set how they look."""

from tracker.ui.screens.base import Screen
from tracker.ui.theme import DEFAULT, MONOCHROME, TERMINAL, shipped_theme


class PlayersScreen(Screen):
    """A forced command gets no flags. The account is the GM's, so nothing is kept."""

    smallest = (32, 8)
    least_body = 3

    def do_colours(self) -> None:
        looks = {
            "Full colour.": shipped_theme(DEFAULT),
            "Your terminal's own colours.": shipped_theme(TERMINAL),
            "No colour.": MONOCHROME,
        }
        themes = list(looks.values())
        at = themes.index(self.stack.theme) if self.stack.theme in themes else 0
        self.stack.notice = list(looks)[(at + 1) % len(looks)]
        self.stack.theme = looks[self.stack.notice]

    def do_ascii(self) -> None:
        self.stack.ascii_only = not self.stack.ascii_only
