"""What the players may know. Every player output goes through `PlayerFilter`."""

import re
from typing import Annotated, Any, Literal

from pydantic import Field

from tracker.core.errors import MAX_COMBATANTS
from tracker.core.state import Combatant, State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Sentence, Span, paragraphs
from tracker.core.turns import up_next, waiting
from tracker.core.values import Frozen
from tracker.core.views import Column, health_style
from tracker.engine.entry import Entry
from tracker.engine.timeline import Timeline
from tracker.fight.rows import (
    Row,
    condition_tags,
    has_acted,
    row_of,
    state_json,
    titled,
)

LOG_ROWS = 200
PANEL_WIDTH = 30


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
    panels: dict[
        str, tuple[str, tuple[Line, ...]]
    ]  # the party's: a headline and rows, by label
    log: Annotated[tuple[Line, ...], Field(max_length=LOG_ROWS)]


def _names(who: Combatant) -> set[str]:
    """What the GM might call them. A short label, such as `the`, is too likely to be an ordinary word."""
    kind = who.name.rpartition(" ")[0] if who.short_name != who.name else who.name
    label = who.label if len(who.label) > 3 or not who.label.isalpha() else who.name
    return {name.lower() for name in (who.name, kind, label, who.group or who.name)}


class PlayerFilter:
    """Leaves out whoever is hidden at `position` or at the end of the timeline."""

    def __init__(
        self, system: RuleSystem[Any], timeline: Timeline, position: int | None = None
    ) -> None:
        self.system, self.timeline = system, timeline
        self.position = len(timeline) if position is None else position
        whole, now = timeline.state(self.position), timeline.state(len(timeline))
        unseen = [
            state.anyone(label)
            for state in (whole, now)
            for label in state.order
            if state.anyone(label).hidden
        ]
        self.unseen = {who.label for who in unseen}
        known = {
            name
            for label in whole.order
            if label not in self.unseen
            for name in _names(whole.anyone(label))
        }
        names = sorted(
            {name for who in unseen for name in _names(who)} - known,
            key=len,
            reverse=True,
        )
        pattern = rf"(?<!\w)(?:{'|'.join(map(re.escape, names))})(?!\w)"
        self._unseen_names = re.compile(pattern, re.IGNORECASE) if names else None
        self.state = self._visible(whole)

    def _masked(self, value: Any) -> Any:
        """Free text, such as a condition or the name of a piece of loot, may name someone hidden."""
        if not self._unseen_names:
            return value
        if isinstance(value, str):
            return self._unseen_names.sub("someone", value)
        if isinstance(value, Span):
            return value if value.who else value._replace(text=self._masked(value.text))
        if isinstance(value, dict):
            return {key: self._masked(item) for key, item in value.items()}
        return (
            type(value)(map(self._masked, value))
            if type(value) in (list, tuple)
            else value
        )

    def _known(self, who: Combatant) -> Combatant:
        return who.but(
            conditions=tuple(c.but(name=self._masked(c.name)) for c in who.conditions),
            notes=(),
            group="",
        )

    def _visible(self, state: State) -> State:
        seen = {
            label: self._known(who)
            for label, who in state.combatants.items()
            if label not in self.unseen
        }
        gone = {
            label: who
            for label, who in state.removed.items()
            if label not in self.unseen
        }
        active = state.active
        if active in self.unseen:
            # An empty turn marker would give the hidden away, so it rests on a neighbour.
            nearby = (*reversed(state.reached), *waiting(state))
            active = next(
                (
                    label
                    for label in nearby
                    if label in seen and seen[label].status == "ok"
                ),
                None,
            )
        order = tuple(label for label in state.order if label not in self.unseen)
        reached = (
            state.reached
            if active is None or active in state.reached
            else (*state.reached, active)
        )
        return state.but(
            combatants=seen, removed=gone, order=order, active=active, reached=reached
        )

    def sentences(self, entry: Entry) -> list[Sentence]:
        return [
            Sentence(
                tuple(self._masked(span) for span in sentence.spans if not span.gm),
                joins=sentence.joins,
            )
            for sentence in (entry.sentences if entry.counts else ())
            if not sentence.gm
            and not any(span.who in self.unseen for span in sentence.spans)
        ]

    def log(self, most: int = LOG_ROWS) -> list[Line]:
        """The last rows. They bear no entry numbers, whose gaps would tell."""
        rows: list[Line] = []
        for position in range(self.position, max(0, self.position - 10 * LOG_ROWS), -1):
            rows[:0] = paragraphs(self.sentences(self.timeline.entry(position)))
            if len(rows) >= most:
                break
        return rows[-most:]

    def row(self, who: Combatant) -> Row:
        if who.side == "party":
            return row_of(self.system, self.state, who)._replace(initiative=None)
        # The colour follows the words: finer shades would be a number by other means.
        words = self.system.health_words(who.sheet)
        style = (
            "dim"
            if who.status != "ok"
            else health_style(1, 1)
            if who.sheet.health[0] >= who.sheet.health[1]
            else "warn"
        )
        tags, acted = condition_tags(self.state, who), has_acted(self.state, who)
        return Row(
            who.label,
            titled(who),
            who.side,
            who.status,
            None,
            acted,
            ((Span(words, style),),),
            tags,
        )

    def state_json(self) -> dict[str, Any]:
        public = state_json(self.system, self.state)
        for fields in public["combatants"]:
            del fields["notes"], fields["group"]
            fields["sheet"] = self._masked(fields["sheet"])
            if fields["side"] != "party":
                health = self.system.health_words(
                    self.state.combatants[fields["label"]].sheet
                )
                fields |= {
                    "initiative": None,
                    "actions_left": None,
                    "sheet": {"health": health},
                }
        return public

    def view(self, title: str, log_rows: int = LOG_ROWS) -> PlayerView:
        system, state = self.system, self.state
        panels = {
            who.label: (
                system.headline(who.sheet),
                self._masked(tuple(system.panel(state, who, None, PANEL_WIDTH))),
            )
            for who in state.in_order()
            if who.side == "party"
        }
        return PlayerView(
            title=title,
            system=system.title,
            round=state.round,
            active=state.active,
            up_next=up_next(state) if state.round else None,
            columns=system.columns,
            rows=tuple(self.row(who) for who in state.in_order()),
            panels=panels,
            log=tuple(self.log(log_rows)),
        )
