"""The prompt that picks the targets and the weapon of an attack."""

import re
from contextlib import suppress
from functools import partial

from tracker.core.arrivals import copy_number
from tracker.core.combat import on_turn, ways_to_pick, weapons_at_hand
from tracker.core.commands import Args, Param
from tracker.core.errors import Damaged, NeedsFirst, Refusal
from tracker.core.scene import Scene
from tracker.core.sides import usual_targets
from tracker.core.state import Combatant, State
from tracker.core.text import Line, Span, line
from tracker.core.views import Way
from tracker.engine.timeline import Timeline
from tracker.language.names import find_many, matches
from tracker.language.parser import spell
from tracker.ui.prompts.base import AimingPrompt, aimed
from tracker.ui.prompts.wording import who_at_whom
from tracker.ui.screens.play import Focus, PlayScreen
from tracker.ui.toolkit.dialog import SIDEWAYS, TABS, Keys, On, steps
from tracker.ui.toolkit.layout import width_of
from tracker.ui.toolkit.stack import MOVES

# Reading typed targets


_BARE_RANGE = re.compile(r"([0-9]{1,6}) ?- ?([0-9]{1,6})")


def _enemies_of(state: State, side: str) -> list[Combatant]:
    """The standing combatants of other sides, with the hidden ones last."""
    standing = (who for who in state.fighters() if who.status == "ok")
    enemies = [who for who in standing if who.side != side]
    return sorted(enemies, key=lambda who: who.hidden)


def typed_targets(
    state: State, side: str, text: str, *, allies: bool = False, crowd: bool = False
) -> list[str]:
    """The labels that a typed list such as `m1, 3-5` names.

    A word that fits several combatants means an enemy of `side` or, with `allies`, a
    member of it. With `crowd` it means everyone in that combatant's group whom it fits.
    """
    labels = []
    for word in filter(None, map(str.strip, text.split(","))):
        labels += _named(state, side, word, allies=allies, crowd=crowd)
    return list(dict.fromkeys(labels))


def _named(
    state: State, side: str, word: str, *, allies: bool, crowd: bool
) -> list[str]:
    if numbered := _numbered(state, side, word, allies):
        return numbered
    try:
        return find_many(state, word, "living")
    except Refusal:
        singular = word.removesuffix("s") or word
        matching = matches(state, word) or matches(state, singular)
        fitting = [who for who in matching if not who.marker and not who.beyond_reach]
        if not fitting:
            raise
    # The start of a name means the first visible combatant whom it fits.
    best = min(fitting, key=lambda who: ((who.side == side) != allies, who.hidden))
    if crowd and best.group:
        mates = (who for who in fitting if who.group == best.group)
        return [who.label for who in mates if who.hidden == best.hidden]
    return [best.label]


def _numbered(state: State, side: str, word: str, allies: bool) -> list[str]:
    """Reads `2` or `1-4` as the numbered copies of the first enemy that has them."""
    span = _BARE_RANGE.fullmatch(word)
    friends = [who for who in state.fighters() if who.side == side]
    for who in friends if allies else _enemies_of(state, side):
        number = copy_number(who.label)
        if number == word:
            return [who.label]
        if span and number and int(span[1]) <= int(number) <= int(span[2]):
            stem = who.label.removesuffix(number)
            return find_many(state, f"{stem}{span[1]}-{stem}{span[2]}", "living")
    return []


# The prompt


_ROUNDS_KEPT = 3  # so that a turn spent on something else does not lose two weapons


def _last_attack(timeline: Timeline, attacker: str) -> Args:
    """The arguments of the combatant's latest attack, or {} if none is recent."""
    since = timeline.state(len(timeline)).round - _ROUNDS_KEPT
    with suppress(Damaged):
        for position in range(len(timeline), 0, -1):
            outline = timeline.outline(position)
            if outline.round < since:
                break
            if any(
                kind == "attack" and by == attacker for kind, _, by, _ in outline.facts
            ):
                return timeline.entry(position).command.args
    return {}


