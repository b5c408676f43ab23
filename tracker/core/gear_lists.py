"""Belongings as the screens list them: in the gear editor, at a seat and as loot."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from tracker.core.commands import Command
from tracker.core.errors import Refusal
from tracker.core.events import Changed, Edited
from tracker.core.items import COUNTERS, PACK, WEAPONS, Belonging, belongings
from tracker.core.pack import pack_commands, what_changes
from tracker.core.scene import Scene
from tracker.core.state import PARTY, Combatant, Sheet, State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span, line
from tracker.core.views import Gear, GearAction, Move


def outlook(system: RuleSystem[Any], state: State, command: Command, label: str) -> str:
    """What `stow`, `don` or `give` would do to the numbers of `label`, or why not."""
    scene = Scene(system, state)
    rule = system.commands[command.verb].rule
    assert rule
    try:
        for step in rule(scene, command.args):
            if isinstance(step, Changed | Edited):
                scene.state = step.apply(scene.state)
    except Refusal as refusal:
        return str(refusal)
    before, after = state.combatants[label].sheet, scene.sheet(label)
    # An ablative may move no other number, but is one more piece to give up.
    old, new = system.armor_left(before), system.armor_left(after)
    spare = f"armor to lose {old}→{new}" if old != new else ""
    return what_changes(system, state, before, after) or spare


def pack_rows(who: Combatant) -> list[Line]:
    """A panel's row for the pack, unless it is empty."""
    names = ", ".join(thing.name for thing in who.sheet.packed)
    return [line(Span("Pack ", "dim"), names)] if names else []


def companions(state: State) -> list[Combatant]:
    """The party who are not dead, in the order in which they were added."""
    party = (who for who in state.fighters() if who.side == PARTY)
    return sorted((x for x in party if x.status != "dead"), key=lambda x: x.arrival)


def shares_packs(system: RuleSystem[Any]) -> bool:
    """Whether the game has kept `stow`, `don` and `give`, and not replaced any."""
    return all(system.commands[x.verb].rule is x.rule for x in pack_commands(system))


def gear_moves(system: RuleSystem[Any], state: State, label: str) -> Iterator[Move]:
    """Every `don`, `stow` and `give` that is open to someone, with what it would do.

    A move with a `tip` gives a counter, and still needs its `count`.
    """
    who = state.combatants[label]
    owned = list(belongings(who).items()) if shares_packs(system) else []
    for name, (place, thing) in owned:
        if place != COUNTERS and not who.sheet.why_fixed(thing):
            verb, name = ("don", thing.name) if place == PACK else ("stow", name)
            args = {"who": label, "thing": name}
            does = outlook(system, state, Command(verb, args), label)
            yield Move(f"{verb} {name}", verb, args, does)
    for name, (place, thing) in owned:
        for other in companions(state):
            if other.label != label and not who.sheet.why_fixed(thing):
                args = {"who": label, "piece": name, "to": other.label}
                does = outlook(system, state, Command("give", args), other.label)
                does = does or {PACK: "into the pack", COUNTERS: str(thing)}.get(
                    place, ""
                )
                tip = "then how many" if place == COUNTERS else ""
                yield Move(
                    f"give {name} to {other.short_name}", "give", args, does, tip=tip
                )


def as_gear(system: RuleSystem[Any], who: Combatant, thing: Any) -> Gear:
    """The game's row for a thing, as if `who` had nothing else in use."""
    fields = dict.fromkeys(who.sheet.portable_types(), ())
    alone = who.sheet.but(**{**fields, who.sheet.place_for(thing): (thing,)})
    rows = (row for row in system.gear(who.but(sheet=alone)) if row.name == thing.name)
    return next(rows, Gear(thing.name, line(thing.name), ()))


def whole_gear(system: RuleSystem[Any], who: Combatant) -> list[Gear]:
    """The gear editor's rows: the game's own, and then the pack and the counters."""
    rows = system.gear(who)
    if not shares_packs(system):
        return rows
    droppable = {
        x.thing.name: name for name, x in belongings(who, WEAPONS, PACK).items()
    }
    for name, (place, thing) in belongings(who).items():
        give = GearAction("g", "give", "give", {"who": who.label, "piece": name})
        if place == COUNTERS:
            rows.append(Gear(name, line(Span("# ", "dim"), str(thing)), (give,)))
            continue
        gear = as_gear(system, who, thing)
        if place == PACK:
            don = GearAction("d", "don", "don", {"who": who.label, "thing": thing.name})
            dropped = {"who": who.label, "weapon": droppable[thing.name]}
            drop = GearAction("x", "drop", "drop", dropped)
            actions = tuple(x for x in (don, give, drop) if x.verb in system.commands)
            row = line(Span("pack: ", "dim"), *gear.row)
            rows.append(gear._replace(name=name, row=row, actions=actions))
        elif not who.sheet.why_fixed(thing):
            stow = GearAction("d", "stow", "stow", {"who": who.label, "thing": name})
            at = rows.index(gear) if gear in rows else len(rows)
            rows[at : at + 1] = [gear._replace(actions=(*gear.actions, stow, give))]
    return rows


class Spoil(NamedTuple):
    """Something that one of the fallen left, and its `name` in `give`."""

    owner: Combatant
    name: str
    held: Belonging


def spoils(state: State) -> list[Spoil]:
    """What the party's dead and everyone else who is down have left.

    A counter with a maximum, such as charges, is not loot.
    """

    def is_loot(sheet: Sheet, place: str, thing: Any) -> bool:
        if place == COUNTERS:
            return bool(thing.value) and thing.max is None
        return not sheet.why_fixed(thing) and not getattr(thing, "destroyed", False)

    return [
        Spoil(who, name, held)
        for who in state.fighters()
        if (who.status == "dead" if who.side == PARTY else who.status != "ok")
        for name, held in belongings(who).items()
        if is_loot(who.sheet, *held)
    ]
