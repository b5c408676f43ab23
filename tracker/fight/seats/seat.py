"""`Seat`: one player's view of the fight, and the commands that they have.

A seat stands between two sets of labels. The log has the GM's, and all that a player
types or reads has the players' (see `players/sightings.py`).
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tracker.core.asks import LENDER, Amount, Answer, Ask, Choose, Roll
from tracker.core.combat import on_turn
from tracker.core.commands import Args, Command, CommandSpec
from tracker.core.effects import presets_of
from tracker.core.errors import BadFile, Damaged, Refusal
from tracker.core.house_rules import rolls_are_open
from tracker.core.modifiers import Term
from tracker.core.scene import Preset, Scene
from tracker.core.state import Combatant, State
from tracker.core.text import Line, Span, line, paragraphs
from tracker.engine.answer_book import Pending, Sources, always_ask
from tracker.engine.answers import resolve
from tracker.engine.claims import plays
from tracker.engine.entry import Entry
from tracker.engine.offers import is_loan, open_to_points, own_offers
from tracker.fight.drafts import THE_GM
from tracker.fight.players.filter import PlayerFilter
from tracker.fight.players.log import heard_between
from tracker.fight.reply import Question, Reply, question_at
from tracker.language.completion import Completion, complete
from tracker.language.parser import spec_of

if TYPE_CHECKING:
    from tracker.fight.fight import Fight


WAITING_FOR_THE_GM = f"waiting for {THE_GM}"
UNUSABLE_FILE = "a file of this fight cannot be used: tell the GM"
_ABOUT_A_FILE = (BadFile, Damaged, OSError)


def acts_for_someone(spec: CommandSpec) -> bool:
    return spec.seat == "turn" or any(param.seat == "own" for param in spec.params)


def named(spec: CommandSpec, args: Args, *, own: bool = False) -> list[str]:
    """The labels in a command's arguments. With `own`, only those that it acts for."""
    return [
        label
        for param in spec.params
        if param.seat == "own" or not own
        for label in spec.named(args).get(param.name, ())
    ]


def _as_for_a_seat(spec: CommandSpec) -> CommandSpec:
    params = tuple(param for param in spec.params if param.seat != "never")
    # The GM's example may show what a seat is refused.
    example = "" if spec.seat_help else spec.example
    return replace(
        spec, params=params, help=spec.seat_help or spec.help, example=example
    )


class Relabelling:
    """Translates labels one way, such as `{"m1": "m3"}`. An unknown one becomes ""."""

    def __init__(self, labels: Mapping[str, str]) -> None:
        self._labels = labels

    def label(self, label: str) -> str:
        return self._labels.get(label, "")

    def labels(self, labels: Iterable[str]) -> list[str]:
        return [self._labels[label] for label in labels if label in self._labels]

    def command(self, spec: CommandSpec, command: Command) -> Command:
        args = dict(command.args)
        for name in args.keys() & {param.name for param in spec.params if param.names}:
            named = args[name]
            is_many = isinstance(named, list)
            args[name] = self.labels(named) if is_many else self.label(named)
        return Command(command.verb, args)

    def answer(self, answer: Answer) -> Answer:
        """Translates who answers, and the lender that a loan names as its value."""
        value = answer.value
        if is_loan(answer):
            value = self._labels.get(value, value)
        return answer._replace(who=self.label(answer.who), value=value)

    def answers(self, answers: Iterable[Answer]) -> list[Answer]:
        return [self.answer(answer) for answer in answers]

    def ask(self, ask: Ask) -> Ask:
        ask = replace(ask, who=self.label(ask.who))
        if isinstance(ask, Roll):
            return replace(ask, shared_with=tuple(self.labels(ask.shared_with)))
        if isinstance(ask, Choose) and ask.key.endswith(LENDER):
            return replace(
                ask,
                options=self._keys(ask.options),
                barred=self._keys(ask.barred),
                default=self.label(ask.default),
                offers=tuple(self.labels(ask.offers)),
            )
        return ask

    def _keys(self, words: Mapping[str, str]) -> dict[str, str]:
        return {self._labels[x]: words[x] for x in words if x in self._labels}


