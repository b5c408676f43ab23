"""Sides: the party, the foes and any others that the GM names, and who has won."""

from collections.abc import Iterable
from unicodedata import normalize

from tracker.core.commands import Args
from tracker.core.errors import Ambiguous, Refusal, quoted
from tracker.core.matching import one_slip_apart
from tracker.core.state import PARTY, SIDES, Combatant, Side, State
from tracker.core.values import read_name

EVERYONE = "all"


def read_side(text: str) -> Side:
    """Reads a side without the fight: `p` is `party`. `side_meant` finds the others."""
    word = read_name(read_name(text).casefold())
    if word == EVERYONE:
        raise Refusal(f"{EVERYONE} means everyone: give the side another name")
    if "," in word or word.startswith("@"):
        raise Refusal(f"a side is one word, not {quoted(text)}")
    narrow = normalize("NFKC", word)  # a Japanese keyboard types full-width letters
    return next((side for side in SIDES if side.startswith(narrow)), word)


def side_meant(state: State, text: str) -> Side:
    """The side that `text` spells or begins, or a new one. Refuses a likely typo."""
    word = read_side(text)
    if word in SIDES:
        return word
    sides = state.sides()
    if word in sides:
        return word
    begun = [side for side in sides if side.startswith(word)]
    if len(begun) > 1:
        raise Ambiguous(word, begun)
    if begun:
        return begun[0]
    for side in sides:
        if one_slip_apart(word, side):
            raise Refusal(f"no side {quoted(text)}: did you mean {side}?")
    return word


def sides_of(state: State, args: Args) -> list[Side]:
    return state.sides()


def sides_in(fighters: Iterable[Combatant]) -> list[Side]:
    """The sides of `fighters`: party, foes, and the others in order of arrival."""
    arrivals = sorted(fighters, key=lambda who: who.arrival)
    present = dict.fromkeys(who.side for who in arrivals)
    return [side for side in dict.fromkeys((*SIDES, *present)) if side in present]


def still_fights(who: Combatant) -> bool:
    """Whether `who` keeps their side in the fight: on their feet, and not fled."""
    if who.marker or who.sheet.status != "ok":
        return False
    return not (who.conditions and who.has_fled)


def fled(state: State) -> list[Combatant]:
    """The combatants who have fled, including any whom the GM then removed."""
    return [who for who in map(state.anyone, state.order) if who.has_fled]


def winner(state: State) -> Side | None:
    """The one side that still fights, if it has had an enemy. Otherwise None.

    Reinforcements keep their side in the fight. The screen, the replay, the recap and
    the simulator all ask this function.
    """
    state = state.with_reinforcements()
    standing = {who.side for who in state.combatants.values() if still_fights(who)}
    ever = {who.side for who in map(state.anyone, state.order) if not who.marker}
    return standing.pop() if len(standing) == 1 and len(ever) > 1 else None


def outcome(state: State) -> str:
    side = winner(state)
    if side is None:
        return "Undecided"
    party_fought = any(state.anyone(label).side == "party" for label in state.order)
    if side == "foes" and party_fought:
        ran = any(who.side == "party" for who in fled(state))
        return "The party fled" if ran else "The party fell"
    return f"The {side} won"


def names_several(state: State) -> set[str]:
    """The words that stand for a list of combatants, which no label may be."""
    everyone = state.combatants.values()
    groups = {who.group.casefold() for who in everyone}
    return {EVERYONE, *SIDES, *groups, *(who.side for who in everyone)}


def usual_targets(state: State, attacker: Combatant) -> list[Combatant]:
    """The targets to offer for an attack: enemies who stand and are not hidden.

    The party comes first, since most other sides are there to fight it.
    """
    enemies = [
        who
        for who in state.fighters()
        if who.side != attacker.side and who.status == "ok" and not who.hidden
    ]
    return sorted(enemies, key=lambda who: who.side != PARTY)
