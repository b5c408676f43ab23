"""Combatants arriving, changing and leaving."""

from collections.abc import Mapping
from itertools import groupby
from typing import Annotated, Any, Literal

from pydantic import Field

from tracker.core.asks import Recall
from tracker.core.commands import Args
from tracker.core.conditions import expire, timed
from tracker.core.errors import (
    MAX_COMBATANTS,
    MAX_EVER_ADDED,
    MAX_ITEMS,
    MAX_NAME,
    Refusal,
)
from tracker.core.events import Added, Edited, Reached, Removed, RollingSet, RuleSet
from tracker.core.labels import copy_labels, copy_number, series_prefix, single_label
from tracker.core.order import roll_initiative, seat
from tracker.core.scene import Rule, Scene
from tracker.core.state import SIDES, Combatant, Condition, Rolling, Side
from tracker.core.text import Span, say
from tracker.core.turns import TURN, anyone_stands, pass_turn
from tracker.core.values import Count, Frozen, Name, Number, Prose, checked, read_name

LABELS = "labels"


class WrittenCondition(Frozen):
    name: Name
    rounds: Count | None = None
    on: str = ""
    at: Literal["start", "end"] = "start"


class Recruit(Frozen):
    """The keys of `add` and of a `[[combatant]]` table that every game shares. The rest make the sheet."""

    name: Annotated[str, checked(read_name)]
    count: Annotated[int, Field(ge=1, le=MAX_COMBATANTS)] | None = None
    label: Annotated[str, Field(pattern=r"^\w{0,32}$")] = ""
    side: Side = "foes"
    group: Annotated[str, Field(max_length=MAX_NAME)] | None = None
    init: Number | None = None
    hidden: bool = False
    rolls: Rolling | None = None
    notes: Annotated[tuple[Prose, ...], Field(max_length=MAX_ITEMS)] = ()
    conditions: Annotated[
        tuple[Name | WrittenCondition, ...], Field(max_length=MAX_ITEMS)
    ] = ()


def split_recruit(fields: Args) -> tuple[Recruit, dict[str, Any]]:
    shared = {
        key: value for key, value in fields.items() if key in Recruit.model_fields
    }
    return Recruit.model_validate(shared), {
        key: value for key, value in fields.items() if key not in shared
    }


def _labels_for(
    scene: Scene[Any], recruit: Recruit, key: str
) -> Rule[tuple[list[str], bool]]:
    """The labels of one batch, and whether they are numbered copies."""
    state, copies = scene.state, recruit.count or 1
    if len(state.combatants) + copies > MAX_COMBATANTS:
        raise Refusal(f"a fight is limited to {MAX_COMBATANTS:,} combatants")
    if len(state.order) + copies > MAX_EVER_ADDED:
        raise Refusal(
            f"a fight is limited to {MAX_EVER_ADDED:,} arrivals, the removed included"
        )
    kind, *labels = ((yield Recall(key)) or "new").split()
    taken = {*state.order, *state.reserved, *scene.taken}
    wish, series = (
        recruit.label.lower(),
        series_prefix(recruit.name, state) if recruit.count else None,
    )
    if kind == "copies":
        # An amended count keeps the labels that are already on miniatures.
        prefix = labels[0].removesuffix(copy_number(labels[0]))
        labels = (
            labels + copy_labels(recruit.name, copies, prefix, {*taken, *labels})
        )[:copies]
    elif copies > 1 or (series and kind == "new"):
        kind, labels = "copies", copy_labels(recruit.name, copies, series, taken)
    elif kind == "new":
        usable = wish and wish not in taken and not wish.isdigit()
        kind, labels = "alone", [wish if usable else single_label(recruit.name, taken)]
    yield Recall(key, " ".join([kind, *labels]))
    return labels, kind == "copies"


