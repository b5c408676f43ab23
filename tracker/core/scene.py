"""`Game`, the rules that a game writes, and `Scene`, the fight as a rule sees it.

A rule is a generator. It reads the scene, yields asks for the rolls and choices that it
needs, and yields events and sentences for what happens:

    def stomp(scene, args):
        who = args["who"]
        scene.must_stand(who)
        face = yield Roll("stomp", who, die(6), "a stomp")
        yield Changed(who=who, fields={"noise": face})
        yield say(scene.name(who), " stomps", scene.secret(f": {face}", who), ".")

The engine runs a rule again from the top after each answer, and again in a correction.
So a rule must use no clock, random source or I/O. To refuse a command, raise `Refusal`:
whatever the rule has yielded is thrown away.

Rules refer to combatants by label, such as `meg` or `o2`.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Generic, NamedTuple, Protocol, TypeVar

from tracker.core.asks import Need, Recall, Remember
from tracker.core.errors import Absent, Refusal
from tracker.core.events import Changed, Event, Fact
from tracker.core.house_rules import COMMON_HOUSE_RULES, HouseRule, rolls_are_open
from tracker.core.params import Args, Command, Param
from tracker.core.state import PARTY, Combatant, EffectValue, Sheet, State
from tracker.core.text import Sentence, Span
from tracker.core.views import Way

T = TypeVar("T")
S = TypeVar("S", bound=Sheet)

# `Rule[int]` is a rule that returns an int. Yielding an ask gives back its answer, and
# yielding an event or a sentence gives back None. A rule may yield `lambda: say(...)`
# for a sentence, to save time: the odds and the simulator never call the function.
Rule = Generator[Need | Event | Sentence | Callable[[], Sentence], Any, T]


def relayed(rule: Rule[T], relay: Callable[[Any], Rule[Any]]) -> Rule[T]:
    """Runs `rule`, but hands each step that it yields to `relay`.

    `relay` yields the step, or something else in its place, and returns the reply.
    """
    reply = None
    while True:
        try:
            step = rule.send(reply)
        except StopIteration as stop:
            result: T = stop.value
            return result
        reply = yield from relay(step)


class TableRow(NamedTuple):
    """One row of a roll table that the GM wrote: the text for `low` to `high`."""

    low: int
    high: int
    text: str


Tables = Mapping[str, tuple[TableRow, ...]]  # roll tables, by name in lower case
Preset = Mapping[str, EffectValue]  # a named effect: {"ac": -2, "rounds": 1}


class PickTarget(Protocol):
    def __call__(self, *besides: str) -> str:
        """A standing enemy in a simulated fight, or "" if all are among `besides`."""


@dataclass(slots=True)
class Scene(Generic[S]):
    """The fight, its game and the GM's own material, for a rule to read.

    `state` is always current: the engine replaces it after each event that the rule
    yields. Sheets are frozen, so read a sheet again after changing it.
    """

    system: Game[S]
    state: State
    tables: Tables = field(default_factory=dict)  # read them with `look_up`
    # In a correction, the labels that later entries use, which no newcomer may take.
    taken: frozenset[str] = frozenset()
    presets: Mapping[str, Preset] = field(default_factory=dict)  # the GM's own
    # The player who gives the command, or "" for the GM. A correction runs a player's
    # command as the GM's, so base outcomes on `given_by_player` instead.
    player: str = ""
    # Gives the state after an entry, by its number. The engine uses it for late blows.
    past: Callable[[int], State] | None = None

    def __getitem__(self, label: str) -> Combatant:
        """A `Combatant` by label: `scene["meg"].side`. Refuses one who is absent."""
        try:
            return self.state.combatants[label]
        except KeyError:
            if who := self.state.coming.get(label):
                raise yet_to_arrive(who) from None
            raise Absent(label) from None

    def sheet(self, label: str) -> S:
        """The game's own numbers for a combatant. Refuses a marker, which has none."""
        who = self[label]
        if who.marker:
            raise is_a_marker(who)
        return who.sheet  # type: ignore[return-value]

    def rule(self, key: str) -> str:
        """The value of a house rule: `scene.rule("rolls")` is "secret" or "open"."""
        return self.system.house_rule(self.state, key)

    def name(self, label: str) -> Span:
        """A combatant's name, for a sentence.

        Always name combatants this way. The span carries the label, which lets the
        players' filter keep a hidden combatant out of their log.
        """
        who = self.state.anyone(label)
        return Span(who.short_name, who.ink, label)

    def names(self, labels: list[str]) -> list[Span]:
        """Names with commas between: `say(*scene.names(labels), " flee.")`."""
        spans = [span for label in labels for span in (self.name(label), Span(", "))]
        return spans[:-1]

    def is_secret(self, *owners: str) -> bool:
        """Whether numbers that belong to `owners` are kept from the players.

        They are secret if any owner is outside the party, unless the GM has set `rule
        rolls=open`.
        """
        if rolls_are_open(self.state):
            return False
        return any(self.state.combatants[label].side != PARTY for label in owners)

    def secret(self, text: str, *owners: str, style: str = "") -> Span:
        """Part of a sentence that gives numbers of `owners`, such as `: 9→5 hp`.

        The players see the part only if `is_secret` is false, so the sentence must read
        well without it.
        """
        return Span(text, style, gm=self.is_secret(*owners))

    def look_up(self, table: str, result: int) -> str:
        """The text for `result` in a roll table of the GM's, or "" if it has none."""
        rows = self.tables.get(table.casefold(), ())
        return next((row.text for row in rows if row.low <= result <= row.high), "")

    def given_by_player(self) -> Rule[bool]:
        """Whether a player gave the command. A correction gets the same answer."""
        if self.player or (yield Recall("by_player", bool)):
            yield Remember("by_player", True)
            return True
        return False

    def must_fight(self, label: str) -> None:
        """Refuses a marker, or a label that is not in the fight."""
        self.sheet(label)

    def must_stand(self, label: str) -> None:
        """Refuses a combatant who is down. Call it for whoever acts."""
        if (status := self.sheet(label).status) != "ok":
            raise Refusal(f"{self[label].short_name} is {status} and cannot act")

    def must_reach(self, label: str) -> None:
        """Refuses a combatant who is dead or out. Call it for a target."""
        if (sheet := self.sheet(label)).beyond_reach:
            raise Refusal(f"{self[label].short_name} is already {sheet.status}")

    def aim(self, attacker: str, nth: int, target: str | None) -> Rule[str | None]:
        """The target of the attacker's `nth` blow in a volley: usually `target`.

        The engine overrides this, so that a blow that is answered late keeps the target
        that it was rolled against.
        """
        yield from ()
        return target

    def without_markers(self) -> Scene[S]:
        """This scene with its markers left out, for a rule that reads every sheet."""
        if any(who.marker for who in self.state.combatants.values()):
            return _View(self, _without_markers)
        return self

    def with_reinforcements(self) -> Scene[S]:
        """This scene as if everyone had arrived, for a rule that edits a sheet."""
        return _View(self, State.with_reinforcements) if self.state.coming else self

    @property
    def whole(self) -> Scene[S]:
        """The scene behind a view such as `with_reinforcements`, or this one."""
        return self


