"""The Textual app: it passes the terminal's events to the desk, and the desk's frames to the canvas."""

import asyncio
from collections.abc import Callable

from textual import events
from textual.app import App, ComposeResult

from tracker.ui.canvas import Canvas
from tracker.ui.desk import Desk

TICK_SECONDS = 0.1
_ALIASES = {"ctrl+j": "enter", "ctrl+h": "backspace", "newline": "enter"}


def _keys(event: events.Key) -> list[str]:
    if event.key.startswith("alt+"):
        # Escape and a quick letter arrive as one key, and no key of ours needs Alt.
        return ["escape", event.character or event.key.removeprefix("alt+")]
    if event.is_printable and event.character:
        return [] if event.character == "\ufffd" else [event.character]
    return [_ALIASES.get(event.key, event.key)]


class TrackerApp(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, desk: Desk) -> None:
        super().__init__(ansi_color=True)
        self.desk, self.canvas = desk, Canvas(desk.theme)
        self.failure: Exception | None = None
        self._ticker: asyncio.TimerHandle | None = None
        desk.on_quit = self.exit
        if self.console.color_system == "standard":
            desk.use_sixteen_colours()

    def compose(self) -> ComposeResult:
        yield self.canvas

    def on_mount(self) -> None:
        self._tick()

    def on_unmount(self) -> None:
        if self._ticker:
            self._ticker.cancel()
        self.desk.on_quit = lambda: None
        self.desk.quit()

    def on_resize(self, event: events.Resize) -> None:
        self._step(lambda: True, event.size)

    def _tick(self) -> None:
        # A plain timer of the loop costs a fraction of Textual's, and this one runs all evening.
        self._ticker = asyncio.get_running_loop().call_later(TICK_SECONDS, self._tick)
        self._step(self.desk.tick)

    def _step(self, work: Callable[[], bool | None], size: tuple[int, int] | None = None) -> None:
        """Does `work`, then draws unless it says that nothing changed."""
        try:
            if self.desk.layers and work() is not False and self.desk.layers:
                self.canvas.show(self.desk.frame(*(size or self.size)), self.desk.theme, self.desk.ascii_only)
        except Exception as error:
            # Reported in one line once the terminal is restored. Textual would print the locals.
            self.failure = self.failure or error
            self.exit()

    async def on_event(self, event: events.Event) -> None:
        desk = self.desk
        if isinstance(event, events.Key):
            for key in _keys(event):
                self._step(lambda: desk.key(key))  # noqa: B023
        elif isinstance(event, events.Paste):
            self._step(lambda: desk.paste(event.text))
        elif isinstance(event, events.MouseDown):
            self._step(lambda: desk.click(self.canvas.token_at(int(event.screen_x), int(event.screen_y))))
        elif isinstance(event, events.MouseScrollDown | events.MouseScrollUp):
            self._step(lambda: desk.key("down" if isinstance(event, events.MouseScrollDown) else "up"))
        elif not isinstance(event, events.MouseEvent):
            await super().on_event(event)
