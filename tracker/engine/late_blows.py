"""Lands a blow that was rolled earlier, in a fight that has moved on since.

For example, an orc hits Meg, and play goes on while her player finds their Armor Die.
The roll is judged in the fight as it was: the attacker's weapon and effects, the turn,
the target's AC. The hit lands in the fight as it is: the target's armor and hit points
now. Games need no code for this. Their rule runs in a scene that shows one fight or the
other, and each event is carried over to the real fight.
"""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from itertools import chain
from typing import Any, NamedTuple

from pydantic import TypeAdapter
from pydantic_core import to_json

from tracker.core.asks import Answer, Roll
from tracker.core.commands import CommandSpec
from tracker.core.dice import parse_dice
from tracker.core.errors import Refusal
from tracker.core.events import Acted, Changed, Edited, Event, Fact
from tracker.core.scene import Rule, Scene, relayed
from tracker.core.state import Combatant, State
from tracker.core.text import Span, say
from tracker.core.values import Frozen
from tracker.engine.answer_book import AnswerBook, Pending
from tracker.engine.driver import rule_for

_LATE = "late"
Aim = tuple[str, str]  # an attacker and their target


class Late(NamedTuple):
    """When a command was rolled. Its entry stores this, for corrections to use."""

    after: int  # the number of the entry that then ended the log
    aims: Sequence[Aim] = ()  # of the blows that had been rolled, in order
    posted: bool = False  # a single blow left open: it is logged even if it is wasted

    def as_answer(self) -> Answer:
        return Answer(_LATE, to_json(self).decode(), source="recalled")


def can_land_late(spec: CommandSpec) -> bool:
    """Whether a command is aimed at someone, as an attack, a spell or a save is."""
    return spec.rule is not None and spec.param("targets") is not None


def aims_in(pending: Pending) -> list[Aim]:
    """The blows of a stopped command whose attack roll has been made."""
    facts = [event for event in pending.events if isinstance(event, Fact)]
    if facts and isinstance(pending.ask, Roll) and pending.ask.who == facts[-1].by:
        facts.pop()  # this blow's attack roll is the one being asked for
    return [(fact.by, fact.who) for fact in facts if _begins_blow(fact)]


def _begins_blow(fact: Fact) -> bool:
    """Whether a fact starts a blow. An off hand's attack is part of the last one."""
    return fact.kind in ("attack", "wasted") and not fact.what


def late_rule(book: AnswerBook) -> Rule[None] | None:
    """The rule for the book's command if that lands late, or else None."""
    past = book.scene.past
    for answer in book.sources.recorded:
        if past and (answer.key, answer.source) == (_LATE, "recalled"):
            late = TypeAdapter(Late).validate_json(answer.value)
            return _LateScene(book, past(late.after), late).play()
    return None


def _with(state: State, who: Combatant) -> State:
    return state._replace(combatants={**state.combatants, who.label: who})


