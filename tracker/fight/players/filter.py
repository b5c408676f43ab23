"""The players' filter: what the players may know of a fight.

Every output for players is built from a `PlayerFilter`: a seat, the feed, the web page,
posts and exports. A new output gets a line in `tests/fight/test_twin_fights.py`, which
checks that two fights that differ only in secrets look the same.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import filterfalse, groupby, takewhile
from operator import attrgetter
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import Field

from tracker.core.arrivals import copy_number, is_free, single_label
from tracker.core.asks import LENDER, Ask
from tracker.core.concentration import without_holder
from tracker.core.conditions import rounds_left
from tracker.core.events import Added, Edited, Fact, RoundBegan
from tracker.core.limits import MAX_COMBATANTS
from tracker.core.scene import Scene
from tracker.core.state import (
    FOES,
    PARTY,
    Combatant,
    Condition,
    Sheet,
    State,
    Status,
    replaced,
)
from tracker.core.system import RuleSystem
from tracker.core.text import (
    OWN_TERM,
    Line,
    Sentence,
    Span,
    joined,
    line,
    paragraphs,
    say,
)
from tracker.core.turns import stands, up_next, waiting, yet_to_act
from tracker.core.upkeep import skipped_by
from tracker.core.values import Frozen
from tracker.core.views import Column, health_style
from tracker.engine.claims import is_credit, plays
from tracker.engine.entry import Entry
from tracker.engine.timeline import Timeline
from tracker.fight.players.log import Heard, heard_backwards, whose_turn
from tracker.fight.players.sightings import Cast, Sighting, sightings_of
from tracker.fight.rows import (
    Row,
    condition_tags,
    has_acted,
    panel_rows,
    row_of,
    state_json,
    titled,
)

LOG_ROWS = 200
_NOBODY = "?"
_SOMEONE = Span("someone")
_ARRIVAL = attrgetter("arrival")
_ENTRIES_SEARCHED = 10 * LOG_ROWS
_SET_UP = (Span("The GM sets up the fight.", "dim"),)
_LENDER_IN_CREDIT = re.compile(rf"(?<={LENDER}=)[^,)]+")  # `(ann: luck_from=h3)`
_JOINS = re.compile(r" joins? the .*\.")


class PlayerView(Frozen):
    """All that the players' screen shows, and all that a feed file holds."""

    tracker: Literal["feed"] = "feed"
    format: Literal[1] = 1
    title: str
    system: str
    round: int
    active: str | None
    up_next: str | None
    columns: Annotated[tuple[Column, ...], Field(min_length=1, max_length=16)]
    rows: Annotated[tuple[Row, ...], Field(max_length=MAX_COMBATANTS)]
    # Of each open sheet, by label: its headline and its rows.
    panels: dict[str, tuple[str, tuple[Line, ...]]]
    log: Annotated[tuple[Line, ...], Field(max_length=LOG_ROWS)]
    waiting_for: str = ""  # who must answer an open question: players, or "the GM"
    gm_away: bool = False


class Veiled(Sheet):
    """Stands in for a sheet that the players may not read."""

    standing: Status

    @property
    def status(self) -> Status:
        return self.standing

    @property
    def health(self) -> tuple[int, int]:
        return 1, 1


class _RollCall(NamedTuple):
    """The combatants of one of the GM's states, as the players know them."""

    state: State
    cast: Cast | None = None
    sightings: dict[str, Sighting | None] = {}  # by the GM's label
    called: dict[str, str] = {}  # the players' label for each of the GM's, in order
    present: dict[str, Combatant] = {}
    removed: dict[str, Combatant] = {}
    timed: set[tuple[str, str]] = set()  # each timed condition's anchor and bearer

    def has_the_same_people(self, cast: Cast, state: State) -> bool:
        return (
            cast is self.cast
            and state.removed is self.state.removed
            and state.order == self.state.order
        )


def _timed(among: dict[str, Combatant]) -> set[tuple[str, str]]:
    return {
        (held.anchor, label)
        for label, who in among.items()
        for held in who.conditions
        if held.anchor
    }


