"""A player's seat: what it sees of a fight, and the commands that it gives."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from tracker.core.asks import Amount, Answer, Ask, Roll
from tracker.core.combat import on_turn
from tracker.core.commands import Command, CommandSpec
from tracker.core.effects import presets_of
from tracker.core.errors import Refusal
from tracker.core.house_rules import rolls_are_open
from tracker.core.modifiers import Term
from tracker.core.scene import Preset, Scene
from tracker.core.state import State
from tracker.core.text import Line, Span, line, paragraphs
from tracker.engine.answers import Pending
from tracker.engine.claims import plays, seat_of
from tracker.engine.entry import Entry
from tracker.engine.offers import own_offers
from tracker.fight.fight import Fight
from tracker.fight.player_filter import PlayerFilter, typed_in
from tracker.fight.question import Question, question_at
from tracker.fight.reply import Reply
from tracker.fight.seats import rights
from tracker.fight.seats.rehearsal import actions_in, rehearse
from tracker.language.completion import Completion, complete
from tracker.language.parser import (
    Request,
    as_typed,
    parse,
    read_value,
    spec_of,
)
from tracker.language.values import read_command
from tracker.language.words import tidy


def _is_hidden(term: int | Term) -> bool:
    return isinstance(term, Term) and term.hidden


def _without_goal(ask: Amount) -> Amount:
    if not ask.what_in_secret:
        return ask
    why_not = f"at most {ask.most} can be spent"
    return replace(ask, what=ask.what_in_secret, least=1, why_not=why_not)


class Seat:
    """One player at the fight as it stands now. Make another once it has changed."""

    def __init__(self, fight: Fight, player: str) -> None:
        self.fight = fight
        self.player = player
        self._head = fight.head
        self.filter = PlayerFilter(fight.system, fight.timeline, player=player)
        self.own = [who.label for who in fight.state.in_order() if plays(player, who)]

    @property
    def is_current(self) -> bool:
        fight = self.fight
        return self.filter.timeline is fight.timeline and self._head == fight.head

    @cached_property
    def state(self) -> State:
        """Nothing in it is secret from this player."""
        return self.filter.veiled(self.filter.state)

    @cached_property
    def commands(self) -> dict[str, CommandSpec]:
        return rights.seat_commands(self.fight.commands)

    @cached_property
    def up(self) -> list[str]:
        """The player's own who may act. The marker may only be resting on one."""
        return [label for label in self.own if on_turn(self.fight.state, label)]

    @property
    def may_pass(self) -> bool:
        """In a group that several play, only the active one's player ends the turn."""
        return self.fight.state.active in self.own

    @property
    def presets(self) -> dict[str, Preset]:
        """The effects that a player may take on."""
        presets = presets_of(self.fight.scene())
        return {name: keys for name, keys in presets.items() if not keys.get("hidden")}

    def spec_of(self, request: str | Command) -> CommandSpec:
        specs = self.fight.commands
        try:
            spec = spec_of(request, specs)
        except Refusal:
            spec = spec_of(request, self.commands)  # suggests only what a seat has
        if spec.seat == "never":
            raise Refusal(f"only the GM may use {spec.verb}: help lists your commands")
        if rights.acts_for_someone(spec) and not self.own:
            raise Refusal(f"{self.player} has no combatant in this fight: ask the GM")
        return specs[spec.verb]

    # Reading a command

    def _naming(self, request: str | Command) -> State:
        """What names are looked up in. A group is there only for one who names it."""
        if isinstance(request, Command):
            request = " ".join(map(as_typed, request.args.values()))
        typed = request.casefold()
        everyone = self.fight.state.combatants
        named = {
            label: who.but(group=everyone[label].group)
            for label, who in self.state.combatants.items()
            if everyone[label].group and everyone[label].group.casefold() in typed
        }
        return self.state.but(combatants=self.state.combatants | named)

    def without_secrets(self, state: State, kept: Sequence[str] = ()) -> Scene[Any]:
        """A scene that a rule can run in: each foe has a copy of an open sheet.

        Foes who are down have left it, unless they are `kept`.
        """
        visible = self.filter.visible(state)
        seen = self.filter.veiled(visible)
        sheets = [who.sheet for who in seen.in_order() if self.filter.is_open(who)]
        sheets.sort(key=lambda sheet: sheet.status != "ok")
        present = {}
        removed = dict(seen.removed)
        for label, who in seen.combatants.items():
            if self.filter.is_open(who) or who.marker:
                present[label] = who
            elif sheets and (who.status == "ok" or label in (*kept, seen.active)):
                present[label] = who.but(sheet=sheets[0], initiative=0)
            else:
                removed[label] = who
        # Those who share a turn must still do so.
        for label in present.keys() & set(self.own):
            present[label] = present[label].but(group=state.combatants[label].group)
        state = seen.but(combatants=present, removed=removed)
        return replace(self.fight.scene(), state=state, player=self.player)

    def read(self, request: str | Command) -> Request:
        """Names come first, so that no option is looked up on someone else's sheet."""
        spec = self.spec_of(request)
        unchecked = (
            replace(param, options=None, read=str) if param.options else param
            for param in spec.params
        )
        loose = replace(spec, params=tuple(unchecked))
        naming = self._naming(request)
        if isinstance(request, str):
            command, given = parse(tidy(request), {spec.verb: loose}, naming)
        else:
            command, given = read_command(request, loose, naming)
        args = command.args
        rights.check_arguments(spec, args)
        rights.check_actors(rights.named(spec, args, own=True), self.own, self.state)
        for param in spec.params:
            if param.options and param.name in args:
                scene = self.without_secrets(self.fight.state, rights.named(spec, args))
                args[param.name] = read_value(
                    param, as_typed(args[param.name]), scene.state, args
                )
        return Request(command, given)

    def admit(self, request: str | Command) -> Request:
        """A game's command, checked whole before anything of it is resolved."""
        command, given = self.read(request)
        spec = self.spec_of(command)
        state = self.fight.state
        actors = rights.named(spec, command.args, own=True)
        if spec.seat == "turn":
            rights.check_turn(actors, self.own, state)
        if spec.spends_action:
            for label in actors:
                rights.check_able(label, self.state)
        if spec.talk and spec.param("open"):
            command.args["open"] = True  # a player has no secret rolls
        scene = self.without_secrets(state, rights.named(spec, command.args))
        if spec.seat_check:
            spec.seat_check(scene, command.args)
        rehearsal = rehearse(scene, command, given)
        for label in actors:
            if spec.spends_action and not rehearsal.free[label]:
                rehearsal.spent[label] = max(1, rehearsal.spent[label])
            rights.check_actions(rehearsal, state, label, self._free_attacks(label))
        # Dice that are nobody's, such as those of `roll`, go with the command.
        own = self.own if spec.needs_head else [*self.own, ""]
        answers = rights.own_answers(given, rehearsal, own, scene.state)
        return Request(command, [each.given_by(self.player) for each in answers])

    def _free_attacks(self, label: str) -> int:
        """How many this seat has made for that combatant in this round."""
        timeline = self.fight.timeline
        made = 0
        for position in range(len(timeline), 0, -1):
            entry = timeline.entry(position)
            if entry.round != self.fight.state.round:
                break
            if seat_of(entry.answers):
                _, free = actions_in(entry.events)
                made += free[label]
        return made

    def complete(self, text: str) -> Completion:
        """Options are looked up on no secret sheet."""
        specs = {
            verb: spec
            for verb, spec in self.commands.items()
            if self.own or not rights.acts_for_someone(spec)
        }
        state = self.state
        if self.own:
            state = self.without_secrets(self.fight.state, state.order).state
        return complete(text, specs, state)

    # What comes back

    def rows_of(self, entry: Entry) -> list[Line]:
        return paragraphs(self.filter.sentences(entry))

    def reply(self, whole: Reply) -> Reply:
        """The reply to a command that has been written, as this player may hear it."""
        timeline = self.fight.timeline
        if whole.revisions:
            revised = [whole.revisions[0], *whole.differing]
            entries = [each.new for each in revised if each.differs]
        else:
            entries = [timeline.entry(timeline.position_of(whole.entry or 0))]
        rows = [row for entry in entries for row in self.rows_of(entry)]
        offers = [
            offer
            for entry in entries[:1]
            for offer in own_offers(entry)
            if offer.who in self.own
        ]
        rows += map(self.offer_words, offers[-1:])
        return Reply(rows or [line("Done.")], state=self.state, verb=whole.verb)

    def offer_words(self, offer: Answer) -> Line:
        points = f"{offer.value} {self.fight.system.burnable}"
        return line(Span(f"{points} could better that roll: burn spends it.", "offer"))

    def _may_know_goal(self, question: Question) -> bool:
        """What a roll must beat may be a foe's number, unless the foe is attacking."""
        ask = question.ask
        spec = self.fight.system.commands[question.command.verb]
        others = rights.named(spec, question.command.args)
        if question.target:
            others = [question.target]
        state = question.state
        is_open = rolls_are_open(state) or all(
            self.filter.is_open(state.anyone(label)) for label in others
        )
        # A hidden effect may be part of the number.
        is_plain = not any(
            held.hidden
            for label in filter(None, (ask.who, question.attacker, *others))
            for held in state.anyone(label).conditions
        )
        return is_open and is_plain

    def _plain_ask(self, question: Question) -> Ask:
        ask = question.ask
        if isinstance(ask, Amount) and not self._may_know_goal(question):
            ask = _without_goal(ask)
        ask = replace(ask, what=self.filter.mask.over(ask.what))
        if not isinstance(ask, Roll):
            return ask
        return replace(
            ask,
            goal=ask.goal if self._may_know_goal(question) else "",
            terms=tuple(term for term in ask.terms if not _is_hidden(term)),
            shared_with=tuple(x for x in ask.shared_with if x in self.own),
        )

    def question(self, pending: Pending, *, by_player: bool) -> Question:
        """The arguments of the GM's command are left out."""
        args = pending.command.args if by_player else {}
        whole = question_at(pending)
        state = self.filter.veiled(self.filter.visible(pending.state))
        seen = state.combatants
        attacker_is_seen = whole.attacker in seen and whole.target in ("", *seen)
        return Question(
            ask=self._plain_ask(whole),
            blank=whole.blank,
            command=Command(whole.command.verb, args),
            state=state,
            said=tuple(
                paragraphs(self.filter.told(pending.sentences, typed_in(args.values())))
            ),
            answered=tuple(
                answer
                for answer in whole.answered
                if answer.who in seen and self.filter.is_open(seen[answer.who])
            ),
            attacker=whole.attacker if attacker_is_seen else whole.ask.who,
            target=whole.target if attacker_is_seen else "",
            is_volley=whole.is_volley and attacker_is_seen,
            blows_before=whole.blows_before if whole.attacker in self.own else 0,
            weapon=whole.weapon if whole.attacker in self.own else "",
        )
