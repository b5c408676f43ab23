"""The odds of one attack, with a chart of its damage."""

from functools import partial
from itertools import cycle

from tracker.core.errors import Refusal
from tracker.core.text import Line, line
from tracker.core.views import histogram
from tracker.engine.odds import Odds, odds_of
from tracker.fight.queries import attack_command, odds_sentence
from tracker.ui.screens.fight_view import FightView
from tracker.ui.toolkit.dialog import On, dim
from tracker.ui.toolkit.layout import title
from tracker.ui.toolkit.reader import Reader

_CHART_WIDTH = 100
_CHART_ROWS = 14


class OddsChart(Reader):
    """The odds for whoever is up against the cursor. Tab changes weapon."""

    def __init__(self, screen: FightView) -> None:
        super().__init__(screen.stack, "")
        attacker, target, attack, *_ = screen.usual_focus()
        if attack is None and attacker:
            target = screen.default_target(attacker)
        if not target:
            raise Refusal(
                "the odds are for the active combatant against the cursor: "
                "move it to a target"
            )
        self.system = screen.system
        self.scene = screen.fight.scene()
        self.scene.must_stand(attacker)
        self.scene.must_reach(target)
        self.pair = (self.scene[attacker], self.scene[target])
        weapons = self.scene[attacker].sheet.weapon_names
        self.weapons = cycle(weapons or [""])
        if len(weapons) > 1:
            self.extras = [On("tab", self._next_weapon, "weapon")]
        self._next_weapon()

    def _next_weapon(self) -> None:
        attacker, target = self.pair
        weapon = next(self.weapons)
        self.name = f"Odds: {attacker.short_name} → {target.short_name}"
        if weapon:
            self.name += f" · {weapon}"
        args = {"who": attacker.label, "target": target.label, "with": weapon}
        job = partial(odds_of, self.scene, attack_command(args))
        self.turn_to(lambda _: [dim("Working it out…")])
        self.background.start(job, lambda odds: self.turn_to(partial(self._rows, odds)))

    def refused(self) -> None:
        self.turn_to(lambda _: ())  # Tab may lead to a weapon that is not refused

    def _rows(self, odds: Odds, width: int) -> list[Line]:
        width = min(width, _CHART_WIDTH)
        return [
            line(odds_sentence(self.system, odds)),
            (),
            title(f"{self.system.damage_unit.title()} from one attack, after armor"),
            *histogram(odds.distribution, width, _CHART_ROWS, apart=0),
        ]