class _LateScene(Scene[Any]):
    """The scene that a late command's rule sees.

    `_then` is the fight when the dice were rolled, and `_real` is the scene that the
    blow lands in.
    """

    def __init__(self, book: AnswerBook, then: State, late: Late) -> None:
        real = book.scene
        system = copy(real.system)
        system.damage = self._damage  # type: ignore[method-assign,assignment]
        super().__init__(system, then, real.tables, real.taken, real.presets)
        self.player = real.player
        self._book = book
        self._real = real
        named = real.system.commands[book.command.verb].named(book.command.args)
        self._targets = named.pop("targets", [])
        self._actors = list(chain(*named.values()))  # the attackers, or a caster
        self._then = _named_as_now(then, real.state)
        self._gone = {who: why for who in self._targets if (why := self._fate(who))}
        self._changed = {
            who
            for who in self._targets
            if then.combatants.get(who) != real.state.combatants.get(who)
        }
        # While the targets are as they were, the rule finds the same aims by itself.
        self._aims = late.aims if self._changed else ()
        self._is_posted = late.posted
        self._blows = Counter[str]()
        self._attacker = ""  # of the blow that is being struck
        self._look(at_present=not self._actors)

    def _fate(self, label: str) -> str:
        """How a target has left the fight since the roll, or nothing."""
        was = self._then.combatants.get(label)
        now = self._real.state.combatants.get(label)
        if was is None or was.beyond_reach:
            return ""
        if now is None:
            return "has left the fight"
        return f"is already {now.status}" if now.beyond_reach else ""

    def _look(self, *, at_present: bool) -> None:
        """Shows the rule the earlier fight, or else the present one.

        The attacker stays as they were at the roll for the whole blow.
        """
        self._at_present = at_present
        if not at_present:
            self.state = self._then
            return
        self.state = self._real.state
        for label in self._actors:
            is_removed = label not in self.state.combatants
            if label in self._then.combatants and (
                is_removed or label == self._attacker
            ):
                self.state = _with(self.state, self._then.combatants[label])

    # Running the rule

    def play(self) -> Rule[None]:
        command = self._book.command
        if self._gone and len(self._gone) == len(self._targets):
            label, why = next(iter(self._gone.items()))
            if not self._is_posted:
                raise Refusal(f"{self.name(label).text} {why}")
            yield from self._waste(self._actors[0], label)
            return
        # An attack needs its whole list, since blows go to the targets in turn.
        skipped = {} if command.verb == "attack" else self._gone
        if skipped:
            left = [label for label in self._targets if label not in skipped]
            command = command._replace(args=command.args | {"targets": left})
        try:
            yield from relayed(rule_for(self, command), self._relay)
        except Refusal:
            # A volley refuses if it struck nobody, but wasted blows are logged.
            facts = (each for each in self._book.events if isinstance(each, Fact))
            if {fact.kind for fact in facts} != {"wasted"}:
                raise
        for label, why in skipped.items():
            yield say("Left out: ", self.name(label), f" {why}.", gm=True, joins=True)
        if any(self._is_down(label) for label in self._blows or self._actors):
            yield say(Span("(rolled earlier)", "dim"), gm=True, joins=True)

    def _relay(self, step: Any) -> Rule[Any]:
        if isinstance(step, Event):
            return (yield from self._land(step))
        return (yield self._as_rolled(step) if isinstance(step, Roll) else step)

    def _is_down(self, label: str) -> bool:
        who = self._real.state.combatants.get(label)
        return who is None or who.status != "ok"

    def _as_rolled(self, roll: Roll) -> Roll:
        """Keeps the die that a target has rolled, even if their armor has changed."""
        die = self._book.recorded_die(roll) if roll.who in self._changed else ""
        if not die or die == roll.dice.name:
            return roll
        return replace(roll, dice=parse_dice(die))

    def aim(self, attacker: str, nth: int, target: str | None) -> Rule[str | None]:
        kept = [who for by, who in self._aims if by == attacker]
        made = self._blows[attacker]
        if made < len(kept) and kept[made] in self._targets:
            target = kept[made]
        if target is None:
            return None
        if self._is_down(attacker) and not (kept[made:] or self._rolled(attacker, nth)):
            if not made:
                yield say(self.name(attacker), " fell before attacking.", gm=True)
            return None
        if target in self._gone or self._then.combatants[target].beyond_reach:
            self._blows[attacker] += 1
            yield from self._waste(attacker, target)
            return None
        return target

    def _waste(self, attacker: str, target: str) -> Rule[None]:
        yield Fact(kind="wasted", who=target, by=attacker)
        yield say(self.name(attacker), "'s blow at ", self.name(target), " is wasted.")

    def _rolled(self, attacker: str, nth: int) -> bool:
        sources = self._book.sources
        return any(
            (answer.key, answer.nth) == ("hit", nth) and answer.who in ("", attacker)
            for answer in (*sources.given, *sources.recorded)
        )

    def _damage(self, _: Scene[Any], who: str, *args: Any, **named: Any) -> Rule[Any]:
        """Deals damage in the present fight, even a fumbler's damage to themselves."""
        if who not in self._real.state.combatants:
            return None
        attacker = self._attacker
        self._attacker = "" if who == attacker else attacker
        self._look(at_present=True)
        rule: Rule[Any] = self._real.system.damage(self, who, *args, **named)
        result = yield from rule
        self._attacker = attacker
        self._look(at_present=True)
        return result

    # Carrying events over

    def _land(self, event: Event) -> Rule[None]:
        at_present = self._at_present
        if isinstance(event, Changed | Edited):
            yield from self._land_change(event)
        elif isinstance(event, Acted):
            self._then = event.apply(self._then)
            now = self._real.state
            if event.who in now.combatants:
                same_round = now.round == self._then.round
                yield event._replace(spends=event.spends and same_round)
            # An attack's action follows its blow. A spell's comes before its effects.
            at_present = not self._attacker
            self._attacker = ""
        else:
            yield event
        if isinstance(event, Fact) and event.kind == "attack":
            self._attacker = event.by
            self._blows[event.by] += _begins_blow(event)
            at_present = False
        elif isinstance(event, Fact) and event.kind == "hit":
            at_present = True
        self._look(at_present=at_present)

    def _land_change(self, change: Changed | Edited) -> Rule[None]:
        """Changes both versions of a combatant, since later blows look at each."""
        label = change.who
        before = self[label]
        after = change.apply(self.state).combatants[label]
        if now := self._real.state.combatants.get(label):
            yield change if now == before else _carried_over(change, before, after, now)
        was = self._then.combatants.get(label)
        if was is None:
            return
        if was == before or after.status != before.status:
            self._then = _with(self._then, after)
        elif label not in self._targets or not _costs_health(before, after):
            earlier = _carried_over(change, before, after, was)
            self._then = earlier.apply(self._then)


