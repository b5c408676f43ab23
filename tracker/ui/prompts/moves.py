"""The prompt for a game's menu of moves, such as a caster's spells.

One typed line names the move, its targets and any keys: `2 m1,m2 mod=1`.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from tracker.core.combat import on_turn
from tracker.core.commands import CommandSpec, Param
from tracker.core.errors import Ambiguous, Refusal, Unknown
from tracker.core.state import Combatant, State
from tracker.core.text import Line, Span, line
from tracker.core.views import Move
from tracker.language.names import matches
from tracker.language.parser import spell
from tracker.ui.prompts.base import AimingPrompt, aimed
from tracker.ui.prompts.target import typed_targets
from tracker.ui.prompts.wording import numbered, who_at_whom
from tracker.ui.screens.play import Focus, PlayScreen
from tracker.ui.toolkit.dialog import TABS, Keys, On, dim, steps
from tracker.ui.toolkit.layout import clickable, clip, width_of, wrap
from tracker.ui.toolkit.stack import MOVES

# Reading the line


_SHORTEST_CHOICE = 3  # letters
_KEYED = re.compile(r"([^\s=,]+)=(\S*)")


class Rest(NamedTuple):
    """What follows the move's name."""

    targets: str  # with commas between
    keys: list[str]  # words for the command, such as `mod=2`


def _named(moves: Sequence[Move], typed: str) -> list[Move]:
    """The moves that `typed` fits: by whole name, else start, else a later word."""
    typed = typed.casefold()
    names = [move.name.casefold() for move in moves]
    for fits in (
        [name == typed for name in names],
        [name.startswith(typed) for name in names],
        [f" {typed}" in name for name in names],
    ):
        if any(fits):
            return [move for move, fit in zip(moves, fits, strict=True) if fit]
    return []


def read_move(moves: Sequence[Move], text: str) -> tuple[Move, str]:
    """The move that `text` begins with, by number or name, and the text after it."""
    words = text.split()
    if words and words[0].isdecimal():
        by_number = {str(number): move for number, move in enumerate(moves, 1)}
        if words[0] not in by_number:
            raise Refusal(f"the list ends at {len(moves)}: type one of its numbers")
        return by_number[words[0]], " ".join(words[1:])
    for length in range(len(words), 0, -1):
        typed = " ".join(words[:length])
        found = _named(moves, typed)
        if len(found) > 1:
            raise Ambiguous(typed, [move.name for move in found])
        if found:
            return found[0], " ".join(words[length:])
    if words and len(moves) > 1:
        raise Unknown("choice", words[0], [move.name for move in moves])
    return moves[0], text


def _with_keys_spelled(move: Move, state: State, text: str) -> str:
    """`sta 2`, `sta2` and `sta=2` all become the key that `sta` is short for."""
    for short, key in move.short_keys.items():
        if not any(label.startswith(short) for label in state.combatants):
            text = re.sub(rf"(?i)\b{short}[a-z]* ?([0-9]+)\b", rf"{key}=\1", text)
        text = re.sub(rf"(?i)\b{short}[a-z]*(?:=| (?=[0-9]))", f"{key}=", text)
    return text


def _as_choice(spec: CommandSpec, word: str) -> str:
    """Spells out a word that starts a choice: "opp" gives `align=opposed`."""
    for param in spec.params if len(word) >= _SHORTEST_CHOICE else ():
        for choice in param.choices:
            if choice.startswith(word.casefold()):
                return f"{param.name}={choice}"
    return ""


def read_rest(move: Move, spec: CommandSpec, state: State, text: str) -> Rest:
    text = _with_keys_spelled(move, state, text)
    keys = [found[0] for found in _KEYED.finditer(text)]
    names: list[str] = []
    for word in _KEYED.sub("", text).replace(",", " ").split():
        choice = _as_choice(spec, word)
        if choice and (names or not matches(state, word)):
            keys.append(choice)
        elif names and _goes_on_naming(state, names[-1], word):
            names[-1] += f" {word}"
        else:
            names.append(word)
    return Rest(targets=",".join(names), keys=keys)


def _goes_on_naming(state: State, start: str, word: str) -> bool:
    """Whether `word` continues a name: `toll king` is one, and `g1 g2` are two."""
    name = f"{start} {word}".casefold()
    return any(who.name.casefold().startswith(name) for who in state.fighters())


# The prompt


_MOVE_TOKEN = "move:"
_MOST_MENU_ROWS = 3


class _Plan(NamedTuple):
    """What Enter would do."""

    move: Move
    targets: list[str]
    keys: list[str]
    is_aimed: bool = False  # whether the targets were typed