class PlayerFilter:
    """The fight at `position` as the players know it, under their own labels.

    With a `player`, it also shows that player's own combatants, even hidden ones or
    those on another side. A filter is cheap to make: the work starts when `state` is
    read.
    """

    def __init__(
        self,
        system: RuleSystem[Any],
        timeline: Timeline,
        position: int | None = None,
        player: str = "",
    ) -> None:
        self.system = system
        self.timeline = timeline
        self.position = len(timeline) if position is None else position
        self.player = player
        self._sightings = sightings_of(timeline)
        self._cast = self._sightings.at(self.position)
        # Arrivals that the GM has taken back. A new one changes the past too.
        self.withdrawals = self._sightings.at(len(timeline)).withdrawn
        self._last_roll_call = [_RollCall(State())]  # shared by `at`

    def at(self, position: int) -> "PlayerFilter":
        """The same reader's filter at another position of the log."""
        if position == self.position:
            return self
        other = PlayerFilter(self.system, self.timeline, position, self.player)
        other._last_roll_call = self._last_roll_call
        return other

    # Who is seen

    def _sighting(self, label: str, cast: Cast) -> Sighting | None:
        sighting = cast.shown.get(label)
        if sighting and (label, sighting.since) not in self.withdrawals:
            return sighting
        who = cast.everyone.combatants.get(label) or cast.everyone.removed.get(label)
        if not who or who.arrives or not plays(self.player, who):
            return None
        if not is_free(label, cast.taken):
            label = single_label(who.name, cast.taken)
        return Sighting(label, rank=cast.count, since=0)

    def _called(self, label: str, cast: Cast) -> str:
        sighting = self._sighting(label, cast)
        return sighting.label if sighting else ""

    def called(self, label: str, position: int | None = None) -> str:
        """The players' label for one of the GM's. Empty for someone unseen."""
        cast = self._cast if position is None else self._sightings.at(position)
        return self._called(label, cast)

    @cached_property
    def gms_labels(self) -> dict[str, str]:
        """The GM's label for each of the players'."""
        everyone = self._cast.everyone.order
        return {called: x for x in everyone if (called := self.called(x))}

    @cached_property
    def unseen(self) -> set[str]:
        """The GM's labels of the combatants that the players do not see."""
        everyone = self._cast.everyone.with_reinforcements()
        return set(everyone.order).difference(self.gms_labels.values())

    @property
    def withdrawn(self) -> set[str]:
        """The `unseen` whose arrival the GM has taken back."""
        return self.unseen.intersection(label for label, _ in self.withdrawals)

    def is_of_the_party(self, label: str) -> bool:
        """Whether the combatant that the GM calls `label` is in the party."""
        return self._cast.everyone.anyone(label).side == PARTY

    def is_open(self, who: Combatant) -> bool:
        """Whether the reader may see this combatant's sheet."""
        return not who.marker and (who.side == PARTY or plays(self.player, who))

    # The state

    @cached_property
    def state(self) -> State:
        """The `visible` state. Foes' sheets are still in it: `veiled` removes them."""
        return self.visible(self.timeline.state(self.position))

    def _known_condition(self, held: Condition, state: State) -> Condition:
        if not held.anchor:
            return held
        if anchor := self.called(held.anchor):
            return held.but(anchor=anchor)
        # The condition lasts as long, without saying on whose turn it ends.
        ends = held.ends - (held.anchor in state.reached)
        return held.but(anchor=_NOBODY, ends=max(0, ends))

    def known(self, who: Combatant, state: State) -> Combatant | None:
        """One combatant of the GM's `state` as players know it. None if unseen."""
        sighting = self._sighting(who.label, self._cast)
        if sighting is None:
            return None
        is_open = self.is_open(who)
        has_own_number = (is_open or who.marker) and not who.initiative_borrowed
        conditions = tuple(
            self._known_condition(
                without_holder(held) if is_open else held.but(numbers=()), state
            )
            for held in who.conditions
            if not held.hidden
        )
        return _renamed(who, sighting.label).but(
            side=who.side if is_open or who.marker else FOES,
            arrival=sighting.rank,
            initiative=who.initiative if has_own_number else None,
            initiative_borrowed=False,
            conditions=conditions,
            counters=who.counters if is_open else (),
            notes=(),
            group="",
        )

    def _seen(self, among: dict[str, Combatant], state: State) -> dict[str, Combatant]:
        known = (self.known(who, state) for who in among.values())
        return {who.label: who for who in sorted(filter(None, known), key=_ARRIVAL)}

    def _roll_call(self, state: State) -> _RollCall:
        """Filters the combatants, or only those who changed since the last call.

        A replay filters thousands of states in a row, and most entries change one or
        two combatants. The others stay the same objects, so nobody draws them again.
        """
        last = self._last_roll_call[0]
        changed = set(replaced(last.state.combatants, state.combatants))
        passed = set(state.reached) ^ set(last.state.reached)
        is_same_cast = last.has_the_same_people(self._cast, state)
        if not is_same_cast:
            sightings = {x: self._sighting(x, self._cast) for x in state.order}
            resighted = {x for x in sightings if sightings[x] != last.sightings.get(x)}
            changed |= resighted
            passed |= resighted
            last = last._replace(
                cast=self._cast,
                sightings=sightings,
                called={x: seen.label for x, seen in sightings.items() if seen},
                removed=self._seen(state.removed, state),
                present={
                    seen.label: last.present[seen.label]
                    for x, seen in sightings.items()
                    if seen and x in state.combatants and x not in changed
                },
            )
        changed.update(x for anchor, x in last.timed if anchor in passed)
        again = {x: state.combatants[x] for x in changed if x in state.combatants}
        present = last.present | self._seen(again, state)
        if not is_same_cast:
            present = {x.label: x for x in sorted(present.values(), key=_ARRIVAL)}
        timed = last.timed | _timed(again)
        return last._replace(state=state, present=present, timed=timed)

    def visible(self, state: State) -> State:
        """The GM's `state` without unseen combatants, hidden conditions or notes.

        Foes also lose their initiative, counters and the numbers of their effects.
        """
        roll_call = self._last_roll_call[0] = self._roll_call(state)
        called = roll_call.called
        present = called.keys() & state.combatants.keys()
        seen = State(
            combatants=roll_call.present,
            removed=roll_call.removed,
            order=tuple(called.values()),
            round=state.round,
            active=called.get(state.active or ""),
            reached=tuple(filter(None, map(called.get, state.reached))),
            early=frozenset(called[x] for x in state.early if x in called),
            attacks={
                called[x]: made for x, made in state.attacks.items() if x in called
            },
            last_target={
                called[attacker]: called[target]
                for attacker, target in state.last_target.items()
                if attacker in present and target in present
            },
            rules=state.rules,
        )
        if seen.active or not state.active:
            return seen
        up = _next_to_act(self.system, state._replace(order=tuple(called)))
        return _at_the_turn_of(called[up], seen) if up else seen

    def _veil(self, who: Combatant) -> Combatant:
        if self.is_open(who):
            return who
        return who.but(
            sheet=who.sheet if who.marker else Veiled(standing=who.status),
            rolls=None,
        )

    def veiled(self, state: State) -> State:
        """A `visible` state without the foes' sheets, safe to hand to any player."""
        return state._replace(
            combatants={x: self._veil(who) for x, who in state.combatants.items()},
            removed={x: self._veil(who) for x, who in state.removed.items()},
        )

    # The log

    def _told(self, sentences: Iterable[Sentence], cast: Cast) -> Iterator[Sentence]:
        for sentence in sentences:
            if sentence.gm:
                continue
            if is_credit(sentence):
                (note,) = sentence.spans
                text = _LENDER_IN_CREDIT.sub(
                    lambda lender: self._called(lender[0], cast) or _NOBODY, note.text
                )
                sentence = sentence._replace(spans=(note._replace(text=text),))
            called = {x.who: self._called(x.who, cast) for x in sentence.spans if x.who}
            if all(called.values()):
                spans = tuple(
                    _relabelled(x, called) for x in _public_spans(sentence.spans)
                )
                yield Sentence(spans, joins=sentence.joins)

    def told(self, sentences: Iterable[Sentence]) -> list[Sentence]:
        """What players hear of a command that is not yet in the log."""
        return list(self._told(sentences, self._cast))

    def sentences(self, entry: Entry, without: Collection[str] = ()) -> list[Sentence]:
        """What players heard of an entry when it was made.

        `without` has the GM's labels of any more combatants to leave out.
        """
        if not entry.counts:
            return []
        cast = self._sightings.after(entry)
        sentences: Iterable[Sentence] = entry.sentences
        if added := _joining(entry, cast):
            seen = (who for who in added if self._called(who.label, cast))
            earlier = list(takewhile(lambda x: not _tells_of_arrivals(x), sentences))
            sentences = (
                *earlier,
                *_arrival_sentences(who for who in seen if who.label not in without),
                *filterfalse(_tells_of_arrivals, entry.sentences[len(earlier) :]),
            )
        if without:
            sentences = (
                each
                for each in sentences
                if not any(span.who in without for span in each.spans)
            )
        told = list(self._told(sentences, cast))
        # A player's dice for something unseen would tell that it happened.
        return [] if all(map(is_credit, told)) and not whose_turn(entry) else told

    def recalled(
        self, entry: Entry, unseen: Collection[str], without: Collection[str] = ()
    ) -> list[Sentence]:
        """Like `sentences`, with "someone" for each of the GM's labels in `unseen`."""
        cast = self._sightings.after(entry)
        unnamed = {self._called(label, cast) for label in unseen} - {""}
        return [
            each._replace(
                spans=tuple(_SOMEONE if x.who in unnamed else x for x in each.spans)
            )
            for each in self.sentences(entry, without)
        ]

    def fact(self, entry: Entry, fact: Fact) -> Fact | None:
        """An entry's fact under the players' labels. None if it befell the unseen."""
        cast = self._sightings.after(entry)
        who = self._called(fact.who, cast)
        return fact._replace(who=who, by=self._called(fact.by, cast)) if who else None

    def _heard(self) -> Iterator[Heard]:
        return heard_backwards(self, max(0, self.position - _ENTRIES_SEARCHED))

    def recent(self) -> Iterable[list[Line]]:
        """The rows of each entry that players heard something of, newest first."""
        return (paragraphs(heard.sentences) for heard in self._heard())

    def _is_set_up(self, entry: Entry) -> bool:
        """Whether an entry only prepared a fight that has since begun."""
        if entry.round or entry.facts or not self.state.round:
            return False
        spec = self.system.commands.get(entry.command.verb)
        return not (spec and spec.talk)

    def log(self, most: int = LOG_ROWS, *, folds: bool = False) -> list[Line]:
        """The last rows of the log, without entry numbers: gaps would show secrets.

        With `folds`, each run of entries that set the fight up takes one row.
        """
        rows: list[Line] = []
        for heard in self._heard():
            if not (folds and self._is_set_up(self.timeline.entry(heard.position))):
                rows[:0] = paragraphs(heard.sentences)
            elif rows[:1] != [_SET_UP]:
                rows.insert(0, _SET_UP)
            if len(rows) >= most:
                break
        return rows[-most:]

    # Rows, sheets and whole views

    def health(self, who: Combatant) -> str:
        """The headline of an open sheet, or words such as "hurt" for a foe."""
        if who.marker:
            return ""
        if self.is_open(who):
            return self.system.headline(who.sheet)
        return self.system.health_words(who.sheet)

    def row(self, who: Combatant) -> Row:
        if self.is_open(who) or who.marker:
            return row_of(self.system, self.state, who)
        return Row(
            label=who.label,
            name=titled(who),
            side=who.side,
            status=who.status,
            initiative=None,
            acted=has_acted(self.state, who),
            cells=((Span(self.health(who), _health_ink(who)),),),
            tags=condition_tags(self.state, who),
        )

    def panel(self, who: Combatant) -> tuple[Line, ...]:
        """The rows of an open sheet."""
        system = self.system
        return tuple(panel_rows(system, self.state, who, None, system.panel_width))

    def state_json(self) -> dict[str, Any]:
        public = state_json(self.system, self.state)
        for fields in public["combatants"]:
            who = self.state.combatants[fields["label"]]
            del fields["notes"], fields["group"]
            if self.is_open(who):
                continue
            fields["actions_left"] = None
            fields["sheet"] = {} if who.marker else {"health": self.health(who)}
        return public

    def view(
        self, title: str, log_rows: int = LOG_ROWS, waiting_for: str = ""
    ) -> PlayerView:
        state = self.state
        return PlayerView(
            title=title,
            system=self.system.title,
            round=state.round,
            active=state.active,
            up_next=up_next(state) if state.round else None,
            columns=self.system.columns,
            rows=tuple(self.row(who) for who in state.in_order()),
            panels={
                who.label: (self.health(who), self.panel(who))
                for who in state.in_order()
                if self.is_open(who)
            },
            log=tuple(self.log(log_rows, folds=True)),
            waiting_for=waiting_for,
        )


