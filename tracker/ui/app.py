"""The Textual app: it passes the terminal's events to the stack, and the stack's frames to the canvas."""

import asyncio
from collections.abc import Callable

from textual import events
from textual.app import App, ComposeResult

from tracker.ui.canvas import Canvas
from tracker.ui.stack import LayerStack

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

    def __init__(self, stack: LayerStack) -> None:
        super().__init__(ansi_color=True)
        self.stack, self.canvas = stack, Canvas(stack.theme)
        self.failure: Exception | None = None
        self._ticker: asyncio.TimerHandle | None = None
        stack.on_quit = self.exit
        if self.console.color_system == "standard":
            stack.use_sixteen_colours()

    def compose(self) -> ComposeResult:
        yield self.canvas

    def on_mount(self) -> None:
        self._tick()

    def on_unmount(self) -> None:
        if self._ticker:
            self._ticker.cancel()
        self.stack.on_quit = lambda: None
        self.stack.quit()

    def on_resize(self, event: events.Resize) -> None:
        self._step(lambda: True, event.size)

    def _tick(self) -> None:
        # A plain timer of the loop costs a fraction of Textual's, and this one runs all evening.
        self._ticker = asyncio.get_running_loop().call_later(TICK_SECONDS, self._tick)
        self._step(self.stack.tick)

    def _step(
        self, work: Callable[[], bool | None], size: tuple[int, int] | None = None
    ) -> None:
        """Does `work`, then draws unless it says that nothing changed."""
        try:
            if self.stack.layers and work() is not False and self.stack.layers:
                self.canvas.show(
                    self.stack.frame(*(size or self.size)),
                    self.stack.theme,
                    self.stack.ascii_only,
                )
        except Exception as error:
            # Reported in one line once the terminal is restored. Textual would print the locals.
            self.failure = self.failure or error
            self.exit()

    async def on_event(self, event: events.Event) -> None:
        stack = self.stack
        if isinstance(event, events.Key):
            for key in _keys(event):
                self._step(lambda: stack.key(key))  # noqa: B023
        elif isinstance(event, events.Paste):
            self._step(lambda: stack.paste(event.text))
        elif isinstance(event, events.MouseDown):
            self._step(
                lambda: stack.click(
                    self.canvas.token_at(int(event.screen_x), int(event.screen_y))
                )
            )
        elif isinstance(event, events.MouseScrollDown | events.MouseScrollUp):
            self._step(
                lambda: stack.key(
                    "down" if isinstance(event, events.MouseScrollDown) else "up"
                )
            )
        elif not isinstance(event, events.MouseEvent):
            await super().on_event(event)
