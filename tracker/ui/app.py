"""The Textual app: the terminal's events go to the stack, and its frames come back."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Thread

from textual import events
from textual.app import App

from tracker.core.text import clean
from tracker.ui import keyboard
from tracker.ui.canvas import Canvas
from tracker.ui.mouse import Mouse
from tracker.ui.selection import Cell
from tracker.ui.stack import LayerStack

_LEFT_BUTTON = 1
_LONGEST_WRITE = 8192  # that a Windows console is sure to take
_KEEP_TITLE = "\x1b[22;0t"
_RESTORE_TITLE = "\x1b]2;\x07\x1b[23;0t"  # blank, where the terminal kept none


class TrackerApp(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, stack: LayerStack, canvas: Canvas | None = None) -> None:
        super().__init__(ansi_color=True)
        keyboard.install()
        self.stack = stack
        self.canvas = canvas or Canvas(stack)
        self.mouse = Mouse(stack, self.canvas.token_at)
        self.failure: Exception | None = None
        self.suspend_job: Callable[[], object] = lambda: None  # what Ctrl+Z does
        self._ticker: asyncio.TimerHandle | None = None
        self._has_set_title = False
        stack.on_quit = self._quit
        stack.on_copy = self.copy_to_clipboard
        stack.on_bell = self.bell
        stack.on_title = self._set_title
        stack.work = self._work

    def on_mount(self) -> None:
        self._tick()

    def on_unmount(self) -> None:
        if self._ticker:
            self._ticker.cancel()
        self.stack.on_quit = lambda: None
        self.stack.quit()

    def _set_title(self, title: str) -> None:
        if not self._has_set_title:
            self._has_set_title = True
            self.write_codes(_KEEP_TITLE)
        self.write_codes(f"\x1b]2;{clean(title)}\x07")

    def _quit(self) -> None:
        if self._has_set_title:
            self.write_codes(_RESTORE_TITLE)
        self.exit()

    def write_codes(self, codes: str) -> None:
        if self._driver:
            for start in range(0, len(codes), _LONGEST_WRITE):
                self._driver.write(codes[start : start + _LONGEST_WRITE])

    def on_resize(self, event: events.Resize) -> None:
        self.mouse.selection = None
        self._step(lambda: True, event.size)

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Key):
            self._step(partial(self._key, keyboard.key_of(event)))
        elif isinstance(event, events.Paste):
            self.mouse.selection = None
            self._step(partial(self.stack.paste, event.text))
        elif isinstance(event, events.MouseEvent):
            self._step(partial(self._point, event))
        else:
            await super().on_event(event)

    def _key(self, key: str) -> bool:
        if not key:
            return False
        if key == "ctrl+z" and not self.stack.top.field:
            self.call_later(self.suspend_job)
            return False
        if key == "ctrl+l":
            self.canvas.forget()
        # Whoever has just selected something means Ctrl+C to copy, not to quit.
        copied = key == "ctrl+c" and self.mouse.copy()
        self.mouse.selection = None
        if not copied:
            self.stack.key(key)
        return True

    def _point(self, event: events.MouseEvent) -> bool:
        cell = Cell(y=int(event.screen_y), x=int(event.screen_x))
        if isinstance(event, events.MouseMove):
            return self.mouse.drag(cell)
        if isinstance(event, events.MouseDown) and event.button == _LEFT_BUTTON:
            self.mouse.press(cell)
        elif isinstance(event, events.MouseUp):
            self.mouse.release(cell)
        elif isinstance(event, events.MouseScrollDown | events.MouseScrollUp):
            self.mouse.selection = None
            rows = 1 if isinstance(event, events.MouseScrollDown) else -1
            self.stack.wheel(rows, cell.y, cell.x)
        else:
            return False
        return True

    def _work(self, job: Callable[[], object]) -> None:
        def guarded() -> None:
            then: Callable[[], None] = partial(self._step, self.stack.tick)
            try:
                job()
            except Exception as error:
                then = partial(self._fail, error)
            with suppress(RuntimeError):  # if the app has ended meanwhile
                self.call_from_thread(then)

        # Not one of Textual's workers, which quitting would wait for.
        Thread(target=guarded, daemon=True).start()

    def _tick(self) -> None:
        # The loop's own timer costs a fraction of Textual's, and runs all evening.
        loop = asyncio.get_running_loop()
        self._ticker = loop.call_later(self.stack.tick_seconds, self._tick)
        self._step(self.stack.tick)

    def _step(
        self, work: Callable[[], bool | None], size: tuple[int, int] | None = None
    ) -> None:
        """Does `work`, then draws unless it says that nothing changed."""
        try:
            if self.stack.layers and work() is not False and self.stack.layers:
                self._draw(*(size or self.size))
        except Exception as error:
            self._fail(error)

    def _fail(self, error: Exception) -> None:
        """It is told in a line once the terminal is back. Textual would list locals."""
        self.failure = self.failure or error
        self.exit()

    def _draw(self, width: int, height: int) -> None:
        frame = self.stack.frame(width, height)
        self.canvas.show(self.mouse.over(frame), (width, height))
        self.call_later(self._paint)  # after the keys that are waiting

    def _display(self, screen: object, renderable: object) -> None:
        """Textual would paint its own empty screen over the canvas."""

    def _paint(self) -> None:
        self.write_codes(self.canvas.changes())

    def repaint(self) -> None:
        self.canvas.forget()
        self._paint()
