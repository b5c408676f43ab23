"""Presses every key of the fight screen once, in a program that has just started."""

import time
from statistics import median
from typing import NamedTuple

from tests.bench.on_screen import peak_megabytes, playing, press, settle
from tracker.engine.systems import load_system
from tracker.ui.actions import fight_actions

ESCAPE = "\x1b[27u"  # a bare one is known for a key only after a delay
BYTES = {
    "enter": "\r",
    "space": " ",
    "ctrl+p": "\x10",
    "left": "\x1b[D",
    "right": "\x1b[C",
    "home": "\x1b[H",
    "end": "\x1b[F",
    "pageup": "\x1b[5~",
    "pagedown": "\x1b[6~",
}
LEAVING = ("open", "quit")
# What is typed in the prompt or dialog that an action opens. Each key is timed.
FOLLOWING = {
    "attack": "\r",
    "attack_group": "\r",
    "condition": "pro\r",
    "command": "damage m1 3\r",
    "add": "gho",
    "palette": "exp",
    "log": "k\r",
    "replay": "hn",
}
SECONDS_TO_READ_THE_SCREEN = 2
# Each opens at once and is filled by a thread: its key, and text that comes only then.
READING_THE_LOG = {
    "The replay": ("R", "▇▇▇▇▇▇▇▇▇▇"),
    "The summary": ("E", "At the end"),
    "A first post": ("p", "Before the fight"),
}


class Tour(NamedTuple):
    seconds: dict[str, float]  # by action
    peak_megabytes: float


def _actions():
    actions = fight_actions(load_system("umerica"))
    return [each for each in actions if each.keys and each.name not in LEAVING]


def _visit(terminal, action):
    """The time of its slowest key, or None if none of them changes the screen."""
    opening = BYTES.get(action.keys[0], action.keys[0])
    keys = [opening, *FOLLOWING.get(action.name, "")]
    presses = [press(terminal, key, may_do_nothing=True) for key in keys]
    # The second closes what the first went back to, or does nothing.
    terminal.send(ESCAPE * 2)
    settle(terminal)
    return max((each.seconds for each in presses if each), default=None)


def _one_tour(path):
    with playing(path) as terminal:
        time.sleep(SECONDS_TO_READ_THE_SCREEN)
        times = {action.name: _visit(terminal, action) for action in _actions()}
        shown = {name: seconds for name, seconds in times.items() if seconds}
        return Tour(shown, peak_megabytes(terminal.process.pid))


def tour(fights, repeats=3):
    """The medians of several programs."""
    tours = [_one_tour(fights.copy(fights.affected)) for _ in range(repeats)]
    seconds = {
        name: median(each.seconds[name] for each in tours if name in each.seconds)
        for name in tours[0].seconds
    }
    return Tour(seconds, median(each.peak_megabytes for each in tours))


def _opening_and_filling(terminal, key, sign):
    began = time.perf_counter()
    terminal.send(key)
    seen = terminal.read_raw(5)
    opened = time.perf_counter()
    while sign.encode() not in seen:
        more = terminal.read_raw(30)
        assert more, f"{key} never showed {sign}"
        seen += more
    filled = time.perf_counter()
    terminal.send(ESCAPE)
    while terminal.read_raw(1):  # and any reading ahead ends
        pass
    return opened - began, filled - began


def reading_the_log(path, repeats=3):
    """The medians of several programs, by name."""
    samples = {name: [] for name in READING_THE_LOG}
    for _ in range(repeats):
        with playing(path) as terminal:
            time.sleep(SECONDS_TO_READ_THE_SCREEN)
            for name, (key, sign) in READING_THE_LOG.items():
                samples[name].append(_opening_and_filling(terminal, key, sign))
    return {
        name: tuple(map(median, zip(*times, strict=True)))
        for name, times in samples.items()
    }
