"""The clock of a replay that plays by itself."""

import time

from tracker.core.text import Span
from tracker.ui.layout import clamp

SPEEDS = (0.5, 1, 2, 5, 10)  # entries a second
_HALF_A_TICK = 0.05  # seconds; a step falls on the nearest tick, not the one after


class Playback:
    def __init__(self) -> None:
        self.playing = False
        self._speed = SPEEDS.index(1)
        self._next_step = 0.0

    def toggle(self) -> None:
        self.playing = not self.playing
        self._next_step = 0.0

    def change_speed(self, steps: int) -> None:
        self._speed = clamp(self._speed + steps, 0, len(SPEEDS) - 1)

    def takes_a_step(self) -> bool:
        now = time.monotonic()
        if not self.playing or now < self._next_step:
            return False
        self._next_step = now + 1 / SPEEDS[self._speed] - _HALF_A_TICK
        return True

    def words(self) -> Span:
        speed = f"{SPEEDS[self._speed]:g}/s"
        if self.playing:
            return Span(f"playing at {speed}", "good")
        return Span(f"paused at {speed}", "dim")
