"""What a rule sees while it runs: the fight as it stands, and the game's own rules."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from tracker.core.asks import Ask, Merge, Occurrence, Recall
from tracker.core.errors import Absent, Refusal
from tracker.core.events import Changed, Event
from tracker.core.house_rules import COMMON_HOUSE_RULES, HouseRule, rolls_are_open
from tracker.core.params import Args, Command, Param
from tracker.core.state import PARTY, Combatant, EffectValue, Sheet, State
from tracker.core.text import Sentence, Span
from tracker.core.views import Way

T = TypeVar("T")
S = TypeVar("S", bound=Sheet)

# A rule yields asks and is sent their answers. It yields events and sentences and is
# sent None. A sentence may come as a function that words it, which the odds and the
# simulator then never call.
Rule = Generator[
    Ask | Recall | Occurrence | Merge | Event | Sentence | Callable[[], Sentence],
    Any,
    T,
]


class TableRow(NamedTuple):
    """Some results of one of the GM's own tables."""

    low: int
    high: int
    text: str


Tables = Mapping[str, tuple[TableRow, ...]]
Preset = Mapping[str, EffectValue]  # an effect's keys, and perhaps `rounds`


@dataclass(slots=True)
class Scene(Generic[S]):
    """The driver updates `state` after every event that the rule yields."""

    system: Game[S]
    state: State
    tables: Tables = field(default_factory=dict)
    taken: frozenset[str] = frozenset()  # labels that later entries use
    presets: Mapping[str, Preset] = field(default_factory=dict)  # the GM's own
    player: str = ""  # whose seat gives the command: see `decisions.given_by_player`
    # The state after the entry of a number, for a blow that was rolled then.
    past: Callable[[int], State] | None = None

    def __getitem__(self, label: str) -> Combatant:
        try:
            return self.state.combatants[label]
        except KeyError:
            raise Absent(label) from None

    def sheet(self, label: str) -> S:
        # The second only raises. Calling it each time would slow the simulator.
        who = self.state.combatants.get(label) or self[label]
        if who.marker:
            raise is_a_marker(who)
        return who.sheet  # type: ignore[return-value]

    def rule(self, key: str) -> str:
        return self.system.house_rule(self.state, key)

    def name(self, label: str) -> Span:
        who = self.state.anyone(label)
        return Span(who.short_name, who.ink, label)

    def names(self, labels: list[str]) -> list[Span]:
        spans = [span for label in labels for span in (self.name(label), Span(", "))]
        return spans[:-1]

    def is_secret(self, *owners: str) -> bool:
        """Whether the players must not see numbers that belong to `owners`."""
        if rolls_are_open(self.state):
            return False
        return any(self.state.combatants[label].side != PARTY for label in owners)

    def secret(self, text: str, *owners: str, style: str = "") -> Span:
        """Numbers that belong to `owners`, for the players only if all are theirs."""
        return Span(text, style, gm=self.is_secret(*owners))

    def look_up(self, table: str, result: int) -> str:
        rows = self.tables.get(table.casefold(), ())
        return next((row.text for row in rows if row.low <= result <= row.high), "")

    def must_fight(self, label: str) -> None:
        self.sheet(label)

    def must_stand(self, label: str) -> None:
        if (status := self.sheet(label).status) != "ok":
            raise Refusal(f"{self[label].short_name} is {status} and cannot act")

    def must_reach(self, label: str) -> None:
        if (status := self.sheet(label).status) in ("dead", "out"):
            raise Refusal(f"{self[label].short_name} is already {status}")

    def aim(self, attacker: str, nth: int, target: str | None) -> Rule[str | None]:
        """Whom a blow of a volley strikes. A late blow keeps the target that it had."""
        yield from ()
        return target

    def without_markers(self) -> Scene[S]:
        """For a game's rule that goes through everyone's sheets."""
        if any(map(attrgetter("marker"), self.state.combatants.values())):
            return _WithoutMarkers(self)
        return self


def is_a_marker(who: Combatant) -> Refusal:
    return Refusal(f"{who.name} is a marker: it has no sheet, and does not fight")


class _WithoutMarkers(Scene[S]):
    """Follows another scene, in which the markers seem to have been removed."""

    def __init__(self, whole: Scene[S]) -> None:
        self.system = whole.system
        self.tables = whole.tables
        self.taken = whole.taken
        self.presets = whole.presets
        self.player = whole.player
        self.past = whole.past
        self._whole = whole
        self._followed: State | None = None

    @property
    def state(self) -> State:  # type: ignore[override]
        state = self._whole.state
        if state is not self._followed:
            everyone = state.combatants.items()
            markers = {label: who for label, who in everyone if who.marker}
            self._followed = state
            self._state = state.but(
                combatants={label: who for label, who in everyone if not who.marker},
                removed=state.removed | markers,
                active=None if state.active in markers else state.active,
            )
        return self._state


