"""The numbers that effects add to rolls, as named terms.

A rule gathers the parts of a sum, which are plain numbers and `Term`s, and gives the
same parts to each function here:

    added = (sheet.aim, *terms(scene[who], "aim"))
    face = yield Roll("hit", who, die(20), "a shot", known(*added), terms=added)
    hit = total(face, *added) >= 15
    yield say("Rolls ", *worked(face, *added), ".")
"""

from typing import NamedTuple

from tracker.core.state import Combatant
from tracker.core.text import Line, Span


class Term(NamedTuple):
    """One part of a sum, such as `+2 bless`. Only the GM sees a `hidden` one."""

    amount: int
    name: str = ""
    hidden: bool = False

    def __str__(self) -> str:
        return f"{self.amount:+} {self.name}".rstrip()


def terms(who: Combatant, key: str, instead_of: str = "") -> tuple[Term, ...]:
    """One term for each effect on `who` that has a number under `key`.

    An effect that lacks `key` gives its number under `instead_of`, if it has one.
    """
    found = []
    for effect in who.conditions:
        amount = effect.get(key)
        if amount is None:
            amount = effect.get(instead_of)
        if amount and isinstance(amount, int):
            found.append(Term(amount, effect.name, effect.hidden))
    return tuple(found)


def bonus(who: Combatant, key: str, instead_of: str = "") -> int:
    """The sum of `terms`, for a number that is shown without its working."""
    return total(*terms(who, key, instead_of)) if who.conditions else 0


def words(who: Combatant, key: str) -> set[str]:
    """The words that effects on `who` have under `key`: `{"adv"}` for `roll=adv`."""
    values = (effect.get(key) for effect in who.conditions)
    return {value for value in values if isinstance(value, str)}


def total(*parts: int | Term) -> int:
    """The sum of all the parts, hidden ones included."""
    amount = 0
    for part in parts:
        amount += part if isinstance(part, int) else part.amount
    return amount


def known(*parts: int | Term) -> int:
    """The sum without the hidden terms, which is what a player adds to their roll."""
    amount = 0
    for part in parts:
        if isinstance(part, int):
            amount += part
        elif not part.hidden:
            amount += part.amount
    return amount


def _as_terms(parts: tuple[int | Term, ...]) -> list[Term]:
    """The parts that are not 0, as terms, with the plain numbers first."""
    given = [Term(part) if isinstance(part, int) else part for part in parts]
    added = [term for term in given if term.amount]
    return sorted(added, key=lambda term: bool(term.name))


def _joined(added: list[Term]) -> str:
    return "".join(f"{term} " if term.name else str(term) for term in added).rstrip()


def spelled_out(*parts: int | Term, gm: bool = False) -> Line:
    """What is added to a die that is yet to be rolled: `+1+2 bless`."""
    added = _as_terms(parts)
    shown = _joined([term for term in added if not term.hidden])
    secret = _joined([term for term in added if term.hidden])
    if secret:
        return Span(shown, gm=gm), Span(f" {secret}", gm=True)
    return (Span(shown, gm=gm),)


def worked(face: int, *parts: int | Term, gm: bool = False) -> Line:
    """A roll with its arithmetic: `11+1+2 bless = 14`. With `gm`, all of it is secret.

    Hidden terms follow in a span for the GM alone: `11+1 = 12 -2 curse = 10`.
    """
    added = _as_terms(parts)
    shown = [term for term in added if not term.hidden]
    secret = [term for term in added if term.hidden]
    text = f"{face}{_joined(shown)} = {total(face, *shown)}" if shown else str(face)
    spans = [Span(text, gm=gm)]
    if secret:
        spans.append(Span(f" {_joined(secret)} = {total(face, *added)}", gm=True))
    return tuple(spans)