def _renamed(who: Combatant, label: str) -> Combatant:
    if label == who.label:
        return who
    name = f"{who.copy_of} {copy_number(label)}" if who.copy_of else who.name
    return who.but(label=label, name=name)


def _health_ink(who: Combatant) -> str:
    """The colour of a foe's health words. Finer shades would give a number away."""
    if who.status != "ok":
        return "dim"
    left, full = who.sheet.health
    return health_style(1, 1) if left >= full else "warn"


# Whose turn it seems to be while someone hidden is up


def _next_round(state: State) -> State:
    return RoundBegan(round=state.round + 1).apply(state)


def _loses_turn(system: RuleSystem[Any], state: State, label: str) -> bool:
    """Whether the game's rule would skip this turn. False if a roll decides it."""
    if state.combatants[label].marker:
        return False
    rule = system.loses_turn(Scene(system, state), label)
    try:
        while not isinstance(next(rule), Ask):
            pass
    except StopIteration as stop:
        return bool(stop.value)
    return False


def _next_to_act(system: RuleSystem[Any], state: State) -> str | None:
    for then in (state, _next_round(state)):
        for label in yet_to_act(then):
            able = stands(then, label) and not skipped_by(then, then.combatants[label])
            if able and not _loses_turn(system, then, label):
                return label
    return up_next(state)


