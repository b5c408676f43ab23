"""Events: the changes that a rule yields. An event's `apply` gives the next state.

A game's rules need `Changed` and `Fact`, and the core yields the rest. Events are saved
as they are, so their tags and fields are part of the save format. They are validated by
`read_event` and not as they are made, since most are made in trials and never stored.
"""

from typing import Annotated, Any, Literal, NamedTuple, get_args

from pydantic import Field, TypeAdapter

from tracker.core.limits import MAX_COMBATANTS, MAX_EVER_ADDED, MAX_NAME
from tracker.core.state import Combatant, Rolling, Side, State, without
from tracker.core.values import Frozen, Name, Prose


class Added(NamedTuple):
    combatant: Combatant
    tag: Literal["added"] = "added"

    def apply(self, state: State) -> State:
        label = self.combatant.label
        if label in state.combatants or label in state.removed or label in state.coming:
            raise ValueError(f"the label {label} is taken")
        if (
            len(state.combatants) + len(state.coming) >= MAX_COMBATANTS
            or len(state.order) >= MAX_EVER_ADDED
        ):
            raise ValueError("too many combatants")
        return state.holding(self.combatant)


class Removed(NamedTuple):
    who: str
    tag: Literal["removed"] = "removed"

    def apply(self, state: State) -> State:
        if who := state.coming.get(self.who):
            # A removed reinforcement keeps `arrives`, to show that it never came.
            return state._replace(
                coming=without(state.coming, self.who),
                removed={**state.removed, self.who: who},
                order=(*state.order, self.who),
            )
        combatants = dict(state.combatants)
        removed = {**state.removed, self.who: combatants.pop(self.who)}
        active = None if state.active == self.who else state.active
        return state._replace(combatants=combatants, removed=removed, active=active)


class Edited(NamedTuple):
    """New values for a combatant's own fields."""

    who: str
    fields: dict[str, Any]
    tag: Literal["edited"] = "edited"

    def apply(self, state: State) -> State:
        old = state.coming.get(self.who) or state.combatants[self.who]
        fixed = {"label": old.label, "sheet": old.sheet, "marker": old.marker}
        new = Combatant.model_validate(old.__dict__ | self.fields | fixed)
        return state.holding(new)


class Changed(NamedTuple):
    """New values for a sheet: `Changed(who="meg", fields={"hp": 5})`.

    The values are results and not differences, so replaying the event needs no rule.
    """

    who: str
    fields: dict[str, Any]
    tag: Literal["changed"] = "changed"

    def apply(self, state: State, *, checked: bool = True) -> State:
        old = state.coming.get(self.who) or state.combatants[self.who]
        if checked:
            sheet = old.sheet.model_validate(old.sheet.__dict__ | self.fields)
        else:
            sheet = old.sheet.but(**self.fields)
        return state.holding(old.but(sheet=sheet))


class Ordered(NamedTuple):
    order: tuple[str, ...]
    tag: Literal["ordered"] = "ordered"

    def apply(self, state: State) -> State:
        if sorted(self.order) != sorted(state.order):
            raise ValueError("the new order holds other combatants")
        return state._replace(order=self.order)


class RoundBegan(NamedTuple):
    round: Annotated[int, Field(ge=1)]
    tag: Literal["round"] = "round"

    def apply(self, state: State) -> State:
        return state._replace(
            round=self.round,
            active=None,
            reached=(),
            early=frozenset(),
            attacks={},
            tended=frozenset(),
        )


class Reached(NamedTuple):
    """The order has come to `who`, who takes the turn if `acts` or is passed over."""

    who: str
    acts: bool = False
    tag: Literal["reached"] = "reached"

    def apply(self, state: State) -> State:
        who = self.who
        active = state.combatants[who].label if self.acts else state.active
        reached = state.reached
        if who not in reached:
            reached += (state.anyone(who).label,)
        return state._replace(reached=reached, active=active)


class Delayed(NamedTuple):
    """`who` gives the turn up, and will be reached again later this round."""

    who: str
    tag: Literal["delayed"] = "delayed"

    def apply(self, state: State) -> State:
        reached = tuple(label for label in state.reached if label != self.who)
        return state._replace(reached=reached, active=None)


