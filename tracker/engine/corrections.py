"""Changes the past: amends, voids or inserts an entry, and resolves the rest again.

Each later entry's command is run again with its stored answers. An entry that has
become impossible, such as an attack by someone now dead, is struck. Nothing here
writes: `store/rewrite.py` saves the result.
"""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from tracker.core.asks import Answer
from tracker.core.commands import Command, CommandSpec
from tracker.core.errors import Absent, BadAnswer, Refusal, listing
from tracker.core.events import Added, Reserved, event_data
from tracker.core.scene import Scene
from tracker.core.state import State
from tracker.core.text import say
from tracker.core.turns import TURN
from tracker.engine.answer_book import (
    FORCED,
    Lapse,
    MissingRoll,
    Pending,
    Sources,
    names_several,
)
from tracker.engine.answers import resolve
from tracker.engine.entry import Entry, Mark
from tracker.engine.timeline import Timeline, fold

OWN = 0  # in place of an entry number: the command being made or inserted
# A correction can stop once the state is as it was before. Reading the old state is
# slow, so it is first compared after this many entries, and the gaps then double.
_ENTRIES_BEFORE_LOOKING = 256
# A blow that stayed open for more entries is judged in the uncorrected fight.
_STATES_FOR_LATE_BLOWS = 512


@dataclass(frozen=True)
class Correction:
    """A change to entry `number`.

    `command` is the one to insert, or the amended entry's with its new arguments.
    `given` holds new answers, by the number of the entry that they are for.
    """

    kind: Literal["amend", "void", "insert", "burn"]
    number: int
    command: Command | None = None
    given: Mapping[int, Sequence[Answer]] = field(default_factory=dict)
    reroll: bool = False


class Revision(NamedTuple):
    """An entry before and after a correction, and the state that it then leaves."""

    old: Entry | None
    new: Entry
    state: State
    reworded: bool = False  # the entry differs only in a later version's wording
    lapsed: tuple[Lapse, ...] = ()  # the entry's choices that have become illegal

    @property
    def same(self) -> bool:
        """Whether the entry is unchanged, so that its stored body can be reused."""
        return self.new is self.old

    @property
    def differs(self) -> bool:
        """Whether the entry now reads differently, other than by mere rewording."""
        if self.old is None:
            return True
        if self.old.mark != self.new.mark:
            return True
        return self.old.sentences != self.new.sentences and not self.reworded


class NeedsRoll(BadAnswer):
    """A later entry now needs a roll that it never had."""

    def __init__(self, number: int, blank: Answer, address: str) -> None:
        self._cause = f"entry {number} now needs {blank.key} rolled on {blank.die}"
        super().__init__(f"{self._cause}: add {number}.{address}=N, or reroll")


class Answering(NamedTuple):
    """How a correction gets the answers that it lacks."""

    fresh: Sources  # for a new command
    revisited: Sources  # for a stored one
    drafted: Mapping[int, Sequence[Answer]]  # given at prompts so far, by entry