def _target_param(spec: CommandSpec, move: Move) -> Param | None:
    unfilled = (param for param in spec.params if param.name not in move.args)
    return next((param for param in unfilled if param.names), None)


def _need_for_help(who: Combatant) -> float:
    left, full = who.sheet.health
    return 1 - left / max(1, full)


class MovePrompt(AimingPrompt):
    """Lists the actor's moves, and shows what the typed line would do."""

    def __init__(self, screen: PlayScreen, spec: CommandSpec, actor: str) -> None:
        super().__init__(screen)
        self.spec = spec
        self.actor = actor
        self.moves = screen.moves_of(actor, spec)
        self._waiting = _other_movers(screen, spec, actor)
        self._pointed: list[str] = []  # by the arrows or the mouse
        self._plan: _Plan | None = None
        self.edited()

    # Reading the line

    def _usual_ally(self) -> list[str]:
        """The ally under the cursor, or else the one who is most hurt."""
        state = self.screen.state
        side = state.combatants[self.actor].side
        allies = [
            who for who in state.fighters() if who.side == side and not who.beyond_reach
        ]
        cursor, _ = self.came_from
        if cursor != self.actor and any(who.label == cursor for who in allies):
            return [cursor]
        return [max(allies, key=_need_for_help).label]

    def _usual_targets(self, move: Move) -> list[str]:
        state = self.screen.state
        picked = [label for label in state.order if label in self.roster.marks]
        picked = picked or [each for each in self._pointed if each in state.combatants]
        if picked or not move.aim:
            return picked
        if move.aim == "ally":
            return self._usual_ally()
        return list(filter(None, [self.screen.default_target(self.actor)]))

    def _read(self) -> _Plan:
        state = self.screen.state
        move, text = read_move(self.moves, self.editor.text)
        spec = self.screen.commands[move.verb]
        rest = read_rest(move, spec, state, text)
        if _target_param(spec, move) is None:
            if rest.targets:
                raise Refusal(f"{move.name} takes no target: leave it out")
            return _Plan(move, [], rest.keys)
        side = state.combatants[self.actor].side
        helps = move.aim == "ally"
        typed = typed_targets(state, side, rest.targets, allies=helps, crowd=not helps)
        targets = typed or self._usual_targets(move)
        return _Plan(move, targets, rest.keys, is_aimed=bool(typed))

    def _replan(self) -> None:
        self._plan = None
        with suppress(Refusal):
            self._plan = self._read()

    def edited(self) -> None:
        self.roster.cursor, self.roster.on_group = self.came_from
        self._replan()
        has_begun = self.editor.text or self._pointed
        if has_begun and self._plan and self._plan.targets:
            self.roster.point(self._plan.targets[0])
        else:
            self.roster.point(self.actor)

    def aim_at_cursor(self) -> None:
        state = self.screen.state
        under = self.roster.under_cursor(state)
        self._pointed = [x for x in under if not state.combatants[x].beyond_reach]
        self._replan()

    def fight_changed(self) -> None:
        if self.screen.moves_of(self.actor, self.spec) != self.moves:
            self.close()
            self.screen.tell("Another terminal changed what they can do.", "warn")
        else:
            self._waiting = _other_movers(self.screen, self.spec, self.actor)
            self._replan()

    # Keys

    def keys(self) -> Keys:
        yield On("enter", self.submit, "does it")
        yield from steps(TABS, self._next_move, "next" if self.moves[1:] else "")
        aims = self._plan and self._plan.move.aim
        yield from steps(MOVES, self.move_cursor, "aims" if aims else "")
        if not self.editor.text and self._waiting:
            yield On("right", self._change_actor)
        if not self.editor.text and len(self.moves) < 10:
            yield from steps({str(n): n - 1 for n in range(10)}, self._choose)
        yield from super().keys()

    def _next_move(self, step: int) -> None:
        at = self.moves.index(self._plan.move) if self._plan else 0
        self._choose((at + step) % len(self.moves))

    def click(self, token: str) -> None:
        if token.startswith(_MOVE_TOKEN):
            self._choose(int(token.removeprefix(_MOVE_TOKEN)))
        else:
            super().click(token)

    def _change_actor(self) -> None:
        following, *rest = self._waiting
        self._waiting = [*rest, self.actor]
        self.actor = following
        self.moves = self.screen.moves_of(following, self.spec)
        self._pointed = []
        self.edited()

    def _choose(self, at: int) -> None:
        rest = ""
        with suppress(Refusal):
            _, rest = read_move(self.moves, self.editor.text)
        self.editor.set(f"{at + 1} {rest}")
        self.edited()

    def submit(self) -> None:
        move, targets, keys, _ = self._read()
        spec = self.screen.commands[move.verb]
        args = dict(move.args)
        if (param := _target_param(spec, move)) and targets:
            if param.names == "one" and len(targets) > 1:
                raise Refusal(f"{move.name} is for one at a time: name one")
            args[param.name] = targets
        self.run(" ".join([spell(spec, args, self.screen.state), *keys]))

    # Drawing

    def focus(self) -> Focus:
        targets = self._plan.targets if self._plan else []
        return aimed(self.actor, targets)

    def _menu(self, width: int) -> list[Line]:
        spans: Line = ()
        for at, move in enumerate(self.moves):
            name = f"✗ {move.name}" if move.spent else move.name
            style = "dim" if move.spent else ""
            if self._plan and move == self._plan.move:
                style = "marked"
            option = numbered(at + 1, name, style)
            spans += line(*clickable(option, f"{_MOVE_TOKEN}{at}"), "  ")
        return wrap(spans, width)[:_MOST_MENU_ROWS]

    def _remarks(self, plan: _Plan) -> Line:
        state = self.screen.state
        remarks = line(*(f" · {key.replace('_', ' ')}" for key in plan.keys))
        if self.asks_every_roll:
            remarks += line(" · you type every roll")
        spends = self.screen.commands[plan.move.verb].spends_action
        if spends and on_turn(state, self.actor) and not state.actions_left(self.actor):
            remarks += line(Span(" · has already acted", "warn strong"))
        return remarks

    def _context(self, width: int) -> Line:
        """Who does what to whom. If room is short, details go first, then names."""
        state = self.screen.state
        actor = state.combatants[self.actor]
        who = line(Span(actor.short_name, f"{actor.ink} strong"))
        plan = self._plan
        if not plan:
            return line(*who, " · ", Span("?", "warn"))
        what = line(f" · {plan.move.name}")
        remarks = self._remarks(plan)
        room = width - width_of(what + remarks)
        if plan.targets:
            who = who_at_whom(state, [self.actor], plan.targets, room)
        detail = dim(f" {plan.move.detail}")
        if width_of(who + detail) > room:
            detail = ()
        return who + what + detail + remarks

    def _guide(self) -> Span:
        if not self.editor.text and self._waiting:
            other = self.screen.state.combatants[self._waiting[0]].short_name
            return Span(f" a number or a name, or → for {other}", "dim")
        if not self.editor.text or not self._plan:
            return Span(" a number or a name", "dim")
        move = self._plan.move
        if move.spent:
            return Span(f" {move.tip}", "warn")
        tips = [move.tip]
        if move.aim and not self._plan.is_aimed:
            tips.insert(0, "then whom")
        return Span(f" {'; '.join(filter(None, tips))}", "dim")

    def footer(self, width: int) -> list[Line]:
        typed = self.field_row(line(Span(self.spec.verb.title(), "key"), ": "), width)
        guided = clip((*typed, self._guide()), width)
        return [self._context(width), *self._menu(width), guided]


