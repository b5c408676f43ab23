"""The form of any command, beside a sheet that shows what the command would do."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from tracker.core.commands import Args, Command, CommandSpec, Param
from tracker.core.errors import Refusal
from tracker.core.scene import Scene
from tracker.core.state import PARTY, State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span, joined, line
from tracker.engine.odds import loadout_of
from tracker.fight import Reply
from tracker.language.completion import suggestions
from tracker.language.names import unmistakable
from tracker.language.parser import as_typed, read_value, spell
from tracker.ui.screens.fight_view import FightView
from tracker.ui.toolkit.dialog import warning
from tracker.ui.toolkit.form import Form, Values
from tracker.ui.toolkit.layout import beside, clamp, wrap
from tracker.ui.widgets.panel import Panels

_WIDTH_FOR_A_PREVIEW = 70
_HEIGHT_FOR_A_PREVIEW = 20
_ABOUT_NO_SHEET = ("rolls", "delay", "move", "next", "start", "roll", "log", "say")
_MOST_UNFOLDED = 8  # fields; a longer form opens short
_MAIN_FIELDS = 4  # where none is marked as coming first


# The sheet beside a form


def preview_width(width: int) -> int:
    """The width of the sheet beside a form, or 0 in a narrow window."""
    return clamp(width // 3, 36, 50) if width >= _WIDTH_FOR_A_PREVIEW else 0


def _what_armor_buys(system: RuleSystem[Any], state: State, label: str) -> list[Line]:
    if label not in state.combatants or state.combatants[label].marker:
        return []
    loadout = loadout_of(Scene(system, state), label)
    if not loadout or not loadout.soak:
        return []
    lasts = "never drops"
    if loadout.hits is not None:
        lasts = f"drops after {loadout.hits:.1f} hits"
    return [
        line(Span(f"Soaks {loadout.soak:.1f} a hit on average", "accent")),
        line(Span(f"{loadout.what} {lasts}", "accent")),
    ]


def preview_panel(
    system: RuleSystem[Any],
    state: State,
    before: State | None,
    label: str,
    size: tuple[int, int],
) -> list[Line]:
    """A sheet with its changes highlighted, and what its armor is worth on average."""
    foot = _what_armor_buys(system, state, label)
    return Panels(system).one(state, (label, ""), size, before, foot)


# The form


def _by_place(param: Param) -> bool:
    return param.place in ("position", "rest")


def main_fields(params: Sequence[Param]) -> list[str]:
    """The names of the fields that a short form shows."""
    keyed = [param for param in params if not _by_place(param)]
    first = [param for param in keyed if param.first] or keyed[:_MAIN_FIELDS]
    # A last, optional word after the keys is only another way to type one of them.
    after_keys = params[params.index(keyed[-1]) :] if keyed else ()
    placed = [param for param in params if _by_place(param) and param not in after_keys]
    return [
        param.name
        for param in params
        if param in placed or param.required or param in first
    ]


def _typed_args(spec: CommandSpec, args: Args, state: State) -> Values:
    typed = {}
    for param in spec.params:
        value = args.get(param.name)
        if param.names and isinstance(value, list):
            value = unmistakable(state, value)
        if value is not None:
            typed[param.name] = as_typed(value)
    return typed


def _first_to_fill(spec: CommandSpec, given: Values, changes_only: bool) -> str:
    if changes_only:
        wanted = [param for param in spec.params if param.place == "key"]
    else:
        wanted = [param for param in spec.params if param.name not in given]
    return next((param.name for param in wanted if param.place != "flag"), "")


class Outlook(NamedTuple):
    """What a command would do, or why it is refused. Both are empty if unknown."""

    reply: Reply | None = None
    problem: str = ""


class CommandForm(Form):
    """A form that runs one command, with its fields filled in from `args`.

    With `changes_only`, only fields that the GM changed are sent. With `inserted`, the
    command goes in before the entry with that number.
    """

    def __init__(
        self,
        screen: FightView,
        spec: CommandSpec,
        args: Args,
        *,
        changes_only: bool = False,
        inserted: int = 0,
        short: Collection[str] = (),
    ) -> None:
        self.screen = screen
        self.spec = spec
        self.changes_only = changes_only
        self.inserted = inserted
        self.initial = _typed_args(spec, args, screen.state)
        if not short and len(spec.params) > _MOST_UNFOLDED:
            short = main_fields(spec.params)
        first = _first_to_fill(spec, self.initial, changes_only)
        super().__init__(
            screen.stack,
            f"Before entry {inserted}: {spec.help}" if inserted else spec.help,
            spec.params,
            self.initial,
            submit=lambda values: self.confirm(),
            first=first if not short or first in short else "",
            short=short,
        )
        if not inserted:
            self.short_name = spec.verb.title()
        self._opened_with = self.values
        self._outlook = Outlook()
        self._outlook_of: tuple[Values, int] | None = None

    @property
    def state(self) -> State:
        """The state that the command will run on: the present, unless inserted."""
        if not self.inserted:
            return self.screen.state
        timeline = self.screen.fight.timeline
        return timeline.state(timeline.position_of(self.inserted) - 1)

    # The command

    def _sent(self, param: Param, text: str) -> str:
        """The text to send for a field, or "" to leave the argument out."""
        was = self.initial.get(param.name, "")
        if param.place == "flag":
            text = text or "no"
            was = was or "no"
            if text == was == "no":
                return ""
        if self.changes_only and not _by_place(param):
            return "" if text == was else text or "none"
        return text

    def arguments(self) -> Values:
        values = self.values
        sent = {
            param.name: self._sent(param, values[param.name])
            for param in self.spec.params
        }
        return {name: text for name, text in sent.items() if text}

    def request(self) -> str | Command:
        command = spell(self.spec, self.arguments())
        return f"insert {self.inserted} {command}" if self.inserted else command

    def confirm(self) -> None:
        self.screen.run(self.request())

    def _named(self, state: State) -> dict[str, Any]:
        """The labels in the fields that name combatants, up to the first mistake."""
        named: dict[str, Any] = {}
        with suppress(Refusal):
            for param in self.spec.params:
                if param.names and (text := self.values[param.name]):
                    named[param.name] = read_value(param, text, state, named)
        return named

    def offered(self, param: Param) -> list[str]:
        try:
            state = self.spec.scope(self.state)
        except Refusal:  # another terminal has undone the entry to insert before
            state = self.screen.state
        named = self._named(state)
        naming = (x for x in self.spec.params if x.names)
        wanted = {x.name for x in naming if x.required or self.values[x.name]}
        if not param.names and wanted != set(named):
            return list(param.choices)  # the rest depends on whom the command is about
        offered = suggestions(param, state, named)
        if param.names != "one":
            return offered
        taken = [label for name, label in named.items() if name != param.name]
        free = [
            x for x in state.in_order() if x.label in offered and x.label not in taken
        ]
        free.sort(key=lambda who: (who.status != "ok", who.side != PARTY))
        return [who.label for who in free]

    # The preview

    def may_show(self, reply: Reply) -> bool:
        """Whether the preview is fair. Showing a roll would let the GM fish."""
        return not any(answer.source == "rolled" for answer in reply.answers)

    def _look_ahead(self) -> Outlook:
        if not self.spec.rule or self.inserted:
            return Outlook()
        try:
            reply = self.screen.fight.do(self.request(), preview=True)
        except Refusal as refusal:
            too_soon = self.values == self._opened_with or self.missing()
            return Outlook() if too_soon else Outlook(problem=self.explained(refusal))
        return Outlook(reply) if self.may_show(reply) else Outlook()

    @property
    def outlook(self) -> Outlook:
        asked = (self.values, self.screen.fight.head)
        if asked != self._outlook_of:
            self._outlook_of = asked
            self._outlook = self._look_ahead()
        return self._outlook

    def _shown_label(self, after: State) -> str:
        """Whose sheet to show. If two sheets change, the receiver's is shown."""
        now = self.screen.state.with_reinforcements().combatants
        changed = [
            label
            for label, who in after.combatants.items()
            if now.get(label) is not who
        ]
        receivers = [label for label in changed if label != self.values.get("who")]
        subject = self.initial.get("targets", "").partition(",")[0]
        if subject not in self.screen.state.coming:
            subject = self.screen.roster.cursor
        return next(iter(receivers or changed), subject)

    def panel(self, size: tuple[int, int]) -> list[Line]:
        now = self.screen.state.with_reinforcements()
        reply = self.outlook.reply
        after = reply.state.with_reinforcements() if reply and reply.state else now
        label = self._shown_label(after)
        return preview_panel(self.screen.system, after, now, label, size)

    def has_panel(self) -> bool:
        if self.inserted or self.spec.verb in _ABOUT_NO_SHEET:
            return False
        return bool(self.spec.rule and self.screen.state.combatants)

    def _panel_width(self, width: int) -> int:
        return preview_width(width) if self.has_panel() else 0

    def floating_height(self, width: int, most: int) -> int:
        side = self._panel_width(width)
        own = super().floating_height(width - side, most)
        return max(own, _HEIGHT_FOR_A_PREVIEW) if side else own

    def body(self, width: int, height: int) -> list[Line]:
        side = self._panel_width(width)
        fields = super().body(width - side, height)
        return beside(fields, self.panel((side, height))) if side else fields

    def footer(self, width: int) -> list[Line]:
        reply, problem = self.outlook
        if not reply:
            return [warning(problem), self.guide()]
        return [*wrap(joined(reply.rows[:4]), width)[:2], self.guide()]


class FollowUp(CommandForm):
    """A form of just the fields in `args`. With no change, Enter only closes it."""

    def __init__(self, screen: FightView, spec: CommandSpec, args: Args) -> None:
        super().__init__(screen, spec, args, changes_only=True, short=list(args))

    def confirm(self) -> None:
        if self.values != self._opened_with:
            super().confirm()
