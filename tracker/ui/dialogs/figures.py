"""Pages of figures: a whole sheet, the odds of an attack, and the summary of a fight."""

from __future__ import annotations

from threading import Thread
from typing import TYPE_CHECKING

from tracker.core.errors import Refusal
from tracker.core.text import Line, Span, line, plural
from tracker.engine.odds import odds_of
from tracker.fight.queries import attack_command, odds_sentence
from tracker.fight.rows import titled
from tracker.reports.histogram import histogram
from tracker.reports.recap import OVERKILL, Recap
from tracker.ui.dialogs.reader import Reader
from tracker.ui.layout import fit, title
from tracker.ui.screens.fight_view import FightView
from tracker.ui.widgets.panel import sheet_rows

if TYPE_CHECKING:
    from tracker.ui.stack import LayerStack


def whole_sheet(screen: FightView) -> Reader:
    state, focus = screen.state, screen.usual_focus()
    who = state.combatants[screen.roster.cursor]
    against = state.combatants.get(
        focus.target if who.label == focus.attacker else focus.attacker
    )
    name = f"{titled(who)} · {screen.system.headline(who.sheet)}"
    return Reader(
        screen.stack,
        name,
        lambda width: sheet_rows(screen.system, state, who, against, width),
    )


class OddsChart(Reader):
    def __init__(self, screen: FightView, attacker: str, target: str) -> None:
        self.scene, self.pair = (
            screen.fight.scene(),
            {"who": attacker, "target": target},
        )
        self.weapons, self.weapon = self.scene[attacker].sheet.weapon_names, -1
        self.scene.must_stand(attacker)
        self.scene.must_reach(target)
        super().__init__(screen.stack, "", lambda width: [])
        if len(self.weapons) > 1:
            self.extras["tab"] = ("weapon", self._next_weapon)
        self._worker: Thread | None = None
        self._next_weapon()

    def _next_weapon(self) -> None:
        if self._worker:
            return
        self.weapon += 1
        weapon = self.weapons[self.weapon % len(self.weapons)] if self.weapons else ""
        attacker, target = (
            self.scene[label].short_name for label in self.pair.values()
        )
        self.name = f"Odds: {attacker} → {target}" + (f" · {weapon}" if weapon else "")
        self.rows = lambda width: [line(Span("Working it out…", "dim"))]
        self._worker = Thread(target=self._work, args=(weapon,), daemon=True)
        self._worker.start()
        self._worker.join(0.03)
        self.rewrap()
        self.tick()

    def _work(self, weapon: str) -> None:
        system = self.scene.system
        try:
            odds = odds_of(self.scene, attack_command({**self.pair, "with": weapon}))
        except Refusal as refusal:
            self.error = str(refusal)
            return
        head = [
            line(odds_sentence(system, odds)),
            (),
            title(f"{system.damage_unit.title()} from one attack, after armor"),
        ]
        self.rows = lambda width: [
            *head,
            *histogram(odds.distribution, min(width, 100), 14, apart=0),
        ]

    def tick(self) -> bool:
        if not self._worker or self._worker.is_alive():
            return False
        self._worker = None
        self.rewrap()
        return True


def odds_chart(screen: FightView) -> Reader:
    focus = screen.usual_focus()
    target = (
        focus.target
        if focus.attack is not None or not focus.attacker
        else screen.default_target(focus.attacker)
    )
    if not target:
        raise Refusal(
            "the odds are for the active combatant against the cursor: move it to a target"
        )
    return OddsChart(screen, focus.attacker, target)


def recap_reader(stack: LayerStack, recap: Recap) -> Reader:
    def rows(width: int) -> list[Line]:
        sizes = [
            len(heading) + 1 if len(heading) > 4 else 6 for heading in recap.headings
        ]
        name = max(8, min(28, width - sum(sizes) - 12))

        def row(who: Span, condition: str, figures: list[str], style: str = "") -> Line:
            numbers = "".join(
                figure.rjust(size) for figure, size in zip(figures, sizes, strict=True)
            )
            return fit(
                (
                    *fit((who,), name),
                    *fit(line(" ", Span(condition, style)), 12),
                    Span(numbers, style),
                ),
                width,
            )

        table = [
            row(
                Span(score.who.name, score.who.side),
                score.condition,
                recap.cells(score),
            )
            for score in recap.scores
        ]
        falls = [
            line(Span(f"Round {fall.round}: ", "dim"), fall.sentence)
            for fall in recap.falls
        ]
        return [
            line(
                Span(f"{recap.outcome}.", "strong"),
                f" {plural(recap.rounds, 'round')}.",
            ),
            (),
            row(Span("Who", "dim"), "At the end", list(recap.headings), "dim"),
            *table,
            line(Span(OVERKILL, "dim")),
            *([(), title("Who dropped whom"), *falls] if falls else []),
        ]

    return Reader(stack, "Summary", rows)