class Seat:
    """One player at the fight as it stands now. Make a new seat when it changes.

    `own`, `up` and `state` have the players' labels. `own_in_log` has the GM's.
    """

    def __init__(self, fight: Fight, player: str) -> None:
        self.fight = fight
        self.player = player
        self._head = fight.head
        self.filter = PlayerFilter(fight.system, fight.timeline, player=player)
        gms_labels = self.filter.gms_labels
        self.to_gm = Relabelling(gms_labels)
        self.to_player = Relabelling({gms: x for x, gms in gms_labels.items()})
        everyone = fight.state.in_order()
        self.own_in_log = [who.label for who in everyone if plays(player, who)]
        self.own = self.to_player.labels(self.own_in_log)

    @property
    def is_current(self) -> bool:
        fight = self.fight
        return self.filter.timeline is fight.timeline and self._head == fight.head

    @cached_property
    def state(self) -> State:
        """The fight with all that is secret from this player removed."""
        return self.filter.veiled(self.filter.state)

    @cached_property
    def commands(self) -> dict[str, CommandSpec]:
        """The commands of a seat, with only the arguments that it may give."""
        specs = self.fight.commands.values()
        return {x.verb: _as_for_a_seat(x) for x in specs if x.seat != "never"}

    @cached_property
    def up(self) -> list[str]:
        """The labels of the player's combatants who may act now."""
        state = self.fight.state
        return self.to_player.labels(x for x in self.own_in_log if on_turn(state, x))

    @cached_property
    def grouped(self) -> State:
        """`state` with the groups that players know: the party's, and kinds of foe."""
        everyone = self.fight.state.combatants
        grouped = {}
        for label, who in self.state.combatants.items():
            is_open = self.filter.is_open(who)
            group = everyone[self.to_gm.label(label)].group if is_open else who.copy_of
            grouped[label] = who.but(group=group) if group else who
        return self.state._replace(combatants=grouped)

    @property
    def may_pass(self) -> bool:
        """Whether this player may end the turn: the active combatant is theirs."""
        return self.fight.state.active in self.own_in_log

    @property
    def presets(self) -> dict[str, Preset]:
        """The effects that a player may take on."""
        presets = presets_of(self.fight.scene())
        return {name: keys for name, keys in presets.items() if not keys.get("hidden")}

    def spec_of(self, request: str | Command) -> CommandSpec:
        """The spec of a request's verb. Refuses a verb that this seat may not use."""
        specs = self.fight.commands
        try:
            spec = spec_of(request, specs)
        except Refusal:
            spec = spec_of(request, self.commands)  # suggests only what a seat has
        if spec.seat == "never":
            raise Refusal(f"only the GM may use {spec.verb}: help lists your commands")
        if acts_for_someone(spec) and not self.own:
            raise Refusal(f"{self.player} has no combatant in this fight: ask the GM")
        return specs[spec.verb]

    def without_secrets(self, state: State, kept: Sequence[str] = ()) -> Scene[Any]:
        """A scene with no secrets, in which a rule can still run.

        Each foe gets the game's `stand_in` in place of a sheet. Foes who are down are
        removed, unless they are `kept`.
        """
        visible = self.filter.visible(state)
        seen = self.filter.veiled(visible)
        models = [who for who in seen.in_order() if self.filter.is_open(who)]
        models.sort(key=lambda who: who.status != "ok")
        present = {}
        removed = dict(seen.removed)
        for label, who in seen.combatants.items():
            if self.filter.is_open(who) or who.marker:
                present[label] = who
            elif models and (who.status == "ok" or label in (*kept, seen.active)):
                sheet = self.fight.system.stand_in(models[0].sheet)
                counters = models[0].counters  # a save may be rolled under one
                present[label] = who.but(sheet=sheet, counters=counters, initiative=0)
            else:
                removed[label] = who
        # The player's combatants keep their group, so that they still share a turn.
        for label in present.keys() & set(self.own):
            group = state.combatants[self.to_gm.label(label)].group
            present[label] = present[label].but(group=group)
        state = seen._replace(combatants=present, removed=removed)
        return replace(self.fight.scene(), state=state, player=self.player)

    def complete(self, text: str) -> Completion:
        """Completes a line, without looking up any option on a secret sheet."""
        specs = {
            verb: spec
            for verb, spec in self.commands.items()
            if self.own or not acts_for_someone(spec)
        }
        state = self.state
        if self.own:
            state = self.without_secrets(self.fight.state, state.order).state
        return complete(text, specs, state)

    def scene_before(self, position: int) -> Scene[Any]:
        """The whole scene in which an entry was played, secrets and all."""
        before = self.fight.timeline.state(position - 1)
        return replace(self.fight.scene(), state=before)

    def chances(self, position: int) -> list[Answer]:
        """The player's rolls in an entry on which `burn` can spend.

        Under open rolls each has the points needed as its value. Under secret rolls
        each has no value, and is listed even if all the player's points would be too
        few.
        """
        entry = self.fight.timeline.entry(position)
        if rolls_are_open(self.fight.state):
            chances = own_offers(entry)
        elif any(answer.who in self.own_in_log for answer in entry.answers):
            chances = open_to_points(self.scene_before(position), entry)
        else:
            return []
        return [chance for chance in chances if chance.who in self.own_in_log]

    # A reply, as the player hears it

    def _rows_of(self, entry: Entry) -> list[Line]:
        position = self.fight.timeline.position_of(entry.number)
        heard = heard_between(self.filter, position, position)
        return [row for each in heard for row in paragraphs(each.sentences)]

    def reply(self, whole: Reply) -> Reply:
        """The reply to a command that has been written, as this player may hear it."""
        timeline = self.fight.timeline
        if whole.revisions:
            revised = [whole.revisions[0], *whole.differing]
            entries = [each.new for each in revised if each.differs]
        else:
            entries = [timeline.entry(timeline.position_of(whole.entry or 0))]
        rows = [row for entry in entries for row in self._rows_of(entry)]
        if entries:
            rows += self._burn_advice(entries[0])
        return Reply(rows or [line("Done.")], state=self.state, verb=whole.verb)

    def _burn_advice(self, entry: Entry) -> list[Line]:
        chances = self.chances(self.fight.timeline.position_of(entry.number))
        if not chances:
            return []
        unit = self.fight.system.burnable
        words = f"burn N spends {unit} on that roll, whether or not it is enough."
        if points := chances[-1].value:
            words = f"{points} {unit} could better that roll: burn spends it."
        return [line(Span(words, "offer"))]


