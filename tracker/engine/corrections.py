"""Changing the past: one entry is amended, struck or inserted, and all later ones are resolved again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from tracker.core.asks import Answer
from tracker.core.commands import Command
from tracker.core.errors import BadAnswer, Refusal
from tracker.core.events import Added, Reserved
from tracker.core.scene import Scene
from tracker.core.state import State
from tracker.core.text import say
from tracker.core.turns import TURN
from tracker.engine.answers import MissingRoll, Pending, Sources, resolve
from tracker.engine.entry import Entry, Mark
from tracker.engine.timeline import Timeline, fold

OWN = 0  # in place of an entry number: the command being made or inserted


@dataclass(frozen=True)
class Correction:
    """`command` is the one to insert, or the amended entry's with new arguments."""

    kind: Literal["amend", "void", "insert", "burn"]
    number: int
    command: Command | None = None
    given: Mapping[int, Sequence[Answer]] = field(default_factory=dict)
    reroll: bool = False


class Revision(NamedTuple):
    old: Entry | None
    new: Entry
    state: State

    @property
    def differs(self) -> bool:
        return self.old is None or (self.old.sentences, self.old.mark) != (
            self.new.sentences,
            self.new.mark,
        )


class Answering(NamedTuple):
    """How a correction gets the answers it lacks: `fresh` for a new command, `revisited` for an old one."""

    fresh: Sources
    revisited: Sources
    drafted: Mapping[int, Sequence[Answer]]


def _labels(entry: Entry) -> tuple[str, ...]:
    added = [
        event.combatant.label for event in entry.events if isinstance(event, Added)
    ]
    return (
        *added,
        *(
            label
            for event in entry.events
            if isinstance(event, Reserved)
            for label in event.labels
        ),
    )


def _strike(
    scene: Scene[Any], before: State, old: Entry, mark: Mark, reason: str = ""
) -> Entry:
    events = (Reserved(labels=labels),) if (labels := _labels(old)) else ()
    scene.state = fold(before, events)
    return old._replace(
        events=events,
        offers=(),
        round=before.round,
        mark=mark,
        reason=reason,
        correction="",
    )


def _changes_turn(entry: Entry) -> bool:
    return entry.counts and any(
        answer.key == TURN and answer.source == "recalled" for answer in entry.answers
    )


def _resolve(
    scene: Scene[Any], number: int, command: Command, sources: Sources
) -> Entry:
    try:
        return resolve(
            scene, command, sources._replace(seed=f"{sources.seed}:{number}")
        )
    except Pending as pending:
        pending.entry = number
        raise
    except MissingRoll as missing:
        blank = missing.blank
        several = any(
            len(value) > 1 for value in command.args.values() if isinstance(value, list)
        )
        address = blank.address if several or command.verb == "start" else blank.key
        raise BadAnswer(
            f"entry {number} now needs {blank.key} rolled on {blank.die}: add {number}.{address}=N, or reroll"
        ) from None
    except BadAnswer as error:
        raise BadAnswer(f"entry {number}: {error}" if number else str(error)) from None
    except (KeyError, TypeError, ValueError, AttributeError, IndexError) as error:
        # Stored arguments are only data, and may be a stranger's.
        raise BadAnswer(
            f"entry {number} holds a command that cannot be resolved again"
        ) from error


def _obstacle(scene: Scene[Any], number: int, command: Command, label: str) -> str:
    try:
        _resolve(
            replace(scene),
            number,
            command._replace(args=command.args | {"targets": [label]}),
            Sources(),
        )
    except Refusal as refusal:
        return str(refusal)
    return ""


def _resolve_for_those_left(
    scene: Scene[Any], number: int, command: Command, sources: Sources
) -> Entry:
    """An entry with several targets still holds for the others when it has become impossible for some."""
    before, targets = scene.state, command.args.get("targets")
    try:
        return _resolve(scene, number, command, sources)
    except Refusal as refusal:
        # An attack leaves out its fallen targets itself, blow by blow.
        if (
            isinstance(refusal, BadAnswer)
            or not isinstance(targets, list)
            or command.verb == "attack"
        ):
            raise
        scene.state = before
        obstacles = {
            str(label): _obstacle(scene, number, command, label) for label in targets
        }
        left = [label for label, obstacle in obstacles.items() if not obstacle]
        if len(left) in (0, len(targets)):
            raise
    entry = _resolve(
        scene, number, command._replace(args=command.args | {"targets": left}), sources
    )
    left_out = (
        say(f"Left out: {obstacle}.", gm=True, joins=True)
        for obstacle in obstacles.values()
        if obstacle
    )
    return entry._replace(command=command, sentences=(*entry.sentences, *left_out))


