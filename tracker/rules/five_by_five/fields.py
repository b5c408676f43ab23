"""What `add` and `set` take, and arguments that several commands share."""

from dataclasses import replace

from tracker.core.commands import Param, number
from tracker.core.values import between, read_flag
from tracker.rules.five_by_five.ranks import RANKS, read_rank
from tracker.rules.five_by_five.sheet import STYLES, read_style


def rank_param(name: str, help: str) -> Param:
    return Param(name, help, read_rank, hints=lambda *_: RANKS)


RANK = replace(rank_param("rank", "Un to Le"), place="position", required=True)
SHIFT = number("shift", "ranks up or down the ladder", seat="any")
FIELDS = (
    rank_param("attack", "the Attack rank, Un to Le"),
    rank_param("defend", "the Defend rank"),
    rank_param("armor", "the armor's rank"),
    Param("out_at", "wounds that put them out; a peon's is 1", between(1)),
    rank_param("interrupt", "the Interrupt rank"),
    rank_param("resist", "the Resist rank"),
    Param("karma", "points of Karma", between(0)),
    Param(
        "style", "sword-and-board defends for free", read_style, hints=lambda *_: STYLES
    ),
    Param("wounds", "wounds taken so far", between(0)),
    Param("defenses_left", "defenses left this round", between(0)),
    Param(
        "can_act",
        "no when the next action is spent",
        read_flag,
        hints=lambda *_: ("yes", "no"),
    ),
)
