"""The odds of one attack, with a chart of its damage."""

from tracker.core.errors import Refusal
from tracker.core.text import Line, Span, line
from tracker.core.views import histogram
from tracker.engine.odds import Odds, odds_of
from tracker.fight.queries import attack_command, odds_sentence
from tracker.ui.screens.fight_view import FightView
from tracker.ui.toolkit.background import Later
from tracker.ui.toolkit.layout import title
from tracker.ui.toolkit.reader import Reader

_CHART_WIDTH = 100
_CHART_ROWS = 14


class OddsChart(Reader):
    def __init__(self, screen: FightView, attacker: str, target: str) -> None:
        super().__init__(screen.stack, "", self._rows)
        self.system = screen.fight.system
        self.scene = screen.fight.scene()
        self.scene.must_stand(attacker)
        self.scene.must_reach(target)
        self.attacker = self.scene[attacker]
        self.target = self.scene[target]
        self.weapons = self.attacker.sheet.weapon_names or [""]
        self.odds: Odds | None = None
        self._working: Later[Odds] | None = None
        if len(self.weapons) > 1:
            self.extras["tab"] = ("weapon", self._next_weapon)
        self._begin()

    def _next_weapon(self) -> None:
        if not self._working:
            self.weapons = [*self.weapons[1:], self.weapons[0]]
            self._begin()

    def _begin(self) -> None:
        self.name = f"Odds: {self.attacker.short_name} → {self.target.short_name}"
        if self.weapons[0]:
            self.name += f" · {self.weapons[0]}"
        self.odds = None
        self.rewrap()
        self._working = Later(self.stack, self._work)

    def _work(self) -> Odds:
        pair = {"who": self.attacker.label, "target": self.target.label}
        return odds_of(self.scene, attack_command(pair | {"with": self.weapons[0]}))

    def tick(self) -> bool:
        working = self._working
        if not (working and working.is_ready):
            return False
        self._working = None
        self.rewrap()
        self.odds = working.result()
        return True

    def _rows(self, width: int) -> list[Line]:
        if self.odds is None:
            return [line(Span("Working it out…", "dim"))] if self._working else []
        system = self.system
        width = min(width, _CHART_WIDTH)
        return [
            line(odds_sentence(system, self.odds)),
            (),
            title(f"{system.damage_unit.title()} from one attack, after armor"),
            *histogram(self.odds.distribution, width, _CHART_ROWS, apart=0),
        ]


def odds_chart(screen: FightView) -> Reader:
    focus = screen.usual_focus()
    target = focus.target
    if focus.attack is None and focus.attacker:
        target = screen.default_target(focus.attacker)
    if not target:
        raise Refusal(
            "the odds are for the active combatant against the cursor: "
            "move it to a target"
        )
    return OddsChart(screen, focus.attacker, target)
