"""Newcomers: the rules of `add` and `marker`, and the labels that newcomers get.

A label is a short name that is unique for the whole fight, to match a miniature. Meg
gets `meg`, and three Orcs get `o1`, `o2` and `o3`.

Reinforcements wait in `State.coming`, where no rule looks, until the round in their
`arrives`. A command whose spec `edits` sees them through `Scene.with_reinforcements`.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import chain, count, groupby
from typing import Any, NamedTuple

from tracker.core.asks import Recall, Remember
from tracker.core.commands import Args
from tracker.core.errors import BadField, Refusal
from tracker.core.events import Added, Edited, Reached
from tracker.core.limits import MAX_COMBATANTS, MAX_EVER_ADDED, MAX_NAME
from tracker.core.order import blocks, place, roll_initiative
from tracker.core.recruits import Recruit, read_condition, split_recruit
from tracker.core.scene import Rule, Scene
from tracker.core.sides import names_several, side_meant
from tracker.core.state import Combatant, NoSheet, Sheet, State
from tracker.core.text import say

_LONGEST = 24
_NUMBERED = re.compile(r"(?P<prefix>.*[^0-9])(?P<number>[0-9]{1,6})")


def _words(name: str) -> list[str]:
    stripped = ("".join(filter(str.isalnum, word)) for word in name.lower().split())
    first, *rest = [word for word in stripped if word] or [""]
    # A label of digits alone would read as an entry number.
    if not first or first.isdigit():
        first = f"x{first}"
    return [first, *rest]


def _lengthened(name: str) -> Iterator[str]:
    """Labels to try for `Cave Rat`: `cave`, `caver`, ... `caverat`, then `cave2`."""
    words = _words(name)
    first = words[0][:_LONGEST]
    whole = "".join(words)[:_LONGEST]
    yield from (whole[:end] for end in range(len(first), len(whole) + 1))
    yield from (f"{first}{number}" for number in count(2))


def is_free(label: str, taken: Collection[str]) -> bool:
    """Whether `label` is unused in any letter case. `straße` counts as `strasse`."""
    return label not in taken and label.casefold() not in taken


def single_label(name: str, taken: Collection[str]) -> str:
    return next(label for label in _lengthened(name) if is_free(label, taken))


def copy_number(label: str) -> str:
    """The digits at the end of a label: `12` for `o12`."""
    return label[len(label.rstrip("0123456789")) :]


def copy_prefix(label: str) -> str:
    return label.removesuffix(copy_number(label))


def _series_prefix(name: str, state: State) -> str | None:
    """The letters of the labels that earlier copies of `name` got."""
    kind = name.casefold()
    for who in map(state.anyone, (*state.order, *state.coming)):
        if who.copy_of and who.copy_of.casefold() == kind:
            return copy_prefix(who.label)
    return None


def _prefixes(name: str) -> Iterator[str]:
    """Prefixes to try for Orc: `o`, `or`, `orc`, and then `orca`, `orcb` and so on."""
    letters = re.sub("[0-9]", "", "".join(_words(name)))[:_LONGEST] or "x"
    yield from (letters[:end] for end in range(1, len(letters) + 1))
    as_letters = str.maketrans("0123456789", "abcdefghij")
    yield from (letters + str(number).translate(as_letters) for number in count())


def copy_labels(
    name: str, copies: int, prefix: str | None, taken: Collection[str]
) -> list[str]:
    """Labels for `copies` more of `name`, numbered on from the highest that is taken.

    Without a `prefix`, they get the shortest one that no other series uses.
    """
    highest: dict[str, int] = {}
    for label in taken:
        if match := _NUMBERED.fullmatch(label):
            so_far = highest.get(match["prefix"], 0)
            highest[match["prefix"]] = max(so_far, int(match["number"]))
    prefix = prefix or next(free for free in _prefixes(name) if is_free(free, highest))
    first = highest.get(prefix, 0) + 1
    return [f"{prefix}{number}" for number in range(first, first + copies)]


LABELS = "labels"


class _Batch(NamedTuple):
    """The labels that one recruit gets, and whether they are numbered copies."""

    labels: list[str]
    copies: bool


def _check_room(state: State, newcomers: int) -> None:
    newcomers += len(state.coming)
    if len(state.combatants) + newcomers > MAX_COMBATANTS:
        raise Refusal(f"a fight is limited to {MAX_COMBATANTS:,} combatants")
    if len(state.order) + newcomers > MAX_EVER_ADDED:
        raise Refusal(
            f"a fight is limited to {MAX_EVER_ADDED:,} arrivals, the removed included"
        )


def _batch(
    state: State,
    recruit: Recruit,
    earlier: _Batch | None,
    in_use: set[str],
    coming: set[str],
) -> _Batch:
    """Chooses a recruit's labels. `earlier` are those it had before a correction."""
    taken = in_use | coming
    wanted = recruit.count or 1
    if earlier and earlier.copies:
        # An amended count keeps the labels that are already on miniatures.
        prefix = copy_prefix(earlier.labels[0])
        more = copy_labels(recruit.name, wanted, prefix, taken.union(earlier.labels))
        return earlier._replace(labels=(earlier.labels + more)[:wanted])
    if earlier and wanted == 1:
        return earlier
    series = _series_prefix(recruit.name, state) if recruit.count else None
    if wanted > 1 or series:
        labels = copy_labels(recruit.name, wanted, series, taken)
        return _Batch(labels=labels, copies=True)
    # A written label such as `orc` is kept, even if a group Orc arrives with it.
    wish = recruit.label.lower()
    if wish and not wish.isdigit() and is_free(wish, in_use):
        return _Batch(labels=[wish], copies=False)
    return _Batch(labels=[single_label(recruit.name, taken)], copies=False)


