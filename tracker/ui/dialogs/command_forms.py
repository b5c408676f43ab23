"""The form of any command, with a preview of the sheet as the command would leave it."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from tracker.core.commands import CommandSpec, Param
from tracker.core.errors import Refusal, listing
from tracker.core.scene import Scene
from tracker.core.state import State
from tracker.core.text import Line, Span, line
from tracker.engine.answers import rolling_of
from tracker.engine.odds import loadout_of
from tracker.fight import Reply
from tracker.language.completion import suggestions
from tracker.language.parser import as_typed, read_value, spell
from tracker.ui.dialogs.form import Form
from tracker.ui.layout import beside, wrap
from tracker.ui.screens.fight_view import FightView
from tracker.ui.widgets.panel import draw_panel

PREVIEW_WIDTH = 36
_SELDOM_EDITED = (
    "name",
    "side",
    "group",
    "init",
)  # so an edit opens on the first number of the sheet


def loadout_rows(screen: FightView, state: State, label: str) -> list[Line]:
    """What the armor buys, for the foot of a panel."""
    loadout = (
        loadout_of(Scene(screen.system, state), label)
        if label in state.combatants
        else None
    )
    if not loadout or not loadout.soak:
        return []
    lasts = (
        "never drops"
        if loadout.hits is None
        else f"drops after {loadout.hits:.1f} hits"
    )
    return [
        line(Span(f"Soaks {loadout.soak:.1f} a hit on average", "accent")),
        line(Span(f"{loadout.what} {lasts}", "accent")),
    ]


class CommandForm(Form):
    """With `changes_only`, fields left as they were are not sent. `inserted` is the entry to put the command before."""

    def __init__(
        self,
        screen: FightView,
        spec: CommandSpec,
        args: Mapping[str, Any],
        *,
        changes_only: bool = False,
        inserted: int = 0,
    ) -> None:
        self.screen, self.spec, self.changes_only, self.inserted = (
            screen,
            spec,
            changes_only,
            inserted,
        )
        self.initial = {
            name: as_typed(value) for name, value in args.items() if value is not None
        }
        wanted = [
            p.name
            for p in spec.params
            if p.name not in self.initial and p.place != "flag"
        ]
        settings = [
            p.name
            for p in spec.params
            if p.place == "key" and p.name not in _SELDOM_EDITED
        ]
        first = next(iter(settings if changes_only else wanted), "")
        name = f"Before entry {inserted}: {spec.verb}" if inserted else spec.help
        super().__init__(
            screen.stack,
            name,
            spec.params,
            self.initial,
            lambda values: screen.run(self.command()),
            first,
        )
        self._opened_as = self.command()
        self._previewed: tuple[tuple[str, int], Reply | str] | None = None

    @property
    def state(self) -> State:
        timeline = self.screen.fight.timeline
        return (
            timeline.state(timeline.position_of(self.inserted) - 1)
            if self.inserted
            else self.screen.state
        )

    def command(self) -> str:
        args = {}
        for param in self.params:
            text, was = self.values[param.name], self.initial.get(param.name, "")
            if param.place == "flag":
                text, was = text or "no", was or "no"
            by_place = param.place in ("position", "rest")
            if text == was and (
                not text or text == "no" or (self.changes_only and not by_place)
            ):
                continue
            if text or (self.changes_only and not by_place):
                args[param.name] = text or "none"
        return (f"insert {self.inserted} " if self.inserted else "") + spell(
            self.spec, args
        )

    def offered(self, param: Param) -> list[str]:
        args: dict[str, Any] = {}
        with suppress(Refusal):
            for other in self.params:
                if other.names and self.values[other.name]:
                    args[other.name] = read_value(
                        other, self.values[other.name], self.state, args
                    )
            offered = suggestions(param, self.state, args)
            if param.names != "one":
                return offered
            # Nobody is offered twice in one command, and the party's standing come first.
            others = [
                self.state.combatants[x]
                for x in offered
                if x == args.get(param.name) or x not in args.values()
            ]
            return [
                who.label
                for who in sorted(
                    others, key=lambda who: (who.status != "ok", who.side != "party")
                )
            ]
        return suggestions(param, self.screen.state, args)

    def _preview(self) -> Reply | str:
        """What the command would do, or why it would not."""
        key = (self.command(), self.screen.fight.head)
        if not self._previewed or self._previewed[0] != key:
            result: Reply | str = ""
            if self.spec.rule and not self.inserted:
                try:
                    result = self.screen.fight.do(key[0], preview=True)
                except Refusal as refusal:
                    result = (
                        ""
                        if key[0] == self._opened_as or self._incomplete()
                        else str(refusal)
                    )
            # Showing the outcome of dice that are about to be rolled would let the GM fish.
            if (
                isinstance(result, Reply)
                and self.spec.verb != "add"
                and any(a.source == "rolled" for a in result.answers)
            ):
                result = ""
            self._previewed = (key, result)
        return self._previewed[1]

    def _incomplete(self) -> bool:
        return any(
            param.required and not self.values[param.name] for param in self.params
        )

    def body(self, width: int, height: int) -> list[Line]:
        if width < 70 or not self.spec.rule or self.inserted:
            return super().body(width, height)
        now, preview = self.screen.state, self._preview()
        state = preview.state if isinstance(preview, Reply) and preview.state else now
        changed = [
            label
            for label, who in state.combatants.items()
            if now.combatants.get(label) is not who
        ]
        receiver = next(
            (label for label in changed if label != self.values.get("who")), ""
        )
        label = receiver or next(
            iter(changed), "" if self.spec.verb == "add" else self.screen.roster.cursor
        )
        size = (max(PREVIEW_WIDTH, min(50, width // 3)), height)
        panel = draw_panel(
            self.screen.system,
            state,
            label,
            size,
            before=now,
            foot=loadout_rows(self.screen, state, label),
        )
        return beside(self.fields(width - size[0], height), panel)

    def footer(self, width: int) -> list[Line]:
        preview, guide = self._preview(), super().footer(width)[1]
        if isinstance(preview, str):
            return [line(Span(preview, "warn")), guide]
        outcome = tuple(span for row in preview.rows[:4] for span in (*row, Span(" ")))
        return [*(wrap(outcome, width)[:2] if self.spec.verb != "add" else [()]), guide]


def form_for(screen: FightView, spec: CommandSpec, inserted: int = 0) -> CommandForm:
    """A command's form, aimed at the cursor or the marked."""
    state, args = screen.state, dict[str, Any]()
    if spec.verb == "set" and not inserted:
        return edit_form(screen)
    if spec.verb == "rule":
        rules = {
            key: screen.system.house_rule(state, key)
            for key in screen.system.house_rules
        }
        return CommandForm(screen, spec, rules, changes_only=True, inserted=inserted)
    if (
        spec.params
        and spec.params[0].names
        and spec.params[0].required
        and screen.roster.cursor
    ):
        args[spec.params[0].name] = (
            screen.roster.cursor
            if spec.params[0].names == "one"
            else screen.selection()
        )
    return CommandForm(screen, spec, args, inserted=inserted)


