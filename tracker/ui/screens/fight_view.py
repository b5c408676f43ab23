"""The fight as the GM sees it, and the running of commands on it. `fight.py` adds the keys."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any, NamedTuple

from tracker.core.combat import on_turn
from tracker.core.commands import Command
from tracker.core.errors import Refusal, listing
from tracker.core.scene import Scene
from tracker.core.state import State
from tracker.core.text import Line, Span, line, percent, plural
from tracker.core.turns import up_next
from tracker.fight import Fight, Preview, Question, Reply, Session, Step
from tracker.fight.draft import RollingMode
from tracker.fight.rows import likely_target, winner
from tracker.ui.layer import Layer, Screen
from tracker.ui.layout import beside, box, padded, restyled, title, wrap_all
from tracker.ui.odds import OddsCache
from tracker.ui.widgets.arrangement import header, plan, turn_words
from tracker.ui.widgets.log import LogView, text_rows
from tracker.ui.widgets.panel import draw_panel
from tracker.ui.widgets.roster import Roster

if TYPE_CHECKING:
    from tracker.ui.dialogs.simulation import Simulation
    from tracker.ui.stack import LayerStack


class Focus(NamedTuple):
    """What a prompt wants the board to show."""

    attacker: str = ""
    target: str = ""
    attack: dict[str, Any] | None = None  # the arguments to show the odds of
    aimed_at: Collection[str] = ()
    state: State | None = None
    said: tuple[Line, ...] = ()  # log rows of a command that is not finished


class FightLayer(Layer):
    """A prompt or dialog of the fight screen."""

    def __init__(self, screen: FightView) -> None:
        super().__init__(screen.stack)
        self.screen, self.fight = screen, screen.fight

    def focus(self) -> Focus | None:
        return None

    def fight_changed(self) -> None:
        """Another terminal has written to the fight."""


class FightView(Screen):
    def __init__(self, stack: LayerStack, fight: Fight) -> None:
        super().__init__(stack)
        self.fight, self.system = fight, fight.system
        fight.usual_rolling = stack.settings.rolling
        self.roster, self.log, self.odds = (
            Roster(fight.system),
            LogView(fight.author),
            OddsCache(),
        )
        self.history: list[str] = []  # of the `:` line
        self.session = Session(fight)
        self.simulation: Simulation | None = None
        self.shown = fight.state
        self.before = (
            fight.timeline.state(len(fight.timeline) - 1)
            if len(fight.timeline)
            else None
        )
        self.roster.settle(self.shown)

    @property
    def state(self) -> State:
        return self.fight.state

    def closed(self) -> None:
        if self.simulation:
            self.simulation.cancel()
        self.fight.close()

    # Running commands

    def run(self, request: str | Command, rolling: RollingMode = "usual") -> None:
        """Raises a refusal for the caller to show. A question opens a prompt."""
        self.take(lambda: self.session.begin(request, rolling))

    def take(self, move: Callable[[], Step]) -> None:
        """Makes a move of the session, and shows the step that it leads to."""
        try:
            step = move()
        finally:
            self.catch_up()
        if isinstance(step, Question):
            from tracker.ui.prompts.ask import AskPrompt

            self.stack.push(AskPrompt(self, step))
        elif isinstance(step, Preview):
            from tracker.ui.dialogs.correction import CorrectionPreview

            self.stack.push(CorrectionPreview(self, step))
        else:
            self._report(step)

    def _report(self, reply: Reply) -> None:
        self.message = ()
        if reply.state is None and len(reply.rows) > 2:
            from tracker.ui.dialogs.reader import Reader

            self.stack.push(
                Reader(self.stack, reply.verb.title(), lambda width: reply.rows)
            )
        elif len(reply.revisions) > 1 or not (reply.entry or reply.revisions):
            self.message = tuple(
                span for row in reply.rows[:8] for span in (*row, Span(" "))
            )
        else:
            self.message = self._tally()

    def _tally(self) -> Line:
        """The gist of a group's attack, which may be longer than the log is tall."""
        facts = self.fight.timeline.entry(len(self.fight.timeline)).facts
        count = {
            kind: sum(fact.amount for fact in facts if fact.kind == kind)
            for kind in ("attack", "hit")
        }
        if count["attack"] < 2:
            return ()
        gist = f"{plural(count['attack'], 'attack')}, {plural(count['hit'], 'hit')}."
        struck = {
            kind: [
                self.state.anyone(x)
                for x in dict.fromkeys(f.who for f in facts if f.kind == kind)
            ]
            for kind in ("down", "damage", "armor")
        }
        hurt = [
            "{} {}/{}".format(who.short_name, *who.sheet.health)
            for who in struck["damage"]
            if who.status == "ok"
        ]
        fallen, broken = (
            [who.short_name for who in struck[kind]] for kind in ("down", "armor")
        )
        return line(
            gist,
            Span(f" Down: {listing(fallen)}.", "bad") if fallen else "",
            Span(f" Hurt: {listing(hurt)}.", "warn") if hurt else "",
            f" Armor lost: {listing(broken)}." if broken else "",
        )

    def catch_up(self) -> None:
        """Moves the cursor with the turn, or to a newcomer, and notes what to highlight."""
        before, state = self.shown, self.state
        if state is before:
            return
        self.before, self.shown = before, state
        if (state.round, state.active) != (before.round, before.active):
            self.roster.point(state.active)
        elif len(state.combatants) > len(before.combatants):
            self.roster.point(
                next(
                    label
                    for label in state.combatants
                    if label not in before.combatants
                )
            )
        self.roster.settle(state)

    def tick(self) -> bool:
        cursor = self.roster.cursor
        if not self.session.refresh():
            return self.odds.tick()
        self.catch_up()
        self.message = ()
        if self.stack.top is not self and cursor in self.state.combatants:
            self.roster.point(cursor)  # a prompt is using it
        for layer in self.stack.layers[:]:
            if isinstance(layer, FightLayer):
                layer.fight_changed()
        return True

    # Drawing

    def ready(self) -> list[str]:
        """Those of the active group who can still act, the active combatant first."""
        state = self.state
        block = sorted(
            self.roster.block_of(state, state.active),
            key=lambda label: label != state.active,
        )
        able = (label for label in block if state.combatants[label].status == "ok")
        return [
            label
            for label in able
            if on_turn(state, label) and state.actions_left(label)
        ]

    def default_target(self, attacker: str) -> str:
        state = self.state
        mates = (
            state.last_target.get(label, "")
            for label in self.roster.block_of(state, attacker)
        )
        return likely_target(state, attacker, (self.roster.cursor, *mates))

    def usual_focus(self) -> Focus:
        state, cursor = self.state, self.roster.cursor
        attacker = next(iter(self.ready()), state.active or cursor)
        if attacker not in state.combatants:
            return Focus()
        target = (
            cursor
            if cursor not in (attacker, state.active)
            else self.default_target(attacker)
        )
        opposed = (
            target and state.combatants[target].side != state.combatants[attacker].side
        )
        return Focus(attacker, target, {} if opposed else None)

    def _focus(self) -> Focus:
        wanted = (
            layer.focus()
            for layer in reversed(self.stack.layers)
            if isinstance(layer, FightLayer)
        )
        return next(filter(None, wanted), None) or self.usual_focus()

    def _odds_rows(self, focus: Focus, width: int) -> list[Line]:
        state = self.state
        attacker, target = (
            state.combatants.get(focus.attacker),
            state.combatants.get(focus.target),
        )
        if (
            focus.attack is None
            or not attacker
            or not target
            or attacker.status != "ok"
            or target.beyond_reach
        ):
            return []
        command = Command(
            "attack",
            {"attackers": [attacker.label], "targets": [target.label], **focus.attack},
        )
        odds = self.odds.get(Scene(self.system, state), command)
        pair = line(Span(f"{attacker.label} → {target.label}:", "dim"))
        if odds is None:
            return [pair, ()]
        about = "" if odds.exact else "~"
        figures = f"{about}{odds.damage:.1f} {self.system.damage_unit}, drops {about}{percent(odds.drop)}"
        figures += (
            f", armor {percent(odds.armor_loss)}"
            if odds.armor_loss and width > 38
            else ""
        )
        sampled = "" if odds.exact else " sampled"
        return [
            (
                *pair,
                Span(f" hits {about}{percent(odds.hit)}", "accent"),
                Span(sampled, "dim"),
            ),
            line(Span(figures, "dim")),
        ]

    def draw_top(self, width: int, height: int, top: int) -> list[Line]:
        """The initiative list and the panels."""
        focus, sizes = self._focus(), plan(width, height, len(self.state.combatants))
        state, before = (
            (focus.state, self.state) if focus.state else (self.state, self.before)
        )
        if not state.combatants:
            advice = (
                f"Nobody is in this fight yet. Press {self.key_of('add')} to add someone, from the library or a form.",
                "Or paste stat blocks straight into this screen.",
            )
            return box(
                [(), *padded(wrap_all(map(line, advice), width - 4))],
                width,
                top,
                title("Initiative"),
            )
        columns = [self.roster.draw(state, sizes.roster, top, before, focus.aimed_at)]
        cursor, odds = (
            self.roster.cursor,
            self._odds_rows(focus, sum(sizes.panels[-1:])),
        )
        pair = [(focus.attacker, focus.target), (focus.target, focus.attacker)]
        if len(sizes.panels) == 1:
            pair = [
                (cursor, focus.attacker if cursor == focus.target else focus.target)
            ]
        for at, (panel_width, (label, against)) in enumerate(
            zip(sizes.panels, pair, strict=False), 1
        ):
            foot = odds if at == len(sizes.panels) else []
            columns.append(
                draw_panel(
                    self.system, state, label, (panel_width, top), against, before, foot
                )
            )
        return beside(*columns)

    def body(self, width: int, height: int) -> list[Line]:
        sizes, timeline = (
            plan(width, height, len(self.state.combatants)),
            self.fight.timeline,
        )
        unfinished = text_rows(
            (restyled(row, "hidden") for row in self._focus().said), width - 2, 4
        )
        rows = self.log.ending_at(
            timeline, len(timeline), (width - 2, sizes.log - 2), after=unfinished
        )
        return [
            *self.draw_top(width, height, sizes.top),
            *box(rows, width, sizes.log, title("Log")),
        ]

    def header(self, width: int) -> Line:
        state, scene = self.state, Scene(self.system, self.state)
        following, doing = up_next(state), "is up"
        if state.active and state.combatants[state.active].sheet.actions > 1:
            doing = f"is up ({plural(state.actions_left(state.active), 'action')})"
        if self.ready()[:1] not in ([], [state.active]):
            doing = "has acted"
        middle = turn_words(
            state.round,
            scene.name(state.active) if state.active else None,
            scene.name(following) if following else None,
            doing,
        )
        if state.round and (side := winner(state)):
            middle = line(
                Span(f"Round {state.round}", "strong"),
                " · ",
                Span(f"the {side} won", f"{side} strong"),
            )
        saved = (
            Span("read-only", "warn") if self.fight.read_only else Span("saved", "good")
        )
        return header(self.fight.title, self.system.title, middle, (saved,), width)

    def need_someone(self) -> str:
        if not self.roster.cursor:
            raise Refusal(
                f"nobody is in the fight yet: {self.key_of('add')} adds someone"
            )
        return self.roster.cursor
