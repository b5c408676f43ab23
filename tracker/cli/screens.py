"""The sub-commands that open a screen.

Each imports its own screen, so that `play` waits for no other.
"""

import os
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from tracker.cli.output import saves_of, show
from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.engine.systems import find_start, system_names
from tracker.fight import Fight
from tracker.fight.saves import example_campaign, finished_example
from tracker.hosting.feed import follow_feed, follow_fight, is_feed
from tracker.hosting.table import present
from tracker.store.folder import SUFFIX, has_folder_part
from tracker.ui.screens.base import Screen
from tracker.ui.screens.fight import FightScreen
from tracker.ui.toolkit.stack import LayerStack
from tracker.ui.toolkit.terminal import run

if TYPE_CHECKING:
    from tracker.hosting.seating import Seating


def _stack(options: Namespace) -> LayerStack:
    return LayerStack(saves_of(options), options.theme, options.ascii)


def _need_terminal() -> None:
    if os.isatty(0) and not os.isatty(2):
        raise Refusal("the screen is drawn on standard error: do not redirect that")
    if not os.isatty(0):
        raise Refusal(
            "the screen needs a terminal: use ssh -t, or tracker do for line mode"
        )


def _show(screen: Screen, *, for_player: bool = False) -> int:
    _need_terminal()
    screen.stack.layers.insert(0, screen)
    return run(screen.stack, for_player=for_player)


def _show_to_gm(screen: Screen) -> int:
    """Shows a GM's screen, and afterwards tells of any host that still listens."""
    screen.stack.is_gms = True
    status = _show(screen)
    for host in present("host"):
        show([f"Still hosting on {host.listen}: tracker host --stop ends that."])
    return status


def _replay_screen(stack: LayerStack, path: Path, *, player: bool = False) -> Screen:
    from tracker.ui.screens.replay import ReplayScreen

    return ReplayScreen(stack, path, player=player, play=FightScreen)


def run_start(options: Namespace) -> int:
    from tracker.ui.screens.start import StartScreen

    return _show_to_gm(StartScreen(_stack(options), play=FightScreen))


def run_demo(options: Namespace) -> int:
    stack = _stack(options)
    system, rules = find_start(options.system or system_names()[0])
    _need_terminal()
    if options.campaign:
        if options.replay or options.system:
            raise Refusal("there is one example campaign: give --campaign alone")
        screen = FightScreen(stack, Fight(example_campaign(stack.saves)))
        screen.act("campaign")
        return _show_to_gm(screen)
    if options.replay:
        return _show_to_gm(_replay_screen(stack, finished_example(system)))
    fight = Fight(stack.saves.demo(system))
    if rules:
        fight.do(Command("rule", dict(rules)))
    return _show_to_gm(FightScreen(stack, fight))


def run_play(options: Namespace) -> int:
    stack = _stack(options)
    screen = FightScreen(stack, Fight(stack.saves.existing(options.fight)))
    if options.share:
        screen.share(Path(options.share))
    return _show_to_gm(screen)


def run_replay(options: Namespace) -> int:
    stack = _stack(options)
    path = stack.saves.existing(options.fight)
    stack.is_gms = True
    return _show(_replay_screen(stack, path, player=options.player))


def run_seat(options: Namespace, seating: "Seating") -> int:
    from tracker.ui.screens.seat import Lobby, seat_stack

    stack = seat_stack(saves_of(options), options.theme, options.ascii)
    return _show(Lobby(stack, seating), for_player=True)


def run_watch(options: Namespace) -> int:
    from tracker.ui.screens.watch import WatchScreen

    stack = _stack(options)
    named = Path(options.fight)
    feed_to_come = has_folder_part(options.fight) and named.suffix.lower() != SUFFIX
    if is_feed(named) or feed_to_come:
        return _show(WatchScreen(stack, follow_feed(named)), for_player=True)
    fight = Fight(stack.saves.existing(options.fight), writable=False)
    return _show(WatchScreen(stack, follow_fight(fight)), for_player=True)