def _at_the_turn_of(up: str, seen: State) -> State:
    """`seen` as if the turn had already reached `up`, the next visible combatant."""
    if up not in yet_to_act(seen):
        seen = _next_round(seen)
    to_come = waiting(seen)
    seen = seen._replace(
        active=up, reached=(*seen.reached, *to_come[: to_come.index(up) + 1])
    )

    def lasts(held: Condition) -> bool:
        return rounds_left(seen, held) != 0 or (held.at_end and held.anchor == up)

    lapsed = {
        label: who.but(conditions=tuple(filter(lasts, who.conditions)))
        for label, who in seen.combatants.items()
        if not all(map(lasts, who.conditions))
    }
    return seen._replace(combatants=seen.combatants | lapsed)


# How the GM's sentences are worded for the players


def _public_spans(spans: Line) -> Line:
    """Drops the GM's spans, and moves the roller's own modifiers to the end."""
    public = [span for span in spans if not span.gm]
    own_terms = [span.text for span in spans if span.style == OWN_TERM]
    if own_terms and public:
        last = public.pop()
        ending = f"{last.text.removesuffix('.')} after {', '.join(own_terms)}."
        public.append(last._replace(text=ending))
    return tuple(public)


def _relabelled(span: Span, called: dict[str, str]) -> Span:
    """A span under the players' label. A copy's text is its label, and changes too."""
    if not span.who:
        return span
    label = called[span.who]
    return span._replace(who=label, text=label if span.text == span.who else span.text)


