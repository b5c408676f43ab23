"""Picks the target and the weapon of an attack."""

from typing import Any

from tracker.core.combat import on_turn
from tracker.core.errors import Refusal, listing
from tracker.core.labels import copy_number
from tracker.core.text import Line, Span, line
from tracker.language.names import find_many, matches
from tracker.language.parser import spell
from tracker.ui.editor import Editor
from tracker.ui.layer import MOVES, Hints
from tracker.ui.screens.fight_view import FightLayer, FightView, Focus
from tracker.ui.widgets.roster import GROUP_TOKEN, WHO_TOKEN

_ADJUSTS = {"+": ("shift", 1), "-": ("shift", -1), "]": ("mod", 1), "[": ("mod", -1)}


class TargetPrompt(FightLayer):
    def __init__(self, screen: FightView, attackers: list[str]) -> None:
        super().__init__(screen)
        state, self.roster = screen.state, screen.roster
        self.attackers = [
            label for label in attackers if state.combatants[label].status == "ok"
        ]
        if not self.attackers:
            self.fight.scene().must_stand(attackers[0])
        self.side = state.combatants[self.attackers[0]].side
        self.weapons = state.combatants[self.attackers[0]].sheet.weapon_names
        self.editor, self.weapon, self.asking = Editor(), 0, False
        self.adjustments = {"shift": 0, "mod": 0}
        self.return_to = (self.roster.cursor, self.roster.on_group)
        marked = [
            label
            for label in state.order
            if label in self.roster.marks and label not in attackers
        ]
        self.usual = marked or (
            self._enemies()
            if len(self.attackers) > 1
            else [screen.default_target(self.attackers[0])]
        )
        self._aim(list(filter(None, self.usual)))

    def _enemies(self) -> list[str]:
        return [
            who.label
            for who in self.screen.state.in_order()
            if who.side != self.side and who.status == "ok"
        ]

    def _aim(self, targets: list[str]) -> None:
        self.targets = targets
        self.roster.point(next(iter(targets), None))

    def fight_changed(self) -> None:
        present = self.screen.state.combatants
        self.targets = [label for label in self.targets if label in present]
        if any(label not in present for label in self.attackers):
            self.close()

    def _named(self, word: str) -> list[str]:
        """A bare number is an enemy's miniature, and a prefix means the first standing enemy that it fits."""
        state = self.screen.state
        found = [label for label in self._enemies() if copy_number(label) == word]
        if not found:
            try:
                return find_many(state, word, "living")
            except Refusal:
                found = [
                    who.label for who in matches(state, word) if not who.beyond_reach
                ]
                found.sort(key=lambda label: state.combatants[label].side == self.side)
                if not found:
                    raise
        return found[:1]

    def _typed_targets(self) -> list[str]:
        words = [word.strip() for word in self.editor.text.split(",")]
        return list(
            dict.fromkeys(
                label for word in words if word for label in self._named(word)
            )
        )

    def _options(self) -> dict[str, Any]:
        options: dict[str, Any] = {
            name: value for name, value in self.adjustments.items() if value
        }
        return options | ({"with": self.weapons[self.weapon]} if self.weapon else {})

    def focus(self) -> Focus:
        target = next(iter(self.targets), "")
        return Focus(
            self.attackers[0],
            target,
            self._options(),
            self.targets if len(self.targets) > 1 else (),
        )

    def _attack(self) -> None:
        if not (targets := self._typed_targets() or self.targets):
            raise Refusal("there is nobody to attack: type a label")
        args = {"attackers": self.attackers, "targets": targets, **self._options()}
        self.screen.run(
            spell(self.fight.commands["attack"], args),
            rolling="ask" if self.asking else "usual",
        )
        self.roster.marks.clear()
        self.close()

    def _pointed(self) -> None:
        self.editor.set("")
        state = self.screen.state
        members = self.roster.under_cursor(state)
        standing = [
            label for label in members if state.combatants[label].status == "ok"
        ] or list(members)
        self.targets = standing if len(self.attackers) > 1 else standing[:1]

    def key(self, key: str) -> None:
        spec, in_range = (
            self.fight.commands["attack"],
            key == "-" and self.editor.text and len(self.attackers) > 1,
        )
        if key == "enter":
            self._attack()
        elif key == "escape":
            self.roster.cursor, self.roster.on_group = self.return_to
            self.roster.settle(self.screen.state)
            self.close()
        elif key in MOVES:
            self.roster.move(self.screen.state, MOVES[key])
            self._pointed()
        elif key in ("left", "right"):
            self.roster.move_within(self.screen.state, 1 if key == "right" else -1)
            self._pointed()
        elif key in ("tab", "shift+tab"):
            self.weapon = (self.weapon + (1 if key == "tab" else -1)) % max(
                1, len(self.weapons)
            )
        elif key in _ADJUSTS and spec.param(_ADJUSTS[key][0]) and not in_range:
            self.adjustments[_ADJUSTS[key][0]] += _ADJUSTS[key][1]
        elif key == "!":
            self.asking = not self.asking
        elif key == "?":
            self.screen.do_help()
        elif self.editor.key(key):
            try:
                self._aim(self._typed_targets() or list(filter(None, self.usual)))
            except Refusal:
                self.targets = []

    def click(self, token: str) -> None:
        if token.startswith((WHO_TOKEN, GROUP_TOKEN)):
            self.screen.click(token)
            self._pointed()

    def _named_list(self, labels: list[str]) -> Span:
        members = [self.screen.state.combatants[label] for label in labels]
        text = listing((who.short_name for who in members), 3)
        return Span(text, f"{members[0].side} strong") if members else Span("?", "warn")

    def footer(self, width: int) -> list[Line]:
        extras = [self.weapons[self.weapon]] if self.weapons else []
        extras += [
            f"{name} {value:+}" for name, value in self.adjustments.items() if value
        ]
        extras += ["you type every roll"] if self.asking else []
        context = line(
            self._named_list(self.attackers),
            " → ",
            self._named_list(self.targets),
            *(f" · {x}" for x in extras),
        )
        state, first = self.screen.state, self.attackers[0]
        if (
            first in state.combatants
            and on_turn(state, first)
            and not state.actions_left(first)
        ):
            context += line(Span(" · has already acted this turn", "warn strong"))
        how = (
            "a label, a list, a group, or ↑↓"
            if len(self.attackers) > 1
            else "a label or its number, or ↑↓"
        )
        return [
            context,
            line(
                "Target: ",
                *self.editor.shown(40),
                Span("" if self.editor.text else f" {how}", "dim"),
            ),
        ]

    def hints(self) -> Hints:
        spec = self.fight.commands["attack"]
        hints = [
            ("enter", "attacks"),
            *([("tab", "weapon")] if len(self.weapons) > 1 else []),
        ]
        hints += [
            (key, name)
            for key, name in (("+", "- shift"), ("[", "] mod"))
            if spec.param(name[2:])
        ]
        return [*hints, ("!", "type the rolls"), ("escape", "cancel")]
