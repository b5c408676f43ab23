"""The README's picture of the real screen: Meg's armor, and her choice of a loss."""

import io
import re
from pathlib import Path

from rich.console import Console
from rich.segment import Segment, Segments

from scripts.examples import EXAMPLES, build
from tracker.fight import Fight
from tracker.fight.saves import Saves
from tracker.ui.screens.fight import FightScreen
from tracker.ui.toolkit.canvas import segments
from tracker.ui.toolkit.stack import LayerStack

_SIZE = (92, 28)
_PLAY = (
    "start rook.init=17 meg.init=8 burl.init=7 m1.init=15 r1.init=3 toll.init=4"
    " sniper.init=1",
    'refit Meg "tire vest" max_rating=3',
    "wear Meg hubcap shield",
    "attack Rook m3 deed=2 hit=14 dmg=7 soak=2",
    "damage r2,r5 2",
    "condition m2 prone rounds=1",
    "next",
    "attack m1 Rook hit=16 dmg=6 soak=2",
)


def _take(folder: Path) -> str:
    fight = Fight(build(EXAMPLES / "overpass-ambush.txt", folder))
    stack = LayerStack(Saves(folder), "wasteland")
    stack.ascii_only = False
    for command in _PLAY:
        fight.do(command)
    screen = stack.push(FightScreen(stack, fight))
    screen.run("attack m2 Meg hit=15 dmg=5 soak=1")
    frame = stack.frame(*_SIZE)
    stack.quit()
    console = Console(width=_SIZE[0], file=io.StringIO(), record=True)
    for row in frame:
        console.print(Segments([*segments(row, stack.theme), Segment.line()]))
    return console.export_svg(title="tracker demo")


def picture(folder: Path) -> str:
    drawn = _take(folder).replace("<svg ", '<svg xml:space="preserve" ', 1)
    # The picture must fetch nothing, so it takes the reader's own fixed-width font.
    return re.sub(r"@font-face \{.*?\}\s*", "", drawn, flags=re.DOTALL)
