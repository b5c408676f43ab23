"""Plays the fight screen with no app, which is quick and needs no event loop."""

from tracker.core.text import plain
from tracker.fight import Fight
from tracker.ui.screens.fight import FightScreen
from tracker.ui.toolkit.stack import LayerStack


class Keys:
    keystrokes = 0

    def __init__(self, saves, path, size=(80, 24)):
        self.size = size
        self.stack = LayerStack(saves)
        self.stack.push(FightScreen(self.stack, Fight(path)))
        self.stack.tick()

    def press(self, *words):
        """Each word is typed letter by letter, except that `<enter>` names one key."""
        for word in words:
            for key in [word[1:-1]] if word.startswith("<") else word:
                self.stack.frame(*self.size)
                self.stack.key(key)
                self.keystrokes += 1
        return self

    @property
    def screen(self):
        return self.stack.layers[0]

    @property
    def prompting(self):
        return self.stack.top is not self.screen

    @property
    def entries(self):
        return len(self.screen.fight.timeline)

    @property
    def rows(self):
        frame = self.stack.frame(*self.size)
        return [plain(row).replace("\xa0", " ") for row in frame]

    @property
    def text(self):
        return "\n".join(self.rows)

    @property
    def footer(self):
        return self.text.rpartition("╯")[2]