def _conditions(
    scene: Scene[Any], recruit: Recruit, label: str
) -> tuple[Condition, ...]:
    written = [
        WrittenCondition(name=item) if isinstance(item, str) else item
        for item in recruit.conditions
    ]
    return tuple(
        Condition(name=item.name)
        if item.rounds is None
        else timed(
            scene.state,
            item.name,
            item.on.lower() or label,
            item.rounds,
            item.at == "end",
        )
        for item in written
    )


def _arrive(scene: Scene[Any], fields: Args, key: str) -> Rule[list[str]]:
    recruit, sheet_fields = split_recruit(fields)
    labels, numbered = yield from _labels_for(scene, recruit, key)
    listed = {
        key: sheet_fields[key]
        for key in scene.system.per_copy
        if isinstance(sheet_fields.get(key), list)
    }
    for key, values in listed.items():
        if len(values) != len(labels):
            raise Refusal(
                f"{key} lists {len(values)} values for {len(labels)} of {recruit.name}: set count to match"
            )
    for index, label in enumerate(labels):
        own_fields = sheet_fields | {
            key: values[index] for key, values in listed.items()
        }
        number = f" {copy_number(label)}" if numbered else ""
        if len(recruit.name + number) > MAX_NAME:
            raise Refusal(
                f"a name is limited to {MAX_NAME} characters, its number included"
            )
        sheet = yield from scene.system.new_sheet(label, own_fields)
        combatant = Combatant(
            label=label,
            name=recruit.name + number,
            sheet=sheet,
            side=recruit.side,
            group=recruit.group or (recruit.name if numbered else ""),
            arrival=len(scene.state.order),
            initiative=recruit.init,
            hidden=recruit.hidden,
            rolls=recruit.rolls,
            notes=recruit.notes,
            conditions=_conditions(scene, recruit, label),
        )
        yield Added(combatant=combatant)
    return labels


def _announce(scene: Scene[Any], batches: list[list[str]]) -> Rule[None]:
    """One sentence for each batch of copies, and one for each run of others who are alike in side and hiding."""

    def likeness(batch: list[str]) -> tuple[str, bool, str]:
        first = scene[batch[0]]
        return (
            first.side,
            first.hidden,
            first.name.rpartition(" ")[0] if len(batch) > 1 else "",
        )

    for (side, _, kind), run in groupby(batches, likeness):
        labels = [label for batch in run for label in batch]
        verb = "join" if len(labels) > 1 else "joins"
        yield say(
            *scene.names(labels),
            f" ({kind})" if kind else "",
            f" {verb} the {side}.",
            joins=True,
        )


def _enter(scene: Scene[Any], arrivals: Mapping[str, Args]) -> Rule[None]:
    batches = []
    for key, fields in arrivals.items():
        batches.append((yield from _arrive(scene, fields, key)))
    yield from _announce(scene, batches)
    for fields, batch in zip(arrivals.values(), batches, strict=True):
        if scene.state.round and fields.get("init") is None:
            yield from roll_initiative(scene, batch, join=bool(fields.get("group")))
    yield from _take_seats(scene, [label for batch in batches for label in batch])


def _take_seats(scene: Scene[Any], labels: list[str]) -> Rule[None]:
    yield from seat(scene, labels)
    if active := scene.state.active:
        above = set(scene.state.order[: scene.state.order.index(active)])
        for label in labels:
            if label in above:
                yield Reached(who=label)


def add(scene: Scene[Any], args: Args) -> Rule[None]:
    yield from _enter(scene, {LABELS: args})


def add_many(scene: Scene[Any], args: Args) -> Rule[None]:
    yield from set_rules(scene, args.get("rules", {}))
    yield from _enter(
        scene,
        {f"{LABELS}{index}": fields for index, fields in enumerate(args["combatants"])},
    )


def spelled(value: object) -> str:
    """A value as the command language spells it."""
    return (
        "none"
        if value is None
        else {True: "yes", False: "no"}[value]
        if isinstance(value, bool)
        else str(value)
    )


