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
from tracker.fight.players_log import heard_between
from tracker.fight.reply import Reply
from tracker.fight.seats import rights
from tracker.fight.seats.relabelling import Relabelling
from tracker.fight.shared_drafts import THE_GM
from tracker.language.completion import Completion, complete
from tracker.language.parser import (
    spec_of,
)

WAITING_FOR_THE_GM = f"waiting for {THE_GM}"


class Seat:
    """One player at the fight as it stands now. Make another once it has changed.

    `own`, `up` and `state` have the players' labels, and the log has the GM's.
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
        """Nothing in it is secret from this player."""
        return self.filter.veiled(self.filter.state)

    @cached_property
    def commands(self) -> dict[str, CommandSpec]:
        return rights.seat_commands(self.fight.commands)

    @cached_property
    def up(self) -> list[str]:
        """The player's own who may act."""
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
        return self.state.but(combatants=grouped)

    def check_turn(self, actors: Sequence[str]) -> None:
        """While someone hidden is up, whoever is shown as up must wait."""
        if set(actors) <= set(self.up) if actors else self.may_pass:
            return
        rights.check_turn(actors, self.own, self.grouped)
        raise Refusal(WAITING_FOR_THE_GM)

    @property
    def may_pass(self) -> bool:
        """In a group that several play, only the active one's player ends the turn."""
        return self.fight.state.active in self.own_in_log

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
            group = state.combatants[self.to_gm.label(label)].group
            present[label] = present[label].but(group=group)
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
        elif any(answer.who in self.own_in_log for answer in entry.answers):
            chances = open_to_points(self.scene_before(position), entry)
        else:
            return []
        return [chance for chance in chances if chance.who in self.own_in_log]

    # What comes back

    def rows_of(self, entry: Entry) -> list[Line]:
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
