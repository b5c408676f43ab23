"""The middle of the GM's screen: the initiative list, the panels and the log."""

from contextlib import suppress

from tracker.core.commands import Command
from tracker.core.errors import Damaged
from tracker.core.scene import Scene
from tracker.core.state import State
from tracker.core.system import RuleSystem
from tracker.core.text import Line, Span, line, percent
from tracker.fight.players.sightings import is_quick_to_read, other_labels
from tracker.ui.between_keys import PanelOdds
from tracker.ui.prompts.base import focus_of
from tracker.ui.screens.play import Focus, PlayScreen
from tracker.ui.toolkit.layout import beside, box, padded, restyled, title, wrap_all
from tracker.ui.widgets.arrangement import Plan, plan
from tracker.ui.widgets.log import LogView, text_rows
from tracker.ui.widgets.panel import Panels, Scroll
from tracker.ui.widgets.roster_row import row_count

_WIDTH_FOR_ARMOR_ODDS = 39
_ROOM_FOR_A_CHANCE = len("│  hits 100%│")


def _pair(attacker: str, target: str, room: int) -> Span:
    """The words "meg → m1:", cut short so that the chance beside them fits."""
    if len(f"{attacker} → {target}:") > room:
        each = max(1, (room - len(" → :")) // 2)
        attacker = attacker[: max(each, 2 * each - len(target))]
        target = target[: max(each, 2 * each - len(attacker))]
    return Span(f"{attacker} → {target}:", "dim")


class FightPanes:
    def __init__(self, screen: PlayScreen, log: LogView, odds: PanelOdds) -> None:
        self.screen = screen
        self.log = log
        self.odds = odds
        self._sizes = plan(0, 0, 0)  # as last drawn
        self._scrolled_back = 0  # rows of the log that are below the view
        self._sheets: list[str] = []  # the label in each panel
        self.panels = Panels(screen.system)

    def scroll(self, rows: int, x: int, y: int) -> bool:
        """Scrolls the log or the panel at that cell. False over the list."""
        if y >= self._sizes.top:
            self._scrolled_back = max(0, self._scrolled_back - rows)
            return True
        left = self._sizes.roster
        for label, width in zip(self._sheets, self._sizes.panels, strict=False):
            if left <= x < left + width:
                self.panels.scrolls.setdefault(label, Scroll()).rows += rows
                return True
            left += width
        return False

    def scroll_home(self) -> None:
        self._scrolled_back = 0
        self.panels.scrolls = {}

    def _plan(self, width: int, height: int) -> Plan:
        rows_need = self.screen.system.panel_width
        return plan(width, height, row_count(self.screen.state), rows_need=rows_need)

    def draw(self, width: int, height: int) -> list[Line]:
        sizes = self._plan(width, height)
        self._sizes = sizes
        return [
            *self.draw_top(width, height, sizes.top),
            *self._log(width, sizes.log),
        ]

    def draw_top(self, width: int, height: int, top: int) -> list[Line]:
        """The initiative list and the panels, in `top` of the body's `height` rows."""
        screen = self.screen
        focus = focus_of(screen)
        state = focus.state or screen.state
        before = screen.state if focus.state else screen.before
        if not state.combatants and state.coming:
            return screen.roster.draw(state, width, top, None)
        if not state.combatants:
            return self._invitation(width, top)
        sizes = self._plan(width, height)
        if is_quick_to_read(screen.session.fight.timeline):
            with suppress(Damaged):  # play goes on from a snapshot past the damage
                screen.roster.players_labels = other_labels(
                    screen.session.fight.timeline
                )
        roster = screen.roster.draw(state, sizes.roster, top, before, focus.aimed_at)
        panels = self._panels(focus, state, before, sizes.panels, top)
        return beside(roster, *panels)

    def _invitation(self, width: int, height: int) -> list[Line]:
        """What an empty fight shows in place of the list."""
        adds = self.screen.key_of("add")
        sentences = [
            f"Nobody is in this fight yet. Press {adds} to add someone, "
            "from the library or a form."
        ]
        if type(self.screen.system).read_text is not RuleSystem.read_text:
            sentences.append("Or paste stat blocks straight into this screen.")
        rows = padded(wrap_all(map(line, sentences), width - 4))
        return box([(), *rows], width, height, title("Initiative"))

    def _panels(
        self,
        focus: Focus,
        state: State,
        before: State | None,
        widths: tuple[int, ...],
        height: int,
    ) -> list[list[Line]]:
        """A single panel follows the cursor. Two show the attacker and the target."""
        cursor = self.screen.roster.subject
        if self.screen.roster.wave:  # the cursor is on reinforcements
            state = state.with_reinforcements()
            pairs = [(cursor, ""), (focus.attacker, "")]
            focus = Focus()  # no odds: nobody can attack them yet
        elif len(widths) > 1:
            pairs = [(focus.attacker, focus.target), (focus.target, focus.attacker)]
        elif cursor == focus.target:
            pairs = [(cursor, focus.attacker)]
        else:
            pairs = [(cursor, focus.target)]
        self._sheets = [label for label, _ in pairs]
        foot = self._odds(focus, widths[-1]) if widths else []
        return self.panels.columns(state, pairs, widths, height, before, foot)

    def _odds(self, focus: Focus, width: int) -> list[Line]:
        """The two rows of odds at the foot of the last panel."""
        system = self.screen.system
        state = self.screen.state
        attacker = state.combatants.get(focus.attacker)
        target = state.combatants.get(focus.target)
        if focus.attack is None or not attacker or not target:
            return []
        if attacker.status != "ok" or target.beyond_reach:
            return []
        if attacker.marker or target.marker:
            return []
        args = {"attackers": [attacker.label], "targets": [target.label]}
        command = Command("attack", {**args, **focus.attack})
        odds = self.odds.get(Scene(system, state), command)
        pair = _pair(attacker.label, target.label, width - _ROOM_FOR_A_CHANCE)
        if odds is None:
            return [(pair,), ()]
        about = "" if odds.exact else "~"
        hits = line(pair, Span(f" hits {about}{percent(odds.hit)}", "accent"))
        if not odds.exact:
            hits += line(Span(" sampled", "dim"))
        figures = [
            f"{about}{odds.damage:.1f} {system.damage_unit}",
            f"drops {about}{percent(odds.drop)}",
        ]
        if odds.armor_loss and width >= _WIDTH_FOR_ARMOR_ODDS:
            figures.append(f"armor {percent(odds.armor_loss)}")
        return [hits, line(Span(", ".join(figures), "dim"))]

    def _log(self, width: int, height: int) -> list[Line]:
        timeline = self.screen.session.fight.timeline
        said = (restyled(row, "hidden") for row in focus_of(self.screen).said)
        unfinished = text_rows(said, width - 2, 4)
        size = (width - 2, height - 2 + self._scrolled_back)
        rows = self.log.ending_at(timeline, len(timeline), size, after=unfinished)
        self._scrolled_back = max(0, len(rows) - (height - 2))
        below: Line = ()
        if self._scrolled_back:
            below = line(Span(f"▼{self._scrolled_back}", "accent"))
        return box(rows, width, height, title("Log"), foot=below)