class Revisions:
    """The corrected entry and each one after it, to be iterated over once.

    They come one at a time, since a long fight's states would not fit in memory. They
    stop once the state is found to be as it was before. An inserted entry has no number
    yet.
    """

    def __init__(
        self,
        timeline: Timeline,
        blank: Scene[Any],
        correction: Correction,
        answering: Answering,
    ) -> None:
        self.timeline = timeline
        self.correction = correction
        self.answering = answering
        self.lapsed: list[Lapse] = []  # of the entry being resolved
        self.first = timeline.position_of(correction.number)
        now = timeline.state(len(timeline))
        self.scene = replace(
            blank,
            state=timeline.state(self.first - 1),
            taken=now.reserved | {*now.order, *now.coming},
            past=self._state_after,
        )
        self._revised: deque[tuple[int, State]] = deque(maxlen=_STATES_FOR_LATE_BLOWS)

    def _state_after(self, number: int) -> State:
        """Like `Timeline.state_after`, but with this correction made."""
        earlier = (state for each, state in reversed(self._revised) if each <= number)
        return next(earlier, None) or self.timeline.state_after(number)

    def __iter__(self) -> Iterator[Revision]:
        self._refuse_answers_for_earlier_entries()
        inserts = self.correction.kind == "insert"
        if inserts:
            yield Revision(None, self._inserted(), self.scene.state)
        next_look = self._last_position_answered() + _ENTRIES_BEFORE_LOOKING
        for position in range(self.first, len(self.timeline) + 1):
            old = self.timeline.entry(position)
            self.lapsed = []
            if position == self.first and not inserts:
                new = self._corrected(old)
            else:
                new = self._revisited(old, position)
            self._revised.append((old.number, self.scene.state))
            yield Revision(
                old=old,
                new=old if _stored_alike(old, new) else new,
                state=self.scene.state,
                reworded=self._only_reworded(old, new, position),
                lapsed=tuple(dict.fromkeys(self.lapsed)) if new.counts else (),
            )
            if position >= next_look:
                if self.scene.state == self.timeline.state(position):
                    return
                next_look += position - self.first

    def _last_position_answered(self) -> int:
        numbers = {*self.correction.given, *self.answering.drafted} - {OWN}
        return max(map(self.timeline.position_of, numbers), default=self.first)

    def _refuse_answers_for_earlier_entries(self) -> None:
        for number in self.correction.given:
            if number != OWN and self.timeline.position_of(number) < self.first:
                raise Refusal(
                    f"entry {number} is not resolved again by this correction: "
                    f"name {self.correction.number} or later"
                )

    def _sources(self, usual: Sources, number: int, old: Sequence[Answer]) -> Sources:
        return usual._replace(
            given=self.correction.given.get(number, ()),
            recorded=[*old, *self.answering.drafted.get(number, ())],
            lapsed=self.lapsed,
        )

    def _inserted(self) -> Entry:
        assert self.correction.command is not None
        sources = self._sources(self.answering.fresh, OWN, ())
        entry = _resolve_entry(self.scene, OWN, self.correction.command, sources)
        return entry._replace(mark="inserted")

    def _corrected(self, old: Entry) -> Entry:
        if old.mark == "void":
            raise Refusal(
                f"entry {old.number} is void: undo brings it back, or insert it afresh"
            )
        if self.correction.kind == "void":
            return self._strike(old, "void")
        command = self.correction.command or old.command
        self._refuse_misfit(old.number, command)
        burns = self.correction.kind == "burn"
        usual = self.answering.fresh if burns else self.answering.revisited
        sources = self._sources(usual, old.number, self._answers_that_stand(old))
        try:
            new = _resolve_entry(self.scene, old.number, command, sources)
        except BadAnswer:
            raise
        except Refusal as refusal:
            raise Refusal(
                f"entry {old.number} would be impossible: {refusal}"
            ) from None
        new = _in_place_of(old, new)
        return new if burns else new._replace(mark="amended")

    def _answers_that_stand(self, old: Entry) -> Sequence[Answer]:
        """The old answers to reuse for the corrected entry.

        If a new answer, such as an initiative roll, may change whose turn it is, the
        recorded turn is dropped. It is kept if a later turn has already come.
        """
        given = self.correction.given.get(old.number, ())
        if all(_repeats(answer, old.answers) for answer in given):
            return old.answers
        later = range(self.first + 1, len(self.timeline) + 1)
        if any(_changes_turn(self.timeline.entry(position)) for position in later):
            return old.answers
        return [answer for answer in old.answers if answer.key != TURN]

    def _revisited(self, old: Entry, position: int) -> Entry:
        if old.mark == "void":
            return self._strike(old, "void")
        self._refuse_misfit(old.number, old.command)
        before = self.scene.state
        recorded: Sequence[Answer] = old.answers
        if old.outdated and any(map(_may_be_forced, recorded)):
            recorded = _with_forced_marked(self._as_it_was(position), old)
        sources = self._sources(self.answering.revisited, old.number, recorded)
        try:
            new = _resolve_for_those_left(self.scene, old.number, old.command, sources)
        except BadAnswer:
            raise
        except Refusal as refusal:
            if old.counts:
                self._refuse_if_impossible_anyway(old, position)
            self.scene.state = before
            return self._strike(old, "struck", str(refusal))
        return _in_place_of(old, new)

    def _refuse_misfit(self, number: int, command: Command) -> None:
        cause = _misfit(self.scene.system.commands.get(command.verb), command)
        if cause:
            raise self._outdated(number, cause)

    def _as_it_was(self, position: int) -> Scene[Any]:
        state = self.timeline.state(position - 1)
        return replace(self.scene, state=state, past=self.timeline.state_after)

    def _uncorrected(self, old: Entry, position: int) -> Entry:
        """Resolves an entry by today's rules, in the fight without the correction."""
        as_it_was = self._as_it_was(position)
        sources = Sources(recorded=old.answers)
        return _resolve_for_those_left(as_it_was, old.number, old.command, sources)

    def _only_reworded(self, old: Entry, new: Entry, position: int) -> bool:
        """Whether an entry differs only because its game now words it differently."""
        if not old.counts or old.sentences == new.sentences:
            return False
        try:
            again = self._uncorrected(old, position)
        except Refusal:
            return False
        if again.sentences != new.sentences:
            return False
        after = fold(self.timeline.state(position - 1), again.events)
        return after.combatants == self.timeline.state(position).combatants

    def _refuse_if_impossible_anyway(self, old: Entry, position: int) -> None:
        """Refuses the correction if today's rules reject the entry even without it."""
        try:
            self._uncorrected(old, position)
        except Refusal as refusal:
            raise self._outdated(old.number, str(refusal)) from None

    def _outdated(self, number: int, cause: str) -> Refusal:
        return Refusal(
            f"entry {number} cannot be resolved again by this version of "
            f"{self.scene.system.title} ({cause}): void it first, or mend the "
            "fight with a new command"
        )

    def _strike(self, old: Entry, mark: Mark, reason: str = "") -> Entry:
        """Cancels an entry's events. Any labels that it gave out stay reserved."""
        labels = _labels_taken_by(old)
        events = (Reserved(labels=labels),) if labels else ()
        self.scene.state = fold(self.scene.state, events)
        return old._replace(
            events=events,
            offers=(),
            round=self.scene.state.round,
            mark=mark,
            reason=reason,
            correction="",
        )


