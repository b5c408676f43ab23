"""Plays the screens by keys, through Textual's Pilot."""

from contextlib import asynccontextmanager

from textual import events

from tracker.fight import Fight
from tracker.ui.screens.fight import FightScreen
from tracker.ui.screens.start import StartScreen
from tracker.ui.toolkit.app import TrackerApp
from tracker.ui.toolkit.stack import LayerStack


class Player:
    def __init__(self, pilot):
        self.pilot, self.app, self.stack = pilot, pilot.app, pilot.app.stack
        self.keystrokes = 0

    async def press(self, *words):
        """Each word is typed letter by letter, except that `<enter>` names one key."""
        for word in words:
            for key in [word[1:-1]] if word.startswith("<") else word:
                self.keystrokes += 1
                self.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await self.pilot.pause(0)
        assert not self.app.failure, repr(self.app.failure)

    async def paste(self, text):
        self.app.post_message(events.Paste(text))
        await self.pilot.pause(0)

    async def click(self, text):
        y, row = next((y, row) for y, row in enumerate(self.rows) if text in row)
        await self.pilot.click(offset=(row.index(text), y))

    async def settle(self):
        """Lets the work between keys finish, so that the frame is final."""
        for _ in range(3):  # the odds wait for a tick with no key
            self.app.tick()

    async def wait_for(self, text):
        for _ in range(600):
            if text in self.text:
                return
            await self.pilot.pause(0.05)
        raise AssertionError(f"never saw {text!r} on:\n{self.text}")

    @property
    def rows(self):
        columns = self.app.canvas.columns
        rows = (
            [part for column in columns for part in column.render_line(y)]
            for y in range(self.app.size.height)
        )
        texts = ("".join(part.text for part in row if not part.control) for row in rows)
        return [text.replace("\xa0", " ") for text in texts]

    @property
    def text(self):
        return "\n".join(self.rows)

    @property
    def footer(self):
        return "\n".join(self.rows[-3:])

    @property
    def fight(self):
        return self.stack.layers[0].fight

    @property
    def prompting(self):
        return len(self.stack.layers) > 1


@asynccontextmanager
async def showing(saves, make_screen, size=(80, 24)):
    stack = LayerStack(saves)
    stack.ascii_only = False
    stack.push(make_screen(stack))
    async with TrackerApp(stack).run_test(size=size) as pilot:
        await pilot.pause(0)
        yield Player(pilot)


def playing(saves, path, size=(80, 24)):
    return showing(saves, lambda stack: FightScreen(stack, Fight(path)), size)


def starting(saves):
    return showing(saves, lambda stack: StartScreen(stack, play=FightScreen))
