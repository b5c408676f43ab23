"""The Textual app, which gives the terminal's events to the stack and shows frames."""

import asyncio
import gc
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from threading import Thread
from typing import Any, TypeVar

from textual import events
from textual.app import App, ComposeResult
from textual.geometry import Offset
from textual.worker import Worker

from tracker.core.text import clean
from tracker.ui.toolkit import keyboard
from tracker.ui.toolkit.canvas import Canvas
from tracker.ui.toolkit.editor import CARET
from tracker.ui.toolkit.selection import Cell, Mouse, locate
from tracker.ui.toolkit.stack import LayerStack
from tracker.ui.toolkit.theme import (
    as_shown,
    has_only_sixteen_colours,
    terminal_colours,
)

T = TypeVar("T")

_LEFT_BUTTON = 1


class _DaemonThreads(ThreadPoolExecutor):
    """Runs Textual's thread workers. Quitting would wait for the standard executor."""

    def submit(self, job: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future: Future[T] = Future()
        future.set_running_or_notify_cancel()

        def run() -> None:
            try:
                future.set_result(job(*args, **kwargs))
            except Exception as error:
                future.set_exception(error)

        Thread(target=run, daemon=True).start()
        return future


class TrackerApp(App[None], inherit_bindings=False):
    """Shows a `LayerStack`. `modes` are terminal codes to set on top of Textual's."""

    CSS = Canvas.CSS
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, stack: LayerStack, modes: str = "") -> None:
        super().__init__(ansi_color=True)
        keyboard.install()
        if has_only_sixteen_colours():
            stack.use_sixteen_colours()
        self.stack = stack
        self.canvas = Canvas(stack.theme)
        self.mouse = Mouse(stack, self.canvas.token_at)
        self.failure: Exception | None = None  # the fault that ended the app
        self.suspend_job: Callable[[], object] = lambda: None  # what Ctrl+Z does
        self._terminal_modes = modes
        self._colours = terminal_colours()
        self._whole_screens: set[int] = set()  # by id, as of the last tick
        self._ticker: asyncio.TimerHandle | None = None
        stack.on_quit = self.exit
        stack.on_copy = self.copy_to_clipboard
        stack.on_bell = self.bell
        stack.work = self._start_worker

    def compose(self) -> ComposeResult:
        yield from self.canvas.columns

    def on_mount(self) -> None:
        asyncio.get_running_loop().set_default_executor(_DaemonThreads())
        self.tick()
        self.call_after_refresh(self._tick_later)  # the first frame comes before chores

    def on_unmount(self) -> None:
        if self._ticker:
            self._ticker.cancel()
        self.stack.on_quit = lambda: None
        self.stack.quit()

    # Input

    def on_resize(self, event: events.Resize) -> None:
        self.mouse.selection = None
        self._step(lambda: True, event.size)

    async def on_event(self, event: events.Event) -> None:
        """Takes input before Textual's focus and bindings can, so it stays in order."""
        if isinstance(event, events.Key):
            self._step(partial(self._take_key, keyboard.key_of(event)))
        elif isinstance(event, events.Paste):
            self.mouse.selection = None
            self._step(partial(self.stack.paste, event.text))
        elif isinstance(event, events.MouseEvent):
            self._step(partial(self._take_mouse, event))
        elif not isinstance(event, events.AppFocus | events.AppBlur):  # which repaint
            await super().on_event(event)

    def _take_key(self, key: str) -> bool:
        if not key:
            return False
        if key == "ctrl+z" and not self.stack.top.field:
            self.call_later(self.suspend_job)
            return False
        if key == "ctrl+l":
            self.canvas.repaint()
        # Ctrl+C copies while text is selected, and otherwise quits.
        copied = key == "ctrl+c" and self.mouse.copy()
        self.mouse.selection = None
        if not copied:
            self.stack.key(key)
        return True

    def _take_mouse(self, event: events.MouseEvent) -> bool:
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

    # Time and background work

    def tick(self) -> None:
        """Lets the layers look for news, such as an entry from another terminal."""
        self._step(self.stack.tick)

    def _tick_later(self) -> None:
        # The loop's own timer costs a fraction of Textual's, and runs all evening.
        loop = asyncio.get_running_loop()
        self._ticker = loop.call_later(self.stack.tick_seconds, self._keep_ticking)

    def _keep_ticking(self) -> None:
        self._tick_later()
        self.tick()
        self._free_closed_screens()

    def _free_closed_screens(self) -> None:
        """Collects garbage after a screen closes, which Python would put off for long.

        A screen and its parts refer to each other, and a long replay holds 10 MB.
        """
        screens = {id(layer) for layer in self.stack.layers if layer.hides_below}
        if self._whole_screens - screens:
            gc.collect()
        self._whole_screens = screens

    def _start_worker(self, job: Callable[[], object]) -> None:
        # A thread that began at once would slow the frame of the key that asked for it.
        self.canvas.columns[0].call_after_refresh(self.run_worker, job, thread=True)

    def on_worker_state_changed(self, event: Worker.StateChanged) -> None:
        if event.worker.is_finished:
            self.tick()

    # Drawing

    def _step(
        self, work: Callable[[], bool | None], size: tuple[int, int] | None = None
    ) -> None:
        """Does `work`, then draws unless `work` returns False.

        A fault ends the app and is kept in `failure`, to be told in one line. Textual
        would print a traceback with every local variable, secrets included.
        """
        try:
            if self.stack.layers and work() is not False and self.stack.layers:
                self._draw(*(size or self.size))
        except Exception as error:
            self.failure = self.failure or error
            self.exit()

    def _draw(self, width: int, height: int) -> None:
        stack = self.stack
        frame = stack.frame(width, height)
        # Input methods and screen readers follow the terminal's own cursor.
        focus = locate(frame, CARET) or locate(frame, "cursor") or Cell(0, 0)
        self.cursor_position = Offset(focus.x, focus.y)
        palette = as_shown(stack.theme, self._colours)
        title = f"\x1b]2;{clean(stack.title)}\x07" if stack.title else ""
        preamble = self._terminal_modes + title
        frame = self.mouse.over(frame)
        self.canvas.show(frame, width, palette, stack.ascii_only, preamble)
