"""JOINED: say what this module is."""

import asyncio
import codecs
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from threading import Thread

from textual import events
from textual.app import App
from textual.driver import Driver

from tracker.core.text import clean
from tracker.garbage import collect_seldom
from tracker.operating_system import WINDOWS
from tracker.operating_system.terminals import JobControl
from tracker.ui.toolkit.canvas import Canvas
from tracker.ui.toolkit.keyboard import install, key_of
from tracker.ui.toolkit.selection import Cell, Mouse
from tracker.ui.toolkit.stack import LayerStack

# JOINED ui.app: The Textual app: the terminal's events go to the stack, and its frames
# come back.


_LEFT_BUTTON = 1
_LONGEST_WRITE = 8192  # that a Windows console is sure to take
_KEEP_TITLE = "\x1b[22;0t"
_RESTORE_TITLE = "\x1b]2;\x07\x1b[23;0t"  # blank, where the terminal kept none


class TrackerApp(App[None], inherit_bindings=False):
    ENABLE_COMMAND_PALETTE = False

    def __init__(self, stack: LayerStack, canvas: Canvas | None = None) -> None:
        super().__init__(ansi_color=True)
        install()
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
            self._step(partial(self._key, key_of(event)))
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


# JOINED ui.driving: Starts Textual, and mends what its drivers do amiss on a real
# terminal.


StopBy = Callable[[Callable[[], object]], None]

_OTHER_SCREEN = "\x1b[?1049h"
# Reports of clicks and the wheel, but not of the mouse's moves or the window's focus.
_CLICKS_ONLY = "\x1b[?1004l\x1b[?1000h\x1b[?1006h"
_NO_CLICKS = "\x1b[?1000l\x1b[?1006l"


def _handle_stops(app: TrackerApp, job: JobControl, *, for_player: bool) -> None:
    """Ctrl+Z and SIGTSTP suspend the GM's screen. A player has no shell to go to.

    Textual's own handlers would stop the program in the middle of a command, holding
    the save's lock, and start a second input thread after a SIGSTOP.
    """

    def leave_terminal(meanwhile: Callable[[], object]) -> None:
        with app.suspend():
            meanwhile()
        if for_player:
            app.write_codes(_CLICKS_ONLY)
        app.repaint()

    def stop(*, whole_job: bool) -> None:
        if not for_player and not WINDOWS:
            leave_terminal(partial(job.stop, whole_job=whole_job))

    app.suspend_job = partial(stop, whole_job=True)
    job.listen(
        asyncio.get_running_loop(),
        on_stop=partial(app.call_later, stop, whole_job=False),
        # A shell may have used the terminal. Coming back sets its modes afresh.
        on_continue=partial(app.call_later, leave_terminal, lambda: None),
    )


def _forgive_stray_bytes() -> None:
    """Textual decodes input strictly, and one bad byte would end the program."""
    if WINDOWS:  # whose console sends characters, not bytes
        return
    from textual.drivers import linux_driver

    lenient = partial(codecs.getincrementaldecoder("utf-8"), errors="replace")
    vars(linux_driver)["getincrementaldecoder"] = lambda encoding: lenient


def _driver_that_keeps_the_frame() -> type[Driver]:
    """Going to the other screen a second time would clear it."""
    from textual.drivers.linux_driver import LinuxDriver

    class KeepingDriver(LinuxDriver):
        is_there_already = True

        def write(self, data: str) -> None:
            if data == _OTHER_SCREEN and self.is_there_already:
                self.is_there_already = False
            else:
                super().write(data)

    return KeepingDriver


async def _run(
    app: TrackerApp, stop_by: StopBy, job: JobControl, *, for_player: bool
) -> None:
    loop = asyncio.get_running_loop()
    app.call_later(stop_by, partial(loop.call_soon_threadsafe, app.exit))
    # These run once Textual has set its own handlers and modes.
    app.call_later(_handle_stops, app, job, for_player=for_player)
    if not for_player or WINDOWS:
        await app.run_async()
        return
    app.call_later(app.write_codes, _CLICKS_ONLY)
    try:
        await app.run_async(mouse=False)
    finally:
        with suppress(OSError):  # if the terminal has hung up
            print(_NO_CLICKS, end="", file=sys.stderr, flush=True)


def drive(
    stack: LayerStack,
    canvas: Canvas,
    *,
    stop_by: StopBy,
    job: JobControl,
    painted: bool,
    for_player: bool,
) -> TrackerApp:
    """Returns when the app has ended. `stop_by` is told how to end it."""
    _forgive_stray_bytes()
    # The odds are worked out in a thread, which must give way to a key at once.
    sys.setswitchinterval(0.001)
    app = TrackerApp(stack, canvas)
    if painted:
        app.driver_class = _driver_that_keeps_the_frame()
    collect_seldom(painting=True)
    asyncio.run(_run(app, stop_by, job, for_player=for_player))
    return app