def edit_form(screen: FightView) -> CommandForm:
    targets = screen.selection()
    who = screen.state.combatants[targets[0]]
    own = {
        "name": who.name,
        "side": who.side,
        "group": who.group or None,
        "init": who.initiative,
        "hidden": who.hidden,
    }
    args = {"targets": targets, **screen.system.form_values(who.sheet), **own}
    spec = screen.fight.commands["set"]
    form = CommandForm(
        screen,
        spec,
        {key: args[key] for key in args if spec.param(key)},
        changes_only=True,
    )
    form.name = (
        f"Edit {listing((screen.state.combatants[label].name for label in targets), 2)}"
    )
    return form


def rolling_form(screen: FightView) -> CommandForm:
    """Opens on the change most likely wanted: the opposite of what holds for the cursor's side."""
    who = screen.state.combatants[screen.need_someone()]
    asked = rolling_of(screen.state, who.label, screen.fight.usual_rolling) == "ask"
    targets = screen.selection() if screen.roster.marks else who.side
    return CommandForm(
        screen,
        screen.fight.commands["rolls"],
        {"targets": targets, "mode": "auto" if asked else "ask"},
    )


def keep_form(screen: FightView) -> CommandForm:
    return CommandForm(
        screen, screen.fight.commands["keep"], {"who": screen.need_someone()}
    )


def delay_form(screen: FightView) -> CommandForm:
    cursor = screen.need_someone()
    return CommandForm(
        screen,
        screen.fight.commands["delay"],
        {"after": None if cursor == screen.state.active else cursor},
    )