def _revisit(
    scene: Scene[Any],
    old: Entry,
    correction: Correction,
    answering: Answering,
    last_turn: bool,
) -> Entry:
    before, corrected = (
        scene.state,
        old.number == correction.number and correction.kind != "insert",
    )
    if corrected and old.mark == "void":
        raise Refusal(
            f"entry {old.number} is void: undo brings it back, or insert it afresh"
        )
    if old.mark == "void" or (corrected and correction.kind == "void"):
        return _strike(scene, before, old, "void")
    given = correction.given.get(old.number, ())
    recorded = [*old.answers, *answering.drafted.get(old.number, ())]
    sources = (
        answering.fresh
        if corrected and correction.kind == "burn"
        else answering.revisited
    )
    command = correction.command if corrected and correction.command else old.command
    unchanged = {(answer.key, answer.value) for answer in old.answers}
    if (
        corrected
        and last_turn
        and any((answer.key, answer.value) not in unchanged for answer in given)
    ):
        # No later turn depends on where this one went, so a corrected initiative may decide it afresh.
        recorded = [answer for answer in recorded if answer.key != TURN]
    sources = sources._replace(given=given, recorded=recorded)
    try:
        new = (_resolve if corrected else _resolve_for_those_left)(
            scene, old.number, command, sources
        )
    except BadAnswer:
        raise
    except Refusal as refusal:
        if corrected:
            raise Refusal(
                f"entry {old.number} would be impossible: {refusal}"
            ) from None
        return _strike(scene, before, old, "struck", str(refusal))
    mark: Mark = (
        "amended"
        if corrected and correction.kind == "amend"
        else ""
        if old.mark == "struck"
        else old.mark
    )
    return new._replace(number=old.number, by=old.by, at=old.at, mark=mark)


def revise(
    timeline: Timeline, blank: Scene[Any], correction: Correction, answering: Answering
) -> list[Revision]:
    """The entries that replace the corrected one and all after it. An inserted one has no number yet."""
    position = timeline.position_of(correction.number)
    olds = [timeline.entry(at) for at in range(position, len(timeline) + 1)]
    for number in correction.given.keys() - {OWN} - {old.number for old in olds}:
        raise Refusal(
            f"entry {number} is not resolved again by this correction: name {correction.number} or later"
        )
    now = timeline.state(len(timeline))
    scene = replace(
        blank, state=timeline.state(position - 1), taken=now.reserved | set(now.order)
    )
    revisions = []
    if correction.kind == "insert":
        assert correction.command is not None
        sources = answering.fresh._replace(
            given=correction.given.get(OWN, ()), recorded=answering.drafted.get(OWN, ())
        )
        entry = _resolve(scene, OWN, correction.command, sources)
        revisions.append(Revision(None, entry._replace(mark="inserted"), scene.state))
    last_turn = not any(_changes_turn(old) for old in olds[1:])
    for old in olds:
        new = _revisit(scene, old, correction, answering, last_turn)
        revisions.append(Revision(old, new, scene.state))
    return revisions


def last_offer(timeline: Timeline, number: int | None = None) -> tuple[int, Answer]:
    """The entry number of the last miss that can still be turned, or of that entry, and the answer that turns it."""
    if number is not None:
        if offers := timeline.entry(timeline.position_of(number)).offers:
            return number, offers[-1]
        raise Refusal(f"entry {number} has no miss that can be turned")
    for position in range(len(timeline), max(0, len(timeline) - 20), -1):
        entry = timeline.entry(position)
        if entry.offers:
            return entry.number, entry.offers[-1]
        if (
            entry.counts
            and entry.command.verb == "attack"
            and not _by_foes(timeline.state(position), entry)
        ):
            break
    raise Refusal("there is no miss to turn: the log says so when there is one")


def _by_foes(state: State, entry: Entry) -> bool:
    return all(
        state.anyone(fact.by).side == "foes"
        for fact in entry.facts
        if fact.kind == "attack"
    )