def _stored_alike(old: Entry, new: Entry) -> bool:
    """Whether two entries would be saved alike.

    Events are compared as plain data, since a stored one holds maps where a fresh one
    may hold models.
    """
    if old._replace(events=(), outdated=new.outdated) != new._replace(events=()):
        return False
    return len(old.events) == len(new.events) and all(
        stored == fresh or event_data(stored) == event_data(fresh)
        for stored, fresh in zip(old.events, new.events, strict=True)
    )


def _in_place_of(old: Entry, new: Entry) -> Entry:
    mark: Mark = "" if old.mark == "struck" else old.mark
    return new._replace(
        number=old.number, by=old.by, at=old.at, seat=old.seat, mark=mark
    )


def _labels_taken_by(entry: Entry) -> tuple[str, ...]:
    labels: list[str] = []
    for event in entry.events:
        if isinstance(event, Added):
            labels.append(event.combatant.label)
        elif isinstance(event, Reserved):
            labels += event.labels
    return tuple(labels)


def _repeats(given: Answer, old: Sequence[Answer]) -> bool:
    """Whether `given` has the value of each old answer that it stands for."""
    values = {
        each.value
        for each in old
        if each.key == given.key and given.who in ("", each.who)
    }
    return values == {given.value}


def _changes_turn(entry: Entry) -> bool:
    return entry.counts and any(
        answer.key == TURN and answer.source == "recalled" for answer in entry.answers
    )


# Resolving one stored command


