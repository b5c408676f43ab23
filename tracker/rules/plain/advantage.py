"""Advantage and disadvantage: roll two d20, and keep the higher or the lower."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tracker.core.asks import Roll
from tracker.core.commands import Args, flag, number
from tracker.core.dice import parse_dice
from tracker.core.modifiers import Term, known, worked
from tracker.core.saving_throws import D20
from tracker.core.scene import Rule, Scene
from tracker.core.state import Condition
from tracker.core.text import Line, Span
from tracker.rules.plain.sheet import PlainSheet

ADV = "adv"
DIS = "dis"
D20_PARAMS = (
    flag(ADV, "keep the higher of two d20", seat="any", label="Advantage", nudge="+"),
    flag(DIS, "keep the lower of two d20", seat="any", label="Disadvantage", nudge="-"),
    number("mod", "added to the roll", seat="any", label="Modifier", nudge="]["),
)
SECRET_DIE = {"secret_die": "a second d20, for a hidden effect on a player's roll"}
_HIGHER = parse_dice("2d20kh1")
_LOWER = parse_dice("2d20kl1")
_NAMES = {ADV: "advantage", DIS: "disadvantage"}


class Edge(NamedTuple):
    """A roll's `ADV`, `DIS` or neither: in truth, and as the players see it."""

    real: str
    seen: str


NO_EDGE = Edge("", "")


class Thrown(NamedTuple):
    """The d20s of one roll."""

    face: int  # the die that is kept
    seen: int  # the die that the players think is kept
    faces: tuple[int, ...]
    edge: Edge


def _net(sources: set[str]) -> str:
    """Advantage and disadvantage cancel, however many sources each has."""
    return next(iter(sources)) if len(sources) == 1 else ""


def edge_of(args: Args, sources: Sequence[tuple[str, Condition]]) -> Edge:
    """A roll's edge, from the `adv` and `dis` flags and from effects with theirs."""
    if not (sources or ADV in args or DIS in args):
        return NO_EDGE
    typed = {edge for edge in (ADV, DIS) if args.get(edge)}
    real = typed | {edge for edge, _ in sources}
    seen = typed | {edge for edge, effect in sources if not effect.hidden}
    return Edge(real=_net(real), seen=_net(seen))


def _kept(faces: tuple[int, ...], edge: str, low_is_good: bool) -> int:
    if not edge:
        return faces[0]
    return max(faces) if (edge == ADV) != low_is_good else min(faces)


def roll_d20(
    scene: Scene[PlainSheet], roll: Roll, edge: Edge, *, low_is_good: bool = False
) -> Rule[Thrown]:
    """Asks for `roll` as one d20, or as two under advantage or disadvantage."""
    # To ask a player for other dice than they expect would give a hidden effect away.
    asked = edge.seen if scene[roll.who].player else edge.real
    roll.any_total = True
    if asked:
        dice = _HIGHER if (asked == ADV) != low_is_good else _LOWER
        what = f"{roll.what} with {_NAMES[asked]}"
        faces = yield replace(roll, dice=dice, what=what, by_face=True)
    else:
        face = yield roll
        faces = (face,)
    if edge.real and not asked:
        second = yield Roll("secret_die", "", D20, "a hidden effect", automatic=True)
        faces += (second,)
    seen = _kept(faces, edge.seen, low_is_good)
    return Thrown(_kept(faces, edge.real, low_is_good), seen, faces, edge)


def sum_words(thrown: Thrown, bonuses: tuple[int | Term, ...], *, secret: bool) -> Line:
    """A roll's arithmetic, such as `17+4 = 21 (adv 3,17)`.

    Only the GM reads what a hidden effect changed.
    """
    if len(thrown.faces) == 1:
        if not 1 <= thrown.face <= 20:  # a total was believed, and no die shows this
            hidden = [x for x in bonuses if isinstance(x, Term) and x.hidden]
            return worked(known(thrown.face, *bonuses), *hidden, gm=secret)
        return worked(thrown.face, *bonuses, gm=secret)
    faces = ",".join(map(str, thrown.faces))
    if thrown.edge.real == thrown.edge.seen:
        dice = Span(f" ({thrown.edge.real} {faces})", "dim", gm=secret)
        return (*worked(thrown.face, *bonuses, gm=secret), dice)
    return (
        *worked(thrown.seen, *bonuses, gm=secret),
        Span(f", but a hidden effect keeps {thrown.face} of {faces}: ", gm=True),
        *worked(thrown.face, *bonuses, gm=True),
    )