class Tended(NamedTuple):
    """Effects have hurt and mended `labels`, and will not again this round."""

    labels: tuple[str, ...]
    tag: Literal["tended"] = "tended"

    def apply(self, state: State) -> State:
        return state._replace(tended=state.tended.union(self.labels))


class Acted(NamedTuple):
    """An attack. One on the attacker's turn, or their group's, spends an action."""

    who: str
    target: str
    spends: bool = False
    tag: Literal["acted"] = "acted"

    def apply(self, state: State) -> State:
        who = self.who
        attacker = state.combatants[who]
        last_target = {**state.last_target, who: self.target}
        if not self.spends:
            return state._replace(last_target=last_target)
        made = state.attacks.get(who, 0) + 1
        attacks = {**state.attacks, who: made}
        early = state.early
        if who not in state.reached and made >= attacker.sheet.actions:
            early |= {who}
        return state._replace(last_target=last_target, attacks=attacks, early=early)


class RuleSet(NamedTuple):
    key: Name
    value: Name
    tag: Literal["rule"] = "rule"

    def apply(self, state: State) -> State:
        return state._replace(rules={**state.rules, self.key: self.value})


class RollingSet(NamedTuple):
    side: Side
    mode: Rolling
    tag: Literal["rolling"] = "rolling"

    def apply(self, state: State) -> State:
        return state._replace(rolls={**state.rolls, self.side: self.mode})


class Reserved(NamedTuple):
    """The labels of a voided `add`, which nobody else may take."""

    labels: tuple[str, ...]
    tag: Literal["reserved"] = "reserved"

    def apply(self, state: State) -> State:
        return state._replace(reserved=state.reserved | set(self.labels))


class Freed(NamedTuple):
    """Forgets removed combatants, so that an arriving party can have their labels."""

    labels: tuple[str, ...]
    tag: Literal["freed"] = "freed"

    def apply(self, state: State) -> State:
        removed = dict(state.removed)
        for label in self.labels:
            del removed[label]
        order = tuple(label for label in state.order if label not in self.labels)
        return state._replace(removed=removed, order=order)


class Fact(NamedTuple):
    """Something that happened to `who`, for the recap and the odds to count.

    `Fact(kind="damage", who="orc", by="meg", amount=4)` changes no state. The hit
    points go in a `Changed`.

    Every game shares the kinds attack, hit, critical, damage, soak, armor, broken,
    down, death and spent. A correction notes a "missed turn" or an "extra turn", and
    "due" reminds the GM of the verb in `what`. A game may add kinds for its `figures`
    and `feats`.
    """

    kind: Annotated[str, Field(min_length=1, max_length=MAX_NAME)]
    who: str
    by: str = ""
    amount: Annotated[int, Field(ge=0, lt=2**40)] = 1
    what: Prose = ""  # a name, such as that of the armor that broke
    tag: Literal["fact"] = "fact"

    def apply(self, state: State) -> State:
        return state


Event = (
    Added
    | Removed
    | Edited
    | Changed
    | Ordered
    | RoundBegan
    | Reached
    | Delayed
    | Tended
    | Acted
    | RuleSet
    | RollingSet
    | Reserved
    | Freed
    | Fact
)

_BY_TAG = {
    kind._field_defaults["tag"]: TypeAdapter[Event](kind, config=Frozen.model_config)
    for kind in get_args(Event)
}
_FIELDS = TypeAdapter(dict[str, Any], config=Frozen.model_config)


def read_event(fields: dict[str, Any], read_sheet: object = None) -> Event:
    """Validates an event's fields. `read_sheet` builds a newcomer's stored sheet."""
    return _BY_TAG[fields["tag"]].validate_python(fields, context=read_sheet)


def event_data(event: Event, *, whole: bool = False) -> dict[str, Any]:
    """An event as plain data. Default values are left out, unless it is `whole`."""
    defaults = {} if whole else event._field_defaults
    fields = {
        name: value
        for name, value in event._asdict().items()
        if name not in defaults or value != defaults[name]
    }
    data = _FIELDS.dump_python(fields, mode="json", exclude_defaults=not whole)
    return {"tag": event.tag, **data}
