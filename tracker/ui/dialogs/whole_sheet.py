"""The sheet under the cursor, with the whole screen to itself."""

from tracker.core.text import Line
from tracker.fight.rows import titled
from tracker.ui.dialogs.reader import Reader
from tracker.ui.screens.fight_view import FightView
from tracker.ui.widgets.panel import headline_of, sheet_rows


class WholeSheet(Reader):
    def __init__(self, screen: FightView) -> None:
        super().__init__(screen.stack, "", self._sheet)
        self.screen = screen
        self.label = screen.roster.cursor
        self.fight_changed()

    def fight_changed(self) -> None:
        who = self.screen.state.combatants.get(self.label)
        if not who:
            self.close()
            return
        self.name = f"{titled(who)} · {headline_of(self.screen.system, who)}"
        self.rewrap()

    def _sheet(self, width: int) -> list[Line]:
        state = self.screen.state
        who = state.combatants.get(self.label)
        if not who:
            return []
        focus = self.screen.usual_focus()
        other = focus.target if who.label == focus.attacker else focus.attacker
        against = state.combatants.get(other)
        return sheet_rows(self.screen.system, state, who, against, width)
