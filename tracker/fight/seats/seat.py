"""A player's seat: what it sees of a fight, and which commands it has."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from tracker.core.asks import Answer
from tracker.core.combat import on_turn
from tracker.core.commands import Command, CommandSpec
from tracker.core.effects import presets_of
from tracker.core.errors import Refusal
from tracker.core.house_rules import rolls_are_open
from tracker.core.scene import Preset, Scene
from tracker.core.state import State
from tracker.core.text import Line, Span, line, paragraphs
from tracker.engine.chances import open_to_points
from tracker.engine.claims import plays
from tracker.engine.entry import Entry
from tracker.engine.offers import own_offers
from tracker.fight.fight import Fight
from tracker.fight.player_filter import PlayerFilter
from tracker.fight.reply import Reply
from tracker.fight.seats import rights
from tracker.language.completion import Completion, complete
from tracker.language.parser import (
    spec_of,
)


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

    def scene_before(self, position: int) -> Scene[Any]:
        """The whole scene in which an entry was played, secrets and all."""
        before = self.fight.timeline.state(position - 1)
        return replace(self.fight.scene(), state=before)

    def chances(self, position: int) -> list[Answer]:
        """The player's rolls in an entry on which `burn` can spend.

        Under secret rolls each has no value, and is listed though all the player's
        points would be too few.
        """
        entry = self.fight.timeline.entry(position)
        if rolls_are_open(self.fight.state):
            chances = own_offers(entry)
        elif any(answer.who in self.own for answer in entry.answers):
            chances = open_to_points(self.scene_before(position), entry)
        else:
            return []
        return [chance for chance in chances if chance.who in self.own]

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
