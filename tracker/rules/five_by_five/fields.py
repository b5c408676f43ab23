"""What `add` and `set` take, and arguments that several commands share."""

from dataclasses import replace

from tracker.core.commands import Param, number
from tracker.core.values import between, read_flag
from tracker.rules.five_by_five.ranks import RANKS, read_rank
from tracker.rules.five_by_five.sheet import DEFENDS, STYLES, read_style


def rank_param(name: str, help: str, *, first: bool = False) -> Param:
    return Param(name, help, read_rank, hints=lambda *_: RANKS, first=first)


RANK = replace(rank_param("rank", "Un to Le"), place="position", required=True)
SHIFT = replace(
    number("shift", "ranks up or down the ladder", seat="any"), label="Ranks"
)
FIELDS = (
    rank_param("attack", "the Attack rank, Un to Le", first=True),
    rank_param("defend", "the Defend rank", first=True),
    rank_param("armor", "the armor's rank", first=True),
    Param(
        "out_at",
        "wounds that put them out; a peon's is 1",
        between(1),
        label="Out at",
        first=True,
    ),
    rank_param("interrupt", "the Interrupt rank"),
    rank_param("resist", "the Resist rank"),
    Param("karma", "points of Karma", between(0), label="Karma", changed_by="burn"),
    Param(
        "style", "sword-and-board defends for free", read_style, hints=lambda *_: STYLES
    ),
    Param("defends", "always, never, or ask when hit", choices=DEFENDS),
    Param("wounds", "wounds taken so far", between(0), changed_by="damage or heal"),
    Param(
        "defenses_left", "defenses left this round", between(0), label="Defenses left"
    ),
    Param(
        "can_act",
        "no when the next action is spent",
        read_flag,
        hints=lambda *_: ("yes", "no"),
    ),
)