def _sheet_fields(
    scene: Scene[Any], recruit: Recruit, fields: Args, copies: int
) -> list[Args]:
    """The fields of each copy. A `per_copy` field may list one value for each."""
    listed = [key for key in scene.system.per_copy if isinstance(fields.get(key), list)]
    for key in listed:
        if len(fields[key]) != copies:
            raise BadField(
                key,
                f"{key} lists {len(fields[key])} values for {copies} of "
                f"{recruit.name}: set count to match",
            )
    return [
        {**fields, **{key: fields[key][index] for key in listed}}
        for index in range(copies)
    ]


def _new_sheet(
    scene: Scene[Any], recruit: Recruit, label: str, fields: Args
) -> Rule[Sheet]:
    if not recruit.marker:
        sheet: Sheet = yield from scene.system.new_sheet(label, fields)
        return sheet
    if fields or recruit.group or recruit.count or recruit.init is None:
        raise BadField(
            "marker", "a marker needs init, and has no sheet, group or count"
        )
    return NoSheet()


def _kind_written_alone(recruit: Recruit, label: str) -> str:
    """The `copy_of` for one numbered copy that a file lists by itself, or "".

    The recruit is a copy if its name ends in the number of its label: `Orc 2`, `o2`.
    """
    kind = (recruit.group or "") if recruit.copy_of is None else recruit.copy_of
    number = copy_number(label)
    is_copy = recruit.label and number and recruit.name == f"{kind} {number}"
    return kind if is_copy else ""


def _side(scene: Scene[Any], recruit: Recruit) -> str:
    """The recruit's side. With a written label, `cult` is not short for `cultists`.

    Such a recruit comes from an exported fight, which spells its sides out.
    """
    known = State() if recruit.label else scene.state
    try:
        return "" if recruit.marker else side_meant(known, recruit.side)
    except Refusal as refusal:
        raise BadField("side", str(refusal)) from None


def _arrive(
    scene: Scene[Any], recruit: Recruit, fields: Args, batch: _Batch
) -> Rule[None]:
    side = _side(scene, recruit)
    is_early = (recruit.arrives or 0) > scene.state.round
    each = _sheet_fields(scene, recruit, fields, len(batch.labels))
    for label, own_fields in zip(batch.labels, each, strict=True):
        if batch.copies:
            name = f"{recruit.name} {copy_number(label)}"
            copy_of = recruit.name
            group = recruit.group or recruit.name
        else:
            name = recruit.name
            copy_of = _kind_written_alone(recruit, label)
            group = recruit.group or ""
        if len(name) > MAX_NAME:
            raise BadField(
                "name",
                f"a name is limited to {MAX_NAME} characters, its number included",
            )
        sheet = yield from _new_sheet(scene, recruit, label, own_fields)
        conditions = [read_condition(scene, held, label) for held in recruit.conditions]
        combatant = Combatant(
            label=label,
            name=name,
            sheet=sheet,
            side=side,
            group=group,
            arrival=len(scene.state.order) + len(scene.state.coming),
            initiative=recruit.init,
            hidden=recruit.hidden,
            rolls=recruit.rolls,
            notes=recruit.notes,
            conditions=tuple(conditions),
            counters=recruit.counters,
            copy_of=copy_of,
            marker=recruit.marker,
            player=recruit.player or "",
            arrives=recruit.arrives if is_early else None,
        )
        yield Added(combatant=combatant)


def _announce(scene: Scene[Any], batches: list[list[str]]) -> Rule[None]:
    """Says who joins: one sentence for each batch of copies, or run of one side."""

    def likeness(batch: list[str]) -> tuple[str, bool, str]:
        first = scene[batch[0]]
        return first.side, first.hidden, first.kind if len(batch) > 1 else ""

    for (side, _, kind), run in groupby(batches, likeness):
        labels = [label for batch in run for label in batch]
        verb = "join" if len(labels) > 1 else "joins"
        yield say(
            *scene.names(labels),
            f" ({kind})" if kind else "",
            f" {verb} the {side or 'order'}.",
            joins=True,
        )