def _joining(entry: Entry, cast: Cast) -> list[Combatant]:
    """Everyone whom an entry adds, or brings in as a reinforcement."""
    joining = []
    for event in entry.events:
        if type(event) is Added:
            joining.append(event.combatant)
        elif type(event) is Edited and event.fields == {"arrives": None}:
            joining.append(cast.everyone.anyone(event.who))
    return joining


def _tells_of_arrivals(sentence: Sentence) -> bool:
    return bool(sentence.spans and _JOINS.fullmatch(sentence.spans[-1].text))


def _arrival_sentences(added: Iterable[Combatant]) -> Iterator[Sentence]:
    """Tells who joins, as in "r1, r2 (Rat) join the fight."

    The GM's sentences cannot be used: they name each side, and are split wherever
    someone hidden arrives.
    """

    def likeness(who: Combatant) -> tuple[str, str | None]:
        place = "order" if who.marker else PARTY if who.side == PARTY else "fight"
        return place, who.copy_of

    for (place, kind), run in groupby(added, likeness):
        names = [line(Span(who.short_name, who.ink, who.label)) for who in run]
        verb = "join" if names[1:] else "joins"
        yield say(
            *joined(names, ", "),
            f" ({kind})" if kind else "",
            f" {verb} the {place}.",
            joins=True,
        )