def open_menu(screen: PlayScreen, spec: CommandSpec) -> None:
    """Opens a command's menu. A menu marked `at_once` makes its only move unasked."""
    prompt = MovePrompt(screen, spec, _mover(screen, spec))
    if spec.menu and spec.menu.at_once and len(prompt.moves) == 1:
        prompt.submit()
    else:
        screen.stack.push(prompt)


def _other_movers(screen: PlayScreen, spec: CommandSpec, actor: str) -> list[str]:
    """Who else could use the menu: the one under the cursor first, then in order."""
    order = list(screen.state.order)
    after = order.index(actor) + 1
    others = order[after:] + order[: after - 1]
    able = [label for label in others if screen.moves_of(label, spec)]
    return sorted(able, key=lambda label: label != screen.roster.cursor)


def _mover(screen: PlayScreen, spec: CommandSpec) -> str:
    """Who uses the menu: whoever is up or, failing that, the one under the cursor."""
    assert spec.menu
    cursor = screen.need_someone()
    for label in (screen.who_is_up(), cursor):
        if screen.moves_of(label, spec):
            return label
    who = screen.state.combatants[cursor]
    if not screen.controls(cursor):
        raise Refusal(f"{who.short_name} is not yours")
    if who.status != "ok":
        raise Refusal(f"{who.short_name} is {who.status}")
    raise Refusal(f"{who.short_name} {spec.menu.lacking}")
