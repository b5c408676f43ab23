"""The sub-commands that open a screen."""

import os
from argparse import Namespace
from pathlib import Path

from tracker.cli.output import shelf_of
from tracker.core.errors import Refusal
from tracker.engine.systems import load_system, system_names
from tracker.fight import Fight
from tracker.ui.desk import Desk
from tracker.ui.layer import Screen
from tracker.ui.terminal import run


def _desk(options: Namespace) -> Desk:
    return Desk(shelf_of(options), options.theme, options.ascii)


def _need_terminal() -> None:
    if not (os.isatty(0) and os.isatty(2)):
        raise Refusal("the screen needs a terminal: use ssh -t, or tracker do for line mode")


def _show(screen: Screen) -> int:
    _need_terminal()
    screen.desk.layers.insert(0, screen)
    return run(screen.desk)


def run_start(options: Namespace) -> int:
    from tracker.ui.screens.start import StartScreen

    return _show(StartScreen(_desk(options)))


def run_demo(options: Namespace) -> int:
    from tracker.ui.screens.fight import FightScreen

    desk, system = _desk(options), load_system(options.system or system_names()[0])
    _need_terminal()
    return _show(FightScreen(desk, Fight(desk.shelf.demo(system))))


def run_play(options: Namespace) -> int:
    from tracker.ui.screens.fight import FightScreen

    desk = _desk(options)
    screen = FightScreen(desk, Fight(desk.shelf.existing(options.fight)))
    if options.share:
        screen.share(Path(options.share))
    return _show(screen)


def run_replay(options: Namespace) -> int:
    from tracker.ui.screens.replay import ReplayScreen

    desk = _desk(options)
    return _show(ReplayScreen(desk, desk.shelf.existing(options.fight), player=options.player))


def run_watch(options: Namespace) -> int:
    from tracker.sharing import follow_feed, follow_fight, is_feed
    from tracker.shelf import SUFFIX
    from tracker.ui.screens.watch import WatchScreen

    desk, named = _desk(options), Path(options.fight)
    if is_feed(named) or ("/" in options.fight and named.suffix.lower() != SUFFIX):
        return _show(WatchScreen(desk, follow_feed(named)))
    return _show(WatchScreen(desk, follow_fight(Fight(desk.shelf.existing(options.fight), writable=False))))
