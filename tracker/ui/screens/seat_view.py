"""A player's view of the fight, with all that a seat's handlers and dialogs may use.

Everything drawn here comes from the seat's session, and so has passed the players'
filter. `SeatScreen` in `seat.py` adds the keys and the dialogs.
"""

from tracker.core.errors import Refusal
from tracker.core.text import Line, Span, line
from tracker.fight import Session
from tracker.fight.players.filter import PlayerView
from tracker.ui.prompts.base import focus_of, scroll_list
from tracker.ui.screens.base import PlayersScreen, Screen
from tracker.ui.screens.play import Follower, PlayScreen
from tracker.ui.toolkit.layout import restyled
from tracker.ui.toolkit.stack import LayerStack
from tracker.ui.widgets.player_view import (
    PlayerPanes,
    Pointing,
    player_header,
    sheets_from,
)

_LOG_ROWS = 50  # enough for a tall window; they are read again at every entry


class SeatFollower(Follower):
    """A follower that keeps the player's view, and picks whichever of theirs is up."""

    def __init__(self, screen: Screen, session: Session) -> None:
        super().__init__(screen, session)
        self.view = session.view(_LOG_ROWS)
        self.earlier_view: PlayerView | None = None
        self.offer = session.offer  # what `burn` would spend
        self.may_burn = session.may_burn
        self.chosen = ""  # the player's combatant who acts, and whose sheet shows
        self.is_browsing = False  # the player is moving through the list
        self._shown_up = self.up
        self._follow_turn()

    @property
    def up(self) -> list[str]:
        """The player's combatants whose turn it is, the active one first."""
        active = self.session.state.active
        return sorted(self.session.seat.up, key=lambda label: label != active)

    def _catch_up(self) -> bool:
        """An entry that is wholly secret changes nothing here, not even a highlight."""
        session = self.session
        if session.fight.head == self._shown_head:
            return False
        self.offer = session.offer
        self.may_burn = session.may_burn
        view = session.view(_LOG_ROWS).but(waiting_for=self.view.waiting_for)
        up_has_changed = self.up != self._shown_up
        self._shown_up = self.up
        if view == self.view and session.state == self.shown and not up_has_changed:
            self._shown_head = session.fight.head
            return False
        self.earlier_view = self.view
        self.view = view
        before = self.shown
        super()._catch_up()
        has_moved = (before.round, before.active) != (view.round, view.active)
        if has_moved or up_has_changed or self.chosen not in session.own:
            self._follow_turn()
        return True

    def _follow_turn(self) -> None:
        own = self.session.own
        self.is_browsing = False
        still_chosen = [self.chosen] if self.chosen in own else []
        self.chosen = next(iter([*self.up, *still_chosen, *own]), "")


class SeatView(PlayScreen):
    follower: SeatFollower
    smallest = PlayersScreen.smallest
    least_body = PlayersScreen.least_body

    def __init__(self, stack: LayerStack, session: Session) -> None:
        super().__init__(stack, SeatFollower(self, session))
        self.gm_away = False

    @property
    def view(self) -> PlayerView:
        return self.follower.view.but(
            waiting_for=self.session.waiting_for, gm_away=self.gm_away
        )

    @property
    def own(self) -> list[str]:
        """The labels of the player's combatants."""
        return self.session.own

    # The cursor

    def move(self, rows: int) -> None:
        super().move(rows)
        self.follower.is_browsing = True
        self._choose_pointed()

    def wheel(self, rows: int, y: int) -> None:
        scroll_list(self, rows)

    def click(self, token: str) -> None:
        super().click(token)
        self._choose_pointed()

    def _choose_pointed(self) -> None:
        if self.stack.top is self and self.roster.cursor in self.own:
            self.follower.chosen = self.roster.cursor

    # Whom a key is about

    def need_someone(self) -> str:
        """The player's chosen combatant. Refuses if the player has none."""
        if not self.follower.chosen:
            player = self.session.player
            raise Refusal(f"{player} has no combatant in this fight: ask the GM")
        return self.follower.chosen

    def selection(self) -> list[str]:
        marked = [label for label in self.own if label in self.roster.marks]
        return marked or [self.need_someone()]

    def ready(self) -> list[str]:
        """The player's combatants who can act now, the chosen one first."""
        state = self.state
        able = [
            label
            for label in self.follower.up
            if state.combatants[label].status == "ok" and state.actions_left(label)
        ]
        return sorted(able, key=lambda label: label != self.follower.chosen)

    def who_is_up(self) -> str:
        return next(iter(self.ready()), self.follower.chosen)

    # Drawing

    def sheets(self) -> list[str]:
        """Whose sheets to show: whoever is asked, the player's own, then the party."""
        first = self.follower.chosen or self.roster.cursor
        question = self.session.question
        if question and question.ask.who in self.own:
            first = question.ask.who
        party = sheets_from(self.follower.view, first)
        return sorted(party, key=lambda label: label not in self.own)

    def header(self, width: int) -> Line:
        return player_header(self.view, Span(self.session.player, "party"), width)

    def body(self, width: int, height: int) -> list[Line]:
        view = self.follower.view
        focus = focus_of(self)
        unfinished = [restyled(row, "hidden") for row in focus.said]
        pointing = Pointing(
            cursor=self.roster.cursor,
            marks={*self.roster.marks, *focus.aimed_at},
            earlier=self.follower.earlier_view,
            on_fallen=self.roster.is_on_fallen,
        )
        is_aiming = self.stack.top is not self and not self.session.question
        panes = PlayerPanes(
            view=view,
            sheets=self.sheets(),
            log=[*view.log, *unfinished] or [line(Span("Nothing yet.", "dim"))],
            pointing=pointing,
            sheets_lead=bool(self.own),
            needs_list=is_aiming or self.follower.is_browsing,
        )
        return panes.draw(width, height)
