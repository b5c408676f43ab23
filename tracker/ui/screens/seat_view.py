"""The fight as one player sees it. All that it draws is the session's, and filtered."""

from tracker.core.errors import Refusal
from tracker.core.text import Line, Span, line
from tracker.fight import Session
from tracker.fight.players.filter import PlayerView
from tracker.ui.screens.base import PlayersScreen
from tracker.ui.screens.play_keys import PlayKeys
from tracker.ui.toolkit.layout import restyled
from tracker.ui.toolkit.stack import LayerStack
from tracker.ui.widgets.player_view import (
    PlayerPanes,
    Pointing,
    player_header,
    sheets_from,
)

_LOG_ROWS = 50  # enough for a tall window, and read again at every entry


class SeatView(PlayKeys, PlayersScreen):
    def __init__(self, stack: LayerStack, session: Session) -> None:
        super().__init__(stack, session)
        self.gm_away = False
        self._view = session.view(_LOG_ROWS)
        self.offer = session.offer  # what `burn` would spend
        self.may_burn = session.may_burn
        self._earlier: PlayerView | None = None
        self.chosen = ""  # of the player's own: whose sheet shows, and who acts
        self.is_browsing = False  # the player is moving through the list
        self._shown_up = self.up
        self._follow_turn()

    @property
    def view(self) -> PlayerView:
        return self._view.but(
            waiting_for=self.session.waiting_for, gm_away=self.gm_away
        )

    @property
    def own(self) -> list[str]:
        return self.session.own

    @property
    def up(self) -> list[str]:
        """The player's own whose turn it is, the active combatant first."""
        active = self.state.active
        return sorted(self.session.seat.up, key=lambda label: label != active)

    def catch_up(self) -> bool:
        """An entry that is all secret changes nothing here, not even a highlight."""
        if self.session.fight.head == self._shown_head:
            return False
        self.offer = self.session.offer
        self.may_burn = self.session.may_burn
        view = self.session.view(_LOG_ROWS).but(waiting_for=self._view.waiting_for)
        up_has_changed = self.up != self._shown_up
        self._shown_up = self.up
        if view == self._view and self.state == self.shown and not up_has_changed:
            self._shown_head = self.session.fight.head
            return False
        self._earlier = self._view
        self._view = view
        before = self.shown
        super().catch_up()
        has_moved = (before.round, before.active) != (view.round, view.active)
        if has_moved or up_has_changed or self.chosen not in self.own:
            self._follow_turn()
        return True

    def _follow_turn(self) -> None:
        self.is_browsing = False
        still_chosen = [self.chosen] if self.chosen in self.own else []
        self.chosen = next(iter([*self.up, *still_chosen, *self.own]), "")

    # Whom a key is about

    def need_someone(self) -> str:
        if not self.chosen:
            player = self.session.player
            raise Refusal(f"{player} has no combatant in this fight: ask the GM")
        return self.chosen

    def selection(self) -> list[str]:
        marked = [label for label in self.own if label in self.roster.marks]
        return marked or [self.need_someone()]

    def ready(self) -> list[str]:
        """The chosen one comes first."""
        state = self.state
        able = [
            label
            for label in self.up
            if state.combatants[label].status == "ok" and state.actions_left(label)
        ]
        return sorted(able, key=lambda label: label != self.chosen)

    def who_is_up(self) -> str:
        return next(iter(self.ready()), self.chosen)

    # Drawing

    def sheets(self) -> list[str]:
        """Whoever is asked comes first, then the player's own, then the party."""
        first = self.chosen or self.roster.cursor
        question = self.session.question
        if question and question.ask.who in self.own:
            first = question.ask.who
        party = sheets_from(self._view, first)
        return sorted(party, key=lambda label: label not in self.own)

    def header(self, width: int) -> Line:
        return player_header(self.view, Span(self.session.player, "party"), width)

    def body(self, width: int, height: int) -> list[Line]:
        focus = self.focus()
        unfinished = [restyled(row, "hidden") for row in focus.said]
        pointing = Pointing(
            cursor=self.roster.cursor,
            marks={*self.roster.marks, *focus.aimed_at},
            earlier=self._earlier,
        )
        is_aiming = self.stack.top is not self and not self.session.question
        panes = PlayerPanes(
            view=self._view,
            sheets=self.sheets(),
            log=[*self._view.log, *unfinished] or [line(Span("Nothing yet.", "dim"))],
            pointing=pointing,
            sheets_lead=bool(self.own),
            needs_list=is_aiming or self.is_browsing,
        )
        return panes.draw(width, height)