def _costs_health(before: Combatant, after: Combatant) -> bool:
    """Whether a change is a wound or a healing.

    Those are not carried back, since a wound that the target survives now might fell
    their earlier self.
    """
    return before.sheet.health != after.sheet.health


def _named_as_now(then: State, now: State) -> State:
    """The earlier fight, but with today's names and secrets, which the log must use."""
    combatants = {}
    for label, was in then.combatants.items():
        who = now.anyone(label)
        combatants[label] = was.but(
            name=who.name, copy_of=who.copy_of, hidden=who.hidden
        )
    return then._replace(combatants=combatants, rules=now.rules)


# Carrying a change from one version of a combatant to another


def _carried_over(
    change: Changed | Edited, before: Combatant, after: Combatant, other: Combatant
) -> Changed | Edited:
    """`change` turned `before` into `after`. Returns the same change for `other`.

    For example, a shot took a gun from 3 rounds to 2. If `other` has reloaded to 6,
    the result leaves 5. If `other` has dropped the gun, it stays dropped.
    """
    versions: tuple[Frozen, ...] = (before, after, other)
    if isinstance(change, Changed):
        versions = (before.sheet, after.sheet, other.sheet)
    fields = {
        key: _merged(*(getattr(version, key) for version in versions))
        for key in change.fields
    }
    return change._replace(fields=fields)


def _merged(before: Any, after: Any, other: Any) -> Any:
    """Merges two changes to one value.

    If both changed a number, the amount that `after` spent is taken from `other`.
    """
    if other == before:
        return after
    if after == before:
        return other
    versions = (before, after, other)
    if all(type(each) is int for each in versions):
        return max(min(0, other), other - max(0, before - after))
    if all(isinstance(each, Frozen) for each in versions):
        fields = {
            key: _merged(getattr(before, key), getattr(after, key), value)
            for key, value in other
        }
        return other.but(**fields)
    if all(map(_is_named_items, versions)):
        return _merged_items(before, after, other)
    return other


def _is_named_items(value: Any) -> bool:
    return isinstance(value, tuple) and all(hasattr(item, "name") for item in value)


def _merged_items(*versions: tuple[Any, ...]) -> tuple[Any, ...]:
    """Weapons, armor and conditions are matched by name."""
    before, after, other = ({item.name: item for item in each} for each in versions)
    items = (
        _merged(before.get(name), after.get(name), other.get(name))
        for name in other | after
    )
    return tuple(item for item in items if item is not None)
