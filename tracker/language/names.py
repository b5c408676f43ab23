"""Finds the combatants that a word names.

One combatant is named by a label, a name or the start of either. Several are named by a
group, a side, `all`, a range such as `m1-4`, or a list between commas.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from string import digits

from tracker.core.errors import Ambiguous, Refusal, Unknown, quoted
from tracker.core.matching import best_fits
from tracker.core.scene import yet_to_arrive
from tracker.core.sides import EVERYONE
from tracker.core.state import SIDES, Combatant, State

# `=orc` means the one combatant, even if a group or a side is also called orc.
ONLY = "="
_SHORTEST_GROUP = 3  # the fewest letters that name a group; fewer may be a typo
_RANGE = re.compile(r"(.*[^0-9]|)([0-9]{1,6})-(?:\1)?([0-9]{1,6})")
_NUMBERED = re.compile(r"(.*[^0-9])([0-9]{1,6})")
# Whom a group leaves out, by the `names` of the argument that it is given for.
_LEFT_OUT: dict[str, Callable[[Combatant], bool]] = {
    "curable": lambda who: who.status == "dead",
    "living": lambda who: who.beyond_reach,
    "standing": lambda who: who.status != "ok",
}


def _exact(state: State, wanted: str) -> list[Combatant]:
    label = wanted.removeprefix(ONLY)
    if label in state.combatants:
        return [state.combatants[label]]
    return [
        who
        for who in state.in_order()
        if wanted in (who.name.casefold(), who.label.casefold())
    ]


def _has_left(state: State, wanted: str) -> bool:
    """Whether `wanted` names someone who has left. It must then match nobody else."""
    return (
        wanted in state.removed
        or wanted in state.reserved
        or any(who.name.casefold() == wanted for who in state.removed.values())
    )


def _coming(state: State, wanted: str) -> Combatant | None:
    """The reinforcement that `wanted` names in full. It must then match nobody else."""
    for who in state.reinforcements():
        if wanted in (who.label.casefold(), who.name.casefold(), who.group.casefold()):
            return who if wanted else None
    return None


def matches(state: State, word: str) -> list[Combatant]:
    """Everyone that `word` could mean, by the best kind of match that finds anyone."""
    wanted = word.casefold()
    found = _exact(state, wanted)
    if found or _has_left(state, wanted) or _coming(state, wanted):
        return found
    return best_fits(wanted, state.in_order(), lambda who: (who.label, who.name))


def find_one(state: State, word: str) -> str:
    """The label of the one combatant that `word` means. Refuses none or several."""
    found = matches(state, word)
    if len(found) == 1:
        return found[0].label
    if found:
        raise Ambiguous(word, (who.label for who in found), "type a label")
    if _has_left(state, word.casefold()):
        raise Refusal(f"{word} is no longer in the fight")
    if any(who.group.casefold() == word.casefold() for who in state.in_order()):
        raise Refusal(f"{word} is a group: name one of them")
    if coming := _coming(state, word.casefold()):
        raise yet_to_arrive(coming)
    names = (name for who in state.in_order() for name in (who.short_name, who.group))
    raise Unknown("combatant", word, dict.fromkeys(filter(None, names)))


def collectives(state: State) -> dict[str, list[Combatant]]:
    """The members of `all`, and of each side and group, by that word.

    In a state `with_reinforcements`, those count only as a group that has nobody here.
    """
    sides: dict[str, list[Combatant]] = {name: [] for name in (EVERYONE, *SIDES)}
    groups = defaultdict(list)
    coming = defaultdict(list)
    for who in state.fighters():
        if who.arrives:
            coming[who.group.casefold()].append(who)
            continue
        sides[EVERYONE].append(who)
        sides.setdefault(who.side.casefold(), []).append(who)
        if who.group:
            groups[who.group.casefold()].append(who)
    coming.pop("", None)
    return {**coming, **sides, **groups}


def _in_range(state: State, wanted: str) -> list[Combatant] | None:
    """The combatants in `m1-m4` or `m1-4`, or None if `wanted` is no such range.

    `1-4` will do if only one series of copies has such numbers.
    """
    span = _RANGE.fullmatch(wanted)
    if not span or _exact(state, wanted):
        return None
    letters, first, last = span.groups()
    series = defaultdict(list)
    for who in state.in_order():
        numbered = _NUMBERED.fullmatch(who.label)
        if not numbered or letters not in ("", numbered[1]):
            continue
        if int(first) <= int(numbered[2]) <= int(last):
            series[numbered[1]].append(who)
    if len(series) > 1:
        ranges = (f"{each}{first}-{each}{last}" for each in series)
        raise Ambiguous(wanted, ranges, "type the letters too")
    return next(iter(series.values()), None)


def _whole_sides(state: State, wanted: str) -> list[str]:
    return [f"@{side}" for side in state.sides() if wanted in (side, EVERYONE)]


def _group_begun(state: State, wanted: str) -> list[Combatant] | None:
    """The group that `hulk` means, if only Hulking Mutants have a name like that."""
    found = matches(state, wanted)
    if len(found) == 1 or _has_left(state, wanted) or _coming(state, wanted):
        return None
    # The `m` of `m2` is a label whose number was forgotten.
    if any(who.label.rstrip(digits) == wanted for who in found):
        return None
    fighters = list(state.fighters())
    names = dict.fromkeys(who.group.casefold() for who in fighters if who.group)
    groups = best_fits(wanted, names, lambda name: [name])
    if len(wanted) < _SHORTEST_GROUP or len(groups) != 1:
        return None
    if any(who.group.casefold() != groups[0] for who in found):
        return None
    return collectives(state)[groups[0]]


def _members(
    state: State, wanted: str, several: dict[str, list[Combatant]]
) -> list[Combatant] | None:
    """The combatants that a word for several means, or None if it is for one."""
    if wanted not in several:
        return _in_range(state, wanted) or _group_begun(state, wanted)
    return several[wanted]


def find_many(state: State, word: str, kind: str = "many") -> list[str]:
    """The labels that `word` means. A group or side beats one combatant of its name.

    `kind` is the argument's `Param.names`, which says whom a group leaves out.
    """
    whole = word.casefold()
    several = collectives(state)
    parts = [word] if whole in several or _exact(state, whole) else word.split(",")
    labels: list[str] = []
    for part in filter(None, map(str.strip, parts)):
        wanted = part.casefold()
        members = _members(state, wanted, several)
        if members is None:
            labels.append(find_one(state, part))
        elif kind == "sides" and _whole_sides(state, wanted):
            labels += _whole_sides(state, wanted)
        else:
            left_out = _LEFT_OUT.get(kind, lambda who: False)
            labels += [who.label for who in members if not left_out(who)]
    if not labels:
        raise Refusal(f"nobody is left in {quoted(word)}")
    return list(dict.fromkeys(labels))


def unmistakable(state: State, labels: list[str]) -> list[str]:
    """Labels as they must be typed for `find_many` to give the same ones back."""
    several = collectives(state)
    return [
        ONLY + label if label in several and label in state.combatants else label
        for label in labels
    ]