def is_a_marker(who: Combatant) -> Refusal:
    """The refusal for using a marker where a sheet is needed."""
    return Refusal(f"{who.name} is a marker: it has no sheet, and does not fight")


def yet_to_arrive(who: Combatant) -> Refusal:
    return Refusal(f"{who.short_name} does not arrive until round {who.arrives}")


def _without_markers(state: State) -> State:
    everyone = state.combatants.items()
    markers = {label: who for label, who in everyone if who.marker}
    return state._replace(
        combatants={label: who for label, who in everyone if not who.marker},
        removed=state.removed | markers,
        active=None if state.active in markers else state.active,
    )


class _View(Scene[S]):
    """A live view of another scene, whose state is seen through `seen_as`."""

    def __init__(self, whole: Scene[S], seen_as: Callable[[State], State]) -> None:
        self._seen_as = seen_as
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
            self._followed = state
            self._state = self._seen_as(state)
        return self._state

    @property
    def whole(self) -> Scene[S]:
        return self._whole.whole


class Game(ABC, Generic[S]):
    """The members of a `RuleSystem` that decide what happens in a fight.

    Subclass `RuleSystem`, not this class. A method that returns a `Rule` must be a
    generator or return one. If it has nothing to yield, write `yield from ()`.
    """

    name: ClassVar[str]  # as in `--system snowballs`; saves store it, so keep it
    title: ClassVar[str]  # as people read it: "Snowballs"

    # Sheets

    sheet_type: type[S]  # the game's subclass of `Sheet`
    # The sheet's fields as `add` and `set` take them, with the most used first.
    fields: ClassVar[tuple[Param, ...]] = ()
    # What `new_sheet` and `edit_sheet` may ask for: {"hp": "hit points, if dice"}.
    field_answers: ClassVar[Mapping[str, str]] = {}
    # Fields for which a file may list one value for each copy: `hp = [4, 7, 5]`.
    per_copy: ClassVar[tuple[str, ...]] = ()

    def new_sheet(self, label: str, fields: Args) -> Rule[S]:
        """Makes a newcomer's sheet from the fields of `add` or of an imported file.

        The default validates them as they are. Override it to roll or derive fields.
        """
        yield from ()
        return self.sheet_type.model_validate(fields)

    def edit_sheet(self, scene: Scene[S], who: str, fields: Args) -> Rule[None]:
        """Carries out `set`. Override it if a change to one field affects another."""
        yield Changed(who=who, fields=dict(fields))

    def stand_in(self, sheet: S) -> S:
        """A sheet to put in place of a foe's secret one, made from a player's `sheet`.

        A seat's command is tried against it first, and may answer ahead only what that
        trial asks. So an attack on it must be able to ask for every roll.
        """
        return sheet

    def form_values(self, sheet: S) -> dict[str, Any]:
        """The current value of each of `fields`, for `set`."""
        return {param.name: getattr(sheet, param.name, None) for param in self.fields}

    # Turns

    # The key of each roll or choice that `initiative` may ask for, with its meaning.
    initiative_answers: ClassVar[Mapping[str, str]] = {"init": "the initiative roll"}

    @abstractmethod
    def initiative(self, scene: Scene[S], labels: list[str]) -> Rule[int]:
        """Rolls and returns one initiative. The highest acts first.

        `labels` is one combatant, or the members of a group, who share the result.
        """

    def initiative_by_side(self, state: State) -> bool:
        """Whether a whole side shares one initiative, as a group always does."""
        return False

    def loses_turn(self, scene: Scene[S], who: str) -> Rule[str]:
        """Why `who` is passed over this turn, such as "surprised", or "".

        The engine calls it when the turn reaches a combatant who could otherwise act.
        """
        yield from ()
        return ""

    # The key of each roll that `turn_begins` may ask for, with its meaning.
    turn_answers: ClassVar[Mapping[str, str]] = {}

    def turn_begins(self, scene: Scene[S], who: str) -> Rule[None]:
        """Runs as the turn comes to `who`, who stands or else `clings_to_life`."""
        yield from ()

    def round_ends(self, scene: Scene[S]) -> Rule[None]:
        """Runs after the last turn of each round. The scene has no markers."""
        yield from ()

    def round_begins(self, scene: Scene[S]) -> Rule[None]:
        """Runs before the first turn of each round. The scene has no markers."""
        yield from ()

    # Attacks, damage and healing

    # The arguments of `attack` besides the attackers, the targets and `with=`.
    attack_params: ClassVar[tuple[Param, ...]] = ()
    # The key of each roll or choice that `attack` may ask for: {"hit": "the d20"}.
    attack_answers: ClassVar[Mapping[str, str]] = {}
    # The name of the points that `burn` spends to turn a roll, such as "Luck". If an
    # answer called `luck` or `..._luck` then goes unused, the log says none was spent.
    # A game that has none sets "", and then has no `burn`.
    burnable: ClassVar[str] = "points"
    # The arguments of `damage` besides the amount, `half`, `double` and `type=`.
    damage_params: ClassVar[tuple[Param, ...]] = ()
    # The key of each roll that `damage` may ask for, whichever command deals it.
    damage_answers: ClassVar[Mapping[str, str]] = {}
    # By default, `self.damage` within `attack` is scaled by the target's `takes=`. Set
    # this if `attack` calls `resistance.scaled` itself, as it must for typed damage.
    scales_damage: ClassVar[bool] = False

    @abstractmethod
    def attack(
        self, scene: Scene[S], attacker: str, target: str, args: Args
    ) -> Rule[None]:
        """Makes one blow. `args` holds `with`, if given, and any `attack_params`.

        The caller has checked both parties, and spends the action afterwards. It also
        splits an attack by or on several into single blows. Yield a `Fact` for a `hit`,
        for `damage` and for anyone `down`: the odds and the recap count those.
        """

    def spends_action(self, scene: Scene[S], attacker: str, args: Args) -> bool:
        """Whether this attack costs an action. An attack out of turn never does."""
        return True

    def ways_to_attack(self, sheet: S, weapons: list[Way]) -> list[Way]:
        """The choices that Tab steps through while the GM aims an attack.

        `weapons` has one for each weapon, with the usual one first. Add any others,
        such as a backstab.
        """
        return weapons

    def why_no_attack(self, scene: Scene[S], attacker: str, args: Args) -> str:
        """Why a blow of a volley is left out, such as "gun is empty", or "" to make it.

        Without a reason here, one attacker's refusal would stop the whole group.
        """
        return ""

    def pick_target(
        self, scene: Scene[S], attacker: str, candidates: list[str], how: str
    ) -> Rule[str]:
        """Chooses the target of one action, for an attack with `pick=`.

        `how` is the value of `pick=`, such as "random". The caller handles `in-turn`.
        """
        yield from ()
        return candidates[0]

    @abstractmethod
    def damage(self, scene: Scene[S], who: str, amount: int) -> Rule[None]:
        """Takes `amount` off the health of `who`, and says so in the log.

        Armor and resistances have been applied already. The `damage` command and
        effects that `hurt` both come here. Yield a `Fact` for the `damage`, and another
        if it puts `who` `down`.
        """

    @abstractmethod
    def heal(self, scene: Scene[S], who: str, amount: int) -> Rule[None]:
        """Gives `who` back up to `amount` of health, and says so in the log."""

    def recover_on_rest(self, scene: Scene[S], who: str) -> Rule[None]:
        """Gives back what the common `rest` restores in this game, such as health.

        Powers and counters come back without it. `who` is neither dying nor dead.
        """
        yield from ()

    def test_blow(self, who: str, amount: int) -> Command | None:
        """A command that hits `who` for `amount` before armor, or None.

        Override it if armor soaks damage and wears out. The odds play the command, and
        watch `protection`, to work out how long the armor will last.
        """
        return None

    def protection(self, state: State, sheet: S) -> tuple[str, Hashable]:
        """The name and value of what `test_blow` wears down: "Armor Die" and d6."""
        return "armor", None

    # Gear

    def gear_numbers(self, state: State, sheet: S) -> dict[str, str]:
        """The numbers that follow from what is in use: `{"AC": "12", "Armor": "d4"}`.

        Every choice of what to lose, wear or give shows which of them would change.
        """
        return {}

    def gear_changed(self, scene: Scene[S], who: str) -> Rule[None]:
        """Runs after `who` has put something on or off. It may warn, or refuse."""
        yield from ()

    # Conditions and effects

    # The labels that `condition` suggests. Any other text is allowed too.
    usual_conditions: ClassVar[tuple[str, ...]] = (
        "blinded",
        "entangled",
        "fleeing",
        "prone",
        "stunned",
    )
    # The numbers that an effect may carry, besides `hurt` and the other common keys.
    # A key does nothing until a rule adds it in, with `modifiers.terms(who, key)`.
    effect_keys: ClassVar[tuple[Param, ...]] = ()
    # Effects that are given by name: {"ducking": {"against": -2, "rounds": 1}}.
    presets: ClassVar[Mapping[str, Preset]] = {}

    def presets_in(self, state: State) -> Mapping[str, Preset]:
        """The presets for this fight. Override it if a house rule changes them."""
        return self.presets

    # The simulator

    # The report's words for how `simulated_turn` fights, and for what it leaves out.
    simulated: ClassVar[str] = "with the first weapon and default choices"
    unsimulated: ClassVar[str] = ""

    def simulated_turn(
        self, scene: Scene[S], who: str, pick_target: PickTarget
    ) -> Iterator[Command]:
        """Yields the commands that `who` gives in one turn of a simulated fight.

        The default attacks once for each action. `pick_target()` gives a standing
        enemy. Each command must be legal, and is played before the next is asked for.
        The turn ends early if `who` goes down or the fight is over.
        """
        for _ in range(scene.state.actions_left(who)):
            yield Command("attack", {"attackers": [who], "targets": [pick_target()]})

    def simulated_response(
        self, scene: Scene[S], facts: Sequence[Fact]
    ) -> Iterator[Command]:
        """Yields what the GM does after a simulated command, such as check morale.

        `facts` are that command's facts of the kinds `down` and `due`.
        """
        yield from ()

    # Commands and house rules

    # The game's options, by the key that `rule` takes. Read one with `scene.rule`.
    house_rules: ClassVar[Mapping[str, HouseRule]] = {}

    @cached_property
    def all_house_rules(self) -> dict[str, HouseRule]:
        """The game's house rules, and the common ones that it does not replace."""
        return {**self.house_rules, **COMMON_HOUSE_RULES, **self.house_rules}

    def house_rule(self, state: State, key: str) -> str:
        """The value of a house rule. Use it where there is a state but no scene."""
        return self.all_house_rules[key].value(state.rules.get(key))

    @cached_property
    @abstractmethod
    def commands(self) -> Mapping[str, Any]:
        """The `CommandSpec` of each verb that makes an entry."""
