"""Advantage and disadvantage: roll two d20, and keep the higher or the lower."""

from dataclasses import replace
from typing import NamedTuple

from tracker.core.asks import Roll
from tracker.core.commands import Args, flag, number
from tracker.core.dice import parse_dice
from tracker.core.modifiers import Term, words, worked
from tracker.core.saving_throws import D20
from tracker.core.scene import Rule, Scene
from tracker.core.state import Combatant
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
_DICE = {ADV: parse_dice("2d20kh1"), DIS: parse_dice("2d20kl1")}
_NAMES = {ADV: "advantage", DIS: "disadvantage"}


class Edge(NamedTuple):
    """A roll's `ADV`, `DIS` or neither: in truth, and as the players see it."""

    real: str
    seen: str


class Thrown(NamedTuple):
    """The d20s of one roll."""

    face: int  # the die that is kept
    faces: tuple[int, ...]
    edge: Edge


def _net(sources: set[str]) -> str:
    """Advantage and disadvantage cancel, however many sources each has."""
    return next(iter(sources)) if len(sources) == 1 else ""


def edge_of(args: Args, **bearers: Combatant) -> Edge:
    """A roll's edge, from the `adv` and `dis` flags and from effects.

    Each keyword names an effect key and whose effects to search for it, as in
    `roll=attacker, against=target`.
    """
    real = {edge for edge in (ADV, DIS) if args.get(edge)}
    seen = set(real)
    for key, who in bearers.items():
        if who.conditions:
            real |= words(who, key)
            seen |= words(who.as_players_see(), key)
    return Edge(real=_net(real), seen=_net(seen))


def _kept(faces: tuple[int, ...], edge: str) -> int:
    return _DICE[edge].total(faces) if edge else faces[0]


def roll_d20(scene: Scene[PlainSheet], roll: Roll, edge: Edge) -> Rule[Thrown]:
    """Asks for `roll` as one d20, or as two under advantage or disadvantage."""
    # To ask a player for other dice than they expect would give a hidden effect away.
    asked = edge.seen if scene[roll.who].player else edge.real
    if asked:
        what = f"{roll.what} with {_NAMES[asked]}"
        faces = yield replace(roll, dice=_DICE[asked], what=what, by_face=True)
    else:
        face = yield roll
        faces = (face,)
    if edge.real and not asked:
        second = yield Roll("secret_die", "", D20, "a hidden effect", automatic=True)
        faces += (second,)
    return Thrown(face=_kept(faces, edge.real), faces=faces, edge=edge)


def sum_words(thrown: Thrown, bonuses: tuple[int | Term, ...], *, secret: bool) -> Line:
    """A roll's arithmetic, such as `17+4 = 21 (adv 3,17)`.

    Only the GM reads what a hidden effect changed.
    """
    if len(thrown.faces) == 1:
        return worked(thrown.face, *bonuses, gm=secret)
    faces = ",".join(map(str, thrown.faces))
    if thrown.edge.real == thrown.edge.seen:
        dice = Span(f" ({thrown.edge.real} {faces})", "dim", gm=secret)
        return (*worked(thrown.face, *bonuses, gm=secret), dice)
    return (
        *worked(_kept(thrown.faces, thrown.edge.seen), *bonuses, gm=secret),
        Span(f", but a hidden effect keeps {thrown.face} of {faces}: ", gm=True),
        *worked(thrown.face, *bonuses, gm=True),
    )
