"""One line for something that a game lets someone do instead of attacking."""

from contextlib import suppress
from typing import NamedTuple

from tracker.core.combat import on_turn
from tracker.core.commands import CommandSpec, Param
from tracker.core.errors import Refusal
from tracker.core.state import Combatant
from tracker.core.text import Line, Span, line
from tracker.core.views import Move
from tracker.language.parser import spell
from tracker.ui.layer import MOVES, Hints
from tracker.ui.layout import clickable, clip, width_of, wrap
from tracker.ui.prompts.aim import typed_targets
from tracker.ui.prompts.base import Focus, Prompt
from tracker.ui.prompts.move_text import read_move, read_rest
from tracker.ui.prompts.wording import who_at_whom
from tracker.ui.screens.menus import moves_of, other_movers
from tracker.ui.screens.play import PlayScreen
from tracker.ui.widgets.group_row import GROUP_TOKEN
from tracker.ui.widgets.roster_row import WHO_TOKEN

_TAB_STEPS = {"tab": 1, "shift+tab": -1}
_MOVE_TOKEN = "move:"
_MOST_MENU_ROWS = 3
_HARD_SPACE = "\xa0"


class _Plan(NamedTuple):
    """What Enter would do."""

    move: Move
    targets: list[str]
    keys: list[str]
    is_aimed: bool = False  # by what was typed


def _target_param(spec: CommandSpec, move: Move) -> Param | None:
    unfilled = (param for param in spec.params if param.name not in move.args)
    return next((param for param in unfilled if param.names), None)


def _need_for_help(who: Combatant) -> float:
    left, full = who.sheet.health
    return 1 - left / max(1, full)


class MovePrompt(Prompt):
    """The line is the move's number or name, then its targets, then any keys."""

    def __init__(self, screen: PlayScreen, spec: CommandSpec, actor: str) -> None:
        super().__init__(screen)
        self.spec = spec
        self.actor = actor
        self.roster = screen.roster
        self.moves = moves_of(screen, actor, spec)
        self._waiting = other_movers(screen, spec, actor)
        self.asks_every_roll = False
        self._came_from = (self.roster.cursor, self.roster.on_group)
        self._pointed: list[str] = []  # by the arrows or the mouse
        self._plan: _Plan | None = None
        self.edited()

    # Reading the line

    def _usual_ally(self) -> list[str]:
        """The one under the cursor, or else whoever needs it most."""
        state = self.screen.state
        side = state.combatants[self.actor].side
        allies = [
            who for who in state.fighters() if who.side == side and not who.beyond_reach
        ]
        cursor, _ = self._came_from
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
        self.roster.cursor, self.roster.on_group = self._came_from
        self._replan()
        has_begun = self.editor.text or self._pointed
        if has_begun and self._plan and self._plan.targets:
            self.roster.point(self._plan.targets[0])
        else:
            self.roster.point(self.actor)

    def cursor_moved(self) -> None:
        state = self.screen.state
        under = self.roster.under_cursor(state)
        self._pointed = [
            each for each in under if not state.combatants[each].beyond_reach
        ]
        self._replan()

    def fight_changed(self) -> None:
        if moves_of(self.screen, self.actor, self.spec) != self.moves:
            self.close()
            self.screen.tell("Another terminal changed what they can do.", "warn")
        else:
            self._waiting = other_movers(self.screen, self.spec, self.actor)
            self._replan()

    # Keys

    def key(self, key: str) -> None:
        is_blank = not self.editor.text
        if key == "enter":
            self.submit()
        elif key == "escape":
            self.roster.cursor, self.roster.on_group = self._came_from
            self.roster.settle(self.screen.state)
            self.close()
        elif key in MOVES:
            self.roster.move(self.screen.state, MOVES[key])
            self.cursor_moved()
        elif key in _TAB_STEPS:
            at = self.moves.index(self._plan.move) if self._plan else 0
            self._choose((at + _TAB_STEPS[key]) % len(self.moves))
        elif key == "right" and is_blank and self._waiting:
            self._change_actor()
        elif key == "!" and self.typing_hint():
            self.asks_every_roll = not self.asks_every_roll
        elif key == "?":
            self.screen.do_help()
        elif is_blank and key.isdecimal() and len(self.moves) < 10:
            self.editor.set(f"{key} ")
            self.edited()
        else:
            self.edit(key)

    def click(self, token: str) -> None:
        if token.startswith(_MOVE_TOKEN):
            self._choose(int(token.removeprefix(_MOVE_TOKEN)))
        elif token.startswith((WHO_TOKEN, GROUP_TOKEN)):
            self.screen.click(token)
            self.cursor_moved()

    def _change_actor(self) -> None:
        following, *rest = self._waiting
        self._waiting = [*rest, self.actor]
        self.actor = following
        self.moves = moves_of(self.screen, following, self.spec)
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
        command = " ".join([spell(spec, args, self.screen.state), *keys])
        self.screen.run(command, "ask" if self.asks_every_roll else "usual")
        self.roster.marks.clear()
        self.close()

    # Drawing

    def focus(self) -> Focus:
        targets = self._plan.targets if self._plan else []
        return Focus(
            attacker=self.actor,
            target=next(iter(targets), ""),
            aimed_at=targets if len(targets) > 1 else (),
        )

    def _menu(self, width: int) -> list[Line]:
        spans: Line = ()
        for at, move in enumerate(self.moves):
            name = f"✗ {move.name}" if move.spent else move.name
            style = "dim" if move.spent else ""
            if self._plan and move == self._plan.move:
                style = "marked"
            # Hard spaces keep each on one row.
            number = Span(f"{at + 1}{_HARD_SPACE}", "key")
            words = Span(name.replace(" ", _HARD_SPACE), style)
            spans += line(*clickable((number, words), f"{_MOVE_TOKEN}{at}"), "  ")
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
        """The move's numbers are the first to give way, and then the names."""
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
        detail = line(Span(f" {plan.move.detail}", "dim"))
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
        label = line(Span(self.spec.verb.title(), "key"), ": ")
        typed = (*label, *self.editor.shown(width - width_of(label) - 1))
        return [
            self._context(width),
            *self._menu(width),
            clip((*typed, self._guide()), width),
        ]

    def hints(self) -> Hints:
        hints = [("enter", "does it")]
        if len(self.moves) > 1:
            hints.append(("tab", "next"))
        if self._plan and self._plan.move.aim:
            hints.append(("down", "aims"))
        return [*hints, *self.typing_hint(), ("escape", "cancel")]