# A question, as the player sees it


def _is_hidden(term: int | Term) -> bool:
    return isinstance(term, Term) and term.hidden


def _may_know_goal(seat: Seat, question: Question) -> bool:
    """Whether the number to beat may be shown. It may come from a foe's sheet."""
    spec = seat.fight.system.commands[question.command.verb]
    others = named(spec, question.command.args)
    if question.target:
        others = [question.target]
    state = question.state
    return rolls_are_open(state) or all(
        seat.filter.is_open(state.anyone(label)) for label in others
    )


def _has_hidden_effect(who: Combatant) -> bool:
    return any(held.hidden and held.numbers for held in who.conditions)


def _without_hidden_effects(seat: Seat, pending: Pending) -> Ask | None:
    """The pending ask as it would be if nobody had a hidden effect, if it would come.

    A hidden effect may be part of a goal. Leaving the goal out would give it away too.
    """
    scene = seat.fight.scene()
    everyone = scene.state.combatants
    bare = {
        label: who.but(conditions=tuple(x for x in who.conditions if not x.hidden))
        for label, who in everyone.items()
        if _has_hidden_effect(who)
    }
    if not bare:
        return pending.ask
    scene.state = scene.state._replace(combatants=everyone | bare)
    sources = Sources(recorded=pending.answered, policy=always_ask)
    try:
        resolve(scene, pending.command, sources)
    except Pending as other:
        if other.blank.address == pending.blank.address:
            return other.ask
    except Refusal:
        pass
    return None


def _plain_ask(seat: Seat, question: Question, pending: Pending) -> Ask:
    """The question's ask without hidden terms or a secret goal."""
    ask = question.ask
    bare = _without_hidden_effects(seat, pending)
    if isinstance(ask, Amount) and ask.what_in_secret:
        is_told = rolls_are_open(question.state) and bare == ask
        ask = ask if is_told else ask.blind
    if isinstance(ask, Roll):
        ask = replace(
            ask,
            terms=tuple(term for term in ask.terms if not _is_hidden(term)),
            extras=tuple(param for param in ask.extras if param.seat != "never"),
            shared_with=tuple(
                label for label in ask.shared_with if label in seat.own_in_log
            ),
        )
        goal = bare.goal if isinstance(bare, Roll) else ""
        ask = replace(ask, goal=goal if _may_know_goal(seat, question) else "")
    return seat.to_player.ask(ask)


def players_question(seat: Seat, pending: Pending, *, by_player: bool) -> Question:
    """A stopped command as the player who must answer may see it.

    Its arguments are included only if a player gave the command.
    """
    relabel = seat.to_player
    command = Command(pending.command.verb, {})
    if by_player:
        spec = seat.fight.system.commands[command.verb]
        command = relabel.command(spec, pending.command)
    whole = question_at(pending)
    state = seat.filter.veiled(seat.filter.visible(pending.state))
    seen = state.combatants
    asked = (each for each in whole.answered if each.address not in pending.automatic)
    answered = [
        answer
        for answer in relabel.answers(asked)
        if answer.who in seen and seat.filter.is_open(seen[answer.who])
    ]
    attacker, target = relabel.label(whole.attacker), relabel.label(whole.target)
    attacker_is_seen = attacker in seen and (not whole.target or target in seen)
    attacker_is_own = attacker in seat.own
    return Question(
        ask=_plain_ask(seat, whole, pending),
        blank=relabel.answer(whole.blank),
        command=command,
        state=state,
        said=tuple(paragraphs(seat.filter.told(pending.sentences))),
        answered=tuple(answered),
        attacker=attacker if attacker_is_seen else relabel.label(whole.ask.who),
        target=target if attacker_is_seen else "",
        is_volley=whole.is_volley and attacker_is_seen,
        blows_before=whole.blows_before if attacker_is_own else 0,
        weapon=whole.weapon if attacker_is_own else "",
    )


# Errors about files would show where the GM keeps them, and what is in them


def for_a_player(refusal: Refusal) -> str:
    """The message of a refusal, or a plain notice if it is about a file."""
    return UNUSABLE_FILE if isinstance(refusal, _ABOUT_A_FILE) else str(refusal)


@contextmanager
def naming_no_file() -> Iterator[None]:
    """Replaces any error about a file with a refusal that does not name it."""
    try:
        yield
    except BrokenPipeError:
        raise  # the player has gone
    except _ABOUT_A_FILE:
        raise Refusal(UNUSABLE_FILE) from None