def _resolve_entry(
    scene: Scene[Any], number: int, command: Command, sources: Sources
) -> Entry:
    """Like `resolve`, but a missing or bad answer's message names the entry."""
    sources = sources._replace(seed=f"{sources.seed}:{number}")
    try:
        return resolve(scene, command, sources)
    except Pending as pending:
        pending.entry = number
        raise
    except MissingRoll as missing:
        blank = missing.blank
        is_for_several = command.verb in ("start", "next") or names_several(command)
        address = blank.address if is_for_several else blank.key
        raise NeedsRoll(number, blank, address) from None
    except BadAnswer as error:
        if not number:
            raise
        raise BadAnswer(f"entry {number}: {error}") from None
    except (KeyError, TypeError, ValueError, AttributeError, IndexError) as error:
        sought = str(error.args[0]) if isinstance(error, KeyError) else ""
        if sought in scene.taken and sought not in scene.state.combatants:
            raise Absent(sought) from None  # the correction took them out of the fight
        # The stored arguments are unchecked, and the save may be a stranger's.
        raise BadAnswer(
            f"entry {number} holds a command that cannot be resolved again"
        ) from error


def _resolve_for_those_left(
    scene: Scene[Any], number: int, command: Command, sources: Sources
) -> Entry:
    """Resolves an entry, leaving out any targets for whom it has become impossible."""
    before = scene.state
    try:
        return _resolve_entry(scene, number, command, sources)
    except BadAnswer:
        raise
    except Refusal:
        targets = command.args.get("targets")
        # An attack leaves out its fallen targets itself, blow by blow.
        if not isinstance(targets, list) or command.verb == "attack":
            raise
        scene.state = before
        obstacles = _obstacles(scene, number, command)
        left = [label for label in targets if label not in obstacles]
        if not left or not obstacles:
            raise
    entry = _resolve_entry(scene, number, _aimed_at(command, left), sources)
    left_out = [
        say(f"Left out: {obstacles[label]}.", gm=True, joins=True)
        for label in targets
        if label in obstacles
    ]
    return entry._replace(command=command, sentences=(*entry.sentences, *left_out))


def _aimed_at(command: Command, targets: list[str]) -> Command:
    return command._replace(args=command.args | {"targets": targets})


def _obstacles(scene: Scene[Any], number: int, command: Command) -> dict[str, str]:
    """The reason for each target that makes the command impossible.

    One trial is slow in a big fight, so all targets are tried together, and a group
    that fails is halved.
    """
    targets = [str(label) for label in command.args["targets"]]
    present = scene.state.combatants
    untried = [[label] for label in targets if label not in present]
    untried.append([label for label in targets if label in present])
    obstacles = {}
    while untried:
        labels = untried.pop()
        if not labels:
            continue
        try:
            _resolve_entry(
                replace(scene), number, _aimed_at(command, labels), Sources()
            )
        except Refusal as refusal:
            if len(labels) == 1:
                obstacles[labels[0]] = str(refusal)
            else:
                half = len(labels) // 2
                untried += [labels[:half], labels[half:]]
    return obstacles


def _may_be_forced(answer: Answer) -> bool:
    """Whether an answer may be a one-option choice, which 1.0 stored as a default."""
    return answer.used and answer.source == "default" and not answer.die


def _with_forced_marked(as_it_was: Scene[Any], old: Entry) -> list[Answer]:
    """An old entry's answers, with each one-option choice marked `FORCED`.

    The save does not say which those were, so the entry is run again to find out.
    """
    decided = [answer for answer in old.answers if not _may_be_forced(answer)]
    sources = Sources(recorded=decided)
    try:
        again = _resolve_for_those_left(as_it_was, old.number, old.command, sources)
    except Refusal:
        return list(old.answers)
    forced = {
        answer._replace(source="default"): answer
        for answer in again.answers
        if answer.source == FORCED
    }
    return [forced.get(answer, answer) for answer in old.answers]


def _misfit(spec: CommandSpec | None, command: Command) -> str:
    """How a stored command differs from what the game takes today, if it does."""
    if spec is None or spec.rule is None:
        return f"there is no command {command.verb}"
    if not spec.params:
        return ""  # a command such as an import has no parameters to check
    known = {param.name for param in spec.params}
    strange = [key for key in command.args if key not in known]
    if strange:
        return f"{command.verb} takes no {listing(strange)}"
    for param in spec.params:
        value = command.args.get(param.name)
        if param.required and param.name not in command.args:
            return f"{command.verb} needs {param.name}"
        if param.choices and isinstance(value, str) and value not in param.choices:
            return f"{param.name} cannot be {value}"
    return ""