class TargetPrompt(AimingPrompt):
    """Aims an attack. With `every_action`, a lone attacker uses their whole turn."""

    def __init__(
        self, screen: PlayScreen, attackers: list[str], *, every_action: bool = False
    ) -> None:
        super().__init__(screen)
        state = screen.state
        self.spec = screen.commands["attack"]
        self.attackers = self._standing(attackers)
        if not self.attackers:
            Scene(screen.system, state).must_stand(attackers[0])
        leader = state.combatants[self.attackers[0]]
        if leader.marker:
            raise Refusal(f"{leader.name} is a marker, which cannot attack")
        self.side = leader.side
        self.ways = self._ways()
        self.way = self._kept_way()
        self.picks = ways_to_pick(screen.system)
        self.pick = 0
        self.every_action = every_action
        nudged = [param for param in self.spec.params if param.nudge]
        self.nudged = sorted(nudged, key=lambda param: param.nudge)
        self.amounts = {param.name: 0 for param in self.nudged}
        # The last key, if it was a nudge that came straight after some text.
        self._nudge_in_text: tuple[Param, str] | None = None
        self.usual = self._usual_targets(attackers)
        self._aim(self.usual)

    def _ways(self) -> list[Way]:
        """What Tab steps through: the leader's weapons, and the game's other ways."""
        screen = self.screen
        leader = screen.state.combatants[self.attackers[0]]
        if not isinstance(leader.sheet, screen.system.sheet_type):
            return []  # a seat does not see a foe's sheet
        names = weapons_at_hand(screen.state, leader.label)
        weapons = [Way(name, {}) for name in names[:1]]
        weapons += [Way(name, {"with": name}) for name in names[1:]]
        return screen.system.ways_to_attack(leader.sheet, weapons)

    def _kept_way(self) -> int:
        """The way to start with: two weapons, if the last attack used them."""
        if len(self.attackers) > 1 or not any(way.kept for way in self.ways):
            return 0
        used = _last_attack(self.screen.session.fight.timeline, self.attackers[0])
        for at, way in enumerate(self.ways):
            if way.kept and way.args.items() <= used.items():
                return at
        return 0

    @property
    def _lone_blows(self) -> int:
        """How many attacks a lone attacker makes with their whole turn. Else 0."""
        state = self.screen.state
        alone, *others = self.attackers
        if others or not self.every_action or not self.picks:
            return 0
        left = state.actions_left(alone) if on_turn(state, alone) else 0
        return left if left > 1 else 0

    @property
    def _can_pick(self) -> bool:
        return len(self.picks) > 1 and len(self.targets) > 1

    # Whom

    def _standing(self, labels: list[str]) -> list[str]:
        combatants = self.screen.state.combatants
        return [label for label in labels if combatants[label].status == "ok"]

    def _present(self, labels: list[str]) -> list[str]:
        return [label for label in labels if label in self.screen.state.combatants]

    def _usual_targets(self, attackers: list[str]) -> list[str]:
        state = self.screen.state
        marked = self.roster.marks - set(attackers)
        if marked:
            return [label for label in state.order if label in marked]
        if len(self.attackers) > 1:
            leader = state.combatants[self.attackers[0]]
            return [who.label for who in usual_targets(state, leader)]
        return self._present([self.screen.default_target(self.attackers[0])])

    def _typed_targets(self) -> list[str]:
        return typed_targets(self.screen.state, self.side, self.editor.text)

    def _aim(self, targets: list[str]) -> None:
        self.targets = targets
        if targets:
            self.roster.point(targets[0])

    def aim_at_cursor(self) -> None:
        self.editor.set("")
        members = list(self.roster.under_cursor(self.screen.state))
        standing = self._standing(members) or members
        self.targets = standing if len(self.attackers) > 1 else standing[:1]

    def edited(self) -> None:
        try:
            self._aim(self._typed_targets() or self.usual)
        except Refusal:
            self.targets = []

    def cursor_moved(self) -> None:
        if not self.editor.text:
            self.aim_at_cursor()

    def fight_changed(self) -> None:
        """Drops targets who have left, and picks nobody in their place."""
        self.usual = self._present(self.usual)
        self.targets = self._present(self.targets)
        if self._present(self.attackers) != self.attackers:
            self.close()
            self.screen.tell("That attacker has left the fight.", "warn")
            return
        ways = self._ways()
        if ways != self.ways:
            self.ways = ways
            self.way = 0
            self.error = "another terminal changed the attacker's weapons"
        if self.editor.text:
            self.edited()

    # Keys

    def key(self, key: str) -> None:
        """Takes back a nudge that turns out to be text, like the `-` of `1-4`."""
        nudge, self._nudge_in_text = self._nudge_in_text, None
        if nudge and len(key) == 1 and key.isalnum():
            param, sign = nudge
            self._nudge(param, sign, -1)
            self.edit(sign)
        super().key(key)

    def keys(self) -> Keys:
        yield On("enter", self._attack, "attacks")
        yield from steps(MOVES, self.move_cursor)
        if not self.editor.text:
            yield from steps(SIDEWAYS, self._move_within)
        yield from steps(TABS, self._next_way, "weapon" if self.ways[1:] else "")
        if self.picks:
            yield On("*", self._next_pick, "picks" if self._can_pick else "")
        for param in self.nudged:
            first, *others = sorted(param.nudge)
            hint = " ".join([*others, param.name])
            for sign in param.nudge:
                yield On(
                    sign,
                    partial(self._nudge, param, sign),
                    hint if sign == first else "",
                )
        yield from super().keys()

    def _move_within(self, step: int) -> None:
        self.roster.move_within(self.screen.state, step)
        self.aim_at_cursor()

    def _next_way(self, step: int) -> None:
        self.way = (self.way + step) % max(1, len(self.ways))

    def _next_pick(self) -> None:
        self.pick = (self.pick + 1) % len(self.picks)

    def _nudge(self, param: Param, sign: str, times: int = 1) -> None:
        if param.place == "flag":
            self.amounts[param.name] = not self.amounts[param.name]
        else:
            self.amounts[param.name] += times if sign == param.nudge[0] else -times
        if times > 0 and self.editor.text[-1:].isalnum():
            self._nudge_in_text = (param, sign)

    def _options(self) -> Args:
        nudges = {name: amount for name, amount in self.amounts.items() if amount}
        return {**nudges, **self.ways[self.way].args} if self.ways else nudges

    def _attack(self) -> None:
        targets = self._typed_targets() or self.targets
        if not targets:
            raise Refusal("there is nobody to attack: type a label")
        args = {"attackers": self.attackers, "targets": targets, **self._options()}
        if self._lone_blows or (self.pick and self._can_pick):
            args["pick"] = self.picks[self.pick]
        try:
            self.run(spell(self.spec, args, self.screen.state))
        except NeedsFirst as refusal:
            raise Refusal(self._by_keys(refusal)) from None

    def _by_keys(self, refusal: NeedsFirst) -> str:
        """Rewords a refusal with the key that mends it: "Esc and then L to reload"."""
        key = self.screen.key_of(self.screen.action_for(refusal.verb))
        fix = f"Esc and then {key} to {refusal.verb}"
        if len(self.ways) > 1:
            fix += ", or Tab for another weapon"
        return f"{refusal.reason}: {fix}"

    # Drawing

    def focus(self) -> Focus:
        return aimed(self.attackers[0], self.targets)._replace(attack=self._options())

    def _weapon_names(self) -> list[str]:
        if self.way or not self._lone_blows:
            return [way.name for way in self.ways[self.way : self.way + 1]]
        who = self.screen.state.combatants[self.attackers[0]]
        taken = who.sheet.actions - self._lone_blows
        turn = range(taken, who.sheet.actions)
        return [", ".join(map(who.sheet.weapon_for_action, turn))]

    def _context(self, width: int) -> Line:
        details = self._weapon_names()
        if self.pick and self._can_pick:
            details.append(f"picks {self.picks[self.pick]}")
        for name, by in self.amounts.items():
            if by:
                details.append(name if by is True else f"{name} {by:+}")
        if self.asks_every_roll:
            details.append("you type every roll")
        how = line(*(f" · {detail}" for detail in details))
        state = self.screen.state
        leader = self.attackers[0]
        if on_turn(state, leader) and not state.actions_left(leader):
            how += line(Span(" · has already acted this turn", "warn strong"))
        room = width - width_of(how)
        return who_at_whom(state, self.attackers, self.targets, room) + how

    def footer(self, width: int) -> list[Line]:
        how = (
            "a label, a list, a group"
            if self.attackers[1:]
            else "a label or its number"
        )
        typed = self.field_row(line("Target: "), width, f"{how}, or ↑↓")
        return [self._context(width), typed]
