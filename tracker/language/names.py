"""From what the GM types to labels."""

import re

from tracker.core.errors import Refusal, listing, quoted, unknown
from tracker.core.state import SIDES, Combatant, State

_EVERYONE = "all"
_RANGE = re.compile(r"(.*[^0-9])([0-9]{1,6})-(?:\1)?([0-9]{1,6})")


def _exact(state: State, wanted: str) -> list[Combatant]:
    if wanted in state.combatants:
        return [state.combatants[wanted]]
    return [
        who
        for who in state.in_order()
        if wanted in (who.name.casefold(), who.label.casefold())
    ]


def _has_left(state: State, wanted: str) -> bool:
    """Such a label must not pass for the start of someone else's."""
    gone = state.removed
    return (
        wanted in gone
        or wanted in state.reserved
        or any(who.name.casefold() == wanted for who in gone.values())
    )


def matches(state: State, word: str) -> list[Combatant]:
    """Everyone that `word` could mean, by the best kind of match that finds anyone."""
    wanted = word.casefold()
    if not wanted or (found := _exact(state, wanted)):
        return found if wanted else []
    if _has_left(state, wanted):
        return []
    everyone = list(state.in_order())
    found = [
        who
        for who in everyone
        if who.label.startswith(wanted) or who.name.casefold().startswith(wanted)
    ]
    for inner in (f" {wanted} ", f" {wanted}"):
        found = found or [who for who in everyone if inner in f"{who.name.casefold()} "]
    return found


def find_one(state: State, word: str) -> str:
    found = matches(state, word)
    if len(found) > 1:
        raise Refusal(
            f"{quoted(word)} could be {listing(who.label for who in found)}: type a label"
        )
    if not found and _has_left(state, word.casefold()):
        raise Refusal(f"{word} is no longer in the fight")
    if not found:
        known = [
            name
            for who in state.in_order()
            for name in (who.short_name, who.group)
            if name
        ]
        raise unknown("combatant", word, dict.fromkeys(known))
    return found[0].label


def _collective(state: State, wanted: str) -> list[Combatant] | None:
    if members := [
        who for who in state.in_order() if who.group and who.group.casefold() == wanted
    ]:
        return members
    if wanted in (*SIDES, _EVERYONE):
        return [who for who in state.in_order() if wanted in (who.side, _EVERYONE)]
    if span := _RANGE.fullmatch(wanted):
        numbered = (
            re.fullmatch(rf"{re.escape(span[1])}([0-9]+)", who.label)
            for who in state.in_order()
        )
        return [
            state.combatants[m[0]]
            for m in numbered
            if m and int(span[2]) <= int(m[1]) <= int(span[3])
        ] or None
    return None


def _fit(who: Combatant, kind: str) -> bool:
    unfit = {
        "curable": ("dead",),
        "living": ("dead", "out"),
        "standing": ("dead", "out", "dying"),
    }
    return who.status not in unfit.get(kind, ())


def find_many(state: State, word: str, kind: str = "many") -> list[str]:
    whole = word.casefold()
    parts = (
        [word]
        if "," not in word or _exact(state, whole) or _collective(state, whole)
        else word.split(",")
    )
    labels: list[str] = []
    for part in filter(None, map(str.strip, parts)):
        wanted = part.casefold()
        members = None if _exact(state, wanted) else _collective(state, wanted)
        if members is None:
            labels.append(find_one(state, part))
        elif kind == "sides" and wanted in (*SIDES, _EVERYONE):
            labels += [f"@{side}" for side in SIDES if wanted in (side, _EVERYONE)]
        else:
            labels += [who.label for who in members if _fit(who, kind)]
    if not labels:
        raise Refusal(f"nobody is left in {quoted(word)}")
    return list(dict.fromkeys(labels))
