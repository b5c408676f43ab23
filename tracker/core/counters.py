"""Counters: named numbers on a combatant, such as fuel or charges."""

from typing import Any

from tracker.core.commands import Args
from tracker.core.errors import Refusal, Unknown, quoted
from tracker.core.events import Edited
from tracker.core.items import find, put
from tracker.core.limits import MAX_NUMBER
from tracker.core.matching import nearest
from tracker.core.scene import Rule, Scene
from tracker.core.state import PARTY, Combatant, Counter, Refill, State
from tracker.core.text import say
from tracker.core.values import pick, read_number

_ERASE = "none"
_REFILLS = {
    "turn": "refilled each turn",
    "rest": "refilled by a rest",
    None: "no longer refilled",
}


def read_change(text: str) -> str:
    """`3` sets a counter, `+3` and `-3` change it, and `none` takes it away."""
    text = text.strip()
    if text.casefold() == _ERASE:
        return _ERASE
    size = abs(read_number(text))
    if text[0].isdigit():
        return str(size)
    return f"+{size}" if text[0] == "+" else f"-{size}"


def counters_of(state: State, args: Args) -> list[str]:
    """`Options` that list the counters of the command's `targets`."""
    bearers = (state.combatants[label] for label in args.get("targets", ()))
    return list(dict.fromkeys(held.name for who in bearers for held in who.counters))


def _existing(who: Combatant, name: str) -> Counter:
    counters = {counter.name: counter for counter in who.counters}
    try:
        return counters[pick("counter", name, counters)]
    except Unknown as unknown:
        fix = f"did you mean {unknown.closest}?" if unknown.closest else "set it first"
        raise Refusal(
            f"{who.short_name} has no counter {quoted(name)}: {fix}"
        ) from None


def _counter_meant(who: Combatant, name: str, change: str) -> Counter:
    """The counter that `name` means, which may be a new one.

    `+1` and `-1` accept the start of a name. `3` makes a counter unless the whole name
    matches. `+1` makes one too, unless the name looks like a typo.
    """
    if counter := find(who.counters, name):
        return counter
    names = [counter.name for counter in who.counters]
    begun = any(known.casefold().startswith(name.casefold()) for known in names)
    familiar = begun or nearest(name, names, cutoff=0.8)
    if change[0].isdigit() or (change[0] == "+" and not familiar):
        return Counter(name=name)
    return _existing(who, name)


def _changed(who: Combatant, old: Counter, args: Args) -> Counter:
    change = args["change"]
    most = args.get("max", old.max)
    value = int(change) if change[0].isdigit() else old.value + int(change)
    if value < 0:
        raise Refusal(f"{who.short_name} has only {old.value} {old.name}")
    value = min(value, MAX_NUMBER if most is None else most)
    when = args.get("refill", old.refill if most is not None else None)
    if when in (None, _ERASE):
        return Counter(name=old.name, value=value, max=most)
    if most is None:
        raise Refusal("refill= fills a counter to its max: give max= too")
    return Counter(name=old.name, value=value, max=most, refill=when)


def count(scene: Scene[Any], args: Args) -> Rule[None]:
    for label in args["targets"]:
        who = scene[label]
        old = _counter_meant(who, args["name"], args["change"])
        if args["change"] == _ERASE:
            counters = tuple(held for held in who.counters if held is not old)
            outcome = f"{old.name} is gone"
        else:
            new = _changed(who, old, args)
            counters = put(who.counters, new)
            was = f"{old.value}→" if old in who.counters else ""
            limit = "" if new.max is None else f" of {new.max}"
            outcome = f"{new.name} {was}{new.value}{limit}"
            if new.refill != old.refill:
                outcome += f", {_REFILLS[new.refill]}"
        yield Edited(who=label, fields={"counters": counters})
        yield say(scene.name(label), f": {outcome}.", gm=who.side != PARTY, joins=True)


def refill(scene: Scene[Any], label: str, when: Refill) -> Rule[None]:
    """Fills the combatant's counters that refill at this moment."""
    who = scene[label]
    for old in who.counters:
        if old.refill == when and old.value < (old.max or 0):
            counters = put(scene[label].counters, old.but(value=old.max))
            yield Edited(who=label, fields={"counters": counters})
            outcome = f": {old.name} {old.value}→{old.max}."
            yield say(scene.name(label), outcome, gm=who.side != PARTY, joins=True)


def check_seat(scene: Scene[Any], args: Args) -> None:
    """A player may only lower a counter, and only one that they can see."""
    for label in args["targets"]:
        who = scene[label].as_players_see()
        old = _existing(who, args["name"])
        if not args["change"].startswith("-") and not (
            args["change"].isdigit()
            and old.name.casefold() == args["name"].casefold()
            and int(args["change"]) <= old.value
        ):
            raise Refusal(f"a player can only lower a counter: try {old.name} -1")
