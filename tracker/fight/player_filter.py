"""What the players may know. Every player output goes through `PlayerFilter`."""

from collections.abc import Iterable
from typing import Any

from tracker.core.state import PARTY, Combatant, Condition, Sheet, State, Status
from tracker.core.system import RuleSystem
from tracker.core.text import OWN_TERM, Line, Sentence, Span, paragraphs
from tracker.core.turns import up_next, waiting
from tracker.core.views import health_style
from tracker.engine.claims import plays, seat_of
from tracker.engine.entry import Entry
from tracker.engine.timeline import Timeline
from tracker.fight.hidden_names import Mask, names_of
from tracker.fight.player_view import LOG_ROWS, PlayerView
from tracker.fight.rows import (
    Row,
    condition_tags,
    has_acted,
    leading_rows,
    row_of,
    state_json,
    titled,
)

PANEL_WIDTH = 30
_NOBODY = "?"
_ENTRIES_SEARCHED = 10 * LOG_ROWS
_SET_UP = (Span("The GM sets up the fight.", "dim"),)


class Veiled(Sheet):
    """In place of a sheet that the players may not read."""

    standing: Status

    @property
    def status(self) -> Status:
        return self.standing

    @property
    def health(self) -> tuple[int, int]:
        return 1, 1


class PlayerFilter:
    """Leaves out whoever is hidden at `position` or at the end of the timeline.

    A `player` also sees their own combatants, on any side and hidden or not.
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
        whole = timeline.state(self.position)
        unseen = [
            who
            for state in (whole, timeline.state(len(timeline)))
            for who in map(state.anyone, state.order)
            if who.hidden and not plays(player, who)
        ]
        self.unseen = {who.label for who in unseen}
        seen = (whole.anyone(x) for x in whole.order if x not in self.unseen)
        self.mask = Mask(names_of(unseen) - names_of(seen) if unseen else ())
        # The foes' sheets are still in it, to be put into words. `veiled` has none.
        self.state = self.visible(whole)

    def is_open(self, who: Combatant) -> bool:
        """Whether this sheet may be read."""
        return not who.marker and (who.side == PARTY or plays(self.player, who))

    def _known_condition(self, held: Condition, state: State) -> Condition:
        if held.anchor in self.unseen:
            # It lasts as long, without saying on whose turn it ends.
            ends = held.ends - (held.anchor in state.reached)
            held = held.but(anchor=_NOBODY, ends=max(0, ends))
        return held if held.by_player else held.but(name=self.mask.over(held.name))

    def _known(self, who: Combatant, state: State) -> Combatant:
        conditions = tuple(
            self._known_condition(held, state)
            for held in who.conditions
            if not held.hidden
        )
        if not self.is_open(who):
            labels = tuple(held.but(numbers=()) for held in conditions)
            return who.but(conditions=labels, counters=(), notes=(), group="")
        counters = tuple(
            counter.but(name=self.mask.over(counter.name)) for counter in who.counters
        )
        return who.but(conditions=conditions, counters=counters, notes=(), group="")

    def _seen(self, among: dict[str, Combatant], state: State) -> dict[str, Combatant]:
        return {
            label: self._known(who, state)
            for label, who in among.items()
            if label not in self.unseen
        }

    def visible(self, state: State) -> State:
        """Without the hidden, hidden conditions, notes, and the numbers on foes."""
        present = self._seen(state.combatants, state)
        active = state.active
        if active in self.unseen:
            # An empty turn marker would give them away, so it rests on a neighbour.
            nearby = (*reversed(state.reached), *waiting(state))
            standing = (x for x in nearby if x in present and present[x].status == "ok")
            active = next(standing, None)
        reached = [label for label in state.reached if label not in self.unseen]
        if active and active not in reached:
            reached.append(active)
        return State.model_construct(
            combatants=present,
            removed=self._seen(state.removed, state),
            order=tuple(label for label in state.order if label not in self.unseen),
            round=state.round,
            active=active,
            reached=tuple(reached),
            early=state.early - self.unseen,
            attacks={x: made for x, made in state.attacks.items() if x in present},
            last_target={
                attacker: target
                for attacker, target in state.last_target.items()
                if attacker in present and target in present
            },
            rules=state.rules,
        )

    def _veil(self, who: Combatant) -> Combatant:
        if self.is_open(who):
            return who
        return who.but(
            sheet=who.sheet if who.marker else Veiled(standing=who.status),
            initiative=None,
            rolls=None,
        )

    def veiled(self, state: State) -> State:
        """A `visible` state without the foes' sheets, so it can be handed to anyone."""
        return state.but(
            combatants={x: self._veil(who) for x, who in state.combatants.items()},
            removed={x: self._veil(who) for x, who in state.removed.items()},
        )

    def told(self, sentences: Iterable[Sentence], typed: str = "") -> list[Sentence]:
        """What players hear of these. `typed` is what a player wrote to cause them."""
        mask = self.mask.sparing(typed) if typed else self.mask
        return [
            Sentence(mask.over(_public(sentence.spans)), joins=sentence.joins)
            for sentence in sentences
            if not sentence.gm
            and not any(span.who in self.unseen for span in sentence.spans)
        ]

    def sentences(self, entry: Entry) -> list[Sentence]:
        if not entry.counts:
            return []
        if seat_of(entry.answers):
            return self.told(entry.sentences, typed_in(entry.command.args.values()))
        return self.told(entry.sentences)

    def _heard(self) -> Iterable[tuple[Entry, list[Line]]]:
        earliest = max(0, self.position - _ENTRIES_SEARCHED)
        for position in range(self.position, earliest, -1):
            entry = self.timeline.entry(position)
            if rows := paragraphs(self.sentences(entry)):
                yield entry, rows

    def recalled(self, entry: Entry, told: Iterable[Sentence]) -> list[Sentence]:
        """What players were once `told` of it, naming nobody who has hidden since."""
        unnamed = tuple(
            sentence._replace(spans=tuple(map(self._unnamed, sentence.spans)))
            for sentence in told
        )
        return self.sentences(entry._replace(sentences=unnamed))

    def _unnamed(self, span: Span) -> Span:
        return Span("someone") if span.who in self.unseen else span

    def recent(self) -> Iterable[list[Line]]:
        """The rows of each entry that players saw something of, the last first."""
        return (rows for _, rows in self._heard())

    def _is_set_up(self, entry: Entry) -> bool:
        """Before the start, with nothing rolled or said, in a fight that has begun."""
        if entry.round or entry.facts or not self.state.round:
            return False
        spec = self.system.commands.get(entry.command.verb)
        return not (spec and spec.talk)

    def log(self, most: int = LOG_ROWS, *, folds: bool = False) -> list[Line]:
        """The last rows. They bear no entry numbers, whose gaps would tell.

        With `folds`, each run of entries that set the fight up takes one row.
        """
        rows: list[Line] = []
        for entry, earlier in self._heard():
            if not (folds and self._is_set_up(entry)):
                rows[:0] = earlier
            elif rows[:1] != [_SET_UP]:
                rows.insert(0, _SET_UP)
            if len(rows) >= most:
                break
        return rows[-most:]

    def health(self, who: Combatant) -> str:
        if who.marker:
            return ""
        if self.is_open(who):
            return self.system.headline(who.sheet)
        return self.system.health_words(who.sheet)

    def row(self, who: Combatant) -> Row:
        if self.is_open(who) or who.marker:
            return row_of(self.system, self.state, who)._replace(initiative=None)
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
        rows = leading_rows(self.state, who, self.system)
        rows += self.system.panel(self.state, who, None, PANEL_WIDTH)
        return self.mask.over(tuple(rows))

    def state_json(self) -> dict[str, Any]:
        public = state_json(self.system, self.state)
        for fields in public["combatants"]:
            who = self.state.combatants[fields["label"]]
            del fields["notes"], fields["group"]
            if self.is_open(who):
                fields["sheet"] = self.mask.over(fields["sheet"])
                continue
            fields["initiative"] = None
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


def _public(spans: Line) -> Line:
    public = [span for span in spans if not span.gm]
    own_terms = [span.text for span in spans if span.style == OWN_TERM]
    if own_terms and public:
        last = public.pop()
        ending = f"{last.text.removesuffix('.')} after {', '.join(own_terms)}."
        public.append(last._replace(text=ending))
    return tuple(public)


def typed_in(values: Iterable[object]) -> str:
    """The words among a command's arguments."""
    return " ".join(value for value in values if isinstance(value, str))


def _health_ink(who: Combatant) -> str:
    """The colour follows the words: finer shades would be a number by other means."""
    if who.status != "ok":
        return "dim"
    left, full = who.sheet.health
    return health_style(1, 1) if left >= full else "warn"
