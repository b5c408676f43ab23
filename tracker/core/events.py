"""Events: the changes that a rule yields. Each has an `apply` that gives the next
state.

A game's rules need `Changed` and `Fact`, and the core yields the rest. Events are saved
as they are, so their tags and fields are part of the save format.
"""

from typing import Annotated, Any, Literal

from pydantic import Field

from tracker.core.limits import MAX_COMBATANTS, MAX_EVER_ADDED, MAX_NAME
from tracker.core.state import Combatant, Rolling, Side, State, without
from tracker.core.values import Frozen, Name, Prose


class Added(Frozen):
    tag: Literal["added"] = "added"
    combatant: Combatant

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


class Removed(Frozen):
    tag: Literal["removed"] = "removed"
    who: str

    def apply(self, state: State) -> State:
        if who := state.coming.get(self.who):
            # They keep `arrives`, which marks them as never having been there.
            return state._replace(
                coming=without(state.coming, self.who),
                removed={**state.removed, self.who: who},
                order=(*state.order, self.who),
            )
        combatants = dict(state.combatants)
        removed = {**state.removed, self.who: combatants.pop(self.who)}
        active = None if state.active == self.who else state.active
        return state._replace(combatants=combatants, removed=removed, active=active)


class Edited(Frozen):
    """New values for a combatant's own fields."""

    tag: Literal["edited"] = "edited"
    who: str
    fields: dict[str, Any]

    def apply(self, state: State) -> State:
        old = state.coming.get(self.who) or state.combatants[self.who]
        fixed = {"label": old.label, "sheet": old.sheet, "marker": old.marker}
        new = Combatant.model_validate(old.__dict__ | self.fields | fixed)
        return state.holding(new)


class Changed(Frozen):
    """New values for a sheet: `Changed(who="meg", fields={"hp": 5})`.

    The values are results and not differences, so replaying the event needs no rule.
    """

    tag: Literal["changed"] = "changed"
    who: str
    fields: dict[str, Any]

    def apply(self, state: State, *, checked: bool = True) -> State:
        old = state.coming.get(self.who) or state.combatants[self.who]
        if checked:
            sheet = old.sheet.model_validate(old.sheet.__dict__ | self.fields)
        else:
            sheet = old.sheet.but(**self.fields)
        return state.holding(old.but(sheet=sheet))


class Ordered(Frozen):
    tag: Literal["ordered"] = "ordered"
    order: tuple[str, ...]

    def apply(self, state: State) -> State:
        if sorted(self.order) != sorted(state.order):
            raise ValueError("the new order holds other combatants")
        return state._replace(order=self.order)


class RoundBegan(Frozen):
    tag: Literal["round"] = "round"
    round: Annotated[int, Field(ge=1)]

    def apply(self, state: State) -> State:
        return state._replace(
            round=self.round,
            active=None,
            reached=(),
            early=frozenset(),
            attacks={},
            tended=frozenset(),
        )


class Reached(Frozen):
    """The order has come to `who`, who takes the turn if `acts` or is passed over."""

    tag: Literal["reached"] = "reached"
    who: str
    acts: bool = False

    def apply(self, state: State) -> State:
        who = self.who
        active = state.combatants[who].label if self.acts else state.active
        reached = state.reached
        if who not in reached:
            reached += (state.anyone(who).label,)
        return state._replace(reached=reached, active=active)


class Delayed(Frozen):
    """`who` gives the turn up, and will be reached again later this round."""

    tag: Literal["delayed"] = "delayed"
    who: str

    def apply(self, state: State) -> State:
        reached = tuple(label for label in state.reached if label != self.who)
        return state._replace(reached=reached, active=None)


class Tended(Frozen):
    """Effects have hurt and mended `labels`, and will not again this round."""

    tag: Literal["tended"] = "tended"
    labels: tuple[str, ...]

    def apply(self, state: State) -> State:
        return state._replace(tended=state.tended.union(self.labels))


class Acted(Frozen):
    """An attack. One on the attacker's turn, or their group's, spends an action."""

    tag: Literal["acted"] = "acted"
    who: str
    target: str
    spends: bool = False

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


class RuleSet(Frozen):
    tag: Literal["rule"] = "rule"
    key: Name
    value: Name

    def apply(self, state: State) -> State:
        return state._replace(rules={**state.rules, self.key: self.value})


class RollingSet(Frozen):
    tag: Literal["rolling"] = "rolling"
    side: Side
    mode: Rolling

    def apply(self, state: State) -> State:
        return state._replace(rolls={**state.rolls, self.side: self.mode})


class Reserved(Frozen):
    """The labels of a voided `add`, which nobody else may take."""

    tag: Literal["reserved"] = "reserved"
    labels: tuple[str, ...]

    def apply(self, state: State) -> State:
        return state._replace(reserved=state.reserved | set(self.labels))


class Freed(Frozen):
    """Forgets removed combatants, so that an arriving party can have their labels."""

    tag: Literal["freed"] = "freed"
    labels: tuple[str, ...]

    def apply(self, state: State) -> State:
        removed = dict(state.removed)
        for label in self.labels:
            del removed[label]
        order = tuple(label for label in state.order if label not in self.labels)
        return state._replace(removed=removed, order=order)


class Fact(Frozen):
    """Something that happened to `who`, for the recap and the odds to count.

    `Fact(kind="damage", who="orc", by="meg", amount=4)` changes no state. The hit
    points go in a `Changed`.

    Every game shares the kinds attack, hit, critical, damage, soak, armor, broken,
    down, death and spent. A correction notes a "missed turn" or an "extra turn", and
    "due" reminds the GM of the verb in `what`. A game may add kinds for its `figures`
    and `feats`.
    """

    tag: Literal["fact"] = "fact"
    kind: Annotated[str, Field(min_length=1, max_length=MAX_NAME)]
    who: str
    by: str = ""
    amount: Annotated[int, Field(ge=0, lt=2**40)] = 1
    what: Prose = ""  # a name, such as that of the armor that broke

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