class Game(ABC, Generic[S]):
    """The part of a `RuleSystem` that decides what happens."""

    name: ClassVar[str]
    title: ClassVar[str]

    # Sheets

    sheet_type: type[S]
    fields: ClassVar[tuple[Param, ...]] = ()  # of `add` and `set`, the most used first
    field_answers: ClassVar[Mapping[str, str]] = {}
    per_copy: ClassVar[
        tuple[str, ...]
    ] = ()  # fields that a file may list for each copy

    def new_sheet(self, label: str, fields: Args) -> Rule[S]:
        """A sheet from the fields of `add` or of a TOML table."""
        yield from ()
        return self.sheet_type.model_validate(fields)

    def edit_sheet(self, scene: Scene[S], who: str, fields: Args) -> Rule[None]:
        yield Changed(who=who, fields=dict(fields))

    def form_values(self, sheet: S) -> dict[str, Any]:
        """The present value of each of `fields`."""
        return {param.name: getattr(sheet, param.name, None) for param in self.fields}

    # Turns

    initiative_answers: ClassVar[Mapping[str, str]] = {"init": "the initiative roll"}

    @abstractmethod
    def initiative(self, scene: Scene[S], labels: list[str]) -> Rule[int]:
        """One initiative for all of `labels`."""

    def loses_turn(self, scene: Scene[S], who: str) -> Rule[str]:
        """Why someone who is standing must be passed over for now, or nothing."""
        yield from ()
        return ""

    def round_ends(self, scene: Scene[S]) -> Rule[None]:
        yield from ()

    def round_begins(self, scene: Scene[S]) -> Rule[None]:
        yield from ()

    # Attacks, damage and healing

    attack_params: ClassVar[tuple[Param, ...]] = ()
    attack_answers: ClassVar[Mapping[str, str]] = {}
    # What an `Amount` with an offer spends. If it is "Luck", an unused answer whose key
    # is `luck` or ends in `_luck` makes the log say that none was spent.
    burnable: ClassVar[str] = "points"
    # Whether `attack` calls `resistance.scaled` itself, as it must to give a type.
    scales_damage: ClassVar[bool] = False
    # Whether the attack's `pick=` spreads its actions over the targets.
    picks_targets: ClassVar[bool] = False

    @abstractmethod
    def attack(
        self, scene: Scene[S], attacker: str, target: str, args: Args
    ) -> Rule[None]:
        """One attack. The odds and the recap count the `Fact`s that it yields."""

    def spends_action(self, scene: Scene[S], attacker: str, args: Args) -> bool:
        """Whether this attack costs an action, when made on the attacker's turn."""
        return True

    def ways_to_attack(self, sheet: S, weapons: list[Way]) -> list[Way]:
        """What Tab steps through while aiming. `weapons` leads with the usual one."""
        return weapons

    def why_no_attack(self, scene: Scene[S], attacker: str, args: Args) -> str:
        """Why this blow of a volley must be left out, such as `gun is empty`."""
        return ""

    def pick_target(
        self, scene: Scene[S], attacker: str, candidates: list[str], how: str
    ) -> Rule[str]:
        """With `picks_targets`, for other values of `pick=` than `in-turn`."""
        yield from ()
        return candidates[0]

    @abstractmethod
    def damage(self, scene: Scene[S], who: str, amount: int) -> Rule[None]: ...

    @abstractmethod
    def heal(self, scene: Scene[S], who: str, amount: int) -> Rule[None]: ...

    def test_blow(self, who: str, amount: int) -> Command | None:
        """A hit that has yet to meet the armor, if armor here soaks and wears."""
        return None

    def protection(self, state: State, sheet: S) -> tuple[str, Hashable]:
        """What wears down under `test_blow`: its name and its present value."""
        return "armor", None

    # Conditions and effects

    usual_conditions: ClassVar[tuple[str, ...]] = (
        "blinded",
        "entangled",
        "fleeing",
        "prone",
        "stunned",
    )
    effect_keys: ClassVar[tuple[Param, ...]] = ()  # that rules ask `modifiers` for
    presets: ClassVar[Mapping[str, Preset]] = {}

    # The simulator

    # The report's words for `simulated_turn`, and for what that leaves out.
    simulated: ClassVar[str] = "with the first weapon and default choices"
    unsimulated: ClassVar[str] = ""

    def simulated_turn(
        self, scene: Scene[S], who: str, pick_target: Callable[[], str]
    ) -> Iterator[Command]:
        """What `who` does with a turn. `pick_target` gives a standing enemy.

        Each command is played before the next is asked for, and must be legal. No
        more are asked for once `who` is down or the fight is over.
        """
        for _ in range(scene.state.actions_left(who)):
            yield Command("attack", {"attackers": [who], "targets": [pick_target()]})

    # Commands and house rules

    house_rules: ClassVar[Mapping[str, HouseRule]] = {}

    @cached_property
    def all_house_rules(self) -> dict[str, HouseRule]:
        """This game's, and then those of every game."""
        return {**self.house_rules, **COMMON_HOUSE_RULES, **self.house_rules}

    def house_rule(self, state: State, key: str) -> str:
        return self.all_house_rules[key].value(state.rules.get(key))

    @cached_property
    @abstractmethod
    def commands(self) -> Mapping[str, Any]:
        """The `CommandSpec` of each verb that makes an entry."""
