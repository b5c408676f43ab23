"""The armor and weapon editor."""

from functools import partial

from tracker.core.errors import Refusal
from tracker.core.text import Line, Span, line
from tracker.core.views import Gear, GearAction
from tracker.ui.dialogs.command_forms import PREVIEW_WIDTH, CommandForm, loadout_rows
from tracker.ui.dialogs.picker import ROW_TOKEN, Choice, Picker, list_box
from tracker.ui.layer import MOVES, Hints
from tracker.ui.layout import beside, padded
from tracker.ui.screens.fight_view import FightLayer, FightView
from tracker.ui.stack import hint_line
from tracker.ui.widgets.panel import draw_panel

_MOVES = MOVES | {"j": 1, "k": -1}


class GearEditor(FightLayer):
    def __init__(self, screen: FightView) -> None:
        super().__init__(screen)
        self.label, self.chosen, self.top = screen.need_someone(), 0, 0

    def tick(self) -> bool:
        if gone := self.label not in self.screen.state.combatants:
            self.close()
        return gone

    @property
    def things(self) -> list[Gear]:
        who = self.screen.state.combatants.get(self.label)
        return self.fight.system.gear(who) if who else []

    def _thing(self) -> Gear | None:
        things = self.things
        self.chosen = max(0, min(self.chosen, len(things) - 1))
        return things[self.chosen] if things else None

    def _actions(self) -> list[GearAction]:
        thing, who = self._thing(), self.screen.state.combatants.get(self.label)
        return [
            *(self.fight.system.new_gear(who) if who else ()),
            *(thing.actions if thing else ()),
        ]

    def _wearers(self) -> str:
        """Numbered copies who are still equipped alike get new things together."""
        state, system = self.screen.state, self.fight.system
        who = state.combatants[self.label]
        group = [
            other
            for other in state.in_order()
            if who.group and other.group == who.group
        ]
        alike = all(
            [thing.row for thing in system.gear(other)]
            == [thing.row for thing in self.things]
            for other in group
        )
        return (
            who.group
            if len(group) > 1 and alike and who.short_name != who.name
            else self.label
        )

    def _open(self, action: GearAction) -> None:
        args = action.args | (
            {"targets": self._wearers()} if "targets" in action.args else {}
        )
        spec, editing = self.fight.commands[action.verb], action.key == "e"
        form = self.stack.push(
            CommandForm(
                self.screen, spec, args, changes_only=editing and "targets" not in args
            )
        )
        if editing:
            form.at = next(
                at
                for at, p in enumerate(spec.params)
                if not p.names and not p.options and p.name != "name"
            )

    def _from_library(self, query: str) -> list[Choice]:
        commands, wearers = self.fight.commands, self._wearers()
        return [
            Choice(
                item.name,
                item.summary,
                partial(self._open_item, item.kind, item.fields | {"targets": wearers}),
            )
            for item in self.fight.library.search(query, creatures=False)
            if item.kind in commands
        ]

    def _open_item(self, verb: str, args: dict[str, object]) -> None:
        self.stack.push(CommandForm(self.screen, self.fight.commands[verb], args))

    def _keep(self) -> None:
        if not (thing := self._thing()) or not thing.kind:
            raise Refusal("put the cursor on armor or a weapon to keep it")
        self.stack.push(
            CommandForm(
                self.screen,
                self.fight.commands["keep"],
                {"who": self.label, "item": thing.name},
            )
        )

    def key(self, key: str) -> None:
        action = next(
            (
                action
                for action in self._actions()
                if action.key == ("e" if key == "enter" else key)
            ),
            None,
        )
        if key in ("escape", "q") or self.tick():
            self.close()
        elif action:
            self._open(action)
        elif key in _MOVES:
            self.chosen += _MOVES[key]
        elif key == "+":
            self.stack.push(
                Picker(
                    self.stack,
                    "Armor and weapons in the library",
                    self._from_library,
                    "Type to search.",
                )
            )
        elif key == "K":
            self._keep()
        elif key in ("u", "U"):
            self.screen.run("undo" if key == "u" else "redo")
        elif key == "?":
            self.screen.do_help()

    def click(self, token: str) -> None:
        if token.startswith(ROW_TOKEN):
            self.chosen = int(token.removeprefix(ROW_TOKEN))

    def body(self, width: int, height: int) -> list[Line]:
        self._thing()
        state, side = (
            self.screen.state,
            max(PREVIEW_WIDTH, min(50, width // 3)) if width >= 70 else 0,
        )
        rows = padded(
            [thing.row for thing in self.things]
            or [line(Span("Nothing yet: see the keys below.", "dim"))]
        )
        listed, self.top = list_box(
            rows, self.chosen, self.top, (width - side, height), "Armor and weapons"
        )
        if not side:
            return listed
        foot = loadout_rows(self.screen, state, self.label)
        return beside(
            listed,
            draw_panel(
                self.fight.system,
                state,
                self.label,
                (side, height),
                "",
                self.screen.before,
                foot,
            ),
        )

    def footer(self, width: int) -> list[Line]:
        thing = self._thing()
        if not thing:
            return [self.screen.message, ()]
        hints = [(action.key, action.label) for action in thing.actions] + (
            [("K", "keep")] if thing.kind else []
        )
        return [
            self.screen.message,
            (Span(f"{thing.name[:20]}:", "strong"), *hint_line(hints, width)),
        ]

    def hints(self) -> Hints:
        who = self.screen.state.combatants.get(self.label)
        new = [
            (action.key, action.label)
            for action in (self.fight.system.new_gear(who) if who else ())
        ]
        return [*new, ("+", "from the library"), ("u", "undo"), ("escape", "done")]