def edit(scene: Scene[Any], args: Args) -> Rule[None]:
    labels, given = (
        args["targets"],
        {key: value for key, value in args.items() if key != "targets"},
    )
    if not given:
        raise Refusal("set needs something to change, such as init=12")
    if "name" in given and len(labels) > 1:
        raise Refusal("name= renames one combatant at a time")
    own = {key: value for key, value in given.items() if key in Recruit.model_fields}
    sheet_fields = {key: value for key, value in given.items() if key not in own}
    if "init" in own:
        own["initiative"] = own.pop("init")
    if "group" in own:
        own["group"] = own["group"] or ""
        mates = (
            c
            for c in scene.state.in_order()
            if c.group.casefold() == own["group"].casefold()
        )
        if own["group"] and (mate := next(mates, None)) and mate.initiative is not None:
            own.setdefault("initiative", mate.initiative)
    changes = ", ".join(f"{key}={spelled(value)}" for key, value in given.items())
    ties = [scene[label].sheet.tie_break for label in labels]
    for label in labels:
        yield say(scene.name(label), f": {changes}.", gm=True, joins=True)
        if own:
            yield Edited(who=label, fields=own)
        if sheet_fields:
            yield from scene.system.edit_sheet(scene, label, sheet_fields)
    if (
        "initiative" in own
        or "group" in own
        or ties != [scene[label].sheet.tie_break for label in labels]
    ):
        yield from seat(scene, labels)


def remove(scene: Scene[Any], args: Args) -> Rule[None]:
    active = scene.state.active
    for label in args["targets"]:
        yield say(scene.name(scene[label].label), " leaves the fight.", joins=True)
        yield Removed(who=label)
    if active in args["targets"]:
        yield from expire(scene, active, turn_ended=True)
        if (yield Recall(TURN)) or anyone_stands(scene.state):
            yield from pass_turn(scene)


def hide(scene: Scene[Any], args: Args) -> Rule[None]:
    for label in args["targets"]:
        yield Edited(who=scene[label].label, fields={"hidden": True})
        yield say(
            scene.name(label), " is hidden from the players.", gm=True, joins=True
        )


def reveal(scene: Scene[Any], args: Args) -> Rule[None]:
    for label in args["targets"]:
        yield Edited(who=scene[label].label, fields={"hidden": False})
        yield say(scene.name(label), " appears.", joins=True)


def note(scene: Scene[Any], args: Args) -> Rule[None]:
    label, text = args["who"], args["text"]
    notes = () if text == "-" else (*scene[label].notes, text)
    if len(notes) > MAX_ITEMS:
        raise Refusal(f"a combatant is limited to {MAX_ITEMS} notes")
    yield Edited(who=scene[label].label, fields={"notes": notes})
    yield say(
        scene.name(label),
        ": ",
        Span(text if notes else "notes erased.", "note"),
        gm=True,
    )


def set_rolling(scene: Scene[Any], args: Args) -> Rule[None]:
    labels, mode = args["targets"], args["mode"]
    effect = "asked for each roll" if mode == "ask" else "rolled for at once"
    for side in SIDES:
        members = [
            combatant for combatant in scene.state.in_order() if combatant.side == side
        ]
        whole = f"@{side}" in labels
        named = [c for c in members if (c.rolls if whole else c.label in labels)]
        if whole:
            yield RollingSet(side=side, mode=mode)
            yield say(f"The {side} will be {effect}.", gm=True, joins=True)
        for combatant in named:
            yield Edited(who=combatant.label, fields={"rolls": None if whole else mode})
        if named and not whole:
            yield say(
                *scene.names([c.label for c in named]),
                f" will be {effect}.",
                gm=True,
                joins=True,
            )


def set_rules(scene: Scene[Any], args: Args) -> Rule[None]:
    for key, value in args.items():
        known = scene.system.house_rules.get(key)
        if not known or value not in known.values:
            raise Refusal(f"{key}={value} is not a house rule of {scene.system.title}")
        yield RuleSet(key=key, value=value)
        yield say(f"House rule: {key}={value}.", joins=True)