def _announce_coming(scene: Scene[Any], labels: list[str]) -> Rule[None]:
    """Tells the GM in which round each of these reinforcements is due."""
    for round, run in groupby(labels, lambda label: scene.state.coming[label].arrives):
        news = f" will arrive in round {round}."
        yield say(*scene.names(list(run)), news, gm=True, joins=True)


def _place_newcomers(scene: Scene[Any], labels: list[str]) -> Rule[None]:
    """Places newcomers. Any who land above the active combatant wait a round."""
    yield from place(scene, labels)
    if active := scene.state.active:
        above = set(scene.state.order[: scene.state.order.index(active)])
        for label in labels:
            if label in above:
                yield Reached(who=label)


def _in_any_case(words: set[str]) -> set[str]:
    return words | {word.casefold() for word in words}


def _names_in_use(scene: Scene[Any]) -> set[str]:
    """The words that no new label may be: labels, sides, groups and `all`."""
    state = scene.state.with_reinforcements()
    return _in_any_case(
        {*state.order, *state.reserved, *scene.taken, *names_several(state)}
    )


def _names_coming(recruits: Collection[Recruit]) -> set[str]:
    """The sides and groups that the recruits bring, which a made-up label avoids."""
    names = set()
    for recruit in recruits:
        copied = recruit.name if (recruit.count or 1) > 1 else ""
        names |= {recruit.side, recruit.group or copied}
    return _in_any_case(names)


def enter(
    scene: Scene[Any], arrivals: Mapping[str, Args], kept: Collection[str] = ()
) -> Rule[None]:
    """Adds one recruit for each set of fields.

    The labels that each gets are stored under its key in `arrivals`, for corrections.
    A written label in `kept` is given even if it is reserved, or names a group.
    """
    split = {key: split_recruit(given, scene.system) for key, given in arrivals.items()}
    recruits = [recruit for recruit, _ in split.values()]
    in_use = _names_in_use(scene).difference(kept)
    coming = _names_coming(recruits)
    batches = []
    for key, (recruit, fields) in split.items():
        _check_room(scene.state, recruit.count or 1)
        earlier = yield Recall(key, _Batch)
        batch = _batch(scene.state, recruit, earlier, in_use, coming)
        yield Remember(key, batch)
        yield from _arrive(scene, recruit, fields, batch)
        in_use |= _in_any_case(set(batch.labels))
        batches.append(batch.labels)
    later = scene.state.coming
    here = [labels for labels in batches if labels[0] not in later]
    yield from _announce(scene, here)
    yield from _announce_coming(scene, [x for x in chain(*batches) if x in later])
    for recruit, labels in zip(recruits, batches, strict=True):
        if scene.state.round and recruit.init is None and labels[0] not in later:
            yield from roll_initiative(scene, labels, join=bool(recruit.group))
    yield from _place_newcomers(scene, list(chain(*here)))


def add(scene: Scene[Any], args: Args) -> Rule[None]:
    yield from enter(scene, {LABELS: args})


def add_marker(scene: Scene[Any], args: Args) -> Rule[None]:
    yield from enter(scene, {LABELS: {**args, "marker": True}})


# Reinforcements


def _bring(scene: Scene[Any], labels: list[str]) -> Rule[None]:
    """Puts reinforcements on the board, as `add` puts newcomers."""
    for label in labels:
        yield Edited(who=label, fields={"arrives": None})
    batches = blocks(scene.state, labels)
    yield from _announce(scene, batches)
    for batch in batches:
        first = scene[batch[0]]
        if scene.state.round and first.initiative is None:
            yield from roll_initiative(scene, batch, join=first.group != first.copy_of)
    yield from _place_newcomers(scene, labels)


def arrive_on_time(scene: Scene[Any]) -> Rule[None]:
    """Brings in everyone whose round has begun."""
    state = scene.state
    waiting = state.reinforcements()
    if due := [who.label for who in waiting if who.is_there_in(state.round)]:
        yield from _bring(scene, due)


def reschedule(scene: Scene[Any], labels: list[str], round: int | None) -> Rule[None]:
    """Carries out `set arrives=`. None, or a round that has begun, means at once."""
    state = scene.state
    if round is None or round <= state.round:
        coming = [label for label in labels if label in state.coming]
        if not coming:
            raise Refusal("everyone named is in the fight already")
        yield from _bring(scene, coming)
        return
    if state.active in labels:
        name = scene[state.active].short_name
        raise Refusal(f"it is {name}'s turn: pass it on before you set arrives=")
    for label in labels:
        yield Edited(who=label, fields={"arrives": round})
    yield from _announce_coming(scene, labels)
